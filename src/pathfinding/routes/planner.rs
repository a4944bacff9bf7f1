//! Finds, shares and follows routes within one tick's budget.

use glam::Vec2;

use super::Ground;
use super::aim::aim;
pub use super::aim::{Walker, waypoints};
use super::cache::Cache;
use super::field::FieldKey;
use super::ledger::{Ledger, Purpose, Route};
use super::quadtree::Class;
use super::reach::Extent;
use crate::base::math::{length, max, min};
use crate::pathfinding::course::{ACTIVE, Course, DUE, LOST, MOVED, STALE, THROUGH, UNCHECKED, UNREACHABLE};

use crate::terrain::space::Space;

/// A shared route is left once its goal is this far from the walker's own, as a share of the way that remains.
const LEAVE_AT: f32 = 0.35;

/// The tick's budget for searching is spent.
pub struct Wait;

pub(super) type Attempt<T> = Result<T, Wait>;

pub struct Planner<'a> {
    pub ground: &'a Ground,
    pub ledger: &'a mut Ledger,
    pub cache: &'a mut Cache,
    pub tick: u32,
    pub epoch: u8,
    /// How far from its own goal that of a route may be for a walker to take it up, as a share of the way.
    pub tolerance: f32,
    /// The work left for extending fields.
    pub search_budget: i64,
    /// Spaces that ignore and that mind the blockers. They count the work of looking.
    pub spaces: [Space<'a>; 2],
    pub candidates: &'a mut Vec<u64>,
    /// The latest goal and radius of this tick, and the nearest room for them. A whole army asks about the same.
    pub last_room: Option<((Vec2, f32), Option<Vec2>)>,
}

