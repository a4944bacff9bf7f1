//! One agent's wounds and action, and what the host reads of them.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::Serialize;

use super::Combat;
use crate::agents::Agents;

/// The latest thing that an agent did or suffered. It stays until the next, so an animation ends by its own length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern, Serialize)]
#[non_exhaustive]
#[repr(u8)]
pub enum Action {
    /// Nothing yet, or a wind-up that came to nothing.
    #[default]
    None,
    /// It has started a blow.
    WindUp,
    /// It has released a blow, or launched a projectile.
    Release,
    /// It was hurt while it was not winding up.
    Hit,
    /// It is dying.
    Dying,
}

/// An agent's part in a fight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CombatState {
    /// What it has left: 0 if it is dying, or cannot be hurt.
    pub health: u32,
    /// Its full health.
    pub max_health: u32,
    /// What it last did or suffered. An agent with neither health nor weapons may show none.
    pub action: Action,
    /// The tick on which that began.
    pub action_tick: u32,
    /// The index of the weapon that it last wound up or released.
    pub weapon: u32,
    /// The factor of its slow and its haste together.
    pub speed_mult: f32,
    /// Whether it is stunned.
    pub is_stunned: bool,
    /// The damage over time that it suffers, before the damage table.
    pub damage_per_second: u32,
}

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C)]
pub struct Fighter {
    /// The health that it lacks.
    pub wounds: u32,
    pub action_tick: u32,
    pub action: Action,
    pub weapon: u8,
    /// A bit for each weapon that is winding up.
    pub winding: u8,
    /// So many of the next ticks release none of those.
    pub lull: u8,
    // These two repeat its settings, so that a pass need not fetch those for every agent.
    pub regenerates: bool,
    pub is_armed: bool,
    #[serde(skip)]
    pub padding: [u8; 2],
}

impl Fighter {
    #[inline]
    pub fn begin(&mut self, action: Action, tick: u32) {
        self.action = action;
        self.action_tick = tick;
    }

    /// Drops the blows of some `weapons`, one bit each. Their cooldowns go on.
    pub fn abandon(&mut self, weapons: u8, tick: u32) {
        self.winding &= !weapons;
        if self.winding == 0 && self.action == Action::WindUp {
            self.begin(Action::None, tick);
        }
    }

    /// Shows a hit, unless that would cut a blow's animation short.
    pub fn flinch(&mut self, tick: u32) {
        let is_releasing = self.action == Action::Release && self.action_tick == tick;
        if self.winding == 0 && !is_releasing {
            self.begin(Action::Hit, tick);
        }
    }
}

impl Combat {
    /// The health that an agent has left, if it is living.
    #[inline]
    pub fn health(&self, agents: &Agents, row: usize) -> u32 {
        agents.profile(row).def.health.saturating_sub(self.fighters[row].wounds)
    }

    pub fn state(&self, agents: &Agents, row: usize) -> CombatState {
        let (fighter, effects) = (&self.fighters[row], &self.effects[row]);
        CombatState {
            health: if agents.body(row).is_living() { self.health(agents, row) } else { 0 },
            max_health: agents.profile(row).def.health,
            action: fighter.action,
            action_tick: fighter.action_tick,
            weapon: fighter.weapon.into(),
            speed_mult: effects.slow * effects.haste,
            is_stunned: effects.is_stunned(),
            damage_per_second: effects.damage_per_second,
        }
    }

    /// Drops the agent's wind-ups, since they belong to weapons that it no longer has.
    pub fn abandon_blows(&mut self, row: usize, tick: u32) {
        if self.fighters[row].winding != 0 {
            self.fighters[row].abandon(u8::MAX, tick);
        }
    }
}
