//! Runs the kernels over all blocks, in parallel and at the world's SIMD level.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::avoid::{self, Written};
use super::block::Crowded;
use super::body::Seen;
use super::collide::Contacts;
use super::intents::IntentBatch;
use super::outcome::Draft;
use super::simd::LANES;
use super::{CHUNK, Population};
use crate::base::clock::Clock;
use crate::base::memory::{held, scratch};
use crate::exec::Executor;

const CHUNK_BLOCKS: usize = CHUNK / LANES;
/// Collision passes are cheaper than avoidance, so their chunks are larger.
const COLLIDE_BLOCKS: usize = 2 * CHUNK_BLOCKS;
/// Only bottlenecks need this many collision passes.
const MOST_PASSES: usize = 8;

/// What a block needs of the next collision pass.
#[derive(Clone, Copy, Default, PartialEq)]
enum Need {
    #[default]
    Nothing,
    /// Only to have its positions carried into the other buffer.
    Copy,
    Push,
}

impl Need {
    #[inline(always)]
    fn first(collides: bool) -> Self {
        if collides { Self::Push } else { Self::Copy }
    }
}

#[derive(Default)]
pub struct Passes {
    blocks: usize,
    /// By block.
    pub contacts: Vec<Contacts>,
    drafts: Vec<Draft>,
    needs: Vec<Need>,
    /// By rank.
    positions: Vec<Vec2>,
    spare_positions: Vec<Vec2>,
}

/// Some blocks in a row.
struct Chunk<'a> {
    first_block: usize,
    contacts: &'a mut [Contacts],
    drafts: &'a mut [Draft],
    needs: &'a mut [Need],
    positions: &'a mut [[Vec2; LANES]],
}

impl Chunk<'_> {
    #[inline(always)]
    fn blocks(&mut self) -> impl Iterator<Item = (Written<'_>, &mut Need)> {
        let records = self.contacts.iter_mut().zip(&mut *self.drafts).zip(&mut *self.positions);
        records.map(|((contacts, draft), positions)| Written { draft, contacts, positions }).zip(&mut *self.needs)
    }
}

impl Passes {
    pub fn memory(&self) -> usize {
        let Self { blocks: _, contacts, drafts, needs, positions, spare_positions } = self;
        held(contacts) + held(drafts) + held(needs) + held(positions) + held(spare_positions)
    }

    /// Makes room for `count` agents in whole blocks, and lends out their positions.
    pub fn prepare(&mut self, count: usize, room: usize) -> &mut [Vec2] {
        self.blocks = count / LANES;
        scratch(&mut self.contacts, self.blocks, room / LANES);
        scratch(&mut self.drafts, self.blocks, room / LANES);
        scratch(&mut self.needs, self.blocks, room / LANES);
        scratch(&mut self.spare_positions, count, room);
        scratch(&mut self.positions, count, room)
    }

