//! Tiles and fields that were computed before. Any of them can be dropped at any time.

use std::sync::Arc;

use super::field::{Field, FieldKey};
use super::ledger::Ledger;
use super::quadtree::{KeyMap, TileKey};
use super::survey::Surveys;
use super::tile::Tile;
use super::{Damage, Ground};

#[derive(Default)]
pub struct Tiles {
    tiles: KeyMap<Arc<Tile>>,
    bytes: usize,
}

impl Tiles {
    pub fn get(&mut self, key: TileKey, ground: &Ground) -> Arc<Tile> {
        let build = || {
            let tile = Tile::new(ground, key);
            self.bytes += tile.memory();
            Arc::new(tile)
        };
        self.tiles.entry(key.0).or_insert_with(build).clone()
    }

    fn retain(&mut self, keep: impl Fn(&Arc<Tile>) -> bool) {
        self.tiles.retain(|_, tile| {
            let kept = keep(tile);
            self.bytes -= if kept { 0 } else { tile.memory() };
            kept
        });
    }
}

pub struct Cache {
    pub tiles: Tiles,
    /// By the id of their route.
    fields: KeyMap<Field>,
    pub surveys: Surveys,
    pub cap: usize,
}

impl Cache {
    pub fn new(cap: usize) -> Self {
        Self { tiles: Tiles::default(), fields: KeyMap::default(), surveys: Surveys::default(), cap }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.cap);
    }

    pub fn field(&mut self, route: u32, key: FieldKey, ground: &Ground) -> (&mut Field, &mut Tiles) {
        let field = self.fields.entry(route.into()).or_insert_with(|| Field::new(key, ground, &mut self.tiles));
        // After a rollback, the id may have gone to another route.
        if field.key != key {
            *field = Field::new(key, ground, &mut self.tiles);
        }
        (field, &mut self.tiles)
    }

    pub fn peek(&self, route: u32, key: FieldKey) -> Option<&Field> {
        self.fields.get(&route.into()).filter(|field| field.key == key)
    }

    pub fn forget(&mut self, damage: &Damage, ground: &Ground) {
        let tree = &ground.quadtree;
        self.tiles.retain(|tile| !damage.touches_tile(tree, tile.key));
        self.fields.retain(|_, field| {
            !damage.touches(field.key.class, field.area) || !field.tiles().any(|key| damage.touches_tile(tree, key))
        });
        if damage.to_walls {
            self.surveys = Surveys::default();
        }
    }

    /// Drops the fields of routes that are gone, then whatever else the cap demands, the longest unused first.
    pub fn trim(&mut self, ledger: &Ledger) {
        self.fields.retain(|&id, _| ledger.find(id as u32).is_some());
        if self.memory() <= self.cap {
            return;
        }
        self.surveys = Surveys::default();
        let mut by_age: Vec<_> = ledger.routes.iter().map(|route| (route.last_used, route.id)).collect();
        by_age.sort_unstable();
        let mut bytes = self.memory();
        for (_, id) in by_age {
            if bytes > self.cap {
                bytes -= self.fields.remove(&id.into()).map_or(0, |field| field.memory());
            }
        }
        if bytes > self.cap {
            self.clear();
        }
    }

    pub fn memory(&self) -> usize {
        self.tiles.bytes + self.surveys.memory() + self.fields.values().map(Field::memory).sum::<usize>()
    }
}
