//! The pass that keeps every course pointing the right way.
//!
//! All agents are watched in parallel, which costs little. Those that need a route, or a new target on one, are then
//! served in turn until the tick's budgets are spent. One unit of work is about a row of cells crossed by a line.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec2;

use super::Navigation;
use super::course::{ACTIVE, Course, DUE, LOST, MOVED, STALE, THROUGH, UNCHECKED, UNREACHABLE};
use super::routes::Ground;
use super::routes::ledger::MOST_STEPS;
use super::routes::planner::{Planner, Walker};
use crate::base::math::{max, set_bits};
use crate::base::memory::scratch;
use crate::exec::{Executor, prefetch, slots_in_chunk};
use crate::terrain::shape::Line;
use crate::terrain::space::Space;

/// Work a tick for finding routes, for choosing targets on them, and for checking whole lines of sight.
const SEARCH_BUDGET: i64 = 210_000;
const LOOK_BUDGET: i64 = 70_000;
const SIGHT_BUDGET: u32 = 40_000;
/// What each awake agent adds to the last.
const SIGHT_PER_AGENT: u32 = 3;
/// What each awake agent beyond this many adds to the search, since a larger army has longer steps to hide it in.
const REFERENCE_ARMY: i64 = 10_000;
const SEARCH_PER_AGENT: i64 = 7;
/// What each adds for looking up its next target, which cannot wait without a stumble at the corner.
const TURN_BUDGET_PER_AGENT: i64 = 24;
/// Ticks between an agent's checks of the way ahead, and how far ahead they reach, in cm.
const CHECK_INTERVAL: u32 = 16;
const CHECK_RANGE: f32 = 3000.0;
/// Ticks between an agent's attempts to profit from a change among the blockers.
const RETRY_INTERVAL: u32 = 64;
/// The fewest and the most ticks between two changes of the blockers that routes go round. They wait for searches to
/// end, which each would otherwise set back.
const BLOCKER_INTERVAL: [u32; 2] = [8, 120];
/// Larger fields take longer to search again, so each this many steps of them put a change off by a tick.
const STEPS_PER_BLOCKER_TICK: u64 = 500;
/// With more courses than this waiting, each accepts a longer detour to share a route.
const RUSH: u32 = 48;
/// Over this span of ticks behind with the searches, the detour that is accepted rises to its greatest.
const BACKLOG_TICKS: [u32; 2] = [30, 75];
/// Courses that may find the search budget spent before the rest of the queue is left for the next tick.
const MOST_WAITS: u32 = 32;
/// For each course that finds its field ready, this many more may be tried in vain.
const WAITS_PER_SUCCESS: u32 = 8;
pub(super) const CHUNK: usize = 2048;
/// Courses are fetched this many agents early.
const AHEAD: usize = 24;

/// What the watch found.
struct Demand {
    /// The courses that need the planner: those with a route, and those without.
    walking: u32,
    lost: u32,
    /// The work that went into lines of sight.
    work: u32,
}

/// What watching one chunk of agents needs.
struct Watch<'a> {
    spaces: [Space<'a>; 2],
    tick: u32,
    epoch: u8,
    blockers_changed: bool,
    /// Whether the planner has time for looks that are not urgent.
    has_leisure: bool,
    allowance: u32,
}

