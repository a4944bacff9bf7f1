//! How a group that shares a goal packs around it.
//!
//! It lands by touch, outward from the goal, but only within the way that those landed need room for. Farther out,
//! walkers press on, which moves the pack over the goal instead of leaving a tail behind it.

use glam::Vec2;

use super::Director;
use super::steer::Aim;
use crate::agents::flag;
use crate::base::math::{direction, min};
use crate::crowd::Crowd;
use crate::terrain::Terrain;

/// A pack of circles is about this much wider than one circle of their area.
const LOOSENESS: f32 = 1.12;
/// The most that walls stretch a pack.
const MAX_STRETCH: f32 = 3.0;
/// Directions in which the room around a goal is measured.
const RAYS: usize = 16;

impl Director<'_> {
    /// Whether the agent's move ends against those of its order that have landed.
    pub(super) fn joins_pack(&mut self, slot: usize, aim: &Aim, crowd: &Crowd) -> bool {
        let (motions, tasks) = (&self.agents.motions, &self.agents.tasks);
        let (task, order) = (&tasks[slot], &self.orders.slab[tasks[slot].order]);
        let has_landed = |other: usize| motions[other].has(flag::LANDED) && tasks[other].order == task.order;
        if !((order.shared_goal.is_some() || aim.is_unreachable) && crowd.contacts(slot).any(has_landed)) {
            return false;
        }
        let is_inside = task.way <= order.pack_radius(self.agents.profile(slot).def.radius);
        // Where even that is too little room, a second of pressing with no progress shows that the pack is full.
        let presses = &mut self.agents.motions[slot].presses;
        *presses = presses.saturating_add(1);
        is_inside || u32::from(*presses) > self.clock.rate / super::follow::REVIEW_PERIOD
    }

    /// Counts an agent that has landed in the pack around `end`.
    pub(super) fn grow_pack(&mut self, slot: usize, end: Vec2) {
        let (def, order) = (&self.agents.profile(slot).def, self.agents.tasks[slot].order);
        let (order, area) = (&mut self.orders.slab[order], def.radius * def.radius);
        let (before, needed) = (order.landed_area, LOOSENESS * (order.landed_area + area).sqrt());
        order.landed_area += area;
        order.pack_reach = if before > 0.0 { order.pack_reach * ((before + area) / before).sqrt() } else { needed };
        // Measure the walls anew each time that the pack has grown by about a fifth.
        let is_outgrown = before.to_bits() >> 21 != order.landed_area.to_bits() >> 21;
        if is_outgrown && before > 0.0 && !def.flying && !self.terrain.is_free(end, needed) {
            order.pack_reach = reach_for_room(self.terrain, end, needed);
        }
    }
}

/// How far a pack must reach from `centre` for the ground in sight to be as large as a circle of `radius`.
fn reach_for_room(terrain: &Terrain, centre: Vec2, radius: f32) -> f32 {
    let most = MAX_STRETCH * radius;
    let rays: [f32; RAYS] = std::array::from_fn(|ray| {
        let way = direction(360.0 / RAYS as f32 * ray as f32);
        last_true(most, |length| terrain.is_clear(centre, centre + way * length, 0.0))
    });
    let room = |reach: f32| rays.iter().map(|&ray| min(ray, reach) * min(ray, reach)).sum::<f32>() / RAYS as f32;
    last_true(most, |reach| room(reach) < radius * radius)
}

/// Roughly the greatest value up to `most` for which `holds`.
fn last_true(most: f32, holds: impl Fn(f32) -> bool) -> f32 {
    if holds(most) {
        return most;
    }
    let (low, high) = (0..6).fold((0.0, most), |(low, high), _| {
        let middle = 0.5 * (low + high);
        if holds(middle) { (middle, high) } else { (low, middle) }
    });
    0.5 * (low + high)
}
