//! Answers whether one point can be reached from another, at once and without touching simulated state.

use glam::Vec2;

use super::Ground;
use super::cache::Cache;
use super::field::{Field, FieldKey, NONE};
use super::quadtree::{Class, TileKey};
use super::tile::Tile;
use crate::terrain::space::Space;

/// Searches that are kept for later questions. Each covers part of one connected region.
const KEPT: usize = 32;

#[derive(Default)]
pub struct Surveys(Vec<Field>);

impl Surveys {
    pub fn memory(&self) -> usize {
        self.0.iter().map(Field::memory).sum()
    }
}

/// A node of the graph that stands for a point.
#[derive(Clone, Copy)]
struct Anchor {
    tile: TileKey,
    node: usize,
    at: Vec2,
}

fn has_settled(field: &Field, anchor: Anchor) -> bool {
    field.entries_in(anchor.tile).nth(anchor.node).is_some_and(|entry| field.entries[entry as usize].rank != NONE)
}

/// The nodes of `tile` that `point` sees. Portals come first, and are the likeliest to lead anywhere.
fn anchors<'a>(space: &'a Space, tile: &'a Tile, point: Vec2, radius: f32) -> impl Iterator<Item = Anchor> + 'a {
    let all = tile.nodes.iter().enumerate().map(|(node, &at)| Anchor { tile: tile.key, node, at });
    all.filter(move |anchor| space.is_clear(point, anchor.at, radius))
}

impl Cache {
    /// True if some node that `from` sees is connected to some node that `to` sees, which no cache can alter.
    pub fn is_reachable(&mut self, ground: &Ground, from: Vec2, to: Vec2, radius: f32) -> bool {
        let space = ground.space(false);
        let Some(from) = space.nearest_free(from, radius).filter(|_| space.is_free(to, radius)) else { return false };
        if space.is_clear(from, to, radius) {
            return true;
        }
        let class = Class::new(radius, false);
        let tiles = [from, to].map(|point| self.tiles.get(ground.quadtree.tile_at(class, point), ground));
        let mut sides = [anchors(&space, &tiles[0], from, radius), anchors(&space, &tiles[1], to, radius)];
        let [Some(start), Some(end)] = sides.each_mut().map(Iterator::next) else { return false };
        if self.region_between(ground, start, end).is_none() {
            return true;
        }
        let [starts, ends] = sides;
        let mut sides: [Vec<_>; 2] = [starts.chain([start]).collect(), ends.chain([end]).collect()];
        while let (Some(&start), Some(&end)) = (sides[0].last(), sides[1].last()) {
            let Some(region) = self.region_between(ground, start, end) else { return true };
            if sides.iter().all(|side| side.iter().any(|&anchor| has_settled(region, anchor))) {
                return true;
            }
            sides.iter_mut().for_each(|side| side.retain(|&anchor| !has_settled(region, anchor)));
        }
        false
    }

    /// The whole of a region that holds only one of two nodes, or `None` if they are connected.
    fn region_between(&mut self, ground: &Ground, start: Anchor, end: Anchor) -> Option<&Field> {
        let surveys = &mut self.surveys.0;
        let known = surveys.iter().position(|field| has_settled(field, start) || has_settled(field, end));
        let index = known.unwrap_or_else(|| {
            if surveys.len() >= KEPT {
                surveys.sort_by_key(|field| std::cmp::Reverse(field.steps.len()));
                surveys.truncate(KEPT / 2);
            }
            let key = FieldKey { class: start.tile.class(), root: end.at, focus: start.at };
            surveys.push(Field::seeded(key, end.tile, end.node, ground, &mut self.tiles));
            surveys.len() - 1
        });
        let (field, mut has_ended) = (&mut surveys[index], false);
        while !(has_settled(field, start) && has_settled(field, end)) {
            if has_ended {
                return Some(field);
            }
            has_ended = field.step(field.steps.len() as u32 + 16, ground, &mut self.tiles).is_none();
        }
        None
    }
}
