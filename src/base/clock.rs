//! Game time, which is counted in ticks.

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// Steps completed.
    pub tick: u32,
    /// Ticks in a second.
    pub rate: u32,
    /// Seconds in a tick.
    pub dt: f32,
}

impl Clock {
    pub fn new(rate: u32) -> Self {
        Self { tick: 0, rate, dt: 1.0 / rate as f32 }
    }

    /// The nearest number of ticks, but at least one for any time above zero.
    pub fn ticks(&self, seconds: f32) -> u32 {
        ((seconds * self.rate as f32 + 0.5) as u32).max(u32::from(seconds > 0.0))
    }

    pub fn seconds(&self, ticks: u32) -> f32 {
        ticks as f32 / self.rate as f32
    }

    /// The ticks that have passed since `tick`.
    pub fn since(&self, tick: u32) -> u32 {
        self.tick.saturating_sub(tick)
    }
}
