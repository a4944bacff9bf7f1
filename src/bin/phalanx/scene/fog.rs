//! The fog of war, and its commands.

use phalanx::{Command, FogDef};

use super::document::Table;
use super::{Action, ground};
use crate::failure::Result;

pub fn set(table: &mut Table<'_>) -> Result<Action> {
    let mut def = FogDef::default();
    table.set("cell_size", &mut def.cell_size)?;
    table.set("interval", &mut def.interval)?;
    table.set("walls_hide", &mut def.walls_hide)?;
    table.set("heights_hide", &mut def.heights_hide)?;
    table.set("target_height", &mut def.target_height)?;
    table.set("limits_targets", &mut def.limits_targets)?;
    table.finish()?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(Action::World(Command::SetFog(Some(def))))
}

pub fn share(table: &mut Table<'_>) -> Result<Action> {
    let shared = table.get("shared")?.unwrap_or(true);
    Ok(Action::World(Command::ShareVision { from: table.need("from")?, to: table.need("to")?, shared }))
}

pub fn reveal(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::World(Command::Reveal {
        team: table.need("team")?,
        center: table.need("center")?,
        radius: table.need("radius")?,
        seconds: table.get("seconds")?.unwrap_or(0.0),
    }))
}

pub fn read(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::ReadFog(table.need("team")?, ground::points(table, "at")?))
}
