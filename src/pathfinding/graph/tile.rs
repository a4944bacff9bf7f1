//! The visibility graph of one tile for one class: a pure function of the ground in and near the tile.
//!
//! Its nodes are the points where a route may bend (just off the outer corners of walls, and beside costly ground) and
//! the portals that it shares with its neighbours. Every edge is tested against the true outlines.

use std::ops::Range;

use glam::{IVec2, Vec2};

use super::Ground;
use super::quadtree::Square;
use super::tile_map::TileKey;
use crate::base::math::{length, max};
use crate::terrain::shape::{Area, Line, Shape, around, grown, overlap, union};
use crate::terrain::space::Space;

/// Portals along a border that is wholly free.
const PORTALS_PER_BORDER: f32 = 3.0;
/// How often the quarter turn round a corner may be halved to fit through a gap. Three leave an error of 0.5%.
const HALVINGS: u32 = 3;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    pub cost: f32,
}

/// The portals shared with one neighbour, which lists the same points in the same order.
struct Border {
    neighbour: Square,
    nodes: Range<usize>,
}

pub struct Tile {
    pub nodes: Vec<Vec2>,
    borders: Vec<Border>,
    edges: Vec<Edge>,
    first_edges: Vec<u32>,
    /// What building it took.
    pub work: u32,
}

impl Tile {
    pub fn new(ground: &Ground, key: TileKey) -> Self {
        // The work must not depend on distant walls, as it would with the distance grid.
        let space = Space { distances: None, ..ground.space_of(key.class()) };
        let radius = key.class().radius();
        let mut builder =
            Builder { space, radius, area: ground.quadtree.area(key.square()), nodes: Vec::with_capacity(64) };
        let borders = builder.add_borders(ground, key);
        builder.add_bends(ground.quadtree.may_have_detail(key.class(), key.square()));
        let (edges, first_edges) = builder.link();
        let nodes = builder.nodes.iter().map(|node| node.at).collect();
        Self { nodes, borders, edges, first_edges, work: builder.space.work.get().saturating_add(300) }
    }

    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.first_edges[node] as usize..self.first_edges[node + 1] as usize]
    }

    /// If `node` is a portal, the square that it leads to, and its place among the portals that do.
    #[inline]
    pub fn portal_of(&self, node: usize) -> Option<(Square, usize)> {
        // Portals come first, and most nodes are none.
        self.borders.last().filter(|last| node < last.nodes.end)?;
        let border = self.borders.iter().find(|border| node < border.nodes.end)?;
        Some((border.neighbour, node - border.nodes.start))
    }

    /// The opposite of [`portal_of`](Self::portal_of).
    #[inline]
    pub fn portal_to(&self, neighbour: Square, place: usize) -> Option<usize> {
        self.borders.iter().find(|border| border.neighbour == neighbour)?.nodes.clone().nth(place)
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + 12 * self.nodes.len() + size_of_val(&*self.borders) + size_of_val(&*self.edges)
    }
}

#[derive(Clone, Copy)]
struct Node {
    at: Vec2,
    /// For a bend round a corner, the direction away from the corner, scaled so that a unit vector whose dot product
    /// with it is beyond ±1 would cut the corner or leave it needlessly. Zero for other nodes.
    outward: Vec2,
    /// Within this distance, another node may lie between the bend and the arc that it stands for.
    near: f32,
}

impl Node {
    fn plain(at: Vec2) -> Self {
        Self { at, outward: Vec2::ZERO, near: 0.0 }
    }

    /// Whether a taut route could use a leg of this direction and length here.
    fn admits(&self, leg: Vec2, squared: f32) -> bool {
        let across = leg.dot(self.outward);
        across * across <= squared || squared <= self.near * self.near
    }
}

/// The part of a circle between two unit directions, anticlockwise and less than a half turn.
#[derive(Clone, Copy)]
struct Arc {
    centre: Vec2,
    radius: f32,
    from: Vec2,
    to: Vec2,
}

struct Builder<'a> {
    space: Space<'a>,
    radius: f32,
    area: Area,
    nodes: Vec<Node>,
}

