//! The cells of a map that are walls to some kinds of movement.

use glam::{IVec2, Vec2, ivec2};

use super::access::ObstacleDef;
use super::bits::Bits;
use super::frame::{Cells, Frame};
use super::shape::{Area, Line, Shape, box_corners, skin};

pub struct WallCells {
    pub frame: Frame,
    skin: f32,
    /// Shifted by one cell, for a ring of walls round the map.
    bits: Bits,
}

impl WallCells {
    /// Open ground within a ring of walls.
    pub fn new(frame: Frame) -> Self {
        let size = frame.size;
        let mut walls = Self { frame, skin: skin(frame.area), bits: Bits::new(size.x + 2, size.y + 2) };
        let along_x = (-1..=size.x).flat_map(|x| [ivec2(x, -1), ivec2(x, size.y)]);
        let along_y = (0..size.y).flat_map(|y| [ivec2(-1, y), ivec2(size.x, y)]);
        for cell in along_x.chain(along_y) {
            walls.set(cell, true);
        }
        walls
    }

    /// Says whether that changed the cell.
    pub fn set(&mut self, cell: IVec2, is_wall: bool) -> bool {
        self.bits.set(cell.x + 1, cell.y + 1, is_wall)
    }

    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.bits.get(cell.x + 1, cell.y + 1)
    }

    #[inline(always)]
    fn in_bits(&self, point: Vec2) -> Vec2 {
        self.frame.in_cells(point) + 1.0
    }

    /// The quickest test. True means that no wall is within `reach` of `point`.
    #[inline(always)]
    pub fn is_far_from(&self, point: Vec2, reach: f32) -> bool {
        reach <= self.frame.cell_size && self.bits.is_empty_around(self.in_bits(point))
    }

    /// A quick test. False means that no wall overlaps `area`.
    #[inline(always)]
    pub fn may_touch(&self, area: Area) -> bool {
        self.bits.may_touch(self.in_bits(area.0), self.in_bits(area.1))
    }

    /// Whether all of `area` is wall or off the map, apart from its very rim.
    pub fn covers(&self, area: Area) -> bool {
        let bit = |at: Vec2| at.as_ivec2().clamp(IVec2::ZERO, self.frame.size + 1);
        let first = bit(self.in_bits(area.0) + 0.01);
        self.bits.is_full(first, bit(self.in_bits(area.1) - 0.01).max(first))
    }

    /// Calls `found` with each run of wall cells that may be within `reach` of `line`, until it returns true.
    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, work: &mut u32, mut found: impl FnMut(Area) -> bool) -> bool {
        let ends = (self.in_bits(line.from), self.in_bits(line.to));
        let mut rows = 0;
        let mut runs = 0;
        let any = self.bits.any_near(ends, reach * self.frame.cells_per_cm + 0.004, &mut rows, |y, start, end| {
            runs += 1;
            found((self.frame.corner(ivec2(start - 1, y - 1)), self.frame.corner(ivec2(end - 1, y))))
        });
        *work += rows + 4 * runs;
        any
    }

    /// Calls `with` with a run of wall cells as a shape.
    #[inline]
    pub fn as_shape<T>(&self, run: Area, with: impl FnOnce(Shape) -> T) -> T {
        with(Shape {
            corners: &box_corners(run),
            swell: 0.0,
            skin: self.skin,
            is_cells: true,
            def: ObstacleDef::default(),
        })
    }

    /// Calls `found` with each outer corner of a wall that is the low corner of one of `cells`, and the diagonal that
    /// points away from the wall.
    pub fn each_corner(&self, (first, last): Cells, mut found: impl FnMut(Vec2, Vec2)) {
        const AWAY: [Vec2; 4] = [Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::NEG_ONE];
        let first = self.frame.clamped(first);
        let last = self.frame.clamped(last);
        for y in first.y..=last.y {
            let mut x = first.x;
            while x <= last.x {
                // Thanks to the ring, bit 0 is the cell before `x`.
                let (above, valid) = self.bits.row(x, y);
                let (below, _) = self.bits.row(x, y + 1);
                let count = (valid - 1).min(last.x - x + 1);
                let quarters = [above, below, above >> 1, below >> 1];
                for (index, away) in AWAY.into_iter().enumerate() {
                    let others = quarters[index ^ 1] | quarters[index ^ 2] | quarters[index ^ 3];
                    let mut alone = quarters[index] & !others & !(!0 << count);
                    while alone != 0 {
                        found(self.frame.corner(ivec2(x + alone.trailing_zeros() as i32, y)), away);
                        alone &= alone - 1;
                    }
                }
                x += count;
            }
        }
    }

    /// Calls `found` with the ends of each straight stretch of the boundary between walls and open cells.
    pub fn each_edge(&self, mut found: impl FnMut(Vec2, Vec2)) {
        let Frame { size, .. } = self.frame;
        for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
            for line in 0..=size.dot(across) {
                let mut start = None;
                for cell in (0..=size.dot(along)).map(|step| across * line + along * step) {
                    if self.is_wall(cell) != self.is_wall(cell - across) {
                        start.get_or_insert(cell);
                    } else if let Some(start) = start.take() {
                        found(self.frame.corner(start), self.frame.corner(cell));
                    }
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.bits.memory()
    }
}
