//! Debug lines for routes and fields. They show what the cache holds, and change nothing.

use glam::Vec2;

use super::Navigation;
use super::course::Course;
use super::routes::field::{Field, NONE};
use super::routes::planner::waypoints;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::math::{length, min};
use crate::terrain::shape::Line;

impl Navigation {
    /// Appends the legs of the way that an agent at `position` has before it.
    pub fn debug_route(&self, course: &Course, position: Vec2, radius: f32, out: &mut Vec<DebugLine>) {
        if !course.is_active() {
            return;
        }
        let mut points = vec![position, course.target];
        if let Some((field, progress)) = self.field_of(course).filter(|_| course.beyond > 0.0) {
            let space = self.ground.space(field.key.class.minds_blockers());
            let nearby = field.entries_in(self.ground.quadtree.tile_at(field.key.class, course.target));
            let entries = nearby.map(|index| (index, &field.entries[index as usize]));
            let seen = entries.filter(|(_, it)| it.rank < progress && space.can_walk(course.target, it.at, radius));
            let costs = seen.map(|(index, entry)| (entry.cost + length(entry.at - course.target), index));
            let first = costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(NONE, |best| best.1);
            points.extend(waypoints(field, first).map(|waypoint| waypoint.at));
        }
        points.push(course.end);
        points.dedup();
        out.extend(points.windows(2).map(|leg| self.terrain().debug_line(leg[0], leg[1], DebugKind::Route)));
    }

    /// Appends a stroke, four radii long, along the flow at each known node of the field that an agent follows.
    pub fn debug_field(&self, course: &Course, _position: Vec2, radius: f32, out: &mut Vec<DebugLine>) {
        let Some((field, progress)) = self.field_of(course) else { return };
        for step in field.steps.iter().take(progress as usize) {
            let mut way = waypoints(field, step.entry).map(|waypoint| waypoint.at);
            if let Some(leg) = way.next().zip(way.next()).map(|(from, to)| Line::new(from, to)) {
                out.push(self.terrain().debug_line(leg.from, leg.at(min(leg.length, 4.0 * radius)), DebugKind::Field));
            }
        }
    }

    fn field_of(&self, course: &Course) -> Option<(&Field, u32)> {
        let route = &self.ledger.routes[self.ledger.find(course.route)?];
        Some((self.cache.peek(route.id, route.field_key())?, route.progress))
    }
}
