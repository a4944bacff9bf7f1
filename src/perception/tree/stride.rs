//! How far a step can take an agent. The tree relies on this instead of reading every position on every tick, and
//! debug builds check that it may.

use glam::Vec2;

use crate::agents::{Motion, Profile};
use crate::behavior::max_step;
use crate::limits::MAX_COORDINATE;
use crate::math::max;
use crate::perception::Scene;

/// Covers rounding, and what sliding along walls adds: so many cm, and this share of the coordinates.
const SLACK: f32 = 1.0;
const FAR_SLACK: f32 = 4e-6;

/// At least how far the agent moves along an axis in any step, until it is put somewhere, driven or given a new pace.
#[inline(always)]
pub fn stride(scene: &Scene, slot: usize, motion: &Motion, profile: &Profile) -> f32 {
    let (dt, Motion { position, velocity, .. }) = (scene.clock.dt, *motion);
    let size = |vector: Vec2| max(vector.x.abs(), vector.y.abs());
    let leap = if profile.def.host_driven {
        size(scene.agents.tasks[slot].goal - position)
    } else if profile.def.flying {
        size(scene.terrain.keep_on_map(position, profile.def.radius) - position)
    } else {
        0.0
    };
    let outside = max(size(position) - MAX_COORDINATE, 0.0);
    max(max_step(motion, profile, dt), size(velocity) * dt) + leap + outside + SLACK + FAR_SLACK * size(position)
}
