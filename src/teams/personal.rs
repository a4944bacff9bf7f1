//! The attitudes of single agents: grudges, and the answers of their own solvers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::attitude::declared;
use super::{Attitude, Team};
use crate::agents::{Agents, flag};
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

/// Everything here is by slot, and is taken out when an agent goes.
#[derive(Default)]
pub struct Personal {
    solvers: Vec<Option<Arc<Solver>>>,
    distinct: BTreeSet<Arc<Solver>>,
    grudges: BTreeMap<(u32, u32), Attitude>,
    /// The keys of `grudges`, the other way round.
    resented: BTreeSet<(u32, u32)>,
    digest: u64,
}

/// The attitudes of single agents, as a snapshot holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedPersonal {
    pub solvers: AgentAttitudes,
    pub grudges: Vec<(AgentId, AgentId, Attitude)>,
}

fn pairs_from(slot: usize) -> std::ops::RangeInclusive<(u32, u32)> {
    (slot as u32, 0)..=(slot as u32, u32::MAX)
}

impl Personal {
    #[inline]
    pub fn answer(&self, slot: usize, team: Team) -> Option<Attitude> {
        *self.solvers.get(slot)?.as_ref()?.answers.get(usize::from(team.0))?
    }

    #[inline]
    pub fn grudge(&self, from: usize, to: usize) -> Option<Attitude> {
        self.grudges.get(&(from as u32, to as u32)).copied()
    }

    /// The slots toward which `from` has a grudge.
    pub fn grudges_of(&self, from: usize) -> impl Iterator<Item = usize> + '_ {
        self.grudges.range(pairs_from(from)).map(|(&(_, to), _)| to as usize)
    }

    pub fn set_grudge(&mut self, agents: &mut Agents, from: usize, to: usize, attitude: Option<Attitude>) {
        self.put_grudge(from as u32, to as u32, attitude);
        self.mark(agents, from);
    }

    /// Installs the answers, and calls `changed` with each agent that exists.
    pub fn set_solvers(
        &mut self,
        agents: &mut Agents,
        given: &AgentAttitudes,
        mut changed: impl FnMut(usize),
    ) -> Result<()> {
        self.put_solvers(agents, given)?;
        for &(id, _) in &given.agents {
            if let Some(slot) = agents.slot(id) {
                self.mark(agents, slot);
                changed(slot);
            }
        }
        Ok(())
    }

    /// Drops all that concerns an agent that is about to be removed.
    pub fn forget(&mut self, agents: &mut Agents, slot: usize) {
        self.put_solver(slot, None);
        while let Some((&(from, to), _)) = self.grudges.range(pairs_from(slot)).next() {
            self.put_grudge(from, to, None);
        }
        while let Some(&(_, from)) = self.resented.range(pairs_from(slot)).next() {
            self.set_grudge(agents, from as usize, slot, None);
        }
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    pub fn memory(&self) -> usize {
        let answers = self.distinct.iter().map(|solver| size_of::<Solver>() + held(&solver.answers));
        held(&self.solvers) + answers.sum::<usize>() + 2 * self.grudges.len() * size_of::<(u32, u32, Attitude)>()
    }

    fn concerns(&self, slot: usize) -> bool {
        self.solvers.get(slot).is_some_and(Option::is_some) || self.grudges_of(slot).next().is_some()
    }

    fn mark(&self, agents: &mut Agents, slot: usize) {
        agents.motions[slot].set(flag::PERSONAL, self.concerns(slot));
    }

    fn put_grudge(&mut self, from: u32, to: u32, attitude: Option<Attitude>) {
        let old = if let Some(attitude) = attitude {
            self.resented.insert((to, from));
            self.grudges.insert((from, to), attitude)
        } else {
            self.resented.remove(&(to, from));
            self.grudges.remove(&(from, to))
        };
        for attitude in [old, attitude].into_iter().flatten() {
            self.digest ^= hash(bytemuck::bytes_of(&[from, to, attitude as u32]));
        }
    }

    fn put_solvers(&mut self, agents: &Agents, given: &AgentAttitudes) -> Result<()> {
        given.validate()?;
        let solvers: Vec<_> = given.tables.iter().map(|answers| self.intern(answers)).collect();
        for &(id, table) in &given.agents {
            if let Some(slot) = agents.slot(id) {
                self.put_solver(slot, solvers[table as usize].clone());
            }
        }
        solvers.into_iter().flatten().for_each(|solver| self.release(solver));
        Ok(())
    }

    fn put_solver(&mut self, slot: usize, solver: Option<Arc<Solver>>) {
        if solver.is_some() && self.solvers.len() <= slot {
            self.solvers.resize(slot + 1, None);
        }
        let Some(entry) = self.solvers.get_mut(slot) else { return };
        let old = std::mem::replace(entry, solver);
        for solver in [&old, &*entry].into_iter().flatten() {
            self.digest ^= hash_seeded(&solver.digest.to_le_bytes(), slot as u64);
        }
        old.into_iter().for_each(|solver| self.release(solver));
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

    pub fn save(&self, agents: &Agents) -> SavedPersonal {
        let mut collector = Collector::default();
        for (slot, solver) in self.solvers.iter().enumerate() {
            solver.iter().for_each(|solver| collector.add(agents.id(slot), &solver.answers));
        }
        let id = |slot: u32| agents.id(slot as usize);
        let grudges = self.grudges.iter().map(|(&(from, to), &attitude)| (id(from), id(to), attitude)).collect();
        SavedPersonal { solvers: collector.result, grudges }
    }

    pub fn restore(saved: &SavedPersonal, agents: &Agents) -> Result<Self> {
        let damaged = || Error::new(ErrorKind::BadData, "the saved attitudes of agents do not match the agents");
        let slot = |id| agents.slot(id).map(|slot| slot as u32).ok_or_else(damaged);
        let mut personal = Self::default();
        personal.put_solvers(agents, &saved.solvers).map_err(|_| damaged())?;
        for &(from, to, attitude) in &saved.grudges {
            personal.put_grudge(slot(from)?, slot(to)?, Some(attitude));
        }
        let is_marked = |slot: usize| agents.motions[slot].has(flag::PERSONAL) == personal.concerns(slot);
        if agents.slots().all(is_marked) { Ok(personal) } else { Err(damaged()) }
    }
}
