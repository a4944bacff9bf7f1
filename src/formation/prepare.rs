//! The part of a request that runs at once.

use glam::Vec3;

use super::def::{Assignment, FormationDef, Shape, check_count};
use super::input::{Ground, Member};
use super::job::{FormationJob, Pairing, within_world};
use super::lattice::{Frame, Lattice};
use super::pools::{self, Pool};
use super::sampler::{Body, OpenGround, Sampler};
use super::{keep, reform};
use crate::base::error::Result;
use crate::exec::FloatMode;

/// Chooses a slot for each member, on open ground and clear of the others. Members must be distinct.
pub fn prepare(def: &FormationDef, members: Vec<Member>, ground: &mut dyn Ground) -> Result<FormationJob> {
    def.validate()?;
    check_count("the selection's size", members.len())?;
    let frame = Frame::new(def)?;
    let pairing = |member: &Member| Pairing {
        agent: member.id,
        start: member.position.map(within_world),
        radius: member.radius * def.size_multiplier,
        altitude: member.altitude,
        pool: None,
        slot: Vec3::ZERO,
    };
    let mut pairings: Vec<_> = members.iter().map(pairing).collect();
    let mut sampler = Sampler::new(ground);
    let grew = match def.assignment {
        _ if members.is_empty() => false,
        Assignment::Keep => {
            let goals = keep::goals(def, frame, &members, &mut sampler)?;
            pairings.iter_mut().zip(goals).for_each(|(pairing, goal)| pairing.slot = goal);
            false
        }
        Assignment::Reform => {
            let (pools, clearance) = pools::divide(def, &members);
            let (slots, grew) = reform::choose_slots(def, frame, &pools, clearance, &mut sampler)?;
            for (number, (pool, slots)) in pools.iter().zip(slots).enumerate() {
                for (&member, slot) in pool.members.iter().zip(slots) {
                    let pairing = &mut pairings[member as usize];
                    (pairing.pool, pairing.slot) = (Some(number as u32), slot);
                }
            }
            grew
        }
    };
    Ok(FormationJob::new(pairings, frame.facing, grew, def.max_ticks))
}

/// The first `count` slots of a shape, for previews and for spawning. It knows no agents and no ground.
///
/// ```
/// let mut wedge = phalanx::FormationDef::default();
/// wedge.shape = phalanx::Shape::Triangle;
/// let slots = phalanx::formation_lattice(&wedge, 6)?;
/// assert_eq!(slots[0], phalanx::Vec3::new(120.0, 0.0, 0.0));
/// # Ok::<(), phalanx::Error>(())
/// ```
pub fn formation_lattice(def: &FormationDef, count: usize) -> Result<Vec<Vec3>> {
    let _mode = FloatMode::enter();
    def.validate()?;
    def.validate_line()?;
    check_count("count", count)?;
    if count == 0 {
        return Ok(Vec::new());
    }
    // Only the rows behind a bent line can crowd each other. Given slots are taken as they are.
    let radius = if def.shape == Shape::Polyline { 0.35 * Lattice::pitch(def, 0.0) } else { 0.0 };
    let body = Body { radius, flying: false };
    let pool = Pool { members: (0..count as u32).collect(), rank: 0, radius, small: true, body };
    let (slots, _) = reform::choose_slots(def, Frame::new(def)?, &[pool], 0.0, &mut Sampler::new(&mut OpenGround))?;
    Ok(slots.concat())
}
