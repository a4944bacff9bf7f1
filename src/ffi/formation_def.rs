//! What a formation request asks for.

use std::ffi::c_void;
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use super::call::guarded;
use super::input::{Definition, copy, definition};
use super::output::set_definition;
use super::result::{Fault, PHX_ERROR_UNSUPPORTED_VERSION, PhxResult, Result};
use super::trace::PhxGroundTrace;
use super::types::{Choices, PhxBool, PhxVec2, PhxVec3, boolean};
use crate::{Assignment, FormationDef, Shape, SizeFrom};

/// One of the PHX_SHAPE_ constants: the outline of a formation.
pub type PhxShape = u32;
/// Ranks and files.
pub const PHX_SHAPE_GRID: PhxShape = 0;
/// Rings, which may be cut to a sector or a regular polygon.
pub const PHX_SHAPE_CIRCLE: PhxShape = 1;
/// A wedge whose apex points along the direction.
pub const PHX_SHAPE_TRIANGLE: PhxShape = 2;
/// The slots in `points`.
pub const PHX_SHAPE_SLOTS: PhxShape = 3;
/// Slots spread along the line through `points`.
pub const PHX_SHAPE_POLYLINE: PhxShape = 4;

const SHAPES: Choices<Shape> = Choices {
    prefix: "PHX_SHAPE_",
    values: &[
        (PHX_SHAPE_GRID, Shape::Grid),
        (PHX_SHAPE_CIRCLE, Shape::Circle),
        (PHX_SHAPE_TRIANGLE, Shape::Triangle),
        (PHX_SHAPE_SLOTS, Shape::Slots),
        (PHX_SHAPE_POLYLINE, Shape::Polyline),
    ],
};

/// One of the PHX_ASSIGNMENT_ constants: how agents get their goals.
pub type PhxAssignment = u32;
/// Reform the line: the shape's slots, dealt so that the summed squared distance is least.
pub const PHX_ASSIGNMENT_REFORM: PhxAssignment = 0;
/// Keep formation: move the agents rigidly, as they stand, so that their centroid is at `center` plus `offset`. Only
/// blocked goals then move, each to the nearest open spot. The shape is not used.
pub const PHX_ASSIGNMENT_KEEP: PhxAssignment = 1;

const ASSIGNMENTS: Choices<Assignment> = Choices {
    prefix: "PHX_ASSIGNMENT_",
    values: &[(PHX_ASSIGNMENT_REFORM, Assignment::Reform), (PHX_ASSIGNMENT_KEEP, Assignment::Keep)],
};

/// One of the PHX_SIZE_FROM_ constants: which of an agent's sizes it needs room for.
pub type PhxSizeFrom = u32;
/// The bounding circle of its capsule in XY.
pub const PHX_SIZE_FROM_COLLIDER: PhxSizeFrom = 0;
/// The long axis of its avoidance ellipse.
pub const PHX_SIZE_FROM_AVOIDANCE: PhxSizeFrom = 1;

const SIZES: Choices<SizeFrom> = Choices {
    prefix: "PHX_SIZE_FROM_",
    values: &[(PHX_SIZE_FROM_COLLIDER, SizeFrom::Collider), (PHX_SIZE_FROM_AVOIDANCE, SizeFrom::Avoidance)],
};

