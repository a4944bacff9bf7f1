//! The crowd kernels: neighbour search, avoidance and collision, written once over SIMD lanes.
//!
//! Nothing here outlives a tick. Each pass reads what the last one wrote and writes its own blocks only. A large crowd
//! does not fit any cache, so the passes read memory in order wherever they can, and take over each other's arrays.
//! An agent's part lies about equally far along in each of those, so a thread keeps its memory from pass to pass.

mod avoid;
mod bands;
mod block;
mod buckets;
mod coasting;
mod collide;
mod gait;
mod gather;
mod grid;
mod lanes;
mod outcome;
mod pair;
mod passes;
mod rank_set;
mod record;
mod scatter;
mod search;
mod shuffle;
mod simd;
mod tier;
mod walls;

use std::sync::atomic::{AtomicU32, Ordering};

use fearless_simd::Level;
use glam::Vec2;

use block::Sorted;
pub use coasting::LEAST_TICK_RATE;
use collide::Contacts;
use gather::Gathered;
use grid::{Entrance, Grid};
use lanes::Flows;
pub use outcome::Outcome;
use passes::{Need, Passes};
use rank_set::{Lanes, RankSet};
pub use record::{Disc, Ellipse, Gait, Intent, Record, Rules, manner, tag};
pub use simd::LANES;
pub use tier::Size;
use tier::{Census, TIERS};

use crate::base::clock::Clock;
use crate::base::math::count_bits;
use crate::base::memory::{held, scratch};
use crate::base::short_list::ShortList;
use crate::base::stopwatch::Stopwatch;
use crate::exec::{Executor, prefetch, staggered};

/// Agents in one piece of parallel work.
const CHUNK: usize = 1024;
/// Agents are fetched this many ahead, since the CPU stops doing so at the end of every page.
const AHEAD: usize = 28;

/// What the crowd asks about the agents, by row, and about the ground.
pub trait Population: Sync {
    /// More than any row. It changes seldom, so that arrays of this size seldom grow.
    fn capacity(&self) -> usize;
    /// By kind.
    fn gaits(&self) -> &[Gait];
    /// Says that the agent will soon be described.
    fn prefetch(&self, row: usize);
    /// It is asked in the order of rows, and writes in place: a copy would wait for all the small stores before it.
    fn describe(&self, row: usize, record: &mut Record) -> &Size;
    fn rules(&self, row: usize) -> Rules;
    /// A number that stays with the agent, and is near those of the agents that were spawned with it.
    fn slot(&self, row: usize) -> u32;
    /// Whether two agents refuse to be shoved by each other.
    fn block(&self, rows: [usize; 2]) -> bool;
    /// For each team, a bit for each of the first 32 teams whose agents it blocks, their own attitudes aside.
    fn foes(&self) -> &[u32];
    fn has_walls(&self) -> bool;
    /// For each agent, at most the distance from its point to the nearest of its walls within `reach`. None if there
    /// is no such wall.
    fn clearances(&self, rows: &[usize; LANES], points: &[Vec2; LANES], reach: f32) -> Option<[f32; LANES]>;
    /// As much of the agent's way to `to` as walls allow.
    fn slide(&self, row: usize, disc: &Disc, to: Vec2) -> Vec2;
}

/// The memory of the passes, kept from tick to tick so that a steady step allocates nothing.
#[derive(Default)]
pub struct Crowd {
    grid: Grid,
    /// One for each chunk of rows.
    censuses: Vec<[Census; TIERS]>,
    /// The rank of each row that took part.
    ranks: Vec<AtomicU32>,
    /// By row. Once they are gathered, the blocks' contacts take their place.
    records: Vec<Record>,
    /// The contacts of a chunk start every so many blocks, which spreads them over all the records.
    contact_stride: usize,
    /// By rank.
    discs: Vec<Disc>,
    /// By rank: the intents, and at last the outcomes.
    intents: Vec<Intent>,
    /// The sort's scratch space, and then points by rank.
    positions: [Vec<u64>; 2],
    needs: Vec<Need>,
    /// By block: first those who are lively, and at last those whom the tick has moved.
    marks: Vec<Lanes>,
    flows: Flows,
}

impl Crowd {
    /// Moves the agents whose bits are set in `rows` by one tick.
    pub fn advance(
        &mut self,
        rows: &[u64],
        population: &impl Population,
        clock: Clock,
        level: Level,
        exec: &Executor,
        watch: &mut Stopwatch,
    ) {
        let len = count_bits(rows);
        let (light, exec) = (exec.for_light_work(len), exec.for_crowd(len));
        self.make_room(population.capacity().next_multiple_of(LANES));
        if len == 0 {
            return self.clear();
        }
        self.describe(rows, population, light);
        watch.begin("sort");
        self.sort(len, light);

        watch.begin("gather");
        self.contact_stride = CHUNK.max(self.records.len().min(64 * rows.len()) / len.div_ceil(CHUNK)) / LANES;
        let Self { grid, records, contact_stride, discs, intents, positions, needs, marks, flows, .. } = self;
        let [positions, spare_positions] = positions.each_mut().map(|points| bytemuck::cast_slice_mut(points));
        let count = len.next_multiple_of(LANES);
        let (discs, intents) = (&mut discs[..count], &mut intents[..count]);
        // Nobody has a new position yet, so that array can hold the flows.
        let gathered =
            Gathered { discs, intents, positions, flows: spare_positions, lively: &mut marks[..count / LANES] };
        gather::gather(grid, records, population, clock, gathered, light);
        flows.add_up(spare_positions[..count].chunks(CHUNK), count, records.len());

        watch.begin("avoid");
        let (gaits, foes) = (population.gaits(), population.foes());
        let crowd = Sorted { grid, discs, lively: RankSet(marks), flows, gaits, foes, population, clock };
        let mut passes = Passes {
            intents: intents.as_chunks_mut().0,
            contacts: bytemuck::cast_slice_mut(records),
            contact_stride: *contact_stride,
            needs: &mut needs[..count / LANES],
            positions,
            spare_positions,
            level,
        };
        passes.avoid(&crowd, exec);
        watch.begin("collide");
        passes.collide(&crowd, exec);
        passes.conclude(clock, marks, exec);
    }

