//! Median splits of points in the plane, and the search for the nearest.

use glam::Vec2;

use crate::base::math::{max, min};

const LEAF: usize = 8;

/// A point, and its index in the caller's list.
#[derive(Clone, Copy)]
pub struct Item {
    pub at: Vec2,
    pub index: u32,
}

pub fn items(points: impl IntoIterator<Item = Vec2>) -> Vec<Item> {
    points.into_iter().zip(0..).map(|(at, index)| Item { at, index }).collect()
}

/// The least and the greatest corner.
pub fn bounds(items: &[Item]) -> [Vec2; 2] {
    items.iter().fold([Vec2::MAX, Vec2::MIN], |[low, high], Item { at, .. }| {
        [Vec2::new(min(low.x, at.x), min(low.y, at.y)), Vec2::new(max(high.x, at.x), max(high.y, at.y))]
    })
}

/// An integer that sorts as the number does, and faster.
pub fn ordered(value: f32) -> u32 {
    value.to_bits() ^ ((value.to_bits() as i32 >> 31) as u32 | 1 << 31)
}

/// Puts the `count` items that are least along X or Y first. Ties fall by the other axis, then by index.
///
/// The order within each part depends on the standard library's version, so no result may depend on it.
pub fn split(items: &mut [Item], count: usize, along_x: bool) {
    items.select_nth_unstable_by_key(count, |item| {
        let (first, second) = if along_x { (item.at.x, item.at.y) } else { (item.at.y, item.at.x) };
        (u64::from(ordered(first)) << 32 | u64::from(ordered(second)), item.index)
    });
}

/// Points that can be searched and removed. Node `n` has the children `2n` and `2n + 1`, which halve its items.
pub struct KdTree {
    items: Vec<Item>,
    nodes: Vec<Node>,
    /// Where each of the caller's points lies in `items`.
    places: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    bounds: [Vec2; 2],
    remaining: u32,
}

impl KdTree {
    pub fn new(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut items = items(points);
        let mut nodes = vec![Node::default(); 2 * items.len().div_ceil(LEAF).next_power_of_two()];
        build(&mut items, &mut nodes, 1);
        let mut places = vec![0; items.len()];
        items.iter().zip(0..).for_each(|(item, place)| places[item.index as usize] = place);
        Self { items, nodes, places }
    }

    /// The `N` nearest points as squared distance and index, nearest first. Missing ones are infinitely far.
    pub fn nearest<const N: usize>(&self, to: Vec2) -> [(f32, u32); N] {
        let mut found = [(f32::INFINITY, 0); N];
        self.search(1, &self.items, to, &mut found);
        found
    }

    fn search<const N: usize>(&self, node: usize, items: &[Item], to: Vec2, found: &mut [(f32, u32); N]) {
        if items.len() <= LEAF {
            for item in items {
                let distance = item.at.distance_squared(to);
                if distance < found[N - 1].0 {
                    let mut place = N - 1;
                    while place > 0 && distance < found[place - 1].0 {
                        found[place] = found[place - 1];
                        place -= 1;
                    }
                    found[place] = (distance, item.index);
                }
            }
            return;
        }
        let (left, right) = items.split_at(items.len() / 2);
        let mut children =
            [(2 * node, left), (2 * node + 1, right)].map(|(child, items)| (self.gap(child, to), child, items));
        if children[1].0 < children[0].0 {
            children.swap(0, 1);
        }
        for (gap, child, items) in children {
            if gap < found[N - 1].0 {
                self.search(child, items, to, found);
            }
        }
    }

    /// The squared distance to a node's box.
    fn gap(&self, node: usize, to: Vec2) -> f32 {
        let Node { bounds: [low, high], remaining } = self.nodes[node];
        let outside = |axis: usize| max(max(low[axis] - to[axis], to[axis] - high[axis]), 0.0);
        if remaining == 0 { f32::INFINITY } else { Vec2::new(outside(0), outside(1)).length_squared() }
    }

    /// Removes a point that is still there.
    pub fn remove(&mut self, index: usize) {
        let mut place = self.places[index] as usize;
        self.items[place].at = Vec2::INFINITY;
        let (mut node, mut count) = (1, self.items.len());
        self.nodes[node].remaining -= 1;
        while count > LEAF {
            let half = count / 2;
            (node, place, count) =
                if place < half { (2 * node, place, half) } else { (2 * node + 1, place - half, count - half) };
            self.nodes[node].remaining -= 1;
        }
    }
}

fn build(items: &mut [Item], nodes: &mut [Node], node: usize) {
    let bounds = bounds(items);
    nodes[node] = Node { bounds, remaining: items.len() as u32 };
    if items.len() <= LEAF {
        items.sort_unstable_by_key(|item| item.index);
        return;
    }
    let (extent, half) = (bounds[1] - bounds[0], items.len() / 2);
    split(items, half, extent.x >= extent.y);
    let (left, right) = items.split_at_mut(half);
    build(left, nodes, 2 * node);
    build(right, nodes, 2 * node + 1);
}
