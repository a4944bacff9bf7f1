//! How long the passes of a step take. The times are for the host alone, and never reach the state.
#![allow(clippy::disallowed_methods, reason = "these times are only reported, and never reach the state")]

use std::sync::{Mutex, PoisonError};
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

/// Is told the name of each pass as it begins, and `None` when the last pass of a step has ended.
pub type PassObserver = Box<dyn FnMut(Option<&'static str>) + Send>;

pub struct Stopwatch {
    /// The pass that runs, and when it began.
    running: Option<(&'static str, Instant)>,
    laps: Vec<PassTime>,
    /// The lock is never taken. It lets threads share a world whose observer they could not.
    pub observer: Option<Mutex<PassObserver>>,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { running: None, laps: Vec::with_capacity(24), observer: None }
    }
}

impl Stopwatch {
    pub fn clear(&mut self) {
        self.laps.clear();
    }

    /// Ends the pass that runs, and begins the one called `name`.
    pub fn begin(&mut self, name: &'static str) {
        self.switch(Some(name));
    }

    /// Ends the last pass of a step.
    pub fn stop(&mut self) {
        self.switch(None);
    }

    fn switch(&mut self, next: Option<&'static str>) {
        let now = Instant::now();
        if let Some((name, start)) = std::mem::replace(&mut self.running, next.map(|name| (name, now))) {
            self.laps.push(PassTime { name, time: now - start });
        }
        if let Some(observer) = &mut self.observer {
            observer.get_mut().unwrap_or_else(PoisonError::into_inner)(next);
        }
    }

    pub fn laps(&self) -> &[PassTime] {
        &self.laps
    }
}