impl Watch<'_> {
    fn work(&self) -> u32 {
        self.spaces[0].work.get() + self.spaces[1].work.get()
    }

    fn has_allowance(&self) -> bool {
        self.work() < self.allowance
    }

    /// Flags a course that needs the planner.
    #[inline]
    fn watch(&mut self, course: &mut Course, slot: u32, body: &impl Fn(usize) -> (Vec2, f32)) {
        if course.has(UNCHECKED) {
            if self.has_allowance() {
                let (at, radius) = body(slot as usize);
                match self.spaces[1].is_plain(at, course.goal, radius) {
                    true => course.go_straight(self.epoch),
                    false => course.flags = ACTIVE | LOST,
                }
            }
        } else if !course.has(LOST | DUE) {
            if self.tick.wrapping_add(slot / 4).is_multiple_of(CHECK_INTERVAL) {
                self.check(course, slot, body(slot as usize));
            }
            if course.turn > 0 {
                let (at, radius) = body(slot as usize);
                watch_turn(course, Walker { slot, at, radius });
            }
        }
    }

    fn check(&mut self, course: &mut Course, slot: u32, (at, radius): (Vec2, f32)) {
        let walls_changed = course.epoch != self.epoch;
        let retry = self.blockers_changed && self.tick.wrapping_add(slot / 4).is_multiple_of(RETRY_INTERVAL);
        let is_straight = course.beyond == 0.0;
        let space = &self.spaces[usize::from(!course.has(THROUGH))];
        let end_in_doubt = match course.has(UNREACHABLE) {
            true => walls_changed || course.has(MOVED),
            false => {
                (walls_changed || course.has(MOVED)) && !is_straight && !self.spaces[0].is_free(course.end, radius)
            }
        };
        if end_in_doubt || (course.has(THROUGH) && retry) {
            course.flags |= STALE;
        } else if !is_straight && (walls_changed || retry) && self.has_leisure {
            (course.flags, course.epoch) = (course.flags | DUE, self.epoch);
        } else if is_straight && walls_changed && self.has_allowance() {
            course.flags |= if space.is_plain(at, course.end, radius) { 0 } else { LOST };
            course.epoch = self.epoch;
            return;
        }
        let (leg, work) = (Line::new(at, course.target), space.work.get());
        // The crowd can carry an agent past a target without ever bringing it near.
        let may_have_passed = !is_straight && leg.length < 10.0 * radius;
        let ahead = if leg.length > CHECK_RANGE { leg.at(CHECK_RANGE) } else { leg.to };
        if may_have_passed || !space.can_walk(at, ahead, radius) {
            course.flags |= if is_straight { LOST } else { DUE };
        }
        // This check is part of the steady cost of an agent, and must not starve the others.
        space.work.set(work);
    }
}

/// Flags a course whose target is nearly reached.
#[inline]
fn watch_turn(course: &mut Course, walker: Walker) {
    let (turn, squared) = (f32::from(course.turn), walker.at.distance_squared(course.target));
    if turn + 1.0 >= walker.turning_zone() {
        course.flags |= if squared < turn * turn { DUE } else { 0 };
        return;
    }
    // What lies beyond was hidden even from close by, so it will show only at the bend or past it.
    let distance = squared.sqrt();
    if distance > turn + 2.0 || distance - (turn - distance) < 0.5 * walker.radius {
        course.flags |= DUE;
    }
    course.turn = course.turn.min(distance as u16).max(1);
}

/// How far from its own goal an agent lets that of a shared route be, as a share of the way. A few agents each get the
/// best route. The more there are, the more searching they have caused and the longer it has been behind, the longer the detour that they accept.
fn tolerance(lost: u32, awake: usize, steps: u64, ticks_behind: u32) -> f32 {
    let load = (4 * steps).min(MOST_STEPS) as f32 / MOST_STEPS as f32;
    let [calm, urgent] = BACKLOG_TICKS;
    let load = max(load, (ticks_behind.clamp(calm, urgent) - calm) as f32 / (urgent - calm) as f32);
    if lost > RUSH || awake > 10 * RUSH as usize { 0.25 + 0.5 * load * load } else { 0.03 }
}

fn search_budget(awake: usize) -> i64 {
    SEARCH_BUDGET + SEARCH_PER_AGENT * (awake as i64 - REFERENCE_ARMY).max(0)
}

fn spaces(ground: &Ground) -> [Space<'_>; 2] {
    [ground.space(false), ground.space(true)]
}

/// On open ground, every goal is in plain sight.
fn straighten(awake: &[u32], courses: &mut [Course], epoch: u8, exec: &Executor) {
    let used = awake.last().map_or(0, |&slot| slot as usize + 1);
    exec.parallel_for(courses[..used].chunks_mut(CHUNK).enumerate(), |(chunk, courses)| {
        let awake = slots_in_chunk(awake, chunk, CHUNK);
        for (place, &slot) in awake.iter().enumerate() {
            prefetch(courses, awake[(place + AHEAD).min(awake.len() - 1)] as usize % CHUNK);
            let course = &mut courses[slot as usize % CHUNK];
            if course.flags > ACTIVE || course.turn > 0 {
                course.go_straight(epoch);
            }
        }
    });
}

