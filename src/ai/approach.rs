//! How a chaser gets to its target and stays by it.

use glam::Vec2;

use super::Chaser;
use crate::base::math::{length, max};
use crate::combat::{can_lob_at, chase_range};
use crate::events::EventKind;
use crate::perception::has_line_of_sight;

/// The least range, in cm. Avoidance keeps a walker just short of contact.
const LEAST_RANGE: f32 = 5.0;
/// A target that walks away faster than this, in cm/s, is followed even in range.
const FLEEING: f32 = 60.0;
/// Seconds without progress after which a chaser stops pressing, and the least and most that it then waits.
const PATIENCE: f32 = 0.7;
const WAIT: [f32; 2] = [1.0, 2.5];
/// Seconds for which an agent ignores hostiles after one that it could not reach.
const IGNORE_TIME: f32 = 5.0;
/// The angle, in radians, within which it faces its target well enough.
const FACING_SLACK: f32 = 0.02;

impl Chaser<'_> {
    /// One tick of a chase of the agent in `other`. Dear tests are made only when the agent `thinks`.
    #[inline]
    pub fn close_in(&mut self, other: usize, thinks: bool) {
        let (agents, def) = (self.situation.agents, &self.mover.profile.def);
        let offset = agents.body(other).position - self.mover.body.position;
        let (distance, touch) = (length(offset), def.radius + agents.profile(other).def.radius);
        let gap = distance - touch;
        let range = max(chase_range(agents, self.row, other, gap), LEAST_RANGE);
        self.update_range(other, gap - range, thinks);

        // It steps back in from half the margin, so that drift never adds up to an event. A weapon allows no drift.
        let slack =
            if self.mover.walk().is_walking || !def.weapons.is_empty() { 0.0 } else { 0.5 * def.chase.range_margin };
        let escape = max(self.own_velocity_of(other).dot(offset) / max(distance, 1.0), 0.0);
        let wants_closer = !self.chase.in_range || gap > range + slack || (escape > FLEEING && gap > 0.5 * range);
        if !(wants_closer && self.is_mobile() && self.chase.wait_until <= self.situation.clock.tick) {
            return self.stand_by(offset, distance);
        }
        // It brakes for a point inside its range, less the way that it needs to slow down to a fleeing target.
        let lacks_line = gap <= range && !self.chase.in_range;
        let short = if lacks_line { touch } else { touch + max(0.5 * range, range - 50.0) };
        let run_out = escape * escape / (2.0 * def.deceleration) - short;
        self.mover.follow(agents.body(other).position, def.chase.speed_mult, run_out);

        let clock = self.situation.clock;
        if clock.since(self.mover.walk().progress_tick) > clock.ticks(PATIENCE) && !self.chase.in_range {
            self.back_off();
        }
    }

    /// Raises an event if the target, whose gap is `excess` wider than the range, has come into range or left it.
    #[inline]
    fn update_range(&mut self, other: usize, excess: f32, thinks: bool) {
        let (situation, was_in_range) = (self.situation, self.chase.in_range);
        let margin = if was_in_range { self.mover.profile.def.chase.range_margin } else { 0.0 };
        let has_line = || has_line_of_sight(situation.agents, situation.terrain, self.row, other);
        let in_range = excess <= margin
            && ((was_in_range && !thinks) || can_lob_at(situation.agents, self.row, other) || has_line());
        if in_range != was_in_range {
            self.chase.in_range = in_range;
            self.chase.wait_until = 0;
            self.report(if in_range { EventKind::InRange } else { EventKind::OutOfRange });
        }
    }

    /// How fast another agent moved in the last step, unless it was only pushed.
    #[inline]
    fn own_velocity_of(&self, other: usize) -> Vec2 {
        let (agents, rate) = (self.situation.agents, self.situation.clock.rate as f32);
        let body = agents.body(other);
        let moves_itself = body.velocity != Vec2::ZERO || agents.profile(other).def.host_driven;
        if moves_itself { (body.position - body.previous) * rate } else { Vec2::ZERO }
    }

    /// Waits behind those who got there first, which keeps a melee from boiling.
    fn back_off(&mut self) {
        let (aim, clock) = (self.mover.aim(self.situation.terrain), self.situation.clock);
        if aim.is_unreachable && aim.way_from(self.mover.body.position) <= 8.0 * self.mover.profile.def.radius {
            return self.give_up(IGNORE_TIME);
        }
        let wait = WAIT[0] + (WAIT[1] - WAIT[0]) * self.situation.agents.roll(self.row, clock.tick.into());
        self.chase.wait_until = clock.tick.saturating_add(clock.ticks(wait));
        self.mover.halt();
    }

    /// Stands, and faces the target at `offset`.
    #[inline]
    fn stand_by(&mut self, offset: Vec2, distance: f32) {
        if self.mover.walk().is_walking {
            self.mover.halt();
        }
        let toward = if distance > 0.0 { offset * (1.0 / distance) } else { Vec2::ZERO };
        let is_off = (toward - self.mover.walk().rest_facing).length_squared() > FACING_SLACK * FACING_SLACK;
        if is_off && !self.mover.profile.def.host_driven {
            self.mover.face(toward);
        }
    }
}
