//! The settings of a patrol.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::limits::MAX_COORDINATE;

/// How a patrol is walked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PatrolDef {
    /// Without waypoints, it walks to random points within this many cm of its post. Default 1,000.
    pub radius: f32,
    /// The least and most seconds that it stays at each point. A lower most means the least. Default 0 and 0.
    pub pause: [f32; 2],
    /// Scales its speed, 0 to 100. Default 1.
    pub speed_mult: f32,
    /// It has reached a point within this many cm. Less than 1 means 1. Default 50.
    pub acceptance_radius: f32,
    /// Turns round at the last waypoint, instead of going on to the first. Default false.
    pub back_and_forth: bool,
    /// Whether it chases the hostiles that it senses. Default true.
    pub attack: bool,
}

impl Default for PatrolDef {
    fn default() -> Self {
        Self {
            radius: 1000.0,
            pause: [0.0; 2],
            speed_mult: 1.0,
            acceptance_radius: 50.0,
            back_and_forth: false,
            attack: true,
        }
    }
}

impl PatrolDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("radius", self.radius, 0.0, MAX_COORDINATE)?;
        check_range("pause's minimum", self.pause[0], 0.0, 1e6)?;
        check_range("pause's maximum", self.pause[1], 0.0, 1e6)?;
        check_range("speed_mult", self.speed_mult, 0.0, 100.0)?;
        check_range("acceptance_radius", self.acceptance_radius, 0.0, MAX_COORDINATE)
    }
}
