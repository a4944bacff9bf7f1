//! The `[[commands]]` of a scene, and the tables that share their keys.

use std::ops::RangeInclusive;

use phalanx::{AgentChange, Attitude, Command, MoveDef, Team, Vec2, Vec3};

use super::document::{Table, Value};
use super::squads::{self, Enlistment, SquadOrder};
use super::{
    Action, Drive, Entry, GroupAction, ListSize, Reader, Selection, Settings, Timing, Topic, combat, damage, fog,
    formation, ground, questions,
};
use crate::failure::Result;

const MAX_DYING_SECONDS: f32 = 1e6;
pub(super) const ATTITUDES: [(&str, Attitude); 3] =
    [("friendly", Attitude::Friendly), ("neutral", Attitude::Neutral), ("hostile", Attitude::Hostile)];

#[derive(Clone, Copy)]
enum Verb {
    /// It may repeat.
    Group(fn(&mut Table<'_>, &mut Selection) -> Result<GroupAction>),
    /// It may repeat too, but takes no group.
    Repeated(fn(&mut Table<'_>) -> Result<Action>),
    Once(fn(&mut Reader<'_>, &mut Table<'_>) -> Result<Action>),
}

const VERBS: &[(&str, Verb)] = &[
    ("move", Verb::Group(walk)),
    ("hold", Verb::Group(|_, _| Ok(GroupAction::Hold))),
    ("stop", Verb::Group(|_, _| Ok(GroupAction::Stop))),
    ("teleport", Verb::Group(teleport)),
    ("displace", Verb::Group(displace)),
    ("drive", Verb::Group(drive)),
    ("change", Verb::Group(|table, _| Settings::read(table).map(GroupAction::Change))),
    ("set_team", Verb::Group(set_team)),
    ("kill", Verb::Group(kill)),
    ("remove", Verb::Group(|_, _| Ok(GroupAction::Remove))),
    ("formation", Verb::Group(formation::order)),
    ("form_squad", Verb::Group(squads::form)),
    ("join_squad", Verb::Group(squads::join)),
    ("split_squad", Verb::Group(squads::split)),
    ("leave_squad", Verb::Group(|_, _| Ok(GroupAction::Enlist(Enlistment::Leave)))),
    ("march", Verb::Repeated(squads::march)),
    ("squad_attack", Verb::Repeated(squads::attack)),
    ("halt", Verb::Repeated(|table| squads::order(table, SquadOrder::Halt))),
    ("disband", Verb::Repeated(|table| squads::order(table, SquadOrder::Disband))),
    ("reshape", Verb::Repeated(squads::reshape)),
    ("merge_squads", Verb::Repeated(squads::merge)),
    ("read_squad", Verb::Repeated(|table| squads::order(table, SquadOrder::Read))),
    ("attack_move", Verb::Group(combat::attack_move)),
    ("chase", Verb::Group(combat::chase)),
    ("guard", Verb::Group(|table, selection| combat::guard(true, table, selection))),
    ("follow", Verb::Group(|table, selection| combat::guard(false, table, selection))),
    ("patrol", Verb::Group(combat::patrol)),
    ("strike", Verb::Group(combat::strike)),
    ("set_grudge", Verb::Group(combat::grudge)),
    ("set_solver", Verb::Group(combat::solver)),
    ("noise", Verb::Group(combat::noise)),
    ("hit", Verb::Group(combat::hit)),
    ("stimulus", Verb::Group(combat::stimulus)),
    ("damage", Verb::Group(|table, selection| damage::on_group(table, selection, false))),
    ("heal", Verb::Group(|table, selection| damage::on_group(table, selection, true))),
    ("damage_area", Verb::Repeated(|table| damage::on_area(table, false))),
    ("heal_area", Verb::Repeated(|table| damage::on_area(table, true))),
    ("set_damage_table", Verb::Once(|_, table| damage::set_damage_table(table))),
    ("set_fog", Verb::Once(|_, table| fog::set(table))),
    ("remove_fog", Verb::Once(|_, _| Ok(Action::World(Command::SetFog(None))))),
    ("share_vision", Verb::Once(|_, table| fog::share(table))),
    ("reveal", Verb::Repeated(fog::reveal)),
    ("read_fog", Verb::Repeated(fog::read)),
    ("read_agents", Verb::Group(|_, _| Ok(GroupAction::Read))),
    ("read_projectiles", Verb::Repeated(|_| Ok(Action::ReadProjectiles))),
    ("debug_lines", Verb::Group(questions::debug_lines)),
    ("find", Verb::Repeated(questions::find)),
    ("find_path", Verb::Repeated(|table| ground::question(Topic::Path, table))),
    ("can_reach", Verb::Repeated(|table| ground::question(Topic::Reach, table))),
    ("line_of_sight", Verb::Repeated(|table| ground::question(Topic::Sight, table))),
    ("nearest_free", Verb::Repeated(|table| ground::question(Topic::NearestFree, table))),
    ("ground_height", Verb::Repeated(|table| ground::question(Topic::Height, table))),
    ("cancel_formation", Verb::Once(|_, table| table.need("name").map(Action::CancelFormation))),
    ("spawn", Verb::Once(|reader, table| reader.spawn(table))),
    ("add_obstacle", Verb::Once(|_, table| add_obstacle(table))),
    ("remove_obstacle", Verb::Once(|_, table| table.need("name").map(Action::RemoveObstacle))),
    ("set_attitude", Verb::Once(|_, table| attitude(table))),
    ("patch_cells", Verb::Once(|reader, table| reader.patch(table))),
    ("set_map", Verb::Once(|reader, table| reader.map(table))),
    ("remove_map", Verb::Once(|_, _| Ok(Action::World(Command::SetMap(None))))),
];

impl Reader<'_> {
    pub(super) fn command(&mut self, table: &mut Table<'_>) -> Result<(Timing, Entry)> {
        let Some(verb) = table.value("do") else {
            let keys: Vec<&str> = table.values().map(|value| value.key).take(20).collect();
            return Err(table.error(format!("a command needs `do`, but its keys are: {}", keys.join(", "))));
        };
        let first = table.get("tick")?.unwrap_or(0);
        let mut timing = Timing { first, last: first, every: 1 };
        let action = match verb.choice(VERBS)? {
            Verb::Once(read) => read(self, table)?,
            Verb::Repeated(read) => read_repeats(table, &mut timing).and_then(|()| read(table))?,
            Verb::Group(read) => {
                read_repeats(table, &mut timing)?;
                let mut selection = selection(table)?;
                let action = read(table, &mut selection)?;
                Action::Group(selection, action)
            }
        };
        Ok((timing, Entry { line: table.line(), action }))
    }

    /// A group, at the start or later.
    pub(super) fn spawn(&mut self, table: &mut Table<'_>) -> Result<Action> {
        let (name, mut settings, users) = (table.need("name")?, Settings::read(table)?, table.value("users"));
        let prepare_routes = table.get("prepare_routes")?.unwrap_or(true);
        let mut reserve = |value: Value<'_>, count| {
            self.reserve_agents(count).map_err(|cause| value.error(format!("{} of {count} {cause}", value.key)))
        };
        let positions = match table.need_one_of(&["positions", "count"])? {
            Some(positions) if positions.key == "positions" => {
                let points: Vec<Vec3> = positions.to()?;
                reserve(positions, points.len()).map(|()| points)?
            }
            count => {
                let def = formation::shape(table)?;
                table.finish()?;
                let count = count.map_or(Ok(0), |value| {
                    let count = value.to::<u32>()? as usize;
                    reserve(value, count).map(|()| count)
                })?;
                settings.change.facing.get_or_insert(def.direction);
                phalanx::formation_lattice(&def, count).map_err(|error| table.blame(error))?
            }
        };
        let users = match users {
            Some(users) if users.items()?.len() != positions.len() => {
                return Err(users.must_be(format!("one number for each of the {} agents", positions.len())));
            }
            Some(users) => users.list()?,
            None => Vec::new(),
        };
        Ok(Action::Spawn { name, def: settings.over_defaults()?, positions, users, prepare_routes })
    }
}

fn read_repeats(table: &mut Table<'_>, timing: &mut Timing) -> Result<()> {
    if let Some(every) = table.value("every") {
        (timing.every, timing.last) = (every.within(1, u32::MAX)?, u32::MAX);
    }
    if let Some(until) = table.value("until") {
        timing.last = until.within(timing.first, u32::MAX)?;
    }
    Ok(())
}

fn selection(table: &mut Table<'_>) -> Result<Selection> {
    let mut selection =
        Selection { groups: Vec::new(), numbers: Vec::new(), other: None, line: table.line(), lists: Vec::new() };
    let Some(value) = table.need_one_of(&["group", "agents"])? else { return Ok(selection) };
    selection.line = value.line();
    if value.key == "agents" {
        selection.numbers = value.items()?.map(run_of_numbers).collect::<Result<_>>()?;
    } else {
        selection.groups = value.one_or_many()?;
    }
    match (value.key, selection.groups.len() + selection.numbers.len()) {
        ("agents", 0) => Err(value.must_be("a list of at least one number")),
        (_, 0) => Err(value.must_be("a name, or a list of at least one")),
        _ => Ok(selection),
    }
}

fn run_of_numbers(value: Value<'_>) -> Result<RangeInclusive<u32>> {
    match value.one_or_many().as_deref() {
        Ok(&[number]) => Ok(number..=number),
        Ok(&[first, last]) if first <= last => Ok(first..=last),
        _ => Err(value.must_be("an agent's number, or [first, last]")),
    }
}

impl Selection {
    /// Notes that `items`, read from `value`, must be one for each agent.
    pub(super) fn one_each<T>(&mut self, value: Value<'_>, items: Vec<T>) -> Vec<T> {
        self.lists.push(ListSize { key: value.key.to_owned(), line: value.line(), items: items.len() });
        items
    }

    /// The point under `to`, or the points under the key `each`.
    pub(super) fn targets(&mut self, table: &mut Table<'_>, each: &'static str) -> Result<Vec<Vec3>> {
        Ok(match table.need_one_of(&["to", each])? {
            Some(to) if to.key == "to" => vec![to.to()?],
            Some(list) => self.one_each(list, list.to()?),
            None => Vec::new(),
        })
    }

    /// One vector for all, or one for each agent.
    fn vectors(&mut self, value: Option<Value<'_>>) -> Result<Vec<Vec2>> {
        let Some(value) = value else { return Ok(Vec::new()) };
        let vectors: Vec<Vec2> = value.point_or_points()?.into_iter().map(Vec3::truncate).collect();
        Ok(if vectors.len() == 1 { vectors } else { self.one_each(value, vectors) })
    }
}

/// Lays the keys of a move over `def`.
pub(super) fn move_def(table: &mut Table<'_>, mut def: MoveDef) -> Result<MoveDef> {
    table.set("acceptance", &mut def.acceptance_radius)?;
    table.set("facing", &mut def.facing)?;
    table.set("queue", &mut def.queue)?;
    table.set("match_speed", &mut def.match_speed)?;
    table.set("stuck_time", &mut def.stuck_time)?;
    table.set("attack", &mut def.attack)?;
    table.set("persist", &mut def.persist)?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(def)
}

fn walk(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    Ok(GroupAction::Move { goals: selection.targets(table, "goals")?, def: move_def(table, MoveDef::default())? })
}

fn teleport(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    selection.targets(table, "positions").map(GroupAction::Teleport)
}

fn displace(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    selection.vectors(table.need_one_of(&["by"])?).map(GroupAction::Displace)
}

fn drive(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    let path = match table.need_one_of(&["to", "positions", "by"])? {
        Some(to) if to.key == "to" => Drive::CentroidTo(to.to()?),
        Some(by) if by.key == "by" => Drive::By(by.to()?),
        Some(list) => Drive::Each(selection.one_each(list, list.to()?)),
        None => Drive::By(Vec3::ZERO),
    };
    let facing = table.value("facing");
    let facings = selection.vectors(facing)?;
    match facing {
        Some(facing) if facings.iter().any(|facing| facing.try_normalize().is_none()) => {
            Err(facing.must_be("any direction but zero"))
        }
        _ => Ok(GroupAction::Drive { path, facings }),
    }
}

fn set_team(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let mut change = AgentChange::default();
    change.team = Some(table.need("team")?);
    Ok(GroupAction::Change(Settings { change, ..Settings::default() }))
}

fn kill(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let seconds = table.value("seconds").map_or(Ok(1.0), |seconds| seconds.between(0.0, MAX_DYING_SECONDS))?;
    Ok(GroupAction::Kill { seconds })
}

pub(super) fn add_obstacle(table: &mut Table<'_>) -> Result<Action> {
    Ok(Action::AddObstacle {
        name: table.get("name")?,
        polygon: table.need("polygon")?,
        def: ground::obstacle_def(table)?,
    })
}

pub(super) fn attitude(table: &mut Table<'_>) -> Result<Action> {
    let [from, to] = [table.need::<u8>("from")?, table.need("to")?].map(|id| Team(id.into()));
    Ok(Action::World(Command::SetTeamAttitude { from, to, attitude: attitude_or_default(table)? }))
}

/// The key `is`.
pub(super) fn attitude_or_default(table: &mut Table<'_>) -> Result<Option<Attitude>> {
    let [friendly, neutral, hostile] = ATTITUDES.map(|(name, attitude)| (name, Some(attitude)));
    table.need_one_of(&["is"])?.map_or(Ok(None), |value| value.choice(&[friendly, neutral, hostile, ("default", None)]))
}
