//! Navigation in a snapshot. The terrain is apart, since it is large and seldom changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::course::is_sane;
use super::graph::{Blocker, Ground};
use super::routes::{RouteTable, SavedRouteTable};
use super::{Navigation, Pacing, digest_blockers};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_RADIUS;
use crate::exec::Executor;
use crate::terrain::grid::digest_map;
use crate::terrain::shape::outline;
use crate::terrain::{CellPatch, MapDef, ObstacleDef, Terrain, digest_obstacle};

/// A terrain that differs from the present one by more edits than this is built afresh.
const MOST_EDITS: usize = 256;

/// The map and the obstacles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTerrain {
    pub map: Option<Arc<MapDef>>,
    /// By rising id.
    pub obstacles: Vec<(u64, Vec<Vec2>)>,
    /// Those of the obstacles that let somebody through.
    #[serde(default)]
    pub obstacle_defs: BTreeMap<u64, ObstacleDef>,
}

/// The blockers, the routes and the progress of their searches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRoutes {
    terrain_digest: u64,
    ids: SavedIds,
    pacing: Pacing,
    blockers: Vec<Blocker>,
    next_blockers: Option<Vec<Blocker>>,
    #[serde(default)]
    table: SavedRouteTable,
}

/// Where format 1 kept its routes and tiles. Those are read past, and their walkers find new ones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedIds {
    format_1_routes: Vec<Format1Route>,
    format_1_tiles: Vec<u64>,
    last_id: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Format1Route {
    id: u32,
    class: u16,
    purpose: u16,
    goal: Vec2,
    root: Vec2,
    focus: Vec2,
    progress: u32,
    bound: f32,
    area: [Vec2; 2],
    last_used: u32,
    users: u32,
    knows_nearest: u32,
    nearest: [Vec2; 2],
}

/// What turns the present terrain into a saved one.
struct Edits<'a> {
    patches: Vec<CellPatch>,
    removed: Vec<u64>,
    added: Vec<(u64, &'a [Vec2], ObstacleDef)>,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadData, format!("the saved navigation state is damaged: {what}"))
}

impl SavedTerrain {
    /// The id, the polygon and the definition of each obstacle.
    pub fn each_obstacle(&self) -> impl Iterator<Item = (u64, &[Vec2], ObstacleDef)> {
        let def = |id| self.obstacle_defs.get(id).copied().unwrap_or_default();
        self.obstacles.iter().map(move |(id, polygon)| (*id, &polygon[..], def(id)))
    }

    /// Checks all but the polygons.
    fn check(&self, digest: u64) -> Result<()> {
        let map = self.map.as_deref();
        map.map(MapDef::check).transpose().map_err(damaged)?;
        let is_whole = map.is_none_or(|map| !map.costs.is_empty()) && self.obstacles.is_sorted_by(|a, b| a.0 < b.0);
        let own_digest = || {
            let obstacles = self.each_obstacle().map(|(id, polygon, def)| digest_obstacle(id, polygon, def));
            obstacles.fold(map.map_or(0, digest_map), |digest, obstacle| digest ^ obstacle)
        };
        if is_whole && own_digest() == digest { Ok(()) } else { Err(damaged("the terrain does not match its digest")) }
    }

    fn build(&self) -> Result<Terrain> {
        let mut terrain = Terrain::default();
        terrain.set_map(self.map.clone());
        self.each_obstacle().try_for_each(|(id, polygon, def)| terrain.add_obstacle(id, polygon, def).map(drop))?;
        Ok(terrain)
    }

    /// `None` if the terrains have too little in common.
    fn edits_from(&self, present: &Terrain) -> Option<Edits<'_>> {
        let patches = match (&present.grid, &self.map) {
            (Some(grid), Some(map)) => grid.map.patches_to(map)?,
            (None, None) if !present.is_open() => vec![],
            _ => return None,
        };
        let mut removed: BTreeMap<_, _> = present.obstacles.iter().collect();
        let mut added = vec![];
        for (id, polygon, def) in self.each_obstacle() {
            let bits = bytemuck::cast_slice::<Vec2, u32>;
            if removed.get(&id).is_some_and(|it| bits(&it.polygon) == bits(polygon) && it.def == def) {
                removed.remove(&id);
            } else {
                added.push((id, polygon, def));
            }
        }
        let removed: Vec<_> = removed.into_keys().copied().collect();
        (patches.len() + removed.len() + added.len() <= MOST_EDITS).then_some(Edits { patches, removed, added })
    }
}

