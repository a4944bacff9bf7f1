//! When dying agents go.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::base::hash::hash_seeded;
use crate::base::id::AgentId;

/// The agents that wait for their removal. One that the host removes sooner stays listed, with an id that is stale.
#[derive(Default)]
pub struct Removals {
    /// Each with the number of steps that are complete when it is gone.
    queue: BinaryHeap<Reverse<(u32, AgentId)>>,
    /// The sum for all entries. It is kept up as they come and go, so a hash need not read them.
    digest: u64,
}

fn entry_digest(tick: u32, agent: AgentId) -> u64 {
    hash_seeded(&agent.0.to_le_bytes(), tick.into())
}

impl Removals {
    pub fn schedule(&mut self, tick: u32, agent: AgentId) {
        self.queue.push(Reverse((tick, agent)));
        self.digest = self.digest.wrapping_add(entry_digest(tick, agent));
    }

    /// The next agent that must be gone when `completed` steps are.
    pub fn pop_due(&mut self, completed: u32) -> Option<AgentId> {
        let &Reverse((tick, agent)) = self.queue.peek().filter(|next| next.0.0 <= completed)?;
        self.queue.pop();
        self.digest = self.digest.wrapping_sub(entry_digest(tick, agent));
        Some(agent)
    }

    /// All entries, soonest first.
    pub fn entries(&self) -> Vec<(u32, AgentId)> {
        let mut entries: Vec<_> = self.queue.iter().map(|entry| entry.0).collect();
        entries.sort_unstable();
        entries
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest
    }

    pub(super) fn memory(&self) -> usize {
        self.queue.capacity() * size_of::<(u32, AgentId)>()
    }
}
