//! The settings of a chase.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::limits::MAX_COORDINATE;

/// How an agent chases, whether on an order, in an attack-move, on patrol or of its own accord.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ChaseDef {
    /// Whether it takes on the hostiles that it senses while it is idle or holds. Default false.
    pub enable: bool,
    /// It is in range within this gap between the two capsules, in cm. Less than 5 means 5. Default 50.
    pub range: f32,
    /// It is out of range again only when the gap is this many cm wider than that. Default 50.
    pub range_margin: f32,
    /// Scales its speed while it chases, 0 to 100. Default 1.
    pub speed_mult: f32,
    /// It gives up this many cm from its post, or from where it left its order. The default 0 is no limit.
    pub leash: f32,
    /// Seconds for which it goes after a hostile that it has lost, heard or been hit by. Default 3.
    pub give_up_time: f32,
}

impl Default for ChaseDef {
    fn default() -> Self {
        Self { enable: false, range: 50.0, range_margin: 50.0, speed_mult: 1.0, leash: 0.0, give_up_time: 3.0 }
    }
}

impl ChaseDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("chase.range", self.range, 0.0, MAX_COORDINATE)?;
        check_range("chase.range_margin", self.range_margin, 0.0, MAX_COORDINATE)?;
        check_range("chase.speed_mult", self.speed_mult, 0.0, 100.0)?;
        check_range("chase.leash", self.leash, 0.0, MAX_COORDINATE)?;
        check_range("chase.give_up_time", self.give_up_time, 0.0, 1e6)
    }
}
