//! Route finding.
//!
//! A [`quadtree`] cuts the ground into [`tile`]s, each a small visibility graph. A [`field`] is a search of those
//! graphs outward from one goal. Tiles and fields are pure functions of the ground and live in the [`cache`]. The
//! [`ledger`] is the simulated state: which fields are wanted, and how much of the work has been paid for. The
//! [`planner`] reads no further in a field than the ledger allows, so the cache never shows in a result.

mod aim;
pub mod cache;
pub mod field;
pub mod ledger;
pub mod planner;
pub mod quadtree;
mod reach;
mod survey;
mod tile;

use glam::Vec2;

use self::quadtree::{DetailChange, Quadtree, TileKey};
use crate::base::math::max;
use crate::terrain::Terrain;
use crate::terrain::box_tree::BoxTree;
use crate::terrain::grid::Cells;
use crate::terrain::shape::{Area, grown, overlap};
use crate::terrain::shape_set::ShapeSet;
use crate::terrain::space::Space;

/// A holder or an immovable agent: its centre and its radius.
pub type Blocker = (Vec2, f32);

/// Everything that routes go round.
pub struct Ground {
    pub terrain: Terrain,
    pub quadtree: Quadtree,
    pub blockers: Vec<Blocker>,
    blocker_shapes: ShapeSet,
}

impl Ground {
    pub fn new(terrain: Terrain, blockers: Vec<Blocker>) -> Self {
        let quadtree = Quadtree::new(terrain.grid.as_ref());
        let mut ground = Self { terrain, quadtree, blockers: vec![], blocker_shapes: ShapeSet::default() };
        let mut change = DetailChange::default();
        if let Some(grid) = &ground.terrain.grid {
            ground.note_cells(&mut change, grid.all_cells(), 1);
        }
        for corner in ground.terrain.obstacles.values().flat_map(|obstacle| &obstacle.corners) {
            ground.quadtree.note(&mut change, corner.at, [1, 0]);
        }
        ground.quadtree.apply(change);
        ground.replace_blockers(blockers);
        ground
    }

    pub fn space(&self, minds_blockers: bool) -> Space<'_> {
        Space { blockers: minds_blockers.then_some(&self.blocker_shapes), ..self.terrain.space() }
    }

    /// Adds the detail of `cells` to `change`, times `sign`.
    pub fn note_cells(&self, change: &mut DetailChange, cells: Cells, sign: i32) {
        if let Some(grid) = &self.terrain.grid {
            grid.each_wall_corner(cells, |at, _| self.quadtree.note(change, at, [sign, 0]));
            grid.each_cost_edge(cells, |at| self.quadtree.note(change, at, [2 * sign, 0]));
        }
    }

    pub fn largest_blocker(&self) -> f32 {
        self.blockers.iter().fold(0.0, |largest, blocker| max(largest, blocker.1))
    }

    pub fn replace_blockers(&mut self, blockers: Vec<Blocker>) -> Damage {
        let largest_before = self.largest_blocker();
        let bits = |&(at, radius): &Blocker| [at.x, at.y, radius].map(f32::to_bits);
        let old = self.blockers.iter().map(|blocker| (bits(blocker), -1));
        let mut both: Vec<_> = old.chain(blockers.iter().map(|blocker| (bits(blocker), 1))).collect();
        both.sort_unstable();
        let (mut change, mut changed) = (DetailChange::default(), vec![]);
        for same in both.chunk_by(|a, b| a.0 == b.0) {
            let (count, [x, y, radius]) = (same.iter().map(|it| it.1).sum::<i32>(), same[0].0.map(f32::from_bits));
            if count != 0 {
                let at = Vec2::new(x, y);
                self.quadtree.note(&mut change, at, [0, 4 * count]);
                changed.push(grown((at, at), radius));
            }
        }
        self.blocker_shapes = ShapeSet::default();
        for (&(at, radius), id) in blockers.iter().zip(0..) {
            self.blocker_shapes.insert_disc(id, at, radius);
        }
        self.blockers = blockers;
        changed.extend(self.quadtree.apply(change));
        Damage::new(changed, max(largest_before, self.largest_blocker()), false)
    }

    pub fn memory(&self) -> usize {
        self.terrain.memory() + self.quadtree.memory() + self.blocker_shapes.memory() + size_of_val(&*self.blockers)
    }
}

/// Where the ground has changed.
pub struct Damage {
    areas: BoxTree<()>,
    largest_blocker: f32,
    to_walls: bool,
}

impl Damage {
    pub fn new(areas: Vec<Area>, largest_blocker: f32, to_walls: bool) -> Self {
        let mut tree = BoxTree::default();
        areas.into_iter().zip(0..).for_each(|(area, id)| tree.insert(area, id, ()));
        Self { areas: tree, largest_blocker, to_walls }
    }

    /// Whether a tile of `class` within `area` may have changed. Its bends can lie somewhat outside it.
    fn touches(&self, class: quadtree::Class, area: Area) -> bool {
        let blockers = if class.minds_blockers() { 3.0 * self.largest_blocker } else { 0.0 };
        let felt = grown(area, 4.0 * class.radius() + blockers + 2.0);
        (self.to_walls || class.minds_blockers()) && self.areas.any(|damaged| overlap(damaged, felt), |_, ()| true)
    }

    fn touches_tile(&self, tree: &Quadtree, key: TileKey) -> bool {
        self.touches(key.class(), tree.area(key))
    }
}
