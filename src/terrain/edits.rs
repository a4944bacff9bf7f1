//! Where the terrain has changed lately, so that a cache elsewhere can keep what lies far from that.

use std::collections::VecDeque;

use super::shape::{Area, overlap};

/// A cache that is more edits behind than this takes all the ground for changed.
const KEPT: usize = 256;

/// It is no part of the simulated state.
#[derive(Default)]
pub struct Edits {
    count: u64,
    /// The latest first.
    areas: VecDeque<Area>,
}

impl Edits {
    /// How many there have been.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether any edit after the first `known` may have changed a wall or a height within `area`.
    pub fn touch(&self, area: Area, known: u64) -> bool {
        let unknown = self.count - known;
        unknown > self.areas.len() as u64 || self.areas.range(..unknown as usize).any(|&edit| overlap(edit, area))
    }

    pub(super) fn note(&mut self, area: Area) {
        self.count += 1;
        self.areas.truncate(KEPT - 1);
        self.areas.push_front(area);
    }

    pub(super) fn note_everywhere(&mut self) {
        self.count += 1;
        self.areas.clear();
    }
}
