//! The ground as the fog sees it: walls on the borders between cells, and a height for each cell.
//!
//! A border is shut if the line between the two centres is, so a wall of any thickness hides and none grows fatter.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::FogDef;
use super::canvas::Window;
use super::tiles::{Plane, SIDE, within_tile};
use crate::base::math::HUGE;
use crate::base::memory::held;
use crate::exec::Executor;
use crate::terrain::Terrain;

struct Patch {
    /// A bit for each cell whose border toward +X is shut, and toward +Y.
    shut: [Plane; 2],
    /// Row by row, or none for flat ground.
    heights: Vec<f32>,
    /// The count of the terrain's edits that it is known to agree with.
    edits: u64,
}

/// A cache by tile.
#[derive(Default)]
pub struct Occluders {
    patches: BTreeMap<[i32; 2], Box<Patch>>,
    /// The tiles that were asked for, and must be measured.
    stale: Vec<([i32; 2], Box<Patch>)>,
}

/// The occluders of one window.
#[derive(Default)]
pub struct Surroundings {
    pub shut: [Vec<u64>; 2],
    /// For each row, whether any border in it is shut.
    pub has_walls: Vec<bool>,
    /// By [`Window::cell_index`], or none for flat ground.
    pub heights: Vec<f32>,
}

impl Patch {
    fn measure(&mut self, tile: [i32; 2], def: &FogDef, terrain: &Terrain) {
        let first = IVec2::from(tile) * SIDE;
        self.shut = [[0; SIDE as usize]; 2];
        if def.walls_hide && !terrain.is_open() {
            self.find_walls(first, SIDE, def, terrain);
        }
        self.heights.clear();
        if def.heights_hide && terrain.has_heights() {
            let cells = (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| first + IVec2::new(x, y)));
            self.heights.extend(cells.map(|cell| terrain.height(def.center_of(cell))));
        }
        self.edits = terrain.edits.count();
    }

    /// Passes over the edits that lie elsewhere. False if it must be measured again.
    fn catch_up(&mut self, tile: [i32; 2], def: &FogDef, terrain: &Terrain) -> bool {
        let first = IVec2::from(tile) * SIDE;
        let is_current = !terrain.edits.touch((def.center_of(first - 1), def.center_of(first + SIDE + 1)), self.edits);
        if is_current {
            self.edits = terrain.edits.count();
        }
        is_current
    }

    /// Halves the square of `side` cells until it is clear of walls, or is one cell.
    fn find_walls(&mut self, first: IVec2, side: i32, def: &FogDef, terrain: &Terrain) {
        let (sight, from) = (terrain.sight(), def.center_of(first));
        if side == 1 {
            for (plane, step) in self.shut.iter_mut().zip([IVec2::X, IVec2::Y]) {
                let is_shut = is_walled_off(terrain, from, def.center_of(first + step));
                plane[within_tile(first.y)] |= u64::from(is_shut) << within_tile(first.x);
            }
        } else if sight.may_touch((from - 1.0, def.center_of(first + side) + 1.0)) {
            for quarter in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
                self.find_walls(first + quarter * (side / 2), side / 2, def, terrain);
            }
        }
    }
}

/// The edge of the map hides nothing. A cliff hides by its height, so the line is put above any.
fn is_walled_off(terrain: &Terrain, from: Vec2, to: Vec2) -> bool {
    let sight = terrain.sight();
    sight.is_on_map(from) && sight.is_on_map(to) && terrain.hides(from.extend(HUGE), to.extend(HUGE), false)
}

impl Occluders {
    /// Makes sure that the tiles of all `windows` are there, and up to date.
    pub fn prepare(&mut self, windows: impl Iterator<Item = Window>, def: &FogDef, terrain: &Terrain, exec: &Executor) {
        for tile in windows.flat_map(Window::pieces).map(|piece| piece.tile) {
            let is_current = self.patches.get_mut(&tile).is_some_and(|patch| patch.catch_up(tile, def, terrain));
            let place_among_stale = || self.stale.binary_search_by_key(&tile, |known| known.0);
            if !is_current && let Err(place) = place_among_stale() {
                let blank = || Box::new(Patch { shut: [[0; SIDE as usize]; 2], heights: Vec::new(), edits: 0 });
                self.stale.insert(place, (tile, self.patches.remove(&tile).unwrap_or_else(blank)));
            }
        }
        if !self.stale.is_empty() {
            exec.parallel_for(self.stale.iter_mut(), |(tile, patch)| patch.measure(*tile, def, terrain));
            self.patches.extend(self.stale.drain(..));
        }
    }

    /// Copies those of a window that was [prepared](Self::prepare).
    pub fn copy(&self, window: Window, into: &mut Surroundings) {
        const WIDTH: usize = SIDE as usize;
        into.shut.iter_mut().for_each(|plane| plane.resize(window.words(), 0));
        for piece in window.pieces() {
            let (patch, [from, to]) = (&self.patches[&piece.tile], [piece.in_tile, piece.in_window]);
            for (plane, shut) in into.shut.iter_mut().zip(&patch.shut) {
                plane[to.clone()].copy_from_slice(&shut[from.clone()]);
            }
            into.heights.resize(if patch.heights.is_empty() { 0 } else { window.words() * WIDTH }, 0.0);
            if let Some(heights) = patch.heights.get(from.start * WIDTH..from.end * WIDTH) {
                into.heights[to.start * WIDTH..to.end * WIDTH].copy_from_slice(heights);
            }
        }
        into.has_walls.clear();
        into.has_walls.resize(window.rows(), false);
        for column in into.shut.iter().flat_map(|plane| plane.chunks(window.rows())) {
            into.has_walls.iter_mut().zip(column).for_each(|(any, &word)| *any |= word != 0);
        }
    }

    pub fn memory(&self) -> usize {
        self.patches.values().map(|patch| size_of::<Patch>() + held(&patch.heights)).sum()
    }
}

impl Surroundings {
    /// The cells of one word that are shut on all sides. It must not be in the window's first row.
    #[inline]
    pub fn solid(&self, window: Window, index: usize) -> u64 {
        let [along_x, along_y] = &self.shut;
        along_x[index] & along_y[index] & window.shifted_right(along_x, index) & along_y[index - 1]
    }

    pub fn memory(&self) -> usize {
        held(&self.shut[0]) + held(&self.shut[1]) + held(&self.has_walls) + held(&self.heights)
    }
}
