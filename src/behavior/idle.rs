//! Idle agents and their posts: settling after a move, and return to goal.

use glam::Vec2;

use super::Director;
use super::returning::{Surroundings, Turn};
use super::steer::Aim;
use crate::agents::{Activity, Agents, Identity, Wake, flag};
use crate::base::math::{draw, length};
use crate::crowd::Crowd;
use crate::events::EventKind;
use crate::query::Index;
use crate::terrain::Terrain;

/// Seconds after a group's last arrival during which its members still step back onto their goals.
const SETTLE_TIME: u32 = 5;
/// Seconds without progress after which a comrade is no longer let pass.
const PASSING_TIME: u32 = 2;
/// Seconds after an arrival in a pack during which the posts of its members follow them.
const PACK_TIME: u32 = 2;
/// A post within this many of the agent's extents is near.
const NEIGHBOUR_RANGE: f32 = 10.0;

impl Director<'_> {
    pub(super) fn attend_idle(&mut self, slot: usize, crowd: &Crowd) {
        if self.agents.motions[slot].has(flag::SETTLING) && self.settle(slot, crowd) {
            return;
        }
        let is_returning = self.agents.profile(slot).def.return_to_goal.enable;
        self.drag_post(slot, is_returning);
        let is_busy = is_returning && self.advance_return(slot);
        if !is_busy && !self.agents.motions[slot].has(flag::RESTLESS) {
            self.agents.wakes[slot] = Wake::Asleep;
        }
    }

    /// Moves the post along with the agent, where it should not stay behind.
    fn drag_post(&mut self, slot: usize, is_returning: bool) {
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        let finish_tick = self.orders.slab.get(task.order).map(|order| order.finish_tick);
        if finish_tick.is_none_or(|tick| self.clock.since(tick) > PACK_TIME * self.clock.rate) {
            motion.set(flag::PACKING, false);
        }
        let is_pushed = motion.has(flag::STIRRED) && !motion.has(flag::SETTLING | flag::BRAKING);
        if motion.has(flag::PACKING | flag::COASTING) || (is_pushed && !is_returning) {
            task.goal = motion.position;
        }
        if motion.velocity == Vec2::ZERO {
            motion.set(flag::COASTING | flag::BRAKING, false);
        }
    }

    /// Keeps an agent on its own goal while its group comes in. Returns whether it is stepping back.
    fn settle(&mut self, slot: usize, crowd: &Crowd) -> bool {
        let (motion, task) = (self.agents.motions[slot], self.agents.tasks[slot]);
        let order = &self.orders.slab[task.order];
        let is_open = order.walking > 0 || self.clock.since(order.finish_tick) <= SETTLE_TIME * self.clock.rate;
        let is_on_goal = length(task.goal - motion.position) <= order.acceptance();
        if is_open && !is_on_goal && self.should_let_pass(slot, crowd) {
            self.halt(slot);
            self.agents.tasks[slot].progress_tick = self.clock.tick;
            return true;
        }
        if motion.has(flag::WALKING) {
            // The way may well clear once the rest of the group is in.
            let patience = if order.walking > 0 {
                3 * SETTLE_TIME
            } else if is_open {
                SETTLE_TIME
            } else {
                1
            };
            let gives_up = self.clock.since(task.progress_tick) > patience * self.clock.rate;
            if is_on_goal || gives_up {
                self.halt(slot);
                self.agents.motions[slot].set(flag::SETTLING, is_on_goal);
            }
            return true;
        }
        let is_comrade = |other: usize| self.agents.tasks[other].order == task.order;
        let has_let_pass = self.clock.since(task.progress_tick) <= 1;
        let is_own_doing = || has_let_pass || motion.velocity != Vec2::ZERO || crowd.contacts(slot).any(is_comrade);
        if is_open && !is_on_goal && is_own_doing() {
            self.walk_to(slot, task.goal, 1.0, 0.0);
            return true;
        }
        self.agents.motions[slot].set(flag::SETTLING, is_open && is_on_goal);
        false
    }

    /// Whether a comrade in touch is on its way to a farther goal. Pushing back at it would keep both from theirs.
    fn should_let_pass(&self, slot: usize, crowd: &Crowd) -> bool {
        let (motions, tasks) = (&self.agents.motions, &self.agents.tasks);
        let way = |slot: usize| length(tasks[slot].goal - motions[slot].position);
        let radius = |slot: usize| self.agents.profile(slot).def.radius;
        crowd.contacts(slot).any(|other| {
            let is_comrade_walking = tasks[other].order == tasks[slot].order && motions[other].has(flag::WALKING);
            is_comrade_walking
                && way(other) > way(slot) + radius(slot)
                && self.clock.since(tasks[other].progress_tick) < PASSING_TIME * self.clock.rate
                && length(tasks[other].goal - tasks[slot].goal) > radius(slot) + radius(other)
        })
    }

    /// Returns whether the return needs the next tick too.
    fn advance_return(&mut self, slot: usize) -> bool {
        let def = self.agents.profile(slot).def.return_to_goal;
        let (mut machine, mut identity) = (self.agents.returns[slot], self.agents.identities[slot]);
        let mut post =
            Post { slot, agents: self.agents, index: self.index, terrain: self.terrain, identity: &mut identity };
        let turn = machine.advance(&def, self.clock, &mut post);
        (self.agents.returns[slot], self.agents.identities[slot]) = (machine, identity);
        if let Some(turn) = turn {
            self.take_turn(slot, turn);
        }
        match (machine.wants_to_walk(), self.agents.motions[slot].has(flag::WALKING)) {
            (true, false) => {
                self.walk_to(slot, self.agents.tasks[slot].goal, def.move_speed_mult, -0.9 * def.acceptance_radius)
            }
            (false, true) => self.halt(slot),
            _ => {}
        }
        turn.is_some() || !machine.is_at_rest()
    }

    fn take_turn(&mut self, slot: usize, turn: Turn) {
        let (activity, event) = match turn {
            Turn::Started => (Activity::Returning, EventKind::ReturnStarted),
            Turn::Finished => (Activity::Idle, EventKind::ReturnFinished),
            Turn::Failed => (Activity::Idle, EventKind::ReturnFailed),
            Turn::Reanchored => return self.agents.tasks[slot].goal = self.agents.motions[slot].position,
        };
        self.agents.set_activity(slot, activity);
        self.report(slot, event);
        if turn == Turn::Failed && self.agents.profile(slot).def.return_to_goal.disable_on_timeout {
            let mut def = self.agents.def(slot);
            def.return_to_goal.enable = false;
            self.agents.set_profile(slot, &def, self.clock.dt);
            self.switch_return(slot, false);
        }
    }

    /// Follows a change of the `enable` setting. Either way, an idle agent's post is now where it stands.
    pub(super) fn switch_return(&mut self, slot: usize, enable: bool) {
        if !enable {
            self.agents.returns[slot].disable();
        }
        if matches!(self.agents.motions[slot].activity, Activity::Idle | Activity::Returning) {
            self.halt(slot);
            self.agents.set_activity(slot, Activity::Idle);
            self.agents.motions[slot].set(flag::SETTLING, false);
            self.agents.tasks[slot].goal = self.agents.motions[slot].position;
        }
    }
}

