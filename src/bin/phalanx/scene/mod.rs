//! Scene files, read into commands for the runner.

mod combat;
mod commands;
mod convert;
mod damage;
mod document;
mod fog;
mod formation;
mod ground;
mod map;
mod moving_ai;
mod questions;
mod settings;
mod squads;

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use phalanx::limits::{MAX_AGENTS, MAX_GRID_SIDE};
use phalanx::{AgentDef, Command, DebugKind, EventKind, MoveDef, ObstacleDef, Team, Vec2, Vec3, WorldDef};

use crate::failure::{Failure, Result};
use crate::text;
pub use combat::Combat;
use document::{Document, Table};
pub use formation::FormationOrder;
pub use ground::{GroundQuestion, Topic};
pub use map::map_file_name;
pub use questions::{DEBUG_KINDS, Search};
pub use settings::Settings;
pub use squads::{Enlistment, SquadOrder};

/// Cells in all the maps and patches of a scene, since a short line can ask for a whole grid.
const MAX_CELLS: usize = 4 * (MAX_GRID_SIDE * MAX_GRID_SIDE) as usize;

pub struct Scene {
    /// The file's name, for messages.
    pub name: String,
    /// The files that it names, from its own folder.
    pub map_files: Vec<String>,
    pub ticks: u32,
    pub world: WorldDef,
    /// The kinds of event that it wants, if not all.
    event_kinds: Option<Vec<EventKind>>,
    /// The map, obstacles, attitudes and groups: all that is there at tick 0.
    pub setup: Vec<Entry>,
    /// In file order.
    pub commands: Vec<(Timing, Entry)>,
}

/// The ticks on which a command applies.
#[derive(Clone, Copy)]
pub struct Timing {
    pub first: u32,
    pub last: u32,
    pub every: u32,
}

/// One table of the file.
pub struct Entry {
    pub line: usize,
    pub action: Action,
}

/// Unlike the library's commands, these refer to things by name, as their ids are not known before the run.
#[allow(clippy::large_enum_variant, reason = "a scene has few commands")]
pub enum Action {
    /// A command that names nothing.
    World(Command),
    Spawn {
        name: String,
        def: AgentDef,
        positions: Vec<Vec3>,
        users: Vec<u64>,
        /// Whether the routes for its kind of walker are prepared before the first step.
        prepare_routes: bool,
    },
    AddObstacle {
        name: Option<String>,
        polygon: Vec<Vec2>,
        def: ObstacleDef,
    },
    RemoveObstacle(String),
    CancelFormation(String),
    Find(Search),
    AskGround(GroundQuestion),
    ReadProjectiles,
    ReadFog(Team, Vec<Vec2>),
    Group(Selection, GroupAction),
    Squads(Vec<String>, SquadOrder),
}

pub struct Selection {
    pub groups: Vec<String>,
    /// Runs of agents' numbers, which take the place of `groups`.
    pub numbers: Vec<RangeInclusive<u32>>,
    /// Whom the command is aimed at.
    pub other: Option<Party>,
    pub line: usize,
    /// The command's lists that must hold one item for each agent.
    pub lists: Vec<ListSize>,
}

/// A group by its name, or one agent by its number.
pub enum Party {
    Group(String),
    Agent(u32),
}

pub struct ListSize {
    pub key: String,
    pub line: usize,
    pub items: usize,
}

#[allow(clippy::large_enum_variant, reason = "a scene has few commands")]
pub enum GroupAction {
    Move { goals: Vec<Vec3>, def: MoveDef },
    Hold,
    Stop,
    Remove,
    Kill { seconds: f32 },
    Teleport(Vec<Vec3>),
    Displace(Vec<Vec2>),
    Drive { path: Drive, facings: Vec<Vec2> },
    Change(Settings),
    Formation(FormationOrder),
    Enlist(Enlistment),
    Combat(Combat),
    DebugLines(Vec<DebugKind>),
    Read,
}

/// Where host-driven agents go in one step.
pub enum Drive {
    Each(Vec<Vec3>),
    CentroidTo(Vec3),
    By(Vec3),
}

