//! Runs the kernels over all blocks, in parallel and at the world's SIMD level.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::CHUNK;
use super::avoid::{self, Written};
use super::block::Sorted;
use super::collide::Contacts;
use super::outcome::Draft;
use super::rank_set::Lanes;
use super::record::Intent;
use super::simd::{LANES, Vectors};
use crate::base::clock::Clock;
use crate::exec::{Executor, prefetch_run, warm};

const CHUNK_BLOCKS: usize = CHUNK / LANES;
/// Only bottlenecks need this many collision passes.
const MOST_PASSES: usize = 8;
/// Neighbours in the next strip are read in no order that a CPU can guess. They mostly lie within so many ranks.
const NEXT_STRIP: usize = 2048;
/// A chunk that is spread among more agents than this meets too few of them to read them all.
const MOST_WARMED: usize = 16 * CHUNK;

/// What a block needs of the next collision pass.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Need {
    #[default]
    Nothing,
    /// Only to have its positions carried into the other buffer.
    Copy,
    Push,
}

/// The arrays that the kernels work on, by block or by rank.
pub struct Passes<'a> {
    pub intents: &'a mut [[Intent; LANES]],
    /// Those of each chunk start `contact_stride` after those of the last.
    pub contacts: &'a mut [Contacts],
    pub contact_stride: usize,
    pub needs: &'a mut [Need],
    /// Where everybody is, as far as the passes have got.
    pub positions: &'a mut [Vec2],
    pub spare_positions: &'a mut [Vec2],
    pub level: Level,
}

/// Some blocks in a row.
struct Chunk<'a> {
    first_block: usize,
    intents: &'a mut [[Intent; LANES]],
    contacts: &'a mut [Contacts],
    needs: &'a mut [Need],
    /// Where its agents end.
    ends: &'a mut [[Vec2; LANES]],
}

/// Some blocks in a row, once all pushes are over.
struct Ending<'a> {
    intents: &'a mut [[Intent; LANES]],
    contacts: &'a [Contacts],
    ends: &'a [[Vec2; LANES]],
    moved: &'a mut [Lanes],
}

impl Passes<'_> {
    /// Runs a kernel on all chunks. It reads everybody's positions, and writes those of its own blocks anew.
    fn run(&mut self, exec: &Executor, kernel: impl Fn(&[Vec2], Chunk) + Sync) {
        let by_block = self.intents.chunks_mut(CHUNK_BLOCKS).zip(self.contacts.chunks_mut(self.contact_stride));
        let ends = self.spare_positions.as_chunks_mut().0.chunks_mut(CHUNK_BLOCKS);
        let chunks = by_block.zip(self.needs.chunks_mut(CHUNK_BLOCKS).zip(ends)).enumerate();
        exec.parallel_for(chunks, |(chunk, ((intents, contacts), (needs, ends)))| {
            kernel(self.positions, Chunk { first_block: chunk * CHUNK_BLOCKS, intents, contacts, needs, ends });
        });
        std::mem::swap(&mut self.positions, &mut self.spare_positions);
    }

    pub fn avoid(&mut self, crowd: &Sorted, exec: &Executor) {
        let level = self.level;
        self.run(exec, |starts, chunk| avoid_at(level, crowd, starts, chunk));
    }

    pub fn collide(&mut self, crowd: &Sorted, exec: &Executor) {
        let level = self.level;
        for pass in 0..MOST_PASSES {
            let pushed = self.needs.iter().filter(|&&need| need == Need::Push).count();
            if pushed == 0 {
                break;
            }
            self.run(exec.for_agents(pushed * LANES), |before, chunk| collide_at(level, crowd, pass, before, chunk));
        }
    }

    /// Leaves each agent's outcome in the place of its intent, and marks by block those who have `moved`.
    pub fn conclude(self, clock: Clock, moved: &mut [Lanes], exec: &Executor) {
        let by_block = self.intents.chunks_mut(CHUNK_BLOCKS).zip(self.contacts.chunks(self.contact_stride));
        let ends = self.positions.as_chunks().0.chunks(CHUNK_BLOCKS);
        exec.parallel_for(
            by_block.zip(ends.zip(moved.chunks_mut(CHUNK_BLOCKS))),
            |((intents, contacts), (ends, moved))| {
                conclude_at(self.level, clock, Ending { intents, contacts, ends, moved });
            },
        );
    }
}

