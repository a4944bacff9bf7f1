//! A map in use: which cells are walls to whom, and how high they are.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, bytes_of};
use glam::{IVec2, Vec2};

use super::access::{Blocks, MoveFilter};
use super::costs::Costs;
use super::frame::{Cells, Frame, each_cell, enclosing};
use super::map::{CellPatch, MapDef};
use super::shape::{Area, grown};
use super::wall_cells::WallCells;
use crate::base::hash::{hash, hash_seeded};
use crate::base::limits::MOVEMENT_KINDS;
use crate::base::math::{direction, max, min};

/// The walls of all the kinds of movement to which the same surfaces are open. Most maps have one layer.
pub struct Layer {
    pub walls: WallCells,
    /// The first kind that has these walls. It is that of sight if no walker has.
    pub kind: u8,
    by_surface: Vec<Blocks>,
}

pub struct Grid {
    /// Shared with snapshots. Its `costs` are never empty.
    pub map: Arc<MapDef>,
    pub frame: Frame,
    pub layers: Vec<Layer>,
    /// For each kind of movement, and then for sight.
    layer_of_kind: [u8; MOVEMENT_KINDS as usize + 1],
    pub costs: Costs,
    pub digest: u64,
}

impl Grid {
    /// `map` must have passed its check.
    pub fn new(mut map: Arc<MapDef>) -> Self {
        let frame = Frame::of(&map);
        if map.costs.is_empty() {
            Arc::make_mut(&mut map).costs = vec![1; frame.size.element_product() as usize];
        }
        let mut layers: Vec<Layer> = vec![];
        let layer_of_kind = std::array::from_fn(|kind| {
            let filter = MoveFilter::of_kind(kind as u8);
            let by_surface: Vec<_> = map.types().iter().map(|surface| surface.blocks(filter)).collect();
            let known = layers.iter().position(|layer| layer.by_surface == by_surface);
            known.unwrap_or_else(|| {
                layers.push(Layer { walls: WallCells::new(frame), kind: filter.kind, by_surface });
                layers.len() - 1
            }) as u8
        });
        let mut grid = Self { frame, layers, layer_of_kind, costs: Costs::new(&map), digest: digest_map(&map), map };
        grid.refresh_walls(frame.all_cells());
        grid
    }

    #[inline]
    pub fn layer_index(&self, filter: MoveFilter) -> usize {
        self.layer_of_kind[usize::from(filter.kind)].into()
    }

    /// The walls of every kind of walker, without repeats.
    pub fn walkers_walls(&self) -> impl Iterator<Item = &WallCells> {
        self.layers.iter().filter(|layer| layer.kind != MoveFilter::SIGHT.kind).map(|layer| &layer.walls)
    }

    /// The least rectangle outside which `patch` holds what the map does, or `None` if it changes nothing.
    pub fn cells_changed_by(&self, patch: &CellPatch) -> Option<Cells> {
        fn differs<T: Pod>(new: Option<&T>, old: Option<&T>) -> bool {
            new.is_some_and(|new| bytes_of(new) != bytes_of(old.unwrap_or(&T::zeroed())))
        }
        let changes = |&(source, cell): &(usize, IVec2)| {
            let index = self.frame.index(cell);
            differs(patch.costs.get(source), self.map.costs.get(index))
                || differs(patch.heights.get(source), self.map.heights.get(index))
                || differs(patch.surfaces.get(source), self.map.surfaces.get(index))
        };
        enclosing(each_cell(patch.cells()).enumerate().filter(changes).map(|(_, cell)| cell))
    }

    /// Gives the cells in which a wall or a cost changed. `patch` must have passed its check.
    pub fn apply(&mut self, patch: &CellPatch) -> Option<Cells> {
        let (first, last) = patch.cells();
        let gains_heights = self.map.heights.is_empty() && !patch.heights.is_empty();
        let gains_surfaces = self.map.surfaces.is_empty() && !patch.surfaces.is_empty();
        let rows = if gains_heights || gains_surfaces { 0..self.frame.size.y } else { first.y..last.y + 1 };
        self.digest ^= digest_rows(&self.map, rows.clone());

        let map = Arc::make_mut(&mut self.map);
        if gains_heights {
            map.heights = vec![0.0; map.costs.len()];
        }
        if gains_surfaces {
            map.surfaces = vec![0; map.costs.len()];
        }
        let write = |&(source, cell): &(usize, IVec2)| {
            let index = self.frame.index(cell);
            let old_cost = self.costs.of(map, index);
            map.copy_cell(index, patch, source);
            self.costs.recount(old_cost, self.costs.of(map, index))
        };
        let repriced = enclosing(each_cell((first, last)).enumerate().filter(write).map(|(_, cell)| cell));
        self.digest ^= digest_rows(&self.map, rows);

        // A slope depends on the neighbours' heights.
        let rebuilt = self.refresh_walls((self.frame.clamped(first - 1), self.frame.clamped(last + 1)));
        enclosing(repriced.into_iter().chain(rebuilt).flat_map(<[IVec2; 2]>::from))
    }

