//! The pass that keeps every course pointing the right way.
//!
//! All courses are monitored in parallel, which costs little. Those that need a route, or a new target on one, then
//! queue for the planner until the tick's budgets are spent. One unit of work is about a row of cells crossed by a line.

use std::sync::atomic::{AtomicU32, Ordering};

use super::Navigation;
use super::course::{ACTIVE, Course, DUE, LOST, STALE};
use super::monitor::{CHECK_INTERVAL, Monitor, RETRY_INTERVAL};
use super::planner::Planner;
use super::queue::Queue;
use super::routes::MOST_STEPS;
use super::walker::{Spaces, Walkers};
use crate::base::math::{max, set_bits};
use crate::base::memory::{held, scratch};
use crate::exec::{Executor, prefetch, prefetch_whole, slots_in_chunk, staggered};
use crate::terrain::MoveFilter;

/// Work a tick for finding routes, and what each awake agent beyond a number adds, since a larger army has longer steps
/// to hide it in.
pub(super) const SEARCH_BUDGET: i64 = 210_000;
const SEARCH_PER_AGENT: i64 = 7;
const AGENTS_IN_SEARCH_BUDGET: usize = 10_000;
/// Work a tick for choosing the next targets, which cannot wait without a stumble at the corner.
const ADVANCE_BUDGET: i64 = 70_000;
const ADVANCE_PER_AGENT: i64 = 24;
/// Work a tick for testing whether goals are in plain sight.
const SIGHT_BUDGET: u32 = 40_000;
const SIGHT_PER_AGENT: u32 = 3;
/// The fewest and the most ticks between two changes of the blockers that routes go round. They wait for searches to
/// end, which each would otherwise set back.
const BLOCKER_INTERVAL: [u32; 2] = [8, 120];
/// Larger fields take longer to search again, so each this many steps of them put a change off by a tick.
const STEPS_PER_BLOCKER_TICK: u64 = 500;
/// With more courses than this waiting, each accepts a longer detour to share a route.
const RUSH: u32 = 48;
/// Over this span of ticks behind with the searches, the detour that is accepted rises to its greatest.
const BACKLOG_TICKS: [u32; 2] = [30, 75];
const CHUNK: usize = 2048;
/// Courses are fetched this many agents early.
const AHEAD: usize = 24;

/// Lists that are kept between ticks only to spare allocations.
#[derive(Default)]
pub(super) struct Scratch {
    planner: super::planner::Scratch,
    /// The rows whose courses need the planner, as a set for each chunk and as one list.
    flagged_sets: Vec<[u64; CHUNK / 64]>,
    flagged: Vec<u32>,
    seen: Vec<AtomicU32>,
}

impl Scratch {
    pub fn memory(&self) -> usize {
        held(&self.flagged_sets) + held(&self.flagged) + held(&self.seen)
    }
}

/// What monitoring found.
struct Demand {
    /// The courses that have no way yet.
    lost: u32,
    /// The work that went into lines of sight.
    work: u32,
}

/// How far from its own goal an agent lets that of a shared route be, as a share of the way. A few agents each get the
/// best route. The more there are, and the more the searches have piled up, the longer the detour that they accept.
fn tolerance(lost: u32, awake: usize, steps: u64, ticks_behind: u32) -> f32 {
    let [calm, urgent] = BACKLOG_TICKS;
    let backlog = (ticks_behind.clamp(calm, urgent) - calm) as f32 / (urgent - calm) as f32;
    let load = max(steps.min(MOST_STEPS) as f32 / MOST_STEPS as f32, backlog);
    if lost > RUSH || awake > 10 * RUSH as usize { 0.25 + 0.5 * load * load } else { 0.03 }
}

pub(super) fn search_budget(awake: usize) -> i64 {
    SEARCH_BUDGET + SEARCH_PER_AGENT * awake.saturating_sub(AGENTS_IN_SEARCH_BUDGET) as i64
}

/// On open ground, every goal is in plain sight.
fn straighten(awake: &[u32], courses: &mut [Course], epoch: u8, exec: &Executor) {
    let used = awake.last().map_or(0, |&row| row as usize + 1);
    exec.parallel_for(courses[..used].chunks_mut(CHUNK).enumerate(), |(chunk, courses)| {
        let awake = slots_in_chunk(awake, chunk, CHUNK);
        for (place, &row) in awake.iter().enumerate() {
            prefetch(courses, awake[(place + AHEAD).min(awake.len() - 1)] as usize % CHUNK);
            let course = &mut courses[row as usize % CHUNK];
            if course.flags > ACTIVE || course.turn > 0 {
                course.go_straight(course.goal, epoch);
            }
        }
    });
}

impl Navigation {
    /// Updates the courses of the agents in `awake`, which lists ascending rows. Call it once a tick, before steering.
    pub fn guide(&mut self, tick: u32, awake: &[u32], courses: &mut [Course], walkers: &impl Walkers, exec: &Executor) {
        self.update_blockers();
        self.pacing.epoch = self.pacing.epoch.wrapping_add(std::mem::take(&mut self.pacing.terrain_changed));

        if self.ground.terrain.is_open() && self.ground.blockers.is_empty() {
            straighten(awake, courses, self.pacing.epoch as u8, exec.for_light_work(awake.len()));
        } else {
            let demand = self.monitor(tick, awake, courses, walkers, exec);
            let kept_up = self.serve(tick, awake.len(), courses, walkers, demand);
            self.pacing.ticks_behind = if kept_up { 0 } else { self.pacing.ticks_behind.saturating_add(1) };
            self.count_users(tick);
        }
        self.table.expire(tick);
        self.cache.age();
        self.trim_cache();
    }

