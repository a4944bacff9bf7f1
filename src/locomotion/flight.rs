//! How high a flyer is: it climbs ahead of rising ground, and waits before a cliff that it is still too low for.

use glam::Vec2;

use super::Walk;
use crate::agents::Body;
use crate::base::clock::Clock;
use crate::base::math::{length, max, min};
use crate::settings::AgentDef;
use crate::terrain::Terrain;
use crate::terrain::shape::Line;

/// A flyer looks at so many points of the ground ahead, this many seconds of its full speed apart.
const LOOKS: u32 = 15;
const LOOK_INTERVAL: f32 = 0.2;
/// It plans with this part of its climb rate, and keeps the rest for what lies between those points.
const PLANNED_CLIMB: f32 = 0.75;
/// It does not fly on where that would leave it less than this part of its flight height.
const LEAST_HEIGHT: f32 = 0.5;
/// Without a climb rate of its own it climbs at its speed, and at no less than this, in cm/s.
const SLOWEST_DEFAULT_CLIMB: f32 = 100.0;
/// A climb counts as progress while it has more than a radius, or more than this many seconds, to go.
const LONG_CLIMB: f32 = 5.0;

/// Takes a flyer that the crowd has moved toward the height that it belongs at, and holds it back if it is too low.
pub fn fly(body: &mut Body, walk: &mut Walk, def: &AgentDef, terrain: &Terrain, clock: Clock) {
    body.position = terrain.keep_on_map(body.position, def.radius);
    if def.lock_z {
        return;
    }
    let rate = if def.climb_rate > 0.0 { def.climb_rate } else { max(def.speed, SLOWEST_DEFAULT_CLIMB) };
    let (step, ground) = (Line::new(body.previous, body.position), terrain.height(body.position));
    let mut wanted = ground + def.flight_height;
    if walk.is_walking && step.length > 0.0 && terrain.has_heights() {
        let slope = PLANNED_CLIMB * rate * clock.dt / step.length;
        wanted = max(wanted, ground_ahead(&step, slope, walk.goal, def, terrain) + def.flight_height);
    }
    body.z = max(min(wanted, body.z + rate * clock.dt), body.z - rate * clock.dt);

    let highest_ground = body.z - LEAST_HEIGHT * def.flight_height;
    let is_too_low = ground > highest_ground;
    if is_too_low {
        body.position = end_below(highest_ground, &step, terrain);
        // Only a change of the map can have put the ground above it.
        body.z = max(body.z, terrain.height(body.position));
    }
    let has_far_to_climb = (wanted - body.z).abs() > min(def.radius, LONG_CLIMB * rate);
    if walk.is_walking && ((is_too_low && body.position != step.to) || (has_far_to_climb && walk.way < def.radius)) {
        walk.progress_tick = clock.tick;
    }
}

/// The height from which a climb of `slope` clears the ground that follows `step`, as far as the `goal`.
fn ground_ahead(step: &Line, slope: f32, goal: Vec2, def: &AgentDef, terrain: &Terrain) -> f32 {
    let spacing = max(LOOK_INTERVAL * def.speed, def.radius);
    // The points stay where they are on the ground while it flies straight, so that a peak does not flicker.
    let travelled = step.to.dot(step.direction) / spacing;
    let (first, range) = (travelled.ceil() - travelled, length(goal - step.to));
    let distances = (0..LOOKS).map(|look| (first + look as f32) * spacing).take_while(|&distance| distance < range);
    distances.map(|distance| terrain.height(step.to + step.direction * distance) - slope * distance).fold(f32::MIN, max)
}

/// How far a `step` can go before the ground rises above `limit`.
fn end_below(limit: f32, step: &Line, terrain: &Terrain) -> Vec2 {
    let (start, end) = (terrain.height(step.from), terrain.height(step.to));
    if end <= start {
        return step.to;
    }
    // The ground is not straight between the ends of the step, so the first guess may be too far.
    let guess = step.length * max((limit - start) / (end - start), 0.0);
    let mut points = [1.0, 0.9, 0.5, 0.1].into_iter().map(|share| step.at(guess * share));
    points.find(|&point| terrain.height(point) <= limit).unwrap_or(step.from)
}
