//! The parallel pass in which agents choose targets and close in, and the serial one that commits what they decide.

use super::approach::Quarry;
use super::places::{Claim, Reason, Request, Requests};
use super::{Ai, Chase, Intelligence, Situation, Stance};
use crate::base::memory::held;
use crate::events::{EventKind, Events, Packed};
use crate::exec::{Executor, prefetch};
use crate::locomotion::{Mover, MoverChunk, Movers};
use crate::orders::Orders;
use crate::perception::Perception;
use crate::spatial::Index;
use crate::teams::Attitudes;

/// Rows in one piece of parallel work.
const CHUNK: usize = 1024;
/// Seconds between an agent's glances, and how many of them there are to a review.
pub(super) const GLANCE_TIME: f32 = 0.2;
const GLANCES_PER_REVIEW: usize = 3;
/// The rows ahead for which a target's body is fetched. Its row is fetched twice as far ahead.
const AHEAD: usize = 8;

/// How much an agent thinks on a tick. Agents take turns, so that every tick has the same share.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thought {
    /// It keeps up with its target.
    None,
    /// It also checks its way, or looks for a target if it has none.
    Glance,
    /// It also asks whether its target is still the best.
    Review,
}

/// A change that reaches beyond the agent's own records.
#[derive(Clone, Copy)]
pub(super) enum Decision {
    /// It has taken a target, and whatever it was doing must wait.
    Begin,
    /// It drops any target, and takes no other for so many ticks.
    End { ignore_for: u32 },
    /// Its ward is gone.
    Dismiss,
}

#[derive(Default)]
pub(super) struct Outbox {
    events: Vec<Packed>,
    /// By ascending row.
    decisions: Vec<(usize, Decision)>,
    pub places: Requests,
}

impl Outbox {
    pub fn memory(&self) -> usize {
        held(&self.events) + held(&self.decisions) + self.places.memory()
    }
}

/// One agent that thinks.
pub(super) struct Chaser<'a> {
    pub row: usize,
    pub chase: &'a mut Chase,
    pub mover: Mover<'a>,
    pub situation: &'a Situation<'a>,
    pub outbox: &'a mut Outbox,
}

impl Chaser<'_> {
    /// Raises an event about the agent and its target.
    pub fn report(&mut self, kind: EventKind) {
        self.outbox.events.push(Packed::pair(kind, [self.mover.body.id, self.chase.target], 0));
    }

    pub fn decide(&mut self, decision: Decision) {
        self.outbox.decisions.push((self.row, decision));
    }

    /// Asks for advice that depends on what the chasers around it do.
    pub fn ask(&mut self, reason: Reason, quarry: Quarry) {
        let bend = self.mover.aim(self.situation.terrain).target - self.mover.body.position;
        let follows_route = self.mover.walk().is_walking && self.chase.stance != Stance::Flanking;
        let heading = if follows_route { bend.normalize_or(quarry.gap.toward) } else { quarry.gap.toward };
        self.outbox.places.requests.push(Request { row: self.row, target: quarry.row, reason, heading });
    }
}

/// The [`Situation`] of an [`Ai`]. A macro, unlike a method, leaves the chases and locomotion free to be changed.
macro_rules! situation {
    ($ai:expr, $movers:expr, $orders:expr, $perception:expr, $attitudes:expr) => {
        &Situation {
            agents: $movers.agents,
            attitudes: $attitudes,
            perception: $perception,
            orders: $orders,
            patrols: &$ai.patrols,
            guards: &$ai.guards,
            terrain: $movers.terrain,
            clock: $movers.clock,
            intelligence: None,
            has_ranks: $ai.has_ranks,
        }
    };
}

