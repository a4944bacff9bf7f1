//! Questions about the fog. Without fog, everything is visible.

use glam::{IVec2, Vec2};

use super::Fog;
use super::canvas::Window;
use super::observers::{cell_for, each_cell_of};
use super::tiles::{SIDE, Tile, tile_of, within_tile};
use crate::agents::Agents;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_FOG_SIDE;
use crate::base::math::set_bits;
use crate::base::memory::out_of_memory;
use crate::teams::Team;
use crate::terrain::Terrain;

/// What a team knows of a place. The values suit a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[repr(u8)]
pub enum Visibility {
    /// It has never seen it.
    Hidden = 0,
    /// It has seen it, but does not now.
    Explored = 128,
    /// It sees it.
    Visible = 255,
}

impl Fog {
    /// A team, and those that share their vision with it.
    #[inline]
    fn sources(&self, team: Team) -> impl Iterator<Item = Team> + '_ {
        let shares = self.rules.shares.range((team, Team(0))..=(team, Team::UNAFFILIATED));
        std::iter::once(team).chain(shares.map(|&(_, source)| source))
    }

    #[inline]
    fn is_set(&self, team: Team, cell: IVec2, plane: impl Fn(&Tile) -> &[u64]) -> bool {
        let mut tiles = self.sources(team).filter_map(|source| self.tiles.get((source, tile_of(cell))));
        tiles.any(|tile| plane(tile)[within_tile(cell.y)] >> within_tile(cell.x) & 1 != 0)
    }

    /// For a point on the ground.
    pub fn visibility(&self, team: Team, point: Vec2, terrain: &Terrain) -> Visibility {
        let Some(def) = self.def() else { return Visibility::Visible };
        let cell = cell_for(point, def, terrain);
        if self.is_set(team, cell, |tile| &tile.shown.ground) {
            Visibility::Visible
        } else if self.is_set(team, cell, |tile| &tile.explored) {
            Visibility::Explored
        } else {
            Visibility::Hidden
        }
    }

    /// Whether a team sees the agent in `row`. It always sees its own, and those of teams that share their vision.
    pub fn shows(&self, team: Team, row: usize, agents: &Agents, terrain: &Terrain) -> bool {
        let Some(def) = self.def() else { return true };
        let flies = agents.profile(row).def.flying;
        let mut is_seen = self.sources(team).any(|source| source == agents.body(row).team);
        let mut look_at = |cell| {
            is_seen =
                is_seen || self.is_set(team, cell, |tile| if flies { &tile.shown.air } else { &tile.shown.ground });
        };
        each_cell_of(agents, row, def, terrain, &mut look_at);
        if agents.profile(row).is_building() {
            // A reveal may lie wholly within its outline.
            look_at(def.cell_at(agents.body(row).position));
        }
        is_seen
    }

    /// Whether the fog lets the agent in `row` have the one in `other` as its target.
    #[inline]
    pub fn allows_target(&self, row: usize, other: usize, agents: &Agents, terrain: &Terrain) -> bool {
        self.def().is_none_or(|def| !def.limits_targets) || self.shows(agents.body(row).team, other, agents, terrain)
    }

    /// The [`Visibility`] of a rectangle of cells, as bytes and row by row.
    pub fn texture(&self, team: Team, corner: Vec2, size: [u32; 2]) -> Result<Vec<u8>> {
        check_size(size)?;
        let [columns, rows] = size.map(|side| side as usize);
        let blank = if self.def().is_some() { Visibility::Hidden } else { Visibility::Visible };
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(columns * rows).map_err(|_| out_of_memory("the cells of the fog"))?;
        bytes.resize(columns * rows, blank as u8);
        let first = self.rules.def.unwrap_or_default().cell_at(corner);
        let window = Window::between(first, first + IVec2::new(columns as i32, rows as i32) - 1);
        for piece in window.pieces() {
            let corner = IVec2::from(piece.tile) * SIDE - first;
            for tile in self.sources(team).filter_map(|source| self.tiles.get((source, piece.tile))) {
                for row in piece.in_tile.clone() {
                    let line = &mut bytes[(corner.y + row as i32) as usize * columns..][..columns];
                    paint(line, corner.x, tile.explored[row], Visibility::Explored);
                    paint(line, corner.x, tile.shown.ground[row], Visibility::Visible);
                }
            }
        }
        Ok(bytes)
    }
}

/// Raises the bytes of `line` to `visibility` where `bits` are set, of which the lowest is at `start`.
fn paint(line: &mut [u8], start: i32, bits: u64, visibility: Visibility) {
    for bit in set_bits(bits) {
        if let Some(byte) = usize::try_from(start + bit as i32).ok().and_then(|column| line.get_mut(column)) {
            *byte |= visibility as u8;
        }
    }
}

fn check_size(size: [u32; 2]) -> Result<()> {
    if size.contains(&0) {
        return Err(Error::invalid(format!("the size is {size:?}, but must have at least one column and one row")));
    }
    if size.iter().any(|&side| side > MAX_FOG_SIDE) {
        let message = format!("the size is {size:?}, but the limit is {MAX_FOG_SIDE} columns and rows");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
