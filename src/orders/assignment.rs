//! One agent's part in an order.

use bytemuck::{CheckedBitPattern, NoUninit};
use glam::Vec2;
use serde::Serialize;

/// [`Assignment::order`] of an agent that has none.
pub const NO_ORDER: u32 = u32::MAX;

/// What an idle agent still does because of how its last walk ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
pub enum Aftermath {
    #[default]
    None,
    /// It arrived alone on a goal of its own, which stays its post while it brakes.
    Braking,
    /// It was stopped, and its post follows it until it has braked.
    Halting,
    /// It arrived on a goal of its own, and steps back onto it if its group pushes it off.
    Settling,
    /// It ended in the pack around a shared goal, and its post follows it while the rest of the group comes in.
    Packing,
    /// It stands in that pack, so others of its order may end their moves against it.
    Packed,
}

impl Aftermath {
    pub(super) fn is_in_pack(self) -> bool {
        matches!(self, Self::Packing | Self::Packed)
    }
}

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, NoUninit, Serialize)]
#[repr(C)]
pub struct Assignment {
    /// The index of its present or last order.
    pub order: u32,
    /// The goal as that gave it, by which a repeat is known.
    pub asked: Vec2,
    pub aftermath: Aftermath,
    /// More waypoints follow its goal.
    pub has_waypoints: bool,
    /// Its move waits for a chase to end, so it does not count among those who walk under the order.
    pub is_suspended: bool,
    /// It is settling, and stood back for a comrade on the last tick.
    pub is_giving_way: bool,
}

impl Default for Assignment {
    fn default() -> Self {
        Self {
            order: NO_ORDER,
            asked: Vec2::ZERO,
            aftermath: Aftermath::None,
            has_waypoints: false,
            is_suspended: false,
            is_giving_way: false,
        }
    }
}
