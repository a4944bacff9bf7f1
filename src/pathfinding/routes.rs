//! The simulated side of route finding: which routes exist, and what work has been paid for out of the ticks' budgets.
//!
//! The planner reads no further in a field than has been paid for, so the cache never shows in a result.

use bytemuck::NoUninit;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::corridors::{Corridors, SavedCorridors};
use super::course::is_sane;
use super::graph::class::Class;
use super::graph::damage::Damage;
use super::graph::field::FieldKey;
use super::graph::quadtree::Quadtree;
use super::graph::tile_map::{TileKey, TileMap, scramble};
use crate::base::hash::hash_seeded;
use crate::base::memory::held;
use crate::serial::digest_all;
use crate::terrain::shape::NOWHERE;

/// Past this many routes, those of least worth are dropped. It also bounds the search for one to share.
const MOST_ROUTES: usize = 1024;
/// Past this many paid tiles, all are forgotten, and past this many waypoints, the routes with the most. That bounds
/// the size of a snapshot.
const MOST_TILES: usize = 1 << 19;
const MOST_WAYPOINTS: usize = 1 << 18;
/// Past this many steps in all fields, idle ones are given up. A step takes about 60 bytes of cache.
pub const MOST_STEPS: u64 = 600_000;
/// So many routes always keep their fields and corridors, so that a search of any size can end.
const FEWEST_ROUTES: usize = 8;
/// Ticks for which an unused route is kept.
const LIFETIME: u32 = 900;

/// The way to one goal for one class.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Route {
    pub id: u32,
    pub class: Class,
    /// The end of the course that asked for it, and the nearest point to that which has room for the whole class.
    pub goal: Vec2,
    pub root: Vec2,
    /// Where the walker stood who asked for it.
    pub focus: Vec2,
    /// Holds every tile that it was ever searched in.
    pub area: [Vec2; 2],
    pub last_used: u32,
    pub search: Search,
    pub users: Users,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Search {
    /// The steps of the field that are paid for, and the bound of the last.
    pub progress: u32,
    pub bound: f32,
    /// The tick on which the field was last read.
    pub last_read: u32,
    /// Before this tick, the hope of a short cut is not worth searching again.
    pub rests_until: u32,
    /// For how many more ticks the walker at the head of a queue counts as waiting for it.
    pub awaited_ticks: u32,
    /// It leads nobody anywhere, but spreads a little way from a walker, to see whether that is shut in.
    pub is_probe: bool,
    /// It has covered a whole region, without finding some point.
    pub is_enclosure: bool,
    /// A walker has joined it since the ground last changed.
    pub is_joined: bool,
    /// An edit has restarted it while somebody waited.
    pub was_set_back: bool,
}

/// How many walk a route, which sets the width of their lanes. They are counted anew in each round of checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Users {
    pub count: u32,
    /// In this round: those whose check found them on the route, and those who took it up.
    pub seen: u32,
    pub joined: u32,
}

impl Users {
    pub fn join(&mut self) {
        self.count = self.count.saturating_add(1);
        self.joined = self.joined.saturating_add(1);
    }

    pub fn end_round(&mut self) {
        *self = Self { count: self.seen.max(self.joined), seen: 0, joined: 0 };
    }
}

impl Search {
    /// Follows a change of the ground. A search that is awaited starts again only once, and then keeps the steps that
    /// it has paid for, so that no stream of edits can keep it from its end.
    fn interrupt(&mut self) {
        let is_awaited = self.awaited_ticks > 0;
        if !(is_awaited && self.was_set_back) {
            self.progress = 0;
        }
        self.was_set_back = is_awaited;
        self.is_enclosure = false;
        self.is_joined = false;
    }
}

impl Route {
    pub fn field_key(&self) -> FieldKey {
        FieldKey { class: self.class, root: self.root, focus: self.focus }
    }

