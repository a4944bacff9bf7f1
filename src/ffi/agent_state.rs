//! What the host reads back about agents.

use bytemuck::{Pod, Zeroable};

use super::types::{PhxAgentId, PhxBool, PhxTeam, PhxVec3};
use crate::{Activity, AgentId, AgentState, ReturnPhase, ReturnState};

/// One of the PHX_ACTIVITY_ constants: what an agent is doing. Later releases may add more.
pub type PhxActivity = u32;
/// There is no such agent: the record belongs to a stale id.
#[expect(dead_code, reason = "it is what a zeroed record holds")]
pub const PHX_ACTIVITY_NONE: PhxActivity = 0;
/// It has no order, and makes way for walkers.
pub const PHX_ACTIVITY_IDLE: PhxActivity = 1;
/// It follows a move order.
pub const PHX_ACTIVITY_MOVING: PhxActivity = 2;
/// It stands its ground, and nobody can push it.
pub const PHX_ACTIVITY_HOLDING: PhxActivity = 3;
/// It walks back to its post.
pub const PHX_ACTIVITY_RETURNING: PhxActivity = 4;
/// It waits for its removal, and others walk over it.
pub const PHX_ACTIVITY_DYING: PhxActivity = 5;
/// It goes after a target, or stands by it. Any move or patrol waits meanwhile.
pub const PHX_ACTIVITY_CHASING: PhxActivity = 6;
/// It follows a patrol order.
pub const PHX_ACTIVITY_PATROLLING: PhxActivity = 7;
/// It walks back to its post after a chase.
pub const PHX_ACTIVITY_WITHDRAWING: PhxActivity = 8;
/// It escorts another agent.
pub const PHX_ACTIVITY_GUARDING: PhxActivity = 9;
/// It keeps its place in a squad, on the march or at rest.
pub const PHX_ACTIVITY_IN_RANK: PhxActivity = 10;

/// An agent as it is now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxAgentState {
    /// Its id, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// Its feet, in cm.
    pub position: PhxVec3,
    /// Its facing, in degrees from -180 to 180.
    pub yaw: f32,
    /// Its position one step earlier, in cm, to interpolate from.
    pub previous_position: PhxVec3,
    /// Whether it jumped just before or since the last step, so that a renderer must not interpolate.
    pub teleported: PhxBool,
    /// Its motion over the last step, in cm/s.
    pub velocity: PhxVec3,
    /// What it is doing.
    pub activity: PhxActivity,
    /// Where it is going, or its post while it is idle, in cm.
    pub goal: PhxVec3,
    /// 0 to 255, or PHX_TEAM_UNAFFILIATED.
    pub team: PhxTeam,
    /// The host's own value.
    pub user: u64,
    /// The host's key for the kind of unit.
    pub archetype: u32,
    /// Its capsule's radius in cm, 1 to 10,000.
    pub radius: f32,
    /// Its `host_driven` setting, which says whether the host should move it or draw it where it is.
    pub host_driven: PhxBool,
    /// Always 0.
    pub reserved: u32,
}

impl From<AgentState> for PhxAgentState {
    fn from(state: AgentState) -> Self {
        Self {
            id: state.id.0,
            position: state.position.into(),
            yaw: state.yaw,
            previous_position: state.previous_position.into(),
            teleported: state.teleported.into(),
            velocity: state.velocity.into(),
            activity: match state.activity {
                Activity::Idle => PHX_ACTIVITY_IDLE,
                Activity::Moving => PHX_ACTIVITY_MOVING,
                Activity::Holding => PHX_ACTIVITY_HOLDING,
                Activity::Returning => PHX_ACTIVITY_RETURNING,
                Activity::Dying => PHX_ACTIVITY_DYING,
                Activity::Chasing => PHX_ACTIVITY_CHASING,
                Activity::Patrolling => PHX_ACTIVITY_PATROLLING,
                Activity::Withdrawing => PHX_ACTIVITY_WITHDRAWING,
                Activity::Guarding => PHX_ACTIVITY_GUARDING,
                Activity::InRank => PHX_ACTIVITY_IN_RANK,
            },
            goal: state.goal.into(),
            team: state.team.0.into(),
            user: state.user,
            archetype: state.archetype,
            radius: state.radius,
            host_driven: state.host_driven.into(),
            reserved: 0,
        }
    }
}

/// One of the PHX_RETURN_ constants: where an agent is in a return to its post.
pub type PhxReturnPhase = u32;
/// No attempt is under way.
pub const PHX_RETURN_RESTING: PhxReturnPhase = 0;
/// It is beyond the retrigger line, and waits out its delay or waits for space.
pub const PHX_RETURN_WAITING: PhxReturnPhase = 1;
/// It walks back, or is paused on the way.
pub const PHX_RETURN_WALKING: PhxReturnPhase = 2;

/// An agent's return to goal as it is now. No value is negative.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxReturnState {
    /// The agent, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// The `return_enable` setting, which a timeout may have turned off.
    pub enabled: PhxBool,
    /// Where it is in a return.
    pub phase: PhxReturnPhase,
    /// The retrigger radius in cm, with its default and its floor applied.
    pub retrigger_radius: f32,
    /// Seconds spent on this attempt, with any that it inherited.
    pub timer: f32,
    /// Seconds of delay drawn for this spell outside the line.
    pub delay: f32,
    /// Seconds until a far goal is probed again.
    pub probe_cooldown: f32,
    /// Seconds left of the oscillation window.
    pub window: f32,
    /// Seconds that an attempt inside the window inherits.
    pub stored_time: f32,
    /// Whether the last probe found the goal occupied.
    pub blocked: PhxBool,
    /// Whether the goal was within neighbour range at the last probe.
    pub near_goal: PhxBool,
    /// Whether a return succeeded in the last step.
    pub just_finished: PhxBool,
    /// Whether the next attempt will move the post to the agent instead.
    pub reanchor_pending: PhxBool,
}

impl PhxReturnState {
    pub(super) fn new(id: AgentId, state: ReturnState) -> Self {
        Self {
            id: id.0,
            enabled: state.enabled.into(),
            phase: match state.phase {
                ReturnPhase::Resting => PHX_RETURN_RESTING,
                ReturnPhase::Waiting => PHX_RETURN_WAITING,
                ReturnPhase::Walking => PHX_RETURN_WALKING,
            },
            retrigger_radius: state.retrigger_radius,
            timer: state.timer,
            delay: state.delay,
            probe_cooldown: state.probe_cooldown,
            window: state.window,
            stored_time: state.stored_time,
            blocked: state.blocked.into(),
            near_goal: state.near_goal.into(),
            just_finished: state.just_finished.into(),
            reanchor_pending: state.reanchor_pending.into(),
        }
    }
}
