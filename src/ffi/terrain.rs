//! The map and obstacles.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, borrow, copy, definition};
use super::output::{Out, set_definition};
use super::queries::PHX_TEAM_ANY;
use super::result::{Fault, PhxResult, Result};
use super::types::{PhxBool, PhxTeam, PhxVec2, boolean};
use crate::base::limits::{MAX_GRID_SIDE, MAX_SURFACE_TYPES};
use crate::base::memory::{check_available, try_copy};
use crate::{CellPatch, Command, MapDef, ObstacleDef, SurfaceDef};

/// Kinds of movement, one bit each: `1u << movement_kind`.
pub type PhxMovementKinds = u32;
/// Every kind of movement.
pub const PHX_MOVEMENT_KINDS_ALL: PhxMovementKinds = 0xFFFF;

/// A grid of ground. Its edge is a wall.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxMapDef {
    /// In bytes. Set by phx_map_def_init.
    pub struct_size: u32,
    /// Cells along X, 1 to 4,096. Default 0, so it must be set.
    pub columns: u32,
    /// Cells along Y, 1 to 4,096. Default 0, so it must be set.
    pub rows: u32,
    /// The side of a cell in cm, 1 to 100,000. Default 100.
    pub cell_size: f32,
    /// The corner with the least X and Y, in cm. The whole map must lie within the coordinates. Default (0, 0).
    pub origin: PhxVec2,
    /// The steepest walkable slope in degrees, 0 to 90. Steeper cells are walls. Default 45.
    pub max_slope: f32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxMapDef {}

impl Default for PhxMapDef {
    fn default() -> Self {
        let MapDef { origin, cell_size, size: [columns, rows], max_slope, .. } = MapDef::default();
        Self { struct_size: 0, columns, rows, cell_size, origin: origin.into(), max_slope }
    }
}

/// A rectangle of cells that lies within the map.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct PhxPatchDef {
    /// In bytes. Set by phx_patch_def_init.
    pub struct_size: u32,
    /// Cells along X, 1 to 4,096. Default 0, so it must be set.
    pub columns: u32,
    /// Cells along Y, 1 to 4,096. Default 0, so it must be set.
    pub rows: u32,
    /// The map's column of its first cell, 0 to 4,095. Default 0.
    pub first_column: u32,
    /// The map's row of its first cell, 0 to 4,095. Default 0.
    pub first_row: u32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxPatchDef {}

/// A type of ground, such as water or a wood.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxSurfaceDef {
    /// In bytes. Set by phx_surface_def_init.
    pub struct_size: u32,
    /// Who may enter it. It is a wall to the others. Default PHX_MOVEMENT_KINDS_ALL.
    pub open_to: PhxMovementKinds,
    /// The share of their speed that walkers keep on it, 0.05 to 1. Routes weigh the time lost. Default 1.
    pub speed: f32,
    /// Whether its cells block feet only, even where they are walls. Default 0.
    pub see_through: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxSurfaceDef {}

impl Default for PhxSurfaceDef {
    fn default() -> Self {
        let SurfaceDef { open_to, speed, see_through } = SurfaceDef::default();
        Self { struct_size: 0, open_to: open_to.into(), speed, see_through: see_through.into() }
    }
}

/// Whom an obstacle lets through.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxObstacleDef {
    /// In bytes. Set by phx_obstacle_def_init.
    pub struct_size: u32,
    /// The kinds of movement that pass it. Default 0: none.
    pub open_to: PhxMovementKinds,
    /// The team whose agents pass it, whatever their kind of movement, 0 to 255. Default PHX_TEAM_ANY: no owner.
    pub owner: PhxTeam,
    /// Whether it blocks feet only. Default 0.
    pub see_through: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxObstacleDef {}

impl Default for PhxObstacleDef {
    fn default() -> Self {
        Self { owner: PHX_TEAM_ANY, ..Self::zeroed() }
    }
}

