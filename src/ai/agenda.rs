//! Who thinks on a tick, and how much.
//!
//! In a battle most stand in range, wait their turn, or still have far to go. Those only take a glance now and then.
//! The rest are listed by what they are about, since a CPU guesses well only among agents that do the same.

use glam::Vec2;

use super::places::Footing;
use super::{Chase, Situation, Stance};
use crate::agents::Body;
use crate::base::short_list::ShortList;
use crate::exec::prefetch;
use crate::teams::Attitude;

/// Rows in one piece of parallel work.
pub const CHUNK: usize = 1024;
/// Seconds between an agent's glances, and how many of them there are to a review. One who fights or waits, with no
/// better kind of target to look out for, skips every other review.
pub const GLANCE_TIME: f32 = 0.2;
const GLANCES_PER_REVIEW: usize = 3;
/// The row of a target is fetched this many rows ahead.
const AHEAD: usize = 16;
/// For each thought there is a list of those who fight, of those who wait, and of all others.
const POSTURES: usize = 3;
const THOUGHTS: [Thought; 3] = [Thought::None, Thought::Glance, Thought::Review];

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

/// The thinkers of one chunk of rows.
pub struct Agenda {
    lists: [[ShortList<CHUNK>; POSTURES]; THOUGHTS.len()],
}

impl Agenda {
    /// Looks at the `chases` of the rows from `first` on, and notes their `footings` on the way.
    #[inline(always)]
    pub fn new(first: usize, chases: &[Chase], footings: &mut [Footing], situation: &Situation) -> Self {
        let mut agenda = Self { lists: [const { [const { ShortList::new() }; POSTURES] }; THOUGHTS.len()] };
        let (bodies, mut watchful) = (&situation.agents.bodies()[first..], ShortList::<CHUNK>::new());
        for (place, ((chase, body), footing)) in chases.iter().zip(bodies).zip(footings).enumerate() {
            prefetch(chases, place + 2 * AHEAD);
            prefetch(bodies, place + 2 * AHEAD);
            *footing = Footing::of(body, chase);
            // One who waits for a place has no hurry, and learns of its target's fate at its next glance.
            let keeps_up = chase.has_target() & (chase.in_range | !chase.is_waiting());
            watchful.push_if(place as u32, keeps_up | situation.guards[first + place].has_ward());
        }
        let period = situation.clock.ticks(GLANCE_TIME) as usize;
        let mut has_turn = [false; CHUNK];
        let phase = first + situation.clock.tick as usize;
        for place in (period - 1 - phase % period..chases.len()).step_by(period) {
            has_turn[place] = true;
            let (chase, body) = (&chases[place], &bodies[place]);
            let is_content = (chase.in_range | chase.is_waiting()) & !situation.has_ranks;
            let turn = (phase + place) / period;
            let is_review = turn.is_multiple_of(GLANCES_PER_REVIEW) & (turn.is_multiple_of(2) | !is_content);
            let is_settled = chase.in_range & (chase.stance != Stance::Jostled) & !is_review;
            let can_skip = !body.exists() || (is_settled && situation.can_let_be(chase, body));
            agenda.enter(place, chase, if is_review { Thought::Review } else { Thought::Glance }, !can_skip);
        }
        let target_of = |index: usize| watchful.as_slice().get(index).map(|&place| chases[place as usize].target);
        for (index, place) in watchful.rows().enumerate() {
            target_of(index + AHEAD).into_iter().for_each(|later| situation.agents.prefetch_row(later));
            let can_skip = has_turn[place] | situation.can_let_be(&chases[place], &bodies[place]);
            agenda.enter(place, &chases[place], Thought::None, !can_skip);
        }
        agenda
    }

    #[inline(always)]
    fn enter(&mut self, place: usize, chase: &Chase, thought: Thought, is_wanted: bool) {
        let posture = if chase.in_range { 0 } else { 2 - usize::from(chase.is_waiting()) };
        self.lists[thought as usize][posture].push_if(place as u32, is_wanted);
    }

    /// All thinkers, list after list, each as a [`Thinker`] takes it.
    pub fn in_order<'a>(&self, room: &'a mut ShortList<CHUNK>) -> &'a [u32] {
        for (thought, lists) in self.lists.iter().enumerate() {
            let places = lists.iter().flat_map(ShortList::rows);
            places.for_each(|place| room.push_if((thought * CHUNK + place) as u32, true));
        }
        room.as_slice()
    }
}

pub struct Thinker {
    /// In its chunk.
    pub place: usize,
    pub thought: Thought,
}

impl From<u32> for Thinker {
    #[inline(always)]
    fn from(entry: u32) -> Self {
        Self { place: entry as usize % CHUNK, thought: THOUGHTS[entry as usize / CHUNK] }
    }
}

impl Situation<'_> {
    /// Whether a chaser has nothing to decide before its next glance. It takes no branch on the stance.
    #[inline(always)]
    fn can_let_be(&self, chase: &Chase, body: &Body) -> bool {
        let Some(other) = self.agents.living_row(chase.target).map(|row| self.agents.body(row)) else { return false };
        let is_wanted = chase.is_ordered | (self.attitudes.of_agent(body.party(), other.party()) == Attitude::Hostile);
        let [own, theirs] = [body, other].map(|body| &self.agents.profiles()[body.profile]);
        let reach = own.ranges[0] + own.def.radius + theirs.def.radius;
        let stands = |body: &Body| (body.velocity.x == 0.0) & (body.velocity.y == 0.0);
        let fights_on = (chase.stance != Stance::SteppingIn)
            & stands(body)
            & stands(other)
            & !theirs.def.host_driven
            & (Vec2::distance_squared(body.position, other.position) <= reach * reach);
        let walks_on = (chase.stance == Stance::Closing) & (self.clock.tick < chase.wait_until);
        is_wanted & ((chase.in_range & fights_on) | (!chase.in_range & (chase.is_waiting() | walks_on)))
    }
}
