//! A grid of bits that finds the set cells near a line a word at a time.

use glam::{IVec2, Vec2};

use super::shape::around;

/// Cells along each side of a block of the summary.
const BLOCK: i32 = 8;
/// The bits that one read is sure to give, wherever in a byte it starts.
const WINDOW: i32 = 56;
/// Lines across fewer rows than this gain nothing from the summary.
const LONG: i32 = 20;
/// The fraction bits of a fixed-point column.
const FRACTION: u32 = 24;

#[derive(Default)]
struct Rows {
    bytes: Vec<u8>,
    bytes_per_row: usize,
}

impl Rows {
    fn new(width: i32, height: i32) -> Self {
        let bytes_per_row = (width as usize).div_ceil(8);
        Self { bytes: vec![0; bytes_per_row * height as usize + 8], bytes_per_row }
    }

    fn set(&mut self, x: i32, y: i32, value: bool) {
        let byte = &mut self.bytes[y as usize * self.bytes_per_row + x as usize / 8];
        *byte = *byte & !(1 << (x % 8)) | u8::from(value) << (x % 8);
    }

    /// The bits of row `y` from column `x` on. The first [`WINDOW`] are valid, as far as the row goes.
    #[inline(always)]
    fn window(&self, x: i32, y: i32) -> u64 {
        let start = y as usize * self.bytes_per_row + (x >> 3) as usize;
        let word = self.bytes.get(start..start + 8).and_then(|bytes| bytes.try_into().ok());
        word.map_or(0, u64::from_le_bytes) >> (x & 7)
    }

    /// Calls `found` with the start and the end of each run of set bits in `first..=last`, until it returns true.
    #[inline(always)]
    fn any_run(&self, y: i32, (first, last): (i32, i32), mut found: impl FnMut(i32, i32) -> bool) -> bool {
        let mut x = first;
        while x <= last {
            let mut bits = self.window(x, y) & !(!0 << WINDOW.min(last - x + 1));
            while bits != 0 {
                let start = bits.trailing_zeros();
                if found(x + start as i32, x + (start + (bits >> start).trailing_ones()) as i32) {
                    return true;
                }
                bits &= bits + (1 << start);
            }
            x += WINDOW;
        }
        false
    }
}

/// One bit a cell, and a summary with one bit a block that lets long lines skip empty ground.
#[derive(Default)]
pub struct Bits {
    cells: Rows,
    blocks: Rows,
    width: i32,
    height: i32,
}

impl Bits {
    pub fn new(width: i32, height: i32) -> Self {
        let blocks = Rows::new(width / BLOCK + 1, height / BLOCK + 1);
        Self { cells: Rows::new(width, height), blocks, width, height }
    }

    /// Whether the cell is set. All cells off the grid are.
    #[inline]
    pub fn get(&self, x: i32, y: i32) -> bool {
        !(0..self.width).contains(&x) || !(0..self.height).contains(&y) || self.cells.window(x, y) & 1 != 0
    }

    /// The cells of a row from column `x` on, which must be on the grid, and how many of them are valid.
    #[inline]
    pub fn row(&self, x: i32, y: i32) -> (u64, i32) {
        (self.cells.window(x, y), WINDOW.min(self.width - x))
    }

    /// Says whether that changed the cell.
    pub fn set(&mut self, x: i32, y: i32, value: bool) -> bool {
        if self.get(x, y) == value {
            return false;
        }
        self.cells.set(x, y, value);
        let left = x - x % BLOCK;
        let top = y - y % BLOCK;
        let any = value || (top..(top + BLOCK).min(self.height)).any(|row| self.cells.window(left, row) & 0xff != 0);
        self.blocks.set(x / BLOCK, y / BLOCK, any);
        true
    }

    /// Whether every cell from `first` to `last` is set. Both must be on the grid.
    pub fn is_full(&self, first: IVec2, last: IVec2) -> bool {
        let is_full_from =
            |x: i32, y: i32| self.cells.window(x, y).trailing_ones() as i32 >= WINDOW.min(last.x - x + 1);
        (first.y..=last.y).all(|y| (first.x..=last.x).step_by(WINDOW as usize).all(|x| is_full_from(x, y)))
    }

    /// The first and last of the cells from `low` to `high`, of `count`. None if the first is past the last.
    #[inline(always)]
    fn range(low: f32, high: f32, count: i32) -> (i32, i32) {
        ((low as i32).max(0), (high as i32).min(count - 1))
    }

