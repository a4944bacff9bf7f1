//! A search of the tree for all agents in a box. They come in no fixed order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16, u32x8, u32x16};
use glam::Vec2;

use super::Tree;
use super::boxes::{Bounds, FAN, LEAF, Leaf, Node, entry, mask};
use crate::agents::Badge;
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
    /// A bit for each agent whose centre is in the box.
    #[inline(always)]
    fn inside(&self, low: Vec2, high: Vec2) -> u64 {
        dispatch!(Level::baseline(), simd => {
            let (x, y) = (f32x16::simd_from(simd, self.x), f32x16::simd_from(simd, self.y));
            let is_there = u32x16::simd_from(simd, self.entries).simd_lt(entry::ABSENT);
            (is_there & x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y)).to_bitmask()
        })
    }

    /// A bit for each agent with this badge.
    #[inline(always)]
    fn wearing(&self, badge: Badge) -> u64 {
        let (badges, badge): ([u32; LEAF], u32) = (bytemuck::cast(self.badges), bytemuck::cast(badge));
        dispatch!(Level::baseline(), simd => u32x16::simd_from(simd, badges).simd_eq(badge).to_bitmask())
    }
}

/// Some agents that have one badge.
#[derive(Clone, Copy)]
pub struct Troop<'a> {
    pub badge: Badge,
    leaf: &'a Leaf,
    lanes: u64,
}

impl Troop<'_> {
    /// The row and the position of each.
    #[inline(always)]
    pub fn members(self) -> impl Iterator<Item = (usize, Vec2)> {
        set_bits(self.lanes).map(move |lane| (self.leaf.row(lane) as usize, self.leaf.position(lane)))
    }

    /// Those whose rows are `is_wanted`, which may be asked about other rows too. It takes no branch on the answers.
    #[inline(always)]
    pub fn only(self, is_wanted: impl Fn(usize) -> bool) -> Self {
        let bit = |lane: usize| u64::from(is_wanted(self.leaf.row(lane) as usize)) << lane;
        Self { lanes: self.lanes & (0..LEAF).fold(0, |lanes, lane| lanes | bit(lane)), ..self }
    }
}

impl Tree {
    /// Whether `found` holds for the row of any agent of `teams` whose centre is in the box.
    pub fn any_in_box(&self, low: Vec2, high: Vec2, teams: u32, mut found: impl FnMut(usize) -> bool) -> bool {
        self.any_leaf_in(&Bounds { low, high, mask: teams, first: 0 }, |leaf| {
            let is_wanted = |&lane: &usize| teams >> (leaf.entries[lane % LEAF] >> entry::BIT_SHIFT) & 1 != 0;
            set_bits(leaf.inside(low, high)).filter(is_wanted).any(|lane| found(leaf.row(lane) as usize))
        })
    }

    /// Calls `found` with each such row. Sort them before their order reaches a result.
    pub fn each_in_box(&self, low: Vec2, high: Vec2, teams: u32, mut found: impl FnMut(usize)) {
        self.any_in_box(low, high, teams, |row| {
            found(row);
            false
        });
    }

    /// The same for everybody in the box, some at a time, for those who can do without their bodies.
    #[inline]
    pub fn each_troop_in_box(&self, low: Vec2, high: Vec2, mut found: impl FnMut(Troop)) {
        self.any_leaf_in(&Bounds { low, high, mask: mask::EVERYBODY, first: 0 }, |leaf| {
            let mut left = leaf.inside(low, high);
            while left != 0 {
                let badge = leaf.badges[left.trailing_zeros() as usize % LEAF];
                let lanes = left & leaf.wearing(badge);
                left &= !lanes;
                found(Troop { badge, leaf, lanes });
            }
            false
        });
    }

    #[inline(always)]
    fn any_leaf_in(&self, wanted: &Bounds, mut found: impl FnMut(&Leaf) -> bool) -> bool {
        self.charge(1);
        self.any_leaf(self.levels.len() - 1, 0, wanted, &mut found)
    }

    fn any_leaf(&self, level: usize, index: usize, wanted: &Bounds, found: &mut impl FnMut(&Leaf) -> bool) -> bool {
        let lanes = self.levels[level][index].overlapping(wanted);
        let children = || set_bits(lanes).map(|lane| index * FAN + lane);
        self.prefetch_children(level, index, lanes);
        match level {
            0 => children().any(|leaf| found(&self.leaves[leaf])),
            _ => children().any(|node| self.any_leaf(level - 1, node, wanted, found)),
        }
    }
}
