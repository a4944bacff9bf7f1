//! Hashing much state at once.

use bytemuck::{NoUninit, Pod};

use crate::base::hash::hash_seeded;

/// A hash of many records.
pub fn digest_long<T: NoUninit>(items: &[T], seed: u64) -> u64 {
    hash_seeded(bytemuck::cast_slice(items), seed)
}

/// A hash of many small values. It gathers them into batches, which cost a fraction of a short hash for each.
pub fn digest_all<T: Pod>(values: impl Iterator<Item = T>) -> u64 {
    let (mut batch, mut count, mut digest) = ([T::zeroed(); 64], 0, 0);
    for value in values {
        if count == batch.len() {
            (digest, count) = (digest_long(&batch, digest), 0);
        }
        batch[count] = value;
        count += 1;
    }
    digest_long(&batch[..count], digest)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_value_counts_on_both_sides_of_a_batch() {
        let with_one_at = |place: u32| digest_all((0..200).map(|index| u32::from(index == place)));
        assert_eq!((0..=200).map(with_one_at).collect::<BTreeSet<_>>().len(), 201);
    }
}
