//! Lets friends take turns at doors and bridges that are too narrow to pass each other in.
//!
//! Nothing is kept about the map. When two friends block each other between walls, the passage around them is
//! surveyed and gets a signal. Those whose routes lead through it then hold a ticket, and go, wait or back out as the
//! signal says. The passage is forgotten when nobody has waited for a while.

mod meeting;
mod merging;
mod passage;
mod saved;
mod signal;
mod survey;

use bytemuck::NoUninit;
use glam::Vec2;
use serde::Serialize;

use merging::Merging;
use passage::{NOBODY, Passage};
use signal::{Queue, STALL_TIME};
use survey::{Section, Spot};

use super::Orders;
use crate::agents::{Activity, Column, Reorder};
use crate::base::math::max;
use crate::base::slab::Slab;
use crate::events::Events;
use crate::exec::Executor;
use crate::locomotion::{Movers, Pause, REVIEW_PERIOD};
use crate::spatial::{Index, mask};
use crate::teams::Attitudes;
use crate::terrain::shape::grown;

/// [`Ticket::passage`] of an agent that has none.
const NO_PASSAGE: u32 = u32::MAX;

/// An agent's place at a passage. Agents on a move have one, and so do chasers, patrols and guards.
#[derive(Clone, Copy, Debug, NoUninit, Serialize)]
#[repr(C)]
pub struct Ticket {
    passage: u32,
    /// The mouth by which it enters.
    side: u32,
    issue_tick: u32,
}

impl Default for Ticket {
    fn default() -> Self {
        Self { passage: NO_PASSAGE, side: 0, issue_tick: 0 }
    }
}

#[derive(Default)]
pub struct Passages {
    passages: Slab<Passage>,
    tickets: Column<Ticket>,

    // What one review works out.
    /// By passage.
    queues: Vec<[Queue; 2]>,
    nearby: Vec<u32>,
    merging: Merging,
}

impl Passages {
    /// Whether the agent takes turns at a passage.
    #[inline]
    pub fn has(&self, row: usize) -> bool {
        self.tickets[row].passage != NO_PASSAGE
    }

    /// Takes the ticket of an agent that no longer needs to get through, which makes room for the next.
    pub fn leave(&mut self, row: usize) {
        if let Some(passage) = self.passages.get_mut(self.tickets.take(row).passage) {
            passage.frontiers = [NOBODY; 2];
        }
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.tickets.reorder(order);
    }

    fn is_empty(&self) -> bool {
        self.passages.iter().next().is_none()
    }

    /// Forgets the passages that are unused, or no longer narrow.
    fn prune(&mut self, movers: &Movers) {
        for index in 0..self.passages.entries().len() as u32 {
            let is_over = |passage: &Passage| {
                passage.signal.is_unused(movers.clock)
                    || Section::at(
                        &passage.walls(movers.terrain),
                        passage.origin,
                        passage.outline.width + passage.radius,
                    )
                    .is_none()
            };
            if self.passages.get(index).is_some_and(is_over) {
                self.passages.remove(index);
            }
        }
    }

    /// Takes back the tickets that are of no more use, and counts the rest.
    fn count_queues(&mut self, movers: &mut Movers, attitudes: &Attitudes) {
        self.queues.clear();
        self.queues.resize(self.passages.entries().len(), Default::default());
        for row in 0..self.tickets.len() {
            let Ticket { passage: index, side, .. } = self.tickets[row];
            if index == NO_PASSAGE {
                continue;
            }
            if let Some(passage) = self.passages.get_mut(index).filter(|it| it.concerns(row, movers, attitudes)) {
                let (side, spot) = (side as usize, passage.outline.locate(movers.body(row).position));
                if !passage.is_done_with(row, side, spot, movers) {
                    passage.count(row, side, spot, &mut self.queues[index as usize][side], movers);
                    continue;
                }
                passage.note_departure(movers.agents.id(row).slot() as u32, side, spot);
            }
            self.tickets.take(row);
            let (tick, mut mover) = (movers.clock.tick, movers.mover(row));
            mover.go_on();
            mover.share_progress(tick);
        }
    }

