//! Files that are never seen half written.
//!
//! The `tempfile` crate cannot serve here. It seeds its names from `std::thread::current`, which would leave a
//! destructor on the host's thread that outlives this library.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, ErrorKind, Result};

/// A file that is written under a new name, and replaces the one at its path only when it is committed.
pub struct AtomicFile {
    file: File,
    path: PathBuf,
    // After `file`, so that this is closed before it is removed.
    temporary: Temporary,
}

/// Removes its file when it is dropped.
struct Temporary(Option<PathBuf>);

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Some(path) = &self.0 {
            fs::remove_file(path).ok();
        }
    }
}

impl AtomicFile {
    /// A rename would replace a device or a pipe, so those are written in place.
    pub fn create(path: &Path) -> io::Result<Self> {
        let path = linked_file(path).unwrap_or_else(|| path.into());
        let (file, temporary) = if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
            (File::create(&path)?, None)
        } else {
            create_beside(&path).map(|(file, name)| (file, Some(name)))?
        };
        Ok(Self { file, path, temporary: Temporary(temporary) })
    }

    /// Puts the file on the disk, then in its place. Gives it, for more to be appended.
    pub fn commit(mut self) -> io::Result<File> {
        if let Some(name) = &self.temporary.0 {
            self.file.sync_all()?;
            fs::rename(name, &self.path)?;
            self.temporary.0 = None;
        }
        Ok(self.file)
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The file that a link leads to. Links such as `/dev/stdout` stand for a stream that is open, and do not count.
fn linked_file(path: &Path) -> Option<PathBuf> {
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start));
    (path.is_symlink() && path.is_file() && !is_stream).then(|| path.canonicalize().ok())?
}

/// Creates a file in the folder of `path`, under a name that no file had.
fn create_beside(path: &Path) -> io::Result<(File, PathBuf)> {
    let mut attempt = 0u64;
    loop {
        let name = path.with_file_name(format!(".phalanx-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (file, name)),
        }
    }
}

/// Writes `bytes` as an [`AtomicFile`]. Gives the file, for more to be appended.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<File> {
    let written = AtomicFile::create(path).and_then(|mut file| file.write_all(bytes).and_then(|()| file.commit()));
    written.map_err(|cause| Error::new(ErrorKind::System, format!("cannot write {}: {cause}", path.display())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_replaces_a_file_and_no_other_is_touched() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("z.replay");
        let neighbours = ["z.replay.partial".into(), format!(".phalanx-{}-0.tmp", std::process::id())];
        let neighbours = neighbours.map(|name| folder.path().join(name));
        neighbours.iter().chain([&path]).for_each(|path| fs::write(path, "old").unwrap());

        let mut abandoned = AtomicFile::create(&path).unwrap();
        abandoned.write_all(b"abandoned").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        write_file(&path, b"new").unwrap();
        drop(abandoned);

        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert!(neighbours.iter().all(|path| fs::read(path).unwrap() == b"old"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_and_its_file_is_replaced_only_by_a_commit() {
        let folder = tempfile::tempdir().unwrap();
        let [file, link] = ["real", "latest"].map(|name| folder.path().join(name));
        fs::write(&file, "old").unwrap();
        std::os::unix::fs::symlink("real", &link).unwrap();
        drop(AtomicFile::create(&link).unwrap());
        assert_eq!(fs::read(&file).unwrap(), b"old");
        write_file(&link, b"new").unwrap();
        assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
    }
}
