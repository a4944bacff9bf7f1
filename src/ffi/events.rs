//! Choosing and draining events.

use bytemuck::{Pod, Zeroable};

use super::call::{Call, PhxWorld, with_world};
use super::input::borrow;
use super::output::{Array, Out};
use super::packets::{PHX_NO_PEER, PhxPeer};
use super::result::{Fault, PHX_OK, PhxResult, Result};
use super::types::PhxAgentId;
use crate::{Event, EventKind};

/// One of the PHX_EVENT_ constants. Later releases add more, so pass over those that you do not know.
pub type PhxEventKind = u32;
/// Stands for every kind in phx_events_enable and phx_events_disable.
pub const PHX_ALL_EVENTS: PhxEventKind = 0;
/// The agent entered the world. `value` is its user value.
pub const PHX_EVENT_SPAWNED: PhxEventKind = 1;
/// The agent left the world, and its id is stale. `value` is its user value.
pub const PHX_EVENT_REMOVED: PhxEventKind = 2;
/// A move ended at its goal, or in the group packed around it.
pub const PHX_EVENT_ARRIVED: PhxEventKind = 3;
/// A move ended at the nearest point to its goal that can be reached.
pub const PHX_EVENT_UNREACHABLE: PhxEventKind = 4;
/// A move ended because there was no way through for its `stuck_time`.
pub const PHX_EVENT_STUCK: PhxEventKind = 5;
/// A move ended because of another order, or death.
pub const PHX_EVENT_INTERRUPTED: PhxEventKind = 6;
/// The agent began to walk back to its post.
pub const PHX_EVENT_RETURN_STARTED: PhxEventKind = 7;
/// The agent is back at its post.
pub const PHX_EVENT_RETURN_FINISHED: PhxEventKind = 8;
/// The agent ran out of time to get back.
pub const PHX_EVENT_RETURN_FAILED: PhxEventKind = 9;
/// A formation with `max_ticks` above 0 can be taken. `value` is its handle, and there is no agent.
pub const PHX_EVENT_FORMATION_READY: PhxEventKind = 10;
/// The agent began to sense `other`, or noticed a stimulus from it. `value` is the sense.
pub const PHX_EVENT_SENSED: PhxEventKind = 11;
/// The agent no longer senses `other`, but remembers it. `value` is the sense.
pub const PHX_EVENT_LOST: PhxEventKind = 12;
/// The agent forgot what one sense told it of `other`. `value` is the sense.
pub const PHX_EVENT_FORGOTTEN: PhxEventKind = 13;
/// The agent took `other` as its target.
pub const PHX_EVENT_CHASE_STARTED: PhxEventKind = 14;
/// `other` is no longer the agent's target.
pub const PHX_EVENT_CHASE_ENDED: PhxEventKind = 15;
/// The agent's target, `other`, came into range.
pub const PHX_EVENT_IN_RANGE: PhxEventKind = 16;
/// The agent's target, `other`, left its range, or is about to be dropped.
pub const PHX_EVENT_OUT_OF_RANGE: PhxEventKind = 17;
/// A patrol reached a point, or gave up on it. `value` is the waypoint's index, or 0.
pub const PHX_EVENT_PATROL_POINT: PhxEventKind = 18;
/// A packet requested a formation. `value` is its handle, and there is no agent.
pub const PHX_EVENT_FORMATION_REQUESTED: PhxEventKind = 19;
/// A call in a packet was invalid, and changed nothing. `value` is its place in the packet; the log has the cause.
pub const PHX_EVENT_REJECTED: PhxEventKind = 20;
/// The agent released a blow at `other`, or launched a projectile. `value` is the weapon's index.
pub const PHX_EVENT_ATTACKED: PhxEventKind = 21;
/// The agent was hit by `other`, if by anybody, for `amount` after armour. `value` is the damage type.
pub const PHX_EVENT_DAMAGED: PhxEventKind = 22;
/// A hit like that on an agent without health, for the rules of the host to deal with.
pub const PHX_EVENT_STRUCK: PhxEventKind = 23;
/// The agent got `amount` of health back, from `other` if from anybody. Regeneration raises none.
pub const PHX_EVENT_HEALED: PhxEventKind = 24;
/// The agent lost the last of its health, to `other` if to anybody, and is dying.
pub const PHX_EVENT_DIED: PhxEventKind = 25;
/// A packet formed a squad, or split one off. `value` is its handle.
pub const PHX_EVENT_SQUAD_FORMED: PhxEventKind = 26;
/// A squad was disbanded or has lost its last member, and its handle is stale. `value` is its handle.
pub const PHX_EVENT_SQUAD_DISBANDED: PhxEventKind = 27;
/// A march ended at its goal. `value` is the squad's handle.
pub const PHX_EVENT_SQUAD_ARRIVED: PhxEventKind = 28;
/// A march ended at the nearest point to its goal that can be reached. `value` is the squad's handle.
pub const PHX_EVENT_SQUAD_UNREACHABLE: PhxEventKind = 29;
/// A march ended because there was no way through for its `stuck_time`. `value` is the squad's handle.
pub const PHX_EVENT_SQUAD_STUCK: PhxEventKind = 30;
/// A march ended because of another order, or with its squad. `value` is the squad's handle.
pub const PHX_EVENT_SQUAD_INTERRUPTED: PhxEventKind = 31;
/// The agent charged into `other`. `amount` is its speed, in cm/s.
pub const PHX_EVENT_IMPACT: PhxEventKind = 32;

