//! Commands and reads for squads.

use std::collections::BTreeSet;

use glam::Vec3;

use super::apply::check_count;
use super::{World, unlocked};
use crate::agents::Activity;
use crate::base::error::{Error, Result, check_points};
use crate::base::id::AgentId;
use crate::exec::FloatMode;
use crate::formation::FormationDef;
use crate::squads::{Advisers, MarchDef, Recruit, SquadHandle, SquadPlace, SquadState};

impl World {
    /// The squads that exist, in an order that is equal on all peers.
    pub fn squad_handles(&self) -> impl Iterator<Item = SquadHandle> + '_ {
        self.squads.handles()
    }

    /// A squad's frame, and what it is doing.
    pub fn squad(&self, squad: SquadHandle) -> Result<SquadState> {
        let _mode = FloatMode::enter();
        self.squads.state(squad, &self.agents, self.navigation.terrain())
    }

    /// A squad's members, in an order that is equal on all peers.
    pub fn squad_members(&self, squad: SquadHandle) -> Result<impl Iterator<Item = AgentId> + '_> {
        self.squads.members(squad, &self.agents)
    }

    /// An agent's squad, if it has one, and its place there.
    pub fn squad_place(&self, agent: AgentId) -> Result<SquadPlace> {
        Ok(self.squads.place(self.agents.require(agent)?, &self.agents))
    }

    /// The squads' pass of a step.
    pub(super) fn lead_squads(&mut self) {
        if self.squads.is_unused() {
            return;
        }
        let gates = self.breaches.gate_finder(&self.attitudes);
        self.squads.prepare(&self.agents, &self.attitudes, &mut self.navigation, gates, self.clock, &mut self.events);
        let advisers = Advisers { ai: &self.ai, combat: &self.combat, attitudes: &self.attitudes, fog: &self.fog };
        self.squads.advance(movers!(self), advisers, unlocked(&mut self.index), self.simd, &self.exec);
        let mut targets = std::mem::take(&mut self.squads.new_targets);
        self.squads.conclude(&self.agents, self.clock.tick, &mut self.events, &mut targets);
        for (row, target) in targets.drain(..) {
            match target {
                Some(_) => self.start_chase(row, target),
                None => self.ai.cancel(row, movers!(self), &mut self.events),
            }
        }
        self.squads.new_targets = targets;
    }

    pub(super) fn attack_with_squads(&mut self, squads: &[SquadHandle], target: AgentId) -> Result<()> {
        let row = self.agents.require(target)?;
        self.squads.attack(squads, row, movers!(self), &self.attitudes, &mut self.events)
    }

    pub(super) fn disband_squads(&mut self, squads: &[SquadHandle]) -> Result<()> {
        let mut seen = BTreeSet::new();
        let distinct = squads.iter().filter(|squad| seen.insert(squad.0));
        let members: Vec<AgentId> = distinct.flat_map(|&squad| self.squad_members(squad)).flatten().collect();
        self.squads.disband(squads, self.clock.tick, &mut self.events)?;
        self.leave_squads(&members);
        Ok(())
    }

    pub(super) fn leave_squads(&mut self, ids: &[AgentId]) {
        self.for_each(ids, |world, row, _| {
            if world.agents.body(row).activity == Activity::InRank {
                world.stop(row);
            }
        });
    }

    pub(super) fn form_squad(&mut self, ids: &[AgentId], ranks: &[u8], shape: &FormationDef) -> Result<SquadHandle> {
        shape.validate()?;
        let recruits = self.recruits(ids, ranks)?;
        let draft = self.squads.draft(shape, &recruits, &self.agents)?;
        recruits.iter().for_each(|recruit| self.interrupt(recruit.row));
        Ok(self.squads.form(draft, movers!(self)))
    }

    pub(super) fn split_squad(&mut self, squad: SquadHandle, ids: &[AgentId]) -> Result<SquadHandle> {
        let draft = self.squads.draft_split(squad, ids, &self.agents)?;
        let new = self.squads.form(draft, movers!(self));
        self.squads.close_after_split(squad, movers!(self), &mut self.events);
        Ok(new)
    }

    pub(super) fn merge_squads(&mut self, into: SquadHandle, from: SquadHandle) -> Result<()> {
        let recruits = self.squads.recruits(from, &self.agents)?;
        if into == from {
            return Err(Error::invalid(format!("from is {:#x}, but must not be the squad that it joins", from.0)));
        }
        self.enlist(into, recruits)?;
        self.disband_squads(&[from])
    }

    pub(super) fn join_squad(&mut self, squad: SquadHandle, ids: &[AgentId], ranks: &[u8]) -> Result<()> {
        self.enlist(squad, self.recruits(ids, ranks)?)
    }

    pub(super) fn reshape_squad(&mut self, squad: SquadHandle, shape: &FormationDef) -> Result<()> {
        shape.validate()?;
        self.squads.reshape(squad, shape, &self.agents)
    }

    pub(super) fn march_squads(&mut self, squads: &[SquadHandle], goals: &[Vec3], def: &MarchDef) -> Result<()> {
        def.validate()?;
        if goals.len() != 1 && goals.len() != squads.len() {
            let (given, count) = (goals.len(), squads.len());
            return Err(Error::invalid(format!(
                "goals has {given} entries, but must have one for each of the {count} squads, or 1"
            )));
        }
        check_points("goals", goals)?;
        self.squads.march(squads, goals, def, self.clock.tick, &mut self.events)
    }

    fn enlist(&mut self, squad: SquadHandle, mut recruits: Vec<Recruit>) -> Result<()> {
        self.squads.admit(squad, &mut recruits, &self.agents)?;
        if !recruits.is_empty() {
            recruits.iter().for_each(|recruit| self.interrupt(recruit.row));
            self.squads.add(squad, &recruits, movers!(self));
        }
        Ok(())
    }

    /// Those of `ids` who take orders, each once and by slot.
    fn recruits(&self, ids: &[AgentId], ranks: &[u8]) -> Result<Vec<Recruit>> {
        check_count("ranks", ranks.len(), ids.len(), 0)?;
        let recruit = |(place, &id): (usize, &AgentId)| {
            let row = self.agents.living_row(id).filter(|&row| self.agents.profile(row).takes_orders())?;
            Some(Recruit { row, rank: ranks.get(place).copied().unwrap_or(0) })
        };
        let mut recruits: Vec<Recruit> = ids.iter().enumerate().filter_map(recruit).collect();
        recruits.sort_by_key(|recruit| self.agents.id(recruit.row).slot());
        recruits.dedup_by_key(|recruit| recruit.row);
        Ok(recruits)
    }
}
