//! What the state machine of return to goal is told about an agent's post.

use glam::Vec2;

use super::returning::Surroundings;
use crate::agents::Activity;
use crate::base::math::{direction, length, max};
use crate::exec::Executor;
use crate::locomotion::Movers;
use crate::spatial::{Index, mask};

/// A post within this many of the agent's extents is near.
const NEIGHBOUR_RANGE: f32 = 10.0;
/// The most rings of points that a probe tries around a post.
const MOST_RINGS: u32 = 6;
/// The innermost ring has this many points, the next twice as many, and so on.
const POINTS_PER_RING: u32 = 8;

pub struct Post<'a, 'b> {
    pub row: usize,
    pub movers: &'a mut Movers<'b>,
    pub index: &'a mut Index,
}

impl Post<'_, '_> {
    fn has_room(&mut self, point: Vec2) -> bool {
        let (agents, own) = (&*self.movers.agents, self.movers.profile(self.row));
        let size = own.bounding_radius() * own.def.return_to_goal.space_probe_mult;
        let tree = self.index.current(agents, &Executor::default());
        let is_solid = |other: usize| {
            other != self.row
                && agents.body(other).activity != Activity::Dying
                && own.collides_with(agents.profile(other))
        };
        let mut is_taken = false;
        agents.each_building_near(self.movers.terrain, point, size, |other| {
            is_taken |= is_solid(other) && agents.gap_from(point, other).width < size;
        });
        let reach = size + agents.profiles().largest_unit_radius() + 1.0;
        let is_unit_in_the_way = |other: usize| {
            let (distance, profile) = (length(agents.body(other).position - point), agents.profile(other));
            !profile.is_building() && is_solid(other) && distance < size + profile.bounding_radius()
        };
        !is_taken && !tree.any_in_box(point - reach, point + reach, mask::EVERYBODY, is_unit_in_the_way)
    }
}

impl Surroundings for Post<'_, '_> {
    fn distance(&self) -> f32 {
        length(self.movers.walk(self.row).goal - self.movers.body(self.row).position)
    }

    fn is_near(&self) -> bool {
        self.distance() <= NEIGHBOUR_RANGE * self.movers.profile(self.row).extent
    }

    fn is_cut_off(&self) -> bool {
        let (aim, def) = (self.movers.aim(self.row), &self.movers.profile(self.row).def);
        let is_at_end =
            aim.way_from(self.movers.body(self.row).position) <= def.radius + def.return_to_goal.acceptance_radius;
        self.movers.walk(self.row).is_walking && aim.is_unreachable && is_at_end
    }

    fn is_occupied(&mut self, tolerance: f32) -> bool {
        let post = self.movers.walk(self.row).goal;
        // About a body's radius apart, so that no gap in which the agent fits with ease lies between them.
        let spacing = max(self.movers.profile(self.row).def.radius, tolerance / MOST_RINGS as f32);
        let rings = (tolerance / spacing).ceil() as u32;
        let mut around = (1..=rings).rev().flat_map(|ring| {
            let (count, distance) = (POINTS_PER_RING * ring, tolerance * ring as f32 / rings as f32);
            (0..count).map(move |point| post + direction(360.0 * point as f32 / count as f32) * distance)
        });
        !(self.has_room(post) || around.any(|point| self.has_room(point)))
    }

    fn draw(&mut self, low: f32, high: f32) -> f32 {
        self.movers.agents.draw(self.row, low, high)
    }
}
