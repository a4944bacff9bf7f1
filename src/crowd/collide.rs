//! Resolves overlaps by position-based dynamics: Jacobi passes, spent only on blocks where overlap remains.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::block::{Block, Sorted};
use super::record::tag;
use super::search::NEIGHBOURS;
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, only};
use crate::exec::prefetch;

/// Overlap that is left alone, as a part of the two radii, so that a packed crowd can come to rest.
const SLOP: f32 = 0.005;
/// Overlap that is not worth another pass, among walkers and fighters, and where somebody else stands.
const WALKING_TOLERANCE: f32 = 0.07;
const STANDING_TOLERANCE: f32 = 0.01;
/// Among fighters each pass adds this to it. They press on from all sides, so the next tick would undo the last passes.
const FIGHTERS_LENIENCY: f32 = 0.015;
/// From this overlap on, the agent with the right of way takes a growing share of it too.
const CRUSH_START: f32 = 0.05;
const CRUSH_RATE: f32 = 10.0;
const DAMPING: f32 = 0.8;

/// The lowest bits of [`Neighbour::terms`], which hold the share as a float with 4 bits of exponent and 7 of fraction.
const SHARE_MASK: u32 = (1 << 11) - 1;
/// The share that those bits stand for when they are zero. It counts as none.
const NO_SHARE: f32 = 1.0 / 32_768.0;

/// One neighbour for each lane.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Neighbour {
    ranks: [u32; LANES],
    /// The distance below which they push each other, and the agent's share. Zero in lanes with no contact.
    terms: [u32; LANES],
}

impl Neighbour {
    /// The way from the neighbour, the overlap as a part of that distance, and the share.
    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, position: Vectors<S>, others: &[Vec2]) -> (Vectors<S>, Floats<S>, Floats<S>) {
        let away = position - Vectors::gather(simd, others, Bits::simd_from(simd, self.ranks));
        let terms = Bits::simd_from(simd, self.terms);
        let share = Floats::from_bits(((terms & SHARE_MASK) << 16) + NO_SHARE.to_bits());
        (away, Floats::from_bits(terms & !SHARE_MASK) / away.length() - 1.0, share)
    }
}

/// The neighbours that the agents of one block may touch in this tick.
///
/// It is as large as the block's [records](super::Record), whose place it takes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Contacts {
    count: u32,
    /// A bit for each lane.
    near_walls: u32,
    /// The overlap that is not worth another pass.
    tolerance: f32,
    /// What each pass adds to that.
    leniency: f32,
    unused: [u32; 12],
    start: [[f32; LANES]; 2],
    /// Zero in lanes that stay put.
    max_step: [f32; LANES],
    neighbours: [Neighbour; NEIGHBOURS],
}

impl Contacts {
    /// Begins an empty list for agents that set out from `start`.
    #[inline(always)]
    pub fn open<S: Simd>(&mut self, start: Vectors<S>) {
        self.count = 0;
        self.start = start.to_rows();
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, ranks: Bits<S>, lanes: Mask<S>, touch: Floats<S>, share: Floats<S>) {
        let share = (share.max(NO_SHARE).to_bits() - NO_SHARE.to_bits()) >> 16;
        let terms = ((touch * (1.0 - SLOP)).to_bits() & !SHARE_MASK | share) & lanes.to_vector().cast_unsigned();
        self.neighbours[self.count as usize] = Neighbour { ranks: ranks.to_array(), terms: terms.to_array() };
        self.count += u32::from(lanes.any_true());
    }

    /// Ends the list, and returns whether there is anything to resolve. Only the `movable` lanes will be pushed.
    #[inline(always)]
    pub fn close<S: Simd>(&mut self, block: &Block<S>, movable: Mask<S>) -> bool {
        self.near_walls = block.lanes_near_walls() as u32;
        let is_busy = has(block.tag, tag::WALKING | tag::DEFERENCE);
        self.tolerance = if is_busy.all_true() { WALKING_TOLERANCE } else { STANDING_TOLERANCE };
        self.leniency = if has(block.tag, tag::DEFERENCE).all_true() { FIGHTERS_LENIENCY } else { 0.0 };
        self.max_step = only(movable, block.max_step).to_array();
        self.count > 0 && movable.any_true()
    }

    #[inline(always)]
    pub fn prefetch_start(&self) {
        (0..2).for_each(|axis| prefetch(&self.start, axis));
    }

    #[inline(always)]
    pub fn start<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors::from_rows(simd, &self.start)
    }

    #[inline(always)]
    fn neighbours(&self) -> &[Neighbour] {
        &self.neighbours[..self.count as usize]
    }

    /// The ranks of the neighbours that are in touch with `lane`, or nearly so.
    pub fn of_lane(&self, lane: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbours()
            .iter()
            .filter(move |neighbour| neighbour.terms[lane] != 0)
            .map(move |neighbour| neighbour.ranks[lane] as usize)
    }

    /// One block's part of a pass: pushes `positions` out of the neighbours as they were `before` it. Returns whether
    /// the overlaps were deep enough for another.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &self,
        simd: S,
        crowd: &Sorted,
        pass: usize,
        first: usize,
        before: &[Vec2],
        positions: &mut [Vec2; LANES],
    ) -> bool {
        let position = Vectors::load(simd, positions);
        let (mut push, zero) = (Vectors::splat(simd, Vec2::ZERO), Floats::splat(simd, 0.0));
        let (mut shares, mut deepest, mut firmest) = (zero, zero, zero);
        for neighbour in self.neighbours() {
            let (away, depth, share) = neighbour.measure(simd, position, before);
            // One that it does not overlap yet counts too, since this pass may push it there.
            firmest = firmest.max(share);
            // Deep overlap means that the lighter one has nowhere to go, so the heavier one must give too.
            let crush = ((depth - CRUSH_START) * CRUSH_RATE).min(0.5);
            let pushes = depth.simd_gt(0.0) & share.simd_gt(NO_SHARE);
            let share = only(pushes, share.max(crush));
            push = push + away * (share * depth);
            shares += share;
            deepest = deepest.max(only(pushes, depth));
        }
        let max_step = Floats::simd_from(simd, self.max_step);
        let is_pushed = shares.simd_gt(0.0) & max_step.simd_gt(0.0);
        if !is_pushed.any_true() {
            return false;
        }
        // Many pushes at once overshoot, since every neighbour moves too.
        let damping = Floats::splat(simd, 1.0) / (shares * DAMPING).max(1.0);
        let start = self.start(simd);
        let mut pushed = position + push * damping;
        if firmest.simd_ge(1.0).any_true() {
            pushed = self.clear_of_the_firm(simd, before, pushed);
        }
        let step = (pushed - start).clamp_length(max_step);
        *positions = Vectors::select(is_pushed, start + step, position).to_array();
        crowd.confine(first, u64::from(self.near_walls) & is_pushed.to_bitmask(), positions);
        (deepest.simd_gt(self.tolerance + pass as f32 * self.leniency) & is_pushed).any_true()
    }

    /// Those who give no ground have the last word, or a crowd's pressure would squeeze its front rank between them.
    #[inline(always)]
    fn clear_of_the_firm<S: Simd>(&self, simd: S, before: &[Vec2], mut position: Vectors<S>) -> Vectors<S> {
        for neighbour in self.neighbours() {
            let (away, depth, share) = neighbour.measure(simd, position, before);
            position = position + away * only(share.simd_ge(1.0) & depth.simd_gt(0.0), depth);
        }
        position
    }
}
