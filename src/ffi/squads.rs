//! Commands for squads.

use bytemuck::{Pod, Zeroable};

use super::call::{Call, PhxWorld, command, guarded, with_world};
use super::formation_def::PhxFormationDef;
use super::formations::check_memory_for;
use super::input::{Definition, copy, definition};
use super::output::{Out, set_definition};
use super::result::{Fault, PhxResult, Result};
use super::types::{PhxAgentId, PhxBool, PhxVec2, PhxVec3, boolean};
use crate::{AgentId, Applied, Command, FormationDef, MarchDef, SquadHandle, limits};

/// Names one squad on every peer, also after a restore. Zero is null. It turns stale when the squad is disbanded or
/// has lost its last member. A call about several squads skips the stale ones, and fails only if all are.
pub type PhxSquadHandle = u64;

/// Squads in one world.
pub const PHX_MAX_SQUADS: usize = 65_536;
/// Members of one squad.
pub const PHX_MAX_SQUAD_MEMBERS: usize = 10_000;
/// Waypoints that one squad has queued.
pub const PHX_MAX_SQUAD_WAYPOINTS: usize = 4096;
const _: () = assert!(
    PHX_MAX_SQUADS == limits::MAX_SQUADS
        && PHX_MAX_SQUAD_MEMBERS == limits::MAX_SQUAD_MEMBERS
        && PHX_MAX_SQUAD_WAYPOINTS == limits::MAX_SQUAD_WAYPOINTS
);

/// How a squad's march is carried out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxMarchDef {
    /// In bytes. Set by phx_march_def_init.
    pub struct_size: u32,
    /// Any direction to face at the end. Default (0, 0): the one that it arrives in.
    pub facing: PhxVec2,
    /// The cm between the outermost files of a grid or a triangle from now on, 0 to 2,000,000. Default 0: as it is.
    pub width: f32,
    /// The most speed in cm/s, 0 to 100,000. Default 0: that of the slowest member.
    pub speed: f32,
    /// Seconds without a way through after which the march ends as stuck, 0 (never) to 1e6. Default 10.
    pub stuck_time: f32,
    /// Adds a waypoint after the present march, instead of replacing it. Default 0.
    pub queue: PhxBool,
    /// The squad fights the hostiles that come into its reach, and then goes on. Default 0.
    pub attack: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxMarchDef {}

impl Default for PhxMarchDef {
    fn default() -> Self {
        let MarchDef { facing, width, speed, stuck_time, queue, attack } = MarchDef::default();
        Self {
            struct_size: 0,
            facing: facing.into(),
            width,
            speed,
            stuck_time,
            queue: queue.into(),
            attack: attack.into(),
        }
    }
}

impl PhxMarchDef {
    fn decode(self) -> Result<MarchDef> {
        let Self { width, speed, stuck_time, .. } = self;
        let (queue, attack) = (boolean("queue", self.queue)?, boolean("attack", self.attack)?);
        Ok(MarchDef { facing: self.facing.into(), width, speed, stuck_time, queue, attack })
    }
}

/// The shape and the ranks of a formation.
///
/// # Safety
/// `def` keeps the contract, and so do the pointers in it.
unsafe fn read_shape(def: *const PhxFormationDef) -> Result<(FormationDef, Vec<u8>)> {
    // SAFETY: passed on from the caller.
    unsafe {
        let def = PhxFormationDef::read(def)?;
        if def.trace.is_some() {
            return Err(Fault::invalid("def->trace is set, but must be null: a squad keeps to the world's terrain"));
        }
        Ok((def.decode()?, copy("ranks", def.ranks, def.rank_count)?))
    }
}

/// Submits a command that creates a squad, and gives its handle.
fn create(call: &mut Call<'_>, command: Command, handle: Out<PhxSquadHandle>) -> Result {
    handle.set(match call.submit(command)? {
        Applied::Squad(squad) => squad.0,
        _ => SquadHandle::NULL.0,
    })
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_march_def_init(def: *mut PhxMarchDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxMarchDef::default()) })
}

