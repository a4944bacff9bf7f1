//! What a tick comes to for each agent.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::Block;
use super::body::{Seen, tag};
use super::simd::{Bits, Floats, LANES, Vectors, has, untranspose};
use crate::base::clock::Clock;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::ROUNDER;

/// Where a tick took an agent.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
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
#[derive(Clone, Copy, Default)]
pub struct Draft {
    velocity: [[f32; LANES]; 2],
    facing: [[f32; LANES]; 2],
    /// The lean in the lowest byte, and [`tag::WALKING`].
    notes: [u32; LANES],
}

impl Draft {
    #[inline(always)]
    pub fn new<S: Simd>(block: &Block<S>, velocity: Vectors<S>, facing: Vectors<S>, lean: Floats<S>) -> Self {
        let notes = block.tag & tag::WALKING | (lean + ROUNDER).to_bits() & 0xff;
        Self { velocity: velocity.to_rows(), facing: facing.to_rows(), notes: notes.to_array() }
    }

    /// Writes the outcomes of agents that went from `start` to `ends`.
    #[inline(always)]
    pub fn conclude<S: Simd>(
        &self,
        simd: S,
        clock: Clock,
        start: Vectors<S>,
        ends: &[Vec2; LANES],
        records: &mut [Seen; LANES],
    ) {
        let Vectors { x, y } = Vectors::load(simd, ends.each_ref());
        let x = x.min(MAX_COORDINATE).max(-MAX_COORDINATE);
        let y = y.min(MAX_COORDINATE).max(-MAX_COORDINATE);
        let chosen = Vectors::from_rows(simd, &self.velocity);
        let facing = Vectors::from_rows(simd, &self.facing);
        let notes = Bits::simd_from(simd, self.notes);

        // Whatever stops a walker takes its speed, so it presses only as hard as it can accelerate.
        let hindrance = (Vectors { x, y } - (start + chosen * clock.dt)) * clock.rate as f32;
        let velocity = Vectors::select(has(notes, tag::WALKING), chosen + hindrance, chosen);

        let notes = Floats::from_bits(notes);
        let motions = untranspose([x, y, velocity.x, velocity.y]);
        let rests = untranspose([facing.x, facing.y, notes, notes]);
        for ((record, motion), rest) in records.iter_mut().zip(motions).zip(rests) {
            *record = [motion, rest];
        }
    }
}
