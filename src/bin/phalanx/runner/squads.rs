//! Turns orders for named squads into commands.

use phalanx::{Activity, AgentId, Applied, Command, SquadHandle};

use super::{Answer, Runner};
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
            Enlistment::Form { name, shape, ranks } => {
                self.create_squad(name, &Command::FormSquad { agents, ranks: one_each(ranks), shape: shape.clone() })
            }
            Enlistment::Join { squad, .. } if self.has_fallen(squad)? => Ok(()),
            Enlistment::Split { squad, name } if self.has_fallen(squad)? => {
                // Later commands may name the part, which has fallen with the rest.
                self.roster.squads.replace(name, SquadHandle::default());
                Ok(())
            }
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
        let present: Vec<_> = squads.iter().copied().filter(|&squad| self.world.squad(squad).is_ok()).collect();
        match order {
            _ if present.is_empty() => Ok(()),
            SquadOrder::March { goals, def } => {
                self.apply(&Command::MarchSquads { squads, goals: goals.clone(), def: *def })
            }
            SquadOrder::Attack { target } => {
                let is_living =
                    |&&agent: &&AgentId| self.world.agent(agent).is_ok_and(|it| it.activity != Activity::Dying);
                let target = self.roster.members(target)?.iter().find(is_living).copied();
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
                present.into_iter().try_for_each(|from| self.apply(&Command::MergeSquads { into, from }))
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
        Ok(self.world.squad(self.squad(name)?).is_err())
    }

    fn create_squad(&mut self, name: &str, command: &Command) -> Result<()> {
        if let Applied::Squad(squad) = self.world.apply(command)? {
            self.roster.squads.replace(name, squad);
        }
        Ok(())
    }
}
