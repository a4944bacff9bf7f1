//! Values with small, stable indices.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Index, IndexMut};

/// The lowest free index is always used next, so the entries alone decide every later index, also after a restore.
#[derive(Clone)]
pub struct Slab<T> {
    entries: Vec<Option<T>>,
    free: BinaryHeap<Reverse<u32>>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), free: BinaryHeap::new() }
    }
}

impl<T> Slab<T> {
    pub fn from_entries(entries: Vec<Option<T>>) -> Self {
        let mut free = BinaryHeap::with_capacity(entries.len());
        free.extend((0..).zip(&entries).filter(|(_, entry)| entry.is_none()).map(|(index, _)| Reverse(index)));
        Self { entries, free }
    }

    pub fn entries(&self) -> &[Option<T>] {
        &self.entries
    }

    /// For changing the values. An entry must not be filled or emptied through this.
    pub fn entries_mut(&mut self) -> &mut [Option<T>] {
        &mut self.entries
    }

    /// The number of values.
    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    pub fn memory(&self) -> usize {
        crate::base::memory::held(&self.entries) + self.free.capacity() * size_of::<u32>()
    }

    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(Reverse(index)) = self.free.pop() {
            self.entries[index as usize] = Some(value);
            return index;
        }
        self.entries.push(Some(value));
        // Removals happen within steps, which must not allocate.
        self.free.reserve(self.entries.len());
        self.entries.len() as u32 - 1
    }

    pub fn remove(&mut self, index: u32) {
        if self.entries[index as usize].take().is_some() {
            self.free.push(Reverse(index));
        }
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.entries.get(index as usize)?.as_ref()
    }

    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.entries.get_mut(index as usize)?.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.entries).filter_map(|(index, entry)| Some((index, entry.as_ref()?)))
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        self.get(index).expect("an index outlived its entry")
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    fn index_mut(&mut self, index: u32) -> &mut T {
        self.get_mut(index).expect("an index outlived its entry")
    }
}
