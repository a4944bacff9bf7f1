//! Tests of the whole module, and what they share.

mod assignment;
mod delivery;
mod ground;
mod shapes;

use glam::{Vec2, Vec3};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::sampler::OpenGround;
use super::*;
use crate::base::error::Result;
use crate::base::id::AgentId;

const SHAPES: [Shape; 5] = [Shape::Grid, Shape::Circle, Shape::Triangle, Shape::Slots, Shape::Polyline];

struct Random(Xoshiro256PlusPlus);

impl Random {
    fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 20) as f32 / (1 << 20) as f32
    }

    fn point(&mut self, half: f32) -> Vec2 {
        Vec2::new(self.between(-half, half), self.between(-half, half))
    }

    /// Zero as often as not.
    fn maybe(&mut self, high: f32) -> f32 {
        self.below(2) as f32 * self.between(0.0, high)
    }
}

/// So many agents of each radius, scattered.
fn army(kinds: &[(usize, f32)]) -> Vec<Member> {
    let mut random = Random::new(1);
    let radii = kinds.iter().flat_map(|&(count, radius)| std::iter::repeat_n(radius, count));
    let member = |(index, radius)| Member {
        id: AgentId::new(index, 1),
        position: random.point(2000.0).extend(0.0),
        radius,
        collider_radius: radius,
        rank: 0,
        altitude: Altitude::Ground,
    };
    radii.enumerate().map(member).collect()
}

fn shaped(shape: Shape) -> FormationDef {
    FormationDef { shape, ..FormationDef::default() }
}

/// A slope, with round walls given by centre and radius.
#[derive(Default)]
struct Walls {
    walls: Vec<(Vec2, f32)>,
    traced: usize,
}

impl Walls {
    fn one(center: Vec2, radius: f32) -> Self {
        Self { walls: vec![(center, radius)], traced: 0 }
    }

    fn height(point: Vec3) -> f32 {
        0.125 * point.x
    }

    fn blocks(&self, point: Vec3, radius: f32) -> bool {
        self.walls.iter().any(|&(center, size)| center.distance(point.truncate()) < size + radius)
    }
}

impl Ground for Walls {
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()> {
        self.traced += points.len();
        for (&point, sample) in points.iter().zip(samples) {
            *sample = GroundSample::new(Self::height(point), !flying && self.blocks(point, radius));
        }
        Ok(())
    }
}

fn form_on(def: &FormationDef, members: &[Member], ground: &mut dyn Ground) -> Result<FormationResult> {
    let job = prepare(def, members.to_vec(), ground)?;
    job.validate().unwrap();
    Ok(job.solve(&|| Ok(())).unwrap())
}

fn form(def: &FormationDef, members: &[Member]) -> FormationResult {
    form_on(def, members, &mut OpenGround).unwrap()
}

/// The least room between two footprints; negative if they overlap.
fn least_gap(result: &FormationResult) -> f32 {
    let gap = |a: usize, b: usize| {
        result.goals[a].truncate().distance(result.goals[b].truncate()) - result.radii[a] - result.radii[b]
    };
    (0..result.goals.len()).flat_map(|a| (0..a).map(move |b| gap(a, b))).fold(f32::MAX, f32::min)
}

/// The distinct values along an axis, ascending and rounded, each with how many points have it.
fn rows(points: &[Vec3], axis: usize) -> Vec<(i32, usize)> {
    let mut values: Vec<_> = points.iter().map(|point| point[axis].round() as i32).collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
}
