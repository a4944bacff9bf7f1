//! Takes a body out of the walls, to the nearest free ground.

use glam::Vec2;

use super::free_space::Question;
use super::shape::Line;
use super::space::Space;
use crate::base::math::{length, within_limits};

/// The walls that one push may take a body out of in turn.
const PUSHES: usize = 3;
/// The slides by which a body may creep toward a point.
const CREEPS: usize = 8;
/// The work that a search from deep inside walls counts as, however much of it was done before.
const SEARCH_WORK: u32 = 1200;

impl Space<'_> {
    /// The nearest place within the world's limits where a body is free: `point` itself if it is, and `None` if the
    /// body fits nowhere.
    pub fn nearest_free(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        self.nudge(point, radius).or_else(|| {
            let start = self.keep_on_map(within_limits(point), radius);
            // The way out of a lone obstacle is known at once, however deep.
            let pushed = self.push_out_of_deepest(start, radius);
            if self.has_room(pushed, radius) { Some(pushed) } else { self.search(start, radius, None) }
        })
    }

    /// The nearest free place for a body that is off the map, or that overlaps walls without its centre being in one.
    #[inline]
    pub fn nudge(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        if self.has_room(point, radius) {
            return Some(point);
        }
        let start = self.keep_on_map(within_limits(point), radius);
        if self.cells.is_some_and(|cells| cells.is_wall(cells.frame.cell_at(start))) {
            return None;
        }
        self.push_out(start, radius).filter(|&found| length(found - start) <= radius)
    }

    /// The nearest free place on the side of a wall that faces `viewer`, or on any side if that one has none.
    pub fn nearest_free_facing(&self, point: Vec2, radius: f32, viewer: Vec2) -> Option<Vec2> {
        let start = self.keep_on_map(within_limits(point), radius);
        if start == viewer || self.is_free(start, radius) {
            return self.nearest_free(point, radius);
        }
        self.search(start, radius, Some(Line::new(start, viewer).direction))
            .or_else(|| self.nearest_free(point, radius))
    }

    /// Where a body goes on which a wall has just appeared: back to the side that it came from, unless that is much
    /// farther than another. `came_from` is any point behind it, or `point` itself for a body at rest.
    pub fn eject(&self, point: Vec2, radius: f32, came_from: Vec2) -> Option<Vec2> {
        let nearest = self.nearest_free(point, radius)?;
        let depth = length(nearest - point);
        // A body whose centre is still outside the wall has crossed nothing.
        if came_from == point || self.is_clear(point, nearest, 0.0) {
            return Some(nearest);
        }
        let behind = self.nearest_free_facing(point, radius, came_from);
        behind.filter(|&behind| length(behind - point) <= 4.0 * depth + 25.0 * radius).or(Some(nearest))
    }

    /// Slides from `from` toward `goal` for as long as that gets nearer, unless it leads round to the back of the goal.
    /// `side` is the direction from the goal to its front.
    pub fn creep_on_side(&self, mut from: Vec2, goal: Vec2, radius: f32, side: Vec2) -> Vec2 {
        for _ in 0..CREEPS {
            let next = self.slide(from, goal, radius);
            let left = length(next - goal);
            if left > length(from - goal) - 0.1 || (next - goal).dot(side) < -0.25 * left || within_limits(next) != next
            {
                break;
            }
            from = next;
        }
        from
    }

    /// A free place that a few pushes lead to from `point`.
    pub(super) fn push_out(&self, mut point: Vec2, radius: f32) -> Option<Vec2> {
        for _ in 0..PUSHES {
            if self.has_room(point, radius) {
                return Some(point);
            }
            point = self.push_out_of_deepest(point, radius);
        }
        self.has_room(point, radius).then_some(point)
    }

    fn push_out_of_deepest(&self, point: Vec2, radius: f32) -> Vec2 {
        let mut deepest = 0.0;
        let mut way_out = Vec2::ZERO;
        self.each_near(&Line::new(point, point), radius, |shape| {
            let (distance, normal) = shape.separation(point);
            if radius - distance > deepest {
                deepest = radius - distance;
                way_out = normal;
            }
        });
        point + way_out * deepest
    }

    fn has_room(&self, point: Vec2, radius: f32) -> bool {
        within_limits(point) == point && self.is_free(point, radius)
    }

    fn search(&self, point: Vec2, radius: f32, toward: Option<Vec2>) -> Option<Vec2> {
        self.add_work(SEARCH_WORK);
        // The shared search must neither see blockers nor count its work, which depends on what it has kept.
        let walls = Space { blockers: None, ..self.clone() };
        let room = self.free_space.nearest(&walls, Question { point, radius, toward, filter: self.filter })?;
        match self.blockers {
            Some(_) => self.push_out(room, radius),
            None => Some(room),
        }
    }
}
