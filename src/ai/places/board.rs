//! A small square of ground round one agent, with a bit for each cell and a word for each row.
//!
//! A step of a flood fill is then a few shifts for each row. Three planes keep each cell's step modulo 3, which is enough to
//! trace the way back (Akers, 1967).

use glam::{IVec2, Vec2, ivec2};

use super::sheet::{Sheet, Stamps, stamps};
use crate::base::math::{max, min, set_bits};
use crate::terrain::shape::{Area, Line, Shape, bounds, grown};

pub const LARGEST_SIDE: usize = 64;

/// A set of cells.
pub type Plane = [u64; LARGEST_SIDE];
pub const EMPTY: Plane = [0; LARGEST_SIDE];

/// Where the cells lie. The agent is at the centre of the middle one.
pub struct Board {
    /// The centre of the first cell.
    origin: Vec2,
    pub cell_size: f32,
    cells_per_cm: f32,
    side: usize,
}

/// A disc to be painted many times.
#[derive(Clone, Copy)]
pub struct Disc {
    pub radius: f32,
    stamps: Option<&'static Stamps>,
}

fn has(plane: &Plane, cell: IVec2) -> bool {
    let (x, y) = (cell.x as usize, cell.y as usize);
    x < LARGEST_SIDE && y < LARGEST_SIDE && plane[y] >> x & 1 != 0
}

impl Board {
    pub fn new(centre: Vec2, cell_size: f32, side: usize) -> Self {
        Self { origin: centre - (side / 2) as f32 * cell_size, cell_size, cells_per_cm: 1.0 / cell_size, side }
    }

    pub fn area(&self) -> Area {
        (self.origin, self.origin + (self.side - 1) as f32 * self.cell_size)
    }

    /// How far it reaches from its centre in every direction.
    pub fn reach(&self) -> f32 {
        (self.side / 2 - 1) as f32 * self.cell_size
    }

    fn point(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.cell_size
    }

    fn middle(&self) -> IVec2 {
        IVec2::splat(self.side as i32 / 2)
    }

    /// The rows or columns whose centres lie from `low` to `high`, in cells.
    #[inline(always)]
    fn between(&self, low: f32, high: f32) -> std::ops::Range<usize> {
        let after = |at: f32| min(max(at + 1.0, 0.0), self.side as f32) as i32 as usize;
        after(low)..after(high)
    }

    #[inline(always)]
    fn run(&self, low: f32, high: f32) -> u64 {
        let columns = self.between(low, high);
        let below = |column: usize| !u64::MAX.unbounded_shl(column as u32);
        below(columns.end) & !below(columns.start)
    }

    pub fn disc(&self, radius: f32) -> Disc {
        Disc { radius, stamps: stamps(radius * self.cells_per_cm) }
    }

    #[inline(always)]
    pub fn paint(&self, sheet: &mut Sheet, disc: Disc, centre: Vec2) {
        match disc.stamps {
            Some(stamps) => sheet.stamp(stamps, (centre - self.origin) * self.cells_per_cm),
            None => self.paint_disc(sheet.plane_mut(), centre, disc.radius),
        }
    }

    /// Those of `cells` that are on the board.
    pub fn clip(&self, cells: impl Fn(usize) -> u64) -> Plane {
        std::array::from_fn(|y| if y < self.side { cells(y) & u64::MAX >> (LARGEST_SIDE - self.side) } else { 0 })
    }

    #[inline(never)]
    pub fn paint_disc(&self, plane: &mut Plane, centre: Vec2, radius: f32) {
        let (centre, radius) = ((centre - self.origin) * self.cells_per_cm, radius * self.cells_per_cm);
        for y in self.between(centre.y - radius, centre.y + radius) {
            let rise = y as f32 - centre.y;
            let half = max(radius * radius - rise * rise, 0.0).sqrt();
            plane[y] |= self.run(centre.x - half, centre.x + half);
        }
    }