#[cfg(feature = "cli")]
impl SavedTerrain {
    /// The obstacles and the map. Of its millions of cells, only the first that differs from `other`'s is given.
    pub fn describe_beside(&self, other: &Self) -> serde_json::Value {
        fn first<T: PartialEq + Copy>(own: &[T], other: &[T]) -> BTreeMap<usize, Option<T>> {
            let cell = (0..own.len().max(other.len())).find(|&cell| own.get(cell) != other.get(cell));
            cell.map(|cell| (cell, own.get(cell).copied())).into_iter().collect()
        }
        let map = self.map.as_ref().map(|map| {
            let other = other.map.as_ref().unwrap_or(map);
            let costs = first(&map.costs, &other.costs);
            let heights = first(&map.heights, &other.heights);
            let surfaces = first(&map.surfaces, &other.surfaces);
            let MapDef { origin, cell_size, size, max_slope, .. } = **map;
            let surface_types = map.surface_types.clone();
            let frame = MapDef { origin, cell_size, size, max_slope, surface_types, ..MapDef::default() };
            serde_json::json!({ "area": frame, "costs": costs, "heights": heights, "surfaces": surfaces })
        });
        let obstacles: BTreeMap<_, _> = self.obstacles.iter().cloned().collect();
        serde_json::json!({ "map": map, "obstacles": obstacles, "obstacle_defs": self.obstacle_defs })
    }
}

impl SavedRoutes {
    /// The digest of the terrain that they lead across.
    pub fn terrain_digest(&self) -> u64 {
        self.terrain_digest
    }
}

impl Navigation {
    /// The terrain. The map is shared, not copied.
    pub fn save_terrain(&self) -> SavedTerrain {
        let Terrain { grid, obstacles, .. } = self.terrain();
        let defs = obstacles.iter().map(|(&id, obstacle)| (id, obstacle.def));
        SavedTerrain {
            map: grid.as_ref().map(|grid| grid.map.clone()),
            obstacles: obstacles.iter().map(|(&id, obstacle)| (id, obstacle.polygon.clone())).collect(),
            obstacle_defs: defs.filter(|(_, def)| *def != ObstacleDef::default()).collect(),
        }
    }

    /// All simulated state but the terrain, which it names by its digest.
    pub fn save_routes(&self) -> SavedRoutes {
        SavedRoutes {
            terrain_digest: self.terrain().digest(),
            ids: SavedIds { last_id: self.table.last_id, ..SavedIds::default() },
            table: self.table.save(),
            pacing: self.pacing,
            blockers: self.ground.blockers.clone(),
            next_blockers: self.next_blockers.clone(),
        }
    }

    /// Returns to a saved state, or fails and changes nothing. The cache keeps whatever the two terrains share, and
    /// `terrain` is not needed if they are the same.
    pub fn restore(&mut self, terrain: Option<&SavedTerrain>, routes: &SavedRoutes, exec: &Executor) -> Result<()> {
        let table = RouteTable::restore(&routes.table, routes.ids.last_id);
        let table = table.ok_or_else(|| damaged("a route is out of range"))?;
        let latest = routes.next_blockers.as_ref().unwrap_or(&routes.blockers);
        let is_valid = |&(at, radius): &Blocker| is_sane(at) && (0.0..=MAX_RADIUS).contains(&radius);
        if !routes.blockers.iter().chain(latest).all(is_valid) {
            return Err(damaged("a blocker is out of range"));
        }
        let is_new_ground = routes.terrain_digest != self.terrain().digest() && {
            let missing = "the snapshot holds no terrain, and the world's is not the one that it was taken on";
            self.restore_terrain(terrain.ok_or_else(|| Error::new(ErrorKind::WrongState, missing))?, routes)?
        };

        let blocker_digests = [digest_blockers(&routes.blockers), digest_blockers(latest)];
        if blocker_digests[0] != self.blocker_digests[0] {
            let damage = self.ground.replace_blockers(routes.blockers.clone());
            self.cache.forget(&damage, &self.ground);
        }
        self.cache.reinstate(&self.ground);
        self.table = table;
        self.pacing = routes.pacing;
        self.blocker_digests = blocker_digests;
        self.next_blockers.clone_from(&routes.next_blockers);
        if is_new_ground {
            self.rebuild_prepared(exec);
        }
        Ok(())
    }

    /// Says whether the ground had to be built afresh.
    fn restore_terrain(&mut self, saved: &SavedTerrain, routes: &SavedRoutes) -> Result<bool> {
        saved.check(routes.terrain_digest)?;
        let Some(Edits { patches, removed, added }) = saved.edits_from(self.terrain()) else {
            let terrain = saved.build().map_err(damaged)?;
            self.ground = Ground::new(terrain, std::mem::take(&mut self.ground.blockers));
            self.cache.clear();
            return Ok(true);
        };
        added
            .iter()
            .try_for_each(|(_, polygon, def)| outline(polygon).and(def.owner_number()).map(drop))
            .map_err(damaged)?;

        // None of these can fail now.
        patches.iter().try_for_each(|patch| self.patch_cells(patch).map(drop))?;
        removed.into_iter().try_for_each(|id| self.remove_obstacle(id).map(drop))?;
        added.into_iter().try_for_each(|(id, polygon, def)| self.add_obstacle(id, polygon, def).map(drop))?;
        Ok(false)
    }
}
