//! What the scenes are built from.

use phalanx::{AgentDef, AgentId, Applied, Command, MoveDef, Vec2, World, WorldDef};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub const RADIUS: f32 = 40.0;
/// The default.
pub const SPEED: f32 = 600.0;
pub const SPACING: f32 = 120.0;
pub const TICK_RATE: f32 = 30.0;

pub struct Random(Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u64() >> 40) as f32 / (1 << 24) as f32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).for_each(|last| items.swap(last, self.0.next_u64() as usize % (last + 1)));
    }

    /// A point in the square of half side `half` about the origin.
    pub fn point(&mut self, half: f32) -> Vec2 {
        Vec2::new(self.between(-half, half), self.between(-half, half))
    }
}

/// Turned by 30 degrees, so that nobody stands or walks along an axis.
pub fn turned(point: Vec2) -> Vec2 {
    Vec2::new(0.866_025_4, 0.5).rotate(point)
}

pub fn world(threads: u32) -> World {
    let mut def = WorldDef::default();
    def.thread_count = threads;
    World::new(&def).expect("the settings are valid")
}

pub fn apply(world: &mut World, command: &Command) -> Applied {
    world.apply(command).expect("the scene is valid")
}

pub fn spawn(world: &mut World, def: AgentDef, positions: &[Vec2]) -> Vec<AgentId> {
    let positions = positions.iter().map(|position| position.extend(0.0)).collect();
    match apply(world, &Command::Spawn { def, positions, users: Vec::new() }) {
        Applied::Spawned(agents) => agents,
        other => unreachable!("a spawn gave {other:?}"),
    }
}

/// A move to one goal, or to one each.
pub fn order(agents: &[AgentId], goals: &[Vec2]) -> Command {
    let mut def = MoveDef::default();
    def.acceptance_radius = 50.0;
    Command::Move { agents: agents.to_vec(), goals: goals.iter().map(|goal| goal.extend(0.0)).collect(), def }
}

/// The side of the smallest square that holds `count`.
pub fn side(count: usize) -> usize {
    (count as f64).sqrt().ceil() as usize
}

/// A square block, filled rank by rank along X.
pub fn block(count: usize, spacing: f32, center: Vec2) -> Vec<Vec2> {
    let side = side(count);
    let place = |index| Vec2::new((index / side) as f32, (index % side) as f32) - (side - 1) as f32 / 2.0;
    (0..count).map(|index| center + place(index) * spacing).collect()
}
