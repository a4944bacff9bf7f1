//! Commands and questions about attitudes, senses, chases and patrols.

use glam::Vec3;

use super::World;
use crate::base::error::{Error, ErrorKind, Result, check_points};
use crate::base::id::AgentId;
use crate::base::limits::MAX_PATROL_WAYPOINTS;
use crate::behavior::{Director, PatrolDef, Target};
use crate::exec::FloatMode;
use crate::perception::{Memory, Scene, Stimulus};
use crate::settings::{AgentDef, SenseSet};
use crate::teams::{AgentAttitudes, Attitude};

impl World {
    /// What an agent senses and remembers: the current first, nearest first, and then the past, latest first.
    pub fn memories(&self, id: AgentId) -> Result<Vec<Memory>> {
        let _mode = FloatMode::enter();
        let slot = self.agents.require(id)?;
        let (mut memories, at) = (self.perception.memories(slot).to_vec(), self.agents.motions[slot].position);
        memories.sort_by_key(|memory| {
            let distance = (memory.position.truncate() - at).length_squared().to_bits();
            (!memory.is_current, if memory.is_current { distance } else { !memory.tick }, memory.other, memory.sense)
        });
        Ok(memories)
    }

    /// Whom an agent is after, and whether that is in range.
    pub fn target(&self, id: AgentId) -> Result<Target> {
        self.agents.require(id).map(|slot| self.errands.target(slot))
    }

    /// The passes of a step that follow the movement.
    pub(super) fn perceive(&mut self) {
        let Self { agents, attitudes, navigation, clock, perception, roster, crowd, exec, simd, events, .. } = self;
        let scene = Scene { agents, attitudes, terrain: navigation.terrain(), clock: *clock };
        perception.sense(&scene, (!roster.present.is_empty()).then_some(crowd), (exec, *simd), events);
        let (mut director, ..) = self.direct();
        director.pursue();
        director.patrol();
    }

    pub(super) fn set_grudges(&mut self, from: &[AgentId], to: &[AgentId], attitude: Option<Attitude>) -> Result<()> {
        super::apply::check_count("toward", to.len(), from.len(), 1)?;
        self.for_each(from, |Director { agents, attitudes, perception, .. }, slot, place| {
            if let Some(other) = agents.slot(to[place % to.len()]).filter(|&other| other != slot) {
                attitudes.personal.set_grudge(agents, slot, other, attitude);
                perception.rouse(agents, slot);
            }
        });
        Ok(())
    }

    pub(super) fn set_agent_solvers(&mut self, answers: &AgentAttitudes) -> Result<()> {
        let mut slots = Vec::new();
        self.attitudes.personal.set_solvers(&mut self.agents, answers, |slot| slots.push(slot))?;
        slots.into_iter().for_each(|slot| self.perception.rouse(&mut self.agents, slot));
        Ok(())
    }

    pub(super) fn register(&mut self, ids: &[AgentId], senses: SenseSet, is_registered: bool) {
        self.for_each(ids, |director, slot, _| {
            let mut def = director.agents.def(slot);
            def.sources.0 = if is_registered { def.sources.0 | senses.0 } else { def.sources.0 & !senses.0 };
            director.change_all(slot, &def);
        });
    }

    pub(super) fn report_stimuli(&mut self, stimuli: &[Stimulus]) -> Result<()> {
        for (place, stimulus) in stimuli.iter().enumerate() {
            stimulus.validate().map_err(|error| Error::invalid(format!("stimuli[{place}].{error}")))?;
        }
        let (Director { agents, attitudes, terrain, clock, perception, index, events, .. }, ..) = self.direct();
        let scene = Scene { agents, attitudes, terrain, clock };
        stimuli.iter().for_each(|stimulus| perception.report(&scene, index, stimulus, events));
        Ok(())
    }

    pub(super) fn order_chase(&mut self, ids: &[AgentId], targets: &[AgentId]) -> Result<()> {
        if targets.len() != 1 {
            super::apply::check_count("targets", targets.len(), ids.len(), 0)?;
        }
        self.for_each(ids, |director, slot, place| match targets.get(place % targets.len().max(1)) {
            None | Some(&AgentId::NULL) => director.order_chase(slot, None),
            Some(&target) if director.agents.is_living(target) => director.order_chase(slot, Some(target.slot())),
            Some(_) => {}
        });
        Ok(())
    }

    pub(super) fn order_patrol(&mut self, ids: &[AgentId], waypoints: &[Vec3], def: &PatrolDef) -> Result<()> {
        if waypoints.len() > MAX_PATROL_WAYPOINTS {
            let message = format!("waypoints has {} entries, but the limit is {MAX_PATROL_WAYPOINTS}", waypoints.len());
            return Err(Error::new(ErrorKind::Limit, message));
        }
        def.validate()?;
        check_points("waypoints", waypoints)?;
        self.direct().0.order_patrol(ids, waypoints, def);
        Ok(())
    }
}

impl Director<'_> {
    /// Gives an agent the senses of its settings, and room for the chases that those allow.
    pub(super) fn equip(&mut self, slot: usize) {
        let scene = Scene { agents: self.agents, attitudes: self.attitudes, terrain: self.terrain, clock: self.clock };
        self.perception.enlist(&scene, slot, self.events);
        if self.agents.profile(slot).def.chase.enable {
            self.errands.admit(slot);
        }
    }

    /// Must follow whenever an agent is driven, or its pace may have risen above 1.
    #[inline]
    pub(crate) fn note_stride(&mut self, slot: usize) {
        let scene = Scene { agents: self.agents, attitudes: self.attitudes, terrain: self.terrain, clock: self.clock };
        self.perception.note_stride(&scene, slot);
    }

    /// [`Director::change`], with all that follows for the senses.
    pub(super) fn change_all(&mut self, slot: usize, def: &AgentDef) {
        let (old, old_team) = (&self.agents.profile(slot).def, self.agents.motions[slot].team);
        let (has_turned, is_retuned) = ((old_team, old.sources) != (def.team, def.sources), !old.senses_like(def));
        self.change(slot, def);
        self.equip(slot);
        if has_turned {
            self.perception.alert_around(slot);
        } else if is_retuned {
            self.perception.alert(slot);
        }
    }
}
