//! Some of the ranks of a tick, as a bit for each.

use std::ops::Range;

use super::simd::LANES;
use crate::base::math::set_bits;

/// A bit for each lane of a block.
pub type Lanes = u16;
/// The blocks that one read takes in. The set must go on for so many beyond its last.
pub const PADDING: usize = 4;
/// The ranks that one read is sure to cover, wherever in a block it starts.
const SPAN: usize = (PADDING - 1) * LANES;

#[derive(Clone, Copy)]
pub struct RankSet<'a>(pub &'a [Lanes]);

impl RankSet<'_> {
    #[inline(always)]
    pub fn contains(self, rank: usize) -> bool {
        self.0[rank / LANES] >> (rank % LANES) & 1 != 0
    }

    /// Those of `ranks` that it holds, ascending.
    #[inline(always)]
    pub fn within(self, ranks: Range<usize>) -> impl Iterator<Item = usize> {
        ranks.clone().step_by(SPAN).flat_map(move |first| {
            let blocks = self.0[first / LANES..][..PADDING].iter().rfold(0, |bits, &it| bits << LANES | u64::from(it));
            let count = (ranks.end - first).min(SPAN);
            set_bits(blocks >> (first % LANES) & ((1 << count) - 1)).map(move |bit| first + bit)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_run_gives_the_ranks_that_are_in_the_set() {
        let blocks: Vec<Lanes> = (1..=10 + PADDING as u16).map(|block| block.wrapping_mul(0x9e37)).collect();
        let set = RankSet(&blocks);
        for (start, end) in (0..=160).flat_map(|start| (start..=160).map(move |end| (start, end))) {
            assert!(set.within(start..end).eq((start..end).filter(|&rank| set.contains(rank))));
        }
    }
}
