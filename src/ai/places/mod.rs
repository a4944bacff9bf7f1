//! How attackers share the ground round their targets.
//!
//! A chaser that is held up cannot read the others while they all think, so it leaves a [`Request`]. A second parallel pass
//! answers those from the state that the first has left, and a third lets each chaser take its [`Advice`].
//!
//! Most answers need only a look at who stands ahead: a shooter there is called on to step in, and behind a friend who waits
//! the chaser queues. So only the rank behind the fighters [searches](search) for a free place.

mod board;
mod claims;
mod look_ahead;
mod search;
mod sheet;
mod sketch;

use glam::Vec2;

pub use self::claims::{Claim, Claims};
use super::{Chaser, Chases, Situation, Stance};
use crate::base::math::{has_bit, length};
use crate::base::memory::held;
use crate::exec::prefetch;
use crate::locomotion::Deference;
use crate::spatial::Tree;

/// The least seconds for which a shooter steps in after a call, and those after which a flanker checks its place.
const STEP_TIME: f32 = 0.25;
const FLANK_TIME: f32 = 0.8;
/// The least seconds for which a chaser waits in the second rank, and behind that. It may be half as much again.
const WAIT_TIME: f32 = 0.8;
const QUEUE_TIME: f32 = 2.0;
/// After so many setbacks it tries no more tight places, and each further one doubles its wait, up to the most.
const SQUEEZES: u8 = 2;
const MOST_SETBACKS: u8 = 4;
/// After so many searches in vain it waits twice as long. The place of the one ahead it still takes at once.
const EAGER_SEARCHES: u8 = 3;

/// Why a chaser asks.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// It shoots, and may have to get others to step in.
    NearsFiringLine,
    IsHeldUp,
    HasWaited,
    /// It is on its way to a place, which may have been taken.
    IsUnderWay,
    /// It is as near to its target as a route leads, and has no shot.
    HasNoRoute,
}

#[derive(Clone, Copy)]
pub struct Request {
    pub row: usize,
    /// The row of its target.
    pub target: usize,
    pub reason: Reason,
    /// The direction in which it wants to go.
    pub heading: Vec2,
}

#[derive(Clone, Copy)]
pub enum Advice {
    /// Make straight for the target.
    Close,
    /// Go to a free place, by way of a bend.
    Flank {
        place: Vec2,
        bend: Vec2,
    },
    /// There is no place. The agent in this row, if any, is in the way.
    Wait(Option<usize>),
    /// Stand behind the friend in this row, who wants in too.
    Queue(usize),
    /// There is no room to step in any farther.
    Stay,
    GiveUp,
}

/// A chaser has stopped before a friend in the row `other`, who faces it.
pub struct Holdup {
    pub row: usize,
    pub heading: Vec2,
    pub other: usize,
}

/// What one chunk of rows asks and is told in a step.
#[derive(Default)]
pub struct Requests {
    pub requests: Vec<Request>,
    pub claims: Vec<Claim>,
    pub answers: Vec<(Request, Advice)>,
    pub holdups: Vec<Holdup>,
    /// The rows of the shooters who should step in.
    calls: Vec<usize>,
}

/// All that an answer depends on.
pub(super) struct Adviser<'a> {
    pub situation: &'a Situation<'a>,
    pub chases: &'a Chases,
    /// A bit for each row that has its target in range.
    pub fighting: &'a [u64],
    pub tree: &'a Tree,
    pub claims: &'a Claims,
}

impl Requests {
    pub(super) fn answer(&mut self, adviser: &Adviser) {
        let agents = adviser.situation.agents;
        for request in &self.requests {
            prefetch(adviser.chases, request.row);
            [request.row, request.target].into_iter().for_each(|row| prefetch(agents.bodies(), row));
        }
        let slots_ahead = || self.requests.iter().filter_map(|request| adviser.chases[request.row].slot_ahead());
        slots_ahead().for_each(|slot| agents.slots().prefetch(slot));
        for row in slots_ahead().filter_map(|slot| agents.row_of_slot(slot)) {
            prefetch(agents.bodies(), row);
            prefetch(adviser.chases, row);
        }
        for request in self.requests.drain(..) {
            let Some(advice) = adviser.advise(&request, &mut self.calls) else { continue };
            self.holdups.extend(adviser.holdup(&request, advice));
            self.answers.push((request, advice));
        }
    }

    /// Makes the shooters step in who were called on. Their order makes no difference.
    pub(super) fn call_in(&mut self, chases: &mut Chases, situation: &Situation) {
        for row in self.calls.drain(..) {
            if chases.brief(row).stance != Stance::Packed {
                chases.update(row, |chase| chase.take(Stance::SteppingIn, situation.after(STEP_TIME)));
            }
        }
    }

