//! One passage: who is on the way through it, and what each of those should do.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::signal::{Queue, STALL_TIME, Signal};
use super::survey::{Outline, Spot, project};
use crate::agents::Activity;
use crate::base::clock::Clock;
use crate::base::math::{length, max, min, within_limits};
use crate::locomotion::{Deference, Movers, Pause};
use crate::teams::{Attitudes, Team};
use crate::terrain::shape::Line;
use crate::terrain::space::Space;
use crate::terrain::{MoveFilter, Terrain};

/// The ground within this many radii of a mouth's edge is kept free for those who come out.
const APRON_RADII: f32 = 4.0;
/// Agents join a queue this many radii before its end, which gives them room to brake.
const APPROACH_RADII: f32 = 8.0;
/// A queue in front of a wall reaches this many times the root of its agents' squared radii.
const QUEUE_REACH: f32 = 2.0;
/// Headings are opposed, or along a passage, if the cosine between them is beyond this.
pub const ALIGNED: f32 = 0.5;
/// After so many [`Passage::turnabouts`], the same few are going to and fro, and that no longer counts as progress.
const MOST_TURNABOUTS: u8 = 4;
/// Seconds without progress after which those who are on no move stop taking turns.
const PATIENCE: f32 = 2.5 * STALL_TIME;
/// [`Passage::frontiers`] when nobody has come yet.
pub const NOBODY: f32 = -1e9;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Passage {
    pub outline: Outline,
    /// Where it was found. It is given up when the walls there are gone.
    pub origin: Vec2,
    /// Those of the agent that found it. Only its friends take turns, and only if they collide with it.
    pub team: u16,
    pub layers: u16,
    pub movement_kind: u8,
    pub radius: f32,
    pub signal: Signal,
    /// For each side: the [area](Queue::area) of its queue.
    pub areas: [f32; 2],
    /// For each side: the farthest past its mouth that anybody has come since somebody last got through.
    pub frontiers: [f32; 2],
    /// When a frontier last advanced.
    pub progress_tick: u32,
    /// How many have turned round in it since somebody last got through.
    pub turnabouts: u8,
    /// The slot of the one who last got through, or `u32::MAX`. To do so again and again is to go to and fro.
    pub last_through: u32,
}

/// Whether the agent is on its way somewhere. So is a chaser that stands only because others hold it up.
pub fn is_traveller(row: usize, movers: &Movers) -> bool {
    let (activity, walk) = (movers.body(row).activity, movers.walk(row));
    activity == Activity::Moving
        || (activity.is_led_by_ai() && walk.is_walking)
        || (activity == Activity::Chasing && matches!(walk.deference, Deference::ToFlankers))
}

/// The start of a traveller's way. One that stands has no route, but faces its target.
pub fn next_leg(row: usize, movers: &Movers) -> Line {
    let (position, walk) = (movers.body(row).position, movers.walk(row));
    Line::new(position, if walk.is_walking { movers.aim(row).target } else { position + walk.rest_facing })
}

