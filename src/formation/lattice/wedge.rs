//! The triangle.

use glam::Vec2;

use super::{Site, Sites, fitting, middle_out};
use crate::base::math::max;

const SIN_60: f32 = 0.866_025_4;

pub fn sites(region: Vec2, spacing: Vec2, count: usize) -> Sites {
    let most_rows = if region.x > 0.0 { fitting(region.x, spacing.y) } else { usize::MAX };
    let widest = if region.y > 0.0 { fitting(region.y, spacing.x) } else { usize::MAX };
    let (mut list, mut inside, mut rows) = (Vec::with_capacity(count), 0, 0);
    while list.len() < count {
        // Rows that have reached the width stay staggered, by leaving one site out of every other.
        let width =
            if rows < widest || widest == 1 { (rows + 1).min(widest) } else { widest - (rows + 1 - widest) % 2 };
        list.extend(middle_out(width).map(|y| Site::flat(rows as f32, y as f32 * 0.5 * spacing.x)));
        rows += 1;
        if rows <= most_rows {
            inside = list.len();
        }
    }
    // A single file has no stagger to keep its rows apart.
    let step = if widest == 1 { max(spacing.x, spacing.y) } else { spacing.y };
    let middle = 0.5 * (rows - 1) as f32;
    for site in &mut list {
        *site = Site::flat((middle - site.at.x) * step, site.at.y);
    }
    Sites { list, inside }
}

/// How close staggered rows may be, with sites `along` apart in each.
pub fn least_row_spacing(along: f32, clearance: f32) -> f32 {
    max(clearance * clearance - 0.25 * along * along, 0.25 * clearance * clearance).sqrt()
}

/// The apothem of the regular hexagon, with one vertex forward, whose edge passes through `offset`.
pub fn hexagon_apothem(offset: Vec2) -> f32 {
    let Vec2 { x, y } = offset.abs();
    max(y, SIN_60 * x + 0.5 * y)
}
