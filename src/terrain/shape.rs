//! Convex shapes, and the two questions that all wall geometry is built on: where does a line cross one, and how far
//! is a point from one.

use glam::{Vec2, vec2};

use super::access::ObstacleDef;
use crate::base::error::{Error, Result, check_point};
use crate::base::limits::MAX_OBSTACLE_CORNERS;
use crate::base::math::{length, max, min};

/// An axis-aligned box, as its low and high corners.
pub type Area = (Vec2, Vec2);

/// The area that holds nothing, and whose union with another is that other.
pub const NOWHERE: Area = (Vec2::splat(f32::MAX), Vec2::splat(f32::MIN));

pub fn union(a: Area, b: Area) -> Area {
    (vec2(min(a.0.x, b.0.x), min(a.0.y, b.0.y)), vec2(max(a.1.x, b.1.x), max(a.1.y, b.1.y)))
}

pub fn around(a: Vec2, b: Vec2) -> Area {
    union((a, a), (b, b))
}

pub fn grown(area: Area, by: f32) -> Area {
    (area.0 - by, area.1 + by)
}

pub fn overlap(a: Area, b: Area) -> bool {
    a.0.x <= b.1.x && b.0.x <= a.1.x && a.0.y <= b.1.y && b.0.y <= a.1.y
}

/// The distance between two boxes.
#[inline(always)]
pub fn gap_between(a: Area, b: Area) -> f32 {
    let gap = |axis: usize| max(max(a.0[axis] - b.1[axis], b.0[axis] - a.1[axis]), 0.0);
    length(vec2(gap(0), gap(1)))
}

/// The distance that rounding can blur within `area`, in cm. Contact tests allow small multiples of it.
pub fn skin(area: Area) -> f32 {
    0.02 + 2.5e-7 * max(max(-area.0.x, -area.0.y), max(area.1.x, area.1.y))
}

/// A straight move.
#[derive(Clone, Copy)]
pub struct Line {
    pub from: Vec2,
    pub to: Vec2,
    pub direction: Vec2,
    pub length: f32,
}

impl Line {
    #[inline]
    pub fn new(from: Vec2, to: Vec2) -> Self {
        let length = length(to - from);
        Self { from, to, direction: if length > 1e-12 { (to - from) / length } else { Vec2::X }, length }
    }

    #[inline]
    pub fn at(&self, distance: f32) -> Vec2 {
        self.from + self.direction * distance
    }
}

/// A vertex of an anticlockwise outline, with the outward normal of the edge that starts at it.
#[derive(Clone, Copy, PartialEq)]
pub struct Corner {
    pub at: Vec2,
    pub normal: Vec2,
}

pub fn box_corners((low, high): Area) -> [Corner; 4] {
    [
        Corner { at: low, normal: Vec2::NEG_Y },
        Corner { at: vec2(high.x, low.y), normal: Vec2::X },
        Corner { at: high, normal: Vec2::Y },
        Corner { at: vec2(low.x, high.y), normal: Vec2::NEG_X },
    ]
}

/// Whether a body of `radius` that goes along `line` overlaps a box. The same as asking `span`, but several times faster.
#[inline]
pub fn meets_box(line: &Line, radius: f32, (low, high): Area) -> bool {
    let [low, high, end] = [low, high, line.to].map(|point| point - line.from);
    let centre = (low + high) * 0.5;
    let half = (high - low) * 0.5;
    let across = line.direction.perp();
    let side = centre.dot(across);
    let gap = side.abs() - half.dot(across.abs());
    if gap >= radius {
        return false;
    }
    let is_near = |point: Vec2| {
        let outside = (point - centre).abs() - half;
        vec2(max(outside.x, 0.0), max(outside.y, 0.0)).length_squared() < radius * radius
    };
    let is_beside = |corner: Vec2| {
        let along = corner.dot(line.direction);
        (corner.dot(across).abs() < radius) & (along > 0.0) & (along < line.length)
    };
    let crosses = gap < 0.0 && overlap(around(Vec2::ZERO, end), (low, high));
    crosses
        || is_near(Vec2::ZERO)
            | is_near(end)
            | is_beside(low)
            | is_beside(high)
            | is_beside(vec2(low.x, high.y))
            | is_beside(vec2(high.x, low.y))
}

