//! Extends fields, and pays for that, until it is known where a point enters them.

use glam::Vec2;

use super::aim::Start;
use super::{Attempt, Planner, Wait};
use crate::base::math::{length, min};
use crate::pathfinding::graph::field::{Field, NONE};
use crate::pathfinding::graph::quadtree::Square;
use crate::pathfinding::routes::Route;
use crate::pathfinding::walker::Walker;
use crate::terrain::shape::{grown, overlap, union};
use crate::terrain::space::Space;

/// The steps after which a search that has not found its walker is suspected of never going to.
const LONG_SEARCH: u32 = 2000;
/// The work of starting a field, and of entering a tile that is paid for.
const START_WORK: i64 = 300;
const ENTER_WORK: i64 = 30;
/// After a search, each this many of its steps put off the next by a tick, if that is only for a short cut.
const STEPS_PER_TICK_OF_REST: u32 = 100;
const LONGEST_REST: u32 = 300;

/// How far a field may be extended.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Beyond this, the point counts as not entering.
    pub cost: f32,
    /// Beyond this, the answer has to wait.
    pub steps: u32,
}

impl Limit {
    pub const NONE: Self = Self { cost: f32::MAX, steps: u32::MAX };
}

/// Where a point enters a field: the node to walk to, or none for the root, and the cost of the whole way.
#[derive(Clone, Copy)]
pub struct Entry {
    pub node: u32,
    pub cost: f32,
}

/// Keeps the best entry among the nodes that it is shown.
struct BestEntry<'a> {
    space: &'a Space<'a>,
    point: Vec2,
    radius: f32,
    entry: Entry,
}

impl BestEntry<'_> {
    fn consider(&mut self, node: u32, at: Vec2, rest: f32) {
        if let Some(leg) = self.space.walk_cost(self.point, at, self.radius, self.entry.cost - rest) {
            self.entry = Entry { node, cost: leg + rest };
        }
    }

    /// Considers the nodes of `square` that the first `steps` have closed, the most promising first.
    fn consider_closed(&mut self, field: &Field, square: Square, steps: u32, candidates: &mut Vec<u64>) {
        candidates.clear();
        for index in field.nodes_in(square) {
            let node = &field.nodes[index as usize];
            if node.rank < steps {
                let least = length(node.at - self.point) + node.cost;
                candidates.push(u64::from(least.to_bits()) << 32 | u64::from(index));
            }
        }
        self.space.add_work(20 + candidates.len() as u32);
        candidates.sort_unstable();
        for &candidate in candidates.iter() {
            if f32::from_bits((candidate >> 32) as u32) >= self.entry.cost {
                break;
            }
            let node = &field.nodes[candidate as u32 as usize];
            self.consider(candidate as u32, node.at, node.cost);
        }
    }
}

