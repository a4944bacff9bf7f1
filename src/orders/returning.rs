//! The state machine of return to goal. It is pure: it sees only what [`Surroundings`] tells it.

use bytemuck::NoUninit;
use serde::{Deserialize, Serialize};

use super::{ReturnPhase, ReturnState};
use crate::base::clock::Clock;
use crate::base::math::max;
use crate::serial::record;
use crate::settings::ReturnDef;

/// Smaller radii count as this, in cm, or rounding could keep a walk from ever ending.
const LEAST_RADIUS: f32 = 1.0;

/// What an idle agent knows of its post.
pub trait Surroundings {
    fn distance(&self) -> f32;
    /// Whether the post lies within the agent's neighbour range.
    fn is_near(&self) -> bool;
    /// Whether the walk has come as near as walls allow, and that is not near enough.
    fn is_cut_off(&self) -> bool;
    /// Whether there is no room at the post, nor within `tolerance` of it.
    fn is_occupied(&mut self, tolerance: f32) -> bool;
    /// A number from the agent's own random stream.
    fn draw(&mut self, low: f32, high: f32) -> f32;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    Started,
    Finished,
    Failed,
    /// The post moves to the agent.
    Reanchored,
}

/// Times are in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Return {
    timer: u32,
    delay: u32,
    cooldown: u32,
    /// The window runs down under orders and in sleep too, so it is kept as the tick on which it shuts.
    window_end: u32,
    stored: u32,
    phase: ReturnPhase,
    blocked: bool,
    near_goal: bool,
    just_finished: bool,
    reanchor_pending: bool,
    spare: [u8; 3],
}

record!(Return {
    timer, delay, cooldown, window_end, stored, phase, blocked, near_goal, just_finished, reanchor_pending; spare
});
record!(enum ReturnPhase);

impl Return {
    /// One tick of an idle agent that has return enabled.
    pub fn advance(&mut self, def: &ReturnDef, clock: Clock, around: &mut impl Surroundings) -> Option<Transition> {
        self.just_finished = false;
        self.cooldown = self.cooldown.saturating_sub(1);
        match self.phase {
            ReturnPhase::Walking => self.walk(def, clock, around),
            _ if around.distance() > max(def.resolved_retrigger_radius(), LEAST_RADIUS) => {
                self.wait(def, clock, around)
            }
            _ => {
                self.end_spell();
                None
            }
        }
    }

    fn wait(&mut self, def: &ReturnDef, clock: Clock, around: &mut impl Surroundings) -> Option<Transition> {
        if self.phase == ReturnPhase::Resting {
            let [least, most] = def.init_delay;
            self.delay = clock.ticks(around.draw(least, max(most, least)));
            self.phase = ReturnPhase::Waiting;
        } else {
            self.timer = self.timer.saturating_add(1);
        }
        if !self.reanchor_pending && self.is_out_of_time(def, clock) {
            return Some(self.fail());
        }
        if self.timer < self.delay {
            return None;
        }
        if self.reanchor_pending {
            self.reset();
            return Some(Transition::Reanchored);
        }
        self.probe(def, clock, around);
        (!self.blocked).then(|| self.trigger(clock))
    }

    fn trigger(&mut self, clock: Clock) -> Transition {
        if clock.tick < self.window_end {
            self.timer = self.timer.saturating_add(self.stored);
        } else {
            self.window_end = 0;
            self.stored = 0;
        }
        self.phase = ReturnPhase::Walking;
        Transition::Started
    }

    fn walk(&mut self, def: &ReturnDef, clock: Clock, around: &mut impl Surroundings) -> Option<Transition> {
        self.timer = self.timer.saturating_add(1);
        if around.distance() <= max(def.acceptance_radius, LEAST_RADIUS) {
            let window_end = clock.tick.saturating_add(clock.ticks(def.oscillation_window));
            *self = Self { window_end, stored: self.timer, just_finished: true, ..Self::default() };
            return Some(Transition::Finished);
        }
        // Without a timeout it waits at the wall until a way opens.
        if self.is_out_of_time(def, clock) || (def.timeout > 0.0 && around.is_cut_off()) {
            return Some(self.fail());
        }
        self.probe(def, clock, around);
        None
    }

    fn probe(&mut self, def: &ReturnDef, clock: Clock, around: &mut impl Surroundings) {
        self.near_goal = def.check_goal_space && around.is_near();
        if !def.check_goal_space {
            self.blocked = false;
        } else if self.near_goal {
            self.blocked = around.is_occupied(def.space_probe_tolerance);
        } else if self.cooldown == 0 {
            self.blocked = around.is_occupied(0.0);
            self.cooldown = clock.ticks(def.space_query_interval);
        }
    }

    fn is_out_of_time(&self, def: &ReturnDef, clock: Clock) -> bool {
        def.timeout > 0.0 && self.timer >= clock.ticks(def.timeout)
    }

    fn fail(&mut self) -> Transition {
        *self = Self { reanchor_pending: true, ..Self::default() };
        Transition::Failed
    }

    fn end_spell(&mut self) {
        // The next spell must not act on this one's verdict, so it probes at once.
        let Self { window_end, stored, reanchor_pending, .. } = *self;
        *self = Self { window_end, stored, reanchor_pending, ..Self::default() };
    }

    /// For a new order or a change of behaviour.
    pub fn reset(&mut self) {
        *self = Self { window_end: self.window_end, stored: self.stored, ..Self::default() };
    }

    pub fn disable(&mut self) {
        *self = Self::default();
    }

    pub fn wants_to_walk(&self) -> bool {
        self.phase == ReturnPhase::Walking && !self.blocked
    }

    /// Whether nothing will change until the agent is moved.
    pub fn is_at_rest(&self) -> bool {
        self.phase == ReturnPhase::Resting && !self.just_finished
    }

    /// The state between steps, when `clock` shows the tick that comes next.
    pub fn read(&self, def: &ReturnDef, clock: Clock) -> ReturnState {
        ReturnState {
            enabled: def.enable,
            phase: self.phase,
            retrigger_radius: def.resolved_retrigger_radius(),
            timer: clock.seconds(self.timer),
            delay: clock.seconds(self.delay),
            probe_cooldown: clock.seconds(self.cooldown),
            window: clock.seconds(self.window_end.saturating_sub(clock.tick.saturating_sub(1))),
            stored_time: clock.seconds(self.stored),
            blocked: self.blocked,
            near_goal: self.near_goal,
            just_finished: self.just_finished,
            reanchor_pending: self.reanchor_pending,
        }
    }
}

#[cfg(test)]
mod tests;
