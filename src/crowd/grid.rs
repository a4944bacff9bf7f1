//! Points sorted by size, then into strips along X, so that the points near any place are a few runs of that order.
//!
//! Each size tier has strips of its own height, which is why a few giants do not coarsen the soldiers' grid. Nothing
//! is stored for empty space.

use std::ops::Range;

use super::LOOKAHEAD;
use super::buckets::{Buckets, INDEX_BITS, index_of};
use super::simd::Quad;
use super::tier::{Census, GHOST_TIER, Point, Size, TIERS, Tier};
use crate::base::memory::{held, scratch};
use crate::exec::Executor;

const CHUNK: usize = 2048;

/// What a build needs for each point, and only while it lasts.
pub type Scratch = [Quad; 2];

#[derive(Default)]
pub struct Grid {
    /// One for each chunk of points.
    censuses: Vec<[Census; TIERS]>,
    tiers: [Tier; TIERS],
    /// The tiers that hold points and can be searched.
    solid_tiers: Vec<Tier>,
    /// The strips from here on are the ghosts'.
    solid_strips: u64,
    /// Those of any point's [`Size`].
    specials: u8,
    /// A cell's key is `strip * columns + column`.
    columns: u64,
    buckets: Buckets,
}

impl Grid {
    /// Sorts the point of each of `indices`, which ascend, and tells `placed` each index with its rank. `point` is also
    /// told an index that it will soon be asked for. `room` is the most points that later builds are likely to have.
    pub fn build(
        &mut self,
        indices: &[u32],
        point: impl Fn(usize, usize) -> Point + Sync,
        placed: impl Fn(usize, u32) + Sync,
        (space, room): (&mut [Scratch], usize),
        exec: &Executor,
    ) {
        let (points, entries) = space[..indices.len()].as_flattened_mut().split_at_mut(indices.len());
        let points: &mut [Point] = bytemuck::cast_slice_mut(points);
        let (entries, spare) = bytemuck::cast_slice_mut(entries).split_at_mut(indices.len());
        let chunk_count = indices.len().div_ceil(CHUNK);
        let censuses = scratch(&mut self.censuses, chunk_count, room.div_ceil(CHUNK));
        let chunks = points.chunks_mut(CHUNK).zip(indices.chunks(CHUNK)).zip(censuses);
        exec.parallel_for(chunks, |((points, indices), census)| {
            let later = |at: usize| indices[(at + LOOKAHEAD).min(indices.len() - 1)] as usize;
            points
                .iter_mut()
                .zip(indices)
                .enumerate()
                .for_each(|(at, (to, &index))| *to = point(index as usize, later(at)));
            *census = Census::take(points);
        });
        let keys = self.lay_out(chunk_count);
        self.find_keys(points, indices, entries, exec);
        self.buckets.sort((entries, spare), keys, room, placed, exec);
    }

    /// Measures the tiers, and returns the number of possible keys.
    fn lay_out(&mut self, chunks: usize) -> u64 {
        let mut strips = 0;
        (self.specials, self.columns, self.solid_strips) = (0, 1, 0);
        self.solid_tiers.clear();
        for (index, tier) in self.tiers.iter_mut().enumerate() {
            let census = self.censuses[..chunks].iter().map(|tiers| tiers[index]).fold(Census::default(), Census::and);
            if census.count > 0 {
                *tier = Tier::new(census, strips);
                let (strip, column) = tier.last_cell();
                // An odd width keeps the cells of one column from falling into one set of the cache.
                (strips, self.columns) = (strip + 1, self.columns.max((column + 1) | 1));
                self.specials |= census.specials;
                if index != GHOST_TIER {
                    self.solid_tiers.push(*tier);
                    self.solid_strips = strips;
                }
            }
        }
        strips * self.columns
    }

    fn find_keys(&self, points: &[Point], indices: &[u32], entries: &mut [u64], exec: &Executor) {
        let (tiers, columns) = (&self.tiers, self.columns);
        let chunks = entries.chunks_mut(CHUNK).zip(points.chunks(CHUNK).zip(indices.chunks(CHUNK)));
        exec.parallel_for(chunks, |(entries, (points, indices))| {
            for ((entry, point), &index) in entries.iter_mut().zip(points).zip(indices) {
                let (strip, column) = tiers[point.size.tier()].cell(point.position);
                *entry = (strip * columns + column) << INDEX_BITS | u64::from(index);
            }
        });
    }

