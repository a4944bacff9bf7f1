//! The table from slots to rows. It also knows who is still there, which spares most checks a look at the body.

use super::{Activity, Body};
use crate::base::error::Result;
use crate::base::id::{AgentId, INDEX_BITS};
use crate::base::memory::{held, try_reserve};
use crate::exec::prefetch;

/// An entry holds a row, above that the lowest ten bits of a generation, and then whether the agent is dying.
const INDEX: u32 = (1 << INDEX_BITS) - 1;
const DYING: u32 = 1 << 31;

/// An id in half the room. It mistakes only the 512th next agent in the slot for its own, so whoever acts on an agent
/// still asks by its id.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct ShortId(u32);

impl From<AgentId> for ShortId {
    #[inline(always)]
    fn from(id: AgentId) -> Self {
        Self(with_generation(id.slot(), id))
    }
}

impl ShortId {
    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0 & INDEX) as usize
    }
}

#[inline(always)]
fn with_generation(index: usize, id: AgentId) -> u32 {
    (id.generation() << INDEX_BITS | index as u32 & INDEX) & !DYING
}

#[derive(Default)]
pub struct Slots {
    entries: Vec<u32>,
    /// A bit for each row that holds an agent.
    filled: Vec<u64>,
}

impl Slots {
    /// So many slots, none of which has a row yet.
    pub(super) fn unplaced(count: usize) -> Self {
        Self { entries: vec![INDEX; count], filled: vec![0; count.div_ceil(64)] }
    }

    pub(super) fn is_unplaced(&self, slot: usize) -> bool {
        self.entries.get(slot) == Some(&INDEX)
    }

    pub(super) fn add(&mut self) {
        self.entries.push(INDEX);
        self.filled.resize(self.entries.len().div_ceil(64), 0);
    }

    /// Notes that `body` lies in `row`.
    #[inline]
    pub(super) fn place(&mut self, row: usize, body: &Body) {
        let dying = if body.activity == Activity::Dying { DYING } else { 0 };
        self.entries[body.id.slot()] = with_generation(row, body.id) | dying;
        let word = &mut self.filled[row / 64];
        *word = *word & !(1 << (row % 64)) | u64::from(body.exists()) << (row % 64);
    }

    /// A bit for each row that holds an agent.
    #[inline(always)]
    pub fn filled_rows(&self) -> &[u64] {
        &self.filled
    }

    /// The row that goes with a slot, whether or not that holds an agent.
    #[inline(always)]
    pub fn row(&self, slot: usize) -> Option<usize> {
        self.entries.get(slot).map(|&entry| (entry & INDEX) as usize)
    }

    /// The row of each slot, empty or not.
    pub(super) fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.entries.iter().map(|&entry| (entry & INDEX) as usize)
    }

    /// Whether an agent that once existed still does.
    #[inline(always)]
    pub fn has(&self, id: ShortId) -> bool {
        self.entries.get(id.slot()).is_some_and(|entry| (entry ^ id.0) & !(DYING | INDEX) == 0)
    }

    /// Whether it is not dying either.
    #[inline(always)]
    pub fn has_living(&self, id: ShortId) -> bool {
        self.entries.get(id.slot()).is_some_and(|entry| (entry ^ id.0) & !INDEX == 0)
    }

    /// Says that a slot will soon be asked about.
    #[inline(always)]
    pub fn prefetch(&self, slot: usize) {
        prefetch(&self.entries, slot);
    }

    pub(super) fn try_reserve(&mut self, count: usize) -> Result<()> {
        try_reserve(&mut self.entries, count)?;
        try_reserve(&mut self.filled, count.div_ceil(64))
    }

    pub(super) fn memory(&self) -> usize {
        held(&self.entries) + held(&self.filled)
    }
}
