//! Lets the ground follow the agents that have a footprint.

use super::World;
use crate::agents::Body;
use crate::base::math::within_limits;
use crate::terrain::shape::{Corner, NOWHERE, bounds, union};

impl World {
    /// Brings the ground into line with the agents in `rows`, which have come, moved, changed or died, and ejects those who
    /// are now under one.
    pub(super) fn rebuild(&mut self, rows: impl IntoIterator<Item = usize>) {
        let mut built_over = NOWHERE;
        for row in rows {
            let outline = self.outline_of(row);
            if self.navigation.set_building(self.agents.id(row), &outline) {
                built_over = union(built_over, bounds(&outline));
            }
        }
        if built_over != NOWHERE {
            self.eject_within(built_over);
        }
    }

    pub(super) fn restore_buildings(&mut self) {
        let rows = self.agents.rows().filter(|&row| self.agents.profile(row).is_building());
        let mut buildings: Vec<_> = rows.map(|row| (self.agents.id(row), self.outline_of(row))).collect();
        buildings.sort_unstable_by_key(|building| building.0);
        self.navigation.restore_buildings(&buildings);
    }

    /// It is empty for all but a living building.
    fn outline_of(&self, row: usize) -> Vec<Corner> {
        let body = self.agents.body(row);
        // A damaged snapshot may hold any place, and a facing of any length.
        let is_sound = body.position == within_limits(body.position) && body.facing.is_normalized();
        // Equal outlines must have equal digests, and adding zero takes the sign off a zero.
        let plain = |Corner { at, normal }| Corner { at: at + 0.0, normal: normal + 0.0 };
        let corners = |body: &Body| self.agents.profile(row).corners(body).map(plain).collect();
        if body.is_living() && is_sound { corners(body) } else { Vec::new() }
    }
}
