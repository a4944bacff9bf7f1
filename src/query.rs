//! Spatial queries, for selection and gameplay. They change no results.

use glam::{Vec2, Vec3};

use crate::agents::{Activity, Agents, flag};
use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_QUERY_CORNERS};
use crate::base::math::{length, max, min};
use crate::base::memory::{held, scratch};
use crate::crowd::{Grid, Point, Scratch, Size};
use crate::exec::Executor;
use crate::teams::{AttitudeSet, Attitudes, Team};

/// Farther than any two points of a world lie apart.
const FAR: f32 = 3.0 * MAX_COORDINATE;

/// A part of the ground. An agent is inside if its centre is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Area {
    /// A circle.
    Circle {
        /// Its centre.
        center: Vec2,
        /// Its radius, in cm.
        radius: f32,
    },
    /// A box along the axes.
    Box {
        /// The corner with the least X and Y.
        low: Vec2,
        /// The opposite corner.
        high: Vec2,
    },
    /// A convex polygon of 3 to 1,024 corners, in either winding.
    Polygon(Vec<Vec2>),
}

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
}

impl Default for Filter {
    fn default() -> Self {
        Self { team: None, observer: None, attitudes: AttitudeSet::ALL, include_dying: false }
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

/// A grid of all agents, at rest or not. It is a cache, built when it is first needed after a change.
#[derive(Default)]
pub struct Index {
    is_fresh: bool,
    slots: Vec<u32>,
    grid: Grid,
    space: Vec<Scratch>,
}

impl Index {
    pub fn memory(&self) -> usize {
        held(&self.slots) + held(&self.space) + self.grid.memory()
    }

    pub fn invalidate(&mut self) {
        self.is_fresh = false;
    }

    /// The slots of all agents whose bounding circles may touch the box, and of some more.
    pub fn near<'a>(&'a mut self, agents: &'a Agents, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + 'a {
        if !std::mem::replace(&mut self.is_fresh, true) {
            self.slots.clear();
            self.slots.extend(agents.slots().map(|slot| slot as u32));
            let point = |slot: usize, _| {
                let size = Size::new(agents.profile(slot).bounding_radius(), 0, 0);
                Point { position: agents.motions[slot].position, size }
            };
            let room = agents.motions.capacity();
            let space = (scratch(&mut self.space, self.slots.len(), room), room);
            self.grid.build(&self.slots, point, |_, _| {}, space, &Executor::default());
        }
        self.grid.near(low, high).filter(|&slot| agents.motions[slot].has(flag::ALIVE))
    }
}

/// The agents that pass a filter.
pub struct Query<'a> {
    agents: &'a Agents,
    attitudes: &'a Attitudes,
    filter: Filter,
    /// The observer's team, and its slot if it is an agent.
    observer: Option<(Team, Option<usize>)>,
}

impl<'a> Query<'a> {
    pub fn new(agents: &'a Agents, attitudes: &'a Attitudes, filter: &Filter) -> Result<Self> {
        filter.team.map_or(Ok(()), |team| team.validate("the filter's team"))?;
        filter.attitudes.validate("the filter's attitudes")?;
        let observer = match filter.observer {
            None => None,
            Some(Observer::Team(team)) => team.validate("the observer's team").map(|()| Some((team, None)))?,
            Some(Observer::Agent(id)) => {
                agents.require(id).map(|slot| Some((agents.motions[slot].team, Some(slot))))?
            }
        };
        Ok(Self { agents, attitudes, filter: *filter, observer })
    }

    fn accepts(&self, slot: usize) -> bool {
        let (motion, filter) = (&self.agents.motions[slot], &self.filter);
        let is_regarded = |(team, own)| match own {
            Some(own) => own != slot && filter.attitudes.contains(self.attitudes.of_agent(self.agents, own, slot)),
            None => filter.attitudes.contains(self.attitudes.between(team, motion.team)),
        };
        (filter.include_dying || motion.activity != Activity::Dying)
            && filter.team.is_none_or(|team| team == motion.team)
            && self.observer.is_none_or(is_regarded)
    }

    /// In the order of their slots.
    pub fn within(&self, index: &mut Index, area: &Area) -> Result<Vec<AgentId>> {
        let (low, high) = area.bounds()?;
        let is_inside = |slot: usize| area.contains(self.agents.motions[slot].position, low, high);
        let mut slots: Vec<usize> =
            index.near(self.agents, low, high).filter(|&s| is_inside(s) && self.accepts(s)).collect();
        slots.sort_unstable();
        Ok(slots.into_iter().map(|slot| self.agents.id(slot)).collect())
    }

