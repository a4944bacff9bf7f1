//! The shadows that walls cast from an eye. Points and boxes are given relative to it.

use glam::Vec2;

use crate::base::math::{length, max};

/// How deep in a shadow a point must lie, in cm, for no rounding to bring it into view.
const DEPTH: f32 = 2.0;
const MOST_SHADOWS: usize = 12;

/// The greatest product of `normal` with any point of a box.
#[inline(always)]
fn support(normal: Vec2, low: Vec2, high: Vec2) -> f32 {
    max(normal.x * low.x, normal.x * high.x) + max(normal.y * low.y, normal.y * high.y)
}

/// What lies behind one stretch of wall.
#[derive(Clone, Copy, Default)]
struct Shadow {
    /// The outward normals of its two edges, and of the wall.
    normals: [Vec2; 3],
    distance: f32,
}

/// The walls that one look has met. They spare it a line of sight to each agent of an army behind them.
#[derive(Default)]
pub struct Shadows {
    shadows: [Shadow; MOST_SHADOWS],
    added: usize,
}

impl Shadows {
    pub fn clear(&mut self) {
        self.added = 0;
    }

    /// Adds the shadow of the stretch from `right` to `left`, in place of the oldest if there is no room.
    pub fn add(&mut self, right: Vec2, left: Vec2) {
        let sides = [-right.perp(), left.perp(), (left - right).perp()];
        if right.perp_dot(left) > 0.0 && sides.iter().all(|&side| length(side) > DEPTH) {
            let normals = sides.map(|side| side / length(side));
            self.shadows[self.added % MOST_SHADOWS] = Shadow { normals, distance: -normals[2].dot(right) };
            self.added += 1;
        }
    }

    #[inline]
    pub fn cover(&self, low: Vec2, high: Vec2) -> bool {
        self.shadows[..self.added.min(MOST_SHADOWS)].iter().any(|&Shadow { normals: [right, left, wall], distance }| {
            let edges = max(support(right, low, high), support(left, low, high));
            max(edges, support(wall, low, high) + distance) < -DEPTH
        })
    }
}
