//! A hint to the CPU's cache.

/// Starts loading the first cache line of `items[index]`, if there is one. It has no other effect.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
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
    (0..count * size_of::<T>()).step_by(64).for_each(|byte| prefetch(bytes, first * size_of::<T>() + byte));
}
