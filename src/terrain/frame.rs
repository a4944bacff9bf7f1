//! Where the cells of a map lie.

use glam::{IVec2, UVec2, Vec2, ivec2};

use super::map::MapDef;
use super::shape::Area;

/// A rectangle of cells, as its first and its last.
pub type Cells = (IVec2, IVec2);

/// Row by row.
pub fn each_cell((first, last): Cells) -> impl Iterator<Item = IVec2> {
    (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| ivec2(x, y)))
}

/// The least rectangle that holds all `cells`, if there are any.
pub fn enclosing(cells: impl Iterator<Item = IVec2>) -> Option<Cells> {
    cells.map(|cell| (cell, cell)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Clone, Copy, PartialEq)]
pub struct Frame {
    pub area: Area,
    pub size: IVec2,
    pub cell_size: f32,
    pub cells_per_cm: f32,
}

impl Frame {
    pub fn of(map: &MapDef) -> Self {
        Self {
            area: (map.origin, map.far_corner()),
            size: UVec2::from(map.size).as_ivec2(),
            cell_size: map.cell_size,
            cells_per_cm: 1.0 / map.cell_size,
        }
    }

    #[inline]
    pub fn clamped(&self, cell: IVec2) -> IVec2 {
        cell.max(IVec2::ZERO).min(self.size - 1)
    }

    /// The place in the map's arrays of the cell that is nearest to `cell`.
    #[inline]
    pub fn index(&self, cell: IVec2) -> usize {
        let cell = self.clamped(cell);
        (cell.y * self.size.x + cell.x) as usize
    }

    #[inline(always)]
    pub fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.area.0) * self.cells_per_cm
    }

    /// The cell of the map that is nearest to `point`.
    #[inline]
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.clamped(self.in_cells(point).as_ivec2())
    }

    pub fn all_cells(&self) -> Cells {
        (IVec2::ZERO, self.size - 1)
    }

    /// The corner of `cell` with the least X and Y.
    #[inline]
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        self.area.0 + cell.as_vec2() * self.cell_size
    }

    pub fn area_of(&self, (first, last): Cells) -> Area {
        (self.corner(first), self.corner(last + 1))
    }
}