    fn is_valid(&self) -> bool {
        [self.goal, self.root, self.focus].into_iter().all(is_sane)
            && self.class.is_valid()
            && self.search.bound.is_finite()
            && self.search.progress < 1 << 31
            && self.area.iter().all(|corner| corner.is_finite())
    }
}

#[derive(Default)]
pub struct RouteTable {
    /// By rising id.
    pub routes: Vec<Route>,
    /// Those of each route, in the same order.
    pub corridors: Vec<Corridors>,
    /// The classes whose tiles were built ahead of any search.
    pub prepared: Vec<Class>,
    paid_tiles: TileMap<()>,
    tile_digest: u64,
    pub last_id: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRouteTable {
    routes: Vec<(Route, SavedCorridors)>,
    prepared: Vec<Class>,
    /// Ascending keys, each as its difference from the one before.
    paid_tiles: Vec<u64>,
}

impl RouteTable {
    #[inline]
    pub fn find(&self, id: u32) -> Option<usize> {
        self.routes.binary_search_by_key(&id, |route| route.id).ok()
    }

    /// Gives the index of the new route.
    pub fn add(&mut self, key: FieldKey, goal: Vec2, search: Search) -> usize {
        self.last_id += 1;
        let FieldKey { class, root, focus } = key;
        self.routes.push(Route {
            id: self.last_id,
            class,
            goal,
            root,
            focus,
            area: NOWHERE.into(),
            last_used: search.last_read,
            search,
            users: Users::default(),
        });
        self.corridors.push(Corridors::default());
        self.routes.len() - 1
    }

    /// Records the tile as paid for, and says whether it was not yet.
    pub fn pay_for(&mut self, tile: TileKey) -> bool {
        let before = self.paid_tiles.len();
        self.paid_tiles.get_or_insert_with(tile, || self.tile_digest ^= scramble(tile.0));
        self.paid_tiles.len() > before
    }

    pub fn forget(&mut self, damage: &Damage, tree: &Quadtree) {
        self.paid_tiles.remove_touched(damage, tree, |key, ()| self.tile_digest ^= scramble(key.0));
        for (route, corridors) in self.routes.iter_mut().zip(&mut self.corridors) {
            if !damage.touches(route.class, route.area.into()) {
                continue;
            }
            route.search.interrupt();
            if corridors.is_blocked_by(damage, route.class, route.root) {
                corridors.note_blockage();
            } else if damage.opens(route.class, route.area.into()) {
                corridors.note_opening();
            }
        }
    }

    pub fn forget_all(&mut self) {
        self.forget_tiles();
        for (route, corridors) in self.routes.iter_mut().zip(&mut self.corridors) {
            route.search.interrupt();
            corridors.note_blockage();
        }
    }

    /// For another map, on which no step that was paid for means anything.
    pub fn restart_searches(&mut self) {
        self.routes.iter_mut().for_each(|it| it.search = Search { is_probe: it.search.is_probe, ..Search::default() });
    }

    fn forget_tiles(&mut self) {
        self.paid_tiles = TileMap::default();
        self.tile_digest = 0;
        self.prepared.clear();
    }

    /// Ends a tick: drops what has fallen out of use, and whatever is past a limit.
    pub fn expire(&mut self, tick: u32) {
        if self.paid_tiles.len() > MOST_TILES {
            self.forget_tiles();
        }
        // No tick makes so many routes that the ids would run out.
        if self.last_id > 1 << 31 {
            self.retain(|_| false);
            self.last_id = 0;
        }
        self.routes.iter_mut().for_each(|it| it.search.awaited_ticks = it.search.awaited_ticks.saturating_sub(1));
        self.retain(|route| tick.wrapping_sub(route.last_used) <= LIFETIME);
        self.limit_routes(tick);
        self.limit_waypoints();
        self.limit_steps(tick);
    }

