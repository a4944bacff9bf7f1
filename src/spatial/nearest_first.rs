//! The way through the tree that opens the nearest box first. It is inlined into its caller, which picks the
//! instruction set.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::Tree;
use super::boxes::{Bounds, FAN, Leaf, Node};

/// More levels than a tree of the most agents has.
const DEPTH: usize = 8;
/// In the place of a box that is not to be visited.
pub const SHUT: u32 = u32::MAX;
pub const LANE_BITS: u32 = FAN as u32 - 1;

/// Says which boxes are worth opening, and takes the leaves.
pub trait Visitor<S: Simd> {
    /// An entry for each box of a node: its squared distance, rounded down to make room for its lane, or [`SHUT`].
    fn queue(&self, simd: S, node: &Node) -> u32x8<S>;
    /// Whether an entry, and so all farther ones of its node, can be passed over. That must hold for [`SHUT`].
    fn is_too_far(&self, entry: u32) -> bool;
    /// A closer look at a box whose turn has come.
    fn wants(&self, simd: S, bounds: Bounds) -> bool;
    fn open(&mut self, simd: S, leaf: &Leaf);
}

impl Tree {
    #[inline(always)]
    pub(super) fn visit_nearest_first<S: Simd>(&self, simd: S, visitor: &mut impl Visitor<S>) {
        let (mut level, mut index) = (self.levels.len() - 1, 0);
        let mut queue = visitor.queue(simd, &self.levels[level][0]);
        let mut above = [queue; DEPTH];
        loop {
            let next = queue.reduce_min();
            if visitor.is_too_far(next) {
                level += 1;
                if level == self.levels.len() {
                    return;
                }
                index /= FAN;
                queue = above[level % DEPTH];
                continue;
            }
            queue = queue.simd_eq(next).select(u32x8::splat(simd, SHUT), queue);
            let lane = (next & LANE_BITS) as usize;
            if !visitor.wants(simd, self.levels[level][index].get(lane)) {
                continue;
            }
            if level == 0 {
                visitor.open(simd, &self.leaves[index * FAN + lane]);
            } else {
                above[level % DEPTH] = queue;
                level -= 1;
                index = index * FAN + lane;
                queue = visitor.queue(simd, &self.levels[level][index]);
            }
        }
    }
}