    /// Nearest first, with ties in the order of their slots.
    pub fn nearest(&self, index: &mut Index, center: Vec2, count: usize, max_distance: f32) -> Result<Vec<AgentId>> {
        check_point("center", center.extend(0.0))?;
        check_range("max_distance", max_distance, 0.0, f32::INFINITY)?;
        let (limit, mut reach, mut found) = (min(max_distance, FAR), 256.0, Vec::new());
        loop {
            reach = min(reach, limit);
            let slots = index.near(self.agents, center - reach, center + reach).filter(|&slot| self.accepts(slot));
            let distances = slots.map(|slot| (length(self.agents.motions[slot].position - center), slot));
            found.clear();
            found.extend(distances.filter(|&(distance, _)| distance <= reach).map(|(d, slot)| (d.to_bits(), slot)));
            if found.len() >= count || reach == limit {
                found.sort_unstable();
                return Ok(found.iter().take(count).map(|&(_, slot)| self.agents.id(slot)).collect());
            }
            reach *= 3.0;
        }
    }

    pub fn cast_ray(&self, index: &mut Index, from: Vec3, to: Vec3) -> Result<Option<RayHit>> {
        check_point("from", from)?;
        check_point("to", to)?;
        let (way, total) = ((to - from).normalize_or_zero(), (to - from).length());
        // Short pieces have small boxes, and the first piece with a hit ends the search.
        let pieces = (total / 1000.0) as u32 + 1;
        let hit = (0..pieces).find_map(|piece| {
            let [start, end] = [piece, piece + 1].map(|at| total * (at as f32 / pieces as f32));
            let [a, b] = [start, end].map(|distance| (from + way * distance).truncate());
            let slots = index.near(self.agents, a.min(b) - 1.0, a.max(b) + 1.0).filter(|&slot| self.accepts(slot));
            let hits = slots.filter_map(|slot| Some((self.enter_capsule(slot, from, way)?, slot)));
            hits.filter(|&(distance, _)| distance <= end).min_by_key(|&(distance, slot)| (distance.to_bits(), slot))
        });
        Ok(hit.map(|(distance, slot)| RayHit { agent: self.agents.id(slot), distance, point: from + way * distance }))
    }

    /// How far a ray goes before it is inside an agent's capsule.
    fn enter_capsule(&self, slot: usize, from: Vec3, way: Vec3) -> Option<f32> {
        let (feet, profile) = (self.agents.position(slot), self.agents.profile(slot));
        let (start, radius) = (from - feet, profile.def.radius);
        let (bottom, top) = (radius, 2.0 * profile.half_height - radius);
        let flat = Vec3::new(1.0, 1.0, 0.0);
        let side =
            enter_ball(start * flat, way * flat, radius).filter(|at| (bottom..=top).contains(&(start.z + way.z * at)));
        let ends = [bottom, top].map(|z| enter_ball(start - Vec3::Z * z, way, radius));
        ends.into_iter().chain([side]).flatten().reduce(min)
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

impl Area {
    /// The box around a valid area.
    fn bounds(&self) -> Result<(Vec2, Vec2)> {
        match *self {
            Self::Circle { center, radius } => {
                check_point("center", center.extend(0.0))?;
                check_range("radius", radius, 0.0, f32::MAX)?;
                Ok((center - min(radius, FAR), center + min(radius, FAR)))
            }
            Self::Box { low, high } => {
                check_point("low", low.extend(0.0))?;
                check_range("high.x", high.x, low.x, MAX_COORDINATE)?;
                check_range("high.y", high.y, low.y, MAX_COORDINATE)?;
                Ok((low, high))
            }
            Self::Polygon(ref corners) => {
                let count = corners.len();
                if count > MAX_QUERY_CORNERS {
                    let message = format!("the polygon has {count} corners, but the limit is {MAX_QUERY_CORNERS}");
                    return Err(Error::new(ErrorKind::Limit, message));
                }
                corners.iter().try_for_each(|corner| check_point("a corner of the polygon", corner.extend(0.0)))?;
                if count < 3 || !corners.iter().all(|&corner| is_on_one_side(corners, corner)) {
                    return Err(Error::invalid(format!(
                        "the polygon of {count} corners must be convex, with at least 3"
                    )));
                }
                Ok(corners.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at))))
            }
        }
    }

    fn contains(&self, point: Vec2, low: Vec2, high: Vec2) -> bool {
        match self {
            _ if point.cmplt(low).any() || point.cmpgt(high).any() => false,
            Self::Circle { center, radius } => length(point - *center) <= *radius,
            Self::Box { .. } => true,
            Self::Polygon(corners) => is_on_one_side(corners, point),
        }
    }
}

/// Whether `point` lies on the same side of every edge, give or take rounding.
fn is_on_one_side(corners: &[Vec2], point: Vec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let sides = edges.map(|(&a, &b)| (b - a).normalize_or_zero().perp_dot(point - a));
    let (least, most) = sides.fold((0.0, 0.0), |(least, most), side| (min(least, side), max(most, side)));
    least >= -0.25 || most <= 0.25
}
