//! A world with short ways to set it up and watch it.

use phalanx::{
    AgentChange, AgentDef, AgentId, Applied, Command, Event, EventKind, MapDef, Team, Vec2, World, WorldDef,
};

pub struct Field {
    pub world: World,
}

pub fn soldier(team: u16, tune: impl FnOnce(&mut AgentDef)) -> AgentDef {
    let mut def = AgentDef::default();
    def.team = Team(team);
    tune(&mut def);
    def
}

pub fn plain(team: u16) -> AgentDef {
    soldier(team, |_| ())
}

/// The corners of a rectangle about the origin, with these half sides.
pub fn rectangle(x: f32, y: f32) -> Vec<Vec2> {
    vec![Vec2::new(-x, -y), Vec2::new(x, -y), Vec2::new(x, y), Vec2::new(-x, y)]
}

pub fn building(team: u16, half_x: f32, half_y: f32) -> AgentDef {
    soldier(team, |def| def.footprint = rectangle(half_x, half_y))
}

/// Ranks along X and files along Y, about a point on the X axis.
pub fn block(ranks: usize, files: usize, spacing: f32, x: f32) -> Vec<Vec2> {
    let middle = 0.5 * Vec2::new(ranks as f32 - 1.0, files as f32 - 1.0);
    let place = |index| (Vec2::new((index / files) as f32, (index % files) as f32) - middle) * spacing + Vec2::X * x;
    (0..ranks * files).map(place).collect()
}

/// A map of 60 by 60 m about the origin.
pub fn flat_map() -> MapDef {
    let mut map = MapDef::default();
    map.origin = Vec2::splat(-3000.0);
    map.size = [60, 60];
    map
}

/// It looks all round on every tick.
pub fn watcher(team: u16, tune: impl FnOnce(&mut AgentDef)) -> AgentDef {
    soldier(team, |def| {
        (def.sight.enable, def.sight.interval, def.sight.half_angle) = (true, 0.0, 180.0);
        tune(def);
    })
}

/// The kind and the other agent of each of `events` that is of one of `kinds` and happened to `agent`.
pub fn story(events: &[Event], agent: AgentId, kinds: &[EventKind]) -> Vec<(EventKind, AgentId)> {
    let own = events.iter().filter(|event| event.agent == agent && kinds.contains(&event.kind));
    own.map(|event| (event.kind, event.other)).collect()
}

pub const SENSING: &[EventKind] = &[EventKind::Sensed, EventKind::Lost, EventKind::Forgotten];

impl Field {
    pub fn new() -> Self {
        Self::with_threads(1)
    }

    pub fn with_threads(threads: u32) -> Self {
        let mut def = WorldDef::default();
        def.thread_count = threads;
        Self { world: World::new(&def).unwrap() }
    }

    pub fn apply(&mut self, command: Command) -> Applied {
        self.world.apply(&command).unwrap()
    }

    pub fn spawn_all(&mut self, def: &AgentDef, positions: impl IntoIterator<Item = Vec2>) -> Vec<AgentId> {
        let positions = positions.into_iter().map(|at| at.extend(0.0)).collect();
        match self.apply(Command::Spawn { def: def.clone(), positions, users: vec![] }) {
            Applied::Spawned(ids) => ids,
            other => panic!("a spawn gave {other:?}"),
        }
    }

    pub fn spawn(&mut self, def: &AgentDef, x: f32, y: f32) -> AgentId {
        self.spawn_all(def, [Vec2::new(x, y)])[0]
    }

    pub fn wall(&mut self, id: u64, low: Vec2, high: Vec2) {
        let polygon = vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)];
        self.apply(Command::AddObstacle { id, polygon });
    }

    pub fn teleport(&mut self, agent: AgentId, x: f32, y: f32) {
        self.apply(Command::Teleport { agents: vec![agent], positions: vec![[x, y, 0.0].into()] });
    }

    pub fn change(&mut self, agent: AgentId, edit: impl FnOnce(&mut AgentChange)) {
        let mut change = AgentChange::default();
        edit(&mut change);
        self.apply(Command::Change { agents: vec![agent], change });
    }

    pub fn position(&self, agent: AgentId) -> Vec2 {
        self.world.agent(agent).unwrap().position.truncate()
    }

    /// Steps, and gives all events since the last run.
    pub fn run(&mut self, ticks: u32) -> Vec<Event> {
        (0..ticks).for_each(|_| assert_eq!(self.world.step().unwrap(), phalanx::Step::Done));
        self.world.drain_events(usize::MAX).collect()
    }

    /// How far each of `agents` moves in the next `ticks`.
    pub fn walked(&mut self, agents: &[AgentId], ticks: u32) -> Vec<f32> {
        let mut ways = vec![0.0; agents.len()];
        for _ in 0..ticks {
            self.run(1);
            for (way, &agent) in ways.iter_mut().zip(agents) {
                let state = self.world.agent(agent).unwrap();
                *way += state.position.distance(state.previous_position);
            }
        }
        ways
    }

    /// What the agent senses, loses and forgets in the next `ticks`.
    pub fn watch(&mut self, agent: AgentId, ticks: u32) -> Vec<(EventKind, AgentId)> {
        story(&self.run(ticks), agent, SENSING)
    }
}
