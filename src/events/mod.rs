//! What happened, in a fixed order, until the host drains it.

mod queue;

pub use queue::{Events, Packed};

use crate::base::id::AgentId;

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::CheckedBitPattern)]
#[non_exhaustive]
#[repr(u8)]
pub enum EventKind {
    /// The agent entered the world. `value` is its user value.
    Spawned,
    /// The agent left the world, and its id is stale. `value` is its user value.
    Removed,
    /// A move ended at its goal, or in the group packed around it.
    Arrived,
    /// A move ended at the nearest point to its goal that can be reached.
    Unreachable,
    /// A move ended because there was no way through for its `stuck_time`.
    Stuck,
    /// A move ended because of another order, or death.
    Interrupted,
    /// The agent began to walk back to its post.
    ReturnStarted,
    /// The agent is back at its post.
    ReturnFinished,
    /// The agent ran out of time to get back.
    ReturnFailed,
    /// A formation can be taken. `value` is its handle, and there is no agent.
    FormationReady,
    /// The agent began to sense `other`, or noticed a stimulus from it. `value` is the sense.
    Sensed,
    /// The agent no longer senses `other`, but remembers it. `value` is the sense.
    Lost,
    /// The agent forgot what one sense told it of `other`. `value` is the sense.
    Forgotten,
    /// The agent took `other` as its target.
    ChaseStarted,
    /// `other` is no longer the agent's target.
    ChaseEnded,
    /// The agent's target, `other`, came into range.
    InRange,
    /// The agent's target, `other`, left its range, or is about to be dropped.
    OutOfRange,
    /// A patrol reached a point, or gave up on it. `value` is the waypoint's index, or 0.
    PatrolPoint,
    /// A packet requested a formation. `value` is its handle, and there is no agent.
    FormationRequested,
    /// A command of a packet was invalid, and changed nothing. `value` is its place in the packet; the log has the cause.
    Rejected,
    /// The agent released a blow at `other`, or launched a projectile. `value` is the weapon's index.
    Attacked,
    /// The agent was hit by `other`, if by anybody, for `amount` after armour. `value` is the damage type.
    Damaged,
    /// A hit like that on an agent without health, for the rules of the host to deal with.
    Struck,
    /// The agent got `amount` of health back, from `other` if from anybody. Regeneration raises none.
    Healed,
    /// The agent lost the last of its health, to `other` if to anybody, and is dying.
    Died,
    /// A packet formed a squad, or split one off. `value` is its handle.
    SquadFormed,
    /// A squad was disbanded or has lost its last member, and its handle is stale. `value` is its handle.
    SquadDisbanded,
    /// A march ended at its goal. `value` is the squad's handle.
    SquadArrived,
    /// A march ended at the nearest point to its goal that can be reached. `value` is the squad's handle.
    SquadUnreachable,
    /// A march ended because there was no way through for its `stuck_time`. `value` is the squad's handle.
    SquadStuck,
    /// A march ended because of another order, or with its squad. `value` is the squad's handle.
    SquadInterrupted,
    /// The agent charged into `other`. `amount` is its speed, in cm/s.
    Impact,
}

impl EventKind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map_while(|number| bytemuck::checked::try_cast(number).ok())
    }

    /// The name in event files, such as `return_started`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Spawned => "spawned",
            Self::Removed => "removed",
            Self::Arrived => "arrived",
            Self::Unreachable => "unreachable",
            Self::Stuck => "stuck",
            Self::Interrupted => "interrupted",
            Self::ReturnStarted => "return_started",
            Self::ReturnFinished => "return_finished",
            Self::ReturnFailed => "return_failed",
            Self::FormationReady => "formation_ready",
            Self::Sensed => "sensed",
            Self::Lost => "lost",
            Self::Forgotten => "forgotten",
            Self::ChaseStarted => "chase_started",
            Self::ChaseEnded => "chase_ended",
            Self::InRange => "in_range",
            Self::OutOfRange => "out_of_range",
            Self::PatrolPoint => "patrol_point",
            Self::FormationRequested => "formation_requested",
            Self::Rejected => "rejected",
            Self::Attacked => "attacked",
            Self::Damaged => "damaged",
            Self::Struck => "struck",
            Self::Healed => "healed",
            Self::Died => "died",
            Self::SquadFormed => "squad_formed",
            Self::SquadDisbanded => "squad_disbanded",
            Self::SquadArrived => "squad_arrived",
            Self::SquadUnreachable => "squad_unreachable",
            Self::SquadStuck => "squad_stuck",
            Self::SquadInterrupted => "squad_interrupted",
            Self::Impact => "impact",
        }
    }
}

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// The step from this tick to the next raised it, or a command just before that step.
    pub tick: u32,
    /// What happened.
    pub kind: EventKind,
    /// To whom, or null.
    pub agent: AgentId,
    /// A second agent, or null.
    pub other: AgentId,
    /// As the kind says, or 0.
    pub value: u64,
    /// How much, for a kind that says so, or 0.
    pub amount: u32,
    /// The peer and the sequence number of the packet that raised it as it applied, if one did.
    pub sender: Option<(u32, u32)>,
}