impl Scene {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(&path.display().to_string(), &text::read(path)?, &|file| text::read(&Self::map_path(path, file)))
    }

    /// Where the `file` lies that the scene at `path` names.
    pub fn map_path(path: &Path, file: &str) -> PathBuf {
        path.parent().unwrap_or(Path::new("")).join(file)
    }

    pub fn built_in() -> Result<Self> {
        // A checkout on Windows may have turned the line ends into CRLF.
        let map = |_: &str| Ok(include_str!("../../../../scenes/battle.map").replace('\r', ""));
        Self::parse("the built-in battle", include_str!("../../../../scenes/battle.toml"), &map)
    }

    /// `open` gives the text of a file that the scene names.
    pub fn parse(name: &str, text: &str, open: &dyn Fn(&str) -> Result<String>) -> Result<Self> {
        Document::new(name, text).read(|table| Reader::new(open).scene(name, table))
    }

    /// A scene of nothing but the command whose keys are `text`, on `tick`. It may name no file, and must not repeat.
    pub fn of_command(name: &str, text: &str, tick: u32) -> Result<Self> {
        let no_file = |file: &str| Err(Failure::BadInput(format!("{file} is a file, which only a scene can name")));
        let entry = Document::new(name, text).read(|mut table| {
            if let Some(key) = table.values().find(|value| ["tick", "every", "until"].contains(&value.key)) {
                return Err(key.error(format!("`{}` is for scenes: this command applies once, and now", key.key)));
            }
            let mut reader = Reader::new(&no_file);
            let (_, entry) = reader.command(&mut table)?;
            if reader.has_see_through {
                return Err(table.error("a patch's `see_through` is for scenes: give `surfaces` instead"));
            }
            table.finish().map(|()| entry)
        })?;
        let commands = vec![(Timing { first: tick, last: tick, every: 1 }, entry)];
        Ok(Self {
            name: name.to_owned(),
            map_files: Vec::new(),
            ticks: tick,
            world: WorldDef::default(),
            event_kinds: None,
            setup: Vec::new(),
            commands,
        })
    }

    pub fn reports(&self, kind: EventKind) -> bool {
        self.event_kinds.as_ref().is_none_or(|kinds| kinds.contains(&kind))
    }
}

/// What reading one table needs to know of the rest.
struct Reader<'a> {
    /// Gives the text of a file that the scene names.
    open: &'a dyn Fn(&str) -> Result<String>,
    agents: usize,
    cells: usize,
    map_files: Vec<String>,
    /// Whether any map has declared types of surface.
    has_surface_types: bool,
    /// Whether any patch has the key `see_through`.
    has_see_through: bool,
}

impl<'a> Reader<'a> {
    fn new(open: &'a dyn Fn(&str) -> Result<String>) -> Self {
        Self { open, agents: 0, cells: 0, map_files: Vec::new(), has_surface_types: false, has_see_through: false }
    }

    fn scene(&mut self, name: &str, mut table: Table<'_>) -> Result<Scene> {
        let (ticks, mut world) = (table.need("ticks")?, WorldDef::default());
        if let Some(tick_rate) = table.value("tick_rate") {
            world.tick_rate = tick_rate.within(1, 1000)?;
        }
        table.set("seed", &mut world.seed)?;
        let event_kinds = table.value("event_kinds").map(|kinds| kinds.one_or_many()).transpose()?;
        let mut setup = table.value("map").map(|map| self.map_with_patches(map)).transpose()?.unwrap_or_default();
        setup.extend(table.each("obstacles", "an obstacle", |table| entry(table, commands::add_obstacle))?);
        setup.extend(table.each("attitudes", "an attitude", |table| entry(table, commands::attitude))?);
        if let Some(value) = table.value("fog") {
            setup.push(entry(&mut value.table("`fog`")?, fog::set)?);
        }
        if let Some(value) = table.value("damage_table") {
            setup.push(Entry { line: value.line(), action: damage::damage_table(value)? });
        }
        setup.extend(table.each("groups", "a group", |table| entry(table, |table| self.spawn(table)))?);
        let mut commands = table.each("commands", "a command", |table| self.command(table))?;
        table.finish()?;
        self.add_see_through_surface(setup.iter_mut().chain(commands.iter_mut().map(|(_, entry)| entry)));
        Ok(Scene {
            name: name.to_owned(),
            map_files: std::mem::take(&mut self.map_files),
            ticks,
            world,
            event_kinds,
            setup,
            commands,
        })
    }

    /// Counts agents against the limit, before any memory is spent on them.
    fn reserve_agents(&mut self, count: usize) -> Result<(), String> {
        self.agents = self.agents.saturating_add(count);
        let fits = self.agents <= MAX_AGENTS;
        fits.then_some(()).ok_or_else(|| format!("makes {} agents in all, but the limit is {MAX_AGENTS}", self.agents))
    }

    fn reserve_cells(&mut self, [width, height]: [u32; 2]) -> Result<(), String> {
        self.cells += (width * height) as usize;
        let fits = self.cells <= MAX_CELLS;
        fits.then_some(()).ok_or_else(|| {
            format!("a size of [{width}, {height}] takes the scene's maps and patches past {MAX_CELLS} cells in all")
        })
    }
}

fn entry<'t>(table: &mut Table<'t>, read: impl FnOnce(&mut Table<'t>) -> Result<Action>) -> Result<Entry> {
    Ok(Entry { line: table.line(), action: read(table)? })
}
