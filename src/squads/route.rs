//! The line that a squad's centre follows.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::math::length;
use crate::base::memory::held;

/// Points that are closer than this, in cm, count as one.
const SHORTEST_STRETCH: f32 = 1.0;

#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Bend {
    pub at: Vec2,
    /// From the route's first point.
    pub way: f32,
}

/// A stretch of the route that is too narrow for the squad's own shape.
#[derive(Clone, Copy, Debug, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Gap {
    pub from: f32,
    pub to: f32,
    /// The room between the outermost files.
    pub width: f32,
}

/// How a route came about.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Origin {
    pub tick: u32,
    /// The digest of the terrain that it was found on.
    pub terrain: u64,
    /// It ends short of the goal.
    pub is_unreachable: bool,
    /// It is so short that the squad steps there without turning toward it.
    pub is_sidestep: bool,
}

/// It starts at the squad's rear, and goes straight on beyond both of its ends.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Route {
    /// None, or at least two.
    pub bends: Vec<Bend>,
    /// In the order of the route.
    pub gaps: Vec<Gap>,
    pub origin: Origin,
}

impl Route {
    pub fn through(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut bends: Vec<Bend> = Vec::new();
        for at in points {
            match bends.last() {
                None => bends.push(Bend { at, way: 0.0 }),
                Some(last) if length(at - last.at) < SHORTEST_STRETCH => {}
                Some(last) => bends.push(Bend { at, way: last.way + length(at - last.at) }),
            }
        }
        if bends.len() < 2 {
            bends.clear();
        }
        Self { bends, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.bends.is_empty()
    }

    pub fn length(&self) -> f32 {
        self.bends.last().map_or(0.0, |last| last.way)
    }

    /// The point so far along a route that is not empty.
    pub fn point(&self, way: f32) -> Vec2 {
        let next = self.bends.partition_point(|bend| bend.way < way).clamp(1, self.bends.len() - 1);
        let (from, to) = (self.bends[next - 1], self.bends[next]);
        from.at + (to.at - from.at) * ((way - from.way) / (to.way - from.way))
    }

    /// The direction from one point of a route that is not empty to another.
    pub fn heading(&self, from: f32, to: f32) -> Option<Vec2> {
        (self.point(to) - self.point(from)).try_normalize()
    }

    pub fn memory(&self) -> usize {
        held(&self.bends) + held(&self.gaps)
    }
}
