//! Passages in a snapshot, and in the hash.

use std::borrow::Cow;

use super::passage::Passage;
use super::signal::Signal;
use super::{NO_PASSAGE, Passages, Ticket};
use crate::agents::{Agents, Column};
use crate::base::error::Result;
use crate::base::limits::{MAX_COORDINATE, MAX_PASSAGES, MOVEMENT_KINDS};
use crate::base::math::{HUGE, are_within};
use crate::base::memory::held;
use crate::base::slab::Slab;
use crate::exec::Executor;
use crate::serial::{Sections, Tag, Writer, digest_all, record, require};

const PASSAGES: Tag = b"PSGS";
const TICKETS: Tag = b"TCKT";

record!(Ticket { passage, side, issue_tick });

impl Passages {
    pub fn save(&self, out: &mut Writer) {
        if !self.passages.entries().is_empty() || !self.tickets.is_empty() {
            out.value(PASSAGES, &Cow::Borrowed(self.passages.entries()));
            out.table(TICKETS, &*self.tickets);
        }
    }

    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        if from.optional(PASSAGES).is_none() {
            return Ok(Self::default());
        }
        let entries: Vec<Option<Passage>> = from.value(PASSAGES)?;
        require(entries.len() <= MAX_PASSAGES, "there are too many passages")?;
        require(entries.iter().flatten().all(Passage::is_valid), "a passage is out of range")?;
        let passages = Slab::from_entries(entries);
        let tickets: Column<Ticket> = Column::load(from, TICKETS, agents.bodies().len())?;
        for (row, (ticket, body)) in tickets.iter().zip(agents.bodies()).enumerate() {
            let is_valid = match ticket.passage {
                NO_PASSAGE => tickets.is_blank(row),
                _ if !body.is_living() => false,
                passage => passages.get(passage).is_some() && ticket.side < 2,
            };
            require(is_valid, "a ticket is for no passage, or for no living agent")?;
        }
        Ok(Self { passages, tickets, ..Self::default() })
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        let words = self.passages.iter().flat_map(|(index, passage)| passage.words().chain([index]));
        digest_all(words) ^ self.tickets.digest(exec)
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        self.passages.memory() + self.tickets.memory() + held(&self.queues) + held(&self.nearby) + self.merging.memory()
    }

    /// An agent's record, for a diff.
    #[cfg(feature = "cli")]
    pub fn ticket(&self, row: usize) -> Ticket {
        self.tickets[row]
    }

    /// What agents share, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe(&self) -> serde_json::Value {
        serde_json::json!({ "open": self.passages.entries(), "rows_with_tickets": self.tickets.len() })
    }
}

impl Passage {
    fn is_valid(&self) -> bool {
        self.outline.is_valid()
            && self.signal.green < 2
            && self.movement_kind < MOVEMENT_KINDS
            && are_within(&[self.origin], 2.0 * MAX_COORDINATE)
            && are_within(&[self.frontiers.into()], HUGE)
            && (0.0..MAX_COORDINATE).contains(&self.radius)
            && self.areas.iter().all(|area| (0.0..f32::MAX).contains(area))
    }

    fn words(&self) -> impl Iterator<Item = u32> {
        let Self {
            outline,
            origin,
            team,
            layers,
            movement_kind,
            radius,
            signal,
            areas,
            frontiers,
            progress_tick,
            turnabouts,
            last_through,
        } = self;
        let Signal { green, is_closing, turn_tick, contested_tick } = *signal;
        let floats = [origin.x, origin.y, *radius, areas[0], areas[1], frontiers[0], frontiers[1]];
        let counts = [
            (*team).into(),
            (*layers).into(),
            green.into(),
            is_closing.into(),
            turn_tick,
            contested_tick,
            *progress_tick,
            (*turnabouts).into(),
            *last_through,
        ];
        outline.words().chain(floats.map(f32::to_bits)).chain(counts).chain([(*movement_kind).into()])
    }
}
