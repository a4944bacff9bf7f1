//! Turns a corridor into a point to walk to: as far along as is in sight, and in the walker's own lane.

use glam::Vec2;

use crate::base::math::{length, max, min};
use crate::pathfinding::corridors::Waypoint;
use crate::pathfinding::graph::tile_map::scramble;
use crate::pathfinding::walker::Walker;
use crate::terrain::shape::Line;
use crate::terrain::space::Space;

/// Waypoints that one look considers.
const LOOK_AHEAD: usize = 16;
/// The fewest users of a route that spread into lanes. Fewer take the shortest line.
const CROWD: u32 = 6;
/// What a straight line may cost, as a multiple of the part of the corridor that it cuts short.
pub const LONE_SLACK: f32 = 1.002;
/// The same for a crowd, which would otherwise file through the one cheapest point of each border.
const CROWD_SLACK: f32 = 1.1;

/// Where a walker enters a corridor: the index of a waypoint in sight, and the cost of the whole way.
#[derive(Clone, Copy)]
pub struct Start {
    pub waypoint: u32,
    pub cost: f32,
}

/// The walker's next target, after the index of the waypoint that it stands for. `way` leads from a waypoint in sight
/// to the root, for `cost` in all, and `users` is how many share the route.
pub fn aim(
    space: &Space,
    way: impl Iterator<Item = (u32, Waypoint)>,
    cost: f32,
    walker: Walker,
    users: u32,
) -> (u32, Waypoint) {
    let mut indices = [0; LOOK_AHEAD + 1];
    let mut chain = [Waypoint::default(); LOOK_AHEAD + 1];
    let mut count = 0;
    for (index, waypoint) in way.take(LOOK_AHEAD + 1) {
        indices[count] = index;
        chain[count] = waypoint;
        count += 1;
    }
    let chain = &chain[..count];
    let here = Waypoint { at: walker.at, cost, length: length(chain[0].at - walker.at) + chain[0].length, next: 0 };
    let slack = if users < CROWD { LONE_SLACK } else { CROWD_SLACK };
    let mut seen = farthest_in_sight(space, &here, chain, walker.radius, slack);
    // So near a bend, the wall itself leads a body round it.
    while seen + 1 < count && length(chain[seen].at - walker.at) < 0.5 * walker.radius {
        seen += 1;
    }
    let bend = chain[seen];
    let next = chain.get(seen + 1).filter(|_| users >= CROWD);
    (indices[seen], next.and_then(|next| in_lane(space, walker, [&here, &bend, next], users)).unwrap_or(bend))
}

/// The place in `chain` of a far waypoint that is worth walking straight to, found by galloping. The first always is.
pub fn farthest_in_sight(space: &Space, here: &Waypoint, chain: &[Waypoint], radius: f32, slack: f32) -> usize {
    let is_short_cut = |to: &Waypoint| {
        let usual = here.cost - to.cost;
        let limit = min(usual * slack, max(usual * LONE_SLACK, on_like_ground(here, to, length(to.at - here.at))));
        space.walk_cost(here.at, to.at, radius, limit + 2.0).is_some()
    };
    let mut seen = 0;
    let mut hidden = chain.len().min(LOOK_AHEAD);
    let mut leap = 1;
    while seen + 1 < hidden {
        let probe = (seen + leap).min(hidden - 1);
        if is_short_cut(&chain[probe]) {
            seen = probe;
            leap *= 2;
        } else {
            hidden = probe;
            leap = ((probe - seen) / 2).max(1);
        }
    }
    seen
}

/// The cost of `distance` over ground as dear as the corridor's between two waypoints. A crowd may take a longer line
/// than the corridor's, but not one over dearer ground.
fn on_like_ground(from: &Waypoint, to: &Waypoint, distance: f32) -> f32 {
    let cost_per_cm = (from.cost - to.cost) / max(from.length - to.length, 1.0);
    distance * max(cost_per_cm, 1.0) * LONE_SLACK
}

/// The point beside a bend that the walker passes, if there is room for a lane.
fn in_lane(space: &Space, walker: Walker, [here, bend, next]: [&Waypoint; 3], users: u32) -> Option<Waypoint> {
    let aside = lane_offset(space, walker, bend.at, next.at, users);
    let can_walk = |from: Vec2, to: Vec2, [start, end]: [&Waypoint; 2]| {
        space.walk_cost(from, to, walker.radius, on_like_ground(start, end, length(to - from)) + 2.0).is_some()
    };
    let at = [bend.at + aside, bend.at + aside * 0.4].into_iter().find(|&at| {
        length(at - walker.at) > walker.turning_zone()
            && can_walk(at, next.at, [bend, next])
            && can_walk(walker.at, at, [here, bend])
    })?;
    Some(Waypoint { at, length: length(next.at - at) + next.length, ..*bend })
}

/// How far to the side of `bend` the walker passes. Each keeps the same share of whatever width there is.
fn lane_offset(space: &Space, walker: Walker, bend: Vec2, next: Vec2, users: u32) -> Vec2 {
    let heading = Line::new(walker.at, bend).direction + Line::new(bend, next).direction;
    let left = Line::new(Vec2::ZERO, heading).direction.perp();
    let wanted = 2.0 * walker.radius * min((users as f32).sqrt(), 40.0);
    let [to_left, to_right] = [left, -left].map(|side| {
        let across = Line::new(bend, bend + side * wanted);
        0.9 * min(space.room(&across, walker.radius), space.grid.map_or(wanted, |grid| grid.run_no_dearer(&across)))
    });
    let width = min(to_left + to_right, wanted);
    let rightmost = min(max(-0.5 * width, -to_right), to_left - width);
    let share = (scramble(walker.id.into()) >> 48) as f32 / 65536.0;
    left * (rightmost + share * width)
}
