//! Spatial queries, for selection and gameplay. They change no results.

use std::collections::BinaryHeap;

use fearless_simd::{Level, Simd, dispatch};
use glam::{Vec2, Vec3};

use super::area::FAR;
use super::{Area, Cone, Search, Seeker, Tree, key, mask, row_of};
use crate::agents::{Activity, Agents};
use crate::base::error::{Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::math::{length, max, min};
use crate::teams::{AttitudeSet, Attitudes, Party, Team};

/// Whose attitudes a [`Filter`] goes by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observer {
    /// A team's.
    Team(Team),
    /// An agent's, which never finds itself.
    Agent(AgentId),
}

/// Which agents a query finds. The default is all but the dying.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only those of this team.
    pub team: Option<Team>,
    /// Only those toward whom this observer has one of `attitudes`.
    pub observer: Option<Observer>,
    /// Ignored without an observer.
    pub attitudes: AttitudeSet,
    /// Dying agents too.
    pub include_dying: bool,
    /// Only those whom this team's fog does not hide.
    pub visible_to: Option<Team>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { team: None, observer: None, attitudes: AttitudeSet::ALL, include_dying: false, visible_to: None }
    }
}

/// Where a ray meets an agent's capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// Whose.
    pub agent: AgentId,
    /// From the start of the ray, in cm; 0 if it starts inside.
    pub distance: f32,
    /// In world space.
    pub point: Vec3,
}

/// The agents that pass a filter.
pub struct Query<'a> {
    agents: &'a Agents,
    tree: &'a Tree,
    attitudes: &'a Attitudes,
    /// Whether a team's fog shows the agent in a row.
    is_seen_by: &'a dyn Fn(Team, usize) -> bool,
    filter: Filter,
    /// Its id is null if it is a team.
    observer: Option<Party>,
}

impl<'a> Query<'a> {
    pub fn new(
        agents: &'a Agents,
        tree: &'a Tree,
        attitudes: &'a Attitudes,
        is_seen_by: &'a dyn Fn(Team, usize) -> bool,
        filter: &Filter,
    ) -> Result<Self> {
        filter.team.map_or(Ok(()), |team| team.validate("the filter's team"))?;
        filter.visible_to.map_or(Ok(()), |team| team.validate("the filter's visible_to"))?;
        filter.attitudes.validate("the filter's attitudes")?;
        let observer = match filter.observer {
            None => None,
            Some(Observer::Team(team)) => {
                team.validate("the observer's team")?;
                Some(Party { id: AgentId::NULL, team })
            }
            Some(Observer::Agent(id)) => Some(agents.body(agents.require(id)?).party()),
        };
        Ok(Self { agents, tree, attitudes, is_seen_by, filter: *filter, observer })
    }

    fn accepts(&self, row: usize) -> bool {
        let (body, filter) = (self.agents.body(row), &self.filter);
        let is_regarded = |observer: Party| match observer.id {
            AgentId::NULL => filter.attitudes.contains(self.attitudes.between(observer.team, body.team)),
            own => own != body.id && filter.attitudes.contains(self.attitudes.of_agent(observer, body.party())),
        };
        (filter.include_dying || body.activity != Activity::Dying)
            && filter.team.is_none_or(|team| team == body.team)
            && self.observer.is_none_or(is_regarded)
            && filter.visible_to.is_none_or(|team| (self.is_seen_by)(team, row))
    }

    /// The mask of the teams in which it may accept anybody.
    fn teams(&self) -> u32 {
        let may_be_regarded = |observer: Party, team| {
            let is_personal = observer.id != AgentId::NULL && self.attitudes.personal.concerns(observer.id);
            is_personal || self.filter.attitudes.contains(self.attitudes.between(observer.team, team))
        };
        let is_wanted = |team| {
            self.filter.team.is_none_or(|only| only == team)
                && self.observer.is_none_or(|observer| may_be_regarded(observer, team))
        };
        self.tree.mask(is_wanted) | mask::UNSEEN
    }

    /// In the order of their slots.
    pub fn within(&self, area: &Area) -> Result<Vec<AgentId>> {
        let (low, high) = area.bounds()?;
        let mut found = Vec::new();
        self.tree.each_in_box(low, high, self.teams(), |row| {
            if area.contains(self.agents.body(row).position, low, high) && self.accepts(row) {
                found.push(self.agents.id(row));
            }
        });
        found.sort_unstable_by_key(|id| id.slot());
        Ok(found)
    }

