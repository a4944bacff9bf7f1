//! What every agent that thinks may read, and the rules of who can fight whom from where.

use glam::Vec2;

use super::guard::Guard;
use super::intelligence::Intelligence;
use super::{Chase, Patrols, Stance};
use crate::agents::{Agents, Column, Profile};
use crate::base::clock::Clock;
use crate::base::math::max;
use crate::combat::{can_engage, can_lob_at, chase_range};
use crate::orders::Orders;
use crate::perception::Perception;
use crate::teams::{Attitude, Attitudes};
use crate::terrain::Terrain;
use crate::terrain::space::Space;

/// The least range, in cm. Avoidance keeps a walker just short of contact.
pub const LEAST_RANGE: f32 = 5.0;
/// From a range of this many radii on, there is room for another rank behind a fighter.
const RANGED: f32 = 4.0;
/// A queue moves up once it has a gap of this many radii. Behind a melee it takes more, or every death would set a whole
/// file shuffling.
const QUEUE_GAP: f32 = 2.0;
const RESERVES_GAP: f32 = 3.0;
/// A chaser brakes for a point up to this many cm within the gap that it wants.
pub(super) const OVERSHOOT: f32 = 50.0;
/// A shooter stays so many radii beyond its `min_range`, since friends who press from behind move it on.
const SHOVE: f32 = 4.0;

pub(super) struct Situation<'a> {
    pub agents: &'a Agents,
    pub attitudes: &'a Attitudes,
    pub perception: &'a Perception,
    pub orders: &'a Orders,
    pub patrols: &'a Patrols,
    pub guards: &'a Column<Guard>,
    pub terrain: &'a Terrain,
    pub clock: Clock,
    /// `None` for an order between two steps, which chooses no target.
    pub intelligence: Option<Intelligence<'a>>,
    /// If false, all targets have the same rank.
    pub has_ranks: bool,
    /// Whether a team or an attitude may have changed since the last step.
    pub is_upset: bool,
}

impl Situation<'_> {
    /// The gap within which the agent in `row` has the agent in `other` in range.
    #[inline(always)]
    pub fn range(&self, row: usize, other: usize) -> f32 {
        max(chase_range(self.agents, row, other), LEAST_RANGE)
    }

    /// Whether nothing stands in the way of an attack from where the agent in `row` is.
    #[inline]
    pub fn has_shot(&self, row: usize, other: usize) -> bool {
        can_lob_at(self.agents, row, other) || self.agents.has_clear_shot(self.terrain, row, other)
    }

    /// Whether the agent in `row` may go for the living agent in `other` without an order.
    #[inline(always)]
    pub fn may_take(&self, row: usize, other: usize) -> bool {
        let [own_def, other_def] = [row, other].map(|row| &self.agents.profile(row).def.targeting);
        self.is_hostile(row, other)
            && !own_def.ignores(other_def)
            && can_engage(self.agents, row, other)
            && !self.is_ruled_out(row, other)
    }

    #[inline(always)]
    pub fn is_hostile(&self, row: usize, other: usize) -> bool {
        self.attitudes.of_agent(self.agents.body(row).party(), self.agents.body(other).party()) == Attitude::Hostile
    }

    /// How much the agent in `row` wants the agent in `other` as its target.
    #[inline(always)]
    pub fn rank(&self, row: usize, other: usize) -> u16 {
        self.agents.profile(row).def.targeting.rank_of(&self.agents.profile(other).def.targeting)
    }

    /// Whether an agent with this `range` shoots rather than strikes.
    #[inline(always)]
    pub fn is_ranged(&self, row: usize, range: f32) -> bool {
        range >= RANGED * self.agents.profile(row).def.radius
    }

    /// Whether agents of `profile` shoot from so far off that one with this `range` must get past them.
    pub fn outranges(&self, profile: &Profile, range: f32) -> bool {
        profile.ranges[1] >= RANGED * profile.def.radius && profile.ranges[1] > 2.0 * range
    }

    /// Whether an agent in range of `other` could stand nearer, to make room behind it.
    pub fn has_room_to_step_in(&self, row: usize, other: usize) -> bool {
        let range = self.range(row, other);
        self.is_ranged(row, range) && self.agents.gap(row, other).width > self.nearest_stand(row, range)
    }

    /// The gap down to which a shooter with this `range` steps in.
    #[inline(always)]
    pub fn nearest_stand(&self, row: usize, range: f32) -> f32 {
        let def = &self.agents.profile(row).def;
        let dead_zones =
            def.weapons.iter().map(|weapon| weapon.min_range).filter(|&least| least > 0.0 && least < range);
        let clear_of_them = dead_zones.map(|least| least + OVERSHOOT + SHOVE * def.radius);
        clear_of_them.fold(max(0.25 * range, 2.0 * def.radius), max)
    }

    /// The gap to the one ahead beyond which the agent in `row` moves up.
    #[inline(always)]
    pub fn gap_in_queue(&self, row: usize, chase: &Chase) -> f32 {
        let profile = self.agents.profile(row);
        let is_in_reserve =
            chase.stance == Stance::Queuing && !chase.is_ordered() && !self.is_ranged(row, profile.ranges[1]);
        profile.def.radius * if is_in_reserve { RESERVES_GAP } else { QUEUE_GAP }
    }

    /// Whether the one has gone behind whom the agent in `row` waits.
    #[inline(always)]
    pub fn has_way_opened(&self, row: usize, chase: &Chase) -> bool {
        let (agents, gap) = (self.agents, self.gap_in_queue(row, chase));
        let has_gone = |ahead: usize| !agents.body(ahead).is_living() || agents.gap(row, ahead).width > gap;
        chase.slot_ahead().and_then(|slot| agents.row_of_slot(slot)).is_some_and(has_gone)
    }

    /// The point that the agent in `row` walks to for `other`: its centre, or the ground beside a building.
    #[inline(always)]
    pub fn goal_at(&self, row: usize, other: usize) -> Vec2 {
        if !self.agents.profile(other).is_building() {
            return self.agents.body(other).position;
        }
        let gap = self.agents.gap(row, other);
        self.agents.body(row).position + gap.toward * (gap.width - 0.5 * LEAST_RANGE)
    }

    /// Whether no wall stands in the straight way to `other`.
    pub fn can_walk_straight(&self, row: usize, other: usize) -> bool {
        let from = self.agents.body(row).position;
        self.walls(row).is_none_or(|walls| walls.is_clear(from, self.goal_at(row, other), 0.0))
    }

    /// The walls that stop the agent, if there are any.
    pub fn walls(&self, row: usize) -> Option<Space<'_>> {
        let has_walls = !self.terrain.is_open() && !self.agents.profile(row).def.flying;
        has_walls.then(|| self.terrain.space_for(self.agents.move_filter(row)))
    }

    /// The tick so many seconds from now.
    #[inline]
    pub fn after(&self, seconds: f32) -> u32 {
        self.clock.tick.saturating_add(self.clock.ticks(seconds))
    }
}
