//! The events that wait for the host, at a third of the size that they have when drained.

use std::collections::VecDeque;

use super::{Event, EventKind};
use crate::base::error::Result;
use crate::base::id::{AgentId, INDEX_BITS};
use crate::base::memory::out_of_memory;

// A slot leaves the upper bits of its half of an id free, and an entry keeps its small fields there.
const SPARE_SHIFT: u32 = INDEX_BITS;
const SPARE_BITS: u64 = 0x7ff << SPARE_SHIFT;
/// The head's spare bits hold the kind, and above it the form.
const FORM: u64 = 3 << (SPARE_SHIFT + 8);
/// An event of one agent. The body is its value.
const SINGLE: u64 = 0;
/// An event of two agents. The body is the second, with a small value in its spare bits.
const PAIR: u64 = 1 << (SPARE_SHIFT + 8);
/// No event, but the amount and the value of the pair that comes next.
const DETAIL: u64 = 2 << (SPARE_SHIFT + 8);
/// No event, but a [`Stamp`].
const STAMP: u64 = FORM;
const HAS_SENDER: u64 = 1;

/// An event without its tick and its sender.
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
        Self { head: agent.0 | (kind as u64) << SPARE_SHIFT | SINGLE, body: value }
    }

    #[inline(always)]
    pub fn pair(kind: EventKind, [agent, other]: [AgentId; 2], value: u8) -> Self {
        Self { head: agent.0 | (kind as u64) << SPARE_SHIFT | PAIR, body: other.0 | u64::from(value) << SPARE_SHIFT }
    }

    fn detail(value: u64, amount: u32) -> Self {
        Self { head: u64::from(amount) << 32 | DETAIL, body: value }
    }

    #[inline]
    fn form(self) -> u64 {
        self.head & FORM
    }

    #[inline]
    fn kind(self) -> u8 {
        (self.head >> SPARE_SHIFT) as u8
    }

    #[inline]
    fn unpack(self, Stamp { tick, sender }: Stamp) -> Event {
        let (other, value) = match self.form() {
            PAIR => (AgentId(self.body & !SPARE_BITS), (self.body & SPARE_BITS) >> SPARE_SHIFT),
            _ => (AgentId::NULL, self.body),
        };
        let kind = bytemuck::checked::cast(self.kind());
        Event { tick, kind, agent: AgentId(self.head & !SPARE_BITS), other, value, amount: 0, sender }
    }
}

impl Stamp {
    fn pack(self) -> Packed {
        let (flag, (peer, sequence)) = self.sender.map_or((0, (0, 0)), |sender| (HAS_SENDER, sender));
        let head = u64::from(self.tick) << 32 | STAMP | flag;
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
    /// The entries that are neither stamps nor details.
    count: usize,
    /// The stamps that hold at the two ends of the queue.
    front: Stamp,
    back: Stamp,
    cap: usize,
    dropped: u64,
    /// By kind, those that the host does not want.
    is_disabled: [bool; 256],
    has_disabled: bool,
    /// Of the packet that is being applied.
    pub sender: Option<(u32, u32)>,
}

impl Events {
    pub fn new(cap: usize) -> Self {
        let (queue, front, back) = Default::default();
        Self {
            queue,
            count: 0,
            front,
            back,
            cap,
            dropped: 0,
            is_disabled: [false; 256],
            has_disabled: false,
            sender: None,
        }
    }

    pub fn report(&mut self, tick: u32, kind: EventKind, agent: AgentId, value: u64) {
        self.report_all(tick, &[Packed::single(kind, agent, value)]);
    }

    pub fn report_pair(&mut self, tick: u32, kind: EventKind, agents: [AgentId; 2], value: u8) {
        self.report_all(tick, &[Packed::pair(kind, agents, value)]);
    }

    /// An event with every field, which takes twice the room of the others. Either agent may be null.
    #[inline]
    pub fn report_amount(&mut self, tick: u32, kind: EventKind, agents: [AgentId; 2], value: u64, amount: u32) {
        if self.is_enabled(kind) && self.admit(tick, 1) == 1 {
            self.queue.push_back(Packed::detail(value, amount));
            self.queue.push_back(Packed::pair(kind, agents, 0));
        }
    }

    #[inline]
    pub fn report_all(&mut self, tick: u32, events: &[Packed]) {
        if !self.has_disabled {
            let kept = self.admit(tick, events.len());
            return self.queue.extend(&events[..kept]);
        }
        for &event in events {
            if !self.is_disabled[usize::from(event.kind())] && self.admit(tick, 1) == 1 {
                self.queue.push_back(event);
            }
        }
    }

    /// Counts `count` more events, and says how many of them fit. The caller queues those.
    #[inline]
    fn admit(&mut self, tick: u32, count: usize) -> usize {
        let kept = count.min(self.cap - self.count);
        let stamp = Stamp { tick, sender: self.sender };
        if kept > 0 && std::mem::replace(&mut self.back, stamp) != stamp {
            self.queue.push_back(stamp.pack());
        }
        self.count += kept;
        self.dropped += (count - kept) as u64;
        kept
    }

    #[inline]
    pub fn is_enabled(&self, kind: EventKind) -> bool {
        !self.is_disabled[kind as usize]
    }

    pub fn set_enabled(&mut self, kind: EventKind, is_enabled: bool) {
        self.is_disabled[kind as usize] = !is_enabled;
        self.has_disabled = self.is_disabled.contains(&true);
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
        if entry.form() == STAMP {
            self.front = Stamp::unpack(entry);
            entry = self.queue.pop_front()?;
        }
        self.count -= 1;
        if entry.form() == DETAIL {
            let event = self.queue.pop_front()?.unpack(self.front);
            return Some(Event { value: entry.body, amount: (entry.head >> 32) as u32, ..event });
        }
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
    use crate::base::limits::MAX_AGENTS;

    #[test]
    fn events_come_out_as_they_went_in_however_they_are_drained() {
        let (agent, other) = (AgentId::new(MAX_AGENTS - 1, u32::MAX), AgentId::new(7, 3));
        let event = |index: u32| {
            let (tick, sender) = (u32::MAX - index / 5, (index % 7 < 2).then_some((index / 7, u32::MAX)));
            let (kind, other, value, amount) = match index % 3 {
                0 => (EventKind::Rejected, AgentId::NULL, u64::MAX - u64::from(index), 0),
                1 => (EventKind::Sensed, other, u64::from(255 - index), 0),
                _ => (EventKind::Lost, agent, u64::MAX - u64::from(index), u32::MAX - index),
            };
            Event { tick, kind, agent, other, value, amount, sender }
        };
        let mut events = Events::new(90);
        let report = |events: &mut Events, Event { tick, kind, agent, other, value, amount, sender }| {
            events.sender = sender;
            match kind {
                EventKind::Rejected => events.report(tick, kind, agent, value),
                EventKind::Sensed => events.report_pair(tick, kind, [agent, other], value as u8),
                _ => events.report_amount(tick, kind, [agent, other], value, amount),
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

        events.set_enabled(EventKind::Sensed, false);
        events.set_enabled(EventKind::Lost, false);
        (0..100).for_each(|index| report(&mut events, event(index)));
        assert!(events.drain(usize::MAX).eq((0..100).step_by(3).map(event)));
        assert_eq!(events.dropped(), 10);
    }
}
