//! A map in use: which cells are walls, what the others cost, and how high they are.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, ivec2};

use super::bits::Bits;
use super::map::{CellPatch, MapDef};
use super::shape::{Area, Line, Shape, box_corners, skin};
use crate::base::hash::{hash, hash_seeded};
use crate::base::math::{direction, max, min};

/// A rectangle of cells, as its first and its last.
pub type Cells = (IVec2, IVec2);

pub struct Grid {
    /// Shared with snapshots. Its `costs` are never empty.
    pub map: Arc<MapDef>,
    pub area: Area,
    size: IVec2,
    cells_per_cm: f32,
    skin: f32,
    /// Shifted by one cell, for a ring of walls round the map.
    walls: Bits,
    /// How many cells have each cost.
    histogram: [u32; 256],
    /// The least cost of any cell that is not 0. Routes are weighed relative to it.
    pub least_cost: u8,
    pub has_costs: bool,
    pub digest: u64,
}

fn each_cell((first, last): Cells) -> impl Iterator<Item = IVec2> {
    (first.y..last.y + 1).flat_map(move |y| (first.x..last.x + 1).map(move |x| ivec2(x, y)))
}

impl Grid {
    /// `map` must have passed its check.
    pub fn new(mut map: Arc<MapDef>) -> Self {
        let size = UVec2::from(map.size).as_ivec2();
        if map.costs.is_empty() {
            Arc::make_mut(&mut map).costs = vec![1; size.element_product() as usize];
        }
        let area = (map.origin, map.far_corner());
        let header = [area.0.x, area.0.y, map.cell_size, map.max_slope, size.x as f32, size.y as f32];
        let mut grid = Self {
            area,
            size,
            cells_per_cm: 1.0 / map.cell_size,
            skin: skin(area),
            walls: Bits::new(size.x + 2, size.y + 2),
            histogram: [0; 256],
            least_cost: 1,
            has_costs: false,
            digest: hash(bytemuck::bytes_of(&header)),
            map,
        };
        grid.map.costs.iter().for_each(|&cost| grid.histogram[usize::from(cost)] += 1);
        grid.digest ^= grid.hash_rows(0..size.y);
        grid.refresh((IVec2::NEG_ONE, size));
        grid
    }

    /// The cells whose being a wall `patch` can change: a slope depends on the neighbours' heights.
    pub fn cells_of(patch: &CellPatch) -> Cells {
        let first = UVec2::from(patch.corner).as_ivec2();
        (first - 1, first + UVec2::from(patch.size).as_ivec2())
    }

    /// `patch` must have passed its check.
    pub fn apply(&mut self, patch: &CellPatch) {
        let (first, last) = Self::cells_of(patch);
        let gains_heights = self.map.heights.is_empty() && !patch.heights.is_empty();
        let rows = if gains_heights { 0..self.size.y } else { first.y + 1..last.y };
        self.digest ^= self.hash_rows(rows.clone());
        let map = Arc::make_mut(&mut self.map);
        if gains_heights {
            map.heights = vec![0.0; map.costs.len()];
        }
        for (source, cell) in each_cell((first + 1, last - 1)).enumerate() {
            let index = (cell.y * self.size.x + cell.x) as usize;
            if let Some(&cost) = patch.costs.get(source) {
                self.histogram[usize::from(std::mem::replace(&mut map.costs[index], cost))] -= 1;
                self.histogram[usize::from(cost)] += 1;
            }
            if let Some(&height) = patch.heights.get(source) {
                map.heights[index] = height;
            }
        }
        self.digest ^= self.hash_rows(rows);
        self.refresh((first, last));
    }

    fn hash_rows(&self, rows: std::ops::Range<i32>) -> u64 {
        rows.fold(0, |digest, y| {
            let row = (y * self.size.x) as usize..((y + 1) * self.size.x) as usize;
            let heights = self.map.heights.get(row.clone()).unwrap_or_default();
            digest ^ hash_seeded(bytemuck::cast_slice(heights), hash_seeded(&self.map.costs[row], y as u64))
        })
    }

