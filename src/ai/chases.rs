//! All the chases of a world. Each has a brief beside it, so that a pass over all agents need not read the records.

use std::ops::{Deref, Index};

use super::{Chase, Stance};
use crate::agents::{Agents, Column, Reorder, ShortId};
use crate::base::error::Result;

/// The part of a [`Chase`] that tells whether it needs a thought.
#[derive(Clone, Copy, Default)]
pub struct Brief {
    pub target: ShortId,
    pub in_range: bool,
    pub stance: Stance,
    /// It has a target, and does not wait for a place.
    pub keeps_up: bool,
    /// The bits of [`news`] that it must know of at once.
    pub minds: u8,
}

impl Brief {
    #[inline(always)]
    pub fn has_target(&self) -> bool {
        self.target != ShortId::default()
    }

    #[inline(always)]
    pub fn has_living_target(&self, agents: &Agents) -> bool {
        self.has_target() & agents.slots().has_living(self.target)
    }
}

impl From<&Chase> for Brief {
    #[inline(always)]
    fn from(chase: &Chase) -> Self {
        Self {
            target: chase.target.into(),
            in_range: chase.in_range,
            stance: chase.stance,
            keeps_up: chase.has_target() & (chase.in_range | !chase.is_waiting()),
            minds: minds(chase),
        }
    }
}

/// What may have happened to a chaser on a tick.
pub mod news {
    pub const MOVED: u8 = 1;
    pub const STOOD: u8 = 1 << 1;
    pub const TARGET_MOVED: u8 = 1 << 2;
    pub const GLANCE_IS_DUE: u8 = 1 << 3;
}

#[inline(always)]
fn minds(chase: &Chase) -> u8 {
    match (chase.stance, chase.in_range) {
        (Stance::Steady, true) => news::MOVED | news::GLANCE_IS_DUE,
        (Stance::Steady, false) => news::GLANCE_IS_DUE,
        (Stance::SteppingIn, _) => news::STOOD,
        (_, true) => news::MOVED | news::TARGET_MOVED,
        (_, false) => news::MOVED | news::STOOD,
    }
}

/// A chase can only be changed along with its brief.
#[derive(Default)]
pub struct Chases {
    records: Column<Chase>,
    briefs: Column<Brief>,
}

/// Some rows, for one task of a parallel pass.
pub struct ChaseChunk<'a> {
    records: &'a mut [Chase],
    briefs: &'a mut [Brief],
}

impl From<Column<Chase>> for Chases {
    fn from(records: Column<Chase>) -> Self {
        let mut briefs = Column::default();
        briefs.extend_to(records.len());
        briefs.records_mut().iter_mut().zip(records.iter()).for_each(|(brief, chase)| *brief = chase.into());
        Self { records, briefs }
    }
}

impl Chases {
    #[inline(always)]
    pub fn brief(&self, row: usize) -> &Brief {
        &self.briefs[row]
    }

    pub fn update(&mut self, row: usize, change: impl FnOnce(&mut Chase)) {
        change(&mut self.records[row]);
        self.briefs[row] = Brief::from(&self.records[row]);
    }

    /// Takes a row's chase out, and leaves the default.
    pub fn take(&mut self, row: usize) -> Chase {
        self.briefs.take(row);
        self.records.take(row)
    }

    pub fn chunks(&mut self, size: usize) -> impl ExactSizeIterator<Item = ChaseChunk<'_>> + Send {
        let chunks = self.records.records_mut().chunks_mut(size).zip(self.briefs.records_mut().chunks_mut(size));
        chunks.map(|(records, briefs)| ChaseChunk { records, briefs })
    }

    pub fn extend_to(&mut self, rows: usize) {
        self.records.extend_to(rows);
        self.briefs.extend_to(rows);
    }

    pub fn try_reserve(&mut self, rows: usize) -> Result<()> {
        self.records.try_reserve(rows)?;
        self.briefs.try_reserve(rows)
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.records.reorder(order);
        self.briefs.reorder(order);
    }

    pub fn memory(&self) -> usize {
        self.records.memory() + self.briefs.memory()
    }
}

impl Deref for Chases {
    type Target = Column<Chase>;

    #[inline(always)]
    fn deref(&self) -> &Column<Chase> {
        &self.records
    }
}

impl Index<usize> for Chases {
    type Output = Chase;

    #[inline(always)]
    fn index(&self, row: usize) -> &Chase {
        &self.records[row]
    }
}

impl ChaseChunk<'_> {
    #[inline(always)]
    pub fn records(&self) -> &[Chase] {
        self.records
    }

    #[inline(always)]
    pub fn briefs(&self) -> &[Brief] {
        self.briefs
    }

    /// `place` counts from the chunk's first row.
    #[inline(always)]
    pub fn update(&mut self, place: usize, change: impl FnOnce(&mut Chase)) {
        change(&mut self.records[place]);
        self.briefs[place] = Brief::from(&self.records[place]);
    }
}
