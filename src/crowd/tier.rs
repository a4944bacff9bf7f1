//! Points, and the tiers that group them by size.

use std::ops::Range;

use glam::Vec2;

use crate::base::math::{ROUNDER, max, min};

pub const TIERS: usize = 12;
/// The tier of points that nobody looks for.
pub const GHOST_TIER: usize = TIERS - 1;
const EXTENTS_PER_HEIGHT: f32 = 4.0;
const COLUMNS_PER_HEIGHT: f32 = 2.0;
/// With this floor, the keys of the widest world still fit above the index.
const MIN_STRIP_HEIGHT: f32 = 48.0;

#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Point {
    pub position: Vec2,
    pub size: Size,
}

/// What the grid knows of a kind of agent.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Size {
    /// The radius of the bounding circle.
    pub extent: f32,
    /// The gap within which it wants to know its neighbours, in cm.
    look: u16,
    tier: u8,
    /// [`Size::ELLIPSE`] and [`Size::RULES`].
    specials: u8,
}

impl Size {
    /// It avoids others with more than its circle.
    pub const ELLIPSE: u8 = 1;
    /// There may be agents that it does not meet, or that do not meet it.
    pub const RULES: u8 = 2;

    #[inline]
    pub fn new(extent: f32, look: u16, specials: u8) -> Self {
        // Tiers end at 12.5, 25, 50, 100 cm and so on.
        let tier = (((extent * (1.0 / 12.501)).to_bits() >> 23).saturating_sub(126) as usize).min(GHOST_TIER - 1);
        Self { extent, look, tier: tier as u8, specials }
    }

    pub fn as_ghost(self) -> Self {
        Self { tier: GHOST_TIER as u8, ..self }
    }

    #[inline(always)]
    pub(super) fn tier(&self) -> usize {
        self.tier.into()
    }

    #[inline(always)]
    fn bits(self) -> u64 {
        bytemuck::cast(self)
    }
}

/// What some points of one tier have between them. It does not depend on the order in which they are added.
#[derive(Clone, Copy)]
pub struct Census {
    pub count: usize,
    looks: u64,
    low: Vec2,
    high: Vec2,
    min_extent: f32,
    max_extent: f32,
    pub specials: u8,
}

impl Default for Census {
    fn default() -> Self {
        let (low, high) = (Vec2::MAX, Vec2::MIN);
        Self { count: 0, looks: 0, low, high, min_extent: f32::MAX, max_extent: 0.0, specials: 0 }
    }
}

impl Census {
    /// Counts `points` by tier.
    pub fn take(mut points: &[Point]) -> [Self; TIERS] {
        let mut tiers = [Self::default(); TIERS];
        while let Some(&Point { size, .. }) = points.first() {
            let run = Self::of_run(points, size);
            (tiers[size.tier()], points) = (tiers[size.tier()].and(run), &points[run.count..]);
        }
        tiers
    }

    /// Counts the first `points`, for as long as they have this `size`.
    #[inline(always)]
    fn of_run(points: &[Point], size: Size) -> Self {
        let (mut low, mut high, mut count) = (Vec2::MAX, Vec2::MIN, 0);
        for &Point { position: at, .. } in points.iter().take_while(|point| point.size.bits() == size.bits()) {
            low = Vec2::new(min(low.x, at.x), min(low.y, at.y));
            (high, count) = (Vec2::new(max(high.x, at.x), max(high.y, at.y)), count + 1);
        }
        let (looks, specials) = (u64::from(size.look) * count as u64, size.specials);
        Self { count, looks, low, high, min_extent: size.extent, max_extent: size.extent, specials }
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            looks: self.looks + other.looks,
            low: Vec2::new(min(self.low.x, other.low.x), min(self.low.y, other.low.y)),
            high: Vec2::new(max(self.high.x, other.high.x), max(self.high.y, other.high.y)),
            min_extent: min(self.min_extent, other.min_extent),
            max_extent: max(self.max_extent, other.max_extent),
            specials: self.specials | other.specials,
        }
    }
}

/// The points whose extents lie within a factor of two, and the cells that cover them.
#[derive(Clone, Copy, Default)]
pub struct Tier {
    low: Vec2,
    high: Vec2,
    pub min_extent: f32,
    pub max_extent: f32,
    /// The mean look of its points.
    pub look: f32,
    /// Of its strips.
    pub height: f32,
    cells_per_cm: Vec2,
    pub first_strip: u64,
    pub has_rules: bool,
}

impl Tier {
    /// The tier of a census that is not empty.
    pub fn new(census: Census, first_strip: u64) -> Self {
        let Census { count, looks, low, high, min_extent, max_extent, specials } = census;
        let (look, height) = ((looks / count as u64) as f32, max(EXTENTS_PER_HEIGHT * max_extent, MIN_STRIP_HEIGHT));
        let cells_per_cm = Vec2::new(COLUMNS_PER_HEIGHT, 1.0) / height;
        Self {
            low,
            high,
            min_extent,
            max_extent,
            look,
            height,
            cells_per_cm,
            first_strip,
            has_rules: specials & Size::RULES != 0,
        }
    }

    /// The strip and the column of a position among its points.
    #[inline(always)]
    pub fn cell(&self, position: Vec2) -> (u64, u64) {
        (self.strip(position.y), self.column(position.x))
    }

    pub fn last_cell(&self) -> (u64, u64) {
        self.cell(self.high)
    }

    /// The strips and the columns that hold points of the box.
    #[inline(always)]
    pub fn cells(&self, low: Vec2, high: Vec2) -> (Range<u64>, Range<u64>) {
        if high.x < self.low.x || high.y < self.low.y || low.x > self.high.x || low.y > self.high.y {
            return (0..0, 0..0);
        }
        let strips = self.strip(max(low.y, self.low.y))..self.strip(min(high.y, self.high.y)) + 1;
        (strips, self.column(max(low.x, self.low.x))..self.column(min(high.x, self.high.x)) + 1)
    }

    #[inline(always)]
    fn column(&self, x: f32) -> u64 {
        round((x - self.low.x) * self.cells_per_cm.x)
    }

    #[inline(always)]
    fn strip(&self, y: f32) -> u64 {
        self.first_strip + round((y - self.low.y) * self.cells_per_cm.y)
    }
}

/// The nearest whole number to a value from 0 to 2^22.
#[inline(always)]
fn round(value: f32) -> u64 {
    u64::from((value + ROUNDER).to_bits() & 0x3f_ffff)
}
