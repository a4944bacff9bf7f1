//! A block of agents loaded into lanes, and the sorted crowd that it comes from.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::Population;
use super::beat::beats;
use super::body::{Intents, Seen, Shape, tag};
use super::grid::Grid;
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, unpack};
use super::streams::Streams;
use crate::base::clock::Clock;
use crate::base::math::set_bits;

/// The agents of this tick in the order of the grid, padded to whole blocks. An agent's place in it is its rank.
pub struct Crowded<'a> {
    pub grid: &'a Grid,
    pub seen: &'a [Seen],
    /// Empty unless somebody needs an outline.
    pub shapes: &'a [Shape],
    pub streams: &'a Streams,
    pub population: &'a dyn Population,
    pub has_infighting: bool,
    pub clock: Clock,
}

impl Crowded<'_> {
    /// Stops the steps of the agents in `lanes` at walls.
    #[inline(always)]
    pub fn confine(&self, first: usize, lanes: u64, positions: &mut [Vec2; LANES]) {
        for lane in set_bits(lanes) {
            let [motion, traits] = &self.seen[first + lane];
            let (from, radius) = (Vec2::new(motion.0[0], motion.0[1]), traits.0[0]);
            if positions[lane] != from {
                positions[lane] = self.population.slide(self.grid.index(first + lane), from, positions[lane], radius);
            }
        }
    }
}

/// The fields of [`Body`](super::Body) and [`Intent`](super::Intent), for eight agents.
pub struct Block<S: Simd> {
    pub first: usize,
    pub rank: Bits<S>,
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub radius: Floats<S>,
    pub give: Floats<S>,
    pub tag: Bits<S>,
    pub extent: Floats<S>,
    pub to_target: Vectors<S>,
    pub speed: Floats<S>,
    pub run_out: Floats<S>,
    pub speed_up: Floats<S>,
    pub slow_down: Floats<S>,
    pub max_step: Floats<S>,
    pub lean: Floats<S>,
    pub facing: Vectors<S>,
    pub turn: Vectors<S>,
    /// The lanes on beat 0.
    pub looks_far: Mask<S>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn load(simd: S, crowd: &Crowded, first: usize, intents: &Intents) -> Self {
        let seen = crowd.seen.as_chunks::<LANES>().0[first / LANES].each_ref();
        let ([x, y, velocity_x, velocity_y], [radius, give, tag, extent]) =
            (unpack(simd, seen, 0), unpack(simd, seen, 1));
        let mut rows = [x; 12];
        for (row, values) in rows.iter_mut().zip(intents) {
            *row = Floats::simd_from(simd, *values);
        }
        let [target_x, target_y, speed, run_out, speed_up, slow_down, max_step, lean, facing_x, facing_y, cos, sin] =
            rows;
        let (tag, beats): (Bits<S>, _) = (tag.bitcast(), beats(crowd.clock.tick, y));
        Self {
            looks_far: beats.simd_eq(0),
            first,
            rank: Bits::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first as u32,
            position: Vectors { x, y },
            velocity: Vectors { x: velocity_x, y: velocity_y },
            radius,
            give,
            tag,
            extent,
            to_target: Vectors { x: target_x, y: target_y },
            speed,
            run_out,
            speed_up,
            slow_down,
            max_step,
            lean,
            facing: Vectors { x: facing_x, y: facing_y },
            turn: Vectors { x: cos, y: sin },
        }
    }

    #[inline(always)]
    pub fn lanes_near_walls(&self) -> u64 {
        has(self.tag, tag::NEAR_WALL).to_bitmask()
    }
}
