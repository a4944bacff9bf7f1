//! Draws what a fight adds: the fallen, projectiles and the fog.

use glam::UVec2;
use phalanx::limits::MAX_COORDINATE;
use phalanx::{Team, Vec2, Visibility, World};

use super::canvas::Canvas;
use super::colours::{self, BEYOND, Rgb, WHITE, mix};
use super::view::{Rect, View};

/// Fog cells along each side that a frame keeps. Beyond them, all is drawn as hidden.
const MAX_FOG_SIDE: f32 = 1024.0;

/// Where an agent died.
pub struct Fallen {
    pub position: Vec2,
    pub radius: f32,
    pub team: Team,
}

/// A projectile, as the way that it flew in the last step.
pub struct Streak {
    ends: [Vec2; 2],
    colour: Rgb,
}

/// One team's fog.
pub struct Veil {
    corner: Vec2,
    cell_size: f32,
    size: UVec2,
    cells: Vec<u8>,
}

pub fn streaks(world: &World) -> Vec<Streak> {
    let projectiles = world.projectiles().into_iter();
    let streaks = projectiles.map(|it| Streak {
        ends: [it.previous_position.truncate(), it.position.truncate()],
        colour: mix(colours::of_team(it.team), WHITE, 0.7),
    });
    streaks.collect()
}

pub fn draw_fallen(canvas: &mut Canvas, view: &View, fallen: &[Fallen]) {
    for &Fallen { position, radius, team } in fallen {
        let (center, arm) = (view.to_pixel(position), (0.7 * radius * view.scale).max(0.5));
        for diagonal in [Vec2::new(arm, arm), Vec2::new(arm, -arm)] {
            canvas.line(center - diagonal, center + diagonal, 1.0, (mix(colours::of_team(team), BEYOND, 0.55), 0.7));
        }
    }
}

pub fn draw_streaks(canvas: &mut Canvas, view: &View, streaks: &[Streak]) {
    for &Streak { ends: [from, to], colour } in streaks {
        canvas.line(view.to_pixel(from), view.to_pixel(to), 1.0, (colour, 0.9));
    }
}

impl Veil {
    /// The fog about the middle of `area`, if the world has any.
    pub fn capture(world: &World, team: Team, area: Rect) -> Option<Self> {
        let cell_size = world.fog()?.cell_size;
        let cells = ((area.high - area.low) / cell_size + 2.0).min(Vec2::splat(MAX_FOG_SIDE));
        let low = (area.low.midpoint(area.high) - 0.5 * cells * cell_size).max(Vec2::splat(cell_size - MAX_COORDINATE));
        let (corner, size) = ((low / cell_size).floor() * cell_size, cells.as_uvec2());
        let cells = world.fog_texture(team, corner + 0.5 * cell_size, size.to_array()).ok()?;
        Some(Self { corner, cell_size, size, cells })
    }

    fn visibility(&self, point: Vec2) -> u8 {
        let place = (point - self.corner) / self.cell_size;
        let cell = place.as_uvec2();
        let is_inside = place.min_element() >= 0.0 && cell.cmplt(self.size).all();
        if is_inside { self.cells[(cell.y * self.size.x + cell.x) as usize] } else { Visibility::Hidden as u8 }
    }

    /// Darkens what the team does not see, but leaves it faintly there for whoever looks at the picture.
    pub fn draw(&self, canvas: &mut Canvas, view: &View) {
        let width = canvas.size.x as usize;
        for (index, pixel) in canvas.pixels.iter_mut().enumerate() {
            let center = Vec2::new((index % width) as f32, (index / width) as f32) + 0.5;
            let darkness = 1.0 - f32::from(self.visibility(view.to_world(center))) / 255.0;
            *pixel = mix(*pixel, [0, 0, 0], 0.7 * darkness);
        }
    }
}
