//! Describes agents to the crowd: where each heads, how fast, and how readily it gives way.

use glam::Vec2;

use super::charge::{built_up_speed, is_charging};
use super::kinds::{Kind, Kinds};
use super::vehicle::Vehicle;
use super::walk::is_fixed;
use super::{Aim, Conditions, Rest, Supervisor, Wake, Walk};
use crate::agents::{Activity, Agents, Body, PUSH_FACTOR, Profile};
use crate::base::math::{length, max};
use crate::crowd::{Disc, Gait, Intent, LANES, Population, Record, Rules, Size, manner, tag};
use crate::exec::{prefetch, prefetch_whole};
use crate::pathfinding::Course;
use crate::terrain::space::Space;

/// How much more readily than under orders an agent gives way while it goes back to its post, and while it is idle.
const RETURNING_GIVE: f32 = 12.0;
const IDLE_GIVE: f32 = 24.0;
/// A chaser that stands by its target, or waits for its turn, all but holds its ground, except to those it defers to.
const FIGHTING_GIVE: f32 = 0.02;
/// The seconds without progress after which a walker may be pushed off its road.
const ROAD_PATIENCE: u32 = 2;

pub struct Describe<'a, S> {
    pub agents: &'a Agents,
    pub walks: &'a [Walk],
    pub awake: &'a [Wake],
    pub courses: &'a [Course],
    pub kinds: &'a Kinds,
    pub supervisor: &'a S,
    pub conditions: Conditions<'a>,
    pub has_walls: bool,
}

/// What an agent is to the crowd on this tick.
struct Role {
    /// How readily it gives way, for its mass.
    give: f32,
    tags: u32,
    intent: Intent,
}

#[inline(always)]
fn is_under_orders(body: &Body) -> bool {
    matches!(body.activity, Activity::Moving | Activity::Chasing | Activity::Patrolling | Activity::InRank)
}

#[inline(always)]
fn deference(body: &Body, walk: &Walk) -> u32 {
    if body.activity == Activity::Chasing { (walk.deference as u32) << tag::DEFERENCE_SHIFT } else { 0 }
}

