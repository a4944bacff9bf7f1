//! Turns orders for named squads into commands.

use phalanx::{AgentId, Applied, Command, SquadHandle};

use super::{Answer, Runner, is_living};
use crate::failure::Result;
use crate::scene::{Enlistment, SquadOrder};

impl Runner<'_> {
    /// `sizes` are those of the groups that `agents` come from.
    pub(super) fn enlist(&mut self, agents: Vec<AgentId>, sizes: &[usize], enlistment: &Enlistment) -> Result<()> {
        let one_each = |ranks: &[u8]| match ranks.len() == sizes.len() {
            true => sizes.iter().zip(ranks).flat_map(|(&size, &rank)| std::iter::repeat_n(rank, size)).collect(),
            false => ranks.to_vec(),
        };
        match enlistment {
            Enlistment::Form { name, .. } | Enlistment::Split { name, .. }
                if self.has_nobody(&agents, enlistment)? =>
            {
                // Later commands may name the squad, which has fallen with those who were to form it.
                if self.roster.squads.check_free("squad", name).is_ok() {
                    self.roster.squads.replace(name, SquadHandle::default());
                }
                Ok(())
            }
            Enlistment::Form { name, shape, ranks } => {
                self.create_squad(name, &Command::FormSquad { agents, ranks: one_each(ranks), shape: shape.clone() })
            }
            Enlistment::Join { squad, .. } if self.has_fallen(squad)? => Ok(()),
            Enlistment::Join { squad, ranks } => {
                self.apply(&Command::JoinSquad { squad: self.squad(squad)?, agents, ranks: one_each(ranks) })
            }
            Enlistment::Split { squad, name } => {
                self.create_squad(name, &Command::SplitSquad { squad: self.squad(squad)?, agents })
            }
            Enlistment::Leave => self.apply(&Command::LeaveSquad { agents }),
        }
    }

    pub(super) fn order_squads(&mut self, names: &[String], order: &SquadOrder) -> Result<()> {
        let squads = names.iter().map(|name| self.squad(name)).collect::<Result<Vec<_>>>()?;
        // A squad that has fallen takes no orders, like a group that has.
        let present: Vec<_> = squads.iter().copied().filter(|&squad| self.has_members(squad)).collect();
        match order {
            _ if present.is_empty() => Ok(()),
            SquadOrder::March { goals, def } => {
                self.apply(&Command::MarchSquads { squads, goals: goals.clone(), def: *def })
            }
            SquadOrder::Attack { target } => {
                let target = self.roster.members(target)?.iter().copied().find(|&agent| is_living(&self.world, agent));
                target.map_or(Ok(()), |target| self.apply(&Command::AttackWithSquads { squads, target }))
            }
            SquadOrder::Halt => self.apply(&Command::HaltSquads { squads }),
            SquadOrder::Disband => self.apply(&Command::DisbandSquads { squads }),
            SquadOrder::Reshape(shape) => present
                .into_iter()
                .try_for_each(|squad| self.apply(&Command::ReshapeSquad { squad, shape: shape.clone() })),
            SquadOrder::Merge { into } if self.has_fallen(into)? => Ok(()),
            SquadOrder::Merge { into } => {
                let into = self.squad(into)?;
                let mut others = present.into_iter().filter(|&from| from != into);
                others.try_for_each(|from| self.apply(&Command::MergeSquads { into, from }))
            }
            SquadOrder::Read => {
                present.into_iter().try_for_each(|squad| self.answer(&Answer::Squad(self.world.squad(squad)?)))
            }
        }
    }

    fn squad(&self, name: &str) -> Result<SquadHandle> {
        self.roster.squads.get("squad", name).copied()
    }

    fn has_fallen(&self, name: &str) -> Result<bool> {
        Ok(!self.has_members(self.squad(name)?))
    }

    /// A squad outlasts its last member by some ticks.
    fn has_members(&self, squad: SquadHandle) -> bool {
        self.world.squad(squad).is_ok_and(|state| state.member_count > 0)
    }

    /// Whether a new squad lacks members because of the battle or of a repeat, and not by a mistake in the scene.
    fn has_nobody(&self, agents: &[AgentId], enlistment: &Enlistment) -> Result<bool> {
        let have_fallen = !agents.is_empty() && !agents.iter().any(|&agent| is_living(&self.world, agent));
        let Enlistment::Split { squad, name } = enlistment else { return Ok(have_fallen) };
        let from = self.squad(squad)?;
        let is_member = |&agent: &AgentId| self.world.squad_place(agent).is_ok_and(|place| place.squad == from);
        let have_left = self.squad(name).is_ok() && !agents.iter().any(is_member);
        Ok(have_fallen || have_left || !self.has_members(from))
    }

    fn create_squad(&mut self, name: &str, command: &Command) -> Result<()> {
        if let Applied::Squad(squad) = self.world.apply(command)? {
            let former = self.roster.squads.iter().find(|&(known, _)| known == name).map(|(_, &former)| former);
            self.roster.former_squads.extend(former.map(|former| (former.0, name.to_owned())));
            self.roster.squads.replace(name, squad);
        }
        Ok(())
    }
}
