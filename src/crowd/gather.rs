//! Copies each agent's record into the order of the grid.

use glam::Vec2;

use super::bands::looks_far_at;
use super::grid::Grid;
use super::lanes::{self, Flow, FlowList};
use super::rank_set::Lanes;
use super::record::{Disc, Intent, Record, tag};
use super::simd::LANES;
use super::walls::tag_walls;
use super::{CHUNK, Population};
use crate::base::clock::Clock;
use crate::exec::{Executor, prefetch};

/// Rows and ranks are in different orders, so records are asked for this many agents early.
const AHEAD: usize = 32;

/// By rank, in whole blocks.
pub struct Gathered<'a> {
    pub discs: &'a mut [Disc],
    pub intents: &'a mut [Intent],
    pub positions: &'a mut [Vec2],
    /// A [list](FlowList) for each chunk.
    pub flows: &'a mut [Flow],
    /// By block.
    pub lively: &'a mut [Lanes],
}

/// `records` are by row.
pub fn gather(
    grid: &Grid,
    records: &[Record],
    population: &impl Population,
    clock: Clock,
    out: Gathered,
    exec: &Executor,
) {
    let described = out.discs.chunks_mut(CHUNK).zip(out.intents.chunks_mut(CHUNK));
    let chunks = described.zip(out.positions.chunks_mut(CHUNK).zip(out.flows.chunks_mut(CHUNK)));
    let chunks = chunks.zip(out.lively.chunks_mut(CHUNK / LANES));
    exec.parallel_for(chunks.enumerate(), |(chunk, (((discs, intents), (positions, flows)), lively))| {
        let out = Gathered { discs, intents, positions, flows, lively };
        gather_chunk(grid, chunk * CHUNK, records, population, clock, out);
    });
}

#[inline(never)]
fn gather_chunk(
    grid: &Grid,
    first: usize,
    records: &[Record],
    population: &impl Population,
    clock: Clock,
    out: Gathered,
) {
    let filler = Disc { radius: 1.0, give: 1.0, tag: tag::FIXED, ..Disc::default() };
    let described = out.discs.as_chunks_mut::<LANES>().0.iter_mut().zip(out.intents.as_chunks_mut::<LANES>().0);
    let blocks = described.zip(out.positions.as_chunks_mut::<LANES>().0);
    let mut flows = FlowList::new(out.flows);
    grid.rows(first..first + AHEAD).for_each(|row| prefetch(records, row));
    for ((rank, ((discs, intents), positions)), lively) in (first..).step_by(LANES).zip(blocks).zip(out.lively) {
        grid.rows(rank + AHEAD..rank + AHEAD + LANES).for_each(|row| prefetch(records, row));
        let rows = grid.rows(rank..rank + LANES);
        let mut lively_lanes = 0;
        for (lane, row) in (0..LANES).zip(rows.clone()) {
            lively_lanes |= u32::from(records[row].disc.tag & tag::LIVELY != 0) << lane;
            discs[lane] = records[row].disc;
            intents[lane] = records[row].intent;
            positions[lane] = records[row].disc.position;
        }
        *lively = lively_lanes as Lanes;
        for lane in rows.len()..LANES {
            discs[lane] = Disc { position: positions[0], ..filler };
            intents[lane] = Intent::default();
            positions[lane] = positions[0];
        }
        note_flows(discs, intents, clock.tick, &mut flows);
        // The rest are seldom pushed, and keep their tag, so that a wall is looked for then.
        if population.has_walls() && *lively != 0 {
            // The lanes that pad a block stand in for its first agent.
            let mut owners = [grid.row(rank); LANES];
            owners.iter_mut().zip(rows).for_each(|(owner, row)| *owner = row);
            tag_walls(population, &owners, positions, intents, clock.dt, discs);
        }
    }
    flows.close();
}

/// Only those count whom somebody who looks for a lane on this tick may sample.
#[inline(always)]
fn note_flows(discs: &[Disc; LANES], intents: &[Intent; LANES], tick: u32, flows: &mut FlowList) {
    let y = discs[0].position.y;
    if looks_far_at(tick, y - 2.0 * lanes::CELL) | looks_far_at(tick, y + 2.0 * lanes::CELL) {
        for (disc, intent) in discs.iter().zip(intents) {
            if disc.tag & tag::WALKING != 0 {
                flows.add(disc.position, intent.to_target);
            }
        }
    }
}
