//! What a host reads back about a return to goal.

use serde::{Deserialize, Serialize};

/// Where an agent is in a return.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::NoUninit, bytemuck::CheckedBitPattern, Serialize, Deserialize,
)]
#[non_exhaustive]
#[repr(u8)]
pub enum ReturnPhase {
    /// No attempt is under way.
    #[default]
    Resting,
    /// It is beyond the retrigger line, and waits out its delay or waits for space.
    Waiting,
    /// It walks back, or is paused on the way.
    Walking,
}

/// An agent's return to goal as it is now. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ReturnState {
    /// The `enable` setting, which a timeout may have turned off.
    pub enabled: bool,
    /// Where it is in a return.
    pub phase: ReturnPhase,
    /// The resolved retrigger radius, in cm.
    pub retrigger_radius: f32,
    /// The time spent on this attempt, with any that it inherited.
    pub timer: f32,
    /// The delay drawn for this spell outside the line.
    pub delay: f32,
    /// The time until a far goal is probed again.
    pub probe_cooldown: f32,
    /// The time left of the oscillation window.
    pub window: f32,
    /// The time that an attempt inside the window inherits.
    pub stored_time: f32,
    /// Whether the last probe found the goal occupied.
    pub blocked: bool,
    /// Whether the goal was within neighbour range at the last probe.
    pub near_goal: bool,
    /// Whether a return succeeded in the last step.
    pub just_finished: bool,
    /// Whether the next attempt will move the post to the agent instead.
    pub reanchor_pending: bool,
}
