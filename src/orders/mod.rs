//! What the host tells agents to do: moves with their waypoints and their ends, stops, holds, and return to goal.
//!
//! Locomotion moves everybody in parallel. The few agents that it reports are then [attended](Orders::attend) one by one,
//! in the order of their rows, which fixes the order of events.

mod arrival;
mod assignment;
mod idle;
mod move_def;
mod moves;
mod order;
mod pack;
mod passages;
mod persist;
mod post;
mod progress;
mod return_state;
mod returning;
mod saved;
mod waypoints;

use glam::Vec2;

pub use assignment::{Aftermath, Assignment, NO_ORDER};
pub use move_def::MoveDef;
pub use moves::GroupShape;
use order::Order;
use passages::Passages;
pub use return_state::{ReturnPhase, ReturnState};
use returning::Return;
pub use saved::ASSIGNMENTS;
use waypoints::{Leg, Waypoints};

use crate::agents::{Activity, Column, Profile, Reorder};
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::math::{length, max};
use crate::base::slab::Slab;
use crate::events::{EventKind, Events};
use crate::locomotion::{Movers, Rest, Supervisor};
use crate::settings::ReturnDef;
use crate::spatial::Index;
use crate::teams::Attitudes;

#[derive(Default)]
pub struct Orders {
    orders: Slab<Order>,
    assignments: Column<Assignment>,
    waypoints: Waypoints,
    returns: Column<Return>,
    /// For an agent that waits for a way to open: how far from its goal its route ended. Otherwise 0.
    shortfalls: Column<f32>,
    passages: Passages,
}

fn report(row: usize, kind: EventKind, movers: &Movers, events: &mut Events) {
    events.report(movers.clock.tick, kind, movers.agents.id(row), 0);
}

impl Orders {
    /// The pass that decides about the agents that locomotion has reported.
    pub fn attend(&mut self, movers: &mut Movers, attitudes: &Attitudes, index: &mut Index, events: &mut Events) {
        let mut next = 0;
        while let Some(row) = movers.locomotion.next_reported(next) {
            match movers.body(row).activity {
                Activity::Moving => self.attend_move(row, movers, attitudes, events),
                Activity::Idle | Activity::Returning => self.attend_idle(row, movers, index, events),
                activity if activity.is_led_by_ai() && movers.walk(row).is_walking && !self.takes_turns(row) => {
                    self.passages.notice_meeting(row, movers, attitudes);
                    if activity == Activity::Patrolling {
                        self.share_progress(row, movers, attitudes);
                    }
                }
                _ => {}
            }
            next = row + 1;
        }
        self.review_blockages(movers);
        self.watch_for_openings(movers);
        self.direct_traffic(movers, attitudes, index, events);
        self.match_speeds(movers);
    }

    /// Drops whatever order the agent has, and leaves it idle with its post where it stands.
    pub fn interrupt(&mut self, row: usize, movers: &mut Movers, events: &mut Events) {
        if self.assignments[row].is_suspended {
            self.orders[self.assignments[row].order].walking += 1;
        }
        if self.assignments[row].is_suspended || movers.body(row).activity == Activity::Moving {
            self.end_move(row, EventKind::Interrupted, movers, events);
        }
        let order = self.assignments.take(row).order;
        self.release(order);
        self.passages.leave(row);
        self.reset_return(row);
        movers.set_activity(row, Activity::Idle);
        let mut mover = movers.mover(row);
        mover.halt();
        mover.post_here();
        mover.face(Vec2::ZERO);
    }

    /// Ends any order, and makes where the agent comes to rest its post.
    pub fn stop(&mut self, row: usize, movers: &mut Movers, events: &mut Events) {
        self.interrupt(row, movers, events);
        self.assignments[row].aftermath = Aftermath::Halting;
    }

    /// Ends any order, and stops the agent dead in a new `activity`.
    pub fn freeze(&mut self, row: usize, activity: Activity, movers: &mut Movers, events: &mut Events) {
        self.interrupt(row, movers, events);
        movers.set_activity(row, activity);
        movers.stop_dead(row);
    }

    /// Makes the agent's move or its return wait, because it is about to chase. It keeps its order and its waypoints.
    pub fn suspend(&mut self, row: usize, activity: Activity) {
        if activity == Activity::Moving {
            self.assignments[row].is_suspended = true;
            self.stop_waiting(row);
            self.orders[self.assignments[row].order].walking -= 1;
        }
        self.set_aftermath(row, Aftermath::None);
        self.reset_return(row);
    }

