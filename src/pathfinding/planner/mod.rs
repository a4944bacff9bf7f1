//! Finds, shares and follows routes within one tick's budget.

pub mod aim;
mod follow;
mod goal;
mod search;

use glam::Vec2;

use self::search::Limit;
use super::course::{ACTIVE, Course, DUE, LOST, MOVED, STALE, THROUGH, UNCHECKED, UNREACHABLE};
use super::graph::Ground;
use super::graph::cache::{Fields, Tiles};
use super::graph::class::Class;
use super::graph::field::FieldKey;
use super::routes::{Route, RouteTable, Search};
use super::walker::{Spaces, Walker};
use crate::base::math::{length, max, min};

/// The work of attending to a walker at all.
const VISIT_WORK: u32 = 50;
/// The ticks for which a search counts as awaited after a walker last had to wait for it.
const AWAITED_TICKS: u32 = 3;

/// The tick's budget for searching is spent.
pub struct Wait;

pub type Attempt<T> = Result<T, Wait>;

/// Lists that are kept between ticks only to spare allocations.
#[derive(Default)]
pub struct Scratch {
    /// Costs in the high half, nodes in the low half.
    candidates: Vec<u64>,
    /// The routes whose fields were read for the present walker.
    consulted: Vec<usize>,
}

pub struct Planner<'a> {
    pub ground: &'a Ground,
    pub table: &'a mut RouteTable,
    pub fields: &'a mut Fields,
    pub tiles: &'a mut Tiles,
    pub tick: u32,
    pub epoch: u8,
    /// How far from its own goal that of a route may be for a walker to take it up, as a share of the way.
    pub tolerance: f32,
    /// The work left for extending fields.
    pub search_budget: i64,
    /// Whether to try for a way round the blockers first.
    pub minds_blockers: bool,
    /// Those of the present walker. They count the work of looking, for all walkers.
    pub spaces: Spaces<'a>,
    pub scratch: &'a mut Scratch,
}

