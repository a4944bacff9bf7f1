//! What it costs a route to cross the cells of a map: their own cost, times the time that their surface takes.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::frame::{Cells, each_cell};
use super::grid::Grid;
use super::map::MapDef;
use super::shape::Line;
use super::wall_cells::WallCells;
use crate::base::math::{max, min};

/// The time that a surface of full speed takes, as a whole number.
const FULL_SPEED_TIME: f32 = 64.0;

/// Ground that costs this many times a walker's own is off its road.
const OFF_ROAD: u32 = 2;

pub struct Costs {
    time_by_surface: Vec<u32>,
    /// How many cells have each cost but 0.
    counts: BTreeMap<u32, u32>,
    /// The least cost of any cell that is not 0. Routes are weighed relative to it.
    pub least: u32,
    /// Whether any cell costs more than that.
    pub vary: bool,
}

impl Costs {
    pub(super) fn new(map: &MapDef) -> Self {
        let time_by_surface = map.types().iter().map(|surface| (FULL_SPEED_TIME / surface.speed) as u32).collect();
        let mut costs = Self { time_by_surface, counts: BTreeMap::new(), least: 1, vary: false };
        let mut cells = (0..map.costs.len()).map(|index| costs.of(map, index)).filter(|&cost| cost > 0).peekable();
        let mut counts = BTreeMap::new();
        while let Some(cost) = cells.next() {
            *counts.entry(cost).or_default() += 1 + std::iter::from_fn(|| cells.next_if_eq(&cost)).count() as u32;
        }
        costs.counts = counts;
        costs.summarise();
        costs
    }

    #[inline]
    pub(super) fn of(&self, map: &MapDef, index: usize) -> u32 {
        u32::from(map.costs[index]) * self.time_by_surface[map.surface_at(index)]
    }

    /// Notes the new cost of a cell, and says whether it differs.
    pub(super) fn recount(&mut self, old: u32, new: u32) -> bool {
        if old == new {
            return false;
        }
        match self.counts.get_mut(&old) {
            Some(count) if *count > 1 => *count -= 1,
            _ => drop(self.counts.remove(&old)),
        }
        if new > 0 {
            *self.counts.entry(new).or_default() += 1;
        }
        self.summarise();
        true
    }

    fn summarise(&mut self) {
        self.least = self.counts.keys().next().copied().unwrap_or(1);
        self.vary = self.counts.len() > 1;
    }
}

impl Grid {
    #[inline]
    pub fn cost(&self, cell: IVec2) -> u32 {
        self.costs.of(&self.map, self.frame.index(cell))
    }

    #[inline]
    pub fn cost_at(&self, point: Vec2) -> u32 {
        self.cost(self.frame.cell_at(point))
    }

    /// The length of `line` with each part multiplied by its cell's relative cost. Gives up once past `limit`.
    pub fn weigh(&self, line: &Line, limit: f32, work: &mut u32) -> f32 {
        let start = self.frame.in_cells(line.from);
        let mut cell = self.frame.cell_at(line.from);
        let step = line.direction.to_array().map(|part| if part < 0.0 { -1 } else { 1 });
        // Along each axis: the distance between two borders of cells, and to the next.
        let pitch = line.direction.to_array().map(|part| self.map.cell_size / max(part.abs(), 1e-9));
        let mut next = [0, 1].map(|axis| ((cell[axis] + step[axis].max(0)) as f32 - start[axis]).abs() * pitch[axis]);
        let least = self.costs.least as f32;
        let mut done = 0.0;
        let mut extra = 0.0;
        while done < line.length && extra <= (limit - line.length) * least {
            let axis = usize::from(next[1] < next[0]);
            let until = min(next[axis], line.length);
            extra += (until - done) * self.cost(cell).saturating_sub(self.costs.least) as f32;
            done = until;
            next[axis] += pitch[axis];
            cell[axis] += step[axis];
            *work += 1;
        }
        line.length + extra / least
    }

