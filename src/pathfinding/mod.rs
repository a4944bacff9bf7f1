//! The routes that agents take across the terrain. `docs/navigation.md` describes the whole.

mod course;
mod draw;
mod guide;
mod routes;
mod saved;

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::course::Course;
use self::routes::cache::Cache;
use self::routes::ledger::Ledger;
use self::routes::quadtree::DetailChange;
use self::routes::{Blocker, Damage, Ground};
pub use self::saved::{SavedRoutes, SavedTerrain};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash;
use crate::base::limits::MAX_COORDINATE;
use crate::base::memory::held;
use crate::serial::digest_all;
use crate::terrain::grid::Grid;
use crate::terrain::shape::{Area, Corner, bounds, grown};
use crate::terrain::{CellPatch, MapDef, Terrain};

/// The counters that pace route work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
struct Clock {
    /// Counts the ticks on which the terrain changed.
    epoch: u32,
    /// Not 0 if it has changed since the last tick.
    terrain_changed: u32,
    /// Ticks since the blockers changed.
    blocker_age: u32,
    /// For how many ticks in a row a search, or an agent under way, has been left waiting.
    ticks_behind: u32,
    /// The slots at which the queues for the planner resume.
    cursors: [u32; 3],
}

/// The terrain of one world, and the routes across it.
pub struct Navigation {
    ground: Ground,
    ledger: Ledger,
    cache: Cache,
    clock: Clock,
    /// Blockers that routes do not go round yet.
    next_blockers: Option<Vec<Blocker>>,
    /// Of the blockers in force, and of the latest.
    blocker_digests: [u64; 2],
    /// Scratch space: the planner's, and the slots whose courses need the planner, as sets and as a list.
    candidates: Vec<u64>,
    needy_sets: Vec<[u64; guide::CHUNK / 64]>,
    needy: Vec<u32>,
}

fn digest_blockers(blockers: &[Blocker]) -> u64 {
    digest_all(blockers.iter().map(|&(at, radius)| [at.x, at.y, radius]))
}

impl Navigation {
    /// Open, flat ground. Between ticks, the route cache holds at most `cache_bytes`.
    pub fn new(cache_bytes: usize) -> Self {
        Self {
            ground: Ground::new(Terrain::default(), vec![]),
            ledger: Ledger::default(),
            cache: Cache::new(cache_bytes),
            clock: Clock { blocker_age: u32::MAX, ..Clock::default() },
            next_blockers: None,
            blocker_digests: [digest_blockers(&[]); 2],
            candidates: vec![],
            needy_sets: vec![],
            needy: vec![],
        }
    }

    /// The walls and the heights.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.ground.terrain
    }

    /// Replaces or removes the map, and keeps the obstacles. Gives the area that changed, which is the whole world.
    pub fn set_map(&mut self, map: Option<&MapDef>) -> Result<Area> {
        map.map(MapDef::check).transpose()?;
        let mut terrain = std::mem::take(&mut self.ground.terrain);
        terrain.set_map(map.cloned().map(Arc::new));
        self.ground = Ground::new(terrain, std::mem::take(&mut self.ground.blockers));
        self.forget_all();
        Ok((Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE)))
    }

    /// Changes some cells of the map. Gives the area that changed.
    pub fn patch_cells(&mut self, patch: &CellPatch) -> Result<Area> {
        let no_map = || Error::new(ErrorKind::WrongState, "cells can only be patched once a map is set");
        patch.check(&self.terrain().grid.as_ref().ok_or_else(no_map)?.map)?;
        let (first, last) = Grid::cells_of(patch);
        let (surroundings, mut change) = ((first - 2, last + 2), DetailChange::default());
        self.ground.note_cells(&mut change, surroundings, -1);
        let grid = self.ground.terrain.grid.as_ref().ok_or_else(no_map)?;
        let scale = (grid.least_cost, grid.has_costs);
        self.ground.terrain.patch(patch);
        let grid = self.ground.terrain.grid.as_ref().ok_or_else(no_map)?;
        let is_rescaled = scale != (grid.least_cost, grid.has_costs);
        let area = (grid.corner(first), grid.corner(last + 1));
        // The work of a line counts the blocks of 8 cells that it passes, so that changes farther out.
        let felt = grown(area, 9.0 * grid.map.cell_size);
        self.ground.note_cells(&mut change, surroundings, 1);
        self.walls_changed(felt, change);
        if is_rescaled {
            self.forget_all();
        }
        Ok(area)
    }

    /// Adds a convex obstacle, of either winding, under an id that is not in use. Gives the area that changed.
    pub fn add_obstacle(&mut self, id: u64, polygon: &[Vec2]) -> Result<Area> {
        let corners = self.ground.terrain.add_obstacle(id, polygon)?;
        Ok(self.obstacle_changed(&corners, 1))
    }

    /// Removes an obstacle. Gives the area that changed.
    pub fn remove_obstacle(&mut self, id: u64) -> Result<Area> {
        let corners = self.ground.terrain.remove_obstacle(id)?;
        Ok(self.obstacle_changed(&corners, -1))
    }

    /// Names the centres and radii of all agents that routes should go round. They take effect on the next tick, or a
    /// few ticks later if they changed just before.
    pub fn set_blockers(&mut self, blockers: &[(Vec2, f32)]) {
        self.blocker_digests[1] = digest_blockers(blockers);
        self.next_blockers = (self.blocker_digests[1] != self.blocker_digests[0]).then(|| blockers.to_vec());
    }

    /// Whether a body can stand at `to` and walk there from `from`, blockers aside. Changes no result.
    pub fn reachable(&mut self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.terrain().is_open() || self.cache.is_reachable(&self.ground, from, to, radius)
    }

    /// Drops all tiles and fields, which changes no result.
    pub fn clear_cache(&mut self) {
        self.cache.clear();
    }

    /// A hash of all simulated state.
    pub fn digest(&self) -> u64 {
        let ([present, latest], clock) = (self.blocker_digests, hash(bytemuck::bytes_of(&self.clock)));
        hash(bytemuck::bytes_of(&[self.terrain().digest(), self.ledger.digest(), present, latest, clock]))
    }

    /// About how many bytes are in use, the cache among them.
    pub fn memory(&self) -> usize {
        self.ground.memory() + self.ledger.memory() + self.cache.memory() + held(&self.needy_sets) + held(&self.needy)
    }

    fn obstacle_changed(&mut self, corners: &[Corner], sign: i32) -> Area {
        let mut change = DetailChange::default();
        corners.iter().for_each(|corner| self.ground.quadtree.note(&mut change, corner.at, [sign, 0]));
        self.walls_changed(bounds(corners), change);
        bounds(corners)
    }

    fn walls_changed(&mut self, area: Area, change: DetailChange) {
        let mut areas = self.ground.quadtree.apply(change);
        areas.push(area);
        self.forget(&Damage::new(areas, self.ground.largest_blocker(), true));
        self.clock.terrain_changed = 1;
    }

    fn forget(&mut self, damage: &Damage) {
        self.ledger.forget(damage, &self.ground.quadtree);
        self.cache.forget(damage, &self.ground);
    }

    fn forget_all(&mut self) {
        self.ledger.forget_all();
        self.cache.clear();
        self.clock.terrain_changed = 1;
    }
}

#[cfg(test)]
mod tests;
