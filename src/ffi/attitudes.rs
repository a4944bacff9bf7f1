//! Attitudes between teams, and the host's solver.

use std::ffi::c_void;

use super::agent_attitudes::AgentSolvers;
use super::call::{Call, Host, PhxWorld, command, with_world};
use super::input::copy;
use super::output::{Array, Out};
use super::result::{Fault, PHX_ERROR_CALLBACK, PHX_ERROR_WRONG_STATE, PHX_OK, PhxResult, Result};
use super::types::{Choices, PHX_TEAM_UNAFFILIATED, PhxAgentId, PhxTeam, team};
use crate::{AgentId, Attitude, AttitudeTable, Command, Team};

/// One of the PHX_ATTITUDE_ constants: how one side regards another. The values are Unreal's.
pub type PhxAttitude = u32;
/// An ally.
pub const PHX_ATTITUDE_FRIENDLY: PhxAttitude = 0;
/// Neither.
pub const PHX_ATTITUDE_NEUTRAL: PhxAttitude = 1;
/// An enemy. Two agents block each other if either is hostile to the other.
pub const PHX_ATTITUDE_HOSTILE: PhxAttitude = 2;

pub(super) const ATTITUDES: Choices<Attitude> = Choices {
    prefix: "PHX_ATTITUDE_",
    values: &[
        (PHX_ATTITUDE_FRIENDLY, Attitude::Friendly),
        (PHX_ATTITUDE_NEUTRAL, Attitude::Neutral),
        (PHX_ATTITUDE_HOSTILE, Attitude::Hostile),
    ],
};

/// Says how team `from` regards team `to`, both 0 to 255. An answer above 2 fails the call with PHX_ERROR_CALLBACK.
pub type PhxAttitudeSolver = Option<unsafe extern "C" fn(user: *mut c_void, from: PhxTeam, to: PhxTeam) -> PhxAttitude>;

/// What it takes to ask the host again. The world itself holds only the answers.
#[derive(Default)]
pub(super) struct Solver {
    callback: PhxAttitudeSolver,
    user: *mut c_void,
    /// What a null solver answered, if that is the one that was set last.
    null_answers: Option<AttitudeTable>,
    /// Whether the solver was taken away by a packet. The world keeps its answers until that applies.
    is_withdrawn: bool,
    pub teams: Vec<Team>,
    pub agents: AgentSolvers,
}

impl Solver {
    /// A restore may bring answers that no packet of this host will take away.
    pub fn note_restore(&mut self) {
        self.is_withdrawn = false;
        self.agents.withdrawn.clear();
    }
}

/// The answers of the host's solver, or `None` if there is none.
fn ask(host: &Host, callback: PhxAttitudeSolver, user: *mut c_void, teams: &[Team]) -> Result<Option<AttitudeTable>> {
    let Some(callback) = callback else { return Ok(None) };
    let mut fault = None;
    let answer = |Team(from), Team(to)| {
        if fault.is_some() {
            return Attitude::Neutral;
        }
        // SAFETY: the host gave this function for this user pointer.
        let answer = unsafe { callback(user, from.into(), to.into()) };
        ATTITUDES.decode("the solver's answer", answer).unwrap_or_else(|Fault { message, .. }| {
            fault = Some(Fault::new(PHX_ERROR_CALLBACK, format!("for team {from} toward team {to}, {message}")));
            Attitude::Neutral
        })
    };
    // The table has no floats, so the mode changes once rather than for each question.
    let table = host.run(|| AttitudeTable::ask(teams, answer))?;
    fault.map_or(Ok(Some(table)), Err)
}

/// Asks the present solver, if there is one, about `teams`, and makes them the declared teams.
fn refresh(call: &mut Call<'_>, teams: Vec<Team>) -> Result {
    let Solver { callback, user, .. } = call.local.solver;
    if let Some(table) = ask(call.host, callback, user, &teams)? {
        call.submit(Command::SetAttitudeSolver(table))?;
    }
    call.local.solver.teams = teams;
    Ok(PHX_OK)
}

fn install(call: &mut Call<'_>, table: AttitudeTable, callback: PhxAttitudeSolver, user: *mut c_void) -> Result {
    let null_answers = callback.is_none().then(|| table.clone());
    call.submit(Command::SetAttitudeSolver(table))?;
    let solver = &mut call.local.solver;
    solver.callback = callback;
    solver.user = user;
    solver.null_answers = null_answers;
    solver.is_withdrawn = callback.is_none() && call.local.packet.is_some();
    Ok(PHX_OK)
}

/// The fault of asking a solver again when only its answers are here.
pub(super) fn missing_solver(owner: impl std::fmt::Display, setter: &str) -> Fault {
    let cause = format!("{owner} has a solver's answers from a snapshot or a packet, but not the solver");
    Fault::new(PHX_ERROR_WRONG_STATE, format!("{cause}; call {setter} on this world first"))
}

