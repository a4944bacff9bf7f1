//! Who notices whom. `docs/perception.md` describes the whole.
//!
//! After the agents have moved, the listeners that are due are checked in parallel, a few pages to a task. Each task
//! collects its own news, and those are then read out in order, which fixes the order of events.

mod lines;
mod listeners;
mod memory;
mod muster;
mod nearest;
mod page;
mod pass;
mod probe;
mod ranks;
mod relay;
mod saved;
mod scout;
mod sight;
mod squad;
mod stimulus;
mod touch;
mod tree;
mod turns;
mod view;
mod walk;

pub use listeners::Perception;
pub use memory::Memory;
pub use stimulus::Stimulus;

use crate::agents::{Activity, Agents, Motion, flag};
use crate::base::clock::Clock;
use crate::settings::Sense;
use crate::teams::{AttitudeSet, Attitudes};
use crate::terrain::Terrain;

/// Whether a slot holds an agent that is not dying.
#[inline(always)]
fn is_living(motion: &Motion) -> bool {
    motion.has(flag::ALIVE) & (motion.activity != Activity::Dying)
}

/// What the senses read.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub agents: &'a Agents,
    pub attitudes: &'a Attitudes,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

impl Scene<'_> {
    /// Whether `sense`, with the filter `detect`, lets the listener in `slot` notice the agent in `other`.
    #[inline]
    fn admits(&self, slot: usize, other: usize, sense: Sense, detect: AttitudeSet) -> bool {
        other != slot
            && self.agents.motions[other].activity != Activity::Dying
            && self.agents.profile(other).def.sources.contains(sense)
            && detect.contains(self.attitudes.of_agent(self.agents, slot, other))
    }

    /// Whether no wall stands between two agents. Flyers see and are seen over walls.
    pub fn has_clear_line(&self, slot: usize, other: usize) -> bool {
        let Self { agents, terrain, .. } = self;
        terrain.is_open()
            || agents.profile(slot).def.flying
            || agents.profile(other).def.flying
            || terrain.is_clear(agents.motions[slot].position, agents.motions[other].position, 0.0)
    }
}
