//! What weapons, the fog and chance add to the choice of targets, and take from it.

use super::Situation;
use crate::base::id::AgentId;
use crate::combat::Combat;
use crate::fog::Fog;

#[derive(Clone, Copy)]
pub struct Intelligence<'a> {
    pub combat: &'a Combat,
    pub fog: &'a Fog,
    /// The world's.
    pub seed: u64,
}

impl Situation<'_> {
    /// Whether the agent in `other` is doomed, is hidden by the fog, or is a wall that is only attacked when in the way.
    #[inline(always)]
    pub fn is_ruled_out(&self, row: usize, other: usize) -> bool {
        let (agents, theirs) = (self.agents, self.agents.profile(other));
        let rules_out = |Intelligence { combat, fog, .. }| {
            combat.spares(agents, row, other) || !fog.allows_target(row, other, agents, self.terrain)
        };
        theirs.is_wall() || self.intelligence.is_some_and(rules_out)
    }

    /// The row of the hostile that the agent's team shows it.
    #[inline]
    pub fn spotted(&self, row: usize) -> Option<usize> {
        let spotted = self.intelligence?.combat.spotted(row);
        if spotted == AgentId::NULL { None } else { self.agents.living_row(spotted) }
    }
}
