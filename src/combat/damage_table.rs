//! Damage types against armour classes.

use serde::{Deserialize, Serialize};

use super::Combat;
use crate::agents::Agents;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash_seeded;
use crate::base::limits::{MAX_DAMAGE_PERCENT, MAX_DAMAGE_TYPES, MAX_HEALTH};
use crate::base::memory::held;
use crate::settings::AgentDef;

/// How much of each type of damage gets through to each class of armour. The default is no table: all of it does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DamageTable {
    classes: u32,
    percent: Vec<u32>,
}

impl DamageTable {
    /// `percent` has a row for each damage type, with an entry for each of the armour `classes`.
    pub fn new(classes: u32, percent: Vec<u32>) -> Result<Self> {
        let table = Self { classes, percent };
        table.validate().map(|()| table)
    }

    fn types(&self) -> usize {
        self.percent.len().checked_div(self.classes as usize).unwrap_or(0)
    }

    pub(super) fn validate(&self) -> Result<()> {
        let (types, classes, entries) = (self.types(), self.classes as usize, self.percent.len());
        if types.max(classes) > MAX_DAMAGE_TYPES as usize {
            let size = format!("{types} damage types and {classes} armour classes");
            let message = format!("the damage table has {size}, but the limit is {MAX_DAMAGE_TYPES} of each");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if types * classes != entries {
            let message = format!("percent has {entries} entries, but must have whole rows of {classes} classes");
            return Err(Error::invalid(message));
        }
        let Some(index) = self.percent.iter().position(|&entry| entry > MAX_DAMAGE_PERCENT) else { return Ok(()) };
        let entry = self.percent[index];
        Err(Error::invalid(format!("percent[{index}] is {entry}, but must be at most {MAX_DAMAGE_PERCENT}")))
    }

    /// Refuses a damage type that the table lacks. Without a table, all are known.
    pub(crate) fn check_type(&self, name: impl std::fmt::Display, damage_type: u32) -> Result<()> {
        let types = self.types();
        if types == 0 || (damage_type as usize) < types {
            return Ok(());
        }
        Err(Error::invalid(format!("{name} is {damage_type}, but the damage table has only {types} damage types")))
    }

    /// Refuses settings that name a damage type or an armour class which the table lacks.
    pub(crate) fn check_def(&self, def: &AgentDef) -> Result<()> {
        let (class, classes) = (def.armor.class, self.classes);
        if self.types() > 0 && class >= classes {
            let message = format!("armor.class is {class}, but the damage table has only {classes} armour classes");
            return Err(Error::invalid(message));
        }
        self.check_type("charge.damage_type", def.charge.damage_type)?;
        let mut weapons = def.weapons.iter().enumerate();
        weapons
            .try_for_each(|(index, it)| self.check_type(format_args!("weapons[{index}].damage_type"), it.damage_type))
    }

    /// A projectile may outlive the table that had its type, and is then let through whole.
    #[inline]
    pub(super) fn scale(&self, damage: u32, damage_type: u8, class: u32) -> u32 {
        let entry = self.percent.get(usize::from(damage_type) * self.classes as usize + class as usize);
        entry.map_or(damage, |&percent| (u64::from(damage) * u64::from(percent) / 100).min(MAX_HEALTH.into()) as u32)
    }

    pub(super) fn digest(&self) -> u64 {
        hash_seeded(bytemuck::cast_slice(&self.percent), self.classes.into())
    }

    pub(super) fn memory(&self) -> usize {
        held(&self.percent)
    }
}

impl Combat {
    pub fn table(&self) -> &DamageTable {
        &self.table
    }

    /// Refuses a table that lacks a damage type or an armour class of the present `agents`.
    pub fn set_table(&mut self, table: &DamageTable, agents: &Agents) -> Result<()> {
        table.validate()?;
        for row in agents.rows_by_slot() {
            let blame = |cause| Error::invalid(format!("agent {:#x}: {cause}", agents.id(row).0));
            table.check_def(&agents.profile(row).def).map_err(blame)?;
        }
        self.table = table.clone();
        Ok(())
    }
}
