//! A rectangle of cells, on which some observers are cast before it is merged into the tiles.

use glam::IVec2;

use super::tiles::{SIDE, tile_of, within_tile};

/// Its words lie column by column, and each column is as wide as a tile and lines up with one.
#[derive(Clone, Copy)]
pub struct Window {
    /// Its least cell.
    first: IVec2,
    columns: usize,
    rows: usize,
}

/// The part of a window that lies in one tile.
pub struct Piece {
    pub tile: [i32; 2],
    pub in_tile: std::ops::Range<usize>,
    pub in_window: std::ops::Range<usize>,
}

impl Window {
    /// The least that holds both cells.
    pub fn between(low: IVec2, high: IVec2) -> Self {
        let columns = (tile_of(high)[0] - tile_of(low)[0] + 1) as usize;
        Self { first: IVec2::new(low.x & -SIDE, low.y), columns, rows: (high.y - low.y + 1) as usize }
    }

    pub fn words(&self) -> usize {
        self.columns * self.rows
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let end = self.first.y + self.rows as i32;
        let [left, top] = tile_of(self.first);
        (0..self.columns).flat_map(move |column| {
            (top..=(end - 1) >> 6).map(move |tile_y| {
                let from = (tile_y * SIDE).max(self.first.y);
                let count = (((tile_y + 1) * SIDE).min(end) - from) as usize;
                let start = column * self.rows + (from - self.first.y) as usize;
                Piece {
                    tile: [left + column as i32, tile_y],
                    in_tile: within_tile(from)..within_tile(from) + count,
                    in_window: start..start + count,
                }
            })
        })
    }

    /// Calls `visit` for each word that holds some of the cells from `left` to `right` in row `y`: with its index, the
    /// bits of those cells, and the X of its lowest bit.
    #[inline(always)]
    pub fn each_word(&self, y: i32, [left, right]: [i32; 2], mut visit: impl FnMut(usize, u64, i32)) {
        let mut x = left;
        while x <= right {
            let last = right.min(x | (SIDE - 1));
            let index = ((x - self.first.x) >> 6) as usize * self.rows + (y - self.first.y) as usize;
            visit(index, (u64::MAX >> (63 - (last - x))) << within_tile(x), x & -SIDE);
            x = last + 1;
        }
    }

    #[inline(always)]
    pub fn fill(&self, plane: &mut [u64], y: i32, span: [i32; 2]) {
        self.each_word(y, span, |index, bits, _| plane[index] |= bits);
    }

    /// Sets the cells whose centres are within `radius` cells of that of `center`.
    #[inline]
    pub fn fill_disc(&self, plane: &mut [u64], center: IVec2, radius: f32) {
        for rise in 0..=radius as i32 {
            let half = half_width(radius, rise);
            self.fill(plane, center.y + rise, [center.x - half, center.x + half]);
            self.fill(plane, center.y - rise, [center.x - half, center.x + half]);
        }
    }

    /// The index of a cell among [`words`](Self::words) times [`SIDE`] values, one for each cell.
    #[inline(always)]
    pub fn cell_index(&self, cell: IVec2) -> usize {
        let offset = cell - self.first;
        ((offset.x >> 6) as usize * self.rows + offset.y as usize) * SIDE as usize + within_tile(cell.x)
    }
}

/// The cells of a disc to each side of its middle, `rise` rows from its centre.
#[inline(always)]
pub fn half_width(radius: f32, rise: i32) -> i32 {
    (radius * radius - (rise * rise) as f32).sqrt() as i32
}