impl Navigation {
    /// Updates the courses of the agents in `awake`, which lists ascending slots. `body` gives the position and the
    /// radius of the agent in a slot. Call it once a tick, before steering.
    pub fn guide(
        &mut self,
        tick: u32,
        awake: &[u32],
        courses: &mut [Course],
        body: impl Fn(usize) -> (Vec2, f32) + Sync,
        exec: &Executor,
    ) {
        self.update_blockers();
        self.clock.epoch = self.clock.epoch.wrapping_add(std::mem::take(&mut self.clock.terrain_changed));

        if self.ground.terrain.is_open() && self.ground.blockers.is_empty() {
            straighten(awake, courses, self.clock.epoch as u8, exec.for_light_work(awake.len()));
        } else {
            let demand = self.watch(tick, awake, courses, &body, exec);
            let kept_up = self.serve(tick, awake, courses, &body, demand);
            self.clock.ticks_behind = if kept_up { 0 } else { self.clock.ticks_behind.saturating_add(1) };
        }
        self.ledger.expire(tick);
        self.cache.trim(&self.ledger);
    }

    fn update_blockers(&mut self) {
        self.clock.blocker_age = self.clock.blocker_age.saturating_add(1);
        let [soonest, latest] = BLOCKER_INTERVAL;
        let interval =
            if self.clock.ticks_behind != 0 { u64::MAX } else { self.ledger.steps() / STEPS_PER_BLOCKER_TICK };
        let is_time = u64::from(self.clock.blocker_age) >= interval.clamp(soonest.into(), latest.into());
        if let Some(blockers) = self.next_blockers.take_if(|_| is_time) {
            let damage = self.ground.replace_blockers(blockers);
            self.forget(&damage);
            self.clock.blocker_age = 0;
            self.blocker_digests[0] = self.blocker_digests[1];
        }
    }

    fn watch(
        &mut self,
        tick: u32,
        awake: &[u32],
        courses: &mut [Course],
        body: &(impl Fn(usize) -> (Vec2, f32) + Sync),
        exec: &Executor,
    ) -> Demand {
        let totals = [0, 0, 0].map(AtomicU32::new);
        let per_agent = SIGHT_BUDGET / awake.len().max(1) as u32 + SIGHT_PER_AGENT;
        let (epoch, blockers_changed) = (self.clock.epoch as u8, self.clock.blocker_age < RETRY_INTERVAL);
        let has_leisure = self.clock.ticks_behind == 0;
        let used = awake.last().map_or(0, |&slot| slot as usize + 1);
        let sets = scratch(&mut self.needy_sets, used.div_ceil(CHUNK), courses.len().div_ceil(CHUNK));
        exec.parallel_for(courses[..used].chunks_mut(CHUNK).zip(&mut *sets).enumerate(), |(chunk, (courses, set))| {
            let awake = slots_in_chunk(awake, chunk, CHUNK);
            let allowance = per_agent * awake.len() as u32;
            let mut watch =
                Watch { spaces: spaces(&self.ground), tick, epoch, blockers_changed, has_leisure, allowance };
            let mut counts = [0, 0];
            set.fill(0);
            for &slot in awake {
                let course = &mut courses[slot as usize % CHUNK];
                if course.has(ACTIVE) {
                    watch.watch(course, slot, body);
                }
                if course.has(LOST | DUE | STALE) {
                    counts[usize::from(course.has(LOST))] += 1;
                    set[slot as usize % CHUNK / 64] |= 1 << (slot % 64);
                }
            }
            for (total, count) in totals.iter().zip([counts[0], counts[1], watch.work()]) {
                total.fetch_add(count, Ordering::Relaxed);
            }
        });
        self.needy.clear();
        self.needy.reserve_exact(courses.len().next_multiple_of(CHUNK));
        for (first, &set) in (0..).step_by(64).zip(sets.as_flattened()) {
            self.needy.extend(set_bits(set).map(|bit| first + bit as u32));
        }
        let [walking, lost, work] = totals.map(AtomicU32::into_inner);
        Demand { walking, lost, work }
    }

