//! Who stands right in a chaser's way.

use super::{Adviser, Reason, Request};
use crate::agents::{Activity, Gap};
use crate::ai::Stance;
use crate::base::math::{length, max, min};
use crate::spatial::mask;

/// Somebody is in the way within this gap, in radii. A shooter that walks up calls on others from farther off.
const REACH: f32 = 1.5;
const CALL_REACH: f32 = 3.0;
/// At the end of a route that falls short, it looks so many radii round for a friend who is in range.
const FIGHTER_REACH: f32 = 12.0;
/// The cosine of the greatest angle at which he is still ahead.
const AHEAD: f32 = 0.5;
/// Bodies of more than so many times its radius are looked for only if they are its target.
pub const LARGEST: f32 = 2.5;

#[derive(Default)]
pub struct Ahead {
    /// The row of the one who is most in the way.
    pub nearest: Option<usize>,
    /// Whether any of them was called on to step in.
    pub has_called: bool,
    /// Whether the nearest is in range of his target, and cannot step in.
    pub is_packed: bool,
}

impl Adviser<'_> {
    /// Adds the shooters in the way who could step in to `calls`.
    pub(super) fn look_ahead(&self, request: &Request, calls: &mut Vec<usize>) -> Ahead {
        let (agents, row) = (self.situation.agents, request.row);
        let (position, profile) = (agents.body(row).position, agents.profile(row));
        let radius = profile.def.radius;
        let reach = radius * if request.reason == Reason::NearsFiringLine { CALL_REACH } else { REACH };
        let half_depth = 0.5 * (reach + (1.0 + LARGEST) * radius);
        let centre = position + request.heading * half_depth;
        let makes_calls = self.situation.is_ranged(row, self.situation.range(row, request.target));

        let (mut ahead, mut nearest) = (Ahead::default(), None);
        self.tree.each_troop_in_box(centre - half_depth, centre + half_depth, |troop| {
            let theirs = &agents.profiles()[troop.badge.profile()];
            if troop.badge.is_dying() || theirs.is_building() || !profile.collides_with(theirs) {
                return;
            }
            for (other, at) in troop.members() {
                let (along, distance) = ((at - position).dot(request.heading), length(at - position));
                let gap = distance - theirs.def.radius - radius;
                if (along < AHEAD * distance) | (gap > reach) | (other == row) {
                    continue;
                }
                if makes_calls && self.can_step_in(row, other) {
                    calls.push(other);
                    ahead.has_called = true;
                }
                let alignment = min(along / max(distance, 1e-6), 1.0);
                let key = (max(gap + 2.0 * radius * (1.0 - alignment), 0.0).to_bits(), other);
                nearest = Some(nearest.map_or(key, |nearest| key.min(nearest)));
            }
        });
        ahead.nearest = nearest.map(|(_, other)| other);
        ahead.is_packed = ahead.nearest.is_some_and(|other| self.is_fighting(other) && !self.can_step_in(row, other));
        ahead
    }

    /// Whether a friend nearby, who does not shoot from much farther, has got into range. If none has, there is no place
    /// to wait for.
    pub(super) fn has_fighter_near(&self, request: &Request) -> bool {
        let (situation, row) = (self.situation, request.row);
        let (position, range) = (situation.agents.body(row).position, situation.range(row, request.target));
        let reach = FIGHTER_REACH * situation.agents.profile(row).def.radius;
        self.tree.any_in_box(position - reach, position + reach, mask::EVERYBODY, |other| {
            self.is_fighting(other)
                && self.is_fighting_friend(row, other)
                && !situation.outranges(situation.agents.profile(other), range)
        })
    }

    /// The friend behind whom a chaser has queued, if he is in its way as before. That spares it a look at all others.
    pub(super) fn still_queues_behind(&self, request: &Request) -> Option<usize> {
        let (agents, chase) = (self.situation.agents, &self.chases[request.row]);
        let has_queued = request.reason == Reason::HasWaited && chase.stance == Stance::Queuing;
        let friend = agents.row_of_slot(chase.slot_ahead().filter(|_| has_queued)?)?;
        let is_in_way = |gap: Gap| {
            gap.width <= self.situation.gap_in_queue(request.row, chase) && gap.toward.dot(request.heading) >= AHEAD
        };
        let is_there = agents.body(friend).is_living() && is_in_way(agents.gap(request.row, friend));
        (is_there && self.is_queue(request, friend)).then_some(friend)
    }

    /// Whether the agent in `other` has a body that the agent in `row` cannot walk through.
    pub(super) fn is_solid(&self, row: usize, other: usize) -> bool {
        let (agents, profile) = (self.situation.agents, self.situation.agents.profile(other));
        agents.body(other).is_living() && !profile.is_building() && agents.profile(row).collides_with(profile)
    }

    fn can_step_in(&self, row: usize, other: usize) -> bool {
        let (situation, brief) = (self.situation, self.chases.brief(other));
        let has_room = || {
            let target = situation.agents.row(self.chases[other].target);
            target.is_some_and(|target| situation.has_room_to_step_in(other, target))
        };
        // One who is already stepping in will itself notice when there is no more room.
        self.is_fighting(other)
            && brief.stance != Stance::Packed
            && self.is_fighting_friend(row, other)
            && (brief.stance == Stance::SteppingIn || has_room())
    }

    fn is_fighting_friend(&self, row: usize, other: usize) -> bool {
        let [own, body] = [row, other].map(|row| self.situation.agents.body(row));
        body.activity == Activity::Chasing && !self.situation.attitudes.agents_block(own.party(), body.party())
    }

    /// Whether the agent in `other` wants the same kind of place, and so searches on behalf of those behind it.
    pub(super) fn is_queue(&self, request: &Request, other: usize) -> bool {
        let (own, chase) = (&self.chases[request.row], &self.chases[other]);
        let is_out_of_range = chase.has_target() && !chase.in_range;
        let has_like_goal = chase.target == own.target || !(own.is_ordered() || chase.is_ordered());
        let (situation, range) = (self.situation, self.situation.range(request.row, request.target));
        is_out_of_range
            && has_like_goal
            && self.is_fighting_friend(request.row, other)
            && !situation.outranges(situation.agents.profile(other), range)
    }
}