    /// Takes up a suspended move, which was heading for `goal`.
    pub fn resume(&mut self, row: usize, goal: Vec2, movers: &mut Movers) {
        let Assignment { order, asked, .. } = self.assignments[row];
        self.assignments[row].is_suspended = false;
        movers.set_activity(row, Activity::Moving);
        self.start_leg(row, Leg { order, asked, goal }, movers);
    }

    pub fn is_suspended(&self, row: usize) -> bool {
        self.assignments[row].is_suspended
    }

    /// Whether the agent's present or last order is an attack-move.
    #[inline]
    pub fn is_attack_move(&self, row: usize) -> bool {
        self.order_of(row).is_some_and(|order| order.def.attack)
    }

    /// The agent's present or last order, with its goal and the queued ones.
    pub fn describe_move(&self, row: usize, id: AgentId) -> Option<(MoveDef, Vec<Vec2>)> {
        let queued = self.waypoints.queues().get(&(id.slot() as u32)).into_iter().flatten().map(|leg| leg.asked);
        Some((self.order_of(row)?.def, std::iter::once(self.assignments[row].asked).chain(queued).collect()))
    }

    pub fn set_aftermath(&mut self, row: usize, aftermath: Aftermath) {
        if self.assignments[row].aftermath != aftermath {
            self.assignments[row].aftermath = aftermath;
        }
    }

    pub fn return_state(&self, row: usize, def: &ReturnDef, clock: Clock) -> ReturnState {
        self.returns[row].read(def, clock)
    }

    /// Gets the memory for so many rows, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize, returns: bool) -> Result<()> {
        self.assignments.try_reserve(rows)?;
        self.returns.try_reserve(if returns { rows } else { 0 })
    }

    /// Drops what is left of an agent that was [interrupted](Self::interrupt), and is about to be removed.
    pub fn forget(&mut self, row: usize) {
        self.returns.take(row);
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.assignments.reorder(order);
        self.returns.reorder(order);
        self.shortfalls.reorder(order);
        self.passages.reorder(order);
    }

    /// The agent's present or last order.
    #[inline]
    fn order_of(&self, row: usize) -> Option<&Order> {
        self.orders.get(self.assignments[row].order)
    }

    fn release(&mut self, index: u32) {
        if index != NO_ORDER {
            self.orders[index].users -= 1;
            if self.orders[index].users == 0 {
                self.orders.remove(index);
            }
        }
    }

    /// Forgets whatever the agent waited for on a leg of its move that is over.
    fn stop_waiting(&mut self, row: usize) {
        self.shortfalls.take(row);
        self.passages.leave(row);
    }

    fn reset_return(&mut self, row: usize) {
        self.returns.records_mut().get_mut(row).into_iter().for_each(Return::reset);
    }
}

impl Supervisor for Orders {
    #[inline(always)]
    fn prefetch(&self, row: usize) {
        crate::exec::prefetch(&self.assignments, row);
    }

    #[inline(always)]
    fn arrival_range(&self, row: usize, profile: &Profile) -> f32 {
        let Some(order) = self.order_of(row) else { return 0.0 };
        let passing = if self.assignments[row].has_waypoints { arrival::passing_radius(profile) } else { 0.0 };
        max(max(order.acceptance(), order.pack_radius(profile.def.radius)), passing)
    }

    fn acceptance(&self, row: usize) -> f32 {
        self.order_of(row).map_or(0.0, |order| order.acceptance())
    }

    fn stuck_time(&self, row: usize) -> f32 {
        self.order_of(row).map_or(0.0, |order| order.def.stuck_time)
    }

    #[inline(always)]
    fn rest(&self, row: usize) -> Rest {
        match self.assignments[row].aftermath {
            Aftermath::None | Aftermath::Packed => Rest::Plain,
            Aftermath::Braking | Aftermath::Halting => Rest::Braking,
            Aftermath::Settling => Rest::Settling,
            Aftermath::Packing => Rest::Packing,
        }
    }

    /// That lets latecomers move a whole pack over its goal, where shoving it agent by agent takes twice as long.
    fn slides_with_pack(&self, row: usize, position: Vec2, velocity: Vec2) -> bool {
        let Some(order) = self.order_of(row).filter(|order| order.walking > 0) else { return false };
        let outward = order.shared_goal.map(|goal| position - goal);
        outward.is_some_and(|outward| outward.dot(velocity) < 0.0 || length(outward) < order.pack_reach)
    }
}
