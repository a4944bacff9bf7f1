//! Finds the nearest neighbours of a block of agents.
//!
//! The agents of a block lie side by side in a strip, so they share their candidates. Each candidate is broadcast to
//! all lanes and run through a sorting network, with no branches and no gathers.

use std::ops::Range;

use fearless_simd::f32x4;
use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Crowded};
use super::buckets::INDEX_BITS;
use super::simd::{Bits, Floats, LANES, Mask, Quad, Vectors, has, unpack};
use super::tier::Tier;
use crate::base::math::{ROUNDER, max, min};

/// Neighbours kept for each agent: as many as can touch one of their own size.
pub const NEIGHBOURS: usize = 6;
/// Agents whose velocities differ by less than this, in cm/s, march together and need no avoiding.
pub const IN_STEP: f32 = 15.0;

/// A key is a neighbour's rank below its closeness: the squared distance, in units of the two extents' sum. So a
/// giant counts as soon as its edge is near, and ties break by rank.
const STEPS_PER_UNIT: f32 = 56.0;
const FARTHEST: f32 = 2047.0;
/// Keys from here up mean that there is no neighbour.
const NOBODY: u32 = (FARTHEST as u32) << INDEX_BITS;
/// A close block searches this many times the mean distance between its agents.
const SPACINGS: f32 = 1.05;
/// However close, it searches a gap of this many of its longest steps, which two that stride at each other can close.
const LEAST_STEPS: f32 = 3.0;

/// The closeness above which agents in step ignore each other for a tick, and for a round of beats.
const MARCHING_ROOM: f32 = 1.04;

/// A run longer than this is a pile of agents, and is sampled so that the cost stays linear.
const LONGEST_RUN: usize = 256;

/// The closeness in a key, as a squared distance in units of the two extents' sum.
#[inline(always)]
pub fn closeness<S: Simd>(keys: Bits<S>) -> Floats<S> {
    (keys >> INDEX_BITS).cast_signed().to_float::<Floats<S>>() * (1.0 / STEPS_PER_UNIT)
}

#[inline(always)]
pub fn is_somebody<S: Simd>(keys: Bits<S>) -> Mask<S> {
    (keys >> 1).cast_signed().simd_lt((NOBODY >> 1) as i32)
}

/// The keys of each lane's neighbours, nearest first.
pub type Neighbours<S> = [Bits<S>; NEIGHBOURS];

/// Agents that are steady keep their velocities, and so may leave out those who march in step with them.
#[inline(always)]
pub fn nearest<S: Simd>(simd: S, crowd: &Crowded, block: &Block<S>, is_steady: Mask<S>) -> Neighbours<S> {
    let mut neighbours = [Bits::splat(simd, u32::MAX); NEIGHBOURS];
    let (mut start, end) = (block.first, crowd.grid.len().min(block.first + LANES));
    while start < end {
        let Some((tier, count)) = crowd.grid.strip_of(start..end) else { break };
        let party = Party::new(simd, crowd, block, tier, start..start + count, is_steady);
        party.search(tier, &mut neighbours);
        start = party.ranks.end;
    }
    neighbours
}

/// Agents of a block that stand in one strip, near enough to each other to share candidates.
struct Party<'a, S: Simd> {
    simd: S,
    crowd: &'a Crowded<'a>,
    block: &'a Block<S>,
    ranks: Range<usize>,
    /// The other lanes are put out of everybody's reach.
    position: Vectors<S>,
    low: Vec2,
    high: Vec2,
    extent: f32,
    max_step: f32,
    is_marching: bool,
    /// The position and velocity of its first agent.
    motion: f32x4<S>,
}

