//! Touch, from the contacts of the collision passes.

use fearless_simd::Level;

use super::Environment;
use super::memory::{Found, Mind, current};
use crate::base::math::length;
use crate::locomotion::Locomotion;
use crate::settings::Sense;

pub const MOST_TOUCHED: usize = 8;
/// A change of team wakes those who may touch the agent, taking its radius to be at most this, in cm.
pub const LARGE_NEIGHBOUR: f32 = 1000.0;
/// The gaps, in cm, within which a touch begins and lasts. Avoidance keeps a walker just short of real contact.
const BEGINS: f32 = 5.0;
const LASTS: f32 = 15.0;

pub fn feel(env: &Environment, row: usize, locomotion: &Locomotion, level: Level, mind: &mut Mind) {
    let agents = env.agents;
    let is_touching = |other: usize, gap: f32| {
        let (body, profile) = (agents.body(other), || agents.profile(other));
        body.exists()
            && length(body.position - agents.body(row).position) <= mind.def.radius + profile().def.radius + gap
            && agents.profile(row).collides_with(profile())
            && env.admits(row, other, Sense::TOUCH, mind.def.touch.detect)
    };
    // Agents at rest have no contacts, so a touch lasts by distance alone.
    let old = current(mind.memories, Sense::TOUCH).filter_map(|memory| agents.row(memory.other));
    let new = locomotion.contacts(row).filter(|&other| is_touching(other, BEGINS));
    let (mut found, mut count) = ([Found::default(); MOST_TOUCHED], 0);
    for other in old.filter(|&other| is_touching(other, LASTS)).chain(new) {
        if count < MOST_TOUCHED && !found[..count].iter().any(|found| found.other == agents.id(other)) {
            found[count] = Found::of(agents, other);
            count += 1;
        }
    }
    mind.observe(level, Sense::TOUCH, &found[..count]);
}
