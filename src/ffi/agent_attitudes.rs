//! The attitudes of single agents: their own solvers, and grudges.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_void;

use super::attitudes::{ATTITUDES, PhxAttitude, missing_solver};
use super::call::{Call, PhxWorld, command, with_world};
use super::input::copy;
use super::result::{Fault, PHX_ERROR_CALLBACK, PHX_OK, PhxResult, Result};
use super::types::{PhxAgentId, PhxTeam};
use crate::{AgentAttitudes, AgentId, Attitude, Command, Team};

/// Says how `observer` regards the agents of team `to`, 0 to 255, as an override of GetTeamAttitudeTowards does.
/// An answer above 2 fails the call with PHX_ERROR_CALLBACK.
pub type PhxAgentAttitudeSolver =
    Option<unsafe extern "C" fn(user: *mut c_void, observer: PhxAgentId, to: PhxTeam) -> PhxAttitude>;

type Callback = (unsafe extern "C" fn(*mut c_void, PhxAgentId, PhxTeam) -> PhxAttitude, *mut c_void);

/// What it takes to ask the solvers of agents again.
#[derive(Default)]
pub(super) struct AgentSolvers {
    callbacks: BTreeMap<AgentId, Callback>,
    /// Agents whose solver was taken away by a packet. They keep its answers until that applies.
    pub withdrawn: BTreeSet<AgentId>,
}

/// Asks the solver of each of `agents` about the declared teams, and gives the world the answers.
fn refresh(call: &mut Call<'_>, agents: &BTreeMap<AgentId, Callback>) -> Result {
    let (ids, mut fault) = (Vec::from_iter(agents.keys().copied()), None);
    let answer = |id: AgentId, Team(to)| {
        let Some(&(callback, user)) = agents.get(&id).filter(|_| fault.is_none()) else { return Attitude::Neutral };
        // SAFETY: the host gave this function for this user pointer.
        let answer = unsafe { callback(user, id.0, to.into()) };
        ATTITUDES.decode("the solver's answer", answer).unwrap_or_else(|Fault { message, .. }| {
            fault = Some(Fault::new(PHX_ERROR_CALLBACK, format!("for agent {:#x} toward team {to}, {message}", id.0)));
            Attitude::Neutral
        })
    };
    let answers = call.host.run(|| AgentAttitudes::ask(&ids, &call.local.solver.teams, answer))?;
    fault.map_or(Ok(()), Err)?;
    call.submit(Command::SetAgentSolvers(answers)).map(|_| PHX_OK)
}

/// The solvers of those agents that have one. Skipping one that has only answers would desync this peer.
fn known_solvers(call: &Call<'_>, ids: Vec<AgentId>) -> Result<BTreeMap<AgentId, Callback>> {
    let AgentSolvers { callbacks, withdrawn } = &call.local.solver.agents;
    let mut solvers = BTreeMap::new();
    for id in ids.into_iter().filter(|&id| call.world.contains(id)) {
        if let Some(&callback) = callbacks.get(&id) {
            solvers.insert(id, callback);
        } else if !withdrawn.contains(&id) && call.world.has_own_answers(id) {
            return Err(missing_solver(format_args!("agent {:#x}", id.0), "phx_agents_set_attitude_solver"));
        }
    }
    Ok(solvers)
}

fn install(call: &mut Call<'_>, ids: Vec<AgentId>, callback: Option<Callback>) -> Result {
    let Some(callback) = callback else {
        call.submit(Command::SetAgentSolvers(AgentAttitudes::none(&ids)))?;
        let AgentSolvers { callbacks, withdrawn } = &mut call.local.solver.agents;
        // Those that still have answers are the ones that wait for the packet.
        let known = ids.into_iter().filter(|id| callbacks.remove(id).is_some());
        withdrawn.extend(known.filter(|&id| call.world.has_own_answers(id)));
        if withdrawn.len() > 2 * call.world.agent_count() {
            withdrawn.retain(|&id| call.world.contains(id));
        }
        return Ok(PHX_OK);
    };
    let agents = ids.into_iter().filter(|&id| call.world.contains(id)).map(|id| (id, callback)).collect();
    refresh(call, &agents)?;
    let known = &mut call.local.solver.agents.callbacks;
    known.extend(agents);
    if known.len() > 2 * call.world.agent_count() {
        known.retain(|&id, _| call.world.contains(id));
    }
    Ok(PHX_OK)
}

/// Gives agents a solver of their own, which outranks all attitudes between teams. It is asked at once, for each agent
/// about each declared team; steps and queries never call it. Null takes their solvers away. `user` may be null.
/// Both are kept, to ask again, until they are replaced or the agent is removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_set_attitude_solver(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    solver: PhxAgentAttitudeSolver,
    user: *mut c_void,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| install(call, copy("agents", agents, count)?, solver.map(|ask| (ask, user)))) }
}

/// Asks the agents' own solvers again, because their answers or the declared teams have changed.
/// Agents without one are skipped. A snapshot or a packet brings a solver's answers but not the solver: for such an
/// agent it gives PHX_ERROR_WRONG_STATE, until the solver is set on this world too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_invalidate_attitudes(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let agents = known_solvers(call, copy("agents", agents, count)?)?;
            refresh(call, &agents)
        })
    }
}

/// Sets how agents regard one other for all, or one other each, whatever their teams and any solver say.
/// It lasts until it is cleared, or either agent is removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_set_grudge(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    toward: *const PhxAgentId,
    toward_count: usize,
    attitude: PhxAttitude,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let (agents, toward) = (copy("agents", agents, count)?, copy("toward", toward, toward_count)?);
            Ok(Command::SetGrudge { agents, toward, attitude: Some(ATTITUDES.decode("attitude", attitude)?) })
        })
    }
}

/// Undoes phx_agents_set_grudge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_clear_grudge(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    toward: *const PhxAgentId,
    toward_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let (agents, toward) = (copy("agents", agents, count)?, copy("toward", toward, toward_count)?);
            Ok(Command::SetGrudge { agents, toward, attitude: None })
        })
    }
}
