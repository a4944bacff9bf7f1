//! dodgy_2d with a neighbour grid. Its own simulator compares all pairs, which would be no contest.

use std::borrow::Cow;
use std::time::Instant;

use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use rayon::prelude::*;

use crate::crowds::Crowd;
use crate::race::Contestant;
use crate::timing::Tick;
use crate::worlds::{RADIUS, SPEED, TICK_RATE};

/// An agent avoids the nearest `NEIGHBOURS` within this range, which is also the side of a cell.
const RANGE: f32 = 300.0;
const NEIGHBOURS: usize = 10;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 1.0, obstacle_time_horizon: 1.0 };

#[derive(Clone)]
struct Walker {
    agent: Agent,
    goal: Vec2,
    number: u32,
}

pub struct Dodgy {
    walkers: Vec<Walker>,
    grid: Grid,
    pool: rayon::ThreadPool,
}

impl Dodgy {
    pub fn new(crowd: &Crowd, threads: u32) -> Self {
        let walker = |(number, (start, goal)): (u32, (&phalanx::Vec2, &phalanx::Vec2))| {
            let position = Vec2::new(start.x, start.y);
            let agent = Agent { position, velocity: Vec2::ZERO, radius: RADIUS, avoidance_responsibility: 1.0 };
            Walker { agent, goal: Vec2::new(goal.x, goal.y), number }
        };
        let walkers: Vec<_> = (0..).zip(crowd.starts.iter().zip(&crowd.goals)).map(walker).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build().expect("threads start");
        Self { grid: Grid { sorted: walkers.clone(), ..Grid::default() }, walkers, pool }
    }
}

impl Contestant for Dodgy {
    fn advance(&mut self) -> Tick {
        let Self { walkers, grid, pool } = self;
        // The clock runs inside the pool, so that waking it is not charged.
        pool.install(|| {
            let start = Instant::now();
            grid.fill(walkers);
            let ranks = walkers.par_iter_mut().enumerate().with_min_len(256);
            ranks.for_each_init(Vec::new, |neighbours, (rank, walker)| *walker = grid.walk(rank, neighbours));
            Tick::lasting(start.elapsed())
        })
    }

    fn positions(&self) -> Vec<phalanx::Vec2> {
        let mut positions = vec![phalanx::Vec2::ZERO; self.walkers.len()];
        for walker in &self.walkers {
            positions[walker.number as usize] = walker.agent.position.to_array().into();
        }
        positions
    }
}

/// The walkers, counting-sorted by cell, with a border of empty cells.
#[derive(Default)]
struct Grid {
    origin: Vec2,
    rows: usize,
    /// The rank of each cell's first walker.
    firsts: Vec<u32>,
    sorted: Vec<Walker>,
}

impl Grid {
    fn cell(&self, position: Vec2) -> usize {
        let cell = ((position - self.origin) / RANGE).as_uvec2();
        cell.x as usize * self.rows + cell.y as usize
    }

    fn fill(&mut self, walkers: &[Walker]) {
        let positions = || walkers.iter().map(|walker| walker.agent.position);
        self.origin = positions().fold(Vec2::MAX, Vec2::min) - 1.5 * RANGE;
        let size = ((positions().fold(Vec2::MIN, Vec2::max) - self.origin) / RANGE).as_uvec2() + 3;
        self.rows = size.y as usize;
        self.firsts.clear();
        self.firsts.resize(size.x as usize * self.rows, 0);
        for position in positions() {
            let cell = self.cell(position);
            self.firsts[cell] += 1;
        }
        let mut total = 0;
        for end in &mut self.firsts {
            total += *end;
            *end = total;
        }
        for walker in walkers.iter().rev() {
            let cell = self.cell(walker.agent.position);
            self.firsts[cell] -= 1;
            self.sorted[self.firsts[cell] as usize] = walker.clone();
        }
    }

    /// The walker of this rank, one tick later.
    fn walk<'a>(&'a self, rank: usize, neighbours: &mut Vec<Cow<'a, Agent>>) -> Walker {
        let mut walker = self.sorted[rank].clone();
        neighbours.clear();
        neighbours.extend(self.nearest(rank).map(|other| Cow::Borrowed(&self.sorted[other].agent)));
        let (agent, dt) = (&mut walker.agent, 1.0 / TICK_RATE);
        let preferred = (4.0 * (walker.goal - agent.position)).clamp_length_max(SPEED);
        agent.velocity = agent.compute_avoiding_velocity(neighbours, &[], preferred, SPEED, dt, &OPTIONS);
        agent.position += agent.velocity * dt;
        walker
    }

    fn nearest(&self, rank: usize) -> impl Iterator<Item = usize> {
        let position = self.sorted[rank].agent.position;
        let (middle, mut nearest, mut found) = (self.cell(position), [(RANGE * RANGE, 0); NEIGHBOURS], 0);
        for column in [middle, middle - self.rows, middle + self.rows] {
            for other in self.firsts[column - 1] as usize..self.firsts[column + 2] as usize {
                let square = self.sorted[other].agent.position.distance_squared(position);
                if square < nearest[NEIGHBOURS - 1].0 && other != rank {
                    let mut place = found.min(NEIGHBOURS - 1);
                    while place > 0 && square < nearest[place - 1].0 {
                        nearest[place] = nearest[place - 1];
                        place -= 1;
                    }
                    nearest[place] = (square, other);
                    found += 1;
                }
            }
        }
        nearest.into_iter().take(found).map(|(_, other)| other)
    }
}