    /// Serves the agents that are under way, then those that are lost. Says whether it kept up with the searches and the former.
    fn serve(
        &mut self,
        tick: u32,
        awake: &[u32],
        courses: &mut [Course],
        body: &impl Fn(usize) -> (Vec2, f32),
        demand: Demand,
    ) -> bool {
        let total = search_budget(awake.len());
        let tolerance = tolerance(demand.lost, awake.len(), self.ledger.steps(), self.clock.ticks_behind);
        let mut planner = Planner {
            ground: &self.ground,
            ledger: &mut self.ledger,
            cache: &mut self.cache,
            tick,
            epoch: self.clock.epoch as u8,
            tolerance,
            // Many lines of sight mean a fresh order, which has itself taken about as long again.
            search_budget: (total - 2 * i64::from(demand.work)).max(total / 8),
            spaces: spaces(&self.ground),
            candidates: &mut self.candidates,
            last_room: None,
        };

        let mut queue = Queue { planner: &mut planner, needy: &self.needy, courses, body, kept_up: true };
        let [walking, oldest, next] = &mut self.clock.cursors;
        if demand.walking > 0 {
            let budget = LOOK_BUDGET + TURN_BUDGET_PER_AGENT * awake.len() as i64;
            *walking = queue.serve(*walking, Turn::Walking { budget }).1;
            let looked = queue.planner.looked();
            queue.kept_up &= looked < budget;
            // A share is always left to the lost, so that neither kind can starve.
            queue.planner.search_budget = (queue.planner.search_budget - looked).max(total / 3);
        }
        if demand.lost > MOST_WAITS {
            // The lost are tried in rotation, since the fields that they need may be there already.
            let budget = std::mem::take(&mut queue.planner.search_budget);
            *next = queue.serve(*next, Turn::Joining { overdraft: budget * 2 / 3 }).1;
            queue.planner.search_budget = (budget + queue.planner.search_budget).max(budget / 4);
        }
        if demand.lost > 0 {
            // The search goes to whoever has waited longest, so that one field is finished before the next is begun.
            let (waiting, unserved) = queue.serve(*oldest, Turn::Searching);
            *oldest = waiting.unwrap_or(unserved);
        }
        queue.kept_up
    }
}

/// Which courses a pass of the queue serves.
#[derive(Clone, Copy)]
enum Turn {
    /// Those with a route, whose looks have a budget of their own.
    Walking { budget: i64 },
    /// Those without, as far as the fields that are there already help them. The search budget is 0, and their looks
    /// overdraw it.
    Joining { overdraft: i64 },
    /// Those without, whose looks and searches come out of the search budget.
    Searching,
}

struct Queue<'a, 'b, Body> {
    planner: &'a mut Planner<'b>,
    /// The slots that the watch found in need.
    needy: &'a [u32],
    courses: &'a mut [Course],
    body: &'a Body,
    kept_up: bool,
}

impl<Body: Fn(usize) -> (Vec2, f32)> Queue<'_, '_, Body> {
    /// Serves the courses whose turn it is, going round from the slot `first`. Gives the first slot that
    /// had to wait, and the slot to resume at.
    fn serve(&mut self, first: u32, turn: Turn) -> (Option<u32>, u32) {
        let (before, after) = self.needy.split_at(self.needy.partition_point(|&slot| slot < first));
        let (mut waiting, mut patience, lost) = (None, MOST_WAITS, !matches!(turn, Turn::Walking { .. }));
        for &slot in after.iter().chain(before) {
            let course = &mut self.courses[slot as usize];
            if !course.has(LOST | DUE | STALE) || course.has(LOST) != lost {
                continue;
            }
            let looked = self.planner.looked();
            let is_spent = match turn {
                Turn::Walking { budget } => looked >= budget,
                Turn::Joining { overdraft } => patience == 0 || self.planner.search_budget <= -overdraft,
                Turn::Searching => patience == 0 || self.planner.search_budget <= 0,
            };
            if is_spent {
                return (waiting, slot);
            }
            let (at, radius) = (self.body)(slot as usize);
            if self.planner.serve(course, Walker { slot, at, radius }).is_err() {
                waiting.get_or_insert(slot);
                patience = patience.saturating_sub(1);
                // The search that follows says whether those who could not join are left waiting.
                self.kept_up &= matches!(turn, Turn::Joining { .. });
            } else {
                patience += WAITS_PER_SUCCESS;
            }
            self.planner.search_budget -= if lost { self.planner.looked() - looked } else { 0 };
        }
        (waiting, waiting.unwrap_or(0))
    }
}
