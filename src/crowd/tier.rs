//! Tiers: the agents whose sizes lie within a factor of two, and the cells that cover them.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::Vec2;

use super::simd::{Floats, Mask};
use crate::base::math::{ROUNDER, max};

/// Tiers end at extents of 12.5, 25, 50, 100 cm and so on.
const SIZES: usize = 11;
const SMALLEST: f32 = 12.5;
/// Each size has a second tier for agents that do not meet everybody, and then comes one for those whom nobody meets.
pub const TIERS: usize = 2 * SIZES + 1;
const GHOSTS: usize = TIERS - 1;
/// The height of a strip, in the greatest extents of its tier. It makes a block about as long as it is wide.
const STRIP_HEIGHT: f32 = 8.0;
const COLUMNS_PER_HEIGHT: f32 = 4.0;
/// The bits of a strip's and of a column's number. They cover twice the world in the smallest cells.
const STRIP_BITS: u32 = 17;
const COLUMN_BITS: u32 = 19;

/// What the grid knows of a kind of agent.
#[derive(Clone, Copy, Default)]
pub struct Size {
    /// Its extent, the top of the heights that it takes up, their bottom negated, and its longest step. A census keeps
    /// the greatest of each.
    limits: [f32; 4],
    cells_per_cm: Vec2,
    tier: u32,
}

impl Size {
    /// For agents whom nobody meets. They all share one cell.
    pub const GHOST: Self = Self { limits: [0.0; 4], cells_per_cm: Vec2::ZERO, tier: GHOSTS as u32 };

    /// `has_rules` says that there may be agents that it does not meet, or that do not meet it.
    pub fn new(extent: f32, max_step: f32, [bottom, top]: [f32; 2], has_rules: bool) -> Self {
        let size = (0..SIZES - 1).take_while(|size| extent > SMALLEST * (1 << size) as f32).count();
        let tier = size + if has_rules { SIZES } else { 0 };
        Self { limits: [extent, top, -bottom, max_step], cells_per_cm: cells_per_cm(tier), tier: tier as u32 }
    }

    /// The tier, the strip and the column of an agent, from the highest bits down.
    #[inline(always)]
    pub(super) fn cell(&self, position: Vec2) -> u64 {
        let (strip, column) = cell(position, self.cells_per_cm);
        (u64::from(self.tier) << STRIP_BITS | strip) << COLUMN_BITS | column
    }
}

fn cells_per_cm(tier: usize) -> Vec2 {
    let height = STRIP_HEIGHT * SMALLEST * (1 << (tier % SIZES)) as f32;
    if tier == GHOSTS { Vec2::ZERO } else { Vec2::new(COLUMNS_PER_HEIGHT, 1.0) / height }
}

/// Adding this leaves a whole number in the lowest `bits`, with zero in the middle of their range.
#[inline(always)]
fn rounder(bits: u32) -> f32 {
    ROUNDER + (1 << (bits - 1)) as f32
}

/// The strip and the column at a position. The origin is in the middle of their ranges.
#[inline(always)]
fn cell(position: Vec2, cells_per_cm: Vec2) -> (u64, u64) {
    let round = |cells: f32, bits: u32| u64::from((cells + rounder(bits)).to_bits() % (1 << bits));
    (round(position.y * cells_per_cm.y, STRIP_BITS), round(position.x * cells_per_cm.x, COLUMN_BITS))
}

/// What some agents of one tier have between them. It does not depend on the order in which they are added.
#[derive(Clone, Copy)]
pub struct Census {
    /// The greatest X and Y, and the least negated.
    bounds: [f32; 4],
    limits: [f32; 4],
}

impl Default for Census {
    fn default() -> Self {
        Self { bounds: [f32::MIN; 4], limits: [f32::MIN; 4] }
    }
}

