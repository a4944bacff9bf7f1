//! Describes agents to the crowd: where each heads, how fast, and how readily it gives way.

use glam::Vec2;

use crate::agents::{Activity, Agents, Motion, Profile, Profiles, flag};
use crate::base::limits::MAX_SPEED;
use crate::base::math::{length, max, min};
use crate::crowd::{Body, Intent, LANES, Outline, Point, Population, Size, tag};
use crate::exec::prefetch;
use crate::pathfinding::Course;
use crate::teams::{Attitudes, Team};
use crate::terrain::Terrain;

/// How much more readily than under orders an agent gives way while it goes back to its post, and while it is idle.
const RETURNING_GIVE: f32 = 12.0;
const IDLE_GIVE: f32 = 24.0;
/// A chaser that stands by its target, or waits for its turn, all but holds its ground.
const FIGHTING_GIVE: f32 = 0.02;
/// A pack that is pushed toward its goal slides there, braking with this part of its deceleration.
const PACK_DRAG: f32 = 0.1;

/// The next stretch of a walk.
pub struct Aim {
    pub target: Vec2,
    /// The way from the target to the end.
    pub beyond: f32,
    pub is_pending: bool,
    pub is_unreachable: bool,
}

impl Aim {
    #[inline(always)]
    pub fn new(profile: &Profile, goal: impl Fn() -> Vec2, course: &Course, terrain: &Terrain) -> Self {
        if profile.def.flying {
            let target = terrain.keep_on_map(goal(), profile.def.radius);
            return Self { target, beyond: 0.0, is_pending: false, is_unreachable: target != goal() };
        }
        let (is_pending, is_unreachable) = (course.is_pending(), course.is_unreachable());
        Self { target: course.target(), beyond: course.beyond(), is_pending, is_unreachable }
    }

    #[inline(always)]
    pub fn of(agents: &Agents, slot: usize, terrain: &Terrain) -> Self {
        Self::new(agents.profile(slot), || agents.tasks[slot].goal, &agents.courses[slot], terrain)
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
pub fn is_fixed(motion: &Motion, profile: &Profile) -> bool {
    matches!(motion.activity, Activity::Holding | Activity::Dying) || !profile.takes_orders()
}

#[inline(always)]
pub fn is_walking(motion: &Motion, profile: &Profile) -> bool {
    motion.has(flag::WALKING) && !profile.def.stopped
}

#[inline(always)]
fn speed(motion: &Motion, profile: &Profile) -> f32 {
    min(profile.def.speed * motion.pace, MAX_SPEED)
}

/// The farthest that the agent moves in a tick, pushes included.
#[inline(always)]
pub fn max_step(motion: &Motion, profile: &Profile, dt: f32) -> f32 {
    profile.max_step_at(speed(motion, profile), dt)
}

/// [`max_step`], or more while the agent glides or brakes from the velocity of an earlier speed or pace.
#[inline(always)]
pub fn longest_step(motion: &Motion, profile: &Profile, dt: f32) -> f32 {
    max(max_step(motion, profile, dt), length(motion.velocity) * dt)
}

#[cold]
fn dying(position: Vec2, size: Size) -> Point {
    Point { position, size: size.as_ghost() }
}

// These flags go into a tag as they are.
const _: () = assert!(flag::STIRRED as u32 == tag::STIRRED && flag::PERSONAL as u32 == tag::PERSONAL);

pub struct Steering<'a> {
    agents: &'a Agents,
    /// Parts of `agents`, which the hot loops then need not look up.
    motions: &'a [Motion],
    courses: &'a [Course],
    profiles: &'a Profiles,
    terrain: &'a Terrain,
    attitudes: &'a Attitudes,
    dt: f32,
    has_walls: bool,
}

impl<'a> Steering<'a> {
    pub fn new(agents: &'a Agents, terrain: &'a Terrain, attitudes: &'a Attitudes, dt: f32) -> Self {
        let Agents { motions, courses, profiles, .. } = agents;
        Self { agents, motions, courses, profiles, terrain, attitudes, dt, has_walls: !terrain.is_open() }
    }

    /// How readily the agent gives way for its mass, and the tags that say what it does.
    #[inline(always)]
    fn role(&self, slot: usize, motion: &Motion, profile: &Profile) -> (f32, u32) {
        if !is_walking(motion, profile) {
            return match motion.activity {
                _ if is_fixed(motion, profile) => (1.0, tag::FIXED),
                Activity::Chasing => (FIGHTING_GIVE, 0),
                _ => (IDLE_GIVE, tag::YIELDING),
            };
        }
        if motion.activity != Activity::Moving {
            return self.role_without_order(slot, motion, profile);
        }
        (1.0, tag::WALKING)
    }

