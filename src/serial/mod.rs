//! How state becomes bytes: sections with checksums, tables of records, values, and hashes.
//!
//! `docs/formats.md` describes the bytes, and the rules by which they may grow.

pub mod codec;
mod digest;
mod file;
mod sections;
mod splices;
mod table;

pub use digest::{digest_all, digest_long};
#[cfg(feature = "cli")]
pub use file::AtomicFile;
pub use file::write_file;
pub use sections::{DECODED_SIZE, END, FORMAT_VERSION, Format, Reader, Sections, Tag, Writer};
pub use splices::Splices;
pub(crate) use table::record;
pub use table::{Field, Words};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory::out_of_memory;

/// Stored bytes that no release wrote.
pub fn damaged(cause: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadData, cause)
}

/// Refuses loaded state of which `claim` does not hold.
#[inline]
pub fn require(holds: bool, claim: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(claim)) }
}

/// As `extend_from_slice`, but a lack of memory is an error.
fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Result<()> {
    bytes.try_reserve(more.len()).map_err(|_| out_of_memory("the bytes to be written"))?;
    bytes.extend_from_slice(more);
    Ok(())
}

/// A value under the name that a diff shows for it.
#[cfg(feature = "cli")]
pub fn named<T: serde::Serialize>(name: &'static str, value: T) -> impl serde::Serialize {
    std::collections::BTreeMap::from([(name, value)])
}
