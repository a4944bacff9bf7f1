//! Whether the ground hides one point from another.
//!
//! Obstacles, buildings and cells that cost 0 hide at any height, unless they are see-through. A cell that is a wall only
//! by its slope hides what lies behind its height.

use glam::{IVec2, Vec2, Vec3};

use super::Terrain;
use super::frame::each_cell;
use super::grid::Grid;
use super::shape::Area;
use super::space::Space;
use super::wall_cells::WallCells;
use crate::base::math::{max, min};

/// A line that dips less than this into the ground, in cm, is not stopped by it.
const GRAZE: f32 = 0.5;
/// Nor is one that runs for less than this through the corner of a wall.
const NICK: f32 = 0.05;

impl Terrain {
    /// Whether the line between two points in space is blocked. Walkable slopes count only if `hills_hide`.
    #[inline]
    pub fn hides(&self, from: Vec3, to: Vec3, hills_hide: bool) -> bool {
        let is_clear = self.lookout(from.truncate(), hills_hide).is_surely_clear((to - from).truncate());
        !is_clear && self.hides_on_a_closer_look(from, to, hills_hide)
    }

    #[inline(never)]
    fn hides_on_a_closer_look(&self, from: Vec3, to: Vec3, hills_hide: bool) -> bool {
        let sight = self.sight();
        let is_clear = sight.is_clear(from.truncate(), to.truncate(), 0.0);
        if !self.has_heights() || (is_clear && !hills_hide) {
            return !is_clear;
        }
        let without_cells = Space { cells: None, distances: None, ..sight };
        let is_behind_obstacle = !is_clear && !without_cells.is_clear(from.truncate(), to.truncate(), 0.0);
        is_behind_obstacle || self.relief(hills_hide).is_some_and(|relief| relief.hides(from, to))
    }

    /// Whether the wall cells in `area` hide at any height.
    pub(super) fn are_opaque(&self, (low, high): Area) -> bool {
        self.relief(false).is_none_or(|relief| {
            let frame = relief.grid.frame;
            let inset = 0.5 * frame.cell_size;
            each_cell((frame.cell_at(low + inset), frame.cell_at(high - inset))).all(|cell| relief.is_opaque(cell))
        })
    }

    fn relief(&self, hills_hide: bool) -> Option<Relief<'_>> {
        let grid = self.grid.as_ref().filter(|_| self.has_heights())?;
        Some(Relief { grid, walls: self.sight().cells?, hills_hide })
    }
}

/// A map with heights, as a line of sight meets it.
struct Relief<'a> {
    grid: &'a Grid,
    walls: &'a WallCells,
    hills_hide: bool,
}

impl Relief<'_> {
    fn is_opaque(&self, cell: IVec2) -> bool {
        self.walls.is_wall(cell) && self.grid.map.costs[self.grid.frame.index(cell)] == 0
    }

    /// Follows the line through quarters of cells, since heights are interpolated between the cells' centres.
    fn hides(&self, from: Vec3, to: Vec3) -> bool {
        // Both ends must get the same answer, whatever the rounding.
        let (from, to) = if (from.x, from.y) <= (to.x, to.y) { (from, to) } else { (to, from) };
        let start = 2.0 * self.grid.frame.in_cells(from.truncate());
        let span = 2.0 * self.grid.frame.in_cells(to.truncate()) - start;
        let stride = Vec2::from(span.to_array().map(|part| 1.0 / max(part.abs(), 1e-9)));
        let first_border = |axis: usize| {
            let within = start[axis] - (start[axis] as i32) as f32;
            stride[axis] * if span[axis] < 0.0 { within } else { 1.0 - within }
        };
        let first_borders = Vec2::new(first_border(0), first_border(1));
        let (mut done, mut crossed) = (0.0, Vec2::ZERO);
        while done < 1.0 {
            // A running sum would drift off a long line.
            let borders = first_borders + crossed * stride;
            let axis = usize::from(borders.y < borders.x);
            let until = min(borders[axis], 1.0);
            if self.stops(from + (to - from) * done, from + (to - from) * until) {
                return true;
            }
            done = until;
            crossed[axis] += 1.0;
        }
        false
    }

    /// For a piece of the line within a quarter of a cell.
    fn stops(&self, enter: Vec3, leave: Vec3) -> bool {
        let middle = 0.5 * (enter + leave);
        let cell = self.grid.frame.cell_at(middle.truncate());
        if !self.hills_hide && !self.walls.is_wall(cell) {
            return false;
        }
        let is_underground = |point: Vec3| point.z + GRAZE < self.grid.height(point.truncate());
        let is_cut = || self.is_opaque(cell) && (leave - enter).truncate().length_squared() > NICK * NICK;
        is_cut() || [enter, middle, leave].into_iter().any(is_underground)
    }
}
