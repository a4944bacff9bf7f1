//! Idle agents and their posts: settling after a move, and what starts and ends a return to goal.

use glam::Vec2;

use super::post::Post;
use super::returning::{Return, Surroundings, Transition};
use super::{Aftermath, Orders, report};
use crate::agents::Activity;
use crate::base::math::{length, within_limits};
use crate::events::{EventKind, Events};
use crate::locomotion::Movers;
use crate::spatial::Index;

/// Seconds after a group's last arrival during which its members still step back onto their goals.
const SETTLE_TIME: u32 = 5;
/// Seconds without progress after which a comrade is no longer let pass.
const PASSING_TIME: u32 = 2;
/// Seconds after an arrival in a pack during which the posts of its members follow them.
const PACK_TIME: u32 = 2;

impl Orders {
    pub(super) fn attend_idle(&mut self, row: usize, movers: &mut Movers, index: &mut Index, events: &mut Events) {
        if self.assignments[row].aftermath == Aftermath::Settling && self.settle(row, movers) {
            return movers.mover(row).keep_watching();
        }
        let may_return = movers.profile(row).def.return_to_goal.enable;
        self.drag_post(row, may_return, movers);
        if may_return && self.advance_return(row, movers, index, events) {
            movers.mover(row).keep_watching();
        }
    }

    /// Moves the post along with the agent, where it should not stay behind.
    fn drag_post(&mut self, row: usize, may_return: bool, movers: &mut Movers) {
        let clock = movers.clock;
        let is_pack_open = self.order_of(row).is_some_and(|it| clock.since(it.finish_tick) <= PACK_TIME * clock.rate);
        if self.assignments[row].aftermath == Aftermath::Packing && !is_pack_open {
            self.assignments[row].aftermath = Aftermath::Packed;
        }
        let (aftermath, mut mover) = (self.assignments[row].aftermath, movers.mover(row));
        let follows = match aftermath {
            Aftermath::Packing | Aftermath::Halting => true,
            Aftermath::Settling | Aftermath::Braking => false,
            Aftermath::None | Aftermath::Packed => mover.walk().is_stirred && !may_return,
        };
        if follows {
            mover.post_here();
        }
        if matches!(aftermath, Aftermath::Halting | Aftermath::Braking) && mover.body.velocity == Vec2::ZERO {
            self.assignments[row].aftermath = Aftermath::None;
        }
    }

    /// Keeps an agent on its own goal while its group comes in. Returns whether it is stepping back.
    fn settle(&mut self, row: usize, movers: &mut Movers) -> bool {
        let (body, walk, clock) = (*movers.body(row), *movers.walk(row), movers.clock);
        let has_given_way = std::mem::take(&mut self.assignments[row].is_giving_way);
        let order = &self.orders[self.assignments[row].order];
        let is_open = order.walking > 0 || clock.since(order.finish_tick) <= SETTLE_TIME * clock.rate;
        let is_on_goal = length(walk.goal - body.position) <= order.acceptance();
        if is_open && !is_on_goal && self.should_let_pass(row, movers) {
            movers.mover(row).halt();
            self.assignments[row].is_giving_way = true;
            return true;
        }
        if walk.is_walking {
            // The way may well clear once the rest of the group is in.
            let patience = match is_open {
                true if order.walking > 0 => 3 * SETTLE_TIME,
                true => SETTLE_TIME,
                false => 1,
            };
            if is_on_goal || clock.since(walk.progress_tick) > patience * clock.rate {
                movers.mover(row).halt();
                self.set_aftermath(row, if is_on_goal { Aftermath::Settling } else { Aftermath::None });
            }
            return true;
        }
        let is_comrade = |other: usize| self.assignments[other].order == self.assignments[row].order;
        let is_own_doing =
            || has_given_way || body.velocity != Vec2::ZERO || movers.locomotion.contacts(row).any(is_comrade);
        if is_open && !is_on_goal && is_own_doing() {
            movers.mover(row).walk_to(walk.goal, 1.0, 0.0);
            return true;
        }
        self.set_aftermath(row, if is_open && is_on_goal { Aftermath::Settling } else { Aftermath::None });
        false
    }

