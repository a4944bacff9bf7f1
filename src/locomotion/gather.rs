//! Describes agents to the crowd: where each heads, how fast, and how readily it gives way.

use glam::Vec2;

use super::walk::is_fixed;
use super::{Aim, Conditions, Rest, Supervisor, Walk};
use crate::agents::{Activity, Agents, Body, Profile};
use crate::base::math::{length, max};
use crate::crowd::{self, Intent, LANES, Outline, Point, Population, Size, tag};
use crate::exec::prefetch;
use crate::pathfinding::Course;
use crate::teams::Team;
use crate::terrain::space::Space;

/// How much more readily than under orders an agent gives way while it goes back to its post, and while it is idle.
const RETURNING_GIVE: f32 = 12.0;
const IDLE_GIVE: f32 = 24.0;
/// A chaser that stands by its target, or waits for its turn, all but holds its ground.
const FIGHTING_GIVE: f32 = 0.02;
/// A pack that is pushed toward its goal slides there, braking with this part of its deceleration.
const PACK_DRAG: f32 = 0.1;
/// The seconds without progress after which a walker may be pushed off its road.
const ROAD_PATIENCE: u32 = 2;

pub struct Gather<'a, S> {
    agents: &'a Agents,
    walks: &'a [Walk],
    courses: &'a [Course],
    supervisor: &'a S,
    conditions: Conditions<'a>,
}

fn specials(profile: &Profile) -> u8 {
    let def = &profile.def;
    let has_rules = def.flying || def.layers & def.mask & 1 == 0;
    let specials = (u8::from(profile.extent != def.radius) * Size::ELLIPSE) | (u8::from(has_rules) * Size::RULES);
    if def.layers | def.mask == 0 { 0 } else { specials }
}

impl<'a, S: Supervisor> Gather<'a, S> {
    pub fn new(
        agents: &'a Agents,
        walks: &'a [Walk],
        courses: &'a [Course],
        supervisor: &'a S,
        conditions: Conditions<'a>,
    ) -> Self {
        Self { agents, walks, courses, supervisor, conditions }
    }

    #[inline(always)]
    fn agent(&self, row: usize) -> (&Body, &Profile, &Walk) {
        (self.agents.body(row), self.agents.profile(row), &self.walks[row])
    }

    #[inline(always)]
    fn aim(&self, row: usize) -> Aim {
        Aim::new(self.agents.profile(row), &self.walks[row], &self.courses[row], self.conditions.terrain)
    }

    #[inline(always)]
    fn walls(&self, row: usize) -> Space<'a> {
        self.conditions.terrain.space_for(self.agents.move_filter(row))
    }

    /// Whether the edge of its road holds the agent as a wall would. One that is held up for long, or is about to
    /// arrive, takes what room there is.
    #[inline]
    fn keeps_to_road(&self, row: usize) -> bool {
        let walk = &self.walks[row];
        let clock = self.conditions.clock;
        let is_held_up = clock.since(walk.progress_tick) > ROAD_PATIENCE * clock.rate;
        self.agents.body(row).activity == Activity::Moving && walk.is_cruising && !is_held_up
    }

    /// How readily the agent gives way for its mass, and the tags that say what it does.
    #[inline(always)]
    fn role(&self, row: usize) -> (f32, u32) {
        let (body, profile, walk) = self.agent(row);
        if !walk.is_under_way(profile) {
            return match body.activity {
                _ if is_fixed(body, profile) => (1.0, tag::FIXED),
                Activity::Chasing => (FIGHTING_GIVE, 0),
                _ => (IDLE_GIVE, tag::YIELDING),
            };
        }
        if matches!(body.activity, Activity::Moving | Activity::Chasing | Activity::Patrolling) {
            return (1.0, tag::WALKING);
        }
        // One that its group has pushed far off its goal needs the right of way to get back through them.
        let off_goal = || length(self.aim(row).target - body.position);
        if self.supervisor.rest(row) == Rest::Settling && off_goal() > 2.0 * profile.def.radius {
            return (1.0, tag::WALKING);
        }
        (RETURNING_GIVE, tag::WALKING | tag::YIELDING)
    }
}

