//! Chases and patrols.

use bytemuck::{Pod, Zeroable};

use super::agents::read_each;
use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, copy, definition};
use super::output::set_definition;
use super::result::{PhxResult, Result};
use super::types::{PhxAgentId, PhxBool, PhxVec3, boolean};
use crate::{AgentId, Command, PatrolDef, Target, World};

/// Whom an agent is after.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxTargetState {
    /// The agent, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// Its target, or 0.
    pub target: PhxAgentId,
    /// Whether the target is in range.
    pub in_range: PhxBool,
    /// Always 0.
    pub reserved: u32,
}

/// How a patrol is walked.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxPatrolDef {
    /// In bytes. Set by phx_patrol_def_init.
    pub struct_size: u32,
    /// Without waypoints, it walks to random points within this many cm of its post, 0 to 2,000,000. Default 1,000.
    pub radius: f32,
    /// The least seconds that it stays at each point, 0 to 1e6. Default 0.
    pub pause_min: f32,
    /// The most seconds that it stays there, 0 to 1e6. Less than the least means the least. Default 0.
    pub pause_max: f32,
    /// Scales its speed, 0 to 100. Default 1.
    pub speed_mult: f32,
    /// It has reached a point within this many cm, 0 to 2,000,000. Less than 1 means 1. Default 50.
    pub acceptance_radius: f32,
    /// Turns round at the last waypoint, instead of going on to the first. Default 0.
    pub back_and_forth: PhxBool,
    /// Whether it chases the hostiles that it senses. Default 1.
    pub attack: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxPatrolDef {}

impl Default for PhxPatrolDef {
    fn default() -> Self {
        let def = PatrolDef::default();
        Self {
            struct_size: 0,
            radius: def.radius,
            pause_min: def.pause[0],
            pause_max: def.pause[1],
            speed_mult: def.speed_mult,
            acceptance_radius: def.acceptance_radius,
            back_and_forth: def.back_and_forth.into(),
            attack: def.attack.into(),
        }
    }
}

impl PhxPatrolDef {
    fn decode(self) -> Result<PatrolDef> {
        Ok(PatrolDef {
            radius: self.radius,
            pause: [self.pause_min, self.pause_max],
            speed_mult: self.speed_mult,
            acceptance_radius: self.acceptance_radius,
            back_and_forth: boolean("back_and_forth", self.back_and_forth)?,
            attack: boolean("attack", self.attack)?,
        })
    }
}

/// Orders a chase of one target for all, or one each. No targets, or an id of 0, means the best sensed hostile,
/// now and until the next order. A move or a patrol waits until the chase ends, and a hold is given up.
/// An agent whose target is stale, dying or itself is skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_chase(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    targets: *const PhxAgentId,
    target_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            Ok(Command::Chase {
                agents: copy("agents", agents, count)?,
                targets: copy("targets", targets, target_count)?,
            })
        })
    }
}

/// As phx_agents_read, for each agent's target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_read_targets(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    states: *mut PhxTargetState,
    stride: usize,
) -> PhxResult {
    let read = |world: &World, id: AgentId| {
        let Target { agent, in_range } = world.target(id)?;
        Ok(PhxTargetState { id: id.0, target: agent.0, in_range: in_range.into(), reserved: 0 })
    };
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| read_each(call.world, agents, count, states, stride, read)) }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_patrol_def_init(def: *mut PhxPatrolDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxPatrolDef::default()) })
}

/// Orders a patrol, which goes on until the next order. The group walks along up to 4,096 waypoints side by side.
/// One waypoint means there and back, and none means random points about each agent's post. Z is ignored.
/// Dying, immovable and host-driven agents are skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_patrol(
    world: *mut PhxWorld,
    def: *const PhxPatrolDef,
    agents: *const PhxAgentId,
    count: usize,
    waypoints: *const PhxVec3,
    waypoint_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let (def, waypoints) = (definition("def", def)?.decode()?, copy("waypoints", waypoints, waypoint_count)?);
            Ok(Command::Patrol { agents: copy("agents", agents, count)?, waypoints, def })
        })
    }
}
