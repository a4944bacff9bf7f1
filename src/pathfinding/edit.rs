//! Changes to the terrain. Each forgets only the tiles and the searches near it.

use std::sync::Arc;

use glam::Vec2;

use super::Navigation;
use super::graph::Ground;
use super::graph::damage::{Change, Damage};
use super::graph::quadtree::DetailChange;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_COORDINATE;
use crate::terrain::shape::{Area, Corner, NOWHERE, bounds, grown};
use crate::terrain::{CellPatch, MapDef, ObstacleDef};

impl Navigation {
    /// Replaces or removes the map, and keeps the obstacles. Gives the area that changed, which is the whole world.
    pub fn set_map(&mut self, map: Option<&MapDef>) -> Result<Area> {
        map.map(MapDef::check).transpose()?;
        let mut terrain = std::mem::take(&mut self.ground.terrain);
        terrain.set_map(map.cloned().map(Arc::new));
        self.ground = Ground::new(terrain, std::mem::take(&mut self.ground.blockers));
        self.table.restart_searches();
        self.forget_all();
        Ok((Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE)))
    }

    /// Changes some cells of the map. Gives the area in which a wall or a height may have changed.
    pub fn patch_cells(&mut self, patch: &CellPatch) -> Result<Area> {
        let no_map = || Error::new(ErrorKind::WrongState, "cells can only be patched once a map is set");
        let grid = self.terrain().grid.as_ref().ok_or_else(no_map)?;
        patch.check(&grid.map)?;
        let Some((first, last)) = grid.cells_changed_by(patch) else { return Ok(NOWHERE) };
        let frame = grid.frame;
        let least_cost = grid.costs.least;

        // A height decides its neighbours' slopes, and they decide the corners and the edges of cost beside them.
        let surroundings = (first - 3, last + 3);
        let mut damage = self.ground.begin_change();
        let mut detail = DetailChange::default();
        self.ground.note_cells(&mut detail, surroundings, -1);
        if let Some(changed) = self.ground.terrain.patch(patch) {
            self.ground.note_cells(&mut detail, surroundings, 1);
            let area = frame.area_of(changed);
            damage.add(area, Change::WallCame);
            damage.add(area, Change::WallWent);
            // The work of a line counts the blocks of 8 cells that it passes, so that changes farther out.
            damage.add(grown(area, 9.0 * frame.cell_size), Change::Tiling);
            self.walls_changed(damage, detail);
        }
        // Every cost is relative to the least.
        if self.terrain().grid.as_ref().is_some_and(|grid| grid.costs.least != least_cost) {
            self.forget_all();
        }
        Ok(frame.area_of((first - 1, last + 1)))
    }

    /// Adds a convex obstacle, of either winding, under an id that is not in use. Gives the area that changed.
    pub fn add_obstacle(&mut self, id: u64, polygon: &[Vec2], def: ObstacleDef) -> Result<Area> {
        let damage = self.ground.begin_change();
        let corners = self.ground.terrain.add_obstacle(id, polygon, def)?;
        Ok(self.obstacle_changed(damage, &corners, Change::WallCame))
    }

    /// Removes an obstacle. Gives the area that changed.
    pub fn remove_obstacle(&mut self, id: u64) -> Result<Area> {
        let damage = self.ground.begin_change();
        let corners = self.ground.terrain.remove_obstacle(id)?;
        Ok(self.obstacle_changed(damage, &corners, Change::WallWent))
    }

    fn obstacle_changed(&mut self, mut damage: Damage, corners: &[Corner], change: Change) -> Area {
        let sign = if change == Change::WallCame { 1 } else { -1 };
        let mut detail = DetailChange::default();
        corners.iter().for_each(|corner| self.ground.quadtree.note(&mut detail, corner.at, sign));
        damage.add(bounds(corners), change);
        self.walls_changed(damage, detail);
        bounds(corners)
    }

    fn walls_changed(&mut self, mut damage: Damage, detail: DetailChange) {
        self.ground.resplit(detail, &mut damage);
        self.forget(&damage);
        self.pacing.terrain_changed = 1;
    }

    pub(super) fn forget(&mut self, damage: &Damage) {
        self.table.forget(damage, &self.ground.quadtree);
        self.cache.forget(damage, &self.ground);
    }

    fn forget_all(&mut self) {
        self.table.forget_all();
        self.cache.clear();
        self.pacing.terrain_changed = 1;
    }
}
