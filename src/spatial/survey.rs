//! Eight searches at once, one in each lane, each for its eight nearest.
//!
//! Those who look from near each other want the same boxes, and a CPU cannot guess its way through a tree. So they
//! take that way together. It is inlined into its caller, which picks the instruction set.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f64x8, u32x8, u32x16};

use super::boxes::{Bounds, LEAF, Leaf, Node, entry, mask};
use super::cone::{gaps, minus, splat};
use super::nearest_first::{LANE_BITS, SHUT, Visitor};
use super::shadow::{Shades, Shadow};
use super::{Search, Tree};
use crate::base::math::set_bits;

/// The searches of one survey, and the agents that each finds.
pub const SURVEYORS: usize = 8;
pub const FINDS: usize = 8;
/// More than any [key](super::key).
pub const NOBODY: u64 = f64::MAX.to_bits();

/// All arrays are by lane.
pub struct Survey {
    pub searches: [Search; SURVEYORS],
    /// The squared distances beyond which they find nobody.
    pub horizons: [f32; SURVEYORS],
    /// They find nobody on the ground there.
    pub shadows: [Shadow; SURVEYORS],
    /// The rows that they pass over.
    pub ignored: [[u32; SURVEYORS]; FINDS + 1],
    /// At first any keys that those found must beat, or `NOBODY`. Afterwards the least of all, ascending.
    pub keys: [[u64; SURVEYORS]; FINDS],
}

/// A survey under way.
struct Ranking<'a, S: Simd> {
    survey: &'a Survey,
    eyes: [f32x8<S>; 2],
    shades: Shades<S>,
    /// Read as floats the keys keep their order, and every CPU has a vector minimum for those.
    keys: [f64x8<S>; FINDS],
    /// The bits of the squared distances beyond which nobody is of interest.
    reaches: u32x8<S>,
}

impl Survey {
    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, tree: &Tree) {
        let mut ranking = Ranking::new(simd, self);
        tree.visit_nearest_first(simd, &mut ranking);
        let keys = ranking.keys;
        for (kept, keys) in self.keys.iter_mut().zip(keys) {
            *kept = bytemuck::cast(keys.to_array());
        }
    }

    /// For each search that has run, a bit for each place among its keys that holds somebody whom it has found.
    #[inline(always)]
    pub fn newcomers<S: Simd>(&self, simd: S) -> [u32; SURVEYORS] {
        let mut places = u32x8::splat(simd, 0);
        for (place, keys) in self.keys.iter().enumerate() {
            let rows = u32x8::simd_from(simd, keys.map(|key| key as u32));
            let mut is_old = rows.simd_eq(NOBODY as u32);
            for &ignored in &self.ignored {
                is_old |= rows.simd_eq(u32x8::simd_from(simd, ignored));
            }
            places |= is_old.select(u32x8::splat(simd, 0), u32x8::splat(simd, 1 << place));
        }
        places.to_array()
    }
}

#[inline(always)]
fn keys_of<S: Simd>(squares: u32x8<S>, rows: u32x8<S>) -> f64x8<S> {
    let (low, high) = rows.interleave(squares);
    low.combine(high).bitcast()
}

impl<'a, S: Simd> Ranking<'a, S> {
    #[inline(always)]
    fn new(simd: S, survey: &'a Survey) -> Self {
        let (mut x, mut y) = ([0.0; SURVEYORS], [0.0; SURVEYORS]);
        for (lane, search) in survey.searches.iter().enumerate() {
            [x[lane], y[lane]] = search.eye.to_array();
        }
        let mut ranking = Self {
            survey,
            eyes: [f32x8::simd_from(simd, x), f32x8::simd_from(simd, y)],
            shades: Shades::new(simd, &survey.shadows),
            keys: [f64x8::splat(simd, f64::from_bits(NOBODY)); FINDS],
            reaches: f32x8::simd_from(simd, survey.horizons).to_bits(),
        };
        for &keys in &survey.keys {
            ranking.insert(f64x8::simd_from(simd, bytemuck::cast::<_, [f64; SURVEYORS]>(keys)));
        }
        ranking.tighten();
        ranking
    }

    #[inline(always)]
    fn insert(&mut self, keys: f64x8<S>) {
        // From the back, each place needs only the old one before it, so no step waits for another.
        for place in (1..FINDS).rev() {
            self.keys[place] = self.keys[place].min(self.keys[place - 1].max(keys));
        }
        self.keys[0] = self.keys[0].min(keys);
    }

    #[inline(always)]
    fn tighten(&mut self) {
        let (low, high) = self.keys[FINDS - 1].bitcast::<u32x16<S>>().split();
        self.reaches = self.reaches.min(low.unzip_high(high));
    }
}

impl<S: Simd> Visitor<S> for Ranking<'_, S> {
    /// For each box, the least of the searches' own [entries](Search::queue) that are within their reaches.
    #[inline(always)]
    fn queue(&self, simd: S, node: &Node) -> u32x8<S> {
        let mut queue = u32x8::splat(simd, SHUT);
        for (search, reach) in self.survey.searches.iter().zip(self.reaches.to_array()) {
            let own = search.queue(simd, node);
            queue = own.simd_le(reach | LANE_BITS).select(queue.min(own), queue);
        }
        queue
    }

    #[inline(always)]
    fn is_too_far(&self, entry: u32) -> bool {
        entry == SHUT
    }

    #[inline(always)]
    fn wants(&self, simd: S, bounds: Bounds) -> bool {
        let (low, high) = (minus(splat(simd, bounds.low), self.eyes), minus(splat(simd, bounds.high), self.eyes));
        let squares = gaps(low, high);
        let hidden = self.shades.cover_box(low, high).to_bitmask() * u64::from(bounds.mask & mask::FLYERS == 0);
        let keys = keys_of(squares.to_bits(), u32x8::splat(simd, bounds.first));
        let beats_last = keys.simd_le(self.keys[FINDS - 1]).to_bitmask();
        beats_last & !hidden & squares.to_bits().simd_le(self.reaches).to_bitmask() != 0
    }

    #[inline(always)]
    fn open(&mut self, simd: S, leaf: &Leaf) {
        let (mut near, mut near_any) = ([0; SURVEYORS], 0);
        for ((near, search), reach) in near.iter_mut().zip(&self.survey.searches).zip(self.reaches.to_array()) {
            *near = search.within(simd, leaf, f32::from_bits(reach));
            near_any |= *near;
        }
        let near = u32x8::simd_from(simd, near);
        for lane in set_bits(near_any.into()) {
            let row = u32x8::splat(simd, leaf.row(lane));
            let mut is_out = (near & (1 << lane)).simd_eq(0);
            for &ignored in &self.survey.ignored {
                is_out |= u32x8::simd_from(simd, ignored).simd_eq(row);
            }
            let [x, y] = minus(splat(simd, leaf.position(lane)), self.eyes);
            let is_grounded = (u32x8::splat(simd, leaf.entries[lane % LEAF]) & entry::FLIES).simd_eq(0);
            is_out |= is_grounded & self.shades.cover_point([x, y]);
            let squares = is_out.select(u32x8::splat(simd, (NOBODY >> 32) as u32), (x * x + y * y).to_bits());
            self.insert(keys_of(squares, is_out.select(u32x8::splat(simd, NOBODY as u32), row)));
        }
        self.tighten();
    }
}
