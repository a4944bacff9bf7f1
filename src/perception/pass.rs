//! The senses' part of a step.

use fearless_simd::Level;

use super::listener::Listeners;
use super::listeners::{CHUNK, Outbox, Perception};
use super::memory::current;
use super::party::Party;
use super::sight::Eye;
use super::turns::{ALERTED, Turn, run_of};
use super::{Environment, touch};
use crate::base::short_list::ShortList;
use crate::events::Events;
use crate::exec::Executor;
use crate::locomotion::Locomotion;
use crate::settings::Sense;
use crate::spatial::{Index, SURVEYORS};

/// A check takes about as long as this many agents' steps.
pub const CHECK_WEIGHT: usize = 8;
/// The height of the strips by which the listeners of a run make up parties, in cm.
const STRIP: f32 = 256.0;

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
        self.was_alerted = self.dues.iter().fold(false, |any, due| any | (due.0 == ALERTED));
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

/// A listener that is due.
#[derive(Clone, Copy, Default)]
struct Check {
    row: usize,
    turn: Turn,
}

fn check_chunk(mut listeners: Listeners, eye: &mut Eye, locomotion: &Locomotion, outbox: &mut Outbox) {
    let (env, level, mut room) = (eye.env, eye.level, ShortList::new());
    let due = list_due(&listeners, env, &mut room);
    let first_row = listeners.first_row;
    let parties = || due.chunks(SURVEYORS).map(|party| party.iter().map(|&entry| first_row + entry as usize % CHUNK));
    // Each step of the way to what a check reads is a cache miss, so the next parties are each one step along it.
    parties().take(2).flatten().for_each(|row| listeners.prefetch_memories(row));
    for (index, party) in parties().enumerate() {
        let memories_of = |index| parties().nth(index).into_iter().flatten().flat_map(|row| listeners.memories(row));
        parties().nth(index + 2).into_iter().flatten().for_each(|row| listeners.prefetch_memories(row));
        memories_of(index + 1).for_each(|memory| env.agents.slots().prefetch(memory.other.slot()));

        let seen_of = |index| {
            parties().nth(index).into_iter().flatten().flat_map(|row| current(listeners.memories(row), Sense::SIGHT))
        };
        seen_of(index).for_each(|memory| env.agents.prefetch_body(memory.other.slot()));

        let (mut checks, mut lookers, mut looking) = ([Check::default(); SURVEYORS], [0; SURVEYORS], 0);
        let checks = &mut checks[..party.len()];
        for (check, row) in checks.iter_mut().zip(party) {
            *check = Check { row, turn: Turn::of(env, row, *listeners.due(row) == ALERTED) };
            lookers[looking] = row;
            looking += usize::from(check.turn.looks);
        }
        let party = (looking > 0).then(|| Party::new(eye, &lookers[..looking], &listeners));
        let mut lane = 0;
        for &mut Check { row, turn } in checks {
            *listeners.due(row) = turn.next;
            outbox.relays.extend(turn.relays.then_some((row as u32, 0)));
            listeners.visit(env, row, env.clock.tick + 1, &mut outbox.news, |mind| {
                if let Some(party) = party.as_ref().filter(|_| turn.looks) {
                    mind.observe(level, Sense::SIGHT, party.seen(lane, eye, mind.memories));
                    lane += 1;
                }
                if mind.def.touch.enable {
                    touch::feel(env, row, locomotion, level, mind);
                }
                mind.age(env);
            });
        }
    }
}

/// The rows that are due, each in the lowest bits of a key. Those who want the same part of the tree come together.
fn list_due<'a>(listeners: &Listeners, env: &Environment, room: &'a mut ShortList<CHUNK>) -> &'a [u32] {
    for (place, tick) in (0..).zip(&*listeners.dues) {
        room.push_if(place, tick.0 <= env.clock.tick);
    }
    let due = room.as_mut_slice();
    for entry in &mut *due {
        let row = listeners.first_row + *entry as usize;
        listeners.prefetch_listener(row);
        // A run of rows is a slice of a band, and lies across it.
        let (body, run) = (env.agents.body(row), run_of(*entry as usize) as u32);
        let strip = u32::from((body.position.y * (1.0 / STRIP)) as i32 as u8);
        *entry += ((u32::from(body.team.0) * run_of(CHUNK) as u32 + run) << u8::BITS | strip) * CHUNK as u32;
    }
    due.sort_unstable();
    due
}
