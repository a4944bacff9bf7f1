//! Arrays with a record for each agent or memory, which are most of a snapshot and so have a faster encoding of their own.
//!
//! A record is a list of 32-bit words. Each is stored as a mask of the words that differ from the record before, then
//! those words. The record before the first is the default one, which is also where a word gets its value if the file
//! is from a release that did not have it yet.

use std::hint::select_unpredictable;

use glam::{Vec2, Vec3};

use super::{append, damaged, require};
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::memory::check_available;

const MOST_WORDS: usize = 32;
/// The bytes of the longest record, with its mask.
const ROW: usize = 4 + 4 * MOST_WORDS;
/// Records are encoded into so many bytes of the stack, since appending each by itself would cost more than the rest.
const BATCH: usize = 32 * ROW;
/// About what a world builds for each record that it has read, such as its place in an index.
const DERIVED_BYTES: usize = 128;

/// The words of one record, and how many of them have been written or read.
#[derive(Default)]
pub struct Words {
    words: [u32; MOST_WORDS],
    at: usize,
}

impl Words {
    #[inline(always)]
    fn of(record: &impl Field) -> Self {
        let mut words = Self::default();
        record.put(&mut words);
        words
    }
}

/// A value of a fixed number of words.
pub trait Field: Sized {
    fn put(&self, words: &mut Words);
    /// `None` if no value has these words. No float of the state is NaN or infinite.
    fn get(words: &mut Words) -> Option<Self>;
}

impl Field for u32 {
    #[inline(always)]
    fn put(&self, words: &mut Words) {
        words.words[words.at] = *self;
        words.at += 1;
    }

    #[inline(always)]
    fn get(words: &mut Words) -> Option<Self> {
        words.at += 1;
        Some(words.words[words.at - 1])
    }
}

/// Makes a type a [`Field`].
///
/// A struct lists its fields in their stored order, whatever their order in memory; a new one goes last. Then comes
/// the padding, if it has any. An enum is stored as its discriminant.
macro_rules! record {
    ($type:ty { $($field:ident),+ $(; $padding:ident)? }) => {
        impl $crate::serial::Field for $type {
            #[inline(always)]
            fn put(&self, words: &mut $crate::serial::Words) {
                $($crate::serial::Field::put(&self.$field, words);)+
            }

            #[inline(always)]
            fn get(words: &mut $crate::serial::Words) -> Option<Self> {
                Some(Self { $($field: $crate::serial::Field::get(words)?,)+ $($padding: Default::default())? })
            }
        }
    };
    (enum $type:ty) => {
        $crate::serial::record!($type as u8: |value| value as u8, |byte| bytemuck::checked::try_cast(byte).ok());
    };
    ($type:ty as $stored:ty: $put:expr, $get:expr) => {
        impl $crate::serial::Field for $type {
            #[inline(always)]
            fn put(&self, words: &mut $crate::serial::Words) {
                let put: fn(Self) -> $stored = $put;
                $crate::serial::Field::put(&put(*self), words);
            }

            #[inline(always)]
            fn get(words: &mut $crate::serial::Words) -> Option<Self> {
                <$stored as $crate::serial::Field>::get(words).and_then($get)
            }
        }
    };
}
pub(crate) use record;

record!(enum bool);
record!(u8 as u32: u32::from, |word| word.try_into().ok());
record!(i8 as u8: i8::cast_unsigned, |byte| Some(byte.cast_signed()));
record!(u16 as u32: u32::from, |word| word.try_into().ok());
record!(i16 as u16: i16::cast_unsigned, |half| Some(half.cast_signed()));
record!(f32 as u32: f32::to_bits, |word| Some(f32::from_bits(word)).filter(|value| value.is_finite()));
record!(u64 as [u32; 2]: |value| [value as u32, (value >> 32) as u32], |[low, high]| {
    Some(u64::from(high) << 32 | u64::from(low))
});
record!([u8; 16] as [u32; 4]: |bytes| bytemuck::cast::<_, [[u8; 4]; 4]>(bytes).map(u32::from_le_bytes), |words| {
    Some(bytemuck::cast(words.map(u32::to_le_bytes)))
});
record!([i8; 2] as u16: |pair| u16::from_le_bytes(bytemuck::cast(pair)), |half| Some(bytemuck::cast(half.to_le_bytes())));
record!(Vec2 { x, y });
record!(Vec3 { x, y, z });
record!(AgentId as u64: |id| id.0, |bits| Some(AgentId(bits)));

impl<const N: usize> Field for [u32; N] {
    #[inline(always)]
    fn put(&self, words: &mut Words) {
        self.iter().for_each(|word| word.put(words));
    }

    #[inline(always)]
    fn get(words: &mut Words) -> Option<Self> {
        words.at += N;
        words.words[words.at - N..].first_chunk().copied()
    }
}

