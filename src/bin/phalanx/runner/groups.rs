//! Turns orders for named groups into commands for their agents.

use phalanx::{AgentChange, AgentId, Command, Vec2, Vec3};

use super::Runner;
use crate::failure::Result;
use crate::scene::{Drive, FormationOrder, GroupAction, Selection, Settings};

impl Runner<'_> {
    pub(super) fn order(&mut self, selection: &Selection, action: &GroupAction) -> Result<()> {
        let roster = &self.roster;
        let numbered = selection.numbers.iter().map(|run| roster.numbered(run)).collect::<Result<Vec<_>>>()?.concat();
        let mut groups = selection.groups.iter().map(|name| roster.group(name)).collect::<Result<Vec<_>>>()?;
        // Numbered agents count as one group.
        groups.extend((!numbered.is_empty()).then_some(&numbered[..]));
        let others = selection.other.as_ref().map(|other| roster.members(other)).transpose()?.map(<[AgentId]>::to_vec);
        let agents = groups.concat();
        let command = match action {
            GroupAction::Move { goals, def } => Command::Move { agents, goals: goals.clone(), def: *def },
            GroupAction::Hold => Command::Hold { agents },
            GroupAction::Stop => Command::Stop { agents },
            GroupAction::Remove => Command::Remove { agents },
            &GroupAction::Kill { seconds } => Command::Kill { agents, seconds },
            GroupAction::Teleport(positions) => Command::Teleport { agents, positions: positions.clone() },
            GroupAction::Displace(by) => Command::Displace { agents, by: by.clone() },
            GroupAction::Drive { path, facings } => self.drive(agents, path, facings),
            GroupAction::Change(settings) => return self.change(agents, settings),
            GroupAction::DebugLines(kinds) => return self.debug_lines(&agents, kinds),
            GroupAction::Read => return self.read_agents(agents),
            GroupAction::Combat(combat) => return self.fight(agents, others, combat),
            GroupAction::Enlist(enlistment) => {
                let sizes: Vec<usize> = groups.iter().map(|group| group.len()).collect();
                return self.enlist(agents, &sizes, enlistment);
            }
            GroupAction::Formation(order) if order.ranks.len() == groups.len() => {
                let ranks = groups.iter().zip(&order.ranks).flat_map(|(group, &rank)| group.iter().map(move |_| rank));
                return self.request(order, &agents, &ranks.collect::<Vec<_>>());
            }
            GroupAction::Formation(order) => return self.request(order, &agents, &order.ranks),
        };
        self.apply(&command)
    }

    fn drive(&self, agents: Vec<AgentId>, path: &Drive, facings: &[Vec2]) -> Command {
        let places = || agents.iter().map(|&agent| self.world.agent(agent).ok().map(|state| state.position));
        // An agent that is gone needs a position all the same, which the library skips with it.
        let shifted = |by: Vec3| places().map(|place| place.map_or(Vec3::ZERO, |place| place + by)).collect();
        let positions = match *path {
            Drive::Each(ref positions) => positions.clone(),
            Drive::By(by) => shifted(by),
            Drive::CentroidTo(to) => {
                // A running mean, since a sum of many positions would lose their precision.
                let places = places().flatten().zip(1..);
                shifted(to - places.fold(Vec3::ZERO, |mean, (place, count)| mean + (place - mean) / count as f32))
            }
        };
        let facings = if let &[facing] = facings { vec![facing; agents.len()] } else { facings.to_vec() };
        Command::Drive { agents, positions, facings }
    }

    fn change(&mut self, agents: Vec<AgentId>, settings: &Settings) -> Result<()> {
        if settings.groups.is_empty() {
            return self.apply(&Command::Change { agents, change: settings.change.clone() });
        }
        // The keys that an inline table leaves out must stay as each agent has them.
        let mut runs: Vec<(Vec<AgentId>, AgentChange)> = Vec::new();
        for (agent, def) in agents.into_iter().filter_map(|agent| Some((agent, self.world.agent_def(agent).ok()?))) {
            let change = settings.change_of(&def)?;
            match runs.last_mut() {
                Some((alike, last)) if *last == change => alike.push(agent),
                _ => runs.push((vec![agent], change)),
            }
        }
        runs.into_iter().try_for_each(|(agents, change)| self.apply(&Command::Change { agents, change }))
    }

    fn request(&mut self, order: &FormationOrder, agents: &[AgentId], ranks: &[u8]) -> Result<()> {
        let handle = self.world.request_formation(&order.def, agents, ranks, None)?;
        self.roster.formations.push((handle, order.march));
        if let Some(name) = &order.name {
            self.roster.formation_names.replace(name, handle);
        }
        Ok(())
    }
}
