//! What navigation keeps for one agent.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::walker::Walker;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{length, max, min};
use crate::serial::record;

pub(super) const ACTIVE: u8 = 1;
/// The goal has not been checked for plain sight.
pub(super) const UNCHECKED: u8 = 1 << 1;
/// The goal is out of sight, and no route is known.
pub(super) const LOST: u8 = 1 << 2;
/// It is time for a new target.
pub(super) const DUE: u8 = 1 << 3;
/// The end, the corridor or the choice to push through blockers may be out of date.
pub(super) const STALE: u8 = 1 << 4;
pub(super) const UNREACHABLE: u8 = 1 << 5;
/// There is no way round the blockers, so they are ignored.
pub(super) const THROUGH: u8 = 1 << 6;
/// The goal has moved since the way to it was checked.
pub(super) const MOVED: u8 = 1 << 7;

/// A goal that moves farther than this at once, in cm, is checked before the agent may arrive at it.
const GOAL_JUMP: f32 = 200.0;
/// Within this many cm of its end, a straight course is cheap to check again.
const LAST_STRETCH: f32 = 2000.0;
/// No way is this long, in cm, and the way left that a step sums from such can still be saved.
pub(super) const LONGEST: f32 = 4e11;

/// One agent's way to its goal. All zeros is inactive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Course {
    pub(super) goal: Vec2,
    /// The goal, or the point short of it that can be reached.
    pub(super) end: Vec2,
    /// Where to walk straight to now, and the length of the way from there to the end.
    pub(super) target: Vec2,
    pub(super) beyond: f32,
    /// At least the distance from the goal of the route, which may be another agent's, to `end`.
    pub(super) offset: f32,
    /// The id of the route last followed, or 0 on a way that needs none.
    pub(super) route: u32,
    /// The distance from the target, in cm, within which to look for the next one, or 0. Within the turning zone, the
    /// least distance so far.
    pub(super) turn: u16,
    pub(super) flags: u8,
    /// The count of terrain changes when the course was last checked.
    pub(super) epoch: u8,
    /// The index in the route's corridors of the waypoint that the target stands for.
    pub(super) waypoint: u32,
}

record!(Course { goal, end, target, beyond, offset, route, turn, flags, epoch, waypoint });

impl Course {
    /// Heads straight for `goal` until the next `guide` knows better.
    #[inline]
    pub fn start(&mut self, goal: Vec2) {
        *self = Self { goal, end: goal, target: goal, flags: ACTIVE | UNCHECKED, ..Self::default() };
    }

    /// Follows a goal that moves, and keeps the present route while that is still good.
    #[inline]
    pub fn retarget(&mut self, goal: Vec2) {
        let moved = length(goal - self.goal);
        if self.has(ACTIVE) && moved == 0.0 {
            return;
        }
        if !self.has(ACTIVE) || (moved > GOAL_JUMP && self.beyond == 0.0) {
            return self.start(goal);
        }
        self.goal = goal;
        self.flags |= MOVED;
        if !self.has(UNREACHABLE) {
            self.end = goal;
            self.offset += moved;
            if self.beyond == 0.0 {
                self.target = goal;
            }
        }
    }

    /// Whether a walker at `from` that gets a new order to `goal` does better to [`retarget`](Self::retarget) than to start.
    pub fn serves(&self, from: Vec2, goal: Vec2) -> bool {
        let is_worth_keeping = self.has(LOST) || self.beyond > 0.0 || length(self.end - from) > LAST_STRETCH;
        // The end of one that falls short was chosen for the acceptance of the old order.
        self.has(ACTIVE) && !self.has(UNREACHABLE) && length(goal - self.goal) <= GOAL_JUMP && is_worth_keeping
    }

    /// Asks for the target to be chosen anew from where the agent is now.
    pub fn look_again(&mut self) {
        if self.beyond > 0.0 && !self.has(LOST | UNCHECKED) {
            self.flags |= DUE;
        }
    }

    /// Makes the course inactive.
    #[inline]
    pub fn stop(&mut self) {
        *self = Self::default();
    }

    /// Whether the course was started and not stopped since.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.has(ACTIVE)
    }

    /// The goal that was asked for.
    #[inline]
    pub fn goal(&self) -> Vec2 {
        self.goal
    }

    /// Where the walk ends: the goal, or a point short of it if that is unreachable.
    #[inline]
    pub fn end(&self) -> Vec2 {
        self.end
    }

    /// Where to walk straight to now.
    #[inline]
    pub fn target(&self) -> Vec2 {
        self.target
    }

    /// The length of the way from the target to the end, in cm. Exactly 0 when the target is the end.
    #[inline]
    pub fn beyond(&self) -> f32 {
        self.beyond
    }

    /// Whether the way is not known yet.
    #[inline]
    pub fn is_pending(&self) -> bool {
        self.has(UNCHECKED | LOST)
    }

    /// Whether the goal cannot be reached.
    #[inline]
    pub fn is_unreachable(&self) -> bool {
        self.has(UNREACHABLE) && !self.is_pending()
    }

    /// Whether a course that was read from a file is safe to use.
    pub fn is_valid(&self) -> bool {
        [self.goal, self.end, self.target].into_iter().all(is_sane)
            && [self.beyond, self.offset].iter().all(|distance| (0.0..LONGEST).contains(distance))
    }

    #[inline]
    pub(super) fn has(&self, any_of: u8) -> bool {
        self.flags & any_of != 0
    }

    pub(super) fn set(&mut self, flag: u8, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    /// Whether the target is a waypoint of a route, and neither the end nor the bend of a detour.
    #[inline]
    pub(super) fn is_on_route(&self) -> bool {
        self.beyond > 0.0 && self.route != 0
    }

    pub(super) fn head_for_end(&mut self) {
        self.target = self.end;
        self.beyond = 0.0;
        self.turn = 0;
    }

    /// Aims at a bend, and decides how near to it the walker looks for the next.
    pub(super) fn head_for(&mut self, bend: Vec2, beyond: f32, walker: Walker) {
        let distance = length(bend - walker.at);
        let zone = walker.turning_zone();
        let turn = if distance < zone {
            min(distance, zone - 2.0)
        } else if distance < 6.0 * zone {
            zone + 1.0
        } else {
            0.33 * distance
        };
        self.target = bend;
        self.beyond = max(beyond, 0.01);
        self.turn = (turn as u16).max(1);
    }

    /// Asks for a new target if this one is nearly reached.
    #[inline]
    pub(super) fn watch_turn(&mut self, walker: Walker) {
        let turn = f32::from(self.turn);
        let squared = walker.at.distance_squared(self.target);
        if turn + 1.0 >= walker.turning_zone() {
            self.flags |= if squared < turn * turn { DUE } else { 0 };
            return;
        }
        // What lies beyond was hidden even from close by, so it will show only at the bend or past it.
        let distance = squared.sqrt();
        if distance > turn + 2.0 || distance - (turn - distance) < 0.5 * walker.radius {
            self.flags |= DUE;
        }
        self.turn = self.turn.min(distance as u16).max(1);
    }

    /// Leaves any route, for an `end` in plain sight.
    #[inline]
    pub(super) fn go_straight(&mut self, end: Vec2, epoch: u8) {
        let flags = if end == self.goal { ACTIVE } else { ACTIVE | UNREACHABLE };
        *self = Self { goal: self.goal, end, target: end, flags, epoch, ..Self::default() };
    }
}

/// Whether `point` is finite and near enough to the world for any sum or square of it to be.
pub(super) fn is_sane(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(4.0 * MAX_COORDINATE)).all()
}
