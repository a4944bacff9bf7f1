//! Takes the crowd's result into each agent's records, and reports who needs a decision.

use std::f32::consts::TAU;

use glam::Vec2;

use super::active::Active;
use super::flight::fly;
use super::kinds::{Kind, Kinds};
use super::stiction::gives_in;
use super::vehicle::Vehicle;
use super::walk::is_fixed;
use super::{Aim, Conditions, Pause, REVIEW_PERIOD, Rest, Supervisor, Wake, Walk, altitude};
use crate::agents::{Activity, Agents, Body, Column, Profile, Profiles};
use crate::base::clock::Clock;
use crate::base::math::{length, max, min, set_bits};
use crate::base::short_list::ShortList;
use crate::crowd::{Crowd, Outcome};
use crate::exec::{Executor, prefetch, prefetch_whole, staggered};
use crate::pathfinding::Course;
use crate::terrain::Terrain;

const CHUNK: usize = 1024;
const WORDS: usize = CHUNK / 64;
/// Rows and ranks are in different orders, so outcomes are asked for this many agents early.
const AHEAD: usize = 32;
/// The longest setback, in seconds of walking, that an agent has to make up before it counts as getting on again.
const SHORT_SETBACK: f32 = 2.5;
/// However slowly a vehicle turns, a whole circle counts as no more than so many seconds without progress.
const COUNTED_CIRCLE: f32 = 4.0;

/// A chaser that stands ignores a push of less than this part of its radius, so that a shove dies away within a few ranks.
const FIGHTERS_STICTION: f32 = 0.05;

pub struct WriteBack<'a, S> {
    crowd: &'a Crowd,
    active: &'a Active,
    kinds: &'a [Kind],
    courses: &'a [Course],
    climbs: &'a Column<f32>,
    supervisor: &'a S,
    terrain: &'a Terrain,
    has_heights: bool,
    clock: Clock,
}

struct Chunk<'a> {
    first_row: usize,
    bodies: &'a mut [Body],
    walks: &'a mut [Walk],
    awake: &'a mut [Wake],
    reported: &'a mut [u64],
    moved: &'a mut [u64],
}

struct Agent<'a> {
    row: usize,
    profile: &'a Profile,
    body: &'a mut Body,
    walk: &'a mut Walk,
    wake: &'a mut Wake,
}

/// Takes all of a walker's outcome but its position.
#[inline(always)]
fn stride(body: &mut Body, walk: &mut Walk, wake: &mut Wake, outcome: &Outcome) {
    (body.velocity, body.facing) = (outcome.velocity, outcome.facing);
    (walk.lean, walk.is_hemmed_in, walk.holds_velocity) = (outcome.lean(), outcome.is_hemmed_in(), outcome.holds());
    *wake = Wake::to_walk(body, outcome);
}

impl<'a, S: Supervisor> WriteBack<'a, S> {
    pub fn new(
        crowd: &'a Crowd,
        active: &'a Active,
        kinds: &'a Kinds,
        courses: &'a [Course],
        climbs: &'a Column<f32>,
        supervisor: &'a S,
        Conditions { terrain, clock, .. }: Conditions<'a>,
    ) -> Self {
        Self {
            crowd,
            active,
            kinds: &kinds.kinds,
            courses,
            climbs,
            supervisor,
            terrain,
            has_heights: terrain.has_heights(),
            clock,
        }
    }

    /// Updates the agents that took part or coast, and sets the bits in `reported` of those who need a decision.
    pub fn run(
        &self,
        agents: &mut Agents,
        walks: &mut [Walk],
        awake: &mut [Wake],
        reported: &mut [u64],
        exec: &Executor,
    ) {
        agents.step(|bodies, profiles, moved| {
            let records = bodies.chunks_mut(CHUNK).zip(walks.chunks_mut(CHUNK)).zip(awake.chunks_mut(CHUNK));
            let chunks = records.zip(reported.chunks_mut(WORDS).zip(moved.chunks_mut(WORDS))).enumerate();
            exec.parallel_for(chunks, |(chunk, (((bodies, walks), awake), (reported, moved)))| {
                self.run_chunk(Chunk { first_row: chunk * CHUNK, bodies, walks, awake, reported, moved }, profiles);
            });
        });
    }

