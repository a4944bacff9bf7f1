//! What a tick comes to for each agent.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::Block;
use super::record::{Intent, tag};
use super::simd::{Bits, Floats, LANES, Vectors, has, untranspose};
use crate::base::clock::Clock;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::ROUNDER;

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
    #[inline(always)]
    pub fn lean(&self) -> i8 {
        self.notes as i8
    }
}

/// What the agents of a block chose, before any push or wall.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Draft {
    velocity: [[f32; LANES]; 2],
    facing: [[f32; LANES]; 2],
    /// The lean in the lowest byte, and [`tag::WALKING`].
    notes: [u32; LANES],
}

impl Draft {
    /// A block's intents are done with once it has chosen, so its draft takes their place.
    #[inline(always)]
    pub fn in_place_of(intents: &mut [Intent; LANES]) -> &mut Self {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(intents)[..size_of::<Self>()])
    }

    #[inline(always)]
    pub fn write<S: Simd>(&mut self, block: &Block<S>, velocity: Vectors<S>, facing: Vectors<S>, lean: Floats<S>) {
        let notes = block.tag & tag::WALKING | (lean + ROUNDER).to_bits() & 0xff;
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
