//! The time of each pass in the latest steps. They are kept here, since a page is not sent a frame for every step.

use std::collections::VecDeque;

use phalanx::World;

/// As many as the page's chart has bars.
const KEPT: usize = 96;

#[derive(Default)]
pub struct Timings {
    /// Every pass that has run, in the order of a step. A step leaves out those that have nothing to do.
    pub names: Vec<&'static str>,
    /// In microseconds, in the order of `names`.
    steps: VecDeque<Vec<u32>>,
    /// How many steps were ever added.
    pub count: u64,
}

impl Timings {
    pub fn add(&mut self, world: &World) {
        if self.steps.len() == KEPT {
            self.steps.pop_front();
        }
        self.steps.push_back(vec![0; self.names.len()]);
        self.count += 1;

        let mut next = 0;
        for pass in world.pass_times() {
            let column = self.names.iter().position(|&name| name == pass.name).unwrap_or_else(|| {
                self.names.insert(next, pass.name);
                self.steps.iter_mut().for_each(|step| step.insert(next, 0));
                next
            });
            let latest = self.steps.len() - 1;
            self.steps[latest][column] += pass.time.as_micros() as u32;
            next = column + 1;
        }
    }

    /// Those that are left of the steps after the first `count`.
    pub fn since(&self, count: u64) -> impl Iterator<Item = &[u32]> {
        let new = (self.count - count).min(KEPT as u64) as usize;
        self.steps.iter().skip(self.steps.len().saturating_sub(new)).map(Vec::as_slice)
    }

    pub fn clear(&mut self) {
        self.steps.clear();
    }
}
