//! Copies what neighbours need to know of each agent into the order of the grid.

use glam::Vec2;

use super::beat::beat;
use super::body::{Body, Seen, Shape, tag};
use super::grid::Grid;
use super::simd::{LANES, Quad};
use super::streams::{self, Flow};
use super::walls::tag_walls;
use super::{CHUNK, LOOKAHEAD, Population};
use crate::exec::Executor;

type Records<'a> = (&'a mut [Seen], &'a mut [Shape], &'a mut [Flow]);

/// Fills whole blocks. The shapes may be empty.
pub fn gather(grid: &Grid, population: &impl Population, tick: u32, (seen, shapes, flows): Records, exec: &Executor) {
    let filler = Body { radius: 1.0, extent: 1.0, give: 1.0, tag: tag::FIXED, ..Body::default() };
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

/// Whether those who look for lanes on this tick may sample the ground at `y`.
#[inline(always)]
fn is_surveyed(tick: u32, y: f32) -> bool {
    (beat(tick, y - streams::CELL) == 0) | (beat(tick, y + streams::CELL) == 0)
}
