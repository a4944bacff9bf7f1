//! Spreads out agents that were put on one point.
//!
//! Pushes between neighbours thin a pile only from its rim, and have no direction between agents on one point. So
//! each of those agents leaves by a way of its own, drawn evenly from a disc, and the pile grows like a balloon.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Crowded};
use super::body::tag;
use super::search::{NEIGHBOURS, Neighbours, closeness};
use super::simd::{LANES, Mask, Vectors, has};
use crate::base::math::set_bits;

/// An agent is in a pile when even its last neighbour is within this squared part of the distance at which they touch.
const PILED: f32 = 0.7;

/// The step of each agent that must leave, and the lanes that are so deep in a pile that pushes would only shake them.
#[inline(always)]
pub fn scatter<S: Simd>(simd: S, crowd: &Crowded, block: &Block<S>, near: &Neighbours<S>) -> (Vectors<S>, Mask<S>) {
    let farthest = closeness(near[NEIGHBOURS - 1]);
    let is_piled = (farthest * block.extent * block.extent).simd_lt(block.radius * block.radius * PILED);
    let leaves = (is_piled | closeness(near[0]).simd_eq(0.0)) & !has(block.tag, tag::FIXED);
    if !leaves.any_true() {
        return (Vectors::splat(simd, Vec2::ZERO), is_piled);
    }
    let mut ways = [Vec2::ZERO; LANES];
    for lane in set_bits(leaves.to_bitmask()) {
        ways[lane] = way_out(crowd.grid.index(block.first + lane) as u32);
    }
    (Vectors::load(simd, ways.each_ref()) * (block.max_step * 0.5), is_piled)
}

/// A point of the unit disc. Consecutive slots cover it evenly, by the R2 sequence.
#[cold]
fn way_out(slot: u32) -> Vec2 {
    let fraction = |factor: u32| (slot.wrapping_add(1).wrapping_mul(factor) >> 8) as f32 / (1 << 24) as f32;
    crate::base::math::direction(360.0 * fraction(0xc13f_a9a9)) * (0.01 + 0.99 * fraction(0x91e1_0da5)).sqrt()
}
