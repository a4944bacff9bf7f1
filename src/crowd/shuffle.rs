//! Turns records into lanes and back.
//!
//! AVX2 moves words quickly only within a quad, which is half a register. So there, whole quads are put in place as
//! they are loaded or stored, and only the rest is left to shuffles.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

use super::simd::{Floats, LANES};

/// Turns a record of eight words for each lane into one vector for each word.
#[inline(always)]
pub fn transpose<S: Simd, T: Pod>(simd: S, records: [&T; LANES]) -> [Floats<S>; 8] {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = simd.level() {
        let [a, b, c, d] = by_quads::read(avx2, simd, &records, 0);
        let [e, f, g, h] = by_quads::read(avx2, simd, &records, 1);
        return [a, b, c, d, e, f, g, h];
    }
    let mut vectors = [Floats::splat(simd, 0.0); 8];
    for (vector, [a, b]) in vectors.iter_mut().zip(records.as_chunks::<2>().0) {
        let (a, b): (&[f32; 8], &[f32; 8]) = (bytemuck::cast_ref(*a), bytemuck::cast_ref(*b));
        *vector = f32x8::simd_from(simd, *a).combine(f32x8::simd_from(simd, *b));
    }
    unzip(unzip(unzip(vectors)))
}

/// The reverse of [`transpose`].
#[inline(always)]
pub fn untranspose<S: Simd, T: Pod>(vectors: [Floats<S>; 8], records: &mut [T; LANES]) {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = vectors[0].simd.level() {
        let [a, b, c, d, e, f, g, h] = vectors;
        by_quads::write(avx2, [a, b, c, d], records, 0);
        return by_quads::write(avx2, [e, f, g, h], records, 1);
    }
    let pairs: &mut [[f32; LANES]] = bytemuck::cast_slice_mut(records);
    for (pair, vector) in pairs.iter_mut().zip(zip(zip(zip(vectors)))) {
        *pair = vector.to_array();
    }
}

/// The X and the Y of sixteen points, of which each quad holds two.
#[inline(always)]
pub fn unzip_points<S: Simd>([a, b, c, d, e, f, g, h]: [f32x4<S>; 8]) -> (Floats<S>, Floats<S>) {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(avx2) = a.simd.level() {
        return by_quads::unzip(avx2, join([a, c, e, g]), join([b, d, f, h]));
    }
    join([a, b, c, d]).deinterleave(join([e, f, g, h]))
}

#[inline(always)]
fn join<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> Floats<S> {
    a.combine(b).combine(c.combine(d))
}

/// The even words of all vectors, and then the odd ones.
#[inline(always)]
fn unzip<S: Simd>([a, b, c, d, e, f, g, h]: [Floats<S>; 8]) -> [Floats<S>; 8] {
    let pairs = [a.deinterleave(b), c.deinterleave(d), e.deinterleave(f), g.deinterleave(h)];
    [pairs[0].0, pairs[1].0, pairs[2].0, pairs[3].0, pairs[0].1, pairs[1].1, pairs[2].1, pairs[3].1]
}

#[inline(always)]
fn zip<S: Simd>([a, b, c, d, e, f, g, h]: [Floats<S>; 8]) -> [Floats<S>; 8] {
    let pairs = [a.interleave(e), b.interleave(f), c.interleave(g), d.interleave(h)];
    [pairs[0].0, pairs[0].1, pairs[1].0, pairs[1].1, pairs[2].0, pairs[2].1, pairs[3].0, pairs[3].1]
}

#[cfg(target_arch = "x86_64")]
mod by_quads {
    use std::arch::x86_64::{__m256, _mm256_shuffle_ps};

    use bytemuck::{Pod, cast, cast_mut, cast_ref};
    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, f32x4};

    use super::{Floats, LANES, join};

    type Quad = [f32; 4];

    /// One vector for each word of the first or second `half` of the records.
    #[inline(always)]
    pub fn read<S: Simd, T: Pod>(avx2: Avx2, simd: S, records: &[&T; LANES], half: usize) -> [Floats<S>; 4] {
        let mut quads = [[f32x4::splat(simd, 0.0); 4]; 4];
        for (lane, record) in records.iter().enumerate() {
            quads[lane % 4][lane / 4] = f32x4::simd_from(simd, cast_ref::<T, [Quad; 2]>(record)[half]);
        }
        flip(avx2, [join(quads[0]), join(quads[1]), join(quads[2]), join(quads[3])])
    }

    /// The reverse of [`read`].
    #[inline(always)]
    pub fn write<S: Simd, T: Pod>(avx2: Avx2, words: [Floats<S>; 4], records: &mut [T; LANES], half: usize) {
        let [a, b, c, d] = flip(avx2, words);
        let quads: [[Quad; 4]; 4] = cast([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
        for (lane, record) in records.iter_mut().enumerate() {
            cast_mut::<T, [Quad; 2]>(record)[half] = quads[lane % 4][lane / 4];
        }
    }

    /// Transposes each square of four by four words that the vectors make when they lie one below the other.
    #[inline(always)]
    fn flip<S: Simd>(avx2: Avx2, [a, b, c, d]: [Floats<S>; 4]) -> [Floats<S>; 4] {
        let (upper, lower) = (unzip(avx2, a, b), unzip(avx2, c, d));
        let (even, odd) = (unzip(avx2, upper.0, lower.0), unzip(avx2, upper.1, lower.1));
        [even.0, odd.0, even.1, odd.1]
    }

    /// Quad by quad: the even words of `a` and `b`, and then their odd ones.
    #[inline(always)]
    pub fn unzip<S: Simd>(avx2: Avx2, a: Floats<S>, b: Floats<S>) -> (Floats<S>, Floats<S>) {
        let [even, odd]: [[f32; LANES]; 2] = cast(unzip_registers(avx2, cast(a.to_array()), cast(b.to_array())));
        (Floats::simd_from(a.simd, even), Floats::simd_from(a.simd, odd))
    }

    fearless_simd::kernel!(
        #[inline(always)]
        fn unzip_registers(avx2: Avx2, a: [__m256; 2], b: [__m256; 2]) -> [[__m256; 2]; 2] {
            const EVEN: i32 = 0b10_00_10_00;
            const ODD: i32 = 0b11_01_11_01;
            [
                [_mm256_shuffle_ps::<EVEN>(a[0], b[0]), _mm256_shuffle_ps::<EVEN>(a[1], b[1])],
                [_mm256_shuffle_ps::<ODD>(a[0], b[0]), _mm256_shuffle_ps::<ODD>(a[1], b[1])],
            ]
        }
    );
}
