//! The settings of return to goal.

use super::declare::settings;
use super::types::Group;
use crate::base::error::Result;
use crate::base::math::max;

settings! {
    /// How an idle agent walks back to its post after a shove.
    #[derive(Copy)]
    pub struct ReturnDef {
        /// Whether it walks back. If not, an idle agent's goal follows its position.
        enable: bool = false;
        /// The walk stops within this distance of the post.
        acceptance_radius: f32 = 100.0, unit "cm", range 0.0..=1e9;
        /// A return starts only beyond this distance. 0 means 2.5 times `acceptance_radius`.
        retrigger_radius: f32 = 0.0, unit "cm", range 0.0..=1e9;
        /// The least and most time to stay beyond the retrigger line first.
        init_delay: [f32; 2] = [0.0; 2], unit "s", range 0.0..=1e9;
        /// Scales the speed while returning.
        move_speed_mult: f32 = 1.0, range 0.0..=1e9;
        /// The time for one attempt, with its delay and its waiting. 0 is no limit.
        timeout: f32 = 0.0, unit "s", range 0.0..=1e9;
        /// Whether a timeout turns `enable` off.
        disable_on_timeout: bool = false;
        /// The time after a success in which a new attempt inherits the time already spent.
        oscillation_window: f32 = 0.0, unit "s", range 0.0..=1e9;
        /// Whether an occupied goal holds or pauses the walk.
        check_goal_space: bool = false;
        /// The time between probes of a far goal; 0 is every tick.
        space_query_interval: f32 = 1.0, unit "s", range 0.0..=1e9;
        /// Scales the agent's own size in a probe; 0 is a point.
        space_probe_mult: f32 = 1.0, range 0.0..=10.0;
        /// For a near goal, points within this distance of it are tried too.
        space_probe_tolerance: f32 = 100.0, unit "cm", range 0.0..=1e9;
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
        self.check_as("return")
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
