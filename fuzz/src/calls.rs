//! The target for sequences of C calls, which `ffi-tests/random` makes.

use std::ffi::{CString, c_char};

use crate::Dice;
use crate::exercise::verify;

/// About 150 calls.
pub const MOST_BYTES: usize = 2048;

#[repr(C)]
struct Tally {
    accepted: usize,
    refused: usize,
}

unsafe extern "C" {
    fn play_game(input: *const u8, size: usize, recording: *const c_char) -> Tally;
}

/// The input counts as accepted if most of its calls were.
pub fn play(input: &[u8]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("calls.replay");
    let name = CString::new(path.to_str().unwrap()).unwrap();
    // SAFETY: the input and the name outlive the call, which keeps neither.
    let tally = unsafe { play_game(input.as_ptr(), input.len().min(MOST_BYTES), name.as_ptr()) };
    if let Ok(recording) = std::fs::read(&path) {
        verify(&recording);
    }
    tally.accepted > 2 * tally.refused
}

pub fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (mut input, count) = (input.to_vec(), dice.below(64));
    match dice.below(4) {
        0 => input.extend(dice.bytes(count)),
        _ => (0..=count % 8).for_each(|_| dice.damage(&mut input)),
    }
    input.truncate(MOST_BYTES);
    input
}
