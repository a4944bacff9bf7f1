//! Rings, cut to a sector or a regular polygon.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::{FIT_SLACK, Site, Sites, fitting, middle_out};
use crate::base::math::{max, min, radians};
use crate::formation::def::FormationDef;

/// Bounds the sites that are tried for a polygon around a vast hole, where each ring adds only a few in the corners.
const MOST_TRIED: usize = 1 << 18;

pub fn sites(def: &FormationDef, spacing: Vec2, clearance: f32, count: usize) -> Sites {
    let rings = Rings { def, spacing, clearance };
    let outer = if def.outer_radius > 0.0 { def.outer_radius + FIT_SLACK * spacing.y } else { f32::INFINITY };
    if def.segments >= 3 {
        return polygon(&rings, outer, count);
    }
    let (mut list, mut inside) = (Vec::with_capacity(count), 0);
    for radius in rings.radii() {
        list.extend(rings.angles(radius, count - list.len()).map(|angle| site(radius, angle, radius)));
        if radius <= outer {
            inside = list.len();
        }
        if list.len() == count {
            break;
        }
    }
    Sites { list, inside }
}

/// Orders sites by the size of the polygon through each, so that any number of them has the outline.
fn polygon(rings: &Rings, outer: f32, count: usize) -> Sites {
    let side = TAU / rings.def.segments as f32;
    let apothem = libm::cosf(0.5 * side);
    let rotation = radians(rings.def.polygon_rotation);
    let most = MOST_TRIED + 4 * count;
    let (mut list, mut enough) = (Vec::new(), f32::INFINITY);
    for radius in rings.radii() {
        if radius * apothem > enough || list.len() >= most {
            break;
        }
        let before = list.len();
        list.extend(rings.angles(radius, most).map(|angle| {
            let turns = (angle - rotation) / side;
            site(radius, angle, radius * libm::cosf((turns - libm::floorf(turns) - 0.5) * side))
        }));
        if before < count && list.len() >= count {
            enough = radius;
        }
    }
    list.sort_by(|a, b| a.front.total_cmp(&b.front));
    Sites { inside: list.partition_point(|site| site.front <= outer * apothem), list }
}

fn site(radius: f32, angle: f32, front: f32) -> Site {
    let (sin, cos) = libm::sincosf(angle);
    Site { at: Vec3::new(radius * cos, radius * sin, 0.0), front }
}

struct Rings<'a> {
    def: &'a FormationDef,
    spacing: Vec2,
    clearance: f32,
}

impl Rings<'_> {
    fn radii(&self) -> impl Iterator<Item = f32> {
        (0u32..).map(|ring| self.def.inner_radius + ring as f32 * self.spacing.y)
    }

    /// The angles of at most `most` sites on one ring, from the front. A closed ring spreads them evenly.
    fn angles(&self, radius: f32, most: usize) -> impl Iterator<Item = f32> {
        let least = if 2.0 * radius > self.clearance {
            // On a small ring, neighbours are much closer than the arc between them.
            min(max(self.spacing.x / radius, 2.0 * libm::asinf(0.5 * self.clearance / radius)), TAU)
        } else {
            TAU
        };
        let closed = self.def.sector_angle == 360.0;
        let span = min(radians(self.def.sector_angle), TAU - least);
        let count = fitting(if closed { TAU - least } else { span }, least).min(most);
        let (half_step, shift) = if closed { (PI / count as f32, (count as i64 + 1) % 2) } else { (0.5 * least, 0) };
        middle_out(count).map(move |place| (place - shift) as f32 * half_step)
    }
}
