//! Draws agents, their goals and their trails.

use phalanx::{Activity, AgentDef, AgentState, Vec2};

use super::canvas::Canvas;
use super::colours::{self, BEYOND, Rgb, WALL, WHITE, mix};
use super::view::View;

/// Radii in pixels: the least that is drawn, and the least that has room for a facing.
const MIN_RADIUS: f32 = 0.7;
const DETAILED_RADIUS: f32 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    Goal(Vec2),
    Slot(Vec2),
}

/// An agent, as far as a picture shows it.
pub struct Figure {
    number: u32,
    position: Vec2,
    /// The half axes of its avoidance ellipse.
    axes: Vec2,
    /// The corners of a building.
    corners: Box<[Vec2]>,
    yaw: f32,
    mark: Option<Mark>,
    colour: Rgb,
    dying: bool,
    flying: bool,
    teleported: bool,
}

impl Figure {
    pub fn new(number: usize, agent: &AgentState, def: &AgentDef, mark: Option<Mark>) -> Self {
        let footprint = if def.is_building() { &def.footprint[..] } else { &[] };
        let facing = Vec2::from_angle(agent.yaw.to_radians());
        Self {
            number: number as u32,
            position: agent.position.truncate(),
            axes: def.avoidance.max(Vec2::splat(agent.radius)),
            corners: footprint.iter().map(|&at| agent.position.truncate() + facing.rotate(at)).collect(),
            yaw: agent.yaw,
            mark,
            colour: colours::of_team(agent.team),
            dying: agent.activity == Activity::Dying,
            flying: def.flying,
            teleported: agent.teleported,
        }
    }

    /// Points that a view must hold to show it.
    pub fn extent(&self) -> impl Iterator<Item = Vec2> {
        let (reach, mark) = (self.axes.max_element(), self.mark.map(|(Mark::Goal(at) | Mark::Slot(at))| at));
        [self.position - reach, self.position + reach].into_iter().chain(mark).chain(self.corners.iter().copied())
    }

    fn draw(&self, canvas: &mut Canvas, view: &View) {
        let (center, axes) = (view.to_pixel(self.position), (self.axes * view.scale).max(Vec2::splat(MIN_RADIUS)));
        let (facing, opacity) = (Vec2::from_angle(self.yaw.to_radians()), if self.dying { 0.3 } else { 1.0 });
        if !self.corners.is_empty() {
            let corners: Vec<_> = self.corners.iter().map(|&corner| view.to_pixel(corner)).collect();
            return canvas.polygon(&corners, (mix(self.colour, WALL, 0.5), opacity));
        }
        if self.flying {
            canvas.ellipse(center + axes.min_element() * 0.8, axes, facing, (BEYOND, 0.5));
        }
        // Large and long agents are paler, to stand out from the soldiers of their team.
        let colour = mix(self.colour, WHITE, (self.axes.max_element() / 60.0 - 1.0).clamp(0.0, 0.4));
        canvas.ellipse(center, axes, facing, (colour, opacity));
        if axes.min_element() >= DETAILED_RADIUS {
            let (tip, wing) = (center + facing * axes.x * 0.6, facing.perp() * axes.y * 0.45);
            for side in [wing, -wing] {
                let tail = tip - facing * axes.y * 0.55 + side;
                canvas.line(tail, tip, axes.y * 0.24, (mix(self.colour, BEYOND, 0.75), opacity));
            }
        }
    }
}

pub fn draw(canvas: &mut Canvas, view: &View, figures: &[Figure]) {
    for sharing in figures.chunk_by(|a, b| a.mark == b.mark) {
        draw_mark(canvas, view, &sharing[0], sharing.len() > 1);
    }
    let layer = |figure: &Figure| if figure.dying { 0 } else { 1 + u8::from(figure.flying) };
    for level in 0..3 {
        figures.iter().filter(|figure| layer(figure) == level).for_each(|figure| figure.draw(canvas, view));
    }
}

fn draw_mark(canvas: &mut Canvas, view: &View, figure: &Figure, shared: bool) {
    let radius = figure.axes.min_element() * view.scale;
    match figure.mark {
        Some(Mark::Slot(slot)) if radius >= DETAILED_RADIUS => {
            canvas.ring(view.to_pixel(slot), radius * 1.25, 1.0, (figure.colour, 0.35));
        }
        Some(Mark::Goal(goal)) if shared || radius >= DETAILED_RADIUS => {
            let (center, arm) = (view.to_pixel(goal), if shared { radius.max(5.0) } else { radius * 0.45 });
            let (width, opacity) = if shared { (2.0, 1.0) } else { (1.0, 0.5) };
            for diagonal in [Vec2::new(arm, arm), Vec2::new(arm, -arm)] {
                canvas.line(center - diagonal, center + diagonal, width, (figure.colour, opacity));
            }
        }
        Some(Mark::Goal(at) | Mark::Slot(at)) => {
            let axes = Vec2::splat(MIN_RADIUS.max(radius * 0.5));
            canvas.ellipse(view.to_pixel(at), axes, Vec2::X, (figure.colour, 0.3));
        }
        None => {}
    }
}

pub fn draw_trails<'a>(canvas: &mut Canvas, view: &View, frames: impl Iterator<Item = &'a [Figure]> + Clone) {
    // They go on a copy first, so that they stay faint however many cross.
    let mut trails = canvas.clone();
    let agents = frames.clone().map(<[Figure]>::len).max().unwrap_or(0);
    let opacity = (12.0 / (agents as f32).sqrt()).clamp(0.04, 0.9);
    for (before, after) in frames.clone().zip(frames.skip(1)) {
        let mut before = before.iter().peekable();
        for figure in after {
            while before.next_if(|old| old.number < figure.number).is_some() {}
            let Some(old) = before.next_if(|old| old.number == figure.number) else { continue };
            if old.position != figure.position && !figure.teleported {
                trails.line(view.to_pixel(old.position), view.to_pixel(figure.position), 1.0, (figure.colour, opacity));
            }
        }
    }
    canvas.blend(&trails, 0.22);
}
