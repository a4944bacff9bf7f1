//! What snapshots, packets and replays share: a magic number, a version, and tagged sections with checksums.
//!
//! Each checksum is seeded with the one before it, so none can be dropped or moved, and yet every beginning of a file
//! can be checked by itself.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::table::Field;
use super::{append, codec, damaged, digest_long, require, table};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash;
use crate::base::memory::{check_available, out_of_memory};

/// The version of the snapshots, packets and replays that this release writes. It opens all earlier ones too.
pub const FORMAT_VERSION: u16 = 2;

/// About how many times their size stored values take at most, while they are decoded and put to use.
pub const DECODED_SIZE: usize = 8;

pub type Tag = &'static [u8; 4];
/// The empty section that tells a whole file from a beginning.
pub const END: Tag = b"END ";

#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    magic: Tag,
    name: &'static str,
}

impl Format {
    pub const SNAPSHOT: Self = Self { magic: b"PHXS", name: "snapshot" };
    pub const PACKET: Self = Self { magic: b"PHXP", name: "packet" };
    pub const REPLAY: Self = Self { magic: b"PHXR", name: "replay" };
    pub const MESSAGE: Self = Self { magic: b"PHXM", name: "session message" };

    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::SNAPSHOT, Self::PACKET, Self::REPLAY, Self::MESSAGE]
            .into_iter()
            .find(|format| bytes.starts_with(format.magic))
    }

    /// Words what was found wrong within a file of this format.
    pub fn blame(self, cause: Error) -> Error {
        match cause.kind() {
            ErrorKind::WrongState | ErrorKind::System | ErrorKind::UnsupportedVersion => cause,
            _ => damaged(format!("the {} is damaged: {cause}", self.name)),
        }
    }
}

pub struct Writer {
    bytes: Vec<u8>,
    checksum: u64,
    /// Why a section could not be written. None is added after it.
    fault: Option<Error>,
}

impl Writer {
    pub fn new(format: Format, capacity: usize) -> Self {
        let mut bytes = Vec::new();
        // It is only a guess, and less may do.
        bytes.try_reserve_exact(capacity).ok();
        bytes.extend(format.magic);
        bytes.extend(FORMAT_VERSION.to_le_bytes());
        Self { checksum: hash(&bytes), bytes, fault: None }
    }

    /// Adds a section of what `fill` appends.
    pub fn section(&mut self, tag: &[u8; 4], fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) {
        if self.fault.is_none() {
            self.fault = self.try_section(tag, fill).err();
        }
    }

    fn try_section(&mut self, tag: &[u8; 4], fill: impl FnOnce(&mut Vec<u8>) -> Result<()>) -> Result<()> {
        let start = self.bytes.len();
        append(&mut self.bytes, [*tag, [0; 4]].as_flattened())?;
        fill(&mut self.bytes)?;
        let too_long = |_| Error::new(ErrorKind::Limit, "a part of the world passes the limit of 4 GiB in a section");
        let size = u32::try_from(self.bytes.len() - start - 8).map_err(too_long)?;
        self.bytes[start + 4..start + 8].copy_from_slice(&size.to_le_bytes());
        self.checksum = digest_long(&self.bytes[start..], self.checksum);
        append(&mut self.bytes, &self.checksum.to_le_bytes())
    }

    pub fn bytes(&mut self, tag: &[u8; 4], payload: &[u8]) {
        self.section(tag, |bytes| append(bytes, payload));
    }

    pub fn value(&mut self, tag: Tag, value: &impl Serialize) {
        self.section(tag, |bytes| codec::try_encode(value, bytes));
    }

    pub fn table<'a, T: Field + Default + 'a>(&mut self, tag: Tag, records: impl IntoIterator<Item = &'a T>) {
        self.section(tag, |bytes| table::encode(records, bytes));
    }

    /// As `table`, for up to `count` records that have to be made first.
    pub fn made_table<T: Field + Default>(&mut self, tag: Tag, count: usize, records: impl Iterator<Item = T>) {
        self.section(tag, |bytes| {
            let mut made = Vec::new();
            made.try_reserve_exact(count).map_err(|_| out_of_memory("the records to be written"))?;
            made.extend(records);
            table::encode(&made, bytes)
        });
    }

    /// What was written. The caller may take any of it, and later sections follow on.
    pub fn written(&mut self) -> Result<&mut Vec<u8>> {
        self.fault.clone().map_or(Ok(&mut self.bytes), Err)
    }

