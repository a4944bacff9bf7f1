//! One tick, as a list of passes.

use super::{World, unlocked};
use crate::ai::Intelligence;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::events::EventKind;
use crate::exec::FloatMode;
use crate::formation::FormationHandle;
use crate::locomotion::Conditions;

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
        self.watch.clear();
        let outcome = self.run_passes();
        self.watch.stop();
        if !matches!(outcome, Ok(Step::Done)) {
            self.watch.clear();
        }
        outcome
    }

    fn run_passes(&mut self) -> Result<Step> {
        self.watch.begin("commands");
        if !self.schedule.has_begun()
            && let Step::Stalled(stall) = self.begin_tick()?
        {
            return Ok(Step::Stalled(stall));
        }
        // A tick that has begun cannot stall, so a formation that it asked for with one tick's notice is waited for.
        self.wait()?;
        self.watch.begin("reorder");
        self.reorder();
        self.watch.begin("select");
        self.perception.spread_alerts(&self.agents, &mut self.locomotion);
        self.locomotion.select(&self.agents, &self.navigation, self.clock, &self.exec);
        self.watch.begin("routes");
        self.locomotion.find_routes(&mut self.agents, &self.orders, &mut self.navigation, self.clock, &self.exec);
        self.move_agents();
        self.watch.begin("orders");
        self.charges.collide(movers!(self), &self.attitudes, &mut self.combat, &mut self.events);
        self.charges.fly(movers!(self), &mut self.ai);
        self.breach_walls();
        self.orders.attend(movers!(self), &self.attitudes, unlocked(&mut self.index), &mut self.events);
        self.remove_the_dead();
        self.watch.begin("perceive");
        self.perceive();
        self.watch.begin("think");
        self.think();
        self.watch.begin("combat");
        self.fight();
        self.watch.begin("fog");
        self.fog.advance(&self.agents, self.navigation.terrain(), self.clock, &self.exec);
        self.watch.begin("squads");
        self.lead_squads();
        self.watch.begin("finish");
        self.finish_tick();
        Ok(Step::Done)
    }

    /// Blocks until no background work would stall the next step.
    pub fn wait(&mut self) -> Result<()> {
        while let Some(handle) = self.formations.awaited(self.clock.tick.saturating_add(1)) {
            self.formations.wait(handle)?;
        }
        Ok(())
    }

    /// Every feature with a record for each agent is listed here, and in [`remove`](Self::remove).
    fn reorder(&mut self) {
        if !self.agents.plan_reorder(&mut self.reorder) {
            return;
        }
        let order = &self.reorder;
        let features: [&mut (dyn FnMut() + Send); _] = [
            &mut || self.locomotion.reorder(order),
            &mut || self.ai.reorder(order),
            &mut || self.combat.reorder(order),
            &mut || self.perception.reorder(order),
            &mut || self.agents.reorder(order),
            &mut || self.orders.reorder(order),
            &mut || self.squads.reorder(order),
        ];
        self.exec.for_light_work(order.rows()).parallel_for(features.into_iter(), |reorder| reorder());
    }

    fn move_agents(&mut self) {
        let terrain = self.navigation.terrain();
        let conditions = Conditions { terrain, attitudes: &self.attitudes, clock: self.clock, simd: self.simd };
        self.locomotion.advance(&mut self.agents, &self.orders, conditions, &self.exec, &mut self.watch);
    }

    fn remove_the_dead(&mut self) {
        while let Some(agent) = self.agents.removals.pop_due(self.clock.tick + 1) {
            self.agents.row(agent).into_iter().for_each(|row| self.remove(row));
        }
    }

    fn perceive(&mut self) {
        let index = unlocked(&mut self.index);
        self.perception.sense(environment!(self), &self.locomotion, index, self.simd, &mut self.events, &self.exec);
    }

    fn think(&mut self) {
        let (index, events) = (unlocked(&mut self.index), &mut self.events);
        self.ai.think(
            movers!(self),
            &mut self.orders,
            &self.perception,
            &self.attitudes,
            Intelligence { combat: &self.combat, fog: &self.fog, seed: self.seed },
            index,
            events,
            &self.exec,
        );
    }

    fn finish_tick(&mut self) {
        let next_tick = self.clock.tick + 1;
        self.deliver_formations(next_tick);
        self.clock.tick = next_tick;
        self.schedule.end(next_tick);
        self.record_step();
    }

    fn deliver_formations(&mut self, completed: u32) {
        let Self { formations, agents, events, clock, .. } = self;
        let ready =
            |FormationHandle(handle)| events.report(clock.tick, EventKind::FormationReady, AgentId::NULL, handle);
        formations.deliver(completed, |id| agents.living_row(id).is_some(), ready);
    }
}
