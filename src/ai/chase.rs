//! The state of one agent's chase.

use bytemuck::{CheckedBitPattern, NoUninit};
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

/// How a chaser is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
pub enum Stance {
    /// It makes straight for its target, or stands in range of it.
    #[default]
    Closing,
    /// It walks round others to a free place.
    Flanking,
    /// It has found no place, and stands until it looks again.
    Waiting,
    /// It stands behind a friend who is not in range either.
    Queuing,
    /// It is in range, and walks on to make room behind it.
    SteppingIn,
    /// It is in range, and has no room to step in.
    Packed,
    /// It is in range, and has just been pushed aside.
    Jostled,
    /// It has no target, and goes to where a noise was.
    Investigating,
    /// It walks round to a side of a building, whose nearest point is shut off.
    Circling,
    /// Its target is so far off that it keeps its course, or its aim, until its next glance.
    Steady,
}

/// Why an agent is after its target.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
pub enum Motive {
    #[default]
    OwnChoice,
    /// The host named it, so it is followed whether it is sensed and hostile or not.
    Order,
    /// It is a wall in the way of its attack-move, and is kept for as long as it may be broken.
    Breach,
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
    /// The tick on which its stance runs out.
    pub wait_until: u32,
    /// The tick on which it looks for a target again, after giving one up.
    pub ignore_until: u32,
    /// What it takes up afterwards: a move, a patrol, an escort, or being idle.
    pub resume: Activity,
    pub in_range: bool,
    pub motive: Motive,
    /// It was ordered to chase the nearest hostile, which holds until its next order.
    pub hunts: bool,
    pub stance: Stance,
    /// How often it has looked for a place in vain, and how often it was held up on its way to one.
    pub searches: u8,
    pub setbacks: u8,
    /// How many targets in a row it could not reach.
    pub dead_ends: u8,
    /// Where it is going while it flanks, investigates or circles.
    pub place: Vec2,
    /// One more than the slot of the agent that it waits behind, or 0.
    pub ahead: u32,
    /// Until this tick it takes only targets that it can hit, or walk straight to.
    pub wary_until: u32,
}

impl Chase {
    #[inline(always)]
    pub fn has_target(&self) -> bool {
        self.target != AgentId::NULL
    }

    /// Whether it was given its target, and so looks for no better one.
    #[inline(always)]
    pub fn is_ordered(&self) -> bool {
        self.motive != Motive::OwnChoice
    }

    /// Whether it stands out of range, for want of a place.
    #[inline(always)]
    pub fn is_waiting(&self) -> bool {
        matches!(self.stance, Stance::Waiting | Stance::Queuing)
    }

    #[inline]
    pub fn slot_ahead(&self) -> Option<usize> {
        (self.ahead as usize).checked_sub(1)
    }

    /// Takes a stance that runs out on the tick `until`.
    #[inline]
    pub fn take(&mut self, stance: Stance, until: u32) {
        self.stance = stance;
        self.wait_until = until;
    }

    /// Forgets how it has fared on its way into range.
    #[inline]
    pub fn start_afresh(&mut self) {
        self.take(Stance::Closing, 0);
        self.searches = 0;
        self.setbacks = 0;
    }

    /// What the agent keeps from one chase to the next.
    pub fn lasting_part(&self) -> Self {
        Self { hunts: self.hunts, dead_ends: self.dead_ends, wary_until: self.wary_until, ..Self::default() }
    }
}
