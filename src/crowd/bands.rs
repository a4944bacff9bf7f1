//! When walkers look for a lane. The ground is cut into bands along X that take turns, so that steps cost the same.

use fearless_simd::prelude::*;

use super::simd::{Bits, Floats, Mask};
use crate::base::math::ROUNDER;

/// Ticks between two turns of a band.
const PERIOD: u32 = 8;
/// The width of a band, in cm.
pub const BAND: f32 = 4352.0;

/// Whether it is the turn of the band at `y`.
#[inline(always)]
pub fn is_turn_of(tick: u32, y: f32) -> bool {
    tick.wrapping_sub((y * (1.0 / BAND) + ROUNDER).to_bits()).is_multiple_of(PERIOD)
}

#[inline(always)]
pub fn has_turn<S: Simd>(tick: u32, y: Floats<S>) -> Mask<S> {
    ((Bits::splat(y.simd, tick) - (y * (1.0 / BAND) + ROUNDER).to_bits()) & (PERIOD - 1)).simd_eq(0)
}

/// How far `y` is from the middle of its band, with its sign.
#[inline(always)]
pub fn off_middle<S: Simd>(y: Floats<S>) -> Floats<S> {
    y - ((y * (1.0 / BAND) + ROUNDER) - ROUNDER) * BAND
}
