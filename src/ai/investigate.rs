//! A listener that goes to where a noise was. That is a chase without a target.

use super::agenda::GLANCE_TIME;
use super::{Chaser, Decision, Stance};
use crate::agents::Activity;
use crate::locomotion::Pause;
use crate::perception::Memory;
use crate::settings::Sense;

/// It is at the noise within this many of its radii, or after so many seconds without progress.
const NEAR: f32 = 2.0;
const PATIENCE: f32 = 1.0;

impl Chaser<'_> {
    #[inline]
    pub fn investigates(&self) -> bool {
        self.mover.profile.def.targeting.investigate && self.is_mobile()
    }

    /// Whether it goes to the place of a memory, and not after its source.
    #[inline]
    pub fn would_investigate(&self, memory: &Memory) -> bool {
        memory.sense == Sense::HEARING && self.investigates()
    }

    /// Sets off for the latest noise, unless it is on its way there.
    pub fn listen(&mut self) {
        let mut memories = self.situation.perception.memories(self.row).iter();
        let noise = memories.rfind(|memory| memory.sense == Sense::HEARING && self.is_recent(memory));
        let Some(place) = noise.map(|noise| noise.position.truncate()).filter(|&at| self.may_go_to(at)) else { return };
        if self.chase.stance == Stance::Investigating && self.chase.place == place {
            return;
        }
        if self.mover.body.activity != Activity::Chasing {
            self.leave_activity();
        }
        self.chase.take(Stance::Investigating, 0);
        self.chase.place = place;
        self.mover.walk_to(place, self.mover.profile.def.chase.speed_mult, 0.0);
    }

    /// One thought on the way to the noise, or there. It stays until that is too old to draw it again.
    pub fn investigate(&mut self) {
        if self.has_strayed() {
            return;
        }
        self.look_for_trouble();
        if self.chase.has_target() {
            return;
        }
        let (walk, def, clock) = (self.mover.walk(), &self.mover.profile.def, self.situation.clock);
        let is_held_up =
            clock.since(walk.progress_tick) > clock.ticks(PATIENCE) && !self.situation.orders.takes_turns(self.row);
        let is_there = (walk.way <= NEAR * def.radius && walk.pause == Pause::None) || is_held_up;
        if walk.is_walking && is_there && !self.mover.aim(self.situation.terrain).is_pending {
            self.chase.wait_until = self.situation.after(def.chase.give_up_time + 2.0 * GLANCE_TIME);
            self.mover.halt();
        } else if !walk.is_walking && self.chase.wait_until <= clock.tick {
            self.decide(Decision::End { ignore_for: 0 });
        }
    }
}
