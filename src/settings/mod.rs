//! Every setting of an agent, declared once.

mod agent;
mod chase;
mod returning;
mod senses;

pub use agent::{AgentChange, AgentDef};
pub use chase::ChaseDef;
pub use returning::ReturnDef;
pub use senses::{CustomSenseDef, HearingDef, Sense, SenseDef, SenseSet, SightDef, TeamSenseDef};