    /// Gives the cells that changed.
    fn refresh_walls(&mut self, cells: Cells) -> Option<Cells> {
        let slope = direction(self.map.max_slope);
        let rise = self.map.cell_size * slope.y / max(slope.x, 1e-9) * 1.0001;
        let refresh = |&cell: &IVec2| {
            let index = self.frame.index(cell);
            let is_wall = self.map.costs[index] == 0 || self.rise_squared(cell) > rise * rise;
            let surface = self.map.surface_at(index);
            let mut has_changed = false;
            for layer in &mut self.layers {
                let blocks = layer.by_surface[surface];
                has_changed |=
                    layer.walls.set(cell, blocks == Blocks::Always || (blocks == Blocks::WhereWall && is_wall));
            }
            has_changed
        };
        enclosing(each_cell(cells).filter(refresh))
    }

    fn rise_squared(&self, cell: IVec2) -> f32 {
        if self.map.heights.is_empty() {
            return 0.0;
        }
        let step = |by: IVec2| (self.cell_height(cell + by) - self.cell_height(cell)).abs();
        Vec2::new(max(step(IVec2::X), step(IVec2::NEG_X)), max(step(IVec2::Y), step(IVec2::NEG_Y))).length_squared()
    }

    #[inline]
    fn cell_height(&self, cell: IVec2) -> f32 {
        self.map.heights[self.frame.index(cell)]
    }

    /// Bilinear between the centres of cells.
    #[inline]
    pub fn height(&self, point: Vec2) -> f32 {
        if self.map.heights.is_empty() {
            return 0.0;
        }
        let at = self.frame.in_cells(point) - 0.5;
        let cell = self.frame.clamped(at.as_ivec2());
        let [u, v] = (at - cell.as_vec2()).to_array().map(|share| min(max(share, 0.0), 1.0));
        let mix = |a: f32, b: f32, share: f32| a + (b - a) * share;
        let row = |cell: IVec2| mix(self.cell_height(cell), self.cell_height(cell + IVec2::X), u);
        mix(row(cell), row(cell + IVec2::Y), v)
    }

    /// The ground whose [`height`](Self::height) depends on `cells`. Those at the map's edge reach on beyond it.
    pub fn reach_of_heights(&self, (first, last): Cells) -> Area {
        let (low, high) = grown(self.frame.area_of((first, last)), self.map.cell_size);
        let low = Vec2::select(first.cmpeq(IVec2::ZERO), Vec2::MIN, low);
        (low, Vec2::select(last.cmpeq(self.frame.size - 1), Vec2::MAX, high))
    }

    /// The share of its speed that a walker keeps at `point`.
    #[inline]
    pub fn speed(&self, point: Vec2) -> f32 {
        self.map.types()[self.map.surface_at(self.frame.index(self.frame.cell_at(point)))].speed
    }

    pub fn memory(&self) -> usize {
        let cells = self.map.costs.len() + self.map.surfaces.len() + size_of_val(&*self.map.heights);
        cells + self.layers.iter().map(|layer| layer.walls.memory()).sum::<usize>()
    }
}

/// A map without surfaces has the digest that older snapshots name it by. Its `costs` must not be empty.
pub fn digest_map(map: &MapDef) -> u64 {
    let [columns, rows] = map.size;
    let header = [map.origin.x, map.origin.y, map.cell_size, map.max_slope, columns as f32, rows as f32];
    let with_types = map.surface_types.iter().fold(hash(bytes_of(&header)), |digest, surface| {
        let words = [surface.open_to.into(), surface.speed.to_bits(), surface.see_through.into()];
        hash_seeded(bytes_of(&words), digest)
    });
    with_types ^ digest_rows(map, 0..rows as i32)
}

fn digest_rows(map: &MapDef, rows: Range<i32>) -> u64 {
    let columns = map.size[0] as usize;
    rows.fold(0, |digest, y| {
        let row = y as usize * columns..(y as usize + 1) * columns;
        let heights = map.heights.get(row.clone()).unwrap_or_default();
        let plain = hash_seeded(bytemuck::cast_slice(heights), hash_seeded(&map.costs[row.clone()], y as u64));
        digest ^ map.surfaces.get(row).map_or(plain, |surfaces| hash_seeded(surfaces, plain))
    })
}
