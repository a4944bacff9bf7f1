//! Sixteen agents side by side. The width is the same on every CPU, so blocks and their shortcuts are too.
//!
//! The kernels use no closures around SIMD work, since a closure does not inherit the instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16, mask32x16, u32x16, u64x2};
use glam::Vec2;

use super::shuffle::unzip_points;
pub use crate::exec::pick;

pub const LANES: usize = 16;

pub type Floats<S> = f32x16<S>;
pub type Bits<S> = u32x16<S>;
pub type Mask<S> = mask32x16<S>;

/// The number of each lane.
#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> Bits<S> {
    Bits::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// The lanes in which any of `flags` is set.
#[inline(always)]
pub fn has<S: Simd>(tags: Bits<S>, flags: u32) -> Mask<S> {
    !(tags & flags).simd_eq(0)
}

/// `bits` in the lanes of `mask`, and 0 elsewhere.
#[inline(always)]
pub fn flag<S: Simd>(mask: Mask<S>, bits: u32) -> Bits<S> {
    mask.to_vector().cast_unsigned() & bits
}

/// `value` in the lanes of `mask`, and +0 elsewhere.
#[inline(always)]
pub fn only<S: Simd>(mask: Mask<S>, value: Floats<S>) -> Floats<S> {
    (value.bitcast::<Bits<S>>() & mask.to_vector().bitcast::<Bits<S>>()).bitcast()
}

/// A vector in each lane.
#[derive(Clone, Copy)]
pub struct Vectors<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: Vec2) -> Self {
        Self { x: Floats::splat(simd, value.x), y: Floats::splat(simd, value.y) }
    }

    #[inline(always)]
    pub fn load(simd: S, points: &[Vec2; LANES]) -> Self {
        let [low, high]: &[[f32; LANES]; 2] = bytemuck::cast_ref(points);
        let (x, y) = Floats::simd_from(simd, *low).deinterleave(Floats::simd_from(simd, *high));
        Self { x, y }
    }

    /// `points[indices[lane]]` in each lane.
    #[inline(always)]
    pub fn gather(simd: S, points: &[Vec2], indices: Bits<S>) -> Self {
        let mut quads = [f32x4::splat(simd, 0.0); 8];
        for (quad, &[a, b]) in quads.iter_mut().zip(pick(points, indices).as_chunks().0) {
            *quad = u64x2::simd_from(simd, [bytemuck::cast(*a), bytemuck::cast(*b)]).bitcast();
        }
        let (x, y) = unzip_points(quads);
        Self { x, y }
    }

    #[inline(always)]
    pub fn to_array(self) -> [Vec2; LANES] {
        let (low, high) = self.x.interleave(self.y);
        bytemuck::cast([low.to_array(), high.to_array()])
    }

    #[inline(always)]
    pub fn from_rows(simd: S, [x, y]: &[[f32; LANES]; 2]) -> Self {
        Self { x: Floats::simd_from(simd, *x), y: Floats::simd_from(simd, *y) }
    }

    #[inline(always)]
    pub fn to_rows(self) -> [[f32; LANES]; 2] {
        [self.x.to_array(), self.y.to_array()]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Floats<S> {
        self.x * other.y - self.y * other.x
    }

    /// Turned a quarter from X toward Y, which in Unreal's axes is to the right.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    /// The length, but never zero, so that it can divide.
    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.length_squared().max(1e-12).sqrt()
    }

    #[inline(always)]
    pub fn clamp_length(self, most: Floats<S>) -> Self {
        self * (most / self.length()).min(1.0)
    }

    #[inline(always)]
    pub fn select(mask: Mask<S>, yes: Self, no: Self) -> Self {
        Self { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y) }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<S: Simd> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: Floats<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl<S: Simd> Mul<f32> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}
