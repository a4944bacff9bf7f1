//! Finds the nearest free ground from deep inside walls.
//!
//! For each size of body, a quadtree tells which squares have room. It is worked out only where a search looks, and is
//! kept until the terrain changes, so that a crowd inside one wall shares the work. What a square holds is a pure
//! function of the terrain, so earlier searches make a later one faster and never change its answer.

use std::sync::{Mutex, PoisonError};

use glam::Vec2;

use super::access::MoveFilter;
use super::shape::{Area, Line, gap_between, overlap};
use super::space::Space;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{length, max, min};
use crate::base::memory::held;

/// Past this many trees, or this many squares in all, they are dropped.
const MOST_TREES: usize = 64;
const MOST_SQUARES: usize = 1 << 21;
/// The least side of a leaf, in cm, unless the map's cells are smaller.
const LEAST_LEAF: f32 = 32.0;
/// A point must be this many times nearer to beat another. A distant wall is about equally near along a great length.
const SLACK: f32 = 1.01;
/// Points in one square of this many radii share a search, if that is so many of its sides deep in walls.
const PATCH_RADII: f32 = 16.0;
const DEEP: f32 = 14.0;
/// The answers that are kept, for so many such squares each way.
const KEPT_PATCHES: usize = 8;
/// The cosine of half the angle of the cone that a search toward one side keeps to.
const CONE: f32 = 0.985;

#[derive(Clone, Copy)]
enum Square {
    Unknown,
    /// It has no room anywhere.
    Full,
    /// A leaf, with a free point in it.
    Room(Vec2),
    /// The index of the first of four children.
    Split(u32),
}

struct Tree {
    filter: MoveFilter,
    radius: f32,
    squares: Vec<Square>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Question {
    pub point: Vec2,
    pub radius: f32,
    /// A unit vector. The answer lies roughly in its direction.
    pub toward: Option<Vec2>,
    pub filter: MoveFilter,
}

type Answer = (Question, Option<Vec2>);

#[derive(Default)]
struct Known {
    trees: Vec<Tree>,
    /// A whole army often asks the same.
    last: Option<Answer>,
    /// For the middles of some squares, by the low bits of their places.
    patches: [[Option<Answer>; KEPT_PATCHES]; KEPT_PATCHES],
}

#[derive(Default)]
pub struct FreeSpace(Mutex<Known>);

impl FreeSpace {
    /// A free point that is within about a radius, and a hundredth of its distance, of being the nearest. From very deep
    /// inside walls that is a tenth.
    pub fn nearest(&self, space: &Space, mut question: Question) -> Option<Vec2> {
        // The two zeros compare as equal, so they must have one answer.
        question.point += 0.0;
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answer)) = known.last.filter(|last| last.0 == question) {
            return answer;
        }
        let Question { point, radius, toward, .. } = question;
        let found = known.shared(space, question).or_else(|| known.search(space, question));
        let answer = found.map(|found| space.creep_on_side(found, point, radius, toward.unwrap_or(Vec2::ZERO)));
        known.last = Some((question, answer));
        answer
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn memory(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).trees.iter().map(|tree| held(&tree.squares)).sum()
    }
}

impl Known {
    /// The answer for the middle of the square that the point is in, if it serves for all of that.
    fn shared(&mut self, space: &Space, question: Question) -> Option<Vec2> {
        let side = PATCH_RADII * max(question.radius, LEAST_LEAF);
        let patch = Some((question.point / side).floor()).filter(|_| question.toward.is_none())?;
        let question = Question { point: (patch + 0.5) * side, ..question };
        let [x, y] = patch.to_array().map(|place| place as i32 as usize % KEPT_PATCHES);
        let found = match self.patches[y][x] {
            Some((known, found)) if known == question => found,
            _ => self.search(space, question),
        };
        self.patches[y][x] = Some((question, found));
        found.filter(|&found| length(found - question.point) >= DEEP * side)
    }

    fn search(&mut self, space: &Space, Question { point, radius, toward, filter }: Question) -> Option<Vec2> {
        let tree = self.tree(radius, filter);
        let (root, leaf_side) = layout(space, tree.radius);
        let mut search = Search { space, tree, leaf_side, point, toward, best: None, best_distance: f32::MAX };
        search.visit(0, root);
        search.best
    }

