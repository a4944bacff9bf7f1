//! Keeps agents that stand together in rows that lie together.
//!
//! Every pass reads an agent's neighbours, its target or those whom it sees. In the order of spawning those are all over
//! memory, and waiting for them took most of a large battle's step. The order of the rows is state: ties break by it.

use super::{Agents, Body};
use crate::base::limits::MAX_COORDINATE;
use crate::base::memory::held;

/// The rows are sorted again when the agents have, on average, moved for this many ticks.
pub(super) const TICKS_BETWEEN_SORTS: u64 = 64;
/// Fewer agents than this fit the nearest cache in any order.
const FEWEST_ROWS: usize = 256;
/// The rows run along X in bands of this height, in cm.
const BAND: f32 = 1024.0;
/// Agents that are less than this apart along a band, in cm, may keep their order.
const STEP: f32 = 16.0;

/// A new order of the rows, as the swaps that lead to it, so that a table needs no second copy.
#[derive(Default)]
pub struct Reorder {
    /// Each row in turn, from the first, is swapped with the row in its lower half. The upper half is scratch space.
    swaps: Vec<u64>,
}

impl Reorder {
    pub fn rows(&self) -> usize {
        self.swaps.len()
    }

    /// Brings a table with a record for every row into the new order.
    pub fn apply<T>(&self, records: &mut [T]) {
        const AHEAD: usize = 16;
        for (row, &other) in self.swaps.iter().enumerate() {
            crate::exec::prefetch(records, self.swaps.get(row + AHEAD).map_or(0, |&later| later as u32 as usize));
            records.swap(row, other as u32 as usize);
        }
    }

    /// The pairs of rows to swap, one after the other, for a table that does so in its own way.
    pub fn swaps(&self) -> impl Iterator<Item = [usize; 2]> + '_ {
        self.swaps.iter().enumerate().map(|(row, &other)| [row, other as u32 as usize])
    }

    pub fn reserve(&mut self, rows: usize) {
        self.swaps.clear();
        self.swaps.reserve_exact(rows);
    }

    pub fn memory(&self) -> usize {
        held(&self.swaps)
    }

    fn plan(&mut self, bodies: &[Body]) {
        const ROW_BITS: u32 = 24;
        self.reserve(bodies.len());
        self.swaps.extend(bodies.iter().zip(0..).map(|(body, row)| place_key(body) << ROW_BITS | row));
        self.swaps.sort_unstable();
        // Each entry's lower half now names the old row that belongs there, and its upper half where that row goes.
        self.swaps.iter_mut().for_each(|entry| *entry %= 1 << ROW_BITS);
        for row in 0..self.swaps.len() {
            let source = self.swaps[row] as u32 as usize;
            self.swaps[source] |= (row as u64) << 32;
        }
        // A swap puts the record that was here into the source's row, so whoever waits for it must look there.
        for row in 0..self.swaps.len() {
            let (source, destination) = (self.swaps[row] as u32 as usize, (self.swaps[row] >> 32) as usize);
            self.swaps[destination] = self.swaps[destination] >> 32 << 32 | source as u64;
            self.swaps[source] = (destination as u64) << 32 | u64::from(self.swaps[source] as u32);
        }
    }
}

/// By band, then along it. Empty rows come last.
fn place_key(body: &Body) -> u64 {
    const STEP_BITS: u32 = 22;
    if !body.exists() {
        return u64::from(u16::MAX) << STEP_BITS;
    }
    let from_corner = body.position + 2.0 * MAX_COORDINATE;
    u64::from((from_corner.y / BAND) as u32) << STEP_BITS | u64::from((from_corner.x / STEP) as u32)
}

impl Agents {
    /// Finds the `order` that sorts the rows by place, if it is time to. If it returns true, the agents and every
    /// [`Column`](super::Column) must follow that.
    pub fn plan_reorder(&self, order: &mut Reorder) -> bool {
        let rows = self.bodies.len();
        if rows < FEWEST_ROWS || self.disorder < TICKS_BETWEEN_SORTS * rows as u64 {
            return false;
        }
        order.plan(&self.bodies);
        true
    }

    pub fn reorder(&mut self, order: &Reorder) {
        order.apply(&mut self.bodies);
        order.apply(&mut self.randoms);
        self.bodies.iter().enumerate().for_each(|(row, body)| self.slots.place(row, body));
        self.disorder = 0;
        self.log.note_reorder();
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::base::id::AgentId;

    #[test]
    fn the_swaps_sort_any_table_by_place() {
        for count in [0, 1, 2, 97, 1000] {
            let body = |row: usize| {
                let position = Vec2::new((row * 7919 % 101) as f32, (row * 104_729 % 37) as f32) * 300.0;
                Body { id: AgentId::new(row, 1 + u32::from(row % 9 == 4)), position, ..Body::default() }
            };
            let bodies: Vec<Body> = (0..count).map(body).collect();
            let mut order = Reorder::default();
            order.plan(&bodies);
            let mut rows: Vec<usize> = (0..count).collect();
            let mut expected = rows.clone();
            order.apply(&mut rows);
            expected.sort_by_key(|&row| place_key(&bodies[row]));
            assert_eq!(rows, expected);
        }
    }
}