    fn refresh(&mut self, cells: Cells) {
        let slope = direction(self.map.max_slope);
        let rise = self.map.cell_size * slope.y / max(slope.x, 1e-9) * 1.0001;
        for cell in each_cell(cells) {
            let wall = self.clamped(cell) != cell || self.cost(cell) == 0 || self.rise_squared(cell) > rise * rise;
            self.walls.set(cell.x + 1, cell.y + 1, wall);
        }
        let mut used = (1..=u8::MAX).filter(|&cost| self.histogram[usize::from(cost)] > 0);
        self.least_cost = used.next().unwrap_or(1);
        self.has_costs = used.next().is_some();
    }

    fn rise_squared(&self, cell: IVec2) -> f32 {
        if self.map.heights.is_empty() {
            return 0.0;
        }
        let step = |by: IVec2| (self.cell_height(cell + by) - self.cell_height(cell)).abs();
        Vec2::new(max(step(IVec2::X), step(IVec2::NEG_X)), max(step(IVec2::Y), step(IVec2::NEG_Y))).length_squared()
    }

    #[inline]
    fn clamped(&self, cell: IVec2) -> IVec2 {
        cell.max(IVec2::ZERO).min(self.size - 1)
    }

    #[inline]
    fn index(&self, cell: IVec2) -> usize {
        let cell = self.clamped(cell);
        (cell.y * self.size.x + cell.x) as usize
    }

    #[inline]
    pub fn cost(&self, cell: IVec2) -> u8 {
        self.map.costs[self.index(cell)]
    }

    #[inline]
    fn cell_height(&self, cell: IVec2) -> f32 {
        self.map.heights[self.index(cell)]
    }

    #[inline]
    pub fn is_wall(&self, cell: IVec2) -> bool {
        self.walls.get(cell.x + 1, cell.y + 1)
    }

    #[inline(always)]
    fn in_cells(&self, point: Vec2) -> Vec2 {
        (point - self.area.0) * self.cells_per_cm
    }

