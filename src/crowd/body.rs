//! What the crowd is told about an agent for one tick.

use glam::Vec2;

use super::simd::{LANES, Quad};

/// Bits of [`Body::tag`]. The lowest nine hold the team.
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
    /// It can reach a wall within this tick.
    pub const NEAR_WALL: u32 = 1 << 14;
    /// It walks within a few bodies of a wall.
    pub const CONFINED: u32 = 1 << 15;
    /// It needs an [`Outline`](super::Outline).
    pub const SPECIAL: u32 = 1 << 17;
    /// The team and all of the above.
    pub const FLAGS: u32 = (1 << WAY_SHIFT) - 1;
    /// The bits from here up hold a walker's way left, in units of `WAY_UNIT` cm, wrapped.
    pub const WAY_SHIFT: u32 = 20;
    pub const WAY_UNIT: f32 = 4.0;

    /// The bits for a way left, in cm.
    #[inline(always)]
    pub fn way(left: f32) -> u32 {
        (left * (1.0 / WAY_UNIT) + crate::base::math::ROUNDER).to_bits() << WAY_SHIFT
    }
}

/// What neighbours know of an agent.
#[derive(Clone, Copy, Default)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
    /// How readily it gives way. Of an overlap, each takes its part of the two agents' sum. Above zero.
    pub give: f32,
    pub tag: u32,
    /// The radius of the circle around its avoidance ellipse.
    pub extent: f32,
}

/// What only the agent itself knows.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    /// From the agent to the point that it walks to. If it does not walk, the direction to face, or zero.
    pub to_target: Vec2,
    /// The speed that it wants.
    pub speed: f32,
    /// How far past the target it must be at rest; negative to stop short.
    pub run_out: f32,
    /// The most speed that it gains in a tick.
    pub speed_up: f32,
    /// The most speed that it loses in a tick.
    pub slow_down: f32,
    /// The farthest that it moves in a tick, pushes included.
    pub max_step: f32,
    /// How much it leans to the right, to join a lane, in units of `1 / FULL_LEAN`.
    pub lean: f32,
    pub facing: Vec2,
    /// The cosine and sine of its greatest turn in a tick.
    pub turn: Vec2,
}

/// What only some agents need: an ellipse, or rules on whom they meet.
#[derive(Clone, Copy)]
pub struct Outline {
    pub facing: Vec2,
    /// Half axes along and across the facing.
    pub axes: Vec2,
    pub layers: u16,
    pub mask: u16,
    /// The span of heights above the ground that it takes up.
    pub heights: [f32; 2],
}

/// A [`Body`]: position and velocity, then radius, give, tag and extent.
pub type Seen = [Quad; 2];
/// The [`Intent`]s of a block: a row for each number, in the order of the fields.
pub type Intents = [[f32; LANES]; 12];
/// An [`Outline`]: facing and axes, then layers, mask and heights.
pub type Shape = [Quad; 2];

impl Body {
    #[inline(always)]
    pub fn pack(&self) -> Seen {
        let Self { position, velocity, radius, give, tag, extent } = *self;
        [Quad([position.x, position.y, velocity.x, velocity.y]), Quad([radius, give, f32::from_bits(tag), extent])]
    }
}

impl Intent {
    #[inline(always)]
    pub fn put(&self, lane: usize, rows: &mut Intents) {
        let Self { to_target, speed, run_out, speed_up, slow_down, max_step, lean, facing, turn } = *self;
        let (Vec2 { x, y }, Vec2 { x: cos, y: sin }) = (to_target, turn);
        let values = [x, y, speed, run_out, speed_up, slow_down, max_step, lean, facing.x, facing.y, cos, sin];
        rows.iter_mut().zip(values).for_each(|(row, value)| row[lane] = value);
    }
}

impl Outline {
    #[inline(always)]
    pub fn pack(&self) -> Shape {
        let bits = |bits: u16| f32::from_bits(bits.into());
        [
            Quad([self.facing.x, self.facing.y, self.axes.x, self.axes.y]),
            Quad([bits(self.layers), bits(self.mask), self.heights[0], self.heights[1]]),
        ]
    }
}
