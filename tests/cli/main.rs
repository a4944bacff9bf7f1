//! The `phalanx` command, as a user runs it.
#![cfg(feature = "cli")]

mod input;
#[cfg(target_os = "linux")]
mod limits;
mod numbers;
mod questions;
mod released;
mod replays;
mod runs;
mod settings;
mod support;
mod view;
