//! Lets a walker in the open choose its velocity only on every other tick, which is its [turn](super::bands).
//!
//! In between it holds that velocity, and minds only those whom it may touch. If there are none it *coasts*: it takes its
//! step without the crowd, and the crowd does without it.

use fearless_simd::prelude::*;

use super::bands::is_far_from_edge;
use super::block::Block;
use super::outcome::note;
use super::record::{manner, tag};
use super::simd::{Bits, Floats, Mask, Vectors, flag, has};

/// Below this many ticks a second, every tick is everybody's turn.
pub const LEAST_TICK_RATE: u32 = 24;
/// A walker holds its velocity only while it is this many steps short of its target, and of where it must brake.
const STEPS_IN_HAND: f32 = 3.0;

/// What the lanes of a block have met.
pub struct Meetings<S: Simd> {
    pub has_neighbour: Mask<S>,
    /// Within this tick.
    pub touches_any: Mask<S>,
    pub touches_several: Mask<S>,
    pub touches_walker: Mask<S>,
    /// Within this tick or the next.
    pub will_touch: Mask<S>,
}

impl<S: Simd> Meetings<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let none = Mask::splat(simd, false);
        Self { has_neighbour: none, touches_any: none, touches_several: none, touches_walker: none, will_touch: none }
    }

    /// The bits of [`note`]. The lanes that are `settled` have the velocity that they want, and face that way.
    #[inline(always)]
    pub fn notes(&self, block: &Block<S>, may_hold: Mask<S>, settled: Mask<S>) -> Bits<S> {
        let holds = may_hold & !self.touches_several & (self.has_neighbour | settled);
        let coasts = holds & !self.will_touch & is_far_from_edge(block.position.y);
        flag(self.touches_walker, note::TOUCHES_WALKER)
            | flag(self.touches_several, note::HEMMED_IN)
            | flag(holds | (!block.has_turn & has(block.manner, manner::HOLDS)), note::HOLDS)
            | flag(coasts, note::COASTS)
    }
}

/// The lanes that have their turn, and have nothing to do on the next tick but walk on.
#[inline(always)]
pub fn may_hold<S: Simd>(block: &Block<S>, dt: f32) -> Mask<S> {
    let is_in_the_open = (block.tag & (tag::WALKING | tag::NEAR_WALL | tag::CONFINED)).simd_eq(tag::WALKING);
    let (distance, step) = (block.to_target.length(), block.speed * dt);
    let is_far_off = distance.simd_gt(step * STEPS_IN_HAND);
    let need_not_brake =
        ((distance + block.run_out - step * STEPS_IN_HAND) * block.slow_down).simd_gt(block.speed * step * 0.5);
    let fastest = block.velocity.length_squared().max(block.speed * block.speed);
    let is_slow_enough = fastest.simd_lt(block.coasting_speed * block.coasting_speed);
    block.has_turn
        & !has(block.manner, manner::HEMMED_IN)
        & is_in_the_open
        & is_far_off
        & need_not_brake
        & is_slow_enough
}

/// For how many ticks each lane changes its velocity in this one. One that held it makes up for that on its turn.
#[inline(always)]
pub fn ticks_of_change<S: Simd>(simd: S, block: &Block<S>) -> Floats<S> {
    let held = block.has_turn.select(Floats::splat(simd, 2.0), Floats::splat(simd, 0.0));
    has(block.manner, manner::HOLDS).select(held, Floats::splat(simd, 1.0))
}

/// The lanes that need to know only of those whom they may touch.
#[inline(always)]
pub fn minds_only_contacts<S: Simd>(block: &Block<S>) -> Mask<S> {
    let is_hemmed_in = has(block.manner, manner::HEMMED_IN) & !has(block.tag, tag::CONFINED);
    !has(block.tag, tag::WALKING) | (!block.has_turn & (has(block.manner, manner::HOLDS) | is_hemmed_in))
}

/// The lanes whose `velocity` is the `preferred` one, and whose `facing` no longer changes.
#[inline(always)]
pub fn settled<S: Simd>(block: &Block<S>, velocity: Vectors<S>, preferred: Vectors<S>, facing: Vectors<S>) -> Mask<S> {
    (velocity - preferred).length_squared().simd_lt(1e-4) & (facing - block.facing).length_squared().simd_lt(1e-6)
}
