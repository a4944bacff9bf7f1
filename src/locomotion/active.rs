//! Picks the agents that take part in a step: those awake, and the sleepers that one of them may touch.

use std::hint::select_unpredictable;

use super::tiles::{Cover, Tiles};
use super::wake::{Wake, WakeSets};
use crate::agents::{Activity, Agents, Body, LOOK_AHEAD, Profile};
use crate::base::math::{length, set_bits};
use crate::base::memory::held;
use crate::exec::{Executor, prefetch, staggered};

/// Rows in one word of a set.
const WORD: usize = 64;
const CHUNK_WORDS: usize = 32;
const CHUNK: usize = CHUNK_WORDS * WORD;
/// Bodies are fetched this many rows ahead.
const AHEAD: usize = 48;

#[derive(Default)]
pub struct Active {
    lively: Vec<u32>,
    wakes: Vec<WakeSets>,
    present: Vec<u64>,
    busy: Tiles,
}

impl Active {
    /// The rows that were [lively](Wake) when the step began, ascending.
    pub fn lively(&self) -> &[u32] {
        &self.lively
    }

    /// How all rows were when the step began.
    pub fn wakes(&self) -> &[WakeSets] {
        &self.wakes
    }

    /// A bit for each row that takes part in the crowd.
    pub fn present(&self) -> &[u64] {
        &self.present
    }

    pub fn is_anybody_awake(&self) -> bool {
        self.wakes.iter().any(|sets| sets.awake != 0)
    }

    pub fn select(&mut self, agents: &Agents, wakes: &[Wake], dt: f32, exec: &Executor) {
        refill(&mut self.wakes, wakes.chunks(WORD).map(WakeSets::of), agents.capacity().div_ceil(WORD));
        refill(&mut self.present, self.wakes.iter().map(|sets| sets.awake), agents.capacity().div_ceil(WORD));
        list(&mut self.lively, self.wakes.iter().map(|sets| sets.lively), agents.capacity());
        // Where many are lively, it costs less to take the rest in than to sift them.
        if agents.count() < 3 * self.lively.len() {
            self.present.copy_from_slice(agents.slots().filled_rows());
        } else if !self.lively.is_empty() {
            self.add_sleepers(agents, wakes, dt, exec.for_light_work(agents.count()));
        }
        self.present.iter_mut().zip(&self.wakes).for_each(|(present, sets)| *present &= !sets.coasting);
    }

    fn add_sleepers(&mut self, agents: &Agents, wakes: &[Wake], dt: f32, exec: &Executor) {
        let (busy, profiles) = (self.busy.clear(agents.count()), agents.profiles());
        exec.parallel_for(self.lively.chunks(CHUNK), |rows| mark(rows, agents, wakes, dt, busy));
        exec.parallel_for(agents.bodies().chunks(CHUNK).zip(self.present.chunks_mut(CHUNK_WORDS)), |(bodies, sets)| {
            add_where(bodies, sets, |body| busy.may_touch(body.position, size(body, &profiles[body.profile])));
        });
    }

    pub fn memory(&self) -> usize {
        held(&self.lively) + held(&self.wakes) + held(&self.present) + self.busy.memory()
    }
}

/// Makes `items` all that `list` holds, with `room` for so many.
fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>, room: usize) {
    list.clear();
    list.reserve_exact(room);
    list.extend(items);
}

/// How far from its centre a lively agent must know of sleepers. In a fight most barely move, and look no farther.
#[inline(always)]
fn reach(body: &Body, profile: &Profile, wake: Wake, dt: f32) -> f32 {
    let seconds = select_unpredictable(wake == Wake::HemmedIn, dt, LOOK_AHEAD);
    if body.activity == Activity::Chasing {
        profile.reach_within(seconds * length(body.velocity))
    } else {
        profile.reach
    }
}

/// How far from its centre a sleeper is in the way. Fighters are passed at arm's length.
#[inline(always)]
fn size(body: &Body, profile: &Profile) -> f32 {
    if body.activity == Activity::Chasing { profile.def.radius } else { profile.extent }
}

/// Marks the ground on which the agents in `rows` may meet somebody.
fn mark(rows: &[u32], agents: &Agents, wakes: &[Wake], dt: f32, busy: Cover) {
    for [later, row] in staggered(rows, AHEAD) {
        later.into_iter().for_each(|&later| prefetch(agents.bodies(), later as usize));
        let Some(row) = row.map(|&row| row as usize) else { continue };
        let body = agents.body(row);
        busy.mark(body.position, reach(body, agents.profile(row), wakes[row], dt));
    }
}

/// Adds those agents to `sets` that `take_part`.
#[inline(always)]
fn add_where(bodies: &[Body], sets: &mut [u64], take_part: impl Fn(&Body) -> bool) {
    for (bodies, set) in bodies.chunks(WORD).zip(sets) {
        for (bit, body) in bodies.iter().enumerate() {
            prefetch(bodies, bit + AHEAD);
            *set |= u64::from(body.exists() && take_part(body)) << bit;
        }
    }
}

/// Makes `rows` the rows whose bits are set.
fn list(rows: &mut Vec<u32>, sets: impl Iterator<Item = u64>, room: usize) {
    rows.clear();
    rows.reserve_exact(room);
    for (first, set) in (0..).step_by(WORD).zip(sets) {
        match set {
            u64::MAX => rows.extend(first..first + u64::BITS),
            _ => rows.extend(set_bits(set).map(|bit| first + bit as u32)),
        }
    }
}