    /// Whether a comrade in touch is on its way to a farther goal. Pushing back at it would keep both from theirs.
    fn should_let_pass(&self, row: usize, movers: &Movers) -> bool {
        let way = |row: usize| length(movers.walk(row).goal - movers.body(row).position);
        let radius = |row: usize| movers.profile(row).def.radius;
        movers.locomotion.contacts(row).any(|other| {
            let walk = movers.walk(other);
            self.assignments[other].order == self.assignments[row].order
                && walk.is_walking
                && way(other) > way(row) + radius(row)
                && movers.clock.since(walk.progress_tick) < PASSING_TIME * movers.clock.rate
                && length(walk.goal - movers.walk(row).goal) > radius(row) + radius(other)
        })
    }

    /// Returns whether the return needs the next tick too.
    fn advance_return(&mut self, row: usize, movers: &mut Movers, index: &mut Index, events: &mut Events) -> bool {
        let (def, clock) = (movers.profile(row).def.return_to_goal, movers.clock);
        let mut post = Post { row, movers, index };
        let transition = self.returns[row].advance(&def, clock, &mut post);
        // One that is walled off keeps its route, which will tell when a way opens.
        let pace = if post.is_cut_off() { 0.0 } else { def.move_speed_mult };
        let machine = self.returns[row];
        if let Some(transition) = transition {
            self.follow_transition(row, transition, movers, events);
        }
        let mut mover = movers.mover(row);
        match (machine.wants_to_walk(), mover.walk().is_walking) {
            (true, false) => mover.walk_to(mover.walk().goal, pace, -0.9 * def.acceptance_radius),
            (true, true) => mover.set_pace(pace),
            (false, true) => mover.halt(),
            (false, false) => {}
        }
        transition.is_some() || !machine.is_at_rest()
    }

    fn follow_transition(&mut self, row: usize, transition: Transition, movers: &mut Movers, events: &mut Events) {
        let (activity, event) = match transition {
            Transition::Started => (Activity::Returning, EventKind::ReturnStarted),
            Transition::Finished => (Activity::Idle, EventKind::ReturnFinished),
            Transition::Failed => (Activity::Idle, EventKind::ReturnFailed),
            Transition::Reanchored => return movers.mover(row).post_here(),
        };
        movers.set_activity(row, activity);
        report(row, event, movers, events);
        if transition == Transition::Failed && movers.profile(row).def.return_to_goal.disable_on_timeout {
            let mut def = movers.agents.def(row);
            def.return_to_goal.enable = false;
            movers.agents.set_def(row, &def, movers.clock.dt);
            self.switch_return(row, movers);
        }
    }

    /// Makes room for the return of an agent whose settings allow one, so that no step has to.
    pub fn admit(&mut self, row: usize, movers: &Movers) {
        if movers.profile(row).def.return_to_goal.enable {
            self.returns.extend_to(row + 1);
        }
    }

    /// Follows a change of the `enable` setting. Either way, an idle agent's post is now where it stands.
    pub fn switch_return(&mut self, row: usize, movers: &mut Movers) {
        if !movers.profile(row).def.return_to_goal.enable {
            self.returns.records_mut().get_mut(row).into_iter().for_each(Return::disable);
        }
        if matches!(movers.body(row).activity, Activity::Idle | Activity::Returning) {
            movers.set_activity(row, Activity::Idle);
            movers.mover(row).halt();
            movers.mover(row).post_here();
            if self.assignments[row].aftermath == Aftermath::Settling {
                self.assignments[row].aftermath = Aftermath::None;
            }
        }
    }

    /// Moves the post of an agent that has no move along with a teleport to `to`.
    pub fn carry_post(&mut self, row: usize, to: Vec2, movers: &mut Movers) {
        let mut mover = movers.mover(row);
        let to_post = mover.walk().goal - mover.body.position;
        mover.set_post(if mover.profile.def.return_to_goal.enable { within_limits(to + to_post) } else { to });
        mover.forget_route();
        self.leave_group(row, movers);
    }

    /// An idle agent that the host moves no longer settles with its group, and its last order can be given anew.
    pub fn leave_group(&mut self, row: usize, movers: &mut Movers) {
        let assignment = self.assignments.take(row);
        if assignment.aftermath == Aftermath::Settling {
            movers.mover(row).halt();
        }
        self.release(assignment.order);
    }
}