    /// Whether the terrain was edited since the last [`guide`](Self::guide).
    pub fn has_terrain_changed(&self) -> bool {
        self.pacing.terrain_changed != 0
    }

    fn update_blockers(&mut self) {
        self.pacing.blocker_age = self.pacing.blocker_age.saturating_add(1);
        let [soonest, latest] = BLOCKER_INTERVAL.map(u64::from);
        let interval = if self.pacing.ticks_behind != 0 { latest } else { self.table.steps() / STEPS_PER_BLOCKER_TICK };
        let is_time = u64::from(self.pacing.blocker_age) >= interval.clamp(soonest, latest);
        if let Some(blockers) = self.next_blockers.take_if(|_| is_time) {
            let damage = self.ground.replace_blockers(blockers);
            self.forget(&damage);
            self.pacing.blocker_age = 0;
            self.blocker_digests[0] = self.blocker_digests[1];
        }
    }

    fn monitor(
        &mut self,
        tick: u32,
        awake: &[u32],
        courses: &mut [Course],
        walkers: &impl Walkers,
        exec: &Executor,
    ) -> Demand {
        let Scratch { flagged_sets, flagged, seen, .. } = &mut self.scratch;
        let [lost, work] = [0, 0].map(AtomicU32::new);
        let budget_per_agent = SIGHT_BUDGET / awake.len().max(1) as u32 + SIGHT_PER_AGENT;
        let used = awake.last().map_or(0, |&row| row as usize + 1);
        let sets = scratch(flagged_sets, used.div_ceil(CHUNK), courses.len().div_ceil(CHUNK));
        seen.resize_with(self.table.routes.len(), AtomicU32::default);

        exec.parallel_for(courses[..used].chunks_mut(CHUNK).zip(&mut *sets).enumerate(), |(chunk, (courses, set))| {
            let awake = slots_in_chunk(awake, chunk, CHUNK);
            let mut monitor = Monitor {
                ground: &self.ground,
                table: &self.table,
                seen,
                spaces: Spaces::new(&self.ground, MoveFilter::default()),
                tick,
                epoch: self.pacing.epoch as u8,
                blockers_changed: self.pacing.blocker_age < RETRY_INTERVAL,
                has_leisure: self.pacing.ticks_behind == 0,
                budget: budget_per_agent * awake.len() as u32,
            };
            let mut lost_here = 0;
            set.fill(0);
            for [later, row] in staggered(awake, AHEAD) {
                if let Some(&later) = later {
                    prefetch_whole(courses, later as usize % CHUNK);
                    walkers.prefetch(later);
                }
                let Some(&row) = row else { continue };
                let course = &mut courses[row as usize % CHUNK];
                monitor.look_at(course, row, walkers);
                if course.has(LOST | DUE | STALE) {
                    lost_here += u32::from(course.has(LOST));
                    set[row as usize % CHUNK / 64] |= 1 << (row % 64);
                }
            }
            lost.fetch_add(lost_here, Ordering::Relaxed);
            work.fetch_add(monitor.spaces.work(), Ordering::Relaxed);
        });

        flagged.clear();
        flagged.reserve_exact(courses.len().next_multiple_of(CHUNK));
        for (first, &set) in (0..).step_by(64).zip(sets.as_flattened()) {
            flagged.extend(set_bits(set).map(|bit| first + bit as u32));
        }
        Demand { lost: lost.into_inner(), work: work.into_inner() }
    }

    /// Says whether the planner kept up.
    fn serve(
        &mut self,
        tick: u32,
        awake: usize,
        courses: &mut [Course],
        walkers: &impl Walkers,
        demand: Demand,
    ) -> bool {
        let total = search_budget(awake);
        let planner = Planner {
            tolerance: tolerance(demand.lost, awake, self.table.steps(), self.pacing.ticks_behind),
            ground: &self.ground,
            table: &mut self.table,
            fields: &mut self.cache.fields,
            tiles: &mut self.cache.tiles,
            tick,
            epoch: self.pacing.epoch as u8,
            // Many lines of sight mean a fresh order, which has itself taken about as long again.
            search_budget: (total - 2 * i64::from(demand.work)).max(total / 8),
            minds_blockers: true,
            spaces: Spaces::new(&self.ground, MoveFilter::default()),
            scratch: &mut self.scratch.planner,
        };
        let queue = Queue { planner, flagged: &self.scratch.flagged, courses, walkers, kept_up: true };
        queue.serve_all(&mut self.pacing, demand.lost, total, ADVANCE_BUDGET + ADVANCE_PER_AGENT * awake as i64)
    }

    fn count_users(&mut self, tick: u32) {
        for (route, seen) in self.table.routes.iter_mut().zip(&mut self.scratch.seen) {
            let seen = std::mem::take(seen.get_mut());
            route.users.seen = route.users.seen.saturating_add(seen);
            if seen > 0 {
                route.last_used = tick;
            }
        }
        if tick.is_multiple_of(CHECK_INTERVAL) {
            self.table.routes.iter_mut().for_each(|route| route.users.end_round());
        }
    }
}
