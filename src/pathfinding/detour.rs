//! The way round one small obstacle, such as a hut. It needs no search, so every thread can find it.

use glam::Vec2;

use super::walker::Walker;
use crate::base::math::length;
use crate::terrain::shape::{Line, Shape, bounds};
use crate::terrain::space::{Space, blocks};

/// Larger obstacles than this many radii across are left to routes, which give a crowd lanes.
const LARGEST: f32 = 20.0;
const MOST_CORNERS: usize = 8;
/// The work of finding a detour, apart from testing its legs.
const DETOUR_WORK: u32 = 30;

/// The first bend of a detour, and the length of the way from there.
pub struct Detour {
    pub bend: Vec2,
    pub beyond: f32,
}

/// The shortest way round the obstacle between a walker and `end`. `None` if anything else is in that way.
pub fn detour(space: &Space, walker: Walker, end: Vec2) -> Option<Detour> {
    let line = Line::new(walker.at, end);
    let mut way = None;
    space.add_work(DETOUR_WORK);
    space.any_near(&line, walker.radius, |shape| {
        let is_in_the_way = blocks(shape, &line, walker.radius);
        if is_in_the_way {
            way = Ring::round(shape, walker.radius).and_then(|ring| ring.shortest_way(shape, &line));
        }
        is_in_the_way
    });
    let Way { points, count } = way?;
    let mut points = &points[..count];
    // So near a bend, the wall itself leads a body round it.
    let is_at_bend = length(points[1] - walker.at) < 0.6 * walker.radius;
    if is_at_bend {
        points = &points[1..];
    }
    let is_passable = space.is_clear(points[points.len() - 1], end, walker.radius)
        && points.windows(2).all(|leg| space.is_plain(leg[0], leg[1], walker.radius));
    let beyond = points[1..].windows(2).map(|leg| length(leg[1] - leg[0])).sum();
    let bend = if points.len() == 2 { end } else { points[1] };
    is_passable.then_some(Detour { bend, beyond })
}

/// The start, the bends and the end.
struct Way {
    points: [Vec2; MOST_CORNERS + 2],
    count: usize,
}

/// The points just off the corners of an obstacle, anticlockwise.
struct Ring {
    bends: [Vec2; MOST_CORNERS],
    count: usize,
    radius: f32,
}

impl Ring {
    fn round(shape: Shape, radius: f32) -> Option<Self> {
        let (low, high) = bounds(shape.corners);
        let count = shape.corners.len();
        if shape.is_cells || !(3..=MOST_CORNERS).contains(&count) || length(high - low) > LARGEST * radius {
            return None;
        }
        let mut bends = [Vec2::ZERO; MOST_CORNERS];
        for (bend, (before, corner)) in bends.iter_mut().zip(shape.edges()) {
            // One point off an acute corner would lie far out.
            let cosine = Some(before.normal.dot(corner.normal)).filter(|&cosine| cosine > -0.1)?;
            *bend = corner.at + (before.normal + corner.normal) * (radius / (1.0 + cosine));
        }
        Some(Self { bends, count, radius })
    }

    /// A point on or outside the ring. Just off a corner, a body can be inside it.
    fn outside(&self, shape: Shape, point: Vec2) -> Vec2 {
        let heights = shape.corners.iter().map(|edge| ((point - edge.at).dot(edge.normal), edge.normal));
        let highest = heights.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(height, _)| height < self.radius);
        highest.map_or(point, |(height, normal)| point + normal * (self.radius - height))
    }

    /// The distance from `point` to each bend, or an endless one where the obstacle hides it.
    fn distances(&self, shape: Shape, point: Vec2) -> [f32; MOST_CORNERS] {
        let least = shape.shrunk(self.radius, 2.0);
        let mut distances = [f32::INFINITY; MOST_CORNERS];
        for (index, (before, corner)) in shape.edges().enumerate() {
            if [before, corner].iter().any(|edge| (point - edge.at).dot(edge.normal) >= least) {
                distances[index] = length(self.bends[index] - point);
            }
        }
        distances
    }

    fn shortest_way(&self, shape: Shape, line: &Line) -> Option<Way> {
        let [start, end] = [line.from, line.to].map(|point| self.outside(shape, point));
        let from_start = self.distances(shape, start);
        let to_end = self.distances(shape, end);
        let mut shortest = f32::INFINITY;
        let mut best = None;
        for first in (0..self.count).filter(|&first| from_start[first].is_finite()) {
            for turn in [1, self.count - 1] {
                let mut so_far = from_start[first];
                let mut last = first;
                for bends in 1..=self.count {
                    if so_far + to_end[last] < shortest {
                        shortest = so_far + to_end[last];
                        best = Some([first, turn, bends]);
                    }
                    let next = (last + turn) % self.count;
                    so_far += length(self.bends[next] - self.bends[last]);
                    last = next;
                }
            }
        }
        let [first, turn, bends] = best?;
        let mut points = [end; MOST_CORNERS + 2];
        points[0] = start;
        (0..bends).for_each(|step| points[step + 1] = self.bends[(first + step * turn) % self.count]);
        Some(Way { points, count: bends + 2 })
    }
}
