//! Timed effects: slow, haste, stun and damage over time.
//!
//! An agent has at most one of each. A stronger one replaces a weaker, and of two equal ones the later end counts.

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

use super::damage::Hit;
use super::payload::{Harm, Payload};
use super::{Battlefield, Combat, Consequences};
use crate::base::clock::Clock;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_DAMAGE_TYPES, MAX_HEALTH};
use crate::settings::EffectDef;

const MOST_HASTE: f32 = 10.0;

/// An effect as a hit carries it.
#[derive(Clone, Copy, Debug, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Effect {
    pub ticks: u32,
    speed_mult: f32,
    damage_per_second: u32,
    stuns: bool,
    #[serde(skip)]
    padding: [u8; 3],
}

impl Effect {
    pub const NONE: Self = Self { ticks: 0, speed_mult: 1.0, damage_per_second: 0, stuns: false, padding: [0; 3] };

    #[inline]
    pub fn new(def: &EffectDef, clock: Clock) -> Self {
        let &EffectDef { duration, speed_mult, stun, damage_per_second } = def;
        Self { ticks: clock.ticks(duration), speed_mult, damage_per_second, stuns: stun, padding: [0; 3] }
    }

    pub fn is_valid(&self) -> bool {
        (0.0..=MOST_HASTE).contains(&self.speed_mult) && self.damage_per_second <= MAX_HEALTH
    }
}

/// The effects on one agent. Each ends on its tick `_until`, which is 0 while it is off.
#[derive(Clone, Copy, Debug, NoUninit, Serialize)]
#[repr(C)]
pub struct Effects {
    /// Who caused the damage over time.
    pub source: AgentId,
    pub slow: f32,
    pub slow_until: u32,
    pub haste: f32,
    pub haste_until: u32,
    pub stun_until: u32,
    pub damage_per_second: u32,
    pub damage_type: u32,
    pub damage_until: u32,
    /// The tick up to which the damage over time has been dealt.
    pub dealt_until: u32,
    /// The first tick on which anything here is due, or 0.
    pub next_tick: u32,
}

impl Default for Effects {
    fn default() -> Self {
        Self {
            source: AgentId::NULL,
            slow: 1.0,
            slow_until: 0,
            haste: 1.0,
            haste_until: 0,
            stun_until: 0,
            damage_per_second: 0,
            damage_type: 0,
            damage_until: 0,
            dealt_until: 0,
            next_tick: 0,
        }
    }
}

impl Effects {
    #[inline]
    pub fn is_stunned(&self) -> bool {
        self.stun_until != 0
    }

    /// What locomotion is to scale the agent's speed by.
    pub fn speed_scale(&self) -> f32 {
        if self.is_stunned() { 0.0 } else { self.slow * self.haste }
    }

    pub fn add(&mut self, hit: &Hit, clock: Clock) {
        let Effect { ticks, speed_mult, damage_per_second, stuns, .. } = hit.effect;
        let until = clock.tick.saturating_add(ticks);
        if speed_mult < 1.0 && (-speed_mult, until) > (-self.slow, self.slow_until) {
            self.slow = speed_mult;
            self.slow_until = until;
        }
        if speed_mult > 1.0 && (speed_mult, until) > (self.haste, self.haste_until) {
            self.haste = speed_mult;
            self.haste_until = until;
        }
        if stuns {
            self.stun_until = self.stun_until.max(until);
        }
        if damage_per_second > 0 && (damage_per_second, until) > (self.damage_per_second, self.damage_until) {
            // What the old rate has yet to deal counts as a shorter time at the new one.
            let ticks = if self.damage_until == 0 { 0 } else { clock.since(self.dealt_until) };
            let ticks = u64::from(ticks) * u64::from(self.damage_per_second) / u64::from(damage_per_second);
            self.dealt_until = clock.tick - ticks as u32;
            self.source = hit.source;
            self.damage_per_second = damage_per_second;
            self.damage_type = hit.damage_type.into();
            self.damage_until = until;
        }
        self.schedule(clock);
    }

    /// Damage over time comes once a second, and for the rest when it ends.
    fn next_pulse(&self, clock: Clock) -> u32 {
        self.dealt_until.saturating_add(clock.rate).min(self.damage_until)
    }

    fn schedule(&mut self, clock: Clock) {
        let ticks = [self.slow_until, self.haste_until, self.stun_until, self.next_pulse(clock)];
        self.next_tick = ticks.into_iter().filter(|&tick| tick != 0).min().unwrap_or(0);
    }

    /// Takes out the damage over time that is due.
    fn pulse(&mut self, clock: Clock) -> Option<Payload> {
        if self.damage_until == 0 || clock.tick < self.next_pulse(clock) {
            return None;
        }
        let ticks = clock.since(self.dealt_until).min(clock.rate);
        let amount = u64::from(self.damage_per_second) * u64::from(ticks) / u64::from(clock.rate);
        self.dealt_until = clock.tick;
        Some(Payload::plain(amount as u32, self.damage_type as u8, Harm::OverTime))
    }

    fn expire(&mut self, clock: Clock) {
        if self.slow_until <= clock.tick {
            *self = Self { slow: 1.0, slow_until: 0, ..*self };
        }
        if self.haste_until <= clock.tick {
            *self = Self { haste: 1.0, haste_until: 0, ..*self };
        }
        if self.stun_until <= clock.tick {
            self.stun_until = 0;
        }
        if self.damage_until <= clock.tick {
            *self = Self { damage_per_second: 0, damage_until: 0, ..*self };
        }
        self.schedule(clock);
    }

    pub fn is_valid(&self) -> bool {
        (0.0..=1.0).contains(&self.slow)
            && (1.0..=MOST_HASTE).contains(&self.haste)
            && self.damage_per_second <= MAX_HEALTH
            && self.damage_type < MAX_DAMAGE_TYPES
    }
}

impl Combat {
    /// Gathers the damage over time that is due, and ends the effects whose time is up.
    pub fn advance_effects(&mut self, field: Battlefield, consequences: &mut Consequences) {
        let clock = field.clock;
        for row in 0..self.effects.len() {
            let effects = &mut self.effects[row];
            if !(1..=clock.tick).contains(&effects.next_tick) {
                continue;
            }
            if let Some(payload) = effects.pulse(clock) {
                self.hits.push(Hit::new(field.agents, &self.table, row, effects.source, &payload));
            }
            let before = effects.speed_scale();
            effects.expire(clock);
            if effects.speed_scale() != before {
                consequences.speeds.push((row, effects.speed_scale()));
            }
        }
    }
}