impl Census {
    #[inline(always)]
    pub fn add(tiers: &mut [Self; TIERS], Vec2 { x, y }: Vec2, size: &Size) {
        let census = &mut tiers[size.tier as usize];
        *census = census.and(Self { bounds: [x, y, -x, -y], limits: size.limits });
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        let greatest = |a: [f32; 4], b: [f32; 4]| std::array::from_fn(|part| max(a[part], b[part]));
        Self { bounds: greatest(self.bounds, other.bounds), limits: greatest(self.limits, other.limits) }
    }

    pub fn is_empty(&self) -> bool {
        self.limits[0] < 0.0
    }
}

/// The cells of a tier that holds somebody. Their keys run strip by strip.
#[derive(Clone, Copy, Default)]
pub struct Tier {
    low: Vec2,
    high: Vec2,
    pub max_extent: f32,
    pub max_step: f32,
    /// The span of heights that its agents take up.
    heights: [f32; 2],
    pub has_rules: bool,
    pub is_of_ghosts: bool,
    cells_per_cm: Vec2,
    columns: u64,
    /// The key of the cell with both numbers 0, wrapped.
    origin: u64,
    pub end_key: u64,
    /// The rank after its last, once the agents are sorted.
    pub end_rank: usize,
}

impl Tier {
    pub fn new(index: usize, Census { bounds, limits }: Census, first_key: u64) -> Self {
        let (high, low) = (Vec2::new(bounds[0], bounds[1]), -Vec2::new(bounds[2], bounds[3]));
        let cells_per_cm = cells_per_cm(index);
        let (first_strip, first_column) = cell(low, cells_per_cm);
        let (last_strip, last_column) = cell(high, cells_per_cm);
        // An odd width keeps the cells of one column from falling into one set of the cache.
        let columns = (last_column - first_column + 1) | 1;
        Self {
            low,
            high,
            max_extent: limits[0],
            max_step: limits[3],
            heights: [-limits[2], limits[1]],
            has_rules: index >= SIZES,
            is_of_ghosts: index == GHOSTS,
            cells_per_cm,
            columns,
            origin: first_key.wrapping_sub(first_strip * columns + first_column),
            end_key: first_key + (last_strip - first_strip + 1) * columns,
            end_rank: 0,
        }
    }

    /// The key of a [cell](Size::cell), among the `tiers` at their indices.
    #[inline(always)]
    pub fn key_of(cell: u64, tiers: &[Self; TIERS]) -> u64 {
        let tier = &tiers[(cell >> (STRIP_BITS + COLUMN_BITS)) as usize];
        tier.key((cell >> COLUMN_BITS) % (1 << STRIP_BITS), cell % (1 << COLUMN_BITS))
    }

    #[inline(always)]
    pub fn key(&self, strip: u64, column: u64) -> u64 {
        self.origin.wrapping_add(strip * self.columns + column)
    }

    /// The lanes whose `ys` lie in the strip of `y`.
    #[inline(always)]
    pub fn shares_strip<S: Simd>(&self, ys: Floats<S>, y: f32) -> Mask<S> {
        let rounder = rounder(STRIP_BITS);
        (ys * self.cells_per_cm.y + rounder).simd_eq(y * self.cells_per_cm.y + rounder)
    }

    /// False if no agent of the one is at the height of any of the other.
    #[inline(always)]
    pub fn may_meet(&self, other: &Self) -> bool {
        self.heights[0] < other.heights[1] && other.heights[0] < self.heights[1]
    }

    /// The strips and the columns that hold its agents within a box.
    #[inline(always)]
    pub fn cells(&self, low: Vec2, high: Vec2) -> (Range<u64>, Range<u64>) {
        if high.x < self.low.x || high.y < self.low.y || low.x > self.high.x || low.y > self.high.y {
            return (0..0, 0..0);
        }
        let (first_strip, first_column) = cell(low.max(self.low), self.cells_per_cm);
        let (last_strip, last_column) = cell(high.min(self.high), self.cells_per_cm);
        (first_strip..last_strip + 1, first_column..last_column + 1)
    }
}
