//! Everything that a host can ask without changing the world.

use std::sync::{MutexGuard, PoisonError};

use glam::{Vec2, Vec3};

use super::World;
use crate::agents::{AgentState, flag};
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::limits::MAX_RADIUS;
use crate::base::math::yaw;
use crate::behavior::{ReturnState, altitude};
use crate::exec::FloatMode;
use crate::query::{Area, Filter, Index, Query, RayHit};
use crate::settings::AgentDef;
use crate::teams::{Attitude, Team};

impl World {
    /// The number of agents, dying ones included.
    pub fn agent_count(&self) -> usize {
        self.agents.count()
    }

    /// Every agent, in an order that is the same on all peers.
    pub fn agent_ids(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.agents.slots().map(|slot| self.agents.id(slot))
    }

    /// Whether `id` names an agent.
    pub fn contains(&self, id: AgentId) -> bool {
        self.agents.slot(id).is_some()
    }

    /// An agent as it is now.
    pub fn agent(&self, id: AgentId) -> Result<AgentState> {
        let _mode = FloatMode::enter();
        self.agents.require(id).map(|slot| self.state(slot))
    }

    fn state(&self, slot: usize) -> AgentState {
        let (motion, profile) = (&self.agents.motions[slot], self.agents.profile(slot));
        let (position, previous_position) = (self.agents.position(slot), motion.previous.extend(motion.previous_z));
        let goal = self.agents.tasks[slot].goal;
        AgentState {
            id: self.agents.id(slot),
            position,
            previous_position,
            velocity: (position - previous_position) * self.clock.rate as f32,
            yaw: yaw(motion.facing),
            goal: goal.extend(altitude(profile, self.navigation.terrain(), goal, motion.z)),
            activity: motion.activity,
            teleported: motion.has(flag::JUMPED | flag::JUMPED_BEFORE),
            team: motion.team,
            radius: profile.def.radius,
            user: self.agents.identities[slot].user,
            archetype: profile.def.archetype,
        }
    }

    /// An agent's settings, with its present facing.
    pub fn agent_def(&self, id: AgentId) -> Result<AgentDef> {
        self.agents.require(id).map(|slot| self.agents.def(slot))
    }

    /// How an agent's return to goal stands.
    pub fn return_state(&self, id: AgentId) -> Result<ReturnState> {
        let _mode = FloatMode::enter();
        let slot = self.agents.require(id)?;
        Ok(self.agents.returns[slot].read(&self.agents.profile(slot).def.return_to_goal, self.clock))
    }

    /// How one team regards another.
    pub fn team_attitude(&self, from: Team, to: Team) -> Result<Attitude> {
        from.validate("from")?;
        to.validate("to")?;
        Ok(self.attitudes.between(from, to))
    }

    /// How one agent regards another.
    pub fn agent_attitude(&self, from: AgentId, to: AgentId) -> Result<Attitude> {
        Ok(self.attitudes.of_agent(&self.agents, self.agents.require(from)?, self.agents.require(to)?))
    }

    /// The agents whose centres lie in `area`, in the order of [`agent_ids`](Self::agent_ids).
    pub fn agents_in(&self, area: &Area, filter: &Filter) -> Result<Vec<AgentId>> {
        let _mode = FloatMode::enter();
        Query::new(&self.agents, &self.attitudes, filter)?.within(&mut self.index(), area)
    }

    /// Up to `count` agents whose centres lie within `max_distance` in XY, which may be infinite, nearest first.
    pub fn nearest_agents(
        &self,
        center: Vec2,
        count: usize,
        max_distance: f32,
        filter: &Filter,
    ) -> Result<Vec<AgentId>> {
        let _mode = FloatMode::enter();
        Query::new(&self.agents, &self.attitudes, filter)?.nearest(&mut self.index(), center, count, max_distance)
    }

    /// The first capsule on the way from `from` to `to`. Walls do not stop the ray.
    pub fn cast_ray(&self, from: Vec3, to: Vec3, filter: &Filter) -> Result<Option<RayHit>> {
        let _mode = FloatMode::enter();
        Query::new(&self.agents, &self.attitudes, filter)?.cast_ray(&mut self.index(), from, to)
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
        Ok(self.navigation.terrain().is_free(at, radius))
    }

    /// Lines of the chosen `kinds`: the goals, routes, fields and neighbours of `agents`, and the world's walls.
    pub fn debug_lines(&self, agents: &[AgentId], kinds: &[DebugKind]) -> Vec<DebugLine> {
        let _mode = FloatMode::enter();
        let mut lines = Vec::new();
        if kinds.contains(&DebugKind::Wall) {
            self.navigation.terrain().debug_walls(&mut lines);
        }
        let mut wants_field = kinds.contains(&DebugKind::Field);
        for slot in agents.iter().filter_map(|&id| self.agents.slot(id)) {
            let (AgentState { position: from, goal, radius, .. }, course) =
                (self.state(slot), &self.agents.courses[slot]);
            if kinds.contains(&DebugKind::Goal) && from != goal {
                lines.push(DebugLine { from, to: goal, kind: DebugKind::Goal });
            }
            if kinds.contains(&DebugKind::Neighbour) {
                let line = |other| DebugLine { from, to: self.agents.position(other), kind: DebugKind::Neighbour };
                lines.extend(
                    self.crowd.contacts(slot).filter(|&other| self.agents.motions[other].has(flag::ALIVE)).map(line),
                );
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
