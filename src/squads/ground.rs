//! The walls, as a whole squad meets them.

use glam::Vec2;

use super::Squad;
use crate::agents::Agents;
use crate::base::math::{max, min};
use crate::pathfinding::Navigation;
use crate::terrain::shape::Line;
use crate::terrain::space::Space;
use crate::terrain::{MoveFilter, Terrain};

/// Room is measured with a disc of this part of a body's radius, since a route may graze a wall.
const PROBE: f32 = 0.75;

/// What a squad's route must suit.
#[derive(Clone, Copy)]
pub struct Footing {
    /// Of its largest member.
    pub radius: f32,
    /// Of its first member that walks, or `None` if all fly.
    filter: Option<MoveFilter>,
}

impl Footing {
    pub fn of(squad: &Squad, agents: &Agents) -> Self {
        let walker = squad.first_walker(agents);
        Self { radius: squad.status.outline.radius, filter: walker.map(|row| agents.move_filter(row)) }
    }

    /// `None` where no wall can stop the squad.
    pub fn walls(self, terrain: &Terrain) -> Option<Walls<'_>> {
        let filter = self.filter.filter(|_| !terrain.is_open())?;
        Some(Walls { space: terrain.space_for(filter), radius: self.radius })
    }

    /// Whether the squad can walk from one point to the other.
    pub fn can_reach(self, from: Vec2, to: Vec2, navigation: &mut Navigation) -> bool {
        self.filter.is_none_or(|filter| navigation.reachable(from, to, self.radius, filter))
    }

    /// The corners of the way for a disc of `radius`. The last is `to` only if that can be reached.
    pub fn find_path(self, from: Vec2, to: Vec2, radius: f32, navigation: &mut Navigation) -> Vec<Vec2> {
        navigation.find_path(from, to, radius, self.filter.unwrap_or_default())
    }
}

pub struct Walls<'a> {
    pub space: Space<'a>,
    pub radius: f32,
}

impl Walls<'_> {
    /// Whether no body within `reach` of `point` can touch a wall. It is quick, and may say no when none can.
    #[inline]
    pub fn are_far(&self, point: Vec2, reach: f32) -> bool {
        let corner = Vec2::splat(reach + self.radius);
        self.space.clearance(point) > corner.x || !self.space.may_touch((point - corner, point + corner))
    }

    /// `point`, or if a body would cut a corner there, the nearest one where it does not.
    pub fn off_walls(&self, point: Vec2) -> Vec2 {
        let is_free = self.are_far(point, 0.0) || self.space.is_free(point, self.radius);
        if is_free { point } else { self.space.nudge(point, self.radius).unwrap_or(point) }
    }

    /// How far a body can go from `point` in a unit `direction`, up to `most`.
    pub fn room(&self, point: Vec2, direction: Vec2, most: f32) -> f32 {
        let margin = (1.0 - PROBE) * self.radius;
        let line = Line::new(point, point + direction * (most + 2.0 * margin));
        min(max(self.space.room(&line, PROBE * self.radius) - margin, 0.0), most)
    }

    /// `place`, or where a wall stops a body on the way there from the `middle` of its rank.
    pub fn fit(&self, middle: Vec2, place: Vec2, radius: f32) -> Vec2 {
        if self.space.is_clear(middle, place, radius) {
            return place;
        }
        if self.space.is_free(middle, radius) {
            let line = Line::new(middle, place);
            return line.at(self.space.room(&line, radius));
        }
        self.space.nudge(place, radius).unwrap_or(place)
    }
}
