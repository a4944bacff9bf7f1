//! Moves a course along its corridor.

use super::aim::{Start, aim};
use super::{Attempt, Planner};
use crate::base::math::{length, max};
use crate::pathfinding::corridors::{ROOT, Waypoint};
use crate::pathfinding::course::{Course, DUE, THROUGH};
use crate::pathfinding::walker::Walker;

/// A shared route is left once its goal is this far from the walker's own, as a share of the way that remains.
const LEAVE_AT: f32 = 0.35;
/// The waypoints, from its own on, among which a walker looks for one in sight.
const OWN_WAYPOINTS: usize = 3;
/// The nearest waypoints of the whole route, among which it looks next.
const NEAREST_WAYPOINTS: usize = 8;

impl Planner<'_> {
    /// Sets the course's next target from a route. False if the route is no good for it any more.
    pub(super) fn follow(&mut self, course: &mut Course, walker: Walker, index: usize) -> Attempt<bool> {
        let route = &mut self.table.routes[index];
        route.last_used = self.tick;
        let route = *route;
        if !route.class.fits(walker.radius) {
            return Ok(false);
        }
        let mut own = self.table.corridors[index].way(course.waypoint, route.root).take(OWN_WAYPOINTS);
        let mut start = own.find_map(|waypoint| self.start_at(index, walker, waypoint));
        drop(own);
        // The field knows best, but is not worth searching again for somebody who was pushed round a corner.
        if start.is_none() && !route.search.is_joined {
            start = self.start_nearby(index, walker);
        }
        if start.is_none() {
            start = self.join(index, walker)?;
        }
        Ok(start.is_some_and(|start| self.set_target(course, walker, index, start)))
    }

    fn start_at(&self, route: usize, walker: Walker, (index, waypoint): (u32, Waypoint)) -> Option<Start> {
        let space = self.spaces.get(self.table.routes[route].class.minds_blockers());
        let leg = space.walk_cost(walker.at, waypoint.at, walker.radius, f32::MAX)?;
        Some(Start { waypoint: index, cost: leg + waypoint.cost })
    }

    fn start_nearby(&self, route: usize, walker: Walker) -> Option<Start> {
        let corridors = &self.table.corridors[route];
        let waypoints = corridors.waypoints();
        let mut nearest = [(f32::MAX, ROOT); NEAREST_WAYPOINTS];
        for (waypoint, index) in waypoints.iter().zip(0..).filter(|&(_, index)| !corridors.may_be_blocked(index)) {
            let squared = waypoint.at.distance_squared(walker.at);
            if squared < nearest[NEAREST_WAYPOINTS - 1].0 {
                let place = nearest.partition_point(|near| near.0 <= squared);
                nearest[place..].rotate_right(1);
                nearest[place] = (squared, index);
            }
        }
        self.spaces.walls.add_work(waypoints.len() as u32 / 4);
        let starts = nearest.into_iter().filter_map(|(_, index)| {
            waypoints.get(index as usize).and_then(|&waypoint| self.start_at(route, walker, (index, waypoint)))
        });
        starts.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }

    /// Aims the course along the corridor from `start`. False if it is time to leave a shared route.
    pub(super) fn set_target(&self, course: &mut Course, walker: Walker, index: usize, start: Start) -> bool {
        let route = &self.table.routes[index];
        let space = self.spaces.get(route.class.minds_blockers());
        let is_own = course.offset <= walker.radius;
        if !is_own && space.is_plain(walker.at, course.end, walker.radius) {
            course.head_for_end();
            course.flags &= !DUE;
            return true;
        }
        if course.offset > max(LEAVE_AT, self.tolerance + 0.1) * start.cost {
            return false;
        }
        let way = self.table.corridors[index].way(start.waypoint, route.root);
        let (waypoint, next) = aim(space, way, start.cost, walker, route.users.count);
        let last_leg = if is_own { length(course.end - route.root) } else { course.offset };
        course.waypoint = waypoint;
        course.head_for(next.at, next.length + last_leg, walker);
        course.flags &= !DUE;

        if is_own && waypoint == ROOT {
            let is_near = length(next.at - walker.at) < walker.turning_zone();
            if last_leg == 0.0 || space.can_walk(walker.at, course.end, walker.radius) {
                course.head_for_end();
            } else if is_near && self.spaces.walls.is_clear(walker.at, course.end, walker.radius) {
                course.head_for_end();
                course.flags |= THROUGH;
            }
        }
        true
    }
}
