//! A coarse bitmap of the ground that some circles cover. It errs only toward more.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::Vec2;

use crate::base::math::ROUNDER;
use crate::base::memory::held;

const TILE: f32 = 256.0;
/// The least and the most tiles along each side, after which they wrap around.
const SIDES: [usize; 2] = [64, 1024];
/// Most circles mark and test only the tile of their centre, since a mark covers the tiles around it too. That is enough
/// for a marked radius and a tested radius of up to these.
const FREE_MARKED: f32 = TILE - FREE_TESTED;
const FREE_TESTED: f32 = 56.0;

#[derive(Default)]
struct Tile {
    is_marked: AtomicBool,
    is_covered: AtomicBool,
}

#[derive(Default)]
pub struct Tiles {
    tiles: Vec<Tile>,
}

/// The tiles, for any number of threads to mark or to test.
#[derive(Clone, Copy)]
pub struct Cover<'a> {
    /// A power of two.
    side: u32,
    tiles: &'a [Tile],
}

impl Tiles {
    /// Covers nothing, on about as much ground as so many `agents` spread over.
    pub fn clear(&mut self, agents: usize) -> Cover<'_> {
        let side = (agents.isqrt() * 3 / 4).clamp(SIDES[0], SIDES[1]).next_power_of_two();
        self.tiles.clear();
        self.tiles.resize_with(side * side, Tile::default);
        Cover { side: side as u32, tiles: &self.tiles }
    }

    pub fn memory(&self) -> usize {
        held(&self.tiles)
    }
}

impl Cover<'_> {
    #[inline(always)]
    pub fn mark(self, centre: Vec2, radius: f32) {
        if radius > FREE_MARKED {
            self.any_within(centre, radius - FREE_MARKED, |column, row| {
                self.mark_tile(column, row);
                false
            });
        } else {
            self.mark_tile(number(centre.x), number(centre.y));
        }
    }

    #[inline(always)]
    fn mark_tile(self, column: u32, row: u32) {
        if !self.tile(column, row).is_marked.load(Relaxed) {
            self.cover_around(column, row);
        }
    }

    #[inline(never)]
    fn cover_around(self, column: u32, row: u32) {
        self.tile(column, row).is_marked.store(true, Relaxed);
        for row in row - 1..row + 2 {
            (column - 1..column + 2).for_each(|column| self.tile(column, row).is_covered.store(true, Relaxed));
        }
    }

    #[inline(always)]
    pub fn may_touch(self, centre: Vec2, radius: f32) -> bool {
        let is_covered = |column, row| self.tile(column, row).is_covered.load(Relaxed);
        if radius > FREE_TESTED {
            return self.any_within(centre, radius - FREE_TESTED, is_covered);
        }
        is_covered(number(centre.x), number(centre.y))
    }

    #[inline(always)]
    fn tile(&self, column: u32, row: u32) -> &Tile {
        &self.tiles
            [(row.wrapping_mul(self.side) | column & (self.side - 1)) as usize & self.tiles.len().wrapping_sub(1)]
    }

    #[inline(never)]
    fn any_within(self, centre: Vec2, reach: f32, mut test: impl FnMut(u32, u32) -> bool) -> bool {
        let span = |at: f32| number(at - reach)..(number(at + reach) + 1).min(number(at - reach) + self.side);
        let (columns, mut rows) = (span(centre.x), span(centre.y));
        rows.any(|row| columns.clone().any(|column| test(column, row)))
    }
}

/// The column or row of a coordinate, plus a large constant.
#[inline(always)]
fn number(at: f32) -> u32 {
    (at * (1.0 / TILE) + ROUNDER).to_bits()
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::{direction, draw};

    #[test]
    fn circles_that_touch_are_found_and_far_ones_are_not() {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let mut tiles = Tiles::default();
        for _ in 0..2000 {
            let centre = Vec2::new(between(-2e6, 2e6), between(-2e6, 2e6));
            let (marked, tested, way) = (between(1.0, 600.0), between(1.0, 150.0), direction(between(0.0, 360.0)));
            let tiles = tiles.clear(between(0.0, 200_000.0) as usize);
            tiles.mark(centre, marked);
            assert!(tiles.may_touch(centre + way * (marked + tested - 1.0), tested));
            assert!(!tiles.may_touch(centre + way * 2500.0, tested));
        }
    }
}
