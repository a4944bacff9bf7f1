//! How a chaser gets to its target and stays by it.

use super::Director;
use super::steer::Aim;
use crate::agents::{Activity, Agents, Wake, flag};
use crate::base::math::{draw, length, max};
use crate::events::EventKind;

/// The least range, in cm. Avoidance keeps a walker just short of contact.
const LEAST_RANGE: f32 = 5.0;
/// A target that walks away faster than this, in cm/s, is followed even in range.
const FLEEING: f32 = 60.0;
/// Seconds without progress after which a chaser stops pressing, and the least and most that it then waits.
const PATIENCE: f32 = 0.7;
const WAIT: [f32; 2] = [1.0, 2.5];
/// Seconds for which an agent ignores hostiles after one that it could not reach.
const SULK_TIME: f32 = 5.0;
/// The angle, in radians, within which it faces its target well enough.
const FACING_SLACK: f32 = 0.02;

impl Director<'_> {
    /// One tick of a chase of the agent in `other`. Dear tests are made only when the agent `thinks`.
    pub(super) fn close_in(&mut self, slot: usize, other: usize, thinks: bool) {
        let (motion, prey) = (&self.agents.motions[slot], &self.agents.motions[other]);
        let (def, offset) = (&self.agents.profile(slot).def, prey.position - motion.position);
        let (chase, touch, distance) = (def.chase, def.radius + self.agents.profile(other).def.radius, length(offset));
        let (gap, range) = (distance - touch, max(chase.range, LEAST_RANGE));
        let (is_mobile, is_walking) = (motion.activity == Activity::Chasing, motion.has(flag::WALKING));
        let (prey_velocity, deceleration) =
            ((prey.position - prey.previous) * self.clock.rate as f32, def.deceleration);
        let escape = if prey.has(flag::WALKING) || self.agents.profile(other).def.host_driven {
            max(prey_velocity.dot(offset) / max(distance, 1.0), 0.0)
        } else {
            0.0
        };

        let was_in_range = self.errands.pursuits[slot].in_range;
        let in_range = gap <= range + if was_in_range { chase.range_margin } else { 0.0 }
            && ((was_in_range && !thinks) || self.scene().has_clear_line(slot, other));
        if in_range != was_in_range {
            (self.errands.pursuits[slot].in_range, self.errands.pursuits[slot].until) = (in_range, 0);
            self.report_target(slot, if in_range { EventKind::InRange } else { EventKind::OutOfRange });
        }

        // It steps back in from half the margin, so that drift never adds up to an event.
        let slack = if is_walking { 0.0 } else { 0.5 * chase.range_margin };
        let wants_closer = !in_range || gap > range + slack || (escape > FLEEING && gap > 0.5 * range);
        if is_mobile && wants_closer && self.errands.pursuits[slot].until <= self.clock.tick {
            // It brakes for a point inside its range, less the way that it needs to slow down to a fleeing target.
            let short = if gap <= range && !in_range { touch } else { touch + max(0.5 * range, range - 50.0) };
            self.follow_target(slot, other, chase.speed_mult, escape * escape / (2.0 * deceleration) - short);
        } else {
            self.stand_by(slot, other);
        }
    }

    fn follow_target(&mut self, slot: usize, other: usize, pace: f32, run_out: f32) {
        let goal = self.agents.motions[other].position;
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        if !motion.has(flag::WALKING) {
            return self.walk_to(slot, goal, pace, run_out);
        }
        // Progress is the chaser's own doing, wherever the target goes.
        let shift = length(goal - motion.position) - length(task.goal - motion.position);
        (task.goal, task.way, task.best_way) = (goal, max(task.way + shift, 0.0), max(task.best_way + shift, 0.0));
        (motion.pace, motion.run_out) = (pace, run_out);
        let is_stalled = self.clock.since(task.progress_tick) > self.clock.ticks(PATIENCE);
        if !self.agents.profile(slot).def.flying {
            self.agents.courses[slot].retarget(goal);
        }
        self.note_stride(slot);
        if is_stalled && !self.errands.pursuits[slot].in_range {
            self.back_off(slot);
        }
    }

    /// Waits behind those who got there first, which keeps a melee from boiling.
    fn back_off(&mut self, slot: usize) {
        let (aim, position) = (Aim::of(self.agents, slot, self.terrain), self.agents.motions[slot].position);
        if aim.is_unreachable && aim.way_from(position) <= 8.0 * self.agents.profile(slot).def.radius {
            return self.give_up(slot, SULK_TIME);
        }
        let wait = Agents::with_random(&mut self.agents.identities[slot], |random| draw(random, WAIT[0], WAIT[1]));
        self.errands.pursuits[slot].until = self.clock.tick.saturating_add(self.clock.ticks(wait));
        self.halt(slot);
    }

    fn stand_by(&mut self, slot: usize, other: usize) {
        if self.agents.motions[slot].has(flag::WALKING) {
            self.halt(slot);
        }
        let toward = (self.agents.motions[other].position - self.agents.motions[slot].position).normalize_or_zero();
        let is_off = (toward - self.agents.tasks[slot].post_facing).length_squared() > FACING_SLACK * FACING_SLACK;
        if is_off && !self.agents.profile(slot).def.host_driven {
            (self.agents.tasks[slot].post_facing, self.agents.wakes[slot]) = (toward, Wake::Awake);
        }
    }
}
