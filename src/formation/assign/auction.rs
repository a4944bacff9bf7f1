//! Bertsekas's auction, in which each agent bids only on the slots around its own and on those of its neighbours.

use std::collections::VecDeque;

use glam::Vec2;

use super::level::{Level, Matching};
use super::{Checkpoint, Interrupted, cost};
use crate::formation::kd_tree::KdTree;

/// The slots around its own on which an agent bids, that one among them.
const NEAR_SLOTS: usize = 13;
/// The agents around it on whose slots it bids, itself among them. These reach across gaps in the shape.
const NEAR_AGENTS: usize = 7;
const CHOICES: usize = NEAR_SLOTS + NEAR_AGENTS;
const FREE: u32 = u32::MAX;

// A bid raises a price by at least one step, and an agent may end that much worse off than it could. Steps are in
// squared slot spacings. Large ones settle fast, so each round starts from the last with a smaller one.
const FIRST_STEP: f64 = 2.0;
const STEP_DIVISOR: f64 = 3.0;
const LAST_COARSE_STEP: f64 = 0.1;
/// On the finest level the last step is this share of an agent's mean cost, within these bounds.
const LAST_STEP: (f64, [f64; 2]) = (0.03, [1e-4, 0.25]);
/// A round at the last step that saves less than this share of the cost ends the level.
const SETTLED: f64 = 0.002;
const MOST_ROUNDS: usize = 24;
/// Each time that a round has taken so many bids for each agent, its step doubles, which cuts price wars short.
const PATIENCE: usize = 10;
const UNCROSSING_PASSES: usize = 8;
const BIDS_PER_CHECKPOINT: usize = 1 << 15;
const SEARCHES_PER_CHECKPOINT: usize = 1 << 11;

/// Corrects a matching that is right at a large scale. `scale` is given for the finest level only.
pub fn improve(
    level: &Level,
    matching: &mut Matching,
    scale: Option<f32>,
    checkpoint: Checkpoint,
) -> Result<(), Interrupted> {
    let near_slots = neighbours(&level.slots, checkpoint)?;
    let near_agents = neighbours(&level.agents, checkpoint)?;
    let mut auction = Auction { level, matching, near_slots, near_agents, choices: Vec::new() };
    let unit = auction.squared_spacing();
    let (mut step, mut before) = (FIRST_STEP, f64::INFINITY);
    for _ in 0..MOST_ROUNDS {
        checkpoint()?;
        auction.list_choices();
        auction.run(step * unit, checkpoint)?;
        let after = auction.mean_cost(scale.unwrap_or(1.0)) / unit;
        let (share, [least, most]) = LAST_STEP;
        let last_step = if scale.is_some() { (share * after).clamp(least, most) } else { LAST_COARSE_STEP };
        if step <= 1.5 * last_step && before - after <= SETTLED * after {
            break;
        }
        // A step that is already below the last one stays as it is.
        if step > last_step {
            step = (step / STEP_DIVISOR).clamp(last_step, step);
        }
        before = after;
    }
    if scale.is_some() {
        auction.uncross(checkpoint)?;
    }
    Ok(())
}

fn neighbours<const N: usize>(points: &[Vec2], checkpoint: Checkpoint) -> Result<Vec<[u32; N]>, Interrupted> {
    let tree = KdTree::new(points.iter().copied());
    let mut near = Vec::with_capacity(points.len());
    for chunk in points.chunks(SEARCHES_PER_CHECKPOINT) {
        checkpoint()?;
        near.extend(chunk.iter().map(|&point| tree.nearest::<N>(point).map(|(_, index)| index)));
    }
    Ok(near)
}

struct Auction<'a> {
    level: &'a Level,
    matching: &'a mut Matching,
    near_slots: Vec<[u32; NEAR_SLOTS]>,
    near_agents: Vec<[u32; NEAR_AGENTS]>,
    /// Slots, each with how much more it costs than the first, which the agent had when the round began. Since that
    /// one is among them, everyone can always get a slot, and the round ends.
    choices: Vec<[(u32, f32); CHOICES]>,
}

