//! The graph that routes are searched in.
//!
//! A [`quadtree`] cuts the ground into squares. For each [`class`] of body, a square has a [`tile`], which is a small
//! visibility graph. A [`field`] is a search of those graphs outward from one goal. Tiles and fields are pure functions
//! of the [`Ground`], and live in the [`cache`].
#![allow(clippy::disallowed_methods, clippy::iter_over_hash_type, reason = "maps are walked only for sums and sets")]

pub mod cache;
pub mod class;
pub mod damage;
pub mod field;
pub mod quadtree;
mod regions;
pub mod tile;
pub mod tile_map;

use glam::Vec2;

use self::class::Class;
use self::damage::{Change, Damage};
use self::quadtree::{DetailChange, Quadtree, Square};
use self::tile_map::TileKey;
use crate::base::hash::hash;
use crate::base::math::max;
use crate::terrain::frame::Cells;
use crate::terrain::shape::grown;
use crate::terrain::shape_set::ShapeSet;
use crate::terrain::space::Space;
use crate::terrain::{MoveFilter, Terrain};

/// A holder or an immovable agent: its centre and its radius.
pub type Blocker = (Vec2, f32);

/// How many corners a blocker, and a point beside costly ground, count as.
const BLOCKER_DETAIL: i32 = 4;
const COST_EDGE_DETAIL: i32 = 2;

/// Everything that routes go round.
pub struct Ground {
    pub terrain: Terrain,
    pub quadtree: Quadtree,
    pub blockers: Vec<Blocker>,
    blocker_shapes: ShapeSet,
    blocker_digest: u64,
    largest_blocker: f32,
}

impl Ground {
    pub fn new(terrain: Terrain, blockers: Vec<Blocker>) -> Self {
        let quadtree = Quadtree::new(terrain.grid.as_ref().map(|grid| grid.frame));
        let mut ground = Self {
            terrain,
            quadtree,
            blockers: vec![],
            blocker_shapes: ShapeSet::default(),
            blocker_digest: 0,
            largest_blocker: 0.0,
        };
        let mut detail = DetailChange::default();
        if let Some(grid) = &ground.terrain.grid {
            ground.note_cells(&mut detail, grid.frame.all_cells(), 1);
        }
        for corner in ground.terrain.outlines().flatten() {
            ground.quadtree.note(&mut detail, corner.at, 1);
        }
        ground.quadtree.apply(detail);
        ground.replace_blockers(blockers);
        ground
    }

    /// Equal for two grounds that have the same tiles and fields.
    pub fn digest(&self) -> u64 {
        self.terrain.digest_with_buildings() ^ self.blocker_digest
    }

    /// An empty record of damage, for a change of the walls that is about to be made.
    pub fn begin_change(&self) -> Damage {
        Damage::new(self.digest(), self.largest_blocker)
    }

    #[inline]
    pub fn space(&self, filter: MoveFilter, minds_blockers: bool) -> Space<'_> {
        let blockers = Some(&self.blocker_shapes).filter(|shapes| minds_blockers && !shapes.is_empty());
        Space { blockers, ..self.terrain.space_for(filter) }
    }

    pub fn space_of(&self, class: Class) -> Space<'_> {
        self.space(class.filter(), class.minds_blockers())
    }

    pub fn class(&self, radius: f32, filter: MoveFilter, minds_blockers: bool) -> Class {
        Class::new(radius, self.terrain.simplest(filter), minds_blockers)
    }

    /// The tile of `class` in `square`. Classes share a tile wherever no gate or blocker tells them apart.
    pub fn tile_key(&self, class: Class, square: Square) -> TileKey {
        let felt = grown(self.quadtree.area(square), class.reach());
        let mut has_blockers = false;
        if class.minds_blockers() {
            self.blocker_shapes.each_in(felt, |_, _| has_blockers = true);
        }
        let filter = self.terrain.simplest_within(class.filter(), felt);
        TileKey::new(Class::new(class.radius(), filter, has_blockers), square)
    }

    /// Adds the detail of `cells` to `change`, times `sign`.
    pub fn note_cells(&self, change: &mut DetailChange, cells: Cells, sign: i32) {
        let Some(grid) = &self.terrain.grid else { return };
        for walls in grid.walkers_walls() {
            walls.each_corner(cells, |at, _| self.quadtree.note(change, at, sign));
            grid.each_cost_edge(walls, cells, 0.0, |at| self.quadtree.note(change, at, COST_EDGE_DETAIL * sign));
        }
    }

    pub fn replace_blockers(&mut self, blockers: Vec<Blocker>) -> Damage {
        let largest = blockers.iter().fold(0.0, |largest, blocker| max(largest, blocker.1));
        let mut damage = Damage::new(self.digest(), max(self.largest_blocker, largest));
        let mut detail = DetailChange::default();
        for (bits, is_new) in differences(&self.blockers, &blockers) {
            let [x, y, radius] = bits.map(f32::from_bits);
            let at = Vec2::new(x, y);
            let area = grown((at, at), radius);
            let id = hash(bytemuck::bytes_of(&bits));
            self.blocker_digest ^= id;
            if is_new {
                self.blocker_shapes.insert_disc(id, at, radius);
            } else {
                self.blocker_shapes.remove(id, area);
            }
            self.quadtree.note(&mut detail, at, if is_new { BLOCKER_DETAIL } else { -BLOCKER_DETAIL });
            damage.add(area, if is_new { Change::BlockerCame } else { Change::BlockerWent });
        }
        self.blockers = blockers;
        self.largest_blocker = largest;
        self.resplit(detail, &mut damage);
        damage
    }

    /// Splits and joins the squares of the quadtree as `detail` demands.
    pub fn resplit(&mut self, detail: DetailChange, damage: &mut Damage) {
        self.quadtree.apply(detail).into_iter().for_each(|area| damage.add(area, Change::Tiling));
    }

    pub fn memory(&self) -> usize {
        self.terrain.memory() + self.quadtree.memory() + self.blocker_shapes.memory() + size_of_val(&*self.blockers)
    }
}

/// The bits of each blocker that only one of the lists has, and whether that is `new`.
fn differences(old: &[Blocker], new: &[Blocker]) -> Vec<([u32; 3], bool)> {
    let bits = |&(at, radius): &Blocker| [at.x, at.y, radius].map(f32::to_bits);
    let mut both: Vec<_> =
        old.iter().map(|it| (bits(it), false)).chain(new.iter().map(|it| (bits(it), true))).collect();
    both.sort_unstable();
    both.dedup();
    both.chunk_by(|a, b| a.0 == b.0).filter(|same| same.len() == 1).map(|alone| alone[0]).collect()
}
