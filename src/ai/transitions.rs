//! How chases begin and end: the host's orders, and what an agent takes up again afterwards.

use glam::Vec2;

use super::patrol::is_walk_over;
use super::{Ai, Chase, Motive};
use crate::agents::Activity;
use crate::base::math::within_limits;
use crate::events::{EventKind, Events};
use crate::locomotion::Movers;
use crate::orders::{Aftermath, MoveDef, Orders};
use crate::perception::Perception;
use crate::teams::Attitudes;

/// An agent is back at its post within this many cm.
const HOME: f32 = 15.0;

pub(super) fn begin_chase(row: usize, movers: &mut Movers, orders: &mut Orders) {
    orders.suspend(row, movers.body(row).activity);
    movers.set_activity(row, Activity::Chasing);
}

impl Ai {
    /// Orders a chase of the agent in `target`, or of the best hostile that it senses from now on. The agent does not hold.
    #[allow(clippy::too_many_arguments, reason = "it names all that a chaser reads and writes")]
    pub fn order_chase(
        &mut self,
        row: usize,
        target: Option<usize>,
        movers: &mut Movers,
        orders: &mut Orders,
        perception: &Perception,
        attitudes: &Attitudes,
        events: &mut Events,
    ) {
        self.with_chaser(row, movers, orders, perception, attitudes, events, |chaser| {
            if let Some(other) = target {
                let is_repeat = chaser.chase.is_ordered() && chaser.chase.target == chaser.situation.agents.id(other);
                chaser.set_target(other);
                if !is_repeat {
                    chaser.chase.anchor = chaser.mover.body.position;
                    chaser.chase.start_afresh();
                }
            }
            chaser.chase.motive = if target.is_some() { Motive::Order } else { Motive::OwnChoice };
            chaser.chase.hunts = target.is_none();
        });
    }

    /// Says that the chase which the agent was just ordered on is only to clear the way for its move.
    pub fn note_breach(&mut self, row: usize) {
        self.chases.update(row, |chase| chase.motive = Motive::Breach);
    }

    /// Comes before a move order, which ends a chase that the host ordered even if it is a repeat.
    pub fn expect_move(
        &mut self,
        row: usize,
        def: &MoveDef,
        movers: &mut Movers,
        orders: &mut Orders,
        events: &mut Events,
    ) {
        if def.attack {
            self.admit(row);
        }
        let ends_hunt = self.chases[row].hunts && !def.queue;
        if (ends_hunt || self.chases[row].motive == Motive::Order) && movers.body(row).activity == Activity::Chasing {
            self.end_chase(row, 0, movers, orders, events);
        }
        if ends_hunt {
            self.chases.update(row, |chase| chase.hunts = false);
        }
    }

    /// Takes up any move that a chase has suspended, so that another can queue behind it.
    pub fn resume_move(&mut self, row: usize, movers: &mut Movers, orders: &mut Orders, events: &mut Events) {
        if orders.is_suspended(row) {
            self.end_chase(row, 0, movers, orders, events);
        }
    }

    /// Ends any chase, patrol and escort for good. The caller then gives the agent a new activity.
    pub fn cancel(&mut self, row: usize, movers: &Movers, events: &mut Events) {
        self.patrols.leave(row);
        self.guards.take(row);
        self.take_chase(row, movers, events);
    }

    /// Drops any target, and takes up what the chase suspended.
    pub(super) fn end_chase(
        &mut self,
        row: usize,
        ignore_for: u32,
        movers: &mut Movers,
        orders: &mut Orders,
        events: &mut Events,
    ) {
        let chase = self.take_chase(row, movers, events);
        let ignore_until = if ignore_for > 0 { movers.clock.tick.saturating_add(ignore_for) } else { 0 };
        self.chases.update(row, |next| *next = Chase { ignore_until, ..chase.lasting_part() });
        if movers.body(row).activity != Activity::Chasing {
            return;
        }
        movers.mover(row).face(chase.post_facing);
        match chase.resume {
            Activity::Moving => orders.resume(row, chase.resume_goal, movers),
            Activity::Patrolling => {
                movers.set_activity(row, Activity::Patrolling);
                self.patrols.set_out(row, movers);
            }
            Activity::Guarding => {
                movers.set_activity(row, Activity::Guarding);
                movers.mover(row).halt();
            }
            _ => {
                movers.set_activity(row, Activity::Withdrawing);
                movers.mover(row).walk_to(chase.resume_goal, 1.0, 0.0);
            }
        }
    }

    /// Takes the agent's record out, with the events that losing its target raises.
    fn take_chase(&mut self, row: usize, movers: &Movers, events: &mut Events) -> Chase {
        let chase = self.chases.take(row);
        let (tick, pair) = (movers.clock.tick, [movers.agents.id(row), chase.target]);
        if chase.in_range {
            events.report_pair(tick, EventKind::OutOfRange, pair, 0);
        }
        if chase.has_target() {
            events.report_pair(tick, EventKind::ChaseEnded, pair, 0);
        }
        chase
    }

    /// Makes those idle who are back at their posts after a chase.
    pub(super) fn end_withdrawals(&self, movers: &mut Movers, orders: &mut Orders) {
        let mut next = 0;
        while let Some(row) = movers.locomotion.next_reported(next).filter(|&row| row < self.chases.len()) {
            if movers.body(row).activity == Activity::Withdrawing && is_walk_over(row, HOME, movers, orders) {
                let keeps_post = movers.walk(row).way <= HOME || movers.profile(row).def.return_to_goal.enable;
                movers.mover(row).halt();
                movers.set_activity(row, Activity::Idle);
                orders.set_aftermath(row, if keeps_post { Aftermath::Braking } else { Aftermath::Halting });
            }
            next = row + 1;
        }
    }

    /// Moves the post and the leash of an agent along with a teleport.
    pub fn carry_post(&mut self, row: usize, by: Vec2, movers: &mut Movers) {
        match movers.body(row).activity {
            Activity::Withdrawing => {
                let post = within_limits(movers.walk(row).goal + by);
                movers.mover(row).set_post(post);
            }
            Activity::Chasing => self.chases.update(row, |chase| {
                chase.anchor = within_limits(chase.anchor + by);
                if chase.resume == Activity::Idle {
                    chase.resume_goal = within_limits(chase.resume_goal + by);
                }
            }),
            _ => {}
        }
    }
}
