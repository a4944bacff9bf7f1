//! Bodies that share tiles and routes.

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

use crate::base::limits::{MAX_RADIUS, MIN_RADIUS};
use crate::terrain::MoveFilter;

/// The low bits of a radius that rounding drops. What is left tells sixteen sizes in each octave.
const ROUNDED_BITS: u32 = 19;

// Where each part starts. Bit 0 says whether blockers count.
const RADIUS: u32 = 1;
const KIND: u32 = 13;
const HAS_TEAM: u32 = 17;
const TEAM: u32 = 18;
pub const CLASS_BITS: u32 = 26;

/// A radius that is rounded up by at most a sixteenth, a filter, and whether blockers count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Class(pub u32);

impl Class {
    pub fn new(radius: f32, filter: MoveFilter, minds_blockers: bool) -> Self {
        let size = radius.to_bits().div_ceil(1 << ROUNDED_BITS);
        let team = filter.team().map_or(0, |team| u32::from(team) << TEAM | 1 << HAS_TEAM);
        Self(team | u32::from(filter.kind) << KIND | size << RADIUS | u32::from(minds_blockers))
    }

    pub fn radius(self) -> f32 {
        f32::from_bits((self.0 % (1 << KIND)) >> RADIUS << ROUNDED_BITS)
    }

    pub fn filter(self) -> MoveFilter {
        let (kind, team) = (((self.0 % (1 << HAS_TEAM)) >> KIND) as u8, (self.0 >> TEAM) as u8);
        if self.0 >> HAS_TEAM & 1 == 1 { MoveFilter::new(kind, team.into()) } else { MoveFilter::of_kind(kind) }
    }

    pub fn minds_blockers(self) -> bool {
        self.0 & 1 == 1
    }

    /// Whether a body of this radius has the size of the class.
    pub fn fits(self, radius: f32) -> bool {
        self == Self::new(radius, self.filter(), self.minds_blockers())
    }

    /// How far outside its square a wall can shape a tile, whose bends may lie outside it too.
    pub fn reach(self) -> f32 {
        4.0 * self.radius() + 2.0
    }

    pub fn is_valid(self) -> bool {
        self.0 >> CLASS_BITS == 0 && (MIN_RADIUS..=2.0 * MAX_RADIUS).contains(&self.radius())
    }
}
