//! Chooses where a course ends when its goal is in a wall or cut off: on the walker's own side, unless only another
//! brings it within its acceptance.

use glam::Vec2;

use super::{Attempt, Planner};
use crate::base::math::{direction, length, min};
use crate::pathfinding::course::Course;
use crate::pathfinding::walker::Walker;
use crate::terrain::shape::Line;

/// The directions from an enclosed goal in which ground within the acceptance is looked for.
const SIDES: u8 = 16;

impl Planner<'_> {
    /// Puts the course on a way to its goal, or else to the best point short of it. False if there is none.
    pub(super) fn approach(&mut self, course: &mut Course, walker: Walker, acceptance: f32) -> Attempt<bool> {
        let goal = course.goal;
        let walls = &self.spaces.walls;
        if let Some(end) = walls.nudge(goal, walker.radius) {
            if self.set_out(course, walker, end)? {
                return Ok(true);
            }
        } else if let Some(own_side) = walls.nearest_free_facing(goal, walker.radius, walker.at) {
            let is_accepted = |end: &Vec2| length(*end - goal) <= acceptance;
            let may_do_better = acceptance > walker.radius && !is_accepted(&own_side);
            let other_side = may_do_better.then(|| walls.nearest_free(goal, walker.radius)).flatten();
            for end in other_side.filter(is_accepted).into_iter().chain([own_side]) {
                if self.set_out(course, walker, end)? {
                    return Ok(true);
                }
            }
        }
        self.approach_enclosed(course, walker, acceptance)
    }

    fn approach_enclosed(&mut self, course: &mut Course, walker: Walker, acceptance: f32) -> Attempt<bool> {
        let centre = self.spaces.walls.keep_on_map(course.goal, walker.radius);
        let has_way = self.approach_along(course, walker, &Line::new(centre, walker.at), f32::MAX)?;
        if acceptance <= walker.radius || (has_way && length(course.end - course.goal) <= acceptance) {
            return Ok(has_way);
        }
        for side in 0..SIDES {
            let far = centre + direction(f32::from(side) * 360.0 / f32::from(SIDES)) * (1.1 * acceptance);
            let mut other = *course;
            if self.approach_along(&mut other, walker, &Line::new(centre, far), acceptance)? {
                *course = other;
                return Ok(true);
            }
        }
        Ok(has_way)
    }

    /// Ends the course beside the first wall along `ray`, which starts at the goal, that the walker can come to from
    /// behind. The end must be `within` some distance of the goal.
    fn approach_along(&mut self, course: &mut Course, walker: Walker, ray: &Line, within: f32) -> Attempt<bool> {
        for (start, end) in self.spaces.walls.free_stretches(ray, walker.radius) {
            let walls = &self.spaces.walls;
            let exit = ray.at(start + min(0.5, 0.5 * (end - start)));
            if !walls.is_free(exit, walker.radius) || self.is_cut_off(walker, exit)? {
                continue;
            }
            let end = self.spaces.walls.creep_on_side(exit, ray.from, walker.radius, ray.direction);
            if length(end - course.goal) <= within && self.set_out(course, walker, end)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