impl PhxObstacleDef {
    fn decode(self) -> Result<ObstacleDef> {
        let Self { open_to, owner, see_through, .. } = self;
        let no_team =
            |_| Fault::invalid(format!("owner is {owner}, but must be a team from 0 to 255, or PHX_TEAM_ANY"));
        let team = || u8::try_from(owner).map(|team| crate::Team(team.into())).map_err(no_team);
        Ok(ObstacleDef {
            open_to: movement_kinds("open_to", open_to)?,
            owner: (owner != PHX_TEAM_ANY).then(team).transpose()?,
            see_through: boolean("see_through", see_through)?,
        })
    }
}

fn movement_kinds(name: &str, kinds: PhxMovementKinds) -> Result<u16> {
    if kinds > PHX_MOVEMENT_KINDS_ALL {
        return Err(Fault::invalid(format!("{name} is {kinds:#x}, but must be within PHX_MOVEMENT_KINDS_ALL")));
    }
    Ok(kinds as u16)
}

/// The first one's `struct_size` tells how far apart they lie.
unsafe fn surface_types(first: *const PhxSurfaceDef, count: usize) -> Result<Vec<SurfaceDef>> {
    // SAFETY: the caller keeps the contract. Each step goes by a size that `definition` has just accepted.
    unsafe {
        borrow("types", first.cast::<u32>(), count, MAX_SURFACE_TYPES)?;
        let mut next = first;
        let read = |index| {
            let PhxSurfaceDef { struct_size, open_to, speed, see_through } = definition("types", next)?;
            if struct_size != first.cast::<u32>().read() {
                return Err(Fault::invalid(format!(
                    "types[{index}].struct_size is {struct_size}, but must be the first's"
                )));
            }
            next = next.byte_add(struct_size as usize);
            let open_to = movement_kinds(&format!("types[{index}].open_to"), open_to)?;
            Ok(SurfaceDef { open_to, speed, see_through: boolean("see_through", see_through)? })
        };
        (0..count).map(read).collect()
    }
}

/// A map without surfaces.
unsafe fn read_map(def: *const PhxMapDef, costs: Vec<u8>, heights: Vec<f32>) -> Result<MapDef> {
    // SAFETY: the caller keeps the contract.
    let PhxMapDef { columns, rows, cell_size, origin, max_slope, .. } = unsafe { definition("def", def) }?;
    let map = MapDef {
        origin: origin.into(),
        cell_size,
        size: [columns, rows],
        max_slope,
        costs,
        heights,
        ..MapDef::default()
    };
    check_memory_for(&map)?;
    Ok(map)
}

/// A patch that holds nothing yet.
unsafe fn read_patch(def: *const PhxPatchDef) -> Result<CellPatch> {
    // SAFETY: the caller keeps the contract.
    let def = unsafe { definition("def", def) }?;
    Ok(CellPatch { corner: [def.first_column, def.first_row], size: [def.columns, def.rows], ..CellPatch::default() })
}

unsafe fn cells<T: Copy>(name: &str, values: *const T, count: usize) -> Result<Vec<T>> {
    // SAFETY: the caller keeps the contract.
    Ok(try_copy(name, unsafe { borrow(name, values, count, MAX_GRID_SIDE.pow(2) as usize) }?)?)
}

fn check_memory_for(map: &MapDef) -> crate::Result<()> {
    /// A cell's cost, and its share of what is derived from the walls.
    const CELL_BYTES: usize = 8;
    // A size past the limit gets its own error later.
    let cells: usize = map.size.map(|side| if side > MAX_GRID_SIDE { 0 } else { side as usize }).iter().product();
    check_available("the map", CELL_BYTES * cells + size_of_val(&*map.heights))
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_def_init(def: *mut PhxMapDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxMapDef::default()) })
}

/// Replaces the map. Obstacles stay. Each array has a value for every cell, at row * columns + column, or is empty.
/// A cost of 0 is a wall, and 1 to 255 multiply the length of a route; no costs means all 1.
/// A height is that of the cell's centre, in cm; no heights means flat at 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_set(
    world: *mut PhxWorld,
    def: *const PhxMapDef,
    costs: *const u8,
    cost_count: usize,
    heights: *const f32,
    height_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let map = read_map(def, cells("costs", costs, cost_count)?, cells("heights", heights, height_count)?)?;
            Ok(Command::SetMap(Some(map)))
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_surface_def_init(def: *mut PhxSurfaceDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxSurfaceDef::default()) })
}

