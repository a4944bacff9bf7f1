//! Files that are never seen half written.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use crate::base::error::{Error, ErrorKind, Result};

/// Writes `bytes` under a temporary name, then renames that to `path`. Gives the file, for more to be appended.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<File> {
    let refused = |cause| Error::new(ErrorKind::System, format!("cannot write {}: {cause}", path.display()));
    let create = |path: &Path| File::create(path).and_then(|mut file| file.write_all(bytes).map(|()| file));
    // A rename would replace a device, a pipe or a link, so those are written in place.
    if std::fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return create(path).map_err(refused);
    }
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(".partial");
    create(temporary.as_ref()).and_then(|file| std::fs::rename(&temporary, path).map(|()| file)).map_err(|cause| {
        // It may never have been created.
        std::fs::remove_file(&temporary).ok();
        refused(cause)
    })
}
