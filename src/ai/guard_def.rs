//! The settings of an order to guard or follow.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::limits::MAX_COORDINATE;

/// How agents escort another, their ward.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GuardDef {
    /// The gap that they keep to it, in cm. A large group forms further ranks beyond that. Default 200.
    pub distance: f32,
    /// Whether they take on the hostiles that they or the ward sense. If not, they only follow. Default true.
    pub attack: bool,
    /// How many cm beyond their distance they go from the ward to fight. 0 is no limit. Default 1,500.
    pub leash: f32,
}

impl Default for GuardDef {
    fn default() -> Self {
        Self { distance: 200.0, attack: true, leash: 1500.0 }
    }
}

impl GuardDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("distance", self.distance, 0.0, MAX_COORDINATE)?;
        check_range("leash", self.leash, 0.0, MAX_COORDINATE)
    }
}
