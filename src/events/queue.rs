//! The events that wait for the host, at a third of the size that they have when drained.

use std::collections::VecDeque;

use super::{Event, EventKind};
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::limits::MAX_AGENTS;
use crate::base::memory::out_of_memory;

// A slot leaves the upper bits of its half of an id free, and an entry keeps its small fields there.
const KIND_SHIFT: u32 = 21;
const VALUE_SHIFT: u32 = 26;
/// The bits of the kind, and of a pair's value.
const FIELD: u64 = 31;
const IS_PAIR: u64 = 1 << 31;
const FIELDS: u64 = FIELD << KIND_SHIFT | FIELD << VALUE_SHIFT | IS_PAIR;
/// In the place of the kind, for an entry that is a [`Stamp`].
const STAMP: u64 = FIELD;
const HAS_SENDER: u64 = 1;

const _: () = assert!(MAX_AGENTS <= 1 << KIND_SHIFT);

/// An event without its tick and its sender. None has both a second agent and a large value, so those share `body`.
#[derive(Clone, Copy, Default)]
pub struct Packed {
    head: u64,
    body: u64,
}

/// What many events in a row have in common. It is queued as an entry of its own, and holds until the next.
#[derive(Clone, Copy, Default, PartialEq)]
struct Stamp {
    tick: u32,
    sender: Option<(u32, u32)>,
}

impl Packed {
    fn single(kind: EventKind, agent: AgentId, value: u64) -> Self {
        Self { head: agent.0 | (kind as u64) << KIND_SHIFT, body: value }
    }

    /// `value` is at most 31.
    #[inline(always)]
    pub fn pair(kind: EventKind, [agent, other]: [AgentId; 2], value: u8) -> Self {
        debug_assert!(u64::from(value) <= FIELD);
        Self { head: agent.0 | (kind as u64) << KIND_SHIFT | u64::from(value) << VALUE_SHIFT | IS_PAIR, body: other.0 }
    }

    #[inline]
    fn kind(self) -> u64 {
        self.head >> KIND_SHIFT & FIELD
    }

    #[inline]
    fn unpack(self, Stamp { tick, sender }: Stamp) -> Event {
        let is_pair = self.head & IS_PAIR != 0;
        let (other, value) = if is_pair { (self.body, self.head >> VALUE_SHIFT & FIELD) } else { (0, self.body) };
        let kind = bytemuck::checked::cast(self.kind() as u8);
        Event { tick, kind, agent: AgentId(self.head & !FIELDS), other: AgentId(other), value, sender }
    }
}

impl Stamp {
    fn pack(self) -> Packed {
        let (flag, (peer, sequence)) = self.sender.map_or((0, (0, 0)), |sender| (HAS_SENDER, sender));
        let head = u64::from(self.tick) << 32 | STAMP << KIND_SHIFT | flag;
        Packed { head, body: u64::from(peer) << 32 | u64::from(sequence) }
    }

    fn unpack(Packed { head, body }: Packed) -> Self {
        Self {
            tick: (head >> 32) as u32,
            sender: (head & HAS_SENDER != 0).then_some(((body >> 32) as u32, body as u32)),
        }
    }
}

/// The events that the host has not drained.
pub struct Events {
    queue: VecDeque<Packed>,
    /// The entries that are not stamps.
    count: usize,
    /// The stamps that hold at the two ends of the queue.
    front: Stamp,
    back: Stamp,
    cap: usize,
    dropped: u64,
    /// Of the packet that is being applied.
    pub sender: Option<(u32, u32)>,
}

impl Events {
    pub fn new(cap: usize) -> Self {
        let (queue, front, back) = Default::default();
        Self { queue, count: 0, front, back, cap, dropped: 0, sender: None }
    }

    pub fn report(&mut self, tick: u32, kind: EventKind, agent: AgentId, value: u64) {
        self.report_all(tick, &[Packed::single(kind, agent, value)]);
    }

