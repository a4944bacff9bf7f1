//! The sight of buildings, which are seen along their whole outline and so are not in the tree of centres.

use glam::Vec2;

use super::Environment;
use super::memory::{Found, Memory, current};
use super::nearest::LOYALTY;
use crate::base::limits::MAX_SEEN;
use crate::base::math::{length, max};
use crate::settings::Sense;
use crate::spatial::{Cone, key, row_of};

/// Buildings that are put in order together, before any line is drawn to them.
const BATCH: usize = 128;

/// Adds the nearest buildings in view to the first `count` of `found`, and gives the new count. They displace others
/// from at most half of the places, so that a long wall does not blind a soldier to its defenders.
pub fn add_buildings(env: &Environment, row: usize, memories: &[Memory], found: &mut [Found], count: usize) -> usize {
    let (eye, def) = (env.agents.body(row).position, &env.agents.profile(row).def.sight);
    let most = def.max_seen as usize;
    let room = (most - count).max(most.div_ceil(2));
    let lose_radius = max(def.lose_radius, def.radius);

    let mut nearest = [u64::MAX; MAX_SEEN as usize];
    let nearest = &mut nearest[..room];
    let (mut batch, mut waiting) = ([0; BATCH], 0);
    env.agents.each_building_near(env.terrain, eye, lose_radius, |other| {
        if !env.admits(row, other, Sense::SIGHT, def.detect) {
            return;
        }
        let distance = max(env.agents.gap_from(eye, other).width, 0.0);
        let is_known = current(memories, Sense::SIGHT).any(|memory| memory.other == env.agents.id(other));
        let key = key(if is_known { max(distance - LOYALTY, 0.0) } else { distance }, other as u32);
        // A building stays where it was last in view.
        if is_known && def.auto_success_range > 0.0 {
            keep_if_nearer(nearest, key);
        } else if key < nearest[room - 1] && distance <= if is_known { lose_radius } else { def.radius } {
            batch[waiting] = key;
            waiting = (waiting + 1) % BATCH;
            if waiting == 0 {
                keep_those_in_view(env, row, &mut batch, nearest);
            }
        }
    });
    keep_those_in_view(env, row, &mut batch[..waiting], nearest);

    let seen = nearest.partition_point(|&key| key != u64::MAX);
    let kept = count.min(most - seen);
    for (found, &key) in found[kept..].iter_mut().zip(&nearest[..seen]) {
        *found = Found::of(env.agents, row_of(key));
    }
    kept + seen
}

/// `nearest` ascends.
fn keep_if_nearer(nearest: &mut [u64], key: u64) {
    if let Some(last) = nearest.last_mut().filter(|last| key < **last) {
        *last = key;
        nearest.sort_unstable();
    }
}

/// Lines are dear, and nearest first most of the `keys` need none.
fn keep_those_in_view(env: &Environment, row: usize, keys: &mut [u64], nearest: &mut [u64]) {
    keys.sort_unstable();
    for &mut key in keys {
        if key < nearest[nearest.len() - 1] && is_in_view(env, row, row_of(key)) {
            keep_if_nearer(nearest, key);
        }
    }
}

fn is_in_view(env: &Environment, row: usize, building: usize) -> bool {
    let (agents, body, profile) = (env.agents, env.agents.body(row), env.agents.profile(row));
    let cone = Cone::new(body.facing, profile.view, profile.def.sight.radius);
    let offsets = || agents.profile(building).corners(agents.body(building)).map(|corner| corner.at - body.position);
    // A narrow cone can meet a side between two corners.
    let is_ahead = |(start, end): (Vec2, Vec2)| {
        let are_to_both_sides = (body.facing.perp_dot(start) < 0.0) != (body.facing.perp_dot(end) < 0.0);
        are_to_both_sides && body.facing.dot(start * length(end) + end * length(start)) > 0.0
    };
    let is_in_cone = offsets().any(|offset| cone.contains(offset, offset.length_squared()))
        || offsets().zip(offsets().skip(1).chain(offsets())).any(is_ahead);
    is_in_cone && (!profile.def.sight.line_of_sight || agents.has_line_of_sight(env.terrain, row, building))
}