impl<'a, S: Supervisor> Describe<'a, S> {
    #[inline(always)]
    fn walls(&self, row: usize) -> Space<'a> {
        let terrain = self.conditions.terrain;
        if terrain.is_selective() { terrain.space_for(self.agents.move_filter(row)) } else { terrain.space() }
    }

    /// Whether the edge of its road holds the agent as a wall would. One that is held up for long, or is about to
    /// arrive, takes what room there is.
    #[inline]
    fn keeps_to_road(&self, row: usize) -> bool {
        let (walk, clock) = (&self.walks[row], self.conditions.clock);
        let is_held_up = clock.since(walk.progress_tick) > ROAD_PATIENCE * clock.rate;
        self.agents.body(row).activity == Activity::Moving && walk.is_cruising && !is_held_up
    }

    /// The farthest that it moves in a tick, pushes included, while it wants this `speed`.
    #[inline(always)]
    fn max_step(&self, kind: &Kind, speed: f32) -> f32 {
        max(PUSH_FACTOR * speed * self.conditions.clock.dt, kind.max_step)
    }

    /// One under orders, who heads for `target` at `speed`, and has the way `beyond` that left.
    #[inline(always)]
    fn marcher(&self, body: &Body, walk: &Walk, (target, beyond): (Vec2, f32), speed: f32) -> Role {
        let intent = Intent {
            to_target: target - body.position,
            speed,
            run_out: beyond + walk.run_out,
            manner: u32::from(walk.lean.cast_unsigned()) << manner::LEAN_SHIFT
                | (u32::from(walk.holds_velocity) * manner::HOLDS)
                | (u32::from(walk.is_hemmed_in) * manner::HEMMED_IN),
            ..Intent::default()
        };
        let way = if self.has_walls { tag::way(length(intent.to_target) + beyond) } else { 0 };
        Role { give: 1.0, tags: tag::WALKING | way | deference(body, walk) | self.wall_tag(), intent }
    }

    #[inline(always)]
    fn fighter(&self, body: &Body, walk: &Walk) -> Role {
        let intent = Intent { to_target: walk.rest_facing, ..Intent::default() };
        Role { give: FIGHTING_GIVE, tags: deference(body, walk) | self.wall_tag(), intent }
    }

    #[inline(always)]
    fn wall_tag(&self) -> u32 {
        u32::from(self.has_walls) * tag::NEAR_WALL
    }

    /// Whatever the agent is and does.
    #[inline(never)]
    fn describe_any(&self, row: usize, record: &mut Record) -> &Size {
        let (body, profile, walk) = (self.agents.body(row), self.agents.profile(row), &self.walks[row]);
        let mut role = match walk.is_under_way(profile) {
            true => self.walker(row, body, profile, walk),
            false => self.stander(row, body, profile, walk),
        };
        self.specialise(row, &mut role);
        role.tags &= !(u32::from(profile.def.flying) * tag::NEAR_WALL);
        let kind = &self.kinds.kinds[body.profile as usize];
        *record = self.record(body, walk, kind, walk.speed(profile), role);
        if body.activity == Activity::Dying { &Size::GHOST } else { &kind.size }
    }

    #[inline(always)]
    fn walker(&self, row: usize, body: &Body, profile: &Profile, walk: &Walk) -> Role {
        let aim = Aim::new(profile, walk, &self.courses[row], self.conditions.terrain);
        let going = if profile.def.flying { 1.0 } else { self.conditions.terrain.speed(body.position) };
        let role = self.marcher(body, walk, (aim.target, aim.beyond), walk.speed(profile) * going);
        // One that its group has pushed far off its goal needs the right of way to get back through them.
        let is_far_off =
            || self.supervisor.rest(row) == Rest::Settling && length(role.intent.to_target) > 2.0 * profile.def.radius;
        if is_under_orders(body) || is_far_off() {
            role
        } else {
            Role { give: RETURNING_GIVE, tags: role.tags | tag::YIELDING, ..role }
        }
    }

    #[inline(always)]
    fn stander(&self, row: usize, body: &Body, profile: &Profile, walk: &Walk) -> Role {
        let intent = Intent { to_target: walk.rest_facing, ..Intent::default() };
        if is_fixed(body, profile) {
            return Role { give: 1.0, tags: tag::FIXED, intent };
        }
        if body.activity == Activity::Chasing {
            return self.fighter(body, walk);
        }
        let manner = if self.supervisor.rest(row) == Rest::Packing { manner::SLIDES } else { 0 };
        Role { give: IDLE_GIVE, tags: tag::YIELDING | self.wall_tag(), intent: Intent { manner, ..intent } }
    }

    #[inline(always)]
    fn record(&self, body: &Body, walk: &Walk, kind: &Kind, speed: f32, role: Role) -> Record {
        let flags = (u32::from(walk.is_stirred) * tag::STIRRED)
            | (u32::from(self.conditions.attitudes.personal.concerns(body.id)) * tag::PERSONAL);
        let disc = Disc {
            position: body.position,
            velocity: body.velocity,
            radius: kind.radius,
            give: kind.inverse_mass * role.give,
            tag: u32::from(body.team.0) | flags | kind.tags | role.tags,
            ellipse: kind.ellipse.turned_to(body.facing),
        };
        let manner = role.intent.manner | body.profile;
        Record {
            disc,
            intent: Intent { facing: body.facing, max_step: self.max_step(kind, speed), manner, ..role.intent },
        }
    }

    /// Adds what sets a charger or a vehicle apart.
    #[inline(always)]
    fn specialise(&self, row: usize, role: &mut Role) {
        let (body, profile, walk) = (self.agents.body(row), self.agents.profile(row), &self.walks[row]);
        let Conditions { terrain, clock, .. } = self.conditions;
        let intent = &mut role.intent;
        if profile.def.charge.enable && walk.is_under_way(profile) {
            intent.speed = built_up_speed(body, profile, intent.speed, clock.dt);
            role.tags |= if is_charging(body, profile) { tag::CHARGING } else { 0 };
        }
        if profile.is_vehicle && walk.is_under_way(profile) {
            let aim = Aim::new(profile, walk, &self.courses[row], terrain);
            Vehicle::new(body, profile, walk, terrain, clock).adapt(intent, &aim, walk.run_out);
        } else if profile.is_vehicle && role.tags & tag::FIXED == 0 {
            // It cannot step aside, so others go round it.
            role.give = FIGHTING_GIVE;
            role.tags &= !tag::YIELDING;
        }
    }
}

