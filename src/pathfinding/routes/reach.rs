//! The planner's searches: where a point joins a field, and what a walker can reach at all.

use glam::Vec2;

use super::aim::{Foothold, Walker};
use super::field::NONE;
use super::ledger::{Purpose, Route};
use super::planner::{Attempt, Planner, Wait};
use super::quadtree::Class;
use crate::base::math::{length, min};
use crate::terrain::shape::union;

/// The nodes from which the reachable point nearest to a goal is looked for.
const SHORES: usize = 12;
/// The steps after which a search that has not found its walker is suspected of never going to.
const LONG_SEARCH: u32 = 2000;

/// How far a field may be extended.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Beyond this, the point counts as not joining.
    pub cost: f32,
    /// Beyond this, the answer has to wait.
    pub steps: u32,
}

impl Extent {
    pub const WHOLE: Self = Self { cost: f32::MAX, steps: u32::MAX };
}

impl Planner<'_> {
    /// Where a walker joins a route, if it does.
    pub(super) fn join(&mut self, index: usize, walker: Walker) -> Attempt<Option<Foothold>> {
        let route = self.ledger.routes[index];
        if route.progress > LONG_SEARCH && route.bound > 1.25 * length(route.root - route.focus) {
            let known = self.locate(index, walker.at, walker.radius, Extent { steps: route.progress, ..Extent::WHOLE });
            if known.is_ok() {
                return known;
            }
            if self.is_shut_in(&route, walker).unwrap_or(false) {
                return Ok(None);
            }
        }
        self.locate(index, walker.at, walker.radius, Extent::WHOLE)
    }

    /// Spends a share of a search's effort on spreading from its focus, lest it cover a whole map to find that a
    /// walker is in a small pen.
    fn is_shut_in(&mut self, route: &Route, walker: Walker) -> Attempt<bool> {
        let class = Class(route.class);
        let known = self.ledger.routes.iter().position(|it| it.serves(Purpose::Probe, class) && it.goal == route.focus);
        let probe = match known {
            None => self.add_route(class, route.focus, route.focus, Purpose::Probe)?,
            known => known,
        };
        let Some(probe) = probe else { return Ok(false) };
        let extent = Extent { steps: route.progress / 8, ..Extent::WHOLE };
        Ok(self.locate(probe, route.root, class.radius(), extent)?.is_none()
            && self.locate(probe, walker.at, walker.radius, extent)?.is_some())
    }

    /// Where `point` best joins a route's field, which is extended as far as it takes to be sure. `None` if it does
    /// not join at all, or not within the cost of `extent`.
    pub(super) fn locate(
        &mut self,
        index: usize,
        point: Vec2,
        radius: f32,
        extent: Extent,
    ) -> Attempt<Option<Foothold>> {
        let (ground, mut route) = (self.ground, self.ledger.routes[index]);
        route.last_used = self.tick;
        self.ledger.routes[index] = route;
        if route.progress == 0 && self.search_budget <= 0 {
            return Err(Wait);
        }
        let (class, tree) = (Class(route.class), &ground.quadtree);
        let (space, tile) = (&self.spaces[usize::from(class.minds_blockers())], tree.tile_at(class, point));
        let (field, tiles) = self.cache.field(route.id, route.field_key(), ground);
        // A field that the cache had lost catches up with the ledger here.
        field.step(route.progress, ground, tiles);
        let mut best = Foothold { entry: NONE, cost: f32::MAX, length: 0.0 };
        let consider = |best: &mut Foothold, entry: u32, (at, cost, rest): (Vec2, f32, f32)| {
            if let Some(leg) = space.walk_cost(point, at, radius, best.cost - cost) {
                *best = Foothold { entry, cost: leg + cost, length: length(at - point) + rest };
            }
        };
        if tile == tree.tile_at(class, route.root) {
            consider(&mut best, NONE, (route.root, 0.0, 0.0));
        }
        self.candidates.clear();
        for (number, entry) in field.entries_in(tile).map(|number| (number, &field.entries[number as usize])) {
            if entry.rank < route.progress {
                let least = length(entry.at - point) + entry.cost;
                self.candidates.push(u64::from(least.to_bits()) << 32 | u64::from(number));
            }
        }
        space.add_work(20 + self.candidates.len() as u32);
        self.candidates.sort_unstable();
        for &candidate in self.candidates.iter() {
            if f32::from_bits((candidate >> 32) as u32) >= best.cost {
                break;
            }
            let entry = &field.entries[candidate as u32 as usize];
            consider(&mut best, candidate as u32, (entry.at, entry.cost, entry.length));
        }
        // No unsettled node can offer less than the bound of the next step, less the distance to the focus.
        let to_focus = length(point - route.focus);
        let mut outcome = Ok(());
        while let Some(step) = field.step(route.progress, ground, tiles) {
            if step.bound - to_focus >= min(best.cost, extent.cost) * 0.9999 {
                break;
            }
            if self.search_budget <= 0 || route.progress >= extent.steps {
                outcome = Err(Wait);
                break;
            }
            let (its_tile, entry) = (field.tile_of(step.entry), &field.entries[step.entry as usize]);
            self.search_budget -= i64::from(step.work) + if route.progress == 0 { 300 } else { 0 };
            if step.opens_tile {
                self.search_budget -= 30 + if self.ledger.pay_for(its_tile.key) { i64::from(its_tile.work) } else { 0 };
                route.area = union(route.area.into(), tree.area(its_tile.key)).into();
            }
            (route.progress, route.bound) = (route.progress + 1, step.bound);
            if its_tile.key == tile {
                consider(&mut best, step.entry, (entry.at, entry.cost, entry.length));
            }
        }
        self.ledger.routes[index] = route;
        outcome.map(|()| (best.cost < extent.cost).then_some(best))
    }

    /// The point nearest to `goal` that the walker can reach.
    pub(super) fn nearest_reachable(&mut self, walker: Walker, goal: Vec2) -> Attempt<Vec2> {
        let class = Class::new(walker.radius, self.ground.blockers.is_empty());
        let Some(index) = self.flood_of(walker, class)? else { return Ok(walker.at) };
        // Nothing sees a point beyond the world, so this runs the search to its end.
        self.locate(index, Vec2::splat(-1e7), walker.radius, Extent::WHOLE)?;
        let route = &mut self.ledger.routes[index];
        if route.knows_nearest == 0 || route.nearest[0] != goal {
            let (field, _) = self.cache.field(route.id, route.field_key(), self.ground);
            let mut shores = [(f32::MAX, route.root); SHORES];
            for step in field.steps.iter().take(route.progress as usize) {
                let at = field.entries[step.entry as usize].at;
                let squared = at.distance_squared(goal);
                if squared < shores[SHORES - 1].0 && shores.iter().all(|shore| shore.1 != at) {
                    let place = shores.partition_point(|shore| shore.0 <= squared);
                    shores[place..].rotate_right(1);
                    shores[place] = (squared, at);
                }
            }
            self.spaces[0].add_work(route.progress / 2);
            let ends = shores.into_iter().map(|shore| self.spaces[0].creep(shore.1, goal, class.radius()));
            let nearest = ends.min_by(|a, b| a.distance_squared(goal).total_cmp(&b.distance_squared(goal)));
            (route.knows_nearest, route.nearest) = (1, [goal, nearest.unwrap_or(route.root)]);
        }
        Ok(route.nearest[1])
    }

    /// A route that spreads over the region that the walker is in.
    fn flood_of(&mut self, walker: Walker, class: Class) -> Attempt<Option<usize>> {
        for index in 0..self.ledger.routes.len() {
            let is_flood = self.ledger.routes[index].serves(Purpose::Flood, class);
            if is_flood && self.locate(index, walker.at, walker.radius, Extent::WHOLE)?.is_some() {
                return Ok(Some(index));
            }
        }
        // A walker in a nook too narrow for its class would never find the flood again.
        let space = &self.spaces[0];
        if !space.nearest_free(walker.at, class.radius()).is_some_and(|at| space.is_clear(walker.at, at, walker.radius))
        {
            return Ok(None);
        }
        self.add_route(class, walker.at, walker.at, Purpose::Flood)
    }
}
