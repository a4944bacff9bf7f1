//! Who thinks on a tick, and how much.
//!
//! In a battle most stand in range, wait their turn, or still have far to go. Those only take a glance now and then, and
//! their [briefs](Brief) tell so. The rest are listed by what they are about, since a CPU guesses well only among agents
//! that do the same.

use super::chases::{Brief, ChaseChunk, news};
use super::{Chase, Motive, Situation, Stance};
use crate::agents::Body;
use crate::base::math::has_bit;
use crate::base::short_list::ShortList;
use crate::exec::{prefetch, staggered, warm};
use crate::teams::Attitude;

/// Rows in one piece of parallel work.
pub const CHUNK: usize = 1024;
/// Seconds between an agent's glances, and how many of them there are to a review. One who fights or waits, with no
/// better kind of target to look out for, skips every other review.
pub const GLANCE_TIME: f32 = 0.2;
const GLANCES_PER_REVIEW: usize = 3;
/// The slot of a target is fetched this many chasers ahead.
const AHEAD: usize = 24;
/// A chunk with more glances than this is in a battle. Most targets then lie within so many chunks of their chasers.
const BUSY: usize = CHUNK / 16;
const CHUNKS_AHEAD: usize = 4;
/// If more than this in a chunk have lost their targets, they take turns to choose new ones. Otherwise a blow that fells a
/// thousand would make one step three times as long.
const MOST_BEREFT: usize = 48;
/// The squared cosine of the angle within which a fighter that stands has no need to turn.
const FACES: f32 = 0.998;
/// For each thought there is a list of those who fight, of those who wait, of those who have lost their target, and of
/// all others.
const POSTURES: usize = 4;
const THOUGHTS: [Thought; 3] = [Thought::None, Thought::Glance, Thought::Review];
const LISTS: usize = POSTURES * THOUGHTS.len();

/// How much an agent thinks on a tick. Agents take turns, so that every tick has the same share.
#[derive(Clone, Copy, PartialEq)]
pub enum Thought {
    /// It keeps up with its target.
    None,
    /// It also checks its way, or looks for a target if it has none.
    Glance,
    /// It also asks whether its target is still the best.
    Review,
}

pub struct Thinker {
    /// In its chunk.
    pub place: usize,
    pub thought: Thought,
}

impl From<u32> for Thinker {
    #[inline(always)]
    fn from(entry: u32) -> Self {
        Self { place: entry as usize % CHUNK, thought: THOUGHTS[entry as usize / (CHUNK * POSTURES)] }
    }
}

/// How far an agent's glance has been seen to.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    NotDue,
    Settled,
    /// It needs the glance only if it [cannot be let be](Situation::can_let_be).
    InDoubt,
}

/// Lists the thinkers of one chunk of rows.
pub struct Agenda<'a> {
    first_row: usize,
    chases: &'a [Chase],
    briefs: &'a [Brief],
    situation: &'a Situation<'a>,
    /// Each is the number of a list, and below that a place in the chunk.
    entries: ShortList<CHUNK>,
    /// By place.
    turns: [Turn; CHUNK],
}

impl<'a> Agenda<'a> {
    /// All thinkers, list after list, each as a [`Thinker`] takes it.
    #[inline(never)]
    pub fn draw_up(first_row: usize, chunk: &'a ChaseChunk, situation: &'a Situation, room: &mut ShortList<CHUNK>) {
        let (chases, briefs) = (chunk.records(), chunk.briefs());
        let mut agenda =
            Self { first_row, chases, briefs, situation, entries: ShortList::new(), turns: [Turn::NotDue; CHUNK] };
        agenda.list_glances(room);
        if room.as_slice().len() + agenda.entries.as_slice().len() > BUSY {
            agenda.warm_up();
        }
        agenda.check_queues(room);
        agenda.list_changes(room);
        agenda.list_guards();
        agenda.check_changes(room);
        room.sort_from::<LISTS>(&agenda.entries, |entry| entry as usize / CHUNK);
    }

