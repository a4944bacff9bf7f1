//! Teams, and their attitudes toward each other.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::personal::{Personal, SavedPersonal};
use crate::base::error::{Error, Result};
use crate::base::hash::hash;
use crate::base::id::AgentId;

/// Teams with an id, which leaves out [`Team::UNAFFILIATED`].
const TEAMS: usize = 256;

/// A team from 0 to 255, or [`Team::UNAFFILIATED`].
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, bytemuck::NoUninit, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Team(pub u16);

impl Team {
    /// An actor without a team, which is neutral both ways.
    pub const UNAFFILIATED: Self = Self(256);

    pub(crate) fn validate(self, name: &str) -> Result<()> {
        if self <= Self::UNAFFILIATED {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} is {}, but must be from 0 to 255, or 256 for unaffiliated", self.0)))
    }

    fn validate_id(self, name: &str) -> Result<()> {
        if self < Self::UNAFFILIATED {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} is {}, but must be a team from 0 to 255", self.0)))
    }
}

/// An agent, as one side of an attitude.
#[derive(Clone, Copy)]
pub struct Party {
    pub id: AgentId,
    pub team: Team,
}

/// How one side regards another. The values are Unreal's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::NoUninit, Serialize, Deserialize)]
#[repr(u8)]
pub enum Attitude {
    /// An ally.
    Friendly = 0,
    /// Neither.
    Neutral = 1,
    /// An enemy. Two agents block each other if either is hostile to the other.
    Hostile = 2,
}

/// Some of the three attitudes, as the bits `1 << attitude`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttitudeSet(pub u8);

impl AttitudeSet {
    /// Every attitude.
    pub const ALL: Self = Self(7);

    /// The set of these attitudes.
    pub fn of(attitudes: &[Attitude]) -> Self {
        Self(attitudes.iter().fold(0, |bits, &attitude| bits | 1 << attitude as u8))
    }

    /// Whether `attitude` is in the set.
    pub fn contains(self, attitude: Attitude) -> bool {
        self.0 & 1 << attitude as u8 != 0
    }

    pub(crate) fn validate(self, name: &str) -> Result<()> {
        if self.0 <= Self::ALL.0 {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} is {}, but must combine friendly (1), neutral (2) and hostile (4)", self.0)))
    }
}

/// The teams that a solver is asked about, ascending: those given, or all if there are none.
pub(super) fn declared(teams: &[Team]) -> Result<Vec<Team>> {
    teams.iter().try_for_each(|team| team.validate_id("a declared team"))?;
    Ok((0..TEAMS as u16).map(Team).filter(|team| teams.is_empty() || teams.contains(team)).collect())
}

/// A solver's answers. For teams that it was not asked about, equal ids are friendly and different ids hostile.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AttitudeTable {
    teams: Vec<Team>,
    /// One row for each team that judges.
    answers: Vec<Attitude>,
}

impl AttitudeTable {
    /// Asks `solver(from, to)` about every pair of `teams`, or of all 256 if there are none.
    pub fn ask(teams: &[Team], mut solver: impl FnMut(Team, Team) -> Attitude) -> Result<Self> {
        let teams = declared(teams)?;
        let pairs = teams.iter().flat_map(|&from| teams.iter().map(move |&to| (from, to)));
        let answers = pairs.map(|(from, to)| solver(from, to)).collect();
        Ok(Self { teams, answers })
    }

    fn validate(&self) -> Result<()> {
        self.teams.iter().try_for_each(|team| team.validate_id("a declared team"))?;
        let (teams, answers) = (self.teams.len(), self.answers.len());
        if teams.checked_mul(teams) == Some(answers) {
            return Ok(());
        }
        Err(Error::invalid(format!("the attitude table has {answers} answers for {teams} teams")))
    }
}

/// The attitudes between all teams and agents of a world.
pub struct Attitudes {
    pub personal: Personal,
    solver: AttitudeTable,
    entries: BTreeMap<(Team, Team), Attitude>,
    /// The solver's answers for all pairs, as they are before any entry.
    solved: Vec<Attitude>,
    /// `solved` with the entries laid over it.
    resolved: Vec<Attitude>,
    foes: [u32; TEAMS + 1],
    /// Of the solver's answers, and of the entries in any order.
    digests: [u64; 2],
}

/// The attitudes in a snapshot.
#[derive(Serialize, Deserialize)]
pub struct SavedAttitudes {
    solver: AttitudeTable,
    entries: Vec<(Team, Team, Attitude)>,
    personal: SavedPersonal,
}

impl Default for Attitudes {
    fn default() -> Self {
        let (personal, solver, entries) = Default::default();
        let mut attitudes =
            Self { personal, solver, entries, solved: Vec::new(), resolved: Vec::new(), foes: [0; _], digests: [0; 2] };
        attitudes.resolve();
        attitudes
    }
}

fn cell(from: Team, to: Team) -> usize {
    usize::from(from.0) * (TEAMS + 1) + usize::from(to.0)
}

