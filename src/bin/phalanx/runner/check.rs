//! Finds the mistakes that show only between a scene's tables, before any time is spent on the run.

use std::cell::Cell;

use phalanx::limits::{MAX_AGENTS, MAX_FORMATION_AGENTS};
use phalanx::{Assignment, Command, Shape, World};

use super::{Roster, Runner};
use crate::failure::{Failure, Result};
use crate::names::Names;
use crate::scene::{Action, Entry, FormationOrder, GroupAction, ListSize, Scene, Selection};
use crate::scene::{Combat, Enlistment, Party, SquadOrder};

pub fn check(scene: &Scene) -> Result<()> {
    let mut commands: Vec<_> = scene.commands.iter().collect();
    commands.sort_by_key(|(timing, _)| timing.first);
    let entries = || scene.setup.iter().chain(commands.iter().map(|(_, entry)| entry));
    let mut census = Census { file: &scene.name, ..Census::default() };
    entries().try_for_each(|entry| census.follow(entry))?;
    if commands.iter().any(|(_, entry)| is_agentless(entry)) {
        let mut rehearsal = empty_stage(scene)?;
        entries().filter(|entry| is_agentless(entry)).try_for_each(|entry| rehearse(&mut rehearsal, entry))?;
    }
    if entries().any(|entry| matches!(entry.action, Action::World(Command::SetDamageTable(_)))) {
        let mut rehearsal = empty_stage(scene)?;
        entries().filter_map(on_damage_table).try_for_each(|entry| rehearsal.perform(&entry))?;
    }
    Ok(())
}

/// The library is the judge of polygons, patches and damage types, so those are rehearsed in a world without agents.
fn empty_stage(scene: &Scene) -> Result<Runner<'_>> {
    let mut def = scene.world.clone();
    def.thread_count = 1;
    Ok(Runner::new(scene, World::new(&def)?, Roster::default(), Vec::new()))
}

/// An entry that sets the damage table or must fit it, but for nobody.
fn on_damage_table(entry: &Entry) -> Option<Entry> {
    let command = match &entry.action {
        Action::World(command @ Command::SetDamageTable(_)) => command.clone(),
        Action::Spawn { def, .. } => Command::Spawn { def: def.clone(), positions: Vec::new(), users: Vec::new() },
        &Action::Group(_, GroupAction::Combat(Combat::Damage(amount, def))) => {
            Command::Hit { agents: Vec::new(), amounts: vec![amount], def }
        }
        _ => return None,
    };
    Some(Entry { line: entry.line, action: Action::World(command) })
}

/// No time passes in a rehearsal, so reveals that last would pile up to their limit.
fn rehearse(rehearsal: &mut Runner, entry: &Entry) -> Result<()> {
    let Action::World(Command::Reveal { team, center, radius, seconds }) = entry.action else {
        return rehearsal.perform(entry);
    };
    let reveal = Command::Reveal { team, center, radius, seconds: seconds.min(0.0) };
    rehearsal.perform(&Entry { line: entry.line, action: Action::World(reveal) })
}

/// The same for a run that goes on from a snapshot of `tick`, whose groups take the place of the scene's.
pub fn check_rest(scene: &Scene, roster: &Roster, tick: u32) -> Result<()> {
    let mut census = Census { file: &scene.name, agents: roster.agents.len(), ..Census::default() };
    for (name, [start, end]) in roster.groups.iter() {
        census.groups.replace(name, Group { agents: (end - start) as usize, all_eligible: Cell::new(false) });
    }
    roster.formation_names.iter().for_each(|(name, _)| census.formations.replace(name, ()));
    roster.squads.iter().for_each(|(name, _)| census.squads.replace(name, ()));
    let mut commands: Vec<_> = scene.commands.iter().filter(|(timing, _)| timing.last >= tick).collect();
    commands.sort_by_key(|(timing, _)| timing.first);
    commands.into_iter().try_for_each(|(_, entry)| census.follow(entry))
}

fn is_agentless(entry: &Entry) -> bool {
    matches!(entry.action, Action::World(_) | Action::AddObstacle { .. } | Action::RemoveObstacle(_))
}

struct Group {
    agents: usize,
    /// Whether every one of them is sure to take a slot in a formation.
    all_eligible: Cell<bool>,
}

/// The names that exist at a point of the scene.
#[derive(Default)]
struct Census<'a> {
    file: &'a str,
    /// How many have been spawned.
    agents: usize,
    groups: Names<Group>,
    formations: Names<()>,
    squads: Names<()>,
}

