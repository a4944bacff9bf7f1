//! How a group that shares a goal packs around it.
//!
//! It lands by touch, outward from the goal, but only within the way that those landed need room for. Farther out,
//! walkers press on, which moves the pack over the goal instead of leaving a tail behind it.

use glam::Vec2;

use super::Orders;
use crate::base::math::{direction, min};
use crate::locomotion::{Aim, Movers, REVIEW_PERIOD};
use crate::terrain::space::Space;

/// A pack of circles is about this much wider than one circle of their area.
pub const LOOSENESS: f32 = 1.12;
/// The most that walls stretch a pack.
const MAX_STRETCH: f32 = 3.0;
/// Vehicles may park so many times as far out as walkers would stand.
const PARKING_STRETCH: f32 = 2.0;
/// Directions in which the room around a goal is measured.
const RAYS: usize = 16;

impl Orders {
    /// Whether the agent's move ends against those of its order that have landed.
    pub(super) fn joins_pack(&self, row: usize, aim: &Aim, movers: &mut Movers) -> bool {
        let index = self.assignments[row].order;
        let order = &self.orders[index];
        let has_landed = |other: usize| {
            let assignment = &self.assignments[other];
            assignment.aftermath.is_in_pack() && assignment.order == index
        };
        if self.parks_by_pack(row, movers) {
            return true;
        }
        if !((order.shared_goal.is_some() || aim.is_unreachable) && movers.locomotion.contacts(row).any(has_landed)) {
            return false;
        }
        let is_inside = movers.walk(row).way <= order.pack_radius(movers.profile(row).def.radius);
        // Where even that is too little room, a second of pressing with no progress shows that the pack is full.
        let presses = movers.mover(row).press();
        is_inside || presses > movers.clock.rate / REVIEW_PERIOD
    }

    /// A vehicle can neither push one that has parked nor slide round it, so it stops short of the pack where it must.
    fn parks_by_pack(&self, row: usize, movers: &Movers) -> bool {
        let (order, profile, walk) = (&self.orders[self.assignments[row].order], movers.profile(row), movers.walk(row));
        profile.is_vehicle
            && order.shared_goal.is_some()
            && movers.clock.since(walk.progress_tick) > movers.clock.rate
            && walk.way < PARKING_STRETCH * order.pack_radius(profile.def.radius)
    }

    /// Counts an agent that has landed in the pack around `end`.
    pub(super) fn grow_pack(&mut self, row: usize, end: Vec2, movers: &Movers) {
        let (def, order) = (&movers.profile(row).def, &mut self.orders[self.assignments[row].order]);
        let before = order.landed_area;
        order.landed_area += def.radius * def.radius;
        let needed = LOOSENESS * order.landed_area.sqrt();
        order.pack_reach = if before > 0.0 { order.pack_reach * (order.landed_area / before).sqrt() } else { needed };
        // Measure the walls anew each time that the pack has grown by about a fifth.
        let is_outgrown = before.to_bits() >> 21 != order.landed_area.to_bits() >> 21;
        if is_outgrown && before > 0.0 && !def.flying && !movers.walls(row).is_free(end, needed) {
            order.pack_reach = reach_for_room(&movers.walls(row), end, needed);
        }
    }
}

/// How far a pack must reach from `centre` for the ground in sight to be as large as a circle of `radius`.
fn reach_for_room(walls: &Space, centre: Vec2, radius: f32) -> f32 {
    let most = MAX_STRETCH * radius;
    let rays: [f32; RAYS] = std::array::from_fn(|ray| {
        let way = direction(360.0 / RAYS as f32 * ray as f32);
        last_true(most, |length| walls.is_clear(centre, centre + way * length, 0.0))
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
