//! Reads for debuggers and viewers: an agent's order, why it is not moving, and every agent at a glance.

use glam::Vec2;

use super::World;
use crate::agents::Activity;
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::base::math::length;
use crate::exec::FloatMode;
use crate::locomotion::Aim;
use crate::orders::MoveDef;
use crate::teams::Team;

/// A walker that has come no nearer to its goal for this many seconds counts as blocked.
const BLOCKED_TIME: f32 = 1.0;

/// Why an agent is not on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Holdup {
    /// It is dying.
    Dying,
    /// It is a building, or not `movable`.
    Immovable,
    /// It is `host_driven`.
    HostDriven,
    /// It was told to hold.
    Holding,
    /// Its `stopped` latch is set.
    Stopped,
    /// An effect has stunned it.
    Stunned,
    /// Its `speed` is 0, or an effect has slowed it to that.
    NoSpeed,
    /// Its target is in range.
    InRange,
    /// It has a target, and waits for a place in range.
    NoPlace,
    /// Its persistent move waits for a way to open.
    ShutOut,
    /// It waits for its turn at a narrow passage.
    Queuing,
    /// Its route has not been found yet.
    RoutePending,
    /// It is as near to its goal as any route leads.
    Unreachable,
    /// It walks, but has come no nearer to its goal for a second.
    Blocked,
    /// It stands where its squad, its patrol or its ward wants it.
    InPlace,
    /// It has no order.
    NoOrder,
}

impl Holdup {
    /// A sentence for a debugger to show.
    #[doc(hidden)]
    pub fn description(self) -> &'static str {
        match self {
            Self::Dying => "It is dying.",
            Self::Immovable => "It is a building, or not movable.",
            Self::HostDriven => "It moves only when the host drives it.",
            Self::Holding => "It was told to hold its ground.",
            Self::Stopped => "Its stop latch is set.",
            Self::Stunned => "It is stunned.",
            Self::NoSpeed => "Its speed is 0.",
            Self::InRange => "Its target is in range.",
            Self::NoPlace => "It waits for a place in range of its target.",
            Self::ShutOut => "It waits for a way to open.",
            Self::Queuing => "It waits for its turn at a narrow passage.",
            Self::RoutePending => "Its route has not been found yet.",
            Self::Unreachable => "No route leads nearer to its goal.",
            Self::Blocked => "Others are in its way.",
            Self::InPlace => "It stands in its place.",
            Self::NoOrder => "It has no order.",
        }
    }
}

/// The move order that an agent follows, or will take up again after its chase.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveState {
    /// How it is carried out.
    pub def: MoveDef,
    /// The present goal, as the order gave it, and then the queued ones.
    pub goals: Vec<Vec2>,
    /// Whether it waits for a chase to end.
    pub is_suspended: bool,
}

/// What it takes to draw an agent from above.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Glimpse<'a> {
    /// Its id.
    pub id: AgentId,
    /// Where it is, in cm.
    pub position: Vec2,
    /// Its facing, as a unit vector.
    pub facing: Vec2,
    /// The half axes of its avoidance ellipse, X along the facing.
    pub axes: Vec2,
    /// The corners of a building in its own frame. Other agents have none.
    pub footprint: &'a [Vec2],
    /// Its team.
    pub team: Team,
    /// What it is doing.
    pub activity: Activity,
    /// Whether it flies.
    pub is_flying: bool,
    /// The health that it has left.
    pub health: u32,
    /// Its full health, or 0 if it cannot be hurt.
    pub max_health: u32,
}

impl World {
    /// Why an agent is not on its way, or `None` if it is.
    pub fn holdup(&self, id: AgentId) -> Result<Option<Holdup>> {
        let _mode = FloatMode::enter();
        let row = self.agents.require(id)?;
        Ok(self.inability(row).or_else(|| self.delay(row)))
    }

    /// What would keep the agent from walking, whatever its goal.
    fn inability(&self, row: usize) -> Option<Holdup> {
        let (activity, def) = (self.agents.body(row).activity, &self.agents.profile(row).def);
        let combat = self.combat.state(&self.agents, row);
        let causes = [
            (activity == Activity::Dying, Holdup::Dying),
            (def.host_driven, Holdup::HostDriven),
            (!self.agents.profile(row).takes_orders(), Holdup::Immovable),
            (activity == Activity::Holding, Holdup::Holding),
            (def.stopped, Holdup::Stopped),
            (combat.is_stunned, Holdup::Stunned),
            (def.speed == 0.0 || combat.speed_mult == 0.0, Holdup::NoSpeed),
        ];
        causes.into_iter().find(|cause| cause.0).map(|cause| cause.1)
    }

    fn delay(&self, row: usize) -> Option<Holdup> {
        let (body, profile, walk) = (self.agents.body(row), self.agents.profile(row), self.locomotion.walk(row));
        if walk.pause.stands() {
            return Some(if self.orders.is_shut_out(row) { Holdup::ShutOut } else { Holdup::Queuing });
        }
        if !walk.is_walking {
            return Some(match body.activity {
                _ if self.ai.target(row).in_range => Holdup::InRange,
                Activity::Chasing => Holdup::NoPlace,
                Activity::Idle => Holdup::NoOrder,
                _ => Holdup::InPlace,
            });
        }
        let aim = Aim::new(profile, walk, self.locomotion.course(row), self.navigation.terrain());
        let is_at_end = aim.way_from(body.position) <= profile.def.radius;
        let is_slow = length(body.position - body.previous) < 0.25 * profile.def.speed * self.clock.dt;
        let is_late = self.clock.since(walk.progress_tick) >= self.clock.ticks(BLOCKED_TIME);
        match (aim.is_pending, is_at_end) {
            (true, _) if is_slow => Some(Holdup::RoutePending),
            (_, true) if aim.is_unreachable => Some(Holdup::Unreachable),
            (_, true) if is_slow && body.activity != Activity::Moving => Some(Holdup::InPlace),
            _ => (is_slow && is_late).then_some(Holdup::Blocked),
        }
    }

    /// An agent's move order, if it has one.
    pub fn move_state(&self, id: AgentId) -> Result<Option<MoveState>> {
        let row = self.agents.require(id)?;
        let is_suspended = self.orders.is_suspended(row);
        let has_move = is_suspended || self.agents.body(row).activity == Activity::Moving;
        let order = self.orders.describe_move(row, id).filter(|_| has_move);
        Ok(order.map(|(def, goals)| MoveState { def, goals, is_suspended }))
    }

    /// Every agent, in the order that is quickest to read. That order changes between steps.
    #[inline]
    #[doc(hidden)]
    pub fn glimpses(&self) -> impl Iterator<Item = Glimpse<'_>> {
        self.agents.rows().map(|row| self.glimpse(row))
    }

    #[inline]
    fn glimpse(&self, row: usize) -> Glimpse<'_> {
        let (body, profile) = (self.agents.body(row), self.agents.profile(row));
        Glimpse {
            id: body.id,
            position: body.position,
            facing: body.facing,
            axes: profile.axes,
            footprint: if profile.def.is_building() { &profile.def.footprint } else { &[] },
            team: body.team,
            activity: body.activity,
            is_flying: profile.def.flying,
            health: if body.is_living() { self.combat.health(&self.agents, row) } else { 0 },
            max_health: profile.def.health,
        }
    }

    /// Changes whenever [`terrain_commands`](Self::terrain_commands) do, and costs nothing to read.
    #[doc(hidden)]
    pub fn terrain_hash(&self) -> u64 {
        self.navigation.terrain().digest()
    }
}
