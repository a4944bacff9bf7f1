//! The description of a map and of a change to it.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::access::SurfaceDef;
use super::frame::{Cells, each_cell};
use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_GRID_SIDE, MAX_SURFACE_TYPES};

/// A grid of ground. Its edge is a wall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MapDef {
    /// The corner with the least X and Y, in cm.
    pub origin: Vec2,
    /// The side of a cell, in cm, from 1 to 100,000. The default is 100.
    pub cell_size: f32,
    /// Cells along X and along Y, each from 1 to 4,096.
    pub size: [u32; 2],
    /// The steepest walkable slope, in degrees from 0 to 90. Steeper cells are walls. The default is 45.
    pub max_slope: f32,
    /// One cost a cell, row by row along Y: 0 is a wall, and the rest multiply the length of a route. Empty means all 1.
    #[serde(with = "serde_bytes")]
    pub costs: Vec<u8>,
    /// The height of each cell's centre, in cm, in the order of `costs`. Empty means flat at 0.
    pub heights: Vec<f32>,
    /// Each cell's place in `surface_types`, in the order of `costs`. Empty means all 0.
    #[serde(default, with = "serde_bytes")]
    pub surfaces: Vec<u8>,
    /// Up to 256 types of ground. Empty means a single default one.
    #[serde(default)]
    pub surface_types: Vec<SurfaceDef>,
}

impl Default for MapDef {
    fn default() -> Self {
        Self {
            origin: Vec2::ZERO,
            cell_size: 100.0,
            size: [0, 0],
            max_slope: 45.0,
            costs: vec![],
            heights: vec![],
            surfaces: vec![],
            surface_types: vec![],
        }
    }
}

/// New costs, heights or surfaces for a rectangle of cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CellPatch {
    /// The column and the row of the first cell.
    pub corner: [u32; 2],
    /// Cells along X and along Y.
    pub size: [u32; 2],
    /// As in [`MapDef::costs`]. Empty keeps the present ones.
    pub costs: Vec<u8>,
    /// As in [`MapDef::heights`]. Empty keeps the present ones.
    pub heights: Vec<f32>,
    /// As in [`MapDef::surfaces`]. Empty keeps the present ones.
    #[serde(default)]
    pub surfaces: Vec<u8>,
}

