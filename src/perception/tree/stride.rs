//! How far a step can take an agent. The tree relies on this instead of reading every position on every tick, and
//! debug builds check that it may.

use glam::Vec2;

use super::Bounds;
use crate::agents::{Motion, Profile};
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::max;
use crate::behavior::longest_step;
use crate::perception::Scene;

#[inline(always)]
fn size(vector: Vec2) -> f32 {
    max(vector.x.abs(), vector.y.abs())
}

/// How far the agent can move along an axis in a step, until it is put somewhere, driven or given a new pace.
#[inline(always)]
pub fn stride(scene: &Scene, slot: usize, motion: &Motion, profile: &Profile) -> f32 {
    let leap = if profile.def.host_driven {
        size(scene.agents.tasks[slot].goal - motion.position)
    } else if profile.def.flying {
        size(scene.terrain.keep_on_map(motion.position, profile.def.radius) - motion.position)
    } else {
        0.0
    };
    // A wall can turn all of a step along one axis.
    longest_step(motion, profile, scene.clock.dt) + leap
}

/// What rounding, sliding along walls and the edge of the world can add to the stride of an agent within `bounds`.
pub fn slack(bounds: &Bounds) -> f32 {
    let farthest = if bounds.mask == 0 { 0.0 } else { max(size(bounds.low), size(bounds.high)) };
    1.0 + 4e-6 * farthest + max(farthest - MAX_COORDINATE, 0.0)
}
