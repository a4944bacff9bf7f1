//! The point that a formation's slots must be near by walking: its centre, or what stands in for a blocked one.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::def::{Assignment, FormationDef, Shape};
use super::input::Member;
use super::lattice::{Frame, Lattice};
use super::pools;
use crate::base::error::Result;
use crate::base::math::{centroid, direction, length, within_limits};

/// A blocked centre is left in so many directions, on rings that each are this much wider than the last.
const DIRECTIONS: u32 = 16;
const RING_GROWTH: f32 = 1.08;

/// The anchor of the walkers whose radius is at most `radius`, and above that of the next smaller anchor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub radius: f32,
    pub at: Vec2,
}

/// What the world knows about where a body can get to, however long the way.
pub trait Reachability {
    /// The nearest place to `point` where the body can stand.
    fn standing_room(&self, point: Vec2, radius: f32) -> Vec2;
    fn can_reach(&mut self, from: Vec2, to: Vec2, radius: f32) -> bool;
}

/// An anchor for each size of walker, the largest first.
pub fn find_anchors(def: &FormationDef, members: &[Member], world: &mut impl Reachability) -> Result<Vec<Anchor>> {
    let center = center_of(def)?;
    let army = middle_walker(members);
    let walkers = pools::by_collider(members).into_iter().map(|pool| pool.body).filter(|body| !body.flying);
    Ok(walkers.map(|body| nearest_reachable(center, army, body.radius, world)).collect())
}

pub(super) fn center_of(def: &FormationDef) -> Result<Vec2> {
    def.validate()?;
    let frame = Frame::new(def)?;
    // `center` does not move a polyline, whose first site is its middle.
    let is_line = def.shape == Shape::Polyline && def.assignment == Assignment::Reform;
    let center = if is_line { frame.to_world(Lattice::new(def, frame, 0.0).sites(1).list[0].at) } else { frame.origin };
    Ok(within_limits(center.truncate()))
}

/// Where the selection is: at the walker nearest its middle, since the middle itself may lie in a wall.
pub fn middle_walker(members: &[Member]) -> Vec2 {
    let walkers = members.iter().filter(|member| !member.altitude.is_flying());
    let positions = walkers.map(|member| member.position.truncate());
    let middle = centroid(positions.clone());
    positions.min_by_key(|position| position.distance_squared(middle).to_bits()).unwrap_or(middle)
}

/// The rings reach three times as far toward the army as away from it, so a centre in a wall gives the army's side.
fn nearest_reachable(center: Vec2, army: Vec2, radius: f32, world: &mut impl Reachability) -> Anchor {
    let start = world.standing_room(army, radius);
    if world.can_reach(start, center, radius) {
        return Anchor { radius, at: center };
    }
    let toward = (start - center).normalize_or(Vec2::X);
    let rings = std::iter::successors(Some(0.25 * radius), |reach| Some(reach * RING_GROWTH + 0.25 * radius));
    let mut candidates = rings.take_while(|&reach| reach < length(start - center)).flat_map(|reach| {
        let turns = (0..DIRECTIONS).map(|step| direction(360.0 * step as f32 / DIRECTIONS as f32));
        turns.map(move |turn| within_limits(center + turn.rotate(toward) * (reach / (2.0 - turn.x))))
    });
    Anchor { radius, at: candidates.find(|&point| world.can_reach(start, point, radius)).unwrap_or(start) }
}