    /// Paints all within `margin` of a polygon.
    pub fn paint_shape(&self, plane: &mut Plane, shape: Shape, margin: f32) {
        let (low, high) = grown(bounds(shape.corners), margin);
        let in_cells = |y: f32| (y - self.origin.y) * self.cells_per_cm;
        for y in self.between(in_cells(low.y), in_cells(high.y)) {
            let from = self.point(ivec2(0, y as i32));
            let row = Line { from, to: from + Vec2::X, direction: Vec2::X, length: 1.0 };
            if let Some((enter, leave)) = shape.span(&row, margin) {
                plane[y] |= self.run(enter * self.cells_per_cm, leave * self.cells_per_cm);
            }
        }
    }

    /// The goal that is the shortest walk from the middle and `is_good`, and the first bend on the way there.
    pub fn nearest(&self, blocked: &Plane, goals: &Plane, mut is_good: impl FnMut(Vec2) -> bool) -> Option<[Vec2; 2]> {
        let (side, middle) = (self.side, self.side / 2);
        let mut open = self.clip(|y| !blocked[y]);
        let mut steps = [EMPTY; 3];
        // It has an empty row at each end.
        let mut front = [0u64; LARGEST_SIDE + 2];
        front[middle + 1] = 1 << middle;
        steps[0][middle] = 1 << middle;
        open[middle] &= !(1 << middle);
        for step in 1..3 * side {
            let (last, rows) = (front, middle.saturating_sub(step)..side.min(middle + step + 1));
            let (mut reached, mut found) = (0, 0);
            for y in rows.clone() {
                let new = (last[y] | last[y + 2] | last[y + 1] << 1 | last[y + 1] >> 1) & open[y];
                front[y + 1] = new;
                open[y] &= !new;
                steps[step % 3][y] |= new;
                reached |= new;
                found |= new & goals[y];
            }
            if reached == 0 {
                break;
            }
            if found != 0 {
                let in_row = |y: usize| set_bits(front[y + 1] & goals[y]).map(move |x| ivec2(x as i32, y as i32));
                let good = rows.flat_map(in_row).filter(|&cell| is_good(self.point(cell)));
                if let Some(goal) = good.min_by_key(|&cell| cell.distance_squared(self.middle())) {
                    return Some([goal, self.first_bend(goal, step, &steps, blocked)].map(|cell| self.point(cell)));
                }
            }
        }
        None
    }

    /// Goes back from `cell`, which the flood reached on `step`, until the middle is in plain sight.
    fn first_bend(&self, mut cell: IVec2, step: usize, steps: &[Plane; 3], blocked: &Plane) -> IVec2 {
        for before in (2..step).rev() {
            if self.is_in_sight(cell, blocked) {
                break;
            }
            let neighbours = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| cell + way);
            let earlier = neighbours.into_iter().filter(|&it| has(&steps[before % 3], it));
            cell = earlier.min_by_key(|it| it.distance_squared(self.middle())).unwrap_or(cell);
        }
        cell
    }

    fn is_in_sight(&self, cell: IVec2, blocked: &Plane) -> bool {
        let offset = cell - self.middle();
        let count = offset.abs().max_element();
        let (start, stride) = (self.middle().as_vec2() + 0.5, offset.as_vec2() / count.max(1) as f32);
        (1..count).all(|index| !has(blocked, (start + stride * index as f32).as_ivec2()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_bends_round_what_is_blocked_and_ends_where_it_is_shut_in() {
        let board = Board::new(Vec2::ZERO, 10.0, 64);
        let (mut blocked, mut goals) = (EMPTY, EMPTY);
        board.paint_disc(&mut blocked, Vec2::new(100.0, 20.0), 75.0);
        board.paint_disc(&mut goals, Vec2::new(250.0, 0.0), 5.0);
        let [goal, bend] = board.nearest(&blocked, &goals, |_| true).unwrap();
        assert!(goal == Vec2::new(250.0, 0.0) && bend.y < -45.0, "{goal} by way of {bend}");
        assert!(board.nearest(&blocked, &goals, |_| false).is_none());
        blocked.iter_mut().for_each(|row| *row |= 1 << 52);
        assert!(board.nearest(&blocked, &goals, |_| true).is_none());
    }
}
