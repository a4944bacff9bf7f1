//! Numbers the slots of a result, for hosts that give the front row or the flanks something of their own.

use glam::Vec2;

use super::FormationResult;
use crate::base::math::min;
use crate::exec::FloatMode;

/// Where a slot lies in its formation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SlotNumber {
    /// From 0, row by row and within each by file. No two slots of a result share one.
    pub index: u32,
    /// From 0 at the front.
    pub row: u32,
    /// From 0 at the side where the formation's own Y is least.
    pub file: u32,
}

impl FormationResult {
    /// For each agent, where its slot lies. Rows and files are straight lines across and along the facing, and slots
    /// within half the smallest agent's radius of one line share it.
    pub fn slot_numbers(&self) -> Vec<SlotNumber> {
        let _mode = FloatMode::enter();
        let rows = self.lines(-self.facing);
        let files = self.lines(self.facing.perp());
        let mut order: Vec<usize> = (0..rows.len()).collect();
        order.sort_by_key(|&slot| (rows[slot], files[slot]));
        let mut numbers = vec![SlotNumber::default(); order.len()];
        for (index, slot) in (0..).zip(order) {
            numbers[slot] = SlotNumber { index, row: rows[slot], file: files[slot] };
        }
        numbers
    }

    /// For each slot, the number of its line, counted along `axis`.
    fn lines(&self, axis: Vec2) -> Vec<u32> {
        let tolerance = 0.5 * self.radii.iter().copied().fold(f32::MAX, min);
        let along = |slot: usize| (self.goals[slot] - self.goals[0]).truncate().dot(axis);
        let mut order: Vec<usize> = (0..self.goals.len()).collect();
        order.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
        let mut lines = vec![0; order.len()];
        let mut start = order.first().map_or(0.0, |&slot| along(slot));
        let mut line = 0;
        for slot in order {
            if along(slot) - start > tolerance {
                start = along(slot);
                line += 1;
            }
            lines[slot] = line;
        }
        lines
    }
}
