//! The routes that agents take across the terrain. `docs/navigation.md` describes the whole.
//!
//! Each agent has a [`Course`]. Every tick, [`guide`] lets [`monitor`] look at all courses in parallel, and lets those
//! that need a search [`queue`] for the [`planner`]. That searches the [`graph`], within the budgets that [`routes`]
//! keeps account of, and records the ways that it finds as [`corridors`].

mod buildings;
mod corridors;
mod course;
mod detour;
mod draw;
mod edit;
mod graph;
mod guide;
mod monitor;
mod planner;
mod prepare;
mod query;
mod queue;
mod routes;
mod saved;
mod taut;
mod walker;

use bytemuck::NoUninit;
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::course::Course;
use self::graph::cache::Cache;
use self::graph::{Blocker, Ground};
use self::routes::RouteTable;
pub use self::saved::{SavedRoutes, SavedTerrain};
pub use self::walker::{Walker, Walkers};
use crate::base::hash::hash;
use crate::serial::digest_all;
use crate::terrain::Terrain;

/// The counters that spread route work over the ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
struct Pacing {
    /// Counts the ticks on which the terrain changed.
    epoch: u32,
    /// Not 0 if it has changed since the last tick.
    terrain_changed: u32,
    /// Ticks since the blockers changed.
    blocker_age: u32,
    /// For how many ticks in a row a search, or an agent under way, has been left waiting.
    ticks_behind: u32,
    /// The rows at which the passes over the planner's queue resume.
    cursors: [u32; 3],
    #[serde(default)]
    refresh_cursor: u32,
}

/// The terrain of one world, and the routes across it.
pub struct Navigation {
    ground: Ground,
    table: RouteTable,
    cache: Cache,
    pacing: Pacing,
    /// Blockers that routes do not go round yet.
    next_blockers: Option<Vec<Blocker>>,
    /// Of the blockers in force, and of the latest.
    blocker_digests: [u64; 2],
    scratch: guide::Scratch,
}

fn digest_blockers(blockers: &[Blocker]) -> u64 {
    digest_all(blockers.iter().map(|&(at, radius)| [at.x, at.y, radius]))
}

impl Navigation {
    /// Open, flat ground. Between ticks, the route cache holds at most `cache_bytes`.
    pub fn new(cache_bytes: usize) -> Self {
        Self {
            ground: Ground::new(Terrain::default(), vec![]),
            table: RouteTable::default(),
            cache: Cache::new(cache_bytes),
            pacing: Pacing { blocker_age: u32::MAX, ..Pacing::default() },
            next_blockers: None,
            blocker_digests: [digest_blockers(&[]); 2],
            scratch: guide::Scratch::default(),
        }
    }

    /// The walls and the heights.
    #[inline]
    pub fn terrain(&self) -> &Terrain {
        &self.ground.terrain
    }

    /// Names the centres and radii of all agents that routes should go round. They take effect on the next tick, or a
    /// few ticks later if they changed just before.
    pub fn set_blockers(&mut self, blockers: &[(Vec2, f32)]) {
        self.blocker_digests[1] = digest_blockers(blockers);
        self.next_blockers = (self.blocker_digests[1] != self.blocker_digests[0]).then(|| blockers.to_vec());
    }

    /// A hash of all simulated state.
    pub fn digest(&self) -> u64 {
        let [present, latest] = self.blocker_digests;
        let pacing = hash(bytemuck::bytes_of(&self.pacing));
        hash(bytemuck::bytes_of(&[self.terrain().digest(), self.table.digest(), present, latest, pacing]))
    }

    /// About how many bytes are in use, the cache among them.
    pub fn memory(&self) -> usize {
        self.ground.memory() + self.table.memory() + self.cache.memory() + self.scratch.memory()
    }

    /// Drops every tile and field, which changes no result.
    pub fn clear_cache(&mut self) {
        self.cache.clear();
    }

    fn trim_cache(&mut self) {
        self.cache.trim(&self.ground, |id| {
            let search = self.table.routes[self.table.find(id)?].search;
            (search.progress > 0 || search.awaited_ticks > 0).then_some(search.last_read)
        });
    }
}

#[cfg(test)]
mod tests;