/// As phx_map_set, with up to 256 `types` of surface. `surfaces` has each cell's place among those, or is empty for
/// all 0. No types means a single default one. All of `types` have the same `struct_size`, which is their stride.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_set_with_surfaces(
    world: *mut PhxWorld,
    def: *const PhxMapDef,
    costs: *const u8,
    cost_count: usize,
    heights: *const f32,
    height_count: usize,
    surfaces: *const u8,
    surface_count: usize,
    types: *const PhxSurfaceDef,
    type_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let mut map = read_map(def, cells("costs", costs, cost_count)?, cells("heights", heights, height_count)?)?;
            map.surfaces = cells("surfaces", surfaces, surface_count)?;
            map.surface_types = surface_types(types, type_count)?;
            Ok(Command::SetMap(Some(map)))
        })
    }
}

/// Removes the map, which leaves open, flat ground. Obstacles stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_clear(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::SetMap(None))) }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_patch_def_init(def: *mut PhxPatchDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxPatchDef::default()) })
}

/// Changes a rectangle of the map. The arrays are as for phx_map_set, but cover only the rectangle, and an empty one
/// keeps the present values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_patch(
    world: *mut PhxWorld,
    def: *const PhxPatchDef,
    costs: *const u8,
    cost_count: usize,
    heights: *const f32,
    height_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let mut patch = read_patch(def)?;
            patch.costs = cells("costs", costs, cost_count)?;
            patch.heights = cells("heights", heights, height_count)?;
            Ok(Command::PatchCells(patch))
        })
    }
}

/// Changes the surfaces of a rectangle of the map, and ejects the agents to whom the new ones are closed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_map_patch_surfaces(
    world: *mut PhxWorld,
    def: *const PhxPatchDef,
    surfaces: *const u8,
    surface_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            Ok(Command::PatchCells(CellPatch {
                surfaces: cells("surfaces", surfaces, surface_count)?,
                ..read_patch(def)?
            }))
        })
    }
}

/// Adds a convex obstacle of 3 to 256 corners, in either winding, and ejects the agents under it.
/// `id` is any number of the host's choice that no present obstacle has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_obstacle_add(
    world: *mut PhxWorld,
    id: u64,
    polygon: *const PhxVec2,
    corner_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::AddObstacle { id, polygon: copy("polygon", polygon, corner_count)? })) }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_obstacle_def_init(def: *mut PhxObstacleDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxObstacleDef::default()) })
}

/// As phx_obstacle_add, for an obstacle that lets some through, such as a gate or a fence.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_obstacle_add_with(
    world: *mut PhxWorld,
    def: *const PhxObstacleDef,
    id: u64,
    polygon: *const PhxVec2,
    corner_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let def = definition("def", def)?.decode()?;
            Ok(Command::AddObstacleWith { id, polygon: copy("polygon", polygon, corner_count)?, def })
        })
    }
}

/// Removes the obstacle that was added with `id`, or gives PHX_ERROR_STALE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_obstacle_remove(world: *mut PhxWorld, id: u64) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || Ok(Command::RemoveObstacle { id })) }
}

/// Gives the Z of the ground at a point, in cm.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_height(world: *mut PhxWorld, at: PhxVec2, height: *mut f32) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| Out::new("height", height)?.set(call.world.ground_height(at.into())?)) }
}

/// Tells whether a circle of 0 to 10,000 cm is on the map and clear of walls and obstacles. Agents do not count.
/// It asks for the first kind of movement and no team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_ground_is_free(
    world: *mut PhxWorld,
    at: PhxVec2,
    radius: f32,
    is_free: *mut PhxBool,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| Out::new("is_free", is_free)?.set(call.world.is_free(at.into(), radius)?.into()))
    }
}
