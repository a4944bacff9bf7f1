//! The outlines of agents, which are circles or the footprints of buildings, and the gaps and lines between them.

use glam::{Vec2, Vec3};

use super::{Agents, Body, Profile};
use crate::base::math::{length, max, min};
use crate::terrain::shape::{Corner, Shape};
use crate::terrain::{ObstacleDef, Terrain};

/// A line ends this many cm short of a building, so that the building is not in its own way.
const LINE_CLEARANCE: f32 = 2.0;

/// What lies between two outlines, in XY.
#[derive(Clone, Copy)]
pub struct Gap {
    /// In cm. It is negative where they overlap.
    pub width: f32,
    /// The unit vector across it, or zero between two equal centres.
    pub toward: Vec2,
}

impl Profile {
    #[inline(always)]
    pub fn is_building(&self) -> bool {
        !self.footprint.is_empty()
    }

    /// Whether it is a building that is attacked only on an order, or when it is in the way.
    #[inline(always)]
    pub fn is_wall(&self) -> bool {
        self.is_building() && self.def.breach_cost > 0.0
    }

    /// The radius of the circle round its outline.
    pub fn outer_radius(&self) -> f32 {
        let farthest = self.footprint.iter().map(|corner| length(corner.at)).reduce(max);
        farthest.unwrap_or(self.def.radius)
    }

    /// The corners of a building, where `body` stands. Other agents have none.
    pub fn corners<'a>(&'a self, body: &'a Body) -> impl Iterator<Item = Corner> + 'a {
        let place = |corner: &Corner| Corner {
            at: body.position + body.facing.rotate(corner.at),
            normal: body.facing.rotate(corner.normal),
        };
        self.footprint.iter().map(place)
    }

    /// The points that lie `standoff` cm before the middles of a building's sides.
    pub fn before_sides<'a>(&'a self, body: &'a Body, standoff: f32) -> impl Iterator<Item = Vec2> + 'a {
        let sides = self.corners(body).zip(self.corners(body).skip(1).chain(self.corners(body)));
        sides.map(move |(start, end)| 0.5 * (start.at + end.at) + start.normal * standoff)
    }

    /// From `point` to the outline of an agent that has this profile.
    #[inline(always)]
    pub fn gap_from(&self, point: Vec2, body: &Body) -> Gap {
        let offset = body.position - point;
        if self.is_building() {
            return self.gap_to_footprint(-offset, body.facing);
        }
        let distance = length(offset);
        Gap { width: distance - self.def.radius, toward: offset * (1.0 / max(distance, 1e-6)) }
    }

    #[inline(never)]
    fn gap_to_footprint(&self, from_centre: Vec2, facing: Vec2) -> Gap {
        let def = ObstacleDef::default();
        let shape = Shape { corners: &self.footprint, swell: 0.0, skin: 0.0, is_cells: false, def };
        let (width, away) = shape.separation(Vec2::new(facing.dot(from_centre), facing.perp_dot(from_centre)));
        Gap { width, toward: -facing.rotate(away) }
    }
}

impl Agents {
    /// Calls `found` with the row of each building that may be within `reach` of `point`, in no fixed order.
    /// The index of agents has buildings only by their centres, which may lie far behind their outlines.
    #[inline]
    pub fn each_building_near(&self, terrain: &Terrain, point: Vec2, reach: f32, mut found: impl FnMut(usize)) {
        terrain.buildings.each_in((point - reach, point + reach), |id| self.row(id).into_iter().for_each(&mut found));
    }

    /// From `point` to the outline of the agent in `row`.
    #[inline(always)]
    pub fn gap_from(&self, point: Vec2, row: usize) -> Gap {
        self.profile(row).gap_from(point, self.body(row))
    }

    /// From the outline of the agent in `row` to that of the agent in `other`. Every range is compared with this.
    #[inline(always)]
    pub fn gap(&self, row: usize, other: usize) -> Gap {
        let profile = self.profile(row);
        if profile.is_building() {
            return self.gap_from_building(row, other);
        }
        let gap = self.gap_from(self.body(row).position, other);
        Gap { width: gap.width - profile.def.radius, ..gap }
    }

