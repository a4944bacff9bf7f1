//! What a host tells squads, and what it reads back.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_direction, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_SPEED};

/// Names one squad on every peer, also after a restore. Zero is null, and a disbanded squad's never reaches another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct SquadHandle(pub u64);

impl SquadHandle {
    /// No squad.
    pub const NULL: Self = Self(0);

    pub(super) fn new(index: u32, serial: u32) -> Self {
        Self(u64::from(serial) << 32 | u64::from(index))
    }

    pub(super) fn index(self) -> u32 {
        self.0 as u32
    }
}

/// How a squad's march is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MarchDef {
    /// The direction to face at the end. The default, zero, is the one that it arrives in.
    pub facing: Vec2,
    /// The width between the outermost files from now on, in cm. The default, 0, keeps the present one.
    pub width: f32,
    /// The most speed, in cm/s. The default, 0, is that of the slowest member.
    pub speed: f32,
    /// Seconds without a way through after which the march ends as stuck; 0 is never. Default 10.
    pub stuck_time: f32,
    /// Adds a waypoint after the present march, instead of replacing it. Default false.
    pub queue: bool,
    /// The squad fights the hostiles that come into its reach, and then goes on. Default false.
    pub attack: bool,
}

impl Default for MarchDef {
    fn default() -> Self {
        Self { facing: Vec2::ZERO, width: 0.0, speed: 0.0, stuck_time: 10.0, queue: false, attack: false }
    }
}

impl MarchDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("width", self.width, 0.0, MAX_COORDINATE)?;
        check_range("speed", self.speed, 0.0, MAX_SPEED)?;
        check_range("stuck_time", self.stuck_time, 0.0, 1e6)?;
        if self.facing != Vec2::ZERO {
            check_direction("facing", self.facing)?;
        }
        Ok(())
    }
}

/// What a squad is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SquadActivity {
    /// It has no march, and its members stand in their places, or as near as they can get.
    #[default]
    Standing,
    /// It has no march, and members are on the way to their places.
    Forming,
    /// It follows a march.
    Marching,
    /// It has a march, and lets another squad pass.
    Waiting,
    /// Some of its members have an enemy in reach.
    Fighting,
}

/// A squad as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SquadState {
    /// Its handle.
    pub handle: SquadHandle,
    /// The centre of its shape, on the ground.
    pub center: Vec3,
    /// Where its front looks, as a unit vector.
    pub facing: Vec2,
    /// Its depth and its width between the outermost places, in cm.
    pub size: Vec2,
    /// How fast its centre moves, in cm/s.
    pub velocity: Vec2,
    /// Where its present leg ends, or its centre without a march.
    pub goal: Vec3,
    /// What it is doing.
    pub activity: SquadActivity,
    /// Whether it has dropped files for a gap.
    pub is_column: bool,
    /// Its members.
    pub member_count: u32,
    /// The legs that are queued after the present one.
    pub queued: u32,
    /// The mean distance by which its members trail their places, in cm.
    pub lag: f32,
}

/// An agent's part in a squad.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SquadPlace {
    /// Its squad, or null.
    pub squad: SquadHandle,
    /// Its place from the squad's centre, in cm, with X along the facing.
    pub offset: Vec2,
}
