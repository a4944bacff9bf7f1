//! Formation requests, from the first call to the march.

use bytemuck::{Pod, Zeroable};

use super::call::{Call, PhxWorld, command, guarded, with_world};
use super::formation_def::PhxFormationDef;
use super::input::borrow;
use super::output::{Array, Out};
use super::result::{PHX_OK, PHX_PENDING, PhxResult, Result};
use super::trace::Tracer;
use super::types::{PHX_MAX_AGENTS, PHX_MAX_FORMATION_AGENTS, PhxAgentId, PhxBool, PhxVec2, PhxVec3};
use crate::base::memory::check_available;
use crate::{AgentId, Applied, Command, FormationHandle, FormationJob, formation_lattice};

/// Names one formation request. Zero is null. It turns stale when the request is taken, marched or cancelled, or
/// 1,800 steps after it became ready.
pub type PhxFormationHandle = u64;

/// A formation that is ready.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxFormationState {
    /// The agents that got a slot, 0 to PHX_MAX_FORMATION_AGENTS.
    pub agent_count: u32,
    /// Whether the shape had too few usable slots, and grew outward.
    pub grew: PhxBool,
    /// The formation's direction, as a unit vector.
    pub facing: PhxVec2,
}

/// Writes the first `count` slots of a shape at once, for previews and for spawning. It needs no world, and takes no
/// account of agents, ranks or ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_lattice(
    def: *const PhxFormationDef,
    count: usize,
    slots: *mut PhxVec3,
) -> PhxResult {
    guarded(|| {
        // SAFETY: the caller keeps the contract.
        let (request, slots) = unsafe { (PhxFormationDef::read(def)?, Array::new("slots", slots, count)?) };
        // SAFETY: the pointers in a definition keep the contract too.
        let def = unsafe { request.decode() }?;
        check_memory_for(&request, count)?;
        slots.fill(formation_lattice(&def, count)?.into_iter().map(PhxVec3::from));
        Ok(PHX_OK)
    })
}

/// Starts to work out a slot for each of 1 to PHX_MAX_FORMATION_AGENTS agents. It moves nobody.
/// Duplicates, stale ids, and agents that are dying, immovable or stopped get no slot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_request(
    world: *mut PhxWorld,
    def: *const PhxFormationDef,
    agents: *const PhxAgentId,
    count: usize,
    handle: *mut PhxFormationHandle,
) -> PhxResult {
    // SAFETY: the caller keeps the contract. The ids are copied before the trace callback could change them.
    unsafe {
        with_world(world, |call| {
            let (def, handle) = (PhxFormationDef::read(def)?, Out::new("handle", handle)?);
            let agents = borrow("agents", agents, count, PHX_MAX_FORMATION_AGENTS)?;
            check_memory_for(&def, count)?;
            let agents = bytemuck::cast_slice(agents).to_vec();
            let job = prepare(call, &def, &agents)?;
            handle.set(match call.submit(Command::RequestFormation(job))? {
                Applied::Formation(handle) => handle.0,
                _ => FormationHandle::NULL.0,
            })
        })
    }
}

pub(super) fn check_memory_for(def: &PhxFormationDef, agents: usize) -> crate::Result<()> {
    /// What choosing a slot and assigning it take for one agent, and for one point of a custom shape.
    const AGENT_BYTES: usize = 640;
    const POINT_BYTES: usize = 64;
    // A count past a limit gets its own error later.
    let within = |count: usize, limit: usize| if count > limit { 0 } else { count };
    let agents = within(agents, PHX_MAX_FORMATION_AGENTS);
    check_available("the formation", AGENT_BYTES * agents + POINT_BYTES * within(def.point_count, PHX_MAX_AGENTS))
}

