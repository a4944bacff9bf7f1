//! The fog's part of a step.

use glam::IVec2;

use super::canvas::{Disc, Window};
use super::observers::{Observer, gather};
use super::occluders::{Occluders, Surroundings};
use super::shadows::{Beams, Caster};
use super::tiles::{Tile, add};
use super::{Fog, FogDef, Reveal};
use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::memory::{check_available, held};
use crate::exec::Executor;
use crate::terrain::Terrain;

/// Rows, and observers, in one piece of parallel work.
const ROW_CHUNK: usize = 2048;
const OBSERVER_CHUNK: usize = 256;
/// Cells to which the inside of a wall or a building is seen, from where it is seen.
const WALL_DEPTH: usize = 3;

#[derive(Default)]
pub struct Scratch {
    lists: Vec<Vec<Observer>>,
    jobs: Vec<Job>,
}

#[derive(Default)]
struct Job {
    /// For each group of its observers, a plane for the ground and one for the air.
    canvases: Vec<u64>,
    surroundings: Surroundings,
    disc: Disc,
    beams: Beams,
    previous: Vec<u64>,
}

impl Scratch {
    pub fn memory(&self) -> usize {
        let job = |job: &Job| held(&job.canvases) + job.surroundings.memory() + held(&job.previous);
        self.lists.iter().map(held).sum::<usize>() + self.jobs.iter().map(job).sum::<usize>()
    }
}

/// The runs of observers that share a canvas, each with its window.
fn groups(observers: &[Observer]) -> impl Iterator<Item = (&[Observer], Window)> {
    observers.chunk_by(|a, b| a.group() == b.group()).map(|group| {
        let (mut low, mut high) = (IVec2::MAX, IVec2::MIN);
        for observer in group {
            let reach = observer.radius as i32 + 1;
            low = low.min(observer.cell() - reach);
            high = high.max(observer.cell() + reach);
        }
        (group, Window::between(low, high))
    })
}

/// The runs of observers that stand side by side along X, and see equally far.
fn ranks(group: &[Observer]) -> impl Iterator<Item = &[Observer]> {
    group.chunk_by(|a, b| b.cell() == a.cell() + IVec2::X && a.radius == b.radius)
}

/// The observers of a group, with those on its rim first. They leave the rest of a crowd little to see.
fn rim_first(group: &[Observer]) -> impl Iterator<Item = &Observer> {
    let outer_rows = [group[0].cell().y, group[group.len() - 1].cell().y];
    let part = move |wants_rim: bool| {
        ranks(group).flat_map(move |rank| {
            let is_outer = outer_rows.contains(&rank[0].cell().y);
            let is_rim = move |place: usize| is_outer || place == 0 || place == rank.len() - 1;
            rank.iter().enumerate().filter(move |&(place, _)| is_rim(place) == wants_rim).map(|(_, observer)| observer)
        })
    };
    part(true).chain(part(false))
}

impl Job {
    fn run(&mut self, observers: &[Observer], occluders: &Occluders, def: &FogDef) {
        let Self { canvases, surroundings, disc, beams, previous } = self;
        canvases.clear();
        for (group, window) in groups(observers) {
            let start = canvases.len();
            canvases.resize(start + 2 * window.words(), 0);
            let (ground, air) = canvases[start..].split_at_mut(window.words());
            for rank in ranks(group) {
                window.fill_discs(air, [rank[0].cell(), rank[rank.len() - 1].cell()], disc.resize(rank[0].radius));
            }
            occluders.copy(window, surroundings);
            if !surroundings.has_walls.contains(&true) && surroundings.heights.is_empty() {
                ground.copy_from_slice(air);
                continue;
            }
            for observer in rim_first(group) {
                let (disc, target_height) = (disc.resize(observer.radius), def.target_height);
                let mut caster = Caster { observer, disc, window, surroundings, target_height, seen: ground };
                if caster.may_see_more() {
                    caster.cast(beams);
                }
            }
            for _ in 0..WALL_DEPTH {
                previous.clear();
                previous.extend_from_slice(ground);
                light_walls(window, surroundings, previous, air, ground);
            }
        }
    }
}

/// Adds the cells in range that are shut on all sides, and lie beside one that was `seen`.
fn light_walls(window: Window, surroundings: &Surroundings, seen: &[u64], in_range: &[u64], ground: &mut [u64]) {
    // The first and the last row of a window are never in range.
    for at in (0..ground.len()).filter(|&at| surroundings.shut[0][at] & in_range[at] != 0) {
        let beside = window.shifted_right(seen, at) | window.shifted_left(seen, at) | seen[at - 1] | seen[at + 1];
        ground[at] |= surroundings.solid(window, at) & in_range[at] & beside;
    }
}