    pub fn clear(&mut self) {
        self.buckets.clear();
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.buckets.entries().len()
    }

    pub fn memory(&self) -> usize {
        held(&self.censuses) + self.buckets.memory()
    }

    pub fn has_specials(&self) -> bool {
        self.specials != 0
    }

    #[inline(always)]
    pub fn has_rules(&self) -> bool {
        self.specials & Size::RULES != 0
    }

    /// The index of the point at `rank` in the sorted order.
    #[inline(always)]
    pub fn index(&self, rank: usize) -> usize {
        index_of(self.buckets.entries()[rank])
    }

    /// The same for those of `ranks` that there are.
    #[inline(always)]
    pub fn indices(&self, ranks: Range<usize>) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        let entries = self.buckets.entries();
        entries[ranks.start.min(entries.len())..ranks.end.min(entries.len())].iter().map(|&entry| index_of(entry))
    }

    /// The tier of the first of `ranks`, unless it is a ghost, and how many of them share its strip.
    #[inline(always)]
    pub fn strip_of(&self, ranks: Range<usize>) -> Option<(&Tier, usize)> {
        let entries = &self.buckets.entries()[ranks];
        let strip = (entries[0] >> INDEX_BITS) / self.columns;
        let tier =
            self.solid_tiers.iter().rfind(|tier| tier.first_strip <= strip).filter(|_| strip < self.solid_strips)?;
        let end = ((strip + 1) * self.columns) << INDEX_BITS;
        Some((tier, entries.iter().rposition(|&entry| entry < end)? + 1))
    }

    #[inline(always)]
    pub fn solid_tiers(&self) -> &[Tier] {
        &self.solid_tiers
    }

    /// The ranks in some columns of a strip.
    #[inline(always)]
    pub fn run(&self, strip: u64, columns: &Range<u64>) -> Range<usize> {
        let base = strip * self.columns;
        self.buckets.first_rank(base + columns.start)..self.buckets.first_rank(base + columns.end)
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::draw;

    impl Grid {
        /// The indices of all points whose circles may touch the box, and of some more.
        fn near(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + '_ {
            let ranks = self.solid_tiers.iter().flat_map(move |tier| {
                let (strips, columns) = tier.cells(low - tier.max_extent, high + tier.max_extent);
                strips.flat_map(move |strip| self.run(strip, &columns))
            });
            ranks.map(|rank| self.index(rank))
        }
    }

    #[test]
    fn finds_every_circle_that_touches_a_box_once() {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let spreads = [(0, 10.0), (1, 10.0), (50, 500.0), (3000, 4000.0), (3000, 2e6)];
        let camps = [(3000, 4000.0, 1e4), (3000, 4000.0, 1.9e6)];
        for (count, half, apart) in spreads.map(|(count, half)| (count, half, 0.0)).into_iter().chain(camps) {
            let mut point = |index: usize| {
                let camp = if index.is_multiple_of(2) { apart } else { -apart };
                let position = Vec2::new(between(-half, half), between(-half, half)) + camp;
                Point { position, size: Size::new(between(1.0, 30.0) * between(1.0, 20.0), 0, 0) }
            };
            let points: Vec<Point> = (0..count).map(&mut point).collect();
            let mut grid = Grid::default();
            let indices: Vec<u32> = (0..count as u32).collect();
            let space = (&mut vec![Scratch::default(); count][..], count);
            grid.build(&indices, |index, _| points[index], |_, _| {}, space, &Executor::default());
            for probe in (0..50).map(point) {
                let (low, high) = (probe.position, probe.position + half / 8.0);
                let touches = |&index: &usize| {
                    let Point { position, size } = points[index];
                    position.distance(position.clamp(low, high)) < size.extent
                };
                let mut found: Vec<usize> = grid.near(low, high).filter(touches).collect();
                found.sort_unstable();
                assert_eq!(found, (0..count).filter(touches).collect::<Vec<_>>());
            }
        }
    }
}
