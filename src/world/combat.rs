//! Combat's commands and questions, and what its hits mean for the other features.

use glam::Vec2;

use super::apply::check_count;
use super::{World, unlocked};
use crate::ai::Ai;
use crate::base::error::{Result, check_point, check_range};
use crate::base::id::AgentId;
use crate::base::limits::MAX_COORDINATE;
use crate::combat::{CombatState, HitDef, ProjectileState, Targets};
use crate::exec::FloatMode;
use crate::perception::Stimulus;

/// What combat reads.
macro_rules! battlefield {
    ($world:expr) => {
        $crate::combat::Battlefield {
            agents: &$world.agents,
            attitudes: &$world.attitudes,
            terrain: $world.navigation.terrain(),
            clock: $world.clock,
        }
    };
}

impl Targets for Ai {
    #[inline]
    fn target_of(&self, row: usize) -> AgentId {
        self.target(row).agent
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        self.prefetch_target(row);
    }

    #[inline(always)]
    fn slot_of_target(&self, row: usize) -> Option<usize> {
        self.target_in_brief(row).0
    }

    #[inline(always)]
    fn is_near_target(&self, row: usize) -> bool {
        self.target_in_brief(row).1
    }
}

impl World {
    /// An agent's health, action and effects.
    pub fn combat_state(&self, id: AgentId) -> Result<CombatState> {
        let _mode = FloatMode::enter();
        self.agents.require(id).map(|row| self.combat.state(&self.agents, row))
    }

    /// The projectiles in flight, in an order that is the same on all peers.
    pub fn projectiles(&self) -> Vec<ProjectileState> {
        let _mode = FloatMode::enter();
        self.combat.projectiles(&self.agents, self.navigation.terrain(), self.clock).collect()
    }

    /// Combat's part of a step.
    pub(super) fn fight(&mut self) {
        self.combat.advance_effects(battlefield!(self), &mut self.consequences);
        self.combat.fight(battlefield!(self), &self.ai, unlocked(&mut self.index), &mut self.events, &self.exec);
        self.apply_hits();
        let field = battlefield!(self);
        let is_seen_by = |team, row| self.fog.shows(team, row, field.agents, field.terrain);
        self.combat.spot(field, unlocked(&mut self.index), self.simd, is_seen_by, &self.exec);
    }

    /// Sends attack-moves at the walls in their way. It comes before a move can end for want of a route.
    pub(super) fn breach_walls(&mut self) {
        let attacks = |row| self.orders.is_attack_move(row);
        self.breaches.find(battlefield!(self), &self.locomotion, attacks, &self.exec);
        self.breaches.find_gates(&self.agents, &self.attitudes, &self.locomotion, &mut self.navigation);
        while let Some((row, door)) = self.breaches.detours.pop() {
            movers!(self).mover(row).divert(door);
        }
        // One who waits its turn at a passage is diverted for another reason.
        for row in self.breaches.unhindered.drain(..).filter(|&row| !self.orders.takes_turns(row)) {
            movers!(self).mover(row).go_on();
        }
        while let Some((row, wall)) = self.breaches.pop() {
            self.chase(row, Some(wall));
            self.ai.note_breach(row);
        }
    }

    pub(super) fn hit(&mut self, ids: &[AgentId], amounts: &[u32], def: &HitDef) -> Result<()> {
        check_count("amounts", amounts.len(), ids.len(), 1)?;
        self.combat.check_hits(amounts, def)?;
        self.for_each(ids, |world, row, place| {
            if world.agents.body(row).is_living() {
                world.combat.add_hit(&world.agents, row, amounts[place % amounts.len()], def, world.clock);
            }
        });
        self.apply_hits();
        Ok(())
    }

    pub(super) fn hit_area(&mut self, center: Vec2, radius: f32, amount: u32, def: &HitDef) -> Result<()> {
        check_point("center", center.extend(0.0))?;
        check_range("radius", radius, 0.0, MAX_COORDINATE)?;
        self.combat.check_hits(&[amount], def)?;
        let tree = unlocked(&mut self.index).current(&self.agents, &self.exec);
        self.combat.add_area_hit(battlefield!(self), tree, (center, radius), amount, def);
        self.apply_hits();
        Ok(())
    }

    fn apply_hits(&mut self) {
        let mut consequences = std::mem::take(&mut self.consequences);
        self.combat.apply_hits(battlefield!(self), &mut self.events, &mut consequences);
        for (row, scale) in consequences.speeds.drain(..) {
            movers!(self).mover(row).scale_speed(scale);
        }
        for (row, source, amount) in consequences.felt.drain(..) {
            self.feel_hit(row, source, amount);
        }
        for (row, by) in consequences.shoves.drain(..) {
            self.shove(row, by);
        }
        for death in consequences.deaths.drain(..) {
            self.kill(death.row, self.agents.profile(death.row).def.dying_time);
        }
        self.consequences = consequences;
    }

    fn feel_hit(&mut self, row: usize, source: AgentId, amount: u32) {
        let origin = self.agents.body(self.agents.row(source).unwrap_or(row)).feet();
        let stimulus = Stimulus::damage(self.agents.id(row), source, origin, amount as f32);
        self.perception.report(environment!(self), unlocked(&mut self.index), &stimulus, &mut self.events);
    }
}