    /// The quickest test: whether the cell that holds `point`, and its eight neighbours, are on the grid and not set.
    #[inline(always)]
    pub fn is_empty_around(&self, point: Vec2) -> bool {
        let (x, y) = (point.x as i32, point.y as i32);
        if !(1..self.width - 1).contains(&x) || !(1..self.height - 1).contains(&y) {
            return false;
        }
        (self.cells.window(x - 1, y - 1) | self.cells.window(x - 1, y) | self.cells.window(x - 1, y + 1)) & 7 == 0
    }

    /// A quick test of a small box, in cells. False means that no cell in it is set.
    #[inline(always)]
    pub fn may_touch(&self, low: Vec2, high: Vec2) -> bool {
        let (left, right) = Self::range(low.x, high.x, self.width);
        let (top, bottom) = Self::range(low.y, high.y, self.height);
        if left > right || top > bottom {
            return false;
        }
        if right - left >= WINDOW || bottom - top >= WINDOW {
            return true;
        }
        // Most boxes are up to three rows high, and reading three at once spares an unpredictable branch.
        let mut bits = self.cells.window(left, top) | self.cells.window(left, (top + bottom) >> 1);
        bits |= self.cells.window(left, bottom);
        if bottom - top > 2 {
            bits = (top + 1..bottom).fold(bits, |bits, y| bits | self.cells.window(left, y));
        }
        bits << (63 - (right - left)) != 0
    }

    /// Calls `found` with the row, start and end of each run of set cells that may be within `reach` of a segment,
    /// until it returns true. Everything is in cells. Rows nearer to `from` come first, and `rows` counts them.
    #[inline]
    pub fn any_near(
        &self,
        (from, to): (Vec2, Vec2),
        reach: f32,
        rows: &mut u32,
        mut found: impl FnMut(i32, i32, i32) -> bool,
    ) -> bool {
        let (low, high) = around(from, to);
        let (left, right) = Self::range(low.x - reach, high.x + reach, self.width);
        let (first, last) = Self::range(low.y - reach, high.y + reach, self.height);
        if left > right || first > last {
            return false;
        }
        // The band that the line sweeps, as its middle in the first row, its half width and its shift from row to row.
        let fixed = |cells: f32| (cells.clamp(-1e7, 1e7) * (1 << FRACTION) as f32) as i64;
        let (middle, half, shift) = if high.y - low.y > 0.5 {
            let slope = (to.x - from.x) / (to.y - from.y);
            let half = 0.5 * slope.abs() + reach * (1.0 + slope * slope).sqrt();
            (fixed(from.x + (first as f32 + 0.5 - from.y) * slope), fixed(half), fixed(slope))
        } else {
            (0, i64::from(self.width) << FRACTION, 0)
        };
        let columns = |top: i32, bottom: i32| {
            let [a, b] = [top, bottom].map(|y| middle + shift * i64::from(y - first));
            let start = (a.min(b) - half) >> FRACTION;
            let end = (a.max(b) + half) >> FRACTION;
            (start.clamp(left.into(), i64::from(right) + 1) as i32, end.clamp(-1, right.into()) as i32)
        };
        let step = if to.y < from.y { -1 } else { 1 };
        let is_long = last - first >= LONG;
        let mut y = if step < 0 { last } else { first };
        while (first..=last).contains(&y) {
            // A long line goes a block of rows at a time.
            let top = if is_long { (y & -BLOCK).max(first) } else { first };
            let bottom = if is_long { (y | (BLOCK - 1)).min(last) } else { last };
            let mut is_empty = false;
            if is_long {
                let (start, end) = columns(top, bottom);
                is_empty = !self.blocks.any_run(y / BLOCK, (start / BLOCK, end / BLOCK), |_, _| true);
                *rows += 1;
            }
            let past = if step < 0 { top - 1 } else { bottom + 1 };
            while !is_empty && y != past {
                *rows += 1;
                if self.cells.any_run(y, columns(y, y), |start, end| found(y, start, end)) {
                    return true;
                }
                y += step;
            }
            y = past;
        }
        false
    }

    pub fn memory(&self) -> usize {
        self.cells.bytes.len() + self.blocks.bytes.len()
    }
}
