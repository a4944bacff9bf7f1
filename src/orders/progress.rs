//! Tells waiting in a queue that moves from being stuck.
//!
//! News travels from the head of a queue to its tail, never the other way: a crowd behind a blocked head jostles for
//! minutes, and that must not pass for progress.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Aftermath, Orders};
use crate::agents::Activity;
use crate::base::math::min;
use crate::locomotion::{Movers, Pause, REVIEW_PERIOD};
use crate::teams::Attitudes;

/// An agent that an opposing stream has carried back by this many radii counts its progress from there.
const CARRIED_BACK: f32 = 5.0;
/// An agent has got past a blockage once it has this many radii less way left.
const PAST_RADII: f32 = 2.0;
/// An agent that advances at less than this part of its speed is held up.
const HELD_UP: f32 = 0.5;

/// How far the head of a group has come, once some of the group have given up.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Blockage {
    /// The least way that any of them has had left.
    pub way: f32,
    /// When that was.
    pub tick: u32,
}

/// The unit direction in which the agent wants to go, or zero.
pub fn heading(row: usize, movers: &Movers) -> Vec2 {
    (movers.aim(row).target - movers.body(row).position).normalize_or_zero()
}

impl Orders {
    /// Waiting in a queue that moves is progress, and the news travels back from neighbour to neighbour.
    pub(super) fn share_progress(&self, row: usize, movers: &mut Movers, attitudes: &Attitudes) {
        let is_ally_walking = |&other: &usize| {
            matches!(movers.body(other).activity, Activity::Moving | Activity::Patrolling)
                && movers.walk(other).is_walking
                && !movers.is_held(other)
                && !self.is_shut_out(other)
                && !attitudes.agents_block(movers.body(row).party(), movers.body(other).party())
        };
        let (position, forward) = (movers.body(row).position, heading(row, movers));
        let is_ahead = |&other: &usize| forward.dot(movers.body(other).position - position) > 0.0;
        let walk = movers.walk(row);
        let is_far_back = walk.way > walk.best_way + CARRIED_BACK * movers.profile(row).def.radius;
        let (mut latest, mut is_carried_back) = (walk.progress_tick, false);
        for other in movers.locomotion.contacts(row).filter(is_ahead).filter(is_ally_walking) {
            if self.progress_tick(other, movers) > latest {
                latest = self.progress_tick(other, movers);
                is_carried_back |= is_far_back && forward.dot(heading(other, movers)) < 0.0;
            }
        }
        let mut mover = movers.mover(row);
        mover.share_progress(latest);
        if is_carried_back {
            mover.forgive_setback();
        }
    }

    /// Notes that the agent is about to give up.
    pub(super) fn note_blockage(&mut self, row: usize, movers: &Movers) {
        let (order, walk) = (&mut self.orders[self.assignments[row].order], movers.walk(row));
        if walk.pause == Pause::None && order.walking > 1 {
            let blockage = order.blockage.get_or_insert(Blockage { way: walk.way, tick: movers.clock.tick });
            blockage.way = min(blockage.way, walk.way);
        }
    }

    /// Whether the agent is held up by comrades who have given up, so that waiting its own time would be in vain.
    pub(super) fn is_behind_blockage(&self, row: usize, movers: &Movers) -> bool {
        let (index, body, clock) = (self.assignments[row].order, movers.body(row), movers.clock);
        // A second shows whether others still get past.
        if self.orders[index].blockage.is_none_or(|blockage| clock.since(blockage.tick) < clock.rate) {
            return false;
        }
        let has_given_up = |other: usize| {
            self.assignments[other].order == index
                && movers.body(other).activity == Activity::Idle
                && matches!(self.assignments[other].aftermath, Aftermath::None | Aftermath::Halting)
        };
        let speed = movers.profile(row).def.speed * movers.walk(row).pace * movers.walk(row).haste();
        let is_held_up = body.velocity.dot(heading(row, movers)) < HELD_UP * speed && !movers.is_held(row);
        is_held_up && movers.locomotion.contacts(row).any(has_given_up)
    }

    /// Moves the blockages that somebody has got past, and forgets those at which nobody gives up any more.
    pub(super) fn review_blockages(&mut self, movers: &Movers) {
        let clock = movers.clock;
        if !clock.tick.is_multiple_of(REVIEW_PERIOD) || self.orders.iter().all(|(_, order)| order.blockage.is_none()) {
            return;
        }
        for index in 0..self.orders.entries().len() as u32 {
            let Some(order) = self.orders.get_mut(index) else { continue };
            if order.walking == 0 || clock.since(order.finish_tick) > clock.ticks(order.def.stuck_time) {
                order.blockage = None;
            }
        }
        for row in movers.locomotion.walkers().iter().map(|&row| row as usize) {
            let order = self.orders.get_mut(self.assignments[row].order);
            let Some(blockage) = order.and_then(|order| order.blockage.as_mut()) else { continue };
            let walk = movers.walk(row);
            let is_on_route = walk.pause == Pause::None && !movers.aim(row).is_pending;
            let is_past = walk.way < blockage.way - PAST_RADII * movers.profile(row).def.radius;
            if movers.body(row).activity == Activity::Moving && is_on_route && is_past {
                *blockage = Blockage { way: walk.way, tick: clock.tick };
            }
        }
    }
}
