//! Many lines of sight in one question to the terrain. Most sightings are nowhere near a wall.

use glam::Vec2;

use super::Scene;
use super::tree::Bounds;
use crate::base::math::length;

/// More than the depth, in cm, to which the terrain lets a body into a wall.
const MARGIN: f32 = 10.0;

/// The centre and the radius of a disc that holds the agents in `slots`, of which there is at least one.
#[inline]
fn disc_around(scene: &Scene, slots: impl Iterator<Item = usize>) -> (Vec2, f32) {
    let points = slots.map(|slot| scene.agents.motions[slot].position);
    let Bounds { low, high, .. } = points.fold(Bounds::EMPTY, Bounds::around);
    (0.5 * (low + high), 0.5 * length(high - low) + MARGIN)
}

/// True only if no wall stands between any two of the agents in `slots`.
pub fn are_all_clear(scene: &Scene, slots: impl Iterator<Item = usize>) -> bool {
    let (centre, radius) = disc_around(scene, slots);
    scene.terrain.is_free(centre, radius)
}

/// Whether the agent in `slot` has a clear line to each of `others`.
pub fn are_clear(scene: &Scene, slot: usize, mut others: impl Iterator<Item = usize> + Clone) -> bool {
    let (centre, radius) = disc_around(scene, others.clone());
    scene.terrain.is_clear(scene.agents.motions[slot].position, centre, radius)
        || others.all(|other| scene.has_clear_line(slot, other))
}
