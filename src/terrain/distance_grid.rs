//! A coarse grid of distances to the walls, which spares most lines and steps any exact test.
//!
//! A square is measured when it is first read, and an edit forgets the squares near it. What a square holds is a pure
//! function of the terrain, so it does not matter which thread measures it, or how often.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec2, Vec2};

use super::box_tree::Handle;
use super::shape::{Area, Line, gap_between, grown, overlap};
use super::shape_set::ShapeSet;
use super::wall_cells::WallCells;
use crate::base::math::{max, min};

/// The sides of the small and of the large squares, in cm.
const SMALL: u32 = 512;
const LARGE: u32 = 2048;
/// Small squares along each side of the world, which they cover with some to spare.
const SQUARES: u32 = 1 << 13;
const HALF_WORLD: f32 = (SQUARES / 2 * SMALL) as f32;
/// Distances are stored in six bits, as multiples of this, in cm.
const UNIT: f32 = 64.0;
/// The greatest distance that a square tells, in cm.
const RANGE: f32 = 63.0 * UNIT;
/// More than rounding can move a point or a wall, in cm.
const MARGIN: f32 = 2.0;
/// The handle that stands for no obstacle. Greater ones do not fit into an entry.
const NO_OBSTACLE: Handle = (1 << 25) - 1;

/// What lies around a square. Distances hold from any point of it, and are lower bounds.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// To the nearest wall cell, or the map's edge.
    pub to_cells: f32,
    /// The nearest obstacle within range, or a handle that names none.
    pub obstacle: Handle,
    /// To every obstacle but that one.
    pub to_other_obstacles: f32,
}

impl Surroundings {
    /// Anything may be anywhere.
    pub const UNKNOWN: Self = Self { to_cells: 0.0, obstacle: NO_OBSTACLE, to_other_obstacles: 0.0 };

    fn pack(self) -> u64 {
        let units = |distance: f32| (min(distance - MARGIN, RANGE) / UNIT) as u64;
        u64::from(self.obstacle) << 12 | units(self.to_other_obstacles) << 6 | units(self.to_cells)
    }

    #[inline(always)]
    fn unpack(entry: u64) -> Self {
        Self {
            to_cells: (entry as i32 & 63) as f32 * UNIT,
            obstacle: (entry >> 12) as Handle & NO_OBSTACLE,
            to_other_obstacles: (entry as i32 >> 6 & 63) as f32 * UNIT,
        }
    }
}

/// Each entry starts with the name of its square, above this bit.
const NAME_SHIFT: u32 = 37;
/// An entry with all these bits has nothing in range but one obstacle.
const OPEN: u64 = 0xfff;

/// In open country a large square tells all that its small ones would, and far fewer of those have to be fetched.
pub struct DistanceGrid {
    large: Squares<LARGE>,
    small: Squares<SMALL>,
}

impl DistanceGrid {
    pub fn new(cells: Option<&WallCells>) -> Self {
        let extent = cells.map_or(Vec2::splat(1.3e5), |it| it.frame.area.1 - it.frame.area.0);
        Self { large: Squares::new(extent), small: Squares::new(extent) }
    }

    #[inline]
    pub fn around(&self, point: Vec2, cells: Option<&WallCells>, obstacles: &ShapeSet) -> Surroundings {
        if !point.abs().cmplt(Vec2::splat(HALF_WORLD - LARGE as f32)).all() {
            return Surroundings::UNKNOWN;
        }
        let wide = self.large.entry(point, cells, obstacles);
        Surroundings::unpack(if wide & OPEN == OPEN { wide } else { self.small.entry(point, cells, obstacles) })
    }

    /// Forgets every square that a change within `area` can alter.
    pub fn forget(&mut self, area: Area) {
        self.large.forget(area);
        self.small.forget(area);
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.large.entries) + size_of_val(&*self.small.entries)
    }
}

