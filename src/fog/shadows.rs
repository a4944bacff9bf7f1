//! What one observer sees: shadow casting row by row for the walls, and then a ray to each new cell for the heights.

use glam::IVec2;

use super::canvas::{Disc, Window};
use super::def::floor;
use super::observers::Observer;
use super::occluders::Surroundings;
use crate::base::math::{max, min, set_bits};

/// A slope that is flatter than any in a disc.
const LEVEL: f32 = 1e4;

/// The directions that no wall has shut yet, as ascending, open ranges of the cells along X for each along Y.
#[derive(Default)]
pub struct Beams(Vec<[f32; 2]>);

impl Beams {
    /// Takes out the directions between `a` and `b`.
    #[inline]
    fn shade(&mut self, a: f32, b: f32) {
        let (low, high) = (min(a, b), max(a, b));
        let Some(first) = self.0.iter().position(|beam| beam[1] > low && beam[0] < high) else { return };
        let [start, end] = self.0[first];
        if start < low && high < end {
            self.0[first][1] = low;
            return self.0.insert(first + 1, [high, end]);
        }
        self.0.retain_mut(|beam| {
            if beam[0] < low {
                beam[1] = min(beam[1], low);
            } else {
                beam[0] = max(beam[0], high);
            }
            beam[0] < beam[1]
        });
    }
}

/// One observer on a canvas.
pub struct Caster<'a> {
    pub observer: &'a Observer,
    /// What it would see on open ground.
    pub disc: &'a Disc,
    pub window: Window,
    pub surroundings: &'a Surroundings,
    pub target_height: f32,
    /// The cells that are seen, by this observer or an earlier one.
    pub seen: &'a mut [u64],
}

impl Caster<'_> {
    /// False if others have seen every cell in its range that it could.
    pub fn may_see_more(&self) -> bool {
        let (center, mut any) = (self.observer.cell(), false);
        self.disc.halves.iter().enumerate().rev().any(|(rise, half)| {
            for y in [center.y - rise as i32, center.y + rise as i32] {
                self.window.each_word(y, [center.x - half, center.x + half], |index, bits, _| {
                    let unseen = bits & !self.seen[index];
                    // A walker sees no cell that is shut on all sides, unless it stands there.
                    let is_inside = self.observer.flies || rise == 0;
                    any |= unseen != 0 && (is_inside || unseen & !self.surroundings.solid(self.window, index) != 0);
                });
            }
            any
        })
    }

    pub fn cast(&mut self, beams: &mut Beams) {
        let reach = self.observer.radius as i32;
        let mut span = [-reach, reach];
        self.each_shut(0, 0, reach, |border| match border < 0.0 {
            true => span[0] = span[0].max(floor(border) + 1),
            false => span[1] = span[1].min(floor(border)),
        });
        self.show(0, span);
        for side in [-1, 1] {
            beams.0.clear();
            beams.0.push([-LEVEL, LEVEL]);
            self.each_shut(0, 0, reach, |border| beams.shade(2.0 * border, LEVEL.copysign(border)));
            for rise in 1..=reach {
                self.cast_row(side, rise, beams);
            }
        }
    }

    /// A ray meets the border before the row, then those within it up to the centres, and then their far halves.
    #[inline]
    fn cast_row(&mut self, side: i32, rise: i32, beams: &mut Beams) {
        if beams.0.is_empty() {
            return;
        }
        let (row, half) = (side * rise, self.disc.halves[rise as usize]);
        let middle = rise as f32;
        let (near, far) = (middle - 0.5, middle + 0.5);
        self.each_shut(1, row.min(row - side), half, |x| beams.shade((x - 0.5) / near, (x + 0.5) / near));
        let mut has_borders = false;
        self.each_shut(0, row, half, |x| {
            beams.shade(x / near, x / middle);
            has_borders = true;
        });
        for &[low, high] in &beams.0 {
            self.show(row, [(floor(low * middle) + 1).max(-half), (-floor(-high * middle) - 1).min(half)]);
        }
        if has_borders {
            self.each_shut(0, row, half, |x| beams.shade(x / middle, x / far));
        }
    }

    /// Calls `found` with the X of the middle of each shut border toward `axis`, in a row and within `half` cells to
    /// each side. Rows and X count from the observer.
    #[inline(always)]
    fn each_shut(&self, axis: usize, row: i32, half: i32, mut found: impl FnMut(f32)) {
        let (center, shift) = (self.observer.cell(), if axis == 0 { 0.5 } else { 0.0 });
        if !self.surroundings.has_walls[self.window.row_index(center.y + row)] || self.observer.flies {
            return;
        }
        self.window.each_word(center.y + row, [center.x - half, center.x + half], |index, bits, first| {
            let mut shut = self.surroundings.shut[axis][index] & bits;
            while shut != 0 {
                found((first + shut.trailing_zeros() as i32 - center.x) as f32 + shift);
                shut &= shut - 1;
            }
        });
    }

    /// Marks the cells of a span that no wall hides, unless a height does.
    #[inline(always)]
    fn show(&mut self, row: i32, span: [i32; 2]) {
        let (center, window) = (self.observer.cell(), self.window);
        let (y, span) = (center.y + row, span.map(|x| center.x + x));
        if self.surroundings.heights.is_empty() {
            return window.fill(self.seen, y, span);
        }
        // In a crowd most cells are seen already, and need no ray.
        window.each_word(y, span, |index, bits, first| {
            for bit in set_bits(bits & !self.seen[index]) {
                self.seen[index] |= u64::from(self.is_over_the_ground(IVec2::new(first + bit as i32, y))) << bit;
            }
        });
    }

    fn is_over_the_ground(&self, target: IVec2) -> bool {
        let height = |cell: IVec2| self.surroundings.heights[self.window.cell_index(cell)];
        let (center, eye) = (self.observer.cell(), self.observer.eye);
        let offset = target - center;
        let steps = offset.abs().max_element();
        let climb = height(target) + self.target_height - eye;
        let stride = 1.0 / steps.max(1) as f32;
        (1..steps).rev().all(|step| {
            let share = step as f32 * stride;
            // Rounding away from the observer treats a mirrored map alike.
            let along = (offset.abs().as_vec2() * share + 0.5).as_ivec2() * offset.signum();
            height(center + along) <= eye + climb * share
        })
    }
}
