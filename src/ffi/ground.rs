//! Questions about the ground, in bulk, and preparing routes.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, copy, definition};
use super::output::{Array, Out, set_definition};
use super::result::{PHX_OK, PhxResult, Result};
use super::types::{PhxBool, PhxTeam, PhxVec2, PhxVec3, boolean, byte, team};
use crate::{Command, Path, SightLineDef, WalkerDef};

/// The body that a question about the ground is asked for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxWalkerDef {
    /// In bytes. Set by phx_walker_def_init.
    pub struct_size: u32,
    /// In cm, 1 to 10,000. Default 40.
    pub radius: f32,
    /// 0 to 15. Default 0.
    pub movement_kind: u32,
    /// It passes the obstacles that this team owns: 0 to 255 or PHX_TEAM_UNAFFILIATED. Default 0.
    pub team: PhxTeam,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxWalkerDef {}

impl Default for PhxWalkerDef {
    fn default() -> Self {
        let WalkerDef { radius, movement_kind, team } = WalkerDef::default();
        Self { struct_size: 0, radius, movement_kind: movement_kind.into(), team: team.0.into() }
    }
}

/// How a line of sight runs. The default is that between two default agents.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSightLineDef {
    /// In bytes. Set by phx_sight_line_def_init.
    pub struct_size: u32,
    /// Its start is this many cm above the ground, 0 to 2,000,000. An agent's is the top of its capsule. Default 80.
    pub from_height: f32,
    /// The same for its end. Default 80.
    pub to_height: f32,
    /// Whether walkable slopes block it, as cliffs always do. Default 0.
    pub hills_hide: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxSightLineDef {}

impl Default for PhxSightLineDef {
    fn default() -> Self {
        let SightLineDef { from_height, to_height, hills_hide } = SightLineDef::default();
        Self { struct_size: 0, from_height, to_height, hills_hide: hills_hide.into() }
    }
}

impl PhxSightLineDef {
    fn decode(self) -> Result<SightLineDef> {
        let Self { from_height, to_height, .. } = self;
        Ok(SightLineDef { from_height, to_height, hills_hide: boolean("hills_hide", self.hills_hide)? })
    }
}

/// The way that a lone agent would take.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxPath {
    /// Whether it ends at the goal. If not, it ends where an agent would stop.
    pub reachable: PhxBool,
    /// Over the ground as seen from above, in cm.
    pub length: f32,
    /// How many corners it has, with both ends: 2 or more, or 0 if the walker fits nowhere.
    pub point_count: u32,
}

impl From<&Path> for PhxPath {
    fn from(path: &Path) -> Self {
        Self { reachable: path.reachable.into(), length: path.length, point_count: path.points.len() as u32 }
    }
}

unsafe fn read_walker(def: *const PhxWalkerDef) -> Result<WalkerDef> {
    // SAFETY: the caller keeps the contract.
    let def = unsafe { definition("walker", def) }?;
    Ok(WalkerDef {
        radius: def.radius,
        movement_kind: byte("movement_kind", def.movement_kind)?,
        team: team("team", def.team)?,
    })
}

unsafe fn read_ends(from: *const PhxVec2, to: *const PhxVec2, count: usize) -> Result<[Vec<Vec2>; 2]> {
    // SAFETY: the caller keeps the contract.
    unsafe { Ok([copy("from", from, count)?, copy("to", to, count)?]) }
}

/// Writes one answer for each of `count` questions.
unsafe fn answer<A, C: Copy + From<A>>(
    name: &'static str,
    answers: *mut C,
    count: usize,
    ask: impl FnOnce() -> crate::Result<Vec<A>>,
) -> Result {
    // SAFETY: the caller keeps the contract.
    unsafe { Array::new(name, answers, count) }?.fill(ask()?.into_iter().map(C::from));
    Ok(PHX_OK)
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_walker_def_init(def: *mut PhxWalkerDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxWalkerDef::default()) })
}

/// Builds the route graph for walkers like this one at once, so that their first far order need not wait for it.
/// Call it while the game loads: on a large map it takes some tenths of a second. Setting a map does it for the default
/// walker. Beyond 16 classes of walker it does nothing, and routes build the graph as they come to it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_routes_prepare(world: *mut PhxWorld, walker: *const PhxWalkerDef) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::PrepareRoutes(read_walker(walker)?))) }
}

/// Gives the path from each of `count` points of `from` to that of `to`, and changes nothing. Agents do not count.
/// A path starts at the nearest free ground. `points` gets the corners of one path after another, and `point_count`
/// their number. If `point_count` is null, no corners are given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_find_paths(
    world: *mut PhxWorld,
    walker: *const PhxWalkerDef,
    from: *const PhxVec2,
    to: *const PhxVec2,
    count: usize,
    paths: *mut PhxPath,
    stride: usize,
    points: *mut PhxVec3,
    capacity: usize,
    point_count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let [from, to] = read_ends(from, to, count)?;
            let paths = Array::strided("paths", paths, stride, count)?;
            let points = Array::new("points", points, capacity)?;
            let point_count = (!point_count.is_null()).then(|| Out::new("point_count", point_count)).transpose()?;
            let found = call.world.find_paths(&read_walker(walker)?, &from, &to)?;
            if let Some(point_count) = point_count {
                let corners: Vec<_> = found.iter().flat_map(|path| &path.points).collect();
                points.deliver(corners.into_iter().map(|&corner| corner.into()), point_count)?;
            }
            paths.fill(found.iter().map(PhxPath::from));
            Ok(PHX_OK)
        })
    }
}

/// Tells whether the walker can stand at each of `count` points of `to`, and get there from that of `from`.
/// Many such questions cost far less than their paths would.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_can_reach(
    world: *mut PhxWorld,
    walker: *const PhxWalkerDef,
    from: *const PhxVec2,
    to: *const PhxVec2,
    count: usize,
    reachable: *mut PhxBool,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let walker = read_walker(walker)?;
            let [from, to] = read_ends(from, to, count)?;
            answer("reachable", reachable, count, || call.world.can_reach(&walker, &from, &to))
        })
    }
}

/// Gives, for each of `count` points, the nearest at which the walker can stand. It fails if the walker fits nowhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_nearest_free(
    world: *mut PhxWorld,
    walker: *const PhxWalkerDef,
    points: *const PhxVec2,
    count: usize,
    nearest: *mut PhxVec3,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let walker = read_walker(walker)?;
            let points = copy("points", points, count)?;
            answer("nearest", nearest, count, || call.world.nearest_free_points(&walker, &points))
        })
    }
}

/// Gives the Z of the ground at each of `count` points, in cm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_heights(
    world: *mut PhxWorld,
    points: *const PhxVec2,
    count: usize,
    heights: *mut f32,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let points = copy("points", points, count)?;
            answer("heights", heights, count, || call.world.ground_heights(&points))
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_sight_line_def_init(def: *mut PhxSightLineDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxSightLineDef::default()) })
}

/// Tells whether each of `count` points of `to` can be seen from that of `from`, by the rule that agents' sight
/// follows. No point off the map sees or is seen.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_lines_of_sight(
    world: *mut PhxWorld,
    def: *const PhxSightLineDef,
    from: *const PhxVec2,
    to: *const PhxVec2,
    count: usize,
    visible: *mut PhxBool,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let def = definition("def", def)?.decode()?;
            let [from, to] = read_ends(from, to, count)?;
            answer("visible", visible, count, || call.world.lines_of_sight(&def, &from, &to))
        })
    }
}
