//! Eight agents side by side. The width is the same on every CPU, so blocks and their shortcuts are too.
//!
//! The kernels use no closures around SIMD work, since a closure does not inherit the instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, mask32x8, u32x8};
use glam::Vec2;

pub use crate::exec::pick;

pub const LANES: usize = 8;

pub type Floats<S> = f32x8<S>;
pub type Bits<S> = u32x8<S>;
pub type Mask<S> = mask32x8<S>;

/// Four values of one agent, which load as one vector.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(16))]
pub struct Quad(pub [f32; 4]);

/// Turns one quad for each lane into one vector for each of the four values.
#[inline(always)]
pub fn transpose<S: Simd>(simd: S, quads: [&Quad; LANES]) -> [Floats<S>; 4] {
    let [a, b, c, d, e, f, g, h] = quads;
    let (low, high) = (transpose_half(simd, [a, b, c, d]), transpose_half(simd, [e, f, g, h]));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

/// The reverse of [`transpose`].
#[inline(always)]
pub fn untranspose<S: Simd>([x, y, z, w]: [Floats<S>; 4]) -> [Quad; LANES] {
    let [x, y, z, w] = [x.split(), y.split(), z.split(), w.split()];
    let ([a, b, c, d], [e, f, g, h]) = (flip([x.0, y.0, z.0, w.0]), flip([x.1, y.1, z.1, w.1]));
    [Quad(*a), Quad(*b), Quad(*c), Quad(*d), Quad(*e), Quad(*f), Quad(*g), Quad(*h)]
}

#[inline(always)]
fn transpose_half<S: Simd>(simd: S, [a, b, c, d]: [&Quad; 4]) -> [f32x4<S>; 4] {
    flip([a.0.simd_into(simd), b.0.simd_into(simd), c.0.simd_into(simd), d.0.simd_into(simd)])
}

#[inline(always)]
fn flip<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [x, y, z, w]
}

/// One of the quads that each lane's agent has, transposed.
#[inline(always)]
pub fn unpack<S: Simd, const N: usize>(simd: S, records: [&[Quad; N]; LANES], at: usize) -> [Floats<S>; 4] {
    let [a, b, c, d, e, f, g, h] = records;
    transpose(simd, [&a[at], &b[at], &c[at], &d[at], &e[at], &f[at], &g[at], &h[at]])
}

/// The lanes in which any of `flags` is set.
#[inline(always)]
pub fn has<S: Simd>(tags: Bits<S>, flags: u32) -> Mask<S> {
    !(tags & flags).simd_eq(0)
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
    pub fn load(simd: S, [a, b, c, d, e, f, g, h]: [&Vec2; LANES]) -> Self {
        let (low_x, low_y) = Self::pair(simd, a, b).deinterleave(Self::pair(simd, c, d));
        let (high_x, high_y) = Self::pair(simd, e, f).deinterleave(Self::pair(simd, g, h));
        Self { x: low_x.combine(high_x), y: low_y.combine(high_y) }
    }

    #[inline(always)]
    fn pair(simd: S, a: &Vec2, b: &Vec2) -> f32x4<S> {
        let halves: [u64; 2] = [bytemuck::cast(*a), bytemuck::cast(*b)];
        fearless_simd::u64x2::simd_from(simd, halves).bitcast()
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