fn entry_digest(from: Team, to: Team, attitude: Option<Attitude>) -> u64 {
    attitude.map_or(0, |attitude| hash(&[from.0 as u8, to.0 as u8, attitude as u8]))
}

impl Attitudes {
    #[inline]
    pub fn between(&self, from: Team, to: Team) -> Attitude {
        self.resolved[cell(from, to)]
    }

    /// Whether agents of these teams refuse to be shoved by each other.
    pub fn block(&self, a: Team, b: Team) -> bool {
        (self.between(a, b) == Attitude::Hostile) | (self.between(b, a) == Attitude::Hostile)
    }

    /// How an agent regards the members of a team, grudges aside.
    #[inline]
    pub fn toward_team(&self, from: Party, team: Team) -> Attitude {
        self.personal.answer(from.id, team).unwrap_or_else(|| self.between(from.team, team))
    }

    /// How one agent regards another.
    #[inline(always)]
    pub fn of_agent(&self, from: Party, to: Party) -> Attitude {
        if !self.personal.concerns(from.id) {
            return self.between(from.team, to.team);
        }
        self.personal.grudge(from.id, to.id).unwrap_or_else(|| self.toward_team(from, to.team))
    }

    /// Whether an agent may have an enemy in `team`. One with attitudes of its own may have one in any.
    #[inline]
    pub fn may_have_enemy_in(&self, from: Party, team: Team) -> bool {
        self.personal.concerns(from.id) || self.between(from.team, team) == Attitude::Hostile
    }

    /// Whether two agents refuse to be shoved by each other.
    #[inline]
    pub fn agents_block(&self, a: Party, b: Party) -> bool {
        self.of_agent(a, b) == Attitude::Hostile || self.of_agent(b, a) == Attitude::Hostile
    }

    /// For each team, a bit for each of the first 32 teams that it [blocks](Self::block).
    pub fn foes(&self) -> &[u32] {
        &self.foes
    }

    pub fn set_solver(&mut self, table: &AttitudeTable) -> Result<()> {
        table.validate()?;
        self.solver = table.clone();
        self.resolve();
        Ok(())
    }

    pub fn set_entry(&mut self, from: Team, to: Team, attitude: Option<Attitude>) -> Result<()> {
        from.validate_id("from")?;
        to.validate_id("to")?;
        let old = match attitude {
            Some(attitude) => self.entries.insert((from, to), attitude),
            None => self.entries.remove(&(from, to)),
        };
        self.digests[1] ^= entry_digest(from, to, old) ^ entry_digest(from, to, attitude);
        self.resolved[cell(from, to)] = attitude.unwrap_or(self.solved[cell(from, to)]);
        self.list_foes(from);
        self.list_foes(to);
        Ok(())
    }

    pub fn digest(&self) -> u64 {
        hash(bytemuck::bytes_of(&self.digests)) ^ self.personal.digest()
    }

    pub fn save(&self) -> SavedAttitudes {
        let entries = self.entries.iter().map(|(&(from, to), &attitude)| (from, to, attitude)).collect();
        SavedAttitudes { solver: self.solver.clone(), entries, personal: self.personal.save() }
    }

    /// `exists` says whether an id names an agent of the same snapshot.
    pub fn restore(saved: SavedAttitudes, exists: impl Fn(AgentId) -> bool) -> Result<Self> {
        let SavedAttitudes { solver, entries, personal } = saved;
        let mut attitudes = Self { personal: Personal::restore(&personal, exists)?, ..Self::default() };
        if solver != attitudes.solver {
            attitudes.set_solver(&solver)?;
        }
        entries.into_iter().try_for_each(|(from, to, attitude)| attitudes.set_entry(from, to, Some(attitude)))?;
        Ok(attitudes)
    }

    pub fn memory(&self) -> usize {
        let entries = self.entries.len() * size_of::<(Team, Team, Attitude)>() + self.personal.memory();
        self.solver.answers.capacity() + self.solved.capacity() + self.resolved.capacity() + entries
    }

    fn resolve(&mut self) {
        self.solved = vec![Attitude::Neutral; (TEAMS + 1) * (TEAMS + 1)];
        for from in (0..TEAMS as u16).map(Team) {
            self.solved[cell(from, Team(0))..][..TEAMS].fill(Attitude::Hostile);
            self.solved[cell(from, from)] = Attitude::Friendly;
        }
        let teams = &self.solver.teams;
        for (index, &answer) in self.solver.answers.iter().enumerate() {
            self.solved[cell(teams[index / teams.len()], teams[index % teams.len()])] = answer;
        }
        self.digests[0] = hash(bytemuck::cast_slice(&self.solved));
        self.resolved.clone_from(&self.solved);
        for (&(from, to), &attitude) in &self.entries {
            self.resolved[cell(from, to)] = attitude;
        }
        (0..TEAMS as u16).for_each(|team| self.list_foes(Team(team)));
    }

    fn list_foes(&mut self, team: Team) {
        self.foes[usize::from(team.0)] =
            (0..32).rfold(0, |bits, other| bits << 1 | u32::from(self.block(team, Team(other))));
    }
}
