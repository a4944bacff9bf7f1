//! What the agents of one move order share, and the waypoints that each has queued.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::MoveDef;
use crate::agents::NO_ORDER;
use crate::base::hash::hash;
use crate::base::math::max;
use crate::base::slab::Slab;
use crate::serial::digest_all;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    /// With a unit facing, and `queue` off.
    pub def: MoveDef,
    /// The one goal of a group, or none if each agent has its own.
    pub shared_goal: Option<Vec2>,
    /// Agents whose present, last or queued order this is.
    pub users: u32,
    /// Agents that still walk under it.
    pub walking: u32,
    /// The sum of the squared radii of those that have landed.
    pub landed_area: f32,
    /// The way from the goal within which they have room.
    pub pack_reach: f32,
    /// When it was last given, repeats included.
    pub given_tick: u32,
    /// When an agent last finished it.
    pub finish_tick: u32,
    /// With speed matching, the seconds that the slowest still needs.
    pub time_left: f32,
}

impl Order {
    #[inline]
    fn words(&self, index: u32) -> [[u32; 8]; 2] {
        let Self { def, shared_goal, users, walking, landed_area, pack_reach, given_tick, finish_tick, time_left } =
            *self;
        let MoveDef { acceptance_radius, facing, queue: _, match_speed, stuck_time, attack } = def;
        let goal = shared_goal.unwrap_or(Vec2::MAX);
        let floats = [acceptance_radius, facing.x, facing.y, stuck_time, goal.x, goal.y, landed_area, time_left];
        let counts =
            [index, match_speed.into(), users, walking, given_tick, finish_tick, attack.into(), pack_reach.to_bits()];
        [bytemuck::cast(floats), counts]
    }

    #[inline]
    pub fn acceptance(&self) -> f32 {
        max(self.def.acceptance_radius, 1.0)
    }

    /// The way left within which an agent of `radius` may land against those that already have.
    #[inline]
    pub fn pack_radius(&self, radius: f32) -> f32 {
        if self.landed_area == 0.0 { 0.0 } else { max(self.acceptance(), self.pack_reach) + 2.0 * radius }
    }
}

/// A waypoint that an agent has yet to head for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Leg {
    pub order: u32,
    pub asked: Vec2,
    /// The asked goal, or the agent's place beside it if the group only passes through.
    pub goal: Vec2,
}

impl Leg {
    /// It covers the order of the leg that follows, so that a sum of these depends on their sequence.
    fn digest(&self, slot: u32, next: Option<&Self>) -> u64 {
        let [a, b, c, d] = [self.asked.x, self.asked.y, self.goal.x, self.goal.y].map(f32::to_bits);
        hash(bytemuck::bytes_of(&[slot, self.order, next.map_or(NO_ORDER, |next| next.order), a, b, c, d]))
    }
}

#[derive(Clone, Default)]
pub struct Orders {
    pub slab: Slab<Order>,
    /// By slot. No queue is empty.
    queues: BTreeMap<u32, VecDeque<Leg>>,
    /// The sum for all legs. It is kept up as they come and go, so a hash need not read them.
    queue_digest: u64,
}

impl Orders {
    pub fn new(slab: Slab<Order>, queues: BTreeMap<u32, VecDeque<Leg>>) -> Self {
        let digests = queues.iter().flat_map(|(&slot, queue)| {
            queue.iter().enumerate().map(move |(place, leg)| leg.digest(slot, queue.get(place + 1)))
        });
        Self { slab, queue_digest: digests.fold(0, u64::wrapping_add), queues }
    }

    pub fn queues(&self) -> &BTreeMap<u32, VecDeque<Leg>> {
        &self.queues
    }

    pub fn last_leg(&self, slot: usize) -> Option<Leg> {
        self.queues.get(&(slot as u32))?.back().copied()
    }

    /// Appends `leg`. The queued one before it, if there is one, now leads to `waypoint`.
    pub fn push_leg(&mut self, slot: usize, waypoint: Vec2, leg: Leg) {
        let (queue, slot) = (self.queues.entry(slot as u32).or_default(), slot as u32);
        if let Some(last) = queue.back_mut() {
            self.queue_digest = self.queue_digest.wrapping_sub(last.digest(slot, None));
            last.goal = waypoint;
            self.queue_digest = self.queue_digest.wrapping_add(last.digest(slot, Some(&leg)));
        }
        self.queue_digest = self.queue_digest.wrapping_add(leg.digest(slot, None));
        queue.push_back(leg);
    }

    pub fn release(&mut self, index: u32) {
        if index != NO_ORDER {
            self.slab[index].users -= 1;
            if self.slab[index].users == 0 {
                self.slab.remove(index);
            }
        }
    }

    pub fn pop_leg(&mut self, slot: usize) -> Option<Leg> {
        let queue = self.queues.get_mut(&(slot as u32))?;
        let leg = queue.pop_front()?;
        self.queue_digest = self.queue_digest.wrapping_sub(leg.digest(slot as u32, queue.front()));
        if queue.is_empty() {
            self.queues.remove(&(slot as u32));
        }
        Some(leg)
    }

    pub fn digest(&self) -> u64 {
        digest_all(self.slab.iter().map(|(index, order)| order.words(index))) ^ self.queue_digest
    }
}
