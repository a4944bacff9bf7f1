//! The keys of formation shapes, and the `formation` command.

use phalanx::limits::MAX_FORMATION_TICKS;
use phalanx::{FormationDef, MoveDef, Shape};

use super::commands::move_def;
use super::document::Table;
use super::{GroupAction, Selection};
use crate::failure::Result;

/// How near its slot an agent must come, in cm.
const ACCEPTANCE: f32 = 20.0;

pub struct FormationOrder {
    /// What `cancel_formation` calls it.
    pub name: Option<String>,
    pub def: FormationDef,
    /// None, one for each group, or one for each agent.
    pub ranks: Vec<u8>,
    /// The move to the slots, if one is to follow. A zero facing stands for the formation's.
    pub march: Option<MoveDef>,
}

/// The keys that decide where slots lie.
pub(super) fn shape(table: &mut Table<'_>) -> Result<FormationDef> {
    let mut def = FormationDef::default();
    macro_rules! read {
        ($($key:ident),*) => { $(table.set(stringify!($key), &mut def.$key)?;)* };
    }
    read!(shape, center, direction, offset, region, may_grow);
    read!(inner_radius, outer_radius, sector_angle, segments, polygon_rotation);
    if let Some(spacing) = table.value("spacing") {
        def.spacing = spacing.one_or_two()?.into();
    }
    if matches!(def.shape, Shape::Slots | Shape::Polyline) {
        def.points = table.need("points")?;
    } else if let Some(points) = table.value("points") {
        return Err(points.error("`points` needs shape = \"slots\" or shape = \"polyline\""));
    }
    Ok(def)
}

/// None, one for each group, or one for each agent.
pub(super) fn ranks(table: &mut Table<'_>, selection: &mut Selection) -> Result<Vec<u8>> {
    Ok(match table.value("ranks") {
        Some(ranks) if ranks.items()?.len() == selection.groups.len() => ranks.list()?,
        Some(ranks) => selection.one_each(ranks, ranks.list()?),
        None => Vec::new(),
    })
}

pub(super) fn order(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    let mut def = shape(table)?;
    table.set("assignment", &mut def.assignment)?;
    table.set("keep_rotation", &mut def.keep_rotation)?;
    table.set("size_from", &mut def.size_from)?;
    table.set("size_multiplier", &mut def.size_multiplier)?;
    table.set("in_background", &mut def.in_background)?;
    // With 0 the result would come whenever a thread finishes, and no two runs would agree.
    def.max_ticks = table.value("max_ticks").map_or(Ok(1), |value| value.within(1, MAX_FORMATION_TICKS))?;
    let ranks = ranks(table, selection)?;
    let mut march = MoveDef::default();
    march.acceptance_radius = ACCEPTANCE;
    let march = move_def(table, march)?;
    let (name, marches) = (table.get("name")?, table.get("march")?.unwrap_or(true));
    table.finish()?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(GroupAction::Formation(FormationOrder { name, def, ranks, march: marches.then_some(march) }))
}