impl<S: Supervisor> Population for Gather<'_, S> {
    fn capacity(&self) -> usize {
        self.agents.capacity()
    }

    #[inline(always)]
    fn point(&self, row: usize) -> Point {
        let (body, profile) = (self.agents.body(row), self.agents.profile(row));
        let size = Size::new(profile.extent, profile.look as u16, specials(profile));
        let is_ghost = body.activity == Activity::Dying || profile.def.layers | profile.def.mask == 0;
        Point { position: body.position, size: if is_ghost { size.as_ghost() } else { size } }
    }

    #[inline(always)]
    fn prefetch_body(&self, row: usize) {
        prefetch(self.agents.bodies(), row);
    }

    #[inline(always)]
    fn prefetch_intent(&self, row: usize) {
        prefetch(self.agents.bodies(), row);
        prefetch(self.courses, row);
    }

    #[inline(always)]
    fn body(&self, row: usize) -> crowd::Body {
        let ((body, profile, walk), (give, role)) = (self.agent(row), self.role(row));
        let flags = (u32::from(walk.is_stirred) * tag::STIRRED)
            | (u32::from(self.conditions.attitudes.personal.concerns(body.id)) * tag::PERSONAL)
            | (u32::from(specials(profile) != 0) * tag::SPECIAL);
        crowd::Body {
            position: body.position,
            velocity: body.velocity,
            radius: profile.def.radius,
            give: profile.inverse_mass * give,
            tag: u32::from(body.team.0) | flags | role,
            extent: profile.extent,
        }
    }

    #[inline(always)]
    fn intent(&self, row: usize) -> Intent {
        let (body, profile, walk) = self.agent(row);
        let (&Profile { speed_up, slow_down, turn, .. }, speed) = (profile, walk.speed(profile));
        let max_step = profile.max_step_at(speed, self.conditions.clock.dt);
        let mut intent = Intent { speed_up, slow_down, max_step, facing: body.facing, turn, ..Intent::default() };
        if walk.is_under_way(profile) {
            let aim = self.aim(row);
            intent.to_target = aim.target - body.position;
            intent.run_out = aim.beyond + walk.run_out;
            intent.speed =
                if profile.def.flying { speed } else { speed * self.conditions.terrain.speed(body.position) };
            intent.lean = walk.lean.into();
        } else {
            intent.to_target = walk.rest_facing;
            if body.activity != Activity::Chasing && self.supervisor.rest(row) == Rest::Packing {
                intent.slow_down *= PACK_DRAG;
            }
        }
        intent
    }

    fn way_left(&self, row: usize) -> f32 {
        self.aim(row).way_from(self.agents.body(row).position)
    }

    #[inline(always)]
    fn outline(&self, row: usize) -> Outline {
        let (facing, profile) = (self.agents.body(row).facing, self.agents.profile(row));
        let (layers, mask) = (profile.def.layers, profile.def.mask);
        Outline { facing, axes: profile.axes, layers, mask, heights: profile.heights() }
    }

    #[inline]
    fn block(&self, rows: [u32; 2], tags: [u32; 2]) -> bool {
        if (tags[0] | tags[1]) & tag::PERSONAL != 0 {
            let [a, b] = rows.map(|row| self.agents.body(row as usize).party());
            return self.conditions.attitudes.agents_block(a, b);
        }
        let [a, b] = tags.map(|bits| Team((bits & tag::TEAM) as u16));
        self.conditions.attitudes.block(a, b)
    }

    fn has_infighting(&self) -> bool {
        self.conditions.attitudes.has_infighting()
    }

    fn has_walls(&self) -> bool {
        !self.conditions.terrain.is_open()
    }

    #[inline(always)]
    fn step_among_walls(&self, row: usize) -> f32 {
        let ((body, profile, walk), dt) = (self.agent(row), self.conditions.clock.dt);
        if profile.def.flying || is_fixed(body, profile) {
            return 0.0;
        }
        // It may still brake from the velocity of an earlier speed or pace.
        max(profile.max_step_at(walk.speed(profile), dt), length(body.velocity) * dt)
    }

    #[inline(always)]
    fn clearances(&self, points: &[Vec2; LANES], rows: &[usize; LANES], reach: f32) -> Option<[f32; LANES]> {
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
            if self.keeps_to_road(row) && grid.is_at_edge_of_road(point, self.step_among_walls(row)) {
                *clearance = 0.0;
            }
        }
        Some(clearances)
    }

    fn slide(&self, row: usize, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let grid = self.conditions.terrain.costly_grid().filter(|_| self.keeps_to_road(row));
        let on_road = grid.and_then(|grid| grid.keep_to_road(from, to, self.courses[row].target()));
        self.walls(row).slide(from, on_road.unwrap_or(to), radius)
    }
}
