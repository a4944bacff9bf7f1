//! Patrols, along waypoints or to random points about the post.

use std::collections::BTreeMap;

use bytemuck::NoUninit;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Ai, PatrolDef};
use crate::agents::{Activity, Column, Reorder};
use crate::base::hash::hash_seeded;
use crate::base::math::{direction, max};
use crate::base::memory::held;
use crate::events::{EventKind, Events};
use crate::locomotion::{Movers, Pause};
use crate::orders::{GroupShape, Orders};
use crate::serial::codec;

/// Seconds without progress after which a walk that has no order is over: near its goal, and anywhere.
const PATIENCE: [f32; 2] = [1.0, 5.0];
/// A goal within this many of the agent's radii is near.
const NEAR: f32 = 6.0;

/// What the agents of one patrol order share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patrol {
    pub def: PatrolDef,
    pub waypoints: Vec<Vec2>,
    #[serde(skip)]
    pub users: u32,
}

/// One agent's part in a patrol.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C)]
pub struct Member {
    /// The key of its patrol, or 0.
    pub patrol: u32,
    /// The stage that it heads for.
    pub stage: u32,
    /// The tick on which its pause ends.
    pub pause_until: u32,
    /// Its place beside each waypoint. A patrol without any counts as having one at the origin.
    pub offset: Vec2,
}

#[derive(Default)]
pub struct Patrols {
    pub members: Column<Member>,
    pub by_key: BTreeMap<u32, Patrol>,
    pub last_key: u32,
    /// Of all of `by_key`. It is kept up as they come and go, so a hash need not read them.
    pub digest: u64,
}

impl Patrol {
    pub fn digest(&self, key: u32) -> u64 {
        let mut bytes = Vec::new();
        codec::encode(self, &mut bytes);
        hash_seeded(&bytes, key.into())
    }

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

impl Ai {
    /// Orders a patrol of `rows`, which ascend and take orders. The arguments are valid.
    pub fn order_patrol(
        &mut self,
        rows: &[usize],
        waypoints: &[Vec3],
        def: &PatrolDef,
        movers: &mut Movers,
        orders: &mut Orders,
        events: &mut Events,
    ) {
        if rows.is_empty() {
            return;
        }
        let shape = GroupShape::of(rows.iter().copied(), movers.agents);
        let mut route: Vec<Vec2> = waypoints.iter().map(|at| at.truncate()).collect();
        if route.len() == 1 {
            route.push(shape.centre);
        }
        let key = self.patrols.add(Patrol { def: *def, waypoints: route, users: rows.len() as u32 });
        for &row in rows {
            let body = movers.body(row);
            let offset = match body.activity {
                _ if !waypoints.is_empty() => shape.offset_of(body.position),
                Activity::Idle | Activity::Returning => movers.walk(row).goal,
                _ => body.position,
            };
            self.cancel(row, movers, events);
            orders.interrupt(row, movers, events);
            if def.attack {
                self.admit(row);
            }
            movers.set_activity(row, Activity::Patrolling);
            self.patrols.members[row] = Member { patrol: key, offset, ..Member::default() };
            self.patrols.set_out(row, movers);
        }
    }
}

impl Patrols {
    /// Whether the agent is on a patrol that takes on hostiles.
    pub fn attacks(&self, row: usize) -> bool {
        self.by_key.get(&self.members[row].patrol).is_some_and(|patrol| patrol.def.attack)
    }

    /// The patrols' part of a step.
    pub fn advance(&mut self, movers: &mut Movers, orders: &Orders, events: &mut Events) {
        if self.by_key.is_empty() {
            return;
        }
        for row in 0..self.members.len() {
            let member = &self.members[row];
            let is_due = member.patrol != 0 && member.pause_until <= movers.clock.tick;
            if is_due && movers.body(row).activity == Activity::Patrolling {
                match movers.walk(row).is_walking {
                    true => self.pass_point_if_reached(row, movers, orders, events),
                    false => self.set_out(row, movers),
                }
            }
        }
    }

    /// Heads for the next point of the patrol.
    pub fn set_out(&mut self, row: usize, movers: &mut Movers) {
        let member = self.members[row];
        let Some(patrol) = self.by_key.get(&member.patrol) else { return };
        let (centre, offset) = match patrol.waypoints.get(patrol.place(member.stage) as usize) {
            Some(&waypoint) => (waypoint, member.offset),
            None => {
                let yaw = movers.agents.draw(row, -180.0, 180.0);
                let distance = patrol.def.radius * movers.agents.draw(row, 0.0, 1.0).sqrt();
                (member.offset, direction(yaw) * distance)
            }
        };
        let goal = GroupShape::beside(centre, offset, &movers.profile(row).def, &movers.walls(row));
        self.members[row].pause_until = 0;
        movers.mover(row).walk_to(goal, patrol.def.speed_mult, 0.0);
    }

    pub fn leave(&mut self, row: usize) {
        let key = self.members.take(row).patrol;
        let Some(patrol) = self.by_key.get_mut(&key) else { return };
        patrol.users -= 1;
        if patrol.users == 0 {
            self.digest ^= patrol.digest(key);
            self.by_key.remove(&key);
        }
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.members.reorder(order);
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let patrols = self.by_key.values().map(|patrol| size_of::<Patrol>() + held(&patrol.waypoints));
        self.members.memory() + patrols.sum::<usize>()
    }

    /// Gives the key of the new patrol.
    fn add(&mut self, patrol: Patrol) -> u32 {
        while self.last_key == 0 || self.by_key.contains_key(&self.last_key) {
            self.last_key = self.last_key.wrapping_add(1);
        }
        self.digest ^= patrol.digest(self.last_key);
        self.by_key.insert(self.last_key, patrol);
        self.last_key
    }

    fn pass_point_if_reached(&mut self, row: usize, movers: &mut Movers, orders: &Orders, events: &mut Events) {
        let (Member { patrol, stage, .. }, clock) = (self.members[row], movers.clock);
        let Some(patrol) = self.by_key.get(&patrol) else { return };
        if !is_walk_over(row, max(patrol.def.acceptance_radius, 1.0), movers, orders) {
            return;
        }
        events.report(clock.tick, EventKind::PatrolPoint, movers.agents.id(row), patrol.place(stage).into());
        self.members[row].stage = (stage % patrol.stages() + 1) % patrol.stages();
        let [least, most] = patrol.def.pause;
        if max(least, most) == 0.0 {
            return self.set_out(row, movers);
        }
        let pause = movers.agents.draw(row, least, max(least, most));
        self.members[row].pause_until = clock.tick.saturating_add(clock.ticks(pause));
        movers.mover(row).halt();
    }
}

/// Whether a walk without an order has reached its end, or has been held up for too long, other than in the
/// queue for a passage.
pub(super) fn is_walk_over(row: usize, acceptance: f32, movers: &Movers, orders: &Orders) -> bool {
    let walk = movers.walk(row);
    let is_near = walk.way <= acceptance + NEAR * movers.profile(row).def.radius;
    let is_held_up = movers.clock.since(walk.progress_tick) > movers.clock.ticks(PATIENCE[usize::from(!is_near)]);
    let is_on_route = walk.pause == Pause::None && !movers.aim(row).is_pending;
    is_on_route && (walk.way <= acceptance || (is_held_up && (is_near || !orders.takes_turns(row))))
}
