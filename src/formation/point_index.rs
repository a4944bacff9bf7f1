//! Finds the points near a place, however they are spread.

use glam::Vec2;

use super::kd_tree::ordered;
use crate::base::math::max;

/// Points in horizontal strips, each sorted by X.
pub struct PointIndex {
    strip_height: f32,
    entries: Vec<Entry>,
    /// Each strip that holds points, and its first entry.
    strips: Vec<(i32, u32)>,
}

struct Entry {
    strip: i32,
    index: u32,
    at: Vec2,
}

impl PointIndex {
    /// Queries are fastest with a `reach` like the one given here.
    pub fn new(points: impl Iterator<Item = Vec2>, reach: f32) -> Self {
        let strip_height = max(reach, 1.0);
        let entry = |(index, at): (usize, Vec2)| Entry { strip: (at.y / strip_height) as i32, index: index as u32, at };
        let mut entries: Vec<_> = points.enumerate().map(entry).collect();
        entries.sort_unstable_by_key(|entry| i64::from(entry.strip) << 32 | i64::from(ordered(entry.at.x)));
        let starts = (0..entries.len()).filter(|&at| at == 0 || entries[at].strip != entries[at - 1].strip);
        let strips = starts.map(|at| (entries[at].strip, at as u32)).collect();
        Self { strip_height, entries, strips }
    }

    /// Visits each point in the square of half side `reach`, with its index and its offset from `center`.
    ///
    /// The order is not defined.
    pub fn near(&self, center: Vec2, reach: f32, mut visit: impl FnMut(usize, Vec2)) {
        let [low, high] = [center.y - reach, center.y + reach].map(|y| (y / self.strip_height) as i32);
        let first = self.strips.partition_point(|&(strip, _)| strip < low);
        for at in (first..self.strips.len()).take_while(|&at| self.strips[at].0 <= high) {
            let end = self.strips.get(at + 1).map_or(self.entries.len(), |next| next.1 as usize);
            let strip = &self.entries[self.strips[at].1 as usize..end];
            let left = strip.partition_point(|entry| entry.at.x < center.x - reach);
            for entry in strip[left..].iter().take_while(|entry| entry.at.x <= center.x + reach) {
                if (entry.at.y - center.y).abs() <= reach {
                    visit(entry.index as usize, entry.at - center);
                }
            }
        }
    }
}