    /// A writer whose sections follow on from those so far, and leave this one as it is.
    pub fn branch(&self) -> Self {
        Self { bytes: self.bytes.clone(), checksum: self.checksum, fault: self.fault.clone() }
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        self.written().map(std::mem::take)
    }
}

/// Yields the tag and the payload of each section, and ends after the first fault.
pub struct Reader<'a> {
    rest: &'a [u8],
    checksum: u64,
}

impl<'a> Reader<'a> {
    pub fn new(format: Format, bytes: &'a [u8]) -> Result<Self> {
        let (name, found) = (format.name, Format::of(bytes));
        if found != Some(format) {
            return Err(damaged(match found {
                Some(other) => format!("this is a Phalanx {}, but must be a {name}", other.name),
                None if bytes.is_empty() => format!("this is empty, but must be a Phalanx {name}"),
                None => format!("this is not a Phalanx {name}: it lacks the magic number"),
            }));
        }
        let (header, rest) = bytes.split_first_chunk::<6>().ok_or_else(|| format.blame(cut_short()))?;
        let version = u16::from_le_bytes([header[4], header[5]]);
        if !(1..=FORMAT_VERSION).contains(&version) {
            let message =
                format!("the {name} has format version {version}, but this release reads up to {FORMAT_VERSION}");
            return Err(Error::new(ErrorKind::UnsupportedVersion, message));
        }
        Ok(Self { rest, checksum: hash(header) })
    }

    fn section(&mut self, bytes: &'a [u8]) -> Result<(&'a [u8; 4], &'a [u8])> {
        let (tag, rest) = bytes.split_first_chunk().ok_or_else(cut_short)?;
        let (size, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*size) as usize).ok_or_else(cut_short)?;
        let (checksum, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        self.checksum = digest_long(&bytes[..8 + payload.len()], self.checksum);
        require(self.checksum == u64::from_le_bytes(*checksum), "its checksum is wrong").map_err(within(tag))?;
        self.rest = rest;
        Ok((tag, payload))
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Result<(&'a [u8; 4], &'a [u8])>;

    fn next(&mut self) -> Option<Self::Item> {
        let bytes = std::mem::take(&mut self.rest);
        (!bytes.is_empty()).then(|| self.section(bytes))
    }
}

fn cut_short() -> Error {
    damaged("it is cut short")
}

fn within(tag: &[u8; 4]) -> impl Fn(Error) -> Error {
    move |cause| Error::new(cause.kind(), format!("section {}: {cause}", tag.escape_ascii()))
}

/// A whole file, in which each tag occurs once.
pub struct Sections<'a>(Vec<(&'a [u8; 4], &'a [u8])>);

impl<'a> Sections<'a> {
    pub fn read(reader: Reader<'a>) -> Result<Self> {
        let sections: Vec<_> = reader.collect::<Result<_>>()?;
        if sections.last().is_some_and(|last| last.0 == END) { Ok(Self(sections)) } else { Err(cut_short()) }
    }

    /// These sections, with those of the whole file `newer` in place of any that have the same tags.
    pub fn overlaid<'b>(&self, newer: Option<&'b [u8]>) -> Result<Sections<'b>>
    where
        'a: 'b,
    {
        let newer = newer.map(|bytes| Sections::read(Reader::new(Format::SNAPSHOT, bytes)?)).transpose()?;
        Ok(Sections(newer.into_iter().flat_map(|newer| newer.0).chain(self.0.iter().copied()).collect()))
    }

    pub fn optional(&self, tag: Tag) -> Option<&'a [u8]> {
        self.0.iter().find(|section| section.0 == tag).map(|section| section.1)
    }

    pub fn bytes(&self, tag: Tag) -> Result<&'a [u8]> {
        self.optional(tag).ok_or_else(|| within(tag)(damaged("it is missing")))
    }

    pub fn value<T: DeserializeOwned>(&self, tag: Tag) -> Result<T> {
        let bytes = self.bytes(tag)?;
        check_available("its values", DECODED_SIZE * bytes.len())
            .and_then(|()| codec::decode(bytes))
            .map_err(within(tag))
    }

    pub fn table<T: Field + Default + Copy>(&self, tag: Tag) -> Result<Vec<T>> {
        table::decode(self.bytes(tag)?).map_err(within(tag))
    }
}
