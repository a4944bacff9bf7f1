//! Draws the map and the obstacles, from the commands that made them.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2, Vec2};
use phalanx::{CellPatch, Command, MapDef};

use super::canvas::Canvas;
use super::colours::{BARRIER, BEYOND, GROUND, HIGH_GROUND, RESTRICTED, ROUGH, Rgb, VERY_ROUGH, WALL, WHITE, mix};
use super::view::{Rect, View};

/// Lines on the ground give the scale. They are a power of ten of cm apart, and at least this many pixels.
const GRID_PIXELS: f32 = 24.0;

#[derive(Default)]
pub struct Ground {
    pub map: Option<MapDef>,
    pub obstacles: BTreeMap<u64, (Vec<Vec2>, Rgb)>,
}

/// The rectangle of the last map that `commands` set.
pub fn map_extent(commands: &[Command]) -> Option<Rect> {
    let map =
        commands.iter().rev().find_map(|c| if let Command::SetMap(map) = c { Some(map) } else { None })?.as_ref()?;
    Some(Rect { low: map.origin, high: map.origin + UVec2::from(map.size).as_vec2() * map.cell_size })
}

pub fn obstacle_corners(commands: &[Command]) -> impl Iterator<Item = Vec2> {
    let polygons = commands.iter().filter_map(|command| match command {
        Command::AddObstacle { polygon, .. } | Command::AddObstacleWith { polygon, .. } => Some(polygon),
        _ => None,
    });
    polygons.flatten().copied()
}

impl Ground {
    pub fn depends_on(command: &Command) -> bool {
        use Command::{AddObstacle, AddObstacleWith, PatchCells, RemoveObstacle, SetMap};
        matches!(
            command,
            SetMap(_) | PatchCells(_) | AddObstacle { .. } | AddObstacleWith { .. } | RemoveObstacle { .. }
        )
    }

    /// `commands` must be ones that a world accepted.
    pub fn updated(mut self, commands: &[Command]) -> Self {
        for command in commands {
            match command {
                Command::SetMap(map) => self.map.clone_from(map),
                Command::PatchCells(patch) => self.map.iter_mut().for_each(|map| {
                    paste(&mut map.costs, map.size, 1, patch, &patch.costs);
                    paste(&mut map.heights, map.size, 0.0, patch, &patch.heights);
                    paste(&mut map.surfaces, map.size, 0, patch, &patch.surfaces);
                }),
                Command::AddObstacle { id, polygon } => _ = self.obstacles.insert(*id, (polygon.clone(), WALL)),
                Command::AddObstacleWith { id, polygon, .. } => {
                    self.obstacles.insert(*id, (polygon.clone(), BARRIER));
                }
                Command::RemoveObstacle { id } => _ = self.obstacles.remove(id),
                _ => {}
            }
        }
        self
    }

    /// The map as rows of RGBA, with `detail` texels along each side of a cell. Alpha marks the walls.
    pub fn texels(&self, detail: u32) -> Vec<u8> {
        let Some(cells) = self.map.as_ref().map(Cells::new) else { return Vec::new() };
        let size = cells.size.as_uvec2() * detail;
        let texel = |place: UVec2| {
            let at = (place.as_vec2() + 0.5) / detail as f32;
            let [red, green, blue] = cells.open_colour(at);
            [red, green, blue, if cells.is_wall(at.as_ivec2()) { u8::MAX } else { 0 }]
        };
        (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).flat_map(texel).collect()
    }

    pub fn draw(&self, view: &View) -> Canvas {
        let cells = self.map.as_ref().map(Cells::new);
        let pitch = 10f32.powf((GRID_PIXELS / view.scale).log10().ceil());
        let mut canvas = Canvas::from_fn(view.size, |pixel| {
            let point = view.to_world(pixel);
            let on_line = (point.rem_euclid(Vec2::splat(pitch)) * view.scale).min_element() < 1.0;
            let lined = |colour| if on_line { mix(colour, WHITE, 0.025) } else { colour };
            cells.as_ref().map_or(lined(GROUND), |cells| cells.colour(point, 1.0 / view.scale, lined))
        });
        for (polygon, colour) in self.obstacles.values() {
            let corners: Vec<Vec2> = polygon.iter().map(|&corner| view.to_pixel(corner)).collect();
            canvas.polygon(&corners, (*colour, 1.0));
        }
        canvas
    }
}

/// Writes `values` over the patch's rectangle. Empty `cells` stand for `blank` everywhere.
fn paste<T: Copy>(cells: &mut Vec<T>, [width, height]: [u32; 2], blank: T, patch: &CellPatch, values: &[T]) {
    for (y, row) in (patch.corner[1]..).zip(values.chunks(patch.size[0] as usize)) {
        cells.resize((width * height) as usize, blank);
        cells[(y * width + patch.corner[0]) as usize..][..row.len()].copy_from_slice(row);
    }
}

