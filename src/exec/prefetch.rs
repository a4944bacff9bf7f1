//! Hints to the CPU's cache. None has any other effect.

use std::mem::MaybeUninit;

/// The bytes in a cache line.
const LINE: usize = 64;

/// Starts loading the first cache line of `items[index]`, if there is one.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    prefetch_line(items.as_ptr().wrapping_add(index).cast());
}

#[inline(always)]
fn prefetch_line(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, whatever the address, and every x86-64 CPU has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, whatever the address.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

/// The same for every cache line of `count` items.
#[inline(always)]
pub fn prefetch_run<T: bytemuck::Pod>(items: &[T], first: usize, count: usize) {
    let bytes: &[u8] = bytemuck::cast_slice(items);
    (0..count * size_of::<T>()).step_by(LINE).for_each(|byte| prefetch(bytes, first * size_of::<T>() + byte));
}

/// Walks through `items` with `N` places, each so many items `apart`. So the leading places can start loading what the
/// last will need, with one place for each cache miss on the way to it. Every place comes to every item.
#[inline(always)]
pub fn staggered<T, const N: usize>(items: &[T], apart: usize) -> impl Iterator<Item = [Option<&T>; N]> {
    let steps = if items.is_empty() { 0 } else { items.len() + (N - 1) * apart };
    (0..steps).map(move |step| std::array::from_fn(|place| items.get(step.wrapping_sub(place * apart))))
}

/// Starts loading an item that is shorter than a cache line, but may lie across two.
#[inline(always)]
pub fn prefetch_whole<T>(items: &[T], index: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<u8>();
    prefetch_line(first);
    prefetch_line(first.wrapping_add(size_of::<T>() - 1));
}

/// Starts loading an item that fills whole cache lines.
#[inline(always)]
pub fn prefetch_lines<T>(items: &[T], index: usize) {
    let first = items.as_ptr().wrapping_add(index).cast::<u8>();
    (0..size_of::<T>() / LINE).for_each(|line| prefetch_line(first.wrapping_add(line * LINE)));
}

/// Brings some items into the cache. Read in order, a line costs an eighth of what one here and there does, and a
/// hundredth of what one does that has to be waited for. These are real reads, since a CPU drops hints that come so fast.
#[inline(never)]
pub fn warm<T: Copy>(items: &[T]) {
    let first = items.as_ptr().cast::<MaybeUninit<u8>>();
    for byte in (0..size_of_val(items)).step_by(LINE) {
        // SAFETY: the byte lies within the items, which nobody can change, and it need not be initialised.
        unsafe { first.add(byte).read_volatile() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_comes_to_every_item_in_its_turn() {
        let steps: Vec<[u8; 3]> = staggered(&[1, 2, 3], 2).map(|places| places.map(|it| *it.unwrap_or(&0))).collect();
        assert_eq!(steps, [[1, 0, 0], [2, 0, 0], [3, 1, 0], [0, 2, 0], [0, 3, 1], [0, 0, 2], [0, 0, 3]]);
    }
}
