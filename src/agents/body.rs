//! What every feature may know of an agent: who it is, where it is, and what it does.

use bytemuck::NoUninit;
use glam::{Vec2, Vec3};
use serde::Serialize;

use super::Activity;
use crate::base::id::AgentId;
use crate::teams::{Party, Team};

/// One cache line. It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C, align(64))]
pub struct Body {
    pub position: Vec2,
    /// The velocity that it carries into the next tick. An idle agent takes none from a push, unless it is in a pack.
    pub velocity: Vec2,
    /// Its position one step earlier.
    pub previous: Vec2,
    pub facing: Vec2,
    pub z: f32,
    pub previous_z: f32,
    /// The index of its shared settings.
    pub profile: u32,
    pub team: Team,
    pub activity: Activity,
    #[serde(skip)]
    pub padding: u8,
    /// An empty row keeps its slot here, with an even generation.
    pub id: AgentId,
    /// The host's own value.
    pub user: u64,
}

impl Body {
    /// Whether the row holds an agent.
    #[inline(always)]
    pub fn exists(&self) -> bool {
        self.id.generation() % 2 == 1
    }

    /// Whether the row holds an agent that is not dying.
    #[inline(always)]
    pub fn is_living(&self) -> bool {
        self.exists() & (self.activity != Activity::Dying)
    }

    #[inline(always)]
    pub fn feet(&self) -> Vec3 {
        self.position.extend(self.z)
    }

    /// The agent, as attitudes know it.
    #[inline(always)]
    pub fn party(&self) -> Party {
        Party { id: self.id, team: self.team }
    }
}
