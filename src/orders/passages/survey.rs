//! Finds the shape of a narrow passage from the walls around one point in it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{are_within, length, max, min};
use crate::terrain::shape::{Area, Line, NOWHERE, union};
use crate::terrain::space::Space;

/// The most points of a middle line. A passage with more bends is handled in parts.
const MOST_POINTS: usize = 24;
/// The most steps from the first point toward each mouth.
const MOST_STEPS: usize = 256;
/// Two walls face each other if the cosine between their normals is below this.
const FACING: f32 = -0.3;
/// The middle line may leave the middle by this part of the width.
const STRAIGHTNESS: f32 = 0.2;

/// A cut across a passage, from one wall to the other.
#[derive(Clone, Copy)]
pub struct Section {
    pub centre: Vec2,
    /// A unit vector along the passage.
    pub axis: Vec2,
    pub width: f32,
}

impl Section {
    /// The cut nearest to `point`, if there is one of at most the width `widest`.
    pub fn at(walls: &Space, point: Vec2, widest: f32) -> Option<Self> {
        let (distance, away) = nearest_wall(walls, point, widest, |_| true).filter(|wall| wall.0 > 0.0)?;
        let (far_distance, far_away) = nearest_wall(walls, point, widest, |other| other.dot(away) < FACING)?;
        let cut = Line::new(point - away * distance, point - far_away * far_distance);
        let section = Self { centre: cut.at(0.5 * cut.length), axis: cut.direction.perp(), width: cut.length };
        (cut.length <= widest).then_some(section)
    }

    /// The cuts that follow this one along its axis, until the walls part.
    fn onward(self, walls: &Space, widest: f32, step: f32) -> impl Iterator<Item = Self> {
        let next = move |last: &Self| {
            // Past a mouth, the nearest cut is still the one between its corners.
            let is_farther = |next: &Self| (next.centre - last.centre).dot(last.axis) > 0.2 * step;
            let next = Self::at(walls, last.centre + last.axis * step, widest).filter(is_farther)?;
            let axis = if next.axis.dot(last.axis) < 0.0 { -next.axis } else { next.axis };
            walls.is_clear(last.centre, next.centre, 0.0).then_some(Self { axis, ..next })
        };
        std::iter::successors(Some(self), next).take(MOST_STEPS)
    }
}

/// The distance from the nearest wall whose normal `counts`, and that normal.
fn nearest_wall(walls: &Space, point: Vec2, reach: f32, counts: impl Fn(Vec2) -> bool) -> Option<(f32, Vec2)> {
    // Walls come in no fixed order, so ties go by the normal.
    let key = |(distance, away): (f32, Vec2)| (distance, away.x.to_bits(), away.y.to_bits());
    let mut nearest = None;
    walls.any_near(&Line::new(point, point), reach, |shape| {
        let wall = shape.separation(point);
        if wall.0 < reach && counts(wall.1) && nearest.is_none_or(|nearest| key(wall) < key(nearest)) {
            nearest = Some(wall);
        }
        false
    });
    nearest
}

/// Where a point lies in relation to a passage.
#[derive(Clone, Copy)]
pub enum Spot {
    /// So far from mouth 0, where the passage runs toward mouth 1 along `axis`.
    Inside { along: f32, axis: Vec2 },
    /// In the open, so far from the nearer mouth.
    Outside { side: usize, distance: f32 },
}

/// A passage, as its middle line from mouth 0 to mouth 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    points: [Vec2; MOST_POINTS],
    count: u32,
    /// At its widest.
    pub width: f32,
}

impl Outline {
    /// Follows the walls both ways from `first`, in steps of an agent's `radius`. Mouth 1 lies along its axis.
    pub fn survey(walls: &Space, first: Section, widest: f32, radius: f32) -> Self {
        let mut outline = Self { width: first.width, ..Self::default() };
        let step = max(radius, 0.4 * first.width);
        outline.points[0] = first.centre;
        outline.count = 1;
        outline.extend(Section { axis: -first.axis, ..first }.onward(walls, widest, step), MOST_POINTS / 2, radius);
        outline.points[..outline.count as usize].reverse();
        outline.extend(first.onward(walls, widest, step), MOST_POINTS, radius);
        outline
    }