impl Auction<'_> {
    /// The mean squared distance from a slot to its second nearest; never zero.
    fn squared_spacing(&self) -> f64 {
        let slots = &self.level.slots;
        let gaps = self.near_slots.iter().zip(slots).map(|(near, &slot)| cost(slot, slots[near[2] as usize]));
        gaps.sum::<f64>() / slots.len() as f64 + 1e-3
    }

    /// The cost with the agents as they were before they were scaled, in the units of the prices.
    fn mean_cost(&self, scale: f32) -> f64 {
        let Level { agents, slots } = self.level;
        let costs =
            agents.iter().zip(&self.matching.slot_of).map(|(&agent, &slot)| cost(agent / scale, slots[slot as usize]));
        costs.sum::<f64>() * f64::from(scale) / agents.len() as f64
    }

    fn list_choices(&mut self) {
        let slot_of = &self.matching.slot_of;
        self.choices.clear();
        self.choices.extend(slot_of.iter().enumerate().map(|(agent, &own)| {
            let base = self.level.cost(agent, own);
            let mut list = [(own, f32::INFINITY); CHOICES];
            list[0].1 = 0.0;
            let around = &self.near_slots[own as usize];
            let of_others = self.near_agents[agent]
                .iter()
                .map(|&other| slot_of[other as usize])
                .filter(|slot| !around.contains(slot));
            let others = around.iter().copied().chain(of_others).filter(|&slot| slot != own);
            for (entry, slot) in list[1..].iter_mut().zip(others) {
                *entry = (slot, (self.level.cost(agent, slot) - base) as f32);
            }
            list
        }));
    }

    /// The agent's cheapest slot, what that costs with its price, and what the next does.
    fn best_two(&self, agent: u32) -> (u32, f64, f64) {
        let (mut slot, mut best, mut second) = (0, f64::INFINITY, f64::INFINITY);
        for &(choice, cost) in &self.choices[agent as usize] {
            let value = f64::from(cost) + self.matching.prices[choice as usize];
            let worse = if value > best { value } else { best };
            second = if worse < second { worse } else { second };
            slot = if value < best { choice } else { slot };
            best = if value < best { value } else { best };
        }
        (slot, best, second)
    }

    /// One round. Agents that are content with their slots keep them until they are outbid.
    fn run(&mut self, mut step: f64, checkpoint: Checkpoint) -> Result<(), Interrupted> {
        let count = self.choices.len();
        let mut owners = vec![FREE; count];
        let mut bidders = VecDeque::new();
        for agent in 0..count as u32 {
            let own = self.matching.slot_of[agent as usize] as usize;
            if self.matching.prices[own] <= self.best_two(agent).1 + 1.01 * step {
                owners[own] = agent;
            } else {
                bidders.push_back(agent);
            }
        }
        let mut bids = 0;
        while let Some(agent) = bidders.pop_front() {
            let (slot, best, second) = self.best_two(agent);
            self.matching.prices[slot as usize] += second - best + step;
            self.matching.slot_of[agent as usize] = slot;
            let outbid = std::mem::replace(&mut owners[slot as usize], agent);
            if outbid != FREE {
                bidders.push_back(outbid);
            }
            bids += 1;
            if bids % BIDS_PER_CHECKPOINT == 0 {
                checkpoint()?;
            }
            if bids % (PATIENCE * count) == 0 {
                step *= 2.0;
            }
        }
        Ok(())
    }

    /// Swaps neighbours whose paths cross. That saves little, but it shows.
    fn uncross(&mut self, checkpoint: Checkpoint) -> Result<(), Interrupted> {
        for _ in 0..UNCROSSING_PASSES {
            checkpoint()?;
            let mut swapped = false;
            for (agent, near) in self.near_agents.iter().enumerate() {
                for &other in near {
                    swapped |= self.level.uncross(&mut self.matching.slot_of, agent, other as usize);
                }
            }
            if !swapped {
                break;
            }
        }
        Ok(())
    }
}
