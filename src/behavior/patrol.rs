//! Patrols, along waypoints or to random points about the post.

use glam::Vec3;

use super::errands::Round;
use super::steer::Aim;
use super::{Director, PatrolDef};
use crate::agents::{Activity, Agents, flag};
use crate::base::id::AgentId;
use crate::base::math::{direction, draw, max, within_limits};
use crate::events::EventKind;

/// Seconds without progress after which a walk that has no order is over: near its goal, and anywhere.
const PATIENCE: [f32; 2] = [1.0, 5.0];
/// A goal within this many of the agent's radii is near.
const NEAR: f32 = 6.0;

impl Round {
    fn stages(&self) -> u32 {
        let count = self.waypoints.len() as u32;
        if self.def.back_and_forth && count > 1 { 2 * count - 2 } else { count.max(1) }
    }

    /// The place among the waypoints that a stage heads for.
    fn place(&self, stage: u32) -> u32 {
        let stage = stage % self.stages();
        if stage < self.waypoints.len().max(1) as u32 { stage } else { self.stages() - stage }
    }
}

impl Director<'_> {
    /// Orders a patrol. The arguments are valid.
    pub fn order_patrol(&mut self, ids: &[AgentId], waypoints: &[Vec3], def: &PatrolDef) {
        let slots = ids.iter().filter_map(|&id| self.agents.slot(id)).filter(|&slot| self.takes_orders(slot));
        let mut members: Vec<_> = slots.map(|slot| (slot, self.agents.motions[slot].position)).collect();
        members.sort_by_key(|&(slot, _)| slot);
        members.dedup_by_key(|&mut (slot, _)| slot);
        if members.is_empty() {
            return;
        }
        let (shape, mut waypoints) =
            (self.shape_of(&members), Vec::from_iter(waypoints.iter().map(|at| at.truncate())));
        if waypoints.len() == 1 {
            waypoints.push(shape.centre);
        }
        for (slot, offset) in &mut members {
            if !waypoints.is_empty() {
                *offset = (*offset - shape.centre) * shape.scale;
            } else if matches!(self.agents.motions[*slot].activity, Activity::Idle | Activity::Returning) {
                *offset = self.agents.tasks[*slot].goal;
            }
            self.interrupt(*slot);
            self.agents.set_activity(*slot, Activity::Patrolling);
            if def.attack {
                self.errands.admit(*slot);
            }
        }
        self.errands.add_round(*def, waypoints, &members);
        members.into_iter().for_each(|(slot, _)| self.set_out(slot));
    }

    /// The patrols' part of a step.
    pub fn patrol(&mut self) {
        for slot in 0..self.errands.beats.len() {
            let beat = &self.errands.beats[slot];
            if beat.round != 0 && beat.until <= self.clock.tick {
                match &self.agents.motions[slot] {
                    motion if motion.activity != Activity::Patrolling => {}
                    motion if motion.has(flag::WALKING) => self.attend_beat(slot),
                    _ => self.set_out(slot),
                }
            }
        }
    }

    fn attend_beat(&mut self, slot: usize) {
        let Some(round) = self.errands.round(slot) else { return };
        if !self.is_walk_over(slot, max(round.def.acceptance_radius, 1.0)) {
            return;
        }
        let (stage, [least, most]) = (self.errands.beats[slot].stage, round.def.pause);
        self.events.report(self.clock.tick, EventKind::PatrolPoint, self.agents.id(slot), round.place(stage).into());
        let next = (stage % round.stages() + 1) % round.stages();
        self.errands.beats[slot].stage = next;
        if max(least, most) == 0.0 {
            return self.set_out(slot);
        }
        let pause =
            Agents::with_random(&mut self.agents.identities[slot], |random| draw(random, least, max(least, most)));
        self.errands.beats[slot].until = self.clock.tick.saturating_add(self.clock.ticks(pause));
        self.halt(slot);
    }

    /// Heads for the next point of the patrol.
    pub(super) fn set_out(&mut self, slot: usize) {
        let Some(round) = self.errands.round(slot) else { return };
        let beat = self.errands.beats[slot];
        let (centre, offset) = match round.waypoints.get(round.place(beat.stage) as usize) {
            Some(&waypoint) => (waypoint, beat.offset),
            None => Agents::with_random(&mut self.agents.identities[slot], |random| {
                let (yaw, share) = (draw(random, -180.0, 180.0), draw(random, 0.0, 1.0));
                (beat.offset, direction(yaw) * (round.def.radius * share.sqrt()))
            }),
        };
        let (def, pace, beside) =
            (&self.agents.profile(slot).def, round.def.speed_mult, within_limits(centre + offset));
        // Going out from the centre keeps the point on the same side of any wall.
        let goal = match self.terrain.nearest_free(centre, def.radius) {
            Some(from) if !def.flying => self.terrain.slide(from, beside, def.radius),
            _ => beside,
        };
        self.errands.beats[slot].until = 0;
        self.walk_to(slot, goal, pace, 0.0);
    }

    /// Whether a walk without an order has reached its end, or has been held up for too long.
    pub(super) fn is_walk_over(&self, slot: usize, acceptance: f32) -> bool {
        let task = &self.agents.tasks[slot];
        let is_near = task.way <= acceptance + NEAR * self.agents.profile(slot).def.radius;
        let is_held_up = self.clock.since(task.progress_tick) > self.clock.ticks(PATIENCE[usize::from(!is_near)]);
        (task.way <= acceptance || is_held_up) && !Aim::of(self.agents, slot, self.terrain).is_pending
    }
}
