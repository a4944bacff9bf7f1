//! What a world keeps of its past: the latest hashes, and a replay.

use std::path::Path;

use super::snapshot::Parts;
use super::{LogLevel, World};
use crate::base::error::{Error, ErrorKind, Result};
use crate::lockstep::recorder::{JUMP, KEYFRAME, Recorder, Stepped};
use crate::serial::Tag;

impl World {
    /// The [`hash`](Self::hash) as it was right after `tick` steps, before any command that followed.
    pub fn hash_at(&self, tick: u32) -> Result<u64> {
        self.history.at(tick, self.clock.tick)
    }

    /// Writes a snapshot to `path`, then each command and each hash as they come. See [`Replay`](crate::Replay).
    ///
    /// Every `keyframe_interval` ticks it adds a snapshot to seek from; 0 is never.
    pub fn start_recording(&mut self, path: &Path, keyframe_interval: u32) -> Result<()> {
        if self.recorder.is_some() {
            return Err(Error::new(ErrorKind::WrongState, "the world is recording already; stop that first"));
        }
        let snapshot = self.save_parts(Parts { terrain: true, schedule: false }, &[])?;
        self.recorder = Some(Recorder::start(path, &snapshot, self.navigation.terrain().digest(), keyframe_interval)?);
        Ok(())
    }

    /// Ends the recording with a snapshot. It has ended even if this fails, which tells of any earlier fault too.
    pub fn stop_recording(&mut self) -> Result<()> {
        self.record_snapshot(KEYFRAME);
        self.recorder.take().ok_or_else(not_recording)?.finish()
    }

    /// The bytes that make a whole replay of a copy of the file as it is now. The recording goes on.
    #[doc(hidden)]
    pub fn recording_ending(&self) -> Result<Vec<u8>> {
        self.recorder.as_ref().ok_or_else(not_recording)?.ending()
    }

    pub(super) fn record_step(&mut self) {
        let (tick, is_recording) = (self.clock.tick, self.recorder.as_ref().is_some_and(Recorder::is_running));
        if !is_recording && !self.history.is_kept() {
            return;
        }
        let hash = self.hash();
        self.history.push(hash);
        let Some(recorder) = self.recorder.as_mut().filter(|_| is_recording) else { return };
        recorder.step(Stepped { tick, hash });
        if recorder.wants_keyframe(tick) {
            self.record_snapshot(KEYFRAME);
        }
        if let Some(Err(error)) = self.recorder.as_mut().map(Recorder::flush) {
            self.log(LogLevel::Warning, format_args!("{error}"));
        }
    }

    pub(super) fn record_restore(&mut self) {
        self.record_snapshot(JUMP);
    }

    /// It leaves out the waiting packets, whose commands are recorded when they apply.
    fn record_snapshot(&mut self, tag: Tag) {
        if let Some(mut recorder) = self.recorder.take_if(|recorder| recorder.is_running()) {
            let save = |terrain| self.save_parts(Parts { terrain, schedule: false }, &[]);
            recorder.snapshot(tag, self.navigation.terrain().digest(), save);
            self.recorder = Some(recorder);
        }
    }
}

fn not_recording() -> Error {
    Error::new(ErrorKind::WrongState, "the world is not recording")
}
