//! A flow field: the cheapest way from each node to one root, found by an A* search that can be resumed.
//!
//! The search runs from the root toward a focus and then past it, always in the same order, so a field is a fixed
//! sequence of steps of which the cache holds some beginning.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use glam::Vec2;

use super::Ground;
use super::cache::Tiles;
use super::class::Class;
use super::damage::Damage;
use super::quadtree::Square;
use super::tile_map::{KeyMap, TileKey};
use crate::base::math::length;
use crate::base::memory::held;
use crate::terrain::shape::{Area, NOWHERE, union};

/// The parent of a node that sees the root, and the rank of one that is not closed.
pub const NONE: u32 = u32::MAX;

/// The work of closing a node, and of finding a better way to a neighbour. Each edge that is tried adds 1.
const CLOSE_WORK: usize = 16;
const IMPROVE_WORK: usize = 8;

/// All that a field depends on, apart from the ground.
#[derive(Clone, Copy, PartialEq)]
pub struct FieldKey {
    pub class: Class,
    pub root: Vec2,
    pub focus: Vec2,
}

/// What the search knows of one node of a tile.
#[derive(Clone, Copy)]
pub struct Node {
    pub at: Vec2,
    /// The cost of the way to the root.
    pub cost: f32,
    pub parent: u32,
    /// The step that closed it.
    pub rank: u32,
    /// Its place in [`Field::tiles`].
    tile: u32,
}

/// A tile that the search has entered.
pub struct EnteredTile {
    pub key: TileKey,
    /// What building it takes.
    pub work: u32,
    nodes: Range<u32>,
    has_closed_node: bool,
}

/// The closing of one node.
#[derive(Clone, Copy)]
pub struct Step {
    pub node: u32,
    /// Its cost plus its distance from the focus. No later step has less.
    pub bound: f32,
    pub work: u16,
    pub is_first_in_tile: bool,
}

pub struct Field {
    pub key: FieldKey,
    pub nodes: Vec<Node>,
    pub steps: Vec<Step>,
    /// Holds every tile that was entered.
    area: Area,
    tiles: Vec<EnteredTile>,
    tile_by_square: KeyMap<u32>,
    /// Bounds in the high half, nodes in the low half.
    open: BinaryHeap<Reverse<u64>>,
    /// The other side of the portal that was just closed. It is next, and spares the heap.
    crossing: Option<u32>,
}

impl Field {
    fn unseeded(key: FieldKey, square: Square, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self {
            key,
            nodes: vec![],
            steps: vec![],
            area: NOWHERE,
            tiles: vec![],
            tile_by_square: KeyMap::default(),
            open: BinaryHeap::new(),
            crossing: None,
        };
        field.enter(square, ground, tiles);
        field
    }

    /// A field whose root is one node of the graph.
    pub fn seeded(key: FieldKey, square: Square, node: usize, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self::unseeded(key, square, ground, tiles);
        field.reach(node as u32, 0.0, NONE);
        field
    }

    pub fn new(key: FieldKey, ground: &Ground, tiles: &mut Tiles) -> Self {
        let mut field = Self::unseeded(key, ground.quadtree.leaf_at(key.class, key.root), ground, tiles);
        let space = ground.space_of(key.class);
        for index in 0..field.nodes.len() {
            let at = field.nodes[index].at;
            if space.is_clear(key.root, at, key.class.radius()) {
                field.reach(index as u32, space.weigh(key.root, at, f32::MAX), NONE);
            }
        }
        field
    }

    /// The step of this rank, or `None` if the search ends before it.
    #[inline]
    pub fn step(&mut self, rank: u32, ground: &Ground, tiles: &mut Tiles) -> Option<Step> {
        while self.steps.len() <= rank as usize {
            let node = self.crossing.take().or_else(|| self.pop())?;
            self.close(node, ground, tiles);
        }
        Some(self.steps[rank as usize])
    }

    pub fn tile_of(&self, node: u32) -> &EnteredTile {
        &self.tiles[self.nodes[node as usize].tile as usize]
    }