    /// Adds the bends among `sections`, and a mouth that lies `margin` past the last, up to `most` points in all.
    fn extend(&mut self, sections: impl Iterator<Item = Section>, most: usize, margin: f32) {
        let mut stretch: Option<(Line, Section)> = None;
        for section in sections {
            let bend = self.points[self.count as usize - 1];
            let mut line = stretch.map_or(Line::new(bend, bend + section.axis), |(line, _)| line);
            let is_off = line.direction.perp_dot(section.centre - bend).abs() > STRAIGHTNESS * section.width;
            if is_off && self.count as usize + 2 > most {
                break;
            } else if is_off {
                self.push(section.centre);
                line = Line::new(section.centre, section.centre + section.axis);
            }
            self.width = max(self.width, section.width);
            stretch = Some((line, section));
        }
        stretch.into_iter().for_each(|(_, last)| self.push(last.centre + last.axis * margin));
    }

    fn push(&mut self, point: Vec2) {
        self.points[self.count as usize] = point;
        self.count += 1;
    }

    fn points(&self) -> &[Vec2] {
        &self.points[..self.count as usize]
    }

    fn legs(&self) -> impl Iterator<Item = Line> + '_ {
        self.points().windows(2).map(|ends| Line::new(ends[0], ends[1]))
    }

    pub fn length(&self) -> f32 {
        self.legs().map(|leg| leg.length).sum()
    }

    pub fn bounds(&self) -> Area {
        self.points().iter().fold(NOWHERE, |area, &point| union(area, (point, point)))
    }

    pub fn mouth(&self, side: usize) -> Vec2 {
        self.points()[side * (self.points().len() - 1)]
    }

    /// The direction that leads out of a mouth.
    pub fn outward(&self, side: usize) -> Vec2 {
        let inner = if side == 0 { 1 } else { self.points().len() - 2 };
        Line::new(self.points()[inner], self.mouth(side)).direction
    }

    pub fn locate(&self, point: Vec2) -> Spot {
        let (mut nearest, mut along, mut axis, mut total) = (f32::MAX, 0.0, Vec2::X, 0.0);
        for leg in self.legs() {
            let (on_leg, distance) = project(point, &leg);
            if distance < nearest {
                nearest = distance;
                along = total + on_leg;
                axis = leg.direction;
            }
            total += leg.length;
        }
        if nearest <= (0.5 + STRAIGHTNESS) * self.width && 0.0 < along && along < total {
            return Spot::Inside { along, axis };
        }
        let distances = [0, 1].map(|side| length(point - self.mouth(side)));
        let side = usize::from(distances[1] < distances[0]);
        Spot::Outside { side, distance: distances[side] }
    }

    /// Whether one that was read from a file is safe to use.
    pub fn is_valid(&self) -> bool {
        let is_in_world = are_within(&self.points, 2.0 * MAX_COORDINATE);
        is_in_world && (2..=MOST_POINTS).contains(&(self.count as usize)) && (0.0..MAX_COORDINATE).contains(&self.width)
    }

    /// What the hash covers.
    pub fn words(&self) -> impl Iterator<Item = u32> {
        let points = self.points.into_iter().flat_map(|point| point.to_array().map(f32::to_bits));
        points.chain([self.count, self.width.to_bits()])
    }
}

/// How far along `line` its nearest point to `point` lies, and how far that is from `point`.
pub fn project(point: Vec2, line: &Line) -> (f32, f32) {
    let along = min(max((point - line.from).dot(line.direction), 0.0), line.length);
    (along, length(point - line.at(along)))
}
