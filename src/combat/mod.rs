//! Health, weapons, projectiles and timed effects.
//!
//! Weapons swing in a parallel pass. Every hit of a tick is then gathered, and only after that applied, so the order of
//! rows gives nobody the first blow. Combat moves and kills nobody itself: it lists [`Consequences`] for the world.

mod attack;
mod breach;
mod damage;
mod damage_table;
mod effects;
mod fighter;
mod gates;
mod hit_def;
mod impact;
mod payload;
mod projectiles;
mod reach;
mod saved;
mod spotting;
mod walls;

pub use breach::{Breaches, would_break};
pub use damage::Consequences;
pub use damage_table::DamageTable;
pub use fighter::{Action, CombatState};
pub use gates::{Door, GateFinder};
pub use hit_def::HitDef;
pub use projectiles::ProjectileState;
pub use reach::{can_bear_on, can_engage, can_lob_at, chase_range, may_ever_engage, needs_line};

use self::attack::Outbox;
use self::damage::Hit;
use self::effects::Effects;
use self::fighter::Fighter;
use self::projectiles::Projectiles;
use crate::agents::{Agents, Column, Reorder};
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::limits::MAX_WEAPONS;
use crate::base::memory::held;
use crate::events::Events;
use crate::exec::Executor;
use crate::settings::AgentDef;
use crate::spatial::Index;
use crate::teams::Attitudes;
use crate::terrain::Terrain;

/// What combat asks of whoever chooses targets.
pub trait Targets: Sync {
    /// Whom the agent is after, or null.
    fn target_of(&self, row: usize) -> AgentId;
    /// Says that this will soon be asked for.
    fn prefetch(&self, row: usize);
    /// The slot of the target, if there is one. It is quicker to ask for.
    fn slot_of_target(&self, row: usize) -> Option<usize>;
    /// False if the target is certainly out of the reach of all the agent's weapons.
    fn is_near_target(&self, row: usize) -> bool;
}

/// What combat reads.
#[derive(Clone, Copy)]
pub struct Battlefield<'a> {
    pub agents: &'a Agents,
    pub attitudes: &'a Attitudes,
    pub terrain: &'a Terrain,
    pub clock: Clock,
}

#[derive(Default)]
pub struct Combat {
    /// It reaches every agent with health or weapons.
    fighters: Column<Fighter>,
    /// For each weapon, the tick on which its next blow may start.
    cooldowns: [Column<u32>; MAX_WEAPONS],
    effects: Column<Effects>,
    /// The damage of the projectiles that are aimed at each agent and avoid overkill.
    incoming: Column<u32>,
    /// It reaches every agent that uses spotters.
    spotted: Column<AgentId>,
    projectiles: Projectiles,
    table: DamageTable,

    // Scratch space, which is empty between commands and steps.
    outboxes: Vec<Outbox>,
    hits: Vec<Hit>,
    /// Those whom a splash hits, each with its gap.
    bystanders: Vec<(usize, f32)>,
}

impl Combat {
    /// Combat's part of a step, up to the point at which [its hits are applied](Self::apply_hits).
    pub fn fight(
        &mut self,
        field: Battlefield,
        targets: &impl Targets,
        index: &mut Index,
        events: &mut Events,
        exec: &Executor,
    ) {
        self.swing_weapons(field, targets, exec);
        self.commit_swings(field, index, events, exec);
        self.land_projectiles(field, index, exec);
    }

    /// Follows a spawn, or a change of the agent's settings. Its wounds stay, but never kill it.
    pub fn enlist(&mut self, row: usize, def: &AgentDef) {
        if def.uses_spotters {
            self.spotted.extend_to(row + 1);
        } else {
            self.spotted.take(row);
        }
        if def.health == 0 && def.weapons.is_empty() && row >= self.fighters.len() {
            return;
        }
        let fighter = &mut self.fighters[row];
        fighter.wounds = fighter.wounds.min(def.health.saturating_sub(1));
        fighter.regenerates = def.regeneration > 0.0;
        fighter.is_armed = !def.weapons.is_empty();
        self.cooldowns[..def.weapons.len()].iter_mut().for_each(|column| column.extend_to(row + 1));
    }

    /// Gets the memory for so many rows to be enlisted with `def`, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize, def: &AgentDef) -> Result<()> {
        if def.health > 0 || !def.weapons.is_empty() {
            self.fighters.try_reserve(rows)?;
        }
        self.cooldowns[..def.weapons.len()].iter_mut().try_for_each(|column| column.try_reserve(rows))
    }

    /// Notes that the agent has begun to die, for whatever cause.
    pub fn note_death(&mut self, row: usize, tick: u32) {
        self.effects.take(row);
        if row < self.fighters.len() {
            self.fighters[row] = Fighter::default();
            self.fighters[row].begin(Action::Dying, tick);
        }
    }

    pub fn forget(&mut self, row: usize) {
        self.fighters.take(row);
        self.effects.take(row);
        self.incoming.take(row);
        self.spotted.take(row);
        for column in &mut self.cooldowns {
            column.take(row);
        }
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.fighters.reorder(order);
        self.effects.reorder(order);
        self.incoming.reorder(order);
        self.spotted.reorder(order);
        self.cooldowns.iter_mut().for_each(|column| column.reorder(order));
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let cooldowns: usize = self.cooldowns.iter().map(Column::memory).sum();
        let columns = self.fighters.memory() + cooldowns + self.effects.memory() + self.incoming.memory();
        let columns = columns + self.spotted.memory();
        let outboxes: usize = self.outboxes.iter().map(Outbox::memory).sum();
        columns + self.projectiles.memory() + self.table.memory() + outboxes + held(&self.hits) + held(&self.bystanders)
    }
}
