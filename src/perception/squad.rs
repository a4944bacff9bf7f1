//! Up to eight listeners that stand together look at once, one in each SIMD lane, and share one walk through the tree.
//!
//! Walls aside, each sees exactly what its own [look](super::sight) would show it. The walk finds the nearest agents,
//! known or not. That misses no newcomer who deserves a place, since being known only ever moves an agent forward.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8, u32x8};
use glam::Vec2;

use super::memory::{Memory, current};
use super::nearest::LOYALTY;
use super::ranks::{Keys, RANKS, Ranks, Row};
use super::tree::{Bounds, LEAF, Leaf};
use super::view::{Cones, gaps, load, minus, splat};
use super::walk::Walker;
use super::{Scene, is_living};
use crate::agents::Motion;
use crate::base::id::AgentId;
use crate::base::math::{max, set_bits};
use crate::exec::prefetch;
use crate::settings::{Sense, SightDef};
use crate::teams::Team;

pub const LANES: usize = 8;
/// In the place of a slot.
pub const NO_SLOT: u32 = u32::MAX;

/// Its members are of one team and have the same sight, without automatic success or attitudes of their own.
pub struct Squad<'a, S: Simd> {
    scene: &'a Scene<'a>,
    def: &'a SightDef,
    team: Team,
    slots: u32x8<S>,
    eyes: [f32x8<S>; 2],
    /// The corners of the box round the eyes.
    low: Vec2,
    high: Vec2,
    cones: Cones<S>,
    /// The nearest that the walk has found.
    nearest: Ranks<S>,
    /// The greatest key that is still of interest in each lane, and the greatest squared distance of those.
    bound: Row<S>,
    reach: f32,
    /// A bit for each member that may see into the last box.
    wanting: u64,
    /// Scratch space for the keys of one leaf.
    keys: [Keys<S>; LEAF],
}

/// Rows of those whom the members saw at their last checks.
pub struct Known {
    ids: [[AgentId; LANES]; RANKS],
    /// A bit for each member that saw more than there are rows.
    pub overfull: u64,
}

impl Known {
    /// Also starts to fetch their records.
    #[inline]
    pub fn new<'a>(motions: &[Motion], memories: impl Iterator<Item = &'a [Memory]>) -> Self {
        let mut known = Self { ids: [[AgentId::NULL; LANES]; RANKS], overfull: 0 };
        for (lane, memories) in (0..LANES).zip(memories) {
            let mut seen = current(memories, Sense::SIGHT);
            for (row, memory) in known.ids.iter_mut().zip(&mut seen) {
                row[lane] = memory.other;
                prefetch(motions, memory.other.slot());
            }
            known.overfull |= u64::from(seen.next().is_some()) << lane;
        }
        known
    }
}

impl<'a, S: Simd> Squad<'a, S> {
    /// A squad of fewer than eight repeats a member.
    #[inline(always)]
    pub fn new(simd: S, scene: &'a Scene<'a>, slots: [u32; LANES]) -> Self {
        let (leader, mut points) = (slots[0] as usize, [[Vec2::ZERO; LANES]; 2]);
        for (lane, &slot) in slots.iter().enumerate() {
            let motion = &scene.agents.motions[slot as usize];
            (points[0][lane], points[1][lane]) = (motion.position, motion.facing);
        }
        let ([x, y], profile) = (load(simd, points[0]), scene.agents.profile(leader));
        let (def, reach) = (&profile.def.sight, profile.def.sight.radius * profile.def.sight.radius);
        let bound = Row::new(f32x8::splat(simd, reach), u32x8::splat(simd, NO_SLOT));
        Self {
            scene,
            def,
            team: scene.agents.motions[leader].team,
            slots: u32x8::simd_from(simd, slots),
            eyes: [x, y],
            low: Vec2::new(x.reduce_min(), y.reduce_min()),
            high: Vec2::new(x.reduce_max(), y.reduce_max()),
            cones: Cones::new(load(simd, points[1]), profile.view, def.radius),
            nearest: Ranks::new(simd),
            bound,
            reach,
            wanting: 0,
            keys: [bound.keys(); LEAF],
        }
    }

    /// After the walk, lets those who are `known` take their places, on kinder terms.
    #[inline(always)]
    pub fn recall(&mut self, simd: S, known: &Known) {
        let (squares, slots) = self.still_seen(simd, known);
        for rank in 0..RANKS {
            let (row, mut is_known) = (self.nearest.row(rank), mask32x8::splat(simd, false));
            for slots in slots {
                is_known |= row.slots.simd_eq(u32x8::simd_from(simd, slots));
            }
            self.keys[rank] = row.only(simd, !is_known).keys();
            let (slots, distances) = (u32x8::simd_from(simd, slots[rank]), (squares[rank].sqrt() - LOYALTY).max(0.0));
            let is_seen = !(slots.simd_eq(NO_SLOT) | slots.simd_eq(self.slots));
            self.keys[RANKS + rank] = Row::new(distances * distances, slots).only(simd, is_seen).keys();
        }
        self.nearest = Ranks::new(simd);
        self.nearest.insert(&self.keys[..2 * RANKS]);
    }