    fn limit_routes(&mut self, tick: u32) {
        if self.routes.len() <= MOST_ROUTES {
            return;
        }
        // A route is worth keeping in proportion to how far its search had to go, and to how lately it was used.
        let worth = |route: &Route| {
            let age = u64::from(tick.wrapping_sub(route.last_used));
            ((route.search.bound as u64).saturating_add(1000) / (age + 1), route.id)
        };
        let mut worths: Vec<_> = self.routes.iter().map(worth).collect();
        let least = *worths.select_nth_unstable(self.routes.len() - MOST_ROUTES * 3 / 4).1;
        self.retain(|route| worth(route) >= least);
    }

    fn limit_waypoints(&mut self) {
        while self.corridors.iter().map(|it| it.waypoints().len()).sum::<usize>() > MOST_WAYPOINTS {
            let for_each_user = |&index: &usize| {
                self.corridors[index].waypoints().len() / (self.routes[index].users.count as usize).saturating_add(1)
            };
            let Some(worst) = (0..self.routes.len()).max_by_key(for_each_user) else { break };
            self.routes.remove(worst);
            self.corridors.remove(worst);
        }
    }

    fn limit_steps(&mut self, tick: u32) {
        while self.steps() > MOST_STEPS
            && self.routes.iter().filter(|it| it.search.progress > 0).count() > FEWEST_ROUTES
        {
            let burden = |search: &Search| u64::from(search.progress) * u64::from(tick.wrapping_sub(search.last_read));
            let idle = self.routes.iter_mut().map(|route| &mut route.search).filter(|it| it.awaited_ticks == 0);
            let Some(worst) = idle.max_by_key(|search| burden(search)).filter(|it| burden(it) > 0) else { break };
            worst.interrupt();
        }
    }

    fn retain(&mut self, keep: impl Fn(&Route) -> bool) {
        let mut routes = self.routes.iter();
        self.corridors.retain(|_| routes.next().is_some_and(&keep));
        self.routes.retain(keep);
    }

    /// The paid steps of all fields.
    pub fn steps(&self) -> u64 {
        self.routes.iter().map(|route| u64::from(route.search.progress)).sum()
    }

    pub fn digest(&self) -> u64 {
        let corridors = digest_all(self.corridors.iter().map(Corridors::digest));
        let prepared = hash_seeded(bytemuck::cast_slice(&self.prepared), self.tile_digest ^ u64::from(self.last_id));
        hash_seeded(bytemuck::cast_slice(&self.routes), corridors ^ prepared)
    }

    pub fn save(&self) -> SavedRouteTable {
        let mut paid_tiles: Vec<_> = self.paid_tiles.keys().map(|key| key.0).collect();
        paid_tiles.sort_unstable();
        let mut before = 0;
        paid_tiles.iter_mut().for_each(|key| *key -= std::mem::replace(&mut before, *key));
        let routes = self.routes.iter().copied().zip(self.corridors.iter().map(Corridors::save)).collect();
        SavedRouteTable { routes, prepared: self.prepared.clone(), paid_tiles }
    }

    pub fn restore(saved: &SavedRouteTable, last_id: u32) -> Option<Self> {
        let mut table = Self { prepared: saved.prepared.clone(), last_id, ..Self::default() };
        for (route, corridors) in &saved.routes {
            table.routes.push(*route);
            table.corridors.push(Corridors::restore(corridors)?);
        }
        let mut key = 0_u64;
        for &difference in &saved.paid_tiles {
            key = key.checked_add(difference)?;
            (TileKey(key).class().is_valid() && table.pay_for(TileKey(key))).then_some(())?;
        }
        let is_valid = table.routes.is_sorted_by(|a, b| a.id < b.id)
            && table.routes.iter().all(|route| route.is_valid() && route.id <= last_id)
            && table.prepared.len() <= super::prepare::MOST_CLASSES
            && table.prepared.iter().all(|class| class.is_valid())
            && last_id <= 1 << 31;
        is_valid.then_some(table)
    }

    pub fn memory(&self) -> usize {
        held(&self.routes) + self.corridors.iter().map(Corridors::memory).sum::<usize>() + self.paid_tiles.memory()
    }
}