impl Passage {
    /// The walls that make it.
    pub fn walls<'a>(&self, terrain: &'a Terrain) -> Space<'a> {
        terrain.space_for(MoveFilter::new(self.movement_kind, self.team))
    }

    fn apron(&self) -> f32 {
        0.5 * self.outline.width + APRON_RADII * self.radius
    }

    /// How far from its mouth the queue of a side reaches.
    pub fn reach(&self, side: usize) -> f32 {
        self.apron() + APPROACH_RADII * self.radius + QUEUE_REACH * self.areas[side].sqrt()
    }

    /// Whether turns are of no use, as when there is a fight in it. A chaser then does better to look for a place.
    fn is_blocked(&self, clock: Clock) -> bool {
        self.signal.contested_tick > self.progress_tick.saturating_add(clock.ticks(PATIENCE))
    }

    pub fn concerns(&self, row: usize, movers: &Movers, attitudes: &Attitudes) -> bool {
        let (body, def) = (movers.body(row), &movers.profile(row).def);
        is_traveller(row, movers)
            && (body.activity == Activity::Moving || !self.is_blocked(movers.clock))
            && !(def.flying || movers.is_held(row))
            && def.mask & self.layers != 0
            && !attitudes.block(body.team, Team(self.team))
    }

    /// The side from which an agent at `spot` goes through, if its route shows that it does.
    pub fn entrance(&self, row: usize, spot: Spot, movers: &Movers) -> Option<usize> {
        let (aim, leg) = (movers.aim(row), next_leg(row, movers));
        match spot {
            _ if aim.is_pending => None,
            Spot::Inside { axis, .. } => {
                let onward = leg.direction.dot(axis);
                (onward.abs() > ALIGNED).then_some(usize::from(onward < 0.0))
            }
            Spot::Outside { .. } if !movers.walk(row).is_walking => None,
            Spot::Outside { side, distance } => {
                (distance <= self.reach(side) && self.leads_in(side, &leg, aim.beyond)).then_some(side)
            }
        }
    }

    /// Whether a route that starts with `leg`, and goes on for `beyond`, enters by the mouth of `side`.
    fn leads_in(&self, side: usize, leg: &Line, beyond: f32) -> bool {
        let (mouth, margin) = (self.outline.mouth(side), 0.5 * self.outline.width + 2.0 * self.radius);
        let is_toward = leg.direction.dot(mouth - leg.from) > 0.0;
        match self.outline.locate(leg.to) {
            Spot::Inside { .. } => true,
            Spot::Outside { side: other, .. } if other != side => is_toward && project(mouth, leg).1 < margin,
            Spot::Outside { distance, .. } => is_toward && distance < self.apron() && beyond > distance,
        }
    }

    /// Whether an agent that queued on `side` has got through, or has turned elsewhere.
    pub fn is_done_with(&self, row: usize, side: usize, spot: Spot, movers: &Movers) -> bool {
        let shows_its_way = match movers.walk(row).pause {
            Pause::None | Pause::GivingWay => movers.walk(row).is_walking,
            // The goal of a chase or an escort may come over to its own side.
            Pause::Waiting => movers.body(row).activity != Activity::Moving,
            Pause::Diverted => false,
        };
        let is_on_route = shows_its_way && !movers.aim(row).is_pending;
        match spot {
            Spot::Inside { .. } => is_on_route && self.entrance(row, spot, movers) == Some(1 - side),
            Spot::Outside { side: nearer, .. } if nearer != side => true,
            Spot::Outside { distance, .. } => {
                is_on_route && distance > self.apron() && self.entrance(row, spot, movers).is_none()
            }
        }
    }

    /// Makes room for the next, after the agent in `slot`, who came from `side`, was done with it at `spot`.
    pub fn note_departure(&mut self, slot: u32, side: usize, spot: Spot) {
        match spot {
            Spot::Outside { side: nearer, .. } if nearer == side => return,
            Spot::Outside { .. } if slot != self.last_through => (self.turnabouts, self.last_through) = (0, slot),
            _ => self.turnabouts = self.turnabouts.saturating_add(1),
        }
        if !self.is_going_in_circles() {
            self.frontiers = [NOBODY; 2];
        }
    }

    pub fn is_going_in_circles(&self) -> bool {
        self.turnabouts > MOST_TURNABOUTS
    }

    /// Counts an agent in the `queue` of its `side`, and notes how far it has come.
    pub fn count(&mut self, row: usize, side: usize, spot: Spot, queue: &mut Queue, movers: &Movers) {
        let (walk, def, clock) = (movers.walk(row), &movers.profile(row).def, movers.clock);
        let is_moving = walk.pause != Pause::Waiting && clock.since(walk.progress_tick) < clock.ticks(STALL_TIME);
        let past_mouth = match spot {
            Spot::Inside { along, .. } => {
                queue.inside += 1;
                queue.is_crossing |= is_moving;
                if side == 0 { along } else { self.outline.length() - along }
            }
            Spot::Outside { distance, .. } => {
                queue.outside += 1;
                queue.area += def.radius * def.radius;
                queue.is_approaching |= is_moving;
                -distance
            }
        };
        if walk.pause == Pause::None && past_mouth > self.frontiers[side] + 0.5 * min(def.radius, def.speed) {
            self.frontiers[side] = past_mouth;
            self.progress_tick = clock.tick;
        }
    }

    /// Tells an agent from `side` to go, to wait or to back out.
    pub fn direct(&self, row: usize, side: usize, spot: Spot, movers: &mut Movers) {
        let is_green = side == usize::from(self.signal.green);
        let (is_inside, distance) = match spot {
            Spot::Inside { .. } => (true, 0.0),
            Spot::Outside { distance, .. } => (false, distance),
        };
        if is_green && (is_inside || !self.signal.is_closing) {
            return movers.mover(row).go_on();
        }
        if is_green || distance > self.apron() {
            return movers.mover(row).wait();
        }
        if movers.walk(row).pause != Pause::Diverted {
            let refuge = self.refuge(row, side, movers);
            let is_there = !is_inside && length(refuge - movers.body(row).position) < 2.0 * self.radius;
            if is_there { movers.mover(row).wait() } else { movers.mover(row).divert(refuge) }
        } else if !is_inside && movers.aim(row).way_from(movers.body(row).position) < self.radius {
            movers.mover(row).wait();
        }
    }

    /// A place beyond the apron, to the side of those who come out.
    fn refuge(&self, row: usize, side: usize, movers: &Movers) -> Vec2 {
        let (mouth, outward) = (self.outline.mouth(side), self.outline.outward(side));
        let is_left = outward.perp_dot(movers.body(row).position - mouth) > 0.0;
        let aside = if is_left { outward.perp() } else { -outward.perp() };
        let radius = movers.profile(row).def.radius;
        let out = movers.walls(row).slide(mouth, within_limits(mouth + outward * self.apron()), radius);
        movers.walls(row).slide(out, within_limits(out + aside * max(self.apron(), 2.0 * radius)), radius)
    }
}
