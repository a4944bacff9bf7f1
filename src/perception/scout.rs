//! One look for a whole page, to see whether anybody is about at all. For most of an army nobody is.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, mask32x8};

use super::sight::Eye;
use super::tree::{Bounds, Leaf};
use super::view::{gaps, minus, splat};
use super::walk::Walker;
use crate::agents::flag;
use crate::base::math::{max, set_bits};

struct Scout {
    /// Round the eyes, with the teams that any of them detects.
    eyes: Bounds,
    reach: f32,
    has_found: bool,
}

/// True only if no agent that any of `lookers` detects is within its radius. `first` is the page's first slot.
pub fn is_deserted(eye: &mut Eye, first: usize, lookers: u64) -> bool {
    let (agents, mut eyes, mut radius, mut last) = (eye.scene.agents, Bounds::EMPTY, 0.0, None);
    for slot in set_bits(lookers).map(|place| first + place) {
        let motion = &agents.motions[slot];
        if motion.has(flag::PERSONAL) {
            return false;
        }
        if last.replace((motion.profile, motion.team)) != Some((motion.profile, motion.team)) {
            let def = &agents.profile(slot).def.sight;
            (eyes.mask, radius) = (eyes.mask | eye.mask(motion, slot, def.detect), max(radius, def.radius));
        }
        eyes = eyes.around(motion.position);
    }
    let mut scout = Scout { eyes, reach: radius * radius, has_found: false };
    dispatch!(eye.level, simd => eye.tree.walk(simd, eyes.mask, &mut scout));
    !scout.has_found
}

impl<S: Simd> Walker<S> for Scout {
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn measure(&self, simd: S, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> (f32x8<S>, mask32x8<S>) {
        let gaps = gaps(minus(low, splat(simd, self.eyes.high)), minus(high, splat(simd, self.eyes.low)));
        (gaps, mask32x8::splat(simd, true))
    }

    #[inline(always)]
    fn wants(&mut self, _simd: S, _bounds: &Bounds) -> bool {
        !self.has_found
    }

    #[inline(always)]
    fn open(&mut self, _simd: S, _leaf: &Leaf, _members: u64) {
        (self.has_found, self.reach) = (true, 0.0);
    }
}
