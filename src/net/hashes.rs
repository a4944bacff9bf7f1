//! Comparing another peer's hashes with this world's.

use std::collections::VecDeque;

use super::message::Closing;
use crate::world::World;

/// A guest's state differed from the host's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Desync {
    /// The guest.
    pub peer: u32,
    /// The steps completed when they were first seen to differ.
    pub tick: u32,
}

#[derive(Clone, Default)]
pub struct HashCheck {
    /// Ticks that this world may not have reached yet, each with the other peer's hash.
    waiting: VecDeque<(u32, u64)>,
    /// All later hashes differ too, so they are no news.
    has_diverged: bool,
    /// The first tick that differed, until the game has been told.
    unreported: Option<u32>,
}

impl HashCheck {
    pub fn note(&mut self, closing: &Closing) {
        self.waiting.extend(closing.hash.map(|hash| (closing.now, hash)));
    }

    /// A world keeps only its latest hashes, so this runs on every tick, however seldom the game asks.
    pub fn compare(&mut self, world: &World) {
        while let Some(&(tick, theirs)) = self.waiting.front().filter(|(tick, _)| *tick <= world.tick()) {
            self.waiting.pop_front();
            if !self.has_diverged && world.hash_at(tick).is_ok_and(|ours| ours != theirs) {
                self.has_diverged = true;
                self.unreported = Some(tick);
            }
        }
    }

    pub fn take_desync(&mut self, world: &World, guest: u32) -> Option<Desync> {
        self.compare(world);
        self.unreported.take().map(|tick| Desync { peer: guest, tick })
    }
}
