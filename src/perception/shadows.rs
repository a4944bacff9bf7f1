//! The shadows that walls cast from an eye. Points and boxes are given relative to it.

use glam::Vec2;

use crate::spatial::Shadow;

const MOST_SHADOWS: usize = 12;

/// The walls that one look has met. They spare it a line of sight to each agent of an army behind them.
#[derive(Default)]
pub struct Shadows {
    shadows: [Shadow; MOST_SHADOWS],
    added: usize,
}

impl Shadows {
    pub fn clear(&mut self) {
        self.added = 0;
    }

    /// Adds the shadow of the stretch from `right` to `left`, in place of the oldest if there is no room.
    pub fn add(&mut self, right: Vec2, left: Vec2) {
        if let Some(shadow) = Shadow::behind(right, left) {
            self.shadows[self.added % MOST_SHADOWS] = shadow;
            self.added += 1;
        }
    }

    #[inline]
    pub fn cover(&self, low: Vec2, high: Vec2) -> bool {
        self.shadows[..self.added.min(MOST_SHADOWS)].iter().any(|shadow| shadow.covers(low, high))
    }
}
