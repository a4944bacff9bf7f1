//! Ghosts that steer and slide like agents, but pass through each other.

mod caches;
mod edits;
mod goals;
mod kinds;
mod routes;
mod terrain;

use glam::{Vec2, vec2};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Course, Navigation, SavedRoutes, SavedTerrain, Walker, Walkers};
use crate::base::error::Result;
use crate::base::math::{direction, length, min};
use crate::exec::Executor;
use crate::terrain::shape::Area;
use crate::terrain::{MapDef, MoveFilter, ObstacleDef};

const ACCELERATION: f32 = 2048.0;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Ghost {
    at: Vec2,
    velocity: Vec2,
    radius: f32,
    filter: MoveFilter,
    acceptance: f32,
    walked: f32,
    /// Whether it reached its goal, once its walk has ended.
    arrived: Option<bool>,
}

impl Walkers for Vec<Ghost> {
    fn walker(&self, row: u32) -> Walker {
        let Ghost { at, radius, filter, .. } = self[row as usize];
        Walker { row, id: row, at, radius, filter }
    }

    fn acceptance(&self, row: u32) -> f32 {
        self[row as usize].acceptance
    }
}

impl Navigation {
    fn add_wall(&mut self, id: u64, polygon: &[Vec2]) -> Result<Area> {
        self.add_obstacle(id, polygon, ObstacleDef::default())
    }

    fn can_reach(&mut self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.reachable(from, to, radius, MoveFilter::default())
    }

    fn restore_serially(&mut self, terrain: Option<&SavedTerrain>, routes: &SavedRoutes) -> Result<()> {
        self.restore(terrain, routes, &Executor::default())
    }
}

struct Ghosts {
    navigation: Navigation,
    ghosts: Vec<Ghost>,
    courses: Vec<Course>,
    tick: u32,
    speed: f32,
    tick_rate: f32,
}

impl Ghosts {
    fn new(map: Option<&MapDef>, obstacles: &[Vec<Vec2>]) -> Self {
        let mut navigation = Navigation::new(256 << 20);
        navigation.set_map(map).unwrap();
        for (id, polygon) in (0..).zip(obstacles) {
            navigation.add_wall(id, polygon).unwrap();
        }
        Self { navigation, ghosts: vec![], courses: vec![], tick: 0, speed: 600.0, tick_rate: 30.0 }
    }

    fn send(&mut self, at: Vec2, goal: Vec2, radius: f32) {
        self.ghosts.push(Ghost {
            at,
            velocity: Vec2::ZERO,
            radius,
            filter: MoveFilter::default(),
            acceptance: 0.0,
            walked: 0.0,
            arrived: None,
        });
        let mut course = Course::default();
        course.start(goal);
        self.courses.push(course);
    }

    fn awake(&self) -> Vec<u32> {
        (0..).zip(&self.courses).filter(|(_, course)| course.is_active()).map(|(row, _)| row).collect()
    }

    fn guide(&mut self, awake: &[u32], exec: &Executor) {
        self.navigation.guide(self.tick, awake, &mut self.courses, &self.ghosts, exec);
        self.tick += 1;
    }

    fn walk(&mut self) {
        let seconds = 1.0 / self.tick_rate;
        for (ghost, course) in self.ghosts.iter_mut().zip(&mut self.courses).filter(|(_, course)| course.is_active()) {
            let (leg, is_last) = (course.target() - ghost.at, course.beyond() == 0.0);
            let distance = length(leg);
            if is_last && distance < 15.0 && !course.is_pending() {
                (ghost.arrived, ghost.velocity) = (Some(!course.is_unreachable()), Vec2::ZERO);
                course.stop();
                continue;
            }
            let braking = if is_last { min((ACCELERATION * distance).sqrt(), distance / seconds) } else { f32::MAX };
            let wanted = leg.normalize_or_zero() * min(self.speed, braking);
            let velocity = ghost.velocity + (wanted - ghost.velocity).clamp_length_max(ACCELERATION * seconds);
            let terrain = self.navigation.terrain().space_for(ghost.filter);
            let to = terrain.slide(ghost.at, ghost.at + velocity * seconds, ghost.radius);
            assert!(terrain.is_free(to, ghost.radius), "{ghost:?} walked into a wall at {to}");
            ghost.walked += length(to - ghost.at);
            (ghost.velocity, ghost.at) = ((to - ghost.at) / seconds, to);
        }
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.guide(&self.awake(), &Executor::default());
            self.walk();
        }
    }

    /// Runs until every walk has ended.
    fn finish(&mut self, seconds: f32) {
        let deadline = self.tick + (seconds * self.tick_rate) as u32;
        while let Some(row) = self.courses.iter().position(Course::is_active) {
            assert!(self.tick < deadline, "{row} is still walking: {:?} {:?}", self.ghosts[row], self.courses[row]);
            self.run(1);
        }
    }

    fn eject(&mut self) {
        for ghost in &mut self.ghosts {
            ghost.at = self.navigation.terrain().space_for(ghost.filter).nearest_free(ghost.at, ghost.radius).unwrap();
        }
    }
}

struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    fn below(&mut self, count: u32) -> u32 {
        self.0.next_u32() % count
    }

    fn point(&mut self, half: f32) -> Vec2 {
        vec2(self.between(-half, half), self.between(-half, half))
    }

    /// A triangle or a quadrilateral, often long and thin.
    fn polygon(&mut self, half: f32) -> Vec<Vec2> {
        let (centre, turn) = (self.point(half), direction(self.between(0.0, 360.0)));
        let (x, y) = (self.between(50.0, 900.0), self.between(5.0, 300.0));
        let corners = rectangle(-x, -y, x, y).into_iter().take(3 + self.below(2) as usize);
        corners.map(|corner| centre + turn.rotate(corner)).collect()
    }

    /// A map with blocks of wall and, if asked, of costly ground.
    fn map(&mut self, half: f32, blocks: u32, with_costs: bool) -> MapDef {
        let mut map = field(half, [50.0, 100.0, 200.0][self.below(3) as usize]);
        for _ in 0..blocks {
            let (low, size) = (self.point(half), self.point(700.0).abs());
            paint(&mut map, low, low + size, if with_costs { self.below(4) as u8 * 3 } else { 0 });
        }
        map
    }
}

fn rectangle(x0: f32, y0: f32, x1: f32, y1: f32) -> Vec<Vec2> {
    vec![vec2(x0, y0), vec2(x1, y0), vec2(x1, y1), vec2(x0, y1)]
}

/// An open map centred on the origin.
fn field(half: f32, cell_size: f32) -> MapDef {
    let side = (2.0 * half / cell_size) as u32;
    let costs = vec![1; (side * side) as usize];
    MapDef { origin: Vec2::splat(-half), cell_size, size: [side; 2], costs, ..MapDef::default() }
}

fn paint(map: &mut MapDef, low: Vec2, high: Vec2, cost: u8) {
    let [first, end] = [low, high].map(|at| ((at - map.origin) / map.cell_size).as_uvec2().min(map.size.into()));
    for y in first.y..end.y {
        (first.x..end.x).for_each(|x| map.costs[(y * map.size[0] + x) as usize] = cost);
    }
}
