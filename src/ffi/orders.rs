//! Orders, and the other ways to move agents.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, command, guarded};
use super::input::{Definition, copy, definition};
use super::output::set_definition;
use super::result::{Fault, PhxResult, Result};
use super::types::{PhxAgentId, PhxBool, PhxVec2, PhxVec3, boolean};
use crate::{Command, MoveDef};

/// How a move order is carried out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxMoveDef {
    /// In bytes. Set by phx_move_def_init.
    pub struct_size: u32,
    /// The agent has arrived within this many cm of its goal, 0 to 2,000,000. Less than 1 means 1. Default 100.
    pub acceptance_radius: f32,
    /// Any direction to face at the end, which the agent's post remembers. Default (0, 0): none.
    pub facing: PhxVec2,
    /// Adds a waypoint after the present move, instead of replacing it. Default 0.
    pub queue: PhxBool,
    /// Slows the quicker agents so that the group arrives together. Default 0.
    pub match_speed: PhxBool,
    /// Seconds without a way through after which the move ends as stuck, 0 (never) to 1e6. Default 10.
    pub stuck_time: f32,
    /// Makes it an attack-move: the agent chases the hostiles that it senses, and then goes on. Default 0.
    pub attack: PhxBool,
    /// The move never ends as unreachable or stuck: the agent waits, and goes on when a way opens. Default 0.
    pub persist: PhxBool,
    /// Must be 0, the default.
    pub reserved: u32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxMoveDef {}

impl Default for PhxMoveDef {
    fn default() -> Self {
        let def = MoveDef::default();
        Self {
            struct_size: 0,
            acceptance_radius: def.acceptance_radius,
            facing: def.facing.into(),
            queue: def.queue.into(),
            match_speed: def.match_speed.into(),
            stuck_time: def.stuck_time,
            attack: def.attack.into(),
            persist: def.persist.into(),
            reserved: 0,
        }
    }
}

impl PhxMoveDef {
    fn decode(self) -> Result<MoveDef> {
        if self.reserved != 0 {
            return Err(Fault::invalid(format!("reserved is {}, but must be 0", self.reserved)));
        }
        Ok(MoveDef {
            acceptance_radius: self.acceptance_radius,
            facing: self.facing.into(),
            queue: boolean("queue", self.queue)?,
            match_speed: boolean("match_speed", self.match_speed)?,
            stuck_time: self.stuck_time,
            attack: boolean("attack", self.attack)?,
            persist: boolean("persist", self.persist)?,
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_move_def_init(def: *mut PhxMoveDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxMoveDef::default()) })
}

/// Orders a walk, to one goal for the group or one goal for each agent. A goal's Z is ignored.
/// Dying, immovable and host-driven agents are skipped. For each of the others the move ends in exactly one event:
/// arrived, unreachable, stuck or interrupted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_move(
    world: *mut PhxWorld,
    def: *const PhxMoveDef,
    agents: *const PhxAgentId,
    count: usize,
    goals: *const PhxVec3,
    goal_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let def = definition("def", def)?.decode()?;
            Ok(Command::Move { agents: copy("agents", agents, count)?, goals: copy("goals", goals, goal_count)?, def })
        })
    }
}

/// Ends any order or hold, and makes where each agent comes to rest its post.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_stop(world: *mut PhxWorld, agents: *const PhxAgentId, count: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::Stop { agents: copy("agents", agents, count)? })) }
}

/// Ends any order, and makes agents stand their ground until the next.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_hold(world: *mut PhxWorld, agents: *const PhxAgentId, count: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::Hold { agents: copy("agents", agents, count)? })) }
}

/// Puts agents on the free ground nearest to one position each, or moves the group's centroid to a single position.
/// An order goes on, and an idle agent's post moves with it. A position's Z counts only with `lock_z`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_teleport(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    positions: *const PhxVec3,
    position_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let positions = copy("positions", positions, position_count)?;
            Ok(Command::Teleport { agents: copy("agents", agents, count)?, positions })
        })
    }
}

/// Shoves agents at once, as far as walls allow, by one offset in cm for all or one each. Their posts stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_displace(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    by: *const PhxVec2,
    by_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            Ok(Command::Displace { agents: copy("agents", agents, count)?, by: copy("by", by, by_count)? })
        })
    }
}

/// Says where host-driven agents are after the next step, with one position each. Other agents are skipped.
/// `facings` holds one direction each, or is null to face the way they move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_drive(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    positions: *const PhxVec3,
    facings: *const PhxVec2,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            Ok(Command::Drive {
                agents: copy("agents", agents, count)?,
                positions: copy("positions", positions, count)?,
                facings: copy("facings", facings, if facings.is_null() { 0 } else { count })?,
            })
        })
    }
}
