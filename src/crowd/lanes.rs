//! Lets opposing streams form lanes, by a view beyond the neighbours.
//!
//! Walkers add their headings to a coarse grid. One that finds opposing traffic ahead leans toward the side that
//! flows its own way. This, more than avoidance, is what gets two armies through each other.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::bands::{BAND, off_middle};
use super::block::Block;
use super::record::tag;
use super::simd::{Bits, Floats, Vectors, has, only};
use crate::base::math::ROUNDER;
use crate::base::memory::{held, scratch};

/// The side of a cell, in cm, and how far to each side a walker samples.
pub const CELL: f32 = 300.0;
/// A lean is a whole number up to this, at which the walker goes as much sideways as ahead.
pub const FULL_LEAN: f32 = 127.0;
/// The distances ahead at which it samples, in cm.
const LOOKS: [f32; 3] = [450.0, 900.0, 1350.0];
/// The lean for each walker more that goes its way on the right than on the left.
const GAIN: f32 = 0.5 * FULL_LEAN;
/// A unit heading in a cell's whole numbers.
const UNIT: f32 = 64.0;
/// Adding this leaves a rounded number of either sign in the lowest 16 bits, and none that a world has becomes zero.
const ROUNDING: f32 = ROUNDER + 32_768.0;
/// The table has room for this many rows of cells, which is more than a band has. Other bands wrap onto them.
const ROWS: usize = 32;

/// A place, as `x + (y << 16)` in cells, and the sum of some headings there in the same form. It is held as floats only
/// so that it loads like a position.
pub type Flow = Vec2;
const NO_FLOW: Flow = Vec2::ZERO;

/// What one walker adds.
#[inline(always)]
fn flow_of(position: Vec2, to_target: Vec2) -> Flow {
    let pack = |value: Vec2| (value.y + ROUNDING).to_bits() << 16 | (value.x + ROUNDING).to_bits() & 0xffff;
    let heading = to_target * (UNIT / (to_target.length_squared() + 1.0).sqrt());
    Vec2::new(f32::from_bits(pack(position * (1.0 / CELL))), f32::from_bits(pack(heading).wrapping_sub(0x8000_8000)))
}

/// The flows of some walkers. It ends with [`NO_FLOW`], unless it fills its room.
pub struct FlowList<'a> {
    room: std::slice::IterMut<'a, Flow>,
}

impl<'a> FlowList<'a> {
    pub fn new(room: &'a mut [Flow]) -> Self {
        Self { room: room.iter_mut() }
    }

    #[inline(always)]
    pub fn add(&mut self, position: Vec2, to_target: Vec2) {
        self.room.next().into_iter().for_each(|flow| *flow = flow_of(position, to_target));
    }

    pub fn close(self) {
        self.room.take(1).for_each(|flow| *flow = NO_FLOW);
    }
}

#[derive(Default)]
pub struct Flows {
    /// Of the places that wrap onto one cell, it describes that of its first walker.
    cells: Vec<Flow>,
    mask: u32,
    stride: u32,
}

impl Flows {
    pub fn memory(&self) -> usize {
        held(&self.cells)
    }

    /// Adds up the [`lists`](FlowList) of a tick in which `count` agents take part. Later ticks may have up to `room`.
    pub fn add_up<'a>(&mut self, lists: impl Iterator<Item = &'a [Flow]>, count: usize, room: usize) {
        let size = |count: usize| (count / 8).clamp(2048, 1 << 17).next_power_of_two();
        let cells = scratch(&mut self.cells, size(count), size(room));
        cells.fill(NO_FLOW);
        let (mask, stride) = (cells.len() as u32 - 1, (cells.len() / ROWS * 2 - 17) as u32);
        (self.mask, self.stride) = (mask, stride);
        lists.flat_map(|list| list.iter().take_while(|flow| flow.x.to_bits() != 0)).for_each(|flow| {
            let [place, heading]: [u32; 2] = bytemuck::cast(*flow);
            let cell = &mut cells[(((place >> 16) * stride + (place & 0xffff)) & mask) as usize];
            let [owner, sum]: [u32; 2] = bytemuck::cast(*cell);
            // Whether a cell is still free cannot be guessed, so there is no branch on it.
            let owner = select_unpredictable(owner == 0, place, owner);
            *cell = bytemuck::cast([owner, sum.wrapping_add(select_unpredictable(owner == place, heading, 0))]);
        });
    }

    /// The flow along `heading` at `position`, in walkers.
    #[inline(always)]
    fn flow<S: Simd>(&self, simd: S, position: Vectors<S>, heading: Vectors<S>) -> Floats<S> {
        let cell = position * (1.0 / CELL);
        let (x, y) = ((cell.x + ROUNDING).to_bits() & 0xffff, (cell.y + ROUNDING).to_bits() & 0xffff);
        let indices: Bits<S> = (y * self.stride + x) & self.mask;
        let cells = Vectors::gather(simd, &self.cells, indices);
        let sum = cells.y.to_bits().cast_signed();
        let flow = Vectors { x: (sum << 16 >> 16).to_float(), y: ((sum + 0x8000) >> 16).to_float() };
        only(cells.x.to_bits().simd_eq(y << 16 | x), flow.dot(heading) * (1.0 / UNIT))
    }

    /// How far each agent should lean to the right.
    #[inline(always)]
    pub fn lean<S: Simd>(&self, simd: S, block: &Block<S>) -> Floats<S> {
        if !block.looks_far.any_true() {
            return block.lean;
        }
        let (distance, zero) = (block.to_target.length(), Floats::splat(simd, 0.0));
        let heading = block.to_target * (Floats::splat(simd, 1.0) / distance);
        let (side, way_left) = (heading.perp() * CELL, only(has(block.tag, tag::WALKING), distance + block.run_out));
        // Only the flows of its own band are known, so a walker that is about to leave that samples from farther back.
        let forward = Floats::splat(simd, 1.0).copysign(heading.y);
        let to_edge = (-off_middle(block.position.y, BAND) * forward + 0.5 * BAND) / heading.y.abs().max(1e-3);
        let from = block.position + heading * (to_edge - LOOKS[2]).min(-1e-6);
        let (mut is_opposed, mut rightward) = (zero.simd_gt(0.0), zero);
        for ahead in LOOKS {
            let (middle, is_on_way) = (from + heading * ahead, way_left.simd_gt(ahead));
            let (right, left) = (self.flow(simd, middle + side, heading), self.flow(simd, middle - side, heading));
            is_opposed |= is_on_way & (right.simd_lt(-0.5) | left.simd_lt(-0.5));
            rightward += only(is_on_way, right - left);
        }
        // Between walls there is room for two lanes at most, and both sides must agree which is whose.
        let lean = has(block.tag, tag::CONFINED).select(Floats::splat(simd, FULL_LEAN), rightward * GAIN);
        block.looks_far.select(only(is_opposed, lean.min(FULL_LEAN).max(-FULL_LEAN)), block.lean)
    }
}
