//! The commands that ask about the ground, and the keys that say who may pass where.

use phalanx::limits::{MAX_COORDINATE, MAX_RADIUS, MIN_RADIUS, MOVEMENT_KINDS};
use phalanx::{ObstacleDef, SightLineDef, SurfaceDef, Team, Vec2, WalkerDef};

use super::Action;
use super::convert::FromValue;
use super::document::{Table, Value};
use crate::failure::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Path,
    Reach,
    Sight,
    NearestFree,
    Height,
}

/// One question for each point of `from`.
pub struct GroundQuestion {
    pub topic: Topic,
    pub walker: WalkerDef,
    pub line: SightLineDef,
    pub from: Vec<Vec2>,
    /// As many as `from`, or none for a question about single points.
    pub to: Vec<Vec2>,
}

pub fn question(topic: Topic, table: &mut Table<'_>) -> Result<Action> {
    let mut question =
        GroundQuestion { topic, walker: WalkerDef::default(), line: SightLineDef::default(), from: vec![], to: vec![] };
    if matches!(topic, Topic::NearestFree | Topic::Height) {
        question.from = points(table, "at")?;
    } else {
        question.from = points(table, "from")?;
        question.to = points(table, "to")?;
    }
    match topic {
        Topic::Sight => question.line = sight_line(table)?,
        Topic::Height => {}
        _ => question.walker = walker(table)?,
    }
    table.finish()?;
    // A single point goes with each of the others.
    match (&question.from[..], &question.to[..]) {
        _ if matches!(topic, Topic::NearestFree | Topic::Height) => {}
        (&[from], to) => question.from = vec![from; to.len()],
        (from, &[to]) => question.to = vec![to; from.len()],
        (from, to) if from.len() == to.len() => {}
        _ => return Err(table.error("`from` and `to` must hold as many points, unless one is a single point")),
    }
    Ok(Action::AskGround(question))
}

pub fn points(table: &mut Table<'_>, key: &'static str) -> Result<Vec<Vec2>> {
    let points = table.need_one_of(&[key])?.map_or(Ok(vec![]), Value::point_or_points)?;
    Ok(points.into_iter().map(|point| point.truncate()).collect())
}

fn walker(table: &mut Table<'_>) -> Result<WalkerDef> {
    let mut walker = WalkerDef::default();
    walker.radius = table.value("radius").map_or(Ok(walker.radius), |it| it.between(MIN_RADIUS, MAX_RADIUS))?;
    walker.movement_kind = table.get("movement_kind")?.map_or(walker.movement_kind, |Kind(kind)| kind);
    table.set("team", &mut walker.team)?;
    Ok(walker)
}

fn sight_line(table: &mut Table<'_>) -> Result<SightLineDef> {
    let mut def = SightLineDef::default();
    for (key, height) in [("from_height", &mut def.from_height), ("to_height", &mut def.to_height)] {
        *height = table.value(key).map_or(Ok(*height), |it| it.between(0.0, MAX_COORDINATE))?;
    }
    table.set("hills_hide", &mut def.hills_hide)?;
    Ok(def)
}

pub fn obstacle_def(table: &mut Table<'_>) -> Result<ObstacleDef> {
    let mut def = ObstacleDef::default();
    def.open_to = open_to(table)?.unwrap_or(def.open_to);
    def.owner = table.get::<u8>("owner")?.map(|team| Team(team.into()));
    table.set("see_through", &mut def.see_through)?;
    Ok(def)
}

pub fn surface_def(table: &mut Table<'_>) -> Result<SurfaceDef> {
    let mut def = SurfaceDef::default();
    def.open_to = open_to(table)?.unwrap_or(def.open_to);
    def.speed = table.value("speed").map_or(Ok(def.speed), |speed| speed.between(0.05, 1.0))?;
    table.set("see_through", &mut def.see_through)?;
    Ok(def)
}

fn open_to(table: &mut Table<'_>) -> Result<Option<u16>> {
    let kinds = table.value("open_to").map(Value::list::<Kind>).transpose()?;
    Ok(kinds.map(|kinds| kinds.into_iter().fold(0, |set, Kind(kind)| set | 1 << kind)))
}

/// A kind of movement.
struct Kind(u8);

impl FromValue for Kind {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.within(0, MOVEMENT_KINDS - 1).map(Self)
    }
}
