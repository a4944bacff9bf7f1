//! Answers whether one point can be reached from another, at once and without touching simulated state.

use std::cmp::Reverse;

use glam::Vec2;

use super::Ground;
use super::cache::Cache;
use super::class::Class;
use super::field::{Field, FieldKey, NONE};
use super::quadtree::Square;
use crate::terrain::MoveFilter;

/// How many searches are kept for later questions.
const KEPT: usize = 32;

/// Searches that each cover a part of one connected region.
#[derive(Default)]
pub struct Regions(pub(super) Vec<Field>);

impl Regions {
    pub fn memory(&self) -> usize {
        self.0.iter().map(Field::memory).sum()
    }
}

/// A node of the graph that stands for a point.
#[derive(Clone, Copy)]
struct Anchor {
    class: Class,
    square: Square,
    node: usize,
    at: Vec2,
}

fn has_closed(field: &Field, anchor: Anchor) -> bool {
    field.key.class == anchor.class
        && field.nodes_in(anchor.square).nth(anchor.node).is_some_and(|node| field.nodes[node as usize].rank != NONE)
}

impl Cache {
    /// True if some node that `from` sees is connected to some node that `to` sees, which no cache can alter.
    pub fn is_reachable(&mut self, ground: &Ground, [from, to]: [Vec2; 2], radius: f32, filter: MoveFilter) -> bool {
        let space = ground.terrain.space_for(filter);
        let from = space.is_free(to, radius).then(|| space.nearest_free(from, radius));
        let Some(from) = from.flatten() else { return false };
        if space.is_clear(from, to, radius) {
            return true;
        }
        let class = ground.class(radius, filter, false);
        let space = &space;
        // Portals come first in a tile, and are the likeliest to lead anywhere.
        let mut sides = [from, to].map(|point| {
            let square = ground.quadtree.leaf_at(class, point);
            let nodes = self.tiles.get(ground.tile_key(class, square), ground).nodes.clone();
            let all = nodes.into_iter().enumerate().map(move |(node, at)| Anchor { class, square, node, at });
            all.filter(move |anchor| space.is_clear(point, anchor.at, radius))
        });
        let [Some(start), Some(end)] = sides.each_mut().map(Iterator::next) else { return false };
        if self.region_between(ground, start, end).is_none() {
            return true;
        }
        let [starts, ends] = sides;
        let mut sides: [Vec<_>; 2] = [starts.chain([start]).collect(), ends.chain([end]).collect()];
        while let (Some(&start), Some(&end)) = (sides[0].last(), sides[1].last()) {
            let Some(region) = self.region_between(ground, start, end) else { return true };
            if sides.iter().all(|side| side.iter().any(|&anchor| has_closed(region, anchor))) {
                return true;
            }
            sides.iter_mut().for_each(|side| side.retain(|&anchor| !has_closed(region, anchor)));
        }
        false
    }

    /// The whole of a region that holds only one of two nodes, or `None` if they are connected.
    fn region_between(&mut self, ground: &Ground, start: Anchor, end: Anchor) -> Option<&Field> {
        let regions = &mut self.regions.0;
        let known = regions.iter().position(|field| has_closed(field, start) || has_closed(field, end));
        let index = known.unwrap_or_else(|| {
            if regions.len() >= KEPT {
                regions.sort_by_key(|field| Reverse(field.steps.len()));
                regions.truncate(KEPT / 2);
            }
            let key = FieldKey { class: start.class, root: end.at, focus: start.at };
            regions.push(Field::seeded(key, end.square, end.node, ground, &mut self.tiles));
            regions.len() - 1
        });
        let field = &mut regions[index];
        let mut has_ended = false;
        while !(has_closed(field, start) && has_closed(field, end)) {
            if has_ended {
                return Some(field);
            }
            has_ended = field.step(field.steps.len() as u32 + 16, ground, &mut self.tiles).is_none();
        }
        None
    }
}