    /// The squared distances of the `known`, and the slots of those who can still be seen.
    #[inline(always)]
    fn still_seen(&self, simd: S, known: &Known) -> ([f32x8<S>; RANKS], [[u32; LANES]; RANKS]) {
        let (agents, lose_radius) = (self.scene.agents, max(self.def.lose_radius, self.def.radius));
        let (mut points, last) = ([[Vec2::ZERO; LANES]; RANKS], agents.motions.len() - 1);
        for (point, id) in points.as_flattened_mut().iter_mut().zip(known.ids.as_flattened()) {
            *point = agents.motions[last.min(id.slot())].position;
        }
        let (mut all_squares, mut in_view, mut slots) = ([self.eyes[0]; RANKS], 0, [[NO_SLOT; LANES]; RANKS]);
        for (rank, (stored, points)) in all_squares.iter_mut().zip(points).enumerate() {
            let (squares, is_ahead) = self.view_of(load(simd, points));
            in_view |= (is_ahead & squares.simd_le(lose_radius * lose_radius)).to_bitmask() << (rank * LANES);
            *stored = squares;
        }
        for place in set_bits(in_view) {
            let is_source = |other| agents.profile(other).def.sources.contains(Sense::SIGHT);
            let other = agents.slot(known.ids.as_flattened()[place]);
            let other = other.filter(|&other| self.detects(&agents.motions[other]) && is_source(other));
            slots.as_flattened_mut()[place] = other.map_or(NO_SLOT, |other| other as u32);
        }
        (all_squares, slots)
    }

    /// A bit for each member that sees anybody.
    #[inline(always)]
    pub fn seeing(&self) -> u64 {
        self.nearest.row(0).is_taken().to_bitmask()
    }

    /// Rows of the slots that the members see, nearest first.
    #[inline(always)]
    pub fn seen(&self, simd: S) -> [[u32; LANES]; RANKS] {
        let mut rows = [[NO_SLOT; LANES]; RANKS];
        for (rank, slots) in rows.iter_mut().enumerate().take(self.def.max_seen as usize) {
            let row = self.nearest.row(rank);
            row.is_taken().select(row.slots, u32x8::splat(simd, NO_SLOT)).store_slice(slots);
        }
        rows
    }

    #[inline(always)]
    fn detects(&self, other: &Motion) -> bool {
        is_living(other) && self.def.detect.contains(self.scene.attitudes.between(self.team, other.team))
    }

    /// The squared distance from each eye to its point, and whether that is in its cone.
    #[inline(always)]
    fn view_of(&self, points: [f32x8<S>; 2]) -> (f32x8<S>, mask32x8<S>) {
        let [x, y] = minus(points, self.eyes);
        let squares = x * x + y * y;
        (squares, self.cones.contain([x, y], squares))
    }

    /// A bit for each of the last box's `points` that any member would take. Few members want a box, so here the points
    /// are in the lanes.
    #[inline(always)]
    fn sift(&self, simd: S, points: &[[Vec2; LANES]; 2]) -> u64 {
        let (points, mut is_near) = ([load(simd, points[0]), load(simd, points[1])], [mask32x8::splat(simd, false); 2]);
        for lane in set_bits(self.wanting).map(|lane| lane % LANES) {
            let (eye, reach) = (Vec2::new(self.eyes[0][lane], self.eyes[1][lane]), self.bound.squares[lane]);
            for (is_near, points) in is_near.iter_mut().zip(points) {
                let [x, y] = minus(points, splat(simd, eye));
                let squares = x * x + y * y;
                *is_near |= squares.simd_le(f32::from_bits(reach)) & self.cones.one_contains(lane, [x, y], squares);
            }
        }
        is_near[0].to_bitmask() | is_near[1].to_bitmask() << LANES
    }

    /// Gives up on all that lies beyond `last`.
    #[inline(always)]
    fn tighten(&mut self, last: Row<S>) {
        let is_nearer = last.squares.simd_le(self.bound.squares);
        self.bound.slots = is_nearer.select(last.slots, self.bound.slots);
        self.bound.squares = self.bound.squares.min(last.squares);
        self.reach = f32::from_bits(self.bound.squares.bitcast::<i32x8<S>>().reduce_max() as u32);
    }
}

impl<S: Simd> Walker<S> for Squad<'_, S> {
    #[inline(always)]
    fn reach(&self) -> f32 {
        self.reach
    }

    #[inline(always)]
    fn measure(&self, simd: S, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> (f32x8<S>, mask32x8<S>) {
        (gaps(minus(low, splat(simd, self.high)), minus(high, splat(simd, self.low))), mask32x8::splat(simd, true))
    }

    #[inline(always)]
    fn wants(&mut self, simd: S, bounds: &Bounds) -> bool {
        let (low, high) = (minus(splat(simd, bounds.low), self.eyes), minus(splat(simd, bounds.high), self.eyes));
        let (gaps, reaches) = (gaps(low, high), self.bound.squares.bitcast::<f32x8<S>>());
        let wins_tie = gaps.simd_eq(reaches) & self.bound.slots.simd_ge(bounds.first);
        self.wanting = ((gaps.simd_lt(reaches) | wins_tie) & self.cones.may_touch(low, high)).to_bitmask();
        self.wanting != 0
    }

    #[inline(always)]
    fn expect(&self, leaf: &Leaf) {
        leaf.prefetch(&self.scene.agents.motions);
    }

    #[inline(always)]
    fn open(&mut self, simd: S, leaf: &Leaf, members: u64) {
        let (motions, reaches) = (&self.scene.agents.motions[..], self.bound.squares.bitcast::<f32x8<S>>());
        let points = leaf.positions(motions);
        let near = self.sift(simd, &points);
        let mut count = 0;
        for place in set_bits(near & members) {
            if self.detects(&motions[leaf.slot(place) as usize]) {
                let (squares, is_ahead) = self.view_of(splat(simd, points.as_flattened()[place % LEAF]));
                let row = Row::new(squares, u32x8::splat(simd, leaf.slot(place)));
                let counts = is_ahead & squares.simd_le(reaches) & !row.slots.simd_eq(self.slots);
                (self.keys[count % LEAF], count) = (row.only(simd, counts).keys(), count + 1);
            }
        }
        if count > 0 {
            self.nearest.insert(&self.keys[..count]);
            self.tighten(self.nearest.row(self.def.max_seen as usize - 1));
        }
    }
}
