//! Reads text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::failure::{Failure, Result};

/// Room for the most agents that a world takes, each with a goal. It stops an endless stream from filling memory.
const MAX_BYTES: u64 = 512 << 20;

/// The text of a UTF-8 or UTF-16 file, without a byte-order mark and with LF line ends.
pub fn read(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let unreadable = |error| Failure::BadInput(format!("cannot read {name}: {error}"));
    let too_long = || Failure::BadInput(format!("{name} is longer than the limit of {} MiB", MAX_BYTES >> 20));
    let file = File::open(path).map_err(unreadable)?;
    let length = file.metadata().map_err(unreadable)?.len();
    if length > MAX_BYTES {
        return Err(too_long());
    }
    let mut bytes = Vec::with_capacity(length as usize);
    if file.take(MAX_BYTES).read_to_end(&mut bytes).map_err(unreadable)? as u64 == MAX_BYTES {
        return Err(too_long());
    }
    decode(&name, &bytes)
}

pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    // A byte-order mark overrules this. Scenes and maps start with ASCII, so without one a zero gives UTF-16 away.
    let encoding = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, _, has_errors) = encoding.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if has_errors {
        let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
        return Err(Failure::at(name, line, "a character is in another encoding; save the file as UTF-8 or UTF-16"));
    }
    Ok(text)
}
