//! The crowd kernels: neighbour search, avoidance and collision, written once over SIMD lanes.
//!
//! Nothing here outlives a tick. Each pass reads what the last one wrote and writes its own blocks only.

mod avoid;
mod beat;
mod block;
mod body;
mod buckets;
mod collide;
mod gait;
mod gather;
mod grid;
mod intents;
mod outcome;
mod pair;
mod passes;
mod scatter;
mod search;
mod simd;
mod streams;
mod tier;
mod walls;

use std::sync::atomic::{AtomicU32, Ordering};

use fearless_simd::Level;
use glam::Vec2;

use block::Crowded;
pub use body::{Body, Intent, Outline, tag};
use body::{Seen, Shape};
use grid::Grid;
pub use outcome::Outcome;
use passes::Passes;
pub use simd::LANES;
use streams::Streams;
pub use tier::{Point, Size};

use crate::base::clock::Clock;
use crate::base::memory::{held, scratch};
use crate::base::stopwatch::Stopwatch;
use crate::exec::{Executor, prefetch};

/// Agents in one piece of parallel work.
const CHUNK: usize = 512;
/// Slots and ranks are in unrelated orders, so passes between them ask for memory this many agents early.
pub const LOOKAHEAD: usize = 16;

/// What the crowd asks about the agents, by slot, and about the ground.
pub trait Population: Sync {
    /// More than any slot. It changes seldom, so that arrays of this size seldom grow.
    fn capacity(&self) -> usize;
    fn point(&self, slot: usize) -> Point;
    /// These say that `body` or `intent` will soon be asked for.
    fn prefetch_body(&self, slot: usize);
    fn prefetch_intent(&self, slot: usize);
    /// Its tag says nothing of walls yet.
    fn body(&self, slot: usize) -> Body;
    fn intent(&self, slot: usize) -> Intent;
    /// Of a walker.
    fn way_left(&self, slot: usize) -> f32;
    fn outline(&self, slot: usize) -> Outline;
    /// Whether two agents with these tags refuse to be shoved by each other.
    fn block(&self, slots: [u32; 2], tags: [u32; 2]) -> bool;
    /// Whether agents of one team may block each other.
    fn has_infighting(&self) -> bool;
    fn has_walls(&self) -> bool;
    /// The farthest that the agent moves in a tick, or 0 if walls are nothing to it.
    fn step_among_walls(&self, slot: usize) -> f32;
    /// For each point, at most its distance from its agent's nearest wall within `reach`. None if there is none.
    fn clearances(&self, points: &[Vec2; LANES], slots: &[usize; LANES], reach: f32) -> Option<[f32; LANES]>;
    /// As much of the way from `from` to `to` as walls allow.
    fn slide(&self, slot: usize, from: Vec2, to: Vec2, radius: f32) -> Vec2;
}

/// The memory of the passes, kept from tick to tick so that a steady step allocates nothing.
#[derive(Default)]
pub struct Crowd {
    grid: Grid,
    /// The rank of each slot that took part.
    ranks: Vec<AtomicU32>,
    /// The sort's scratch space, then what neighbours see, and at last the outcomes.
    records: Vec<Seen>,
    shapes: Vec<Shape>,
    streams: Streams,
    passes: Passes,
}

impl Crowd {
    /// Moves the agents in `slots`, which ascend, by one tick.
    pub fn advance(
        &mut self,
        slots: &[u32],
        population: &impl Population,
        clock: Clock,
        level: Level,
        exec: &Executor,
        watch: &mut Stopwatch,
    ) {
        let Self { grid, ranks, records, shapes, streams, passes } = self;
        let light = exec.for_light_work(slots.len());
        let [count, room] = [slots.len(), population.capacity()].map(|count| count.next_multiple_of(LANES));
        ranks.reserve_exact(room.saturating_sub(ranks.len()));
        ranks.resize_with(room, AtomicU32::default);
        let (ranks, seen) = (&ranks[..], scratch(records, count, room));
        let place = |slot: usize, rank| ranks[slot].store(rank, Ordering::Relaxed);
        let point = |slot: usize, later: usize| {
            population.prefetch_body(later);
            population.point(slot)
        };
        grid.build(slots, point, place, (seen, room), light);
        watch.lap("sort");

        let shapes = scratch(shapes, if grid.has_specials() { count } else { 0 }, room);
        // Nobody has a new position yet, so that array can hold the flows.
        let flows = passes.prepare(count, room);
        gather::gather(grid, population, clock.tick, (seen, shapes, flows), light);
        streams.survey(flows, room);
        watch.lap("gather");

        let has_infighting = population.has_infighting();
        let crowd = Crowded { grid, seen, shapes, streams, population, has_infighting, clock };
        passes.avoid(&crowd, population, level, exec);
        watch.lap("avoid");
        passes.collide(Some(&crowd), level, exec);
        passes.conclude(seen, clock, level, exec);
        watch.lap("collide");
    }

    /// A tick in which nobody takes part.
    pub fn clear(&mut self) {
        self.grid.clear();
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let Self { grid, ranks, records, shapes, streams, passes } = self;
        held(ranks) + held(records) + held(shapes) + grid.memory() + streams.memory() + passes.memory()
    }

    #[inline(always)]
    fn rank(&self, slot: usize) -> usize {
        self.ranks[slot].load(Ordering::Relaxed) as usize
    }

    /// What the last tick did to `slot`, which must have taken part.
    #[inline(always)]
    pub fn outcome(&self, slot: usize) -> &Outcome {
        bytemuck::cast_ref(&self.records[self.rank(slot)])
    }

    /// Says that the `outcome` of `slot` will soon be asked for.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        prefetch(&self.records, self.rank(slot));
    }

    /// The slots that were in touch with `slot` in the last tick, or nearly so.
    pub fn contacts(&self, slot: usize) -> impl Iterator<Item = usize> + '_ {
        let rank = (slot < self.ranks.len()).then(|| self.rank(slot));
        let rank = rank.filter(|&rank| rank < self.grid.len() && self.grid.index(rank) == slot);
        let ranks = rank.into_iter().flat_map(|rank| self.passes.contacts[rank / LANES].of_lane(rank % LANES));
        ranks.map(|rank| self.grid.index(rank))
    }
}
