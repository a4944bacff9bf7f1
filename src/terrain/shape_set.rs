//! A fixed set of shapes in a bounding-box tree, whose cost does not depend on how far apart they lie.

use glam::Vec2;

use super::area_tree::AreaTree;
use super::bits::Bits;
use super::shape::{Area, Corner, Line, Shape, around, bounds, grown, overlap, skin};

/// Cells along each side of the bitmap that rules out most small queries before the tree is touched.
const COVER_SIDE: i32 = 256;

struct Item {
    area: Area,
    corners: std::ops::Range<usize>,
    swell: f32,
    skin: f32,
}

#[derive(Default)]
pub struct ShapeSet {
    corners: Vec<Corner>,
    items: Vec<Item>,
    tree: AreaTree,
    cover: Bits,
    cover_scale: Vec2,
}

impl ShapeSet {
    pub fn of_polygons<'a>(polygons: impl Iterator<Item = &'a [Corner]>) -> Self {
        let mut set = Self::default();
        polygons.for_each(|corners| set.push(corners, 0.0));
        set.indexed()
    }

    pub fn of_discs(discs: &[(Vec2, f32)]) -> Self {
        let mut set = Self::default();
        discs.iter().for_each(|&(at, radius)| set.push(&[Corner { at, normal: Vec2::ZERO }], radius));
        set.indexed()
    }

    fn push(&mut self, corners: &[Corner], swell: f32) {
        let (area, first) = (grown(bounds(corners), swell), self.corners.len());
        self.corners.extend_from_slice(corners);
        self.items.push(Item { area, corners: first..self.corners.len(), swell, skin: skin(area) });
    }

    fn indexed(mut self) -> Self {
        if self.items.is_empty() {
            return self;
        }
        self.tree = AreaTree::new(self.items.iter().map(|item| item.area));
        let (low, high) = self.area();
        self.cover = Bits::new(COVER_SIDE, COVER_SIDE);
        self.cover_scale = (COVER_SIDE - 1) as f32 / (high - low + 1.0);
        for item in &self.items {
            let [first, last] = [item.area.0, item.area.1].map(|at| ((at - low) * self.cover_scale).as_ivec2());
            self.cover.fill(first, last);
        }
        self
    }

    pub fn area(&self) -> Area {
        self.tree.area()
    }

    /// A quick test. False means that no shape overlaps `area`.
    #[inline(always)]
    pub fn may_touch(&self, area: Area) -> bool {
        let whole = self.area();
        let cell = |at: Vec2| (at - whole.0) * self.cover_scale;
        overlap(whole, area) && self.cover.may_touch(cell(area.0), cell(area.1))
    }

    /// Calls `found` with each shape that may be within `reach` of `line`, until it returns true.
    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, found: impl FnMut(Shape) -> bool) -> bool {
        let area = grown(around(line.from, line.to), reach);
        if !self.may_touch(area) {
            return false;
        }
        let across = line.direction.perp();
        let gap = |(low, high): Area| {
            ((low + high) * 0.5 - line.from).dot(across).abs() - ((high - low) * 0.5).dot(across.abs())
        };
        self.any_where(|bounds| overlap(bounds, area) && gap(bounds) <= reach + 1.0, found)
    }

    /// Calls `found` with each shape whose bounds overlap `area`.
    pub fn each_in(&self, area: Area, mut found: impl FnMut(Shape)) {
        let visit = |shape: Shape| {
            found(shape);
            false
        };
        self.any_where(|bounds| overlap(bounds, area), visit);
    }

    #[inline]
    fn any_where(&self, is_near: impl Fn(Area) -> bool, mut found: impl FnMut(Shape) -> bool) -> bool {
        self.tree.any(is_near, |index| {
            let Item { corners, swell, skin, .. } = &self.items[index];
            found(Shape { corners: &self.corners[corners.clone()], swell: *swell, skin: *skin })
        })
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.corners) + size_of_val(&*self.items) + self.tree.memory() + self.cover.memory()
    }
}
