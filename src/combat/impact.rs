//! Whom a blow or a projectile hits where it comes down.

use glam::{Vec2, Vec3};

use super::damage::Hit;
use super::payload::{Harm, Payload};
use super::reach::{gap_to_point, height_gap};
use super::{Battlefield, Combat};
use crate::base::id::AgentId;
use crate::base::math::max;
use crate::spatial::{Tree, mask};
use crate::teams::{AttitudeSet, Party};

pub struct Impact {
    pub source: Party,
    /// Who was aimed at, and is hit whatever the source thinks of it.
    pub target: AgentId,
    /// Where it came from, which is what the target is thrown away from.
    pub origin: Vec2,
    pub point: Vec3,
    pub is_at_any_height: bool,
    pub payload: Payload,
}

impl Impact {
    /// The gap to an agent that it may hit, if that is at most `radius`.
    pub fn gap_within(&self, field: Battlefield, row: usize, radius: f32) -> Option<f32> {
        let (agents, body) = (field.agents, field.agents.body(row));
        let gap = max(gap_to_point(agents, row, self.point.truncate()), 0.0);
        let is_level = || self.is_at_any_height || self.is_level_with(field, row, radius);
        let is_affected =
            || AttitudeSet(self.payload.affects).contains(field.attitudes.of_agent(self.source, body.party()));
        let hits = gap <= radius
            && body.is_living()
            && (body.id != self.source.id || self.payload.harm == Harm::Healing)
            && self.payload.reaches_layer_of(agents.profile(row))
            && (body.id == self.target || is_affected())
            && is_level();
        hits.then_some(gap)
    }

    /// Heights count from the ground, so that a slope lets nobody off. Nor does the edge of a cliff under a flyer.
    fn is_level_with(&self, Battlefield { agents, terrain, .. }: Battlefield, row: usize, radius: f32) -> bool {
        let rise = terrain.height(agents.body(row).position) - terrain.height(self.point.truncate());
        let is_near = |z: f32| height_gap(agents, row, [z; 2]) <= radius;
        is_near(self.point.z + rise) || (agents.profile(row).def.flying && is_near(self.point.z))
    }

    /// Calls `found` once with each agent that may be within `radius`, in no fixed order.
    fn each_near(
        &self,
        Battlefield { agents, terrain, .. }: Battlefield,
        tree: &Tree,
        radius: f32,
        mut found: impl FnMut(usize),
    ) {
        let (center, reach) = (self.point.truncate(), radius + 1.0);
        agents.each_building_near(terrain, center, reach, &mut found);
        let margin = reach + agents.profiles().largest_unit_radius();
        tree.each_in_box(center - margin, center + margin, mask::EVERYBODY, |row| {
            if !agents.profile(row).is_building() {
                found(row);
            }
        });
    }

    /// Whom a projectile of this `radius` hits in place of its target.
    pub fn nearest_bystander(&self, field: Battlefield, tree: &Tree, radius: f32) -> Option<usize> {
        let mut nearest = None;
        self.each_near(field, tree, radius, |row| {
            let rank = self.gap_within(field, row, radius).map(|gap| (gap.to_bits(), field.agents.id(row).slot(), row));
            nearest = nearest.into_iter().chain(rank).min();
        });
        nearest.map(|(.., row)| row)
    }
}

impl Combat {
    /// Gathers a hit on the one agent in `row`.
    pub(super) fn strike(&mut self, impact: &Impact, field: Battlefield, row: usize) {
        let hit = Hit::new(field.agents, &self.table, row, impact.source.id, &impact.payload);
        self.hits.push(hit.with_knockback(field.agents, impact.origin, impact.payload.knockback));
    }

    /// Gathers hits on all within the payload's radius, in the order of their slots.
    pub(super) fn splash(&mut self, impact: &Impact, field: Battlefield, tree: &Tree) {
        let (agents, radius) = (field.agents, impact.payload.radius);
        impact.each_near(field, tree, radius, |row| {
            self.bystanders.extend(impact.gap_within(field, row, radius).map(|gap| (row, gap)));
        });
        self.bystanders.sort_unstable_by_key(|&(row, _)| agents.id(row).slot());
        for (row, gap) in self.bystanders.drain(..) {
            let payload = impact.payload.faded(gap);
            let origin = if gap == 0.0 { impact.origin } else { impact.point.truncate() };
            let hit = Hit::new(agents, &self.table, row, impact.source.id, &payload);
            self.hits.push(hit.with_knockback(agents, origin, payload.knockback));
        }
    }
}
