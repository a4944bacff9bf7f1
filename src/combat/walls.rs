//! The walls that can be broken, and the search for those that promise the cheapest way through.
//!
//! Every attacker without a straight route searches, so the walls are kept in clusters, and most of those are passed over.

use glam::Vec2;

use crate::agents::Agents;
use crate::base::math::{length, min};
use crate::teams::Team;
use crate::terrain::Terrain;

/// Walls in one cluster.
const CLUSTER: usize = 32;

/// A wall, or a cluster of them.
#[derive(Clone, Copy)]
struct Toll {
    center: Vec2,
    /// Its cost, less the most by which a way through it can be shorter than one by its centre.
    least_cost: f32,
    /// None for a cluster of several teams.
    team: Option<Team>,
}

impl Toll {
    /// The least that a way through it could cost.
    fn least_price(&self, [from, goal]: [Vec2; 2]) -> f32 {
        length(self.center - from) + self.least_cost + length(goal - self.center)
    }

    fn of_cluster(walls: &[(Toll, usize)]) -> Self {
        let centers = || walls.iter().map(|(wall, _)| wall.center);
        let center = 0.5 * (centers().fold(Vec2::MAX, Vec2::min) + centers().fold(Vec2::MIN, Vec2::max));
        let costs = walls.iter().map(|(wall, _)| wall.least_cost - 2.0 * length(wall.center - center));
        let team = walls[0].0.team.filter(|&team| walls.iter().all(|(wall, _)| wall.team == Some(team)));
        Self { center, least_cost: costs.fold(f32::MAX, min), team }
    }
}

#[derive(Default)]
pub struct Walls {
    /// Each with its row, cluster after cluster.
    walls: Vec<(Toll, usize)>,
    clusters: Vec<Toll>,
}

impl Walls {
    pub fn is_empty(&self) -> bool {
        self.walls.is_empty()
    }

    pub fn list(&mut self, agents: &Agents, terrain: &Terrain) {
        self.walls.clear();
        for row in terrain.buildings.iter().filter_map(|(id, _)| agents.living_row(id)) {
            let profile = agents.profile(row);
            if profile.is_wall() && profile.def.health > 0 {
                let least_cost = profile.def.breach_cost - 2.0 * profile.outer_radius();
                let body = agents.body(row);
                self.walls.push((Toll { center: body.position, least_cost, team: Some(body.team) }, row));
            }
        }
        self.form_clusters();
    }

    fn form_clusters(&mut self) {
        halve(&mut self.walls);
        self.clusters.clear();
        self.clusters.extend(self.walls.chunks(CLUSTER).map(Toll::of_cluster));
    }

    /// The rows of the `N` walls through which a `way` could cost least, and less than `limit`. The best is first.
    /// It `may_break` only walls of a team that `may_be_hostile`.
    pub fn most_promising<const N: usize>(
        &self,
        way: [Vec2; 2],
        limit: f32,
        may_be_hostile: impl Fn(Team) -> bool,
        may_break: impl Fn(usize) -> bool,
    ) -> impl Iterator<Item = usize> {
        let clusters = || {
            let wanted = self.clusters.iter().enumerate().filter(|(_, it)| it.team.is_none_or(&may_be_hostile));
            wanted.map(|(index, cluster)| (index, cluster.least_price(way)))
        };
        // With the best cluster first, few others have a chance.
        let first = clusters().min_by(|a, b| a.1.total_cmp(&b.1));
        let others = clusters().filter(|other| first.is_some_and(|first| first.0 != other.0));
        let mut best = [(limit, 0); N];
        for (index, price) in first.into_iter().chain(others) {
            if price > best[N - 1].0 {
                continue;
            }
            for &(wall, row) in self.walls[index * CLUSTER..].iter().take(CLUSTER) {
                let offer = (wall.least_price(way), row);
                if offer < best[N - 1] && may_break(row) {
                    let place = best.partition_point(|&known| known < offer);
                    best[place..].rotate_right(1);
                    best[place] = offer;
                }
            }
        }
        best.into_iter().filter(move |known| known.0 < limit).map(|(_, row)| row)
    }
}

/// Parts the walls across their longer side, and each half again, until the parts are clusters.
fn halve(walls: &mut [(Toll, usize)]) {
    if walls.len() > CLUSTER {
        let centers = || walls.iter().map(|(wall, _)| wall.center);
        let axis = (centers().fold(Vec2::MIN, Vec2::max) - centers().fold(Vec2::MAX, Vec2::min)).max_position();
        let middle = walls.len().div_ceil(2 * CLUSTER) * CLUSTER;
        // Ties go by row, so that the clusters do not depend on how the standard library selects.
        walls.select_nth_unstable_by(middle, |a, b| a.0.center[axis].total_cmp(&b.0.center[axis]).then(a.1.cmp(&b.1)));
        let (low, high) = walls.split_at_mut(middle);
        halve(low);
        halve(high);
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::draw;

    #[test]
    fn it_finds_what_a_look_at_every_wall_would() {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        for count in [0, 5, 32, 33, 1000] {
            let mut point = || Vec2::new(between(-3e4, 3e4), between(-3e4, 3e4));
            let centers: Vec<Vec2> = (0..count).map(|_| point()).collect();
            let team_of = |row: usize| Team((centers[row].x > 0.0).into());
            let wall = |row: usize| {
                let least_cost = (row % 3 * 900) as f32 - 400.0;
                (Toll { center: centers[row], least_cost, team: Some(team_of(row)) }, row)
            };
            let mut walls = Walls { walls: (0..count).map(wall).collect(), clusters: Vec::new() };
            walls.form_clusters();
            for limit in [f32::MAX, 4e4].repeat(50) {
                let (way, is_hostile) = ([point(), point()], |team| team == Team(1));
                let may_break = |row: usize| !row.is_multiple_of(4) && is_hostile(team_of(row));
                let mut all: Vec<_> = walls.walls.iter().map(|&(wall, row)| (wall.least_price(way), row)).collect();
                all.retain(|&(price, row)| price < limit && may_break(row));
                all.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
                assert!(
                    walls.most_promising::<6>(way, limit, is_hostile, may_break).eq(all.iter().take(6).map(|it| it.1))
                );
            }
        }
    }
}
