//! Picks the agents that take part in a step: those awake, and those at rest or gliding that one of them may touch.

use super::tiles::{Cover, Tiles};
use crate::agents::{Agents, Motion, Profiles, Wake, Wakes, flag};
use crate::base::math::set_bits;
use crate::base::memory::{held, scratch};
use crate::exec::{Executor, prefetch};

const WORD: usize = Wakes::SLOTS;
const CHUNK_WORDS: usize = 32;
/// Motions are fetched this many slots early.
const AHEAD: usize = 24;
const CHUNK: usize = CHUNK_WORDS * WORD;

/// The lists hold ascending slots.
#[derive(Default)]
pub struct Roster {
    /// All that were not asleep when the step began.
    pub active: Vec<u32>,
    pub present: Vec<u32>,
    /// A bit for each slot: first of those awake, and then of all present.
    sets: Vec<u64>,
    busy: Tiles,
}

impl Roster {
    /// Draws up the lists, and moves the gliders that stay out of the crowd.
    pub fn call(&mut self, agents: &mut Agents, exec: &Executor) {
        let room = agents.motions.capacity();
        for list in [&mut self.active, &mut self.present] {
            list.clear();
            list.reserve_exact(room);
        }
        let sets = scratch(&mut self.sets, agents.wakes.len().div_ceil(WORD), room.div_ceil(WORD));
        let mut leading = 0;
        for ((first, wakes), set) in (0..).step_by(WORD).zip(agents.wakes.chunks(WORD).map(Wakes::of)).zip(&mut *sets) {
            append(&mut self.active, first, wakes.active());
            (*set, leading) = (wakes.leading(), leading + wakes.leading().count_ones() as usize);
        }
        if self.active.is_empty() {
            return;
        }
        let exec = exec.for_light_work(agents.count());
        // Where nearly all are awake, it costs less to take the rest in than to sift them.
        if (agents.count() - leading) * 16 < leading {
            return self.present.extend(agents.slots().map(|slot| slot as u32));
        }
        let (busy, Agents { motions, wakes, profiles, .. }) = (self.busy.clear(agents.count()), agents);
        exec.parallel_for(motions.chunks(CHUNK).zip(sets.chunks(CHUNK_WORDS)), |(motions, sets)| {
            for (word, &set) in sets.iter().enumerate() {
                set_bits(sets.get(word + 1).map_or(0, |&next| next))
                    .for_each(|bit| prefetch(motions, (word + 1) * WORD + bit));
                mark(&motions[word * WORD..], set, busy, profiles);
            }
        });
        let chunks = motions.chunks_mut(CHUNK).zip(wakes.chunks_mut(CHUNK)).zip(sets.chunks_mut(CHUNK_WORDS));
        exec.parallel_for(chunks, |((motions, wakes), sets)| {
            for ((motions, wakes), set) in motions.chunks_mut(WORD).zip(wakes.chunks_mut(WORD)).zip(sets) {
                *set |= sift(motions, wakes, !*set, busy, profiles);
            }
        });
        (0..).step_by(WORD).zip(&*sets).for_each(|(first, &set)| append(&mut self.present, first, set));
    }

    pub fn memory(&self) -> usize {
        held(&self.active) + held(&self.present) + held(&self.sets) + self.busy.memory()
    }
}

/// Marks the ground on which the agents of `set` may meet somebody.
#[inline(never)]
fn mark(motions: &[Motion], set: u64, busy: Cover, profiles: &Profiles) {
    for motion in set_bits(set).map(|bit| &motions[bit]) {
        busy.mark(motion.position, profiles[motion.profile].reach);
    }
}

/// Those of the `others` that take part. The gliders among the rest move on.
#[inline(never)]
fn sift(motions: &mut [Motion], _: &mut [Wake], others: u64, busy: Cover, profiles: &Profiles) -> u64 {
    let mut drawn = 0;
    for bit in set_bits(others & u64::MAX >> (WORD - motions.len())) {
        prefetch(motions, bit + AHEAD);
        let motion = &motions[bit];
        if !motion.has(flag::ALIVE) {
        } else if busy.may_touch(motion.position, profiles[motion.profile].extent) {
            drawn |= 1 << bit;
        }
    }
    drawn
}

/// Appends the slot of each bit that is set.
#[inline(always)]
fn append(slots: &mut Vec<u32>, first: u32, set: u64) {
    match set {
        0 => {}
        u64::MAX => slots.extend(first..first + u64::BITS),
        _ => slots.extend(set_bits(set).map(|bit| first + bit as u32)),
    }
}
