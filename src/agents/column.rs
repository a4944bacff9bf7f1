//! A feature's own record for each agent.

use std::ops::{Deref, Index, IndexMut};
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::NoUninit;

use super::Reorder;
use crate::base::error::Result;
use crate::base::memory::{held, try_reserve};
use crate::exec::Executor;
use crate::serial::{Field, Sections, Tag, damaged, digest_long};

/// Records by row. It reaches only as far as it was ever written, so a feature that nobody uses holds no memory.
///
/// Its length is state like its records: only commands and steps change it, and snapshots keep it.
#[derive(Clone)]
pub struct Column<T> {
    records: Vec<T>,
    /// What the rows beyond the records read as.
    blank: T,
}

impl<T: Default> Default for Column<T> {
    fn default() -> Self {
        Self { records: Vec::new(), blank: T::default() }
    }
}

impl<T: Default> Column<T> {
    /// Reaches at least so many rows. Growing by an eighth, where a vector would double, leaves little unused.
    #[inline]
    pub fn extend_to(&mut self, rows: usize) {
        let len = self.records.len();
        if rows > len {
            if rows > self.records.capacity() {
                self.records.reserve_exact((rows - len).max(len / 8));
            }
            self.records.resize_with(rows, T::default);
        }
    }

    /// Gets the memory for so many rows now, or fails and stays as it is.
    pub fn try_reserve(&mut self, rows: usize) -> Result<()> {
        try_reserve(&mut self.records, rows)
    }

    /// The records that there are.
    #[inline]
    pub fn records_mut(&mut self) -> &mut [T] {
        &mut self.records
    }

    /// Takes a row's record out, and leaves the default.
    pub fn take(&mut self, row: usize) -> T {
        self.records.get_mut(row).map(std::mem::take).unwrap_or_default()
    }

    pub fn reorder(&mut self, order: &Reorder) {
        if !self.records.is_empty() {
            self.extend_to(order.rows());
            order.apply(&mut self.records);
        }
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        held(&self.records)
    }
}

impl<T: Field + Default + NoUninit + Sync> Column<T> {
    /// Reads a table that has records for at most so many `rows`.
    pub fn load(from: &Sections, tag: Tag, rows: usize) -> Result<Self> {
        let records: Vec<T> = from.table(tag)?;
        if records.len() > rows {
            return Err(damaged(format!("section {} has more records than there are agents", tag.escape_ascii())));
        }
        Ok(Self { records, blank: T::default() })
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        digest_rows(&self.records, exec)
    }

    /// Whether a row's record is the default, to the bit.
    pub fn is_blank(&self, row: usize) -> bool {
        bytemuck::bytes_of(&self[row]) == bytemuck::bytes_of(&self.blank)
    }
}

/// A hash of a record for each row.
pub fn digest_rows<T: NoUninit + Sync>(records: &[T], exec: &Executor) -> u64 {
    /// Rows in one piece of the hash. Changing it changes every hash.
    const CHUNK: usize = 2048;
    let sum = AtomicU64::new(0);
    exec.for_agents(records.len() / 8).parallel_for(records.chunks(CHUNK).enumerate(), |(chunk, records)| {
        sum.fetch_add(digest_long(records, chunk as u64), Ordering::Relaxed);
    });
    sum.into_inner()
}

impl<T> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.records
    }
}

impl<T> Index<usize> for Column<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: usize) -> &T {
        self.records.get(row).unwrap_or(&self.blank)
    }
}

impl<T: Default> IndexMut<usize> for Column<T> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut T {
        self.extend_to(row + 1);
        &mut self.records[row]
    }
}
