//! The settings of the fog.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::limits::MIN_FOG_CELL;

/// How a world's fog works.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FogDef {
    /// The side of a cell in cm, 50 to 10,000. Cell (0, 0) has its least corner at the origin. Default 200.
    pub cell_size: f32,
    /// Seconds from one update to the next, 0 (every tick) to 60. A change shows within two. Default 0.4.
    pub interval: f32,
    /// Whether walls, obstacles and buildings hide what is behind them, unless they are see-through. Default true.
    pub walls_hide: bool,
    /// Whether hills and cliffs do. Default true.
    pub heights_hide: bool,
    /// A cell is seen if a point this many cm above its centre is, 0 to 10,000. Default 80.
    pub target_height: f32,
    /// Agents take and keep only targets that their team sees. Default false.
    pub limits_targets: bool,
}

impl Default for FogDef {
    fn default() -> Self {
        Self {
            cell_size: 200.0,
            interval: 0.4,
            walls_hide: true,
            heights_hide: true,
            target_height: 80.0,
            limits_targets: false,
        }
    }
}

impl FogDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        check_range("cell_size", self.cell_size, MIN_FOG_CELL, 10_000.0)?;
        check_range("interval", self.interval, 0.0, 60.0)?;
        check_range("target_height", self.target_height, 0.0, 10_000.0)
    }

    #[inline]
    pub(super) fn cell_at(&self, point: Vec2) -> IVec2 {
        let scaled = point / self.cell_size;
        IVec2::new(floor(scaled.x), floor(scaled.y))
    }

    #[inline]
    pub(super) fn center_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.cell_size
    }
}

/// Rounds down without a call, which `f32::floor` is on the baseline CPU.
#[inline(always)]
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}
