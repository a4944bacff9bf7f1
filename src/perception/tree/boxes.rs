//! The leaves and the nodes of the tree.

use glam::Vec2;

use crate::base::math::{max, min};

pub const LEAF: usize = 16;
pub const FAN: usize = 8;

/// Teams share the bits of a mask that are below these.
pub mod mask {
    /// The bit of the teams that came after the last sort.
    pub const STRANGERS: u32 = 1 << 30;
    /// Flyers, whom no wall hides.
    pub const FLYERS: u32 = 1 << 31;
}

/// Each entry is a slot, and above that the number of its team's bit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Leaf(pub [u32; LEAF]);

pub mod entry {
    pub const BIT_SHIFT: u32 = 27;
    pub const SLOT: u32 = (1 << BIT_SHIFT) - 1;
    /// An agent that cannot be found has a bit that is no team's.
    pub const HIDDEN: u32 = super::mask::FLYERS.ilog2() << BIT_SHIFT;
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
    pub mask: u32,
    /// At most the least slot inside, so that a pile of agents on one point is not searched through.
    pub first: u32,
}

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Node {
    pub masks: [u32; FAN],
    pub firsts: [u32; FAN],
    pub low: [[f32; FAN]; 2],
    pub high: [[f32; FAN]; 2],
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec2::MAX, high: Vec2::MIN, mask: 0, first: u32::MAX };

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self {
            low: Vec2::new(min(self.low.x, other.low.x), min(self.low.y, other.low.y)),
            high: Vec2::new(max(self.high.x, other.high.x), max(self.high.y, other.high.y)),
            mask: self.mask | other.mask,
            first: self.first.min(other.first),
        }
    }

    /// Grown to hold `point`.
    #[inline(always)]
    pub fn around(self, point: Vec2) -> Self {
        self.join(Self { low: point, high: point, ..self })
    }

    /// Half its perimeter, but at least 1. 0 if it is empty.
    #[inline(always)]
    pub fn size(&self) -> f32 {
        if self.mask == 0 { 0.0 } else { (self.high - self.low).element_sum() + 1.0 }
    }
}

impl Node {
    pub const EMPTY: Self =
        Self { masks: [0; FAN], firsts: [u32::MAX; FAN], low: [[f32::MAX; FAN]; 2], high: [[f32::MIN; FAN]; 2] };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Bounds {
        let corner = |[x, y]: &[[f32; FAN]; 2]| Vec2::new(x[lane], y[lane]);
        Bounds { low: corner(&self.low), high: corner(&self.high), mask: self.masks[lane], first: self.firsts[lane] }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, Bounds { low, high, mask, first }: Bounds) {
        (self.low[0][lane], self.low[1][lane], self.masks[lane]) = (low.x, low.y, mask);
        (self.high[0][lane], self.high[1][lane], self.firsts[lane]) = (high.x, high.y, first);
    }

    pub fn whole(&self) -> Bounds {
        (0..FAN).map(|lane| self.get(lane)).fold(Bounds::EMPTY, Bounds::join)
    }
}