/// Doing nothing would lose a change that the peers with the solver make.
fn require_solver_of_answers(call: &Call<'_>) -> Result<()> {
    let Solver { callback, null_answers, is_withdrawn, .. } = &call.local.solver;
    if callback.is_some() || *is_withdrawn {
        return Ok(());
    }
    for table in null_answers.iter().chain([&AttitudeTable::default()]) {
        if call.world.has_answers(table)? {
            return Ok(());
        }
    }
    Err(missing_solver("the world", "phx_world_set_attitude_solver"))
}

fn team_id(name: &str, value: PhxTeam) -> Result<Team> {
    if value < PHX_TEAM_UNAFFILIATED {
        return team(name, value);
    }
    Err(Fault::invalid(format!("{name} is {value}, but must be a team from 0 to 255")))
}

/// Asks `solver` at once about every pair of declared teams; steps and queries never call it. Null makes all teams
/// neutral. `user` may be null. Both are kept, to ask again, until they are replaced or the world is destroyed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_set_attitude_solver(
    world: *mut PhxWorld,
    solver: PhxAttitudeSolver,
    user: *mut c_void,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let table = ask(call.host, solver, user, &call.local.solver.teams)?;
            let table = table.map_or_else(|| AttitudeTable::ask(&[], |_, _| Attitude::Neutral), Ok)?;
            install(call, table, solver, user)
        })
    }
}

/// Forgets the solver and brings the default back: equal teams are friendly, and different teams hostile.
/// Entries from phx_team_set_attitude and the declared teams stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_reset_attitude_solver(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| install(call, AttitudeTable::default(), None, std::ptr::null_mut())) }
}

/// Asks the solver again, because its answers have changed. Without a solver it does nothing. A snapshot or a packet
/// brings a solver's answers but not the solver: it then gives PHX_ERROR_WRONG_STATE, until the solver is set here too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_invalidate_attitudes(world: *mut PhxWorld) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            require_solver_of_answers(call)?;
            refresh(call, call.local.solver.teams.clone())
        })
    }
}

/// Limits the solver's questions to these teams, 0 to 255, and asks it again if there is one. Pairs with another
/// team get the default. A count of 0, as at first, declares all 256, which takes 65,536 questions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_declare_teams(
    world: *mut PhxWorld,
    teams: *const PhxTeam,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let teams = copy("teams", teams, count)?.into_iter().map(|value| team_id("an entry of teams", value));
            refresh(call, teams.collect::<Result<_>>()?)
        })
    }
}

/// Sets the attitude of team `from` toward team `to`, both 0 to 255, whatever the solver says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_team_set_attitude(
    world: *mut PhxWorld,
    from: PhxTeam,
    to: PhxTeam,
    attitude: PhxAttitude,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || entry(from, to, Some(ATTITUDES.decode("attitude", attitude)?))) }
}

/// Undoes phx_team_set_attitude, which leaves the pair to the solver again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_team_clear_attitude(world: *mut PhxWorld, from: PhxTeam, to: PhxTeam) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { command(world, || entry(from, to, None)) }
}

fn entry(from: PhxTeam, to: PhxTeam, attitude: Option<Attitude>) -> Result<Command> {
    Ok(Command::SetTeamAttitude { from: team_id("from", from)?, to: team_id("to", to)?, attitude })
}

/// Tells how team `from` regards team `to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_team_attitude(
    world: *mut PhxWorld,
    from: PhxTeam,
    to: PhxTeam,
    attitude: *mut PhxAttitude,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let found = call.world.team_attitude(team("from", from)?, team("to", to)?)?;
            Out::new("attitude", attitude)?.set(ATTITUDES.encode(found))
        })
    }
}

/// Gives the 65,536 attitudes between teams 0 to 255, one byte each, at `from` * 256 + `to`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_teams_read_attitudes(
    world: *mut PhxWorld,
    attitudes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let between = |pair: u16| call.world.team_attitude(Team(pair / 256), Team(pair % 256));
            let table = (0..=u16::MAX).map(|pair| Ok(ATTITUDES.encode(between(pair)?) as u8));
            let table = table.collect::<Result<Vec<_>>>()?;
            Array::bytes("attitudes", attitudes.cast(), capacity)?.deliver_bytes(&table, Out::new("count", count)?)
        })
    }
}

/// Tells how agent `from` regards agent `to`, or gives PHX_ERROR_STALE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agent_attitude(
    world: *mut PhxWorld,
    from: PhxAgentId,
    to: PhxAgentId,
    attitude: *mut PhxAttitude,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let found = call.world.agent_attitude(AgentId(from), AgentId(to))?;
            Out::new("attitude", attitude)?.set(ATTITUDES.encode(found))
        })
    }
}
