//! The ground: an optional grid map and convex obstacles.

mod access;
mod bits;
pub mod box_tree;
mod buildings;
mod clearance;
mod costs;
mod distance_grid;
mod edits;
pub mod frame;
mod free_space;
pub mod grid;
pub mod lookout;
pub mod map;
mod placement;
mod screen;
pub mod shape;
pub mod shape_set;
mod sight_line;
pub mod space;
mod wall_cells;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;

pub use self::access::{MoveFilter, ObstacleDef, SurfaceDef};
use self::buildings::Buildings;
use self::distance_grid::DistanceGrid;
use self::edits::Edits;
use self::frame::Cells;
use self::free_space::FreeSpace;
use self::grid::{Grid, Layer};
pub use self::map::{CellPatch, MapDef};
use self::shape::{Area, Corner, bounds, outline};
use self::shape_set::ShapeSet;
use self::space::Space;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash_seeded;
use crate::base::math::min;

pub struct Obstacle {
    /// As the host gave it.
    pub polygon: Vec<Vec2>,
    pub corners: Vec<Corner>,
    pub def: ObstacleDef,
}

/// Walls and heights. Bodies are discs.
#[derive(Default)]
pub struct Terrain {
    pub grid: Option<Grid>,
    pub obstacles: BTreeMap<u64, Obstacle>,
    pub buildings: Buildings,
    obstacle_digest: u64,
    pub edits: Edits,
    shapes: ShapeSet,
    /// How many obstacles tell kinds of movement apart, and how many each team owns.
    open_to_some_kinds: usize,
    owned: BTreeMap<u8, usize>,
    /// One for each layer of the map. None while there is no wall: they spare work, and budgets count work on every peer.
    distances: Vec<DistanceGrid>,
    free_space: FreeSpace,
}

impl Terrain {
    /// Whether there is neither a map nor an obstacle.
    #[inline]
    pub fn is_open(&self) -> bool {
        self.grid.is_none() && self.shapes.is_empty()
    }

    /// Whether some wall lets some agents through and stops others.
    #[inline]
    pub fn is_selective(&self) -> bool {
        self.open_to_some_kinds > 0
            || !self.owned.is_empty()
            || self.grid.as_ref().is_some_and(|it| it.layers.len() > 1)
    }

    /// At most the distance from `point` to the nearest wall of any kind, in constant time. See [`Space::clearance`].
    #[inline]
    #[allow(dead_code, reason = "it is for passes that do not know whose walls they ask about")]
    pub fn clearance(&self, point: Vec2) -> f32 {
        let Some(grid) = &self.grid else {
            return if self.is_open() { f32::MAX } else { self.space().clearance(point) };
        };
        let of_layer = |layer: &Layer| self.space_for(MoveFilter::of_kind(layer.kind)).clearance(point);
        grid.layers.iter().map(of_layer).fold(f32::MAX, min)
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

    /// The share of its speed that a walker keeps at `position`.
    #[inline]
    pub fn speed(&self, position: Vec2) -> f32 {
        self.grid.as_ref().filter(|grid| !grid.map.surface_types.is_empty()).map_or(1.0, |grid| grid.speed(position))
    }

    /// The map, if any of its ground is dearer than the rest.
    #[inline]
    pub fn costly_grid(&self) -> Option<&Grid> {
        self.grid.as_ref().filter(|grid| grid.costs.vary)
    }

    /// Appends the outlines of the walls and the obstacles.
    pub fn debug_walls(&self, out: &mut Vec<DebugLine>) {
        let mut draw = |from, to| out.push(self.debug_line(from, to, DebugKind::Wall));
        if let Some(grid) = &self.grid {
            grid.walkers_walls().for_each(|walls| walls.each_edge(&mut draw));
        }
        for corners in self.outlines() {
            corners.iter().zip(corners.iter().cycle().skip(1)).for_each(|(from, to)| draw(from.at, to.at));
        }
    }

    /// Of the obstacles and the buildings.
    pub fn outlines(&self) -> impl Iterator<Item = &[Corner]> {
        let obstacles = self.obstacles.values().map(|obstacle| &obstacle.corners[..]);
        obstacles.chain(self.buildings.iter().map(|(_, outline)| outline))
    }

    /// A hash of the map and the obstacles, kept up to date as they change.
    pub fn digest(&self) -> u64 {
        self.grid.as_ref().map_or(0, |grid| grid.digest) ^ self.obstacle_digest
    }

    /// A hash of all that a route must go round.
    pub fn digest_with_buildings(&self) -> u64 {
        self.digest() ^ self.buildings.digest
    }

    pub fn debug_line(&self, from: Vec2, to: Vec2, kind: DebugKind) -> DebugLine {
        DebugLine { from: from.extend(self.height(from)), to: to.extend(self.height(to)), kind }
    }

    /// The walls of the first kind of movement, for an agent without a team.
    #[inline]
    pub fn space(&self) -> Space<'_> {
        self.space_for(MoveFilter::default())
    }

