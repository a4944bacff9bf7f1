//! A search of the tree from one point, nearest box first. It is inlined into its caller, which picks the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, u32x8, u32x16};
use glam::Vec2;

use super::Tree;
use super::boxes::{Bounds, Leaf, Node, entry, mask};
use super::cone::{Cone, gaps, minus, splat};
use super::nearest_first::{LANE_BITS, SHUT, Visitor};
use crate::base::math::{max, set_bits};

/// Orders agents by their squared distance, then by row.
#[inline(always)]
pub fn key(distance_squared: f32, row: u32) -> u64 {
    u64::from(distance_squared.to_bits()) << 32 | u64::from(row)
}

#[inline(always)]
pub fn row_of(key: u64) -> usize {
    key as u32 as usize
}

/// What a search is for.
pub trait Seeker<S: Simd> {
    /// The greatest [`key`] that is still of interest.
    fn bound(&self) -> u64;
    /// Whether nothing on the ground in a box, given relative to the eye, is of interest.
    #[inline(always)]
    fn rules_out(&self, _low: Vec2, _high: Vec2) -> bool {
        false
    }
    /// Takes an agent that is in the cone, and was lately within the bound. They come in no fixed order.
    fn offer(&mut self, simd: S, key: u64, offset: Vec2);
}

/// Where a search looks from, and for whom.
#[derive(Clone, Copy)]
pub struct Search {
    pub eye: Vec2,
    pub cone: Cone,
    /// A [mask](Tree::mask).
    pub teams: u32,
}

impl Search {
    /// Offers agents to `seeker` until none is left within its bound.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S, tree: &Tree, seeker: &mut impl Seeker<S>) {
        tree.visit_nearest_first(simd, &mut Pursuit { search: self, seeker });
    }

    /// The [entries](Visitor::queue) of the boxes that it may find somebody in.
    #[inline(always)]
    pub(super) fn queue<S: Simd>(&self, simd: S, node: &Node) -> u32x8<S> {
        let eye = splat(simd, self.eye);
        let low = minus([f32x8::simd_from(simd, node.low[0]), f32x8::simd_from(simd, node.low[1])], eye);
        let high = minus([f32x8::simd_from(simd, node.high[0]), f32x8::simd_from(simd, node.high[1])], eye);
        let is_wanted = !(u32x8::simd_from(simd, node.masks) & self.teams).simd_eq(0);
        let entries = gaps(low, high).to_bits() & !LANE_BITS | u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        (self.cone.may_touch(simd, low, high) & is_wanted).select(entries, u32x8::splat(simd, SHUT))
    }

    /// A bit for each agent of a leaf that is wanted, in the cone, and within a squared `reach`.
    #[inline(always)]
    pub(super) fn within<S: Simd>(&self, simd: S, leaf: &Leaf, reach: f32) -> u32 {
        let (x, y) = (f32x16::simd_from(simd, leaf.x) - self.eye.x, f32x16::simd_from(simd, leaf.y) - self.eye.y);
        let bits = u32x16::simd_from(simd, leaf.entries) >> entry::BIT_SHIFT;
        let is_wanted = ((u32x16::splat(simd, self.teams) >> bits) & 1).simd_eq(1);
        let squares = x * x + y * y;
        (is_wanted & squares.simd_le(reach) & self.cone.contains_each([x, y], squares)).to_bitmask() as u32
    }
}

/// A search under way.
struct Pursuit<'a, T> {
    search: &'a Search,
    seeker: &'a mut T,
}

impl<S: Simd, T: Seeker<S>> Visitor<S> for Pursuit<'_, T> {
    #[inline(always)]
    fn queue(&self, simd: S, node: &Node) -> u32x8<S> {
        self.search.queue(simd, node)
    }

    #[inline(always)]
    fn is_too_far(&self, entry: u32) -> bool {
        u64::from(entry & !LANE_BITS) > self.seeker.bound() >> 32
    }

    #[inline(always)]
    fn wants(&self, _: S, bounds: Bounds) -> bool {
        let (low, high) = (bounds.low - self.search.eye, bounds.high - self.search.eye);
        let gap = Vec2::new(max(max(low.x, -high.x), 0.0), max(max(low.y, -high.y), 0.0));
        key(gap.length_squared(), bounds.first) <= self.seeker.bound()
            && (bounds.mask & mask::FLYERS != 0 || !self.seeker.rules_out(low, high))
    }

    #[inline(always)]
    fn open(&mut self, simd: S, leaf: &Leaf) {
        let reach = f32::from_bits((self.seeker.bound() >> 32) as u32);
        for lane in set_bits(self.search.within(simd, leaf, reach).into()) {
            let offset = leaf.position(lane) - self.search.eye;
            self.seeker.offer(simd, key(offset.length_squared(), leaf.row(lane)), offset);
        }
    }
}
