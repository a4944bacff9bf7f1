//! What a formation request asks for.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, ErrorKind, Result, check_direction, check_point, check_points, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_FORMATION_AGENTS, MAX_FORMATION_TICKS};

/// The least spacing, in cm. Closer slots could round to one point at the edge of the world.
const MIN_SPACING: f32 = 1.0;
const MAX_SPACING: f32 = 100_000.0;
const MAX_SEGMENTS: u32 = 1024;
const MAX_POINTS: usize = 4 * MAX_FORMATION_AGENTS;
pub(super) const MAX_SIZE_MULTIPLIER: f32 = 100.0;

/// The outline of a formation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// Ranks and files.
    #[default]
    Grid,
    /// Rings, which may be cut to a sector or a regular polygon.
    Circle,
    /// A wedge whose apex points along the direction.
    Triangle,
    /// The slots in [`FormationDef::points`].
    Slots,
    /// Slots spread along the line through [`FormationDef::points`].
    Polyline,
}

/// How agents get their goals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Assignment {
    /// Reform the line: the shape's slots, dealt so that the summed squared distance is least.
    #[default]
    Reform,
    /// Keep formation: move the agents rigidly, as they stand, so that their centroid is at `center` plus `offset`.
    /// Only blocked goals then move, each to the nearest open spot. The shape is not used.
    Keep,
}

/// Which of an agent's sizes it needs room for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SizeFrom {
    /// The bounding circle of its capsule in XY.
    #[default]
    Collider,
    /// The long axis of its avoidance ellipse.
    Avoidance,
}

/// A formation. Its frame has the origin at `center` and X along `direction`. Lengths are in cm, angles in degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormationDef {
    /// The outline. Default: a grid.
    pub shape: Shape,
    /// Where the formation stands. Default: the origin.
    pub center: Vec3,
    /// Where it faces; any length but zero. Default: +X.
    pub direction: Vec2,
    /// A shift of every slot, in the formation's frame. Default: none.
    pub offset: Vec2,
    /// From 1 to 100,000; default 120 by 120. In a grid X is between ranks and Y between files. In the other shapes
    /// X is along a row or ring, and Y between them. It widens if even the smallest agents would overlap.
    pub spacing: Vec2,
    /// Depth and width of a grid or a triangle, between the outermost slots. Zero, the default, is as large as needed.
    pub region: Vec2,
    /// The radius of a circle's first ring. Default 0.
    pub inner_radius: f32,
    /// The greatest radius of a circle. Zero, the default, is as large as needed.
    pub outer_radius: f32,
    /// The part of a circle that is used, centred on the direction: above 0 and up to 360, the default.
    pub sector_angle: f32,
    /// From 3 to 1,024 makes a circle a regular polygon with so many sides. Default 0.
    pub segments: u32,
    /// The angle from the direction to a vertex of that polygon, within ±360. Default 0.
    pub polygon_rotation: f32,
    /// For [`Shape::Slots`], the slots in the formation's frame, in the order to fill them. For [`Shape::Polyline`],
    /// the line in world space, where `center` does not move it.
    pub points: Vec<Vec3>,
    /// How agents get their goals. Default: reform.
    pub assignment: Assignment,
    /// The yaw by which [`Assignment::Keep`] turns the agents about their centroid, within ±360. Default 0.
    pub keep_rotation: f32,
    /// Which size an agent needs room for. Default: its collider.
    pub size_from: SizeFrom,
    /// Scales that size: above 0 and up to 100. Default 1.
    pub size_multiplier: f32,
    /// Whether a shape with too few usable slots grows outward, the default, or the request fails.
    pub may_grow: bool,
    /// The result appears after exactly so many steps, on every peer; up to 100,000. With 0, the default, the
    /// request is local, and ready whenever its work is done.
    pub max_ticks: u32,
    /// Whether the slots are chosen and checked in the background too, against a copy of the terrain around them. A
    /// lack of room is then an error of the result, and not of the request. It excludes a trace. Default false.
    #[serde(default)]
    pub in_background: bool,
}

