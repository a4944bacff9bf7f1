//! Crowds of one kind of agent, spawned in random order, and how well they get to their goals.

use phalanx::{AgentDef, Vec2, World};

use crate::worlds::{RADIUS, Random, SPACING, SPEED, TICK_RATE, apply, block, order, side, spawn, turned, world};

/// Between the fronts of a clash.
const GAP: f32 = 600.0;
const MILL_SPACING: f32 = 200.0;
/// An agent that comes this near its goal got through.
const ARRIVAL_RADIUS: f32 = 100.0;

pub struct Crowd {
    pub starts: Vec<Vec2>,
    pub goals: Vec<Vec2>,
    /// The ticks that are timed, from the first on.
    pub timed: u32,
    /// The ticks within which it should have arrived.
    pub ticks: u32,
}

impl Crowd {
    /// Two square blocks that swap places. They have three times what a lone agent would need.
    pub fn clash(count: usize) -> Self {
        let distance = (side(count / 2) - 1) as f32 * SPACING + GAP;
        let (right, mut random) = (block(count / 2, SPACING, Vec2::X * distance / 2.0), Random::new(1));
        let left = right.iter().map(|start| Vec2::new(-start.x, start.y));
        let mut starts: Vec<_> = left.chain(right.iter().copied()).map(|start| start + random.point(10.0)).collect();
        random.shuffle(&mut starts);
        let goals = starts.iter().map(|&start| turned(start - Vec2::X * distance.copysign(start.x))).collect();
        let ticks = (3.0 * distance / SPEED * TICK_RATE) as u32;
        Self { starts: starts.into_iter().map(turned).collect(), goals, timed: ticks.min(450), ticks }
    }

    /// A crowded square in which everybody heads somewhere else, so that everybody has to avoid.
    pub fn mill(count: usize) -> Self {
        let mut random = Random::new(1);
        let places = block(count, MILL_SPACING, Vec2::ZERO).into_iter();
        let mut starts: Vec<_> = places.map(|place| turned(place + random.point(30.0))).collect();
        let mut goals = starts.clone();
        random.shuffle(&mut starts);
        random.shuffle(&mut goals);
        Self { starts, goals, timed: 150, ticks: 150 }
    }

    pub fn world(&self, threads: u32) -> World {
        let mut world = world(threads);
        let agents = spawn(&mut world, AgentDef::default(), &self.starts);
        apply(&mut world, &order(&agents, &self.goals));
        world
    }

    /// The same, with `count` giants who march in the place of the soldiers under them.
    pub fn world_with_giants(&self, count: usize, radius: f32) -> World {
        let pairs = || self.starts.iter().copied().zip(self.goals.iter().copied());
        let giants: (Vec<_>, Vec<_>) = pairs().take(count).unzip();
        let is_clear = |start: Vec2| giants.0.iter().all(|giant| giant.distance(start) > radius + RADIUS);
        let (starts, goals) = pairs().filter(|&(start, _)| is_clear(start)).unzip();
        let (mut world, mut giant) = (Self { starts, goals, ..*self }.world(1), AgentDef::default());
        giant.radius = radius;
        let agents = spawn(&mut world, giant, &giants.0);
        apply(&mut world, &order(&agents, &giants.1));
        world
    }
}

/// Judges a crowd by samples of its positions alone, so that every library is measured alike.
pub struct Quality {
    has_arrived: Vec<bool>,
    /// As a share of two radii.
    pub worst_overlap: f32,
}

impl Quality {
    pub fn new(crowd: &Crowd) -> Self {
        Self { has_arrived: vec![false; crowd.goals.len()], worst_overlap: 0.0 }
    }

    pub fn sample(&mut self, crowd: &Crowd, positions: &[Vec2]) {
        for ((has_arrived, position), goal) in self.has_arrived.iter_mut().zip(positions).zip(&crowd.goals) {
            *has_arrived |= position.distance(*goal) <= ARRIVAL_RADIUS;
        }
        self.worst_overlap = self.worst_overlap.max(1.0 - least_distance(positions, 2.0 * RADIUS) / (2.0 * RADIUS));
    }

    pub fn arrived_share(&self) -> f64 {
        self.has_arrived.iter().filter(|&&has_arrived| has_arrived).count() as f64 / self.has_arrived.len() as f64
    }
}

/// The least distance between two points, or `reach` if that is less.
fn least_distance(points: &[Vec2], reach: f32) -> f32 {
    let cell = |point: Vec2| ((point.x / reach).floor() as i32, (point.y / reach).floor() as i32);
    let mut sorted: Vec<_> = points.iter().map(|&point| (cell(point), point)).collect();
    sorted.sort_unstable_by_key(|&(cell, _)| cell);
    let (mut least, mut beside) = (reach, 0);
    for (index, &((column, row), point)) in sorted.iter().enumerate() {
        beside += sorted[beside..].iter().take_while(|other| other.0 < (column + 1, row - 1)).count();
        let same_column = sorted[index + 1..].iter().take_while(|other| other.0 <= (column, row + 1));
        let next_column = sorted[beside..].iter().take_while(|other| other.0 <= (column + 1, row + 1));
        least = same_column.chain(next_column).map(|other| other.1.distance(point)).fold(least, f32::min);
    }
    least
}
