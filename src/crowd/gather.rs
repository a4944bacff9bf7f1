//! Copies what the kernels need to know of each agent into the order of the grid.

use std::iter::zip;
use std::ops::Range;

use glam::Vec2;

use super::beat::{BEATS, beat};
use super::block::Crowded;
use super::body::{Body, Intent, Intents, Seen, Shape, tag};
use super::grid::Grid;
use super::simd::{LANES, Quad};
use super::streams::{self, Flow};
use super::{CHUNK, LOOKAHEAD, Population};
use crate::exec::Executor;
use crate::math::max;

/// A walker is confined by a wall that is this many radii beyond its reach.
const CONFINING_RADII: f32 = 6.0;
/// Blocks whose intents are gathered together.
const BATCH: usize = 4;

type Records<'a> = (&'a mut [Seen], &'a mut [Shape], &'a mut [Flow]);

/// Fills whole blocks. The shapes may be empty.
pub fn gather(grid: &Grid, population: &impl Population, tick: u32, (seen, shapes, flows): Records, exec: &Executor) {
    let filler = Body { radius: 1.0, extent: 1.0, give: 1.0, tag: tag::FIXED | tag::COMMITTED, ..Body::default() };
    seen[grid.len()..].fill(filler.pack());
    let mut shapes = shapes.chunks_mut(CHUNK);
    let chunks = seen.chunks_mut(CHUNK).zip(flows.chunks_mut(CHUNK));
    let chunks = chunks.map(|(seen, flows)| (seen, shapes.next().unwrap_or_default(), flows));
    exec.parallel_for(chunks.enumerate(), |(chunk, records)| {
        gather_chunk(grid, chunk * CHUNK, population, tick, records)
    });
}

#[inline(never)]
fn gather_chunk(grid: &Grid, first: usize, population: &impl Population, tick: u32, (seen, shapes, flows): Records) {
    let slots = |from: usize| grid.indices(first + from..first + CHUNK);
    let (mut bodies, ahead) = (seen.iter_mut().zip(slots(0)), slots(LOOKAHEAD));
    slots(0).take(LOOKAHEAD).for_each(|slot| population.prefetch_body(slot));
    for (later, (seen, slot)) in ahead.zip(&mut bodies) {
        population.prefetch_body(later);
        *seen = population.body(slot).pack();
    }
    bodies.for_each(|(seen, slot)| *seen = population.body(slot).pack());
    shapes.iter_mut().zip(slots(0)).for_each(|(shape, slot)| *shape = population.outline(slot).pack());

    flows.fill(streams::NO_FLOW);
    let blocks = seen.as_chunks_mut::<LANES>().0.iter_mut().zip(flows.as_chunks_mut::<LANES>().0);
    for (from, (seen, flows)) in (0..).step_by(LANES).zip(blocks) {
        if is_surveyed(tick, seen[0][0].0[1]) {
            slots(from + LANES).take(LANES).for_each(|slot| population.prefetch_intent(slot));
            for (([Quad([x, y, ..]), traits], flow), slot) in seen.iter().zip(flows).zip(slots(from)) {
                if traits.0[2].to_bits() & tag::WALKING != 0 {
                    *flow = streams::flow_of(Vec2::new(*x, *y), population.intent(slot).to_target);
                }
            }
        }
        if population.has_walls() {
            tag_walls(population, seen, slots(from));
        }
    }
}

/// The intents of a few blocks. They are gathered as the avoidance pass goes, which saves an array of them all.
#[derive(Default)]
pub struct IntentBatch {
    blocks: Range<usize>,
    intents: [Intents; BATCH],
    is_committed: [bool; BATCH],
}

impl IntentBatch {
    /// None if all its agents are committed.
    #[inline(always)]
    pub fn of_block(&mut self, crowd: &Crowded, population: &impl Population, block: usize) -> Option<&Intents> {
        if !self.blocks.contains(&block) {
            self.fill(crowd, population, block);
        }
        (!self.is_committed[block % BATCH]).then(|| &self.intents[block % BATCH])
    }

    #[inline(never)]
    fn fill(&mut self, crowd: &Crowded, population: &impl Population, first: usize) {
        let seen = crowd.seen.as_chunks::<LANES>().0;
        let slots = |block: usize| crowd.grid.indices(block * LANES..(block + 1) * LANES);
        self.blocks = first..seen.len().min(first + BATCH);
        for block in self.blocks.clone() {
            let is_committed = seen[block].iter().all(|[_, traits]| traits.0[2].to_bits() & tag::COMMITTED != 0);
            self.is_committed[block % BATCH] = is_committed;
            if !is_committed {
                let (intents, filler) =
                    (&mut self.intents[block % BATCH], Intent { slow_down: 1.0, ..Intent::default() });
                slots(block + BATCH).for_each(|slot| population.prefetch_intent(slot));
                (0..LANES).zip(slots(block)).for_each(|(lane, slot)| population.intent(slot).put(lane, intents));
                (slots(block).len()..LANES).for_each(|lane| filler.put(lane, intents));
            }
        }
    }
}

/// Whether those who look for lanes on this tick may sample the ground at `y`.
#[inline(always)]
fn is_surveyed(tick: u32, y: f32) -> bool {
    (beat(tick, y - streams::CELL) == 0) | (beat(tick, y + streams::CELL) == 0)
}

/// Agents of a block stand together, so they share one look at the walls.
#[inline(always)]
fn tag_walls(population: &impl Population, seen: &mut [Seen; LANES], slots: impl Iterator<Item = usize> + Clone) {
    let (points, mut steps) = (seen.map(|[motion, _]| Vec2::new(motion.0[0], motion.0[1])), [0.0; LANES]);
    steps.iter_mut().zip(slots.clone()).for_each(|(step, slot)| *step = population.step_among_walls(slot));
    let limits = |radius: f32, step: f32| {
        [step, step + CONFINING_RADII * radius, BEATS as f32 * step].map(|way| radius + way + 1.0)
    };
    let largest = seen.iter().fold(0.0, |largest, [_, traits]| max(largest, traits.0[0]));
    let [_, confined, hemmed] = limits(largest, steps.into_iter().fold(0.0, max));
    // Those who are confined compare their ways with their neighbours', who may be a little farther out.
    let reach = max(confined + 4.0 * largest, hemmed);
    let Some(clearances) = population.clearances(&points, reach) else { return };
    for (((clearance, step), [_, Quad([radius, _, bits, _])]), slot) in zip(clearances, steps).zip(seen).zip(slots) {
        if clearance < reach && step > 0.0 {
            let ([near, confined, hemmed], mut tags) = (limits(*radius, step).map(|at| clearance < at), bits.to_bits());
            if tags & tag::WALKING != 0 {
                tags |= tag::way(population.way_left(slot)) | (u32::from(confined) * tag::CONFINED);
            }
            *bits = f32::from_bits(tags | (u32::from(near) * tag::NEAR_WALL) | (u32::from(hemmed) * tag::HEMMED));
        }
    }
}
