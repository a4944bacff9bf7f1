//! The targets for scene and map files.

use phalanx::{Command, World};

use crate::exercise::exercise;
use crate::failure::{Failure, Result};
use crate::runner::{self, Roster, Runner};
use crate::scene::{Action, Scene};
use crate::{seeds, text};

/// A valid scene may take hours. Larger ones are only read, and longer ones are cut short.
const MOST_AGENTS: usize = 300;
const MOST_CELLS: u32 = 40_000;
const MOST_TICKS: u32 = 12;

const ON_ANY_MAP: &str = "ticks = 4
    map = { file = 'town.map', letters = { '~' = { cost = 8, height = 30 } } }
    groups = [{ name = 'red', count = 4, center = [150, 150] }]
    commands = [{ do = 'move', group = 'red', to = [950, 650] }]";

pub fn scene(bytes: &[u8]) -> bool {
    is_accepted(play(bytes, seeds::MAP.as_bytes()))
}

pub fn map(bytes: &[u8]) -> bool {
    is_accepted(play(ON_ANY_MAP.as_bytes(), bytes))
}

fn is_accepted(outcome: Result<()>) -> bool {
    match outcome {
        Ok(()) => true,
        Err(Failure::BadInput(message)) if message.contains("scene.toml") => false,
        Err(other) => panic!("bad input must be refused with the name of the file: {other:?}"),
    }
}

/// Reads no file: every map that the scene names is `map`.
pub fn read(scene: &[u8], map: &[u8]) -> Result<Scene> {
    let text = text::decode("scene.toml", scene)?;
    Scene::parse("scene.toml", &text, &|name| text::decode(name, map))
}

pub fn set_up(scene: &Scene) -> Result<Runner<'_>> {
    runner::check(scene)?;
    let mut def = scene.world.clone();
    def.thread_count = 1;
    let mut runner = Runner::new(scene, World::new(&def)?, Roster::default(), Vec::new());
    runner.set_up().map(|()| runner)
}

fn play(scene: &[u8], map: &[u8]) -> Result<()> {
    let scene = read(scene, map)?;
    if is_small(&scene) {
        let mut runner = set_up(&scene)?;
        (0..scene.ticks.min(MOST_TICKS)).try_for_each(|_| runner.advance())?;
        exercise(&mut runner.world, false);
    }
    Ok(())
}

pub fn is_small(scene: &Scene) -> bool {
    scene.setup.iter().chain(scene.commands.iter().map(|(_, entry)| entry)).all(|entry| match &entry.action {
        Action::Spawn { positions, .. } => positions.len() <= MOST_AGENTS,
        Action::World(Command::SetMap(Some(map))) => map.size[0] * map.size[1] <= MOST_CELLS,
        _ => true,
    })
}
