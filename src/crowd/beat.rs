//! When walkers take part in the crowd. The ground is cut into bands along X that take turns, so steps cost the same.
//!
//! On an even beat of its band, a walker may stride: it plans the next tick too, and glides through that. On beat 0 it
//! also looks farther, for lanes and for whether it could glide until the next beat 0.

use fearless_simd::prelude::*;

use super::simd::{Bits, Floats};
use crate::base::math::ROUNDER;

/// Beats in a round.
pub const BEATS: u32 = 8;
/// In cm. An odd number of the roster's tiles, so that their edges meet and a band draws in little of the next.
pub const BAND: f32 = 17.0 * 256.0;

/// The beat of the band at `y`.
#[inline(always)]
pub fn beat(tick: u32, y: f32) -> u32 {
    tick.wrapping_sub((y * (1.0 / BAND) + ROUNDER).to_bits()) % BEATS
}

#[inline(always)]
pub fn beats<S: Simd>(tick: u32, y: Floats<S>) -> Bits<S> {
    (Bits::splat(y.simd, tick) - (y * (1.0 / BAND) + ROUNDER).to_bits()) & (BEATS - 1)
}

/// How far `y` is from the middle of its band, with its sign.
#[inline(always)]
pub fn off_middle<S: Simd>(y: Floats<S>) -> Floats<S> {
    y - ((y * (1.0 / BAND) + ROUNDER) - ROUNDER) * BAND
}
