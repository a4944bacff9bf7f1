//! The attitudes of single agents: grudges, and the answers of their own solvers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::attitude::declared;
use super::{Attitude, Team};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::{hash, hash_seeded};
use crate::base::id::AgentId;
use crate::base::memory::held;

/// One solver's answers, by team. Teams that it was not asked about have none.
type Answers = Vec<Option<Attitude>>;

/// What the solvers of some agents answered.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentAttitudes {
    /// An army has few different sets of answers, so each is stored once.
    tables: Vec<Answers>,
    /// Each agent, with its place among the tables.
    agents: Vec<(AgentId, u32)>,
}

impl AgentAttitudes {
    /// Asks `solver(observer, team)` for each of `agents`, about each of `teams`, or all 256 if there are none.
    pub fn ask(agents: &[AgentId], teams: &[Team], mut solver: impl FnMut(AgentId, Team) -> Attitude) -> Result<Self> {
        let teams = declared(teams)?;
        let mut answers = vec![None; teams.last().map_or(0, |last| usize::from(last.0) + 1)];
        let mut collector = Collector::default();
        for &agent in agents {
            teams.iter().for_each(|&team| answers[usize::from(team.0)] = Some(solver(agent, team)));
            collector.add(agent, &answers);
        }
        Ok(collector.result)
    }

    /// Takes the solvers of `agents` away.
    pub fn none(agents: &[AgentId]) -> Self {
        Self { tables: vec![Vec::new()], agents: agents.iter().map(|&agent| (agent, 0)).collect() }
    }

    fn validate(&self) -> Result<()> {
        let count = self.tables.len();
        if let Some(table) = self.tables.iter().find(|table| table.len() > usize::from(Team::UNAFFILIATED.0)) {
            return Err(Error::invalid(format!("a solver has answers for {} teams, but there are 256", table.len())));
        }
        match self.agents.iter().find(|(_, table)| *table as usize >= count) {
            Some((_, table)) => Err(Error::invalid(format!("an agent has table {table}, but there are {count}"))),
            None => Ok(()),
        }
    }
}

#[derive(Default)]
struct Collector {
    result: AgentAttitudes,
    places: BTreeMap<Answers, u32>,
}

impl Collector {
    fn add(&mut self, agent: AgentId, answers: &Answers) {
        // Neighbours in a selection mostly have the same answers.
        let last = self.result.agents.last().map(|last| last.1);
        let known = last.filter(|&last| self.result.tables[last as usize] == *answers);
        let place = known.or_else(|| self.places.get(answers).copied()).unwrap_or_else(|| {
            self.places.insert(answers.clone(), self.result.tables.len() as u32);
            self.result.tables.push(answers.clone());
            self.result.tables.len() as u32 - 1
        });
        self.result.agents.push((agent, place));
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Solver {
    digest: u64,
    answers: Answers,
}

/// What concerns an agent is taken out when it goes.
#[derive(Default)]
pub struct Personal {
    /// By slot: whether the agent has a solver or a grudge. Most have neither, and then need no other lookup.
    is_concerned: Vec<bool>,
    /// By slot.
    solvers: Vec<Option<(AgentId, Arc<Solver>)>>,
    distinct: BTreeSet<Arc<Solver>>,
    grudges: BTreeMap<(AgentId, AgentId), Attitude>,
    /// The keys of `grudges`, the other way round.
    resented: BTreeSet<(AgentId, AgentId)>,
    digest: u64,
}

/// The attitudes of single agents, as a snapshot holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedPersonal {
    pub solvers: AgentAttitudes,
    pub grudges: Vec<(AgentId, AgentId, Attitude)>,
}

fn pairs_from(agent: AgentId) -> std::ops::RangeInclusive<(AgentId, AgentId)> {
    (agent, AgentId::NULL)..=(agent, AgentId(u64::MAX))
}

impl Personal {
    /// Whether an agent has attitudes of its own, so that its team does not tell whom it is hostile to.
    #[inline(always)]
    pub fn concerns(&self, agent: AgentId) -> bool {
        self.is_concerned.get(agent.slot()) == Some(&true)
    }

    pub fn has_solver(&self, agent: AgentId) -> bool {
        self.solvers.get(agent.slot()).is_some_and(Option::is_some)
    }

    #[inline]
    pub fn answer(&self, agent: AgentId, team: Team) -> Option<Attitude> {
        let (_, solver) = self.solvers.get(agent.slot())?.as_ref()?;
        *solver.answers.get(usize::from(team.0))?
    }

    #[inline]
    pub fn grudge(&self, from: AgentId, to: AgentId) -> Option<Attitude> {
        self.grudges.get(&(from, to)).copied()
    }

    /// The agents toward which `from` has a grudge.
    pub fn grudges_of(&self, from: AgentId) -> impl Iterator<Item = AgentId> + '_ {
        self.grudges.range(pairs_from(from)).map(|(&(_, to), _)| to)
    }

