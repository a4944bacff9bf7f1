//! When ticks should start to wait for a joining guest.

/// A guest reports once for each tick. Reports arrive in bursts, so only the best of so many says how it is doing.
const REPORTS_IN_A_ROUND: u32 = 16;
/// One round without a gain may be a hiccup of the network.
const ROUNDS_OF_PATIENCE: u32 = 2;

/// Follows the lag of a joining guest: the ticks between its report and the host's world when that report arrives.
#[derive(Clone, Default)]
pub struct CatchUp {
    reports: u32,
    least_lag: Option<u32>,
    least_lag_of_last_round: Option<u32>,
    rounds_without_gain: u32,
}

impl CatchUp {
    /// Takes a report, and tells whether the guest should join now.
    ///
    /// Within the input delay, nobody will have to wait for it. A guest that does not gain on the match would never get
    /// there, because its game runs no extra ticks or its round trip is longer than the delay. It joins as it is.
    pub fn is_over(&mut self, lag: u32, input_delay: u32) -> bool {
        self.least_lag = Some(self.least_lag.map_or(lag, |least| least.min(lag)));
        self.reports += 1;
        if self.reports == REPORTS_IN_A_ROUND {
            self.end_round();
        }
        lag <= input_delay || self.rounds_without_gain >= ROUNDS_OF_PATIENCE
    }

    fn end_round(&mut self) {
        let has_gained = self.least_lag_of_last_round.is_none() || self.least_lag < self.least_lag_of_last_round;
        self.rounds_without_gain = if has_gained { 0 } else { self.rounds_without_gain.saturating_add(1) };
        self.least_lag_of_last_round = self.least_lag.take();
        self.reports = 0;
    }
}