    fn make_room(&mut self, room: usize) {
        self.ranks.reserve_exact(room.saturating_sub(self.ranks.len()));
        self.ranks.resize_with(room.max(self.ranks.len()), AtomicU32::default);
        scratch(&mut self.records, room, room);
        scratch(&mut self.discs, room, room);
        scratch(&mut self.intents, room, room);
        scratch(&mut self.needs, room / LANES, room / LANES);
        scratch(&mut self.marks, room / LANES + rank_set::PADDING, room / LANES + rank_set::PADDING);
        for positions in &mut self.positions {
            scratch(positions, room + search::PADDING, room + search::PADDING);
        }
    }

    /// Writes each agent's record, and enters it for the sort.
    fn describe(&mut self, rows: &[u64], population: &impl Population, exec: &Executor) {
        let chunk_count = rows.len().div_ceil(CHUNK / 64);
        self.censuses.reserve_exact(self.records.len().div_ceil(CHUNK).saturating_sub(self.censuses.len()));
        self.censuses.resize(chunk_count, Default::default());
        let mut entries = &mut self.positions[0][..];
        let chunks = rows.chunks(CHUNK / 64).zip(self.records.chunks_mut(CHUNK)).zip(&mut self.censuses).enumerate();
        let chunks = chunks.map(|(chunk, ((rows, records), census))| {
            (chunk * CHUNK, rows, records, entries.split_off_mut(..count_bits(rows)).unwrap_or_default(), census)
        });
        exec.parallel_for(chunks, |(first_row, rows, records, entries, census)| {
            let mut list = ShortList::<CHUNK>::new();
            (first_row..).step_by(64).zip(rows).for_each(|(first, &set)| list.push_set(first, set));
            describe_chunk(list.as_slice(), population, records, Entrance::new(entries, census));
        });
    }

    fn sort(&mut self, count: usize, exec: &Executor) {
        let [entries, spare] = self.positions.each_mut().map(|scratch| &mut scratch[..count]);
        let place = |row: usize, rank| self.ranks[row].store(rank, Ordering::Relaxed);
        self.grid.build(entries, spare, &self.censuses, self.records.len(), place, exec);
    }

    /// A tick in which nobody takes part.
    pub fn clear(&mut self) {
        self.grid.clear();
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let Self { grid, censuses, ranks, records, discs, intents, positions, needs, marks, flows, contact_stride: _ } =
            self;
        let by_agent =
            held(ranks) + held(records) + held(discs) + held(intents) + positions.iter().map(held).sum::<usize>();
        by_agent + held(censuses) + held(needs) + held(marks) + grid.memory() + flows.memory()
    }

    #[inline(always)]
    fn rank(&self, row: usize) -> usize {
        self.ranks[row].load(Ordering::Relaxed) as usize
    }

    /// What the last tick did to `row`, which must have taken part.
    #[inline(always)]
    pub fn outcome(&self, row: usize) -> &Outcome {
        bytemuck::cast_ref(&self.intents[self.rank(row)])
    }

    /// Whether the last tick has moved `row`, which must have taken part.
    #[inline(always)]
    pub fn has_moved(&self, row: usize) -> bool {
        RankSet(&self.marks).contains(self.rank(row))
    }

    /// Says that the `outcome` of `row` will soon be asked for.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        prefetch(&self.intents, self.rank(row));
    }

    /// The rows that were in touch with `row` in the last tick, or nearly so.
    pub fn contacts(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        self.ranks_in_touch(row).map(|rank| self.grid.row(rank))
    }

    fn ranks_in_touch(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        let rank = (row < self.ranks.len()).then(|| self.rank(row));
        let rank = rank.filter(|&rank| rank < self.grid.len() && self.grid.row(rank) == row);
        let blocks: &[Contacts] = if rank.is_some() { bytemuck::cast_slice(&self.records) } else { &[] };
        let block_of = |rank: usize| rank / CHUNK * self.contact_stride + rank % CHUNK / LANES;
        rank.into_iter().flat_map(move |rank| blocks[block_of(rank)].of_lane(rank % LANES))
    }
}

#[inline(never)]
fn describe_chunk(rows: &[u32], population: &impl Population, records: &mut [Record], mut entrance: Entrance) {
    for [later, row] in staggered(rows, AHEAD) {
        if let Some(&later) = later {
            population.prefetch(later as usize);
            prefetch(records, later as usize % CHUNK);
        }
        let Some(&row) = row else { continue };
        let record = &mut records[row as usize % CHUNK];
        let size = population.describe(row as usize, record);
        entrance.enter(row as usize, record.disc.position, size);
    }
}
