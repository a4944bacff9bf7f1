//! The damage table, and the commands that hurt and heal.

use phalanx::limits::MAX_HEALTH;
use phalanx::{Command, DamageTable, EffectDef, HitDef};

use super::document::{Table, Value};
use super::{Action, Combat, GroupAction, Selection};
use crate::failure::Result;

/// A list with one row of percentages for each damage type.
pub fn damage_table(value: Value<'_>) -> Result<Action> {
    let rows: Vec<Vec<u32>> = value.items()?.map(Value::list).collect::<Result<_>>()?;
    let classes = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.len() != classes) {
        return Err(value.must_be("a list of rows of the same length"));
    }
    let table = DamageTable::new(classes as u32, rows.concat()).map_err(|error| value.error(error))?;
    Ok(Action::World(Command::SetDamageTable(table)))
}

pub fn set_damage_table(table: &mut Table<'_>) -> Result<Action> {
    let none = Action::World(Command::SetDamageTable(DamageTable::default()));
    table.need_one_of(&["percent"])?.map_or(Ok(none), damage_table)
}

pub fn on_group(table: &mut Table<'_>, selection: &mut Selection, heals: bool) -> Result<GroupAction> {
    selection.other = table.get("by")?;
    let amount = table.need_one_of(&["amount"])?.map_or(Ok(0), |amount| amount.within(0, MAX_HEALTH))?;
    Ok(GroupAction::Combat(Combat::Damage(amount, hit_def(table, heals, HitDef::default())?)))
}

pub fn on_area(table: &mut Table<'_>, heals: bool) -> Result<Action> {
    let mut def = HitDef::default();
    table.set("falloff", &mut def.falloff)?;
    table.set("team", &mut def.team)?;
    table.set("affects", &mut def.affects)?;
    table.set("hits_ground", &mut def.hits_ground)?;
    table.set("hits_air", &mut def.hits_air)?;
    Ok(Action::World(Command::HitArea {
        center: table.need("center")?,
        radius: table.need("radius")?,
        amount: table.need("amount")?,
        def: hit_def(table, heals, def)?,
    }))
}

/// Lays the keys that all hits share over `def`.
fn hit_def(table: &mut Table<'_>, heals: bool, mut def: HitDef) -> Result<HitDef> {
    def.heals = heals;
    table.set("damage_type", &mut def.damage_type)?;
    table.set("ignores_armor", &mut def.ignores_armor)?;
    table.set("knockback", &mut def.knockback)?;
    if let Some(value) = table.value("effect") {
        def.effect = effect(&mut value.table("`effect`")?)?;
    }
    def.validate().map_err(|error| table.blame(error)).map(|()| def)
}

fn effect(table: &mut Table<'_>) -> Result<EffectDef> {
    let mut def = EffectDef::default();
    table.set("duration", &mut def.duration)?;
    table.set("speed_mult", &mut def.speed_mult)?;
    table.set("stun", &mut def.stun)?;
    table.set("damage_per_second", &mut def.damage_per_second)?;
    table.finish().map(|()| def)
}
