//! How much of the next step each agent needs.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::{Deserialize, Serialize};

/// The low bit says that it takes part by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern, Serialize, Deserialize)]
#[repr(u8)]
pub enum Wake {
    /// None, unless somebody comes near.
    #[default]
    Asleep = 0,
    Awake = 1,
    /// It keeps its velocity for [some ticks](super::Motion::glide), unless somebody awake comes near.
    Gliding = 2,
    /// Only within a step: something may have to be decided about it.
    Noticed = 3,
}

/// The wakes of up to 64 slots in a row, as sets with a bit for each.
#[derive(Clone, Copy)]
pub struct Wakes {
    low: u64,
    high: u64,
}

impl Wakes {
    pub const SLOTS: usize = 64;

    #[inline(always)]
    pub fn of(wakes: &[Wake]) -> Self {
        let mut padded = [Wake::Asleep; Self::SLOTS];
        let whole = wakes.first_chunk::<{ Self::SLOTS }>().unwrap_or_else(|| {
            padded[..wakes.len()].copy_from_slice(wakes);
            &padded
        });
        // The product gathers the lowest bit of each byte in its highest byte.
        let gather = |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let words = bytemuck::cast::<_, [[u8; 8]; 8]>(whole.map(|wake| wake as u8)).map(u64::from_le_bytes);
        let set = |bit: u32| words.iter().rfold(0, |set, &word| set << 8 | gather(word >> bit));
        Self { low: set(0), high: set(1) }
    }

    /// Those that take part whoever is near.
    #[inline(always)]
    pub fn leading(self) -> u64 {
        self.low
    }

    /// Those that are not asleep.
    #[inline(always)]
    pub fn active(self) -> u64 {
        self.low | self.high
    }

    #[inline(always)]
    pub fn noticed(self) -> u64 {
        self.low & self.high
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::set_bits;

    #[test]
    fn sets_hold_the_slots_of_their_kinds() {
        let kinds = [Wake::Asleep, Wake::Awake, Wake::Gliding, Wake::Noticed];
        for count in [0, 1, 9, 63, 64] {
            let wakes: Vec<Wake> = (0..count).map(|slot| kinds[slot * slot / 3 % 4]).collect();
            let slots = |kinds: &[Wake]| (0..count).filter(|&slot| kinds.contains(&wakes[slot])).collect::<Vec<_>>();
            let sets = Wakes::of(&wakes);
            assert_eq!(Vec::from_iter(set_bits(sets.leading())), slots(&[Wake::Awake, Wake::Noticed]));
            assert_eq!(Vec::from_iter(set_bits(sets.active())), slots(&kinds[1..]));
            assert_eq!(Vec::from_iter(set_bits(sets.noticed())), slots(&[Wake::Noticed]));
        }
    }
}
