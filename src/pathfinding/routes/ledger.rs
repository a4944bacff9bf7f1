//! The simulated side of route finding: which routes exist, and what work has been paid for out of the ticks' budgets.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Damage;
use super::field::FieldKey;
use super::quadtree::{Class, KeyMap, Quadtree, TileKey, scramble};
use crate::base::hash::hash_seeded;
use crate::base::limits::{MAX_RADIUS, MIN_RADIUS};
use crate::pathfinding::course::is_sane;
use crate::terrain::shape::NOWHERE;

/// Past this many routes, the longest unused are dropped. It also bounds the search for one to share.
const MOST_ROUTES: usize = 1024;
/// Past this many paid tiles, all are forgotten, which bounds the size of a snapshot.
const MOST_TILES: usize = 1 << 19;
/// Past this many steps in all fields, idle routes are dropped too. A step takes about 60 bytes of cache.
pub const MOST_STEPS: u64 = 2_000_000;
/// Ticks for which an unused route is kept.
const LIFETIME: u32 = 900;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Leads to a goal.
    Walk,
    /// Spreads from a walker over all that it can reach.
    Flood,
    /// Spreads a little way from a walker, to see whether it is shut in.
    Probe,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Route {
    pub id: u32,
    pub class: u16,
    /// A [`Purpose`].
    pub purpose: u16,
    /// The end of the course that asked for it, and the nearest point to that which has room for the whole class.
    pub goal: Vec2,
    pub root: Vec2,
    pub focus: Vec2,
    /// The steps of the field that are paid for, the bound of the last, and the tiles that they lie in.
    pub progress: u32,
    pub bound: f32,
    pub area: [Vec2; 2],
    pub last_used: u32,
    /// How many courses have taken it up, which sets the width of their lanes.
    pub users: u32,
    /// For a flood, not 0 if `nearest` holds a goal and the point of the flood that is nearest to it.
    pub knows_nearest: u32,
    pub nearest: [Vec2; 2],
}

impl Route {
    pub fn field_key(&self) -> FieldKey {
        FieldKey { class: Class(self.class), root: self.root, focus: self.focus }
    }

    pub fn serves(&self, purpose: Purpose, class: Class) -> bool {
        self.purpose == purpose as u16 && self.class == class.0
    }

    fn restart(&mut self) {
        (self.progress, self.knows_nearest, self.area) = (0, 0, NOWHERE.into());
    }

    fn is_valid(&self) -> bool {
        [self.goal, self.root, self.focus, self.nearest[0], self.nearest[1]].into_iter().all(is_sane)
            && (MIN_RADIUS..=2.0 * MAX_RADIUS).contains(&Class(self.class).radius())
            && self.bound.is_finite()
            && self.area.iter().all(|corner| corner.is_finite())
    }
}

#[derive(Default)]
pub struct Ledger {
    /// By rising id.
    pub routes: Vec<Route>,
    paid_tiles: KeyMap<()>,
    tile_digest: u64,
    last_id: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedLedger {
    routes: Vec<Route>,
    paid_tiles: Vec<u64>,
    last_id: u32,
}

impl Ledger {
    pub fn find(&self, id: u32) -> Option<usize> {
        self.routes.binary_search_by_key(&id, |route| route.id).ok()
    }

    /// Gives the index of the new route.
    pub fn add(&mut self, key: FieldKey, goal: Vec2, purpose: Purpose) -> usize {
        if self.last_id == u32::MAX {
            self.routes.clear();
            self.last_id = 0;
        }
        self.last_id += 1;
        let FieldKey { class: Class(class), root, focus } = key;
        let (id, purpose, area) = (self.last_id, purpose as u16, NOWHERE.into());
        self.routes.push(Route { id, class, purpose, goal, root, focus, area, ..Route::zeroed() });
        self.routes.len() - 1
    }

    /// Records the tile as paid for, and says whether it was not yet.
    pub fn pay_for(&mut self, tile: TileKey) -> bool {
        let is_new = self.paid_tiles.insert(tile.0, ()).is_none();
        self.tile_digest ^= if is_new { scramble(tile.0) } else { 0 };
        is_new
    }

    pub fn forget(&mut self, damage: &Damage, tree: &Quadtree) {
        self.paid_tiles.retain(|&key, ()| {
            let touched = damage.touches_tile(tree, TileKey(key));
            self.tile_digest ^= if touched { scramble(key) } else { 0 };
            !touched
        });
        let touched = |route: &&mut Route| damage.touches(Class(route.class), route.area.into());
        self.routes.iter_mut().filter(touched).for_each(Route::restart);
    }

    pub fn forget_all(&mut self) {
        (self.paid_tiles, self.tile_digest) = (KeyMap::default(), 0);
        self.routes.iter_mut().for_each(Route::restart);
    }

    /// Drops routes that have fallen out of use.
    pub fn expire(&mut self, tick: u32) {
        if self.paid_tiles.len() > MOST_TILES {
            (self.paid_tiles, self.tile_digest) = (KeyMap::default(), 0);
        }
        let age = |route: &Route| tick.wrapping_sub(route.last_used);
        self.routes.retain(|route| age(route) <= LIFETIME);
        if self.routes.len() > MOST_ROUTES {
            // A route is worth keeping in proportion to what it took to find.
            let worth = |route: &Route| (u64::from(route.progress + 16) * 1024 / u64::from(age(route) + 1), route.id);
            let mut worths: Vec<_> = self.routes.iter().map(worth).collect();
            let least = *worths.select_nth_unstable(self.routes.len() - MOST_ROUTES * 3 / 4).1;
            self.routes.retain(|route| worth(route) >= least);
        }
        // The last few always stay, so that a search of any size can end.
        while self.routes.len() > 8 && self.steps() > MOST_STEPS {
            let burden = |route: &Route| u64::from(route.progress) * u64::from(age(route));
            let worst = (0..self.routes.len()).max_by_key(|&index| burden(&self.routes[index]));
            let Some(worst) = worst.filter(|&index| age(&self.routes[index]) > 0) else { break };
            self.routes.remove(worst);
        }
    }

    /// The paid steps of all fields.
    pub fn steps(&self) -> u64 {
        self.routes.iter().map(|route| u64::from(route.progress)).sum()
    }

    pub fn digest(&self) -> u64 {
        hash_seeded(bytemuck::cast_slice(&self.routes), self.tile_digest ^ u64::from(self.last_id))
    }

    pub fn save(&self) -> SavedLedger {
        let mut paid_tiles: Vec<_> = self.paid_tiles.keys().copied().collect();
        paid_tiles.sort_unstable();
        SavedLedger { routes: self.routes.clone(), paid_tiles, last_id: self.last_id }
    }

    pub fn restore(saved: &SavedLedger) -> Option<Self> {
        let SavedLedger { routes, paid_tiles, last_id } = saved;
        let is_valid = routes.is_sorted_by(|a, b| a.id < b.id)
            && routes.iter().all(|route| route.is_valid() && route.id <= *last_id && route.progress < 1 << 31);
        let mut ledger = Self { routes: routes.clone(), last_id: *last_id, ..Self::default() };
        ledger.paid_tiles.reserve(paid_tiles.len());
        (is_valid && paid_tiles.iter().all(|&key| ledger.pay_for(TileKey(key)))).then_some(ledger)
    }

    pub fn memory(&self) -> usize {
        self.routes.capacity() * size_of::<Route>() + self.paid_tiles.capacity() * 9
    }
}
