//! What a tick comes to for each agent, and the next one for those who stride.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::Block;
use super::body::{Seen, tag};
use super::collide::Contacts;
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, untranspose};
use crate::base::clock::Clock;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::ROUNDER;

/// The radians in a unit of [`Outcome::spin`].
pub const SPIN_UNIT: f32 = 1.0 / 512.0;
/// A facing has settled when it turns by less than this, in radians a tick.
const SETTLED: f32 = 0.001;
/// A walker that is pushed faster than this, in cm/s, may meet somebody who is not on its list, and so does not stride.
const THROWN: f32 = 200.0;

/// Bits of a note. The lowest byte is the lean, and the next the spin.
mod note {
    pub const CALM: u32 = 1 << 16;
    pub const STRIDES: u32 = 1 << 17;
    pub const SETTLED: u32 = 1 << 18;
    pub const WALKING: u32 = 1 << 19;
    pub const MOVED: u32 = 1 << 20;
}

/// Where a tick took an agent.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub struct Outcome {
    /// Within the world's limits.
    pub position: Vec2,
    /// The velocity that it carries on. If it strides, that takes it to a place which is clear of its neighbours.
    pub velocity: Vec2,
    pub facing: Vec2,
    notes: u32,
    unused: u32,
}

impl Outcome {
    #[inline(always)]
    pub fn lean(&self) -> i8 {
        self.notes as i8
    }

    /// How far it would turn in the next tick, in [`SPIN_UNIT`]s.
    #[inline(always)]
    pub fn spin(&self) -> i8 {
        (self.notes >> 8) as i8
    }

    #[inline(always)]
    pub fn has_moved(&self) -> bool {
        self.notes & note::MOVED != 0
    }

    /// On beat 0: no wall is near, and nobody that it could meet before the next, if all keep their velocities.
    #[inline(always)]
    pub fn is_calm(&self) -> bool {
        self.notes & note::CALM != 0
    }

    /// Whether it has planned the next tick too.
    #[inline(always)]
    pub fn strides(&self) -> bool {
        self.notes & note::STRIDES != 0
    }

    #[inline(always)]
    pub fn keeps_facing(&self) -> bool {
        self.notes & note::SETTLED != 0
    }
}

/// What the agents of a block chose, before any push or wall.
#[derive(Clone, Copy, Default)]
pub struct Draft {
    velocity: [[f32; LANES]; 2],
    facing: [[f32; LANES]; 2],
    notes: [u32; LANES],
}

#[inline(always)]
fn bit<S: Simd>(lanes: Mask<S>, bit: u32) -> Bits<S> {
    lanes.to_vector().cast_unsigned() & bit
}

#[inline(always)]
fn byte<S: Simd>(value: Floats<S>) -> Bits<S> {
    (value.min(127.0).max(-127.0) + ROUNDER).to_bits() & 0xff
}

impl Draft {
    #[inline(always)]
    pub fn new<S: Simd>(
        block: &Block<S>,
        [velocity, facing]: [Vectors<S>; 2],
        lean: Floats<S>,
        [is_calm, strides]: [Mask<S>; 2],
    ) -> Self {
        // A facing closes half of its gap in each tick.
        let (lean, spin) = (byte(lean), byte(block.facing.cross(facing) * (0.5 / SPIN_UNIT)));
        let is_calm = is_calm & (lean | block.tag & tag::HEMMED).simd_eq(0);
        let is_settled = (facing - block.facing).length_squared().simd_lt(SETTLED * SETTLED);
        let notes = bit(is_calm, note::CALM) | bit(strides, note::STRIDES) | bit(is_settled, note::SETTLED);
        let notes = notes | bit(has(block.tag, tag::WALKING), note::WALKING) | spin << 8 | lean;
        Self { velocity: velocity.to_rows(), facing: facing.to_rows(), notes: notes.to_array() }
    }

    /// Of agents that only keep their velocities.
    #[inline(always)]
    pub fn committed<S: Simd>(velocity: Vectors<S>) -> Self {
        Self { velocity: velocity.to_rows(), ..Self::default() }
    }

    /// Ends this tick at `positions`, and moves those on by the next. Returns whether strides may collide.
    #[inline(always)]
    pub fn plan<S: Simd>(
        &mut self,
        simd: S,
        clock: Clock,
        contacts: &mut Contacts,
        positions: &mut [Vec2; LANES],
    ) -> bool {
        let Vectors { x, y } = Vectors::load(simd, positions.each_ref());
        let (x, y) = (x.min(MAX_COORDINATE).max(-MAX_COORDINATE), y.min(MAX_COORDINATE).max(-MAX_COORDINATE));
        let (start, position, notes) = (contacts.start(simd), Vectors { x, y }, Bits::simd_from(simd, self.notes));
        let chosen = Vectors::from_rows(simd, &self.velocity);
        let hindrance = hindrance(start, chosen, position, clock);
        let carried = chosen + hindrance;
        let is_thrown = hindrance.length_squared().simd_gt(THROWN * THROWN);
        let notes = notes & !bit(is_thrown, note::STRIDES);
        let velocity = Vectors::select(has(notes, note::WALKING), carried, chosen);
        self.velocity = velocity.to_rows();
        self.notes = (notes | bit(!(x.simd_eq(start.x) & y.simd_eq(start.y)), note::MOVED)).to_array();
        *positions = (position + velocity * clock.dt).to_array();
        contacts.restart(position, has(notes, note::STRIDES))
    }

    /// Writes the outcomes of agents that are at `position` after this tick, and would be at `ends` after the next.
    #[inline(always)]
    pub fn conclude<S: Simd>(
        &self,
        simd: S,
        clock: Clock,
        position: Vectors<S>,
        ends: &[Vec2; LANES],
        records: &mut [Seen; LANES],
    ) {
        let (planned, facing) = (Vectors::from_rows(simd, &self.velocity), Vectors::from_rows(simd, &self.facing));
        let pushed = planned + hindrance(position, planned, Vectors::load(simd, ends.each_ref()), clock);
        let notes = Bits::simd_from(simd, self.notes);
        let (velocity, notes) = (Vectors::select(has(notes, note::STRIDES), pushed, planned), Floats::from_bits(notes));
        let motions = untranspose([position.x, position.y, velocity.x, velocity.y]);
        let rests = untranspose([facing.x, facing.y, notes, notes]);
        for ((record, motion), rest) in records.iter_mut().zip(motions).zip(rests) {
            *record = [motion, rest];
        }
    }
}

/// What pushes and walls added to a `velocity`, and exactly zero without any. Whatever stops a walker takes its speed,
/// so it presses only as hard as it can accelerate.
#[inline(always)]
fn hindrance<S: Simd>(start: Vectors<S>, velocity: Vectors<S>, end: Vectors<S>, clock: Clock) -> Vectors<S> {
    (end - (start + velocity * clock.dt)) * clock.rate as f32
}
