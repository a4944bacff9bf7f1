//! Walkers that know their next steps keep their velocity, and stay out of the crowd meanwhile.
//!
//! A marcher with nothing in its way glides for a round of beats. It is a sleeper in a moving frame: the roster takes it
//! in as soon as anybody awake comes near. A walker in a melee glides for the one tick that its stride has planned.

use super::steer::{Aim, max_step};
use crate::agents::{Motion, Profile, Profiles, Wake, flag};
use crate::base::clock::Clock;
use crate::base::math::{length, min, within_limits};
use crate::crowd::{BEATS, Outcome, SPIN_UNIT};
use crate::terrain::Terrain;

/// A glider that the crowd takes in wakes if its velocity changes by this much, in cm/s.
const JOLT: f32 = 5.0;

pub struct Glide<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) clock: Clock,
    pub(super) has_heights: bool,
}

impl<'a> Glide<'a> {
    pub fn new(terrain: &'a Terrain, clock: Clock) -> Self {
        Self { terrain, clock, has_heights: terrain.has_heights() }
    }

    /// Whether a mover that has no company but those in step with it may glide for a round.
    #[inline(always)]
    pub(super) fn may_begin(&self, motion: &Motion, profile: &Profile, aim: &Aim, spare_way: f32) -> bool {
        let (def, stretch) = (&profile.def, BEATS as f32 * max_step(motion, profile, self.clock.dt));
        // It must notice its end, or a bend of its route, before it has to brake.
        let room = length(aim.target - motion.position) + motion.run_out.min(0.0) - 2.0 * stretch;
        !(def.flying || aim.is_pending || motion.has(flag::JUMPED_BEFORE))
            && spare_way > stretch
            && 2.0 * def.deceleration * room > motion.velocity.length_squared()
    }

    /// One tick of a glider that the crowd does not move. Returns its next wake.
    #[inline(always)]
    pub fn advance(&self, motion: &mut Motion, profiles: &Profiles) -> Wake {
        (motion.previous, motion.previous_z) = (motion.position, motion.z);
        motion.position = within_limits(motion.position + motion.velocity * self.clock.dt);
        if self.has_heights {
            self.keep_to_ground(motion, &profiles[motion.profile]);
        }
        motion.glide = motion.glide.saturating_sub(1);
        if motion.glide > 0 {
            return Wake::Gliding;
        }
        let turned = motion.facing + motion.facing.perp() * (f32::from(motion.spin) * SPIN_UNIT);
        // One Newton step brings its length back to 1.
        motion.facing = turned * (1.5 - 0.5 * min(turned.length_squared(), 2.0));
        Wake::Awake
    }

    #[inline(always)]
    pub(super) fn keep_to_ground(&self, motion: &mut Motion, profile: &Profile) {
        if self.has_heights && !profile.def.lock_z {
            motion.z = self.terrain.height(motion.position);
        }
    }
}

/// Whether the agent takes this tick as it planned. Its neighbours have planned theirs around that.
#[inline(always)]
pub fn is_committed(motion: &Motion, wake: &Wake) -> bool {
    motion.glide == 1 && *wake == Wake::Gliding
}

/// Whether `outcome` leaves a walker's velocity and facing as they are.
#[inline(always)]
pub fn is_undisturbed(motion: &Motion, outcome: &Outcome) -> bool {
    ((outcome.velocity - motion.velocity).length_squared() < JOLT * JOLT) & outcome.keeps_facing()
}
