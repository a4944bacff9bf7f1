//! The bits of the fog, in square tiles.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::IVec2;

use crate::teams::Team;

/// Cells along each side of a tile, so that a row is one word.
pub const SIDE: i32 = 64;
pub type Plane = [u64; SIDE as usize];

#[inline(always)]
pub fn tile_of(cell: IVec2) -> [i32; 2] {
    [cell.x >> 6, cell.y >> 6]
}

/// A cell's row or bit within its tile.
#[inline(always)]
pub fn within_tile(coordinate: i32) -> usize {
    (coordinate & (SIDE - 1)) as usize
}

/// What a team sees of one tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub ground: Plane,
    /// Where flyers are seen, which nothing hides.
    pub air: Plane,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tile {
    pub shown: View,
    /// What this cycle has cast so far.
    pub next: View,
    pub explored: Plane,
}

pub type Key = (Team, [i32; 2]);

#[derive(Default)]
pub struct Tiles(pub BTreeMap<Key, Box<Tile>>);

impl Tiles {
    #[inline]
    pub fn get(&self, key: Key) -> Option<&Tile> {
        self.0.get(&key).map(Box::as_ref)
    }

    pub fn get_or_add(&mut self, key: Key) -> &mut Tile {
        self.0.entry(key).or_insert_with(|| Box::new(Tile::zeroed()))
    }

    /// Shows what the cycle has cast.
    pub fn publish(&mut self) {
        for tile in self.0.values_mut() {
            tile.shown = std::mem::replace(&mut tile.next, View::zeroed());
            add(&mut tile.explored, &tile.shown.ground);
        }
    }

    pub fn copy_explored(&mut self, from: Team, to: Team) {
        let theirs = self.0.iter().filter(|(key, _)| key.0 == from);
        let planes: Vec<_> = theirs.map(|(key, tile)| (key.1, tile.explored)).collect();
        for (place, explored) in planes {
            add(&mut self.get_or_add((to, place)).explored, &explored);
        }
    }

    pub fn memory(&self) -> usize {
        self.0.len() * (size_of::<Tile>() + size_of::<(Key, Box<Tile>)>())
    }
}

#[inline]
pub fn add(plane: &mut [u64], more: &[u64]) {
    plane.iter_mut().zip(more).for_each(|(word, more)| *word |= more);
}
