//! A cone of view. Points and boxes are given relative to its eye.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, mask32x8, mask32x16};
use glam::Vec2;

/// Takes the edge of the cone into it, whatever the rounding.
const EDGE: f32 = 1e-6;
/// More than the angle, in radians, by which `EDGE` can widen a cone.
const EDGE_ANGLE: f32 = 0.004;

/// The greatest product of a normal with any point of each of eight boxes.
#[inline(always)]
pub fn support_each<S: Simd>([x, y]: [f32x8<S>; 2], low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> f32x8<S> {
    (low[0] * x).max(high[0] * x) + (low[1] * y).max(high[1] * y)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, point: Vec2) -> [f32x8<S>; 2] {
    [f32x8::splat(simd, point.x), f32x8::splat(simd, point.y)]
}

#[inline(always)]
pub fn minus<S: Simd>(a: [f32x8<S>; 2], b: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
    [a[0] - b[0], a[1] - b[1]]
}

/// The squared distances to boxes that are given relative to the eye.
#[inline(always)]
pub fn gaps<S: Simd>(low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> f32x8<S> {
    let (x, y) = (low[0].max(-high[0]).max(0.0), low[1].max(-high[1]).max(0.0));
    x * x + y * y
}

#[derive(Clone, Copy)]
pub struct Cone {
    facing: Vec2,
    /// The square of the half angle's cosine, with its sign.
    threshold: f32,
    /// The inward normals of its edges.
    normals: [Vec2; 2],
    is_wide: bool,
    slack: f32,
}

impl Cone {
    /// `half_angle` is its cosine and sine. Boxes are only tested within `radius`.
    #[inline]
    pub fn new(facing: Vec2, half_angle: Vec2, radius: f32) -> Self {
        let (along, across, cosine) = (facing * half_angle.y, facing.perp() * half_angle.x, half_angle.x - EDGE);
        Self {
            facing,
            threshold: cosine * cosine.abs() * facing.length_squared(),
            normals: [along - across, along + across],
            is_wide: half_angle.x < 0.0,
            slack: -EDGE_ANGLE * radius,
        }
    }

    pub fn all_round() -> Self {
        Self::new(Vec2::X, Vec2::NEG_X, 0.0)
    }

    #[inline(always)]
    pub fn contains(&self, offset: Vec2, distance_squared: f32) -> bool {
        let ahead = self.facing.dot(offset);
        ahead * ahead.abs() >= self.threshold * distance_squared
    }

    /// [`Cone::contains`] for sixteen offsets, with the same rounding.
    #[inline(always)]
    pub fn contains_each<S: Simd>(&self, [x, y]: [f32x16<S>; 2], squares: f32x16<S>) -> mask32x16<S> {
        let ahead = x * self.facing.x + y * self.facing.y;
        (ahead * ahead.abs()).simd_ge(squares * self.threshold)
    }

    /// Whether each of eight boxes may reach into it.
    #[inline(always)]
    pub fn may_touch<S: Simd>(&self, simd: S, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> mask32x8<S> {
        let left = support_each(splat(simd, self.normals[0]), low, high).simd_ge(self.slack);
        let right = support_each(splat(simd, self.normals[1]), low, high).simd_ge(self.slack);
        if self.is_wide { left | right } else { left & right }
    }
}
