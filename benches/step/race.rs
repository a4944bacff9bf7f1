//! One crowd, played and judged alike for each library.

use std::ops::Range;

use phalanx::{Vec2, World};

use crate::crowds::{Crowd, Quality};
use crate::timing::{Footprint, Tick, Timing};

const SAMPLE_PERIOD: u32 = 5;

pub trait Contestant {
    fn advance(&mut self) -> Tick;
    /// In the order of the starts.
    fn positions(&self) -> Vec<Vec2>;
    fn footprint(&self) -> Option<Footprint> {
        None
    }
}

impl Contestant for World {
    fn advance(&mut self) -> Tick {
        Tick::of(self, |world| drop(world.drain_events(usize::MAX)))
    }

    fn positions(&self) -> Vec<Vec2> {
        self.agent_ids().map(|id| self.agent(id).expect("the id is live").position.truncate()).collect()
    }

    fn footprint(&self) -> Option<Footprint> {
        Some(Footprint::of(self))
    }
}

/// Times a crowd, and plays it to its end if that should take at most `patience` seconds more.
///
/// Gives the timing, and the arrivals and the overlap as text.
pub fn race(crowd: &Crowd, mut contestant: impl Contestant, patience: f64) -> (Timing, String) {
    let mut quality = Quality::new(crowd);
    let mut play = |contestant: &mut dyn Contestant, ticks: Range<u32>| -> Vec<Tick> {
        let advance = |tick: u32| {
            if tick.is_multiple_of(SAMPLE_PERIOD) {
                quality.sample(crowd, &contestant.positions());
            }
            contestant.advance()
        };
        ticks.map(advance).collect()
    };
    let timing = Timing { ticks: play(&mut contestant, 0..crowd.timed), footprint: contestant.footprint() };

    let rest = crowd.timed..crowd.ticks;
    let arrivals = if rest.is_empty() {
        String::new()
    } else if timing.mean() / 1e3 * rest.len() as f64 <= patience {
        play(&mut contestant, rest);
        format!(", {:.1}% arrived", 100.0 * quality.arrived_share())
    } else {
        format!(", stopped at tick {} of {}", rest.start, rest.end)
    };
    (timing, format!("{arrivals}, worst overlap {:.0}%", 100.0 * quality.worst_overlap))
}
