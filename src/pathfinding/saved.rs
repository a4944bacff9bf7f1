//! Navigation in a snapshot. The terrain is apart, since it is large and seldom changes.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::course::is_sane;
use super::routes::ledger::{Ledger, SavedLedger};
use super::routes::{Blocker, Ground};
use super::{Clock, Navigation, digest_blockers};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_RADIUS;
use crate::terrain::{MapDef, Terrain};

/// The map and the obstacles.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedTerrain {
    pub map: Option<Arc<MapDef>>,
    pub obstacles: Vec<(u64, Vec<Vec2>)>,
}

/// The blockers, the routes and the progress of their searches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRoutes {
    terrain_digest: u64,
    ledger: SavedLedger,
    clock: Clock,
    blockers: Vec<Blocker>,
    next_blockers: Option<Vec<Blocker>>,
}

fn damaged(what: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::BadData, format!("the saved navigation state is damaged: {what}"))
}

impl SavedTerrain {
    fn build(&self) -> Result<Terrain> {
        let mut terrain = Terrain::default();
        if let Some(map) = &self.map {
            map.check()?;
            terrain.set_map(Some(map.clone()));
        }
        self.obstacles.iter().try_for_each(|(id, polygon)| terrain.add_obstacle(*id, polygon).map(drop))?;
        Ok(terrain)
    }
}

#[cfg(feature = "cli")]
impl SavedTerrain {
    /// The obstacles and the map. Of its millions of cells, only the first that differs from `other`'s is given.
    pub fn describe_beside(&self, other: &Self) -> serde_json::Value {
        fn first<T: PartialEq + Copy>(own: &[T], other: &[T]) -> std::collections::BTreeMap<usize, Option<T>> {
            let cell = (0..own.len().max(other.len())).find(|&cell| own.get(cell) != other.get(cell));
            cell.map(|cell| (cell, own.get(cell).copied())).into_iter().collect()
        }
        let map = self.map.as_ref().map(|map| {
            let other = other.map.as_ref().unwrap_or(map);
            let (costs, heights) = (first(&map.costs, &other.costs), first(&map.heights, &other.heights));
            let MapDef { origin, cell_size, size, max_slope, .. } = **map;
            let frame = MapDef { origin, cell_size, size, max_slope, ..MapDef::default() };
            serde_json::json!({ "area": frame, "costs": costs, "heights": heights })
        });
        let obstacles: std::collections::BTreeMap<_, _> = self.obstacles.iter().cloned().collect();
        serde_json::json!({ "map": map, "obstacles": obstacles })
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
        SavedTerrain {
            map: grid.as_ref().map(|grid| grid.map.clone()),
            obstacles: obstacles.iter().map(|(&id, obstacle)| (id, obstacle.polygon.clone())).collect(),
        }
    }

    /// All simulated state but the terrain, which it names by its digest.
    pub fn save_routes(&self) -> SavedRoutes {
        SavedRoutes {
            terrain_digest: self.terrain().digest(),
            ledger: self.ledger.save(),
            clock: self.clock,
            blockers: self.ground.blockers.clone(),
            next_blockers: self.next_blockers.clone(),
        }
    }

    /// Returns to a saved state, or fails and changes nothing. If the present terrain is the saved one, it is kept with
    /// its cache, and `terrain` is not needed.
    pub fn restore(&mut self, terrain: Option<&SavedTerrain>, routes: &SavedRoutes) -> Result<()> {
        let ledger = Ledger::restore(&routes.ledger).ok_or_else(|| damaged("a route is out of range"))?;
        let latest = routes.next_blockers.as_ref().unwrap_or(&routes.blockers);
        if !routes
            .blockers
            .iter()
            .chain(latest)
            .all(|&(at, radius)| is_sane(at) && (0.0..=MAX_RADIUS).contains(&radius))
        {
            return Err(damaged("a blocker is out of range"));
        }
        let blocker_digests = [digest_blockers(&routes.blockers), digest_blockers(latest)];
        if routes.terrain_digest != self.terrain().digest() {
            let missing = "the snapshot holds no terrain, and the world's is not the one that it was taken on";
            let saved = terrain.ok_or_else(|| Error::new(ErrorKind::WrongState, missing))?;
            let terrain = saved.build().map_err(damaged)?;
            if terrain.digest() != routes.terrain_digest {
                return Err(damaged("the terrain does not match its digest"));
            }
            self.ground = Ground::new(terrain, routes.blockers.clone());
            self.cache.clear();
        } else if blocker_digests[0] != self.blocker_digests[0] {
            let damage = self.ground.replace_blockers(routes.blockers.clone());
            self.cache.forget(&damage, &self.ground);
        }
        (self.ledger, self.clock, self.blocker_digests) = (ledger, routes.clock, blocker_digests);
        self.next_blockers.clone_from(&routes.next_blockers);
        Ok(())
    }
}
