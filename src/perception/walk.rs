//! The walk through the tree, nearest box first. All of it is inlined into its caller, which picks the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8, u32x8};
use glam::Vec2;

use super::tree::{Bounds, FAN, LEAF, Leaf, Node, Tree, entry};
use crate::agents::Motion;
use crate::exec::prefetch;

/// More levels than a tree of the most agents has.
const DEPTH: usize = 8;
/// In the place of a box that is not to be visited.
const SHUT: u32 = u32::MAX;
const LANE_BITS: u32 = FAN as u32 - 1;

/// What a walk is for.
pub trait Walker<S: Simd> {
    /// The greatest squared distance that is still of interest.
    fn reach(&self) -> f32;
    /// At most the squared distance to each of eight boxes, and whether it may be of interest.
    fn measure(&self, simd: S, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> (f32x8<S>, mask32x8<S>);
    /// A closer look at a box whose turn has come.
    fn wants(&mut self, simd: S, bounds: &Bounds) -> bool;
    /// Hears of the leaf that may be opened after the next.
    #[inline(always)]
    fn expect(&self, _leaf: &Leaf) {}
    /// Takes the `members` of a leaf. Teams share bits, so some may be of a wrong one, and some may have died.
    fn open(&mut self, simd: S, leaf: &Leaf, members: u64);
}

impl Node {
    /// For each box that is worth a visit, its squared distance rounded down to make room for its lane.
    #[inline(always)]
    fn queue<S: Simd>(&self, simd: S, drift: f32, teams: u32, walker: &impl Walker<S>) -> u32x8<S> {
        let low = [f32x8::simd_from(simd, self.low[0]) - drift, f32x8::simd_from(simd, self.low[1]) - drift];
        let high = [f32x8::simd_from(simd, self.high[0]) + drift, f32x8::simd_from(simd, self.high[1]) + drift];
        let (gaps, is_open) = walker.measure(simd, low, high);
        let is_wanted = !(u32x8::simd_from(simd, self.masks) & teams).simd_eq(0);
        let entries = gaps.to_bits() & !LANE_BITS | u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        (is_open & is_wanted).select(entries, u32x8::splat(simd, SHUT))
    }
}

impl Leaf {
    /// A bit for each entry that is of `teams`.
    #[inline(always)]
    fn members<S: Simd>(&self, simd: S, teams: u32) -> u64 {
        let mut members = 0;
        for (index, &entries) in self.0.as_chunks::<8>().0.iter().enumerate() {
            let bits = u32x8::splat(simd, teams) >> (u32x8::simd_from(simd, entries) >> entry::BIT_SHIFT);
            members |= (bits & 1).simd_eq(1).to_bitmask() << (8 * index);
        }
        members
    }

    /// Where its agents are now, or anywhere for an entry without one.
    #[inline(always)]
    pub fn positions(&self, motions: &[Motion]) -> [[Vec2; 8]; LEAF / 8] {
        let (mut points, last) = ([[Vec2::ZERO; 8]; LEAF / 8], motions.len() - 1);
        for (place, point) in points.as_flattened_mut().iter_mut().enumerate() {
            *point = motions[last.min(self.slot(place) as usize)].position;
        }
        points
    }

    #[inline(always)]
    pub fn prefetch(&self, motions: &[Motion]) {
        (0..LEAF).for_each(|place| prefetch(motions, self.slot(place) as usize));
    }

    #[inline(always)]
    pub fn slot(&self, place: usize) -> u32 {
        self.0[place % LEAF] & entry::SLOT
    }
}

impl Tree {
    /// Shows `walker` the agents of `teams` until none is left within its reach. Gives the number of leaves opened.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, teams: u32, walker: &mut impl Walker<S>) -> usize {
        let (mut level, mut index, mut opened) = (self.levels.len() - 1, 0, 0);
        let mut node = &self.levels[level][0];
        let mut queue = node.queue(simd, self.drift, teams, walker);
        let mut above = [queue; DEPTH];
        loop {
            let next = queue.reduce_min();
            if next & !LANE_BITS > walker.reach().to_bits() {
                (level, index) = (level + 1, index / FAN);
                let Some(nodes) = self.levels.get(level) else { return opened };
                (node, queue) = (&nodes[index], above[level]);
                continue;
            }
            queue = queue.simd_eq(next).select(u32x8::splat(simd, SHUT), queue);
            let lane = (next & LANE_BITS) as usize;
            let fitted = node.get(lane);
            if !walker.wants(simd, &Bounds { low: fitted.low - self.drift, high: fitted.high + self.drift, ..fitted }) {
                continue;
            }
            if level == 0 {
                let (leaf, next) = (&self.leaves[index * FAN + lane], queue.reduce_min());
                if next <= walker.reach().to_bits() {
                    walker.expect(&self.leaves[index * FAN + (next & LANE_BITS) as usize]);
                }
                walker.open(simd, leaf, leaf.members(simd, teams));
                opened += 1;
            } else {
                above[level] = queue;
                (level, index) = (level - 1, index * FAN + lane);
                if level == 0 {
                    (0..FAN).for_each(|lane| prefetch(&self.leaves, index * FAN + lane));
                }
                node = &self.levels[level][index];
                queue = node.queue(simd, self.drift, teams, walker);
            }
        }
    }
}