    #[inline(never)]
    fn run_chunk(&self, mut chunk: Chunk, profiles: &Profiles) {
        let (mut coasters, mut others) = (ShortList::new(), ShortList::new());
        self.list_changed(&mut chunk, &mut coasters, &mut others);
        for [later, row] in staggered(coasters.as_slice(), AHEAD) {
            later.into_iter().for_each(|&later| self.prefetch(later as usize, &chunk));
            let Some(at) = row.map(|&row| row as usize % CHUNK) else { continue };
            let (body, lean) = (&chunk.bodies[at], chunk.walks[at].lean);
            let outcome = Outcome::of_coasting(body.position, body.velocity, body.facing, lean, self.clock.dt);
            self.take(&mut chunk, at, &outcome, profiles);
        }
        for [later, row] in staggered(others.as_slice(), AHEAD) {
            if let Some(&later) = later {
                self.crowd.prefetch(later as usize);
                self.prefetch(later as usize, &chunk);
            }
            let Some(row) = row.map(|&row| row as usize) else { continue };
            self.take(&mut chunk, row % CHUNK, self.crowd.outcome(row), profiles);
        }
    }

    /// `at` counts from the chunk's first row.
    #[inline(always)]
    fn take(&self, chunk: &mut Chunk, at: usize, outcome: &Outcome, profiles: &Profiles) {
        let (row, body, walk, wake) =
            (chunk.first_row + at, &mut chunk.bodies[at], &mut chunk.walks[at], &mut chunk.awake[at]);
        body.previous = body.position;
        body.previous_z = body.z;
        walk.jump_ticks = walk.jump_ticks.saturating_sub(1);
        let is_plain = self.kinds[body.profile as usize].is_plain & !self.has_heights;
        if is_plain & wake.is_lively() & walk.is_free_to_walk() & walk.is_cruising & !self.is_due(row) {
            // That is all that `walk` comes to, far from the goal and between two reviews.
            walk.is_stirred = (outcome.position.x != body.position.x) | (outcome.position.y != body.position.y);
            body.position = outcome.position;
            stride(body, walk, wake, outcome);
        } else {
            let agent = Agent { row, profile: &profiles[body.profile], body, walk, wake };
            chunk.reported[at / 64] |= u64::from(self.advance(agent, outcome)) << (at % 64);
            chunk.moved[at / 64] |= u64::from(walk.is_stirred) << (at % 64);
        }
    }

    #[inline(always)]
    fn prefetch(&self, row: usize, chunk: &Chunk) {
        prefetch(chunk.bodies, row % CHUNK);
        prefetch_whole(chunk.walks, row % CHUNK);
        if self.is_due(row) {
            prefetch_whole(self.courses, row);
            self.supervisor.prefetch(row);
        }
    }

    /// Leaves out the sleepers that nobody has pushed, who stay as they are. Notes that the lively have moved.
    #[inline(always)]
    fn list_changed(&self, chunk: &mut Chunk, coasters: &mut ShortList<CHUNK>, others: &mut ShortList<CHUNK>) {
        for (word, moved) in (chunk.first_row / 64..).zip(&mut *chunk.moved) {
            let (wakes, present) = (self.active.wakes()[word], self.active.present()[word]);
            let pushed =
                set_bits(present & !wakes.awake).map(|bit| u64::from(self.crowd.has_moved(word * 64 + bit)) << bit);
            coasters.push_set(word * 64, wakes.coasting);
            others.push_set(word * 64, pushed.fold(wakes.awake & !wakes.coasting, |all, bit| all | bit));
            *moved = wakes.lively;
        }
    }

    /// Like all that follow, it returns whether the agent needs a decision.
    #[inline(always)]
    fn advance(&self, mut agent: Agent, outcome: &Outcome) -> bool {
        match agent.walk.is_under_way(agent.profile) {
            _ if agent.profile.is_vehicle => self.roll(&mut agent, outcome),
            true => self.walk(&mut agent, outcome),
            false => self.stand(&mut agent, outcome),
        }
    }