/// Checks that `polygon` is convex, and gives its anticlockwise outline without repeated points.
pub fn outline(polygon: &[Vec2]) -> Result<Vec<Corner>> {
    if !(3..=MAX_OBSTACLE_CORNERS).contains(&polygon.len()) {
        let count = polygon.len();
        return Err(Error::invalid(format!("polygon has {count} points, but must have 3 to {MAX_OBSTACLE_CORNERS}")));
    }
    for (index, point) in polygon.iter().enumerate() {
        check_point(format_args!("polygon[{index}]"), point.extend(0.0))?;
    }
    let mut points = polygon.to_vec();
    points.dedup_by(|a, b| length(*a - *b) < 1e-3);
    points.pop_if(|last| length(*last - polygon[0]) < 1e-3);
    let area: f32 = points.windows(2).map(|pair| (pair[0] - polygon[0]).perp_dot(pair[1] - polygon[0])).sum();
    if area.abs() < 1e-3 {
        return Err(Error::invalid("polygon has no area, but must be convex and enclose some ground"));
    }
    if area < 0.0 {
        points.reverse();
    }
    let ends = points.iter().zip(points.iter().cycle().skip(1));
    let corners: Vec<_> =
        ends.map(|(&at, &next)| Corner { at, normal: -Line::new(at, next).direction.perp() }).collect();
    let slack = skin(bounds(&corners));
    match points.iter().find(|&&point| corners.iter().any(|corner| (point - corner.at).dot(corner.normal) > slack)) {
        Some(Vec2 { x, y }) => Err(Error::invalid(format!(
            "polygon must be convex, but its point ({x}, {y}) lies outside one of its edges; split it into convex parts"
        ))),
        None => Ok(corners),
    }
}

pub fn bounds(corners: &[Corner]) -> Area {
    corners.iter().fold(NOWHERE, |area, corner| union(area, (corner.at, corner.at)))
}

/// A convex polygon, or a disc: one corner and a `swell`.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub corners: &'a [Corner],
    pub swell: f32,
    pub skin: f32,
    /// Whether it is a run of wall cells, and so only a part of some larger wall.
    pub is_cells: bool,
    pub def: ObstacleDef,
}

impl Shape<'_> {
    pub fn is_disc(&self) -> bool {
        self.corners.len() == 1
    }

    /// Each corner with the one before it.
    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = (&Corner, &Corner)> {
        self.corners.last().into_iter().chain(self.corners).zip(self.corners)
    }

    /// The radius that a body has for contact: `skins` less than its own, but never nothing.
    #[inline]
    pub fn shrunk(&self, radius: f32, skins: f32) -> f32 {
        max(radius - skins * self.skin, max(0.01, radius * (1.0 - 0.125 * skins)))
    }

    /// At most the distance between a polygon and a box. It falls short only off a corner.
    #[inline]
    pub fn gap_to(&self, area: Area) -> f32 {
        let centre = (area.0 + area.1) * 0.5;
        let half = (area.1 - area.0) * 0.5;
        let beyond_edge = |corner: &Corner| (centre - corner.at).dot(corner.normal) - half.dot(corner.normal.abs());
        self.corners.iter().map(beyond_edge).fold(gap_between(bounds(self.corners), area), max)
    }

    /// The distances along the endless `line` between which a body of `radius` overlaps the shape.
    #[inline]
    pub fn span(&self, line: &Line, radius: f32) -> Option<(f32, f32)> {
        let radius = radius + self.swell;
        let local = |vector: Vec2| vec2(line.direction.dot(vector), line.direction.perp_dot(vector));
        let mut enter = f32::MAX;
        let mut leave = f32::MIN;
        let last = self.corners.last()?;
        let mut start = local(last.at - line.from);
        let mut normal = last.normal;
        for corner in self.corners {
            let end = local(corner.at - line.from);
            if end.y.abs() < radius {
                let half = (radius * radius - end.y * end.y).sqrt();
                enter = min(enter, end.x - half);
                leave = max(leave, end.x + half);
            }
            let shift = local(normal) * radius;
            let [a, b] = [start + shift, end + shift];
            if (a.y < 0.0) != (b.y < 0.0) {
                let crossing = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
                enter = min(enter, crossing);
                leave = max(leave, crossing);
            }
            start = end;
            normal = corner.normal;
        }
        (enter <= leave).then_some((enter, leave))
    }

    /// How far `point` is from the outline, negative inside, and the direction in which that grows fastest.
    #[inline]
    pub fn separation(&self, point: Vec2) -> (f32, Vec2) {
        if let [centre] = self.corners {
            let line = Line::new(centre.at, point);
            return (line.length - self.swell, line.direction);
        }
        // The answer for a point inside, and the offset from the nearest corner.
        let mut inside = (f32::MIN, Vec2::X);
        let mut away = Vec2::X;
        let mut squared = f32::MAX;
        for (start, end) in self.edges() {
            let from_start = point - start.at;
            let from_end = point - end.at;
            let along = start.normal.perp();
            let height = from_start.dot(start.normal);
            if height > inside.0 {
                inside = (height, start.normal);
            }
            if height <= 0.0 {
                continue;
            }
            let offset = match (from_start.dot(along) < 0.0, from_end.dot(along) > 0.0) {
                (true, _) => from_start,
                (_, true) => from_end,
                _ => return (height, start.normal),
            };
            if offset.length_squared() < squared {
                squared = offset.length_squared();
                away = offset;
            }
        }
        if inside.0 <= 0.0 || squared < 1e-12 { inside } else { (squared.sqrt(), away / squared.sqrt()) }
    }
}
