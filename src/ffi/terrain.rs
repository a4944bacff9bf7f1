//! The map and obstacles.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, borrow, copy, definition};
use super::output::{Out, set_definition};
use super::result::{PhxResult, Result};
use super::types::{PhxBool, PhxVec2};
use crate::base::limits::MAX_GRID_SIDE;
use crate::base::memory::{check_available, try_copy};
use crate::{CellPatch, Command, MapDef};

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
            let PhxMapDef { columns, rows, cell_size, origin, max_slope, .. } = definition("def", def)?;
            let (costs, heights) = (cells("costs", costs, cost_count)?, cells("heights", heights, height_count)?);
            let (origin, size) = (origin.into(), [columns, rows]);
            let map = MapDef { origin, cell_size, size, max_slope, costs, heights };
            check_memory_for(&map)?;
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
            let def = definition("def", def)?;
            Ok(Command::PatchCells(CellPatch {
                corner: [def.first_column, def.first_row],
                size: [def.columns, def.rows],
                costs: cells("costs", costs, cost_count)?,
                heights: cells("heights", heights, height_count)?,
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
