//! What an agent was told, and how it is getting on.

use bytemuck::{CheckedBitPattern, NoUninit};
use glam::Vec2;
use serde::Serialize;

use crate::agents::{Activity, Body, Profile};
use crate::base::limits::MAX_SPEED;
use crate::base::math::{length, min};
use crate::pathfinding::Course;
use crate::terrain::Terrain;

/// A jump shows in the state between it and the next step, and in the one after.
pub(super) const JUMP_TICKS: u8 = 2;

/// A chaser that stands steps aside for any friend who walks with less deference than its own.
#[derive(Clone, Copy, Debug, Default, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
#[allow(clippy::enum_variant_names, reason = "each says to whom it defers")]
pub enum Deference {
    /// That of every walker who is not in a chase.
    #[default]
    ToNobody,
    /// It fights hand to hand, or is on its way to a free place.
    ToOrders,
    /// It waits for a place, or walks up to fight hand to hand.
    ToFlankers,
    /// It shoots, which it can do from a step aside.
    ToAll,
}

/// Why a walker does not head for its goal just now. Any new walk or halt ends it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, NoUninit, CheckedBitPattern, Serialize)]
#[repr(u8)]
pub enum Pause {
    #[default]
    None,
    /// It stands and makes way as an idle agent does, and its route is kept up to date.
    Waiting,
    /// Its route leads to a place that is out of the way of others.
    Diverted,
    /// As `Waiting`, for a vehicle that lets another into a gap first. It has no progress but that one's.
    GivingWay,
}

impl Pause {
    #[inline(always)]
    pub fn stands(self) -> bool {
        matches!(self, Self::Waiting | Self::GivingWay)
    }
}

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, Default, NoUninit, Serialize)]
#[repr(C)]
pub struct Walk {
    /// Where the agent should be: the end of its walk, its post, or where the host drives it.
    pub goal: Vec2,
    /// The direction that it faces while it stands, or zero.
    pub rest_facing: Vec2,
    /// Scales its speed.
    pub pace: f32,
    /// How far past its goal it must be at rest; negative to stop short.
    pub run_out: f32,
    /// The way left when that was last measured.
    pub way: f32,
    /// The way left when it last made progress.
    pub best_way: f32,
    /// When it, or the queue that it waits in, last made progress.
    pub progress_tick: u32,
    /// How often it has pressed on a pack since then.
    pub presses: u8,
    /// How much it leans to the right, to join a lane.
    pub lean: i8,
    /// How often pushes on it have reversed while it was at rest.
    pub strain: u8,
    /// The steps for which its last spawn or teleport still shows.
    pub jump_ticks: u8,
    /// The direction of the last push.
    pub last_push: [i8; 2],
    /// It heads for its goal, unless the stop latch holds it.
    pub is_walking: bool,
    /// It is far from its goal, so its progress is not looked at on every tick.
    pub is_cruising: bool,
    /// It was moved or placed since the last step began.
    pub is_stirred: bool,
    /// Its facing changed in the last step, while it stood.
    pub has_turned: bool,
    /// What timed effects add to its speed, in thousandths of it. At -1000 it stands, as under the stop latch.
    pub speed_change: i16,
    /// It counts only in a chase.
    pub deference: Deference,
    pub pause: Pause,
    /// On its last step it was in touch with several others.
    pub is_hemmed_in: bool,
    /// It holds its velocity between two of its turns in the crowd.
    pub holds_velocity: bool,
}

impl Walk {
    /// Whether it jumped just before or since the last step, so that a renderer must not interpolate.
    pub fn has_jumped(&self) -> bool {
        self.jump_ticks > 0
    }

    /// Whether a standing agent needs another step.
    #[inline(always)]
    pub(super) fn is_restless(&self) -> bool {
        self.is_stirred | self.has_turned | self.has_jumped()
    }

    /// Whether its legs move it.
    #[inline(always)]
    pub(super) fn is_under_way(&self, profile: &Profile) -> bool {
        self.is_free_to_walk() & !profile.def.stopped
    }

    /// The same, but for the stop latch.
    #[inline(always)]
    pub(super) fn is_free_to_walk(&self) -> bool {
        self.is_walking & !self.is_rooted() & !self.pause.stands()
    }

    #[inline(always)]
    pub(super) fn speed(&self, profile: &Profile) -> f32 {
        self.speed_from(profile.def.speed)
    }

    #[inline(always)]
    pub(super) fn speed_from(&self, usual: f32) -> f32 {
        min(usual * self.pace * self.haste(), MAX_SPEED)
    }

    /// The factor that timed effects put on its speed.
    #[inline(always)]
    pub fn haste(&self) -> f32 {
        f32::from(self.speed_change) * 0.001 + 1.0
    }

    /// Whether timed effects keep it from walking.
    #[inline(always)]
    pub fn is_rooted(&self) -> bool {
        self.speed_change <= -1000
    }

    #[inline(always)]
    pub(super) fn note_progress(&mut self, tick: u32) {
        self.best_way = self.way;
        self.progress_tick = tick;
        self.presses = 0;
    }
}

/// The next stretch of a walk.
pub struct Aim {
    pub target: Vec2,
    /// The way from the target to the end.
    pub beyond: f32,
    /// Where the walk ends: its goal, or the nearest point to that which can be reached.
    pub end: Vec2,
    /// Its route is not known yet.
    pub is_pending: bool,
    pub is_unreachable: bool,
}

impl Aim {
    #[inline(always)]
    pub fn new(profile: &Profile, walk: &Walk, course: &Course, terrain: &Terrain) -> Self {
        if profile.def.flying {
            let end = terrain.keep_on_map(walk.goal, profile.def.radius);
            return Self { target: end, beyond: 0.0, end, is_pending: false, is_unreachable: end != walk.goal };
        }
        Self {
            target: course.target(),
            beyond: course.beyond(),
            end: course.end(),
            is_pending: course.is_pending(),
            is_unreachable: course.is_unreachable(),
        }
    }

    #[inline(always)]
    pub fn way_from(&self, position: Vec2) -> f32 {
        length(self.target - position) + self.beyond
    }
}

/// The Z at which an agent belongs at `position`, if it is at `z` now.
#[inline]
pub fn altitude(profile: &Profile, terrain: &Terrain, position: Vec2, z: f32) -> f32 {
    if profile.def.lock_z { z } else { terrain.height(position) + profile.heights()[0] }
}

/// Whether neither the crowd nor its own legs move the agent.
#[inline(always)]
pub(super) fn is_fixed(body: &Body, profile: &Profile) -> bool {
    matches!(body.activity, Activity::Holding | Activity::Dying) || !profile.takes_orders()
}
