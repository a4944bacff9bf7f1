//! Obstacles or blockers in a bounding-box tree, whose cost does not depend on how far apart they lie.

use glam::Vec2;

use super::access::ObstacleDef;
use super::box_tree::{BoxTree, Handle};
use super::shape::{Area, Corner, Line, Shape, around, bounds, grown, overlap, skin};

struct Outline {
    corners: Box<[Corner]>,
    swell: f32,
    skin: f32,
    def: ObstacleDef,
}

impl Outline {
    #[inline]
    fn shape(&self) -> Shape<'_> {
        Shape { corners: &self.corners, swell: self.swell, skin: self.skin, is_cells: false, def: self.def }
    }
}

#[derive(Default)]
pub struct ShapeSet {
    tree: BoxTree<Outline>,
}

impl ShapeSet {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Gives the bounds, by which it is removed.
    pub fn insert_polygon(&mut self, id: u64, corners: &[Corner], def: ObstacleDef) -> Area {
        self.insert(id, corners, 0.0, def)
    }

    /// Gives the bounds, by which it is removed.
    pub fn insert_disc(&mut self, id: u64, centre: Vec2, radius: f32) -> Area {
        self.insert(id, &[Corner { at: centre, normal: Vec2::ZERO }], radius, ObstacleDef::default())
    }

    fn insert(&mut self, id: u64, corners: &[Corner], swell: f32, def: ObstacleDef) -> Area {
        let area = grown(bounds(corners), swell);
        self.tree.insert(area, id, Outline { corners: corners.into(), swell, skin: skin(area), def });
        area
    }

    pub fn remove(&mut self, id: u64, bounds: Area) {
        self.tree.remove(bounds, id);
    }

    /// A shape and its bounds.
    #[inline]
    pub fn get(&self, handle: Handle) -> Option<(Area, Shape<'_>)> {
        self.tree.get(handle).map(|(area, outline)| (area, outline.shape()))
    }

    /// Calls `found` with each shape that may be within `reach` of `line`, until it returns true.
    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, mut found: impl FnMut(Shape) -> bool) -> bool {
        !self.is_empty() && self.tree.any(is_near(line, reach), |_, outline| found(outline.shape()))
    }

    /// Calls `found` with each shape whose bounds overlap `area`.
    pub fn each_in(&self, area: Area, mut found: impl FnMut(Handle, Shape)) {
        let visit = |handle, outline: &Outline| {
            found(handle, outline.shape());
            false
        };
        self.tree.any(|bounds| overlap(bounds, area), visit);
    }

    pub fn memory(&self) -> usize {
        self.tree.memory()
    }
}

/// A test of boxes. False means that a box is beyond `reach` of `line`.
#[inline]
pub fn is_near(line: &Line, reach: f32) -> impl Fn(Area) -> bool {
    let swept = grown(around(line.from, line.to), reach);
    let across = line.direction.perp();
    let from = line.from;
    move |(low, high)| {
        let gap = || ((low + high) * 0.5 - from).dot(across).abs() - ((high - low) * 0.5).dot(across.abs());
        overlap((low, high), swept) && gap() <= reach + 1.0
    }
}
