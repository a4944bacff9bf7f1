//! A world that keeps its events, with a short way to say each thing that tests often do.

use std::ops::Range;

use phalanx::*;
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Ticks in a second, at the default rate.
pub const SECOND: u32 = 30;
pub const ENDINGS: [EventKind; 4] =
    [EventKind::Arrived, EventKind::Unreachable, EventKind::Stuck, EventKind::Interrupted];

/// The default of a `#[non_exhaustive]` struct, with some fields set.
macro_rules! def {
    ($type:ident { $($field:ident $(: $value:expr)?),* $(,)? }) => {{
        let mut def = $type::default();
        $(def.$field = def!(@value $field $($value)?);)*
        def
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

/// Fails unless `value` lies in `range`.
macro_rules! assert_in {
    ($value:expr, $range:expr) => {{
        let (value, range) = ($value, $range);
        assert!(range.contains(&value), "{} is {value}, not in {range:?}", stringify!($value));
    }};
}

pub fn at(x: i32, y: i32) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

/// Columns along X by rows along Y.
pub fn block(center: Vec2, [columns, rows]: [i32; 2], spacing: f32) -> Vec<Vec2> {
    let corner = center - at(columns - 1, rows - 1) * (0.5 * spacing);
    (0..columns * rows).map(|index| corner + at(index / rows, index % rows) * spacing).collect()
}

pub fn ring(count: usize, radius: f32) -> Vec<Vec2> {
    (0..count).map(|index| Vec2::from_angle(std::f32::consts::TAU * index as f32 / count as f32) * radius).collect()
}

pub fn rectangle(low: Vec2, high: Vec2) -> Vec<Vec2> {
    vec![low, Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y)]
}

pub fn shifted(points: &[Vec2], by: Vec2) -> Vec<Vec2> {
    points.iter().map(|&point| point + by).collect()
}

pub fn mean(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}

pub fn greatest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// The greatest distance between a point and its partner.
pub fn farthest(points: &[Vec2], partners: &[Vec2]) -> f32 {
    assert_eq!(points.len(), partners.len());
    greatest(points.iter().zip(partners).map(|(point, &partner)| point.distance(partner)))
}

pub fn on_ground(points: &[Vec2]) -> Vec<Vec3> {
    points.iter().map(|point| point.extend(0.0)).collect()
}

/// A map of metre cells from the origin, with a value for each column and row.
pub fn map(size: [u32; 2], cost: impl Fn(u32, u32) -> u8, height: impl Fn(u32, u32) -> f32) -> MapDef {
    let cells = || (0..size[1]).flat_map(|row| (0..size[0]).map(move |column| (column, row)));
    let (costs, heights) = (cells().map(|(x, y)| cost(x, y)).collect(), cells().map(|(x, y)| height(x, y)).collect());
    def!(MapDef { size, costs, heights })
}

pub fn flat(_column: u32, _row: u32) -> f32 {
    0.0
}

pub struct Dice(Xoshiro128PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro128PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    pub fn number(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * (self.below(1 << 24) as f32 / (1 << 24) as f32)
    }

    /// A point of the square that reaches `half` from the origin each way.
    pub fn point(&mut self, half: f32) -> Vec2 {
        Vec2::new(self.number(-half..half), self.number(-half..half))
    }

    /// A convex outline, in either winding.
    pub fn polygon(&mut self, center: Vec2, size: Range<f32>) -> Vec<Vec2> {
        let axes = Vec2::new(self.number(size.clone()), self.number(size) * self.pick(&[-1.0, 1.0]));
        let turn = Vec2::from_angle(self.number(0.0..6.0));
        ring(3 + self.below(5) as usize, 1.0).into_iter().map(|corner| center + turn.rotate(corner * axes)).collect()
    }
}

/// How far `point` lies outside a convex polygon; negative inside.
pub fn distance_to(polygon: &[Vec2], point: Vec2) -> f32 {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| (b - a, point - a));
    let nearest = edges().map(|(edge, to)| to.distance(edge * (to.dot(edge) / edge.length_squared()).clamp(0.0, 1.0)));
    let on_the_left = edges().filter(|(edge, to)| edge.perp_dot(*to) > 0.0).count();
    nearest.fold(f32::MAX, f32::min) * if on_the_left % polygon.len() == 0 { -1.0 } else { 1.0 }
}

pub struct Sim {
    pub world: World,
    pub events: Vec<Event>,
    obstacles: u64,
}

impl Sim {
    pub fn new() -> Self {
        Self::of(def!(WorldDef { thread_count: 1 }))
    }

    pub fn of(def: WorldDef) -> Self {
        Self { world: World::new(&def).unwrap(), events: Vec::new(), obstacles: 0 }
    }

    pub fn on(map: MapDef) -> Self {
        let mut sim = Self::new();
        sim.apply(Command::SetMap(Some(map)));
        sim
    }

    /// A new world from a snapshot of this one.
    pub fn restored(&self) -> Self {
        let mut twin = Self { events: self.events.clone(), obstacles: self.obstacles, ..Self::new() };
        twin.world.restore(&self.world.save(&[]).unwrap()).unwrap();
        twin
    }

    #[track_caller]
    pub fn apply(&mut self, command: Command) -> Applied {
        let applied = self.world.apply(&command).unwrap();
        self.events.extend(self.world.drain_events(usize::MAX));
        applied
    }

    /// Fails unless the command is refused with a message that has `word`, and changes nothing.
    #[track_caller]
    pub fn refuses(&mut self, command: Command, word: &str) {
        let before = self.world.hash();
        let message = self.world.apply(&command).unwrap_err().to_string();
        assert!(message.contains(word), "{message:?} lacks {word:?}");
        assert_eq!((self.world.hash(), self.world.event_count()), (before, 0));
    }

    pub fn spawn_at(&mut self, def: AgentDef, positions: Vec<Vec3>) -> Vec<AgentId> {
        let Applied::Spawned(ids) = self.apply(Command::Spawn { def, positions, users: vec![] }) else { panic!() };
        ids
    }

    pub fn spawn(&mut self, def: AgentDef, positions: &[Vec2]) -> Vec<AgentId> {
        self.spawn_at(def, on_ground(positions))
    }

    pub fn spawn_one(&mut self, def: AgentDef, position: Vec2) -> AgentId {
        self.spawn(def, &[position])[0]
    }

    /// Agents with the default settings.
    pub fn soldiers(&mut self, positions: &[Vec2]) -> Vec<AgentId> {
        self.spawn(AgentDef::default(), positions)
    }

    pub fn soldier(&mut self, position: Vec2) -> AgentId {
        self.soldiers(&[position])[0]
    }

    /// Adds an obstacle, and gives its id.
    pub fn build(&mut self, polygon: Vec<Vec2>) -> u64 {
        self.obstacles += 1;
        self.apply(Command::AddObstacle { id: self.obstacles, polygon });
        self.obstacles
    }

    /// Walls in a corridor along X that is centred on the origin, and closed at both ends.
    pub fn corridor(&mut self, length: i32, width: i32) {
        let (size, origin) = ([length as u32 / 10, width as u32 / 10], at(-length / 2, -width / 2));
        self.apply(Command::SetMap(Some(def!(MapDef { size, origin, cell_size: 10.0 }))));
    }

    pub fn order(&mut self, agents: &[AgentId], goals: &[Vec2], def: MoveDef) {
        self.apply(Command::Move { agents: agents.to_vec(), goals: on_ground(goals), def });
    }

    pub fn send(&mut self, agents: &[AgentId], goal: Vec2) {
        self.order(agents, &[goal], MoveDef::default());
    }

    /// Sends each agent to a goal of its own, `by` from where it stands.
    pub fn advance(&mut self, agents: &[AgentId], by: Vec2) {
        self.order(agents, &shifted(&self.positions(agents), by), MoveDef::default());
    }

    pub fn hold(&mut self, agents: &[AgentId]) {
        self.apply(Command::Hold { agents: agents.to_vec() });
    }

    pub fn shove(&mut self, agent: AgentId, by: Vec2) {
        self.apply(Command::Displace { agents: vec![agent], by: vec![by] });
    }

    pub fn teleport(&mut self, agent: AgentId, to: Vec2) {
        self.apply(Command::Teleport { agents: vec![agent], positions: on_ground(&[to]) });
    }

    pub fn change(&mut self, agent: AgentId, change: AgentChange) {
        self.apply(Command::Change { agents: vec![agent], change });
    }

    pub fn step(&mut self) {
        self.world.wait().unwrap();
        assert_eq!(self.world.step().unwrap(), Step::Done);
        self.events.extend(self.world.drain_events(usize::MAX));
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step());
    }

    /// Steps until `is_done`, which sees every tick, and gives the seconds that it took.
    #[track_caller]
    pub fn until(&mut self, most_seconds: u32, mut is_done: impl FnMut(&Self) -> bool) -> f32 {
        let rate = self.world.tick_rate();
        for tick in 1..=most_seconds * rate {
            self.step();
            if is_done(self) {
                return tick as f32 / rate as f32;
            }
        }
        panic!("it did not happen within {most_seconds} s");
    }

    /// Steps until no move is under way, and gives the seconds that it took. `watch` sees every tick.
    #[track_caller]
    pub fn watch(&mut self, most_seconds: u32, mut watch: impl FnMut(&Self)) -> f32 {
        self.until(most_seconds, |sim| {
            watch(sim);
            sim.states().all(|state| state.activity != Activity::Moving)
        })
    }

    #[track_caller]
    pub fn finish(&mut self, most_seconds: u32) -> f32 {
        self.watch(most_seconds, |_| {})
    }

    /// Steps until nobody has moved or turned by a single bit for three seconds.
    #[track_caller]
    pub fn rest(&mut self, most_seconds: u32) {
        let (mut poses, mut still) = (Vec::new(), 0);
        self.until(most_seconds + 3, |sim| {
            let now: Vec<_> = sim.states().map(|state| (state.position, state.yaw)).collect();
            still = if now == poses { still + 1 } else { 0 };
            poses = now;
            still == 3 * sim.world.tick_rate()
        });
    }

    pub fn state(&self, agent: AgentId) -> AgentState {
        self.world.agent(agent).unwrap()
    }

    pub fn states(&self) -> impl Iterator<Item = AgentState> + '_ {
        self.world.agent_ids().map(|id| self.state(id))
    }

    pub fn position(&self, agent: AgentId) -> Vec2 {
        self.state(agent).position.truncate()
    }

    pub fn positions(&self, agents: &[AgentId]) -> Vec<Vec2> {
        agents.iter().map(|&agent| self.position(agent)).collect()
    }

    pub fn goal(&self, agent: AgentId) -> Vec2 {
        self.state(agent).goal.truncate()
    }

    pub fn speed(&self, agent: AgentId) -> f32 {
        self.state(agent).velocity.length()
    }

    /// The deepest overlap of any two agents, as a part of their radii's sum.
    pub fn overlap(&self) -> f32 {
        let states: Vec<AgentState> = self.states().collect();
        let depth = |a: &AgentState, b: &AgentState| 1.0 - a.position.distance(b.position) / (a.radius + b.radius);
        greatest(states.iter().enumerate().flat_map(|(index, a)| states[..index].iter().map(move |b| depth(a, b))))
    }

    /// The ticks of the events of one kind.
    pub fn ticks(&self, kind: EventKind) -> Vec<u32> {
        self.events.iter().filter(|event| event.kind == kind).map(|event| event.tick).collect()
    }

    /// How each move of the agent has ended.
    pub fn endings(&self, agent: AgentId) -> Vec<EventKind> {
        let own = self.events.iter().filter(|event| event.agent == agent);
        own.map(|event| event.kind).filter(|kind| ENDINGS.contains(kind)).collect()
    }

    /// Fails unless each agent has had one move, which ended in `kind`.
    #[track_caller]
    pub fn all_ended(&self, agents: &[AgentId], kind: EventKind) {
        for &agent in agents {
            assert_eq!(self.endings(agent), [kind], "{:?}", self.world.agent(agent));
        }
    }
}
