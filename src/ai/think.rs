//! The parallel pass in which agents choose targets and close in, and the serial one that commits what they decide.

use super::{Ai, Chase, Patrols};
use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::memory::held;
use crate::events::{EventKind, Events, Packed};
use crate::exec::Executor;
use crate::locomotion::{Mover, MoverChunk, Movers};
use crate::orders::Orders;
use crate::perception::Perception;
use crate::teams::Attitudes;
use crate::terrain::Terrain;

/// Rows in one piece of parallel work.
const CHUNK: usize = 1024;
/// Seconds between an agent's thoughts about whom to chase.
pub(super) const THINK_TIME: f32 = 0.2;

/// What every chaser reads.
pub(super) struct Situation<'a> {
    pub agents: &'a Agents,
    pub attitudes: &'a Attitudes,
    pub perception: &'a Perception,
    pub orders: &'a Orders,
    pub patrols: &'a Patrols,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

/// A change that reaches beyond the agent's own records.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    /// It has taken a target, and whatever it was doing must wait.
    Begin,
    /// It drops any target, and takes no other for so many ticks.
    End { ignore_for: u32 },
}

#[derive(Default)]
pub(super) struct Outbox {
    events: Vec<Packed>,
    /// By ascending row.
    decisions: Vec<(usize, Decision)>,
}

impl Outbox {
    pub fn memory(&self) -> usize {
        held(&self.events) + held(&self.decisions)
    }
}

/// One agent that thinks.
pub(super) struct Chaser<'a> {
    pub row: usize,
    pub chase: &'a mut Chase,
    pub mover: Mover<'a>,
    pub situation: &'a Situation<'a>,
    outbox: &'a mut Outbox,
}

impl Chaser<'_> {
    /// Raises an event about the agent and its target.
    pub fn report(&mut self, kind: EventKind) {
        self.outbox.events.push(Packed::pair(kind, [self.mover.body.id, self.chase.target], 0));
    }

    pub fn decide(&mut self, decision: Decision) {
        self.outbox.decisions.push((self.row, decision));
    }
}

impl Ai {
    /// The chases' part of a step.
    pub fn think(
        &mut self,
        movers: &mut Movers,
        orders: &mut Orders,
        perception: &Perception,
        attitudes: &Attitudes,
        events: &mut Events,
        exec: &Executor,
    ) {
        let Self { chases, patrols, outboxes } = self;
        let (agents, terrain, clock) = (&*movers.agents, movers.terrain, movers.clock);
        let situation = Situation { agents, attitudes, perception, orders, patrols, terrain, clock };
        let exec = exec.for_agents(chases.len());
        outboxes.resize_with(outboxes.len().max(chases.len().div_ceil(CHUNK)), Outbox::default);
        let chunks = chases.records_mut().chunks_mut(CHUNK).zip(movers.locomotion.mover_chunks(agents, CHUNK, clock));
        exec.parallel_for(chunks.zip(outboxes), |((chases, movers), outbox)| {
            think_in_chunk(chases, movers, &situation, outbox);
        });
        (0..self.outboxes.len()).for_each(|chunk| self.commit(chunk, movers, orders, events));
        self.end_withdrawals(movers, orders);
        self.patrols.advance(movers, events);
    }

    /// Lets one agent `act` between two steps, and commits what it decides.
    #[allow(clippy::too_many_arguments, reason = "it names all that a chaser reads and writes")]
    pub(super) fn with_chaser(
        &mut self,
        row: usize,
        movers: &mut Movers,
        orders: &mut Orders,
        perception: &Perception,
        attitudes: &Attitudes,
        events: &mut Events,
        act: impl FnOnce(&mut Chaser),
    ) {
        let Self { chases, patrols, outboxes } = self;
        let (agents, terrain, clock) = (&*movers.agents, movers.terrain, movers.clock);
        let situation = &Situation { agents, attitudes, perception, orders, patrols, terrain, clock };
        outboxes.resize_with(outboxes.len().max(1), Outbox::default);
        let mover = movers.locomotion.mover(agents, row, clock);
        act(&mut Chaser { row, chase: &mut chases[row], mover, situation, outbox: &mut outboxes[0] });
        self.commit(0, movers, orders, events);
    }

    fn commit(&mut self, chunk: usize, movers: &mut Movers, orders: &mut Orders, events: &mut Events) {
        let mut outbox = std::mem::take(&mut self.outboxes[chunk]);
        events.report_all(movers.clock.tick, &outbox.events);
        outbox.events.clear();
        for (row, decision) in outbox.decisions.drain(..) {
            match decision {
                Decision::Begin => super::transitions::begin_chase(row, movers, orders),
                Decision::End { ignore_for } => self.end_chase(row, ignore_for, movers, orders, events),
            }
        }
        self.outboxes[chunk] = outbox;
    }
}

fn think_in_chunk(chases: &mut [Chase], mut movers: MoverChunk, situation: &Situation, outbox: &mut Outbox) {
    let (first, tick) = (movers.first_row(), situation.clock.tick);
    let period = situation.clock.ticks(THINK_TIME) as usize;
    let mut next_thinker = first + period - 1 - (first + tick as usize) % period;
    for (row, chase) in (first..).zip(chases) {
        let thinks = row == next_thinker;
        next_thinker += if thinks { period } else { 0 };
        let looks_for_target =
            || thinks && chase.ignore_until <= tick && !situation.perception.memories(row).is_empty();
        if chase.has_target() {
            Chaser { row, chase, mover: movers.mover(row), situation, outbox }.keep_after(thinks);
        } else if looks_for_target() {
            Chaser { row, chase, mover: movers.mover(row), situation, outbox }.choose_target(None);
        }
    }
}
