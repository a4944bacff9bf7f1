//! When walkers do what need not be done on every tick. The ground is cut into bands along X that take turns, so that
//! steps cost the same.
//!
//! Three bands make a belt. A belt's walkers [choose their velocities](super::coasting) on every other tick, and on some
//! of those ticks the walkers of one band also look for a lane.

use fearless_simd::prelude::*;

use super::simd::{Bits, Floats, Mask};
use crate::base::math::ROUNDER;

/// Ticks between two looks for a lane.
const PERIOD: u32 = 8;
/// The width of a band and of a belt, in cm.
pub const BAND: f32 = 4352.0;
const BELT: f32 = 3.0 * BAND;
/// Within this many cm of another belt, those who choose there must know of a walker.
const EDGE: f32 = 250.0;

/// Whether the band at `y` looks for lanes on this `tick`.
#[inline(always)]
pub fn looks_far_at(tick: u32, y: f32) -> bool {
    let [band, belt] = [BAND, BELT].map(|width| (y * (1.0 / width) + ROUNDER).to_bits());
    tick.wrapping_sub(belt).wrapping_sub(band << 1).is_multiple_of(PERIOD)
}

/// The same for each lane.
#[inline(always)]
pub fn looks_far<S: Simd>(tick: u32, y: Floats<S>) -> Mask<S> {
    ((phase(tick, y) - ((y * (1.0 / BAND) + ROUNDER).to_bits() << 1)) & (PERIOD - 1)).simd_eq(0)
}

/// Whether the belt at `y` chooses its velocities on this `tick`.
#[inline(always)]
pub fn has_turn<S: Simd>(tick: u32, y: Floats<S>) -> Mask<S> {
    (phase(tick, y) & 1).simd_eq(0)
}

#[inline(always)]
fn phase<S: Simd>(tick: u32, y: Floats<S>) -> Bits<S> {
    Bits::splat(y.simd, tick) - (y * (1.0 / BELT) + ROUNDER).to_bits()
}

#[inline(always)]
pub fn is_far_from_edge<S: Simd>(y: Floats<S>) -> Mask<S> {
    off_middle(y, BELT).abs().simd_lt(0.5 * BELT - EDGE)
}

/// How far `y` is from the middle of its band or belt, whichever has this `width`, with its sign.
#[inline(always)]
pub fn off_middle<S: Simd>(y: Floats<S>, width: f32) -> Floats<S> {
    y - ((y * (1.0 / width) + ROUNDER) - ROUNDER) * width
}
