//! Applies a scene's commands to a world, tick by tick.

mod check;
mod combat;
mod ground;
mod groups;
mod questions;
mod reads;
mod schedule;
mod squads;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use phalanx::{
    Activity, AgentId, AgentState, Applied, Command, Event, EventKind, FormationHandle, FormationResult, MoveDef, Step,
    Vec2, World,
};
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Result};
use crate::names::Names;
use crate::scene::{Action, Entry, Party, Scene};
pub use check::{check, check_rest};
pub use ground::GroundAnswer;
pub use questions::Answer;
pub use reads::{AgentReading, Reading, word};
use schedule::Schedule;

/// All that a run knows beyond its world and its scene's commands.
#[derive(Default, Serialize, Deserialize)]
pub struct Roster {
    /// Every agent that was ever spawned. Its place here is its number in traces and events.
    pub agents: Vec<AgentId>,
    /// The start and the end of each group in `agents`.
    pub groups: Names<[u32; 2]>,
    pub obstacles: Names<u64>,
    next_obstacle: u64,
    formation_names: Names<FormationHandle>,
    /// The formations under way, each with the move that is to follow it.
    formations: Vec<(FormationHandle, Option<MoveDef>)>,
    /// The moves to the slots that the last step delivered.
    marches: Vec<Command>,
    #[serde(default)]
    pub squads: Names<phalanx::SquadHandle>,
    /// By handle, the names of the squads that have lost them to a newer one.
    #[serde(default)]
    former_squads: BTreeMap<u64, String>,
}

pub fn is_living(world: &World, agent: AgentId) -> bool {
    world.agent(agent).is_ok_and(|state| state.activity != Activity::Dying)
}

/// Follows a run, to write or draw it.
pub trait Watcher {
    fn applied(&mut self, _command: &Command) {}

    /// `formation` comes with [`EventKind::FormationReady`].
    fn event(&mut self, _event: &Event, _formation: Option<&FormationResult>, _roster: &Roster) -> Result<()> {
        Ok(())
    }

    fn answer(&mut self, _tick: u32, _answer: &Answer, _roster: &Roster) -> Result<()> {
        Ok(())
    }

    /// The state after a step, or after the set-up.
    fn state(&mut self, _world: &World, _roster: &Roster) -> Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()>;
}

pub struct Runner<'a> {
    scene: &'a Scene,
    schedule: Schedule,
    pub world: World,
    roster: Roster,
    watchers: Vec<Box<dyn Watcher>>,
    /// Kept between ticks for its memory.
    events: Vec<Event>,
}

impl<'a> Runner<'a> {
    /// Takes the scene's commands up from the world's tick.
    pub fn new(scene: &'a Scene, mut world: World, roster: Roster, watchers: Vec<Box<dyn Watcher>>) -> Self {
        // The runner itself delivers formations, whatever the scene wants to hear of.
        let is_spared = |kind: &EventKind| !scene.reports(*kind) && *kind != EventKind::FormationReady;
        world.set_events_enabled(EventKind::all().filter(is_spared), false);
        Self { scene, schedule: Schedule::new(scene, world.tick()), world, roster, watchers, events: Vec::new() }
    }

    /// Fills an empty world with the scene's map, obstacles, attitudes and groups.
    pub fn set_up(&mut self) -> Result<()> {
        self.scene.setup.iter().try_for_each(|entry| self.perform(entry))?;
        self.prepare_routes()?;
        self.drain_events()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    /// Applies those of this tick's commands that have not been applied yet.
    pub fn apply_due(&mut self) -> Result<()> {
        for march in std::mem::take(&mut self.roster.marches) {
            self.apply(&march)?;
        }
        while let Some(entry) = self.schedule.next_due(self.scene, self.world.tick()) {
            self.perform(entry)?;
        }
        Ok(())
    }

    /// Applies this tick's commands and steps once.
    pub fn advance(&mut self) -> Result<()> {
        self.apply_due()?;
        while let Step::Stalled(_) = self.world.step()? {
            self.world.wait()?;
        }
        self.drain_events()
    }

    /// Shows the present state to the watchers.
    pub fn show(&mut self) -> Result<()> {
        self.watchers.iter_mut().try_for_each(|watcher| watcher.state(&self.world, &self.roster))
    }

    pub fn finish(self) -> Result<()> {
        self.watchers.into_iter().try_for_each(Watcher::finish)
    }

    fn perform(&mut self, entry: &Entry) -> Result<()> {
        let outcome = self.act(&entry.action).map_err(|failure| match (failure, self.world.tick()) {
            (Failure::BadInput(cause), tick @ 1..) => Failure::BadInput(format!("at tick {tick}, {cause}")),
            (other, _) => other,
        });
        outcome.map_err(|failure| failure.on_line(&self.scene.name, entry.line))
    }

    /// Applies one action now.
    pub fn act(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::World(command) => self.apply(command),
            Action::Spawn { name, def, positions, users, .. } => {
                let spawn = Command::Spawn { def: def.clone(), positions: positions.clone(), users: users.clone() };
                let start = self.roster.agents.len() as u32;
                if let Applied::Spawned(agents) = self.world.apply(&spawn)? {
                    self.roster.agents.extend(agents);
                }
                self.roster.groups.add("group", name, [start, self.roster.agents.len() as u32])
            }
            Action::AddObstacle { name, polygon, def } => {
                // A refusal must leave the names and ids as they were, since the viewer plays on after it.
                let id = self.roster.next_obstacle.wrapping_add(1);
                name.iter().try_for_each(|name| self.roster.obstacles.check_free("obstacle", name))?;
                self.apply(&Command::add_obstacle(id, polygon.clone(), *def))?;
                name.iter().for_each(|name| self.roster.obstacles.replace(name, id));
                self.roster.next_obstacle = id;
                Ok(())
            }
            Action::RemoveObstacle(name) => {
                let id = self.roster.obstacles.remove("obstacle", name)?;
                self.apply(&Command::RemoveObstacle { id })
            }
            Action::CancelFormation(name) => {
                let handle = *self.roster.formation_names.get("formation", name)?;
                // One that has been delivered leaves nothing to cancel.
                self.roster.take_formation(handle).map_or(Ok(()), |_| self.apply(&Command::CancelFormation(handle)))
            }
            Action::Find(search) => self.find(search),
            Action::AskGround(question) => self.ask_ground(question),
            Action::ReadProjectiles => self.read_projectiles(),
            Action::ReadFog(team, points) => self.read_fog(*team, points),
            Action::Group(selection, action) => self.order(selection, action),
            Action::Squads(names, order) => self.order_squads(names, order),
        }
    }