impl MapDef {
    pub(crate) fn check(&self) -> Result<()> {
        let [width, height] = self.size;
        if width.min(height) == 0 || width.max(height) > MAX_GRID_SIDE {
            let kind = if width.min(height) == 0 { ErrorKind::InvalidArgument } else { ErrorKind::Limit };
            let message = format!("map size is {width} by {height}, but each must be from 1 to {MAX_GRID_SIDE} cells");
            return Err(Error::new(kind, message));
        }
        check_range("cell_size", self.cell_size, 1.0, 100_000.0)?;
        check_range("max_slope", self.max_slope, 0.0, 90.0)?;
        check_point("map origin", self.origin.extend(0.0))?;
        check_point("the map's far corner (origin + size * cell_size)", self.far_corner().extend(0.0))?;
        let count = self.surface_types.len();
        if count > MAX_SURFACE_TYPES {
            let message = format!("surface_types has {count} entries, but the limit is {MAX_SURFACE_TYPES}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.surface_types.iter().enumerate().try_for_each(|(index, surface)| surface.check(index))?;
        self.check_cells(self.size, &self.costs, &self.heights, &self.surfaces)
    }

    fn check_cells(&self, [width, height]: [u32; 2], costs: &[u8], heights: &[f32], surfaces: &[u8]) -> Result<()> {
        let cells = (width * height) as usize;
        for (name, count) in [("costs", costs.len()), ("heights", heights.len()), ("surfaces", surfaces.len())] {
            if count != 0 && count != cells {
                return Err(Error::invalid(format!(
                    "{name} has {count} values, but must have none or {cells}, for {width} by {height} cells"
                )));
            }
        }
        let types = self.types().len();
        if let Some(index) = surfaces.iter().position(|&surface| usize::from(surface) >= types) {
            return Err(Error::invalid(format!(
                "surfaces[{index}] is {}, but must be less than {types}, the number of the map's surface types",
                surfaces[index]
            )));
        }
        match heights.iter().position(|height| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(height)) {
            Some(index) => {
                check_range(format_args!("heights[{index}]"), heights[index], -MAX_COORDINATE, MAX_COORDINATE)
            }
            None => Ok(()),
        }
    }

    /// The types of surface, of which there is always one.
    #[inline]
    pub(super) fn types(&self) -> &[SurfaceDef] {
        if self.surface_types.is_empty() { &[SurfaceDef::PLAIN] } else { &self.surface_types }
    }

    #[inline]
    pub(super) fn surface_at(&self, index: usize) -> usize {
        self.surfaces.get(index).map_or(0, |&surface| surface.into())
    }

    /// Gives the cell at `index` whatever `patch` holds at `source`.
    pub(super) fn copy_cell(&mut self, index: usize, patch: &CellPatch, source: usize) {
        if let Some(&cost) = patch.costs.get(source) {
            self.costs[index] = cost;
        }
        if let Some(&height) = patch.heights.get(source) {
            self.heights[index] = height;
        }
        if let Some(&surface) = patch.surfaces.get(source) {
            self.surfaces[index] = surface;
        }
    }

    /// Patches that turn this map into `other`, a block of cells each. `None` if no patches could.
    pub(crate) fn patches_to(&self, other: &Self) -> Option<Vec<CellPatch>> {
        const BLOCK: usize = 32;
        let layout = |map: &Self| {
            let lengths = [map.costs.len(), map.heights.len(), map.surfaces.len()];
            ([map.origin.x, map.origin.y, map.cell_size, map.max_slope].map(f32::to_bits), map.size, lengths)
        };
        if layout(self) != layout(other) || self.surface_types != other.surface_types {
            return None;
        }
        let [columns, rows] = self.size.map(|side| side as usize);
        let differs = |cells: Range<usize>| {
            let heights = [self, other].map(|map| map.heights.get(cells.clone()).map(bytemuck::cast_slice::<_, u32>));
            self.costs[cells.clone()] != other.costs[cells.clone()]
                || heights[0] != heights[1]
                || self.surfaces.get(cells.clone()) != other.surfaces.get(cells)
        };
        let mut blocks = BTreeSet::new();
        for y in (0..rows).filter(|y| differs(y * columns..(y + 1) * columns)) {
            let differs_from = |x: &usize| differs(y * columns + x..y * columns + columns.min(x + BLOCK));
            blocks.extend((0..columns).step_by(BLOCK).filter(differs_from).map(|x| [x, y - y % BLOCK]));
        }
        let size_at = |[x, y]: [usize; 2]| [BLOCK.min(columns - x) as u32, BLOCK.min(rows - y) as u32];
        Some(blocks.into_iter().map(|block| other.cut(block.map(|at| at as u32), size_at(block))).collect())
    }

    fn cut(&self, corner: [u32; 2], size: [u32; 2]) -> CellPatch {
        let mut patch = CellPatch { corner, size, ..CellPatch::default() };
        for cell in each_cell(patch.cells()) {
            let index = (cell.y * self.size[0] as i32 + cell.x) as usize;
            patch.costs.extend(self.costs.get(index));
            patch.heights.extend(self.heights.get(index));
            patch.surfaces.extend(self.surfaces.get(index));
        }
        patch
    }

    pub(crate) fn far_corner(&self) -> Vec2 {
        self.origin + UVec2::from(self.size).as_vec2() * self.cell_size
    }
}

impl CellPatch {
    pub(crate) fn check(&self, map: &MapDef) -> Result<()> {
        let Self { corner, size, .. } = self;
        if (0..2).any(|axis| size[axis] == 0 || corner[axis].saturating_add(size[axis]) > map.size[axis]) {
            return Err(Error::invalid(format!(
                "the patch has corner {corner:?} and size {size:?}, but must hold a cell and lie within the map's {:?}",
                map.size
            )));
        }
        map.check_cells(self.size, &self.costs, &self.heights, &self.surfaces)
    }

    pub(super) fn cells(&self) -> Cells {
        let first = UVec2::from(self.corner).as_ivec2();
        (first, first + UVec2::from(self.size).as_ivec2() - 1)
    }
}