impl Planner<'_> {
    pub fn looked(&self) -> i64 {
        self.spaces.iter().map(|space| i64::from(space.work.get())).sum()
    }

    /// Brings a course up to date. If it has to wait, the course keeps its target.
    pub fn serve(&mut self, course: &mut Course, walker: Walker) -> Attempt<()> {
        self.spaces[0].add_work(50);
        let Some(at) = self.spaces[0].nearest_free(walker.at, walker.radius) else {
            self.give_up(course, walker);
            return Ok(());
        };
        let walker = Walker { at, ..walker };
        if course.has(STALE) {
            let outcome = self.resolve(course, walker);
            if outcome.is_ok() || !course.has(DUE) || course.has(LOST) || course.beyond == 0.0 {
                return outcome;
            }
        }
        if !course.has(LOST) {
            let route = self.ledger.find(course.route);
            if route.map_or(Ok(false), |route| self.follow(course, walker, route))? {
                return if course.has(STALE) { Err(Wait) } else { Ok(()) };
            }
            course.flags |= LOST;
        }
        self.resolve(course, walker)
    }

    fn give_up(&self, course: &mut Course, walker: Walker) {
        (course.end, course.flags, course.epoch) = (walker.at, ACTIVE | UNREACHABLE, self.epoch);
        course.head_for_end();
    }

    /// Decides afresh where the course ends and which route leads there.
    fn resolve(&mut self, course: &mut Course, walker: Walker) -> Attempt<()> {
        let mut fresh = Course { flags: course.flags & !(UNCHECKED | LOST | STALE | MOVED | DUE), ..*course };
        let end = self.room_at(course.goal, walker.radius).unwrap_or(walker.at);
        if !self.set_out(&mut fresh, walker, end)? {
            let end = self.nearest_reachable(walker, course.goal)?;
            if !self.set_out(&mut fresh, walker, end)? {
                self.give_up(&mut fresh, walker);
            }
        }
        fresh.set(UNREACHABLE, fresh.end != fresh.goal);
        *course = Course { epoch: self.epoch, ..fresh };
        Ok(())
    }

    fn room_at(&mut self, goal: Vec2, radius: f32) -> Option<Vec2> {
        self.last_room.take_if(|(asked, _)| *asked != (goal, radius));
        self.last_room.get_or_insert_with(|| ((goal, radius), self.spaces[0].nearest_free(goal, radius))).1
    }

    /// Puts the course on a way to `end`, round the blockers if there is one. False if there is no way at all.
    fn set_out(&mut self, course: &mut Course, walker: Walker, end: Vec2) -> Attempt<bool> {
        let choices = if self.ground.blockers.is_empty() { &[true][..] } else { &[true, false] };
        for &minds_blockers in choices {
            course.end = end;
            course.set(THROUGH, !minds_blockers);
            if self.spaces[usize::from(minds_blockers)].is_plain(walker.at, end, walker.radius) {
                course.head_for_end();
                return Ok(true);
            }
            let class = Class::new(walker.radius, minds_blockers);
            let Some((route, offset)) = self.choose_route(course, walker, class)? else { continue };
            let Route { id, root, goal, .. } = self.ledger.routes[route];
            // The class is a little wider than the walker, and may have had to stop on the far side of a wall.
            if goal == end && !self.spaces[0].is_clear(root, end, walker.radius) {
                if minds_blockers && choices.len() > 1 {
                    continue;
                }
                course.end = root;
            }
            course.offset = offset;
            if self.follow(course, walker, route)? {
                let users = &mut self.ledger.routes[route].users;
                *users = users.saturating_add((std::mem::replace(&mut course.route, id) != id).into());
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A route to the course's end, or to a point near enough to serve for now, and how far that is from the end.
    fn choose_route(&mut self, course: &Course, walker: Walker, class: Class) -> Attempt<Option<(usize, f32)>> {
        let (end, direct) = (course.end, length(course.end - walker.at));
        let mut nearest = [(f32::MAX, 0); 2];
        self.spaces[0].add_work(self.ledger.routes.len() as u32 / 4);
        for (index, route) in self.ledger.routes.iter().enumerate() {
            let squared = route.goal.distance_squared(end);
            if squared < nearest[1].0 && route.serves(Purpose::Walk, class) {
                if route.goal == end {
                    return Ok(Some((index, 0.0)));
                }
                let way = max(direct, min(route.bound - length(walker.at - route.focus), 8.0 * direct));
                if squared.sqrt() <= self.tolerance * way {
                    nearest = if squared < nearest[0].0 {
                        [(squared, index), nearest[0]]
                    } else {
                        [nearest[0], (squared, index)]
                    };
                }
            }
        }
        for (squared, route) in nearest.into_iter().filter(|near| near.0 < f32::MAX) {
            let Some(offset) = self.offset(route, end, walker.radius, 3.0 * squared.sqrt())? else { continue };
            match self.join(route, walker)? {
                Some(start) if offset > self.tolerance * start.length => {}
                // If the walker cannot reach that goal, it cannot reach its own either.
                _ => return Ok(Some((route, max(offset, 0.01)))),
            }
        }
        self.add_route(class, end, walker.at, Purpose::Walk).map(|route| route.map(|route| (route, 0.0)))
    }

    /// The length of the way from `end` to the root of a route, if that is within about `limit`.
    fn offset(&mut self, route: usize, end: Vec2, radius: f32, limit: f32) -> Attempt<Option<f32>> {
        let Route { root, class, .. } = self.ledger.routes[route];
        if self.spaces[usize::from(Class(class).minds_blockers())].can_walk(end, root, radius) {
            return Ok(Some(length(end - root)));
        }
        Ok(self.locate(route, end, radius, Extent { cost: limit, ..Extent::WHOLE })?.map(|foothold| foothold.length))
    }

    pub(super) fn add_route(
        &mut self,
        class: Class,
        goal: Vec2,
        focus: Vec2,
        purpose: Purpose,
    ) -> Attempt<Option<usize>> {
        if self.search_budget <= 0 {
            return Err(Wait);
        }
        let root = self.spaces[usize::from(class.minds_blockers())].nearest_free(goal, class.radius());
        Ok(root.map(|root| self.ledger.add(FieldKey { class, root, focus }, goal, purpose)))
    }

    /// Sets the course's next target from a route. False if the route is no good for it any more.
    fn follow(&mut self, course: &mut Course, walker: Walker, index: usize) -> Attempt<bool> {
        let route = self.ledger.routes[index];
        let (class, is_own) = (Class(route.class), course.offset <= walker.radius);
        let layer = usize::from(class.minds_blockers());
        if class != Class::new(walker.radius, class.minds_blockers()) {
            return Ok(false);
        }
        if !is_own && self.spaces[layer].is_plain(walker.at, course.end, walker.radius) {
            course.head_for_end();
            course.flags &= !DUE;
            return Ok(true);
        }
        let Some(start) = self.join(index, walker)? else { return Ok(false) };
        if course.offset > max(LEAVE_AT, self.tolerance + 0.1) * start.length {
            return Ok(false);
        }
        let (field, _) = self.cache.field(route.id, route.field_key(), self.ground);
        let next = aim(&self.spaces[layer], field, start, walker, route.users);
        let (distance, zone) = (length(next.at - walker.at), walker.turning_zone());
        let last_leg = if is_own { length(course.end - route.root) } else { course.offset };
        (course.target, course.beyond) = (next.at, max(next.length + last_leg, 0.01));
        let turn = if distance < zone {
            min(distance, zone - 2.0)
        } else if distance < 6.0 * zone {
            zone + 1.0
        } else {
            0.33 * distance
        };
        course.turn = (turn as u16).max(1);
        course.flags &= !DUE;
        if is_own && next.at == route.root {
            if last_leg == 0.0 || self.spaces[layer].can_walk(walker.at, course.end, walker.radius) {
                course.head_for_end();
            } else if distance < zone && self.spaces[0].is_clear(walker.at, course.end, walker.radius) {
                course.head_for_end();
                course.flags |= THROUGH;
            }
        }
        Ok(true)
    }
}