/// Reads in order what the chunk from the rank `first` on will look up here and there: the grid round it, and the
/// agents of other tiers. Those of its own come with its blocks.
fn warm_surroundings(crowd: &Sorted, starts: &[Vec2], first: usize) {
    let Some(own) = crowd.grid.tier_of(first) else { return };
    let ys = [first, (first + CHUNK).min(own.end_rank) - 1].map(|rank| starts[rank].y);
    for tier in crowd.grid.solid_tiers().iter().filter(|tier| tier.may_meet(own)) {
        let margin = 4.0 * (own.max_extent + tier.max_extent);
        let ranks = crowd.grid.warm(tier, [ys[0] - margin, ys[1] + margin], MOST_WARMED);
        if tier.end_rank != own.end_rank {
            warm(&starts[ranks.clone()]);
            warm(&crowd.discs[ranks]);
        }
    }
}

// Inlined into the executor's closures, each kernel would be compiled twice.
#[inline(never)]
fn avoid_at(level: Level, crowd: &Sorted, starts: &[Vec2], chunk: Chunk) {
    warm_surroundings(crowd, starts, chunk.first_block * LANES);
    dispatch!(level, simd => avoid_chunk(simd, crowd, starts, chunk));
}

#[inline(never)]
fn collide_at(level: Level, crowd: &Sorted, pass: usize, before: &[Vec2], chunk: Chunk) {
    dispatch!(level, simd => collide_chunk(simd, crowd, pass, before, chunk));
}

#[inline(never)]
fn conclude_at(level: Level, clock: Clock, chunk: Ending) {
    dispatch!(level, simd => conclude_chunk(simd, clock, chunk));
}

#[inline(always)]
fn avoid_chunk<S: Simd>(simd: S, crowd: &Sorted, starts: &[Vec2], chunk: Chunk) {
    let mut encounters = avoid::no_encounters(simd);
    for (at, need) in chunk.needs.iter_mut().enumerate() {
        let far = (chunk.first_block + at) * LANES + NEXT_STRIP;
        prefetch_run(crowd.discs, far, LANES);
        prefetch_run(starts, far, LANES);
        prefetch_run(chunk.intents, at + 2, 1);
        prefetch_run(chunk.contacts, at + 2, 1);
        let out = Written {
            intents: &mut chunk.intents[at],
            contacts: &mut chunk.contacts[at],
            positions: &mut chunk.ends[at],
        };
        let collides = avoid::advance(simd, crowd, starts, (chunk.first_block + at) * LANES, &mut encounters, out);
        *need = if collides { Need::Push } else { Need::Copy };
    }
}

#[inline(always)]
fn collide_chunk<S: Simd>(simd: S, crowd: &Sorted, pass: usize, before: &[Vec2], chunk: Chunk) {
    for at in 0..chunk.needs.len() {
        // Few blocks are pushed, so the CPU cannot guess which contacts come next.
        if chunk.needs.get(at + 2) == Some(&Need::Push) {
            prefetch_run(chunk.contacts, at + 2, 1);
        }
        let (block, need, end) = (chunk.first_block + at, &mut chunk.needs[at], &mut chunk.ends[at]);
        if *need != Need::Nothing {
            *end = before.as_chunks().0[block];
            *need = match need {
                Need::Push if chunk.contacts[at].relax(simd, crowd, pass, block * LANES, before, end) => Need::Push,
                Need::Push => Need::Copy,
                _ => Need::Nothing,
            };
        }
    }
}

#[inline(always)]
fn conclude_chunk<S: Simd>(simd: S, clock: Clock, chunk: Ending) {
    for (at, ((intents, ends), moved)) in chunk.intents.iter_mut().zip(chunk.ends).zip(chunk.moved).enumerate() {
        chunk.contacts.get(at + 4).into_iter().for_each(Contacts::prefetch_start);
        let (start, end) = (chunk.contacts[at].start(simd), Vectors::load(simd, ends));
        *moved = !(start.x.simd_eq(end.x) & start.y.simd_eq(end.y)).to_bitmask() as Lanes;
        Draft::conclude(simd, intents, clock, start, ends);
    }
}
