//! One tick, as a list of passes.

use super::World;
use crate::agents::Wakes;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::math::set_bits;
use crate::behavior::{Follow, Steering};
use crate::events::EventKind;
use crate::exec::FloatMode;
use crate::formation::FormationHandle;

/// What a call of [`World::step`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "a stalled step has not moved time on"]
pub enum Step {
    /// The world is one tick on.
    Done,
    /// Nothing at all has changed. Step again later, or after [`World::wait`].
    Stalled(Stall),
}

/// What a stalled step waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stall {
    /// A formation that is due at the end of this step.
    Formation(FormationHandle),
    /// A peer that has not closed this tick, or of which a packet is missing.
    Peer(u32),
}

impl std::fmt::Display for Stall {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Formation(FormationHandle(handle)) => {
                write!(formatter, "the step waits for formation {handle:#x}, which is due and not finished")
            }
            Self::Peer(peer) => {
                write!(formatter, "the step waits for peer {peer} to close the tick, or for its packets")
            }
        }
    }
}

impl World {
    /// Moves the world on by one tick, which it first [begins](Self::begin_tick) unless that was done.
    pub fn step(&mut self) -> Result<Step> {
        let _mode = FloatMode::enter();
        self.watch.restart();
        if !self.schedule.has_begun()
            && let Step::Stalled(stall) = self.begin_tick()?
        {
            return Ok(Step::Stalled(stall));
        }
        // A tick that has begun cannot stall, so a formation that it asked for with one tick's notice is waited for.
        self.wait()?;
        self.watch.lap("commands");
        let next_tick = self.clock.tick + 1;
        self.perception.prepare(&mut self.agents);
        self.roster.call(&mut self.agents, &self.exec);
        if !self.roster.active.is_empty() {
            self.index().invalidate();
        }
        self.watch.lap("roster");
        self.find_routes();
        self.watch.lap("routes");
        if !self.roster.present.is_empty() {
            self.move_crowd();
            self.watch.lap("follow");
            self.decide();
            self.watch.lap("decide");
        }
        self.perceive();
        self.watch.lap("perceive");
        self.deliver_formations(next_tick);
        self.clock.tick = next_tick;
        self.schedule.end(next_tick);
        self.record_step();
        self.watch.lap("finish");
        Ok(Step::Done)
    }

    /// Blocks until no background work would stall the next step.
    pub fn wait(&mut self) -> Result<()> {
        while let Some(handle) = self.formations.awaited(self.clock.tick.saturating_add(1)) {
            self.formations.wait(handle)?;
        }
        Ok(())
    }

    fn find_routes(&mut self) {
        let Self { agents, blockers, navigation, roster, .. } = self;
        if std::mem::take(&mut agents.blockers_changed) {
            let slots = agents.slots().filter(|&slot| agents.is_blocker(slot));
            blockers.clear();
            blockers.extend(slots.map(|slot| (agents.motions[slot].position, agents.profile(slot).def.radius)));
            navigation.set_blockers(blockers);
        }
        let (motions, profiles) = (&agents.motions, &agents.profiles);
        let body = |slot: usize| (motions[slot].position, profiles[motions[slot].profile].def.radius);
        let slots = if navigation.is_open() { &roster.present } else { &roster.active };
        navigation.guide(self.clock.tick, slots, &mut agents.courses, body, self.exec.for_agents(slots.len()));
    }

    fn move_crowd(&mut self) {
        let (present, terrain, clock) = (&self.roster.present[..], self.navigation.terrain(), self.clock);
        let exec = self.exec.for_crowd(present.len());
        let steering = Steering::new(&self.agents, terrain, &self.attitudes, clock.dt);
        self.crowd.advance(present, &steering, clock, self.simd, exec, &mut self.watch);
        Follow::new(&self.crowd, &self.orders, terrain, clock).run(
            &mut self.agents,
            present,
            exec.for_light_work(present.len()),
        );
    }

    fn decide(&mut self) {
        let (mut director, roster, crowd) = self.direct();
        for first in (0..director.agents.wakes.len()).step_by(Wakes::SLOTS) {
            set_bits(Wakes::of(&director.agents.wakes[first..]).noticed())
                .for_each(|bit| director.attend(first + bit, crowd));
        }
        director.match_speeds(&roster.active);
    }

    fn deliver_formations(&mut self, completed: u32) {
        let Self { formations, agents, events, clock, .. } = self;
        let ready =
            |FormationHandle(handle)| events.report(clock.tick, EventKind::FormationReady, AgentId::NULL, handle);
        formations.deliver(completed, |id| agents.is_living(id), ready);
    }
}
