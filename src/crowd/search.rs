//! Finds the nearest neighbours of a block of agents.
//!
//! The agents of a block lie side by side in a strip, so they share their candidates. Each candidate is broadcast to
//! all lanes and run through a sorting network, with no branches and no gathers.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Sorted};
use super::coasting::minds_only_contacts;
use super::record::{Rules, tag};
use super::simd::{Bits, Floats, LANES, Mask, Vectors, flag, has, only};
use super::tier::Tier;
use crate::agents::{CONTACT_MARGIN, LOOK_AHEAD, PUSH_FACTOR};
use crate::base::id::INDEX_BITS;
use crate::base::math::{ROUNDER, max, min};

/// Neighbours kept for each agent: as many as can touch one of their own size.
pub const NEIGHBOURS: usize = 6;
/// The positions that are searched must go on for this many beyond the last rank.
pub const PADDING: usize = LANES;

/// A key is a neighbour's rank below its closeness: the squared distance, in units of the agent's extent plus the
/// greatest of the neighbour's tier. So a giant counts as soon as its edge is near, and ties break by rank.
const STEPS_PER_UNIT: f32 = 56.0;
const FARTHEST: f32 = 2047.0;
/// Keys from here up mean that there is no neighbour.
const NOBODY: u32 = (FARTHEST as u32) << INDEX_BITS;
/// A close block searches this many times the mean distance between its agents.
const SPACINGS: f32 = 1.05;
/// However close, it searches the gap that two who meet head-on can close, up to this many of its longest steps.
const LEAST_STEPS: f32 = 2.0;
/// Without pushes, two ticks take an agent this many of its longest steps. One who is far faster than the rest must not
/// make them all search more than so many of their own.
const COASTING_STEPS: f32 = 2.0 / PUSH_FACTOR;
const MOST_COASTING_STEPS: f32 = 6.0;
/// A run longer than this is a pile of agents, and is sampled so that the cost stays linear.
const LONGEST_RUN: usize = 256;

#[inline(always)]
pub fn is_somebody<S: Simd>(keys: Bits<S>) -> Mask<S> {
    (keys >> 1).cast_signed().simd_lt((NOBODY >> 1) as i32)
}

/// The keys of each lane's neighbours, nearest first.
pub type Neighbours<S> = [Bits<S>; NEIGHBOURS];

/// `positions` are by rank. The lanes that `may_coast` look far enough for two ticks.
#[inline(always)]
pub fn nearest<S: Simd>(
    simd: S,
    crowd: &Sorted,
    positions: &[Vec2],
    block: &Block<S>,
    may_coast: Mask<S>,
) -> Neighbours<S> {
    let mut neighbours = [Bits::splat(simd, u32::MAX); NEIGHBOURS];
    let (mut start, end) = (block.first, crowd.grid.len().min(block.first + LANES));
    let (near_only, coasting_step) = (minds_only_contacts(block), only(may_coast, block.max_step).reduce_max());
    while start < end {
        let Some(tier) = crowd.grid.tier_of(start) else { break };
        let party = Party::new(simd, crowd, positions, block, tier, start..end.min(tier.end_rank));
        if party.is_at_ease {
            party.search_lively(&mut neighbours);
        } else if party.is_lively || party.is_disturbed() {
            party.search(coasting_step, &mut neighbours);
        }
        start = party.ranks.end;
    }
    if near_only.any_true() {
        keep_contacts(crowd, block, near_only, &mut neighbours);
    }
    neighbours
}

/// Drops those who are too far off to be touched, in some `lanes`. Where all lanes do, fewer pairs are left to meet.
#[inline(always)]
fn keep_contacts<S: Simd>(crowd: &Sorted, block: &Block<S>, lanes: Mask<S>, neighbours: &mut Neighbours<S>) {
    let smallest = crowd.grid.solid_tiers().iter().map(|tier| tier.max_extent).fold(f32::MAX, min);
    let units =
        Floats::splat(block.extent.simd, LEAST_STEPS * block.max_step.reduce_max()) / (block.extent + smallest) + 1.0;
    let steps = (units * units * STEPS_PER_UNIT + 1.0).min(FARTHEST);
    let beyond = (steps + ROUNDER).to_bits() << INDEX_BITS;
    for keys in neighbours {
        *keys |= flag(lanes & keys.simd_ge(beyond), u32::MAX);
    }
}

/// Agents of a block that stand in one strip, near enough to each other to share candidates.
struct Party<'a, S: Simd> {
    simd: S,
    crowd: &'a Sorted<'a>,
    positions: &'a [Vec2],
    block: &'a Block<S>,
    tier: &'a Tier,
    ranks: Range<usize>,
    /// The other lanes are put out of everybody's reach.
    position: Vectors<S>,
    /// The box in which the edges of its neighbours lie.
    low: Vec2,
    high: Vec2,
    /// How far that reaches beyond their own edges.
    gap: f32,
    is_lively: bool,
    /// They are all fighters who stand still. Among those a push goes on by one rank a tick, so they only meet the lively.
    is_at_ease: bool,
    /// The widest gap across which they can be touched in this tick.
    least_gap: f32,
}

