//! Picks the agents that take part in a step: those awake, and the sleepers that one of them may touch.

use super::tiles::{Cover, Tiles};
use crate::agents::{Activity, Agents, Body, Profile, Profiles};
use crate::base::math::{length, set_bits};
use crate::base::memory::{held, scratch};
use crate::exec::{Executor, prefetch};

/// Rows in one word of a set.
const WORD: usize = 64;
const CHUNK_WORDS: usize = 32;
const CHUNK: usize = CHUNK_WORDS * WORD;
/// Bodies are fetched this many rows ahead.
const AHEAD: usize = 48;

#[derive(Default)]
pub struct Active {
    awake: Vec<u32>,
    present: Vec<u32>,
    /// A bit for each row: first of those awake, and then of all present.
    sets: Vec<u64>,
    busy: Tiles,
}

impl Active {
    /// The rows that were awake when the step began, ascending.
    pub fn awake(&self) -> &[u32] {
        &self.awake
    }

    /// The rows that take part, ascending.
    pub fn present(&self) -> &[u32] {
        &self.present
    }

    pub fn select(&mut self, agents: &Agents, is_awake: &[bool], exec: &Executor) {
        let room = agents.capacity();
        let sets = scratch(&mut self.sets, is_awake.len().div_ceil(WORD), room.div_ceil(WORD));
        sets.iter_mut().zip(is_awake.chunks(WORD)).for_each(|(set, flags)| *set = to_bits(flags));
        list(&mut self.awake, sets, room);
        if self.awake.is_empty() {
            return self.present.clear();
        }
        let (exec, profiles) = (exec.for_light_work(agents.count()), agents.profiles());
        let chunks = agents.bodies().chunks(CHUNK);
        // Where many are awake, it costs less to take the rest in than to sift them.
        if agents.count() < 3 * self.awake.len() {
            sets.iter_mut().zip(is_awake.chunks(WORD)).for_each(|(set, rows)| *set = u64::MAX >> (WORD - rows.len()));
            agents.empty_rows().for_each(|row| sets[row / WORD] &= !(1 << (row % WORD)));
        } else {
            let busy = self.busy.clear(agents.count());
            exec.parallel_for(chunks.clone().zip(sets.chunks(CHUNK_WORDS)), |(bodies, sets)| {
                mark(bodies, sets, busy, profiles);
            });
            exec.parallel_for(chunks.zip(sets.chunks_mut(CHUNK_WORDS)), |(bodies, sets)| {
                add_sleepers(bodies, sets, |body| busy.may_touch(body.position, size(body, &profiles[body.profile])));
            });
        }
        list(&mut self.present, sets, room);
    }

    pub fn memory(&self) -> usize {
        held(&self.awake) + held(&self.present) + held(&self.sets) + self.busy.memory()
    }
}

/// How far from its centre an awake agent must know of sleepers. In a fight most barely move, and look no farther.
#[inline(always)]
fn reach(body: &Body, profile: &Profile) -> f32 {
    if body.activity == Activity::Chasing { profile.reach_at(length(body.velocity)) } else { profile.reach }
}

/// How far from its centre a sleeper is in the way. Fighters are passed at arm's length.
#[inline(always)]
fn size(body: &Body, profile: &Profile) -> f32 {
    if body.activity == Activity::Chasing { profile.def.radius } else { profile.extent }
}

/// Marks the ground on which the agents in `sets` may meet somebody.
fn mark(bodies: &[Body], sets: &[u64], busy: Cover, profiles: &Profiles) {
    for (word, &set) in sets.iter().enumerate() {
        set_bits(sets.get(word + 1).map_or(0, |&next| next)).for_each(|bit| prefetch(bodies, (word + 1) * WORD + bit));
        for body in set_bits(set).map(|bit| &bodies[word * WORD + bit]) {
            busy.mark(body.position, reach(body, &profiles[body.profile]));
        }
    }
}

/// Adds those agents to `sets` that `take_part`.
#[inline(always)]
fn add_sleepers(bodies: &[Body], sets: &mut [u64], take_part: impl Fn(&Body) -> bool) {
    for (bodies, set) in bodies.chunks(WORD).zip(sets) {
        for (bit, body) in bodies.iter().enumerate() {
            prefetch(bodies, bit + AHEAD);
            *set |= u64::from(body.exists() && take_part(body)) << bit;
        }
    }
}

/// A bit for each of up to 64 flags.
#[inline(always)]
fn to_bits(flags: &[bool]) -> u64 {
    // The product gathers the lowest bit of each byte in its highest byte.
    let gather = |bytes: [u8; 8]| u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (eights, rest) = bytemuck::cast_slice::<_, u8>(flags).as_chunks::<8>();
    let last = rest.iter().rfold(0, |set, &flag| set << 1 | u64::from(flag));
    eights.iter().rfold(last, |set, &bytes| set << 8 | gather(bytes))
}

/// Makes `rows` the rows whose bits are set.
fn list(rows: &mut Vec<u32>, sets: &[u64], room: usize) {
    rows.clear();
    rows.reserve_exact(room);
    for (first, &set) in (0..).step_by(WORD).zip(sets) {
        match set {
            u64::MAX => rows.extend(first..first + u64::BITS),
            _ => rows.extend(set_bits(set).map(|bit| first + bit as u32)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_set_has_the_bits_of_its_flags() {
        for count in [0, 1, 9, 63, 64] {
            let flags: Vec<bool> = (0..count).map(|row| row * row / 3 % 2 == 1).collect();
            assert!(set_bits(to_bits(&flags)).eq((0..count).filter(|&row| flags[row])));
        }
    }
}