    /// Thinkers read bodies all about them, and each of those would be waited for. So those of later rows are read in
    /// order, which is far quicker.
    fn warm_up(&self) {
        let bodies = self.situation.agents.bodies();
        warm(bodies.chunks(CHUNK).nth(self.first_row / CHUNK + CHUNKS_AHEAD).unwrap_or_default());
        warm(self.chases);
    }

    /// Enters those whose turn it is. It leaves those who only have to look whether their queue moves in `queuers`.
    #[inline(always)]
    fn list_glances(&mut self, queuers: &mut ShortList<CHUNK>) {
        let Situation { agents, clock, has_ranks, .. } = self.situation;
        let (period, phase) = (clock.ticks(GLANCE_TIME) as usize, self.first_row + clock.tick as usize);
        let places = (period - 1 - phase % period..self.briefs.len()).step_by(period);
        warm(self.briefs);
        places.clone().for_each(|place| agents.slots().prefetch(self.briefs[place].target.slot()));
        queuers.clear();
        for (place, turn) in places.zip(phase / period..) {
            let brief = &self.briefs[place];
            let is_content = (brief.in_range | (brief.has_target() & !brief.keeps_up)) & !has_ranks;
            let is_review = turn.is_multiple_of(GLANCES_PER_REVIEW) & (turn.is_multiple_of(2) | !is_content);
            let is_plain = !is_review & brief.has_living_target(agents);
            let stands = is_plain & brief.in_range & !matches!(brief.stance, Stance::Jostled | Stance::SteppingIn);
            let queues = is_plain & !brief.in_range & (brief.stance == Stance::Queuing);
            let is_empty = !has_bit(agents.slots().filled_rows(), self.first_row + place);
            let can_skip = is_empty | queues | stands;
            self.turns[place] = if stands { Turn::InDoubt } else { Turn::Settled };
            queuers.push_if(place as u32, queues);
            self.enter(place, if is_review { Thought::Review } else { Thought::Glance }, !can_skip);
        }
    }

    #[inline(always)]
    fn check_queues(&mut self, queuers: &ShortList<CHUNK>) {
        let (situation, agents, chases) = (self.situation, self.situation.agents, self.chases);
        let slot_ahead = |place: u32| chases[place as usize].slot_ahead().unwrap_or(0);
        for [far, near, place] in staggered(queuers.as_slice(), AHEAD / 2) {
            if let Some(&far) = far {
                prefetch(agents.bodies(), self.first_row + far as usize);
                agents.slots().prefetch(slot_ahead(far));
            }
            near.into_iter().for_each(|&near| agents.prefetch_body(slot_ahead(near)));
            let Some(place) = place.map(|&place| place as usize) else { continue };
            let (row, chase) = (self.first_row + place, &chases[place]);
            let has_waited = chase.wait_until <= situation.clock.tick;
            self.enter(place, Thought::Glance, has_waited | situation.has_way_opened(row, chase));
        }
    }

    /// Leaves those in `changed` who may have something to decide before their next glance.
    #[inline(always)]
    fn list_changes(&mut self, changed: &mut ShortList<CHUNK>) {
        let mut watchful = ShortList::<CHUNK>::new();
        for (place, (brief, &turn)) in (0..).zip(self.briefs.iter().zip(&self.turns)) {
            watchful.push_if(place, brief.keeps_up & (turn != Turn::Settled));
        }
        let (agents, places) = (self.situation.agents, watchful.as_slice());
        changed.clear();
        let mut bereft = ShortList::<CHUNK>::new();
        for (index, place) in watchful.rows().enumerate() {
            let later = places[(index + AHEAD).min(places.len() - 1)];
            agents.slots().prefetch(self.briefs[later as usize].target.slot());
            let has_target = agents.slots().has_living(self.briefs[place].target);
            bereft.push_if(place as u32, !has_target);
            changed.push_if(place as u32, has_target & !self.is_calm(place));
        }
        // Turns that went by the order of the rows would favour one side of a fight.
        let turns = bereft.as_slice().len().div_ceil(MOST_BEREFT);
        for (turn, &place) in (self.situation.clock.tick as usize..).zip(bereft.as_slice()) {
            changed.push_if(place, turn.is_multiple_of(turns));
        }
    }

