//! Why an agent takes part in the next step.

use std::hint::select_unpredictable;

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::Serialize;

use crate::agents::{Activity, Body, Profile};
use crate::crowd::Outcome;

/// The odd ones are *lively*: they may move, and the sleepers near them take part too.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
pub enum Wake {
    /// It takes part only if somebody lively is near.
    #[default]
    Asleep = 0,
    Awake = 1,
    /// A chaser that only turns where it stands.
    Turning = 2,
    /// A chaser that walks in touch with several others, and so need not know of any who are farther off.
    HemmedIn = 3,
    /// A walker that takes its next step as it took its last, and meets nobody. The crowd leaves it out.
    Coasting = 5,
}

impl Wake {
    /// That of an agent who has nothing to do but turn.
    #[inline(always)]
    pub fn to_turn(body: &Body, profile: &Profile) -> Self {
        if (body.activity == Activity::Chasing) & !profile.def.touch.enable { Self::Turning } else { Self::Awake }
    }

    /// That of a walker.
    #[inline(always)]
    pub fn to_walk(body: &Body, outcome: &Outcome) -> Self {
        let is_hemmed_in = outcome.is_hemmed_in() & (body.activity == Activity::Chasing);
        select_unpredictable(
            outcome.coasts(),
            Self::Coasting,
            select_unpredictable(is_hemmed_in, Self::HemmedIn, Self::Awake),
        )
    }

    #[inline(always)]
    pub fn without_coasting(self) -> Self {
        if self == Self::Coasting { Self::Awake } else { self }
    }

    #[inline(always)]
    pub fn is_lively(self) -> bool {
        self as u8 & 1 != 0
    }
}

/// Of up to 64 agents, with a bit for each.
#[derive(Clone, Copy, Default)]
pub struct WakeSets {
    /// All but those asleep.
    pub awake: u64,
    pub lively: u64,
    pub coasting: u64,
}

impl WakeSets {
    #[inline(always)]
    pub fn of(wakes: &[Wake]) -> Self {
        // The product gathers the lowest bit of each byte in its highest byte.
        let gather = |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let add = |sets: Self, bytes: u64| Self {
            awake: sets.awake << 8 | gather(bytes | bytes >> 1),
            lively: sets.lively << 8 | gather(bytes),
            coasting: sets.coasting << 8 | gather(bytes >> 2),
        };
        let (eights, rest) = bytemuck::cast_slice::<_, u8>(wakes).as_chunks::<8>();
        let last = rest.iter().rfold(0, |bytes, &wake| bytes << 8 | u64::from(wake));
        eights.iter().map(|&bytes| u64::from_le_bytes(bytes)).rfold(add(Self::default(), last), add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::math::set_bits;

    #[test]
    fn the_sets_have_the_bits_of_their_agents() {
        for count in [0, 1, 9, 63, 64] {
            let all = [Wake::Asleep, Wake::Awake, Wake::Turning, Wake::HemmedIn, Wake::Coasting];
            let wakes: Vec<Wake> = (0..count).map(|row| all[row * row / 3 % 5]).collect();
            let WakeSets { awake, lively, coasting } = WakeSets::of(&wakes);
            assert!(set_bits(coasting).eq((0..count).filter(|&row| wakes[row] == Wake::Coasting)));
            assert!(set_bits(lively).eq((0..count).filter(|&row| wakes[row].is_lively())));
            assert!(set_bits(awake).eq((0..count).filter(|&row| wakes[row] != Wake::Asleep)));
        }
    }
}