impl Fog {
    pub fn advance(&mut self, agents: &Agents, terrain: &Terrain, clock: Clock, exec: &Executor) {
        let Some(def) = self.rules.def else { return };
        if self.rules.ticks_left == 0 {
            self.rules.ticks_left = clock.ticks(def.interval).max(1);
            self.note_observers(agents, terrain, &def, exec);
        }
        let share = self.pending.len().div_ceil(self.rules.ticks_left as usize);
        self.cast(self.pending.len() - share, terrain, &def, exec);
        self.rules.ticks_left -= 1;
        if self.rules.ticks_left == 0 {
            self.tiles.publish();
            self.rules.reveals.retain(|reveal| reveal.until > clock.tick);
            self.add_up_reveals(&def);
            for index in 0..self.rules.reveals.len() {
                let reveal = self.rules.reveals[index];
                self.draw_reveal(&reveal, &def, true);
            }
        }
    }

    fn note_observers(&mut self, agents: &Agents, terrain: &Terrain, def: &FogDef, exec: &Executor) {
        let (rows, lists) = (agents.bodies().len(), &mut self.scratch.lists);
        lists.resize_with(rows.div_ceil(ROW_CHUNK), Vec::new);
        exec.for_light_work(rows).parallel_for(lists.iter_mut().enumerate(), |(chunk, list)| {
            gather(agents, chunk * ROW_CHUNK..rows.min((chunk + 1) * ROW_CHUNK), def, terrain, list);
        });
        lists.iter_mut().for_each(|list| self.pending.append(list));
    }

    /// Casts the pending observers from the place `first` on.
    fn cast(&mut self, first: usize, terrain: &Terrain, def: &FogDef, exec: &Executor) {
        let Self { pending, occluders, tiles, scratch: Scratch { jobs, .. }, .. } = self;
        let chunks = pending[first..].chunks(OBSERVER_CHUNK);
        occluders.prepare(chunks.clone().flat_map(groups).map(|(_, window)| window), def, terrain, exec);
        jobs.resize_with(jobs.len().max(chunks.len()), Job::default);
        let occluders = &*occluders;
        exec.parallel_for(chunks.clone().zip(jobs.iter_mut()), |(observers, job)| job.run(observers, occluders, def));
        for (observers, job) in chunks.zip(jobs.iter()) {
            let mut rest = &job.canvases[..];
            for (group, window) in groups(observers) {
                let (ground, air) = rest[..2 * window.words()].split_at(window.words());
                for piece in window.pieces().filter(|piece| !is_blank(&air[piece.in_window.clone()])) {
                    let next = &mut tiles.get_or_add((group[0].team, piece.tile)).next;
                    add(&mut next.ground[piece.in_tile.clone()], &ground[piece.in_window.clone()]);
                    add(&mut next.air[piece.in_tile], &air[piece.in_window]);
                }
                rest = &rest[2 * window.words()..];
            }
        }
        pending.truncate(first);
    }

    /// Refuses a reveal whose canvas and new tiles would not fit. The largest take some 50 MB.
    pub(super) fn check_memory_for(&self, reveal: &Reveal, def: &FogDef) -> Result<()> {
        let (center, radius) = (def.cell_at(reveal.center), (reveal.radius / def.cell_size) as i32);
        let window = Window::between(center - radius, center + radius);
        let new_tiles = window.pieces().filter(|piece| self.tiles.get((reveal.team, piece.tile)).is_none()).count();
        check_available("the reveal", window.words() * size_of::<u64>() + new_tiles * size_of::<Tile>())
    }

    /// Marks a reveal's circle as explored and, if it `is_seen`, as seen until the cycle ends.
    pub(super) fn draw_reveal(&mut self, reveal: &Reveal, def: &FogDef, is_seen: bool) {
        let (center, radius) = (def.cell_at(reveal.center), reveal.radius / def.cell_size);
        let window = Window::between(center - radius as i32, center + radius as i32);
        let jobs = &mut self.scratch.jobs;
        jobs.resize_with(jobs.len().max(1), Job::default);
        let Job { canvases: disc, disc: shape, .. } = &mut jobs[0];
        disc.clear();
        disc.resize(window.words(), 0);
        window.fill_discs(disc, [center; 2], shape.resize(radius));
        for piece in window.pieces().filter(|piece| !is_blank(&disc[piece.in_window.clone()])) {
            let (tile, rows) = (self.tiles.get_or_add((reveal.team, piece.tile)), &disc[piece.in_window]);
            add(&mut tile.explored[piece.in_tile.clone()], rows);
            if is_seen {
                add(&mut tile.shown.ground[piece.in_tile.clone()], rows);
                add(&mut tile.shown.air[piece.in_tile], rows);
            }
        }
    }
}

fn is_blank(words: &[u64]) -> bool {
    words.iter().all(|&word| word == 0)
}
