//! Persistent moves that are shut out: their agents wait where the route ends, and go on when a way opens.
//!
//! One that waits keeps its route, which is what tells of the opening.

use super::Orders;
use super::arrival::falls_short;
use super::pack::LOOSENESS;
use crate::base::math::length;
use crate::locomotion::{Aim, Movers, Pause, REVIEW_PERIOD};

/// A wall leaves a pack half of the ground around its centre.
const WALL_STRETCH: f32 = std::f32::consts::SQRT_2;

impl Orders {
    pub fn is_shut_out(&self, row: usize) -> bool {
        self.shortfalls[row] > 0.0
    }

    /// Whether the agent has come as near as those who wait already let it. They pack as an arriving group does.
    pub(super) fn joins_waiting(&self, row: usize, movers: &mut Movers) -> bool {
        if !movers.locomotion.contacts(row).any(|other| self.is_shut_out(other)) {
            return false;
        }
        let area = self.orders[self.assignments[row].order].waiting_area;
        let reach = WALL_STRETCH * LOOSENESS * area.sqrt() + 2.0 * movers.profile(row).def.radius;
        let presses = movers.mover(row).press();
        movers.walk(row).way <= reach || presses > movers.clock.rate / REVIEW_PERIOD
    }

    pub(super) fn wait_for_opening(&mut self, row: usize, aim: &Aim, movers: &mut Movers) {
        self.passages.leave(row);
        self.shortfalls[row] = length(aim.end - movers.walk(row).goal);
        movers.mover(row).wait();
    }

    /// Sends on those whose routes now lead farther, and counts the rest.
    pub(super) fn watch_for_openings(&mut self, movers: &mut Movers) {
        let is_due = movers.clock.tick.is_multiple_of(REVIEW_PERIOD) && !self.shortfalls.is_empty();
        if !is_due || !self.orders.iter().any(|(_, order)| order.def.persist && order.walking > 0) {
            return;
        }
        for index in 0..self.orders.entries().len() as u32 {
            self.orders.get_mut(index).into_iter().for_each(|order| order.waiting_area = 0.0);
        }
        for row in 0..self.shortfalls.len() {
            if !self.is_shut_out(row) {
                continue;
            }
            // A teleport or a shove starts the walk anew.
            if movers.walk(row).pause != Pause::Waiting || self.has_opening(row, movers) {
                self.shortfalls.take(row);
                movers.mover(row).go_on();
            } else {
                let radius = movers.profile(row).def.radius;
                self.orders[self.assignments[row].order].waiting_area += radius * radius;
            }
        }
    }

    fn has_opening(&self, row: usize, movers: &Movers) -> bool {
        let (aim, acceptance) = (movers.aim(row), self.orders[self.assignments[row].order].acceptance());
        let gain = self.shortfalls[row] - length(aim.end - movers.walk(row).goal);
        !aim.is_pending && (gain > 2.0 * movers.profile(row).def.radius || !falls_short(row, &aim, acceptance, movers))
    }
}
