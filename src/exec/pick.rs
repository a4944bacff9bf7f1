//! Reads at sixteen indices with one bounds check for all.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

/// One cache line. A store that straddles two is not forwarded to the loads that follow it, and they stall.
#[repr(align(64))]
struct Line([u32; 16]);

/// `items[indices[lane]]` for each lane. An index past the end stands for the last item, of which there must be one.
#[inline(always)]
pub fn pick<S: Simd, T>(items: &[T], indices: u32x16<S>) -> [&T; 16] {
    let last = items.len().checked_sub(1).expect("there is something to pick");
    // Read back from memory, the indices cost a load each. Taken out of the register, they would cost three times that.
    let indices = Line(indices.min(last as u32).to_array());
    let mut picked = [&items[last]; 16];
    for (item, &index) in picked.iter_mut().zip(&std::hint::black_box(&indices).0) {
        // SAFETY: no index is above `last`, which the cast can only have made less.
        *item = unsafe { items.get_unchecked(index as usize) };
    }
    picked
}
