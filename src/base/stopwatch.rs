//! How long the passes of a step take. The times are for the host alone, and never reach the state.
#![allow(clippy::disallowed_methods, reason = "these times are only reported, and never reach the state")]

use std::time::{Duration, Instant};

/// The wall-clock time of one pass of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// What the pass does, such as `avoid`. The set of passes may change between releases.
    pub name: &'static str,
    /// From its start to its end, however many threads shared it.
    pub time: Duration,
}

pub struct Stopwatch {
    lap_start: Instant,
    laps: Vec<PassTime>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { lap_start: Instant::now(), laps: Vec::with_capacity(24) }
    }
}

impl Stopwatch {
    pub fn restart(&mut self) {
        self.laps.clear();
        self.lap_start = Instant::now();
    }

    /// Books the time since the last lap under `name`.
    pub fn lap(&mut self, name: &'static str) {
        let now = Instant::now();
        self.laps.push(PassTime { name, time: now - std::mem::replace(&mut self.lap_start, now) });
    }

    pub fn laps(&self) -> &[PassTime] {
        &self.laps
    }
}