unsafe fn prepare(call: &mut Call<'_>, request: &PhxFormationDef, agents: &[AgentId]) -> Result<FormationJob> {
    // SAFETY: the pointers in a definition keep the contract too.
    let (def, ranks, tracer) = unsafe {
        let ranks = borrow("ranks", request.ranks, request.rank_count, PHX_MAX_FORMATION_AGENTS)?.to_vec();
        (request.decode()?, ranks, Tracer::new(call.host, request.trace, request.trace_user))
    };
    let Some(mut tracer) = tracer else { return Ok(call.world.prepare_formation(&def, agents, &ranks, None)?) };
    if call.local.packet.is_none() {
        call.world.check_direct_trace(&def)?;
    }
    let mut trace = |points: &[_], radius, samples: &mut [_]| tracer.trace(points, radius, samples);
    let job = call.world.prepare_formation(&def, agents, &ranks, Some(&mut trace));
    tracer.fault.map_or_else(|| Ok(job?), Err)
}

/// Returns PHX_OK if the result is ready, and PHX_PENDING if it is not. Until it is, reading, taking or marching it
/// gives PHX_ERROR_WRONG_STATE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_poll(world: *mut PhxWorld, handle: PhxFormationHandle) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| poll(call, FormationHandle(handle))) }
}

/// Blocks until the request's work is done, then polls. With `max_ticks` above 0 the result still appears only on
/// its tick, so this may return PHX_PENDING.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_wait(world: *mut PhxWorld, handle: PhxFormationHandle) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            call.world.wait_formation(FormationHandle(handle))?;
            poll(call, FormationHandle(handle))
        })
    }
}

fn poll(call: &mut Call<'_>, handle: FormationHandle) -> Result {
    Ok(if call.world.poll_formation(handle)? { PHX_OK } else { PHX_PENDING })
}

/// Describes a result that is ready, and leaves it to be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_read(
    world: *mut PhxWorld,
    handle: PhxFormationHandle,
    state: *mut PhxFormationState,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let state = Out::sized("state", state, size)?;
            let result = call.world.formation(FormationHandle(handle))?;
            let agent_count = result.agents.len() as u32;
            state.set(PhxFormationState { agent_count, grew: result.grew.into(), facing: result.facing.into() })
        })
    }
}

/// Gives the agents that got a slot, in the selection's order, and the goal of each. The handle is then stale.
/// Both arrays hold `capacity` items. If that is too few, the result is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_take(
    world: *mut PhxWorld,
    handle: PhxFormationHandle,
    agents: *mut PhxAgentId,
    goals: *mut PhxVec3,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (agents, goals) = (Array::new("agents", agents, capacity)?, Array::new("goals", goals, capacity)?);
            let count = Out::new("count", count)?;
            let result = call.world.formation(FormationHandle(handle))?;
            agents.deliver(result.agents.iter().map(|id| id.0), count)?;
            goals.fill(result.goals.iter().map(|&goal| goal.into()));
            call.world.take_formation(FormationHandle(handle))?;
            Ok(PHX_OK)
        })
    }
}

/// Where a slot lies in its formation. Rows and files are straight lines across and along the facing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSlotNumber {
    /// From 0, row by row and within each by file.
    pub index: u32,
    /// From 0 at the front.
    pub row: u32,
    /// From 0 at the side where the formation's own Y is least.
    pub file: u32,
}

/// Numbers the slots of a result that is ready, in the order of phx_formation_take, and leaves it to be taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_read_slots(
    world: *mut PhxWorld,
    handle: PhxFormationHandle,
    slots: *mut PhxSlotNumber,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (slots, count) = (Array::strided("slots", slots, stride, capacity)?, Out::new("count", count)?);
            let numbers = call.world.formation(FormationHandle(handle))?.slot_numbers();
            slots.deliver(numbers.iter().map(|it| PhxSlotNumber { index: it.index, row: it.row, file: it.file }), count)
        })
    }
}

/// Takes a result and orders its agents to their slots, with an acceptance radius of 20 cm and the formation's facing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_march(world: *mut PhxWorld, handle: PhxFormationHandle) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let order = Command::march(call.world.formation(FormationHandle(handle))?);
            call.submit(order)?;
            call.world.take_formation(FormationHandle(handle))?;
            Ok(PHX_OK)
        })
    }
}

/// Drops a request, whether it is pending or ready.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_cancel(world: *mut PhxWorld, handle: PhxFormationHandle) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::CancelFormation(FormationHandle(handle)))) }
}