/// One thing that happened.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxEvent {
    /// What happened.
    pub kind: PhxEventKind,
    /// The step from this tick to the next raised it, or a call just before that step.
    pub tick: u32,
    /// To whom, or 0.
    pub agent: PhxAgentId,
    /// A second agent, or 0.
    pub other: PhxAgentId,
    /// As the kind says, or 0.
    pub value: u64,
    /// The sender of the packet that raised it as it applied, or PHX_NO_PEER.
    pub peer: PhxPeer,
    /// The sequence number of that packet, or 0.
    pub sequence: u32,
    /// How much, for a kind that says so, or 0.
    pub amount: u32,
    /// Always 0.
    pub reserved: u32,
}

impl EventKind {
    fn code(self) -> PhxEventKind {
        match self {
            EventKind::Spawned => PHX_EVENT_SPAWNED,
            EventKind::Removed => PHX_EVENT_REMOVED,
            EventKind::Arrived => PHX_EVENT_ARRIVED,
            EventKind::Unreachable => PHX_EVENT_UNREACHABLE,
            EventKind::Stuck => PHX_EVENT_STUCK,
            EventKind::Interrupted => PHX_EVENT_INTERRUPTED,
            EventKind::ReturnStarted => PHX_EVENT_RETURN_STARTED,
            EventKind::ReturnFinished => PHX_EVENT_RETURN_FINISHED,
            EventKind::ReturnFailed => PHX_EVENT_RETURN_FAILED,
            EventKind::FormationReady => PHX_EVENT_FORMATION_READY,
            EventKind::Sensed => PHX_EVENT_SENSED,
            EventKind::Lost => PHX_EVENT_LOST,
            EventKind::Forgotten => PHX_EVENT_FORGOTTEN,
            EventKind::ChaseStarted => PHX_EVENT_CHASE_STARTED,
            EventKind::ChaseEnded => PHX_EVENT_CHASE_ENDED,
            EventKind::InRange => PHX_EVENT_IN_RANGE,
            EventKind::OutOfRange => PHX_EVENT_OUT_OF_RANGE,
            EventKind::PatrolPoint => PHX_EVENT_PATROL_POINT,
            EventKind::FormationRequested => PHX_EVENT_FORMATION_REQUESTED,
            EventKind::Rejected => PHX_EVENT_REJECTED,
            EventKind::Attacked => PHX_EVENT_ATTACKED,
            EventKind::Damaged => PHX_EVENT_DAMAGED,
            EventKind::Struck => PHX_EVENT_STRUCK,
            EventKind::Healed => PHX_EVENT_HEALED,
            EventKind::Died => PHX_EVENT_DIED,
            EventKind::SquadFormed => PHX_EVENT_SQUAD_FORMED,
            EventKind::SquadDisbanded => PHX_EVENT_SQUAD_DISBANDED,
            EventKind::SquadArrived => PHX_EVENT_SQUAD_ARRIVED,
            EventKind::SquadUnreachable => PHX_EVENT_SQUAD_UNREACHABLE,
            EventKind::SquadStuck => PHX_EVENT_SQUAD_STUCK,
            EventKind::SquadInterrupted => PHX_EVENT_SQUAD_INTERRUPTED,
            EventKind::Impact => PHX_EVENT_IMPACT,
        }
    }
}

impl From<Event> for PhxEvent {
    fn from(Event { tick, kind, agent, other, value, amount, sender }: Event) -> Self {
        let (peer, sequence) = sender.unwrap_or((PHX_NO_PEER, 0));
        Self { kind: kind.code(), tick, agent: agent.0, other: other.0, value, peer, sequence, amount, reserved: 0 }
    }
}

/// Moves up to `capacity` of the oldest events into `events`, and sets `count` to their number. The rest stay for
/// the next call, so this buffer is never too short. PhxWorldState counts those that wait and those that were lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_events_drain(
    world: *mut PhxWorld,
    events: *mut PhxEvent,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (events, count) = (Array::strided("events", events, stride, capacity)?, Out::new("count", count)?);
            events.deliver(call.world.drain_events(capacity).map(PhxEvent::from), count)
        })
    }
}

/// # Safety
/// `kinds` keeps the contract.
unsafe fn set_enabled(call: &mut Call<'_>, kinds: *const PhxEventKind, count: usize, is_enabled: bool) -> Result {
    // SAFETY: passed on from the caller.
    let codes = unsafe { borrow("kinds", kinds, count, 256) }?;
    let named = |code| EventKind::all().filter(move |kind| code == PHX_ALL_EVENTS || code == kind.code());
    if let Some(index) = codes.iter().position(|&code| named(code).next().is_none()) {
        return Err(Fault::invalid(format!("kinds[{index}] is {}, but must be a PHX_EVENT_ constant", codes[index])));
    }
    call.world.set_events_enabled(codes.iter().copied().flat_map(named), is_enabled);
    Ok(PHX_OK)
}

/// Stops queueing events of up to 256 `kinds`; those that already wait stay. It is no part of the simulated state, so
/// it is never captured in a packet, and a restore leaves it as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_events_disable(
    world: *mut PhxWorld,
    kinds: *const PhxEventKind,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| set_enabled(call, kinds, count, false)) }
}

/// Undoes phx_events_disable for up to 256 `kinds`. At first every kind is enabled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_events_enable(
    world: *mut PhxWorld,
    kinds: *const PhxEventKind,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| set_enabled(call, kinds, count, true)) }
}