pub(super) fn encode<'a, T: Field + Default + 'a>(
    records: impl IntoIterator<Item = &'a T>,
    bytes: &mut Vec<u8>,
) -> Result<()> {
    let Words { words: mut previous, at: width } = Words::of(&T::default());
    let (start, mut count, mut batch, mut used) = (bytes.len(), 0u32, [0; BATCH], 0);
    append(bytes, &[0, 0, 0, 0, width as u8])?;
    for record in records {
        if used > BATCH - ROW {
            append(bytes, &batch[..std::mem::take(&mut used)])?;
        }
        let (row, mut mask, mut end) = (&mut batch[used..used + ROW], 0u32, width.div_ceil(8));
        for (index, &word) in Words::of(record).words[..width].iter().enumerate() {
            // Written either way and kept only if it differs, since a branch on that could not be predicted.
            let differs = std::mem::replace(&mut previous[index], word) != word;
            row[end..end + 4].copy_from_slice(&word.to_le_bytes());
            (mask, end) = (mask | u32::from(differs) << index, end + 4 * usize::from(differs));
        }
        row[..width.div_ceil(8)].copy_from_slice(&mask.to_le_bytes()[..width.div_ceil(8)]);
        (used, count) = (used + end, count + 1);
    }
    append(bytes, &batch[..used])?;
    bytes[start..start + 4].copy_from_slice(&count.to_le_bytes());
    Ok(())
}

pub(super) fn decode<T: Field + Default + Copy>(bytes: &[u8]) -> Result<Vec<T>> {
    let short = || damaged("it counts more records than it holds");
    let (&[count @ .., stored], mut bytes) = bytes.split_first_chunk::<5>().ok_or_else(short)?;
    let (count, stored) = (u32::from_le_bytes(count) as usize, usize::from(stored));
    let (mut record, mut words) = (T::default(), Words::of(&T::default()));
    let (width, mask_size) = (words.at, stored.div_ceil(8));
    require((1..=width).contains(&stored), "its records have a size that no release wrote")?;
    require(count <= bytes.len() / mask_size, "it counts more records than it holds")?;
    check_available("its records", count * (size_of::<T>() + DERIVED_BYTES))?;
    let (mut records, mut last_row) = (Vec::with_capacity(count), [0; ROW]);
    for index in 0..count {
        // With a whole row at hand, each word can be read before it is known to be there.
        let row = bytes.first_chunk::<ROW>().unwrap_or_else(|| padded(bytes, &mut last_row));
        let mask = word_at(row, 0) & u32::MAX >> (32 - 8 * mask_size);
        bytes = bytes.get(mask_size + 4 * mask.count_ones() as usize..).ok_or_else(short)?;
        if mask != 0 {
            require(u64::from(mask) >> stored == 0, "a record has more words than its table")?;
            let mut at = mask_size.min(4);
            for (place, word) in words.words[..width].iter_mut().enumerate() {
                let differs = mask >> place & 1 != 0;
                (*word, at) = (select_unpredictable(differs, word_at(row, at), *word), at + 4 * usize::from(differs));
            }
            words.at = 0;
            record = T::get(&mut words).ok_or_else(|| damaged(format!("record {index} holds an impossible value")))?;
        }
        records.push(record);
    }
    require(bytes.is_empty(), "bytes follow its last record").map(|()| records)
}

#[cold]
fn padded<'a>(rest: &[u8], row: &'a mut [u8; ROW]) -> &'a [u8; ROW] {
    row[..rest.len()].copy_from_slice(rest);
    row
}

#[inline(always)]
fn word_at(row: &[u8; ROW], at: usize) -> u32 {
    u32::from_le_bytes(bytemuck::pod_read_unaligned(&row[at..at + 4]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq)]
    struct Later {
        armour: u16,
        position: Vec2,
    }

    impl Default for Later {
        fn default() -> Self {
            Self { armour: 9, position: Vec2::ZERO }
        }
    }

    record!(Later { position, armour });

    fn encoded<T: Field + Default>(records: &[T]) -> Vec<u8> {
        let mut bytes = Vec::new();
        encode(records, &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_record_can_gain_a_field() {
        let earlier = [Vec2::new(1.0, 2.0), Vec2::new(1.0, 2.0), Vec2::new(1.0, 0.0)];
        let later = earlier.map(|position| Later { position, armour: 9 });
        assert_eq!(decode(&encoded(&earlier)), Ok(later.to_vec()));
        assert!(decode::<Vec2>(&encoded(&later)).is_err());
    }

    #[test]
    fn nan_is_refused() {
        assert_eq!(decode::<f32>(&encoded(&[0.0, f32::NAN])), Err(damaged("record 1 holds an impossible value")));
    }
}
