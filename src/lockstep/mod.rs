//! What keeps peers in step: the packets that wait for their tick, past hashes and the recorder.

mod history;
pub mod recorder;
mod schedule;

pub use history::History;
pub use schedule::{Address, Schedule, Submitted, check_peer};
