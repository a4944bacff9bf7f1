//! Everything that a host can ask without changing the world.

use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{Vec2, Vec3};

use super::World;
use crate::agents::AgentState;
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::limits::MAX_RADIUS;
use crate::base::math::yaw;
use crate::exec::{Executor, FloatMode};
use crate::locomotion::altitude;
use crate::orders::ReturnState;
use crate::settings::AgentDef;
use crate::spatial::{Area, Filter, Index, Query, RayHit};
use crate::teams::{Attitude, Team};

impl World {
    /// The number of agents, dying ones included.
    pub fn agent_count(&self) -> usize {
        self.agents.count()
    }

    /// Every agent, in an order that is the same on all peers.
    pub fn agent_ids(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.agents.rows_by_slot().map(|row| self.agents.id(row))
    }

    /// Whether `id` names an agent.
    pub fn contains(&self, id: AgentId) -> bool {
        self.agents.row(id).is_some()
    }

    /// An agent as it is now.
    pub fn agent(&self, id: AgentId) -> Result<AgentState> {
        let _mode = FloatMode::enter();
        self.agents.require(id).map(|row| self.state(row))
    }

    fn state(&self, row: usize) -> AgentState {
        let (body, profile, walk) = (self.agents.body(row), self.agents.profile(row), self.locomotion.walk(row));
        let (position, previous_position) = (body.feet(), body.previous.extend(body.previous_z));
        AgentState {
            id: self.agents.id(row),
            position,
            previous_position,
            velocity: (position - previous_position) * self.clock.rate as f32,
            yaw: yaw(body.facing),
            goal: walk.goal.extend(altitude(profile, self.navigation.terrain(), walk.goal, body.z)),
            activity: body.activity,
            teleported: walk.has_jumped(),
            team: body.team,
            radius: profile.def.radius,
            user: body.user,
            archetype: profile.def.archetype,
            host_driven: profile.def.host_driven,
        }
    }

    /// An agent's settings, with its present facing.
    pub fn agent_def(&self, id: AgentId) -> Result<AgentDef> {
        self.agents.require(id).map(|row| self.agents.def(row))
    }

    /// How an agent's return to goal stands.
    pub fn return_state(&self, id: AgentId) -> Result<ReturnState> {
        let _mode = FloatMode::enter();
        let row = self.agents.require(id)?;
        Ok(self.orders.return_state(row, &self.agents.profile(row).def.return_to_goal, self.clock))
    }

    /// How one team regards another.
    pub fn team_attitude(&self, from: Team, to: Team) -> Result<Attitude> {
        from.validate("from")?;
        to.validate("to")?;
        Ok(self.attitudes.between(from, to))
    }

    /// How one agent regards another.
    pub fn agent_attitude(&self, from: AgentId, to: AgentId) -> Result<Attitude> {
        let party = |id| self.agents.require(id).map(|row| self.agents.body(row).party());
        Ok(self.attitudes.of_agent(party(from)?, party(to)?))
    }

    /// The agents whose centres lie in `area`, in the order of [`agent_ids`](Self::agent_ids).
    pub fn agents_in(&self, area: &Area, filter: &Filter) -> Result<Vec<AgentId>> {
        self.query(filter, |query| query.within(area))
    }

    /// Up to `count` agents whose centres lie within `max_distance` in XY, which may be infinite, nearest first.
    pub fn nearest_agents(
        &self,
        center: Vec2,
        count: usize,
        max_distance: f32,
        filter: &Filter,
    ) -> Result<Vec<AgentId>> {
        self.query(filter, |query| query.nearest(center, count, max_distance, self.simd))
    }

    /// The first capsule on the way from `from` to `to`. Walls do not stop the ray.
    pub fn cast_ray(&self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Option<RayHit>> {
        self.query(filter, |query| query.cast_ray(from, to))
    }

    fn query<T>(&self, filter: &Filter, ask: impl FnOnce(Query) -> Result<T>) -> Result<T> {
        let _mode = FloatMode::enter();
        let mut index = self.index();
        // A read does not call the host's job system.
        let tree = index.current(&self.agents, &Executor::default());
        let is_seen_by = |team, row| self.is_seen_by(team, row);
        ask(Query::new(&self.agents, tree, &self.attitudes, &is_seen_by, filter)?)
    }

    /// Frees the index of agents and the cached routes. They are built again when they are needed, and no result changes.
    #[doc(hidden)]
    pub fn clear_caches(&mut self) {
        self.index = Mutex::default();
        self.navigation.clear_cache();
        self.fog.clear_cache();
    }

    pub(super) fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The Z of the ground.
    pub fn ground_height(&self, at: Vec2) -> Result<f32> {
        let _mode = FloatMode::enter();
        check_point("the point", at.extend(0.0))?;
        Ok(self.navigation.terrain().height(at))
    }

    /// Whether a circle is on the map and clear of walls and obstacles. Agents do not count.
    pub fn is_free(&self, at: Vec2, radius: f32) -> Result<bool> {
        let _mode = FloatMode::enter();
        check_point("the point", at.extend(0.0))?;
        check_range("radius", radius, 0.0, MAX_RADIUS)?;
        Ok(self.navigation.terrain().space().is_free(at, radius))
    }

    /// Lines of the chosen `kinds`: the goals, routes, fields and neighbours of `agents`, and the world's walls.
    pub fn debug_lines(&self, agents: &[AgentId], kinds: &[DebugKind]) -> Vec<DebugLine> {
        let _mode = FloatMode::enter();
        let mut lines = Vec::new();
        if kinds.contains(&DebugKind::Wall) {
            self.navigation.terrain().debug_walls(&mut lines);
        }
        let mut wants_field = kinds.contains(&DebugKind::Field);
        for row in agents.iter().filter_map(|&id| self.agents.row(id)) {
            let (AgentState { position: from, goal, radius, .. }, course) =
                (self.state(row), self.locomotion.course(row));
            if kinds.contains(&DebugKind::Goal) && from != goal {
                lines.push(DebugLine { from, to: goal, kind: DebugKind::Goal });
            }
            if kinds.contains(&DebugKind::Neighbour) {
                let line = |other| DebugLine { from, to: self.agents.body(other).feet(), kind: DebugKind::Neighbour };
                lines.extend(self.locomotion.contacts(row).filter(|&other| self.agents.body(other).exists()).map(line));
            }
            if kinds.contains(&DebugKind::Route) {
                self.navigation.debug_route(course, from.truncate(), radius, &mut lines);
            }
            if wants_field {
                // A selection shares its field, so only the first is drawn.
                let before = lines.len();
                self.navigation.debug_field(course, from.truncate(), radius, &mut lines);
                wants_field = lines.len() == before;
            }
        }
        lines
    }
}