/// The table wraps round, so that its size follows the map's and not the world's.
struct Squares<const SIDE: u32> {
    entries: Box<[AtomicU64]>,
    /// Powers of two.
    size: UVec2,
}

impl<const SIDE: u32> Squares<SIDE> {
    fn new(extent: Vec2) -> Self {
        let squares = (extent / SIDE as f32).as_uvec2() + 2;
        let size = squares.map(|count| count.next_power_of_two().min(1024 * SMALL / SIDE));
        Self { entries: (0..size.element_product()).map(|_| AtomicU64::new(0)).collect(), size }
    }

    #[inline(always)]
    fn entry(&self, point: Vec2, cells: Option<&WallCells>, obstacles: &ShapeSet) -> u64 {
        let square = Self::at(point);
        let name = u64::from(SQUARES * SQUARES + square.y * SQUARES + square.x);
        let slot = &self.entries[self.index(square)];
        let mut entry = slot.load(Ordering::Relaxed);
        if entry >> NAME_SHIFT != name {
            let low = (square * SIDE).as_vec2() - HALF_WORLD;
            entry = name << NAME_SHIFT | measure((low, low + SIDE as f32), cells, obstacles).pack();
            slot.store(entry, Ordering::Relaxed);
        }
        entry
    }

    fn forget(&mut self, area: Area) {
        let (low, high) = grown(area, 2.0 * SIDE as f32 + RANGE);
        let first = Self::at(low.max(Vec2::splat(-HALF_WORLD)));
        let last = Self::at(high.min(Vec2::splat(HALF_WORLD))).min(first + self.size - 1);
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                *self.entries[self.index(UVec2::new(x, y))].get_mut() = 0;
            }
        }
    }

    #[inline(always)]
    fn index(&self, square: UVec2) -> usize {
        let wrapped = square & (self.size - 1);
        (wrapped.y * self.size.x + wrapped.x) as usize
    }

    /// Adding 2^23 rounds to a whole cm and leaves that in the lowest bits, which is quicker than a cast.
    #[inline(always)]
    fn at(point: Vec2) -> UVec2 {
        const WHOLE: f32 = (1 << 23) as f32;
        UVec2::from((point + (HALF_WORLD + WHOLE)).to_array().map(|cm| (cm.to_bits() - WHOLE.to_bits()) / SIDE))
    }
}

#[cold]
fn measure(area: Area, cells: Option<&WallCells>, obstacles: &ShapeSet) -> Surroundings {
    const BEYOND: f32 = RANGE + MARGIN;
    let to_cells = cells.map_or(BEYOND, |cells| distance_to_cells(cells, area, BEYOND));
    let mut found = Surroundings { to_cells, obstacle: NO_OBSTACLE, to_other_obstacles: BEYOND };
    let mut to_nearest = BEYOND;
    obstacles.each_in(grown(area, BEYOND), |handle, shape| {
        let distance = shape.gap_to(area);
        found.to_other_obstacles = min(found.to_other_obstacles, max(distance, to_nearest));
        if distance < to_nearest {
            to_nearest = distance;
            found.obstacle = handle;
        }
    });
    if found.obstacle > NO_OBSTACLE { Surroundings::UNKNOWN } else { found }
}

/// Looks ever farther, so that a maze costs no more than open ground.
fn distance_to_cells(cells: &WallCells, area: Area, range: f32) -> f32 {
    if !overlap(cells.frame.area, area) {
        return 0.0;
    }
    let middle = 0.5 * (area.0.y + area.1.y);
    let line = Line::new(Vec2::new(area.0.x, middle), Vec2::new(area.1.x, middle));
    for reach in [0.125 * range, 0.375 * range, range] {
        let mut least = reach;
        cells.any_near(&line, reach + (area.1.y - middle), &mut 0, |run| {
            least = min(least, gap_between(run, area));
            least < UNIT
        });
        if least < reach {
            return least;
        }
    }
    range
}
