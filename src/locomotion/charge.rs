//! How an agent that charges gathers speed.

use crate::agents::{Body, Profile};
use crate::base::math::{length, max, min};

/// It trots a little faster than its threshold, so that rounding cannot keep it from charging.
const TROT: f32 = 1.02;

/// Whether the agent is fast enough to ride enemies down.
#[inline]
pub fn is_charging(body: &Body, profile: &Profile) -> bool {
    let def = &profile.def;
    def.charge.enable && def.speed > 0.0 && length(body.velocity) >= def.charge.threshold * def.speed
}

/// Whether the agent has gained half of the speed that lies beyond its threshold.
#[inline(always)]
pub fn has_run_up(body: &Body, profile: &Profile) -> bool {
    let def = &profile.def;
    is_charging(body, profile) && length(body.velocity) >= 0.5 * (def.charge.threshold + 1.0) * def.speed
}

/// As much of the `wanted` speed as the agent can have built up by the end of this tick.
pub fn built_up_speed(body: &Body, profile: &Profile, wanted: f32, dt: f32) -> f32 {
    let def = &profile.def;
    min(wanted, max(TROT * def.charge.threshold * def.speed, length(body.velocity) + def.charge.acceleration * dt))
}
