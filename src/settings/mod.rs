//! Every setting of an agent, declared once.
//!
//! `declare` has the macro that all declarations use, and "Adding a setting" in `docs/testing.md` has the steps.

mod agent;
mod change;
mod chase;
mod combat;
mod declare;
mod returning;
mod senses;
mod steering;
mod table;
mod targeting;
#[cfg(test)]
pub(crate) mod tests;
mod types;

// Each declaration brings a public struct, and a macro that lists its fields for the C API.
pub use agent::*;
pub use change::AgentChange;
pub use chase::*;
pub use combat::*;
pub use returning::*;
pub use senses::*;
pub use steering::*;
pub use table::{Setting, SettingKind, SettingValue};
pub use targeting::*;

/// The upper end of most settings that are times, in seconds.
const LONGEST_TIME: f64 = 1e6;
