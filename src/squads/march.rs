//! Moves a squad's frame along its route.

use glam::Vec2;

use super::frame::Frame;
use super::ground::Walls;
use super::planning::WHEEL;
use super::squad::{Leg, Squad};
use super::traffic::Advice;
use crate::base::clock::Clock;
use crate::base::math::{degrees, direction, length, max, min, radians, yaw};
use crate::events::EventKind;

/// The seconds that a squad takes to reach its speed, or to stop from it.
const RUN_UP: f32 = 0.6;
/// The part of its speed that a wheel gives the outer file, and that a move aside gives everybody.
const WHEEL_SHARE: f32 = 0.6;
const SHIFT_SHARE: f32 = 0.6;
/// A squad that is so many times as deep as it is wide bends with its route.
const DEEP: f32 = 1.5;
/// The mean lag, in pitches, from which a squad slows, and at which it stops.
const MEAN_LAG: [f32; 2] = [0.25, 1.5];
/// The same for the last straggler, for whom it never slows below `STRAGGLER_PACE`.
const WORST_LAG: [f32; 2] = [1.0, 5.0];
const STRAGGLER_PACE: f32 = 0.6;
/// Seconds for which a squad at its goal waits for the last of its members.
const PATIENCE: u32 = 5;

impl Squad {
    /// The speed at which it marches when nothing holds it up.
    pub fn top_speed(&self) -> f32 {
        let limit = self.status.leg.map(|leg| leg.def.speed).filter(|&speed| speed > 0.0);
        min(self.status.members.speed, limit.unwrap_or(f32::MAX))
    }

    pub fn way_left(&self) -> f32 {
        if self.route.is_empty() { 0.0 } else { max(self.route.length() - self.status.frame.way, 0.0) }
    }

    /// How far from its pivot the outermost member is. Each rank of a column turns by itself.
    fn turning_reach(&self) -> f32 {
        let outline = self.status.outline;
        if self.status.frame.bend == 1.0 { outline.half_width + outline.pitch } else { outline.reach() }
    }

    /// The direction in which its route goes on.
    pub fn heading(&self) -> Vec2 {
        let (frame, reach) = (self.status.frame, self.turning_reach());
        if self.route.is_empty() {
            return frame.facing;
        }
        // A new route starts with a kink, and what lies behind that must not count.
        let from = min(frame.way, self.route.length() - 1.0);
        self.route.heading(from, min(from + reach, self.route.length())).unwrap_or(frame.facing)
    }

    /// Where the frame will be after so many `seconds` of a march, in which enemies leave it `room` to advance.
    pub fn next_frame(&self, leg: &Leg, advice: Advice, room: f32, walls: Option<&Walls>, seconds: f32) -> Frame {
        let (old, outline) = (self.status.frame, self.status.outline);
        let mut frame = old;
        let step = self.top_speed() * self.pace_for_stragglers() * seconds;

        let most_turn = degrees(WHEEL_SHARE * step / self.turning_reach());
        let (facing, turn) = turned(old.facing, self.wanted_facing(leg), most_turn);
        frame.facing = facing;
        // The frame of a column only sums up its ranks, and they need no time to wheel.
        let wheel = radians(turn) * outline.reach() * (1.0 - old.bend);
        frame.bend = toward(old.bend, self.wanted_bend(), 0.5 * step / outline.reach());
        if !self.route.is_empty() {
            frame.shift = old.shift.move_towards(advice.shift, SHIFT_SHARE * step);
            let onward = max(step * advice.pace - 0.8 * wheel - 0.4 * length(frame.shift - old.shift), 0.0);
            frame.way =
                min(old.way + self.within_limits(min(onward, room), seconds), max(self.route.length(), old.way));
            let on_route = self.route.point(frame.way);
            // A shift that had room where it began may not have it farther on, as at the head of a bridge.
            if let Some(walls) =
                walls.filter(|walls| frame.shift != Vec2::ZERO && !walls.space.is_free(on_route + frame.shift, 1.0))
            {
                frame.shift = walls.fit(on_route, on_route + frame.shift, walls.radius) - on_route;
            }
            frame.centre = on_route + frame.shift;
        }
        frame.velocity = (frame.centre - old.centre) / seconds;
        frame
    }

    /// As much of a step as the members can speed up for, and still stop at the goal.
    fn within_limits(&self, step: f32, seconds: f32) -> f32 {
        let acceleration = self.top_speed() / RUN_UP;
        let speed = length(self.status.frame.velocity) + acceleration * seconds;
        let braking = if self.queue.is_empty() { (2.0 * acceleration * self.way_left()).sqrt() } else { speed };
        min(step, min(speed, braking) * seconds)
    }

    fn pace_for_stragglers(&self) -> f32 {
        let (members, pitch) = (self.status.members, self.status.outline.pitch);
        let pace = |lag: f32, [slows, stops]: [f32; 2]| min(max((stops - lag / pitch) / (stops - slows), 0.0), 1.0);
        min(pace(members.mean_lag, MEAN_LAG), max(pace(members.worst_lag, WORST_LAG), STRAGGLER_PACE))
    }

    fn wanted_facing(&self, leg: &Leg) -> Vec2 {
        let facing = self.status.frame.facing;
        if self.status.is_engaged {
            // Wheeling in a melee would sweep one wing through the enemy.
            return facing;
        }
        if self.status.foe.is_some() && self.route.origin.is_sidestep {
            return (leg.goal - self.status.frame.centre).normalize_or(facing);
        }
        let last = leg.def.facing.try_normalize().filter(|last| self.queue.is_empty() && last.dot(facing) >= WHEEL);
        if self.route.origin.is_sidestep || self.way_left() == 0.0 {
            return last.unwrap_or(facing);
        }
        last.filter(|_| self.way_left() < 2.0 * self.status.outline.reach()).unwrap_or_else(|| self.heading())
    }

