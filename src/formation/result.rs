//! What a request gives back.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::def::check_count;
use super::job::{check_facing, check_footprint};
use crate::base::debug::{DebugKind, DebugLine};
use crate::base::error::{Error, Result, check_points};
use crate::base::id::AgentId;
use crate::base::math;

const FOOTPRINT_SIDES: usize = 12;

/// Names one formation request. Zero is null.
///
/// The handle of a timed request is equal on all peers and survives a restore, which makes a local one stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct FormationHandle(pub u64);

impl FormationHandle {
    /// No request.
    pub const NULL: Self = Self(0);
}

/// Who goes where.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FormationResult {
    /// The agents that got a slot, in the selection's order.
    pub agents: Vec<AgentId>,
    /// The goal of each.
    pub goals: Vec<Vec3>,
    /// The formation's direction, as a unit vector.
    pub facing: Vec2,
    /// Whether the shape had too few usable slots, and grew outward.
    pub grew: bool,
    pub(super) starts: Vec<Vec3>,
    pub(super) radii: Vec<f32>,
}

impl FormationResult {
    /// For each agent: a mark on its slot that points along the facing, its footprint, and a line from where it stood.
    pub fn debug_lines(&self) -> Vec<DebugLine> {
        let corners: [Vec3; FOOTPRINT_SIDES + 1] =
            std::array::from_fn(|corner| math::direction(corner as f32 * 360.0 / FOOTPRINT_SIDES as f32).extend(0.0));
        let mut lines = Vec::with_capacity(self.goals.len() * (FOOTPRINT_SIDES + 2));
        for ((&goal, &start), &radius) in self.goals.iter().zip(&self.starts).zip(&self.radii) {
            lines.push(DebugLine { from: goal, to: goal + self.facing.extend(0.0) * radius, kind: DebugKind::Slot });
            lines.extend(corners.windows(2).map(|side| DebugLine {
                from: goal + side[0] * radius,
                to: goal + side[1] * radius,
                kind: DebugKind::Footprint,
            }));
            lines.push(DebugLine { from: start, to: goal, kind: DebugKind::Assignment });
        }
        lines
    }

    /// Drops the agents that are gone, each with its slot.
    pub(super) fn retain(&mut self, is_alive: impl Fn(AgentId) -> bool) {
        fn keep<T>(items: &mut Vec<T>, alive: &[bool]) {
            let mut alive = alive.iter();
            items.retain(|_| alive.next() == Some(&true));
        }
        let alive: Vec<bool> = self.agents.iter().map(|&agent| is_alive(agent)).collect();
        keep(&mut self.agents, &alive);
        keep(&mut self.goals, &alive);
        keep(&mut self.starts, &alive);
        keep(&mut self.radii, &alive);
    }

    pub(super) fn validate(&self) -> Result<()> {
        let count = self.agents.len();
        check_count("the result's agent count", count)?;
        if [self.goals.len(), self.starts.len(), self.radii.len()] != [count; 3] {
            return Err(Error::invalid(format!("a result has {count} agents, but not as many slots")));
        }
        check_facing(self.facing)?;
        check_points("goals", &self.goals)?;
        check_points("starts", &self.starts)?;
        self.radii.iter().try_for_each(|&radius| check_footprint(radius))
    }

    pub(super) fn memory(&self) -> usize {
        self.agents.capacity() * (size_of::<AgentId>() + 2 * size_of::<Vec3>() + size_of::<f32>())
    }
}
