//! Agents sorted by size, then into strips along X, so that those near any place are a few runs of that order.
//!
//! Each size tier has strips of its own height, which is why a few giants do not coarsen the soldiers' grid. Nothing
//! is stored for empty space.

use std::ops::Range;

use glam::Vec2;

use super::buckets::{Buckets, index_of};
use super::tier::{Census, Size, TIERS, Tier};
use crate::base::id::INDEX_BITS;
use crate::base::memory::held;
use crate::exec::Executor;

/// Enters some agents for the next build.
pub struct Entrance<'a> {
    entries: std::slice::IterMut<'a, u64>,
    census: &'a mut [Census; TIERS],
}

impl<'a> Entrance<'a> {
    pub fn new(entries: &'a mut [u64], census: &'a mut [Census; TIERS]) -> Self {
        *census = Default::default();
        Self { entries: entries.iter_mut(), census }
    }

    /// The rows must fill the entries. Their order breaks ties within a cell.
    #[inline(always)]
    pub fn enter(&mut self, row: usize, position: Vec2, size: &Size) {
        Census::add(self.census, position, size);
        if let Some(entry) = self.entries.next() {
            *entry = size.cell(position) << INDEX_BITS | row as u64;
        }
    }
}

#[derive(Default)]
pub struct Grid {
    tiers: [Tier; TIERS],
    /// The tiers that hold agents and can be searched.
    solid_tiers: Vec<Tier>,
    buckets: Buckets,
}

impl Grid {
    /// Sorts the `entries` that [entrances](Entrance) filled, and tells `placed` each row with its rank. `spare` is as
    /// long. `room` is the most entries that later builds are likely to have.
    pub fn build(
        &mut self,
        entries: &mut [u64],
        spare: &mut [u64],
        censuses: &[[Census; TIERS]],
        room: usize,
        placed: impl Fn(usize, u32) + Sync,
        exec: &Executor,
    ) {
        let keys = self.lay_out(censuses);
        let key_of = |cell| Tier::key_of(cell, &self.tiers);
        self.buckets.sort((entries, spare), (key_of, keys), room, placed, exec);
        self.solid_tiers.iter_mut().for_each(|tier| tier.end_rank = self.buckets.first_rank(tier.end_key));
    }

    /// Measures the tiers, and returns the number of possible keys.
    fn lay_out(&mut self, censuses: &[[Census; TIERS]]) -> u64 {
        let mut keys = 0;
        self.solid_tiers.clear();
        self.solid_tiers.reserve(TIERS);
        for (index, tier) in self.tiers.iter_mut().enumerate() {
            let census = censuses.iter().map(|tiers| tiers[index]).fold(Census::default(), Census::and);
            if !census.is_empty() {
                *tier = Tier::new(index, census, keys);
                keys = tier.end_key;
                self.solid_tiers.extend(Some(*tier).filter(|tier| !tier.is_of_ghosts));
            }
        }
        keys
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.buckets.entries().len()
    }

    pub fn memory(&self) -> usize {
        held(&self.solid_tiers) + self.buckets.memory()
    }

    /// The row of the agent at `rank` in the sorted order.
    #[inline(always)]
    pub fn row(&self, rank: usize) -> usize {
        index_of(self.buckets.entries()[rank])
    }

    /// The same for those of `ranks` that there are.
    #[inline(always)]
    pub fn rows(&self, ranks: Range<usize>) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        let entries = self.buckets.entries();
        entries[ranks.start.min(entries.len())..ranks.end.min(entries.len())].iter().map(|&entry| index_of(entry))
    }

    /// The tier of the agent at `rank`, unless that is a ghost.
    #[inline(always)]
    pub fn tier_of(&self, rank: usize) -> Option<&Tier> {
        self.solid_tiers.iter().find(|tier| rank < tier.end_rank)
    }

    #[inline(always)]
    pub fn solid_tiers(&self) -> &[Tier] {
        &self.solid_tiers
    }

    /// The ranks of a tier that lie from `low` to `high` along Y, and some more, if they are at most so `many`. Says that
    /// [runs](Self::run) among them will soon be asked for.
    pub fn warm(&self, tier: &Tier, [low, high]: [f32; 2], many: usize) -> Range<usize> {
        let (strips, columns) = tier.cells(Vec2::new(f32::MIN, low), Vec2::new(f32::MAX, high));
        if strips.is_empty() {
            return 0..0;
        }
        let keys = tier.key(strips.start, columns.start)..tier.key(strips.end - 1, columns.end);
        let ranks = self.buckets.first_rank(keys.start)..self.buckets.first_rank(keys.end);
        if ranks.len() > many {
            return 0..0;
        }
        self.buckets.warm(keys, ranks.clone());
        ranks
    }

    /// The ranks in some columns of a strip.
    #[inline(always)]
    pub fn run(&self, tier: &Tier, strip: u64, columns: &Range<u64>) -> Range<usize> {
        self.buckets.first_rank(tier.key(strip, columns.start))..self.buckets.first_rank(tier.key(strip, columns.end))
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::draw;

    fn grid_of(circles: &[(Vec2, f32)]) -> Grid {
        let (mut entries, mut census) = (vec![0; circles.len()], Default::default());
        let mut entrance = Entrance::new(&mut entries, &mut census);
        for (row, &(centre, extent)) in circles.iter().enumerate() {
            entrance.enter(row, centre, &Size::new(extent, 0.0, [0.0, 1.0], row % 5 == 0));
        }
        let (mut grid, mut spare) = (Grid::default(), entries.clone());
        grid.build(&mut entries, &mut spare, &[census], circles.len(), |_, _| {}, &Executor::default());
        grid
    }

    /// The rows of all circles that may touch the box, and of some more.
    fn near(grid: &Grid, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
        let ranks = grid.solid_tiers.iter().flat_map(move |tier| {
            let (strips, columns) = tier.cells(low - tier.max_extent, high + tier.max_extent);
            strips.flat_map(move |strip| grid.run(tier, strip, &columns))
        });
        ranks.map(|rank| grid.row(rank))
    }

    #[test]
    fn finds_every_circle_that_touches_a_box_once() {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let spreads = [(0, 10.0), (1, 10.0), (50, 500.0), (3000, 4000.0), (3000, 2e6)];
        let camps = [(3000, 4000.0, 1e4), (3000, 4000.0, 1.9e6)];
        for (count, half, apart) in spreads.map(|(count, half)| (count, half, 0.0)).into_iter().chain(camps) {
            let mut circle = |row: usize| {
                let camp = if row.is_multiple_of(2) { apart } else { -apart };
                let centre = Vec2::new(between(-half, half), between(-half, half)) + camp;
                (centre, between(1.0, 30.0) * between(1.0, 20.0))
            };
            let circles: Vec<(Vec2, f32)> = (0..count).map(&mut circle).collect();
            let grid = grid_of(&circles);
            for (low, _) in (0..50).map(circle) {
                let high = low + half / 8.0;
                let touches = |&row: &usize| circles[row].0.distance(circles[row].0.clamp(low, high)) < circles[row].1;
                let mut found: Vec<usize> = near(&grid, low, high).filter(touches).collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(touches).collect::<Vec<_>>());
            }
        }
    }
}
