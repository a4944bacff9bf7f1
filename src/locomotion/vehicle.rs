//! Vehicles, which move only along their facing.
//!
//! A vehicle chooses an arc, and asks the crowd to take it straight ahead or back. Of what the crowd makes of that, the
//! part along its facing becomes the way on the arc, and any swerve turns the wheel. It keeps no state of its own: the
//! sign of its velocity says which gear it is in.

use glam::Vec2;

use super::{Aim, Walk};
use crate::agents::{Activity, Body, Profile};
use crate::base::clock::Clock;
use crate::base::math::{degrees, direction, length, max, min, within_limits};
use crate::crowd::{Intent, Outcome};
use crate::terrain::Terrain;
use crate::terrain::shape::Line;
use crate::terrain::space::Space;

/// The wheel is at full lock when the sine of the bearing to the target reaches the inverse of this.
const STEERING_GAIN: f32 = 4.0;
/// The same for a swerve that the crowd asks for. A walker would begin one far later than a vehicle must.
const DODGING_GAIN: f32 = 60.0;
/// The positions of the wheel that it tries to each side of straight ahead.
const NOTCHES: i32 = 4;
/// It looks for walls as far along an arc as this part of its turn radius, in so many chords.
const LOOK: f32 = 0.9;
const CHORDS: u32 = 4;
/// It needs so many cm of room straight ahead to begin any arc.
const FIRST_STEP: f32 = 5.0;
/// It stops so many cm before a wall. From right on it, a line that leaves at a flat angle would count as blocked too.
const STOP_SHORT: f32 = 1.0;
/// Where it can, it keeps this part of its radius from walls.
const WALL_MARGIN: f32 = 0.3;
/// The cosine of the bearing beyond which it pivots, if it may.
const PIVOT: f32 = 0.7;
/// It backs straight up to a goal that lies within this cosine of its rear, and within two turn radii.
const ASTERN: f32 = 0.9;
/// A target must be so many cm inside the turning circle to be out of reach, and so many outside to be in reach again.
const CIRCLE_SLACK: [f32; 2] = [10.0, 30.0];
/// For a run at a target, that must be this part of the turn radius outside the circle.
const RUN_IN: f32 = 0.5;
/// While it makes no progress, it reverses for the last of every so many seconds.
const BACK_OFF_PERIOD: u32 = 4;
/// Slower than this, in cm/s, it is in no gear.
const CREEP: f32 = 1.0;

/// What a vehicle does on this tick.
#[derive(Clone, Copy)]
enum Manoeuvre {
    /// `gear` is 1 or -1. `lock`, from -1 to 1, turns the way that it moves toward Y. `room` is the way to a wall.
    Drive { gear: f32, lock: f32, room: f32 },
    /// It turns on the spot, to this side.
    Pivot(f32),
}

pub struct Vehicle<'a> {
    body: &'a Body,
    profile: &'a Profile,
    /// None if no wall stops it.
    walls: Option<Space<'a>>,
    /// It has been held up for a while, and now makes room for another try.
    backs_off: bool,
    /// It will do to reach its goal tail first. A chaser wants to face that, and one with a run-out has farther to go.
    may_back_up: bool,
    dt: f32,
}

impl<'a> Vehicle<'a> {
    pub fn new(body: &'a Body, profile: &'a Profile, walk: &Walk, terrain: &'a Terrain, clock: Clock) -> Self {
        let has_walls = !terrain.is_open() && !profile.def.flying;
        let walls = has_walls.then(|| terrain.space_for(profile.def.move_filter(body.team)));
        let backs_off = clock.since(walk.progress_tick) / clock.rate % BACK_OFF_PERIOD == BACK_OFF_PERIOD - 1;
        let may_back_up = body.activity != Activity::Chasing && walk.run_out < profile.def.steering.turn_radius;
        Self { body, profile, walls, backs_off, may_back_up, dt: clock.dt }
    }

    fn turn_radius(&self) -> f32 {
        self.profile.def.steering.turn_radius
    }

    fn speed(&self) -> f32 {
        self.body.velocity.dot(self.body.facing)
    }