    /// Both agents exist.
    pub fn set_grudge(&mut self, from: AgentId, to: AgentId, attitude: Option<Attitude>) {
        let old = if let Some(attitude) = attitude {
            self.resented.insert((to, from));
            self.grudges.insert((from, to), attitude)
        } else {
            self.resented.remove(&(to, from));
            self.grudges.remove(&(from, to))
        };
        for attitude in [old, attitude].into_iter().flatten() {
            self.digest ^= hash(bytemuck::bytes_of(&[from.0, to.0, attitude as u64]));
        }
        self.mark(from);
    }

    /// Installs the answers for those agents that exist. Gives those whose answers have changed.
    pub fn set_solvers(&mut self, given: &AgentAttitudes, exists: impl Fn(AgentId) -> bool) -> Result<Vec<AgentId>> {
        given.validate()?;
        let solvers: Vec<_> = given.tables.iter().map(|answers| self.intern(answers)).collect();
        let mut changed = Vec::new();
        for &(agent, table) in given.agents.iter().filter(|&&(agent, _)| exists(agent)) {
            let before = self.digest;
            self.put_solver(agent, solvers[table as usize].clone());
            changed.extend((self.digest != before).then_some(agent));
        }
        solvers.into_iter().flatten().for_each(|solver| self.release(solver));
        Ok(changed)
    }

    /// Drops all that concerns an agent that is about to be removed.
    pub fn forget(&mut self, agent: AgentId) {
        self.put_solver(agent, None);
        while let Some((&(_, to), _)) = self.grudges.range(pairs_from(agent)).next() {
            self.set_grudge(agent, to, None);
        }
        while let Some(&(_, from)) = self.resented.range(pairs_from(agent)).next() {
            self.set_grudge(from, agent, None);
        }
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    pub fn memory(&self) -> usize {
        let answers = self.distinct.iter().map(|solver| size_of::<Solver>() + held(&solver.answers));
        let grudges = 2 * self.grudges.len() * size_of::<(AgentId, AgentId, Attitude)>();
        held(&self.is_concerned) + held(&self.solvers) + answers.sum::<usize>() + grudges
    }

    fn mark(&mut self, agent: AgentId) {
        let is_concerned = self.has_solver(agent) || self.grudges_of(agent).next().is_some();
        if is_concerned != self.concerns(agent) {
            self.is_concerned.resize(self.is_concerned.len().max(agent.slot() + 1), false);
            self.is_concerned[agent.slot()] = is_concerned;
        }
    }

    fn put_solver(&mut self, agent: AgentId, solver: Option<Arc<Solver>>) {
        if solver.is_some() && self.solvers.len() <= agent.slot() {
            self.solvers.resize(agent.slot() + 1, None);
        }
        let Some(entry) = self.solvers.get_mut(agent.slot()) else { return };
        let old = std::mem::replace(entry, solver.map(|solver| (agent, solver)));
        for (_, solver) in [&old, &*entry].into_iter().flatten() {
            self.digest ^= hash_seeded(&solver.digest.to_le_bytes(), agent.0);
        }
        old.into_iter().for_each(|(_, solver)| self.release(solver));
        self.mark(agent);
    }

    fn intern(&mut self, answers: &Answers) -> Option<Arc<Solver>> {
        let bytes: Vec<u8> = answers.iter().map(|answer| answer.map_or(u8::MAX, |attitude| attitude as u8)).collect();
        let solver = Solver { digest: hash(&bytes), answers: answers.clone() };
        answers.iter().any(Option::is_some).then(|| {
            let solver = self.distinct.get(&solver).cloned().unwrap_or_else(|| Arc::new(solver));
            self.distinct.insert(solver.clone());
            solver
        })
    }

    fn release(&mut self, solver: Arc<Solver>) {
        if Arc::strong_count(&solver) == 2 {
            self.distinct.remove(&solver);
        }
    }

    pub fn save(&self) -> SavedPersonal {
        let mut collector = Collector::default();
        self.solvers.iter().flatten().for_each(|(agent, solver)| collector.add(*agent, &solver.answers));
        let grudges = self.grudges.iter().map(|(&(from, to), &attitude)| (from, to, attitude)).collect();
        SavedPersonal { solvers: collector.result, grudges }
    }

    pub fn restore(saved: &SavedPersonal, exists: impl Fn(AgentId) -> bool) -> Result<Self> {
        let damaged = || Error::new(ErrorKind::BadData, "the saved attitudes of agents do not match the agents");
        let mut personal = Self::default();
        personal.set_solvers(&saved.solvers, &exists).map_err(|_| damaged())?;
        for &(from, to, attitude) in &saved.grudges {
            if !(exists(from) && exists(to)) {
                return Err(damaged());
            }
            personal.set_grudge(from, to, Some(attitude));
        }
        Ok(personal)
    }
}