/// A formation. Its frame has the origin at `center` and X along `direction`. No pointer is kept after the call.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct PhxFormationDef {
    /// In bytes. Set by phx_formation_def_init.
    pub struct_size: u32,
    /// The outline. Default PHX_SHAPE_GRID.
    pub shape: PhxShape,
    /// Where the formation stands: any point, in cm. Default (0, 0, 0).
    pub center: PhxVec3,
    /// Where it faces: any direction but zero. Default (1, 0).
    pub direction: PhxVec2,
    /// A shift of every slot in the formation's frame, in cm, within 2,000,000 of zero. Default (0, 0).
    pub offset: PhxVec2,
    /// In cm, 1 to 100,000. In a grid X is between ranks and Y between files. In the other shapes X is along a row
    /// or ring, and Y between them. It widens if even the smallest agents would overlap. Default (120, 120).
    pub spacing: PhxVec2,
    /// Depth and width of a grid or a triangle between the outermost slots, in cm, 0 to 4,000,000. An axis of 0 is
    /// as large as needed. Default (0, 0).
    pub region: PhxVec2,
    /// The radius of a circle's first ring in cm, 0 to the outer radius. Default 0.
    pub inner_radius: f32,
    /// The greatest radius of a circle in cm, 0 to 2,000,000. Default 0: as large as needed.
    pub outer_radius: f32,
    /// The part of a circle that is used, centred on the direction, in degrees above 0 and up to 360. Default 360.
    pub sector_angle: f32,
    /// 0 to 1,024. Three or more make a circle a regular polygon with so many sides. Default 0.
    pub segments: u32,
    /// The angle from the direction to a vertex of that polygon, in degrees from -360 to 360. Default 0.
    pub polygon_rotation: f32,
    /// How agents get their goals. Default PHX_ASSIGNMENT_REFORM.
    pub assignment: PhxAssignment,
    /// The yaw by which PHX_ASSIGNMENT_KEEP turns agents about their centroid, in degrees, -360 to 360. Default 0.
    pub keep_rotation: f32,
    /// Which size an agent needs room for. Default PHX_SIZE_FROM_COLLIDER.
    pub size_from: PhxSizeFrom,
    /// Scales that size: above 0 and up to 100. Default 1.
    pub size_multiplier: f32,
    /// Whether a shape with too few usable slots grows outward, or the request fails. Default 1.
    pub may_grow: PhxBool,
    /// 1 to 100,000: the result appears after exactly so many steps, on every peer. Default 0: the request is local,
    /// leaves the hash alone, and is ready whenever its work is done.
    pub max_ticks: u32,
    /// In cm. For PHX_SHAPE_SLOTS, the slots in the formation's frame, in the order to fill them. For
    /// PHX_SHAPE_POLYLINE, the line in world space, where `center` does not move it. Default null.
    pub points: *const PhxVec3,
    /// 0 to 800,000. Default 0.
    pub point_count: usize,
    /// One rank for each id of the request, 0 to 255. Lower ranks stand in front. Default null.
    pub ranks: *const u8,
    /// The number of ids in the request, or 0 for no ranks. Default 0.
    pub rank_count: usize,
    /// Checks slots against the host's ground. Default null: against the world's terrain.
    pub trace: PhxGroundTrace,
    /// Any pointer, passed to `trace`. Default null.
    pub trace_user: *mut c_void,
    /// Whether the slots are chosen and checked in the background too, against a copy of the terrain around them. A
    /// lack of room then fails the poll, and not the request. It excludes `trace`. Default 0.
    pub in_background: PhxBool,
    /// Must stay at its default, 0.
    pub reserved: u32,
}

// SAFETY: it starts with its size and holds only numbers and nullable pointers. `tests/ffi` rules out padding.
unsafe impl Definition for PhxFormationDef {}

impl Default for PhxFormationDef {
    fn default() -> Self {
        let def = FormationDef::default();
        Self {
            struct_size: 0,
            shape: SHAPES.encode(def.shape),
            center: def.center.into(),
            direction: def.direction.into(),
            offset: def.offset.into(),
            spacing: def.spacing.into(),
            region: def.region.into(),
            inner_radius: def.inner_radius,
            outer_radius: def.outer_radius,
            sector_angle: def.sector_angle,
            segments: def.segments,
            polygon_rotation: def.polygon_rotation,
            assignment: ASSIGNMENTS.encode(def.assignment),
            keep_rotation: def.keep_rotation,
            size_from: SIZES.encode(def.size_from),
            size_multiplier: def.size_multiplier,
            may_grow: def.may_grow.into(),
            max_ticks: def.max_ticks,
            points: null(),
            point_count: 0,
            ranks: null(),
            rank_count: 0,
            trace: None,
            trace_user: null_mut(),
            in_background: def.in_background.into(),
            reserved: 0,
        }
    }
}

impl PhxFormationDef {
    /// # Safety
    /// `def` keeps the contract.
    pub(super) unsafe fn read(def: *const Self) -> Result<Self> {
        // SAFETY: passed on from the caller.
        let def = unsafe { definition("def", def) }?;
        let size = def.struct_size as usize;
        let pointers = offset_of!(Self, points)..offset_of!(Self, in_background);
        if pointers.contains(&size) && !size.is_multiple_of(size_of::<usize>()) {
            return Err(Fault::invalid(format!("def->struct_size is {size}, but must not cut a pointer in half")));
        }
        if def.reserved != 0 {
            let message = "def sets reserved, which only a later release could know; it must be zero";
            return Err(Fault::new(PHX_ERROR_UNSUPPORTED_VERSION, message));
        }
        Ok(def)
    }

    /// # Safety
    /// `points` keeps the contract.
    pub(super) unsafe fn decode(&self) -> Result<FormationDef> {
        Ok(FormationDef {
            shape: SHAPES.decode("shape", self.shape)?,
            center: self.center.into(),
            direction: self.direction.into(),
            offset: self.offset.into(),
            spacing: self.spacing.into(),
            region: self.region.into(),
            inner_radius: self.inner_radius,
            outer_radius: self.outer_radius,
            sector_angle: self.sector_angle,
            segments: self.segments,
            polygon_rotation: self.polygon_rotation,
            // SAFETY: passed on from the caller.
            points: unsafe { copy("points", self.points, self.point_count) }?,
            assignment: ASSIGNMENTS.decode("assignment", self.assignment)?,
            keep_rotation: self.keep_rotation,
            size_from: SIZES.decode("size_from", self.size_from)?,
            size_multiplier: self.size_multiplier,
            may_grow: boolean("may_grow", self.may_grow)?,
            max_ticks: self.max_ticks,
            in_background: boolean("in_background", self.in_background)?,
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_formation_def_init(def: *mut PhxFormationDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxFormationDef::default()) })
}
