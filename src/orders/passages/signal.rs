//! Whose turn it is at a passage. It works as the lights at road works do.

use serde::{Deserialize, Serialize};

use crate::base::clock::Clock;

/// Seconds that a turn lasts while others wait, and what each cm of the passage adds, since emptying it is lost time.
const TURN_TIME: f32 = 12.0;
const TURN_TIME_PER_CM: f32 = 0.01;
/// Seconds without movement after which the other side may try.
pub const STALL_TIME: f32 = 4.0;
/// Seconds for which a signal outlasts its last use, so that stragglers do not have to meet head-on first.
const LINGER_TIME: f32 = 10.0;

/// Those who come to a passage from one side.
#[derive(Clone, Copy, Default)]
pub struct Queue {
    /// How many are before the passage, and in it.
    pub outside: u32,
    pub inside: u32,
    /// The sum of the squared radii of those before it.
    pub area: f32,
    /// Whether any of those before it, and of those in it, has got on within [`STALL_TIME`].
    pub is_approaching: bool,
    pub is_crossing: bool,
}

impl Queue {
    fn is_empty(&self) -> bool {
        self.outside + self.inside == 0
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Signal {
    /// The side whose turn it is.
    pub green: u8,
    /// Its turn is over, and those in the passage are leaving it.
    pub is_closing: bool,
    /// Since when the other side has waited.
    pub turn_tick: u32,
    /// When anybody last waited, for a turn or behind a blocked head.
    pub contested_tick: u32,
}

impl Signal {
    pub fn new(green: u8, tick: u32) -> Self {
        Self { green, is_closing: false, turn_tick: tick, contested_tick: tick }
    }

    /// Follows the traffic at a passage of this `length`, in which nobody has advanced since `progress_tick`.
    pub fn advance(&mut self, queues: &[Queue; 2], length: f32, progress_tick: u32, clock: Clock) {
        let (green, red) = (&queues[usize::from(self.green)], &queues[usize::from(1 - self.green)]);
        if !red.is_empty() || (!green.is_empty() && clock.since(progress_tick) > 2 * clock.rate) {
            self.contested_tick = clock.tick;
        }
        if red.is_empty() {
            self.is_closing = false;
            self.turn_tick = clock.tick;
            return;
        }
        let elapsed = clock.seconds(clock.since(self.turn_tick));
        let is_clear = green.inside == 0 && (self.is_closing || green.outside == 0);
        let is_moving = green.is_crossing || red.is_crossing || (green.inside == 0 && green.is_approaching);
        if is_clear || (elapsed > STALL_TIME && !is_moving) {
            *self = Self::new(1 - self.green, clock.tick);
        } else if elapsed > TURN_TIME + TURN_TIME_PER_CM * length {
            self.is_closing = true;
        }
    }

    pub fn is_unused(&self, clock: Clock) -> bool {
        clock.since(self.contested_tick) > clock.ticks(LINGER_TIME)
    }
}