impl Builder<'_> {
    fn add_borders(&mut self, ground: &Ground, key: TileKey) -> Vec<Border> {
        let tree = &ground.quadtree;
        let (low, high) = key.square().units();
        let mut borders = vec![];
        for (along, far) in [(0, false), (0, true), (1, false), (1, true)] {
            let across = 1 - along;
            let mut start = low;
            start[across] = if far { high[across] } else { low[across] };
            while start[along] < high[along] {
                let outside = if far { start } else { start - IVec2::AXES[across] };
                if !tree.holds(outside) {
                    break;
                }
                let neighbour = tree.leaf_of(key.class(), outside);
                let mut end = start;
                end[along] = high[along].min(neighbour.units().1[along]);
                let first = self.nodes.len();
                self.add_portals(&Line::new(tree.point(start), tree.point(end)));
                borders.push(Border { neighbour, nodes: first..self.nodes.len() });
                start = end;
            }
        }
        borders
    }

    fn add_portals(&mut self, border: &Line) {
        let spacing = border.length / PORTALS_PER_BORDER;
        for (start, end) in self.space.free_stretches(border, self.radius) {
            let count = max(((end - start) / spacing + 0.7).floor(), 1.0);
            let width = (end - start) / count;
            for index in 0..count as u32 {
                let at = self.cheapest(border, start + width * (index as f32 + 0.5), width);
                if self.space.is_on_map(at) {
                    self.nodes.push(Node::plain(at));
                }
            }
        }
    }

    /// The point of `border` on the cheapest ground within `width` around `middle`, so that routes can keep to roads.
    fn cheapest(&self, border: &Line, middle: f32, width: f32) -> Vec2 {
        let Some(grid) = self.space.grid.filter(|grid| grid.costs.vary) else { return border.at(middle) };
        let aside = border.direction.perp() * (0.5 * grid.map.cell_size);
        let cost = |at: &Vec2| [*at - aside, *at + aside].map(|side| grid.cost_at(side).max(grid.costs.least));
        let samples = [0.0, -1.0, 1.0, -2.0, 2.0, -3.0, 3.0].map(|step| border.at(middle + step * width / 7.0));
        samples.into_iter().min_by_key(|at| cost(at).iter().sum::<u32>()).unwrap_or(samples[0])
    }

    fn add_bends(&mut self, has_detail: bool) {
        let portals = self.nodes.len();
        let reach = grown(self.area, 1.5 * self.radius);
        let mut arcs = vec![];
        if let Some((grid, walls)) = self.space.grid.zip(self.space.cells).filter(|_| has_detail) {
            let cells = (grid.frame.cell_at(reach.0), grid.frame.cell_at(reach.1));
            self.space.add_work(50);
            walls.each_corner(cells, |centre, away| {
                let from = (away - away.perp()) * 0.5;
                arcs.push(Arc { centre, radius: self.radius, from, to: from.perp() });
            });
            // A wide body's tile is never small, and its links grow with the square of its nodes.
            grid.each_cost_edge(walls, cells, self.radius, |at| self.add_cost_bend(at));
        }
        self.space.each_shape_in(reach, |shape| self.arcs_of(shape, &mut arcs));
        arcs.into_iter().for_each(|arc| self.add_arc(arc, HALVINGS));
        // The order in which shapes were found depends on distant ones, and must not reach the graph.
        let order = |node: &Node| [node.at.x, node.at.y, node.outward.x, node.outward.y, node.near].map(f32::to_bits);
        self.nodes[portals..].sort_unstable_by_key(order);
    }

    fn add_cost_bend(&mut self, at: Vec2) {
        if overlap(self.area, (at, at)) && self.space.is_free(at, self.radius) {
            self.nodes.push(Node::plain(at));
        }
    }

    fn arcs_of(&self, shape: Shape, arcs: &mut Vec<Arc>) {
        let radius = self.radius + shape.swell;
        for (before, corner) in shape.edges() {
            let mut push = |from, to| arcs.push(Arc { centre: corner.at, radius, from, to });
            let [from, to] = [before.normal, corner.normal];
            if shape.is_disc() {
                [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().for_each(|from| push(from, from.perp()));
            } else if from.dot(to) < -0.01 {
                let middle = Line::new(to.perp(), from.perp()).direction;
                push(from, middle);
                push(middle, to);
            } else if from.perp_dot(to) > 1e-5 {
                push(from, to);
            }
        }
    }

    /// Stands in for `arc` with the point where its end tangents meet, or with several if something is too near.
    fn add_arc(&mut self, arc: Arc, halvings: u32) {
        let middle = Line::new(Vec2::ZERO, arc.from + arc.to).direction;
        let [start, end] = [arc.from, arc.to].map(|direction| arc.centre + direction * arc.radius);
        let at = arc.centre + middle * (arc.radius / middle.dot(arc.from));
        if !overlap(self.area, union(around(start, end), (at, at))) {
            return;
        }
        let is_free = |point| self.space.is_free(point, self.radius);
        let free = is_free(at);
        let fits = free && [start, end].into_iter().all(|tip| self.space.is_clear(tip, at, self.radius));
        if fits || (free && halvings == 0) {
            let outward = middle / (arc.from.perp_dot(middle) + 0.03);
            self.nodes.push(Node { at, outward, near: 1.5 * arc.radius });
        } else if halvings > 0 && (free || [start, end, arc.centre + middle * arc.radius].into_iter().any(is_free)) {
            self.add_arc(Arc { to: middle, ..arc }, halvings - 1);
            self.add_arc(Arc { from: middle, ..arc }, halvings - 1);
        }
    }

    /// Only dear ground counts as work, so that the first such cell of a map leaves distant tiles as they are.
    fn weigh(&self, from: Vec2, to: Vec2) -> f32 {
        let before = self.space.work.get();
        let cost = self.space.weigh(from, to, f32::MAX);
        if cost == length(to - from) {
            self.space.work.set(before);
        }
        cost
    }

    /// Gives all edges, grouped by node, and where each node's start.
    fn link(&self) -> (Vec<Edge>, Vec<u32>) {
        let is_empty = !self.space.may_touch(grown(self.area, 3.0 * self.radius));
        let mut links = Vec::with_capacity(8 * self.nodes.len());
        let mut ends = vec![0; self.nodes.len() + 1];
        for (a, from) in self.nodes.iter().enumerate() {
            self.space.add_work(a as u32 / 2 + 10);
            for (b, to) in self.nodes[..a].iter().enumerate() {
                let leg = to.at - from.at;
                let squared = leg.length_squared();
                let taut = from.admits(leg, squared) && to.admits(leg, squared);
                if taut && (is_empty || self.space.is_clear(from.at, to.at, self.radius)) {
                    links.push((a, b, self.weigh(from.at, to.at)));
                    ends[a] += 1;
                    ends[b] += 1;
                }
            }
        }
        (1..ends.len()).for_each(|node| ends[node] += ends[node - 1]);
        let mut edges = vec![Edge { to: 0, cost: 0.0 }; 2 * links.len()];
        for (from, to, cost) in links.into_iter().flat_map(|(a, b, cost)| [(a, b, cost), (b, a, cost)]) {
            ends[from] -= 1;
            edges[ends[from] as usize] = Edge { to: to as u32, cost };
        }
        (edges, ends)
    }
}
