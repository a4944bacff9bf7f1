//! Whether a point is near another by walking, and not only by distance.
//!
//! Dijkstra's search spreads from the origin over square cells, as far as the questions need. A cell's node lies where
//! a body really got to, sliding along walls, so the search finds doors that do not line up with the cells, and never
//! passes a gap that is too narrow. Cells double in size with their distance, which bounds the work at any extent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use crate::base::math::{length, max, min};
use crate::terrain::shape::{Area, overlap};
use crate::terrain::space::Space;

/// A walk may be this many times the distance. That is just what the way round a square building takes.
const DETOUR: f32 = 2.0;
/// And it may be longer by so many cm, and so many radii, so that a post beside the origin hides nothing.
const SLACK: f32 = 200.0;
const SLACK_RADII: f32 = 6.0;
/// The side of the smallest cells in radii, and at least in cm. No cell has room on both sides of a wall.
const CELL_RADII: f32 = 2.5;
const LEAST_CELL: f32 = 25.0;
/// Cells along each side of a level. A level has the size of the one before at its middle.
const LEVEL_SIDE: usize = 256;
/// The slides that a body gets to reach the next cell: to a door's jamb, round it, and on.
const SLIDES: usize = 3;
const NO_NODE: u32 = u32::MAX;

/// A cell itself, and then its neighbours.
const AROUND: [Vec2; 9] = [
    Vec2::ZERO,
    Vec2::X,
    Vec2::Y,
    Vec2::NEG_X,
    Vec2::NEG_Y,
    Vec2::new(1.0, 1.0),
    Vec2::new(-1.0, 1.0),
    Vec2::new(-1.0, -1.0),
    Vec2::new(1.0, -1.0),
];

#[derive(Clone, Copy)]
struct Cell {
    level: usize,
    index: usize,
    center: Vec2,
    side: f32,
}

#[derive(Clone, Copy)]
struct Node {
    at: Vec2,
    /// The length of the walk to it.
    cost: f32,
    is_closed: bool,
}

/// The walks from one point, for one size of body.
pub struct Walks<'a> {
    walls: Space<'a>,
    /// No walk leaves it.
    area: Area,
    origin: Vec2,
    pub radius: f32,
    finest_side: f32,
    /// For each level, the node of each cell.
    levels: Vec<Vec<u32>>,
    nodes: Vec<Node>,
    /// The bits of a cost, which sort as it does, and its node.
    open: BinaryHeap<Reverse<(u32, u32)>>,
}

impl<'a> Walks<'a> {
    pub fn new(walls: Space<'a>, area: Area, origin: Vec2, radius: f32) -> Self {
        let finest_side = max(CELL_RADII * radius, LEAST_CELL);
        let open = BinaryHeap::new();
        Self { walls, area, origin, radius, finest_side, levels: Vec::new(), nodes: Vec::new(), open }
    }

    /// Whether a body can walk to a free `point` without a long detour. Earlier questions do not change the answer.
    pub fn is_near(&mut self, point: Vec2) -> bool {
        let distance = length(point - self.origin);
        let longest = DETOUR * distance + SLACK + SLACK_RADII * self.radius;
        if self.has_walk(point, longest) || self.walls.is_clear(self.origin, point, self.radius) {
            return true;
        }
        if self.nodes.is_empty() {
            self.offer(self.origin, 0.0);
        }
        // Most walks are little longer than the distance, so the search goes no farther than it must.
        let stride = 0.0625 * distance + self.finest_side;
        while let Some(frontier) = self.frontier().filter(|&frontier| frontier <= longest) {
            self.search_up_to(min(max(frontier, distance) + stride, longest));
            if self.has_walk(point, longest) {
                return true;
            }
        }
        false
    }

    /// Whether a closed node beside `point` leads to it, by a walk of at most `longest`.
    fn has_walk(&self, point: Vec2, longest: f32) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        let cell = self.cell_at(point);
        let mut nodes = AROUND.iter().filter_map(|&step| self.node_in(self.cell_at(cell.center + step * cell.side)));
        nodes.any(|node| {
            node.is_closed
                && node.cost + length(point - node.at) <= longest
                && self.walls.is_clear(node.at, point, self.radius)
        })
    }

    /// No open node costs less.
    fn frontier(&self) -> Option<f32> {
        self.open.peek().map(|&Reverse((cost, _))| f32::from_bits(cost))
    }

    fn search_up_to(&mut self, cost: f32) {
        while self.frontier().is_some_and(|frontier| frontier <= cost)
            && let Some(Reverse((_, index))) = self.open.pop()
        {
            let node = self.nodes[index as usize];
            if !node.is_closed {
                self.nodes[index as usize].is_closed = true;
                self.expand(node);
            }
        }
    }

    fn expand(&mut self, node: Node) {
        let cell = self.cell_at(node.at);
        for &step in &AROUND[1..] {
            let next = self.cell_at(cell.center + step * cell.side);
            let least_cost = node.cost + length(next.center - node.at);
            if self.node_in(next).is_none_or(|known| !known.is_closed && least_cost < known.cost) {
                let (end, walked) = self.walk(node.at, next.center);
                self.offer(end, node.cost + walked);
            }
        }
    }

    /// Where a body ends that heads for `to`, and how far it has walked.
    fn walk(&self, from: Vec2, to: Vec2) -> (Vec2, f32) {
        let mut at = from;
        let mut walked = 0.0;
        for _ in 0..SLIDES {
            let next = self.walls.slide(at, to, self.radius);
            let moved = length(next - at);
            at = next;
            walked += moved;
            if at == to || moved < 0.1 * self.radius {
                break;
            }
        }
        (at, walked)
    }

    /// Makes `at` the node of its cell, unless that has a better one.
    fn offer(&mut self, at: Vec2, cost: f32) {
        if !overlap(self.area, (at, at)) {
            return;
        }
        let cell = self.cell_at(at);
        while self.levels.len() <= cell.level {
            self.levels.push(vec![NO_NODE; LEVEL_SIDE * LEVEL_SIDE]);
        }
        let index = &mut self.levels[cell.level][cell.index];
        let node = Node { at, cost, is_closed: false };
        match self.nodes.get_mut(*index as usize) {
            Some(known) if known.is_closed || known.cost <= cost => return,
            Some(known) => *known = node,
            None => {
                *index = self.nodes.len() as u32;
                self.nodes.push(node);
            }
        }
        self.open.push(Reverse((cost.to_bits(), *index)));
    }

    fn node_in(&self, cell: Cell) -> Option<&Node> {
        self.nodes.get(self.levels.get(cell.level)?[cell.index] as usize)
    }

    fn cell_at(&self, point: Vec2) -> Cell {
        const HALF: f32 = (LEVEL_SIDE / 2) as f32;
        let offset = point - self.origin;
        let first_levels_away = (max(offset.x.abs(), offset.y.abs()) / (HALF * self.finest_side)) as u32;
        let level = (u32::BITS - first_levels_away.leading_zeros()) as usize;
        let side = self.finest_side * (1u64 << level) as f32;
        let [column, row] = [offset.x, offset.y].map(|along| ((along / side + HALF) as usize).min(LEVEL_SIDE - 1));
        let center = self.origin + (Vec2::new(column as f32, row as f32) + (0.5 - HALF)) * side;
        Cell { level, index: row * LEVEL_SIDE + column, center, side }
    }
}
