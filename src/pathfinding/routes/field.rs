//! A flow field: the cheapest way from each node to one root, found by an A* search that can be resumed.
//!
//! The search runs from the root toward a focus and then past it, always in the same order, so a field is a fixed
//! sequence of steps of which the cache holds some beginning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use glam::Vec2;

use super::Ground;
use super::cache::Tiles;
use super::quadtree::{Class, KeyMap, TileKey};
use super::tile::Tile;
use crate::base::math::length;
use crate::terrain::shape::{Area, NOWHERE, union};

/// The parent of a node that sees the root, and the rank of one that is not settled.
pub const NONE: u32 = u32::MAX;

/// All that a field depends on, apart from the ground.
#[derive(Clone, Copy, PartialEq)]
pub struct FieldKey {
    pub class: Class,
    pub root: Vec2,
    pub focus: Vec2,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub at: Vec2,
    /// The cost and the length of the way to the root.
    pub cost: f32,
    pub length: f32,
    pub parent: u32,
    /// The step that settled it.
    pub rank: u32,
    patch: u32,
}

/// A tile that the search has entered.
struct Patch {
    tile: Arc<Tile>,
    first_entry: u32,
    is_opened: bool,
}

/// The settling of one node.
#[derive(Clone, Copy)]
pub struct Step {
    pub entry: u32,
    /// Its cost plus its distance from the focus. No later step has less.
    pub bound: f32,
    pub work: u16,
    /// Whether it is the first in its tile.
    pub opens_tile: bool,
}

pub struct Field {
    pub key: FieldKey,
    pub entries: Vec<Entry>,
    pub steps: Vec<Step>,
    /// Holds every tile that was entered.
    pub area: Area,
    patches: Vec<Patch>,
    patch_of_tile: KeyMap<u32>,
    /// Bounds in the high half, entries in the low half.
    open: BinaryHeap<Reverse<u64>>,
    /// The other side of the portal that was just settled. It is next, and spares the heap.
    crossing: Option<u32>,
}

impl Field {
    fn unseeded(key: FieldKey, tile: TileKey, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self {
            key,
            entries: vec![],
            steps: vec![],
            area: NOWHERE,
            patches: vec![],
            patch_of_tile: KeyMap::default(),
            open: BinaryHeap::new(),
            crossing: None,
        };
        field.enter(tile, ground, tiles);
        field
    }

    /// A field whose root is one node of the graph.
    pub fn seeded(key: FieldKey, tile: TileKey, node: usize, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self::unseeded(key, tile, ground, tiles);
        field.entries[node].cost = 0.0;
        field.push(node as u32);
        field
    }

    pub fn new(key: FieldKey, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self::unseeded(key, ground.quadtree.tile_at(key.class, key.root), ground, tiles);
        let space = ground.space(key.class.minds_blockers());
        for index in 0..field.entries.len() {
            let entry = &mut field.entries[index];
            if space.is_clear(key.root, entry.at, key.class.radius()) {
                (entry.cost, entry.length) = (space.weigh(key.root, entry.at, f32::MAX), length(entry.at - key.root));
                field.push(index as u32);
            }
        }
        field
    }

    /// The step of this rank, or `None` if the search ends before it.
    #[inline]
    pub fn step(&mut self, rank: u32, ground: &Ground, tiles: &mut Tiles) -> Option<Step> {
        while self.steps.len() <= rank as usize {
            let entry = self.crossing.take().or_else(|| self.pop())?;
            self.settle(entry, ground, tiles);
        }
        Some(self.steps[rank as usize])
    }

    pub fn tile_of(&self, entry: u32) -> &Tile {
        &self.patches[self.entries[entry as usize].patch as usize].tile
    }

    /// The entries of a tile, or none if the search has not entered it.
    pub fn entries_in(&self, key: TileKey) -> std::ops::Range<u32> {
        self.patch_of_tile.get(&key.0).map_or(0..0, |&patch| {
            let Patch { tile, first_entry, .. } = &self.patches[patch as usize];
            *first_entry..first_entry + tile.nodes.len() as u32
        })
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileKey> {
        self.patches.iter().map(|patch| patch.tile.key)
    }

    fn bound(&self, entry: u32) -> f32 {
        let entry = &self.entries[entry as usize];
        entry.cost + length(entry.at - self.key.focus)
    }

    fn push(&mut self, entry: u32) {
        self.open.push(Reverse(u64::from(self.bound(entry).to_bits()) << 32 | u64::from(entry)));
    }

    fn pop(&mut self) -> Option<u32> {
        let mut entries = std::iter::from_fn(|| self.open.pop()).map(|Reverse(key)| key as u32);
        entries.find(|&entry| self.entries[entry as usize].rank == NONE)
    }

    fn enter(&mut self, key: TileKey, ground: &Ground, tiles: &mut Tiles) -> usize {
        *self.patch_of_tile.entry(key.0).or_insert_with(|| {
            let (tile, patch) = (tiles.get(key, ground), self.patches.len() as u32);
            let first_entry = self.entries.len() as u32;
            let unseen = |&at| Entry { at, cost: f32::MAX, length: 0.0, parent: NONE, rank: NONE, patch };
            self.entries.extend(tile.nodes.iter().map(unseen));
            self.patches.push(Patch { tile, first_entry, is_opened: false });
            self.area = union(self.area, ground.quadtree.area(key));
            patch
        }) as usize
    }

    fn settle(&mut self, index: u32, ground: &Ground, tiles: &mut Tiles) {
        self.entries[index as usize].rank = self.steps.len() as u32;
        let (here, bound) = (self.entries[index as usize], self.bound(index));
        let patch = &mut self.patches[here.patch as usize];
        let opens_tile = !std::mem::replace(&mut patch.is_opened, true);
        let node = (index - patch.first_entry) as usize;
        let edges = patch.tile.edges(node);
        let mut work = 16 + edges.len();
        for edge in edges {
            let other = patch.first_entry + edge.to;
            let (there, cost) = (&mut self.entries[other as usize], here.cost + edge.cost);
            if cost < there.cost && there.rank == NONE {
                (there.cost, there.length, there.parent) = (cost, here.length + length(there.at - here.at), index);
                let bound = cost + length(there.at - self.key.focus);
                self.open.push(Reverse(u64::from(bound.to_bits()) << 32 | u64::from(other)));
                work += 8;
            }
        }
        self.steps.push(Step { entry: index, bound, work: work.min(u16::MAX.into()) as u16, opens_tile });
        let own = patch.tile.key;
        let Some(border) = patch.tile.borders.iter().find(|border| border.nodes.contains(&node)) else { return };
        let (neighbour, place) = (border.neighbour, node - border.nodes.start);
        let patch = self.enter(neighbour, ground, tiles);
        let Patch { tile, first_entry, .. } = &self.patches[patch];
        let twin =
            tile.borders.iter().find(|border| border.neighbour == own).and_then(|it| it.nodes.clone().nth(place));
        debug_assert!(twin.is_some_and(|twin| tile.nodes[twin] == here.at));
        let twin = twin.map(|twin| first_entry + twin as u32);
        self.crossing = twin.filter(|&twin| self.entries[twin as usize].rank == NONE);
        if let Some(twin) = self.crossing {
            self.entries[twin as usize] = Entry { rank: NONE, patch: patch as u32, ..here };
        }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.entries.capacity() * size_of::<Entry>()
            + self.steps.capacity() * size_of::<Step>()
            + self.patches.capacity() * (size_of::<Patch>() + 24)
            + self.open.capacity() * size_of::<u64>()
    }
}
