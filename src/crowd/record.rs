//! What the crowd is told about an agent for one tick.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use glam::Vec2;

use super::simd::{Bits, Floats, Vectors};
use crate::base::math::{ROUNDER, min};

/// Bits of [`Disc::tag`]. The lowest nine hold the team.
pub mod tag {
    pub const TEAM: u32 = 0x1ff;
    /// It has attitudes of its own, so its team does not tell whom it blocks.
    pub const PERSONAL: u32 = 1 << 9;
    /// It was moved or placed since the last step began.
    pub const STIRRED: u32 = 1 << 10;
    /// It walks, and avoids others.
    pub const WALKING: u32 = 1 << 11;
    /// Nobody can push it.
    pub const FIXED: u32 = 1 << 12;
    /// It steps out of the way of allies under orders.
    pub const YIELDING: u32 = 1 << 13;
    /// Walls stop it. Once the room to them is measured, only those keep this who can reach one within the tick.
    pub const NEAR_WALL: u32 = 1 << 14;
    /// It walks within a few bodies of a wall.
    pub const CONFINED: u32 = 1 << 15;
    /// Its layers and its mask may keep it from meeting somebody, or somebody from meeting it.
    pub const SELECTIVE: u32 = 1 << 16;
    /// It needs its contacts even if all around it stand still.
    pub const FEELS: u32 = 1 << 17;
    /// Two bits. One that stands steps aside for a friend who walks with a lower number here.
    pub const DEFERENCE: u32 = 3 << DEFERENCE_SHIFT;
    pub const DEFERENCE_SHIFT: u32 = 18;
    /// It runs at enemies instead of avoiding them, and shoves those who are not fixed.
    pub const CHARGING: u32 = 1 << 20;
    /// Agents without any of these stay as they are, unless somebody near has one.
    pub const LIVELY: u32 = WALKING | STIRRED | FEELS;
    /// The team and all of the above.
    pub const FLAGS: u32 = (1 << WAY_SHIFT) - 1;
    /// The bits from here up hold a walker's way left, in units of `WAY_UNIT` cm, wrapped.
    pub const WAY_SHIFT: u32 = 21;
    pub const WAY_UNIT: f32 = 4.0;

    /// The bits for a way left, in cm.
    #[inline(always)]
    pub fn way(left: f32) -> u32 {
        (left * (1.0 / WAY_UNIT) + crate::base::math::ROUNDER).to_bits() << WAY_SHIFT
    }
}

/// One cache line, so that bringing it into the order of the grid takes one fetch.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Record {
    pub disc: Disc,
    pub intent: Intent,
}

/// What neighbours know of an agent.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// How readily it gives way. Of an overlap, each takes its part of the two agents' sum. Above zero.
    pub give: f32,
    pub tag: u32,
    pub ellipse: Ellipse,
}

/// What only the agent itself knows.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Intent {
    /// From the agent to the point that it walks to. If it does not walk, the direction to face, or zero.
    pub to_target: Vec2,
    /// The speed that it wants.
    pub speed: f32,
    /// How far past the target it must be at rest; negative to stop short.
    pub run_out: f32,
    pub facing: Vec2,
    /// The farthest that it moves in a tick, pushes included.
    pub max_step: f32,
    /// Its kind, which picks its [`Gait`], and the fields of [`manner`].
    pub manner: u32,
}

/// Bits of [`Intent::manner`].
pub mod manner {
    pub const KIND: u32 = (1 << 21) - 1;
    /// On its last tick it was in touch with several others.
    pub const HEMMED_IN: u32 = 1 << 21;
    /// It [holds](crate::crowd::coasting) its velocity between two turns.
    pub const HOLDS: u32 = 1 << 23;
    /// It slides with a pack, and so brakes gently.
    pub const SLIDES: u32 = 1 << 22;
    /// The highest byte holds how much it leans to the right, to join a lane.
    pub const LEAN_SHIFT: u32 = 24;
}

/// What all agents of one kind have in common, for one tick.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Gait {
    /// The most speed that it gains and loses.
    pub speed_up: f32,
    pub slow_down: f32,
    /// The cosine and sine of its greatest turn.
    pub turn: Vec2,
    /// The radius of the circle around its avoidance ellipse.
    pub extent: f32,
    /// The gap within which it wants to know its neighbours while it walks.
    pub look: f32,
    /// The speed below which it may [coast](super::coasting), or 0.
    pub coasting_speed: f32,
    pub spare: f32,
}

/// Whom an agent meets.
#[derive(Clone, Copy)]
pub struct Rules {
    pub layers: u16,
    pub mask: u16,
    /// The span of heights above the ground that it takes up.
    pub heights: [f32; 2],
}

/// An avoidance ellipse in four bytes: its two half axes, in radii, and its facing. Zero is the agent's own circle.
#[derive(Clone, Copy, Default, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Ellipse(u32);

/// An axis is the top five bits of a float's fraction and the lowest three of its exponent: 1 to 252, within 2%.
const AXIS_SHIFT: u32 = 18;
const LONGEST_AXIS: f32 = 252.0;
const FACING_UNIT: f32 = 127.0;

impl Ellipse {
    /// Half axes along and across the facing, each of at least `radius`.
    pub fn new(axes: Vec2, radius: f32) -> Self {
        let byte = |axis: f32| {
            (min(axis / radius, LONGEST_AXIS).to_bits() - 1f32.to_bits() + (1 << (AXIS_SHIFT - 1))) >> AXIS_SHIFT
        };
        Self(byte(axes.y) << 8 | byte(axes.x))
    }

    #[inline(always)]
    pub fn turned_to(self, facing: Vec2) -> Self {
        let byte = |part: f32| (part * FACING_UNIT + ROUNDER).to_bits() & 0xff;
        Self(if self.0 == 0 { 0 } else { byte(facing.y) << 24 | byte(facing.x) << 16 | self.0 })
    }

    /// How far the ellipses of agents of `radius` reach along `way`, times the length of that.
    #[inline(always)]
    pub(super) fn reach<S: Simd>(bits: Bits<S>, radius: Floats<S>, way: Vectors<S>) -> Floats<S> {
        let facing =
            Vectors::<S> { x: ((bits << 8).cast_signed() >> 24).to_float(), y: (bits.cast_signed() >> 24).to_float() };
        let along = Floats::from_bits(((bits & 0xff) << AXIS_SHIFT) + 1f32.to_bits());
        let across = Floats::from_bits(((bits >> 8 & 0xff) << AXIS_SHIFT) + 1f32.to_bits());
        let stretched = Vectors { x: facing.dot(way) * along, y: facing.cross(way) * across };
        let squared = stretched.length_squared() * (1.0 / (FACING_UNIT * FACING_UNIT));
        // A circle has no facing, and so gets the way's own length here.
        squared.max(way.length_squared()).sqrt() * radius
    }
}
