//! The log of who changed. An index keeps a cursor into it, so nobody has to tell an index that it is out of date.

use crate::base::math::{count_bits, set_bits};
use crate::base::memory::held;

/// The log names at most one in this many rows. Beyond that, reading all rows costs a reader less than the list would.
const LISTED_SHARE: usize = 8;
const LEAST_LISTED: usize = 64;
/// A step is listed if so many like it would fit.
const STEPS_LISTED: usize = 4;

/// How far a reader has caught up. The default has seen nothing.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    layout: u64,
    page: u64,
    read: usize,
    steps: u64,
}

/// What a reader has missed.
pub enum Changes<'a> {
    /// These rows were moved, resized, filled or emptied. A row may be there twice.
    Rows(&'a [u32]),
    /// The same, and then there are those that one step has only moved, with a bit for each.
    Step(&'a [u32], &'a [u64]),
    /// Any row may have changed.
    All,
    /// The agents are in other rows now.
    Reordered,
}

pub struct ChangeLog {
    /// Counts the orders that the rows have had.
    layout: u64,
    /// Counts how often the list was started anew.
    page: u64,
    rows: Vec<u32>,
    most: usize,
    /// Counts the steps.
    steps: u64,
    /// The count after the last step that had too many rows to list.
    unlisted_step: u64,
    /// A bit for each row that the last step may have moved.
    moved: Vec<u64>,
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { layout: 1, page: 0, rows: Vec::new(), most: 0, steps: 0, unlisted_step: 0, moved: Vec::new() }
    }
}

impl ChangeLog {
    /// Makes room for a world of so many rows, so that no step has to.
    pub(super) fn reserve(&mut self, rows: usize) {
        self.most = LEAST_LISTED.max(rows / LISTED_SHARE);
        self.rows.reserve_exact(self.most.saturating_sub(self.rows.len()));
        self.moved.reserve_exact(rows.div_ceil(64).saturating_sub(self.moved.len()));
    }

    pub(super) fn note(&mut self, rows: &[u32]) {
        if self.make_room(rows.len()) {
            self.rows.extend_from_slice(rows);
        }
    }

    /// False if so many more rows do not fit. The list then starts anew, and tells its readers that all has changed.
    fn make_room(&mut self, count: usize) -> bool {
        let fits = self.rows.len() + count <= self.most;
        if !fits {
            self.rows.clear();
            self.page += 1;
        }
        fits
    }

    /// Lets a `step` fill in which of so many `rows` it has moved.
    pub(super) fn note_step(&mut self, rows: usize, step: impl FnOnce(&mut [u64])) {
        self.moved.clear();
        self.moved.resize(rows.div_ceil(64), 0);
        step(&mut self.moved);
        self.steps += 1;
        let count = count_bits(&self.moved);
        if count > self.most / STEPS_LISTED {
            self.unlisted_step = self.steps;
        } else if count > 0 && self.make_room(count) {
            let words = (0..).step_by(64).zip(&self.moved);
            self.rows.extend(words.flat_map(|(first, &word)| set_bits(word).map(move |bit| first + bit as u32)));
        }
    }

    #[inline(always)]
    pub(super) fn moved(&self) -> &[u64] {
        &self.moved
    }

    pub(super) fn note_reorder(&mut self) {
        self.rows.clear();
        self.layout += 1;
    }

    /// What happened since `cursor`, which then moves to the end.
    pub fn since(&self, cursor: &mut Cursor) -> Changes<'_> {
        let now = Cursor { layout: self.layout, page: self.page, read: self.rows.len(), steps: self.steps };
        let seen = std::mem::replace(cursor, now);
        let is_listed = self.unlisted_step <= seen.steps;
        if seen.layout != self.layout {
            Changes::Reordered
        } else if seen.page != self.page || (!is_listed && seen.steps + 1 != self.steps) {
            Changes::All
        } else if is_listed {
            Changes::Rows(&self.rows[seen.read..])
        } else {
            Changes::Step(&self.rows[seen.read..], &self.moved)
        }
    }

    pub(super) fn memory(&self) -> usize {
        held(&self.rows) + held(&self.moved)
    }
}
