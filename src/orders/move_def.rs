//! The settings of a move order.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_direction, check_range};
use crate::base::limits::MAX_COORDINATE;

/// How a move order is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MoveDef {
    /// The agent has arrived within this distance of its goal, in cm. Less than 1 means 1. Default 100.
    pub acceptance_radius: f32,
    /// The direction to face at the end, which the agent's post remembers. The default, zero, is none.
    pub facing: Vec2,
    /// Adds a waypoint after the present move, instead of replacing it. Default false.
    pub queue: bool,
    /// Slows the quicker agents so that the group arrives together. Default false.
    pub match_speed: bool,
    /// Seconds without a way through after which the move ends as stuck; 0 is never. Default 10.
    pub stuck_time: f32,
    /// Makes it an attack-move: the agent chases the hostiles that it senses, and then goes on. Default false.
    pub attack: bool,
    /// The move never ends as unreachable or stuck: the agent waits, and goes on when a way opens. Default false.
    #[serde(default)]
    pub persist: bool,
}

impl Default for MoveDef {
    fn default() -> Self {
        Self {
            acceptance_radius: 100.0,
            facing: Vec2::ZERO,
            queue: false,
            match_speed: false,
            stuck_time: 10.0,
            attack: false,
            persist: false,
        }
    }
}

impl MoveDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("acceptance_radius", self.acceptance_radius, 0.0, MAX_COORDINATE)?;
        check_range("stuck_time", self.stuck_time, 0.0, 1e6)?;
        if self.facing != Vec2::ZERO {
            check_direction("facing", self.facing)?;
        }
        Ok(())
    }
}
