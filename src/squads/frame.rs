//! Where a squad is, and how that puts its places into the world.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::layout::Outline;
use super::route::Route;
use crate::base::math::max;

/// A block is rigid, and wheels. A column bends, so that each rank follows the route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub centre: Vec2,
    pub facing: Vec2,
    /// Of the centre.
    pub velocity: Vec2,
    /// How far along the route the centre is.
    pub way: f32,
    /// From that point of the route to the centre, as when it goes round another squad.
    pub shift: Vec2,
    /// From 0 for rigid to 1 for following the route.
    pub bend: f32,
}

/// The middle of one rank, and the direction that it faces.
#[derive(Clone, Copy)]
pub struct Rank {
    pub middle: Vec2,
    pub facing: Vec2,
}

impl Rank {
    /// The point `aside` cm from the middle, toward the frame's Y.
    #[inline]
    pub fn point(&self, aside: f32) -> Vec2 {
        self.middle + self.facing.perp() * aside
    }
}

impl Frame {
    pub fn at_rest(centre: Vec2, facing: Vec2) -> Self {
        Self { centre, facing, ..Self::default() }
    }

    /// The rank that stands `ahead` cm before the centre.
    #[inline]
    pub fn rank(&self, ahead: f32, route: &Route, outline: &Outline) -> Rank {
        let rigid = Rank { middle: self.centre + self.facing * ahead, facing: self.facing };
        if self.bend == 0.0 { rigid } else { self.bent(rigid, self.way + ahead, route, outline) }
    }

    fn bent(&self, rigid: Rank, way: f32, route: &Route, outline: &Outline) -> Rank {
        // A rank takes a corner over some of its widths, or its inner file would have to walk backward.
        let reach = max(2.0 * outline.half_width, outline.pitch);
        let facing = route.heading(way - reach, way + reach).unwrap_or(rigid.facing);
        Rank {
            middle: rigid.middle.lerp(route.point(way) + self.shift, self.bend),
            facing: rigid.facing.lerp(facing, self.bend).normalize_or(facing),
        }
    }

    /// Makes the point `ahead` cm before the centre the new centre.
    pub fn slide(&mut self, ahead: f32, route: &Route, outline: &Outline) {
        self.centre = self.rank(ahead, route, outline).middle;
        self.way += ahead;
        self.shift = if route.is_empty() { Vec2::ZERO } else { self.centre - route.point(self.way) };
    }
}
