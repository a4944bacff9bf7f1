//! Whom an agent chases: the choice among the hostiles that it senses.

use glam::Vec2;

use super::think::THINK_TIME;
use super::{Chase, Chaser, Decision};
use crate::agents::Activity;
use crate::base::math::{length, max};
use crate::combat::{can_engage, chase_range};
use crate::events::EventKind;
use crate::perception::Memory;
use crate::teams::Attitude;

/// Another hostile must be nearer by this many cm to draw a chaser away from one that is not yet in range.
const LOYALTY: f32 = 100.0;

impl Chaser<'_> {
    /// One tick of an agent that has a target. It considers others only if it `thinks`.
    #[inline]
    pub fn keep_after(&mut self, thinks: bool) {
        let (body, def) = (self.mover.body, &self.mover.profile.def);
        if body.activity == Activity::Chasing && def.chase.leash > 0.0 {
            let strayed = length(body.position - self.chase.anchor);
            if strayed > def.chase.leash {
                return self.give_up(strayed / max(def.speed, 100.0));
            }
        }
        let target = self.situation.agents.living_row(self.chase.target);
        match target.filter(|&other| self.chase.is_ordered || self.is_hostile(other)) {
            Some(other) if self.chase.is_ordered || !thinks => self.close_in(other, thinks),
            present => self.choose_target(present),
        }
    }

    /// Goes after the best hostile, if there is one and the agent is free to. `present` is its target so far.
    pub fn choose_target(&mut self, present: Option<usize>) {
        self.chase.is_ordered = false;
        match self.is_aggressive().then(|| self.best_target(present)).flatten() {
            Some(other) => {
                self.set_target(other);
                self.close_in(other, true);
            }
            None if self.chase.has_target() => self.decide(Decision::End { ignore_for: 0 }),
            None => {}
        }
    }

    /// Ends the chase, and starts no other for a while.
    pub fn give_up(&mut self, seconds: f32) {
        self.decide(Decision::End { ignore_for: self.situation.clock.ticks(seconds) });
    }

    pub fn set_target(&mut self, other: usize) {
        let target = self.situation.agents.id(other);
        if self.chase.target == target {
            return;
        }
        if std::mem::take(&mut self.chase.in_range) {
            self.report(EventKind::OutOfRange);
            self.chase.wait_until = 0;
        }
        if self.chase.has_target() {
            self.report(EventKind::ChaseEnded);
        }
        if self.is_mobile() && self.mover.body.activity != Activity::Chasing {
            self.leave_activity();
        }
        self.chase.target = target;
        self.report(EventKind::ChaseStarted);
    }

    /// Whether it goes to its target. A holder or a turret only turns to it.
    #[inline]
    pub fn is_mobile(&self) -> bool {
        self.mover.body.activity != Activity::Holding && self.mover.profile.takes_orders()
    }

    /// Notes what the agent comes back to after the chase, and stops it doing that.
    fn leave_activity(&mut self) {
        let (body, walk) = (self.mover.body, self.mover.walk());
        let is_under_orders = matches!(body.activity, Activity::Moving | Activity::Patrolling);
        // A guard that came back looking the other way would be blind to what it guards against.
        let keeps_facing = !is_under_orders && walk.rest_facing == Vec2::ZERO;
        *self.chase = Chase {
            resume: if is_under_orders { body.activity } else { Activity::Idle },
            resume_goal: walk.goal,
            post_facing: if keeps_facing { body.facing } else { walk.rest_facing },
            anchor: self.anchor(),
            hunts: self.chase.hunts,
            ..Chase::default()
        };
        self.mover.halt();
        self.mover.face(Vec2::ZERO);
        self.decide(Decision::Begin);
    }

    #[inline]
    fn is_hostile(&self, other: usize) -> bool {
        let other = self.situation.agents.body(other).party();
        self.situation.attitudes.of_agent(self.mover.body.party(), other) == Attitude::Hostile
    }

    fn is_aggressive(&self) -> bool {
        let activity = self.mover.body.activity;
        // The order stays with an agent that has arrived, so an attack-move leaves it on guard.
        let attacks = || self.situation.orders.is_attack_move(self.row);
        self.chase.hunts
            || match if activity == Activity::Chasing { self.chase.resume } else { activity } {
                Activity::Moving => attacks(),
                Activity::Patrolling => self.situation.patrols.attacks(self.row),
                _ => self.mover.profile.def.chase.enable || attacks(),
            }
    }

    fn best_target(&self, present: Option<usize>) -> Option<usize> {
        let (agents, position) = (self.situation.agents, self.mover.body.position);
        let rank = |memory: &Memory| {
            let other = self.is_fresh(memory).then(|| agents.living_row(memory.other))??;
            can_engage(agents, self.row, other).then_some(())?;
            let distance = length(agents.body(other).position - position);
            let rank = match Some(other) == present {
                true if self.chase.in_range => 0.0,
                true => distance,
                false if self.is_hostile(other) && self.is_within_leash(other) => distance + LOYALTY,
                false => return None,
            };
            Some((rank.to_bits(), other))
        };
        self.situation.perception.memories(self.row).iter().filter_map(rank).min().map(|(_, other)| other)
    }

    /// Whether a memory is worth acting on: of somebody who is sensed now, or was lately heard, felt or lost in a chase.
    #[inline]
    fn is_fresh(&self, memory: &Memory) -> bool {
        let clock = self.situation.clock;
        let is_recent =
            || clock.since(memory.tick) <= clock.ticks(self.mover.profile.def.chase.give_up_time + THINK_TIME);
        memory.is_current || ((!memory.sense.is_continuous() || memory.other == self.chase.target) && is_recent())
    }

    #[inline]
    fn is_within_leash(&self, other: usize) -> bool {
        let (agents, def) = (self.situation.agents, &self.mover.profile.def);
        let reach = || {
            def.chase.leash
                + chase_range(agents, self.row, other, f32::MAX)
                + def.radius
                + agents.profile(other).def.radius
        };
        def.chase.leash == 0.0 || length(agents.body(other).position - self.anchor()) <= reach()
    }

    /// What the leash is tied to, or would be if a chase began now.
    fn anchor(&self) -> Vec2 {
        match self.mover.body.activity {
            Activity::Chasing => self.chase.anchor,
            Activity::Moving | Activity::Patrolling => self.mover.body.position,
            _ => self.mover.walk().goal,
        }
    }
}