    /// The nodes of a square, or none if the search has not entered it.
    pub fn nodes_in(&self, square: Square) -> Range<u32> {
        self.tile_by_square.get(&square.0).map_or(0..0, |&tile| self.tiles[tile as usize].nodes.clone())
    }

    /// The nodes from `first` to the last before the root.
    pub fn chain(&self, first: u32) -> impl Iterator<Item = &Node> {
        std::iter::successors(self.nodes.get(first as usize), |node| self.nodes.get(node.parent as usize))
    }

    pub fn is_touched(&self, damage: &Damage, ground: &Ground) -> bool {
        let touches = |area| damage.touches(self.key.class, area);
        touches(self.area) && self.tiles.iter().any(|tile| touches(ground.quadtree.area(tile.key.square())))
    }

    /// Notes a better way to a node.
    #[inline]
    fn reach(&mut self, index: u32, cost: f32, parent: u32) {
        let node = &mut self.nodes[index as usize];
        node.cost = cost;
        node.parent = parent;
        let bound = cost + length(node.at - self.key.focus);
        self.open.push(Reverse(u64::from(bound.to_bits()) << 32 | u64::from(index)));
    }

    fn pop(&mut self) -> Option<u32> {
        let mut nodes = std::iter::from_fn(|| self.open.pop()).map(|Reverse(key)| key as u32);
        nodes.find(|&node| self.nodes[node as usize].rank == NONE)
    }

    fn enter(&mut self, square: Square, ground: &Ground, tiles: &mut Tiles) -> u32 {
        *self.tile_by_square.entry(square.0).or_insert_with(|| {
            let key = ground.tile_key(self.key.class, square);
            let tile = tiles.get(key, ground);
            let index = self.tiles.len() as u32;
            let first = self.nodes.len() as u32;
            let unseen = |&at| Node { at, cost: f32::MAX, parent: NONE, rank: NONE, tile: index };
            self.nodes.extend(tile.nodes.iter().map(unseen));
            let nodes = first..self.nodes.len() as u32;
            self.tiles.push(EnteredTile { key, work: tile.work, nodes, has_closed_node: false });
            self.area = union(self.area, ground.quadtree.area(square));
            index
        })
    }

    fn close(&mut self, index: u32, ground: &Ground, tiles: &mut Tiles) {
        self.nodes[index as usize].rank = self.steps.len() as u32;
        let here = self.nodes[index as usize];
        let entered = &mut self.tiles[here.tile as usize];
        let is_first_in_tile = !std::mem::replace(&mut entered.has_closed_node, true);
        let EnteredTile { key, nodes: Range { start: first, .. }, .. } = *entered;
        let tile = tiles.get(key, ground);
        let own = (index - first) as usize;

        let mut work = CLOSE_WORK + tile.edges(own).len();
        for edge in tile.edges(own) {
            let there = &self.nodes[(first + edge.to) as usize];
            if here.cost + edge.cost < there.cost && there.rank == NONE {
                self.reach(first + edge.to, here.cost + edge.cost, index);
                work += IMPROVE_WORK;
            }
        }
        let bound = here.cost + length(here.at - self.key.focus);
        self.steps.push(Step { node: index, bound, work: work.min(u16::MAX.into()) as u16, is_first_in_tile });

        if let Some((neighbour, place)) = tile.portal_of(own) {
            let entered = self.enter(neighbour, ground, tiles);
            let EnteredTile { key: other, ref nodes, .. } = self.tiles[entered as usize];
            let twin = tiles.get(other, ground).portal_to(key.square(), place).map(|twin| nodes.start + twin as u32);
            debug_assert!(twin.is_some_and(|twin| self.nodes[twin as usize].at == here.at));
            self.crossing = twin.filter(|&twin| self.nodes[twin as usize].rank == NONE);
            if let Some(twin) = self.crossing {
                self.nodes[twin as usize] = Node { rank: NONE, tile: entered, ..here };
            }
        }
    }

    pub fn memory(&self) -> usize {
        let lists = held(&self.nodes) + held(&self.steps) + held(&self.tiles);
        size_of::<Self>() + lists + 17 * self.tile_by_square.capacity() + 8 * self.open.capacity()
    }
}
