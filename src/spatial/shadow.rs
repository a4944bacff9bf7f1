//! What lies behind one stretch of wall. Points and boxes are given relative to the eye.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::Vec2;

use super::cone::support_each;
use crate::base::math::max;

/// How deep in a shadow a point must at least lie, in cm, for no rounding to bring it into view.
const DEPTH: f32 = 2.0;
/// And the line to it must pass the ends of the wall by this much, since an exact test may forgive one that only nicks it.
const INSET: f32 = 0.5;

/// It is bounded by its two edges and the wall. The default covers nothing.
#[derive(Clone, Copy, Default)]
pub struct Shadow {
    /// They point outward, and have any length.
    normals: [Vec2; 3],
    /// The product of a point with each normal must be less than this.
    limits: [f32; 3],
}

impl Shadow {
    /// That of the stretch from `right` to `left`, unless it is seen edge-on or from behind.
    #[inline(always)]
    pub fn behind(right: Vec2, left: Vec2) -> Option<Self> {
        let inset = |end: Vec2| end.perp() * (INSET / max(end.x.abs(), end.y.abs()));
        let (right_edge, left_edge) = (right + inset(right), left - inset(left));
        let normals = [-right_edge.perp(), left_edge.perp(), (left - right).perp()];
        let [a, b, c] = normals.map(|normal| DEPTH * normal.abs().element_sum());
        let is_facing = (right.perp_dot(left) > 0.0) & (right_edge.perp_dot(left_edge) > 0.0);
        is_facing.then(|| Self { normals, limits: [-a, -b, normals[2].dot(right) - c] })
    }

    #[inline(always)]
    pub fn covers(&self, low: Vec2, high: Vec2) -> bool {
        let support =
            |normal: Vec2| max(normal.x * low.x, normal.x * high.x) + max(normal.y * low.y, normal.y * high.y);
        self.normals.iter().zip(self.limits).fold(true, |all, (&normal, limit)| all & (support(normal) < limit))
    }
}

/// A shadow in each of eight lanes.
pub struct Shades<S: Simd> {
    normals: [[f32x8<S>; 2]; 3],
    limits: [f32x8<S>; 3],
}

impl<S: Simd> Shades<S> {
    #[inline(always)]
    pub fn new(simd: S, shadows: &[Shadow; 8]) -> Self {
        let mut shades = Self { normals: [[f32x8::splat(simd, 0.0); 2]; 3], limits: [f32x8::splat(simd, 0.0); 3] };
        for side in 0..3 {
            let [mut x, mut y, mut limits] = [[0.0; 8]; 3];
            for (lane, shadow) in shadows.iter().enumerate() {
                ([x[lane], y[lane]], limits[lane]) = (shadow.normals[side].to_array(), shadow.limits[side]);
            }
            shades.normals[side] = [f32x8::simd_from(simd, x), f32x8::simd_from(simd, y)];
            shades.limits[side] = f32x8::simd_from(simd, limits);
        }
        shades
    }

    #[inline(always)]
    pub fn cover_point(&self, [x, y]: [f32x8<S>; 2]) -> mask32x8<S> {
        let ([a, b, c], limits) = (self.normals, self.limits);
        (a[0] * x + a[1] * y).simd_lt(limits[0])
            & (b[0] * x + b[1] * y).simd_lt(limits[1])
            & (c[0] * x + c[1] * y).simd_lt(limits[2])
    }

    #[inline(always)]
    pub fn cover_box(&self, low: [f32x8<S>; 2], high: [f32x8<S>; 2]) -> mask32x8<S> {
        let ([a, b, c], limits) = (self.normals, self.limits);
        support_each(a, low, high).simd_lt(limits[0])
            & support_each(b, low, high).simd_lt(limits[1])
            & support_each(c, low, high).simd_lt(limits[2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_leaves_out_a_far_point_whose_line_only_nicks_the_wall() {
        let shadow = Shadow::behind(Vec2::new(40.0, 0.0), Vec2::new(40.0, 100.0)).unwrap();
        let covers = |y| shadow.covers(Vec2::new(8000.0, y), Vec2::new(8000.0, y));
        assert_eq!([covers(-5.0), covers(5.0), covers(200.0)], [false, false, true]);
    }
}
