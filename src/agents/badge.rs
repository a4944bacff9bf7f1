//! What a search tells agents apart by, in one word.

use bytemuck::{Pod, Zeroable};

use super::{Activity, Body};
use crate::base::limits::MAX_AGENTS;
use crate::teams::Team;

const DYING: u32 = 1;
const HOLDING: u32 = 2;
const TEAM_SHIFT: u32 = 2;
const PROFILE_SHIFT: u32 = 11;
const _: () = assert!(MAX_AGENTS < 1 << (u32::BITS - PROFILE_SHIFT));

/// An agent's profile and team, and whether it holds or is dying. Any change to those is logged.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Badge(u32);

impl Badge {
    /// No agent has it.
    pub const NOBODY: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn of(body: &Body) -> Self {
        let is = |activity: Activity| u32::from(body.activity == activity);
        let flags = (is(Activity::Dying) * DYING) | (is(Activity::Holding) * HOLDING);
        Self(body.profile << PROFILE_SHIFT | u32::from(body.team.0) << TEAM_SHIFT | flags)
    }

    #[inline(always)]
    pub fn profile(self) -> u32 {
        self.0 >> PROFILE_SHIFT
    }

    #[inline(always)]
    pub fn team(self) -> Team {
        Team(((self.0 % (1 << PROFILE_SHIFT)) >> TEAM_SHIFT) as u16)
    }

    #[inline(always)]
    pub fn is_dying(self) -> bool {
        self.0 & DYING != 0
    }

    pub fn is_holding(self) -> bool {
        self.0 & HOLDING != 0
    }

    /// A number of so many `bits` that tells most badges apart.
    #[inline(always)]
    pub fn hash(self, bits: u32) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9) >> (u32::BITS - bits)) as usize
    }
}
