//! Agents that escort another, their ward. A fight only suspends that.

use std::f32::consts::PI;

use bytemuck::NoUninit;
use serde::Serialize;

use super::approach::{FLEEING, Quarry};
use super::{Ai, Chaser, Decision, GuardDef, Stance};
use crate::agents::{Activity, Agents};
use crate::base::id::AgentId;
use crate::base::math::max;
use crate::events::Events;
use crate::locomotion::Movers;
use crate::orders::Orders;

/// The room that each guard gets in its rank, in radii.
const SPACING: f32 = 2.4;
/// A guard sets off when its ward is so many radii too far. If others held it up, it is content with a longer way.
const SLACK: f32 = 2.0;
const SLACK_IN_A_CROWD: f32 = 10.0;
/// Seconds for which one that was held up stands.
const PAUSE: f32 = 1.0;

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C)]
pub struct Guard {
    pub ward: AgentId,
    /// The gap that this guard keeps to it.
    pub distance: f32,
    /// How far from the ward it fights, or 0.
    pub leash: f32,
    pub attacks: bool,
    #[serde(skip)]
    pub padding: [u8; 7],
}

impl Guard {
    #[inline(always)]
    pub fn has_ward(&self) -> bool {
        self.ward != AgentId::NULL
    }
}

/// Deals out distances from a ward, nearest first. A rank is half a circle, since an escort trails a ward that walks.
struct Ranks {
    distance: f32,
    depth: f32,
    /// What is left of the rank's length.
    room: f32,
    wards_radius: f32,
}

impl Ranks {
    fn new(distance: f32, wards_radius: f32) -> Self {
        Self { distance, depth: 0.0, room: PI * (wards_radius + distance), wards_radius }
    }

    fn next(&mut self, radius: f32) -> f32 {
        if self.room <= 0.0 {
            *self = Self::new(self.distance + self.depth, self.wards_radius);
        }
        self.room -= SPACING * radius;
        self.depth = max(self.depth, SPACING * radius);
        self.distance
    }
}

/// Sorts pairs of a guard's row and its ward's by ward, and then by the gap between the two.
fn sort_by_ward(pairs: &mut [(usize, usize)], agents: &Agents) {
    pairs.sort_by_cached_key(|&(row, ward)| (ward, max(agents.gap(row, ward).width, 0.0).to_bits(), row));
}

impl Ai {
    /// Orders each of `pairs` of rows to guard the other. The guards differ and take orders, and `def` is valid.
    pub fn order_guard(
        &mut self,
        pairs: &mut [(usize, usize)],
        def: &GuardDef,
        movers: &mut Movers,
        orders: &mut Orders,
        events: &mut Events,
    ) {
        sort_by_ward(pairs, movers.agents);
        for escort in pairs.chunk_by(|a, b| a.1 == b.1) {
            let mut ranks = Ranks::new(def.distance, movers.profile(escort[0].1).outer_radius());
            for &(row, ward) in escort {
                self.cancel(row, movers, events);
                orders.interrupt(row, movers, events);
                self.admit(row);
                movers.set_activity(row, Activity::Guarding);

                let radius = movers.profile(row).def.radius;
                let distance = ranks.next(radius);
                let at_rest = distance + (1.0 + SLACK) * radius + movers.profile(ward).def.radius;
                let leash = if def.leash > 0.0 { at_rest + def.leash } else { 0.0 };
                self.guards[row] =
                    Guard { ward: movers.agents.id(ward), distance, leash, attacks: def.attack, ..Guard::default() };
            }
        }
    }
}

impl Chaser<'_> {
    /// The row of the living agent that it guards.
    #[inline]
    pub fn ward(&self) -> Option<usize> {
        let guard = &self.situation.guards[self.row];
        guard.has_ward().then(|| self.situation.agents.living_row(guard.ward)).flatten()
    }

    /// One tick of a guard that is not fighting.
    pub fn escort(&mut self) {
        let Some(ward) = self.ward() else { return self.decide(Decision::Dismiss) };
        let (gap, range) = (self.situation.agents.gap(self.row, ward), self.situation.guards[self.row].distance);
        let (escape, radius) = (self.escape_speed(ward, gap.toward), self.mover.profile.def.radius);
        let is_leaving = escape > FLEEING;
        let wants_closer = match self.chase.stance {
            _ if is_leaving => gap.width > range - radius,
            _ if self.mover.walk().is_walking => gap.width > range + 0.25 * radius,
            Stance::Waiting if self.situation.clock.tick < self.chase.wait_until => false,
            Stance::Waiting => gap.width > range + SLACK_IN_A_CROWD * radius,
            _ => gap.width > range + SLACK * radius,
        };
        if wants_closer && (!self.is_held_up() || self.situation.orders.takes_turns(self.row)) {
            self.chase.start_afresh();
            self.walk_at(Quarry { row: ward, gap, range }, escape, range);
        } else if self.mover.walk().is_walking {
            if wants_closer {
                self.chase.take(Stance::Waiting, self.situation.after(PAUSE));
            }
            self.mover.halt();
        }
    }
}
