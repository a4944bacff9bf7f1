//! The log of who changed. An index keeps a cursor into it, so nobody has to tell an index that it is out of date.

use crate::base::memory::held;

/// The log names at most one in this many rows. Beyond that, reading all rows costs a reader less than the list would.
const LISTED_SHARE: usize = 8;
const LEAST_LISTED: usize = 64;

/// How far a reader has caught up. The default has seen nothing.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    layout: u64,
    page: u64,
    read: usize,
}

/// What a reader has missed.
pub enum Changes<'a> {
    /// These rows were moved, resized, filled or emptied. A row may be there twice.
    Rows(&'a [u32]),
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
}

impl Default for ChangeLog {
    fn default() -> Self {
        Self { layout: 1, page: 0, rows: Vec::new(), most: 0 }
    }
}

impl ChangeLog {
    /// Makes room for a world of so many rows, so that no step has to.
    pub(super) fn reserve(&mut self, rows: usize) {
        self.most = LEAST_LISTED.max(rows / LISTED_SHARE);
        self.rows.reserve_exact(self.most.saturating_sub(self.rows.len()));
    }

    pub(super) fn note(&mut self, rows: &[u32]) {
        if self.rows.len() + rows.len() <= self.most {
            self.rows.extend_from_slice(rows);
        } else {
            self.rows.clear();
            self.page += 1;
        }
    }

    pub(super) fn note_reorder(&mut self) {
        self.rows.clear();
        self.layout += 1;
    }

    /// What happened since `cursor`, which then moves to the end.
    pub fn since(&self, cursor: &mut Cursor) -> Changes<'_> {
        let seen = std::mem::replace(cursor, Cursor { layout: self.layout, page: self.page, read: self.rows.len() });
        if seen.layout != self.layout {
            Changes::Reordered
        } else if seen.page != self.page {
            Changes::All
        } else {
            Changes::Rows(&self.rows[seen.read..])
        }
    }

    pub(super) fn memory(&self) -> usize {
        held(&self.rows)
    }
}
