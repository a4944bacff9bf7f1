//! Combat in a snapshot, and in the hash.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::effects::Effects;
use super::fighter::{Action, Fighter};
use super::projectiles::{Projectile, Projectiles};
use super::{Combat, DamageTable};
use crate::agents::{Agents, Column};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::limits::MAX_WEAPONS;
use crate::exec::Executor;
use crate::serial::{Sections, Tag, Writer, damaged, digest_long, record, require};

const SHARED: Tag = b"CMBT";
const FIGHTERS: Tag = b"FGHT";
const EFFECTS: Tag = b"EFCT";
const INCOMING: Tag = b"INCM";
const SPOTTED: Tag = b"SPOT";
const COOLDOWNS: [Tag; MAX_WEAPONS] = [b"CLD0", b"CLD1", b"CLD2", b"CLD3", b"CLD4", b"CLD5", b"CLD6", b"CLD7"];

record!(enum Action);
record!(Fighter { wounds, action_tick, action, weapon, winding, lull, regenerates, is_armed; padding });
record!(Effects {
    source,
    slow,
    slow_until,
    haste,
    haste_until,
    stun_until,
    damage_per_second,
    damage_type,
    damage_until,
    dealt_until,
    next_tick
});

#[derive(Serialize, Deserialize)]
struct Shared<'a> {
    damage_table: Cow<'a, DamageTable>,
    projectiles: Cow<'a, [Projectile]>,
    next_projectile: u32,
}

impl Combat {
    fn shared(&self) -> Shared<'_> {
        let Projectiles { flying, next_id, .. } = &self.projectiles;
        Shared {
            damage_table: Cow::Borrowed(&self.table),
            projectiles: Cow::Borrowed(flying),
            next_projectile: *next_id,
        }
    }

    fn is_unused(&self) -> bool {
        self.fighters.is_empty()
            && self.effects.is_empty()
            && self.spotted.is_empty()
            && self.table == DamageTable::default()
    }

    pub fn save(&self, out: &mut Writer) {
        if self.is_unused() {
            return;
        }
        out.value(SHARED, &self.shared());
        out.table(FIGHTERS, &*self.fighters);
        out.table(EFFECTS, &*self.effects);
        out.table(INCOMING, &*self.incoming);
        out.table(SPOTTED, &*self.spotted);
        COOLDOWNS.into_iter().zip(&self.cooldowns).for_each(|(tag, column)| out.table(tag, &**column));
    }

    /// Reads the combat of `agents`, and checks that it agrees with their settings.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let rows = agents.bodies().len();
        let combat = if from.optional(SHARED).is_some() { Self::read(from, rows)? } else { Self::default() };
        require((0..rows).all(|row| combat.suits(row, agents)), "wounds, weapons or effects do not suit their agent")?;
        Ok(combat)
    }

    fn read(from: &Sections, rows: usize) -> Result<Self> {
        let Shared { damage_table, projectiles, next_projectile } = from.value(SHARED)?;
        damage_table.validate().map_err(|cause| damaged(cause.to_string()))?;
        require(projectiles.iter().all(Projectile::is_valid), "a projectile is out of range")?;
        let mut combat = Self {
            fighters: Column::load(from, FIGHTERS, rows)?,
            effects: Column::load(from, EFFECTS, rows)?,
            incoming: Column::load(from, INCOMING, rows)?,
            spotted: Column::load(from, SPOTTED, rows)?,
            projectiles: Projectiles::new(projectiles.into_owned(), next_projectile),
            table: damage_table.into_owned(),
            ..Self::default()
        };
        for (tag, column) in COOLDOWNS.into_iter().zip(&mut combat.cooldowns) {
            *column = Column::load(from, tag, rows)?;
        }
        let is_whole = !combat.fighters.is_empty() || combat.projectiles.flying.is_empty();
        require(is_whole, "there are projectiles, but never was a weapon").map(|()| combat)
    }

    fn suits(&self, row: usize, agents: &Agents) -> bool {
        let (body, fighter) = (agents.body(row), &self.fighters[row]);
        if !body.is_living() {
            let is_at_rest = fighter.winding == 0 && !fighter.is_armed && !fighter.regenerates;
            return self.effects.is_blank(row) && if body.exists() { is_at_rest } else { self.fighters.is_blank(row) };
        }
        let def = &agents.profile(row).def;
        fighter.wounds < def.health.max(1)
            && u32::from(fighter.winding) >> def.weapons.len() == 0
            && fighter.is_armed != def.weapons.is_empty()
            && self.effects[row].is_valid()
    }

    pub fn digest(&self, exec: &Executor) -> u64 {
        if self.is_unused() {
            return 0;
        }
        let cooldowns = self.cooldowns.each_ref().map(|column| column.digest(exec));
        hash(bytemuck::bytes_of(&[
            self.fighters.digest(exec),
            self.effects.digest(exec),
            self.incoming.digest(exec),
            self.spotted.digest(exec),
            digest_long(&cooldowns, 0),
            digest_long(&self.projectiles.flying, self.projectiles.next_id.into()),
            self.table.digest(),
        ]))
    }

    /// An agent's records, for a diff.
    #[cfg(feature = "cli")]
    pub fn records(&self, row: usize) -> impl serde::Serialize {
        use crate::serial::named;
        (
            named("fighter", self.fighters[row]),
            named("cooldowns", self.cooldowns.each_ref().map(|column| column[row])),
            named("effects", self.effects[row]),
            named("incoming_damage", self.incoming[row]),
            named("spotted", self.spotted[row]),
        )
    }

    /// What agents share, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!({
            "combat": self.shared(),
            "rows_that_fight": [self.fighters.len(), self.effects.len(), self.incoming.len(), self.spotted.len()],
            "rows_with_cooldowns": self.cooldowns.each_ref().map(|column| column.len()),
        })
    }
}
