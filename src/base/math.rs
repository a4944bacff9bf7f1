//! Maths that gives the same bits everywhere.
//!
//! `f32::min` and `f32::max` may return either zero when given +0 and -0, and the standard library's trigonometry
//! differs between platforms, so whatever reaches the state uses these instead.

use std::f32::consts::PI;

use glam::Vec2;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::Rng;

use crate::base::limits::MAX_COORDINATE;

/// Adding this to a value within ±2^22 leaves the nearest whole number, of either sign, in the lowest 22 bits of the sum.
/// That is one addition, where a cast takes several instructions.
pub const ROUNDER: f32 = 12_582_912.0;

/// No speed or distance of a world is larger, and the squares of such stay finite.
pub const HUGE: f32 = 1e12;

/// The lesser of two numbers; `b` if they are equal.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

/// The greater of two numbers; `b` if they are equal.
#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The length of `vector`, by the inlined square root instruction, which is exact on every CPU.
#[inline(always)]
pub fn length(vector: Vec2) -> f32 {
    vector.length_squared().sqrt()
}

/// Degrees as radians. The standard library promises no precision for its own conversions.
pub fn radians(degrees: f32) -> f32 {
    degrees * (PI / 180.0)
}

/// Radians as degrees.
pub fn degrees(radians: f32) -> f32 {
    // 180 / PI in f32 would be one step too low.
    radians * 57.295_78
}

/// The unit vector at a yaw, in degrees.
pub fn direction(yaw: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(radians(yaw));
    Vec2::new(cos, sin)
}

/// The yaw of a direction, in degrees from -180 to 180.
pub fn yaw(direction: Vec2) -> f32 {
    degrees(libm::atan2f(direction.y, direction.x))
}

/// The next number of a random stream, spread evenly from `low` to `high`.
pub fn draw(random: &mut Xoshiro128PlusPlus, low: f32, high: f32) -> f32 {
    low + (high - low) * ((random.next_u32() >> 8) as f32 / (1 << 24) as f32)
}

/// The mean of some points, or zero for none. The sum is in `f64`, where a million coordinates lose nothing.
pub fn centroid(points: impl Iterator<Item = Vec2>) -> Vec2 {
    let (x, y, count) = points.fold((0.0, 0.0, 0), |(x, y, n), p| (x + f64::from(p.x), y + f64::from(p.y), n + 1));
    let count = f64::from(count.max(1));
    Vec2::new((x / count) as f32, (y / count) as f32)
}

/// The nearest point within the world's coordinates.
#[inline(always)]
pub fn within_limits(point: Vec2) -> Vec2 {
    let limit = |value: f32| max(min(value, MAX_COORDINATE), -MAX_COORDINATE);
    Vec2::new(limit(point.x), limit(point.y))
}

/// Whether no coordinate is beyond ±`limit`, or NaN.
#[inline]
pub fn are_within(vectors: &[Vec2], limit: f32) -> bool {
    vectors.iter().fold(true, |all, vector| all & (vector.x.abs() <= limit) & (vector.y.abs() <= limit))
}

/// The numbers of the bits that are set, ascending.
#[inline(always)]
pub fn set_bits(mut set: u64) -> impl ExactSizeIterator<Item = usize> + Clone {
    (0..set.count_ones()).map(move |_| {
        let bit = (set.trailing_zeros() % u64::BITS) as usize;
        set &= set.wrapping_sub(1);
        bit
    })
}

/// Whether the bit with this `index` is set. Those beyond the words are not.
#[inline(always)]
pub fn has_bit(words: &[u64], index: usize) -> bool {
    words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
}

#[inline]
pub fn count_bits(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