    fn role_without_order(&self, slot: usize, motion: &Motion, profile: &Profile) -> (f32, u32) {
        // One that its group has pushed far off its goal needs the right of way to get back through them.
        let off_goal = || length(Aim::of(self.agents, slot, self.terrain).target - motion.position);
        let is_far_off = motion.has(flag::SETTLING) && off_goal() > 2.0 * profile.def.radius;
        if is_far_off || matches!(motion.activity, Activity::Chasing | Activity::Patrolling) {
            return (1.0, tag::WALKING);
        }
        (RETURNING_GIVE, tag::WALKING | tag::YIELDING)
    }
}

impl Population for Steering<'_> {
    fn capacity(&self) -> usize {
        self.agents.motions.capacity()
    }

    #[inline(always)]
    fn point(&self, slot: usize) -> Point {
        let (motion, size) = (&self.motions[slot], self.profiles[self.motions[slot].profile].size);
        if motion.activity == Activity::Dying {
            return dying(motion.position, size);
        }
        Point { position: motion.position, size }
    }

    #[inline(always)]
    fn prefetch_body(&self, slot: usize) {
        prefetch(self.motions, slot);
    }

    #[inline(always)]
    fn prefetch_intent(&self, slot: usize) {
        prefetch(self.motions, slot);
        // A course may straddle two cache lines.
        prefetch(self.courses, slot);
        prefetch(self.courses, slot + 1);
    }

    #[inline(always)]
    fn body(&self, slot: usize) -> Body {
        let (motion, profile) = (&self.motions[slot], &self.profiles[self.motions[slot].profile]);
        let (give, role) = self.role(slot, motion, profile);
        let flags = u32::from(motion.flags) & (tag::STIRRED | tag::PERSONAL);
        Body {
            position: motion.position,
            velocity: motion.velocity,
            radius: profile.def.radius,
            give: profile.inverse_mass * give,
            tag: u32::from(motion.team.0) | flags | profile.tags | role,
            extent: profile.extent,
        }
    }

    #[inline(always)]
    fn intent(&self, slot: usize) -> Intent {
        let (motion, profile) = (&self.motions[slot], &self.profiles[self.motions[slot].profile]);
        let (&Profile { speed_up, slow_down, turn, .. }, speed) = (profile, speed(motion, profile));
        let (max_step, facing) = (profile.max_step_at(speed, self.dt), motion.facing);
        let mut intent = Intent { speed_up, slow_down, max_step, facing, turn, ..Intent::default() };
        if is_walking(motion, profile) {
            let aim = Aim::new(profile, || self.agents.tasks[slot].goal, &self.courses[slot], self.terrain);
            (intent.to_target, intent.run_out) = (aim.target - motion.position, aim.beyond + motion.run_out);
            (intent.speed, intent.lean) = (speed, motion.lean.into());
        } else {
            intent.to_target = self.agents.tasks[slot].post_facing;
            if motion.has(flag::PACKING) && motion.activity != Activity::Chasing && !is_fixed(motion, profile) {
                intent.slow_down *= PACK_DRAG;
            }
        }
        intent
    }

    fn way_left(&self, slot: usize) -> f32 {
        Aim::of(self.agents, slot, self.terrain).way_from(self.motions[slot].position)
    }

    #[inline(always)]
    fn outline(&self, slot: usize) -> Outline {
        let (facing, profile) = (self.agents.motions[slot].facing, self.agents.profile(slot));
        let (layers, mask) = (profile.def.layers, profile.def.mask);
        Outline { facing, axes: profile.axes, layers, mask, heights: profile.heights() }
    }

    #[inline]
    fn block(&self, slots: [u32; 2], tags: [u32; 2]) -> bool {
        if (tags[0] | tags[1]) & tag::PERSONAL != 0 {
            return self.attitudes.agents_block(self.agents, slots[0] as usize, slots[1] as usize);
        }
        let [a, b] = tags.map(|bits| Team((bits & tag::TEAM) as u16));
        self.attitudes.block(a, b)
    }

    fn has_infighting(&self) -> bool {
        self.attitudes.has_infighting()
    }

    fn has_walls(&self) -> bool {
        self.has_walls
    }

    #[inline(always)]
    fn step_among_walls(&self, slot: usize) -> f32 {
        let (motion, profile) = (&self.agents.motions[slot], self.agents.profile(slot));
        if profile.def.flying || is_fixed(motion, profile) { 0.0 } else { longest_step(motion, profile, self.dt) }
    }

    #[inline(always)]
    fn clearances(&self, points: &[Vec2; LANES], reach: f32) -> Option<[f32; LANES]> {
        self.terrain.clearances(points, reach)
    }

    fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        self.terrain.slide(from, to, radius)
    }
}