struct Post<'a> {
    slot: usize,
    agents: &'a Agents,
    index: &'a mut Index,
    terrain: &'a Terrain,
    identity: &'a mut Identity,
}

impl Post<'_> {
    fn has_room(&mut self, point: Vec2) -> bool {
        let (agents, own) = (self.agents, self.agents.profile(self.slot));
        let size = own.bounding_radius() * own.def.return_to_goal.space_probe_mult;
        !self.index.near(agents, point - size, point + size).any(|other| {
            let (motion, profile) = (&agents.motions[other], agents.profile(other));
            let is_in_the_way = other != self.slot && motion.activity != Activity::Dying && own.collides_with(profile);
            is_in_the_way && length(motion.position - point) < size + profile.bounding_radius()
        })
    }
}

impl Surroundings for Post<'_> {
    fn distance(&self) -> f32 {
        length(self.agents.tasks[self.slot].goal - self.agents.motions[self.slot].position)
    }

    fn is_near(&self) -> bool {
        self.distance() <= NEIGHBOUR_RANGE * self.agents.profile(self.slot).extent
    }

    fn is_cut_off(&self) -> bool {
        let (motion, aim) = (&self.agents.motions[self.slot], Aim::of(self.agents, self.slot, self.terrain));
        let def = &self.agents.profile(self.slot).def;
        let reach = def.radius + def.return_to_goal.acceptance_radius;
        motion.has(flag::WALKING) && aim.is_unreachable && !aim.is_pending && aim.way_from(motion.position) <= reach
    }

    fn is_occupied(&mut self, tolerance: f32) -> bool {
        const D: f32 = std::f32::consts::FRAC_1_SQRT_2;
        const RING: [[f32; 2]; 8] =
            [[1.0, 0.0], [D, D], [0.0, 1.0], [-D, D], [-1.0, 0.0], [-D, -D], [0.0, -1.0], [D, -D]];
        let goal = self.agents.tasks[self.slot].goal;
        let mut ring = RING.into_iter().filter(|_| tolerance > 0.0).map(|way| goal + Vec2::from(way) * tolerance);
        !(self.has_room(goal) || ring.any(|point| self.has_room(point)))
    }

    fn draw(&mut self, low: f32, high: f32) -> f32 {
        Agents::with_random(self.identity, |random| draw(random, low, high))
    }
}
