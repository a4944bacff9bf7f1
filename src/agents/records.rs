//! The records that each agent has. They have no padding, so their bytes can be hashed as they lie.
//!
//! `saved.rs` lists their fields for snapshots.

use bytemuck::NoUninit;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Activity;
use crate::teams::Team;

/// Bits of [`Motion::flags`].
pub mod flag {
    /// The slot holds an agent.
    pub const ALIVE: u16 = 1;
    /// It was moved or placed since the last step began.
    pub const STIRRED: u16 = 1 << 10;
    /// It heads for its goal.
    pub const WALKING: u16 = 1 << 2;
    /// It was spawned or teleported since the last step.
    pub const JUMPED: u16 = 1 << 3;
    /// It was spawned or teleported just before the last step.
    pub const JUMPED_BEFORE: u16 = 1 << 4;
    /// More waypoints follow its goal.
    pub const QUEUED: u16 = 1 << 5;
    /// It arrived on a goal of its own, and steps back onto it if its group pushes it off.
    pub const SETTLING: u16 = 1 << 6;
    /// Its move ended in a pack, and its post follows it while the rest of the group comes in.
    pub const PACKING: u16 = 1 << 7;
    /// Its post follows it until it has braked.
    pub const COASTING: u16 = 1 << 8;
    /// Its move ended at its goal or in the pack around it, so others of the order may end theirs against it.
    pub const LANDED: u16 = 1 << 1;
    /// It has attitudes of its own.
    pub const PERSONAL: u16 = 1 << 9;
    /// It arrived alone on a goal of its own, which stays its post while it brakes.
    pub const BRAKING: u16 = 1 << 11;
    /// Its facing changed in the last step.
    pub const TURNED: u16 = 1 << 14;
    /// Its walk is far from its end, so its progress is not looked at on every tick.
    pub const CRUISING: u16 = 1 << 15;
    /// What keeps an agent awake for another step.
    pub const RESTLESS: u16 = STIRRED | JUMPED_BEFORE | TURNED;
    /// What the end of a move leaves behind.
    pub const AFTER_MOVE: u16 = SETTLING | PACKING | COASTING | BRAKING | LANDED;
}

/// What every step reads: one cache line.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize, Deserialize)]
#[repr(C, align(64))]
pub struct Motion {
    pub position: Vec2,
    /// The velocity that it carries into the next tick. An idle agent takes none from a push, unless it is in a pack.
    pub velocity: Vec2,
    pub previous: Vec2,
    pub facing: Vec2,
    pub z: f32,
    pub previous_z: f32,
    /// Scales its speed.
    pub pace: f32,
    /// How far past its goal it must be at rest; negative to stop short.
    pub run_out: f32,
    pub profile: u32,
    pub team: Team,
    pub flags: u16,
    pub activity: Activity,
    /// How much it leans to the right, to join a lane.
    pub lean: i8,
    /// The ticks that are left of its glide. It means nothing unless the agent is gliding or noticed.
    pub glide: u8,
    /// How far it turns on the last of them.
    pub spin: i8,
    /// How often it has pressed on a pack with no progress.
    pub presses: u8,
    /// How often pushes on it have reversed while it was at rest.
    pub strain: u8,
    /// The direction of the last push.
    pub last_push: [i8; 2],
}

impl Motion {
    #[inline(always)]
    pub fn has(&self, flags: u16) -> bool {
        self.flags & flags != 0
    }

    #[inline(always)]
    pub fn set(&mut self, flags: u16, on: bool) {
        self.flags = if on { self.flags | flags } else { self.flags & !flags };
    }
}

/// [`Task::order`] of an agent that has none.
pub const NO_ORDER: u32 = u32::MAX;

/// What an agent is after, and how it is getting on.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Task {
    /// Where it walks to, its post while it is idle, or where the host drives it.
    pub goal: Vec2,
    /// The goal as its order gave it, by which a repeat is known.
    pub asked: Vec2,
    /// The direction that it faces at rest, or zero.
    pub post_facing: Vec2,
    /// Its present or last order.
    pub order: u32,
    /// The way left when it last made progress.
    pub best_way: f32,
    /// The way left after the last step. For a host-driven agent, the way up in the next.
    pub way: f32,
    /// When it, or the queue that it waits in, last made progress. For a dying agent, when it goes.
    pub progress_tick: u32,
}

/// What steps rarely read.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Identity {
    pub user: u64,
    /// The state of its random stream.
    pub random: [u8; 16],
}
