//! What the agents of one move order share.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::MoveDef;
use super::progress::Blockage;
use crate::base::math::max;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// With a unit facing, and `queue` off.
    pub def: MoveDef,
    /// The one goal of a group, or none if each agent has its own.
    pub shared_goal: Option<Vec2>,
    /// Agents whose present, last or queued order this is.
    pub users: u32,
    /// Agents that still walk under it.
    pub walking: u32,
    /// The sum of the squared radii of those that have landed.
    pub landed_area: f32,
    /// The way from the goal within which they have room.
    pub pack_reach: f32,
    /// When it was last given, repeats included.
    pub given_tick: u32,
    /// When an agent last finished it.
    pub finish_tick: u32,
    /// With speed matching, the seconds that the slowest still needs.
    pub time_left: f32,
    /// The sum of the squared radii of those that wait for a way to open.
    #[serde(default)]
    pub waiting_area: f32,
    #[serde(default)]
    pub blockage: Option<Blockage>,
}

impl Order {
    /// An order that nobody has yet.
    pub fn new(def: MoveDef, shared_goal: Option<Vec2>, tick: u32) -> Self {
        Self {
            def,
            shared_goal,
            users: 0,
            walking: 0,
            landed_area: 0.0,
            pack_reach: 0.0,
            given_tick: tick,
            finish_tick: tick,
            time_left: 0.0,
            waiting_area: 0.0,
            blockage: None,
        }
    }

    /// What the hash covers of the order with this `index`.
    #[inline]
    pub fn words(&self, index: u32) -> [[u32; 10]; 2] {
        let Self {
            def,
            shared_goal,
            users,
            walking,
            landed_area,
            pack_reach,
            given_tick,
            finish_tick,
            time_left,
            waiting_area,
            blockage,
        } = *self;
        let MoveDef { acceptance_radius, facing, queue: _, match_speed, stuck_time, attack, persist } = def;
        let goal = shared_goal.unwrap_or(Vec2::MAX);
        let blockage = blockage.unwrap_or(Blockage { way: -1.0, tick: 0 });
        let floats = [
            acceptance_radius,
            facing.x,
            facing.y,
            stuck_time,
            goal.x,
            goal.y,
            landed_area,
            time_left,
            waiting_area,
            blockage.way,
        ];
        let counts = [
            index,
            match_speed.into(),
            users,
            walking,
            given_tick,
            finish_tick,
            attack.into(),
            pack_reach.to_bits(),
            persist.into(),
            blockage.tick,
        ];
        [bytemuck::cast(floats), counts]
    }

    #[inline]
    pub fn acceptance(&self) -> f32 {
        max(self.def.acceptance_radius, 1.0)
    }

    /// The seconds without progress after which its agents give up, or 0 for never.
    pub fn patience(&self) -> f32 {
        if self.def.persist { 0.0 } else { self.def.stuck_time }
    }

    /// The way left within which an agent of `radius` may land against those that already have.
    #[inline]
    pub fn pack_radius(&self, radius: f32) -> f32 {
        if self.landed_area == 0.0 { 0.0 } else { max(self.acceptance(), self.pack_reach) + 2.0 * radius }
    }
}
