//! The hashes of the latest ticks, since peers compare late.

use std::collections::VecDeque;

use crate::base::error::{Error, ErrorKind, Result};

pub struct History {
    /// The last is of the present tick.
    hashes: VecDeque<u64>,
    length: usize,
}

impl History {
    pub fn new(length: usize) -> Self {
        Self { hashes: VecDeque::with_capacity(length), length }
    }

    pub fn is_kept(&self) -> bool {
        self.length > 0
    }

    pub fn hashes(&self) -> &VecDeque<u64> {
        &self.hashes
    }

    pub fn push(&mut self, hash: u64) {
        if self.hashes.len() == self.length {
            self.hashes.pop_front();
        }
        self.hashes.extend(self.is_kept().then_some(hash));
    }

    pub fn replace(&mut self, hashes: &[u64]) {
        self.hashes.clear();
        self.hashes.extend(&hashes[hashes.len().saturating_sub(self.length)..]);
    }

    /// The hash of `tick`, when the present one is `now`.
    pub fn at(&self, tick: u32, now: u32) -> Result<u64> {
        if !self.is_kept() {
            let message = "the world keeps no hashes; create it with hash_history above 0, or in network mode";
            return Err(Error::new(ErrorKind::WrongState, message));
        }
        let ahead = || Error::new(ErrorKind::WrongState, format!("tick is {tick}, but the world is only at {now}"));
        let age = now.checked_sub(tick).ok_or_else(ahead)?;
        self.hashes.iter().nth_back(age as usize).copied().ok_or_else(|| {
            let kept = self.hashes.len();
            Error::new(ErrorKind::Stale, format!("tick is {tick}, but the history holds the {kept} steps up to {now}"))
        })
    }

    pub fn memory(&self) -> usize {
        self.hashes.capacity() * size_of::<u64>()
    }
}
