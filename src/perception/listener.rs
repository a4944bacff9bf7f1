//! What perception keeps for each agent, and the one way in which that changes.

use std::mem::swap;

use glam::Vec2;

use super::Environment;
use super::memory::{Memory, Mind, current, digest};
use super::turns::{NEVER, next_sweep};
use crate::agents::ShortId;
use crate::events::Packed;
use crate::exec::{prefetch, prefetch_whole};
use crate::settings::Sense;

#[derive(Default)]
pub struct Listener {
    pub memories: Vec<Memory>,
    /// Of the memories. It is kept up as they change, so a hash need not read them.
    pub digest: u64,
    pub outlook: Outlook,
}

impl Listener {
    /// Swaps two listeners. While that costs nothing it leaves their blocks of memory, which lie in the order of the rows.
    pub fn trade_places(&mut self, other: &mut Self) {
        swap(self, other);
        let (ours, theirs) = (&mut self.memories, &mut other.memories);
        if ours.is_empty() && theirs.is_empty() && ours.capacity() == theirs.capacity() {
            swap(ours, theirs);
        }
    }
}

/// What a listener saw at its last look, in brief. It follows from the memories, and spares most reads of them.
#[derive(Clone, Copy, Default)]
pub struct Outlook {
    /// How many it saw.
    pub count: u32,
    /// Where the nearest of them was, and who that is.
    pub nearest: Vec2,
    pub nearest_id: ShortId,
}

/// The next tick on which a listener needs attention.
#[derive(Clone, Copy, PartialEq)]
pub struct Due(pub u32);

impl Default for Due {
    fn default() -> Self {
        Self(NEVER)
    }
}

/// The records of some rows, from `first_row` on.
pub struct Listeners<'a> {
    pub first_row: usize,
    pub listeners: &'a mut [Listener],
    pub dues: &'a mut [Due],
    /// Whether each saw anybody at its last look.
    pub seeing: &'a mut [bool],
}

impl Listeners<'_> {
    #[inline]
    pub fn memories(&self, row: usize) -> &[Memory] {
        &self.listeners[row - self.first_row].memories
    }

    #[inline]
    pub fn due(&mut self, row: usize) -> &mut u32 {
        &mut self.dues[row - self.first_row].0
    }

    /// Says that the listener's [`memories`](Self::memories) will soon be asked for.
    #[inline]
    pub fn prefetch_listener(&self, row: usize) {
        prefetch_whole(self.listeners, row - self.first_row);
    }

    /// Says that they will soon be read.
    #[inline]
    pub fn prefetch_memories(&self, row: usize) {
        let memories = self.memories(row);
        (0..=memories.len() / 2).for_each(|line| prefetch(memories, 2 * line));
    }

    /// Lets `change` work on a listener. What that leaves to forget from the tick `from` on makes it due.
    #[inline]
    pub fn visit(
        &mut self,
        env: &Environment,
        row: usize,
        from: u32,
        events: &mut Vec<Packed>,
        change: impl FnOnce(&mut Mind),
    ) {
        let (agent, def) = (env.agents.id(row), &env.agents.profile(row).def);
        let memories = &mut self.listeners[row - self.first_row].memories;
        let told = events.len();
        change(&mut Mind { agent, def, tick: env.clock.tick, memories, news: events });
        let sweep = next_sweep(env, from, agent, def, memories);
        // Only what is current changes without an event.
        if events.len() > told || memories.last().is_some_and(|memory| memory.is_current) {
            self.seal(row, agent.slot());
        }
        let due = self.due(row);
        *due = sweep.min(*due);
    }

    /// Brings all that derives from a listener's memories up to date.
    #[inline]
    pub fn seal(&mut self, row: usize, slot: usize) {
        let listener = &mut self.listeners[row - self.first_row];
        listener.digest = digest(&listener.memories, slot);
        listener.outlook = current(&listener.memories, Sense::SIGHT).fold(Outlook::default(), |outlook, nearer| {
            Outlook { count: outlook.count + 1, nearest: nearer.position.truncate(), nearest_id: nearer.other.into() }
        });
        self.seeing[row - self.first_row] = listener.outlook.count > 0;
    }
}
