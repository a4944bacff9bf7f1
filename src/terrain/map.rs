//! The description of a map and of a change to it.

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_GRID_SIDE};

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
    pub costs: Vec<u8>,
    /// The height of each cell's centre, in cm, in the order of `costs`. Empty means flat at 0.
    pub heights: Vec<f32>,
}

impl Default for MapDef {
    fn default() -> Self {
        Self { origin: Vec2::ZERO, cell_size: 100.0, size: [0, 0], max_slope: 45.0, costs: vec![], heights: vec![] }
    }
}

/// New costs or heights for a rectangle of cells.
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
        check_cells(self.size, &self.costs, &self.heights)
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
        check_cells(self.size, &self.costs, &self.heights)
    }
}

fn check_cells([width, height]: [u32; 2], costs: &[u8], heights: &[f32]) -> Result<()> {
    let cells = (width * height) as usize;
    for (name, count) in [("costs", costs.len()), ("heights", heights.len())] {
        if count != 0 && count != cells {
            return Err(Error::invalid(format!(
                "{name} has {count} values, but must have none or {cells}, for {width} by {height} cells"
            )));
        }
    }
    match heights.iter().position(|height| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(height)) {
        Some(index) => check_range(format_args!("heights[{index}]"), heights[index], -MAX_COORDINATE, MAX_COORDINATE),
        None => Ok(()),
    }
}
