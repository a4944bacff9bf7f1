//! What agents want: orders, arrival, return to goal, chases and patrols.
//!
//! Within a step, [`Steering`] describes the agents to the crowd and [`Follow`] takes the result, both in parallel.
//! The few agents that need a decision are then [attended](Director::attend) one by one, in the order of their slots,
//! which fixes the order of events.

mod arrival;
mod chase;
mod errands;
mod follow;
mod idle;
mod move_def;
mod moves;
mod order;
mod pack;
mod patrol;
mod patrol_def;
mod placement;
mod return_state;
mod returning;
mod saved;
mod steer;
mod targets;

use glam::Vec2;

pub use errands::Errands;
#[cfg(feature = "cli")]
pub use errands::{Beat, Pursuit};
pub use follow::Follow;
pub use move_def::MoveDef;
pub use order::Orders;
pub use patrol_def::{PatrolDef, Target};
pub use return_state::{ReturnPhase, ReturnState};
pub use returning::Return;
pub use steer::{Steering, altitude, longest_step};

use crate::agents::{Activity, Agents, NO_ORDER, Wake, flag};
use crate::base::clock::Clock;
use crate::crowd::Crowd;
use crate::events::{EventKind, Events};
use crate::perception::Perception;
use crate::query::Index;
use crate::teams::Attitudes;
use crate::terrain::Terrain;

/// Changes what agents do.
pub struct Director<'a> {
    pub agents: &'a mut Agents,
    pub orders: &'a mut Orders,
    pub events: &'a mut Events,
    pub index: &'a mut Index,
    pub terrain: &'a Terrain,
    pub attitudes: &'a mut Attitudes,
    pub perception: &'a mut Perception,
    pub errands: &'a mut Errands,
    pub clock: Clock,
}

impl Director<'_> {
    /// Decides about an agent that [`Follow`] noticed.
    pub fn attend(&mut self, slot: usize, crowd: &Crowd) {
        if self.agents.wakes[slot] != Wake::Noticed {
            return;
        }
        self.agents.wakes[slot] = Wake::Awake;
        match self.agents.motions[slot].activity {
            Activity::Moving => self.attend_move(slot, crowd),
            Activity::Idle | Activity::Returning => self.attend_idle(slot, crowd),
            Activity::Dying => self.remove(slot),
            Activity::Withdrawing => self.attend_withdrawal(slot),
            Activity::Holding | Activity::Chasing | Activity::Patrolling => {}
        }
    }

    fn report(&mut self, slot: usize, kind: EventKind) {
        self.events.report(self.clock.tick, kind, self.agents.id(slot), 0);
    }

    /// Sets the agent off toward `goal`, to be at rest `run_out` past it.
    fn walk_to(&mut self, slot: usize, goal: Vec2, pace: f32, run_out: f32) {
        if !self.agents.profile(slot).def.flying {
            self.agents.courses[slot].start(goal);
        }
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        (motion.pace, motion.run_out, motion.strain, motion.presses) = (pace, run_out, 0, 0);
        motion.set(flag::WALKING, true);
        motion.set(flag::CRUISING, false);
        task.goal = goal;
        task.way = crate::base::math::length(goal - motion.position);
        (task.best_way, task.progress_tick) = (task.way, self.clock.tick);
        self.agents.wakes[slot] = Wake::Awake;
        self.note_stride(slot);
    }

    fn halt(&mut self, slot: usize) {
        self.agents.courses[slot].stop();
        let motion = &mut self.agents.motions[slot];
        (motion.pace, motion.run_out, motion.lean, motion.strain, motion.presses) = (1.0, 0.0, 0, 0, 0);
        motion.set(flag::WALKING | flag::CRUISING, false);
    }

    /// Drops whatever the agent was doing, and leaves it idle with its post where it stands.
    fn interrupt(&mut self, slot: usize) {
        self.drop_errands(slot);
        if self.agents.motions[slot].activity == Activity::Moving {
            self.end_move(slot, EventKind::Interrupted);
        }
        self.halt(slot);
        self.agents.set_activity(slot, Activity::Idle);
        self.agents.returns[slot].reset();
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        motion.set(flag::AFTER_MOVE, false);
        (task.goal, task.post_facing, task.way) = (motion.position, Vec2::ZERO, 0.0);
        self.orders.release(std::mem::replace(&mut task.order, NO_ORDER));
    }

    pub fn stop(&mut self, slot: usize) {
        if self.agents.motions[slot].activity != Activity::Dying && !self.agents.profile(slot).def.host_driven {
            self.interrupt(slot);
            self.agents.motions[slot].set(flag::COASTING, true);
        }
    }

    pub fn hold(&mut self, slot: usize) {
        let is_free = !matches!(self.agents.motions[slot].activity, Activity::Dying | Activity::Holding);
        if is_free && !self.agents.profile(slot).def.host_driven {
            self.freeze(slot, Activity::Holding);
        }
    }

    pub fn kill(&mut self, slot: usize, seconds: f32) {
        if self.agents.motions[slot].activity != Activity::Dying {
            self.freeze(slot, Activity::Dying);
            self.perception.dismiss(slot);
            self.agents.tasks[slot].progress_tick = self.clock.tick.saturating_add(self.clock.ticks(seconds));
        }
    }

    fn freeze(&mut self, slot: usize, activity: Activity) {
        self.interrupt(slot);
        self.agents.set_activity(slot, activity);
        self.agents.motions[slot].velocity = Vec2::ZERO;
    }

    pub fn remove(&mut self, slot: usize) {
        self.interrupt(slot);
        let (id, user) = (self.agents.id(slot), self.agents.identities[slot].user);
        self.events.report(self.clock.tick, EventKind::Removed, id, user);
        self.perception.dismiss(slot);
        self.attitudes.personal.forget(self.agents, slot);
        self.agents.remove(slot);
    }
}
