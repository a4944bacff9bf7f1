//! Whom an agent chases: orders, the choice among sensed hostiles, and what it takes up again afterwards.
//!
//! A chase only suspends a move or a patrol. The agent keeps its order and its waypoints, but does not count among
//! those that walk under it.

use glam::Vec2;

use super::errands::Pursuit;
use super::order::Leg;
use super::{Director, MoveDef};
use crate::agents::{Activity, flag};
use crate::base::id::AgentId;
use crate::base::math::{length, max, within_limits};
use crate::events::EventKind;
use crate::perception::{Memory, Scene};
use crate::teams::Attitude;

/// Seconds between an agent's thoughts about whom to chase.
const THINK_TIME: f32 = 0.2;
/// Another hostile must be nearer by this many cm to draw a chaser away from one that is not yet in range.
const LOYALTY: f32 = 100.0;
/// It is back at its post within this many cm.
const HOME: f32 = 15.0;

impl Director<'_> {
    pub fn scene(&self) -> Scene<'_> {
        Scene { agents: self.agents, attitudes: self.attitudes, terrain: self.terrain, clock: self.clock }
    }

    /// The chases' part of a step.
    pub fn pursue(&mut self) {
        let period = self.clock.ticks(THINK_TIME) as usize;
        let mut thinker = period - 1 - self.clock.tick as usize % period;
        for slot in 0..self.errands.pursuits.len() {
            let (pursuit, thinks) = (&self.errands.pursuits[slot], slot == thinker);
            thinker += if thinks { period } else { 0 };
            if pursuit.target != AgentId::NULL {
                self.keep_after(slot, thinks);
            } else if thinks && pursuit.until <= self.clock.tick && !self.perception.memories(slot).is_empty() {
                self.choose_target(slot, None);
            }
        }
    }

    /// Orders a chase of the agent in `target`, or of the nearest sensed hostile from now on.
    pub fn order_chase(&mut self, slot: usize, target: Option<usize>) {
        let activity = self.agents.motions[slot].activity;
        if activity == Activity::Dying || target == Some(slot) {
            return;
        }
        if activity == Activity::Holding {
            self.interrupt(slot);
        }
        self.errands.admit(slot);
        let pursuit = self.errands.pursuits[slot];
        if let Some(other) = target {
            self.set_target(slot, other);
        }
        let (position, own) = (self.agents.motions[slot].position, &mut self.errands.pursuits[slot]);
        (own.is_ordered, own.hunts) = (target.is_some(), target.is_none());
        if target.is_some() && (!pursuit.is_ordered || pursuit.target != own.target) {
            own.anchor = position;
        }
    }

    /// Comes before a move order. That ends a chase which the host ordered, and queues behind a suspended move.
    pub fn expect_move(&mut self, slot: usize, def: &MoveDef) {
        if def.attack {
            self.errands.admit(slot);
        }
        let is_ordered = self.errands.pursuits.get(slot).is_some_and(|pursuit| pursuit.is_ordered);
        if self.agents.motions[slot].activity == Activity::Chasing
            && (is_ordered || (def.queue && self.errands.suspends_move(slot)))
        {
            self.end_chase(slot);
        }
    }

    fn keep_after(&mut self, slot: usize, thinks: bool) {
        let (pursuit, motion) = (self.errands.pursuits[slot], &self.agents.motions[slot]);
        let target = self.agents.slot(pursuit.target).filter(|&other| {
            self.agents.motions[other].activity != Activity::Dying
                && (pursuit.is_ordered || self.attitudes.of_agent(self.agents, slot, other) == Attitude::Hostile)
        });
        let (def, strayed) = (&self.agents.profile(slot).def, length(motion.position - pursuit.anchor));
        if motion.activity == Activity::Chasing && def.chase.leash > 0.0 && strayed > def.chase.leash {
            return self.give_up(slot, strayed / max(def.speed, 100.0));
        }
        match target {
            Some(other) if pursuit.is_ordered || !thinks => self.close_in(slot, other, thinks),
            _ => self.choose_target(slot, target),
        }
    }

    /// Goes after the best hostile, if there is one and the agent is free to. `present` is its target so far.
    fn choose_target(&mut self, slot: usize, present: Option<usize>) {
        self.errands.pursuits[slot].is_ordered = false;
        match self.is_aggressive(slot).then(|| self.best_target(slot, present)).flatten() {
            Some(other) => {
                self.set_target(slot, other);
                self.close_in(slot, other, true);
            }
            None => self.end_chase(slot),
        }
    }

    fn is_aggressive(&self, slot: usize) -> bool {
        let (pursuit, activity) = (&self.errands.pursuits[slot], self.agents.motions[slot].activity);
        // The order stays with an agent that has arrived, so an attack-move leaves it on guard.
        let attacks = || self.orders.slab.get(self.agents.tasks[slot].order).is_some_and(|order| order.def.attack);
        pursuit.hunts
            || match if activity == Activity::Chasing { pursuit.resume } else { activity } {
                Activity::Moving => attacks(),
                Activity::Patrolling => self.errands.round(slot).is_some_and(|round| round.def.attack),
                _ => self.agents.profile(slot).def.chase.enable || attacks(),
            }
    }

    fn best_target(&self, slot: usize, present: Option<usize>) -> Option<usize> {
        let (agents, pursuit, def) = (&*self.agents, &self.errands.pursuits[slot], &self.agents.profile(slot).def);
        let (position, anchor) = (agents.motions[slot].position, self.anchor(slot));
        let patience = self.clock.ticks(def.chase.give_up_time + THINK_TIME);
        let rank = |memory: &Memory| {
            let is_news = || !memory.sense.is_continuous() || memory.other == pursuit.target;
            let is_fresh = memory.is_current || (self.clock.since(memory.tick) <= patience && is_news());
            let other = agents.slot(memory.other).filter(|_| is_fresh)?;
            let (motion, is_present) = (&agents.motions[other], Some(other) == present);
            let reach = || def.chase.leash + def.chase.range + def.radius + agents.profile(other).def.radius;
            let is_fair = motion.activity != Activity::Dying
                && self.attitudes.of_agent(agents, slot, other) == Attitude::Hostile
                && (is_present || def.chase.leash == 0.0 || length(motion.position - anchor) <= reach());
            let distance = length(motion.position - position) + if is_present { 0.0 } else { LOYALTY };
            is_fair.then_some((if is_present && pursuit.in_range { 0 } else { distance.to_bits() }, other))
        };
        self.perception.memories(slot).iter().filter_map(rank).min().map(|(_, other)| other)
    }

    /// What the leash is tied to, or would be if a chase began now.
    fn anchor(&self, slot: usize) -> Vec2 {
        match self.agents.motions[slot].activity {
            Activity::Chasing => self.errands.pursuits[slot].anchor,
            Activity::Moving | Activity::Patrolling => self.agents.motions[slot].position,
            _ => self.agents.tasks[slot].goal,
        }
    }

    fn set_target(&mut self, slot: usize, other: usize) {
        let (target, activity) = (self.agents.id(other), self.agents.motions[slot].activity);
        if self.errands.pursuits[slot].target == target {
            return;
        }
        let was_in_range = self.errands.pursuits[slot].in_range;
        self.drop_target(slot);
        if !matches!(activity, Activity::Chasing | Activity::Holding) && self.agents.profile(slot).takes_orders() {
            self.suspend(slot);
        } else if was_in_range {
            self.errands.pursuits[slot].until = 0;
        }
        self.errands.pursuits[slot].target = target;
        self.report_target(slot, EventKind::ChaseStarted);
    }

    fn drop_target(&mut self, slot: usize) {
        if std::mem::take(&mut self.errands.pursuits[slot].in_range) {
            self.report_target(slot, EventKind::OutOfRange);
        }
        if self.errands.pursuits[slot].target != AgentId::NULL {
            self.report_target(slot, EventKind::ChaseEnded);
        }
        self.errands.pursuits[slot].target = AgentId::NULL;
    }

    pub(super) fn report_target(&mut self, slot: usize, kind: EventKind) {
        let (agent, other) = (self.agents.id(slot), self.errands.pursuits[slot].target);
        self.events.report_pair(self.clock.tick, kind, [agent, other], 0);
    }

    fn suspend(&mut self, slot: usize) {
        let (activity, anchor) = (self.agents.motions[slot].activity, self.anchor(slot));
        let (task, pursuit) = (&mut self.agents.tasks[slot], &mut self.errands.pursuits[slot]);
        let resume =
            if matches!(activity, Activity::Moving | Activity::Patrolling) { activity } else { Activity::Idle };
        let facing = std::mem::take(&mut task.post_facing);
        *pursuit = Pursuit { goal: task.goal, anchor, facing, resume, hunts: pursuit.hunts, ..Pursuit::default() };
        if resume == Activity::Moving {
            self.orders.slab[task.order].walking -= 1;
        } else if resume == Activity::Idle && facing == Vec2::ZERO {
            // A guard that came back looking the other way would be blind to what it guards against.
            pursuit.facing = self.agents.motions[slot].facing;
        }
        self.halt(slot);
        self.agents.returns[slot].reset();
        self.agents.motions[slot].set(flag::AFTER_MOVE, false);
        self.agents.set_activity(slot, Activity::Chasing);
    }

    /// Ends the chase, and starts no other for a while.
    pub(super) fn give_up(&mut self, slot: usize, seconds: f32) {
        self.end_chase(slot);
        self.errands.pursuits[slot].until = self.clock.tick.saturating_add(self.clock.ticks(seconds));
    }

    /// Drops any target, and takes up what the chase suspended.
    fn end_chase(&mut self, slot: usize) {
        self.drop_target(slot);
        let pursuit = self.errands.pursuits[slot];
        self.errands.pursuits[slot] = Pursuit { hunts: pursuit.hunts, ..Pursuit::default() };
        if self.agents.motions[slot].activity != Activity::Chasing {
            return;
        }
        let task = self.agents.tasks[slot];
        self.agents.set_activity(slot, pursuit.resume);
        self.agents.tasks[slot].post_facing = pursuit.facing;
        match pursuit.resume {
            Activity::Moving => self.start_leg(slot, Leg { order: task.order, asked: task.asked, goal: pursuit.goal }),
            Activity::Patrolling => self.set_out(slot),
            _ => {
                self.agents.set_activity(slot, Activity::Withdrawing);
                self.walk_to(slot, pursuit.goal, 1.0, 0.0);
            }
        }
    }

    pub(super) fn attend_withdrawal(&mut self, slot: usize) {
        if self.is_walk_over(slot, HOME) {
            self.halt(slot);
            self.agents.set_activity(slot, Activity::Idle);
            let keeps_post = self.agents.tasks[slot].way <= HOME || self.agents.profile(slot).def.return_to_goal.enable;
            self.agents.motions[slot].set(if keeps_post { flag::BRAKING } else { flag::COASTING }, true);
        }
    }

    /// Ends any chase and patrol for good. A suspended move is the agent's activity again, for the caller to end.
    pub(super) fn drop_errands(&mut self, slot: usize) {
        self.errands.leave_round(slot);
        if slot < self.errands.pursuits.len() {
            self.drop_target(slot);
            if std::mem::take(&mut self.errands.pursuits[slot]).resume == Activity::Moving {
                self.orders.slab[self.agents.tasks[slot].order].walking += 1;
                self.agents.set_activity(slot, Activity::Moving);
            }
        }
    }

    /// Moves the post and the leash of an agent on an errand along with a teleport.
    pub(super) fn carry_post(&mut self, slot: usize, by: Vec2) {
        let shift = |point: &mut Vec2| *point = within_limits(*point + by);
        match (self.agents.motions[slot].activity, self.errands.pursuits.get_mut(slot)) {
            (Activity::Withdrawing, _) => shift(&mut self.agents.tasks[slot].goal),
            (Activity::Chasing, Some(pursuit)) => {
                shift(&mut pursuit.anchor);
                if pursuit.resume == Activity::Idle {
                    shift(&mut pursuit.goal);
                }
            }
            _ => {}
        }
    }
}
