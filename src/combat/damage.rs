//! Applying all the hits of a tick, or of a command, at once.

use std::cmp::Reverse;

use glam::Vec2;

use super::effects::Effect;
use super::payload::{Harm, Payload};
use super::{Battlefield, Combat, DamageTable};
use crate::agents::{Activity, Agents};
use crate::base::hash::hash_seeded;
use crate::base::id::AgentId;
use crate::base::math::min;
use crate::base::memory::held;
use crate::events::{EventKind, Events};

/// An agent of up to this many kg is thrown by the whole knock-back.
const THROWN_MASS: f32 = 100.0;

/// A hit that waits to be applied to the living agent in `row`.
#[derive(Clone, Copy)]
pub struct Hit {
    pub source: AgentId,
    row: u32,
    /// After armour.
    amount: u32,
    /// The agent's full health.
    health: u32,
    shove: Vec2,
    pub effect: Effect,
    pub damage_type: u8,
    harm: Harm,
    /// It only brings an effect or a shove.
    is_harmless: bool,
    /// The agent has the sense of damage.
    is_felt: bool,
}

impl Hit {
    #[inline]
    pub fn new(agents: &Agents, table: &DamageTable, row: usize, source: AgentId, payload: &Payload) -> Self {
        let def = &agents.profile(row).def;
        Self {
            source,
            row: row as u32,
            amount: payload.after_armor(table, &def.armor),
            health: def.health,
            shove: Vec2::ZERO,
            effect: payload.effect,
            damage_type: payload.damage_type,
            harm: payload.harm,
            is_harmless: payload.amount == 0,
            is_felt: def.damage.enable,
        }
    }

    /// The same hit, which also throws the agent away from `origin`. Those who are fixed or hold stand firm.
    #[inline]
    pub fn with_knockback(mut self, agents: &Agents, origin: Vec2, knockback: f32) -> Self {
        let (body, profile) = (agents.body(self.row as usize), agents.profile(self.row as usize));
        if knockback > 0.0 && profile.takes_orders() && body.activity != Activity::Holding {
            let distance = knockback * min(THROWN_MASS * profile.inverse_mass, 1.0);
            self.shove = (body.position - origin).normalize_or_zero() * distance;
        }
        self
    }

    fn hurts(&self) -> bool {
        self.harm != Harm::Healing && !self.is_harmless
    }
}

/// What hits and effects mean for the rest of the world, which empties these lists.
#[derive(Default)]
pub struct Consequences {
    /// Rows, each with its new factor on its speed.
    pub speeds: Vec<(usize, f32)>,
    pub shoves: Vec<(usize, Vec2)>,
    /// For the sense of damage: who was hit, by whom, and for how much.
    pub felt: Vec<(usize, AgentId, u32)>,
    /// The hits that left somebody without health. It ends up with one for each of the dead.
    pub deaths: Vec<Death>,
}

#[derive(Clone, Copy)]
pub struct Death {
    pub row: usize,
    killer: AgentId,
    amount: u32,
}

impl Consequences {
    pub fn memory(&self) -> usize {
        held(&self.speeds) + held(&self.shoves) + held(&self.felt) + held(&self.deaths)
    }
}

impl Combat {
    /// Applies the gathered hits. Healing counts in the same sum as damage, so their order decides nothing.
    pub fn apply_hits(&mut self, field: Battlefield, events: &mut Events, consequences: &mut Consequences) {
        let mut hits = std::mem::take(&mut self.hits);
        for hit in hits.iter().filter(|hit| hit.hurts()) {
            self.wound(hit, field, events, consequences);
        }
        for hit in &hits {
            if hit.harm == Harm::Healing {
                self.heal(hit, field, events);
            }
            if hit.effect.ticks > 0 {
                self.afflict(hit, field, consequences);
            }
            if hit.shove != Vec2::ZERO {
                consequences.shoves.push((hit.row as usize, hit.shove));
            }
        }
        self.find_deaths(&hits, field, events, &mut consequences.deaths);
        hits.clear();
        self.hits = hits;
    }

    fn wound(&mut self, hit: &Hit, field: Battlefield, events: &mut Events, consequences: &mut Consequences) {
        let (row, tick) = (hit.row as usize, field.clock.tick);
        let kind = if hit.health > 0 { EventKind::Damaged } else { EventKind::Struck };
        events.report_amount(tick, kind, [field.agents.id(row), hit.source], hit.damage_type.into(), hit.amount);
        if hit.is_felt {
            consequences.felt.push((row, hit.source, hit.amount));
        }
        if hit.health > 0 {
            let fighter = &mut self.fighters[row];
            fighter.wounds = fighter.wounds.saturating_add(hit.amount);
            if hit.harm != Harm::OverTime {
                fighter.flinch(tick);
            }
        }
    }

    fn heal(&mut self, hit: &Hit, field: Battlefield, events: &mut Events) {
        let row = hit.row as usize;
        let amount = hit.amount.min(self.fighters[row].wounds);
        if amount > 0 {
            self.fighters[row].wounds -= amount;
            events.report_amount(field.clock.tick, EventKind::Healed, [field.agents.id(row), hit.source], 0, amount);
        }
    }

    fn afflict(&mut self, hit: &Hit, field: Battlefield, consequences: &mut Consequences) {
        let row = hit.row as usize;
        self.effects[row].add(hit, field.clock);
        consequences.speeds.push((row, self.effects[row].speed_scale()));
        if self.effects[row].is_stunned() {
            self.abandon_blows(row, field.clock.tick);
        }
    }

    /// The killer is whoever hit hardest. Between equals a hash decides, which favours no slot.
    fn find_deaths(&self, hits: &[Hit], field: Battlefield, events: &mut Events, deaths: &mut Vec<Death>) {
        let tick = field.clock.tick;
        let is_fatal = |hit: &&Hit| hit.hurts() && (1..=self.fighters[hit.row as usize].wounds).contains(&hit.health);
        let death = |hit: &Hit| Death { row: hit.row as usize, killer: hit.source, amount: hit.amount };
        deaths.extend(hits.iter().filter(is_fatal).map(death));
        let lot = |killer: AgentId| hash_seeded(&killer.0.to_le_bytes(), tick.into());
        deaths.sort_unstable_by_key(|death| (death.row, Reverse(death.amount), lot(death.killer), death.killer));
        deaths.dedup_by_key(|death| death.row);
        for death in deaths {
            events.report_pair(tick, EventKind::Died, [field.agents.id(death.row), death.killer], 0);
        }
    }
}
