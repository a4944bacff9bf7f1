//! Debug geometry.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, with_world};
use super::formations::PhxFormationHandle;
use super::input::copy;
use super::output::{Array, Out};
use super::result::{PhxResult, Result};
use super::types::{PhxAgentId, PhxVec3, check_bits};
use crate::{DebugKind, DebugLine, FormationHandle};

/// PHX_DEBUG_ bits: what debug lines show.
pub type PhxDebugKinds = u32;
/// From an agent to its goal.
pub const PHX_DEBUG_GOAL: PhxDebugKinds = 1u32 << 0;
/// One leg of an agent's route.
pub const PHX_DEBUG_ROUTE: PhxDebugKinds = 1u32 << 1;
/// The direction of an agent's flow field in one cell.
pub const PHX_DEBUG_FIELD: PhxDebugKinds = 1u32 << 2;
/// From an agent to a neighbour that it touches, or nearly.
pub const PHX_DEBUG_NEIGHBOUR: PhxDebugKinds = 1u32 << 3;
/// The outline of a wall or an obstacle.
pub const PHX_DEBUG_WALL: PhxDebugKinds = 1u32 << 4;
/// A mark on a formation slot.
pub const PHX_DEBUG_SLOT: PhxDebugKinds = 1u32 << 5;
/// The room that an agent takes on its slot.
pub const PHX_DEBUG_FOOTPRINT: PhxDebugKinds = 1u32 << 6;
/// From an agent to its slot.
pub const PHX_DEBUG_ASSIGNMENT: PhxDebugKinds = 1u32 << 7;

const WORLD_KINDS: &[DebugKind] =
    &[DebugKind::Goal, DebugKind::Route, DebugKind::Field, DebugKind::Neighbour, DebugKind::Wall];
const FORMATION_KINDS: &[DebugKind] = &[DebugKind::Slot, DebugKind::Footprint, DebugKind::Assignment];

/// One line in world space.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxDebugLine {
    /// One end, in cm.
    pub from: PhxVec3,
    /// The other end, in cm.
    pub to: PhxVec3,
    /// The one bit that says what it shows, for the choice of a colour.
    pub kind: PhxDebugKinds,
}

impl From<DebugLine> for PhxDebugLine {
    fn from(line: DebugLine) -> Self {
        Self { from: line.from.into(), to: line.to.into(), kind: bit(line.kind) }
    }
}

fn bit(kind: DebugKind) -> PhxDebugKinds {
    match kind {
        DebugKind::Goal => PHX_DEBUG_GOAL,
        DebugKind::Route => PHX_DEBUG_ROUTE,
        DebugKind::Field => PHX_DEBUG_FIELD,
        DebugKind::Neighbour => PHX_DEBUG_NEIGHBOUR,
        DebugKind::Wall => PHX_DEBUG_WALL,
        DebugKind::Slot => PHX_DEBUG_SLOT,
        DebugKind::Footprint => PHX_DEBUG_FOOTPRINT,
        DebugKind::Assignment => PHX_DEBUG_ASSIGNMENT,
    }
}

/// Those of `offered` that `bits` asks for. Other kinds that exist are no fault, so one mask serves both calls.
fn chosen(bits: PhxDebugKinds, offered: &[DebugKind]) -> Result<Vec<DebugKind>> {
    let known = WORLD_KINDS.iter().chain(FORMATION_KINDS).fold(0, |known, &kind| known | bit(kind));
    check_bits("kinds", bits.into(), known.into(), "PHX_DEBUG_")?;
    Ok(offered.iter().copied().filter(|&kind| bits & bit(kind) != 0).collect())
}

/// Gives the lines of these `kinds`: the goals, routes, fields and neighbours of `agents`, and the world's walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_debug_lines(
    world: *mut PhxWorld,
    kinds: PhxDebugKinds,
    agents: *const PhxAgentId,
    agent_count: usize,
    lines: *mut PhxDebugLine,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (lines, count) = (Array::strided("lines", lines, stride, capacity)?, Out::new("count", count)?);
            let drawn = call.world.debug_lines(&copy("agents", agents, agent_count)?, &chosen(kinds, WORLD_KINDS)?);
            lines.deliver(drawn.into_iter().map(PhxDebugLine::from), count)
        })
    }
}

/// Gives the lines of these `kinds` for a formation that is ready and not yet taken: slots, footprints, assignments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_debug_lines(
    world: *mut PhxWorld,
    handle: PhxFormationHandle,
    kinds: PhxDebugKinds,
    lines: *mut PhxDebugLine,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (lines, count) = (Array::strided("lines", lines, stride, capacity)?, Out::new("count", count)?);
            let kinds = chosen(kinds, FORMATION_KINDS)?;
            let mut drawn = call.world.formation(FormationHandle(handle))?.debug_lines();
            drawn.retain(|line| kinds.contains(&line.kind));
            lines.deliver(drawn.into_iter().map(PhxDebugLine::from), count)
        })
    }
}
