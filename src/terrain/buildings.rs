//! The ground that buildings stand on.
//!
//! A building blocks as an obstacle does, but it follows from an agent. So it has no id of the host's, and is neither saved
//! with the terrain nor part of its digest: a rollback can cross the fall of a wall.

use std::collections::BTreeMap;

use super::box_tree::BoxTree;
use super::shape::{Area, Corner, bounds, overlap};
use super::{ObstacleDef, Terrain};
use crate::base::hash::{hash, hash_seeded};
use crate::base::id::AgentId;

#[derive(Default)]
pub struct Buildings {
    outlines: BTreeMap<AgentId, Vec<Corner>>,
    boxes: BoxTree<AgentId>,
    /// A hash of the outlines.
    pub(super) digest: u64,
}

impl Buildings {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    pub fn outline(&self, id: AgentId) -> Option<&[Corner]> {
        self.outlines.get(&id).map(Vec::as_slice)
    }

    /// By rising id.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &[Corner])> {
        self.outlines.iter().map(|(&id, outline)| (id, &outline[..]))
    }

    /// Calls `found` with each building whose bounds overlap `area`, in no fixed order.
    pub fn each_in(&self, area: Area, mut found: impl FnMut(AgentId)) {
        let visit = |_, &id: &AgentId| {
            found(id);
            false
        };
        self.boxes.any(|bounds| overlap(bounds, area), visit);
    }

    pub(super) fn memory(&self) -> usize {
        let outline = |corners: &Vec<Corner>| size_of::<(AgentId, Vec<Corner>)>() + 2 * size_of_val(&**corners);
        self.outlines.values().map(outline).sum::<usize>() + self.boxes.memory()
    }
}

/// Keeps a building apart from an obstacle on the same spot that the host has numbered with the agent's id.
fn shape_id(id: AgentId) -> u64 {
    hash(&id.0.to_le_bytes())
}

fn digest_outline(id: AgentId, outline: &[Corner]) -> u64 {
    outline.iter().fold(id.0, |digest, corner| hash_seeded(bytemuck::bytes_of(&corner.at), digest))
}

impl Terrain {
    /// The agent has no building yet.
    pub fn add_building(&mut self, id: AgentId, outline: &[Corner]) {
        let area = self.shapes.insert_polygon(shape_id(id), outline, ObstacleDef::default());
        self.buildings.boxes.insert(area, id.0, id);
        self.buildings.digest ^= digest_outline(id, outline);
        self.buildings.outlines.insert(id, outline.to_vec());
        self.forget_near(area);
    }

    /// Gives the outline that the building had, if there was one.
    pub fn remove_building(&mut self, id: AgentId) -> Option<Vec<Corner>> {
        let outline = self.buildings.outlines.remove(&id)?;
        self.buildings.digest ^= digest_outline(id, &outline);
        let area = bounds(&outline);
        self.shapes.remove(shape_id(id), area);
        self.buildings.boxes.remove(area, id.0);
        self.forget_near(area);
        Some(outline)
    }
}