    fn advance_signals(&mut self, movers: &Movers) {
        for (index, queues) in (0..).zip(&self.queues) {
            if let Some(passage) = self.passages.get_mut(index) {
                passage.areas = queues.map(|queue| queue.area);
                passage.signal.advance(queues, passage.outline.length(), passage.progress_tick, movers.clock);
            }
        }
    }

    /// Gives tickets to those who come to a passage.
    fn issue_tickets(&mut self, movers: &Movers, attitudes: &Attitudes, index: &mut Index) {
        let tree = index.current(movers.agents, &Executor::default());
        for (number, passage) in self.passages.iter() {
            let (low, high) = grown(passage.outline.bounds(), max(passage.reach(0), passage.reach(1)));
            self.nearby.clear();
            tree.each_in_box(low, high, mask::EVERYBODY, |row| self.nearby.push(row as u32));
            for row in self.nearby.iter().map(|&row| row as usize) {
                let (held, position) = (self.tickets[row].passage, movers.body(row).position);
                if held == number || movers.walk(row).pause != Pause::None || !passage.concerns(row, movers, attitudes)
                {
                    continue;
                }
                // One that has not reached its own passage yet must first get through the one that it is in.
                let is_inside = |passage: &Passage| matches!(passage.outline.locate(position), Spot::Inside { .. });
                let is_free = self.passages.get(held).is_none_or(|own| is_inside(passage) && !is_inside(own));
                let side = is_free.then(|| passage.entrance(row, passage.outline.locate(position), movers));
                if let Some(side) = side.flatten() {
                    self.tickets[row] = Ticket { passage: number, side: side as u32, issue_tick: movers.clock.tick };
                }
            }
        }
    }
}

impl Orders {
    /// Whether a passage says when the agent goes. It must then keep its walk, however long that is held up.
    #[inline]
    pub fn takes_turns(&self, row: usize) -> bool {
        self.passages.has(row)
    }

    /// Notes that a chaser has stopped behind the friend in `other`, who may be coming the other way through a passage.
    pub fn notice_holdup(&mut self, row: usize, heading: Vec2, other: usize, movers: &Movers, attitudes: &Attitudes) {
        self.passages.notice_meeting_with(row, heading, std::iter::once(other), movers, attitudes);
    }

    /// Runs the signals, and ends the moves at passages where neither side gets on.
    pub(super) fn direct_traffic(
        &mut self,
        movers: &mut Movers,
        attitudes: &Attitudes,
        index: &mut Index,
        events: &mut Events,
    ) {
        if !movers.clock.tick.is_multiple_of(REVIEW_PERIOD) {
            return;
        }
        if movers.locomotion.has_vehicles() {
            self.passages.merging.review(&self.passages.tickets, movers, attitudes, index);
        }
        if self.passages.is_empty() {
            return;
        }
        self.passages.prune(movers);
        self.passages.issue_tickets(movers, attitudes, index);
        self.passages.count_queues(movers, attitudes);
        self.passages.advance_signals(movers);
        for row in 0..self.passages.tickets.len() {
            if self.passages.has(row) && movers.walk(row).is_walking {
                self.follow_signal(row, movers, events);
            }
        }
    }

    fn follow_signal(&mut self, row: usize, movers: &mut Movers, events: &mut Events) {
        let (ticket, clock) = (self.passages.tickets[row], movers.clock);
        let passage = &self.passages.passages[ticket.passage];
        let is_on_a_move = movers.body(row).activity == Activity::Moving;
        let patience = if is_on_a_move { self.orders[self.assignments[row].order].patience() } else { 0.0 };
        let since = if passage.is_going_in_circles() { 0 } else { ticket.issue_tick };
        let stalled_for = clock.since(passage.progress_tick.max(since));
        // However impatient, it lets the other side try first.
        if patience > 0.0 && stalled_for >= clock.ticks(max(patience, STALL_TIME + 1.0)) {
            self.passages.tickets.take(row);
            return self.give_up(row, movers, events);
        }
        passage.direct(row, ticket.side as usize, passage.outline.locate(movers.body(row).position), movers);
    }

    /// When the agent, or the queue that it waits in, last made progress.
    pub(super) fn progress_tick(&self, row: usize, movers: &Movers) -> u32 {
        let passage = self.passages.passages.get(self.passages.tickets[row].passage);
        passage.map_or(movers.walk(row).progress_tick, |passage| passage.progress_tick)
    }
}