    #[inline(always)]
    fn walk(&self, agent: &mut Agent, outcome: &Outcome) -> bool {
        self.place(agent, outcome.position);
        stride(agent.body, agent.walk, agent.wake, outcome);
        if agent.profile.def.flying {
            // The edge of the map, or a cliff, stops a flyer as a wall would.
            agent.body.velocity += (agent.body.position - outcome.position) * self.clock.rate as f32;
        }
        let is_due = self.is_due(agent.row);
        (is_due || !agent.walk.is_cruising) && self.review(agent, is_due)
    }

    /// Whether a walker's progress is looked at. Runs of rows share their turns, which keeps the branch predictable.
    #[inline(always)]
    fn is_due(&self, row: usize) -> bool {
        self.clock.tick.wrapping_add(row as u32 / 64).is_multiple_of(REVIEW_PERIOD)
    }

    /// Walks or stands as a vehicle.
    #[inline(never)]
    fn roll(&self, agent: &mut Agent, outcome: &Outcome) -> bool {
        let Agent { row, profile, body, walk, .. } = agent;
        let aim = walk.is_under_way(profile).then(|| Aim::new(profile, walk, &self.courses[*row], self.terrain));
        let wants_to_pivot = profile.def.steering.pivot && outcome.facing != body.facing;
        let outcome = Vehicle::new(body, profile, walk, self.terrain, self.clock).constrain(outcome, aim.as_ref());
        let Some(aim) = aim else {
            let needs_decision = self.stand(agent, &outcome);
            // It pivots only once it has stopped, and must not fall asleep on the tick between.
            if wants_to_pivot && *agent.wake == Wake::Asleep {
                *agent.wake = Wake::Awake;
            }
            return needs_decision;
        };
        // Turning round takes long and gains no way, so at most a quarter of the time counts toward being stuck.
        let is_turning = outcome.facing.dot(aim.target - body.position) < 0.7 * length(aim.target - body.position);
        let speed = max(walk.speed(profile) * self.terrain.speed(body.position), 1.0);
        let circle_time = TAU * profile.def.steering.turn_radius / speed;
        let is_counted = self.clock.tick.is_multiple_of(max(circle_time / COUNTED_CIRCLE, 4.0) as u32);
        if is_turning && outcome.facing != body.facing && !is_counted {
            walk.progress_tick = walk.progress_tick.saturating_add(1).min(self.clock.tick);
        }
        self.walk(agent, &outcome)
    }

    #[inline(always)]
    fn review(&self, agent: &mut Agent, is_due: bool) -> bool {
        let between_reviews = self.measure_progress(agent);
        let Agent { row, profile, body, walk, .. } = agent;
        let is_held_up = self.clock.since(walk.progress_tick) > self.clock.rate / 4;
        if body.activity != Activity::Moving {
            walk.is_cruising = matches!(body.activity, Activity::InRank | Activity::Chasing);
            return match body.activity {
                Activity::Chasing | Activity::InRank => false,
                Activity::Patrolling | Activity::Guarding => is_held_up,
                _ => true,
            };
        }
        let arrival_range = self.supervisor.arrival_range(*row, profile);
        walk.is_cruising = walk.way > arrival_range + between_reviews;
        let is_stalled = is_held_up || walk.presses > 0;
        walk.way <= arrival_range || (is_due && is_stalled)
    }

    /// Measures the way left. Gives the most by which walking can change that between two reviews.
    #[inline(always)]
    fn measure_progress(&self, Agent { row, profile, body, walk, .. }: &mut Agent) -> f32 {
        let (def, aim) = (&profile.def, Aim::new(profile, walk, &self.courses[*row], self.terrain));
        let (way, step) = (aim.way_from(body.position), walk.speed(profile) * self.clock.dt);
        let between_reviews = 1.5 * REVIEW_PERIOD as f32 * step + def.radius;
        if way > walk.way + between_reviews && self.is_long_setback(*row, way - walk.way, step) {
            // No walk explains that: the route has changed, and progress counts from its new length.
            walk.best_way += way - walk.way;
        }
        walk.way = way;
        if aim.is_pending || way < walk.best_way - min(0.5 * def.radius, 15.0 * step) {
            walk.note_progress(self.clock.tick);
        }
        between_reviews
    }

