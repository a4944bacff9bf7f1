//! Touch, from the contacts of the collision passes and the outlines of buildings.

use fearless_simd::Level;

use super::Environment;
use super::memory::{Found, Mind, current};
use crate::agents::Profile;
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
        // A building stops whoever walks, as a wall does.
        let is_solid = |profile: &Profile| match profile.is_building() {
            true => !mind.def.flying,
            false => agents.profile(row).collides_with(profile),
        };
        agents.body(other).exists()
            && agents.gap(row, other).width <= gap
            && is_solid(agents.profile(other))
            && env.admits(row, other, Sense::TOUCH, mind.def.touch.detect)
    };
    // Agents at rest have no contacts, so a touch lasts by distance alone.
    let old = current(mind.memories, Sense::TOUCH).filter_map(|memory| agents.row(memory.other));
    let new = locomotion.contacts(row).filter(|&other| is_touching(other, BEGINS));
    let buildings = first_buildings(env, row, |other| is_touching(other, BEGINS));
    let (mut found, mut count) = ([Found::default(); MOST_TOUCHED], 0);
    for other in old.filter(|&other| is_touching(other, LASTS)).chain(new).chain(buildings) {
        if count < MOST_TOUCHED && !found[..count].iter().any(|found| found.other == agents.id(other)) {
            found[count] = Found::of(agents, other);
            count += 1;
        }
    }
    mind.observe(level, Sense::TOUCH, &found[..count]);
}

/// The lowest rows of the other buildings that the agent `touches`, since they are found in no fixed order.
fn first_buildings(env: &Environment, row: usize, touches: impl Fn(usize) -> bool) -> impl Iterator<Item = usize> {
    let (position, reach) = (env.agents.body(row).position, env.agents.profile(row).def.radius + BEGINS);
    let mut rows = [usize::MAX; MOST_TOUCHED];
    env.agents.each_building_near(env.terrain, position, reach, |other| {
        if other != row && other < rows[MOST_TOUCHED - 1] && touches(other) {
            rows[MOST_TOUCHED - 1] = other;
            rows.sort_unstable();
        }
    });
    rows.into_iter().take_while(|&other| other != usize::MAX)
}
