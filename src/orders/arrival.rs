//! Ends moves, each in exactly one event.

use super::{Aftermath, Orders, report};
use crate::agents::{Activity, Profile};
use crate::base::math::{length, max, min};
use crate::events::{EventKind, Events};
use crate::locomotion::{Aim, Movers, altitude};
use crate::teams::Attitudes;

/// An agent that an opposing stream has carried back by this many radii counts its progress from there.
const CARRIED_BACK: f32 = 5.0;

/// The way left at which a waypoint counts as passed: early enough to round it at speed.
#[inline]
pub fn passing_radius(profile: &Profile) -> f32 {
    max(2.0 * profile.def.radius, 0.25 * profile.def.speed)
}

impl Orders {
    pub(super) fn attend_move(&mut self, row: usize, movers: &mut Movers, attitudes: &Attitudes, events: &mut Events) {
        let aim = movers.aim(row);
        if aim.is_pending {
            return;
        }
        look_again_if_carried(row, movers);
        share_progress(row, movers, attitudes);
        let (walk, order) = (movers.walk(row), &self.orders[self.assignments[row].order]);
        let (stalled_for, patience) =
            (movers.clock.since(walk.progress_tick), movers.clock.ticks(order.def.stuck_time));
        if self.assignments[row].has_waypoints {
            let reach = max(order.acceptance(), passing_radius(movers.profile(row)));
            // A waypoint that somebody stands on is passed from where the walk is held up.
            let is_held_up = stalled_for > movers.clock.rate && walk.way <= 4.0 * reach;
            if walk.way <= reach || is_held_up {
                return self.pass_waypoint(row, movers);
            }
        } else if is_at_end(row, &aim, order.acceptance(), movers) {
            return self.land(row, &aim, true, movers, events);
        } else if self.joins_pack(row, &aim, movers) {
            return self.land(row, &aim, false, movers, events);
        }
        if patience > 0 && stalled_for >= patience {
            self.end_move(
                row,
                if aim.is_unreachable { EventKind::Unreachable } else { EventKind::Stuck },
                movers,
                events,
            );
            self.assignments[row].aftermath = Aftermath::Coasting;
        }
    }

    fn pass_waypoint(&mut self, row: usize, movers: &mut Movers) {
        let Some(leg) = self.waypoints.pop(movers.agents.id(row)) else { return };
        let passed = self.assignments[row].order;
        self.orders[passed].walking -= 1;
        self.release(passed);
        self.start_leg(row, leg, movers);
    }

    /// Ends a move at the end of its way, or in the pack around that.
    fn land(&mut self, row: usize, aim: &Aim, is_at_end: bool, movers: &mut Movers, events: &mut Events) {
        let order = &self.orders[self.assignments[row].order];
        // A goal just inside a wall is as good as reached.
        let has_arrived = length(aim.end - movers.walk(row).goal) <= order.acceptance() || !aim.is_unreachable;
        let is_own = order.shared_goal.is_none() && has_arrived && is_at_end;
        let (facing, has_company) = (order.def.facing, order.users > 1);
        self.end_move(row, if has_arrived { EventKind::Arrived } else { EventKind::Unreachable }, movers, events);
        movers.mover(row).face(facing);
        if is_own {
            movers.mover(row).set_post(aim.end);
            self.assignments[row].aftermath = if has_company { Aftermath::Settling } else { Aftermath::Braking };
        } else {
            self.grow_pack(row, aim.end, movers);
            self.assignments[row].aftermath = Aftermath::Packing;
        }
    }

    /// Leaves the agent idle, with its post where it stands. It remembers the order, to know a repeat.
    pub(super) fn end_move(&mut self, row: usize, outcome: EventKind, movers: &mut Movers, events: &mut Events) {
        while let Some(leg) = self.waypoints.pop(movers.agents.id(row)) {
            self.release(leg.order);
        }
        self.assignments[row].has_waypoints = false;
        let order = &mut self.orders[self.assignments[row].order];
        order.walking -= 1;
        order.finish_tick = movers.clock.tick;
        movers.set_activity(row, Activity::Idle);
        movers.mover(row).halt();
        movers.mover(row).post_here();
        report(row, outcome, movers, events);
    }
}

fn is_at_end(row: usize, aim: &Aim, acceptance: f32, movers: &Movers) -> bool {
    let (z, profile, way) = (movers.body(row).z, movers.profile(row), movers.walk(row).way);
    let reach = if aim.is_unreachable { min(acceptance, profile.def.radius) } else { acceptance };
    let climb = if profile.def.flying { altitude(profile, movers.terrain, aim.target, z) - z } else { 0.0 };
    way * way + climb * climb <= reach * reach
}

/// Waiting in a queue that moves is progress, and the news travels back from neighbour to neighbour.
fn share_progress(row: usize, movers: &mut Movers, attitudes: &Attitudes) {
    let is_ally_walking = |&other: &usize| {
        movers.body(other).activity == Activity::Moving
            && !movers.profile(other).def.stopped
            && !attitudes.agents_block(movers.body(row).party(), movers.body(other).party())
    };
    let heading = |row: usize| movers.aim(row).target - movers.body(row).position;
    let walk = movers.walk(row);
    let is_far_back = walk.way > walk.best_way + CARRIED_BACK * movers.profile(row).def.radius;
    let (mut latest, mut is_carried_back) = (walk.progress_tick, false);
    for other in movers.locomotion.contacts(row).filter(is_ally_walking) {
        if movers.walk(other).progress_tick > latest {
            latest = movers.walk(other).progress_tick;
            is_carried_back |= is_far_back && heading(row).dot(heading(other)) < 0.0;
        }
    }
    let mut mover = movers.mover(row);
    mover.share_progress(latest);
    if is_carried_back {
        mover.forgive_setback();
    }
}

/// A crowd can carry an agent past a bend of its route. It must then look for the next one, not turn back.
fn look_again_if_carried(row: usize, movers: &mut Movers) {
    // Half of the time, but with no period: one that shares its neighbours' progress is attended at regular gaps.
    let is_due = movers.clock.tick.wrapping_add(row as u32).wrapping_mul(0x9e37_79b1) >> 31 == 0;
    let mut mover = movers.mover(row);
    if is_due && mover.walk().way > mover.walk().best_way + mover.profile.def.radius {
        mover.look_again();
    }
}
