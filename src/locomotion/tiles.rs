//! A bitmap of the ground that some circles cover. It errs only toward more.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{UVec2, Vec2};

use crate::base::math::ROUNDER;
use crate::base::memory::held;

/// The side of a tile, in cm.
const TILE: f32 = 64.0;
/// A word holds a square of tiles with this side, in a byte for each row.
const PATCH: u32 = 8;
/// The least and the most words along each side, after which they wrap around.
const SIDES: [usize; 2] = [16, 1024];
/// Every mark is so much wider, in cm, which lets most circles be tested by the tile of their centre.
const USUAL_RADIUS: f32 = 50.0;

#[derive(Default)]
pub struct Tiles {
    words: Vec<AtomicU64>,
}

/// The tiles, for any number of threads to mark or to test.
#[derive(Clone, Copy)]
pub struct Cover<'a> {
    /// A power of two.
    side: u32,
    words: &'a [AtomicU64],
}

impl Tiles {
    /// Covers nothing, on about as much ground as so many `agents` spread over.
    pub fn clear(&mut self, agents: usize) -> Cover<'_> {
        let side = (agents.isqrt() * 3 / 4).clamp(SIDES[0], SIDES[1]).next_power_of_two();
        self.words.clear();
        self.words.resize_with(side * side, AtomicU64::default);
        Cover { side: side as u32, words: &self.words }
    }

    pub fn memory(&self) -> usize {
        held(&self.words)
    }
}

impl Cover<'_> {
    #[inline(always)]
    pub fn mark(self, centre: Vec2, radius: f32) {
        self.any_within(centre, radius + USUAL_RADIUS, |word, tiles| {
            word.fetch_or(tiles, Relaxed);
            false
        });
    }

    #[inline(always)]
    pub fn may_touch(self, centre: Vec2, radius: f32) -> bool {
        if radius > USUAL_RADIUS {
            return self.any_within(centre, radius - USUAL_RADIUS, |word, tiles| word.load(Relaxed) & tiles != 0);
        }
        let tile = tile_at(centre);
        self.word(tile / PATCH).load(Relaxed) >> (tile.y % PATCH * PATCH + tile.x % PATCH) & 1 != 0
    }

    #[inline(always)]
    fn word(&self, patch: UVec2) -> &AtomicU64 {
        let wrapped = patch & (self.side - 1);
        &self.words[(wrapped.y * self.side + wrapped.x) as usize]
    }

    /// Offers each word with those of its tiles that lie in the square round a circle.
    #[inline(always)]
    fn any_within(self, centre: Vec2, reach: f32, mut test: impl FnMut(&AtomicU64, u64) -> bool) -> bool {
        const EVERY_ROW: u64 = u64::MAX / 0xff;
        let low = tile_at(centre - reach);
        let high = tile_at(centre + reach).min(low + PATCH * self.side);
        // The bits of the rows or columns of one patch that lie from `low` to `high`, `width` bits for each.
        let span = |patch: u32, low: u32, high: u32, width: u32| {
            let (first, last) = (low.saturating_sub(patch * PATCH), (high - patch * PATCH).min(PATCH - 1));
            u64::MAX >> (u64::BITS - width * (last + 1)) & u64::MAX << (width * first)
        };
        (low.y / PATCH..high.y / PATCH + 1).any(|y| {
            let rows = span(y, low.y, high.y, PATCH);
            let tiles = |x| (span(x, low.x, high.x, 1) * EVERY_ROW) & rows;
            (low.x / PATCH..high.x / PATCH + 1).any(|x| test(self.word(UVec2::new(x, y)), tiles(x)))
        })
    }
}

/// Its column and its row, plus a large constant.
#[inline(always)]
fn tile_at(point: Vec2) -> UVec2 {
    UVec2::from((point * (1.0 / TILE) + ROUNDER).to_array().map(f32::to_bits))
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
            assert!(!tiles.may_touch(centre + way * 1.42 * (marked + tested + USUAL_RADIUS + TILE), tested));
        }
    }
}
