//! Sorts entries by their keys, and tells where any key would stand among them.
//!
//! The keys are dealt into a few groups by their high bits, and each group is then sorted by counting. The groups work
//! in parallel, and one that holds nothing needs no table, so empty ground costs next to nothing.

use std::ops::Range;

use crate::base::id::INDEX_BITS;
use crate::base::memory::{held, scratch};
use crate::exec::{Executor, warm};

/// The bits of an entry that hold an index, below the key.
pub const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
const MOST_GROUPS: usize = 256;
const ENTRIES_PER_GROUP: usize = 64;
/// A thinly filled group gets no more buckets than this for each entry, since every one has to be counted.
const MOST_BUCKETS_PER_ENTRY: u32 = 32;
/// Groups in one piece of parallel work.
const CHUNK: usize = 8;
/// Entries that are dealt together, in one piece of parallel work.
const DECK: usize = 4096;

/// Where the pile of each group starts among some entries that were dealt. The last only marks the end.
#[derive(Clone, Copy)]
struct Deck {
    starts: [u16; MOST_GROUPS + 1],
}

impl Default for Deck {
    fn default() -> Self {
        Self { starts: [0; _] }
    }
}

impl Deck {
    /// Gives `entries` their keys, and copies them to `dealt`, group by group. A group is in the bits from `shift` up.
    fn deal(&mut self, entries: &mut [u64], key_of: impl Fn(u64) -> u64, dealt: &mut [u64], shift: u32) {
        let group_of = |entry: u64| (entry >> shift) as usize % MOST_GROUPS;
        let (mut places, mut total) = ([0u32; MOST_GROUPS + 1], 0);
        for entry in &mut *entries {
            *entry = key_of(*entry >> INDEX_BITS) << INDEX_BITS | index_of(*entry) as u64;
            places[group_of(*entry)] += 1;
        }
        for (place, start) in places.iter_mut().zip(&mut self.starts) {
            *start = total as u16;
            total += std::mem::replace(place, total);
        }
        for &mut entry in entries {
            let place = &mut places[group_of(entry)];
            dealt[*place as usize] = entry;
            *place += 1;
        }
    }

    fn pile(&self, group: usize) -> Range<usize> {
        self.starts[group].into()..self.starts[group + 1].into()
    }
}

#[derive(Clone, Copy, Default)]
struct Group {
    first_rank: u32,
    first_bucket: u32,
    /// Picks a bucket within the group. It is 0 for an empty one.
    mask: u32,
    /// Each of its buckets has two to the power of this many keys.
    bucket_bits: u32,
}

#[derive(Default)]
pub struct Buckets {
    /// `key << INDEX_BITS | index`, ascending.
    entries: Vec<u64>,
    len: usize,
    decks: Vec<Deck>,
    /// Each covers `1 << group_bits` keys. The last one only marks the end.
    groups: Vec<Group>,
    group_bits: u32,
    /// The first rank of each bucket.
    starts: Vec<u32>,
}

/// The most buckets for so many entries. Large tables get fewer for each, since they are most of the grid's memory.
fn most_buckets(entries: usize) -> usize {
    (12 * entries).min(1 << 20).max(entries * 7 / 2)
}

impl Buckets {
    /// Sorts `unsorted`, whose indices ascend, by the keys that `key_of` gives them, which are below `keys`. Tells `placed`
    /// each index with its rank.
    pub fn sort(
        &mut self,
        (unsorted, spare): (&mut [u64], &mut [u64]),
        (key_of, keys): (impl Fn(u64) -> u64 + Sync, u64),
        room: usize,
        placed: impl Fn(usize, u32) + Sync,
        exec: &Executor,
    ) {
        self.len = unsorted.len();
        let most_groups = (self.len / ENTRIES_PER_GROUP).clamp(1, MOST_GROUPS - 1);
        self.group_bits = u64::BITS - (keys / most_groups as u64).leading_zeros();
        let decks = scratch(&mut self.decks, self.len.div_ceil(DECK), room.div_ceil(DECK));
        let shift = INDEX_BITS + self.group_bits;
        exec.parallel_for(
            unsorted.chunks_mut(DECK).zip(spare.chunks_mut(DECK)).zip(decks),
            |((entries, dealt), deck)| deck.deal(entries, &key_of, dealt, shift),
        );
        self.count_groups((keys >> self.group_bits) as usize + 1);
        let buckets = self.share_out_buckets();
        let (groups, decks) = (&self.groups[..], &self.decks);
        let mut entries = scratch(&mut self.entries, self.len, room);
        let mut starts =
            scratch(&mut self.starts, buckets + 1, (buckets * 5 / 4).min(most_buckets(room)) + MOST_GROUPS + 1);
        starts[buckets] = self.len as u32;
        let chunks = (0..groups.len() - 1).step_by(CHUNK).map(|first| {
            let (index, groups) = (first, &groups[first..groups.len().min(first + CHUNK + 1)]);
            let (first, end) = (groups[0], groups[groups.len() - 1]);
            let entries = entries.split_off_mut(..(end.first_rank - first.first_rank) as usize);
            let starts = starts.split_off_mut(..(end.first_bucket - first.first_bucket) as usize);
            (index, groups, entries.unwrap_or_default(), starts.unwrap_or_default())
        });
        exec.parallel_for(chunks, |(first, groups, mut entries, mut starts)| {
            for ((group, next), index) in groups.iter().zip(&groups[1..]).zip(first..) {
                let dealt = spare.chunks(DECK).zip(decks).map(|(dealt, deck)| &dealt[deck.pile(index)]);
                let entries =
                    entries.split_off_mut(..(next.first_rank - group.first_rank) as usize).unwrap_or_default();
                let starts = starts.split_off_mut(..group.mask as usize + 1).unwrap_or_default();
                sort_group(dealt, entries, starts, INDEX_BITS + group.bucket_bits, group.first_rank);
                entries
                    .iter()
                    .enumerate()
                    .for_each(|(at, &entry)| placed(index_of(entry), group.first_rank + at as u32));
            }
        });
    }

