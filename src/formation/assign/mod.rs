//! Deals slots to agents so that the summed squared distance is least.
//!
//! Small problems are solved exactly. A large one is coarsened, four points into one, until it is small. Each finer
//! level then starts from the matching and the prices of the coarser, and an auction among nearby slots corrects them.

mod auction;
pub mod exact;
mod level;
pub mod quick;

use glam::Vec2;

use super::kd_tree::{self, Item};
use level::{Level, Matching};

/// Up to so many agents get the optimum.
const EXACT_UP_TO: usize = 256;
/// A coarse level is solved exactly once it has so few points.
const COARSEST: usize = 128;
/// Points that are spread less than this, in cm, make every matching as good as any other.
const ONE_POINT: f64 = 1e-6;

/// The work is no longer wanted.
#[derive(Debug)]
pub struct Interrupted;

/// Called often during long work. It has no effect on the result.
pub type Checkpoint<'a> = &'a dyn Fn() -> Result<(), Interrupted>;

/// For each agent, the index of its slot. There are as many slots as agents.
pub fn assign(agents: &[Vec2], slots: &[Vec2], checkpoint: Checkpoint) -> Result<Vec<u32>, Interrupted> {
    checkpoint()?;
    // Moving or scaling either set changes the cost of every matching alike, so the best one stays the best.
    let ((agents, agent_spread), (slots, slot_spread)) = (centred(agents), centred(slots));
    if agent_spread < ONE_POINT || slot_spread < ONE_POINT {
        return Ok((0..agents.len() as u32).collect());
    }
    if agents.len() <= EXACT_UP_TO {
        let (slot_of, _) = exact::solve(&agents, &slots);
        return Ok(slot_of);
    }
    let scale = (slot_spread / agent_spread) as f32;
    let agents = clustered(agents.iter().map(|&agent| agent * scale));
    checkpoint()?;
    let slots = clustered(slots);
    let positions = |items: &[Item]| items.iter().map(|item| item.at).collect();
    let level = Level { agents: positions(&agents), slots: positions(&slots) };
    let matching = solve(&level, Some(scale), checkpoint)?;
    let mut slot_of = vec![0; agents.len()];
    for (agent, slot) in agents.iter().zip(matching.slot_of) {
        slot_of[agent.index as usize] = slots[slot as usize].index;
    }
    Ok(slot_of)
}

/// `scale` is given for the finest level, and is the factor by which its agents were spread out.
fn solve(level: &Level, scale: Option<f32>, checkpoint: Checkpoint) -> Result<Matching, Interrupted> {
    if level.agents.len() <= COARSEST {
        let (slot_of, prices) = exact::solve(&level.agents, &level.slots);
        return Ok(Matching { slot_of, prices });
    }
    let coarse = level.coarsened();
    let mut matching = level.inherit(&coarse, &solve(&coarse, None, checkpoint)?);
    auction::improve(level, &mut matching, scale, checkpoint)?;
    Ok(matching)
}

/// The points about their centroid, and their mean distance from it.
pub fn centred(points: &[Vec2]) -> (Vec<Vec2>, f64) {
    let count = points.len().max(1) as f64;
    let mean = |axis: usize| points.iter().map(|point| f64::from(point[axis])).sum::<f64>() / count;
    let (x, y) = (mean(0), mean(1));
    let shifted = |point: &Vec2| Vec2::new((f64::from(point.x) - x) as f32, (f64::from(point.y) - y) as f32);
    let points: Vec<_> = points.iter().map(shifted).collect();
    let spread = points.iter().map(|&point| cost(point, Vec2::ZERO).sqrt()).sum::<f64>() / count;
    (points, spread)
}

/// Orders points so that each aligned run of 2, 4, 8 and so on is compact.
fn clustered(points: impl IntoIterator<Item = Vec2>) -> Vec<Item> {
    fn order(items: &mut [Item]) {
        if items.len() > 1 {
            let ([low, high], count) = (kd_tree::bounds(items), items.len().next_power_of_two() / 2);
            kd_tree::split(items, count, high.x - low.x >= high.y - low.y);
            let (left, right) = items.split_at_mut(count);
            order(left);
            order(right);
        }
    }
    let mut items = kd_tree::items(points);
    order(&mut items);
    items
}

/// The squared distance, with the digits that prices need.
fn cost(agent: Vec2, slot: Vec2) -> f64 {
    let (x, y) = (f64::from(agent.x) - f64::from(slot.x), f64::from(agent.y) - f64::from(slot.y));
    x * x + y * y
}
