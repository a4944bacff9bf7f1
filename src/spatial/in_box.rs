//! A search of the tree for all agents in a box. They come in no fixed order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16, u32x8};
use glam::Vec2;

use super::Tree;
use super::boxes::{Bounds, FAN, LEAF, Leaf, Node, entry};
use crate::base::math::set_bits;

// The tests are short, so they use the instructions that every CPU has, and are inlined into any caller.

impl Node {
    /// A bit for each box that may hold somebody who is `wanted`.
    #[inline(always)]
    pub(super) fn overlapping(&self, Bounds { low, high, mask, .. }: &Bounds) -> u64 {
        dispatch!(Level::baseline(), simd => {
            let (lows, highs) = (self.low.map(|it| f32x8::simd_from(simd, it)), self.high.map(|it| f32x8::simd_from(simd, it)));
            let is_wanted = !(u32x8::simd_from(simd, self.masks) & *mask).simd_eq(0);
            let starts_before = lows[0].simd_le(high.x) & lows[1].simd_le(high.y);
            (is_wanted & starts_before & highs[0].simd_ge(low.x) & highs[1].simd_ge(low.y)).to_bitmask()
        })
    }
}

impl Leaf {
    /// The lanes of the agents that are `wanted`.
    #[inline(always)]
    fn inside(&self, &Bounds { low, high, mask, .. }: &Bounds) -> impl Iterator<Item = usize> {
        let in_box = dispatch!(Level::baseline(), simd => {
            let (x, y) = (f32x16::simd_from(simd, self.x), f32x16::simd_from(simd, self.y));
            (x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y)).to_bitmask()
        });
        set_bits(in_box).filter(move |lane| mask >> (self.entries[lane % LEAF] >> entry::BIT_SHIFT) & 1 != 0)
    }
}

impl Tree {
    /// Whether `found` holds for the row of any agent of `teams` whose centre is in the box.
    pub fn any_in_box(&self, low: Vec2, high: Vec2, teams: u32, mut found: impl FnMut(usize) -> bool) -> bool {
        self.any_agent(&Bounds { low, high, mask: teams, first: 0 }, |row, _| found(row))
    }

    /// Calls `found` with each such row. Sort them before their order reaches a result.
    pub fn each_in_box(&self, low: Vec2, high: Vec2, teams: u32, mut found: impl FnMut(usize)) {
        self.each_placed_in_box(low, high, teams, |row, _| found(row));
    }

    /// The same with the agent's position, for those who can do without its body.
    #[inline]
    pub fn each_placed_in_box(&self, low: Vec2, high: Vec2, teams: u32, mut found: impl FnMut(usize, Vec2)) {
        self.any_agent(&Bounds { low, high, mask: teams, first: 0 }, |row, position| {
            found(row, position);
            false
        });
    }

    #[inline(always)]
    fn any_agent(&self, wanted: &Bounds, mut found: impl FnMut(usize, Vec2) -> bool) -> bool {
        self.charge(1);
        self.any_leaf(self.levels.len() - 1, 0, wanted, &mut |leaf: &Leaf| {
            leaf.inside(wanted).any(|lane| found(leaf.row(lane) as usize, leaf.position(lane)))
        })
    }

    fn any_leaf(&self, level: usize, index: usize, wanted: &Bounds, found: &mut impl FnMut(&Leaf) -> bool) -> bool {
        let mut children = set_bits(self.levels[level][index].overlapping(wanted)).map(|lane| index * FAN + lane);
        match level {
            0 => children.any(|leaf| found(&self.leaves[leaf])),
            _ => children.any(|node| self.any_leaf(level - 1, node, wanted, found)),
        }
    }
}
