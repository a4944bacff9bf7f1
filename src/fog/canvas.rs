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

    /// Sets the cells of a disc about each of the cells from `first` to `last`, which lie in one row.
    #[inline]
    pub fn fill_discs(&self, plane: &mut [u64], [first, last]: [IVec2; 2], disc: &Disc) {
        for (rise, half) in (0..).zip(&disc.halves) {
            self.fill(plane, first.y + rise, [first.x - half, last.x + half]);
            self.fill(plane, first.y - rise, [first.x - half, last.x + half]);
        }
    }

    /// The word at `index`, if every bit of the plane were one cell farther along X.
    #[inline(always)]
    pub fn shifted_right(&self, plane: &[u64], index: usize) -> u64 {
        plane[index] << 1 | index.checked_sub(self.rows).map_or(0, |left| plane[left] >> 63)
    }

    #[inline(always)]
    pub fn shifted_left(&self, plane: &[u64], index: usize) -> u64 {
        plane[index] >> 1 | plane.get(index + self.rows).map_or(0, |right| right << 63)
    }

    /// The place of the row at `y` among its own.
    #[inline(always)]
    pub fn row_index(&self, y: i32) -> usize {
        (y - self.first.y) as usize
    }

    /// The index of a cell among [`words`](Self::words) times [`SIDE`] values, one for each cell.
    #[inline(always)]
    pub fn cell_index(&self, cell: IVec2) -> usize {
        let offset = cell - self.first;
        ((offset.x >> 6) as usize * self.rows + offset.y as usize) * SIDE as usize + within_tile(cell.x)
    }
}

/// The cells whose centres are within some radius of that of one cell.
#[derive(Default)]
pub struct Disc {
    radius: f32,
    /// For each row from the middle one outward, the cells to each side.
    pub halves: Vec<i32>,
}

impl Disc {
    /// Gives it a `radius` in cells, which costs nothing if it has that already.
    #[inline]
    pub fn resize(&mut self, radius: f32) -> &Self {
        if radius != self.radius || self.halves.is_empty() {
            self.radius = radius;
            self.halves.clear();
            self.halves.extend((0..=radius as i32).map(|rise| (radius * radius - (rise * rise) as f32).sqrt() as i32));
        }
        self
    }
}