    /// What hides one point from another.
    #[inline]
    pub fn sight(&self) -> Space<'_> {
        self.space_for(MoveFilter::SIGHT)
    }

    #[inline]
    pub fn space_for(&self, filter: MoveFilter) -> Space<'_> {
        let grid = self.grid.as_ref();
        let layer = grid.map_or(0, |grid| grid.layer_index(filter));
        Space {
            filter,
            grid,
            cells: grid.map(|grid| &grid.layers[layer].walls),
            obstacles: &self.shapes,
            blockers: None,
            distances: self.distances.get(layer),
            free_space: &self.free_space,
            work: 0.into(),
        }
    }

    /// A filter that meets the same walls as `filter`, so that those whom no wall tells apart can share their routes.
    pub fn simplest(&self, filter: MoveFilter) -> MoveFilter {
        let team = filter.team().filter(|team| self.owned.contains_key(team));
        let kind = if self.open_to_some_kinds > 0 { filter.kind } else { self.first_kind_of_layer(filter) };
        team.map_or(MoveFilter::of_kind(kind), |team| MoveFilter::new(kind, team.into()))
    }

    /// As [`simplest`](Self::simplest), for the walls within `area` only.
    pub fn simplest_within(&self, filter: MoveFilter, area: Area) -> MoveFilter {
        let plain = MoveFilter::of_kind(self.first_kind_of_layer(filter));
        let mut differs = false;
        if plain != filter {
            self.shapes.each_in(area, |_, shape| differs |= shape.def.admits(plain) != shape.def.admits(filter));
        }
        if differs { filter } else { plain }
    }

    fn first_kind_of_layer(&self, filter: MoveFilter) -> u8 {
        self.grid.as_ref().map_or(0, |grid| grid.layers[grid.layer_index(filter)].kind)
    }

    /// `map` must have passed its check.
    pub fn set_map(&mut self, map: Option<Arc<MapDef>>) {
        self.edits.note_everywhere();
        self.grid = map.map(Grid::new);
        self.distances = match &self.grid {
            Some(grid) => grid.layers.iter().map(|layer| DistanceGrid::new(Some(&layer.walls))).collect(),
            None if self.shapes.is_empty() => vec![],
            None => vec![DistanceGrid::new(None)],
        };
        self.free_space.forget();
    }

    /// Gives the cells in which a wall or a cost changed. `patch` must have passed its check.
    pub fn patch(&mut self, patch: &CellPatch) -> Option<Cells> {
        let grid = self.grid.as_mut()?;
        if grid.map.heights.is_empty() && !patch.heights.is_empty() {
            self.edits.note_everywhere();
        } else {
            self.edits.note(grid.reach_of_heights(patch.cells()));
        }
        let changed = grid.apply(patch)?;
        let area = grid.frame.area_of(changed);
        self.forget_near(area);
        Some(changed)
    }

    /// Gives the outline of the new obstacle.
    pub fn add_obstacle(&mut self, id: u64, polygon: &[Vec2], def: ObstacleDef) -> Result<Vec<Corner>> {
        if self.obstacles.contains_key(&id) {
            return Err(Error::invalid(format!("obstacle id is {id}, but must not be that of a present obstacle")));
        }
        let (corners, owner) = (outline(polygon)?, def.owner_number()?);
        self.obstacles.insert(id, Obstacle { polygon: polygon.to_vec(), corners: corners.clone(), def });
        self.obstacle_digest ^= digest_obstacle(id, polygon, def);
        self.open_to_some_kinds += usize::from(def.open_to != 0);
        if let Some(team) = owner {
            *self.owned.entry(team).or_default() += 1;
        }
        let area = self.shapes.insert_polygon(id, &corners, def);
        self.forget_near(area);
        Ok(corners)
    }

    /// Gives the outline that the obstacle had.
    pub fn remove_obstacle(&mut self, id: u64) -> Result<Vec<Corner>> {
        let missing = || Error::new(ErrorKind::Stale, format!("obstacle id is {id}, but no present obstacle has it"));
        let Obstacle { polygon, corners, def } = self.obstacles.remove(&id).ok_or_else(missing)?;
        self.obstacle_digest ^= digest_obstacle(id, &polygon, def);
        self.open_to_some_kinds -= usize::from(def.open_to != 0);
        self.owned.retain(|&team, count| {
            *count -= usize::from(def.owner.is_some_and(|owner| owner.0 == u16::from(team)));
            *count > 0
        });
        let area = bounds(&corners);
        self.shapes.remove(id, area);
        self.forget_near(area);
        Ok(corners)
    }

    fn forget_near(&mut self, area: Area) {
        self.edits.note(area);
        if self.is_open() {
            self.distances.clear();
        } else if self.distances.is_empty() {
            self.distances.push(DistanceGrid::new(None));
        }
        self.distances.iter_mut().for_each(|distances| distances.forget(area));
        self.free_space.forget();
    }

    pub fn memory(&self) -> usize {
        let obstacle =
            |it: &Obstacle| size_of::<(u64, Obstacle)>() + size_of_val(&*it.polygon) + 2 * size_of_val(&*it.corners);
        self.grid.as_ref().map_or(0, Grid::memory)
            + self.obstacles.values().map(obstacle).sum::<usize>()
            + self.shapes.memory()
            + self.buildings.memory()
            + self.distances.iter().map(DistanceGrid::memory).sum::<usize>()
            + self.free_space.memory()
    }
}

/// A terrain's digest is the exclusive or of this for each obstacle, and of its map's.
pub fn digest_obstacle(id: u64, polygon: &[Vec2], def: ObstacleDef) -> u64 {
    let plain = hash_seeded(bytemuck::cast_slice(polygon), id);
    if def.bits() == 0 { plain } else { hash_seeded(&def.bits().to_le_bytes(), plain) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Budgets count that work, and a peer that joins later never sees the wall.
    #[test]
    fn a_line_takes_the_same_work_whatever_walls_there_once_were() {
        let work = |terrain: &Terrain| {
            let space = terrain.space();
            assert!(space.is_clear(Vec2::ZERO, Vec2::X * 500.0, 40.0));
            space.work.get()
        };
        let mut razed = Terrain::default();
        razed.add_obstacle(1, &[Vec2::ZERO, Vec2::X * 100.0, Vec2::Y * 100.0], ObstacleDef::default()).unwrap();
        razed.remove_obstacle(1).unwrap();
        assert_eq!(work(&razed), work(&Terrain::default()));
    }
}