impl Default for FormationDef {
    fn default() -> Self {
        Self {
            shape: Shape::Grid,
            center: Vec3::ZERO,
            direction: Vec2::X,
            offset: Vec2::ZERO,
            spacing: Vec2::splat(120.0),
            region: Vec2::ZERO,
            inner_radius: 0.0,
            outer_radius: 0.0,
            sector_angle: 360.0,
            segments: 0,
            polygon_rotation: 0.0,
            points: Vec::new(),
            assignment: Assignment::Reform,
            keep_rotation: 0.0,
            size_from: SizeFrom::Collider,
            size_multiplier: 1.0,
            may_grow: true,
            max_ticks: 0,
            in_background: false,
        }
    }
}

impl FormationDef {
    /// Refuses a definition with a field out of its range, and names the field.
    pub fn validate(&self) -> Result<()> {
        check_point("center", self.center)?;
        check_direction("direction", self.direction)?;
        check_axes("offset", self.offset, -MAX_COORDINATE, MAX_COORDINATE)?;
        check_axes("spacing", self.spacing, MIN_SPACING, MAX_SPACING)?;
        check_axes("region", self.region, 0.0, 2.0 * MAX_COORDINATE)?;
        check_range("keep_rotation", self.keep_rotation, -360.0, 360.0)?;
        check_positive("size_multiplier", self.size_multiplier, MAX_SIZE_MULTIPLIER)?;
        check_at_most("max_ticks", self.max_ticks, MAX_FORMATION_TICKS)?;
        self.validate_circle()?;
        self.validate_points()
    }

    fn validate_circle(&self) -> Result<()> {
        let (inner, outer) = (self.inner_radius, self.outer_radius);
        check_range("inner_radius", inner, 0.0, MAX_COORDINATE)?;
        check_range("outer_radius", outer, 0.0, MAX_COORDINATE)?;
        if outer > 0.0 && inner > outer {
            return Err(Error::invalid(format!(
                "inner_radius is {inner}, but must not be above outer_radius, {outer}"
            )));
        }
        check_positive("sector_angle", self.sector_angle, 360.0)?;
        check_at_most("segments", self.segments, MAX_SEGMENTS)?;
        check_range("polygon_rotation", self.polygon_rotation, -360.0, 360.0)
    }

    fn validate_points(&self) -> Result<()> {
        let count = self.points.len();
        if count > MAX_POINTS {
            let message = format!("points holds {count} points, but the limit is {MAX_POINTS}");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        check_points("points", &self.points)?;
        if self.assignment == Assignment::Reform { self.validate_line() } else { Ok(()) }
    }

    pub(super) fn validate_line(&self) -> Result<()> {
        let is_away = |point: &Vec3| (*point - self.points[0]).truncate().length_squared() >= 1.0;
        if self.shape != Shape::Polyline || self.points.iter().any(is_away) {
            return Ok(());
        }
        let count = self.points.len();
        Err(Error::invalid(format!("points holds {count} points, but a polyline needs two that are 1 cm apart in XY")))
    }
}

fn check_axes(name: &str, value: Vec2, low: f32, high: f32) -> Result<()> {
    check_range(format_args!("{name}.x"), value.x, low, high)?;
    check_range(format_args!("{name}.y"), value.y, low, high)
}

fn check_positive(name: &str, value: f32, high: f32) -> Result<()> {
    if value > 0.0 && value <= high {
        return Ok(());
    }
    Err(Error::invalid(format!("{name} is {value:?}, but must be above 0 and at most {high}")))
}

pub(super) fn check_at_most(name: &str, value: u32, high: u32) -> Result<()> {
    if value <= high {
        return Ok(());
    }
    Err(Error::invalid(format!("{name} is {value}, but must be at most {high}")))
}

/// Refuses more agents than one formation may hold.
pub(super) fn check_count(name: &str, count: usize) -> Result<()> {
    if count <= MAX_FORMATION_AGENTS {
        return Ok(());
    }
    let message = format!("{name} is {count}, but the limit for one formation is {MAX_FORMATION_AGENTS} agents");
    Err(Error::new(ErrorKind::Limit, message))
}
