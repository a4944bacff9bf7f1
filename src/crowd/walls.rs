//! Tags the agents that are near a wall.

use std::iter::zip;

use glam::Vec2;

use super::Population;
use super::body::{Seen, tag};
use super::simd::{LANES, Quad};
use crate::base::math::max;

/// A walker is confined by a wall that is this many radii beyond its reach.
const CONFINING_RADII: f32 = 6.0;

/// Agents of a block stand together, so they share one look at the walls.
#[inline(always)]
pub fn tag_walls(population: &impl Population, seen: &mut [Seen; LANES], slots: impl Iterator<Item = usize> + Clone) {
    let (points, mut steps) = (seen.map(|[motion, _]| Vec2::new(motion.0[0], motion.0[1])), [0.0; LANES]);
    steps.iter_mut().zip(slots.clone()).for_each(|(step, slot)| *step = population.step_among_walls(slot));
    let limits = |radius: f32, step: f32| [step, step + CONFINING_RADII * radius].map(|way| radius + way + 1.0);
    let largest = seen.iter().fold(0.0, |largest, [_, traits]| max(largest, traits.0[0]));
    let [_, confined] = limits(largest, steps.into_iter().fold(0.0, max));
    // Those who are confined compare their ways with their neighbours', who may be a little farther out.
    let reach = confined + 4.0 * largest;
    // The lanes that pad a block stand in for its first agent.
    let mut owners = [slots.clone().next().unwrap_or(0); LANES];
    owners.iter_mut().zip(slots.clone()).for_each(|(owner, slot)| *owner = slot);
    let Some(clearances) = population.clearances(&points, &owners, reach) else { return };
    for (((clearance, step), [_, Quad([radius, _, bits, _])]), slot) in zip(clearances, steps).zip(seen).zip(slots) {
        if clearance < reach && step > 0.0 {
            let ([near, confined], mut tags) = (limits(*radius, step).map(|at| clearance < at), bits.to_bits());
            if tags & tag::WALKING != 0 {
                tags |= tag::way(population.way_left(slot)) | (u32::from(confined) * tag::CONFINED);
            }
            *bits = f32::from_bits(tags | (u32::from(near) * tag::NEAR_WALL));
        }
    }
}
