//! The commands for attitudes of agents, stimuli, chases and patrols.

use phalanx::{
    AgentId, Attitude, AttitudeSet, GuardDef, HitDef, MoveDef, PatrolDef, Sense, SenseSet, Stimulus, Team, Vec3,
};

use super::commands::{ATTITUDES, attitude_or_default, move_def};
use super::convert::FromValue;
use super::document::{Table, Value};
use super::{GroupAction, Party, Selection};
use crate::failure::Result;

/// What a group does, some of it to the group in [`Selection::other`].
pub enum Combat {
    Grudge(Option<Attitude>),
    /// The answers of each agent's own solver.
    Solver(Vec<(Team, Attitude)>),
    /// A stimulus from each agent, at a given place or where that stands.
    Emit(Stimulus, Option<Vec3>),
    /// A hit on each agent, from the other group.
    Hit(Stimulus),
    Chase,
    Patrol(Vec<Vec3>, PatrolDef),
    Guard(GuardDef),
    /// The chance of each agent to kill a target that is in range.
    Strike(f32),
    /// An amount of damage or healing for each agent, from the first of the other group.
    Damage(u32, HitDef),
}

fn name_other(table: &mut Table<'_>, key: &'static str, selection: &mut Selection) -> Result<()> {
    selection.other = table.get(key)?;
    Ok(())
}

pub fn attack_move(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    let mut def = MoveDef::default();
    def.attack = true;
    Ok(GroupAction::Move { goals: selection.targets(table, "goals")?, def: move_def(table, def)? })
}

pub fn chase(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    name_other(table, "target", selection).map(|()| GroupAction::Combat(Combat::Chase))
}

pub fn patrol(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let (waypoints, mut def) = (table.get("waypoints")?.unwrap_or_default(), PatrolDef::default());
    table.set("radius", &mut def.radius)?;
    table.set("pause", &mut def.pause)?;
    table.set("speed_mult", &mut def.speed_mult)?;
    table.set("acceptance", &mut def.acceptance_radius)?;
    table.set("back_and_forth", &mut def.back_and_forth)?;
    table.set("attack", &mut def.attack)?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(GroupAction::Combat(Combat::Patrol(waypoints, def)))
}

/// To follow is to guard without attacking, unless the table says otherwise.
pub fn guard(attack: bool, table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    selection.other = Some(table.need("ward")?);
    let mut def = GuardDef::default();
    def.attack = table.get("attack")?.unwrap_or(attack);
    table.set("distance", &mut def.distance)?;
    table.set("leash", &mut def.leash)?;
    def.validate().map_err(|error| table.blame(error))?;
    Ok(GroupAction::Combat(Combat::Guard(def)))
}

pub fn strike(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let chance = table.value("chance").map_or(Ok(1.0), |chance| chance.between(0.0, 1.0))?;
    Ok(GroupAction::Combat(Combat::Strike(chance)))
}

pub fn grudge(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    selection.other = Some(table.need("toward")?);
    Ok(GroupAction::Combat(Combat::Grudge(attitude_or_default(table)?)))
}

pub fn solver(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let mut answers: Vec<(Team, Attitude)> = Vec::new();
    for &(key, attitude) in &ATTITUDES {
        let Some(value) = table.value(key) else { continue };
        for team in value.one_or_many::<u8>()?.into_iter().map(|id| Team(id.into())) {
            if answers.iter().any(|&(known, _)| known == team) {
                return Err(value.error(format!("{key} names team {}, which already has an attitude", team.0)));
            }
            answers.push((team, attitude));
        }
    }
    Ok(GroupAction::Combat(Combat::Solver(answers)))
}

/// Lays the keys that all stimuli share over `stimulus`.
fn finished(table: &mut Table<'_>, strength: &'static str, mut stimulus: Stimulus) -> Result<Stimulus> {
    table.set(strength, &mut stimulus.strength)?;
    table.set("tag", &mut stimulus.tag)?;
    stimulus.validate().map_err(|error| table.blame(error)).map(|()| stimulus)
}

pub fn noise(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let noise = Stimulus::custom(Sense::HEARING, AgentId::NULL, Vec3::ZERO, table.get("range")?.unwrap_or(0.0));
    Ok(GroupAction::Combat(Combat::Emit(finished(table, "loudness", noise)?, table.get("at")?)))
}

pub fn stimulus(table: &mut Table<'_>, _: &mut Selection) -> Result<GroupAction> {
    let sense = table.need_one_of(&["sense"])?.map_or(Ok(8), |sense| sense.within(8, 31))?;
    let custom = Stimulus::custom(Sense(sense), AgentId::NULL, Vec3::ZERO, table.need("range")?);
    Ok(GroupAction::Combat(Combat::Emit(finished(table, "strength", custom)?, table.get("at")?)))
}

pub fn hit(table: &mut Table<'_>, selection: &mut Selection) -> Result<GroupAction> {
    name_other(table, "by", selection)?;
    // Any receiver serves until the run knows the real ones.
    let hit = Stimulus::damage(AgentId(1), AgentId::NULL, Vec3::ZERO, 1.0);
    Ok(GroupAction::Combat(Combat::Hit(finished(table, "amount", hit)?)))
}

impl FromValue for Party {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let party = value.to().map(Self::Group).or_else(|_| value.to().map(Self::Agent));
        party.map_err(|_| value.must_be("a group's name in quotes, or an agent's number"))
    }
}

/// The placeholder for a key that is missing.
impl Default for Party {
    fn default() -> Self {
        Self::Agent(0)
    }
}

impl FromValue for Attitude {
    fn from_value(value: Value<'_>) -> Result<Self> {
        value.choice(&ATTITUDES)
    }
}

impl FromValue for AttitudeSet {
    fn from_value(value: Value<'_>) -> Result<Self> {
        Ok(Self::of(&value.one_or_many()?))
    }
}

impl FromValue for Sense {
    fn from_value(value: Value<'_>) -> Result<Self> {
        let named = [Self::SIGHT, Self::HEARING, Self::DAMAGE, Self::TOUCH, Self::TEAM].map(|it| (it.name(), it));
        if value.data.is_str() { value.choice(&named) } else { value.within(8, 31).map(Self) }
    }
}

impl FromValue for SenseSet {
    fn from_value(value: Value<'_>) -> Result<Self> {
        Ok(Self::of(&value.one_or_many()?))
    }
}