impl<'a, S: Simd> Party<'a, S> {
    /// The party of the first agents of `ranks`, which are all of `tier`.
    #[inline(always)]
    fn new(
        simd: S,
        crowd: &'a Sorted,
        positions: &'a [Vec2],
        block: &'a Block<S>,
        tier: &'a Tier,
        ranks: Range<usize>,
    ) -> Self {
        let longest_step = block.max_step.reduce_max();
        let closing =
            block.velocity.length_squared().reduce_max().sqrt() * crowd.clock.dt + tier.max_step / PUSH_FACTOR;
        let least_gap = min(CONTACT_MARGIN * longest_step + closing, LEAST_STEPS * longest_step);
        let look = max(only(!minds_only_contacts(block), look_of(block)).reduce_max(), least_gap);

        // Agents far apart share no candidates, and what lies between them may be an army.
        let right = positions[ranks.start].x + 12.0 * (tier.max_extent + look);
        let rank = block.rank.cast_signed();
        let is_level = tier.shares_strip(block.position.y, positions[ranks.start].y);
        let lanes = is_level & block.position.x.simd_lt(right) & rank.simd_ge(ranks.start as i32);
        let count = ((lanes.to_bitmask() >> (ranks.start - block.first)).trailing_ones() as usize).min(ranks.len());
        let lanes = lanes & rank.simd_lt((ranks.start + count) as i32);

        let members = Vectors::select(lanes, block.position, Vectors::splat(simd, positions[ranks.start]));
        let low = Vec2::new(members.x.reduce_min(), members.y.reduce_min());
        let high = Vec2::new(members.x.reduce_max(), members.y.reduce_max());
        // The closer the party stands, the nearer its neighbours are, and the less ground needs searching.
        let covered = high - low + 2.0 * tier.max_extent;
        let spacing = (covered.x * covered.y * (1.0 / LANES as f32)).sqrt() * SPACINGS;
        let gap = if count == LANES { min(max(spacing - 2.0 * tier.max_extent, least_gap), look) } else { look };
        let is_lively = (lanes & has(block.tag, tag::LIVELY)).any_true();
        Self {
            simd,
            crowd,
            positions,
            block,
            tier,
            ranks: ranks.start..ranks.start + count,
            position: Vectors::select(lanes, block.position, Vectors::splat(simd, Vec2::splat(1e9))),
            low: low - (tier.max_extent + gap),
            high: high + (tier.max_extent + gap),
            gap,
            is_lively,
            is_at_ease: !is_lively && !tier.has_rules && !(lanes & !has(block.tag, tag::DEFERENCE)).any_true(),
            least_gap,
        }
    }

    /// Whether anybody near is [lively](tag::LIVELY).
    #[inline(always)]
    fn is_disturbed(&self) -> bool {
        let grid = self.crowd.grid;
        grid.solid_tiers().iter().filter(|tier| tier.may_meet(self.tier)).any(|tier| {
            let (low, high) = (self.low - tier.max_extent, self.high + tier.max_extent);
            let (mut strips, columns) = tier.cells(low, high);
            strips.any(|strip| {
                let run = grid.run(tier, strip, &columns);
                let is_level = |rank: usize| (low.y..=high.y).contains(&self.positions[rank].y);
                run.len() > LONGEST_RUN || self.crowd.lively.within(run).any(is_level)
            })
        })
    }

    /// `coasting_step` is the longest step of those who may coast, or 0.
    #[inline(always)]
    fn search(&self, coasting_step: f32, best: &mut Neighbours<S>) {
        let grid = self.crowd.grid;
        for tier in grid.solid_tiers() {
            if !tier.may_meet(self.tier) {
                continue;
            }
            let in_two_ticks =
                min(COASTING_STEPS * (coasting_step + tier.max_step), MOST_COASTING_STEPS * coasting_step);
            let margin = tier.max_extent + max(in_two_ticks - self.gap, 0.0);
            let (low, high) = (self.low - margin, self.high + margin);
            let (strips, columns) = tier.cells(low, high);
            let touch = self.block.extent + tier.max_extent;
            let scale = Floats::splat(self.simd, STEPS_PER_UNIT) / (touch * touch);
            for strip in strips {
                let run = grid.run(tier, strip, &columns);
                if self.tier.has_rules || tier.has_rules || run.len() > LONGEST_RUN {
                    self.scan_with_rules(run, scale, best);
                } else {
                    self.scan(run, low, high, scale, best);
                }
            }
        }
    }

