//! What one listener knows, and the events that changes to it raise.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Environment;
use crate::agents::Agents;
use crate::base::id::AgentId;
use crate::base::limits::MAX_SEEN;
use crate::base::math::set_bits;
use crate::events::{EventKind, Packed};
use crate::settings::{AgentDef, Sense};

/// What a listener knows of one source through one sense.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::NoUninit, Serialize, Deserialize)]
#[non_exhaustive]
#[repr(C)]
pub struct Memory {
    /// The source, or null for a stimulus that had none.
    pub other: AgentId,
    /// Its last known position, in cm.
    pub position: Vec3,
    /// When it was last sensed, or was lost. Its age counts from here.
    pub tick: u32,
    /// The strength of a reported stimulus, or 1.
    pub strength: f32,
    /// The tag of a reported stimulus, or 0.
    pub tag: u16,
    /// The sense.
    pub sense: Sense,
    /// Whether sight, touch or the team still had it at the last check. A reported stimulus is past at once.
    pub is_current: bool,
}

/// An agent that a check came upon.
#[derive(Clone, Copy, Default)]
pub struct Found {
    pub other: AgentId,
    pub position: Vec3,
}

impl Found {
    #[inline]
    pub fn of(agents: &Agents, row: usize) -> Self {
        Self { other: agents.id(row), position: agents.body(row).feet() }
    }
}

/// A listener's memories, open for change.
pub struct Mind<'a> {
    pub agent: AgentId,
    pub def: &'a AgentDef,
    pub tick: u32,
    /// The past ones, oldest first, and then the current ones.
    pub memories: &'a mut Vec<Memory>,
    pub news: &'a mut Vec<Packed>,
}

impl Memory {
    #[inline(always)]
    fn event(&self, kind: EventKind, agent: AgentId) -> Packed {
        Packed::pair(kind, [agent, self.other], self.sense.0)
    }
}

/// Those of `memories` that `sense` has at present.
#[inline]
pub fn current(memories: &[Memory], sense: Sense) -> impl Iterator<Item = &Memory> {
    memories.iter().rev().take_while(|memory| memory.is_current).filter(move |memory| memory.sense == sense)
}

/// A hash of the memories of the listener in `slot`, or 0 if it has none.
///
/// Every check needs one, and for so few bytes this takes a third of the time of XXH3, whose mixing step it uses.
#[inline]
pub fn digest(memories: &[Memory], slot: usize) -> u64 {
    const KEYS: [u64; 4] = [0xa076_1d64_78bd_642f, 0xe703_7ed1_a0b4_28db, 0x8ebc_6af0_9c88_c6e3, 0x5899_65cc_7537_4cc3];
    let mix = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let sum = memories.iter().fold(0u64, |sum, &memory| {
        let [a, b, c, d] = bytemuck::cast::<_, [u64; 4]>(memory);
        sum.rotate_left(7).wrapping_add(mix(a ^ KEYS[0], b ^ KEYS[1]) ^ mix(c ^ KEYS[2], d ^ KEYS[3]))
    });
    mix(sum, KEYS[0] ^ slot as u64)
}

/// A bit for each of `ids` that is `id`.
#[inline(always)]
fn places_of<S: Simd>(simd: S, ids: &[[u64; 4]], id: AgentId) -> u64 {
    let mut places = 0;
    for (quad, &ids) in ids.iter().enumerate() {
        places |= u64x4::simd_from(simd, ids).simd_eq(id.0).to_bitmask() << (4 * quad);
    }
    places
}

