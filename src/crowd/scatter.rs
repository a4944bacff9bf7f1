//! Spreads out agents that were put on one point.
//!
//! Pushes between neighbours thin a pile only from its rim, and have no direction between agents on one point. So
//! each of those agents leaves by a way of its own, drawn evenly from a disc, and the pile grows like a balloon.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Sorted};
use super::pair::{Pair, Terms};
use super::record::tag;
use super::simd::{LANES, Mask, Vectors, has};
use crate::base::math::set_bits;

/// An agent is in a pile when all its neighbours are within this squared part of the distance at which they touch.
const PILED: f32 = 0.7;
/// Within this squared part of that distance, a push has no direction to speak of.
const COINCIDENT: f32 = 0.009;

pub struct Pile<S: Simd> {
    /// The lanes that are so deep in a pile that pushes would only shake them.
    pub is_deep: Mask<S>,
    coincides: Mask<S>,
}

impl<S: Simd> Pile<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { is_deep: Mask::splat(simd, true), coincides: Mask::splat(simd, false) }
    }

    /// Takes one more neighbour into account. One who gives no ground still pushes, or a crush would leak through a line.
    #[inline(always)]
    pub fn add(&mut self, pair: &Pair<S>, terms: &Terms<S>) {
        let touch_squared = pair.touch * pair.touch;
        self.is_deep &= pair.distance_squared.simd_lt(touch_squared * PILED) & terms.share.simd_lt(1.0);
        self.coincides |= pair.is_there & pair.distance_squared.simd_lt(touch_squared * COINCIDENT);
    }

    /// The step of each agent that must leave.
    #[inline(always)]
    pub fn step_out(&self, simd: S, crowd: &Sorted, block: &Block<S>) -> Vectors<S> {
        let leaves = (self.is_deep | self.coincides) & !has(block.tag, tag::FIXED);
        if !leaves.any_true() {
            return Vectors::splat(simd, Vec2::ZERO);
        }
        let mut ways = [Vec2::ZERO; LANES];
        for lane in set_bits(leaves.to_bitmask()) {
            ways[lane] = way_out(crowd.population.slot(crowd.grid.row(block.first + lane)));
        }
        Vectors::load(simd, &ways) * (block.max_step * 0.5)
    }
}

/// A point of the unit disc. Consecutive slots cover it evenly, by the R2 sequence.
#[cold]
fn way_out(slot: u32) -> Vec2 {
    let fraction = |factor: u32| (slot.wrapping_add(1).wrapping_mul(factor) >> 8) as f32 / (1 << 24) as f32;
    crate::base::math::direction(360.0 * fraction(0xc13f_a9a9)) * (0.01 + 0.99 * fraction(0x91e1_0da5)).sqrt()
}