    fn chunks(&mut self) -> impl ExactSizeIterator<Item = Chunk<'_>> {
        let by_block = self.contacts[..self.blocks].chunks_mut(CHUNK_BLOCKS).zip(self.drafts.chunks_mut(CHUNK_BLOCKS));
        let rest = self.needs.chunks_mut(CHUNK_BLOCKS).zip(self.positions.as_chunks_mut().0.chunks_mut(CHUNK_BLOCKS));
        by_block.zip(rest).enumerate().map(|(chunk, ((contacts, drafts), (needs, positions)))| Chunk {
            first_block: chunk * CHUNK_BLOCKS,
            contacts,
            drafts,
            needs,
            positions,
        })
    }

    pub fn avoid(&mut self, crowd: &Crowded, population: &impl Population, level: Level, exec: &Executor) {
        exec.parallel_for(self.chunks(), |chunk| avoid_at(level, crowd, population, chunk));
    }

    /// Writes the outcomes to `records`.
    pub fn conclude(&mut self, records: &mut [Seen], clock: Clock, level: Level, exec: &Executor) {
        exec.parallel_for(self.chunks().zip(records.chunks_mut(CHUNK)), |(chunk, records)| {
            conclude_at(level, clock, chunk, records);
        });
    }

    pub fn collide(&mut self, walls: Option<&Crowded>, level: Level, exec: &Executor) {
        let needs = &mut self.needs[..self.blocks];
        for _ in 0..MOST_PASSES {
            let pushed = count_pushed(needs);
            if pushed == 0 {
                break;
            }
            let (before, after) = (&self.positions, self.spare_positions.as_chunks_mut().0);
            let chunks = needs.chunks_mut(COLLIDE_BLOCKS).zip(after.chunks_mut(COLLIDE_BLOCKS));
            let chunks = self.contacts.chunks(COLLIDE_BLOCKS).zip(chunks).enumerate();
            exec.for_agents(pushed * LANES).parallel_for(chunks, |(chunk, (contacts, blocks))| {
                collide_at(level, walls, chunk * COLLIDE_BLOCKS, contacts, before, blocks);
            });
            std::mem::swap(&mut self.positions, &mut self.spare_positions);
        }
    }
}

/// Sums of bytes vectorise far better than a count does.
fn count_pushed(needs: &[Need]) -> usize {
    let count = |needs: &[Need]| needs.iter().map(|&need| u8::from(need == Need::Push)).sum::<u8>();
    needs.chunks(128).map(|needs| usize::from(count(needs))).sum()
}

// Inlined into the executor's closures, each kernel would be compiled twice.
#[inline(never)]
fn avoid_at(level: Level, crowd: &Crowded, population: &impl Population, chunk: Chunk) {
    dispatch!(level, simd => avoid_chunk(simd, crowd, population, chunk));
}

#[inline(never)]
fn conclude_at(level: Level, clock: Clock, chunk: Chunk, records: &mut [Seen]) {
    dispatch!(level, simd => conclude_chunk(simd, clock, chunk, records));
}

#[inline(never)]
fn collide_at(
    level: Level,
    walls: Option<&Crowded>,
    first_block: usize,
    contacts: &[Contacts],
    before: &[Vec2],
    blocks: (&mut [Need], &mut [[Vec2; LANES]]),
) {
    dispatch!(level, simd => collide_chunk(simd, walls, first_block, contacts, before, blocks));
}

#[inline(always)]
fn avoid_chunk<S: Simd>(simd: S, crowd: &Crowded, population: &impl Population, mut chunk: Chunk) {
    let (first_block, mut batch) = (chunk.first_block, IntentBatch::default());
    for (block, (out, need)) in (first_block..).zip(chunk.blocks()) {
        let intents = batch.of_block(crowd, population, block);
        *need = Need::first(avoid::advance(simd, crowd, block * LANES, intents, out));
    }
}

#[inline(always)]
fn conclude_chunk<S: Simd>(simd: S, clock: Clock, mut chunk: Chunk, records: &mut [Seen]) {
    for ((block, _), records) in chunk.blocks().zip(records.as_chunks_mut().0) {
        block.draft.conclude(simd, clock, block.contacts.start(simd), block.positions, records);
    }
}

#[inline(always)]
fn collide_chunk<S: Simd>(
    simd: S,
    walls: Option<&Crowded>,
    first_block: usize,
    contacts: &[Contacts],
    before: &[Vec2],
    (needs, after): (&mut [Need], &mut [[Vec2; LANES]]),
) {
    for (block, ((contacts, need), after)) in (first_block..).zip(contacts.iter().zip(needs).zip(after)) {
        if *need != Need::Nothing {
            *after = before.as_chunks().0[block];
            *need = match need {
                Need::Push if contacts.relax(simd, walls, block * LANES, before, after) => Need::Push,
                Need::Push => Need::Copy,
                _ => Need::Nothing,
            };
        }
    }
}
