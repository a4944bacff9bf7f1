//! The two halves of a formation on open ground and at once, for squads, which keep their slots.

use glam::Vec2;

use super::assign::{assign, quick};
use super::def::FormationDef;
use super::input::Member;
use super::lattice::Frame;
use super::sampler::{OpenGround, Sampler};
use super::{pools, reform};
use crate::base::error::Result;

/// For each member its pool, and one of that pool's slots. `def` is valid.
pub fn slots_in_the_open(def: &FormationDef, members: &[Member]) -> Result<Vec<(usize, Vec2)>> {
    let mut chosen = vec![(0, Vec2::ZERO); members.len()];
    if members.is_empty() {
        return Ok(chosen);
    }
    let (pools, clearance) = pools::divide(def, members);
    let (slots, _) =
        reform::choose_slots(def, Frame::new(def)?, &pools, clearance, &mut Sampler::new(&mut OpenGround))?;
    for (number, (pool, slots)) in pools.iter().zip(slots).enumerate() {
        for (&member, slot) in pool.members.iter().zip(slots) {
            chosen[member as usize] = (number, slot.truncate());
        }
    }
    Ok(chosen)
}

/// For each agent the index of its slot, so that the summed squared distance is least.
pub fn assign_now(agents: &[Vec2], slots: &[Vec2]) -> Vec<u32> {
    // Nothing interrupts it.
    assign(agents, slots, &|| Ok(())).unwrap_or_default()
}

/// A rougher matching, which comes far sooner for up to some hundred agents.
pub fn assign_quickly(agents: &[Vec2], slots: &[Vec2]) -> Vec<u32> {
    quick::solve(agents, slots)
}
