//! A chaser makes for the nearest point of a building. Where that is shut off, as the inside of a gate is from behind the
//! castle, it tries the sides one by one and lets its route tell which of them is open to it.

use glam::Vec2;

use super::approach::Quarry;
use super::places::Reason;
use super::{Chaser, Stance};
use crate::base::math::length;
use crate::locomotion::Deference;

/// It heads for a point so many radii before the middle of a side.
const STANDOFF: f32 = 1.25;
/// Seconds for which it may be held up while that point is out of sight. Once it stands, it has to find the side anew.
const PATIENCE: f32 = 3.0;

impl Chaser<'_> {
    /// Sets off for the next side of its target. False if that is no building, or has no more sides to try.
    pub fn try_next_side(&mut self) -> bool {
        let Some(place) = self.next_side() else { return false };
        self.chase.take(Stance::Circling, 0);
        self.chase.place = place;
        self.mover.walk_to(place, self.mover.profile.def.chase.speed_mult, 0.0);
        true
    }

    fn next_side(&self) -> Option<Vec2> {
        let (agents, radius) = (self.situation.agents, self.mover.profile.def.radius);
        let (target, walls) = (agents.living_row(self.chase.target)?, self.situation.walls(self.row)?);
        let mut places = agents.profile(target).before_sides(agents.body(target), STANDOFF * radius);
        if self.chase.stance == Stance::Circling {
            places.find(|&place| place == self.chase.place)?;
        }
        places.find(|&place| walls.is_free(place, radius))
    }

    /// One tick on the way to the side that it tries.
    #[inline(never)]
    pub fn circle(&mut self, quarry: Quarry) {
        let (situation, place) = (self.situation, self.chase.place);
        let (position, radius) = (self.mover.body.position, self.mover.profile.def.radius);
        let has_other_target = situation.agents.gap_from(place, quarry.row).width.abs() > 2.0 * STANDOFF * radius;
        let is_in_sight = || situation.walls(self.row).is_none_or(|walls| walls.is_clear(position, place, 0.0));
        if has_other_target || length(place - position) < radius || !self.mover.walk().is_walking {
            self.chase.take(Stance::Closing, 0);
        } else if self.mover.aim(situation.terrain).is_unreachable {
            self.give_up_unreachable();
        } else if self.is_held_up() && (is_in_sight() || self.is_held_up_for(PATIENCE)) {
            self.ask(Reason::IsHeldUp, quarry);
        } else {
            self.mover.defer(Deference::ToFlankers);
        }
    }
}