    /// Finds only the lively neighbours that may come to touch.
    #[inline(always)]
    fn search_lively(&self, best: &mut Neighbours<S>) {
        let grid = self.crowd.grid;
        for tier in grid.solid_tiers() {
            if !tier.may_meet(self.tier) {
                continue;
            }
            let (strips, columns) = tier.cells(self.low - tier.max_extent, self.high + tier.max_extent);
            let touch = self.block.extent + tier.max_extent;
            let scale = Floats::splat(self.simd, STEPS_PER_UNIT) / (touch * touch);
            for strip in strips {
                let run = grid.run(tier, strip, &columns);
                if tier.has_rules || run.len() > LONGEST_RUN {
                    self.scan_with_rules(run, scale, best);
                    continue;
                }
                for rank in self.crowd.lively.within(run) {
                    let other = &self.crowd.discs[rank];
                    let squares = (self.position - Vectors::splat(self.simd, other.position)).length_squared();
                    let reach = self.block.radius + (other.radius + self.least_gap);
                    insert(best, squares * scale, Bits::splat(self.simd, rank as u32), squares.simd_gt(reach * reach));
                }
            }
        }
    }

    /// The usual case: candidates whom everybody meets. Those outside the box are left out, sixteen at a time.
    #[inline(always)]
    fn scan(&self, run: Range<usize>, low: Vec2, high: Vec2, scale: Floats<S>, best: &mut Neighbours<S>) {
        let mut found = *best;
        for first in run.clone().step_by(64) {
            let (count, mut inside) = ((run.end - first).min(64), 0);
            let points = &self.positions[first..first + count.next_multiple_of(LANES)];
            for (block, points) in points.as_chunks::<LANES>().0.iter().enumerate() {
                let Vectors { x, y } = Vectors::load(self.simd, points);
                let is_inside = x.simd_ge(low.x) & x.simd_le(high.x) & y.simd_ge(low.y) & y.simd_le(high.y);
                inside |= is_inside.to_bitmask() << (LANES * block);
            }
            inside &= u64::MAX >> (64 - count);
            while inside != 0 {
                let place = inside.trailing_zeros() as usize;
                inside &= inside - 1;
                let rank = Bits::splat(self.simd, (first + place) as u32);
                let offset = self.position - Vectors::splat(self.simd, points[place]);
                insert(&mut found, offset.length_squared() * scale, rank, rank.simd_eq(self.block.rank));
            }
        }
        *best = found;
    }

    #[inline(always)]
    fn scan_with_rules(&self, run: Range<usize>, scale: Floats<S>, best: &mut Neighbours<S>) {
        if run.is_empty() {
            return;
        }
        let (simd, sampling) = (self.simd, run.len() / LONGEST_RUN + 1);
        let (masks, bottoms, tops) = self.own_rules();
        let (mask, bottom, top) =
            (Bits::simd_from(simd, masks), Floats::simd_from(simd, bottoms), Floats::simd_from(simd, tops));
        for other in run.step_by(sampling) {
            let Rules { layers, heights, .. } = self.rules(other);
            let meets = has(mask, layers.into()) & bottom.simd_lt(heights[1]) & top.simd_gt(heights[0]);
            let rank = Bits::splat(simd, other as u32);
            let offset = self.position - Vectors::splat(simd, self.positions[other]);
            insert(best, offset.length_squared() * scale, rank, rank.simd_eq(self.block.rank) | !meets);
        }
    }

    /// The mask, the bottom and the top of each lane of the party.
    #[inline(always)]
    fn own_rules(&self) -> ([u32; LANES], [f32; LANES], [f32; LANES]) {
        let (mut masks, mut bottoms, mut tops) = ([0; LANES], [0.0; LANES], [0.0; LANES]);
        for rank in self.ranks.clone() {
            let rules = self.rules(rank);
            masks[rank % LANES] = rules.mask.into();
            [bottoms[rank % LANES], tops[rank % LANES]] = rules.heights;
        }
        (masks, bottoms, tops)
    }

    #[inline(always)]
    fn rules(&self, rank: usize) -> Rules {
        self.crowd.population.rules(self.crowd.grid.row(rank))
    }
}

/// The gap within which each walker wants to know its neighbours. One that edges through a fight needs no far view.
#[inline(always)]
fn look_of<S: Simd>(block: &Block<S>) -> Floats<S> {
    let fights = has(block.tag, tag::DEFERENCE);
    if fights.any_true() {
        fights.select(block.look.min(block.velocity.length() * LOOK_AHEAD), block.look)
    } else {
        block.look
    }
}

/// Sorts a candidate in, except in the lanes that ignore it.
#[inline(always)]
fn insert<S: Simd>(best: &mut Neighbours<S>, steps: Floats<S>, rank: Bits<S>, ignored: Mask<S>) {
    let key = (steps.min(FARTHEST) + ROUNDER).to_bits() << INDEX_BITS | rank | flag(ignored, u32::MAX);
    // From the back, each place needs only the old one before it, so no step waits for another.
    for place in (1..NEIGHBOURS).rev() {
        best[place] = best[place].min(best[place - 1].max(key));
    }
    best[0] = best[0].min(key);
}