impl<S: Supervisor> Population for Describe<'_, S> {
    fn capacity(&self) -> usize {
        self.agents.capacity()
    }

    fn gaits(&self) -> &[Gait] {
        &self.kinds.gaits
    }

    #[inline(always)]
    fn prefetch(&self, row: usize) {
        prefetch(self.agents.bodies(), row);
        prefetch_whole(self.walks, row);
        prefetch_whole(self.courses, if self.awake[row].is_lively() { row } else { 0 });
    }

    /// Nearly all of an army march or fight on foot, and those need not look their settings up.
    #[inline(always)]
    fn describe(&self, row: usize, record: &mut Record) -> &Size {
        let (body, walk) = (self.agents.body(row), &self.walks[row]);
        let kind = &self.kinds.kinds[body.profile as usize];
        let (speed, walks) = (walk.speed_from(kind.speed), walk.is_free_to_walk());
        let role = if kind.is_plain & walks & is_under_orders(body) {
            let (course, going) = (&self.courses[row], self.conditions.terrain.speed(body.position));
            self.marcher(body, walk, (course.target(), course.beyond()), speed * going)
        } else if kind.is_plain & (body.activity == Activity::Chasing) {
            self.fighter(body, walk)
        } else {
            return self.describe_any(row, record);
        };
        *record = self.record(body, walk, kind, speed, role);
        &kind.size
    }

    fn rules(&self, row: usize) -> Rules {
        let profile = self.agents.profile(row);
        Rules { layers: profile.def.layers, mask: profile.def.mask, heights: profile.heights() }
    }

    fn slot(&self, row: usize) -> u32 {
        self.agents.id(row).slot() as u32
    }

    fn block(&self, rows: [usize; 2]) -> bool {
        let [a, b] = rows.map(|row| self.agents.body(row).party());
        self.conditions.attitudes.agents_block(a, b)
    }

    fn foes(&self) -> &[u32] {
        self.conditions.attitudes.foes()
    }

    fn has_walls(&self) -> bool {
        self.has_walls
    }

    #[inline(always)]
    fn clearances(&self, rows: &[usize; LANES], points: &[Vec2; LANES], reach: f32) -> Option<[f32; LANES]> {
        let terrain = self.conditions.terrain;
        let to_walls = if terrain.is_selective() {
            let of_lane = |lane: usize| self.walls(rows[lane]).clearances(&[points[lane]], reach);
            Some(std::array::from_fn(|lane| of_lane(lane).map_or(reach, |[clearance]| clearance)))
        } else {
            terrain.space().clearances(points, reach)
        };
        let Some(grid) = terrain.costly_grid() else { return to_walls };
        let mut clearances = to_walls.unwrap_or([reach; LANES]);
        for ((clearance, &point), &row) in clearances.iter_mut().zip(points).zip(rows) {
            let kind = &self.kinds.kinds[self.agents.body(row).profile as usize];
            let step = self.max_step(kind, self.walks[row].speed_from(kind.speed));
            // It may coast for a second step.
            if self.keeps_to_road(row) && grid.is_at_edge_of_road(point, 2.0 * step) {
                *clearance = 0.0;
            }
        }
        Some(clearances)
    }

    fn slide(&self, row: usize, disc: &Disc, to: Vec2) -> Vec2 {
        let grid = self.conditions.terrain.costly_grid().filter(|_| self.keeps_to_road(row));
        let on_road = grid.and_then(|grid| grid.keep_to_road(disc.position, to, self.courses[row].target()));
        self.walls(row).slide(disc.position, on_road.unwrap_or(to), disc.radius)
    }
}
