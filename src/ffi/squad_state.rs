//! Reading squads.

use bytemuck::{Pod, Zeroable};

use super::agents::read_each;
use super::call::{PhxWorld, with_world};
use super::input::borrow;
use super::output::{Array, Out};
use super::result::{PHX_OK, PHX_SOME_STALE, PhxResult};
use super::squads::PhxSquadHandle;
use super::types::{PHX_MAX_AGENTS, PhxAgentId, PhxBool, PhxVec2, PhxVec3};
use crate::{AgentId, SquadActivity, SquadHandle, SquadPlace, SquadState, World};

/// One of the PHX_SQUAD_ constants. Later releases may add more.
pub type PhxSquadActivity = u32;
/// There is no such squad: the record belongs to a stale handle.
#[expect(dead_code, reason = "it is what a zeroed record holds")]
pub const PHX_SQUAD_NONE: PhxSquadActivity = 0;
/// It has no march, and its members stand in their places, or as near as they can get.
pub const PHX_SQUAD_STANDING: PhxSquadActivity = 1;
/// It has no march, and members are on the way to their places.
pub const PHX_SQUAD_FORMING: PhxSquadActivity = 2;
/// It follows a march.
pub const PHX_SQUAD_MARCHING: PhxSquadActivity = 3;
/// It has a march, and lets another squad pass.
pub const PHX_SQUAD_WAITING: PhxSquadActivity = 4;
/// Some of its members have an enemy in reach.
pub const PHX_SQUAD_FIGHTING: PhxSquadActivity = 5;

/// A squad as it is now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSquadState {
    /// The squad, or 0 if the handle asked for is stale.
    pub handle: PhxSquadHandle,
    /// The centre of its shape, on the ground, in cm.
    pub center: PhxVec3,
    /// Where its present leg ends, or its centre without a march.
    pub goal: PhxVec3,
    /// Where its front looks, as a unit vector.
    pub facing: PhxVec2,
    /// Its depth and its width between the outermost places, in cm.
    pub size: PhxVec2,
    /// How fast its centre moves, in cm/s.
    pub velocity: PhxVec2,
    /// What it is doing.
    pub activity: PhxSquadActivity,
    /// Whether it has dropped files for a gap.
    pub is_column: PhxBool,
    /// Its members, up to PHX_MAX_SQUAD_MEMBERS.
    pub member_count: u32,
    /// The legs that are queued after the present one.
    pub queued: u32,
    /// The mean distance by which its members trail their places, in cm.
    pub lag: f32,
    /// Always 0.
    pub reserved: u32,
}

impl From<SquadState> for PhxSquadState {
    fn from(state: SquadState) -> Self {
        Self {
            handle: state.handle.0,
            center: state.center.into(),
            goal: state.goal.into(),
            facing: state.facing.into(),
            size: state.size.into(),
            velocity: state.velocity.into(),
            activity: match state.activity {
                SquadActivity::Standing => PHX_SQUAD_STANDING,
                SquadActivity::Forming => PHX_SQUAD_FORMING,
                SquadActivity::Marching => PHX_SQUAD_MARCHING,
                SquadActivity::Waiting => PHX_SQUAD_WAITING,
                SquadActivity::Fighting => PHX_SQUAD_FIGHTING,
            },
            is_column: state.is_column.into(),
            member_count: state.member_count,
            queued: state.queued,
            lag: state.lag,
            reserved: 0,
        }
    }
}

/// An agent's part in a squad.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSquadPlace {
    /// The agent, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// Its squad, or 0.
    pub squad: PhxSquadHandle,
    /// Its place from the squad's centre, in cm, with X along the facing.
    pub offset: PhxVec2,
}

/// Gives the handles of all squads, in an order that is equal on all peers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_list(
    world: *mut PhxWorld,
    squads: *mut PhxSquadHandle,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (squads, count) = (Array::new("squads", squads, capacity)?, Out::new("count", count)?);
            let handles: Vec<_> = call.world.squad_handles().map(|handle| handle.0).collect();
            squads.deliver(handles.into_iter(), count)
        })
    }
}

/// Writes one state for each handle, in the same order. The state of a stale handle is all zeros, and the result is
/// then PHX_SOME_STALE, which is not an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_read(
    world: *mut PhxWorld,
    squads: *const PhxSquadHandle,
    count: usize,
    states: *mut PhxSquadState,
    stride: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract, so writing the states leaves the handles alone.
    unsafe {
        with_world(world, |call| {
            let squads = borrow("squads", squads, count, PHX_MAX_AGENTS)?;
            let mut result = PHX_OK;
            Array::strided("states", states, stride, count)?.fill(squads.iter().map(|&squad| {
                let state = call.world.squad(SquadHandle(squad)).inspect_err(|_| result = PHX_SOME_STALE);
                state.map_or_else(|_| PhxSquadState::zeroed(), PhxSquadState::from)
            }));
            Ok(result)
        })
    }
}

/// Gives a squad's members, in an order that is equal on all peers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squad_list_members(
    world: *mut PhxWorld,
    squad: PhxSquadHandle,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (agents, count) = (Array::new("agents", agents, capacity)?, Out::new("count", count)?);
            let ids: Vec<_> = call.world.squad_members(SquadHandle(squad))?.map(|id| id.0).collect();
            agents.deliver(ids.into_iter(), count)
        })
    }
}

/// As phx_agents_read, for each agent's squad and its place there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_read_squads(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    states: *mut PhxSquadPlace,
    stride: usize,
) -> PhxResult {
    let read = |world: &World, id: AgentId| {
        let SquadPlace { squad, offset } = world.squad_place(id)?;
        Ok(PhxSquadPlace { id: id.0, squad: squad.0, offset: offset.into() })
    };
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| read_each(call.world, agents, count, states, stride, read)) }
}
