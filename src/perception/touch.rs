//! Touch, from the contacts of the collision passes.

use fearless_simd::Level;

use super::Scene;
use super::memory::{Found, Mind, current};
use crate::agents::flag;
use crate::base::math::length;
use crate::crowd::Crowd;
use crate::settings::Sense;

pub const MOST_TOUCHED: usize = 8;
/// A change of team wakes those who may touch the agent, taking its radius to be at most this, in cm.
pub const LARGE_NEIGHBOUR: f32 = 1000.0;
/// The gaps, in cm, within which a touch begins and lasts. Avoidance keeps a walker just short of real contact.
const BEGINS: f32 = 5.0;
const LASTS: f32 = 15.0;

pub fn feel(scene: &Scene, crowd: Option<&Crowd>, level: Level, mind: &mut Mind) {
    let (agents, slot) = (scene.agents, mind.agent.slot());
    let is_touching = |other: usize, gap: f32| {
        let (motion, profile) = (&agents.motions[other], || agents.profile(other));
        motion.has(flag::ALIVE)
            && length(motion.position - agents.motions[slot].position) <= mind.def.radius + profile().def.radius + gap
            && agents.profile(slot).collides_with(profile())
            && scene.admits(slot, other, Sense::TOUCH, mind.def.touch.detect)
    };
    // Agents at rest have no contacts, so a touch lasts by distance alone.
    let old = current(mind.memories, Sense::TOUCH).filter_map(|memory| agents.slot(memory.other));
    let new = crowd.into_iter().flat_map(|crowd| crowd.contacts(slot)).filter(|&other| is_touching(other, BEGINS));
    let (mut found, mut count) = ([Found::default(); MOST_TOUCHED], 0);
    for other in old.filter(|&other| is_touching(other, LASTS)).chain(new) {
        if count < MOST_TOUCHED && !found[..count].iter().any(|found| found.other.slot() == other) {
            found[count] = Found::of(agents, other);
            count += 1;
        }
    }
    mind.observe(level, Sense::TOUCH, &found[..count]);
}