    /// `value` is at most 31.
    pub fn report_pair(&mut self, tick: u32, kind: EventKind, agents: [AgentId; 2], value: u8) {
        self.report_all(tick, &[Packed::pair(kind, agents, value)]);
    }

    #[inline]
    pub fn report_all(&mut self, tick: u32, events: &[Packed]) {
        let (kept, stamp) = (events.len().min(self.cap - self.count), Stamp { tick, sender: self.sender });
        if kept > 0 && std::mem::replace(&mut self.back, stamp) != stamp {
            self.queue.push_back(stamp.pack());
        }
        self.queue.extend(&events[..kept]);
        self.count += kept;
        self.dropped += (events.len() - kept) as u64;
    }

    /// Makes room for `count` events in all, so that steps need not allocate.
    pub fn try_reserve(&mut self, count: usize) -> Result<()> {
        /// Enough for a host that drains only every few seconds.
        const STAMPS: usize = 256;
        let more = (count.min(self.cap) + count.min(STAMPS)).saturating_sub(self.queue.len());
        self.queue.try_reserve(more).map_err(|_| out_of_memory("the events"))
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn memory(&self) -> usize {
        self.queue.capacity() * size_of::<Packed>()
    }

    pub fn dropped(&self) -> u64 {
        self.dropped
    }

    /// Takes out the oldest events, up to `most`, whether or not the caller reads them all.
    pub fn drain(&mut self, most: usize) -> impl ExactSizeIterator<Item = Event> + '_ {
        Drain { left: most.min(self.count), events: self }
    }

    #[inline]
    fn pop(&mut self) -> Option<Event> {
        let mut entry = self.queue.pop_front()?;
        if entry.kind() == STAMP {
            (self.front, entry) = (Stamp::unpack(entry), self.queue.pop_front()?);
        }
        self.count -= 1;
        Some(entry.unpack(self.front))
    }
}

struct Drain<'a> {
    events: &'a mut Events,
    left: usize,
}

impl Iterator for Drain<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        self.left = self.left.checked_sub(1)?;
        self.events.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for Drain<'_> {}

impl Drop for Drain<'_> {
    fn drop(&mut self) {
        let events = &mut *self.events;
        if self.left == events.count {
            // Starting over at the front of the buffer also keeps a tick's events in memory that is still cached.
            events.queue.clear();
            (events.count, events.front) = (0, events.back);
        } else {
            self.for_each(drop);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_come_out_as_they_went_in_however_they_are_drained() {
        let (agent, other) = (AgentId::new(MAX_AGENTS - 1, u32::MAX), AgentId::new(7, 3));
        let event = |index: u32| {
            let (tick, sender) = (u32::MAX - index / 5, (index % 7 < 2).then_some((index / 7, u32::MAX)));
            let (kind, other, value) = match index % 2 {
                0 => (EventKind::Rejected, AgentId::NULL, u64::MAX - u64::from(index)),
                _ => (EventKind::Sensed, other, u64::from(index % 32)),
            };
            Event { tick, kind, agent, other, value, sender }
        };
        let mut events = Events::new(90);
        let report = |events: &mut Events, Event { tick, kind, agent, other, value, sender }| {
            events.sender = sender;
            match other {
                AgentId::NULL => events.report(tick, kind, agent, value),
                _ => events.report_pair(tick, kind, [agent, other], value as u8),
            }
        };
        (0..100).for_each(|index| report(&mut events, event(index)));
        assert_eq!((events.len(), events.dropped()), (90, 10));
        assert!(events.drain(13).eq((0..13).map(event)));
        assert_eq!(events.drain(20).next(), Some(event(13)));
        assert!(events.drain(40).eq((33..73).map(event)));
        assert_eq!(events.drain(usize::MAX).len(), 17);
        report(&mut events, event(89));
        assert!(events.drain(usize::MAX).eq([event(89)]));
    }
}
