//! The ground: an optional grid map and convex obstacles.

mod bits;
pub mod box_tree;
mod clearance;
mod distance_grid;
mod free_space;
pub mod grid;
pub mod map;
mod placement;
mod screen;
pub mod shape;
pub mod shape_set;
pub mod space;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

use self::distance_grid::DistanceGrid;
use self::free_space::FreeSpace;
use self::grid::Grid;
pub use self::map::{CellPatch, MapDef};
use self::shape::{Area, Corner, bounds, outline};
use self::shape_set::ShapeSet;
use self::space::Space;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash_seeded;

pub struct Obstacle {
    /// As the host gave it.
    pub polygon: Vec<Vec2>,
    pub corners: Vec<Corner>,
}

/// Walls and heights. Bodies are discs.
#[derive(Default)]
pub struct Terrain {
    pub grid: Option<Grid>,
    pub obstacles: BTreeMap<u64, Obstacle>,
    obstacle_digest: u64,
    shapes: ShapeSet,
    /// None until there is a wall.
    distances: Option<DistanceGrid>,
    free_space: FreeSpace,
}

impl Terrain {
    /// Whether there is neither a map nor an obstacle.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.grid.is_none() && self.shapes.is_empty()
    }

    /// [`Space::slide`].
    #[inline]
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        if self.is_open() { to } else { self.space().slide(from, to, radius) }
    }

    /// [`Space::is_free`].
    #[inline]
    pub fn is_free(&self, position: Vec2, radius: f32) -> bool {
        self.is_open() || self.space().is_free(position, radius)
    }

    /// [`Space::clearance`].
    #[inline]
    #[allow(dead_code)]
    pub fn clearance(&self, point: Vec2) -> f32 {
        if self.is_open() { f32::MAX } else { self.space().clearance(point) }
    }

    /// [`Space::clearances`].
    #[inline]
    pub fn clearances<const N: usize>(&self, points: &[Vec2; N], reach: f32) -> Option<[f32; N]> {
        if self.is_open() { None } else { self.space().clearances(points, reach) }
    }

    /// [`Space::nearest_free`].
    pub fn nearest_free(&self, position: Vec2, radius: f32) -> Option<Vec2> {
        self.space().nearest_free(position, radius)
    }

    /// [`Space::eject`].
    pub fn eject(&self, position: Vec2, radius: f32, came_from: Vec2) -> Option<Vec2> {
        self.space().eject(position, radius, came_from)
    }

    /// The nearest place where a body is within the map's edge, whatever is on the ground there.
    pub fn keep_on_map(&self, position: Vec2, radius: f32) -> Vec2 {
        self.space().keep_on_map(position, radius)
    }

    /// Whether [`height`](Self::height) can be anything but 0.
    pub fn has_heights(&self) -> bool {
        self.grid.as_ref().is_some_and(|grid| !grid.map.heights.is_empty())
    }

    /// The height of the ground, interpolated between the centres of cells.
    #[inline]
    pub fn height(&self, position: Vec2) -> f32 {
        self.grid.as_ref().map_or(0.0, |grid| grid.height(position))
    }

    /// Whether a body can go straight from `from` to `to`. With a radius of 0, this is line of sight.
    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.space().is_clear(from, to, radius)
    }

    /// Appends the outlines of the walls and the obstacles.
    pub fn debug_walls(&self, out: &mut Vec<DebugLine>) {
        let mut draw = |from, to| out.push(self.debug_line(from, to, DebugKind::Wall));
        if let Some(grid) = &self.grid {
            grid.each_wall_edge(&mut draw);
        }
        for Obstacle { corners, .. } in self.obstacles.values() {
            corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(from, to)| draw(from.at, to.at));
        }
    }

    /// A hash of the map and the obstacles, kept up to date as they change.
    pub fn digest(&self) -> u64 {
        self.grid.as_ref().map_or(0, |grid| grid.digest) ^ self.obstacle_digest
    }

    pub fn debug_line(&self, from: Vec2, to: Vec2, kind: DebugKind) -> DebugLine {
        DebugLine { from: from.extend(self.height(from)), to: to.extend(self.height(to)), kind }
    }

    #[inline]
    pub fn space(&self) -> Space<'_> {
        Space {
            grid: self.grid.as_ref(),
            obstacles: &self.shapes,
            blockers: None,
            distances: self.distances.as_ref(),
            free_space: &self.free_space,
            work: 0.into(),
        }
    }

    /// `map` must have passed its check.
    pub fn set_map(&mut self, map: Option<Arc<MapDef>>) {
        self.grid = map.map(Grid::new);
        self.distances = (!self.is_open()).then(|| DistanceGrid::new(self.grid.as_ref()));
        self.free_space.forget();
    }

    /// `patch` must have passed its check.
    pub fn patch(&mut self, patch: &CellPatch) {
        let Some(grid) = &mut self.grid else { return };
        grid.apply(patch);
        let (first, last) = Grid::cells_of(patch);
        let area = (grid.corner(first), grid.corner(last + 1));
        self.forget_near(area);
    }

    /// Gives the outline of the new obstacle.
    pub fn add_obstacle(&mut self, id: u64, polygon: &[Vec2]) -> Result<Vec<Corner>> {
        if self.obstacles.contains_key(&id) {
            return Err(Error::invalid(format!("obstacle id is {id}, but must not be that of a present obstacle")));
        }
        let corners = outline(polygon)?;
        self.obstacles.insert(id, Obstacle { polygon: polygon.to_vec(), corners: corners.clone() });
        self.obstacle_digest ^= digest_obstacle(id, polygon);
        let area = self.shapes.insert_polygon(id, &corners);
        self.forget_near(area);
        Ok(corners)
    }

    /// Gives the outline that the obstacle had.
    pub fn remove_obstacle(&mut self, id: u64) -> Result<Vec<Corner>> {
        let missing = || Error::new(ErrorKind::Stale, format!("obstacle id is {id}, but no present obstacle has it"));
        let obstacle = self.obstacles.remove(&id).ok_or_else(missing)?;
        self.obstacle_digest ^= digest_obstacle(id, &obstacle.polygon);
        let area = bounds(&obstacle.corners);
        self.shapes.remove(id, area);
        self.forget_near(area);
        Ok(obstacle.corners)
    }

    fn forget_near(&mut self, area: Area) {
        self.distances.get_or_insert_with(|| DistanceGrid::new(self.grid.as_ref())).forget(area);
        self.free_space.forget();
    }

    pub fn memory(&self) -> usize {
        let obstacle =
            |it: &Obstacle| size_of::<(u64, Obstacle)>() + size_of_val(&*it.polygon) + 2 * size_of_val(&*it.corners);
        self.grid.as_ref().map_or(0, Grid::memory)
            + self.obstacles.values().map(obstacle).sum::<usize>()
            + self.shapes.memory()
            + self.distances.as_ref().map_or(0, DistanceGrid::memory)
            + self.free_space.memory()
    }
}

fn digest_obstacle(id: u64, polygon: &[Vec2]) -> u64 {
    hash_seeded(bytemuck::cast_slice(polygon), id)
}
