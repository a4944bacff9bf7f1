//! What agents decide for themselves: whom to chase, how to close in, and how to patrol and to guard.
//!
//! Every agent thinks in a parallel pass, as a [`Chaser`] that changes only its own records. What others could see, such
//! as its activity or its order, it leaves as a [`Decision`], and a short serial pass commits those in a fixed order.
//!
//! A chase only suspends a move, a patrol or an escort. The agent keeps its order and its waypoints, and takes them up afterwards.

mod agenda;
mod approach;
mod chase;
mod guard;
mod guard_def;
mod intelligence;
mod investigate;
mod patrol;
mod patrol_def;
mod places;
mod saved;
mod situation;
mod targets;
mod think;
mod transitions;

use chase::Stance;
pub use chase::{Chase, Target};
use guard::Guard;
pub use guard_def::GuardDef;
pub use intelligence::Intelligence;
use patrol::Patrols;
pub use patrol_def::PatrolDef;
use places::{Claims, Footing};
pub use saved::CHASES;
use situation::Situation;
use think::{Chaser, Decision, Outbox};

use crate::agents::{Column, Reorder};
use crate::base::error::Result;
use crate::base::memory::held;
use crate::settings::AgentDef;

#[derive(Default)]
pub struct Ai {
    /// It reaches every agent that may chase.
    chases: Column<Chase>,
    patrols: Patrols,
    guards: Column<Guard>,

    // Nothing below affects results.
    /// Whether any agent ever had settings that rank targets. Until then, a fighter need not look for a better one.
    has_ranks: bool,
    claims: Claims,
    /// By row, as long as the chases.
    footings: Vec<Footing>,
    /// One for each chunk of the parallel pass. They are empty between steps.
    outboxes: Vec<Outbox>,
}

impl Ai {
    pub fn target(&self, row: usize) -> Target {
        Target { agent: self.chases[row].target, in_range: self.chases[row].in_range }
    }

    /// Lets the agent in `row` think about chasing from now on.
    pub fn admit(&mut self, row: usize) {
        self.chases.extend_to(row + 1);
    }

    /// Must be told the settings of every agent.
    pub fn note_settings(&mut self, def: &AgentDef) {
        self.has_ranks |= def.targeting.has_ranks();
    }

    /// Gets the memory for so many rows to be admitted, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize) -> Result<()> {
        self.chases.try_reserve(rows)
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.chases.reorder(order);
        self.patrols.reorder(order);
        self.guards.reorder(order);
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let scratch =
            self.claims.memory() + held(&self.footings) + self.outboxes.iter().map(Outbox::memory).sum::<usize>();
        self.chases.memory() + self.patrols.memory() + self.guards.memory() + scratch
    }
}