    fn choose(&self, aim: &Aim) -> Manoeuvre {
        let (steering, offset) = (self.profile.def.steering, aim.target - self.body.position);
        let target = Vec2::new(offset.dot(self.body.facing), self.body.facing.perp_dot(offset));
        let distance = max(length(target), 1e-3);
        let side = if target.y < 0.0 { -1.0 } else { 1.0 };
        let look = min(LOOK * self.turn_radius() + self.profile.def.radius, distance + aim.beyond);
        let is_reversing = self.speed() < -CREEP;

        let from_pivot = length(target - Vec2::new(0.0, side * self.turn_radius()));
        let slack = if is_reversing { CIRCLE_SLACK[1] } else { -CIRCLE_SLACK[0] };
        // One that wants to face its target turns back only when there is room for a straight run at that.
        let slack = if self.may_back_up || target.x > 0.0 {
            slack
        } else {
            RUN_IN * self.turn_radius() + self.profile.def.radius
        };
        let is_at_bend = aim.beyond > 0.0 && distance < self.profile.def.radius + 100.0;
        let is_inside = from_pivot < self.turn_radius() + slack && target.x < 0.95 * distance && !is_at_bend;
        if steering.pivot && (is_inside || target.x < PIVOT * distance) {
            return Manoeuvre::Pivot(side);
        }
        let may_reverse = steering.reverse > 0.0;
        let is_close_astern = target.x < -ASTERN * distance && distance + aim.beyond < 2.0 * self.turn_radius();
        if may_reverse && self.may_back_up && is_close_astern {
            return self.clearest(-1.0, self.lock_for(-target), look).manoeuvre(-1.0);
        }
        // A target inside its circle comes out of it if it drives straight on, or backs away.
        let wanted = if is_inside { 0.0 } else { self.lock_for(target) };
        let ahead = self.clearest(1.0, wanted, look);
        let turns_too_little = target.x < 0.0 && ahead.lock * side < 0.5;
        let is_blocked = match is_reversing {
            true => ahead.room < look || (ahead.lock - wanted).abs() > 0.5,
            false => ahead.room < min(self.braking_way(), look) || (turns_too_little && !is_inside),
        };
        if steering.pivot && (is_blocked || ahead.room < look) && target.x < 0.999 * distance {
            return Manoeuvre::Pivot(side);
        }
        if may_reverse && self.backs_off && target.x > PIVOT * distance && self.speed() < 0.2 * self.profile.def.speed {
            return self.clearest(-1.0, 1.0, look).manoeuvre(-1.0);
        }
        if may_reverse && (is_inside || is_blocked) {
            let astern = self.clearest(-1.0, if target.x > 0.99 * distance { 0.0 } else { side }, look);
            if astern.room > min(self.braking_way(), 0.5 * look) {
                return astern.manoeuvre(-1.0);
            }
        }
        ahead.manoeuvre(1.0)
    }

    /// The way in which it stops, with a little to spare.
    fn braking_way(&self) -> f32 {
        let def = &self.profile.def;
        self.speed() * self.speed() / (2.0 * def.deceleration) + 0.25 * def.radius
    }

    /// The lock that takes it to a point in the frame of its motion.
    fn lock_for(&self, target: Vec2) -> f32 {
        let distance = max(length(target), 1e-3);
        // The arc through the point is the least that will do, and a tighter one lines it up sooner.
        let lock = target.y / distance * max(STEERING_GAIN, 2.0 * self.turn_radius() / distance);
        if target.x < 0.0 { if target.y < 0.0 { -1.0 } else { 1.0 } } else { min(max(lock, -1.0), 1.0) }
    }

    /// The arc nearest to the `wanted` lock that is free for the way that it `look`s, or else the longest.
    fn clearest(&self, gear: f32, wanted: f32, look: f32) -> Arc {
        let radius = self.profile.def.radius;
        let mut best = Arc { lock: wanted, room: f32::MAX };
        let is_near = |walls: &&Space| walls.clearance(self.body.position) < look + 2.0 * radius;
        let Some(walls) = self.walls.as_ref().filter(is_near) else { return best };
        // Every arc begins straight ahead, though its first chord may point clear of a wall that the vehicle touches.
        let start = Line::new(self.body.position, self.body.position + self.body.facing * (gear * FIRST_STEP));
        if walls.room(&start, radius) < start.length {
            return Arc { lock: wanted, room: 0.0 };
        }
        best.room = -1.0;
        for radius in [(1.0 + WALL_MARGIN) * radius, radius] {
            let notches = (0..=4 * NOTCHES).map(|index| if index % 2 == 0 { index / 2 } else { -1 - index / 2 });
            for lock in notches.map(|notch| wanted + notch as f32 / NOTCHES as f32).filter(|lock| lock.abs() <= 1.0) {
                let room = self.room_on_arc(walls, gear, lock, look, radius);
                if room == f32::MAX {
                    return Arc { lock, room };
                }
                if room > best.room + 1.0 {
                    best = Arc { lock, room };
                }
            }
        }
        best
    }

