//! The replay of a battle, which is recorded from its start.

use std::fs::File;
use std::io::{self, Read, Seek};

use phalanx::World;

use crate::failure::{Failure, Result};

/// As `phalanx run --record` has it.
const KEYFRAME_INTERVAL: u32 = 900;
/// A viewer that was forgotten must not fill the disk.
pub const MAX_BYTES: u64 = 1 << 30;

pub struct Recording {
    file: File,
    is_running: bool,
}

impl Recording {
    /// The file loses its name at once, so that nothing is left behind however the process ends.
    pub fn start(world: &mut World) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(refused)?;
        let path = folder.path().join("battle.replay");
        world.start_recording(&path, KEYFRAME_INTERVAL)?;
        Ok(Self { file: File::open(&path).map_err(refused)?, is_running: true })
    }

    /// Ends the recording if it has reached its limit, and tells whether it did.
    pub fn end_if_full(&mut self, world: &mut World) -> Result<bool> {
        let is_due = self.is_running && world.tick().is_multiple_of(KEYFRAME_INTERVAL);
        if !is_due || self.file.metadata().map_err(refused)?.len() < MAX_BYTES {
            return Ok(false);
        }
        self.is_running = false;
        world.stop_recording()?;
        Ok(true)
    }

    /// A whole replay of all that was recorded so far.
    pub fn bytes(&self, world: &World) -> Result<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::new());
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).map_err(refused)?;
        if self.is_running {
            bytes.extend(world.recording_ending()?);
        }
        Ok(bytes)
    }
}

fn refused(error: io::Error) -> Failure {
    Failure::System(format!("cannot keep the recording in the temporary folder: {error}"))
}
