//! What a debugger shows of an agent.

use bytemuck::{Pod, Zeroable};

use super::agents::read_each;
use super::call::{PhxWorld, with_world};
use super::result::PhxResult;
use super::types::{PhxAgentId, PhxBool, PhxVec2};
use crate::{AgentId, Holdup, World};

/// One of the PHX_HOLDUP_ constants: why an agent is not on its way. Later releases may add more.
pub type PhxHoldup = u32;
/// It is on its way.
pub const PHX_HOLDUP_NONE: PhxHoldup = 0;
/// It is dying.
pub const PHX_HOLDUP_DYING: PhxHoldup = 1;
/// It is a building, or not `movable`.
pub const PHX_HOLDUP_IMMOVABLE: PhxHoldup = 2;
/// It is `host_driven`.
pub const PHX_HOLDUP_HOST_DRIVEN: PhxHoldup = 3;
/// It was told to hold.
pub const PHX_HOLDUP_HOLDING: PhxHoldup = 4;
/// Its `stopped` latch is set.
pub const PHX_HOLDUP_STOPPED: PhxHoldup = 5;
/// An effect has stunned it.
pub const PHX_HOLDUP_STUNNED: PhxHoldup = 6;
/// Its `speed` is 0, or an effect has slowed it to that.
pub const PHX_HOLDUP_NO_SPEED: PhxHoldup = 7;
/// Its target is in range.
pub const PHX_HOLDUP_IN_RANGE: PhxHoldup = 8;
/// It has a target, and waits for a place in range.
pub const PHX_HOLDUP_NO_PLACE: PhxHoldup = 9;
/// Its persistent move waits for a way to open.
pub const PHX_HOLDUP_SHUT_OUT: PhxHoldup = 10;
/// It waits for its turn at a narrow passage.
pub const PHX_HOLDUP_QUEUING: PhxHoldup = 11;
/// Its route has not been found yet.
pub const PHX_HOLDUP_ROUTE_PENDING: PhxHoldup = 12;
/// It is as near to its goal as any route leads.
pub const PHX_HOLDUP_UNREACHABLE: PhxHoldup = 13;
/// It walks, but has come no nearer to its goal for a second.
pub const PHX_HOLDUP_BLOCKED: PhxHoldup = 14;
/// It stands where its squad, its patrol or its ward wants it.
pub const PHX_HOLDUP_IN_PLACE: PhxHoldup = 15;
/// It has no order.
pub const PHX_HOLDUP_NO_ORDER: PhxHoldup = 16;

/// An agent's move order, and what keeps it from walking.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxOrderState {
    /// The agent, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// Why it is not on its way, whatever its order.
    pub holdup: PhxHoldup,
    /// The goals of its move: the present one and those that are queued. With 0 it has no move, and the rest is 0 too.
    pub goal_count: u32,
    /// The present goal as the order gave it, in cm.
    pub goal: PhxVec2,
    /// Whether it is an attack-move.
    pub attack: PhxBool,
    /// Whether the move waits for a chase to end.
    pub suspended: PhxBool,
}

fn encode(holdup: Holdup) -> PhxHoldup {
    match holdup {
        Holdup::Dying => PHX_HOLDUP_DYING,
        Holdup::Immovable => PHX_HOLDUP_IMMOVABLE,
        Holdup::HostDriven => PHX_HOLDUP_HOST_DRIVEN,
        Holdup::Holding => PHX_HOLDUP_HOLDING,
        Holdup::Stopped => PHX_HOLDUP_STOPPED,
        Holdup::Stunned => PHX_HOLDUP_STUNNED,
        Holdup::NoSpeed => PHX_HOLDUP_NO_SPEED,
        Holdup::InRange => PHX_HOLDUP_IN_RANGE,
        Holdup::NoPlace => PHX_HOLDUP_NO_PLACE,
        Holdup::ShutOut => PHX_HOLDUP_SHUT_OUT,
        Holdup::Queuing => PHX_HOLDUP_QUEUING,
        Holdup::RoutePending => PHX_HOLDUP_ROUTE_PENDING,
        Holdup::Unreachable => PHX_HOLDUP_UNREACHABLE,
        Holdup::Blocked => PHX_HOLDUP_BLOCKED,
        Holdup::InPlace => PHX_HOLDUP_IN_PLACE,
        Holdup::NoOrder => PHX_HOLDUP_NO_ORDER,
    }
}

fn order_state(world: &World, id: AgentId) -> crate::Result<PhxOrderState> {
    let holdup = world.holdup(id)?.map_or(PHX_HOLDUP_NONE, encode);
    let mut state = PhxOrderState { id: id.0, holdup, ..Zeroable::zeroed() };
    if let Some(order) = world.move_state(id)? {
        state.goal_count = order.goals.len() as u32;
        state.goal = order.goals.first().copied().unwrap_or_default().into();
        state.attack = order.def.attack.into();
        state.suspended = order.is_suspended.into();
    }
    Ok(state)
}

/// As phx_agents_read, for each agent's move order and the reason why it stands. It costs more for each agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_read_orders(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    states: *mut PhxOrderState,
    stride: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| read_each(call.world, agents, count, states, stride, order_state)) }
}
