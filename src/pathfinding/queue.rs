//! The serial half of guiding: shares the planner's budgets among the courses that need it.

use super::Pacing;
use super::course::{Course, DUE, LOST, STALE};
use super::planner::Planner;
use super::walker::Walkers;

/// Courses that may find the search budget spent before the rest of the queue is left for the next tick.
const MOST_WAITS: u32 = 32;
/// For each course that finds its field ready, this many more may be tried in vain.
const WAITS_PER_SUCCESS: u32 = 8;

/// Which courses one pass over the queue serves.
#[derive(Clone, Copy)]
enum Pass {
    /// Those that need the next target on their route. Their lines have a budget of their own.
    Advance { budget: i64 },
    /// Those without a way, as far as the fields that are there already help them. The search budget is 0, and their
    /// lines overdraw it.
    Join { overdraft: i64 },
    /// Those without a way, whose lines and searches come out of the search budget.
    Search,
    /// Those whose way may be out of date, which they follow meanwhile.
    Refresh,
}

impl Pass {
    fn serves(self, course: &Course) -> bool {
        match self {
            Self::Advance { .. } => course.has(DUE) && !course.has(LOST),
            Self::Join { .. } | Self::Search => course.has(LOST),
            Self::Refresh => course.has(STALE) && !course.has(LOST),
        }
    }
}

/// Where a pass stopped.
struct Stop {
    /// The first row that had to wait for a search.
    waiting: Option<u32>,
    /// The first row that was not tried.
    untried: Option<u32>,
}

impl Stop {
    /// The row to resume at so that everybody gets a try.
    fn in_rotation(&self) -> u32 {
        self.untried.or(self.waiting).unwrap_or(0)
    }

    /// The row to resume at so that one search is finished before the next is begun.
    fn longest_waiting(&self) -> u32 {
        self.waiting.or(self.untried).unwrap_or(0)
    }
}

pub struct Queue<'a, W> {
    pub planner: Planner<'a>,
    /// The rows whose courses need the planner, ascending.
    pub flagged: &'a [u32],
    pub courses: &'a mut [Course],
    pub walkers: &'a W,
    pub kept_up: bool,
}

impl<W: Walkers> Queue<'_, W> {
    /// Makes every pass. Each is left a share of the `total` search budget, so that none can starve. Says whether no
    /// search, and nobody under way, is left waiting.
    pub fn serve_all(mut self, pacing: &mut Pacing, lost: u32, total: i64, advance_budget: i64) -> bool {
        let [advance, search, join] = &mut pacing.cursors;
        *advance = self.serve(*advance, Pass::Advance { budget: advance_budget }).in_rotation();
        let looked = self.work_of_lines();
        self.kept_up &= looked < advance_budget;
        if looked > 0 {
            self.planner.search_budget = (self.planner.search_budget - looked).max(total / 3);
        }
        if lost > MOST_WAITS {
            // The lost are tried in rotation, since the fields that they need may be there already.
            let budget = std::mem::take(&mut self.planner.search_budget);
            *join = self.serve(*join, Pass::Join { overdraft: budget * 2 / 3 }).in_rotation();
            self.planner.search_budget = (budget + self.planner.search_budget).max(budget / 4);
        }
        *search = self.serve(*search, Pass::Search).longest_waiting();
        self.planner.search_budget = self.planner.search_budget.max(total / 8);
        pacing.refresh_cursor = self.serve(pacing.refresh_cursor, Pass::Refresh).longest_waiting();
        self.kept_up
    }

    fn work_of_lines(&self) -> i64 {
        self.planner.spaces.work().into()
    }

    /// Goes round from the row `first`.
    fn serve(&mut self, first: u32, pass: Pass) -> Stop {
        let (before, after) = self.flagged.split_at(self.flagged.partition_point(|&row| row < first));
        let mut waiting = None;
        let mut patience = MOST_WAITS;
        for &row in after.iter().chain(before) {
            if !pass.serves(&self.courses[row as usize]) {
                continue;
            }
            let is_spent = match pass {
                Pass::Advance { budget } => self.work_of_lines() >= budget,
                Pass::Join { overdraft } => patience == 0 || self.planner.search_budget <= -overdraft,
                Pass::Search | Pass::Refresh => patience == 0 || self.planner.search_budget <= 0,
            };
            if is_spent {
                return Stop { waiting, untried: Some(row) };
            }
            if self.serve_one(row, pass) {
                patience += WAITS_PER_SUCCESS;
                continue;
            }
            patience = patience.saturating_sub(1);
            // Those who could not join are searched for next, and that tells whether they are left waiting.
            if waiting.is_none() && !matches!(pass, Pass::Join { .. }) {
                self.planner.mark_awaited();
                self.kept_up = false;
            }
            waiting.get_or_insert(row);
        }
        Stop { waiting, untried: None }
    }

    /// False if the course has to wait.
    fn serve_one(&mut self, row: u32, pass: Pass) -> bool {
        let before = self.work_of_lines();
        let course = &mut self.courses[row as usize];
        let walker = self.walkers.walker(row);
        let acceptance = self.walkers.acceptance(row);
        if matches!(pass, Pass::Advance { .. }) {
            return self.planner.advance(course, walker, acceptance).is_ok();
        }
        let outcome = self.planner.plan(course, walker, acceptance);
        self.planner.search_budget -= self.work_of_lines() - before;
        outcome.is_ok()
    }
}
