//! The geometry of a view, relative to the eye: its cone, and the shadows of walls.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec2;

use crate::base::math::{length, max};

/// Takes the edge of the cone into it, whatever the rounding.
const EDGE: f32 = 1e-6;
/// More than the angle, in radians, by which `EDGE` can widen a cone.
const EDGE_ANGLE: f32 = 0.004;
/// How deep in a shadow a point must lie, in cm, for no rounding to bring it into view.
const DEPTH: f32 = 2.0;
const MOST_SHADOWS: usize = 12;

/// The greatest product of `normal` with any point of a box.
#[inline(always)]
fn support(normal: Vec2, low: Vec2, high: Vec2) -> f32 {
    max(normal.x * low.x, normal.x * high.x) + max(normal.y * low.y, normal.y * high.y)
}

#[inline(always)]
fn support_each<S: Simd>([x, y]: [f32x8<S>; 2], low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> f32x8<S> {
    (low[0] * x).max(high[0] * x) + (low[1] * y).max(high[1] * y)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, point: Vec2) -> [f32x8<S>; 2] {
    [f32x8::splat(simd, point.x), f32x8::splat(simd, point.y)]
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, points: [Vec2; 8]) -> [f32x8<S>; 2] {
    let [low, high] = bytemuck::cast::<_, [[f32; 8]; 2]>(points);
    f32x8::simd_from(simd, low).deinterleave(f32x8::simd_from(simd, high)).into()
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

    /// [`Cone::contains`] for eight offsets, with the same rounding.
    #[inline(always)]
    pub fn contains_each<S: Simd>(&self, [x, y]: [f32x8<S>; 2], squares: f32x8<S>) -> mask32x8<S> {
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

/// The cones of eight eyes with the same settings.
pub struct Cones<S: Simd> {
    facing: [f32x8<S>; 2],
    threshold: f32x8<S>,
    normals: [[f32x8<S>; 2]; 2],
    is_wide: bool,
    slack: f32,
}

impl<S: Simd> Cones<S> {
    /// [`Cone::new`] in each lane.
    #[inline(always)]
    pub fn new([x, y]: [f32x8<S>; 2], half_angle: Vec2, radius: f32) -> Self {
        let (along, across) = ([x * half_angle.y, y * half_angle.y], [-y * half_angle.x, x * half_angle.x]);
        let Cone { threshold, is_wide, slack, .. } = Cone::new(Vec2::X, half_angle, radius);
        let normals = [[along[0] - across[0], along[1] - across[1]], [along[0] + across[0], along[1] + across[1]]];
        Self { facing: [x, y], threshold: (x * x + y * y) * threshold, normals, is_wide, slack }
    }

    /// [`Cone::contains`] in each lane, with the same rounding.
    #[inline(always)]
    pub fn contain(&self, [x, y]: [f32x8<S>; 2], squares: f32x8<S>) -> mask32x8<S> {
        let ahead = x * self.facing[0] + y * self.facing[1];
        (ahead * ahead.abs()).simd_ge(squares * self.threshold)
    }

    /// The same for eight offsets from the eye in one lane.
    #[inline(always)]
    pub fn one_contains(&self, lane: usize, [x, y]: [f32x8<S>; 2], squares: f32x8<S>) -> mask32x8<S> {
        let ahead = x * self.facing[0][lane] + y * self.facing[1][lane];
        (ahead * ahead.abs()).simd_ge(squares * self.threshold[lane])
    }

    /// Whether a box, given relative to each eye, may reach into its cone.
    #[inline(always)]
    pub fn may_touch(&self, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> mask32x8<S> {
        let left = support_each(self.normals[0], low, high).simd_ge(self.slack);
        let right = support_each(self.normals[1], low, high).simd_ge(self.slack);
        if self.is_wide { left | right } else { left & right }
    }
}

/// What lies behind one stretch of wall.
#[derive(Clone, Copy, Default)]
struct Shadow {
    /// The outward normals of its two edges, and of the wall.
    normals: [Vec2; 3],
    distance: f32,
}

/// The walls that one look has met. They spare it a line of sight to each agent of an army behind them.
#[derive(Default)]
pub struct Shadows {
    shadows: [Shadow; MOST_SHADOWS],
    added: usize,
}

impl Shadows {
    pub fn clear(&mut self) {
        self.added = 0;
    }

    /// Adds the shadow of the stretch from `right` to `left`, in place of the oldest if there is no room.
    pub fn add(&mut self, right: Vec2, left: Vec2) {
        let sides = [-right.perp(), left.perp(), (left - right).perp()];
        if right.perp_dot(left) > 0.0 && sides.iter().all(|&side| length(side) > DEPTH) {
            let normals = sides.map(|side| side / length(side));
            self.shadows[self.added % MOST_SHADOWS] = Shadow { normals, distance: -normals[2].dot(right) };
            self.added += 1;
        }
    }

    #[inline]
    pub fn cover(&self, low: Vec2, high: Vec2) -> bool {
        self.shadows[..self.added.min(MOST_SHADOWS)].iter().any(|&Shadow { normals: [right, left, wall], distance }| {
            let edges = max(support(right, low, high), support(left, low, high));
            max(edges, support(wall, low, high) + distance) < -DEPTH
        })
    }
}
