//! A plane of a board while it is painted. It has a margin, so that a small disc is stamped on without any clipping.

use glam::Vec2;

use super::board::{LARGEST_SIDE, Plane};
use crate::base::math::ROUNDER;

/// A stamp covers so many cells each way, and its disc lies in the middle four.
const STAMP: usize = 8;
/// The parts of a cell to which a stamp's centre and its radius are rounded.
const OFFSETS: usize = 4;
const RADII_PER_CELL: usize = 8;
const RADII: usize = STAMP / 2 * RADII_PER_CELL;

/// A disc for each offset along Y and X within a cell.
pub type Stamps = [[[u8; STAMP]; OFFSETS]; OFFSETS];

static STAMPS: [Stamps; RADII] = {
    let (mut stamps, mut index) = ([[[[0; STAMP]; OFFSETS]; OFFSETS]; RADII], 0);
    while index < RADII * OFFSETS * OFFSETS * STAMP * STAMP {
        let (x, y) = (index % STAMP, index / STAMP % STAMP);
        let (offset_x, offset_y) = (index / (STAMP * STAMP) % OFFSETS, index / (STAMP * STAMP * OFFSETS) % OFFSETS);
        let radius = index / (STAMP * STAMP * OFFSETS * OFFSETS);
        if from_centre(x, offset_x).pow(2) + from_centre(y, offset_y).pow(2) < radius * radius {
            stamps[radius][offset_y][offset_x][y] |= 1 << x;
        }
        index += 1;
    }
    stamps
};

/// From a cell of a stamp to the middle of an `offset`, in the steps of a radius.
const fn from_centre(cell: usize, offset: usize) -> usize {
    let centre = (STAMP / 2 - 1) * RADII_PER_CELL + (2 * offset + 1) * RADII_PER_CELL / (2 * OFFSETS);
    centre.abs_diff(cell * RADII_PER_CELL)
}

/// Those of a disc with this radius in cells, if it is small enough.
pub fn stamps(radius: f32) -> Option<&'static Stamps> {
    STAMPS.get((radius * RADII_PER_CELL as f32 + 0.5) as usize)
}

#[derive(Clone)]
pub struct Sheet([u64; STAMP + LARGEST_SIDE + STAMP]);

impl Sheet {
    pub const BLANK: Self = Self([0; _]);

    pub fn plane(&self) -> &Plane {
        self.0[STAMP..].first_chunk().expect("it lies within the margins")
    }

    pub fn plane_mut(&mut self) -> &mut Plane {
        self.0[STAMP..].first_chunk_mut().expect("it lies within the margins")
    }

    /// `centre` is in cells.
    #[inline(always)]
    pub fn stamp(&mut self, stamps: &Stamps, centre: Vec2) {
        // In offsets, from where the stamp's first cell would be the first of the margin.
        let shift = ((STAMP / 2 + 1) * OFFSETS) as f32 - 0.5;
        let place =
            |at: f32| (at * OFFSETS as f32 + shift + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as usize;
        let (x, y) = (place(centre.x), place(centre.y));
        if x.max(y) >= (STAMP + LARGEST_SIDE) * OFFSETS {
            return;
        }
        let (column, stamp) = ((x / OFFSETS) as u32, &stamps[y % OFFSETS][x % OFFSETS]);
        let on_board = ((0xff_u128 << column) >> STAMP) as u64;
        for (row, &bits) in self.0[y / OFFSETS..][..STAMP].iter_mut().zip(stamp) {
            *row |= u64::from(bits).rotate_left(column.wrapping_sub(STAMP as u32)) & on_board;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stamp_covers_its_disc_wherever_it_lies() {
        for step in 0..4000 {
            let centre = Vec2::new(step as f32 * 0.731 % 80.0, step as f32 * 1.377 % 80.0) - 8.0;
            let (radius, mut sheet) = (step as f32 * 0.113 % 3.9, Sheet::BLANK);
            sheet.stamp(stamps(radius).unwrap(), centre);
            for (x, y) in (0..LARGEST_SIDE).flat_map(|x| (0..LARGEST_SIDE).map(move |y| (x, y))) {
                let outside = Vec2::new(x as f32, y as f32).distance(centre) - radius;
                let is_painted = sheet.plane()[y] >> x & 1 != 0;
                assert!(outside.abs() < 0.25 || is_painted == (outside < 0.0), "{x}, {y} for {radius} at {centre}");
            }
        }
    }
}