    fn apply(&mut self, command: &Command) -> Result<()> {
        self.world.apply(command)?;
        self.watchers.iter_mut().for_each(|watcher| watcher.applied(command));
        Ok(())
    }

    fn drain_events(&mut self) -> Result<()> {
        let mut events = std::mem::take(&mut self.events);
        let watched = !self.watchers.is_empty();
        let matters = |event: &Event| watched || event.kind == EventKind::FormationReady;
        events.extend(self.world.drain_events(usize::MAX).filter(matters));
        for event in events.drain(..) {
            let is_formation = event.kind == EventKind::FormationReady;
            let formation = is_formation.then(|| self.deliver(FormationHandle(event.value))).transpose()?;
            if is_formation && !self.scene.reports(event.kind) {
                continue;
            }
            self.watchers.iter_mut().try_for_each(|watcher| watcher.event(&event, formation.as_ref(), &self.roster))?;
        }
        self.events = events;
        Ok(())
    }

    /// Takes a formation's result, and readies the move to its slots for the next tick.
    fn deliver(&mut self, handle: FormationHandle) -> Result<FormationResult> {
        let result = self.world.take_formation(handle).map_err(|error| match Failure::from(error) {
            Failure::BadInput(cause) => {
                let (file, tick) = (&self.scene.name, self.world.tick());
                Failure::BadInput(format!("{file}: the formation that was due at tick {tick} has failed: {cause}"))
            }
            other => other,
        })?;
        if let Some((_, Some(mut def))) = self.roster.take_formation(handle)
            && !result.agents.is_empty()
        {
            if def.facing == Vec2::ZERO {
                def.facing = result.facing;
            }
            self.roster.marches.push(Command::Move { agents: result.agents.clone(), goals: result.goals.clone(), def });
        }
        Ok(result)
    }
}

impl Roster {
    /// For a world that no scene set up.
    pub fn unnamed(world: &World) -> Self {
        let ids = world.terrain_commands().into_iter().filter_map(|command| match command {
            Command::AddObstacle { id, .. } | Command::AddObstacleWith { id, .. } => Some(id),
            _ => None,
        });
        Self { agents: world.agent_ids().collect(), next_obstacle: ids.max().unwrap_or(0), ..Self::default() }
    }

    /// Whether one that was read from a file is safe to use.
    pub fn is_valid(&self) -> bool {
        self.groups.iter().all(|(_, &[start, end])| start <= end && end as usize <= self.agents.len())
    }

    /// The agents that are still in the world, with their numbers.
    pub fn present(&self, world: &World) -> impl Iterator<Item = (usize, AgentState)> {
        let present = self.agents.iter().enumerate().filter(|&(_, &agent)| world.contains(agent));
        present.filter_map(|(number, &agent)| Some((number, world.agent(agent).ok()?)))
    }

    fn members(&self, party: &Party) -> Result<&[AgentId]> {
        match party {
            Party::Group(name) => self.group(name),
            &Party::Agent(number) => self.numbered(&(number..=number)),
        }
    }

    pub fn squad_name(&self, handle: u64) -> Option<&str> {
        let present = self.squads.iter().find(|(_, squad)| squad.0 == handle).map(|(name, _)| name);
        // Squads that never came to be have the null handle, and so has an agent without a squad.
        present.or_else(|| self.former_squads.get(&handle).map(String::as_str)).filter(|_| handle != 0)
    }

    pub fn group(&self, name: &str) -> Result<&[AgentId]> {
        let &[start, end] = self.groups.get("group", name)?;
        Ok(&self.agents[start as usize..end as usize])
    }

    fn numbered(&self, numbers: &RangeInclusive<u32>) -> Result<&[AgentId]> {
        check::check_number(*numbers.end(), self.agents.len())?;
        Ok(&self.agents[*numbers.start() as usize..=*numbers.end() as usize])
    }

    fn take_formation(&mut self, handle: FormationHandle) -> Option<(FormationHandle, Option<MoveDef>)> {
        let index = self.formations.iter().position(|&(known, _)| known == handle)?;
        Some(self.formations.remove(index))
    }
}
