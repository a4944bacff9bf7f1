//! Divides the ground into square tiles: small where there is much to walk round, and vast where there is nothing.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use glam::{IVec2, Vec2, ivec2};

use crate::terrain::grid::Grid;
use crate::terrain::shape::Area;

/// A hash map for packed keys. Nothing may depend on its order.
pub type KeyMap<V> = HashMap<u64, V, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    fn write_u64(&mut self, key: u64) {
        self.0 = scramble(self.0 ^ key);
    }
}

#[inline]
pub fn scramble(key: u64) -> u64 {
    let product = u128::from(key ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Bodies that share tiles and routes: a radius rounded up by at most a sixteenth, and whether blockers count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(pub u16);

impl Class {
    pub fn new(radius: f32, minds_blockers: bool) -> Self {
        Self((radius.to_bits().div_ceil(1 << 19) << 1) as u16 | u16::from(minds_blockers))
    }

    pub fn radius(self) -> f32 {
        f32::from_bits(u32::from(self.0 >> 1) << 19)
    }

    pub fn minds_blockers(self) -> bool {
        self.0 & 1 == 1
    }
}

/// A square of the tree, for one class. Its side is 2 to the power of its level, in units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileKey(pub u64);

impl TileKey {
    fn new(class: Class, level: u32, at: IVec2) -> Self {
        Self(u64::from(class.0) << 48 | u64::from(level) << 32 | u64::from(at.y as u16) << 16 | u64::from(at.x as u16))
    }

    pub fn class(self) -> Class {
        Class((self.0 >> 48) as u16)
    }

    fn level(self) -> u32 {
        (self.0 >> 32) as u32 & 15
    }

    /// Its first unit, and the one past its last.
    pub fn units(self) -> (IVec2, IVec2) {
        let at = ivec2((self.0 as u16).into(), ((self.0 >> 16) as u16).into());
        (at << self.level(), (at + 1) << self.level())
    }
}

/// Counts of corners, of walls and of blockers.
type Detail = [i32; 2];

/// Corners that have come or gone, by unit.
#[derive(Default)]
pub struct DetailChange(KeyMap<Detail>);

pub struct Quadtree {
    origin: Vec2,
    unit: f32,
    top_level: u32,
    /// The ground, in units.
    size: IVec2,
    /// For each square, the corners within half a side of it. The margin keeps neighbours of a similar size.
    detail: KeyMap<Detail>,
}

const ANY_CLASS: Class = Class(0);

fn add(sum: &mut Detail, detail: Detail) {
    *sum = [sum[0] + detail[0], sum[1] + detail[1]];
}

/// The work of a tile grows with the square of its corners, and the error of a route with the tiles it crosses.
fn is_split(level: u32, detail: Detail, minds_blockers: bool) -> bool {
    let most = match level {
        1 => 128,
        2 => 32,
        _ => 0,
    };
    detail[0] + if minds_blockers { detail[1] } else { 0 } > most
}

impl Quadtree {
    pub fn new(grid: Option<&Grid>) -> Self {
        const OPEN_UNIT: f32 = 800.0;
        let Some(grid) = grid else {
            let (origin, size) = (Vec2::splat(-4096.0 * OPEN_UNIT), IVec2::splat(8192));
            return Self { origin, unit: OPEN_UNIT, top_level: 13, size, detail: KeyMap::default() };
        };
        let mut unit = 8.0 * grid.map.cell_size;
        while unit > 1000.0 {
            unit *= 0.5;
        }
        let size = ((grid.area.1 - grid.area.0) / unit).ceil().as_ivec2().max(IVec2::ONE);
        let top_level = (size.max_element() as u32).next_power_of_two().ilog2();
        Self { origin: grid.area.0, unit, top_level, size, detail: KeyMap::default() }
    }

    pub fn point(&self, unit: IVec2) -> Vec2 {
        self.origin + unit.as_vec2() * self.unit
    }

    pub fn area(&self, key: TileKey) -> Area {
        let (low, high) = key.units();
        (self.point(low), self.point(high))
    }

    fn unit_at(&self, point: Vec2) -> IVec2 {
        ((point - self.origin) / self.unit).as_ivec2().clamp(IVec2::ZERO, self.size - 1)
    }

    pub fn holds(&self, unit: IVec2) -> bool {
        unit.cmpge(IVec2::ZERO).all() && unit.cmplt(self.size).all()
    }

    pub fn tile_at(&self, class: Class, point: Vec2) -> TileKey {
        self.tile_of(class, self.unit_at(point))
    }

    pub fn tile_of(&self, class: Class, unit: IVec2) -> TileKey {
        let stays_whole = |level: u32| {
            let detail = self.detail.get(&TileKey::new(ANY_CLASS, level, unit >> level).0);
            self.is_too_small_to_split(class, level)
                || !detail.is_some_and(|&detail| is_split(level, detail, class.minds_blockers()))
        };
        let level = (0..self.top_level).find(|level| !stays_whole(level + 1)).unwrap_or(self.top_level);
        TileKey::new(class, level, unit >> level)
    }

    /// False for a tile that is large because no corner is near it, and whose cells need no scan.
    pub fn may_have_detail(&self, key: TileKey) -> bool {
        key.level() <= 2 || self.is_too_small_to_split(key.class(), key.level())
    }

    fn is_too_small_to_split(&self, class: Class, level: u32) -> bool {
        self.unit * ((1 << level) as f32) < 8.0 * class.radius()
    }

    pub fn note(&self, change: &mut DetailChange, at: Vec2, detail: Detail) {
        add(change.0.entry(TileKey::new(ANY_CLASS, 0, self.unit_at(at)).0).or_default(), detail);
    }

    /// Gives the squares that were split or joined, in no order.
    pub fn apply(&mut self, DetailChange(mut children): DetailChange) -> Vec<Area> {
        let mut reshaped = vec![];
        for level in 1..=self.top_level {
            let (mut parents, mut margins) = (KeyMap::<Detail>::default(), KeyMap::<Detail>::default());
            for (key, detail) in children {
                let child = TileKey(key).units().0 >> (level - 1);
                add(parents.entry(TileKey::new(ANY_CLASS, level, child >> 1).0).or_default(), detail);
                for side in [ivec2(-1, -1), ivec2(1, -1), ivec2(-1, 1), ivec2(1, 1)] {
                    let square: IVec2 = (child + side) >> 1;
                    if self.holds(square << level) {
                        add(margins.entry(TileKey::new(ANY_CLASS, level, square).0).or_default(), detail);
                    }
                }
            }
            for (key, change) in margins {
                let old = self.detail.remove(&key).unwrap_or_default();
                let mut new = old;
                add(&mut new, change);
                if new != [0, 0] {
                    self.detail.insert(key, new);
                }
                if [false, true].into_iter().any(|minds| is_split(level, old, minds) != is_split(level, new, minds)) {
                    reshaped.push(self.area(TileKey(key)));
                }
            }
            children = parents;
        }
        reshaped
    }

    pub fn memory(&self) -> usize {
        self.detail.capacity() * size_of::<(u64, Detail)>()
    }
}
