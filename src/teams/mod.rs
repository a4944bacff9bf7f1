//! Teams, and who is hostile to whom. `docs/perception.md` describes the whole.

mod attitude;
mod personal;

pub use attitude::{Attitude, AttitudeSet, AttitudeTable, Attitudes, Party, Team};
pub use personal::AgentAttitudes;