    pub fn memory(&self) -> usize {
        held(&self.requests) + held(&self.claims) + held(&self.answers) + held(&self.holdups) + held(&self.calls)
    }
}

impl Adviser<'_> {
    /// Two who face each other between walls may have to take turns.
    fn holdup(&self, &Request { row, heading, .. }: &Request, advice: Advice) -> Option<Holdup> {
        let (Advice::Wait(Some(other)) | Advice::Queue(other)) = advice else { return None };
        let is_facing = || self.situation.agents.body(other).facing.dot(heading) < 0.0;
        let may_be_a_meeting = !self.situation.terrain.is_open() && is_facing();
        (may_be_a_meeting && !self.situation.is_hostile(row, other)).then_some(Holdup { row, heading, other })
    }

    #[inline(always)]
    fn is_fighting(&self, row: usize) -> bool {
        has_bit(self.fighting, row)
    }

    fn advise(&self, request: &Request, calls: &mut Vec<usize>) -> Option<Advice> {
        let chase = &self.chases[request.row];
        match request.reason {
            Reason::IsUnderWay => return Some(self.review_place(request).unwrap_or(Advice::Close)),
            Reason::HasWaited if !self.situation.can_walk_straight(request.row, request.target) => {
                return Some(Advice::Close);
            }
            _ => {}
        }
        if let Some(friend) = self.still_queues_behind(request) {
            return Some(self.find_way_round(request).unwrap_or(Advice::Queue(friend)));
        }
        let ahead = self.look_ahead(request, calls);
        let is_flanking = chase.stance == Stance::Flanking;
        Some(match (request.reason, ahead.nearest) {
            (Reason::NearsFiringLine, _) if chase.in_range && ahead.is_packed => Advice::Stay,
            (Reason::NearsFiringLine, _) => return None,
            (Reason::HasNoRoute, nearest) if nearest.is_none() || !self.has_fighter_near(request) => {
                self.find_any_place(request).unwrap_or(Advice::GiveUp)
            }
            _ if ahead.has_called && !ahead.is_packed && chase.setbacks < MOST_SETBACKS => Advice::Close,
            (Reason::HasWaited, None) => Advice::Close,
            (_, nearest) if is_flanking && chase.setbacks > 1 => Advice::Wait(nearest),
            (_, Some(friend)) if !is_flanking && self.is_queue(request, friend) => {
                self.find_way_round(request).unwrap_or(Advice::Queue(friend))
            }
            (_, nearest) => self.find_place(request).unwrap_or(Advice::Wait(nearest)),
        })
    }
}

impl Chaser<'_> {
    pub(super) fn take_advice(&mut self, reason: Reason, advice: Advice) {
        let was_flanking = self.chase.stance == Stance::Flanking;
        if reason == Reason::IsHeldUp && (was_flanking || matches!(advice, Advice::Close)) {
            self.chase.setbacks = self.chase.setbacks.saturating_add(1).min(MOST_SETBACKS);
        }
        match advice {
            Advice::Close => {
                self.chase.take(Stance::Closing, 0);
                self.mover.restart_progress();
            }
            Advice::Flank { place, bend } => self.head_for(place, bend),
            Advice::Wait(ahead) => {
                self.chase.searches = self.chase.searches.wrapping_add(1);
                let is_resigned = self.chase.searches > EAGER_SEARCHES;
                let doublings =
                    if was_flanking { self.chase.setbacks.saturating_sub(SQUEEZES) } else { is_resigned.into() };
                self.stand_behind(ahead, Stance::Waiting, WAIT_TIME * f32::from(1u8 << doublings));
            }
            Advice::Queue(ahead) => self.stand_behind(Some(ahead), Stance::Queuing, QUEUE_TIME),
            Advice::Stay => self.chase.take(Stance::Packed, 0),
            Advice::GiveUp => self.give_up_unreachable(),
        }
    }

    fn head_for(&mut self, place: Vec2, bend: Vec2) {
        self.chase.take(Stance::Flanking, self.situation.after(FLANK_TIME));
        self.chase.place = place;
        self.mover.walk_to(bend, self.mover.profile.def.chase.speed_mult, length(place - bend));
        self.mover.defer(Deference::ToOrders);
    }

    fn stand_behind(&mut self, ahead: Option<usize>, stance: Stance, seconds: f32) {
        let (agents, tick) = (self.situation.agents, self.situation.clock.tick);
        self.chase.take(stance, self.situation.after(seconds * (1.0 + 0.5 * agents.roll(self.row, tick.into()))));
        self.chase.ahead = ahead.map_or(0, |ahead| agents.id(ahead).slot() as u32 + 1);
        self.mover.halt();
        self.mover.defer(Deference::ToFlankers);
    }
}