    /// The cell of the map that is nearest to `point`.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.clamped(self.in_cells(point).as_ivec2())
    }

    pub fn all_cells(&self) -> Cells {
        (IVec2::ZERO, self.size - 1)
    }

    /// The corner of `cell` with the least X and Y.
    #[inline]
    pub fn corner(&self, cell: IVec2) -> Vec2 {
        self.area.0 + cell.as_vec2() * self.map.cell_size
    }

    /// Bilinear between the centres of cells.
    #[inline]
    pub fn height(&self, point: Vec2) -> f32 {
        if self.map.heights.is_empty() {
            return 0.0;
        }
        let at = self.in_cells(point) - 0.5;
        let cell = self.clamped(at.as_ivec2());
        let [u, v] = (at - cell.as_vec2()).to_array().map(|share| min(max(share, 0.0), 1.0));
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |cell: IVec2| mix(self.cell_height(cell), self.cell_height(cell + IVec2::X), u);
        mix(row(cell), row(cell + IVec2::Y), v)
    }

    /// A quicker test still. True means that no wall is within `reach` of `point`.
    #[inline(always)]
    pub fn is_far_from_walls(&self, point: Vec2, reach: f32) -> bool {
        reach <= self.map.cell_size && self.walls.is_empty_around(self.in_cells(point) + 1.0)
    }

    /// A quick test. False means that no wall overlaps `area`.
    #[inline(always)]
    pub fn may_touch(&self, area: Area) -> bool {
        self.walls.may_touch(self.in_cells(area.0) + 1.0, self.in_cells(area.1) + 1.0)
    }

    /// Whether all of `area` is wall or off the map, apart from its very rim.
    pub fn is_all_wall(&self, area: Area) -> bool {
        let cell = |at: Vec2| (at + 1.0).as_ivec2().clamp(IVec2::ZERO, self.size + 1);
        let first = cell(self.in_cells(area.0) + 0.01);
        self.walls.is_full(first, cell(self.in_cells(area.1) - 0.01).max(first))
    }

    /// Calls `found` with each run of wall cells that may be within `reach` of `line`, until it returns true.
    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, work: &mut u32, mut found: impl FnMut(Area) -> bool) -> bool {
        let ends = (self.in_cells(line.from) + 1.0, self.in_cells(line.to) + 1.0);
        let (mut rows, mut runs) = (0, 0);
        let any = self.walls.any_near(ends, reach * self.cells_per_cm + 0.004, &mut rows, |y, start, end| {
            runs += 1;
            found((self.corner(ivec2(start - 1, y - 1)), self.corner(ivec2(end - 1, y))))
        });
        *work += rows + 4 * runs;
        any
    }

    /// Calls `with` with a run of wall cells as a shape.
    #[inline]
    pub fn as_shape<T>(&self, run: Area, with: impl FnOnce(Shape) -> T) -> T {
        with(Shape { corners: &box_corners(run), swell: 0.0, skin: self.skin, is_cells: true })
    }

    /// The length of `line` with each part multiplied by its cell's relative cost. Gives up once past `limit`.
    pub fn weigh(&self, line: &Line, limit: f32, work: &mut u32) -> f32 {
        let (start, mut cell) = (self.in_cells(line.from), self.cell_at(line.from));
        let step = line.direction.to_array().map(|part| if part < 0.0 { -1 } else { 1 });
        let stride = line.direction.to_array().map(|part| self.map.cell_size / max(part.abs(), 1e-9));
        let mut next = [0, 1].map(|axis| ((cell[axis] + step[axis].max(0)) as f32 - start[axis]).abs() * stride[axis]);
        let (least, mut done, mut extra) = (f32::from(self.least_cost), 0.0, 0.0);
        while done < line.length && extra <= (limit - line.length) * least {
            let axis = usize::from(next[1] < next[0]);
            let until = min(next[axis], line.length);
            extra += (until - done) * f32::from(self.cost(cell).saturating_sub(self.least_cost));
            done = until;
            next[axis] += stride[axis];
            cell[axis] += step[axis];
            *work += 1;
        }
        line.length + extra / least
    }

    /// Calls `found` with each outer corner of a wall that is the low corner of one of `cells`, and the diagonal that
    /// points away from the wall.
    pub fn each_wall_corner(&self, (first, last): Cells, mut found: impl FnMut(Vec2, Vec2)) {
        const AWAY: [Vec2; 4] = [Vec2::ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::NEG_ONE];
        let (first, last) = (self.clamped(first), self.clamped(last));
        for y in first.y..=last.y {
            let mut x = first.x;
            while x <= last.x {
                // Thanks to the ring, bit 0 is the cell before `x`.
                let ((above, valid), (below, _)) = (self.walls.row(x, y), self.walls.row(x, y + 1));
                let count = (valid - 1).min(last.x - x + 1);
                let quarters = [above, below, above >> 1, below >> 1];
                for (index, away) in AWAY.into_iter().enumerate() {
                    let others = quarters[index ^ 1] | quarters[index ^ 2] | quarters[index ^ 3];
                    let mut alone = quarters[index] & !others & !(!0 << count);
                    while alone != 0 {
                        found(self.corner(ivec2(x + alone.trailing_zeros() as i32, y)), away);
                        alone &= alone - 1;
                    }
                }
                x += count;
            }
        }
    }

    /// Calls `found` with the centre of one cheap cell beside dearer ground in each 2 by 2 block of `cells`.
    pub fn each_cost_edge(&self, (first, last): Cells, mut found: impl FnMut(Vec2)) {
        if !self.has_costs {
            return;
        }
        for block in each_cell((self.clamped(first) / 2, self.clamped(last) / 2)) {
            let dearer = |cell: IVec2| {
                let cost = self.cost(cell);
                each_cell((cell - 1, cell + 1)).filter(|&other| self.cost(other) > cost).count()
            };
            let open = each_cell((block * 2, block * 2 + 1)).filter(|&cell| !self.is_wall(cell));
            // The cell with the fewest dear neighbours is the one off the corner of a patch.
            let edges = open.map(|cell| (self.cost(cell), dearer(cell), cell)).filter(|edge| edge.1 > 0);
            if let Some((.., cell)) = edges.min_by_key(|edge| (edge.0, edge.1)) {
                found(self.corner(cell) + self.map.cell_size * 0.5);
            }
        }
    }

    /// Calls `found` with the ends of each straight stretch of the boundary between walls and open cells.
    pub fn each_wall_edge(&self, mut found: impl FnMut(Vec2, Vec2)) {
        for (along, across) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
            for line in 0..=self.size.dot(across) {
                let mut start = None;
                for cell in (0..=self.size.dot(along)).map(|step| across * line + along * step) {
                    if self.is_wall(cell) != self.is_wall(cell - across) {
                        start.get_or_insert(cell);
                    } else if let Some(start) = start.take() {
                        found(self.corner(start), self.corner(cell));
                    }
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.map.costs.len() + size_of_val(&*self.map.heights) + self.walls.memory()
    }
}
