//! Reads at eight indices with one bounds check for all.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

/// `items[indices[lane]]` for each lane. An index past the end stands for the last item, of which there must be one.
#[inline(always)]
pub fn pick<S: Simd, T>(items: &[T], indices: u32x8<S>) -> [&T; 8] {
    let last = items.len().checked_sub(1).expect("there is something to pick");
    let indices = indices.min(last as u32).to_array();
    // SAFETY: no index is above `last`, which the cast can only have made less.
    let at = |lane: usize| unsafe { items.get_unchecked(indices[lane] as usize) };
    [at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7)]
}
