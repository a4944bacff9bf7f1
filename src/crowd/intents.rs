//! Gathers what each agent wants as the avoidance pass goes, which saves an array of it all.

use std::ops::Range;

use super::Population;
use super::block::Crowded;
use super::body::{Intent, Intents};
use super::simd::LANES;

/// Blocks whose intents are gathered together.
const BATCH: usize = 4;

/// The intents of a few blocks.
#[derive(Default)]
pub struct IntentBatch {
    blocks: Range<usize>,
    intents: [Intents; BATCH],
}

impl IntentBatch {
    #[inline(always)]
    pub fn of_block(&mut self, crowd: &Crowded, population: &impl Population, block: usize) -> &Intents {
        if !self.blocks.contains(&block) {
            self.fill(crowd, population, block);
        }
        &self.intents[block % BATCH]
    }

    #[inline(never)]
    fn fill(&mut self, crowd: &Crowded, population: &impl Population, first: usize) {
        let seen = crowd.seen.as_chunks::<LANES>().0;
        let slots = |block: usize| crowd.grid.indices(block * LANES..(block + 1) * LANES);
        self.blocks = first..seen.len().min(first + BATCH);
        for block in self.blocks.clone() {
            let (intents, filler) = (&mut self.intents[block % BATCH], Intent { slow_down: 1.0, ..Intent::default() });
            slots(block + BATCH).for_each(|slot| population.prefetch_intent(slot));
            (0..LANES).zip(slots(block)).for_each(|(lane, slot)| population.intent(slot).put(lane, intents));
            (slots(block).len()..LANES).for_each(|lane| filler.put(lane, intents));
        }
    }
}
