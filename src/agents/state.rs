//! What a host reads back about an agent.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::base::id::AgentId;
use crate::teams::Team;

/// What an agent is doing.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::NoUninit, bytemuck::CheckedBitPattern, Serialize, Deserialize,
)]
#[non_exhaustive]
#[repr(u8)]
pub enum Activity {
    /// It has no order, and makes way for walkers.
    #[default]
    Idle,
    /// It follows a move order.
    Moving,
    /// It stands its ground, and nobody can push it.
    Holding,
    /// It walks back to its post.
    Returning,
    /// It waits for its removal, and others walk over it.
    Dying,
    /// It goes after a target, or stands by it. Any move or patrol waits meanwhile.
    Chasing,
    /// It follows a patrol order.
    Patrolling,
    /// It walks back to its post after a chase.
    Withdrawing,
    /// It escorts another agent.
    Guarding,
    /// It keeps its place in a squad, on the march or at rest.
    InRank,
}

impl Activity {
    /// The name in traces, such as `moving`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Moving => "moving",
            Self::Holding => "holding",
            Self::Returning => "returning",
            Self::Dying => "dying",
            Self::Chasing => "chasing",
            Self::Patrolling => "patrolling",
            Self::Withdrawing => "withdrawing",
            Self::Guarding => "guarding",
            Self::InRank => "in_rank",
        }
    }

    /// Whether a chase, a patrol or an escort, rather than a move order or a post, gives the agent its goal.
    pub(crate) fn is_led_by_ai(self) -> bool {
        matches!(self, Self::Chasing | Self::Patrolling | Self::Withdrawing | Self::Guarding)
    }
}

/// An agent as it is now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AgentState {
    /// Its id.
    pub id: AgentId,
    /// Its feet, in cm.
    pub position: Vec3,
    /// Its position one step earlier, to interpolate from.
    pub previous_position: Vec3,
    /// Its motion over the last step, in cm/s.
    pub velocity: Vec3,
    /// Its facing, in degrees from -180 to 180.
    pub yaw: f32,
    /// Where it is going, or its post while it is idle.
    pub goal: Vec3,
    /// What it is doing.
    pub activity: Activity,
    /// Whether it jumped just before or since the last step, so that a renderer must not interpolate.
    pub teleported: bool,
    /// Its team.
    pub team: Team,
    /// Its capsule's radius, in cm.
    pub radius: f32,
    /// The host's own value.
    pub user: u64,
    /// The host's key for the kind of unit.
    pub archetype: u32,
    /// Whether the host moves it.
    pub host_driven: bool,
}