    /// How far `line` goes before it meets ground that is dearer than where it starts.
    pub fn run_no_dearer(&self, line: &Line) -> f32 {
        if !self.costs.vary {
            return line.length;
        }
        let own = self.cost_at(line.from);
        let pitch = max(0.5 * self.map.cell_size, line.length / 64.0);
        let mut samples = (1..=(line.length / pitch) as u32).map(|step| step as f32 * pitch);
        samples.find(|&distance| self.cost_at(line.at(distance)) > own).map_or(line.length, |dear| dear - pitch)
    }

    /// Whether a step of this length could lead from `point` off its road.
    #[inline]
    pub fn is_at_edge_of_road(&self, point: Vec2, step: f32) -> bool {
        let too_dear = OFF_ROAD * self.cost_at(point);
        let diagonals = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        diagonals.into_iter().any(|diagonal| self.cost_at(point + diagonal * step) >= too_dear)
    }

    /// Where a step ends that would leave a road for much dearer ground, which the way to `target` does not cross: it
    /// goes along the road's edge instead. `None` if the step may be taken as it is.
    #[inline]
    pub fn keep_to_road(&self, from: Vec2, to: Vec2, target: Vec2) -> Option<Vec2> {
        if self.frame.cell_at(from) == self.frame.cell_at(to) {
            return None;
        }
        let way = Line::new(from, target);
        let ahead = [0.0, 0.5, 1.0].map(|cells| way.at(min(cells * self.map.cell_size, way.length)));
        let too_dear = OFF_ROAD * ahead.into_iter().map(|point| self.cost_at(point)).max()?;
        let is_on_road = |point: &Vec2| self.cost_at(*point) < too_dear;
        let along_edge = [Vec2::new(to.x, from.y), Vec2::new(from.x, to.y)];
        (too_dear > 0 && !is_on_road(&to)).then(|| along_edge.into_iter().find(is_on_road).unwrap_or(from))
    }

    /// Whether somebody who heads from `point` for `target` has cheaper ground just beside the way ahead.
    #[inline]
    pub fn is_beside_cheaper_ground(&self, point: Vec2, target: Vec2) -> bool {
        if !self.costs.vary || self.cost_at(point) <= self.costs.least {
            return false;
        }
        let way = Line::new(point, target);
        let pitch = self.map.cell_size;
        let ahead = way.at(3.0 * pitch);
        let is_cheaper = |cells: f32| {
            let beside = ahead + way.direction.perp() * (cells * pitch);
            (1..self.cost_at(ahead)).contains(&self.cost_at(beside))
        };
        way.length > 6.0 * pitch && [-4.0, -2.0, -1.0, 1.0, 2.0, 4.0].into_iter().any(is_cheaper)
    }

    /// Calls `found` with the centre of one cheap cell beside dearer ground in each block of `cells`. A block is 2 by 2
    /// cells, or as many as fit into `spacing` cm.
    pub fn each_cost_edge(&self, walls: &WallCells, (first, last): Cells, spacing: f32, mut found: impl FnMut(Vec2)) {
        if !self.costs.vary {
            return;
        }
        let dearer_neighbours = |cell: IVec2| {
            let cost = self.cost(cell);
            each_cell((cell - 1, cell + 1)).filter(|&other| self.cost(other) > cost).count()
        };
        let side = ((spacing / self.map.cell_size) as i32).max(2);
        for block in each_cell((self.frame.clamped(first) / side, self.frame.clamped(last) / side)) {
            let cells = (block * side, self.frame.clamped(block * side + side - 1));
            let open = each_cell(cells).filter(|&cell| !walls.is_wall(cell));
            // The cell with the fewest dear neighbours is the one off the corner of a patch.
            let edges = open.map(|cell| (self.cost(cell), dearer_neighbours(cell), cell)).filter(|edge| edge.1 > 0);
            if let Some((.., cell)) = edges.min_by_key(|edge| (edge.0, edge.1)) {
                found(self.frame.corner(cell) + self.map.cell_size * 0.5);
            }
        }
    }
}
