//! Divides the ground into squares: small where there is much to walk round, and vast where there is nothing.

use glam::{IVec2, Vec2, ivec2};

use super::class::Class;
use super::tile_map::KeyMap;
use crate::terrain::frame::{Frame, each_cell};
use crate::terrain::shape::Area;

pub const SQUARE_BITS: u32 = 36;

/// A node of the tree. Its side is 2 to the power of its level, in units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square(pub u64);

impl Square {
    fn new(level: u32, at: IVec2) -> Self {
        Self(u64::from(level) << 32 | u64::from(at.y as u16) << 16 | u64::from(at.x as u16))
    }

    fn level(self) -> u32 {
        (self.0 >> 32) as u32 & 15
    }

    /// Its column and row among the squares of its level.
    fn place(self) -> IVec2 {
        ivec2((self.0 as u16).into(), ((self.0 >> 16) as u16).into())
    }

    /// Its first unit, and the one past its last.
    pub fn units(self) -> (IVec2, IVec2) {
        (self.place() << self.level(), (self.place() + 1) << self.level())
    }
}

/// Corners that have come or gone, by unit.
#[derive(Default)]
pub struct DetailChange(KeyMap<i32>);

pub struct Quadtree {
    origin: Vec2,
    /// The side of the smallest squares, in cm.
    unit: f32,
    top_level: u32,
    /// The ground, in units.
    size: IVec2,
    /// For each square, the corners within half a side of it. The margin keeps neighbours of a similar size.
    detail: KeyMap<i32>,
}

/// The work of a tile grows with the square of its corners, and the error of a route with the tiles it crosses.
fn is_split(level: u32, detail: i32) -> bool {
    let most = match level {
        1 => 128,
        2 => 32,
        _ => 0,
    };
    detail > most
}

impl Quadtree {
    pub fn new(map: Option<Frame>) -> Self {
        const OPEN_UNIT: f32 = 800.0;
        let Some(Frame { area, cell_size, .. }) = map else {
            let origin = Vec2::splat(-4096.0 * OPEN_UNIT);
            return Self {
                origin,
                unit: OPEN_UNIT,
                top_level: 13,
                size: IVec2::splat(8192),
                detail: KeyMap::default(),
            };
        };
        let mut unit = 8.0 * cell_size;
        while unit > 1000.0 {
            unit *= 0.5;
        }
        let size = ((area.1 - area.0) / unit).ceil().as_ivec2().max(IVec2::ONE);
        let top_level = (size.max_element() as u32).next_power_of_two().ilog2();
        Self { origin: area.0, unit, top_level, size, detail: KeyMap::default() }
    }

    pub fn point(&self, unit: IVec2) -> Vec2 {
        self.origin + unit.as_vec2() * self.unit
    }

    pub fn area(&self, square: Square) -> Area {
        let (low, high) = square.units();
        (self.point(low), self.point(high))
    }

    fn unit_at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.unit).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    pub fn holds(&self, unit: IVec2) -> bool {
        unit.cmpge(IVec2::ZERO).all() && unit.cmplt(self.size).all()
    }

    pub fn leaf_at(&self, class: Class, point: Vec2) -> Square {
        self.leaf_of(class, self.unit_at(point))
    }

    pub fn leaf_of(&self, class: Class, unit: IVec2) -> Square {
        let has_split_parent = |level: &u32| self.is_split_for(class, Square::new(level + 1, unit >> (level + 1)));
        let level = (0..self.top_level).find(has_split_parent).unwrap_or(self.top_level);
        Square::new(level, unit >> level)
    }

    /// Every leaf, in the order of a depth-first walk.
    pub fn leaves(&self, class: Class) -> impl Iterator<Item = Square> {
        let mut waiting = vec![Square::new(self.top_level, IVec2::ZERO)];
        std::iter::from_fn(move || {
            let mut square = waiting.pop()?;
            while self.is_split_for(class, square) {
                let first = square.place() * 2;
                let children = each_cell((first, first + 1)).map(|at| Square::new(square.level() - 1, at));
                waiting.extend(children.filter(|child| self.holds(child.units().0)));
                square = waiting.pop()?;
            }
            Some(square)
        })
    }

    /// The squares of every level that overlap `area`, whether or not they are leaves.
    pub fn squares_in(&self, area: Area) -> impl Iterator<Item = Square> + use<> {
        let [first, last] = [area.0, area.1].map(|point| self.unit_at(point));
        let of_level = move |level| each_cell((first >> level, last >> level)).map(move |at| Square::new(level, at));
        (0..=self.top_level).flat_map(of_level)
    }

    /// False for a leaf that is large because no corner is near it, and whose cells need no scan.
    pub fn may_have_detail(&self, class: Class, leaf: Square) -> bool {
        leaf.level() <= 2 || self.is_too_small_to_split(class, leaf)
    }

    fn is_split_for(&self, class: Class, square: Square) -> bool {
        !self.is_too_small_to_split(class, square)
            && self.detail.get(&square.0).is_some_and(|&detail| is_split(square.level(), detail))
    }

    fn is_too_small_to_split(&self, class: Class, square: Square) -> bool {
        self.unit * ((1 << square.level()) as f32) < 8.0 * class.radius()
    }

    pub fn note(&self, change: &mut DetailChange, at: Vec2, corners: i32) {
        *change.0.entry(Square::new(0, self.unit_at(at)).0).or_default() += corners;
    }

    /// Gives the squares that were split or joined, in no order.
    pub fn apply(&mut self, DetailChange(mut children): DetailChange) -> Vec<Area> {
        let mut reshaped = vec![];
        for level in 1..=self.top_level {
            let mut parents = KeyMap::<i32>::default();
            let mut with_margins = KeyMap::<i32>::default();
            for (child, corners) in children.into_iter().filter(|&(_, corners)| corners != 0) {
                let child = Square(child).place();
                *parents.entry(Square::new(level, child >> 1).0).or_default() += corners;
                for side in [ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1)] {
                    let near: IVec2 = (child + side) >> 1;
                    if self.holds(near << level) {
                        *with_margins.entry(Square::new(level, near).0).or_default() += corners;
                    }
                }
            }
            for (square, corners) in with_margins {
                let old = self.detail.remove(&square).unwrap_or_default();
                if old + corners != 0 {
                    self.detail.insert(square, old + corners);
                }
                if is_split(level, old) != is_split(level, old + corners) {
                    reshaped.push(self.area(Square(square)));
                }
            }
            children = parents;
        }
        reshaped
    }

    pub fn memory(&self) -> usize {
        self.detail.capacity() * size_of::<(u64, i32)>()
    }
}
