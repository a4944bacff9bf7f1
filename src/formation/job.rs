//! The captured inputs of a request.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};

use super::assign::{Checkpoint, Interrupted, assign};
use super::def::{MAX_SIZE_MULTIPLIER, check_at_most, check_count};
use super::input::Altitude;
use super::result::FormationResult;
use crate::base::error::{Error, Result, check_point, check_range};
use crate::base::hash::hash;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_FORMATION_TICKS, MAX_RADIUS};
use crate::base::math::{max, min};

/// An agent and a slot that suits it. Agents of one pool may swap slots, so every outcome is one to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seat {
    pub agent: AgentId,
    pub start: Vec3,
    pub radius: f32,
    pub altitude: Altitude,
    /// `None` for an agent that keeps this slot.
    pub pool: Option<u32>,
    /// On the ground.
    pub slot: Vec3,
}

/// A formation request whose slots are chosen and checked against the ground, and only wait to be assigned.
///
/// Commands, packets and snapshots carry this, so no other peer repeats the traces. Cloning it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FormationJob {
    pub(super) seats: Arc<[Seat]>,
    pub(super) facing: Vec2,
    pub(super) grew: bool,
    max_ticks: u32,
    #[serde(skip)]
    digest: OnceCell<u64>,
}

impl PartialEq for FormationJob {
    fn eq(&self, other: &Self) -> bool {
        (self.facing, self.grew, self.max_ticks) == (other.facing, other.grew, other.max_ticks)
            && self.seats == other.seats
    }
}

impl FormationJob {
    pub(super) fn new(seats: Vec<Seat>, facing: Vec2, grew: bool, max_ticks: u32) -> Self {
        Self { seats: seats.into(), facing, grew, max_ticks, digest: OnceCell::new() }
    }

    /// The steps after which the result appears; 0 for a local request.
    pub fn max_ticks(&self) -> u32 {
        self.max_ticks
    }

    /// Refuses a job that no request could have made, as damaged bytes may hold.
    pub fn validate(&self) -> Result<()> {
        check_count("the job's agent count", self.seats.len())?;
        check_at_most("max_ticks", self.max_ticks, MAX_FORMATION_TICKS)?;
        check_facing(self.facing)?;
        for (index, seat) in self.seats.iter().enumerate() {
            check_point(format_args!("the start of agent {index}"), seat.start)?;
            check_point(format_args!("the slot of agent {index}"), seat.slot)?;
            check_footprint(seat.radius)?;
            check_range("an agent's altitude", seat.altitude.above(0.0), -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        let mut agents: Vec<_> = self.seats.iter().map(|seat| seat.agent).collect();
        agents.sort_unstable();
        match agents.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => Err(Error::invalid(format!("agent {} has two slots, but may have one", pair[0].0))),
            None => Ok(()),
        }
    }

    /// A hash of the whole job, computed once.
    pub(crate) fn digest(&self) -> u64 {
        // Plain data always encodes.
        *self.digest.get_or_init(|| hash(&postcard::to_stdvec(self).unwrap_or_default()))
    }

    /// The background work: deals each pool's slots to its agents.
    pub(super) fn solve(&self, checkpoint: Checkpoint) -> Result<FormationResult, Interrupted> {
        let seats = &*self.seats;
        let mut slots: Vec<Vec3> = seats.iter().map(|seat| seat.slot).collect();
        let mut pooled: Vec<_> = (0..seats.len()).filter(|&index| seats[index].pool.is_some()).collect();
        // By id, so that the order of the selection breaks no tie.
        pooled.sort_unstable_by_key(|&index| (seats[index].pool, seats[index].agent));
        for pool in pooled.chunk_by(|&a, &b| seats[a].pool == seats[b].pool) {
            let mut offered = pool.to_vec();
            offered.sort_unstable();
            let starts: Vec<_> = pool.iter().map(|&index| seats[index].start.truncate()).collect();
            let places: Vec<_> = offered.iter().map(|&index| seats[index].slot.truncate()).collect();
            for (&index, taken) in pool.iter().zip(assign(&starts, &places, checkpoint)?) {
                slots[index] = seats[offered[taken as usize]].slot;
            }
        }
        Ok(FormationResult {
            agents: seats.iter().map(|seat| seat.agent).collect(),
            goals: seats
                .iter()
                .zip(slots)
                .map(|(seat, slot)| slot.with_z(within_world(seat.altitude.above(slot.z))))
                .collect(),
            facing: self.facing,
            grew: self.grew,
            starts: seats.iter().map(|seat| seat.start).collect(),
            radii: seats.iter().map(|seat| seat.radius).collect(),
        })
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.seats)
    }
}

pub(super) fn within_world(coordinate: f32) -> f32 {
    max(min(coordinate, MAX_COORDINATE), -MAX_COORDINATE)
}

pub(super) fn check_facing(facing: Vec2) -> Result<()> {
    check_range("the squared length of the facing", facing.length_squared(), 0.99, 1.01)
}

pub(super) fn check_footprint(radius: f32) -> Result<()> {
    // A capsule that lies on its side is wider than its radius.
    check_range("an agent's footprint", radius, 0.0, 16.0 * MAX_RADIUS * MAX_SIZE_MULTIPLIER)
}