    /// Nearest first, with ties in the order of their slots.
    pub fn nearest(&self, center: Vec2, count: usize, max_distance: f32, level: Level) -> Result<Vec<AgentId>> {
        check_point("center", center.extend(0.0))?;
        check_range("max_distance", max_distance, 0.0, f32::INFINITY)?;
        let search = Search { eye: center, cone: Cone::all_round(), teams: self.teams() };
        let mut nearest = Nearest { query: self, count, reach: min(max_distance, FAR), found: BinaryHeap::new() };
        self.tree.charge(1);
        if count > 0 {
            dispatch!(level, simd => search.run(simd, self.tree, &mut nearest));
        }
        Ok(nearest.found.into_sorted_vec().into_iter().map(|(.., id)| id).collect())
    }

    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Result<Option<RayHit>> {
        check_point("from", from)?;
        check_point("to", to)?;
        let (way, total) = ((to - from).normalize_or_zero(), (to - from).length());
        // Short pieces have small boxes, and the first piece with a hit ends the search.
        let pieces = (total / 1000.0) as u32 + 1;
        let distance_at = |piece: u32| total * (piece as f32 / pieces as f32);
        Ok((0..pieces).find_map(|piece| self.first_hit(from, way, distance_at(piece), distance_at(piece + 1))))
    }

    /// The first capsule that a ray enters up to the distance `end`, if it entered none before `start`.
    fn first_hit(&self, from: Vec3, way: Vec3, start: f32, end: f32) -> Option<RayHit> {
        let [a, b] = [start, end].map(|distance| (from + way * distance).truncate());
        let (margin, mut first) = (self.agents.profiles().largest_collider_radius() + 1.0, None::<RayHit>);
        self.tree.each_in_box(a.min(b) - margin, a.max(b) + margin, self.teams(), |row| {
            let entry = self.enter_capsule(row, from, way).filter(|&distance| distance <= end && self.accepts(row));
            let hit =
                entry.map(|distance| RayHit { agent: self.agents.id(row), distance, point: from + way * distance });
            first = first.into_iter().chain(hit).min_by_key(|hit| (hit.distance.to_bits(), hit.agent.slot()));
        });
        first
    }

    /// How far a ray goes before it is inside an agent's capsule.
    fn enter_capsule(&self, row: usize, from: Vec3, way: Vec3) -> Option<f32> {
        let (feet, profile) = (self.agents.body(row).feet(), self.agents.profile(row));
        let (start, radius) = (from - feet, profile.def.radius);
        let (bottom, top) = (radius, 2.0 * profile.half_height - radius);
        let flat = Vec3::new(1.0, 1.0, 0.0);
        let side =
            enter_ball(start * flat, way * flat, radius).filter(|at| (bottom..=top).contains(&(start.z + way.z * at)));
        let ends = [bottom, top].map(|z| enter_ball(start - Vec3::Z * z, way, radius));
        ends.into_iter().chain([side]).flatten().reduce(min)
    }
}

/// The nearest `count` that a query accepts.
struct Nearest<'a> {
    query: &'a Query<'a>,
    count: usize,
    /// The greatest distance that is still of interest.
    reach: f32,
    /// The bits of each one's distance, its slot and its id. The farthest is on top.
    found: BinaryHeap<(u32, usize, AgentId)>,
}

impl<S: Simd> Seeker<S> for Nearest<'_> {
    /// With a margin, since several squares have the same rounded root.
    fn bound(&self) -> u64 {
        key(self.reach * self.reach * 1.000_001, u32::MAX)
    }

    fn offer(&mut self, _simd: S, key: u64, offset: Vec2) {
        let (distance, id) = (length(offset), self.query.agents.id(row_of(key)));
        if distance > self.reach || !self.query.accepts(row_of(key)) {
            return;
        }
        self.found.push((distance.to_bits(), id.slot(), id));
        if self.found.len() > self.count {
            self.found.pop();
        }
        if let Some(&(farthest, ..)) = self.found.peek().filter(|_| self.found.len() == self.count) {
            self.reach = f32::from_bits(farthest);
        }
    }
}

/// The least `t` from 0 up at which `start + t * way` is within `radius` of the origin.
fn enter_ball(start: Vec3, way: Vec3, radius: f32) -> Option<f32> {
    if start.length_squared() <= radius * radius {
        return Some(0.0);
    }
    let closest = -start.dot(way) / way.length_squared();
    let room = radius * radius - (start + way * closest).length_squared();
    (closest > 0.0 && room >= 0.0).then(|| max(closest - (room / way.length_squared()).sqrt(), 0.0))
}
