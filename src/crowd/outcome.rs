//! What a tick comes to for each agent.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::Block;
use super::record::{Intent, tag};
use super::shuffle::untranspose;
use super::simd::{Bits, Floats, LANES, Vectors, has};
use crate::base::clock::Clock;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{ROUNDER, max, min};

/// What an agent has met. These bits lie above its lean.
pub mod note {
    pub const TOUCHES_WALKER: u32 = 1 << 8;
    pub const HEMMED_IN: u32 = 1 << 9;
    pub const HOLDS: u32 = 1 << 10;
    pub const COASTS: u32 = 1 << 12;
}

/// Where a tick took an agent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Outcome {
    /// Within the world's limits.
    pub position: Vec2,
    /// The velocity that it carries on.
    pub velocity: Vec2,
    pub facing: Vec2,
    notes: u32,
    unused: u32,
}

impl Outcome {
    /// That of a walker that [coasts](super::coasting) for `dt` seconds.
    #[inline(always)]
    pub fn of_coasting(from: Vec2, velocity: Vec2, facing: Vec2, lean: i8, dt: f32) -> Self {
        let within_limits = |at: f32| max(min(at, MAX_COORDINATE), -MAX_COORDINATE);
        let (position, notes) =
            ((from + velocity * dt).map(within_limits), u32::from(lean.cast_unsigned()) | note::HOLDS);
        Self { position, velocity, facing, notes, unused: 0 }
    }

    /// Whether it holds its velocity until its next turn.
    #[inline(always)]
    pub fn holds(&self) -> bool {
        self.notes & note::HOLDS != 0
    }

    /// Whether it may coast on the next tick.
    #[inline(always)]
    pub fn coasts(&self) -> bool {
        self.notes & note::COASTS != 0
    }

    #[inline(always)]
    pub fn lean(&self) -> i8 {
        self.notes as i8
    }

    /// Whether it was in touch with somebody who walked, or nearly so.
    #[inline(always)]
    pub fn touches_walker(&self) -> bool {
        self.notes & note::TOUCHES_WALKER != 0
    }

    /// Whether it was in touch with more than one, or nearly so.
    #[inline(always)]
    pub fn is_hemmed_in(&self) -> bool {
        self.notes & note::HEMMED_IN != 0
    }
}

/// What the agents of a block chose, before any push or wall.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Draft {
    velocity: [[f32; LANES]; 2],
    facing: [[f32; LANES]; 2],
    /// The lean in the lowest byte, the bits of [`note`], and [`tag::WALKING`].
    notes: [u32; LANES],
}

impl Draft {
    /// A block's intents are done with once it has chosen, so its draft takes their place.
    #[inline(always)]
    pub fn in_place_of(intents: &mut [Intent; LANES]) -> &mut Self {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(intents)[..size_of::<Self>()])
    }

    #[inline(always)]
    pub fn write<S: Simd>(
        &mut self,
        block: &Block<S>,
        velocity: Vectors<S>,
        facing: Vectors<S>,
        lean: Floats<S>,
        met: Bits<S>,
    ) {
        let notes = block.tag & tag::WALKING | met | (lean + ROUNDER).to_bits() & 0xff;
        *self = Self { velocity: velocity.to_rows(), facing: facing.to_rows(), notes: notes.to_array() };
    }

    /// The outcomes of agents that went from `start` to `ends`, as [`untranspose`] takes them.
    #[inline(always)]
    fn outcomes<S: Simd>(&self, simd: S, clock: Clock, start: Vectors<S>, ends: &[Vec2; LANES]) -> [Floats<S>; 8] {
        let Vectors { x, y } = Vectors::load(simd, ends);
        let x = x.min(MAX_COORDINATE).max(-MAX_COORDINATE);
        let y = y.min(MAX_COORDINATE).max(-MAX_COORDINATE);
        let chosen = Vectors::from_rows(simd, &self.velocity);
        let facing = Vectors::from_rows(simd, &self.facing);
        let notes = Bits::simd_from(simd, self.notes);

        // Whatever stops a walker takes its speed, so it presses only as hard as it can accelerate.
        let hindrance = (Vectors { x, y } - (start + chosen * clock.dt)) * clock.rate as f32;
        let velocity = Vectors::select(has(notes, tag::WALKING), chosen + hindrance, chosen);
        [x, y, velocity.x, velocity.y, facing.x, facing.y, Floats::from_bits(notes), x]
    }

    /// Replaces the draft that lies in the place of `intents` by the block's outcomes.
    #[inline(always)]
    pub fn conclude<S: Simd>(
        simd: S,
        intents: &mut [Intent; LANES],
        clock: Clock,
        start: Vectors<S>,
        ends: &[Vec2; LANES],
    ) {
        let outcomes = Self::in_place_of(intents).outcomes(simd, clock, start, ends);
        untranspose(outcomes, intents);
    }
}
