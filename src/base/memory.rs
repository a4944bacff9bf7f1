//! Counting the bytes in use, and keeping them few.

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
