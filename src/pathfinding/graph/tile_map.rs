//! A value for each of some tiles. Those near a change are found without a visit to the rest.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::class::Class;
use super::damage::Damage;
use super::quadtree::{Quadtree, SQUARE_BITS, Square};
use crate::terrain::shape::grown;

/// A hash map for packed keys. Nothing may depend on its order.
pub type KeyMap<V> = HashMap<u64, V, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = scramble(self.0 ^ key);
    }
}

#[inline]
pub fn scramble(key: u64) -> u64 {
    let product = u128::from(key ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// A class and a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileKey(pub u64);

impl TileKey {
    pub fn new(class: Class, square: Square) -> Self {
        Self(u64::from(class.0) << SQUARE_BITS | square.0)
    }

    pub fn class(self) -> Class {
        Class((self.0 >> SQUARE_BITS) as u32)
    }

    pub fn square(self) -> Square {
        Square(self.0 % (1 << SQUARE_BITS))
    }
}

pub struct TileMap<V> {
    values: KeyMap<V>,
    /// The classes of all keys, and perhaps of some that are gone.
    classes: KeyMap<()>,
}

impl<V> Default for TileMap<V> {
    fn default() -> Self {
        Self { values: KeyMap::default(), classes: KeyMap::default() }
    }
}

impl<V> TileMap<V> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = TileKey> {
        self.values.keys().copied().map(TileKey)
    }

    pub fn get_mut(&mut self, key: TileKey) -> Option<&mut V> {
        self.values.get_mut(&key.0)
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, key: TileKey, make: impl FnOnce() -> V) -> &mut V {
        self.values.entry(key.0).or_insert_with(|| {
            self.classes.insert(key.class().0.into(), ());
            make()
        })
    }

    pub fn remove(&mut self, key: TileKey) -> Option<V> {
        self.values.remove(&key.0)
    }

    /// Removes the tiles that `damage` touches, and hands each to `removed`, in no order.
    pub fn remove_touched(&mut self, damage: &Damage, tree: &Quadtree, mut removed: impl FnMut(TileKey, V)) {
        let classes = self.classes.keys().map(|&class| Class(class as u32));
        let nearby = classes.flat_map(|class| {
            let felt = damage.areas.iter().map(move |&area| grown(area, damage.reach(class) + 1.0));
            felt.flat_map(|area| tree.squares_in(area)).map(move |square| TileKey::new(class, square))
        });
        let mut suspects: Vec<_> = nearby.take(self.len()).collect();
        // A vast change is quicker to test against every tile.
        if suspects.len() == self.len() {
            suspects = self.keys().collect();
        }
        for key in suspects {
            if self.values.contains_key(&key.0) && damage.touches(key.class(), tree.area(key.square())) {
                self.remove(key).into_iter().for_each(|value| removed(key, value));
            }
        }
    }

    pub fn memory(&self) -> usize {
        self.values.capacity() * (size_of::<(u64, V)>() + 1)
    }
}
