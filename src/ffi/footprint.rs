//! The outline of a building, as a field of `PhxAgentDef`.

use bytemuck::{Pod, Zeroable};

use super::agent_fields::FromC;
use super::result::Result;
use super::types::PhxVec2;
use crate::limits::MAX_FOOTPRINT_CORNERS;
use crate::{Error, Vec2};

/// The most corners of a footprint.
pub const PHX_MAX_FOOTPRINT_CORNERS: usize = 32;
const _: () = assert!(PHX_MAX_FOOTPRINT_CORNERS == MAX_FOOTPRINT_CORNERS);

/// A convex polygon of either winding in an agent's frame, with X along its facing. It never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxFootprint {
    /// How many of `corners` are in use: 0, or 3 and more.
    pub count: u32,
    /// In cm, each within 10,000 of the agent along both axes.
    pub corners: [PhxVec2; PHX_MAX_FOOTPRINT_CORNERS],
}

impl FromC<PhxFootprint> for Vec<Vec2> {
    fn from_c(name: &str, PhxFootprint { count, corners }: PhxFootprint) -> Result<Self> {
        let too_many =
            || Error::invalid(format!("{name}.count is {count}, but must be at most {MAX_FOOTPRINT_CORNERS}"));
        Ok(corners.get(..count as usize).ok_or_else(too_many)?.iter().map(|&corner| corner.into()).collect())
    }

    fn to_c(&self) -> PhxFootprint {
        let mut footprint = PhxFootprint { count: self.len() as u32, ..Zeroable::zeroed() };
        footprint.corners.iter_mut().zip(self).for_each(|(field, &corner)| *field = corner.into());
        footprint
    }
}