impl Planner<'_> {
    /// Gives a course that is on a route its next target. If it has to wait, the course keeps its target.
    pub fn advance(&mut self, course: &mut Course, walker: Walker, acceptance: f32) -> Attempt<()> {
        let Some(walker) = self.begin(course, walker) else { return Ok(()) };
        if let Some(route) = self.table.find(course.route)
            && self.follow(course, walker, route)?
        {
            return Ok(());
        }
        course.flags |= LOST;
        self.resolve(course, walker, acceptance)
    }

    /// Decides afresh where a course ends and which route leads there. If it has to wait, the course stays as it is.
    pub fn plan(&mut self, course: &mut Course, walker: Walker, acceptance: f32) -> Attempt<()> {
        self.begin(course, walker).map_or(Ok(()), |walker| self.resolve(course, walker, acceptance))
    }

    /// Shields the searches that the last walker waits for from edits.
    pub fn mark_awaited(&mut self) {
        self.scratch.consulted.iter().for_each(|&route| self.table.routes[route].search.awaited_ticks = AWAITED_TICKS);
    }

    /// Turns to a walker, and gives it on free ground. If there is none, the course ends where it stands.
    fn begin(&mut self, course: &mut Course, walker: Walker) -> Option<Walker> {
        self.scratch.consulted.clear();
        self.spaces.switch_to(self.ground, walker.filter);
        self.spaces.walls.add_work(VISIT_WORK);
        let at = self.spaces.walls.nearest_free(walker.at, walker.radius);
        if at.is_none() {
            self.give_up(course, walker);
        }
        at.map(|at| Walker { at, ..walker })
    }

    fn give_up(&self, course: &mut Course, walker: Walker) {
        course.end = walker.at;
        course.flags = ACTIVE | UNREACHABLE;
        course.epoch = self.epoch;
        course.head_for_end();
    }

    fn resolve(&mut self, course: &mut Course, walker: Walker, acceptance: f32) -> Attempt<()> {
        let flags = course.flags & !(UNCHECKED | LOST | STALE | MOVED | DUE);
        let mut fresh = Course { flags, epoch: self.epoch, ..*course };
        if !self.approach(&mut fresh, walker, acceptance)? {
            self.give_up(&mut fresh, walker);
        }
        fresh.set(UNREACHABLE, fresh.end != fresh.goal);
        if fresh.route != course.route
            && let Some(route) = self.table.find(fresh.route)
        {
            self.table.routes[route].users.join();
        }
        *course = fresh;
        Ok(())
    }

    /// Whether the blockers count on each try for a way. The last try finds any way that there is.
    fn tries(&self) -> &'static [bool] {
        match self.minds_blockers {
            true if self.ground.blockers.is_empty() => &[true],
            true => &[true, false],
            false => &[false],
        }
    }

    /// Puts the course on a way to `end`, round the blockers if there is one. False if there is no way at all.
    fn set_out(&mut self, course: &mut Course, walker: Walker, end: Vec2) -> Attempt<bool> {
        let tries = self.tries();
        for &minds_blockers in tries {
            course.end = end;
            course.set(THROUGH, !minds_blockers);
            if self.spaces.get(minds_blockers).is_plain(walker.at, end, walker.radius) {
                course.head_for_end();
                return Ok(true);
            }
            let class = self.ground.class(walker.radius, walker.filter, minds_blockers);
            let Some((index, offset)) = self.choose_route(end, walker, class)? else { continue };
            let Route { id, root, goal, .. } = self.table.routes[index];
            // The class is a little wider than the walker, and may have had to stop on the far side of a wall.
            if goal == end && !self.spaces.walls.is_clear(root, end, walker.radius) {
                if minds_blockers && tries.len() > 1 {
                    continue;
                }
                course.end = root;
            }
            course.offset = offset;
            if let Some(start) = self.join(index, walker)?
                && self.set_target(course, walker, index, start)
            {
                course.route = id;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A route to `end`, or to a point near enough to serve for now, and how far that is from `end`.
    fn choose_route(&mut self, end: Vec2, walker: Walker, class: Class) -> Attempt<Option<(usize, f32)>> {
        for (distance, route) in self.nearest_routes(end, walker, class).into_iter().flatten() {
            if self.table.routes[route].goal == end {
                return Ok(Some((route, 0.0)));
            }
            let Some(offset) = self.offset(route, end, walker.radius, 3.0 * distance)? else { continue };
            match self.locate(route, walker)? {
                Some(start) if offset > self.tolerance * start.cost => {}
                // If the walker cannot reach that goal, it cannot reach its own either.
                _ => return Ok(Some((route, max(offset, 0.01)))),
            }
        }
        Ok(self.add_route(class, end, walker.at, false)?.map(|route| (route, 0.0)))
    }

    /// The two routes whose goals are nearest to `end`, within the tolerance, each after that distance.
    fn nearest_routes(&self, end: Vec2, walker: Walker, class: Class) -> [Option<(f32, usize)>; 2] {
        let direct = length(end - walker.at);
        let mut nearest = [(f32::MAX, 0); 2];
        self.spaces.walls.add_work(self.table.routes.len() as u32 / 4);
        for (index, route) in self.table.routes.iter().enumerate() {
            let squared = route.goal.distance_squared(end);
            if squared >= nearest[1].0 || route.class != class || route.search.is_probe {
                continue;
            }
            let way = max(direct, min(route.search.bound - length(walker.at - route.focus), 8.0 * direct));
            // A wall or a blocker that has come to stand on the root leaves the field empty, whatever way there is.
            let has_root = || self.spaces.get(class.minds_blockers()).is_free(route.root, class.radius());
            if squared.sqrt() <= self.tolerance * way && has_root() {
                nearest[1] = (squared, index);
                if squared < nearest[0].0 {
                    nearest.swap(0, 1);
                }
            }
        }
        nearest.map(|(squared, index)| (squared < f32::MAX).then(|| (squared.sqrt(), index)))
    }

    /// At least the length of the way from `end` to the root of a route, if that is within about `limit`.
    fn offset(&mut self, route: usize, end: Vec2, radius: f32, limit: f32) -> Attempt<Option<f32>> {
        let Route { root, class, .. } = self.table.routes[route];
        if self.spaces.get(class.minds_blockers()).can_walk(end, root, radius) {
            return Ok(Some(length(end - root)));
        }
        Ok(self.search(route, end, radius, Limit { cost: limit, ..Limit::NONE })?.map(|entry| entry.cost))
    }

    fn add_route(&mut self, class: Class, goal: Vec2, focus: Vec2, is_probe: bool) -> Attempt<Option<usize>> {
        if self.search_budget <= 0 {
            return Err(Wait);
        }
        let root = self.spaces.get(class.minds_blockers()).nearest_free(goal, class.radius());
        let search = Search { is_probe, last_read: self.tick, ..Search::default() };
        Ok(root.map(|root| self.table.add(FieldKey { class, root, focus }, goal, search)))
    }
}