    /// The way along an arc to the first wall, or `f32::MAX` if there is none within `look`. A margin beyond its own
    /// radius is asked for only after the first chord, so that it can steer out of one.
    fn room_on_arc(&self, walls: &Space, gear: f32, lock: f32, look: f32, radius: f32) -> f32 {
        let chord = look / CHORDS as f32;
        let half_turn = turn_by(0.5 * lock * chord / self.turn_radius());
        let (mut from, mut heading) = (self.body.position, self.body.facing * gear);
        for index in 0..CHORDS {
            heading = half_turn.rotate(heading);
            let line = Line::new(from, from + heading * chord);
            let room = walls.room(&line, if index < CHORDS / 2 { self.profile.def.radius } else { radius });
            if room < line.length {
                return index as f32 * chord + room;
            }
            from = line.to;
            heading = half_turn.rotate(heading);
        }
        f32::MAX
    }

    /// Turns a walker's `intent` into one for a point straight ahead or astern.
    pub fn adapt(&self, intent: &mut Intent, aim: &Aim, run_out: f32) {
        let Manoeuvre::Drive { gear, room, .. } = self.choose(aim) else { return intent.speed = 0.0 };
        let way = max(length(intent.to_target), 1.0);
        intent.to_target = self.body.facing * (gear * way);
        intent.speed *= if gear < 0.0 { self.profile.def.steering.reverse } else { 1.0 };
        intent.run_out = min(aim.beyond + run_out, room - way);
    }

    /// Puts what the crowd made of a tick on wheels. `aim` is `None` if it only brakes, or is pushed.
    pub fn constrain(&self, outcome: &Outcome, aim: Option<&Aim>) -> Outcome {
        let Body { position, facing, .. } = *self.body;
        let (way, speed) = ((outcome.position - position).dot(facing), outcome.velocity.dot(facing));
        let turn = match aim.map(|aim| (self.choose(aim), aim.target - position)) {
            Some((Manoeuvre::Drive { gear, lock, .. }, _)) => {
                let swerve =
                    gear * facing.perp_dot(outcome.velocity) / max(speed.abs(), 0.1 * self.profile.def.speed + 1.0);
                let dodge = min(max(DODGING_GAIN * swerve, -1.0), 1.0);
                let lock = lock * (1.0 - dodge.abs()) + dodge;
                turn_by(lock * way.abs() / self.turn_radius())
            }
            Some((Manoeuvre::Pivot(side), offset)) if speed.abs() < CREEP => {
                let whole = Vec2::new(offset.dot(facing), facing.perp_dot(offset)).normalize_or(Vec2::X);
                if whole.x >= self.profile.turn.x { whole } else { self.profile.turn * Vec2::new(1.0, side) }
            }
            None if self.profile.def.steering.pivot && speed == 0.0 => {
                Vec2::new(outcome.facing.dot(facing), facing.perp_dot(outcome.facing))
            }
            _ => Vec2::X,
        };
        let turned = if turn.y == 0.0 && turn.x > 0.0 { facing } else { turn.rotate(facing).normalize_or(facing) };
        let line = Line::new(position, position + (facing + turned).normalize_or(turned) * way);
        let room = self
            .walls
            .as_ref()
            .filter(|_| way != 0.0)
            .map_or(line.length, |walls| walls.room(&line, self.profile.def.radius));
        let mut result = *outcome;
        if room < line.length {
            result.position = line.at(max(room - STOP_SHORT, 0.0));
            result.velocity = (result.position - position) / self.dt;
            result.facing = facing;
        } else {
            result.position = within_limits(line.to);
            result.velocity = turned * speed;
            result.facing = turned;
        }
        result
    }
}

#[derive(Clone, Copy)]
struct Arc {
    lock: f32,
    room: f32,
}

impl Arc {
    fn manoeuvre(self, gear: f32) -> Manoeuvre {
        Manoeuvre::Drive { gear, lock: self.lock, room: self.room }
    }
}

/// The cosine and sine of an angle in radians.
fn turn_by(radians: f32) -> Vec2 {
    direction(degrees(radians))
}
