//! Where and how the ground has changed, which tells what must be worked out again.

use super::class::Class;
use crate::terrain::box_tree::BoxTree;
use crate::terrain::shape::{Area, Line, around, grown, meets_box, overlap};

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    WallCame,
    WallWent,
    BlockerCame,
    BlockerWent,
    /// The tiles differ, but every way is as good as it was.
    Tiling,
}

impl Change {
    fn concerns(self, class: Class) -> bool {
        class.minds_blockers() || !matches!(self, Self::BlockerCame | Self::BlockerWent)
    }
}

pub struct Damage {
    /// The digest of the ground before it.
    pub before: u64,
    pub areas: Vec<Area>,
    changes: BoxTree<(Area, Change)>,
    largest_blocker: f32,
}

impl Damage {
    pub fn new(before: u64, largest_blocker: f32) -> Self {
        Self { before, areas: vec![], changes: BoxTree::default(), largest_blocker }
    }

    pub fn add(&mut self, area: Area, change: Change) {
        self.changes.insert(area, self.areas.len() as u64, (area, change));
        self.areas.push(area);
    }

    /// How far from a change the tiles of `class` can feel it.
    pub fn reach(&self, class: Class) -> f32 {
        class.reach() + if class.minds_blockers() { 3.0 * self.largest_blocker } else { 0.0 }
    }

    /// Whether a tile of `class` within `area` may have changed.
    pub fn touches(&self, class: Class, area: Area) -> bool {
        self.any_in(class, grown(area, self.reach(class)), |_, _| true)
    }

    /// Whether a new way may have opened within `area`.
    pub fn opens(&self, class: Class, area: Area) -> bool {
        let felt = grown(area, self.reach(class));
        self.any_in(class, felt, |_, change| matches!(change, Change::WallWent | Change::BlockerWent))
    }

    /// Whether something new may be in the way along `leg`.
    pub fn blocks(&self, class: Class, leg: &Line) -> bool {
        self.any_in(class, grown(around(leg.from, leg.to), class.radius()), |area, change| {
            matches!(change, Change::WallCame | Change::BlockerCame) && meets_box(leg, class.radius(), area)
        })
    }

    fn any_in(&self, class: Class, area: Area, test: impl Fn(Area, Change) -> bool) -> bool {
        self.changes.any(|it| overlap(it, area), |_, &(area, change)| change.concerns(class) && test(area, change))
    }
}