/// Makes agents a squad, which forms about their centroid with the shape, direction and ranks of `def`. They drop
/// their orders and leave any other squad. Dying, immovable and host-driven agents are skipped, but somebody must be
/// left. Within a packet `squad` becomes 0, and PHX_EVENT_SQUAD_FORMED brings the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squad_form(
    world: *mut PhxWorld,
    def: *const PhxFormationDef,
    agents: *const PhxAgentId,
    count: usize,
    squad: *mut PhxSquadHandle,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (handle, (shape, ranks)) = (Out::new("squad", squad)?, read_shape(def)?);
            if count <= PHX_MAX_SQUAD_MEMBERS {
                check_memory_for(&definition("def", def)?, count)?;
            }
            create(call, Command::FormSquad { agents: copy("agents", agents, count)?, ranks, shape }, handle)
        })
    }
}

/// Ends squads, and leaves their members idle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_disband(
    world: *mut PhxWorld,
    squads: *const PhxSquadHandle,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::DisbandSquads { squads: copy("squads", squads, count)? })) }
}

/// Orders a march, to one centre for each squad, or to that of one line in which all draw up side by side. For each
/// squad it ends in exactly one event: arrived, unreachable, stuck or interrupted. A goal's Z is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_march(
    world: *mut PhxWorld,
    def: *const PhxMarchDef,
    squads: *const PhxSquadHandle,
    count: usize,
    goals: *const PhxVec3,
    goal_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let (def, goals) = (definition("def", def)?.decode()?, copy("goals", goals, goal_count)?);
            Ok(Command::MarchSquads { squads: copy("squads", squads, count)?, goals, def })
        })
    }
}

/// Orders squads to attack `target` as a body, and with it any squad that it is in. It ends as a march does, with
/// PHX_EVENT_SQUAD_ARRIVED once they are gone. The target's own squad is skipped.
/// A stale `target` gives PHX_ERROR_STALE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_attack(
    world: *mut PhxWorld,
    squads: *const PhxSquadHandle,
    count: usize,
    target: PhxAgentId,
) -> PhxResult {
    let target = AgentId(target);
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::AttackWithSquads { squads: copy("squads", squads, count)?, target })) }
}

/// Ends any march. The squads keep their ranks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squads_halt(
    world: *mut PhxWorld,
    squads: *const PhxSquadHandle,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::HaltSquads { squads: copy("squads", squads, count)? })) }
}

/// Gives a squad the shape of `def`. Its centre, its facing, its members' ranks and any march stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squad_reshape(
    world: *mut PhxWorld,
    squad: PhxSquadHandle,
    def: *const PhxFormationDef,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::ReshapeSquad { squad: SquadHandle(squad), shape: read_shape(def)?.0 })) }
}

/// Adds members to a squad, on the terms of phx_squad_form. `ranks` holds one for each agent, or is null for rank 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_join_squad(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    squad: PhxSquadHandle,
    ranks: *const u8,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let agents = copy("agents", agents, count)?;
            let ranks = copy("ranks", ranks, if ranks.is_null() { 0 } else { count })?;
            Ok(Command::JoinSquad { squad: SquadHandle(squad), agents, ranks })
        })
    }
}

/// Takes agents out of their squads, and leaves them idle. Any order to a member takes it out too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_leave_squad(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::LeaveSquad { agents: copy("agents", agents, count)? })) }
}

/// Makes those of `agents` who are in `squad` a new squad of the same shape. Each part keeps the width that it has.
/// Within a packet `part` becomes 0, and PHX_EVENT_SQUAD_FORMED brings the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squad_split(
    world: *mut PhxWorld,
    squad: PhxSquadHandle,
    agents: *const PhxAgentId,
    count: usize,
    part: *mut PhxSquadHandle,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (part, agents) = (Out::new("part", part)?, copy("agents", agents, count)?);
            create(call, Command::SplitSquad { squad: SquadHandle(squad), agents }, part)
        })
    }
}

/// Adds all members of `from` to `into`, which keeps its shape and its march, and disbands `from`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_squad_merge(
    world: *mut PhxWorld,
    into: PhxSquadHandle,
    from: PhxSquadHandle,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::MergeSquads { into: SquadHandle(into), from: SquadHandle(from) })) }
}
