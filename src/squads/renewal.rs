//! What becomes of a squad's route when the terrain changes.

use glam::Vec2;

use super::ground::Footing;
use super::planning::ROUTE_WORK;
use super::squad::Squad;
use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::math::length;
use crate::combat::GateFinder;
use crate::pathfinding::Navigation;
use crate::terrain::Terrain;

/// Seconds for which a route is kept after the terrain has changed.
const ROUTE_LIFE: u32 = 2;
/// Within so many times its reach of the end, a squad keeps a route that is as good as a new one.
const LAST_STRETCH: f32 = 2.0;
/// So many members are asked whether they can still get to their squad.
const SAMPLE: usize = 5;

impl Squad {
    pub(super) fn is_route_stale(&self, terrain: u64, clock: Clock) -> bool {
        let origin = self.route.origin;
        self.status.leg.is_some() && origin.terrain != terrain && clock.since(origin.tick) >= ROUTE_LIFE * clock.rate
    }

    /// Asks for a new route in place of a stale one, unless that will do for the last stretch. Near a wall each new one
    /// would make room at its end anew, and the squad would go to and fro for ever. Gives the work that it took.
    pub(super) fn review_route(
        &mut self,
        agents: &Agents,
        navigation: &mut Navigation,
        gates: &mut GateFinder,
        clock: Clock,
    ) -> u32 {
        let reach = self.full_outline().reach() + self.status.outline.pitch;
        let Some(leg) = self.status.leg.filter(|_| self.way_left() < LAST_STRETCH * reach) else {
            self.status.needs.route = true;
            return 0;
        };
        let path = self.find_path(leg.goal, agents, navigation, gates);
        let old_end = self.route.bends.last().map_or(self.status.frame.centre, |bend| bend.at);
        let will_do = path.is_unreachable == self.route.origin.is_unreachable
            && path.points.last().is_some_and(|&end| length(end - old_end) < reach)
            && self.is_way_clear(old_end, agents, navigation.terrain())
            && self.cut_off_at(agents, navigation).is_none();
        if will_do {
            self.route.origin.tick = clock.tick;
            self.route.origin.terrain = navigation.terrain().digest_with_buildings();
        } else {
            self.status.needs.route = true;
        }
        ROUTE_WORK + path.work
    }

    /// Where a member stands, if a new wall has cut half of them off from the frame, as a gate that shuts does.
    pub(super) fn cut_off_at(&self, agents: &Agents, navigation: &mut Navigation) -> Option<Vec2> {
        let (centre, footing) = (self.status.frame.centre, Footing::of(self, agents));
        let stride = self.members.len().div_ceil(SAMPLE).max(1);
        let sample = || self.rows(agents).step_by(stride).map(|row| agents.body(row).position);
        let cut_off: Vec<Vec2> = sample().filter(|&at| !footing.can_reach(at, centre, navigation)).collect();
        cut_off.get(cut_off.len() / 2).copied().filter(|_| 2 * cut_off.len() >= sample().count())
    }

    fn is_way_clear(&self, to: Vec2, agents: &Agents, terrain: &Terrain) -> bool {
        let walls = Footing::of(self, agents).walls(terrain);
        walls.is_none_or(|walls| walls.space.is_clear(self.status.frame.centre, to, 1.0))
    }
}
