//! A search of the tree from one eye.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec2;

use super::is_living;
use super::nearest::key;
use super::tree::{Bounds, Leaf, Tree, mask};
use super::view::{Cone, gaps, load, minus, splat};
use super::walk::Walker;
use crate::agents::Motion;
use crate::base::math::{max, set_bits};
use crate::teams::Team;

/// What a search is for.
pub trait Seeker<S: Simd> {
    /// The greatest [`key`] that is still of interest.
    fn bound(&self) -> u64;
    /// Whether nothing on the ground in a box, given relative to the eye, is of interest.
    fn rules_out(&self, low: Vec2, high: Vec2) -> bool;
    /// Takes an agent that is in the cone, and was lately within the bound. Teams share bits, so its team may be a
    /// wrong one.
    fn offer(&mut self, simd: S, key: u64, offset: Vec2, team: Team);
}

/// Where a search looks from, and for which teams.
pub struct Probe {
    pub eye: Vec2,
    pub cone: Cone,
    pub teams: u32,
}

struct Search<'a, T> {
    probe: &'a Probe,
    motions: &'a [Motion],
    seeker: &'a mut T,
}

impl Probe {
    /// Offers agents to `seeker` until none is left within its bound. Gives the number of leaves opened.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, tree: &Tree, motions: &[Motion], seeker: &mut impl Seeker<S>) -> usize {
        tree.walk(simd, self.teams, &mut Search { probe: self, motions, seeker })
    }
}

impl<S: Simd, T: Seeker<S>> Walker<S> for Search<'_, T> {
    #[inline(always)]
    fn reach(&self) -> f32 {
        f32::from_bits((self.seeker.bound() >> 32) as u32)
    }

    #[inline(always)]
    fn measure(&self, simd: S, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> (f32x8<S>, mask32x8<S>) {
        let eye = splat(simd, self.probe.eye);
        let (low, high) = (minus(low, eye), minus(high, eye));
        (gaps(low, high), self.probe.cone.may_touch(simd, low, high))
    }

    #[inline(always)]
    fn wants(&mut self, _simd: S, bounds: &Bounds) -> bool {
        let (low, high) = (bounds.low - self.probe.eye, bounds.high - self.probe.eye);
        let gap = Vec2::new(max(max(low.x, -high.x), 0.0), max(max(low.y, -high.y), 0.0));
        key(gap.length_squared(), bounds.first) <= self.seeker.bound()
            && (bounds.mask & mask::FLYERS != 0 || !self.seeker.rules_out(low, high))
    }

    #[inline(always)]
    fn expect(&self, leaf: &Leaf) {
        leaf.prefetch(self.motions);
    }

    #[inline(always)]
    fn open(&mut self, simd: S, leaf: &Leaf, members: u64) {
        let (Probe { eye, cone, .. }, reach) = (self.probe, Walker::<S>::reach(self));
        let mut near = 0;
        for (index, points) in leaf.positions(self.motions).into_iter().enumerate() {
            let [x, y] = minus(load(simd, points), splat(simd, *eye));
            let squares = x * x + y * y;
            near |= (squares.simd_le(reach) & cone.contains_each([x, y], squares)).to_bitmask() << (8 * index);
        }
        for slot in set_bits(near & members).map(|place| leaf.slot(place)) {
            let motion = &self.motions[slot as usize];
            if is_living(motion) {
                let offset = motion.position - *eye;
                self.seeker.offer(simd, key(offset.length_squared(), slot), offset, motion.team);
            }
        }
    }
}
