//! The ground: an optional grid map and convex obstacles.

pub mod area_tree;
mod bits;
mod clearance;
pub mod grid;
pub mod map;
mod screen;
pub mod shape;
pub mod shape_set;
pub mod space;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::Vec2;

use self::grid::Grid;
pub use self::map::{CellPatch, MapDef};
use self::shape::{Corner, around, grown, outline, overlap};
use self::shape_set::ShapeSet;
use self::space::Space;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash_seeded;
use crate::base::math::max;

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
    /// Built on first use, so that adding many obstacles in a row indexes them once.
    index: OnceLock<ShapeSet>,
}

impl Terrain {
    /// Whether there is neither a map nor an obstacle.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.grid.is_none() && self.obstacles.is_empty()
    }

    /// Where a body ends that moves from `from` toward `to` and slides along the walls in its way. Exactly `to` if it
    /// touches none.
    #[inline]
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let swept = grown(around(from, to), radius);
        let reach = radius + max((to.x - from.x).abs(), (to.y - from.y).abs());
        let near_cells =
            self.grid.as_ref().is_some_and(|grid| !grid.is_far_from_walls(from, reach) && grid.may_touch(swept));
        if near_cells || (!self.obstacles.is_empty() && self.index().may_touch(swept)) {
            return self.space().slide(from, to, radius);
        }
        to
    }

    /// Whether a body is on the map and in no wall, rounding aside.
    #[inline]
    pub fn is_free(&self, position: Vec2, radius: f32) -> bool {
        // Most bodies are nowhere near a wall.
        let area = grown((position, position), radius);
        let near_cells = self.grid.as_ref().is_some_and(|grid| {
            !grid.is_far_from_walls(position, radius) && (grid.may_touch(area) || !overlap(grid.area, area))
        });
        let is_near = near_cells || (!self.obstacles.is_empty() && self.index().may_touch(area));
        !is_near || self.space().is_free(position, radius)
    }

    /// The nearest place where a body is free: `position` itself if it is, and `None` if the body fits nowhere.
    pub fn nearest_free(&self, position: Vec2, radius: f32) -> Option<Vec2> {
        self.space().nearest_free(position, radius)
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
    fn index(&self) -> &ShapeSet {
        self.index.get_or_init(|| ShapeSet::of_polygons(self.obstacles.values().map(|obstacle| &*obstacle.corners)))
    }

    #[inline]
    pub fn space(&self) -> Space<'_> {
        Space { grid: self.grid.as_ref(), obstacles: self.index(), blockers: None, work: 0.into() }
    }

    /// Gives the outline of the new obstacle.
    pub fn add_obstacle(&mut self, id: u64, polygon: &[Vec2]) -> Result<Vec<Corner>> {
        if self.obstacles.contains_key(&id) {
            return Err(Error::invalid(format!("obstacle id is {id}, but must not be that of a present obstacle")));
        }
        let corners = outline(polygon)?;
        self.obstacles.insert(id, Obstacle { polygon: polygon.to_vec(), corners: corners.clone() });
        self.note_obstacle(id, polygon);
        Ok(corners)
    }

    /// Gives the outline that the obstacle had.
    pub fn remove_obstacle(&mut self, id: u64) -> Result<Vec<Corner>> {
        let missing = || Error::new(ErrorKind::Stale, format!("obstacle id is {id}, but no present obstacle has it"));
        let obstacle = self.obstacles.remove(&id).ok_or_else(missing)?;
        self.note_obstacle(id, &obstacle.polygon);
        Ok(obstacle.corners)
    }

    fn note_obstacle(&mut self, id: u64, polygon: &[Vec2]) {
        self.obstacle_digest ^= hash_seeded(bytemuck::cast_slice(polygon), id);
        self.index.take();
    }

    pub fn memory(&self) -> usize {
        let obstacle =
            |it: &Obstacle| size_of::<(u64, Obstacle)>() + size_of_val(&*it.polygon) + size_of_val(&*it.corners);
        self.grid.as_ref().map_or(0, Grid::memory)
            + self.obstacles.values().map(obstacle).sum::<usize>()
            + self.index.get().map_or(0, ShapeSet::memory)
    }
}
