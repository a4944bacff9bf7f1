//! When listeners check. They take turns, so that every tick has about the same share of them.

use super::Environment;
use super::memory::{Memory, expiry};
use crate::base::clock::Clock;
use crate::base::id::AgentId;
use crate::settings::AgentDef;

/// The due tick of a listener that must check all its senses in the next step, whatever their intervals.
pub const ALERTED: u32 = 0;
pub const NEVER: u32 = u32::MAX;

/// Rows in a run that looks together. A small world has none, or a whole side would see the other first.
const RUN: usize = 64;
const FEWEST_ROWS_FOR_RUNS: usize = 64 * RUN;

/// The first tick from `from` on which `number` has its turn, which comes every `interval` seconds.
#[inline]
fn next_turn(clock: Clock, from: u32, number: usize, interval: f32) -> u32 {
    let period = clock.ticks(interval).max(1);
    match from.wrapping_add(number as u32) % period {
        0 => from,
        late => from.saturating_add(period - late),
    }
}

/// The run of rows that a listener looks with. They stand together, so they share their way through the tree.
#[inline]
pub fn run_of(row: usize) -> usize {
    row / RUN
}

/// Whether a listener takes its turn with its [run](run_of) instead of by its slot.
///
/// Rows change, so only its due tick tells its turn, and it must have no other reason to be due.
#[inline]
fn looks_with_run(env: &Environment, def: &AgentDef) -> bool {
    let has_other_business = def.team_sense.enable || def.touch.enable || def.has_max_age();
    def.sight.enable && !has_other_business && env.agents.bodies().len() >= FEWEST_ROWS_FOR_RUNS
}

/// The first tick from `from` on which a listener checks one of its senses. A look that is `due` is not put off.
#[inline]
pub fn next_check(env: &Environment, from: u32, row: usize, due: u32) -> u32 {
    let (clock, slot, def) = (env.clock, env.agents.id(row).slot(), &env.agents.profile(row).def);
    if looks_with_run(env, def) {
        return next_turn(clock, from, run_of(row), def.sight.interval).min(due);
    }
    let turn = |enable: bool, interval: f32| if enable { next_turn(clock, from, slot, interval) } else { NEVER };
    let touch = if def.touch.enable { from } else { NEVER };
    turn(def.sight.enable, def.sight.interval).min(turn(def.team_sense.enable, def.team_sense.interval)).min(touch)
}

/// The first tick from `from` on which a listener may have something to forget, checks aside.
#[inline]
pub fn next_sweep(env: &Environment, from: u32, agent: AgentId, def: &AgentDef, memories: &[Memory]) -> u32 {
    // With no look to do it, agents that are gone are swept out once a second.
    let sweep =
        if def.sight.enable || memories.is_empty() { NEVER } else { next_turn(env.clock, from, agent.slot(), 1.0) };
    let aging = if def.has_max_age() { memories } else { &[] };
    aging.iter().take_while(|memory| !memory.is_current).map(|memory| expiry(memory, def, env)).fold(sweep, u32::min)
}

/// What a listener that is due does in this step.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub looks: bool,
    pub relays: bool,
    /// The tick of its next check.
    pub next: u32,
}

impl Turn {
    #[inline(always)]
    pub fn of(env: &Environment, row: usize, is_alerted: bool) -> Self {
        let (clock, agent, def) = (env.clock, env.agents.id(row), &env.agents.profile(row).def);
        let has_turn = |interval| is_alerted || next_turn(clock, clock.tick, agent.slot(), interval) == clock.tick;
        Self {
            looks: looks_with_run(env, def) || (def.sight.enable && has_turn(def.sight.interval)),
            relays: def.team_sense.enable && has_turn(def.team_sense.interval),
            next: next_check(env, clock.tick + 1, row, NEVER),
        }
    }
}
