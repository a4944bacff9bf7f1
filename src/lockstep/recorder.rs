//! Writes a replay as the match goes on.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result};
use crate::serial::{END, Format, Tag, Writer, write_file};

/// A snapshot that the world started from, or was restored to.
pub const JUMP: Tag = b"JUMP";
/// A snapshot of where the world had got to by itself, to seek from.
pub const KEYFRAME: Tag = b"KEYF";
/// A command that applied.
pub const COMMAND: Tag = b"CMND";
/// A step, as a [`Stepped`].
pub const STEP: Tag = b"STEP";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Stepped {
    /// The steps completed, this one among them.
    pub tick: u32,
    pub hash: u64,
}

pub struct Recorder {
    writer: Writer,
    /// Or the fault that ended the recording, which must not end the match.
    file: Result<File>,
    keyframe_interval: u32,
    /// The digest of the terrain that was last written, which later snapshots need not repeat.
    terrain: u64,
}

impl Recorder {
    pub fn start(path: &Path, snapshot: &[u8], terrain: u64, keyframe_interval: u32) -> Result<Self> {
        let mut writer = Writer::new(Format::REPLAY, snapshot.len() + 64);
        writer.bytes(JUMP, snapshot);
        let file = write_file(path, &std::mem::take(writer.written()?))?;
        Ok(Self { writer, file: Ok(file), keyframe_interval, terrain })
    }

    pub fn is_running(&self) -> bool {
        self.file.is_ok()
    }

    pub fn command(&mut self, command: &impl Serialize) {
        self.writer.value(COMMAND, command);
    }

    pub fn step(&mut self, stepped: Stepped) {
        self.writer.value(STEP, &stepped);
    }

    pub fn wants_keyframe(&self, tick: u32) -> bool {
        self.keyframe_interval > 0 && tick.is_multiple_of(self.keyframe_interval)
    }

    /// Adds what `save` gives, which is told whether to include the terrain.
    pub fn snapshot(&mut self, tag: Tag, terrain: u64, save: impl FnOnce(bool) -> Result<Vec<u8>>) {
        match save(std::mem::replace(&mut self.terrain, terrain) != terrain) {
            Ok(snapshot) => self.writer.bytes(tag, &snapshot),
            Err(error) => self.file = Err(error),
        }
    }

    /// Hands what was added to the operating system, where it outlives a crash of the process.
    pub fn flush(&mut self) -> Result<()> {
        let refused = |cause| Error::new(ErrorKind::System, format!("the recording has ended early: {cause}"));
        let file = self.file.as_mut().map_err(|error| error.clone())?;
        let written =
            self.writer.written().and_then(|bytes| file.write_all(bytes.drain(..).as_slice()).map_err(refused));
        written.inspect_err(|error| self.file = Err(error.clone()))
    }

    /// What would finish the file as it is now.
    pub fn ending(&self) -> Result<Vec<u8>> {
        self.file.as_ref().map_err(Error::clone)?;
        let mut writer = self.writer.branch();
        writer.bytes(END, &[]);
        writer.finish()
    }

    pub fn finish(&mut self) -> Result<()> {
        self.writer.bytes(END, &[]);
        let flushed = self.flush();
        self.file = Err(Error::new(ErrorKind::WrongState, "the recording is finished"));
        flushed
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Nobody is left to tell of a fault, and the file plays up to it.
        self.finish().ok();
    }
}
