//! The shapes, as lists of sites in the formation's frame. A site becomes a slot when an agent is put on it.

mod circle;
mod custom;
mod grid;
mod wedge;

use glam::{Vec2, Vec3};

use super::def::{FormationDef, Shape};
use crate::base::error::{Result, check_direction};
use crate::base::math::{length, max, min};

/// Keeps a region of a whole number of spacings from losing its last row to rounding.
const FIT_SLACK: f32 = 1e-3;

/// From the formation's frame to the world.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec3,
    pub facing: Vec2,
}

impl Frame {
    pub fn new(def: &FormationDef) -> Result<Self> {
        let facing = check_direction("direction", def.direction)?;
        Ok(Self { origin: def.center + facing.rotate(def.offset).extend(0.0), facing })
    }

    pub fn to_world(self, point: Vec3) -> Vec3 {
        self.origin + self.facing.rotate(point.truncate()).extend(point.z)
    }
}

/// A place for one agent.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub at: Vec3,
    /// Lower ranks take the sites where this is greatest.
    pub front: f32,
}

impl Site {
    fn flat(x: f32, y: f32) -> Self {
        Self { at: Vec3::new(x, y, 0.0), front: x }
    }

    pub fn xy(self) -> Vec2 {
        self.at.truncate()
    }
}

/// Sites in the order to fill them.
pub struct Sites {
    pub list: Vec<Site>,
    /// So many lie within the shape as it was asked for. The rest have grown out of it.
    pub inside: usize,
}

/// A shape at the spacing that its agents need.
pub struct Lattice<'a> {
    def: &'a FormationDef,
    frame: Frame,
    spacing: Vec2,
    /// The least distance between the sites of a regular shape.
    clearance: f32,
    /// About how many sites the agents cover on open ground, if that is known.
    pub needed: Option<usize>,
}

impl<'a> Lattice<'a> {
    /// Widens the spacing where sites would be less than `clearance` apart.
    pub fn new(def: &'a FormationDef, frame: Frame, clearance: f32) -> Self {
        let along = max(def.spacing.x, clearance);
        let between = if def.shape == Shape::Triangle { wedge::least_row_spacing(along, clearance) } else { clearance };
        Self { def, frame, spacing: Vec2::new(along, max(def.spacing.y, between)), clearance, needed: None }
    }

    /// The diameter of the largest agents that fit side by side on every site. None is smaller than `smallest`.
    pub fn pitch(def: &FormationDef, smallest: f32) -> f32 {
        let Vec2 { x, y } = def.spacing;
        match def.shape {
            Shape::Triangle => min(min(x, 2.0 * y), length(Vec2::new(0.5 * x, y))),
            Shape::Slots => custom::closest_pair(&def.points, smallest),
            _ => min(x, y),
        }
    }

    /// Whether sites keep the clearance, and differ in `front` by no more than their distance.
    pub fn is_regular(&self) -> bool {
        !matches!(self.def.shape, Shape::Slots | Shape::Polyline)
    }

    /// The sites that the caller listed.
    pub fn given_sites(&self) -> usize {
        if self.def.shape == Shape::Slots { self.def.points.len() } else { 0 }
    }

    /// The area for each site.
    pub fn cell_area(&self) -> f32 {
        self.spacing.x * self.spacing.y
    }

    /// How far apart two sites count as, when a large agent stands on one. Never more than their distance.
    pub fn separation(&self, offset: Vec2) -> f32 {
        if self.def.shape == Shape::Triangle { wedge::hexagon_apothem(offset) } else { length(offset) }
    }

    /// The shape, laid out for exactly `count` sites; at least one.
    pub fn sites(&self, count: usize) -> Sites {
        let Self { def, frame, spacing, clearance, needed } = *self;
        let mut sites = match def.shape {
            Shape::Grid => grid::sites(def.region, spacing, count),
            Shape::Circle => circle::sites(def, spacing, clearance, count),
            Shape::Triangle => wedge::sites(def.region, spacing, count),
            Shape::Slots => custom::given(&def.points, spacing, count),
            Shape::Polyline => custom::along(def, frame, spacing, count, needed),
        };
        sites.list.truncate(count);
        sites.inside = sites.inside.min(count);
        sites
    }
}

/// The sites in a line of this extent.
fn fitting(extent: f32, spacing: f32) -> usize {
    (extent / spacing + FIT_SLACK) as usize + 1
}

/// The places of `count` sites in a line, from its middle outward, in half spacings.
fn middle_out(count: usize) -> impl Iterator<Item = i64> {
    let even = (count as i64 + 1) % 2;
    (0..count as i64).map(move |index| if (index + even) % 2 == 0 { -index } else { index + 1 })
}
