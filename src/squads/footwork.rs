//! How a member that has an enemy in reach moves, while its squad stands.

use glam::Vec2;

use super::pass::Situation;
use crate::agents::Agents;
use crate::combat::{can_bear_on, chase_range};

#[derive(Clone, Copy, Default)]
pub enum Footwork {
    /// It goes right to where it fights.
    #[default]
    Closes,
    /// It can strike, and moves only if it has been pushed well off that.
    Strikes,
    /// A vehicle that can strike stays, since the way back to its place would turn it away.
    Parks,
    /// Any other vehicle drives at this point, which is its only way to turn.
    DrivesAt(Vec2),
}

impl Footwork {
    /// For the member in `row`, who has or is about to take the target in `other`.
    pub fn of(row: usize, other: usize, &Situation { agents, ai, .. }: &Situation) -> Self {
        let (profile, target) = (agents.profile(row), ai.target(row));
        if !profile.drives_to_turn() || profile.def.weapons.is_empty() {
            return if target.in_range && reaches(agents, row, other) { Self::Strikes } else { Self::Closes };
        }
        let lacks_shot = target.agent == agents.id(other) && !target.in_range;
        if !lacks_shot && reaches(agents, row, other) && can_bear_on(agents, row, other) {
            Self::Parks
        } else {
            Self::DrivesAt(agents.aim_point(other, agents.body(row).position))
        }
    }
}

/// False for an armed agent that is too far for a blow to start. It may still count as in range, by its margin.
pub fn reaches(agents: &Agents, row: usize, other: usize) -> bool {
    agents.profile(row).def.weapons.is_empty() || agents.gap(row, other).width <= chase_range(agents, row, other)
}
