//! The captured inputs of a request.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};

use super::assign::{Checkpoint, Interrupted, assign};
use super::def::{MAX_SIZE_MULTIPLIER, check_at_most, check_count};
use super::deferred::Deferred;
use super::input::Altitude;
use super::result::FormationResult;
use crate::base::error::{Error, ErrorKind, Result, check_point, check_range};
use crate::base::hash::hash;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_FORMATION_TICKS, MAX_RADIUS};
use crate::base::math::{max, min};

/// An agent and a slot that suits it. Agents of one pool may swap slots, so every outcome is one to one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Pairing {
    pub agent: AgentId,
    pub start: Vec3,
    pub radius: f32,
    pub altitude: Altitude,
    /// `None` for an agent that keeps this slot.
    pub pool: Option<u32>,
    /// On the ground.
    pub slot: Vec3,
}

/// A formation request whose slots are chosen and checked against the ground, and only wait to be assigned; or,
/// with [`in_background`](crate::FormationDef::in_background), all that choosing them needs.
///
/// Commands, packets and snapshots carry this, so no other peer repeats the traces. Cloning it is cheap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FormationJob {
    pub(super) pairings: Arc<[Pairing]>,
    pub(super) facing: Vec2,
    pub(super) grew: bool,
    max_ticks: u32,
    /// Takes the place of the pairings.
    #[serde(default)]
    deferred: Option<Arc<Deferred>>,
    #[serde(skip)]
    digest: OnceCell<u64>,
}

impl PartialEq for FormationJob {
    fn eq(&self, other: &Self) -> bool {
        (self.facing, self.grew, self.max_ticks) == (other.facing, other.grew, other.max_ticks)
            && self.pairings == other.pairings
            && self.deferred == other.deferred
    }
}

impl FormationJob {
    pub(super) fn new(pairings: Vec<Pairing>, facing: Vec2, grew: bool, max_ticks: u32) -> Self {
        Self { pairings: pairings.into(), facing, grew, max_ticks, deferred: None, digest: OnceCell::new() }
    }

    pub(super) fn deferred(deferred: Deferred, facing: Vec2, max_ticks: u32) -> Self {
        Self { deferred: Some(Arc::new(deferred)), ..Self::new(Vec::new(), facing, false, max_ticks) }
    }

    /// The steps after which the result appears; 0 for a local request.
    pub fn max_ticks(&self) -> u32 {
        self.max_ticks
    }

    /// Refuses a job that no request could have made, as damaged bytes may hold.
    pub fn validate(&self) -> Result<()> {
        check_count("the job's agent count", self.pairings.len())?;
        check_at_most("max_ticks", self.max_ticks, MAX_FORMATION_TICKS)?;
        check_facing(self.facing)?;
        for (index, pairing) in self.pairings.iter().enumerate() {
            check_point(format_args!("the start of agent {index}"), pairing.start)?;
            check_point(format_args!("the slot of agent {index}"), pairing.slot)?;
            check_footprint(pairing.radius)?;
            check_range("an agent's altitude", pairing.altitude.above(0.0), -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        self.deferred.as_deref().map_or(Ok(()), Deferred::validate)?;
        check_distinct(self.pairings.iter().map(|pairing| pairing.agent))
    }

    /// A hash of the whole job, computed once.
    pub(crate) fn digest(&self) -> u64 {
        // Plain data always encodes.
        *self.digest.get_or_init(|| hash(&postcard::to_stdvec(self).unwrap_or_default()))
    }

    /// The result at once, on this thread and without a world, as for a preview.
    #[doc(hidden)]
    pub fn preview(&self) -> Result<FormationResult> {
        let _mode = crate::exec::FloatMode::enter();
        self.validate()?;
        self.solve(&|| Ok(()))
    }

    /// The background work.
    pub(super) fn solve(&self, checkpoint: Checkpoint) -> Result<FormationResult> {
        Ok(match &self.deferred {
            Some(deferred) => deferred.choose_slots(checkpoint)?.assign_slots(checkpoint)?,
            None => self.assign_slots(checkpoint)?,
        })
    }

    /// Deals each pool's slots to its agents.
    fn assign_slots(&self, checkpoint: Checkpoint) -> Result<FormationResult, Interrupted> {
        let pairings = &*self.pairings;
        let mut slots: Vec<Vec3> = pairings.iter().map(|pairing| pairing.slot).collect();
        let mut pooled: Vec<_> = (0..pairings.len()).filter(|&index| pairings[index].pool.is_some()).collect();
        // By id, so that the order of the selection breaks no tie.
        pooled.sort_unstable_by_key(|&index| (pairings[index].pool, pairings[index].agent));
        for pool in pooled.chunk_by(|&a, &b| pairings[a].pool == pairings[b].pool) {
            let mut offered = pool.to_vec();
            offered.sort_unstable();
            let starts: Vec<_> = pool.iter().map(|&index| pairings[index].start.truncate()).collect();
            let places: Vec<_> = offered.iter().map(|&index| pairings[index].slot.truncate()).collect();
            for (&index, taken) in pool.iter().zip(assign(&starts, &places, checkpoint)?) {
                slots[index] = pairings[offered[taken as usize]].slot;
            }
        }
        Ok(FormationResult {
            agents: pairings.iter().map(|pairing| pairing.agent).collect(),
            goals: pairings
                .iter()
                .zip(slots)
                .map(|(pairing, slot)| slot.with_z(within_world(pairing.altitude.above(slot.z))))
                .collect(),
            facing: self.facing,
            grew: self.grew,
            starts: pairings.iter().map(|pairing| pairing.start).collect(),
            radii: pairings.iter().map(|pairing| pairing.radius).collect(),
        })
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&*self.pairings) + self.deferred.as_deref().map_or(0, Deferred::memory)
    }
}

impl From<Interrupted> for Error {
    fn from(_: Interrupted) -> Self {
        Self::new(ErrorKind::Stale, "the formation request was cancelled")
    }
}

pub(super) fn check_distinct(agents: impl Iterator<Item = AgentId>) -> Result<()> {
    let mut agents: Vec<_> = agents.collect();
    agents.sort_unstable();
    match agents.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::invalid(format!("agent {} has two slots, but may have one", pair[0].0))),
        None => Ok(()),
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
