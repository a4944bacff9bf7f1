//! A block of agents loaded into lanes, and the sorted crowd that it comes from.

use fearless_simd::prelude::*;
use glam::Vec2;

use super::Population;
use super::bands::{has_turn, looks_far};
use super::coasting::LEAST_TICK_RATE;
use super::grid::Grid;
use super::lanes::Flows;
use super::rank_set::RankSet;
use super::record::{Disc, Gait, Intent, manner, tag};
use super::shuffle::transpose;
use super::simd::{Bits, Floats, LANES, Mask, Vectors, has, lane_numbers, pick};
use crate::base::clock::Clock;
use crate::base::math::set_bits;

/// A pack that is pushed toward its goal slides there, braking with this part of its deceleration.
const PACK_DRAG: f32 = 0.1;

/// The agents of this tick in the order of the grid, padded to whole blocks. An agent's place in it is its rank.
pub struct Sorted<'a> {
    pub grid: &'a Grid,
    pub discs: &'a [Disc],
    /// Those who are [lively](tag::LIVELY).
    pub lively: RankSet<'a>,
    pub flows: &'a Flows,
    /// By kind.
    pub gaits: &'a [Gait],
    /// By team: a bit for each of the first 32 teams that it blocks.
    pub foes: &'a [u32],
    pub population: &'a dyn Population,
    pub clock: Clock,
}

impl Sorted<'_> {
    /// Stops the steps of the agents in `lanes` at walls.
    #[inline(always)]
    pub fn confine(&self, first: usize, lanes: u64, positions: &mut [Vec2; LANES]) {
        for lane in set_bits(lanes) {
            let (disc, to) = (&self.discs[first + lane], &mut positions[lane % LANES]);
            if *to != disc.position {
                *to = self.population.slide(self.grid.row(first + lane), disc, *to);
            }
        }
    }
}

/// The fields of [`Disc`], for sixteen agents.
#[derive(Clone, Copy)]
pub struct Discs<S: Simd> {
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub radius: Floats<S>,
    pub give: Floats<S>,
    pub tag: Bits<S>,
    pub ellipse: Bits<S>,
}

impl<S: Simd> Discs<S> {
    #[inline(always)]
    pub fn load(simd: S, discs: [&Disc; LANES]) -> Self {
        let [x, y, velocity_x, velocity_y, radius, give, tag, ellipse] = transpose(simd, discs);
        Self {
            position: Vectors { x, y },
            velocity: Vectors { x: velocity_x, y: velocity_y },
            radius,
            give,
            tag: tag.to_bits(),
            ellipse: ellipse.to_bits(),
        }
    }
}

/// The fields of [`Disc`], [`Intent`] and [`Gait`], for sixteen agents in a row.
pub struct Block<S: Simd> {
    pub first: usize,
    pub rank: Bits<S>,
    pub position: Vectors<S>,
    pub velocity: Vectors<S>,
    pub radius: Floats<S>,
    pub give: Floats<S>,
    pub tag: Bits<S>,
    pub ellipse: Bits<S>,
    pub to_target: Vectors<S>,
    pub speed: Floats<S>,
    pub run_out: Floats<S>,
    pub facing: Vectors<S>,
    pub max_step: Floats<S>,
    pub lean: Floats<S>,
    pub speed_up: Floats<S>,
    pub slow_down: Floats<S>,
    pub turn: Vectors<S>,
    pub extent: Floats<S>,
    pub look: Floats<S>,
    pub coasting_speed: Floats<S>,
    pub manner: Bits<S>,
    /// Its team's entry of [`Sorted::foes`].
    pub foes: Bits<S>,
    /// The lanes whose turn it is to choose a velocity, and to look for a lane to join.
    pub has_turn: Mask<S>,
    pub looks_far: Mask<S>,
}

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn load(simd: S, crowd: &Sorted, first: usize, intents: &[Intent; LANES]) -> Self {
        let discs = crowd.discs.as_chunks::<LANES>().0[first / LANES].each_ref();
        let Discs { position, velocity, radius, give, tag, ellipse } = Discs::load(simd, discs);
        let [target_x, target_y, speed, run_out, facing_x, facing_y, max_step, manner] =
            transpose(simd, intents.each_ref());
        let manner = manner.to_bits();
        let [speed_up, slow_down, cos, sin, extent, look, coasting_speed, _] =
            transpose(simd, pick(crowd.gaits, manner & manner::KIND));
        let mut foes = [0; LANES];
        for (foes, disc) in foes.iter_mut().zip(discs) {
            *foes = crowd.foes[(disc.tag & tag::TEAM) as usize];
        }
        Self {
            first,
            rank: lane_numbers(simd) + first as u32,
            position,
            velocity,
            radius,
            give,
            tag,
            ellipse,
            to_target: Vectors { x: target_x, y: target_y },
            speed,
            run_out,
            facing: Vectors { x: facing_x, y: facing_y },
            max_step,
            lean: (manner.cast_signed() >> manner::LEAN_SHIFT).to_float(),
            speed_up,
            slow_down: has(manner, manner::SLIDES).select(slow_down * PACK_DRAG, slow_down),
            turn: Vectors { x: cos, y: sin },
            extent,
            look,
            coasting_speed,
            manner,
            foes: Bits::simd_from(simd, foes),
            has_turn: has_turn(crowd.clock.tick, position.y) | Mask::splat(simd, crowd.clock.rate < LEAST_TICK_RATE),
            looks_far: looks_far(crowd.clock.tick, position.y),
        }
    }

    #[inline(always)]
    pub fn lanes_near_walls(&self) -> u64 {
        has(self.tag, tag::NEAR_WALL).to_bitmask()
    }
}
