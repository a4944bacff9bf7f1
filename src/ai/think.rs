//! The parallel pass in which agents choose targets and close in, and the serial one that commits what they decide.

use super::agenda::{Agenda, CHUNK, Thinker, Thought};
use super::approach::Quarry;
use super::chases::ChaseChunk;
use super::places::{Adviser, Claim, Holdup, Reason, Request, Requests};
use super::{Ai, Chase, Intelligence, Situation, Stance};
use crate::base::memory::{held, scratch};
use crate::base::short_list::ShortList;
use crate::events::{EventKind, Events, Packed};
use crate::exec::{Executor, prefetch, staggered};
use crate::locomotion::{Mover, MoverChunk, Movers, Supervisor};
use crate::orders::Orders;
use crate::perception::Perception;
use crate::spatial::Index;
use crate::teams::Attitudes;

/// The walk and the outlook of a thinker are fetched this many thinkers ahead.
const AHEAD: usize = 5;

/// Some rows, for one task of the parallel pass.
struct Chunk<'a> {
    chases: ChaseChunk<'a>,
    /// A bit for each row that has its target in range, to be filled in.
    fighting: &'a mut [u64],
    movers: MoverChunk<'a>,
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
            has_ranks: $movers.agents.profiles().has_ranks(),
            is_upset: $perception.was_alerted(),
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
        let fighting = scratch(&mut self.fighting, chases.len().div_ceil(64), chases.len().div_ceil(64));
        let records = chases.chunks(CHUNK).zip(fighting.chunks_mut(CHUNK / 64));
        let chunks = records.zip(movers.locomotion.mover_chunks(agents, CHUNK, clock));
        exec.parallel_for(chunks.zip(&mut *outboxes), |(((chases, fighting), movers), outbox)| {
            think_in_chunk(Chunk { chases, fighting, movers }, situation, outbox);
        });

        if outboxes.iter().any(|outbox| !outbox.places.requests.is_empty()) {
            self.claims.collect(outboxes.iter().map(|outbox| &outbox.places));
            let adviser =
                Adviser { situation, chases, fighting, tree: index.current(agents, exec), claims: &self.claims };
            exec.parallel_for(outboxes.iter_mut(), |outbox| outbox.places.answer(&adviser));
            let chunks = chases.chunks(CHUNK).zip(movers.locomotion.mover_chunks(agents, CHUNK, clock));
            exec.parallel_for(chunks.zip(&mut *outboxes), |((chases, movers), outbox)| {
                take_advice_in_chunk(chases, movers, situation, outbox);
            });
            outboxes.iter_mut().for_each(|outbox| outbox.places.call_in(chases, situation));
        }

        for Holdup { row, heading, other } in self.outboxes.iter_mut().flat_map(|it| it.places.holdups.drain(..)) {
            orders.notice_holdup(row, heading, other, movers, attitudes);
        }
        (0..self.outboxes.len()).for_each(|chunk| self.commit(chunk, movers, orders, events));
        self.end_withdrawals(movers, orders);
        self.patrols.advance(movers, orders, events);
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
        self.chases
            .update(row, |chase| act(&mut Chaser { row, chase, mover, situation, outbox: &mut self.outboxes[0] }));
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

fn think_in_chunk(mut chunk: Chunk, situation: &Situation, outbox: &mut Outbox) {
    let mut agenda = ShortList::new();
    Agenda::draw_up(chunk.movers.first_row(), &chunk.chases, situation, &mut agenda);
    outbox.places.claims.clear();
    // The way to a thinker's memories has two cache misses, so later ones are each one step along it.
    for [later, next, thinker] in staggered(agenda.as_slice(), AHEAD) {
        later.into_iter().for_each(|&later| chunk.prefetch_records(later.into(), situation));
        next.into_iter().for_each(|&next| chunk.prefetch_memories(next.into(), situation));
        thinker.into_iter().for_each(|&thinker| chunk.think(thinker.into(), situation, outbox));
    }
    for (word, briefs) in chunk.fighting.iter_mut().zip(chunk.chases.briefs().chunks(64)) {
        *word = briefs.iter().rfold(0, |word, brief| word << 1 | u64::from(brief.in_range));
    }
}

impl Chunk<'_> {
    #[inline(always)]
    fn prefetch_records(&self, Thinker { place, thought }: Thinker, situation: &Situation) {
        let (row, brief) = (self.movers.first_row() + place, &self.chases.briefs()[place]);
        prefetch(self.chases.records(), place);
        prefetch(situation.agents.bodies(), row);
        situation.agents.prefetch_body(brief.target.slot());
        self.movers.prefetch(row);
        if brief.keeps_up && (!brief.in_range || brief.stance == Stance::SteppingIn) {
            self.movers.prefetch_course(row);
        }
        if (thought == Thought::Review || !brief.has_living_target(situation.agents))
            && situation.perception.sees_any(row)
        {
            situation.perception.prefetch_outlook(row);
            situation.orders.prefetch(row);
        }
    }

    /// Only one who needs a new target, and does not queue, is sure to read them.
    #[inline(always)]
    fn prefetch_memories(&self, Thinker { place, .. }: Thinker, situation: &Situation) {
        let (row, brief) = (self.movers.first_row() + place, &self.chases.briefs()[place]);
        situation.agents.slots().prefetch(self.chases.records()[place].slot_ahead().unwrap_or(0));
        if !brief.has_living_target(situation.agents) && situation.perception.sees_any(row) {
            match brief.stance {
                Stance::Queuing => {
                    situation.agents.slots().prefetch(situation.perception.outlook(row).nearest_id.slot())
                }
                _ => situation.perception.prefetch_current(row),
            }
        }
    }

    #[inline(always)]
    fn think(&mut self, Thinker { place, thought }: Thinker, situation: &Situation, outbox: &mut Outbox) {
        let row = self.movers.first_row() + place;
        self.chases.update(place, |chase| {
            Chaser { row, chase, mover: self.movers.mover(row), situation, outbox }.think(thought);
            if chase.stance == Stance::Flanking && chase.has_target() {
                outbox.places.claims.push(Claim::new(row, chase.place, situation.agents));
            }
        });
    }
}

fn take_advice_in_chunk(mut chases: ChaseChunk, mut movers: MoverChunk, situation: &Situation, outbox: &mut Outbox) {
    let mut answers = std::mem::take(&mut outbox.places.answers);
    for (Request { row, .. }, _) in &answers {
        prefetch(chases.records(), row % CHUNK);
        prefetch(situation.agents.bodies(), *row);
        situation.agents.prefetch_random(*row);
        movers.prefetch(*row);
        movers.prefetch_course(*row);
    }
    for (Request { row, reason, .. }, advice) in answers.drain(..) {
        chases.update(row % CHUNK, |chase| {
            Chaser { row, chase, mover: movers.mover(row), situation, outbox }.take_advice(reason, advice);
        });
    }
    outbox.places.answers = answers;
}

impl Chaser<'_> {
    #[inline(always)]
    fn think(&mut self, thought: Thought) {
        if self.chase.has_target() {
            self.keep_after(thought);
        } else if self.mover.body.is_living() {
            self.keep_watch(thought);
        }
    }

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
        let may_know_of_any = || is_guard || self.may_sense_any() || situation.spotted(self.row).is_some();
        if thinks && self.chase.ignore_until <= situation.clock.tick && may_know_of_any() {
            self.look_for_trouble();
        }
        if is_guard && !self.chase.has_target() && self.chase.stance != Stance::Investigating {
            self.escort();
        }
    }
}
