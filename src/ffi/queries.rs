//! Finding agents, for selection and gameplay.

use bytemuck::{Pod, Zeroable};

use super::call::{PhxWorld, guarded, with_world};
use super::input::{Definition, copy, definition};
use super::output::{Array, Out, set_definition};
use super::result::{Fault, PhxResult, Result};
use super::types::{
    PHX_ATTITUDE_SET_ALL, PHX_MAX_AGENTS, PhxAgentId, PhxAttitudeSet, PhxBool, PhxTeam, PhxVec2, PhxVec3, attitude_set,
    boolean, team,
};
use crate::{AgentId, Area, Filter, Observer, RayHit};

/// No team in particular, where a field may name one.
pub const PHX_TEAM_ANY: PhxTeam = 0xFFFF;

/// Which agents a query finds. Wherever a filter is asked for, null stands for the default: all living agents.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxFilterDef {
    /// In bytes. Set by phx_filter_def_init.
    pub struct_size: u32,
    /// Only this team: 0 to 255 or PHX_TEAM_UNAFFILIATED. Default PHX_TEAM_ANY.
    pub team: PhxTeam,
    /// The agent whose attitudes count, and which never finds itself. It must not be stale. Default 0: none.
    pub observer_agent: PhxAgentId,
    /// The team whose attitudes count, in place of an agent's. Default PHX_TEAM_ANY: none.
    pub observer_team: PhxTeam,
    /// Only agents toward which the observer has one of these attitudes. Default PHX_ATTITUDE_SET_ALL.
    pub attitudes: PhxAttitudeSet,
    /// Whether dying agents are found too. Default 0.
    pub include_dying: PhxBool,
    /// Must be 0, the default.
    pub reserved: u32,
    /// Only agents whom this team's fog does not hide. Default PHX_TEAM_ANY: the fog does not count.
    pub visible_to: PhxTeam,
    /// Must be 0, the default.
    pub reserved_2: u32,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxFilterDef {}

impl Default for PhxFilterDef {
    fn default() -> Self {
        Self {
            team: PHX_TEAM_ANY,
            observer_team: PHX_TEAM_ANY,
            visible_to: PHX_TEAM_ANY,
            attitudes: PHX_ATTITUDE_SET_ALL,
            ..Self::zeroed()
        }
    }
}

impl PhxFilterDef {
    fn decode(self) -> Result<Filter> {
        let some_team = |name, value| (value != PHX_TEAM_ANY).then(|| team(name, value)).transpose();
        let attitudes = attitude_set("attitudes", self.attitudes)?;
        if let Some(reserved) = [self.reserved, self.reserved_2].into_iter().find(|&word| word != 0) {
            return Err(Fault::invalid(format!("reserved is {reserved}, but must be 0")));
        }
        let observer = match (self.observer_agent, some_team("observer_team", self.observer_team)?) {
            (0, team) => team.map(Observer::Team),
            (agent, None) => Some(Observer::Agent(AgentId(agent))),
            _ => return Err(Fault::invalid("observer_agent and observer_team are both set, but only one may be")),
        };
        if observer.is_none() && self.attitudes != PHX_ATTITUDE_SET_ALL {
            let message = format!("attitudes is {}, which needs an observer_agent or observer_team", self.attitudes);
            return Err(Fault::invalid(message));
        }
        Ok(Filter {
            team: some_team("team", self.team)?,
            observer,
            attitudes,
            include_dying: boolean("include_dying", self.include_dying)?,
            visible_to: some_team("visible_to", self.visible_to)?,
        })
    }
}

/// Where a ray meets an agent's capsule. It is all zeros if the ray meets none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxRayHit {
    /// The agent, or 0.
    pub agent: PhxAgentId,
    /// The point on its capsule, in cm.
    pub point: PhxVec3,
    /// From the start of the ray, in cm; 0 to the ray's length.
    pub distance: f32,
}

impl From<RayHit> for PhxRayHit {
    fn from(hit: RayHit) -> Self {
        Self { agent: hit.agent.0, point: hit.point.into(), distance: hit.distance }
    }
}

unsafe fn read_filter(filter: *const PhxFilterDef) -> Result<Filter> {
    // SAFETY: the caller keeps the contract.
    if filter.is_null() { Ok(Filter::default()) } else { unsafe { definition("filter", filter) }?.decode() }
}

unsafe fn find(
    filter: *const PhxFilterDef,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
    query: impl FnOnce(&Filter) -> crate::Result<Vec<AgentId>>,
) -> Result {
    // SAFETY: the caller keeps the contract.
    let (filter, agents, count) =
        unsafe { (read_filter(filter)?, Array::new("agents", agents, capacity)?, Out::new("count", count)?) };
    agents.deliver(query(&filter)?.iter().map(|id| id.0), count)
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_filter_def_init(def: *mut PhxFilterDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxFilterDef::default()) })
}

/// Gives the agents whose centres lie in a circle. `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_find_in_circle(
    world: *mut PhxWorld,
    filter: *const PhxFilterDef,
    center: PhxVec2,
    radius: f32,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    let area = Area::Circle { center: center.into(), radius };
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| find(filter, agents, capacity, count, |only| call.world.agents_in(&area, only))) }
}

/// Gives the agents whose centres lie in the box from corner `low` to corner `high`. `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_find_in_box(
    world: *mut PhxWorld,
    filter: *const PhxFilterDef,
    low: PhxVec2,
    high: PhxVec2,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    let area = Area::Box { low: low.into(), high: high.into() };
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| find(filter, agents, capacity, count, |only| call.world.agents_in(&area, only))) }
}

/// Gives the agents whose centres lie in a convex polygon of 3 to 1,024 corners, in either winding.
/// `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_find_in_polygon(
    world: *mut PhxWorld,
    filter: *const PhxFilterDef,
    polygon: *const PhxVec2,
    corner_count: usize,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let area = Area::Polygon(copy("polygon", polygon, corner_count)?);
            find(filter, agents, capacity, count, |only| call.world.agents_in(&area, only))
        })
    }
}

/// Gives the `capacity` agents nearest to `center`, nearest first, or as many as lie within `max_distance` cm,
/// which may be infinite. `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_find_nearest(
    world: *mut PhxWorld,
    filter: *const PhxFilterDef,
    center: PhxVec2,
    max_distance: f32,
    agents: *mut PhxAgentId,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    let (center, most) = (center.into(), capacity.min(PHX_MAX_AGENTS));
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            find(filter, agents, capacity, count, |only| call.world.nearest_agents(center, most, max_distance, only))
        })
    }
}

/// Gives the first agent whose capsule the segment from `from` to `to` meets. Walls do not stop it.
/// `filter` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_cast_ray(
    world: *mut PhxWorld,
    filter: *const PhxFilterDef,
    from: PhxVec3,
    to: PhxVec3,
    hit: *mut PhxRayHit,
    size: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let found = call.world.cast_ray(from.into(), to.into(), &read_filter(filter)?)?;
            Out::sized("hit", hit, size)?.set(found.map_or_else(PhxRayHit::zeroed, PhxRayHit::from))
        })
    }
}
