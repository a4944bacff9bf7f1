//! How an agent moves with nobody near: it speeds up, brakes and turns.

use fearless_simd::prelude::*;

use super::block::Block;
use super::record::tag;
use super::simd::{Floats, Vectors, has, only};

/// Straight for the target, as fast as still lets the agent stop in time.
#[inline(always)]
pub fn preferred_velocity<S: Simd>(block: &Block<S>, lean: Floats<S>, dt: f32) -> Vectors<S> {
    let room = (block.to_target.length() + block.run_out).max(1e-6) * (1.0 / dt);
    // The speed whose braking steps, each `slow_down` slower than the last, add up to the room.
    let (half_step, twice_area) = (block.slow_down * 0.5, block.slow_down * room * 2.0);
    let braking = twice_area / ((half_step * half_step + twice_area).sqrt() + half_step);
    let heading = block.to_target + block.to_target.perp() * lean;
    heading * (block.speed.min(braking).min(room) / heading.length())
}

/// The velocity after so many `ticks` of changing it.
#[inline(always)]
pub fn accelerate<S: Simd>(block: &Block<S>, toward: Vectors<S>, ticks: Floats<S>) -> Vectors<S> {
    let change = toward - block.velocity;
    let most = change.dot(block.velocity).simd_lt(0.0).select(block.slow_down, block.speed_up) * ticks;
    let is_within = change.length_squared().simd_le(most * most);
    if is_within.all_true() {
        return toward;
    }
    Vectors::select(is_within, toward, block.velocity + change.clamp_length(most))
}

/// The facing after this tick.
#[inline(always)]
pub fn turn<S: Simd>(simd: S, block: &Block<S>, velocity: Vectors<S>, preferred: Vectors<S>) -> Vectors<S> {
    // Mixing in where it wants to go, and where it faces now, keeps a jostled walker looking steadily ahead.
    let (facing, going) = (block.facing, velocity + preferred * 0.5);
    let going = going + facing * only(going.dot(facing).simd_gt(0.0), going.dot(facing));
    let toward = Vectors::select(has(block.tag, tag::WALKING), going, block.to_target);
    let has_reason = toward.length_squared().simd_gt(0.25) & block.turn.y.simd_ne(0.0);
    let toward = toward * (Floats::splat(simd, 1.0) / toward.length());
    let is_within = facing.dot(toward).simd_ge(block.turn.x - 1e-6);
    let turned =
        facing * block.turn.x + facing.perp() * facing.cross(toward).simd_lt(0.0).select(-block.turn.y, block.turn.y);
    // One Newton step keeps rounding from changing its length.
    let turned = turned * (turned.length_squared() * -0.5 + 1.5);
    Vectors::select(has_reason, Vectors::select(is_within, toward, turned), facing)
}
