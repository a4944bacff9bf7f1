//! What the world tells a formation about its agents and its ground.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::id::AgentId;

/// An agent that gets a slot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: AgentId,
    pub position: Vec3,
    /// By the request's `size_from`, before its multiplier.
    pub radius: f32,
    /// The room that it needs from walls.
    pub collider_radius: f32,
    /// Lower ranks stand in front.
    pub rank: u8,
    pub altitude: Altitude,
}

/// Where the Z of an agent's goal comes from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Altitude {
    Ground,
    /// So far above the ground.
    Flying(f32),
    /// This Z, whatever the ground.
    Locked(f32),
    /// This Z, over walls and obstacles.
    FlyingLocked(f32),
}

impl Altitude {
    pub(super) fn is_flying(self) -> bool {
        matches!(self, Self::Flying(_) | Self::FlyingLocked(_))
    }

    pub(super) fn above(self, ground: f32) -> f32 {
        match self {
            Self::Ground => ground,
            Self::Flying(height) => ground + height,
            Self::Locked(z) | Self::FlyingLocked(z) => z,
        }
    }
}

/// The ground at one point, as a trace found it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GroundSample {
    /// The Z of the ground, in cm.
    pub height: f32,
    /// Whether an agent cannot stand there, or cannot get there.
    pub blocked: bool,
}

impl GroundSample {
    /// Ground at `height`, blocked or open.
    pub fn new(height: f32, blocked: bool) -> Self {
        Self { height, blocked }
    }
}

/// The terrain, or the host's traces.
pub trait Ground {
    /// Fills one sample for each point, for agents of this collider radius. Samples start open, at their point's Z.
    ///
    /// Every point lies within the world's coordinates. `blocked` is obeyed for flyers too, so set it only for what
    /// stops them, such as the edge of the map.
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()>;

    /// Whether asking again costs less than remembering the answers.
    fn is_cheap(&self) -> bool {
        false
    }
}