    #[inline(never)]
    fn gap_from_building(&self, row: usize, other: usize) -> Gap {
        let back = self.gap_from(self.body(other).position, row);
        let mut width = back.width - self.profile(other).def.radius;
        if self.profile(other).is_building() {
            // Two convex polygons are nearest at a corner of one of them.
            let from_corners = |own: usize, far: usize| {
                let corners = self.profile(own).corners(self.body(own));
                corners.map(|corner| self.gap_from(corner.at, far).width).fold(f32::MAX, min)
            };
            width = min(from_corners(row, other), from_corners(other, row));
        }
        Gap { width, toward: -back.toward }
    }

    /// Where a line from `viewer` to the agent ends: at its centre, or before the nearest point of a building.
    #[inline]
    pub fn aim_point(&self, row: usize, viewer: Vec2) -> Vec2 {
        if !self.profile(row).is_building() {
            return self.body(row).position;
        }
        let gap = self.gap_from(viewer, row);
        viewer + gap.toward * (gap.width - LINE_CLEARANCE)
    }

    /// Whether nothing stands between the tops of two capsules. Flyers shoot and are shot at over everything.
    #[inline]
    pub fn has_clear_shot(&self, terrain: &Terrain, row: usize, other: usize) -> bool {
        terrain.is_open() || self.has_line_to(terrain, row, other, self.aim_point(other, self.body(row).position))
    }

    /// The same, if the walker in `row` stood on the ground at `from`.
    pub fn has_clear_shot_from(&self, terrain: &Terrain, from: Vec2, row: usize, other: usize) -> bool {
        let (profile, end) = (self.profile(row), self.aim_point(other, from));
        let eye = from.extend(terrain.height(from) + 2.0 * profile.half_height);
        self.either_flies(row, other) || !terrain.hides(eye, self.top_at(terrain, other, end), profile.def.hills_hide)
    }

    /// As [`has_clear_shot`](Self::has_clear_shot), but any corner of a building, or the middle of any side, will do.
    #[inline]
    pub fn has_line_of_sight(&self, terrain: &Terrain, row: usize, other: usize) -> bool {
        self.has_clear_shot(terrain, row, other)
            || (self.profile(other).is_building() && self.sees_part_of(terrain, row, other))
    }

    #[inline(never)]
    fn sees_part_of(&self, terrain: &Terrain, row: usize, building: usize) -> bool {
        let (eye, corners) = (self.body(row).position, || self.profile(building).corners(self.body(building)));
        let sides = corners().zip(corners().skip(1).chain(corners()));
        let mut facing_sides = sides.filter(|(start, _)| (eye - start.at).dot(start.normal) > 0.0);
        facing_sides.any(|(start, end)| {
            let points = [0.5 * (start.at + end.at), start.at, end.at];
            points.iter().any(|&at| self.has_line_to(terrain, row, building, at + start.normal * LINE_CLEARANCE))
        })
    }

    #[inline]
    fn has_line_to(&self, terrain: &Terrain, row: usize, other: usize, end: Vec2) -> bool {
        let (eye, end) = (self.top_at(terrain, row, self.aim_point(row, end)), self.top_at(terrain, other, end));
        self.either_flies(row, other) || !terrain.hides(eye, end, self.profile(row).def.hills_hide)
    }

    /// How much higher than under its position the ground is at a `point` of a building's outline. For others it is 0.
    #[inline]
    pub fn rise_at(&self, terrain: &Terrain, row: usize, point: Vec2) -> f32 {
        let is_on_slope = terrain.has_heights() && self.profile(row).is_building();
        if is_on_slope { terrain.height(point) - terrain.height(self.body(row).position) } else { 0.0 }
    }

    /// Its top above a `point` of its outline. A building on a slope does not sink into the hill behind it.
    #[inline]
    pub fn top_at(&self, terrain: &Terrain, row: usize, point: Vec2) -> Vec3 {
        point.extend(self.top(row) + max(self.rise_at(terrain, row, point), 0.0))
    }

    #[inline]
    fn either_flies(&self, row: usize, other: usize) -> bool {
        self.profile(row).def.flying || self.profile(other).def.flying
    }

    /// The Z of the top of the agent's capsule.
    #[inline]
    pub fn top(&self, row: usize) -> f32 {
        self.body(row).z + 2.0 * self.profile(row).half_height
    }
}
