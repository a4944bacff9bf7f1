//! The nearest few agents out of those offered.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use crate::base::limits::MAX_SEEN;
use crate::base::math::max;
use crate::spatial::{NOBODY, key, row_of};

/// A newcomer must be nearer by this many cm to take the place of an agent that is already sensed.
pub const LOYALTY: f32 = 20.0;

#[derive(Clone)]
pub struct Nearest {
    /// Ascending. Read as floats the keys keep their order, and every CPU has a vector minimum for those.
    keys: [[f64; 4]; MAX_SEEN as usize / 4],
    most: usize,
}

impl Default for Nearest {
    fn default() -> Self {
        Self { keys: [[f64::MAX; 4]; MAX_SEEN as usize / 4], most: 1 }
    }
}

/// The key of an agent that is already sensed.
#[inline(always)]
pub fn loyal_key(distance_squared: f32, row: usize) -> u64 {
    let distance = max(distance_squared.sqrt() - LOYALTY, 0.0);
    key(distance * distance, row as u32)
}

impl Nearest {
    #[inline(always)]
    pub fn restart(&mut self, most: usize) {
        self.most = most;
        self.keys[..2].fill([f64::MAX; 4]);
        self.keys[2..most.div_ceil(4).max(2)].fill([f64::MAX; 4]);
    }

    /// The key that an agent must beat.
    #[inline(always)]
    pub fn bound(&self) -> u64 {
        self.keys.as_flattened()[self.most - 1].to_bits()
    }

    /// Has no branch on the keys, whose order nothing could predict.
    #[inline(always)]
    pub fn insert<S: Simd>(&mut self, simd: S, key: u64) {
        let (key, mut before) = (f64x4::splat(simd, f64::from_bits(key)), f64x4::splat(simd, 0.0));
        let (first, rest) = self.keys.split_at_mut(2);
        for keys in first {
            before = sort_in(simd, keys, before, key);
        }
        if self.most > 8 {
            for keys in &mut rest[..self.most.div_ceil(4) - 2] {
                before = sort_in(simd, keys, before, key);
            }
        }
    }

    /// Nearest first.
    #[inline(always)]
    pub fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        let keys = self.keys.as_flattened()[..self.most].iter().map(|key| key.to_bits());
        keys.take_while(|&key| key != NOBODY).map(row_of)
    }
}

/// Each of four `keys` stays, or gives way to `key` or to the one before it. Returns them as they were.
#[inline(always)]
fn sort_in<S: Simd>(simd: S, keys: &mut [f64; 4], before: f64x4<S>, key: f64x4<S>) -> f64x4<S> {
    let old = f64x4::simd_from(simd, *keys);
    old.min(before.slide::<3>(old).max(key)).store_slice(keys);
    old
}
