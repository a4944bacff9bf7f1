//! Debug lines for routes and fields. They change nothing.

use glam::Vec2;

use super::Navigation;
use super::course::Course;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::math::min;
use crate::terrain::shape::Line;

impl Navigation {
    /// Appends the legs of the way that an agent at `position` has before it.
    pub fn debug_route(&self, course: &Course, position: Vec2, _radius: f32, out: &mut Vec<DebugLine>) {
        if !course.is_active() {
            return;
        }
        let mut points = vec![position, course.target];
        if let Some(index) = self.table.find(course.route).filter(|_| course.is_on_route()) {
            let way = self.table.corridors[index].way(course.waypoint, self.table.routes[index].root);
            // The target stands for the first waypoint.
            points.extend(way.skip(1).map(|(_, waypoint)| waypoint.at));
        }
        points.push(course.end);
        points.dedup();
        out.extend(points.windows(2).map(|leg| self.terrain().debug_line(leg[0], leg[1], DebugKind::Route)));
    }

    /// Appends a stroke, four radii long, along the flow at each node of an agent's field, if the cache holds that.
    pub fn debug_field(&self, course: &Course, _position: Vec2, radius: f32, out: &mut Vec<DebugLine>) {
        let Some(route) = self.table.find(course.route).map(|index| &self.table.routes[index]) else { return };
        let Some(field) = self.cache.fields.peek(route.id, route.field_key()) else { return };
        for step in field.steps.iter().take(route.search.progress as usize) {
            let from = field.nodes[step.node as usize].at;
            let leg = Line::new(from, field.chain(step.node).nth(1).map_or(route.root, |next| next.at));
            out.push(self.terrain().debug_line(from, leg.at(min(leg.length, 4.0 * radius)), DebugKind::Field));
        }
    }
}