impl<'a, S: Simd> Party<'a, S> {
    /// The party of the first agents of `ranks`, which share a strip of `tier`.
    #[inline(always)]
    fn new(
        simd: S,
        crowd: &'a Crowded,
        block: &'a Block<S>,
        tier: &Tier,
        ranks: Range<usize>,
        is_steady: Mask<S>,
    ) -> Self {
        let (extent, max_step) = (tier.max_extent, block.max_step.reduce_max());
        let (motion, rank) = (f32x4::simd_from(simd, crowd.seen[ranks.start][0].0), block.rank.cast_signed());
        // Agents far apart share no candidates, and what lies between them may be an army.
        let right = motion[0] + 8.0 * (extent + max(tier.look, 2.0 * max_step));
        let lanes = block.position.x.simd_lt(right) & rank.simd_ge(ranks.start as i32);
        let count = ((lanes.to_bitmask() >> (ranks.start - block.first)).trailing_ones() as usize).min(ranks.len());
        let (ranks, lanes) = (ranks.start..ranks.start + count, lanes & rank.simd_lt((ranks.start + count) as i32));

        let (mut low, mut high) = (motion, motion);
        for [motion, _] in &crowd.seen[ranks.clone()] {
            (low, high) = (low.min(motion.0), high.max(motion.0));
        }
        let is_marching = (is_steady | !lanes).all_true() && high[2] - low[2] < IN_STEP && high[3] - low[3] < IN_STEP;
        let position = Vectors::select(lanes, block.position, Vectors::splat(simd, Vec2::splat(1e9)));
        let (low, high) = (Vec2::new(low[0], low[1]), Vec2::new(high[0], high[1]));
        Self { simd, crowd, block, ranks, position, low, high, extent, max_step, is_marching, motion }
    }

    /// The cells of `tier` whose agents may come within `gap` of the party's.
    #[inline(always)]
    fn cells(&self, tier: &Tier, gap: f32) -> (Range<u64>, Range<u64>) {
        let reach = self.extent + gap + tier.max_extent;
        tier.cells(self.low - reach, self.high + reach)
    }

    #[inline(always)]
    fn search(&self, own: &Tier, best: &mut Neighbours<S>) {
        let (grid, least_gap) = (self.crowd.grid, LEAST_STEPS * self.max_step);
        let mut gap = max(own.look, least_gap);
        if self.ranks.len() == LANES {
            // The closer the party stands, the nearer its neighbours are, and the less ground needs searching.
            let spacing = ((self.high.x - self.low.x) * own.height * (1.0 / (LANES - 1) as f32)).sqrt() * SPACINGS;
            gap = min(max(spacing - 2.0 * own.max_extent, least_gap), gap);
        }
        for tier in grid.solid_tiers() {
            let (strips, columns) = self.cells(tier, gap);
            for strip in strips {
                let run = grid.run(strip, &columns);
                let may_skip = self.is_marching && run.len() <= LONGEST_RUN;
                if run.is_empty() || (may_skip && self.marches_clear_of(tier, run.clone(), MARCHING_ROOM)) {
                    continue;
                }
                if own.has_rules || tier.has_rules || run.len() > LONGEST_RUN {
                    self.scan(run, best)
                } else if tier.min_extent != tier.max_extent {
                    self.scan_mixed(run, best)
                } else if run.contains(&self.ranks.start) {
                    self.scan_plain::<true>(tier, run, best)
                } else {
                    self.scan_plain::<false>(tier, run, best)
                };
            }
        }
    }

    /// Whether all of `run` keep the party's velocity, at a [`closeness`] above `room`. That takes a third of a scan.
    #[inline(always)]
    fn marches_clear_of(&self, tier: &Tier, run: Range<usize>, room: f32) -> bool {
        let (nearest, drift) =
            if run.contains(&self.ranks.start) { self.measure::<true>(run) } else { self.measure::<false>(run) };
        let is_clear = (nearest * self.scale(tier.max_extent)).simd_gt(room * STEPS_PER_UNIT).all_true();
        drift[2] < IN_STEP && drift[3] < IN_STEP && is_clear
    }

