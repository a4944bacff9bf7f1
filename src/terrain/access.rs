//! Who may pass where: kinds of movement, the surfaces of cells, and obstacles that are open to some.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result, check_range};
use crate::base::limits::MOVEMENT_KINDS;
use crate::teams::Team;

/// What the walls need to know about a body, as Detour's query filter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveFilter {
    /// Its kind of movement.
    pub kind: u8,
    /// A number and not an `Option`, whose `None` has an undefined byte that Valgrind reports in a host's run.
    team: u16,
}

const NO_TEAM: u16 = 256;

impl Default for MoveFilter {
    fn default() -> Self {
        Self::of_kind(0)
    }
}

impl MoveFilter {
    /// A line of sight, which passes what is see-through.
    pub const SIGHT: Self = Self::of_kind(MOVEMENT_KINDS);

    /// `team` is a team's number, or anything greater for no team.
    #[inline]
    pub fn new(kind: u8, team: u16) -> Self {
        Self { kind, team: team.min(NO_TEAM) }
    }

    /// For a body without a team.
    #[inline]
    pub const fn of_kind(kind: u8) -> Self {
        Self { kind, team: NO_TEAM }
    }

    #[inline]
    pub fn team(self) -> Option<u8> {
        self.team.try_into().ok()
    }

    #[inline]
    fn is_among(self, kinds: u16) -> bool {
        u32::from(kinds) >> self.kind & 1 != 0
    }
}

/// A type of ground, such as water or a wood.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SurfaceDef {
    /// The kinds of movement that may enter it, one bit each. It is a wall to the others. The default is all.
    pub open_to: u16,
    /// The share of their speed that walkers keep on it, from 0.05 to 1. Routes weigh the time lost. The default is 1.
    pub speed: f32,
    /// Whether its cells block feet only, even where they are walls. The default is false.
    pub see_through: bool,
}

impl Default for SurfaceDef {
    fn default() -> Self {
        Self::PLAIN
    }
}

/// When the cells of a surface are walls to somebody.
#[derive(Clone, Copy, PartialEq)]
pub enum Blocks {
    Never,
    /// Where they cost 0 or are too steep.
    WhereWall,
    Always,
}

impl SurfaceDef {
    pub(super) const PLAIN: Self = Self { open_to: u16::MAX, speed: 1.0, see_through: false };

    pub(super) fn check(&self, index: usize) -> Result<()> {
        check_range(format_args!("surface_types[{index}].speed"), self.speed, 0.05, 1.0)
    }

    pub(super) fn blocks(&self, filter: MoveFilter) -> Blocks {
        match filter {
            MoveFilter::SIGHT if self.see_through => Blocks::Never,
            MoveFilter::SIGHT => Blocks::WhereWall,
            _ if filter.is_among(self.open_to) => Blocks::WhereWall,
            _ => Blocks::Always,
        }
    }
}

/// Whom an obstacle lets through. By default that is nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObstacleDef {
    /// The kinds of movement that pass it, one bit each.
    pub open_to: u16,
    /// The team whose agents pass it, whatever their kind of movement: 0 to 255.
    pub owner: Option<Team>,
    /// Whether it blocks feet only.
    pub see_through: bool,
}

impl ObstacleDef {
    /// The number of its owner, which must be a real team.
    pub(crate) fn owner_number(&self) -> Result<Option<u8>> {
        let refusal = |team| Error::invalid(format!("owner is {team}, but must be a team from 0 to 255"));
        self.owner.map(|Team(team)| team.try_into().map_err(|_| refusal(team))).transpose()
    }

    #[inline]
    pub(super) fn admits(&self, filter: MoveFilter) -> bool {
        filter.is_among(self.open_to)
            || self.owner.is_some_and(|owner| owner.0 == filter.team)
            || (self.see_through && filter.kind == MoveFilter::SIGHT.kind)
    }

    /// Zero for the default, so that plain obstacles have the digest that older snapshots name them by.
    pub(super) fn bits(&self) -> u32 {
        let owner = self.owner.map_or(0, |team| u32::from(team.0) + 1);
        u32::from(self.open_to) | owner << 16 | u32::from(self.see_through) << 25
    }
}
