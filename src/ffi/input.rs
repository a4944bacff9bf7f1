//! Reading the host's arrays and definitions.

use bytemuck::Pod;

use super::result::{Fault, PHX_ERROR_LIMIT, PHX_ERROR_UNSUPPORTED_VERSION, Result};
use super::types::PHX_MAX_AGENTS;
use crate::base::memory::try_copy;

/// No struct will grow past this, so a larger size is a mistake, such as a definition that was never initialised.
const MAX_STRUCT_BYTES: usize = 4096;

/// A struct that the host fills, and that later releases may append to. `Default` gives what its `_init` writes.
///
/// # Safety
/// It is `repr(C)`, starts with `struct_size: u32`, has no padding, and is valid with any bits.
pub(super) unsafe trait Definition: Copy + Default {}

pub(super) fn check_address<T>(name: &str, pointer: *const T) -> Result<()> {
    if pointer.is_null() {
        return Err(Fault::invalid(format!("{name} is null, but must not be")));
    }
    if !pointer.is_aligned() {
        let alignment = align_of::<T>();
        return Err(Fault::invalid(format!("{name} is {pointer:p}, but must be aligned to {alignment} bytes")));
    }
    Ok(())
}

/// Refuses a size that no release's struct can have.
pub(super) fn check_struct_size(name: &str, size: usize) -> Result<()> {
    if (4..=MAX_STRUCT_BYTES).contains(&size) && size.is_multiple_of(4) {
        return Ok(());
    }
    Err(Fault::invalid(format!(
        "{name} is {size}, but must be the sizeof the struct: a multiple of 4, from 4 to {MAX_STRUCT_BYTES}"
    )))
}

/// Borrows the array `name`, which may hold up to `limit` items.
///
/// # Safety
/// `items` keeps the contract, and nothing writes to it while the slice lives.
pub(super) unsafe fn borrow<'a, T>(name: &str, items: *const T, count: usize, limit: usize) -> Result<&'a [T]> {
    if count > limit {
        return Err(Fault::new(PHX_ERROR_LIMIT, format!("{name} has a count of {count}, but the limit is {limit}")));
    }
    if count == 0 {
        return Ok(&[]);
    }
    check_address(name, items)?;
    // SAFETY: it is neither null nor misaligned, so the caller vouches for `count` items.
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

/// Borrows the bytes of a packet, a snapshot or the like.
///
/// # Safety
/// As for `borrow`.
pub(super) unsafe fn bytes<'a>(name: &str, first: *const std::ffi::c_void, size: usize) -> Result<&'a [u8]> {
    // SAFETY: passed on from the caller.
    unsafe { borrow(name, first.cast(), size, isize::MAX as usize) }
}

/// Copies the array `name` into the Rust type of the same layout.
///
/// # Safety
/// `items` keeps the contract.
pub(super) unsafe fn copy<C: Pod, R: Pod>(name: &str, items: *const C, count: usize) -> Result<Vec<R>> {
    const { assert!(size_of::<C>() == size_of::<R>() && align_of::<C>() == align_of::<R>()) };
    // SAFETY: the slice is gone before any code of the host runs.
    let items = unsafe { borrow(name, items, count, PHX_MAX_AGENTS) }?;
    Ok(try_copy(name, bytemuck::cast_slice(items))?)
}

/// The defaults, overlaid with as many bytes as the host's definition has.
///
/// # Safety
/// `def` keeps the contract, for as many bytes as its `struct_size` says.
pub(super) unsafe fn definition<T: Definition>(name: &str, def: *const T) -> Result<T> {
    check_address(name, def)?;
    // SAFETY: every definition starts with its size.
    let size = unsafe { def.cast::<u32>().read() } as usize;
    check_struct_size("struct_size", size)
        .map_err(|fault| Fault::invalid(format!("{name}->{}; fill it with its _init function", fault.message)))?;
    // SAFETY: the caller vouches for that many bytes.
    let bytes = unsafe { std::slice::from_raw_parts(def.cast::<u8>(), size) };
    let (known, unknown) = bytes.split_at(size.min(size_of::<T>()));
    if let Some(index) = unknown.iter().position(|&byte| byte != 0) {
        let (ours, offset) = (known.len(), known.len() + index);
        let message = format!("{name} sets byte {offset}, but this release knows {ours} bytes; the rest must be zero");
        return Err(Fault::new(PHX_ERROR_UNSUPPORTED_VERSION, message));
    }
    let mut value = T::default();
    // SAFETY: `known` is no longer than `T`, which is valid with any bits.
    unsafe { (&raw mut value).cast::<u8>().copy_from_nonoverlapping(known.as_ptr(), known.len()) };
    Ok(value)
}
