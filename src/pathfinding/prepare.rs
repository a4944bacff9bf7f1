//! Builds the tiles of a class while the game loads, so that its first far order need not wait for them.

use super::Navigation;
use super::graph::class::Class;
use crate::exec::Executor;
use crate::terrain::MoveFilter;

/// The classes that can be prepared on one map.
pub const MOST_CLASSES: usize = 16;
/// The work that is spent on one class at most. Searches build the remaining tiles as they come to them.
const MOST_WORK: u64 = 150_000_000;
/// Tiles that are built between two looks at the work so far.
const BATCH: usize = 256;

impl Navigation {
    /// Builds the tiles for bodies of this size and kind at once, and spares every later search their cost.
    pub fn prepare(&mut self, radius: f32, filter: MoveFilter, exec: &Executor) {
        let class = self.ground.class(radius, filter, false);
        if !self.table.prepared.contains(&class) {
            if self.terrain().is_open() || self.table.prepared.len() == MOST_CLASSES {
                return;
            }
            self.table.prepared.push(class);
        }
        self.build_tiles(class, true, exec);
    }

    /// Fills the cache with the tiles of the prepared classes, which a restore onto another map has emptied it of.
    pub(super) fn rebuild_prepared(&mut self, exec: &Executor) {
        for class in self.table.prepared.clone() {
            self.build_tiles(class, false, exec);
        }
    }

    fn build_tiles(&mut self, class: Class, pays: bool, exec: &Executor) {
        let leaves: Vec<_> = self.ground.quadtree.leaves(class).collect();
        let mut work = 0;
        for batch in leaves.chunks(BATCH) {
            let keys: Vec<_> = batch.iter().map(|&square| self.ground.tile_key(class, square)).collect();
            self.cache.tiles.build(&keys, &self.ground, exec);
            for key in keys {
                work += u64::from(self.cache.tiles.get(key, &self.ground).work);
                if pays {
                    self.table.pay_for(key);
                }
            }
            self.trim_cache();
            if work > MOST_WORK {
                break;
            }
        }
    }
}
