//! Turns a chain of nodes into a point to walk to: as far along as is in sight, and in the walker's own lane.

use glam::Vec2;

use super::field::{Field, NONE};
use super::quadtree::scramble;
use crate::base::math::{length, max, min};
use crate::terrain::shape::Line;
use crate::terrain::space::Space;

/// Nodes that one look considers.
const LOOK_AHEAD: usize = 16;
/// The fewest users of a route that spread into lanes. Fewer take the shortest line.
const CROWD: u32 = 6;

#[derive(Clone, Copy)]
pub struct Walker {
    pub slot: u32,
    pub at: Vec2,
    pub radius: f32,
}

impl Walker {
    /// Within this distance of its target, a walker is about to turn.
    pub fn turning_zone(&self) -> f32 {
        self.radius + 100.0
    }
}

/// Where a point joins a field: the node to walk to, and the cost and length of the whole way.
#[derive(Clone, Copy)]
pub struct Foothold {
    pub entry: u32,
    pub cost: f32,
    pub length: f32,
}

/// A point of a route, with the cost and the length of the rest.
#[derive(Clone, Copy, Default)]
pub struct Waypoint {
    pub at: Vec2,
    cost: f32,
    pub length: f32,
}

/// The route from `entry` to the root, both included.
pub fn waypoints(field: &Field, entry: u32) -> impl Iterator<Item = Waypoint> {
    let node = |index: u32| (index != NONE).then(|| &field.entries[index as usize]);
    std::iter::successors(node(entry), move |entry| node(entry.parent))
        .map(|entry| Waypoint { at: entry.at, cost: entry.cost, length: entry.length })
        .chain([Waypoint { at: field.key.root, ..Waypoint::default() }])
}

/// The walker's next target. `users` is how many share the route.
pub fn aim(space: &Space, field: &Field, start: Foothold, walker: Walker, users: u32) -> Waypoint {
    let (mut chain, mut count) = ([Waypoint::default(); LOOK_AHEAD + 1], 0);
    for (slot, waypoint) in chain.iter_mut().zip(waypoints(field, start.entry)) {
        (*slot, count) = (waypoint, count + 1);
    }
    let chain = &chain[..count];
    let cost_to = |from: Vec2, to: Vec2, limit: f32| space.walk_cost(from, to, walker.radius, limit);
    // A crowd would otherwise file through the one cheapest point of each border.
    let slack = if users < CROWD { 1.002 } else { 1.1 };
    let in_sight = |next: &Waypoint| cost_to(walker.at, next.at, (start.cost - next.cost) * slack + 2.0).is_some();
    let (mut seen, mut hidden, mut stride) = (0, count.min(LOOK_AHEAD), 1);
    while seen + 1 < hidden {
        let probe = (seen + stride).min(hidden - 1);
        if in_sight(&chain[probe]) {
            (seen, stride) = (probe, stride * 2);
        } else {
            (hidden, stride) = (probe, ((probe - seen) / 2).max(1));
        }
    }
    // So near a bend, the wall itself leads a body round it.
    while seen + 1 < count && length(chain[seen].at - walker.at) < 0.5 * walker.radius {
        seen += 1;
    }
    let bend = chain[seen];
    let Some(next) = chain.get(seen + 1).filter(|_| users >= CROWD) else { return bend };
    let aside = lane(space, walker, bend.at, next.at, users);
    let limit = |from: Vec2, to: Vec2, usual: f32| max(length(to - from), usual) * 1.1 + 2.0;
    let in_lane = [bend.at + aside, bend.at + aside * 0.4].into_iter().find(|&at| {
        length(at - walker.at) > walker.turning_zone()
            && cost_to(at, next.at, limit(at, next.at, bend.cost - next.cost)).is_some()
            && cost_to(walker.at, at, limit(walker.at, at, start.cost - bend.cost)).is_some()
    });
    in_lane.map_or(bend, |at| Waypoint { at, length: length(next.at - at) + next.length, ..bend })
}

/// How far to the side of `bend` the walker passes. Each keeps the same share of whatever width there is.
fn lane(space: &Space, walker: Walker, bend: Vec2, next: Vec2, users: u32) -> Vec2 {
    let (before, after) = (Line::new(walker.at, bend), Line::new(bend, next));
    let left = Line::new(Vec2::ZERO, before.direction + after.direction).direction.perp();
    let wanted = 2.0 * walker.radius * min((users as f32).sqrt(), 40.0);
    let room = |side: Vec2| 0.9 * space.room(&Line::new(bend, bend + side * wanted), walker.radius);
    let (to_left, to_right) = (room(left), room(-left));
    let width = min(to_left + to_right, wanted);
    let rightmost = min(max(-0.5 * width, -to_right), to_left - width);
    let share = (scramble(walker.slot.into()) >> 48) as f32 / 65536.0;
    left * (rightmost + share * width)
}
