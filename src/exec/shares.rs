//! Deals chunks out so that a thread gets about the same ones in every pass, and finds their data in its own cache.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

/// The most chunks that are dealt this way. They wait on the stack, and the data of more would fit no cache anyway.
pub const MOST: usize = 256;

struct Place<T> {
    is_taken: AtomicBool,
    chunk: Mutex<Option<T>>,
}

pub struct Shares<T> {
    places: [Place<T>; MOST],
    count: usize,
}

impl<T> Shares<T> {
    pub const fn new() -> Self {
        Self { places: [const { Place { is_taken: AtomicBool::new(false), chunk: Mutex::new(None) } }; MOST], count: 0 }
    }

    pub fn fill(&mut self, chunks: impl Iterator<Item = T>) {
        self.count =
            self.places.iter_mut().zip(chunks).map(|(place, chunk)| place.chunk = Mutex::new(Some(chunk))).count();
    }

    /// Works through the share of one of `threads`, and then through what is left of the others, from their ends.
    pub fn drain(&self, thread: usize, threads: usize, work: &dyn Fn(T)) {
        let [start, end] = [thread, thread + 1].map(|thread| self.count * thread / threads);
        for index in (start..end).chain((0..start).rev()).chain((end..self.count).rev()) {
            let Place { is_taken, chunk } = &self.places[index];
            if !is_taken.load(Ordering::Relaxed) {
                is_taken.store(true, Ordering::Relaxed);
                let chunk = chunk.lock().unwrap_or_else(PoisonError::into_inner).take();
                chunk.into_iter().for_each(work);
            }
        }
    }
}
