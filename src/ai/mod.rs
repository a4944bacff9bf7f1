//! What agents decide for themselves: whom to chase, how to close in, and how to patrol and to guard.
//!
//! Every agent thinks in a parallel pass, as a [`Chaser`] that changes only its own records. What others could see, such
//! as its activity or its order, it leaves as a [`Decision`], and a short serial pass commits those in a fixed order.
//!
//! A chase only suspends a move, a patrol or an escort. The agent keeps its order and its waypoints, and takes them up afterwards.

mod agenda;
mod approach;
mod chase;
mod chases;
mod guard;
mod guard_def;
mod intelligence;
mod investigate;
mod patrol;
mod patrol_def;
mod places;
mod saved;
mod sides;
mod situation;
mod targets;
mod think;
mod transitions;

use chase::Stance;
pub use chase::{Chase, Motive, Target};
use chases::Chases;
use guard::Guard;
pub use guard_def::GuardDef;
pub use intelligence::Intelligence;
use patrol::Patrols;
pub use patrol_def::PatrolDef;
use places::Claims;
pub use saved::CHASES;
use situation::Situation;
use think::{Chaser, Decision, Outbox};

use crate::agents::{Column, Reorder};
use crate::base::error::Result;
use crate::base::memory::held;

#[derive(Default)]
pub struct Ai {
    /// It reaches every agent that may chase.
    chases: Chases,
    patrols: Patrols,
    guards: Column<Guard>,

    // Nothing below affects results.
    claims: Claims,
    /// A bit for each row that has its target in range.
    fighting: Vec<u64>,
    /// One for each chunk of the parallel pass. They are empty between steps.
    outboxes: Vec<Outbox>,
}

impl Ai {
    pub fn target(&self, row: usize) -> Target {
        Target { agent: self.chases[row].target, in_range: self.chases[row].in_range }
    }

    /// The slot of the agent's target, if it has one, and whether that is in range. This reads less than [`Self::target`].
    #[inline(always)]
    pub fn target_in_brief(&self, row: usize) -> (Option<usize>, bool) {
        let brief = self.chases.brief(row);
        (brief.has_target().then_some(brief.target.slot()), brief.in_range)
    }

    /// Says that [`Self::target`] will soon be asked for.
    #[inline(always)]
    pub fn prefetch_target(&self, row: usize) {
        crate::exec::prefetch(&self.chases, row);
    }

    /// Lets the agent in `row` think about chasing from now on.
    pub fn admit(&mut self, row: usize) {
        self.chases.extend_to(row + 1);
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
            self.claims.memory() + held(&self.fighting) + self.outboxes.iter().map(Outbox::memory).sum::<usize>();
        self.chases.memory() + self.patrols.memory() + self.guards.memory() + scratch
    }
}