    fn wanted_bend(&self) -> f32 {
        let outline = self.status.outline;
        let is_deep = outline.depth() > DEEP * 2.0 * outline.half_width;
        let is_under_way = self.way_left() > 0.5 * outline.depth() || !self.queue.is_empty();
        let bends = self.status.column.is_some() || (is_deep && is_under_way && !self.route.origin.is_sidestep);
        f32::from(u8::from(bends && !self.route.is_empty()))
    }

    /// Asks for a column before a gap, and for the squad's own shape beyond it.
    pub fn mind_gaps(&mut self) {
        let (frame, outline, full) = (self.status.frame, self.status.outline, self.full_outline());
        let front = frame.way + outline.front;
        let has_come_far_enough = self.queue.is_empty() && front >= self.route.length() + full.front;
        // A column whose head has reached the goal draws its tail out of a gap by forming there.
        let rear = if has_come_far_enough { self.route.length() - full.rear } else { frame.way - outline.rear };
        let reach = min(front + full.narrowing_way(), self.route.length() + max(full.front, outline.front));
        let near = self.route.gaps.iter().filter(|gap| gap.from <= reach && gap.to + 0.5 * full.pitch >= rear);
        let wanted = near.map(|gap| gap.width).reduce(min);
        let is_change = match (wanted, self.column_width()) {
            (Some(wanted), Some(width)) => wanted < width - 0.25 * full.pitch || wanted > 2.0 * width + full.pitch,
            (wanted, width) => wanted != width,
        };
        if is_change {
            self.status.needs.layout = Some(wanted);
        }
    }

    /// Passes waypoints and ends the march, after the frame has come from `old`.
    pub fn review_march(&mut self, leg: &Leg, old: &Frame, clock: Clock) {
        self.note_progress(old, clock);
        let stalled_for = clock.since(self.status.progress_tick);
        let is_at_end = self.way_left() == 0.0 && *old == self.status.frame && self.status.frame.shift == Vec2::ZERO;
        let may_end = self.status.foe.is_none() && !self.status.is_engaged;
        let is_passing = self.way_left() <= self.status.outline.pitch + self.status.outline.half_width * 0.25;
        if let Some(next) = self.queue.front().copied().filter(|_| is_passing && may_end) {
            self.queue.pop_front();
            self.start_leg(next, clock.tick);
        } else if is_at_end && may_end && self.top_speed() * self.pace_for_stragglers() > 0.0 {
            self.finish(leg, stalled_for >= PATIENCE * clock.rate);
        } else if leg.def.stuck_time > 0.0 && stalled_for >= clock.ticks(leg.def.stuck_time) {
            let is_shut_out = self.route.origin.is_unreachable && self.way_left() == 0.0;
            self.outcome = Some(if is_shut_out { EventKind::SquadUnreachable } else { EventKind::SquadStuck });
        }
    }

    fn note_progress(&mut self, old: &Frame, clock: Clock) {
        let is_at_end = self.way_left() == 0.0 && !self.has_needs();
        let (crawl, status) = (0.1 * self.top_speed(), &mut self.status);
        let is_moving = length(status.frame.velocity) > crawl || status.frame.facing != old.facing;
        let lag = status.members.mean_lag + 0.1 * status.members.worst_lag;
        let is_forming = lag < status.best_lag - 0.05 * status.outline.pitch;
        let is_keeping_up = status.members.mean_lag < 0.9 * MEAN_LAG[1] * status.outline.pitch;
        if (is_moving && is_keeping_up) || is_forming || status.waiting_since.is_some() || status.is_engaged {
            status.progress_tick = clock.tick;
            status.best_lag = lag;
        }
        // At the end of the route, members who jostle to and fro must not pass for forming up again and again.
        if !is_at_end {
            status.best_lag = max(status.best_lag, lag);
        }
    }

    /// The frame has come to rest at the end of the route.
    fn finish(&mut self, leg: &Leg, is_out_of_patience: bool) {
        let last = leg.def.facing.try_normalize().filter(|_| self.status.column.is_none());
        if let Some(last) = last.filter(|last| last.dot(self.status.frame.facing) < WHEEL) {
            self.turn_for(last);
            self.rouse();
        } else if self.status.members.is_formed || is_out_of_patience {
            let is_short = self.route.origin.is_unreachable;
            self.outcome = Some(if is_short { EventKind::SquadUnreachable } else { EventKind::SquadArrived });
        }
    }
}

/// `facing` after a turn toward `wanted` of at `most` so many degrees, and the degrees that it took.
fn turned(facing: Vec2, wanted: Vec2, most: f32) -> (Vec2, f32) {
    /// A smaller turn would only be rounding, and must not keep a squad from coming to rest.
    const LEAST: f32 = 0.01;
    let angle = yaw(Vec2::new(facing.dot(wanted), facing.perp_dot(wanted)));
    match angle.abs() {
        ..LEAST => (facing, 0.0),
        size if size <= most => (wanted, size),
        _ if most == 0.0 => (facing, 0.0),
        _ => (direction(most.copysign(angle)).rotate(facing).normalize_or(facing), most),
    }
}

fn toward(value: f32, wanted: f32, most: f32) -> f32 {
    min(max(wanted, value - most), value + most)
}
