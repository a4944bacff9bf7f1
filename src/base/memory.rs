//! Counting the bytes in use, and keeping them few.

use super::error::{Error, ErrorKind, Result};

/// Gets the memory for `len` items, with an eighth to spare if it has to grow.
pub fn try_reserve<T>(items: &mut Vec<T>, len: usize) -> Result<()> {
    let more = if len > items.capacity() { (len - items.len()).max(items.len() / 8) } else { 0 };
    items.try_reserve_exact(more).map_err(|_| out_of_memory("the agents"))
}

/// The bytes that a vector holds on to, used or not.
pub fn held<T>(items: &Vec<T>) -> usize {
    items.capacity() * size_of::<T>()
}

/// The first `len` of some scratch items, with whatever they held. Where `resize` would double, it grows to just `room`.
pub fn scratch<T: Copy + Default>(items: &mut Vec<T>, len: usize, room: usize) -> &mut [T] {
    if items.len() < len {
        items.reserve_exact(room.max(len) - items.len());
        items.resize(len, T::default());
    }
    &mut items[..len]
}

/// The error of a large request that finds too little memory.
pub fn out_of_memory(what: &str) -> Error {
    Error::new(ErrorKind::System, format!("there is not enough memory for {what}"))
}

/// Refuses a large request unless the system has `bytes` to give, since an allocation that fails later would abort.
///
/// The answer differs between peers. So a packet's command may only ask for what it could not do without anyway.
pub fn check_available(what: &str, bytes: usize) -> Result<()> {
    /// Below this, a process that has run out is lost anyway.
    const LARGE: usize = 1 << 20;
    let mut probe = Vec::<u8>::new();
    if bytes >= LARGE {
        probe.try_reserve_exact(bytes).map_err(|_| out_of_memory(what))?;
        // The optimiser may drop an allocation that nothing uses.
        std::hint::black_box(&probe);
    }
    Ok(())
}

/// As `to_vec`, but a lack of memory is an error.
pub fn try_copy<T: Copy>(what: &str, items: &[T]) -> Result<Vec<T>> {
    let mut copy = Vec::new();
    copy.try_reserve_exact(items.len()).map_err(|_| out_of_memory(what))?;
    copy.extend_from_slice(items);
    Ok(copy)
}
