//! The state of one agent's chase.

use bytemuck::NoUninit;
use glam::Vec2;
use serde::Serialize;

use crate::agents::Activity;
use crate::base::id::AgentId;

/// Whom an agent is after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// The target, or null.
    pub agent: AgentId,
    /// Whether the target is in range.
    pub in_range: bool,
}

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C)]
pub struct Chase {
    pub target: AgentId,
    /// Where the agent heads afterwards: the goal of the move that the chase suspends, or else its post.
    pub resume_goal: Vec2,
    /// The direction that it faces at its post.
    pub post_facing: Vec2,
    /// What the leash is tied to.
    pub anchor: Vec2,
    /// The tick on which it tries again to get through to its target.
    pub wait_until: u32,
    /// The tick on which it looks for a target again, after giving one up.
    pub ignore_until: u32,
    /// What it takes up afterwards: a move, a patrol, or being idle.
    pub resume: Activity,
    pub in_range: bool,
    /// The host named the target, so it is followed whether it is sensed and hostile or not.
    pub is_ordered: bool,
    /// It was ordered to chase the nearest hostile, which holds until its next order.
    pub hunts: bool,
    #[serde(skip)]
    pub padding: [u8; 4],
}

impl Chase {
    #[inline(always)]
    pub fn has_target(&self) -> bool {
        self.target != AgentId::NULL
    }
}