impl Mind<'_> {
    /// Makes `found`, which are at most 64, all that a continuous sense has at present.
    #[inline]
    pub fn observe(&mut self, level: Level, sense: Sense, found: &[Found]) {
        if found.is_empty() && current(self.memories, sense).next().is_none() {
            return;
        }
        dispatch!(level, simd => {
            let known = match found.len() {
                ..=8 => self.take_out::<_, 2>(simd, sense, found),
                _ => self.take_out::<_, { MAX_SEEN as usize / 4 }>(simd, sense, found),
            };
            let past = self.lose(sense);
            self.trim(past);
            self.add(sense, found, known);
        });
    }

    /// Drops the memories that `found` renews, with no branch on who they are. Gives a bit for each that was current.
    #[inline(always)]
    fn take_out<S: Simd, const QUADS: usize>(&mut self, simd: S, sense: Sense, found: &[Found]) -> u64 {
        let mut ids = [[u64::MAX; 4]; QUADS];
        for (place, id) in ids.as_flattened_mut().iter_mut().enumerate() {
            *id = found.get(place).map_or(u64::MAX, |found| found.other.0);
        }
        let (memories, mut kept, mut known) = (&mut self.memories[..], 0, 0);
        // The past is seldom found again, and until it is nothing has to move.
        while memories.get(kept).is_some_and(|it| !it.is_current) && places_of(simd, &ids, memories[kept].other) == 0 {
            kept += 1;
        }
        let (first, all) = (kept, u64::MAX.unbounded_shr(64 - found.len() as u32));
        for place in first..memories.len() {
            let memory = &memories[place];
            let matches = places_of(simd, &ids, memory.other) & if memory.sense == sense { all } else { 0 };
            known |= if memory.is_current { matches } else { 0 };
            memories[kept] = memories[place];
            kept += usize::from(matches == 0);
        }
        self.memories.truncate(kept);
        known
    }

    /// Makes all that `sense` has past. Gives the number of past memories.
    #[inline(always)]
    fn lose(&mut self, sense: Sense) -> usize {
        let memories = &mut self.memories[..];
        let first = memories.iter().rposition(|memory| !memory.is_current).map_or(0, |last| last + 1);
        let mut past = first;
        for place in first..memories.len() {
            let memory = &mut memories[place];
            if memory.sense == sense {
                (memory.is_current, memory.tick) = (false, self.tick);
                self.news.push(memory.event(EventKind::Lost, self.agent));
                if past < place {
                    memories.swap(past, place);
                }
                past += 1;
            }
        }
        past
    }

    /// Remembers `found`, and tells of those that have no bit in `known`.
    #[inline(always)]
    fn add(&mut self, sense: Sense, found: &[Found], known: u64) {
        let (agent, tick) = (self.agent, self.tick);
        let memory = |&Found { other, position }| Memory {
            other,
            position,
            tick,
            strength: 1.0,
            tag: 0,
            sense,
            is_current: true,
        };
        self.memories.extend(found.iter().map(memory));
        let new = !known & u64::MAX.unbounded_shr(64 - found.len() as u32);
        self.news.extend(set_bits(new).map(|place| memory(&found[place]).event(EventKind::Sensed, agent)));
    }

    /// Notes a reported stimulus, in place of any earlier one of its source and sense.
    pub fn note(&mut self, memory: Memory) {
        self.news.push(memory.event(EventKind::Sensed, self.agent));
        self.memories.retain(|old| (old.other, old.sense) != (memory.other, memory.sense));
        let past = self.past_count();
        self.memories.insert(past, memory);
        self.trim(past + 1);
    }

    fn past_count(&self) -> usize {
        self.memories.partition_point(|memory| !memory.is_current)
    }

    /// Forgets the oldest of so many `past` memories, for which there is no room.
    #[inline(always)]
    fn trim(&mut self, past: usize) {
        let (agent, excess) = (self.agent, past.saturating_sub(self.def.memory as usize));
        if excess > 0 {
            self.news.extend(self.memories[..excess].iter().map(|memory| memory.event(EventKind::Forgotten, agent)));
            self.memories.drain(..excess);
        }
    }

    /// Loses and forgets all that came through senses which the listener no longer has.
    pub fn shed(&mut self) {
        let senses = self.def.senses();
        self.forget_where(|memory| !senses.contains(memory.sense));
        self.trim(self.past_count());
    }

    /// Forgets what has grown too old, and agents that are gone.
    #[inline]
    pub fn age(&mut self, env: &Environment) {
        let (def, tick, has_max_age) = (self.def, self.tick, self.def.has_max_age());
        let is_gone = |other: AgentId| !env.agents.slots().has(other.into()) && other != AgentId::NULL;
        let is_over = |memory: &Memory| is_gone(memory.other) || (has_max_age && expiry(memory, def, env) <= tick);
        if self.memories.iter().take_while(|memory| !memory.is_current).any(is_over) {
            self.forget_where(|memory| !memory.is_current && is_over(memory));
        }
    }

    fn forget_where(&mut self, is_over: impl Fn(&Memory) -> bool) {
        self.memories.retain(|memory| {
            if !is_over(memory) {
                return true;
            }
            self.news.extend(memory.is_current.then(|| memory.event(EventKind::Lost, self.agent)));
            self.news.push(memory.event(EventKind::Forgotten, self.agent));
            false
        });
    }
}

/// The tick on which a past memory is too old.
#[inline]
pub fn expiry(memory: &Memory, def: &AgentDef, env: &Environment) -> u32 {
    let (_, max_age) = def.terms_of(memory.sense);
    if max_age > 0.0 { memory.tick.saturating_add(env.clock.ticks(max_age)) } else { u32::MAX }
}
