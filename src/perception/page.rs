//! The listeners among 64 slots. A page without any holds no memory, so agents without senses cost next to nothing.

use super::Scene;
use super::memory::{Memory, Mind, current, digest};
use super::turns::{NEVER, next_sweep};
use crate::base::hash::hash_seeded;
use crate::base::math::set_bits;
use crate::base::memory::held;
use crate::events::Packed;
use crate::exec::prefetch;
use crate::settings::Sense;

pub const PAGE: usize = 64;

#[derive(Default)]
struct Listener {
    memories: Vec<Memory>,
    digest: u64,
}

/// A place is a slot less the page's first, and the sets have a bit for each.
pub struct Page {
    /// The next tick on which each place needs attention.
    due: Box<[u32]>,
    /// At most the least of those.
    soonest: u32,
    listeners: Box<[Listener]>,
    present: u64,
    eyes: u64,
    remembering: u64,
    seeing: u64,
    /// Of all memories. It is kept up as they change, so a hash need not read them.
    digest: u64,
}

impl Default for Page {
    fn default() -> Self {
        let (due, listeners) = Default::default();
        Self { due, soonest: NEVER, listeners, present: 0, eyes: 0, remembering: 0, seeing: 0, digest: 0 }
    }
}

#[inline(always)]
fn put(set: &mut u64, place: usize, is_in: bool) {
    *set = *set & !(1 << place) | u64::from(is_in) << place;
}

impl Page {
    pub fn has(&self, place: usize) -> bool {
        self.present >> place & 1 != 0
    }

    pub fn places(&self) -> impl Iterator<Item = usize> + use<> {
        set_bits(self.present)
    }

    /// The listeners that have sight.
    pub fn eyes(&self) -> u64 {
        self.eyes
    }

    /// The listeners that have any memories.
    pub fn remembering(&self) -> u64 {
        self.remembering
    }

    /// The listeners that saw anybody at their last look.
    pub fn seeing(&self) -> u64 {
        self.seeing
    }

    #[inline]
    pub fn memories(&self, place: usize) -> &[Memory] {
        if self.remembering >> place & 1 != 0 { &self.listeners[place].memories } else { &[] }
    }

    #[inline]
    pub fn prefetch_memories(&self, place: usize) {
        let memories = self.memories(place);
        (0..=memories.len() / 2).for_each(|line| prefetch(memories, 2 * line));
    }

    /// When each listener is due, and its memories.
    pub fn listeners(&self) -> impl Iterator<Item = (u32, &[Memory])> {
        self.places().map(|place| (self.due[place], self.memories(place)))
    }

    #[inline]
    pub fn due(&self, place: usize) -> u32 {
        self.due[place]
    }

    #[inline]
    pub fn set_due(&mut self, place: usize, tick: u32) {
        (self.due[place], self.soonest) = (tick, self.soonest.min(tick));
    }

    #[inline]
    pub fn may_be_due(&self, tick: u32) -> bool {
        self.soonest <= tick
    }

    pub fn prefetch_due(&self) {
        (0..=PAGE).step_by(16).for_each(|place| prefetch(&self.due, place));
    }

    /// The listeners that are due on `tick`.
    pub fn due_on(&self, tick: u32) -> u64 {
        match self.due.iter().map(|&due| u32::from(due <= tick)).sum::<u32>() {
            u64::BITS => self.present,
            _ => self.due.iter().rfold(0, |set, &due| set << 1 | u64::from(due <= tick)) & self.present,
        }
    }

    pub fn find_soonest(&mut self) {
        self.soonest = self.due.iter().copied().fold(NEVER, u32::min);
    }

    /// Makes a place a listener's, with room for so many `memories`.
    pub fn admit(&mut self, place: usize, has_sight: bool, memories: usize) {
        if self.present == 0 {
            (self.due, self.listeners) = (Box::new([NEVER; PAGE]), (0..PAGE).map(|_| Listener::default()).collect());
        }
        put(&mut self.present, place, true);
        put(&mut self.eyes, place, has_sight);
        let own = &mut self.listeners[place].memories;
        own.reserve_exact(memories.saturating_sub(own.len()));
    }

    /// Gives a listener that was just admitted what it had in a snapshot.
    pub fn restore(&mut self, slot: usize, due: u32, memories: &[Memory]) {
        self.listeners[slot % PAGE].memories.extend_from_slice(memories);
        self.set_due(slot % PAGE, due);
        self.seal(slot);
    }

    pub fn dismiss(&mut self, place: usize) {
        self.digest ^= std::mem::take(&mut self.listeners[place]).digest;
        self.due[place] = NEVER;
        for set in [&mut self.present, &mut self.eyes, &mut self.remembering, &mut self.seeing] {
            put(set, place, false);
        }
        if self.present == 0 {
            *self = Self::default();
        }
    }

    /// Lets `change` work on the listener in `slot`. What that leaves to forget from the tick `from` on makes it due.
    #[inline]
    pub fn visit(
        &mut self,
        scene: &Scene,
        slot: usize,
        from: u32,
        news: &mut Vec<Packed>,
        change: impl FnOnce(&mut Mind),
    ) {
        let (place, def) = (slot % PAGE, &scene.agents.profile(slot).def);
        let (memories, told) = (&mut self.listeners[place].memories, news.len());
        change(&mut Mind { agent: scene.agents.id(slot), def, tick: scene.clock.tick, memories, news });
        let sweep = next_sweep(scene, from, slot, def, memories);
        // Only what is current changes without an event.
        if news.len() > told || memories.last().is_some_and(|memory| memory.is_current) {
            self.seal(slot);
        }
        self.set_due(place, self.due[place].min(sweep));
    }

    /// Brings all that the page derives from a listener's memories up to date.
    #[inline]
    fn seal(&mut self, slot: usize) {
        let (place, listener) = (slot % PAGE, &mut self.listeners[slot % PAGE]);
        let new = digest(&listener.memories, slot);
        self.digest ^= std::mem::replace(&mut listener.digest, new) ^ new;
        put(&mut self.remembering, place, !listener.memories.is_empty());
        put(&mut self.seeing, place, current(&listener.memories, Sense::SIGHT).next().is_some());
    }

    /// A hash of the page with this index, or 0 if it is empty.
    pub fn digest(&self, index: u64) -> u64 {
        if self.present == 0 { 0 } else { hash_seeded(bytemuck::cast_slice(&self.due), index) ^ self.digest }
    }

    /// The bytes that it holds.
    pub fn memory(&self) -> usize {
        let memories = self.listeners.iter().map(|listener| held(&listener.memories));
        size_of_val(&*self.due) + size_of_val(&*self.listeners) + memories.sum::<usize>()
    }
}
