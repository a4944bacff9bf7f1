//! Ends moves, each in exactly one event.

use super::Director;
use super::steer::{Aim, altitude};
use crate::agents::{Activity, Profile, flag};
use crate::base::math::{length, max, min};
use crate::crowd::Crowd;
use crate::events::EventKind;

/// An agent that an opposing stream has carried back by this many radii counts its progress from there.
const CARRIED_BACK: f32 = 5.0;

/// The way left at which a waypoint counts as passed: early enough to round it at speed.
#[inline]
pub fn passing_radius(profile: &Profile) -> f32 {
    max(2.0 * profile.def.radius, 0.25 * profile.def.speed)
}

impl Director<'_> {
    pub(super) fn attend_move(&mut self, slot: usize, crowd: &Crowd) {
        let aim = Aim::of(self.agents, slot, self.terrain);
        if aim.is_pending {
            return;
        }
        self.look_again_if_carried(slot);
        self.share_progress(slot, crowd);
        let (task, profile) = (&self.agents.tasks[slot], self.agents.profile(slot));
        let order = &self.orders.slab[task.order];
        let patience = self.clock.ticks(order.def.stuck_time);
        let is_stuck = patience > 0 && self.clock.since(task.progress_tick) >= patience;
        if self.agents.motions[slot].has(flag::QUEUED) {
            let reach = max(order.acceptance(), passing_radius(profile));
            // A waypoint that somebody stands on is passed from where the walk is held up.
            let is_held_up = self.clock.since(task.progress_tick) > self.clock.rate && task.way <= 4.0 * reach;
            if task.way <= reach || is_held_up {
                return self.pass_waypoint(slot);
            }
        } else if self.is_at_end(slot, &aim) {
            return self.land(slot, &aim, true);
        } else if self.joins_pack(slot, &aim, crowd) {
            return self.land(slot, &aim, false);
        }
        if is_stuck {
            self.end_move(slot, if aim.is_unreachable { EventKind::Unreachable } else { EventKind::Stuck });
            self.agents.motions[slot].set(flag::COASTING, true);
        }
    }

    /// Waiting in a queue that moves is progress, and the news travels back from neighbour to neighbour.
    fn share_progress(&mut self, slot: usize, crowd: &Crowd) {
        let (motions, tasks) = (&self.agents.motions, &self.agents.tasks);
        let is_ally_walking = |&other: &usize| {
            motions[other].activity == Activity::Moving
                && !self.agents.profile(other).def.stopped
                && !self.attitudes.agents_block(self.agents, slot, other)
        };
        let heading = |slot: usize| Aim::of(self.agents, slot, self.terrain).target - motions[slot].position;
        let mut task = tasks[slot];
        let is_far_back = task.way > task.best_way + CARRIED_BACK * self.agents.profile(slot).def.radius;
        for other in crowd.contacts(slot).filter(is_ally_walking) {
            if tasks[other].progress_tick > task.progress_tick {
                task.progress_tick = tasks[other].progress_tick;
                if is_far_back && heading(slot).dot(heading(other)) < 0.0 {
                    task.best_way = task.way;
                }
            }
        }
        self.agents.tasks[slot] = task;
    }

    fn is_at_end(&self, slot: usize, aim: &Aim) -> bool {
        let (motion, task, profile) = (&self.agents.motions[slot], &self.agents.tasks[slot], self.agents.profile(slot));
        let acceptance = self.orders.slab[task.order].acceptance();
        let reach = if aim.is_unreachable { min(acceptance, profile.def.radius) } else { acceptance };
        let climb =
            if profile.def.flying { altitude(profile, self.terrain, aim.target, motion.z) - motion.z } else { 0.0 };
        task.way * task.way + climb * climb <= reach * reach
    }

    /// A crowd can carry an agent past a bend of its route. It must then look for the next one, not turn back.
    fn look_again_if_carried(&mut self, slot: usize) {
        let (task, radius) = (&self.agents.tasks[slot], self.agents.profile(slot).def.radius);
        // Half of the time, but with no period: one that shares its neighbours' progress is attended at regular gaps.
        let is_due = self.clock.tick.wrapping_add(slot as u32).wrapping_mul(0x9e37_79b1) >> 31 == 0;
        if is_due && task.way > task.best_way + radius {
            self.agents.courses[slot].look_again();
        }
    }

    fn pass_waypoint(&mut self, slot: usize) {
        let Some(leg) = self.orders.pop_leg(slot) else { return };
        let passed = self.agents.tasks[slot].order;
        self.orders.slab[passed].walking -= 1;
        self.orders.release(passed);
        self.start_leg(slot, leg);
    }

    /// Ends a move at the end of its way, or in the pack around that.
    fn land(&mut self, slot: usize, aim: &Aim, is_at_end: bool) {
        let (task, def) = (self.agents.tasks[slot], &self.agents.profile(slot).def);
        let order = &self.orders.slab[task.order];
        let end = if def.flying { aim.target } else { self.agents.courses[slot].end() };
        // A goal just inside a wall is as good as reached.
        let has_arrived = length(end - task.goal) <= order.acceptance() || !aim.is_unreachable;
        let is_own = order.shared_goal.is_none() && has_arrived && is_at_end;
        let (facing, has_company) = (order.def.facing, order.users > 1);
        self.end_move(slot, if has_arrived { EventKind::Arrived } else { EventKind::Unreachable });
        self.agents.tasks[slot].post_facing = facing;
        if is_own {
            self.agents.tasks[slot].goal = end;
            self.agents.motions[slot].set(if has_company { flag::SETTLING } else { flag::BRAKING }, true);
        } else {
            self.grow_pack(slot, end);
            self.agents.motions[slot].set(flag::LANDED | flag::PACKING, true);
        }
    }

    /// Leaves the agent idle, with its post where it stands. It remembers the order, to know a repeat.
    pub(super) fn end_move(&mut self, slot: usize, outcome: EventKind) {
        while let Some(leg) = self.orders.pop_leg(slot) {
            self.orders.release(leg.order);
        }
        let order = &mut self.orders.slab[self.agents.tasks[slot].order];
        (order.walking, order.finish_tick) = (order.walking - 1, self.clock.tick);
        self.halt(slot);
        self.agents.set_activity(slot, Activity::Idle);
        self.agents.motions[slot].set(flag::QUEUED, false);
        self.agents.tasks[slot].goal = self.agents.motions[slot].position;
        self.report(slot, outcome);
    }
}
