//! The ways that walkers have taken up on one route, which merge into a tree toward its root.
//!
//! They are simulated state. So a walker goes on without a search after an edit or a rollback, and after its field has
//! left the cache.

use bytemuck::NoUninit;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::course::{LONGEST, is_sane};
use super::graph::class::Class;
use super::graph::damage::Damage;
use super::graph::field::{Field, NONE};
use super::graph::tile_map::{KeyMap, scramble};
use crate::base::math::length;
use crate::base::memory::held;
use crate::terrain::shape::Line;

/// The index that stands for the route's root.
pub const ROOT: u32 = NONE;

/// A point at which a way may bend.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Waypoint {
    pub at: Vec2,
    /// The cost and the length of the rest of the way.
    pub cost: f32,
    pub length: f32,
    /// An earlier index, or [`ROOT`].
    pub next: u32,
}

fn key(at: Vec2, cost: f32) -> u64 {
    scramble(u64::from(at.x.to_bits()) << 32 | u64::from(at.y.to_bits())) ^ u64::from(cost.to_bits())
}

fn mix(digest: u64, waypoint: &Waypoint) -> u64 {
    let rest = u64::from(waypoint.length.to_bits()) << 32 | u64::from(waypoint.next);
    scramble(scramble(digest ^ key(waypoint.at, waypoint.cost)) ^ rest)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedCorridors {
    waypoints: Vec<Waypoint>,
    first_passable: u32,
    first_shortest: u32,
}

/// Waypoints are only ever added, so that an index stays good for as long as the route does.
#[derive(Default)]
pub struct Corridors {
    waypoints: Vec<Waypoint>,
    /// The ways from earlier waypoints may be blocked by now.
    first_passable: u32,
    /// The ways from earlier waypoints may have short cuts by now.
    first_shortest: u32,
    digest: u64,
    /// The waypoints from `first_shortest` up to `indexed`, into which a new way may merge. It catches up on demand.
    by_key: KeyMap<u32>,
    indexed: u32,
}

impl Corridors {
    pub fn waypoints(&self) -> &[Waypoint] {
        &self.waypoints
    }

    /// The waypoints from `first` to the root, both included, each after its index.
    pub fn way(&self, first: u32, root: Vec2) -> impl Iterator<Item = (u32, Waypoint)> {
        let get = |index: u32| self.waypoints.get(index as usize).map(|&waypoint| (index, waypoint));
        let last = Waypoint { at: root, cost: 0.0, length: 0.0, next: ROOT };
        std::iter::successors(get(first), move |(_, waypoint)| get(waypoint.next)).chain([(ROOT, last)])
    }

    /// Adds the way from a node of `field`, as far as it is new. Gives the index of its first waypoint.
    pub fn record(&mut self, field: &Field, node: u32) -> u32 {
        for index in self.indexed.max(self.first_shortest)..self.waypoints.len() as u32 {
            let Waypoint { at, cost, .. } = self.waypoints[index as usize];
            self.by_key.insert(key(at, cost), index);
        }
        self.indexed = self.waypoints.len() as u32;

        let first_new = self.waypoints.len();
        let mut next = ROOT;
        for node in field.chain(node) {
            let known = self.by_key.get(&key(node.at, node.cost));
            if let Some(&index) = known.filter(|&&index| self.waypoints[index as usize].at == node.at) {
                next = index;
                break;
            }
            self.waypoints.push(Waypoint { at: node.at, cost: node.cost, length: 0.0, next: ROOT });
        }
        // Each waypoint must come after the one that it leads to.
        self.waypoints[first_new..].reverse();
        for index in first_new..self.waypoints.len() {
            let (to, rest) = self.waypoints.get(next as usize).map_or((field.key.root, 0.0), |it| (it.at, it.length));
            let waypoint = &mut self.waypoints[index];
            waypoint.length = length(to - waypoint.at) + rest;
            waypoint.next = next;
            self.digest = mix(self.digest, waypoint);
            next = index as u32;
        }
        next
    }

    #[inline]
    pub fn may_be_blocked(&self, index: u32) -> bool {
        index < self.first_passable
    }

    #[inline]
    pub fn may_have_short_cut(&self, index: u32) -> bool {
        index < self.first_shortest
    }

    /// Whether `damage` has put something in the way of a leg that was passable.
    pub fn is_blocked_by(&self, damage: &Damage, class: Class, root: Vec2) -> bool {
        self.waypoints[self.first_passable as usize..].iter().any(|from| {
            let to = self.waypoints.get(from.next as usize).map_or(root, |next| next.at);
            damage.blocks(class, &Line::new(from.at, to))
        })
    }

    pub fn note_blockage(&mut self) {
        self.first_passable = self.waypoints.len() as u32;
        self.note_opening();
    }

    pub fn note_opening(&mut self) {
        self.first_shortest = self.waypoints.len() as u32;
        self.by_key.clear();
    }

    pub fn digest(&self) -> u64 {
        self.digest ^ (u64::from(self.first_passable) << 32 | u64::from(self.first_shortest))
    }

    pub fn save(&self) -> SavedCorridors {
        let Self { first_passable, first_shortest, .. } = *self;
        SavedCorridors { waypoints: self.waypoints.clone(), first_passable, first_shortest }
    }

    pub fn restore(saved: &SavedCorridors) -> Option<Self> {
        let SavedCorridors { ref waypoints, first_passable, first_shortest } = *saved;
        let is_valid = |(it, index): (&Waypoint, u32)| {
            is_sane(it.at)
                && (0.0..f32::MAX).contains(&it.cost)
                && (0.0..0.5 * LONGEST).contains(&it.length)
                && (it.next < index || it.next == ROOT)
        };
        if first_passable > first_shortest || first_shortest as usize > waypoints.len() {
            return None;
        }
        waypoints.iter().zip(0..).all(is_valid).then(|| Self {
            waypoints: waypoints.clone(),
            first_passable,
            first_shortest,
            digest: waypoints.iter().fold(0, mix),
            ..Self::default()
        })
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + held(&self.waypoints) + 17 * self.by_key.capacity()
    }
}
