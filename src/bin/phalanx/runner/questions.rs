//! Answers a scene's queries, and its requests for debug lines.

use phalanx::{AgentId, DebugKind, DebugLine, Observer};

use super::{GroundAnswer, Reading, Runner};
use crate::failure::Result;
use crate::scene::Search;

pub enum Answer {
    /// A ray has a `distance` if it hit.
    Found {
        agents: Vec<AgentId>,
        distance: Option<f32>,
    },
    Lines(Vec<DebugLine>),
    Ground(GroundAnswer),
    Squad(phalanx::SquadState),
    Read(Reading),
}

impl Runner<'_> {
    pub(super) fn find(&mut self, search: &Search) -> Result<()> {
        let mut filter = search.filter;
        if let Some(name) = &search.observer {
            let &[start, end] = self.roster.groups.get("group", name)?;
            let members = &self.roster.agents[start as usize..end as usize];
            // A group that is gone asks nothing, as it takes no orders.
            let Some(&first) = members.iter().find(|&&agent| self.world.contains(agent)) else { return Ok(()) };
            filter.observer = Some(Observer::Agent(first));
        }
        let (agents, distance) = search.run(&self.world, &filter)?;
        self.answer(&Answer::Found { agents, distance })
    }

    pub(super) fn debug_lines(&mut self, agents: &[AgentId], kinds: &[DebugKind]) -> Result<()> {
        self.answer(&Answer::Lines(self.world.debug_lines(agents, kinds)))
    }

    pub(super) fn answer(&mut self, answer: &Answer) -> Result<()> {
        self.watchers.iter_mut().try_for_each(|watcher| watcher.answer(self.world.tick(), answer, &self.roster))
    }
}
