//! Who notices whom. `docs/perception.md` describes the whole.
//!
//! After the agents have moved, the listeners that are due are checked in parallel, a chunk of rows to a task. Each task
//! collects its own events, and those are then read out in order.

mod alerts;
mod buildings;
mod gaze;
mod listener;
mod listeners;
mod memory;
mod nearest;
mod party;
mod pass;
mod relay;
mod saved;
mod shadows;
mod sight;
mod stimulus;
mod touch;
mod turns;

pub use listeners::Perception;
pub use memory::Memory;
pub use shadows::Shadows;
pub use stimulus::Stimulus;

use crate::agents::{Activity, Agents};
use crate::base::clock::Clock;
use crate::settings::Sense;
use crate::teams::{AttitudeSet, Attitudes};
use crate::terrain::Terrain;

/// What the senses read.
#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub agents: &'a Agents,
    pub attitudes: &'a Attitudes,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

impl Environment<'_> {
    /// Whether `sense`, with the filter `detect`, lets the listener in `row` notice the agent in `other`.
    #[inline(always)]
    fn admits(&self, row: usize, other: usize, sense: Sense, detect: AttitudeSet) -> bool {
        let (own, body) = (self.agents.body(row), self.agents.body(other));
        other != row
            && body.activity != Activity::Dying
            && self.agents.profile(other).def.sources.contains(sense)
            && detect.contains(self.attitudes.of_agent(own.party(), body.party()))
    }
}

/// Whether the agent in `row` has any sense, and is alive to use it.
fn is_listener(agents: &Agents, row: usize) -> bool {
    agents.body(row).is_living() && agents.profile(row).def.senses().0 != 0
}
