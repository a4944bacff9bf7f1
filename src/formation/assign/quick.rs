//! A matching that is roughly the best, for a small part of the work.

use glam::Vec2;

use super::centred;
use crate::formation::kd_tree::{self, Item};

/// How often every pair may be looked at.
const SWEEPS: usize = 3;
/// A swap must gain this many cm², so that rounding cannot keep a pair swapping.
const LEAST_GAIN: f32 = 1.0;

/// For each agent, the index of its slot. Its time grows with the square of their number.
pub fn solve(agents: &[Vec2], slots: &[Vec2]) -> Vec<u32> {
    let [mut agents, mut slots] = [agents, slots].map(|points| kd_tree::items(centred(points).0));
    halve_alike(&mut agents, &mut slots);
    for _ in 0..SWEEPS {
        if !uncross(&agents, &mut slots) {
            break;
        }
    }
    let mut slot_of = vec![0; agents.len()];
    agents.iter().zip(slots).for_each(|(agent, slot)| slot_of[agent.index as usize] = slot.index);
    slot_of
}

/// Orders both lists, so that each half of the agents gets the same half of the slots.
fn halve_alike(agents: &mut [Item], slots: &mut [Item]) {
    if agents.len() < 2 {
        return;
    }
    let [own, theirs] = [kd_tree::bounds(agents), kd_tree::bounds(slots)].map(|[low, high]| high - low);
    let (count, along_x) = (agents.len() / 2, own.x * theirs.x >= own.y * theirs.y);
    kd_tree::split(agents, count, along_x);
    kd_tree::split(slots, count, along_x);
    halve_alike(&mut agents[..count], &mut slots[..count]);
    halve_alike(&mut agents[count..], &mut slots[count..]);
}

/// Swaps the slots of any two who would have to pass each other. Says whether there were any.
fn uncross(agents: &[Item], slots: &mut [Item]) -> bool {
    let mut has_swapped = false;
    for (one, agent) in agents.iter().enumerate() {
        let (before, [slot, ..]) = slots.split_at_mut(one) else { break };
        for (other, others) in agents.iter().zip(before) {
            if (agent.at - other.at).dot(slot.at - others.at) < -LEAST_GAIN {
                std::mem::swap(slot, others);
                has_swapped = true;
            }
        }
    }
    has_swapped
}
