//! When listeners check. They take turns, so that every tick has about the same share of them.

use super::Scene;
use super::memory::{Memory, expiry};
use crate::base::clock::Clock;
use crate::settings::AgentDef;

/// The due tick of a listener that must check all its senses in the next step, whatever their intervals.
pub const ALERTED: u32 = 0;
pub const NEVER: u32 = u32::MAX;

/// Slots with the same phase have the same turns.
///
/// A run of slots mostly stands together and looks at the same agents, so it checks together. The runs are longer the
/// more agents come before them, which keeps each a small part of a tick's checks.
#[inline]
fn phase(slot: usize) -> u32 {
    const SOLOISTS: u32 = 512;
    const SHORT_RUNS: u32 = 480;
    const SHORT: u32 = 16;
    const LONG: u32 = 64;
    const FIRST_LONG: u32 = SOLOISTS + SHORT_RUNS * SHORT;
    match slot as u32 {
        slot @ ..SOLOISTS => slot,
        slot @ ..FIRST_LONG => SOLOISTS + (slot - SOLOISTS) / SHORT,
        slot => SOLOISTS + SHORT_RUNS + (slot - FIRST_LONG) / LONG,
    }
}

/// The first tick from `from` on which the agent in `slot` has its turn, which comes every `interval` seconds.
#[inline]
fn next_turn(clock: Clock, from: u32, slot: usize, interval: f32) -> u32 {
    let period = clock.ticks(interval).max(1);
    match from.wrapping_add(phase(slot)) % period {
        0 => from,
        late => from.saturating_add(period - late),
    }
}

/// The first tick from `from` on which a listener checks one of its senses.
pub fn next_check(clock: Clock, from: u32, slot: usize, def: &AgentDef) -> u32 {
    let turn = |enable: bool, interval: f32| if enable { next_turn(clock, from, slot, interval) } else { NEVER };
    let touch = if def.touch.enable { from } else { NEVER };
    turn(def.sight.enable, def.sight.interval).min(turn(def.team_sense.enable, def.team_sense.interval)).min(touch)
}

/// The first tick from `from` on which a listener may have something to forget, checks aside.
#[inline]
pub fn next_sweep(scene: &Scene, from: u32, slot: usize, def: &AgentDef, memories: &[Memory]) -> u32 {
    // With no look to do it, agents that are gone are swept out once a second.
    let sweep = if def.sight.enable || memories.is_empty() { NEVER } else { next_turn(scene.clock, from, slot, 1.0) };
    let aging = if def.has_max_age() { memories } else { &[] };
    aging.iter().take_while(|memory| !memory.is_current).map(|memory| expiry(memory, def, scene)).fold(sweep, u32::min)
}

/// What a listener that is due does in this step.
#[derive(Clone, Copy)]
pub struct Turn {
    pub looks: bool,
    pub feels: bool,
    pub relays: bool,
    /// The tick of its next check.
    pub next: u32,
    /// All that the rest depends on.
    terms: (u32, u32, bool),
}

impl Turn {
    /// `last` is the turn of the listener before, which is mostly the same.
    #[inline(always)]
    pub fn of(scene: &Scene, slot: usize, is_alerted: bool, last: &mut Option<Self>) -> Self {
        let terms = (scene.agents.motions[slot].profile, phase(slot), is_alerted);
        if let Some(turn) = last.filter(|turn| turn.terms == terms) {
            return turn;
        }
        let (clock, def) = (scene.clock, &scene.agents.profile(slot).def);
        let has_turn = |interval| is_alerted || next_turn(clock, clock.tick, slot, interval) == clock.tick;
        *last.insert(Self {
            looks: def.sight.enable && has_turn(def.sight.interval),
            feels: def.touch.enable,
            relays: def.team_sense.enable && has_turn(def.team_sense.interval),
            next: next_check(clock, clock.tick + 1, slot, def),
            terms,
        })
    }
}
