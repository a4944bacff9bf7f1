//! Result codes, and each thread's last message.

use std::cell::Cell;
use std::ffi::c_char;

use crate::{Error, ErrorKind};

/// PHX_OK, another outcome above zero, or a PHX_ERROR_ code below zero. Later releases may add codes.
pub type PhxResult = i32;
/// The call did all that was asked.
pub const PHX_OK: PhxResult = 0;
/// The formation is not ready yet.
pub const PHX_PENDING: PhxResult = 1;
/// The step changed nothing, because it waits for something. PhxWorldState says for what.
pub const PHX_STALLED: PhxResult = 2;
/// A bulk read met stale ids. Their records are all zeros, and the others are filled.
pub const PHX_SOME_STALE: PhxResult = 3;
/// The world has had this packet, or this closing of a tick, before. Nothing changed.
pub const PHX_DUPLICATE: PhxResult = 4;
/// An argument is null, misaligned or out of its range, or contradicts another.
pub const PHX_ERROR_INVALID_ARGUMENT: PhxResult = -1;
/// An id or a handle names nothing, or something that is gone.
pub const PHX_ERROR_STALE: PhxResult = -2;
/// A count is past one of the library's limits.
pub const PHX_ERROR_LIMIT: PhxResult = -3;
/// The call is not allowed in the world's present state.
pub const PHX_ERROR_WRONG_STATE: PhxResult = -4;
/// An output array is too short, and was left alone. `count` holds the capacity needed.
pub const PHX_ERROR_SHORT_BUFFER: PhxResult = -5;
/// The world is in another call: on another thread, or the one that runs this callback.
pub const PHX_ERROR_BUSY: PhxResult = -6;
/// A callback of the host failed, or gave an answer out of range.
pub const PHX_ERROR_CALLBACK: PhxResult = -7;
/// Stored bytes are damaged or foreign.
pub const PHX_ERROR_BAD_DATA: PhxResult = -8;
/// Stored bytes, or the fields set in a definition, come from a later release.
pub const PHX_ERROR_UNSUPPORTED_VERSION: PhxResult = -9;
/// The operating system refused, for example to start a thread or to give the memory for a large request.
pub const PHX_ERROR_SYSTEM: PhxResult = -10;
/// The library met a bug of its own, in this call or an earlier one. The world can only be destroyed.
/// A library that was built with Rust's panic = "abort" ends the process instead.
pub const PHX_ERROR_PANIC: PhxResult = -11;
/// The tick of a packet, or of a peer's joining or leaving, has already begun.
pub const PHX_ERROR_LATE: PhxResult = -12;

const MESSAGE_BYTES: usize = 512;

thread_local! {
    // A plain array has no destructor, which would pin the library in memory or run after it was unloaded.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

pub(super) type Result<T = PhxResult> = std::result::Result<T, Fault>;

/// A failed call, on its way to the host.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    code: PhxResult,
    pub message: String,
}

impl Fault {
    pub fn new(code: PhxResult, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(PHX_ERROR_INVALID_ARGUMENT, message)
    }

    /// Makes this the thread's last error, and gives its code.
    pub fn report(&self, export: &str) -> PhxResult {
        let text = format!("{export}: {}", self.message);
        let length = (0..MESSAGE_BYTES).rfind(|&length| text.is_char_boundary(length)).unwrap_or(0);
        let mut bytes = [0; MESSAGE_BYTES];
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        MESSAGE.set(bytes);
        self.code
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::InvalidArgument => PHX_ERROR_INVALID_ARGUMENT,
            ErrorKind::Stale => PHX_ERROR_STALE,
            ErrorKind::Limit => PHX_ERROR_LIMIT,
            ErrorKind::WrongState => PHX_ERROR_WRONG_STATE,
            ErrorKind::BadData => PHX_ERROR_BAD_DATA,
            ErrorKind::UnsupportedVersion => PHX_ERROR_UNSUPPORTED_VERSION,
            ErrorKind::System => PHX_ERROR_SYSTEM,
            ErrorKind::Late => PHX_ERROR_LATE,
        };
        Self::new(code, error.to_string())
    }
}

/// The message of this thread's latest error, in UTF-8. It is never null, and empty before the first error.
/// The text stays until the next error on this thread, or until the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn phx_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

#[cfg(test)]
pub(super) fn last_error() -> String {
    // SAFETY: the message always ends in a zero, and is copied before the next error.
    unsafe { std::ffi::CStr::from_ptr(phx_last_error()) }.to_str().unwrap().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_message_is_cut_between_characters() {
        Fault::invalid("±".repeat(MESSAGE_BYTES)).report("ab");
        assert_eq!(last_error(), format!("ab: {}", "±".repeat(253)));
        Fault::invalid("short").report("ab");
        assert_eq!(last_error(), "ab: short");
    }
}