impl Census<'_> {
    fn follow(&mut self, entry: &Entry) -> Result<()> {
        let outcome = match &entry.action {
            Action::Spawn { name, def, positions, .. } => {
                let all_eligible = Cell::new(def.movable && !def.stopped && !def.host_driven);
                self.agents += positions.len();
                self.groups.add("group", name, Group { agents: positions.len(), all_eligible })
            }
            Action::CancelFormation(name) => self.formations.get("formation", name).copied(),
            Action::Find(search) => {
                search.observer.iter().try_for_each(|name| self.groups.get("group", name).map(drop))
            }
            Action::Squads(names, order) => {
                let into = if let SquadOrder::Merge { into } = order { Some(into) } else { None };
                let target = if let SquadOrder::Attack { target } = order { Some(target) } else { None };
                let squads = names.iter().chain(into).try_for_each(|name| self.squads.get("squad", name).copied());
                squads.and(target.into_iter().try_for_each(|party| self.check_party(party)))
            }
            Action::Group(selection, action) => return self.order(selection, action),
            _ => Ok(()),
        };
        outcome.map_err(|failure| failure.on_line(self.file, entry.line))
    }

    fn check_party(&self, party: &Party) -> Result<()> {
        match party {
            Party::Group(name) => self.groups.get("group", name).map(drop),
            &Party::Agent(number) => check_number(number, self.agents),
        }
    }

    fn order(&mut self, selection: &Selection, action: &GroupAction) -> Result<()> {
        let place = |failure: Failure| failure.on_line(self.file, selection.line);
        let groups = selection.groups.iter().map(|name| self.groups.get("group", name));
        let groups = groups.collect::<Result<Vec<_>>>().map_err(place)?;
        selection.other.iter().try_for_each(|party| self.check_party(party)).map_err(place)?;
        selection.numbers.iter().try_for_each(|run| check_number(*run.end(), self.agents)).map_err(place)?;
        let numbered = selection.numbers.iter().map(|run| (run.end() - run.start()) as usize + 1);
        let agents = groups.iter().map(|group| group.agents).chain(numbered).fold(0, usize::saturating_add);
        let limit = if matches!(action, GroupAction::Formation(_)) { MAX_FORMATION_AGENTS } else { MAX_AGENTS };
        if agents > limit {
            let message = format!("group selects {agents} agents, but the limit for this command is {limit}");
            return Err(Failure::at(self.file, selection.line, message));
        }
        if let Some(ListSize { key, line, items }) = selection.lists.iter().find(|list| list.items != agents) {
            let message = format!("{key} holds {items} items, but must hold one for each of the {agents} agents");
            return Err(Failure::at(self.file, *line, message));
        }
        match action {
            GroupAction::Kill { .. } | GroupAction::Remove | GroupAction::Change(_) => {
                groups.iter().for_each(|group| group.all_eligible.set(false));
                // Numbered agents may be of any group.
                let any = self.groups.iter().filter(|_| !selection.numbers.is_empty());
                any.for_each(|(_, group)| group.all_eligible.set(false));
            }
            GroupAction::Enlist(enlistment) => {
                if let Enlistment::Join { squad, .. } | Enlistment::Split { squad, .. } = enlistment {
                    self.squads.get("squad", squad).map_err(place)?;
                }
                if let Enlistment::Form { name, .. } | Enlistment::Split { name, .. } = enlistment {
                    self.squads.replace(name, ());
                }
            }
            GroupAction::Formation(order) => {
                check_slots(order, agents, groups).map_err(place)?;
                order.name.iter().for_each(|name| self.formations.replace(name, ()));
            }
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn check_number(number: u32, spawned: usize) -> Result<()> {
    if (number as usize) < spawned {
        return Ok(());
    }
    Err(Failure::BadInput(format!("there is no agent {number} at that tick: {spawned} have been spawned, from 0 on")))
}

fn check_slots(order: &FormationOrder, agents: usize, mut groups: Vec<&Group>) -> Result<()> {
    if agents == 0 {
        return Err(Failure::BadInput("group selects no agents, but a formation needs one".into()));
    }
    // A group that is named twice takes its slots once.
    groups.sort_by_key(|&group| std::ptr::from_ref(group));
    groups.dedup_by_key(|group| std::ptr::from_ref(*group));
    let sure: usize = groups.iter().filter(|group| group.all_eligible.get()).map(|group| group.agents).sum();
    let slots = order.def.points.len();
    if order.def.shape == Shape::Slots && order.def.assignment == Assignment::Reform && slots < sure {
        return Err(Failure::BadInput(format!("points holds {slots} slots, but {sure} agents need one")));
    }
    Ok(())
}
