//! Where the fog is lifted from.

use bytemuck::NoUninit;
use glam::{IVec2, Vec2};
use serde::Serialize;

use super::FogDef;
use super::tiles::tile_of;
use crate::agents::Agents;
use crate::base::limits::{MAX_COORDINATE, MAX_VISION};
use crate::base::math::length;
use crate::teams::Team;
use crate::terrain::Terrain;

/// A building sees from this many cm outside its walls.
const OUTSIDE: f32 = 5.0;

/// The agents of one team that look from one cell. It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize)]
#[repr(C)]
pub struct Observer {
    /// The bits of its cell's coordinates.
    pub cell_bits: [u32; 2],
    /// In cells.
    pub radius: f32,
    /// The Z of its eye.
    pub eye: f32,
    pub team: Team,
    /// It sees over walls.
    pub flies: bool,
    #[serde(skip)]
    pub padding: u8,
}

impl Observer {
    #[inline(always)]
    pub fn cell(&self) -> IVec2 {
        IVec2::from(self.cell_bits.map(u32::cast_signed))
    }

    /// Equal for those that are cast on one canvas.
    #[inline]
    pub fn group(&self) -> (Team, [i32; 2]) {
        (self.team, tile_of(self.cell()))
    }

    /// Sorts by group, and then by cell. Cells lie within 2^17 of the origin, and so tiles within 2^11.
    #[inline]
    fn key(&self) -> u64 {
        let [x, y] = self.cell_bits.map(u64::from);
        let tile = (y >> 6 & 0xfff) << 12 | x >> 6 & 0xfff;
        u64::from(self.team.0) << 37 | tile << 13 | (y & 63) << 7 | (x & 63) << 1 | u64::from(self.flies)
    }

    /// Whether one from a snapshot is in range.
    pub fn is_valid(&self, def: &FogDef) -> bool {
        def.center_of(self.cell()).abs().cmple(Vec2::splat(3.0 * MAX_COORDINATE)).all()
            && (0.0..=MAX_VISION / def.cell_size).contains(&self.radius)
            && self.team <= Team::UNAFFILIATED
    }
}

/// The cell that stands for a point on the ground. Where a wall runs through its own, that is one on its side of it.
#[inline]
pub fn cell_for(point: Vec2, def: &FogDef, terrain: &Terrain) -> IVec2 {
    let own = def.cell_at(point);
    let is_in_view = |cell: &IVec2| terrain.sight().is_clear(point, def.center_of(*cell), 0.0);
    if !def.walls_hide || terrain.is_open() || is_in_view(&own) {
        return own;
    }
    let around = (-1..=1).flat_map(|y| (-1..=1).map(move |x| own + IVec2::new(x, y)));
    let nearest =
        around.filter(is_in_view).min_by_key(|&cell| (def.center_of(cell) - point).length_squared().to_bits());
    nearest.unwrap_or(own)
}

/// Calls `found` with the cells from which an agent sees and in which it is seen: its own, or those round a building.
#[inline]
pub fn each_cell_of(agents: &Agents, row: usize, def: &FogDef, terrain: &Terrain, mut found: impl FnMut(IVec2)) {
    let (body, profile) = (agents.body(row), agents.profile(row));
    if profile.def.flying {
        return found(def.cell_at(body.position));
    }
    if !profile.is_building() {
        return found(cell_for(body.position, def, terrain));
    }
    let corners = || profile.corners(body);
    for (start, end) in corners().zip(corners().skip(1).chain(corners())) {
        let pieces = (length(end.at - start.at) / def.cell_size) as u32 + 1;
        let along = |piece: u32| start.at + (end.at - start.at) * ((piece as f32 + 0.5) / pieces as f32);
        (0..pieces).for_each(|piece| found(cell_for(along(piece) + start.normal * OUTSIDE, def, terrain)));
    }
}

/// Lists the observers among some `rows`, merged by cell.
pub fn gather(agents: &Agents, rows: std::ops::Range<usize>, def: &FogDef, terrain: &Terrain, out: &mut Vec<Observer>) {
    // By a cell's low bits, the last that was listed there. A crowd repeats itself, and repeats are dear to sort.
    let mut latest = [[u32::MAX; 32]; 32];
    for row in rows.filter(|&row| agents.body(row).is_living() && agents.profile(row).def.vision > 0.0) {
        let (body, profile) = (agents.body(row), agents.profile(row));
        let observer = Observer {
            radius: profile.def.vision / def.cell_size,
            team: body.team,
            flies: profile.def.flying,
            ..Observer::default()
        };
        each_cell_of(agents, row, def, terrain, |cell| {
            let eye = agents.top_at(terrain, row, def.center_of(cell)).z;
            let observer = Observer { cell_bits: cell.to_array().map(i32::cast_unsigned), eye, ..observer };
            let latest = &mut latest[cell.y as usize % 32][cell.x as usize % 32];
            if out.get(*latest as usize) != Some(&observer) {
                *latest = out.len() as u32;
                out.push(observer);
            }
        });
    }
    // Whoever sees farthest, and then from highest, comes first in its cell, and stands for those whom it outdoes.
    out.sort_unstable_by(|a, b| {
        a.key().cmp(&b.key()).then_with(|| b.radius.total_cmp(&a.radius)).then_with(|| b.eye.total_cmp(&a.eye))
    });
    let is_flat = !(def.heights_hide && terrain.has_heights());
    out.dedup_by(|later, kept| later.key() == kept.key() && (is_flat || later.eye <= kept.eye));
}
