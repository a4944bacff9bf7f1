//! Output files, with a buffer and with their name in every message.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use phalanx::AtomicFile;

use crate::failure::{Failure, Result};

/// A file that appears only if [`Self::commit`] is reached.
pub struct OutputFile {
    path: PathBuf,
    writer: BufWriter<AtomicFile>,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let file = AtomicFile::create(path)
            .map_err(|error| Failure::BadInput(format!("cannot create {}: {error}", path.display())))?;
        Ok(Self { path: path.into(), writer: BufWriter::with_capacity(1 << 18, file) })
    }

    /// Lets `write` add to the file, and names the file if that fails.
    pub fn write(&mut self, write: impl FnOnce(&mut BufWriter<AtomicFile>) -> io::Result<()>) -> Result<()> {
        write(&mut self.writer).map_err(|error| Failure::writing(self.path.display(), &error))
    }

    pub fn commit(mut self) -> Result<()> {
        self.write(Write::flush)?;
        let (file, _) = self.writer.into_parts();
        file.commit().map(drop).map_err(|error| Failure::writing(self.path.display(), &error))
    }
}
