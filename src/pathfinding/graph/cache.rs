//! Tiles and fields that were computed before. Any of them can be dropped at any time.

use std::collections::VecDeque;

use super::Ground;
use super::damage::Damage;
use super::field::{Field, FieldKey};
use super::regions::Regions;
use super::tile::Tile;
use super::tile_map::{KeyMap, TileKey, TileMap};
use crate::exec::Executor;

/// The ticks for which a dropped field is kept, which is longer than games roll back.
const RETIRED_TICKS: u32 = 32;

struct CachedTile {
    tile: Box<Tile>,
    /// Whether it was read since eviction last passed it over.
    is_recent: bool,
}

#[derive(Default)]
pub struct Tiles {
    tiles: TileMap<CachedTile>,
    /// The order of eviction. It may name tiles that are gone.
    queue: VecDeque<TileKey>,
    bytes: usize,
}

impl Tiles {
    #[inline]
    pub fn get(&mut self, key: TileKey, ground: &Ground) -> &Tile {
        self.get_or_insert_with(key, || Tile::new(ground, key))
    }

    /// Builds those of `keys` that are missing, on all threads.
    pub fn build(&mut self, keys: &[TileKey], ground: &Ground, exec: &Executor) {
        let missing = keys.iter().filter(|&&key| self.tiles.get_mut(key).is_none());
        let mut built: Vec<_> = missing.map(|&key| (key, None)).collect();
        exec.parallel_for(built.chunks_mut(8), |chunk| {
            chunk.iter_mut().for_each(|(key, tile)| *tile = Some(Tile::new(ground, *key)));
        });
        for (key, tile) in built.into_iter().filter_map(|(key, tile)| Some((key, tile?))) {
            self.get_or_insert_with(key, || tile);
        }
    }

    #[inline]
    fn get_or_insert_with(&mut self, key: TileKey, build: impl FnOnce() -> Tile) -> &Tile {
        let cached = self.tiles.get_or_insert_with(key, || {
            let tile = Box::new(build());
            self.bytes += tile.memory();
            self.queue.push_back(key);
            CachedTile { tile, is_recent: true }
        });
        cached.is_recent = true;
        &cached.tile
    }

    /// Drops tiles until `bytes` are left. One that was read lately gets a second chance.
    fn shrink_to(&mut self, bytes: usize) {
        while self.bytes > bytes
            && let Some(key) = self.queue.pop_front()
        {
            if self.tiles.get_mut(key).is_some_and(|cached| std::mem::take(&mut cached.is_recent)) {
                self.queue.push_back(key);
            } else {
                self.bytes -= self.tiles.remove(key).map_or(0, |cached| cached.tile.memory());
            }
        }
        if self.queue.len() > 2 * self.tiles.len() + 64 {
            self.queue = self.tiles.keys().collect();
        }
    }
}

/// Fields by the id of their route.
#[derive(Default)]
pub struct Fields(KeyMap<Field>);

impl Fields {
    pub fn get(&mut self, route: u32, key: FieldKey, ground: &Ground, tiles: &mut Tiles) -> &mut Field {
        let field = self.0.entry(route.into()).or_insert_with(|| Field::new(key, ground, tiles));
        // After a rollback, the id may have gone to another route.
        if field.key != key {
            *field = Field::new(key, ground, tiles);
        }
        field
    }

    pub fn peek(&self, route: u32, key: FieldKey) -> Option<&Field> {
        self.0.get(&route.into()).filter(|field| field.key == key)
    }

    fn memory(&self) -> usize {
        self.0.values().map(Field::memory).sum()
    }
}

/// A field that was dropped lately. A rollback may want it again.
struct Retired {
    route: u64,
    field: Field,
    /// The digest of the ground that it belongs to.
    ground: u64,
    ticks_left: u32,
}

pub struct Cache {
    retired: Vec<Retired>,
    pub tiles: Tiles,
    pub fields: Fields,
    pub regions: Regions,
    /// In bytes.
    pub cap: usize,
}

impl Cache {
    pub fn new(cap: usize) -> Self {
        Self { retired: vec![], tiles: Tiles::default(), fields: Fields::default(), regions: Regions::default(), cap }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.cap);
    }

    pub fn forget(&mut self, damage: &Damage, ground: &Ground) {
        let Tiles { tiles, bytes, .. } = &mut self.tiles;
        tiles.remove_touched(damage, &ground.quadtree, |_, cached| *bytes -= cached.tile.memory());
        self.retire(damage.before, |_, field| field.is_touched(damage, ground));
        self.regions.0.retain(|field| !field.is_touched(damage, ground));
    }

    fn retire(&mut self, ground: u64, is_due: impl Fn(u32, &Field) -> bool) {
        let due = self.fields.0.extract_if(|&route, field| is_due(route as u32, field));
        // A field without steps is quick to make again.
        let worth_keeping = due.filter(|(_, field)| !field.steps.is_empty());
        self.retired.extend(worth_keeping.map(|(route, field)| Retired {
            route,
            field,
            ground,
            ticks_left: RETIRED_TICKS,
        }));
    }

    /// Takes back the fields that were dropped from the very ground that a rollback has returned to.
    pub fn reinstate(&mut self, ground: &Ground) {
        // The one that was dropped first is the one from the time of the snapshot, and it is inserted last.
        let fitting: Vec<_> = self.retired.extract_if(.., |it| it.ground == ground.digest()).collect();
        self.fields.0.extend(fitting.into_iter().rev().map(|it| (it.route, it.field)));
    }

    /// Ends a tick.
    pub fn age(&mut self) {
        self.retired.retain_mut(|it| {
            it.ticks_left -= 1;
            it.ticks_left > 0
        });
    }

    /// Drops the fields that are not wanted, then whatever else the cap demands. `last_read` gives the tick on which a
    /// route last read its field, or `None` if it has no more use for one.
    pub fn trim(&mut self, ground: &Ground, last_read: impl Fn(u32) -> Option<u32>) {
        self.retire(ground.digest(), |route, _| last_read(route).is_none());
        if self.memory() <= self.cap {
            return self.tiles.shrink_to(self.cap);
        }
        self.retired.clear();
        // A lost field is searched again in one go, but lost tiles are built one at a time. So fields are kept first.
        let share = self.cap - self.cap / 8;
        let mut bytes = self.fields.memory();
        if bytes + self.regions.memory() > share {
            self.regions = Regions::default();
            let mut oldest_first: Vec<_> = self.fields.0.keys().copied().collect();
            oldest_first.sort_unstable_by_key(|&route| last_read(route as u32));
            for route in oldest_first {
                if bytes > share {
                    bytes -= self.fields.0.remove(&route).map_or(0, |field| field.memory());
                }
            }
        }
        self.tiles.shrink_to(self.cap - bytes - self.regions.memory());
    }

    pub fn memory(&self) -> usize {
        let retired: usize = self.retired.iter().map(|it| it.field.memory()).sum();
        self.tiles.bytes + self.regions.memory() + self.fields.memory() + retired
    }
}