struct Cells<'a> {
    map: &'a MapDef,
    size: IVec2,
    /// The most that neighbouring heights differ on walkable ground.
    rise: f32,
    lowest: f32,
    highest: f32,
}

impl<'a> Cells<'a> {
    fn new(map: &'a MapDef) -> Self {
        let heights = || map.heights.iter().copied();
        Self {
            map,
            size: UVec2::from(map.size).as_ivec2(),
            rise: map.cell_size * map.max_slope.to_radians().tan().abs() * 1.0001,
            lowest: heights().reduce(f32::min).unwrap_or(0.0),
            highest: heights().reduce(f32::max).unwrap_or(0.0),
        }
    }

    /// The colour of a pixel that is `width` cm wide, with `lined` applied to open ground.
    fn colour(&self, point: Vec2, width: f32, lined: impl Fn(Rgb) -> Rgb) -> Rgb {
        let at = (point - self.map.origin) / self.map.cell_size;
        if at.min_element() < 0.0 || at.cmpgt(self.size.as_vec2()).any() {
            return BEYOND;
        }
        let quarter = 0.25 * width / self.map.cell_size;
        let samples = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].map(|to| at + Vec2::from(to) * quarter);
        let walls = samples.iter().filter(|at| self.is_wall(at.as_ivec2())).count();
        mix(lined(self.open_colour(at)), WALL, walls as f32 / 4.0)
    }

    fn open_colour(&self, at: Vec2) -> Rgb {
        if self.is_barrier(at.as_ivec2()) {
            return BARRIER;
        }
        let around = Self::around(at);
        let mut colour = GROUND;
        // Sharpening the blurred share of costly cells gives their outline round corners.
        for (costs, tint) in [(2..=5, ROUGH), (6..=u8::MAX, VERY_ROUGH)] {
            let share: f32 = around.iter().filter(|(cell, _)| costs.contains(&self.cost(*cell))).map(|tap| tap.1).sum();
            colour = mix(colour, tint, 0.5 + 4.0 * (share - 0.5));
        }
        let surface = self.surface(at.as_ivec2());
        if let Some(def) = self.map.surface_types.get(surface) {
            colour = mix(colour, VERY_ROUGH, 1.0 - def.speed);
            // The first surface is the ordinary one, even if some may not enter it.
            colour = mix(colour, RESTRICTED, if surface > 0 && def.open_to != u16::MAX { 0.6 } else { 0.0 });
        }
        if self.highest <= self.lowest {
            return colour;
        }
        // Higher ground is paler, and slopes are lit from the top left.
        let height = |shift| around.iter().map(|&(cell, weight)| weight * self.height(cell + shift)).sum::<f32>();
        let altitude = (height(0) - self.lowest) / (self.highest - self.lowest);
        let light = (height(2) - height(-2)) / (4.0 * self.map.cell_size);
        let tone = 0.5 * altitude + 0.6 * light.clamp(-0.6, 0.6);
        if tone > 0.0 { mix(colour, HIGH_GROUND, tone) } else { mix(colour, BEYOND, -tone) }
    }

    /// The nine cells about a point, with the weights of a quadratic B-spline.
    fn around(at: Vec2) -> [(IVec2, f32); 9] {
        let t = at.fract();
        let weights = [(1.0 - t) * (1.0 - t) / 2.0, 0.5 + t * (1.0 - t), t * t / 2.0];
        std::array::from_fn(|tap| {
            let (x, y) = (tap % 3, tap / 3);
            (at.as_ivec2() + IVec2::new(x as i32, y as i32) - 1, weights[x].x * weights[y].y)
        })
    }

    fn is_wall(&self, cell: IVec2) -> bool {
        let step = |by: IVec2| (self.height(cell + by) - self.height(cell)).abs();
        let rise = || Vec2::from(IVec2::AXES.map(|axis| step(axis).max(step(-axis)))).length();
        (self.cost(cell) == 0 || !self.map.heights.is_empty() && rise() > self.rise) && !self.is_barrier(cell)
    }

    /// Such as a moat, which blocks feet only.
    fn is_barrier(&self, cell: IVec2) -> bool {
        self.cost(cell) == 0 && self.map.surface_types.get(self.surface(cell)).is_some_and(|def| def.see_through)
    }

    fn surface(&self, cell: IVec2) -> usize {
        self.map.surfaces.get(self.index(cell)).map_or(0, |&surface| usize::from(surface))
    }

    fn cost(&self, cell: IVec2) -> u8 {
        self.map.costs.get(self.index(cell)).copied().unwrap_or(1)
    }

    fn height(&self, cell: IVec2) -> f32 {
        self.map.heights.get(self.index(cell)).copied().unwrap_or(0.0)
    }

    fn index(&self, cell: IVec2) -> usize {
        let cell = cell.clamp(IVec2::ZERO, self.size - 1);
        (cell.y * self.size.x + cell.x) as usize
    }
}