    /// The least squared distance to `run`, and how much its motion differs. `OWN` says that the party is in it.
    #[inline(always)]
    #[allow(clippy::explicit_counter_loop, reason = "the counter is a vector")]
    fn measure<const OWN: bool>(&self, run: Range<usize>) -> (Floats<S>, f32x4<S>) {
        let (mut nearest, mut drift) = (Bits::splat(self.simd, 1e20_f32.to_bits()), f32x4::splat(self.simd, 0.0));
        let mut rank = Bits::splat(self.simd, run.start as u32);
        for [motion, _] in &self.crowd.seen[run] {
            // Positive floats order as their bits do.
            nearest = nearest.min(self.unless_own::<OWN>(self.distance_squared(motion).to_bits(), rank));
            drift = drift.max((self.motion - f32x4::simd_from(self.simd, motion.0)).abs());
            rank += 1;
        }
        (Floats::from_bits(nearest), drift)
    }

    /// The usual case: candidates of one size, which everybody meets.
    #[inline(always)]
    fn scan_plain<const OWN: bool>(&self, tier: &Tier, run: Range<usize>, best: &mut Neighbours<S>) {
        let (mut rank, scale) = (Bits::splat(self.simd, run.start as u32), self.scale(tier.max_extent));
        let mut found = *best;
        for [motion, _] in &self.crowd.seen[run] {
            insert(&mut found, self.distance_squared(motion) * scale, self.unless_own::<OWN>(rank, rank));
            rank += 1;
        }
        *best = found;
    }

    #[inline(always)]
    fn scan_mixed(&self, run: Range<usize>, best: &mut Neighbours<S>) {
        let (mut rank, mut found) = (Bits::splat(self.simd, run.start as u32), *best);
        for [motion, traits] in &self.crowd.seen[run] {
            let steps = self.distance_squared(motion) * self.scale(traits.0[3]);
            insert(&mut found, steps, self.unless_own::<true>(rank, rank));
            rank += 1;
        }
        *best = found;
    }

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a closure does not inherit the instruction set")]
    fn scan(&self, run: Range<usize>, best: &mut Neighbours<S>) {
        let (simd, stride) = (self.simd, run.len() / LONGEST_RUN + 1);
        let shapes = self.crowd.shapes.get(self.block.first..).and_then(<[_]>::first_chunk::<LANES>);
        let rules = if let Some(shapes) = shapes { Some(unpack(simd, shapes.each_ref(), 1)) } else { None };
        for other in run.step_by(stride) {
            let ([motion, traits], rank) = (&self.crowd.seen[other], Bits::splat(simd, other as u32));
            let mut ignored = rank.simd_eq(self.block.rank);
            if let Some([_, mask, bottom, top]) = rules {
                let Quad([layers, _, other_bottom, other_top]) = self.crowd.shapes[other][1];
                let is_level = bottom.simd_lt(other_top) & top.simd_gt(other_bottom);
                ignored |= !(has(mask.bitcast(), layers.to_bits()) & is_level);
            }
            let steps = self.distance_squared(motion) * self.scale(traits.0[3]);
            insert(best, steps, rank | ignored.to_vector().cast_unsigned());
        }
    }

    /// `bits`, but all ones in the lane whose agent has that `rank`.
    #[inline(always)]
    fn unless_own<const OWN: bool>(&self, bits: Bits<S>, rank: Bits<S>) -> Bits<S> {
        if OWN { bits | rank.simd_eq(self.block.rank).to_vector().cast_unsigned() } else { bits }
    }

    #[inline(always)]
    fn distance_squared(&self, &Quad([x, y, ..]): &Quad) -> Floats<S> {
        (self.position - Vectors::splat(self.simd, Vec2::new(x, y))).length_squared()
    }

    #[inline(always)]
    fn scale(&self, other_extent: f32) -> Floats<S> {
        let sum = self.block.extent + other_extent;
        Floats::splat(self.simd, STEPS_PER_UNIT) / (sum * sum)
    }
}

/// Sorts a candidate in. A `rank` of all ones leaves it out.
#[inline(always)]
fn insert<S: Simd>(best: &mut [Bits<S>; NEIGHBOURS], steps: Floats<S>, rank: Bits<S>) {
    let mut key = (steps.min(FARTHEST) + ROUNDER).to_bits() << INDEX_BITS | rank;
    for best in best {
        (*best, key) = (best.min(key), best.max(key));
    }
}
