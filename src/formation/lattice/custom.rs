//! Shapes made from the caller's points.

use glam::{Vec2, Vec3};

use super::{Frame, Site, Sites, fitting, grid, middle_out};
use crate::base::math::{length, max, min};
use crate::formation::def::FormationDef;
use crate::formation::point_index::PointIndex;

/// The given slots, and after them a grid that grows from the first.
pub fn given(points: &[Vec3], spacing: Vec2, count: usize) -> Sites {
    let mut list: Vec<_> = points.iter().take(count).map(|&at| Site { at, front: at.x }).collect();
    if count > points.len() {
        let seed = points.first().copied().unwrap_or_default();
        list.extend(grid::rings(1, 1, count - points.len()).into_iter().map(|(x, y)| {
            let at = seed + (Vec2::new(x as f32, y as f32) * 0.5 * spacing).extend(0.0);
            Site { at, front: at.x }
        }));
    }
    Sites { list, inside: points.len() }
}

/// The least distance in XY between two points, or any of those below `floor`.
pub fn closest_pair(points: &[Vec3], floor: f32) -> f32 {
    let mut least = points.windows(2).map(|pair| length((pair[1] - pair[0]).truncate())).fold(f32::MAX, min);
    let index = PointIndex::new(points.iter().map(|point| point.truncate()), least);
    for (this, point) in points.iter().enumerate() {
        if least < floor {
            break;
        }
        index.near(point.truncate(), least, |other, offset| {
            if other != this {
                least = min(least, length(offset));
            }
        });
    }
    least
}

/// Sites spread evenly along the polyline. Those that do not fit form further rows behind it.
///
/// If twice the rows that are `needed` do not do, the line has its back to a wall, so every other row goes in front.
pub fn along(def: &FormationDef, frame: Frame, spacing: Vec2, count: usize, needed: Option<usize>) -> Sites {
    let line = Line::new(def, frame);
    let total = line.distances[line.distances.len() - 1];
    let closed = line.points[0].truncate() == line.points[line.points.len() - 1].truncate();
    let inside = (fitting(total, spacing.x) - usize::from(closed)).max(1);
    let behind = line.side_behind(closed) * spacing.y;
    let last_behind = needed.filter(|_| !closed).map_or(usize::MAX, |needed| 2 * needed.div_ceil(inside));
    let mut list = Vec::with_capacity(count);
    for row in 0..count.div_ceil(inside) {
        let depth = match row.saturating_sub(last_behind) {
            0 => row as f32,
            extra if extra % 2 == 1 => -(extra.div_ceil(2) as f32),
            extra => (last_behind + extra / 2) as f32,
        };
        let width = inside.min(count - list.len());
        let gaps = if closed { width } else { (width - 1).max(1) };
        let half_step = if row == 0 { 0.5 * total / gaps as f32 } else { 0.5 * line.full_step(inside, closed) };
        list.extend(middle_out(width).map(|place| {
            let (on_line, tangent) = line.at(0.5 * total + place as f32 * half_step);
            Site { at: on_line + (tangent.perp() * behind * depth).extend(0.0), front: depth * -spacing.y }
        }));
    }
    Sites { list, inside }
}

/// A polyline in the formation's frame, with at least one segment and none of zero length.
struct Line {
    points: Vec<Vec3>,
    distances: Vec<f32>,
}

impl Line {
    fn new(def: &FormationDef, frame: Frame) -> Self {
        let back = Vec2::new(frame.facing.x, -frame.facing.y);
        let (mut points, mut distances) = (Vec::<Vec3>::new(), Vec::new());
        let mut distance = 0.0;
        for point in &def.points {
            let point = back.rotate((*point - def.center).truncate()).extend(point.z - def.center.z);
            let step = points.last().map(|last| length((point - *last).truncate()));
            if step.is_none_or(|step| step > 0.0) {
                distance += f64::from(step.unwrap_or(0.0));
                points.push(point);
                distances.push(distance as f32);
            }
        }
        if points.len() == 1 {
            // Far from the centre, the shortest line rounds to a point.
            points.push(points[0] + 2.0 * Vec3::Y);
            distances.push(2.0);
        }
        Self { points, distances }
    }

    fn full_step(&self, sites: usize, closed: bool) -> f32 {
        self.distances[self.distances.len() - 1] / (sites - usize::from(!closed)).max(1) as f32
    }

    /// The sign of the line's normal that points away from the direction, or out of a loop.
    fn side_behind(&self, closed: bool) -> f32 {
        let first = self.points[0].truncate();
        let side = if closed {
            -self
                .points
                .windows(2)
                .map(|pair| (pair[0].truncate() - first).perp_dot(pair[1].truncate() - first))
                .sum::<f32>()
        } else {
            self.points[self.points.len() - 1].y - first.y
        };
        if side < 0.0 { -1.0 } else { 1.0 }
    }

    /// The point so far along the line, and the line's direction there.
    fn at(&self, distance: f32) -> (Vec3, Vec2) {
        let end = self.distances.partition_point(|&reached| reached < distance).clamp(1, self.points.len() - 1);
        let (from, leg) = (self.points[end - 1], self.points[end] - self.points[end - 1]);
        let leg_length = length(leg.truncate());
        let share = min(max((distance - self.distances[end - 1]) / leg_length, 0.0), 1.0);
        (from + leg * share, leg.truncate() / leg_length)
    }
}
