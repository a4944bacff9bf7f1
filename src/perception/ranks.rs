//! The eight least [keys](super::nearest::key) in each of eight SIMD lanes.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x4, mask32x8, u32x8};

use super::nearest::NOBODY;

pub const RANKS: usize = 8;
/// In the place of a squared distance: the upper half of a key that is nobody's.
const TOO_FAR: u32 = (NOBODY >> 32) as u32;

/// A key in each lane.
#[derive(Clone, Copy)]
pub struct Row<S: Simd> {
    /// The bits of the squared distances.
    pub squares: u32x8<S>,
    pub slots: u32x8<S>,
}

impl<S: Simd> Row<S> {
    #[inline(always)]
    pub fn new(squares: f32x8<S>, slots: u32x8<S>) -> Self {
        Self { squares: squares.to_bits(), slots }
    }

    /// Nobody's in the other lanes.
    #[inline(always)]
    pub fn only(self, simd: S, lanes: mask32x8<S>) -> Self {
        Self { squares: lanes.select(self.squares, u32x8::splat(simd, TOO_FAR)), slots: self.slots }
    }

    /// The lanes whose key is somebody's.
    #[inline(always)]
    pub fn is_taken(self) -> mask32x8<S> {
        !self.squares.simd_eq(TOO_FAR)
    }

    /// Whole keys, four lanes to a vector. Read as floats they keep their order.
    #[inline(always)]
    pub fn keys(self) -> Keys<S> {
        let (low, high) = self.slots.interleave(self.squares);
        [low.bitcast(), high.bitcast()]
    }
}

pub type Keys<S> = [f64x4<S>; 2];

/// For each half of the lanes, the keys in ascending order.
pub struct Ranks<S: Simd>([[f64x4<S>; RANKS]; 2]);

impl<S: Simd> Ranks<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([[f64x4::splat(simd, f64::from_bits(NOBODY)); RANKS]; 2])
    }

    #[inline(always)]
    pub fn row(&self, rank: usize) -> Row<S> {
        let (slots, squares) =
            self.0[0][rank].bitcast::<u32x8<S>>().deinterleave(self.0[1][rank].bitcast::<u32x8<S>>());
        Row { squares, slots }
    }

    /// Sorts `keys` in, with no branch on them. One half of the lanes at a time fits the registers.
    #[inline(always)]
    pub fn insert(&mut self, keys: &[Keys<S>]) {
        for (half, stored) in self.0.iter_mut().enumerate() {
            let mut ranks = *stored;
            for keys in keys {
                for rank in (1..RANKS).rev() {
                    ranks[rank] = ranks[rank].min(ranks[rank - 1].max(keys[half]));
                }
                ranks[0] = ranks[0].min(keys[half]);
            }
            *stored = ranks;
        }
    }
}
