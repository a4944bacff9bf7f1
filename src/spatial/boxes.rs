//! The leaves and the nodes of the tree.

use glam::Vec2;

use crate::agents::Badge;
use crate::base::math::{max, min};

pub const LEAF: usize = 16;
pub const FAN: usize = 8;

/// What a box holds, and what a search is for. Teams share the bits below these.
pub mod mask {
    /// The teams that came after the last sort.
    pub const STRANGERS: u32 = 1 << 29;
    /// Agents of any team that sight does not search for: the dying, the hidden, and buildings.
    pub const UNSEEN: u32 = 1 << 30;
    /// Flyers, whom no wall hides. They have their team's bit too.
    pub const FLYERS: u32 = 1 << 31;
    pub const EVERYBODY: u32 = !FLYERS;
}

/// Agents that stood together at the last sort, with a copy of their positions and badges, so that a search reads no bodies.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Leaf {
    pub x: [f32; LEAF],
    pub y: [f32; LEAF],
    /// A row, whether it flies, and above that the number of its bit in a mask.
    pub entries: [u32; LEAF],
    pub badges: [Badge; LEAF],
}

pub mod entry {
    pub const BIT_SHIFT: u32 = 27;
    pub const FLIES: u32 = 1 << (BIT_SHIFT - 1);
    pub const ROW: u32 = FLIES - 1;
    /// A row that cannot be found has a bit that no search asks for.
    pub const ABSENT: u32 = super::mask::FLYERS.ilog2() << BIT_SHIFT;
}

impl Leaf {
    /// The leaf with this `index`, before any sort.
    pub fn unsorted(index: usize) -> Self {
        let entries = std::array::from_fn(|lane| (index * LEAF + lane) as u32 | entry::ABSENT);
        Self { x: [0.0; LEAF], y: [0.0; LEAF], entries, badges: [Badge::NOBODY; LEAF] }
    }

    #[inline(always)]
    pub fn row(&self, lane: usize) -> u32 {
        self.entries[lane % LEAF] & entry::ROW
    }

    #[inline(always)]
    pub fn position(&self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane % LEAF], self.y[lane % LEAF])
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub low: Vec2,
    pub high: Vec2,
    pub mask: u32,
    /// At most the least row inside, so that a pile of agents on one point is not searched through.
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
        for axis in 0..2 {
            self.low[axis][lane] = low[axis];
            self.high[axis][lane] = high[axis];
        }
        self.masks[lane] = mask;
        self.firsts[lane] = first;
    }

    pub fn whole(&self) -> Bounds {
        (0..FAN).map(|lane| self.get(lane)).fold(Bounds::EMPTY, Bounds::join)
    }
}
