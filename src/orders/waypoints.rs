//! The waypoints that each agent has queued.

use std::collections::{BTreeMap, VecDeque};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::NO_ORDER;
use crate::base::hash::hash;
use crate::base::id::AgentId;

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

/// By slot. No queue is empty.
pub type Queues = BTreeMap<u32, VecDeque<Leg>>;

#[derive(Default)]
pub struct Waypoints {
    queues: Queues,
    /// The sum for all legs. It is kept up as they come and go, so a hash need not read them.
    digest: u64,
}

impl Waypoints {
    pub fn new(queues: Queues) -> Self {
        let digests = queues.iter().flat_map(|(&slot, queue)| {
            queue.iter().enumerate().map(move |(place, leg)| leg.digest(slot, queue.get(place + 1)))
        });
        Self { digest: digests.fold(0, u64::wrapping_add), queues }
    }

    pub fn queues(&self) -> &Queues {
        &self.queues
    }

    pub fn last(&self, agent: AgentId) -> Option<Leg> {
        self.queues.get(&(agent.slot() as u32))?.back().copied()
    }

    /// Appends `leg`. The queued one before it, if there is one, now leads to `waypoint`.
    pub fn push(&mut self, agent: AgentId, waypoint: Vec2, leg: Leg) {
        let slot = agent.slot() as u32;
        let queue = self.queues.entry(slot).or_default();
        if let Some(last) = queue.back_mut() {
            self.digest = self.digest.wrapping_sub(last.digest(slot, None));
            last.goal = waypoint;
            self.digest = self.digest.wrapping_add(last.digest(slot, Some(&leg)));
        }
        self.digest = self.digest.wrapping_add(leg.digest(slot, None));
        queue.push_back(leg);
    }

    pub fn pop(&mut self, agent: AgentId) -> Option<Leg> {
        let slot = agent.slot() as u32;
        let queue = self.queues.get_mut(&slot)?;
        let leg = queue.pop_front()?;
        self.digest = self.digest.wrapping_sub(leg.digest(slot, queue.front()));
        if queue.is_empty() {
            self.queues.remove(&slot);
        }
        Some(leg)
    }

    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let queue = |queue: &VecDeque<Leg>| size_of::<(u32, VecDeque<Leg>)>() + queue.capacity() * size_of::<Leg>();
        self.queues.values().map(queue).sum()
    }
}
