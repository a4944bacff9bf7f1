//! How far a squad must leave its route to get past what stands on it.

use glam::Vec2;

use super::footprint::Footprint;
use super::ground::Walls;
use crate::base::math::{max, min};

/// The most that one squad goes round at once.
const MOST_OBSTACLES: usize = 8;

pub struct Obstacles<'a> {
    own: &'a Footprint,
    /// How far aside of its route the squad is now.
    shift: f32,
    /// For each, the shifts between which the squad would hit it.
    spans: [[f32; 2]; MOST_OBSTACLES],
    count: usize,
    /// The way until it meets the first.
    nearest: Option<f32>,
}

impl<'a> Obstacles<'a> {
    /// `shift` is from the route to the squad's centre.
    pub fn new(own: &'a Footprint, shift: Vec2) -> Self {
        Self { own, shift: own.heading.perp_dot(shift), spans: Default::default(), count: 0, nearest: None }
    }

    /// Adds one that stands or comes head-on. False if the squad's way ends before it would be past.
    pub fn add(&mut self, other: &Footprint) -> bool {
        let (own, offset) = (self.own, other.centre - self.own.centre);
        let (ahead, length) = (offset.dot(own.heading), own.touch(other, own.heading));
        let is_oncoming = other.heading != Vec2::ZERO;
        let berth = own.berth(other);
        let (aside, width) = (own.heading.perp_dot(offset), own.touch(other, own.heading.perp()) + berth);
        let ends_beyond =
            if is_oncoming { ahead - length < own.way_left + other.way_left } else { ahead + length < own.way_left };
        let is_near = ahead > -length && ahead - length < 2.0 * (width + berth) + own.speed;
        if ends_beyond && is_near && (aside + self.shift).abs() < 4.0 * width {
            self.keep_from(other.centre, width);
            if aside.abs() < 0.95 * width {
                self.nearest = Some(min(self.nearest.unwrap_or(f32::MAX), ahead - length));
            }
        }
        ends_beyond
    }

    /// Keeps the squad's centre `width` cm to one side of `point`.
    pub fn keep_from(&mut self, point: Vec2, width: f32) {
        let middle = self.own.heading.perp_dot(point - self.own.centre) + self.shift;
        if self.count < MOST_OBSTACLES {
            self.spans[self.count] = [middle - width, middle + width];
            self.count += 1;
        }
    }

    /// The least shift toward one `side`, 0 or 1, that clears them all.
    fn clearing(&self, side: usize) -> f32 {
        let spans = &self.spans[..self.count];
        let pass =
            |shift: f32| spans.iter().find(|span| span[0] < shift && shift < span[1]).map_or(shift, |it| it[side]);
        (0..self.count).fold(0.0, |shift, _| pass(shift))
    }

    /// The nearest shift that takes the squad past them all, and the pace at which it is aside in time. `None` if it
    /// needs none, or if the walls leave no room there for so much `onward` way.
    pub fn way_round(&self, walls: Option<&Walls>, onward: f32) -> Option<(Vec2, f32)> {
        let (own, shift) = (self.own, self.shift);
        let mut sides = [0, 1].map(|side| self.clearing(side));
        // Two that meet squarely both take the first side, which puts them apart.
        if (sides[1] - shift).abs() + 1.0 < (sides[0] - shift).abs() {
            sides.reverse();
        }
        let has_room = |&wanted: &f32| {
            let beside = own.centre + own.heading.perp() * (wanted - shift);
            walls.is_none_or(|Walls { space, radius }| {
                space.is_clear(own.centre, beside, *radius)
                    && space.is_clear(beside, beside + own.heading * onward, own.half.y)
            })
        };
        let wanted = sides.into_iter().filter(|&wanted| wanted != 0.0).find(has_room)?;
        let in_time = self.nearest.map_or(1.0, |way| way / (2.0 * (wanted - shift).abs() + 1.0));
        Some((own.heading.perp() * wanted, max(in_time, 0.3)))
    }
}
