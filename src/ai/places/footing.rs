//! All that a search for a place must know of somebody else, in one word.

use super::Adviser;
use crate::agents::{Activity, Body};
use crate::ai::Chase;
use crate::base::limits::MAX_AGENTS;
use crate::teams::Team;

const TEAM_SHIFT: u32 = 2;
const PROFILE_SHIFT: u32 = 11;
const _: () = assert!(MAX_AGENTS < 1 << (u32::BITS - PROFILE_SHIFT));

/// How firmly an agent stands where it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Hold {
    /// It is dying, and in nobody's way.
    None,
    /// It makes way for friends.
    Loose,
    /// It has its target in range.
    Fighting,
    Holding,
}

/// An agent's profile, team and [`Hold`]. Those with equal footings look the same to a search.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Footing(u32);

impl Footing {
    /// No agent has it.
    pub const NOBODY: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn of(body: &Body, chase: &Chase) -> Self {
        let hold = match body.activity {
            Activity::Dying => Hold::None as u32,
            Activity::Holding => Hold::Holding as u32,
            _ => Hold::Loose as u32 + u32::from(chase.in_range),
        };
        Self(body.profile << PROFILE_SHIFT | u32::from(body.team.0) << TEAM_SHIFT | hold)
    }

    pub fn profile(self) -> u32 {
        self.0 >> PROFILE_SHIFT
    }

    pub fn team(self) -> Team {
        Team(((self.0 % (1 << PROFILE_SHIFT)) >> TEAM_SHIFT) as u16)
    }

    pub fn hold(self) -> Hold {
        [Hold::None, Hold::Loose, Hold::Fighting, Hold::Holding][self.0 as usize % 4]
    }

    /// A number of so many `bits` that tells most footings apart.
    #[inline(always)]
    pub fn hash(self, bits: u32) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9) >> (u32::BITS - bits)) as usize
    }
}

impl Adviser<'_> {
    #[inline(always)]
    pub(super) fn footing(&self, row: usize) -> Footing {
        let of_bystander = || Footing::of(self.situation.agents.body(row), &Chase::default());
        self.footings.get(row).copied().unwrap_or_else(of_bystander)
    }
}
