//! The parallel half of guiding: looks at every course, mends what needs no search, and flags the rest for the planner.

use std::sync::atomic::{AtomicU32, Ordering};

use super::course::{ACTIVE, Course, DUE, LOST, MOVED, STALE, THROUGH, UNCHECKED, UNREACHABLE};
use super::detour::detour;
use super::graph::Ground;
use super::routes::RouteTable;
use super::walker::{Spaces, Walker, Walkers};
use crate::terrain::grid::Grid;
use crate::terrain::shape::Line;

/// Ticks between an agent's checks of the way ahead, and how far ahead they reach, in cm.
pub const CHECK_INTERVAL: u32 = 16;
const CHECK_RANGE: f32 = 3000.0;
/// Ticks between the attempts of an agent that pushes through blockers to profit from a change among them.
pub const RETRY_INTERVAL: u32 = 64;

/// What looking at one chunk of agents needs.
pub struct Monitor<'a> {
    pub ground: &'a Ground,
    pub table: &'a RouteTable,
    /// For each route, how many of this tick's checks found a walker on it.
    pub seen: &'a [AtomicU32],
    pub spaces: Spaces<'a>,
    pub tick: u32,
    pub epoch: u8,
    pub blockers_changed: bool,
    /// Whether the planner has time for what is not urgent.
    pub has_leisure: bool,
    /// The work that may go into testing whole ways.
    pub budget: u32,
}

impl Monitor<'_> {
    #[inline(always)]
    pub fn look_at(&mut self, course: &mut Course, row: u32, walkers: &impl Walkers) {
        let is_check_due = self.is_due(row, CHECK_INTERVAL);
        if course.has(ACTIVE) && (is_check_due || course.has(UNCHECKED | DUE) || course.turn > 0) && !course.has(LOST) {
            self.attend(course, walkers.walker(row), is_check_due);
        }
    }

    /// Four agents in a row take their turn together, since their courses share cache lines.
    #[inline(always)]
    fn is_due(&self, row: u32, interval: u32) -> bool {
        self.tick.wrapping_add(row / 4).is_multiple_of(interval)
    }

    fn has_budget(&self) -> bool {
        self.spaces.work() < self.budget
    }

    fn attend(&mut self, course: &mut Course, walker: Walker, is_check_due: bool) {
        if course.has(UNCHECKED) {
            self.spaces.switch_to(self.ground, walker.filter);
            if self.has_budget() && !self.go_direct(course, walker) {
                course.flags = ACTIVE | LOST;
            }
            return;
        }
        if course.turn > 0 && !course.has(DUE) {
            course.watch_turn(walker);
        }
        if !is_check_due && !course.has(DUE) {
            return;
        }
        self.spaces.switch_to(self.ground, walker.filter);
        if is_check_due && (self.has_budget() || course.has(UNREACHABLE | THROUGH)) {
            self.check_end(course, walker);
        }
        // What follows is part of the steady cost of an agent, and must not starve the others.
        let work = self.spaces.work();
        if is_check_due {
            self.check_route(course, walker);
            self.check_leg(course, walker);
        }
        if course.has(DUE) && !course.is_on_route() && !self.go_direct(course, walker) {
            course.flags |= LOST;
        }
        self.spaces.set_work(work);
    }

    /// Heads for the goal, or for the ground just beside it, if at most one small obstacle is in the way.
    fn go_direct(&self, course: &mut Course, walker: Walker) -> bool {
        let space = &self.spaces.with_blockers;
        if space.is_plain(walker.at, course.goal, walker.radius) {
            course.go_straight(course.goal, self.epoch);
            return true;
        }
        let Some(end) = self.spaces.walls.nudge(course.goal, walker.radius) else { return false };
        if end != course.goal && space.is_plain(walker.at, end, walker.radius) {
            course.go_straight(end, self.epoch);
            return true;
        }
        let Some(detour) = detour(space, walker, end) else { return false };
        course.go_straight(end, self.epoch);
        if detour.bend != end {
            course.head_for(detour.bend, detour.beyond, walker);
        }
        true
    }

    /// Asks whether the end is still the right one, and whether the way to it is still a direct one.
    fn check_end(&self, course: &mut Course, walker: Walker) {
        let walls_changed = std::mem::replace(&mut course.epoch, self.epoch) != self.epoch;
        // A goal that moves, such as a place in a squad, comes out on the far side of the blockers that it was among.
        let may_get_round = self.blockers_changed || course.has(MOVED);
        let retries = course.has(THROUGH) && may_get_round && self.is_due(walker.row, RETRY_INTERVAL);
        let is_straight = course.beyond == 0.0;
        let has_moved = course.has(MOVED) && (!is_straight || course.has(UNREACHABLE));
        if !(walls_changed || has_moved || retries) || self.go_direct(course, walker) {
            return;
        }
        let space = self.spaces.get(!course.has(THROUGH));
        if retries || course.has(UNREACHABLE) || !self.spaces.walls.is_free(course.end, walker.radius) {
            course.flags |= STALE;
        } else if is_straight && !space.is_plain(walker.at, course.end, walker.radius) {
            course.flags |= LOST;
        } else if !is_straight && !course.is_on_route() {
            course.flags |= STALE;
        }
    }

    /// Counts the walker among the users of its route, and asks whether its corridor is out of date.
    fn check_route(&self, course: &mut Course, walker: Walker) {
        let index = course.is_on_route().then(|| self.table.find(course.route)).flatten();
        if let Some(index) = index {
            self.seen[index].fetch_add(1, Ordering::Relaxed);
            let corridors = &self.table.corridors[index];
            let search = &self.table.routes[index].search;
            let may_search = self.has_leisure && (search.is_joined || self.tick >= search.rests_until);
            if corridors.may_be_blocked(course.waypoint)
                || (may_search && corridors.may_have_short_cut(course.waypoint))
            {
                course.flags |= STALE;
            }
        }
        let is_off_road = |grid: &Grid| grid.is_beside_cheaper_ground(walker.at, course.target);
        if self.has_leisure && self.spaces.walls.grid.is_some_and(is_off_road) {
            course.flags |= STALE;
        }
    }

    /// Asks whether the walker can still go straight to its target.
    fn check_leg(&self, course: &mut Course, walker: Walker) {
        if course.has(LOST | DUE) {
            return;
        }
        let leg = Line::new(walker.at, course.target);
        let is_straight = course.beyond == 0.0;
        // The crowd can carry an agent past a target without ever bringing it near.
        let may_have_passed = !is_straight && leg.length < 10.0 * walker.radius;
        let ahead = if leg.length > CHECK_RANGE { leg.at(CHECK_RANGE) } else { leg.to };
        if may_have_passed || !self.spaces.get(!course.has(THROUGH)).can_walk(walker.at, ahead, walker.radius) {
            course.flags |= DUE;
        }
    }
}