    fn count_groups(&mut self, count: usize) {
        let decks = &self.decks[..self.len.div_ceil(DECK)];
        let first_rank = |group: usize| decks.iter().map(|deck| u32::from(deck.starts[group])).sum();
        self.groups.clear();
        self.groups.reserve(MOST_GROUPS + 1);
        self.groups.extend((0..=count).map(|group| Group { first_rank: first_rank(group), ..Group::default() }));
    }

    /// Makes the buckets as fine as their number allows, and returns that.
    fn share_out_buckets(&mut self) -> usize {
        let used = self.groups.windows(2).filter(|pair| pair[0].first_rank < pair[1].first_rank).count();
        let bits = (most_buckets(self.len) / used.max(1)).max(1).ilog2().min(self.group_bits);
        let mut total = 0;
        for index in 1..self.groups.len() {
            let entries = self.groups[index].first_rank - self.groups[index - 1].first_rank;
            let bits = bits.min((entries * MOST_BUCKETS_PER_ENTRY).max(1).ilog2());
            self.groups[index - 1].mask = (1 << bits) - 1;
            self.groups[index - 1].bucket_bits = self.group_bits - bits;
            total += self.groups[index - 1].mask + 1;
            self.groups[index].first_bucket = total;
        }
        total as usize
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn entries(&self) -> &[u64] {
        &self.entries[..self.len]
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> usize {
        let group = self.groups[(key >> self.group_bits) as usize];
        (group.first_bucket + ((key >> group.bucket_bits) as u32 & group.mask)) as usize
    }

    /// Says that the [`first_rank`](Self::first_rank) of many `keys`, which have these `ranks`, will soon be asked for.
    pub fn warm(&self, keys: Range<u64>, ranks: Range<usize>) {
        warm(&self.starts[self.bucket(keys.start)..self.bucket(keys.end)]);
        if self.groups[(keys.start >> self.group_bits) as usize].bucket_bits > 0 {
            warm(&self.entries[ranks]);
        }
    }

    /// The number of entries with a lesser key.
    #[inline(always)]
    pub fn first_rank(&self, key: u64) -> usize {
        let bucket = self.bucket(key);
        let start = self.starts[bucket] as usize;
        if self.groups[(key >> self.group_bits) as usize].bucket_bits == 0 {
            return start;
        }
        let entries = &self.entries[start..self.starts[bucket + 1] as usize];
        start + entries.partition_point(|&entry| entry < key << INDEX_BITS)
    }

    pub fn memory(&self) -> usize {
        held(&self.entries) + held(&self.decks) + held(&self.groups) + held(&self.starts)
    }
}

#[inline(always)]
pub fn index_of(entry: u64) -> usize {
    (entry as u32 & INDEX_MASK) as usize
}

/// A stable counting sort, which fills each bucket from its end. There is a power of two of `starts`.
#[inline(always)]
fn sort_group<'a>(
    piles: impl DoubleEndedIterator<Item = &'a [u64]> + Clone,
    sorted: &mut [u64],
    starts: &mut [u32],
    shift: u32,
    first_rank: u32,
) {
    let (Some(mask), mut total) = (starts.len().checked_sub(1), first_rank) else { return };
    starts.fill(0);
    piles.clone().flatten().for_each(|&entry| starts[(entry >> shift) as usize & mask] += 1);
    for count in &mut *starts {
        total += *count;
        *count = total;
    }
    piles.flatten().rev().for_each(|&entry| {
        let place = &mut starts[(entry >> shift) as usize & mask];
        *place -= 1;
        sorted[(*place - first_rank) as usize] = entry;
    });
    if shift > INDEX_BITS {
        sorted.chunk_by_mut(|a, b| a >> shift == b >> shift).for_each(<[u64]>::sort_unstable);
    }
}
