//! Questions about ways, answered at once and without touching simulated state. Blockers do not count.

use glam::Vec2;

use super::Navigation;
use super::corridors::Waypoint;
use super::course::Course;
use super::graph::cache::Fields;
use super::guide::SEARCH_BUDGET;
use super::planner::aim::{LONE_SLACK, farthest_in_sight};
use super::planner::{Planner, Scratch};
use super::routes::RouteTable;
use super::taut::tighten;
use super::walker::{Spaces, Walker};
use crate::base::math::length;
use crate::terrain::MoveFilter;
use crate::terrain::space::Space;

impl Navigation {
    /// Whether a body can stand at `to` and walk there from `from`, or from the free ground nearest to that.
    pub fn reachable(&mut self, from: Vec2, to: Vec2, radius: f32, filter: MoveFilter) -> bool {
        self.terrain().is_open() || self.cache.is_reachable(&self.ground, [from, to], radius, filter)
    }

    /// The corners of the way that a lone agent would take, from the free ground nearest to `from`. The last is `to`
    /// only if that can be reached. There are none if the body fits nowhere.
    pub fn find_path(&mut self, from: Vec2, to: Vec2, radius: f32, filter: MoveFilter) -> Vec<Vec2> {
        let Some(at) = self.terrain().space_for(filter).nearest_free(from, radius) else { return vec![] };
        // The planner works on routes of its own, and shares only the tiles with the simulation.
        let planner = Planner {
            ground: &self.ground,
            table: &mut RouteTable::default(),
            fields: &mut Fields::default(),
            tiles: &mut self.cache.tiles,
            tick: 0,
            epoch: 0,
            tolerance: 0.0,
            search_budget: SEARCH_BUDGET,
            minds_blockers: false,
            spaces: Spaces::new(&self.ground, filter),
            scratch: &mut Scratch::default(),
        };
        let path = whole_path(planner, Walker { row: 0, id: 0, at, radius, filter }, to);
        self.trim_cache();
        path
    }
}

fn whole_path(mut planner: Planner, walker: Walker, goal: Vec2) -> Vec<Vec2> {
    let mut course = Course::default();
    course.start(goal);
    // Between the slices of a long search, the planner looks whether the walker is shut in.
    while planner.plan(&mut course, walker, 0.0).is_err() {
        planner.search_budget = SEARCH_BUDGET;
    }
    planner.search_budget = i64::MAX;
    let mut path = vec![walker.at];
    if let Some(index) = planner.table.find(course.route).filter(|_| course.is_on_route())
        && let Ok(Some(start)) = planner.join(index, walker)
    {
        let way = planner.table.corridors[index].way(start.waypoint, planner.table.routes[index].root);
        let chain: Vec<_> = way.map(|(_, waypoint)| waypoint).collect();
        let whole_length = length(chain[0].at - walker.at) + chain[0].length;
        let here = Waypoint { at: walker.at, cost: start.cost, length: whole_length, next: start.waypoint };
        pull_string(&planner.spaces.walls, here, &chain, walker.radius, &mut path);
    }
    path.dedup();
    if path.len() == 1 || path.last() != Some(&course.end) {
        path.push(course.end);
    }
    tighten(&planner.spaces.walls, &mut path, walker.radius);
    path
}

/// Appends those waypoints of `chain` that no straight line cuts short.
fn pull_string(space: &Space, mut here: Waypoint, mut chain: &[Waypoint], radius: f32, path: &mut Vec<Vec2>) {
    while !chain.is_empty() {
        let seen = farthest_in_sight(space, &here, chain, radius, LONE_SLACK);
        here = chain[seen];
        path.push(here.at);
        chain = &chain[seen + 1..];
    }
}
