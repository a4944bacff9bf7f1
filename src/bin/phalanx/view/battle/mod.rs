//! A scene that runs, and what the user does to it.
//!
//! Whatever is played is written as a scene's command, and goes through the reader and the runner of `phalanx run`. So
//! it is refused in the same words, and the scene with those commands added plays the same battle.

mod orders;
mod recording;
mod script;

use std::cell::{Ref, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::mpsc;

use phalanx::{AgentId, Event, FormationResult, LogLevel, Vec2, World};

use super::history::History;
use crate::failure::{Failure, Result};
use crate::runner::{self, Roster, Runner, Watcher};
use crate::scene::{Action, GroupAction, Scene};
use recording::Recording;
use script::Played;
pub use script::Source;

/// What messages call a command that was played.
const COMMAND: &str = "the command";

self_cell::self_cell! {
    struct Run {
        owner: Scene,
        #[not_covariant]
        dependent: Runner,
    }
}

pub struct Battle {
    source: Source,
    run: Run,
    recording: Recording,
    played: Vec<Played>,
    /// The changes of settings among them, as they would apply at the start.
    tuning: Vec<Played>,
    /// How many agents were there at the start.
    initial_agents: usize,
    /// Each agent's place in the roster.
    numbers: HashMap<AgentId, u32>,
    /// The last patrol that was played, so that more points can be queued.
    patrol: (Vec<AgentId>, Vec<Vec2>),
    history: Rc<RefCell<History>>,
    warn: mpsc::Sender<String>,
}

struct HistoryWatcher(Rc<RefCell<History>>);

impl Watcher for HistoryWatcher {
    fn event(&mut self, event: &Event, _: Option<&FormationResult>, _: &Roster) -> Result<()> {
        self.0.borrow_mut().add(event);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

impl Battle {
    /// `warn` gets the warnings that the command line would print.
    pub fn start(source: Source, scene: Scene, threads: u32, warn: mpsc::Sender<String>) -> Result<Self> {
        runner::check(&scene)?;
        let mut def = scene.world.clone();
        def.thread_count = threads;
        def.max_events = u32::MAX;
        let mut world = World::new(&def)?;
        let (file, log) = (scene.name.clone(), warn.clone());
        world.set_logger(Some(Box::new(move |level, message| {
            if level == LogLevel::Warning {
                log.send(format!("{file}: {message}")).ok();
            }
        })));

        let history = Rc::<RefCell<History>>::default();
        let watchers: Vec<Box<dyn Watcher>> = vec![Box::new(HistoryWatcher(history.clone()))];
        let mut run = Run::new(scene, |scene| Runner::new(scene, world, Roster::default(), watchers));
        let recording = run.with_dependent_mut(|_, runner| {
            runner.set_up()?;
            Recording::start(&mut runner.world)
        })?;
        let initial_agents = run.with_dependent(|_, runner| runner.roster().agents.len());
        let (played, tuning, numbers, patrol) = Default::default();
        let mut battle =
            Self { source, run, recording, played, tuning, initial_agents, numbers, patrol, history, warn };
        battle.number_newcomers();
        Ok(battle)
    }

    pub fn scene(&self) -> &Scene {
        self.run.borrow_owner()
    }

    pub fn world(&self) -> &World {
        self.run.with_dependent(|_, runner| &runner.world)
    }

    pub fn roster(&self) -> &Roster {
        self.run.with_dependent(|_, runner| runner.roster())
    }

    pub fn history(&self) -> Ref<'_, History> {
        self.history.borrow()
    }

    /// An agent's number in scenes and traces.
    pub fn number(&self, agent: AgentId) -> Option<u32> {
        self.numbers.get(&agent).copied()
    }

    /// How many commands were played, and how many tune the scene, with those that a restart has kept.
    pub fn counts(&self) -> [usize; 2] {
        [self.played.len(), self.source.tuned + self.tuning.len()]
    }

    /// Where the scene sends its agents.
    pub fn goals(&self) -> impl Iterator<Item = Vec2> {
        let goals = self.scene().commands.iter().flat_map(|(_, entry)| match &entry.action {
            Action::Group(_, GroupAction::Move { goals, .. }) => &goals[..],
            Action::Group(_, GroupAction::Formation(order)) => std::slice::from_ref(&order.def.center),
            Action::Squads(_, crate::scene::SquadOrder::March { goals, .. }) => goals,
            _ => &[],
        });
        goals.map(|goal| goal.truncate())
    }

    pub fn advance(&mut self) -> Result<()> {
        let outcome = self.run.with_dependent_mut(|_, runner| {
            runner.advance()?;
            self.recording.end_if_full(&mut runner.world)
        });
        self.number_newcomers();
        if outcome? {
            let limit = recording::MAX_BYTES >> 20;
            self.warn.send(format!("the recording has ended at its limit of {limit} MiB; the battle goes on")).ok();
        }
        Ok(())
    }

    /// The scene with all that was played.
    pub fn scene_as_played(&self) -> Result<String> {
        let after_last = self.played.last().map_or(0, |command| command.tick.saturating_add(1));
        self.source.with(&self.played, self.scene().ticks.max(self.world().tick()).max(after_last))
    }

    /// The scene with the changed settings from its start on, and nothing else that was played.
    pub fn scene_as_tuned(&self) -> Result<String> {
        self.source.with(&self.tuning, self.scene().ticks)
    }

    /// The scene to start again from.
    pub fn source(&self, keep_tuning: bool) -> Result<(Source, Scene)> {
        let kept = if keep_tuning { &self.tuning[..] } else { &[] };
        let text = self.source.with(kept, self.scene().ticks)?;
        let open = |file: &str| Err(Failure::BadInput(format!("cannot read {file} again")));
        let (mut source, scene) = Source::read(&self.source.name, text, &open)?;
        source.tuned = self.source.tuned + kept.len();
        Ok((source, scene))
    }

    pub fn replay(&self) -> Result<Vec<u8>> {
        self.recording.bytes(self.world())
    }

    /// In a saved scene what was played follows the scene's own commands of that tick, so it must here too.
    fn catch_up(&mut self) -> Result<()> {
        let outcome = self.run.with_dependent_mut(|_, runner| runner.apply_due());
        self.number_newcomers();
        outcome
    }

    /// Applies several commands, or none if the reader refuses any.
    fn play_all(&mut self, texts: &[String]) -> Result<()> {
        for text in texts {
            Scene::of_command(COMMAND, text, self.world().tick()).map_err(without_place)?;
        }
        texts.iter().try_for_each(|text| self.play(text))
    }

    /// Applies the command whose keys are `text`.
    fn play(&mut self, text: &str) -> Result<()> {
        let tick = self.world().tick();
        let scene = Scene::of_command(COMMAND, text, tick).map_err(without_place)?;
        runner::check_rest(&scene, self.roster(), tick).map_err(without_place)?;
        let (mut played, action) = (Played::new(tick, text)?, &scene.commands[0].1.action);
        self.check_names_to_come(action)?;
        if matches!(action, Action::Spawn { .. }) {
            // Preparing routes before the first step would have changed the battle up to here.
            played.keys.retain(|(key, _)| key != "prepare_routes");
            played.keys.push(("prepare_routes".into(), "false".into()));
        }
        self.run.with_dependent_mut(|_, runner| runner.act(action))?;
        self.played.push(played);
        self.number_newcomers();
        Ok(())
    }

    /// Taking a name that a later command of the scene needs would break that command, and the saved scene with it.
    fn check_names_to_come(&self, action: &Action) -> Result<()> {
        let Some((kind, name)) = named_thing(action) else { return Ok(()) };
        let is_same = |(other_kind, other): (&str, &str)| other_kind == kind && other.eq_ignore_ascii_case(name);
        let mut to_come = self.scene().commands.iter().filter(|(timing, _)| timing.first > self.world().tick());
        match to_come.find(|(_, entry)| named_thing(&entry.action).is_some_and(is_same)) {
            Some((timing, _)) => Err(Failure::BadInput(format!(
                "the scene has a command for the {kind} {name:?} at tick {}",
                timing.first
            ))),
            None => Ok(()),
        }
    }

    fn number_newcomers(&mut self) {
        let known = self.numbers.len();
        let agents = self.run.with_dependent(|_, runner| &runner.roster().agents[known..]);
        self.numbers.extend(agents.iter().copied().zip(known as u32..));
    }
}

/// The kind and the name of what an action adds or removes.
fn named_thing(action: &Action) -> Option<(&'static str, &str)> {
    match action {
        Action::Spawn { name, .. } => Some(("group", name)),
        Action::AddObstacle { name: Some(name), .. } | Action::RemoveObstacle(name) => Some(("obstacle", name)),
        _ => None,
    }
}

/// The user has not seen the lines that a message would point to.
fn without_place(failure: Failure) -> Failure {
    let message = failure.into_message();
    let cause = message.strip_prefix(COMMAND).and_then(|rest| rest.split_once(": ")).map(|(_, cause)| cause);
    Failure::BadInput(cause.unwrap_or(&message).to_owned())
}
