//! The commands that change nothing, and whose answers go to the event file: queries and debug lines.

use phalanx::{AgentId, Area, AttitudeSet, DebugKind, Filter, Observer, Vec2, Vec3, World, WorldDef};

use super::convert::FromValue;
use super::document::{Table, Value};
use super::{Action, GroupAction, Selection};
use crate::failure::Result;

pub const DEBUG_KINDS: [(&str, DebugKind); 5] = [
    ("goal", DebugKind::Goal),
    ("route", DebugKind::Route),
    ("field", DebugKind::Field),
    ("neighbour", DebugKind::Neighbour),
    ("wall", DebugKind::Wall),
];

pub struct Search {
    place: Place,
    pub filter: Filter,
    /// The group whose first agent is the filter's observer.
    pub observer: Option<String>,
}

enum Place {
    Area(Area),
    Nearest { center: Vec2, count: usize, radius: f32 },
    Ray { from: Vec3, to: Vec3 },
}

impl Search {
    /// The agents that are found, and for a ray how far it went to hit one.
    pub fn run(&self, world: &World, filter: &Filter) -> phalanx::Result<(Vec<AgentId>, Option<f32>)> {
        Ok(match self.place {
            Place::Area(ref area) => (world.agents_in(area, filter)?, None),
            Place::Nearest { center, count, radius } => (world.nearest_agents(center, count, radius, filter)?, None),
            Place::Ray { from, to } => {
                let hit = world.cast_ray(from, to, filter)?;
                (hit.iter().map(|hit| hit.agent).collect(), hit.map(|hit| hit.distance))
            }
        })
    }
}

pub fn find(table: &mut Table<'_>) -> Result<Action> {
    let mut search = Search { place: place(table)?, filter: Filter::default(), observer: None };
    search.filter.team = table.get("team")?;
    search.filter.visible_to = table.get("visible_to")?;
    table.set("include_dying", &mut search.filter.include_dying)?;
    if let Some(attitudes) = table.get::<AttitudeSet>("attitude")? {
        search.filter.attitudes = attitudes;
        match table.need_one_of(&["of_team", "of_group"])? {
            Some(team) if team.key == "of_team" => search.filter.observer = Some(Observer::Team(team.to()?)),
            group => search.observer = group.map(Value::to).transpose()?,
        }
    } else if let Some(observer) = table.one_of(&["of_team", "of_group"])? {
        return Err(observer.error(format!("`{}` needs an `attitude` to look for", observer.key)));
    }
    table.finish()?;
    // The library is the judge of areas, so rehearse the search in an empty world.
    let mut empty = WorldDef::default();
    empty.thread_count = 1;
    search.run(&World::new(&empty)?, &search.filter).map_err(|error| table.blame(error))?;
    Ok(Action::Find(search))
}

fn place(table: &mut Table<'_>) -> Result<Place> {
    Ok(match table.need_one_of(&["center", "low", "polygon", "from"])? {
        Some(center) if center.key == "center" => match table.get::<u32>("nearest")? {
            None => Place::Area(Area::Circle { center: center.to()?, radius: table.need("radius")? }),
            Some(count) => {
                let radius = table.value("radius").map_or(Ok(f32::INFINITY), |it| it.between(0.0, 1e9))?;
                Place::Nearest { center: center.to()?, count: count as usize, radius }
            }
        },
        Some(low) if low.key == "low" => Place::Area(Area::Box { low: low.to()?, high: table.need("high")? }),
        Some(from) if from.key == "from" => Place::Ray { from: from.to()?, to: table.need("to")? },
        polygon => Place::Area(Area::Polygon(polygon.map(Value::to).transpose()?.unwrap_or_default())),
    })
}

pub fn debug_lines(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let all = || Ok(DEBUG_KINDS.map(|(_, kind)| kind).to_vec());
    table.value("kinds").map_or_else(all, Value::one_or_many).map(GroupAction::DebugLines)
}

impl FromValue for DebugKind {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&DEBUG_KINDS)
    }
}