impl Planner<'_> {
    /// Records the walker's way along a route as a corridor, if it has one.
    pub(in crate::pathfinding) fn join(&mut self, index: usize, walker: Walker) -> Attempt<Option<Start>> {
        let Some(entry) = self.locate(index, walker)? else { return Ok(None) };
        let route = &mut self.table.routes[index];
        if !std::mem::replace(&mut route.search.is_joined, true) {
            let rest = (route.search.progress / STEPS_PER_TICK_OF_REST).min(LONGEST_REST);
            route.search.rests_until = self.tick.saturating_add(rest);
        }
        let field = self.fields.get(route.id, route.field_key(), self.ground, self.tiles);
        let corridors = &mut self.table.corridors[index];
        let known = corridors.waypoints().len();
        let waypoint = corridors.record(field, entry.node);
        self.spaces.walls.add_work(8 * (corridors.waypoints().len() - known) as u32);
        // A field that has kept its progress through an edit may have run into tiles that the area does not hold.
        let added = corridors.waypoints()[known..].iter();
        route.area = added.fold(route.area.into(), |area, it| union(area, (it.at, it.at))).into();
        Ok(Some(Start { waypoint, cost: entry.cost }))
    }

    /// Where a walker enters the field of a route, if it does.
    pub(super) fn locate(&mut self, index: usize, walker: Walker) -> Attempt<Option<Entry>> {
        let route = self.table.routes[index];
        if route.search.progress > LONG_SEARCH && route.search.bound > 1.25 * length(route.root - route.focus) {
            let paid = Limit { steps: route.search.progress, ..Limit::NONE };
            let known = self.search(index, walker.at, walker.radius, paid);
            if known.is_ok() {
                return known;
            }
            if self.is_shut_in(&route, walker).unwrap_or(false) {
                return Ok(None);
            }
        }
        self.search(index, walker.at, walker.radius, Limit::NONE)
    }

    /// Spends a share of a search's effort on spreading from its focus, lest it cover a whole map to find that a
    /// walker is in a small pen.
    fn is_shut_in(&mut self, route: &Route, walker: Walker) -> Attempt<bool> {
        let is_its_probe = |it: &Route| it.search.is_probe && it.class == route.class && it.goal == route.focus;
        let probe = match self.table.routes.iter().position(is_its_probe) {
            None => self.add_route(route.class, route.focus, route.focus, true)?,
            known => known,
        };
        let Some(probe) = probe else { return Ok(false) };
        let limit = Limit { steps: route.search.progress / 8, ..Limit::NONE };
        Ok(self.search(probe, route.root, route.class.radius(), limit)?.is_none()
            && self.search(probe, walker.at, walker.radius, limit)?.is_some())
    }

    /// Whether a region that has been searched in full holds only one of the walker and `point`.
    pub(super) fn is_cut_off(&mut self, walker: Walker, point: Vec2) -> Attempt<bool> {
        let class = self.ground.class(walker.radius, walker.filter, self.tries() == [true]);
        self.spaces.walls.add_work(self.table.routes.len() as u32 / 4);
        for index in 0..self.table.routes.len() {
            let Route { class: its_class, search, area, .. } = self.table.routes[index];
            let may_hold = |point| overlap(grown(area.into(), class.reach()), (point, point));
            if search.is_enclosure && its_class == class && (may_hold(walker.at) || may_hold(point)) {
                let mut holds = |point| Ok(self.search(index, point, walker.radius, Limit::NONE)?.is_some());
                if holds(walker.at)? != holds(point)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Where `point` best enters a route's field, which is extended as far as it takes to be sure. `None` if it does
    /// not enter at all, or not within the cost of `limit`.
    pub(super) fn search(&mut self, index: usize, point: Vec2, radius: f32, limit: Limit) -> Attempt<Option<Entry>> {
        self.scratch.consulted.push(index);
        let route = &mut self.table.routes[index];
        route.last_used = self.tick;
        route.search.last_read = self.tick;
        if route.search.progress == 0 && self.search_budget <= 0 {
            return Err(Wait);
        }
        let mut route = *route;
        let tree = &self.ground.quadtree;
        let square = tree.leaf_at(route.class, point);
        let field = self.fields.get(route.id, route.field_key(), self.ground, self.tiles);
        // A field that the cache had lost catches up here with what has been paid for.
        field.step(route.search.progress, self.ground, self.tiles);

        let space = self.spaces.get(route.class.minds_blockers());
        let mut best = BestEntry { space, point, radius, entry: Entry { node: NONE, cost: f32::MAX } };
        let roots_square = tree.leaf_at(route.class, route.root);
        route.area = union(route.area.into(), tree.area(roots_square)).into();
        if square == roots_square {
            best.consider(NONE, route.root, 0.0);
        }
        best.consider_closed(field, square, route.search.progress, &mut self.scratch.candidates);

        let to_focus = length(point - route.focus);
        let outcome = loop {
            let Some(step) = field.step(route.search.progress, self.ground, self.tiles) else {
                route.search.is_enclosure |= best.entry.cost == f32::MAX;
                break Ok(());
            };
            // No open node can offer less than the bound of the next step, less the distance to the focus.
            if step.bound - to_focus >= min(best.entry.cost, limit.cost) * 0.9999 {
                break Ok(());
            }
            if self.search_budget <= 0 || route.search.progress >= limit.steps {
                break Err(Wait);
            }
            let tile = field.tile_of(step.node);
            self.search_budget -= i64::from(step.work) + if route.search.progress == 0 { START_WORK } else { 0 };
            if step.is_first_in_tile {
                self.search_budget -= ENTER_WORK + if self.table.pay_for(tile.key) { i64::from(tile.work) } else { 0 };
                route.area = union(route.area.into(), tree.area(tile.key.square())).into();
            }
            route.search.progress += 1;
            route.search.bound = step.bound;
            if tile.key.square() == square {
                let node = &field.nodes[step.node as usize];
                best.consider(step.node, node.at, node.cost);
            }
        };
        self.table.routes[index] = route;
        outcome.map(|()| Some(best.entry).filter(|entry| entry.cost < limit.cost))
    }
}