impl Ai {
    /// The chases' part of a step.
    #[allow(clippy::too_many_arguments, reason = "it names all that a chaser reads and writes")]
    pub fn think(
        &mut self,
        movers: &mut Movers,
        orders: &mut Orders,
        perception: &Perception,
        attitudes: &Attitudes,
        intelligence: Intelligence,
        index: &mut Index,
        events: &mut Events,
        exec: &Executor,
    ) {
        let situation = situation!(self, movers, orders, perception, attitudes);
        let situation = &Situation { intelligence: Some(intelligence), ..*situation };
        let (chases, outboxes) = (&mut self.chases, &mut self.outboxes);
        let (agents, clock, exec) = (situation.agents, situation.clock, exec.for_agents(chases.len()));
        outboxes.resize_with(outboxes.len().max(chases.len().div_ceil(CHUNK)), Outbox::default);
        let chunks = chases.records_mut().chunks_mut(CHUNK).zip(movers.locomotion.mover_chunks(agents, CHUNK, clock));
        exec.parallel_for(chunks.zip(&mut *outboxes), |((chases, movers), outbox)| {
            think_in_chunk(chases, movers, situation, outbox);
        });

        if outboxes.iter().any(|outbox| !outbox.places.requests.is_empty()) {
            self.claims.collect(outboxes.iter().map(|outbox| &outbox.places));
            let (tree, claims) = (index.current(agents, exec), &self.claims);
            exec.parallel_for(outboxes.iter_mut(), |outbox| outbox.places.answer(situation, chases, tree, claims));
            let chunks =
                chases.records_mut().chunks_mut(CHUNK).zip(movers.locomotion.mover_chunks(agents, CHUNK, clock));
            exec.parallel_for(chunks.zip(&mut *outboxes), |((chases, movers), outbox)| {
                take_advice_in_chunk(chases, movers, situation, outbox);
            });
            outboxes.iter_mut().for_each(|outbox| outbox.places.call_in(chases, situation));
        }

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
        let situation = situation!(self, movers, orders, perception, attitudes);
        self.outboxes.resize_with(self.outboxes.len().max(1), Outbox::default);
        let mover = movers.locomotion.mover(situation.agents, row, situation.clock);
        act(&mut Chaser { row, chase: &mut self.chases[row], mover, situation, outbox: &mut self.outboxes[0] });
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
                Decision::Dismiss => {
                    self.cancel(row, movers, events);
                    orders.stop(row, movers, events);
                }
            }
        }
        self.outboxes[chunk] = outbox;
    }
}

fn think_in_chunk(chases: &mut [Chase], mut movers: MoverChunk, situation: &Situation, outbox: &mut Outbox) {
    let (first, tick, agents) = (movers.first_row(), situation.clock.tick, situation.agents);
    let period = situation.clock.ticks(GLANCE_TIME) as usize;
    let mut next_thinker = first + period - 1 - (first + tick as usize) % period;
    let mut turn = (next_thinker + tick as usize) / period % GLANCES_PER_REVIEW;
    outbox.places.claims.clear();
    for (place, row) in (first..first + chases.len()).enumerate() {
        chases.get(place + 2 * AHEAD).into_iter().for_each(|later| agents.prefetch_row(later.target));
        chases.get(place + AHEAD).into_iter().for_each(|later| agents.prefetch_body(later.target));
        let mut thought = Thought::None;
        if row == next_thinker {
            thought = if turn == 0 { Thought::Review } else { Thought::Glance };
            next_thinker += period;
            turn = (turn + 1) % GLANCES_PER_REVIEW;
        }
        if thought == Thought::Review {
            let memories = situation.perception.memories(row + GLANCES_PER_REVIEW * period);
            (0..memories.len().div_ceil(2)).for_each(|line| prefetch(memories, 2 * line));
        }
        let chase = &mut chases[place];
        if chase.has_target() {
            Chaser { row, chase, mover: movers.mover(row), situation, outbox }.keep_after(thought);
            if chase.stance == Stance::Flanking {
                outbox.places.claims.push(Claim::new(row, chase.place, agents));
            }
        } else if (thought != Thought::None || situation.guards[row].has_ward()) && agents.body(row).is_living() {
            Chaser { row, chase, mover: movers.mover(row), situation, outbox }.keep_watch(thought);
        }
    }
}

fn take_advice_in_chunk(chases: &mut [Chase], mut movers: MoverChunk, situation: &Situation, outbox: &mut Outbox) {
    let mut answers = std::mem::take(&mut outbox.places.answers);
    for (request, advice) in answers.drain(..) {
        let (row, chase) = (request.row, &mut chases[request.row - movers.first_row()]);
        Chaser { row, chase, mover: movers.mover(row), situation, outbox }.take_advice(request.reason, advice);
    }
    outbox.places.answers = answers;
}

impl Chaser<'_> {
    /// One tick of an agent that has no target.
    #[inline]
    fn keep_watch(&mut self, thought: Thought) {
        let (situation, thinks) = (self.situation, thought != Thought::None);
        if self.chase.stance == Stance::Investigating {
            if thinks {
                self.investigate();
            }
            return;
        }
        let is_guard = situation.guards[self.row].has_ward();
        let may_know_of_any =
            || is_guard || !situation.perception.memories(self.row).is_empty() || situation.spotted(self.row).is_some();
        if thinks && self.chase.ignore_until <= situation.clock.tick && may_know_of_any() {
            self.look_for_trouble();
        }
        if is_guard && !self.chase.has_target() && self.chase.stance != Stance::Investigating {
            self.escort();
        }
    }
}
