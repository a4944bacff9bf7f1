//! The senses' part of a step.

use fearless_simd::Level;

use super::listener::Listeners;
use super::listeners::{CHUNK, Outbox, Perception};
use super::sight::Eye;
use super::turns::{ALERTED, Turn};
use super::{Environment, touch};
use crate::events::Events;
use crate::exec::{Executor, prefetch};
use crate::locomotion::Locomotion;
use crate::settings::Sense;
use crate::spatial::Index;

/// A check takes about as long as this many agents' steps.
pub const CHECK_WEIGHT: usize = 8;

impl Perception {
    /// Checks the listeners that are due.
    pub fn sense(
        &mut self,
        env: &Environment,
        locomotion: &Locomotion,
        index: &mut Index,
        level: Level,
        events: &mut Events,
        exec: &Executor,
    ) {
        let tick = env.clock.tick;
        let due = self.dues.iter().map(|due| u32::from(due.0 <= tick)).sum::<u32>() as usize;
        if due == 0 {
            return;
        }
        let tree = index.current(env.agents, exec);
        exec.for_agents(CHECK_WEIGHT * due).parallel_for(self.chunks(), |(listeners, outbox)| {
            check_chunk(listeners, &mut Eye::new(env, tree, level), locomotion, outbox);
        });
        tree.charge(due);
        self.relay(env, exec, level);
        self.outboxes.iter_mut().for_each(|outbox| outbox.deliver(tick, events));
    }
}

fn check_chunk(mut listeners: Listeners, eye: &mut Eye, locomotion: &Locomotion, outbox: &mut Outbox) {
    let (mut due, mut count) = ([0; CHUNK], 0);
    for (row, tick) in (listeners.first_row..).zip(&*listeners.dues) {
        due[count % CHUNK] = row as u32;
        count += usize::from(tick.0 <= eye.env.clock.tick);
    }
    // Each step of the way to what a check reads is a cache miss, so the next few listeners are each one step along it.
    let (due, agents) = (&due[..count], eye.env.agents);
    for place in 0..count + 4 {
        let row = |lead: usize| Some(*due.get((place + lead).checked_sub(4)?)? as usize);
        if let Some(row) = row(4) {
            listeners.prefetch_listener(row);
            prefetch(agents.bodies(), row);
        }
        row(3).into_iter().for_each(|row| listeners.prefetch_memories(row));
        let memories = |lead: usize| row(lead).map_or(&[][..], |row| listeners.memories(row));
        memories(2).iter().for_each(|memory| agents.prefetch_row(memory.other));
        memories(1).iter().for_each(|memory| agents.prefetch_body(memory.other));
        if let Some(row) = row(0) {
            check(row, &mut listeners, eye, locomotion, outbox);
        }
    }
}

#[inline]
fn check(row: usize, listeners: &mut Listeners, eye: &mut Eye, locomotion: &Locomotion, outbox: &mut Outbox) {
    let (env, level) = (eye.env, eye.level);
    let turn = Turn::of(env, row, *listeners.due(row) == ALERTED);
    *listeners.due(row) = turn.next;
    if turn.relays {
        outbox.relays.push((row as u32, 0));
    }
    listeners.visit(env, row, env.clock.tick + 1, &mut outbox.news, |mind| {
        if turn.looks {
            let seen = eye.look(row, mind.memories);
            mind.observe(level, Sense::SIGHT, seen);
        }
        if mind.def.touch.enable {
            touch::feel(env, row, locomotion, level, mind);
        }
        mind.age(env);
    });
}
