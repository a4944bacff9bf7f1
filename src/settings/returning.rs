//! The settings of return to goal.

use serde::{Deserialize, Serialize};

use crate::base::error::{Result, check_range};
use crate::base::math::max;

/// How an idle agent walks back to its post after a shove. No value may be negative.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReturnDef {
    /// When off, as by default, an idle agent's goal follows its position.
    pub enable: bool,
    /// The walk stops within this distance of the post, in cm. Default 100.
    pub acceptance_radius: f32,
    /// A return starts only beyond this distance, in cm. The default 0 means 2.5 times `acceptance_radius`.
    pub retrigger_radius: f32,
    /// The least and most seconds to stay beyond the retrigger line first. Default 0 and 0.
    pub init_delay: [f32; 2],
    /// Scales the speed while returning. Default 1.
    pub move_speed_mult: f32,
    /// Seconds for one attempt, with its delay and its waiting. The default 0 is no limit.
    pub timeout: f32,
    /// Whether a timeout turns `enable` off. Default false.
    pub disable_on_timeout: bool,
    /// Seconds after a success in which a new attempt inherits the time already spent. Default 0.
    pub oscillation_window: f32,
    /// Whether an occupied goal holds or pauses the walk. Default false.
    pub check_goal_space: bool,
    /// Seconds between probes of a far goal; 0 is every tick. Default 1.
    pub space_query_interval: f32,
    /// Scales the agent's own size in a probe, 0 (a point) to 10. Default 1.
    pub space_probe_mult: f32,
    /// For a near goal, points within this many cm of it are tried too. Default 100.
    pub space_probe_tolerance: f32,
}

impl Default for ReturnDef {
    fn default() -> Self {
        Self {
            enable: false,
            acceptance_radius: 100.0,
            retrigger_radius: 0.0,
            init_delay: [0.0; 2],
            move_speed_mult: 1.0,
            timeout: 0.0,
            disable_on_timeout: false,
            oscillation_window: 0.0,
            check_goal_space: false,
            space_query_interval: 1.0,
            space_probe_mult: 1.0,
            space_probe_tolerance: 100.0,
        }
    }
}

impl ReturnDef {
    /// The distance beyond which a return starts, with the default and the floor applied.
    pub fn resolved_retrigger_radius(&self) -> f32 {
        let asked = if self.retrigger_radius > 0.0 { self.retrigger_radius } else { 2.5 * self.acceptance_radius };
        max(asked, self.acceptance_radius)
    }

    /// Refuses values that are negative or not finite.
    pub fn validate(&self) -> Result<()> {
        [
            ("return.acceptance_radius", self.acceptance_radius),
            ("return.retrigger_radius", self.retrigger_radius),
            ("return.init_delay's minimum", self.init_delay[0]),
            ("return.init_delay's maximum", self.init_delay[1]),
            ("return.move_speed_mult", self.move_speed_mult),
            ("return.timeout", self.timeout),
            ("return.oscillation_window", self.oscillation_window),
            ("return.space_query_interval", self.space_query_interval),
            ("return.space_probe_tolerance", self.space_probe_tolerance),
        ]
        .into_iter()
        .try_for_each(|(name, value)| check_range(name, value, 0.0, 1e9))?;
        check_range("return.space_probe_mult", self.space_probe_mult, 0.0, 10.0)
    }

    /// The ways in which these settings defeat themselves.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = &'static str> {
        let checks = self.enable && self.check_goal_space;
        [
            (
                self.enable && self.resolved_retrigger_radius() <= self.acceptance_radius,
                "return.retrigger_radius leaves no dead band beyond acceptance_radius, so agents will twitch",
            ),
            (
                checks && self.space_probe_tolerance > self.acceptance_radius,
                "return.space_probe_tolerance is above acceptance_radius, so agents head for room that does not count",
            ),
            (
                checks && self.timeout == 0.0,
                "return.check_goal_space is on without a timeout, so agents may wait for ever",
            ),
        ]
        .into_iter()
        .filter_map(|(applies, message)| applies.then_some(message))
    }
}
