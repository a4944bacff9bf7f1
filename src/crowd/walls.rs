//! Tags the agents that are near a wall.

use glam::Vec2;

use super::Population;
use super::record::{Disc, Intent, tag};
use super::simd::LANES;
use crate::base::math::{length, max};

/// A walker is confined by a wall that is this many radii beyond its reach.
const CONFINING_RADII: f32 = 6.0;

/// Agents of a block stand together, so they share one look at the walls.
#[inline(always)]
pub fn tag_walls(
    population: &impl Population,
    rows: &[usize; LANES],
    positions: &[Vec2; LANES],
    intents: &[Intent; LANES],
    dt: f32,
    discs: &mut [Disc; LANES],
) {
    // An agent may still brake from the velocity of an earlier speed or pace, and so step farther than it may be pushed.
    let (mut radius, mut max_step, mut speed_squared) = (0.0, 0.0, 0.0);
    for (disc, intent) in discs.iter().zip(intents) {
        radius = max(radius, disc.radius);
        max_step = max(max_step, intent.max_step);
        speed_squared = max(speed_squared, disc.velocity.length_squared());
    }
    let reach = (1.0 + CONFINING_RADII) * radius + max(max_step, speed_squared.sqrt() * dt) + 1.0;
    let Some(clearances) = population.clearances(rows, positions, reach) else {
        return discs.iter_mut().for_each(|disc| disc.tag &= !tag::NEAR_WALL);
    };
    for ((disc, intent), clearance) in discs.iter_mut().zip(intents).zip(clearances) {
        let room = clearance - disc.radius - max(intent.max_step, length(disc.velocity) * dt) - 1.0;
        let walks_among_walls = disc.tag & (tag::WALKING | tag::NEAR_WALL) == tag::WALKING | tag::NEAR_WALL;
        disc.tag |= u32::from(walks_among_walls & (room < CONFINING_RADII * disc.radius)) * tag::CONFINED;
        disc.tag &= !(u32::from(room >= 0.0) * tag::NEAR_WALL);
    }
}