    /// A guard without a target keeps up with its ward.
    #[inline(always)]
    fn list_guards(&mut self) {
        let guards = self.situation.guards.get(self.first_row..).unwrap_or_default();
        for (place, (guard, brief)) in guards.iter().zip(self.briefs).enumerate() {
            // The list may be full of those who are due, and must not be offered any of them again.
            if self.turns[place] == Turn::NotDue {
                self.enter(place, Thought::None, guard.has_ward() & !brief.has_target());
            }
        }
    }

    #[inline(always)]
    fn check_changes(&mut self, changed: &ShortList<CHUNK>) {
        let (situation, briefs) = (self.situation, self.briefs);
        let (first_row, chases) = (self.first_row, self.chases);
        for places in staggered(changed.as_slice(), AHEAD) {
            let [later, place] = places.map(|place| place.map(|&place| place as usize));
            if let Some(later) = later {
                prefetch(chases, later);
                prefetch(situation.agents.bodies(), first_row + later);
                situation.agents.prefetch_body(briefs[later].target.slot());
            }
            let Some(place) = place else { continue };
            let thought = if self.turns[place] == Turn::InDoubt { Thought::Glance } else { Thought::None };
            self.enter(place, thought, !situation.can_let_be(&chases[place], situation.agents.body(first_row + place)));
        }
    }

    /// Whether nothing has happened that a chaser, whose target lives, must know of at once.
    #[inline(always)]
    fn is_calm(&self, place: usize) -> bool {
        let (agents, brief) = (self.situation.agents, &self.briefs[place]);
        let target = agents.row_of_slot(brief.target.slot()).unwrap_or(0);
        let own = if agents.has_moved(self.first_row + place) { news::MOVED } else { news::STOOD };
        let news = own
            | (u8::from(agents.has_moved(target)) * news::TARGET_MOVED)
            | (u8::from(self.turns[place] == Turn::InDoubt) * news::GLANCE_IS_DUE);
        (news & brief.minds == 0) & !self.situation.is_upset
    }

    #[inline(always)]
    fn enter(&mut self, place: usize, thought: Thought, is_wanted: bool) {
        let brief = &self.briefs[place];
        let posture = if brief.in_range { 0 } else { 1 + usize::from(brief.keeps_up) };
        let has_target = brief.has_living_target(self.situation.agents);
        let list = thought as usize * POSTURES + if has_target { posture } else { POSTURES - 1 };
        self.entries.push_if((list * CHUNK + place) as u32, is_wanted);
    }
}

impl Situation<'_> {
    /// Whether a chaser has nothing to decide before its next glance. It takes no branch on the stance.
    #[inline(always)]
    fn can_let_be(&self, chase: &Chase, body: &Body) -> bool {
        let Some(other) = self.agents.living_row(chase.target).map(|row| self.agents.body(row)) else { return false };
        let is_wanted = (chase.motive == Motive::Order)
            | (self.attitudes.of_agent(body.party(), other.party()) == Attitude::Hostile);
        let [own, theirs] = [body, other].map(|body| &self.agents.profiles()[body.profile]);
        let reach = own.ranges[0] + own.def.radius + theirs.def.radius;
        let stands = |body: &Body| (body.velocity.x == 0.0) & (body.velocity.y == 0.0);
        let offset = other.position - body.position;
        let ahead = offset.dot(body.facing);
        let fights_on = chase.in_range
            & (chase.stance != Stance::SteppingIn)
            & stands(body)
            & stands(other)
            & !theirs.def.host_driven
            & (offset.length_squared() <= reach * reach)
            & (ahead * ahead.abs() >= FACES * offset.length_squared());
        is_wanted & (fights_on | (!chase.in_range & (chase.stance == Stance::Steady)))
    }
}
