//! Keeps the terrain's buildings in step with the agents that they stand for.

use super::Navigation;
use super::graph::damage::{Change, Damage};
use super::graph::quadtree::DetailChange;
use crate::base::id::AgentId;
use crate::terrain::shape::{Corner, bounds};

impl Navigation {
    /// Gives an agent's building a new outline, or with an empty one removes it. Says whether that is a change.
    pub fn set_building(&mut self, id: AgentId, outline: &[Corner]) -> bool {
        let Some(damage) = self.replace_building(id, outline) else { return false };
        self.forget(&damage);
        self.pacing.terrain_changed = 1;
        true
    }

    /// After a restore, whose routes already know of them, makes these all the buildings. Their ids ascend.
    pub fn restore_buildings(&mut self, buildings: &[(AgentId, Vec<Corner>)]) {
        let is_gone = |id: &AgentId| buildings.binary_search_by_key(id, |building| building.0).is_err();
        let gone: Vec<_> = self.terrain().buildings.iter().map(|(id, _)| id).filter(is_gone).collect();
        let removals = gone.into_iter().map(|id| (id, &[][..]));
        for (id, outline) in removals.chain(buildings.iter().map(|(id, outline)| (*id, &outline[..]))) {
            if let Some(damage) = self.replace_building(id, outline) {
                self.cache.forget(&damage, &self.ground);
            }
        }
        self.cache.reinstate(&self.ground);
    }

    /// Gives `None` if it has that outline already.
    fn replace_building(&mut self, id: AgentId, outline: &[Corner]) -> Option<Damage> {
        if self.terrain().buildings.outline(id).unwrap_or_default() == outline {
            return None;
        }
        let mut damage = self.ground.begin_change();
        let old = self.ground.terrain.remove_building(id).unwrap_or_default();
        if !outline.is_empty() {
            self.ground.terrain.add_building(id, outline);
        }
        let mut detail = DetailChange::default();
        for (corners, change, sign) in [(&old[..], Change::WallWent, -1), (outline, Change::WallCame, 1)] {
            corners.iter().for_each(|corner| self.ground.quadtree.note(&mut detail, corner.at, sign));
            if !corners.is_empty() {
                damage.add(bounds(corners), change);
            }
        }
        self.ground.resplit(detail, &mut damage);
        Some(damage)
    }
}
