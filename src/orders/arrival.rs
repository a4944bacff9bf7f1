//! Ends moves, each in exactly one event.

use super::progress::heading;
use super::{Aftermath, Orders, report};
use crate::agents::{Activity, Profile};
use crate::base::math::{length, max, min};
use crate::events::{EventKind, Events};
use crate::locomotion::{Aim, Movers, Pause, altitude};
use crate::teams::Attitudes;

/// Within this many radii of the end of its route, an agent is on the doorstep of a blocked goal.
const DOORSTEP_RADII: f32 = 6.0;

/// The way left at which a waypoint counts as passed: early enough to round it at speed.
#[inline]
pub fn passing_radius(profile: &Profile) -> f32 {
    max(2.0 * profile.def.radius, 0.25 * profile.def.speed)
}

impl Orders {
    pub(super) fn attend_move(&mut self, row: usize, movers: &mut Movers, attitudes: &Attitudes, events: &mut Events) {
        let aim = movers.aim(row);
        if !aim.is_pending && movers.walk(row).pause == Pause::Diverted && !self.passages.has(row) {
            return self.attend_detour(row, movers, attitudes, events);
        }
        if aim.is_pending || movers.walk(row).pause != Pause::None {
            return;
        }
        look_again_if_carried(row, movers);
        let is_stalled = movers.clock.since(movers.walk(row).progress_tick) > movers.clock.rate / 4;
        // A passage judges the progress of all who use it.
        let is_alone = !self.passages.has(row);
        if is_alone {
            self.passages.notice_meeting(row, movers, attitudes);
            self.share_progress(row, movers, attitudes);
        }
        let (walk, order) = (movers.walk(row), &self.orders[self.assignments[row].order]);
        let (stalled_for, patience) = (movers.clock.since(walk.progress_tick), movers.clock.ticks(order.patience()));
        if self.assignments[row].has_waypoints {
            let reach = max(order.acceptance(), passing_radius(movers.profile(row)));
            // A waypoint that somebody stands on is passed from where the walk is held up.
            let is_held_up = stalled_for > movers.clock.rate && walk.way <= 4.0 * reach;
            if walk.way <= reach || is_held_up {
                return self.pass_waypoint(row, movers);
            }
        } else if order.def.persist && falls_short(row, &aim, order.acceptance(), movers) {
            if is_at_end(row, &aim, order.acceptance(), movers) || self.joins_waiting(row, movers) {
                self.wait_for_opening(row, &aim, movers);
            }
        } else if is_at_end(row, &aim, order.acceptance(), movers) {
            return self.land(row, &aim, true, movers, events);
        } else if self.joins_pack(row, &aim, movers) || (is_stalled && hems_in_friend(row, &aim, movers, attitudes)) {
            return self.land(row, &aim, false, movers, events);
        }
        if is_alone && patience > 0 && (stalled_for >= patience || self.is_behind_blockage(row, movers)) {
            self.give_up(row, movers, events);
        }
    }

    /// For an agent that was diverted to a wall which it is to break. If that is gone by then, the move goes on.
    fn attend_detour(&mut self, row: usize, movers: &mut Movers, attitudes: &Attitudes, events: &mut Events) {
        self.share_progress(row, movers, attitudes);
        let (walk, patience) = (movers.walk(row), self.orders[self.assignments[row].order].patience());
        if walk.way <= DOORSTEP_RADII * movers.profile(row).def.radius {
            movers.mover(row).go_on();
        } else if patience > 0.0 && movers.clock.since(walk.progress_tick) >= movers.clock.ticks(patience) {
            self.give_up(row, movers, events);
        }
    }

    /// Ends a move that has found no way through.
    pub(super) fn give_up(&mut self, row: usize, movers: &mut Movers, events: &mut Events) {
        self.note_blockage(row, movers);
        let is_unreachable = movers.aim(row).is_unreachable && movers.walk(row).pause != Pause::Diverted;
        self.end_move(row, if is_unreachable { EventKind::Unreachable } else { EventKind::Stuck }, movers, events);
        self.assignments[row].aftermath = Aftermath::Halting;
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
        let has_arrived = !falls_short(row, aim, order.acceptance(), movers);
        let is_own = order.shared_goal.is_none() && has_arrived && is_at_end;
        let (facing, has_company) = (order.def.facing, order.users > 1);
        self.end_move(row, if has_arrived { EventKind::Arrived } else { EventKind::Unreachable }, movers, events);
        self.orders[self.assignments[row].order].blockage = None;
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
        self.stop_waiting(row);
        let order = &mut self.orders[self.assignments[row].order];
        order.walking -= 1;
        order.finish_tick = movers.clock.tick;
        movers.set_activity(row, Activity::Idle);
        movers.mover(row).halt();
        movers.mover(row).post_here();
        report(row, outcome, movers, events);
    }
}

/// Whether the route ends too far from the goal. One just inside a wall is as good as reached.
pub(super) fn falls_short(row: usize, aim: &Aim, acceptance: f32, movers: &Movers) -> bool {
    aim.is_unreachable && length(aim.end - movers.walk(row).goal) > acceptance
}

/// Whether the agent, nearly at a blocked goal, presses on a friend who is leaving. Workers who all insisted on
/// touching a building would pin each other to it.
fn hems_in_friend(row: usize, aim: &Aim, movers: &Movers, attitudes: &Attitudes) -> bool {
    let is_leaving = |other: usize| {
        movers.body(other).activity == Activity::Moving
            && movers.walk(other).pause == Pause::None
            && !movers.profile(other).def.stopped
            && movers.walk(other).way > 2.0 * DOORSTEP_RADII * movers.profile(row).def.radius
            && heading(row, movers).dot(heading(other, movers)) < 0.0
            && !attitudes.agents_block(movers.body(row).party(), movers.body(other).party())
    };
    aim.is_unreachable
        && movers.walk(row).way < DOORSTEP_RADII * movers.profile(row).def.radius
        && movers.locomotion.contacts(row).any(is_leaving)
}

fn is_at_end(row: usize, aim: &Aim, acceptance: f32, movers: &Movers) -> bool {
    let (z, profile, way) = (movers.body(row).z, movers.profile(row), movers.walk(row).way);
    let reach = if aim.is_unreachable { min(acceptance, profile.def.radius) } else { acceptance };
    let climb = if profile.def.flying { altitude(profile, movers.terrain, aim.target, z) - z } else { 0.0 };
    way * way + climb * climb <= reach * reach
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
