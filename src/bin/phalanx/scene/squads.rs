//! The commands for squads.

use phalanx::limits::MAX_SQUAD_MEMBERS;
use phalanx::{FormationDef, MarchDef, Shape, Vec2, Vec3};

use super::document::Table;
use super::{Action, GroupAction, Party, Selection, formation};
use crate::failure::Result;

/// What is done with the agents of some groups.
pub enum Enlistment {
    /// `ranks` holds none, one for each group, or one for each agent.
    Form {
        name: String,
        shape: FormationDef,
        ranks: Vec<u8>,
    },
    Join {
        squad: String,
        ranks: Vec<u8>,
    },
    Split {
        squad: String,
        name: String,
    },
    Leave,
}

/// What is done with some squads.
pub enum SquadOrder {
    March {
        goals: Vec<Vec3>,
        def: MarchDef,
    },
    Halt,
    /// The first living agent of these.
    Attack {
        target: Party,
    },
    Disband,
    Reshape(FormationDef),
    Merge {
        into: String,
    },
    Read,
}

pub(super) fn form(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    let (name, ranks) = (table.need("name")?, formation::ranks(table, selection)?);
    Ok(GroupAction::Enlist(Enlistment::Form { name, ranks, shape: shape(table)? }))
}

pub(super) fn join(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    Ok(GroupAction::Enlist(Enlistment::Join {
        squad: table.need("squad")?,
        ranks: formation::ranks(table, selection)?,
    }))
}

pub(super) fn split(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    Ok(GroupAction::Enlist(Enlistment::Split { squad: table.need("squad")?, name: table.need("name")? }))
}

/// Adds the key `squad` to an order.
pub(super) fn order(table: &mut Table<'_>, order: SquadOrder) -> Result<Action> {
    Ok(Action::Squads(names(table)?, order))
}

fn names(table: &mut Table<'_>) -> Result<Vec<String>> {
    let Some(value) = table.need_one_of(&["squad"])? else { return Ok(Vec::new()) };
    let names: Vec<String> = value.one_or_many()?;
    if names.is_empty() { Err(value.must_be("a name, or a list of at least one")) } else { Ok(names) }
}

pub(super) fn march(table: &mut Table<'_>) -> Result<Action> {
    let squads = names(table)?;
    let goals = match table.need_one_of(&["to", "goals"])? {
        Some(to) if to.key == "to" => vec![to.to()?],
        Some(list) if list.items()?.len() == squads.len() => list.to()?,
        Some(list) => return Err(list.must_be(format!("one point for each of the {} squads", squads.len()))),
        None => Vec::new(),
    };
    let mut def = MarchDef::default();
    table.set("facing", &mut def.facing)?;
    table.set("width", &mut def.width)?;
    table.set("speed", &mut def.speed)?;
    table.set("stuck_time", &mut def.stuck_time)?;
    table.set("queue", &mut def.queue)?;
    table.set("attack", &mut def.attack)?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(Action::Squads(squads, SquadOrder::March { goals, def }))
}

pub(super) fn attack(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::Squads(names(table)?, SquadOrder::Attack { target: table.need("target")? }))
}

pub(super) fn reshape(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::Squads(names(table)?, SquadOrder::Reshape(shape(table)?)))
}

pub(super) fn merge(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::Squads(names(table)?, SquadOrder::Merge { into: table.need("into")? }))
}

/// It must be the last to read from the table.
fn shape(table: &mut Table<'_>) -> Result<FormationDef> {
    let mut def = formation::shape(table)?;
    table.set("assignment", &mut def.assignment)?;
    table.set("size_from", &mut def.size_from)?;
    table.set("size_multiplier", &mut def.size_multiplier)?;
    if let Some(files) = table.value("files") {
        let spacing = match def.shape {
            Shape::Grid => def.spacing.y,
            Shape::Triangle => def.spacing.x,
            _ => return Err(files.error("`files` needs shape = \"grid\" or shape = \"triangle\"")),
        };
        // Half a file to spare keeps the width of a single one from being 0, which means any.
        def.region = Vec2::new(0.0, (files.within(1, MAX_SQUAD_MEMBERS as u32)? as f32 - 0.5) * spacing);
    }
    table.finish()?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(def)
}
