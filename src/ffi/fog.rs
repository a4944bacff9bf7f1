//! The fog of war.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, copy, definition};
use super::output::{Array, Out, set_definition};
use super::result::{Fault, PHX_ERROR_WRONG_STATE, PHX_OK, PHX_SOME_STALE, PhxResult, Result};
use super::types::{self, PhxAgentId, PhxBool, PhxTeam, PhxVec2, boolean};
use crate::{AgentId, Command, FogDef, Vec2, Visibility};

/// One of the PHX_VISIBILITY_ constants: what a team knows of a place. The values suit a texture.
/// Later releases may add values between these.
pub type PhxVisibility = u8;
/// It has never seen it.
pub const PHX_VISIBILITY_HIDDEN: PhxVisibility = 0;
/// It has seen it, but does not now.
pub const PHX_VISIBILITY_EXPLORED: PhxVisibility = 128;
/// It sees it.
pub const PHX_VISIBILITY_VISIBLE: PhxVisibility = 255;

// cbindgen can only print literals.
const _: () = assert!(PHX_VISIBILITY_EXPLORED == Visibility::Explored as u8);

/// How a world's fog works.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxFogDef {
    /// In bytes. Set by phx_fog_def_init.
    pub struct_size: u32,
    /// The side of a cell in cm, 50 to 10,000. Cell (0, 0) has its least corner at the origin. Default 200.
    pub cell_size: f32,
    /// Seconds from one update to the next, 0 (every tick) to 60. A change shows within two. Default 0.4.
    pub interval: f32,
    /// Whether walls, obstacles and buildings hide what is behind them, unless they are see-through. Default 1.
    pub walls_hide: PhxBool,
    /// Whether hills and cliffs do. Default 1.
    pub heights_hide: PhxBool,
    /// A cell is seen if a point this many cm above its centre is, 0 to 10,000. Default 80.
    pub target_height: f32,
    /// Agents take and keep only targets that their team sees. Default 0.
    pub limits_targets: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxFogDef {}

impl Default for PhxFogDef {
    fn default() -> Self {
        FogDef::default().into()
    }
}

impl From<FogDef> for PhxFogDef {
    fn from(def: FogDef) -> Self {
        Self {
            struct_size: 0,
            cell_size: def.cell_size,
            interval: def.interval,
            walls_hide: def.walls_hide.into(),
            heights_hide: def.heights_hide.into(),
            target_height: def.target_height,
            limits_targets: def.limits_targets.into(),
        }
    }
}

impl PhxFogDef {
    fn decode(self) -> Result<FogDef> {
        Ok(FogDef {
            cell_size: self.cell_size,
            interval: self.interval,
            walls_hide: boolean("walls_hide", self.walls_hide)?,
            heights_hide: boolean("heights_hide", self.heights_hide)?,
            target_height: self.target_height,
            limits_targets: boolean("limits_targets", self.limits_targets)?,
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_def_init(def: *mut PhxFogDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxFogDef::default()) })
}

/// Starts or changes the fog of war. A new cell size starts it anew. Without fog, every team sees everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_set(world: *mut PhxWorld, def: *const PhxFogDef) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::SetFog(Some(definition("def", def)?.decode()?)))) }
}

/// Gives the settings of the fog of war, or PHX_ERROR_WRONG_STATE if there is none. `def` need not have been
/// initialised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_read_def(world: *mut PhxWorld, def: *mut PhxFogDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let fog = call.world.fog().ok_or_else(|| Fault::new(PHX_ERROR_WRONG_STATE, "the world has no fog"))?;
            set_definition(def, size, fog.into())
        })
    }
}

/// Ends the fog of war, and forgets what was explored, shared and revealed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_clear(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::SetFog(None))) }
}

/// Lets the team `to` see what the agents of `from` do, or ends that. What was explored stays. It needs fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_share(world: *mut PhxWorld, from: PhxTeam, to: PhxTeam, shared: PhxBool) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let (from, to) = (types::team("from", from)?, types::team("to", to)?);
            Ok(Command::ShareVision { from, to, shared: boolean("shared", shared)? })
        })
    }
}

/// Lifts a team's fog from a circle of up to 4,096 cells in radius, at once and for up to 1e6 `seconds`, whatever
/// stands there. With 0 seconds it is only explored. It needs fog. Up to 4,096 last at once, and together they may
/// cover as much as four of the largest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_reveal(
    world: *mut PhxWorld,
    team: PhxTeam,
    center: PhxVec2,
    radius: f32,
    seconds: f32,
) -> PhxResult {
    let center = center.into();
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::Reveal { team: types::team("team", team)?, center, radius, seconds })) }
}

/// Gives a team's fog for a rectangle of 1 to 4,096 `columns` and `rows` of cells, row by row. `corner` is any point in
/// its first cell, the one with the least X and Y. It needs no fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_read(
    world: *mut PhxWorld,
    team: PhxTeam,
    corner: PhxVec2,
    columns: u32,
    rows: u32,
    cells: *mut PhxVisibility,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let (cells, count) = (Array::bytes("cells", cells.cast(), capacity)?, Out::new("count", count)?);
            cells.deliver_bytes(
                &call.world.fog_texture(types::team("team", team)?, corner.into(), [columns, rows])?,
                count,
            )
        })
    }
}

/// Gives what a team knows of each of `count` points on the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_read_points(
    world: *mut PhxWorld,
    team: PhxTeam,
    points: *const PhxVec2,
    count: usize,
    answers: *mut PhxVisibility,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let points: Vec<Vec2> = copy("points", points, count)?;
            let answers = Array::bytes("answers", answers.cast(), count)?;
            answers.fill(call.world.visibility(types::team("team", team)?, &points)?.into_iter().map(|it| it as u8));
            Ok(PHX_OK)
        })
    }
}

/// Gives PHX_VISIBILITY_VISIBLE for each agent that a team sees, and PHX_VISIBILITY_HIDDEN for the others. A stale id
/// is hidden, and makes the result PHX_SOME_STALE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_fog_read_agents(
    world: *mut PhxWorld,
    team: PhxTeam,
    agents: *const PhxAgentId,
    count: usize,
    answers: *mut PhxVisibility,
) -> PhxResult {
    let answer = |is_seen| if is_seen { PHX_VISIBILITY_VISIBLE } else { PHX_VISIBILITY_HIDDEN };
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let agents: Vec<AgentId> = copy("agents", agents, count)?;
            let answers = Array::bytes("answers", answers.cast(), count)?;
            answers.fill(call.world.sees_agents(types::team("team", team)?, &agents)?.into_iter().map(answer));
            Ok(if agents.iter().all(|&id| call.world.contains(id)) { PHX_OK } else { PHX_SOME_STALE })
        })
    }
}
