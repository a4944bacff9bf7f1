//! Commands and questions about attitudes and senses.

use super::apply::check_count;
use super::{World, unlocked};
use crate::ai::Target;
use crate::base::error::{Error, Result};
use crate::base::id::AgentId;
use crate::exec::FloatMode;
use crate::perception::{Memory, Stimulus};
use crate::settings::SenseSet;
use crate::teams::{AgentAttitudes, Attitude, AttitudeTable};

impl World {
    /// What an agent senses and remembers: the current first, nearest first, and then the past, latest first.
    pub fn memories(&self, id: AgentId) -> Result<Vec<Memory>> {
        let _mode = FloatMode::enter();
        let row = self.agents.require(id)?;
        let (mut memories, at) = (self.perception.memories(row).to_vec(), self.agents.body(row).position);
        memories.sort_by_key(|memory| {
            let distance = (memory.position.truncate() - at).length_squared().to_bits();
            (!memory.is_current, if memory.is_current { distance } else { !memory.tick }, memory.other, memory.sense)
        });
        Ok(memories)
    }

    /// Whom an agent is after, and whether that is in range.
    pub fn target(&self, id: AgentId) -> Result<Target> {
        self.agents.require(id).map(|row| self.ai.target(row))
    }

    pub(super) fn set_grudges(&mut self, from: &[AgentId], to: &[AgentId], attitude: Option<Attitude>) -> Result<()> {
        check_count("toward", to.len(), from.len(), 1)?;
        self.for_each(from, |world, row, place| {
            let other = to[place % to.len()];
            if other != from[place] && world.agents.row(other).is_some() {
                world.attitudes.personal.set_grudge(from[place], other, attitude);
                world.reconsider(row);
            }
        });
        Ok(())
    }

    /// Equal answers change nothing, so that a peer can be given its solvers again after a restore.
    pub(super) fn set_attitude_solver(&mut self, table: &AttitudeTable) -> Result<()> {
        let before = self.attitudes.digest();
        self.attitudes.set_solver(table)?;
        if self.attitudes.digest() != before {
            self.perception.alert_all();
        }
        Ok(())
    }

    /// Likewise.
    pub(super) fn set_agent_solvers(&mut self, answers: &AgentAttitudes) -> Result<()> {
        let changed = self.attitudes.personal.set_solvers(answers, |id| self.agents.row(id).is_some())?;
        self.for_each(&changed, |world, row, _| world.reconsider(row));
        Ok(())
    }

    /// Follows a change of one agent's own attitudes. It needs its contacts, should it feel touch.
    fn reconsider(&mut self, row: usize) {
        self.locomotion.request_contacts(row);
        self.perception.alert(row);
    }

    pub(super) fn register(&mut self, ids: &[AgentId], senses: SenseSet, is_registered: bool) {
        self.for_each(ids, |world, row, _| {
            let mut def = world.agents.def(row);
            def.sources.0 = if is_registered { def.sources.0 | senses.0 } else { def.sources.0 & !senses.0 };
            world.set_def(row, &def);
        });
    }

    pub(super) fn report_stimuli(&mut self, stimuli: &[Stimulus]) -> Result<()> {
        for (place, stimulus) in stimuli.iter().enumerate() {
            stimulus.validate().map_err(|error| Error::invalid(format!("stimuli[{place}].{error}")))?;
        }
        for stimulus in stimuli {
            self.perception.report(environment!(self), unlocked(&mut self.index), stimulus, &mut self.events);
        }
        Ok(())
    }
}