    /// A short setback is walked off well before the agent would be stuck. Forgiving it would let a route that flips
    /// between two ways pass for progress for ever.
    #[cold]
    fn is_long_setback(&self, row: usize, setback: f32, step: f32) -> bool {
        setback * self.clock.dt > step * min(0.25 * self.supervisor.stuck_time(row), SHORT_SETBACK)
    }

    #[inline(always)]
    fn stand(&self, agent: &mut Agent, outcome: &Outcome) -> bool {
        agent.walk.has_turned = agent.body.facing != outcome.facing;
        agent.body.facing = outcome.facing;
        if !is_fixed(agent.body, agent.profile) {
            return self.rest(agent, outcome);
        }
        if agent.profile.def.host_driven && agent.body.activity != Activity::Dying {
            self.drive(agent);
        } else {
            self.place(agent, agent.body.position);
        }
        *agent.wake = if agent.walk.is_restless() { Wake::Awake } else { Wake::Asleep };
        false
    }

    fn drive(&self, Agent { row, profile, body, walk, .. }: &mut Agent) {
        body.position = walk.goal;
        body.velocity = Vec2::ZERO;
        body.z = altitude(profile, self.terrain, walk.goal, body.z + self.climbs[*row]);
        walk.is_stirred = body.position != body.previous || body.z != body.previous_z;
    }

    #[inline(always)]
    fn rest(&self, agent: &mut Agent, outcome: &Outcome) -> bool {
        let push = outcome.position - agent.body.position;
        let least =
            if agent.body.activity == Activity::Chasing { FIGHTERS_STICTION * agent.profile.def.radius } else { 0.0 };
        let gives_in = push.length_squared() > least * least && gives_in(agent.walk, push, outcome.touches_walker());
        if !gives_in && *agent.wake == Wake::Asleep && !agent.walk.has_turned {
            return false;
        }
        self.place(agent, if gives_in { outcome.position } else { agent.body.position });
        let Agent { row, profile, body, walk, wake } = agent;
        let rest = if body.activity == Activity::Chasing { Rest::Plain } else { self.supervisor.rest(*row) };
        body.velocity = if gives_in { outcome.velocity } else { Vec2::ZERO };
        if gives_in && rest == Rest::Packing {
            let pushed = (body.position - body.previous) * self.clock.rate as f32;
            let slides = self.supervisor.slides_with_pack(*row, body.position, pushed);
            body.velocity = if slides { pushed } else { outcome.velocity * 0.5 };
        }
        if walk.is_walking && walk.pause != Pause::GivingWay {
            // The stop latch holds it, and that is not being stuck.
            walk.progress_tick = self.clock.tick;
        }
        let is_latched = body.activity == Activity::Moving || (body.activity.is_led_by_ai() && walk.is_walking);
        **wake = match walk.has_turned {
            _ if is_latched | walk.is_stirred | walk.has_jumped() => Wake::Awake,
            true => Wake::to_turn(body, profile),
            false => Wake::Asleep,
        };
        let is_watched = profile.def.return_to_goal.enable || rest != Rest::Plain;
        if walk.is_stirred && !is_latched && !is_watched {
            walk.goal = body.position;
        }
        is_watched && !is_latched
    }

    /// Moves the agent to `position`, and toward the height that it belongs at there.
    #[inline(always)]
    fn place(&self, Agent { profile, body, walk, .. }: &mut Agent, position: Vec2) {
        body.position = position;
        if profile.def.flying {
            fly(body, walk, &profile.def, self.terrain, self.clock);
        } else if self.has_heights && !profile.def.lock_z {
            body.z = self.terrain.height(position);
        }
        let has_moved = (body.position.x != body.previous.x) | (body.position.y != body.previous.y);
        walk.is_stirred = has_moved | (body.z != body.previous_z);
    }
}