    fn tree(&mut self, radius: f32, filter: MoveFilter) -> &mut Tree {
        // Radii that are within a sixteenth of each other share a tree.
        let radius = f32::from_bits(max(radius, 1.0).to_bits().next_multiple_of(1 << 19));
        let trees = &mut self.trees;
        if trees.len() > MOST_TREES || trees.iter().map(|tree| tree.squares.len()).sum::<usize>() > MOST_SQUARES {
            trees.clear();
        }
        let index = trees.iter().position(|tree| tree.radius == radius && tree.filter == filter).unwrap_or_else(|| {
            trees.push(Tree { filter, radius, squares: vec![Square::Unknown] });
            trees.len() - 1
        });
        &mut trees[index]
    }
}

/// The root's square, and the side at or below which a square is a leaf. Squares line up with the map's cells.
fn layout(space: &Space, radius: f32) -> (Area, f32) {
    let leaf_side = 1.5 * max(radius, LEAST_LEAF);
    let Some(grid) = space.grid else {
        return ((Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE)), leaf_side);
    };
    let cells = grid.map.size[0].max(grid.map.size[1]).next_power_of_two();
    let root = (grid.frame.area.0, grid.frame.area.0 + cells as f32 * grid.map.cell_size);
    (root, min(leaf_side, 1.5 * max(grid.map.cell_size, radius)))
}

fn quarter((low, high): Area, index: usize) -> Area {
    let half = (high - low) * 0.5;
    let corner = low + half * Vec2::new((index & 1) as f32, (index >> 1) as f32);
    (corner, corner + half)
}

/// A depth-first search that skips whatever cannot beat the best point so far.
struct Search<'a> {
    space: &'a Space<'a>,
    tree: &'a mut Tree,
    leaf_side: f32,
    point: Vec2,
    toward: Option<Vec2>,
    best: Option<Vec2>,
    best_distance: f32,
}

impl Search<'_> {
    fn visit(&mut self, index: usize, area: Area) {
        if matches!(self.tree.squares[index], Square::Full) || !self.may_improve(area) {
            return;
        }
        if matches!(self.tree.squares[index], Square::Unknown) {
            self.tree.squares[index] = self.examine(area);
        }
        match self.tree.squares[index] {
            Square::Room(room) if self.may_improve((room, room)) => {
                self.best = Some(room);
                self.best_distance = length(room - self.point);
            }
            Square::Split(first) => {
                let first = first as usize;
                let nearest = self.point.cmpge((area.0 + area.1) * 0.5).bitmask() as usize;
                (0..4).map(|flip| nearest ^ flip).for_each(|child| self.visit(first + child, quarter(area, child)));
                if self.tree.squares[first..first + 4].iter().all(|child| matches!(child, Square::Full)) {
                    self.tree.squares[index] = Square::Full;
                }
            }
            _ => {}
        }
    }

    fn may_improve(&self, area: Area) -> bool {
        let distance = gap_between(area, (self.point, self.point));
        let farthest_along = |toward: Vec2| {
            ((area.0 + area.1) * 0.5 - self.point).dot(toward) + ((area.1 - area.0) * 0.5).dot(toward.abs())
        };
        distance * SLACK < self.best_distance
            && self.toward.is_none_or(|toward| farthest_along(toward) >= CONE * distance)
    }

    fn examine(&mut self, area: Area) -> Square {
        if self.is_covered(area) {
            return Square::Full;
        }
        if area.1.x - area.0.x <= self.leaf_side {
            let room = self.space.push_out((area.0 + area.1) * 0.5, self.tree.radius);
            return room.filter(|&room| overlap(area, (room, room))).map_or(Square::Full, Square::Room);
        }
        self.tree.squares.extend([Square::Unknown; 4]);
        Square::Split(self.tree.squares.len() as u32 - 4)
    }

    /// Whether all of `area` is wall cells, or too near to one wall.
    fn is_covered(&self, area: Area) -> bool {
        if self.space.cells.is_some_and(|cells| cells.covers(area)) {
            return true;
        }
        let radius = self.tree.radius;
        let centre = (area.0 + area.1) * 0.5;
        let corners = [area.0, area.1, Vec2::new(area.0.x, area.1.y), Vec2::new(area.1.x, area.0.y)];
        self.space.any_near(&Line::new(centre, centre), radius, |shape| {
            corners.iter().all(|&corner| shape.separation(corner).0 < radius - 4.0 * shape.skin)
        })
    }
}
