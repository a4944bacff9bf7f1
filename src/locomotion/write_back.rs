//! Takes the crowd's result into each agent's records, and reports who needs a decision.

use glam::Vec2;

use super::flight::fly;
use super::kinds::{Kind, Kinds};
use super::stiction::gives_in;
use super::vehicle::Vehicle;
use super::walk::is_fixed;
use super::{Aim, Conditions, REVIEW_PERIOD, Rest, Supervisor, Walk, altitude};
use crate::agents::{Activity, Agents, Body, Column, Profile, Profiles};
use crate::base::clock::Clock;
use crate::base::math::{length, min};
use crate::base::short_list::ShortList;
use crate::crowd::{Crowd, Outcome};
use crate::exec::{Executor, prefetch, slots_in_chunk};
use crate::pathfinding::Course;
use crate::terrain::Terrain;

const CHUNK: usize = 1024;
/// Rows and ranks are in different orders, so outcomes are asked for this many agents early.
const AHEAD: usize = 32;
/// The longest setback, in seconds of walking, that an agent has to make up before it counts as getting on again.
const SHORT_SETBACK: f32 = 2.5;

/// A chaser that stands ignores a push of less than this part of its radius, so that a shove dies away within a few ranks.
const FIGHTERS_STICTION: f32 = 0.05;

pub struct WriteBack<'a, S> {
    crowd: &'a Crowd,
    kinds: &'a [Kind],
    courses: &'a [Course],
    climbs: &'a Column<f32>,
    supervisor: &'a S,
    terrain: &'a Terrain,
    has_heights: bool,
    clock: Clock,
}

struct Chunk<'a> {
    bodies: &'a mut [Body],
    walks: &'a mut [Walk],
    awake: &'a mut [bool],
    reported: &'a mut [u64],
}

struct Agent<'a> {
    row: usize,
    profile: &'a Profile,
    body: &'a mut Body,
    walk: &'a mut Walk,
    is_awake: &'a mut bool,
}

/// All that [`WriteBack::walk`] comes to for a plain agent on level ground, far from its goal and between two reviews.
#[inline(always)]
fn cruise(body: &mut Body, walk: &mut Walk, outcome: &Outcome) {
    walk.is_stirred = (outcome.position.x != body.position.x) | (outcome.position.y != body.position.y);
    walk.lean = outcome.lean();
    (body.position, body.velocity, body.facing) = (outcome.position, outcome.velocity, outcome.facing);
}

impl<'a, S: Supervisor> WriteBack<'a, S> {
    pub fn new(
        crowd: &'a Crowd,
        kinds: &'a Kinds,
        courses: &'a [Course],
        climbs: &'a Column<f32>,
        supervisor: &'a S,
        Conditions { terrain, clock, .. }: Conditions<'a>,
    ) -> Self {
        Self {
            crowd,
            kinds: &kinds.kinds,
            courses,
            climbs,
            supervisor,
            terrain,
            has_heights: terrain.has_heights(),
            clock,
        }
    }

    /// Updates the agents in `rows`, which ascend, and sets their bits in `reported`.
    pub fn run(
        &self,
        rows: &[u32],
        agents: &mut Agents,
        walks: &mut [Walk],
        awake: &mut [bool],
        reported: &mut [u64],
        exec: &Executor,
    ) {
        let (bodies, profiles) = agents.update_rows(rows);
        let records = bodies.chunks_mut(CHUNK).zip(walks.chunks_mut(CHUNK));
        let flags = awake.chunks_mut(CHUNK).zip(reported.chunks_mut(CHUNK / 64));
        exec.parallel_for(records.zip(flags).enumerate(), |(chunk, ((bodies, walks), (awake, reported)))| {
            self.run_chunk(slots_in_chunk(rows, chunk, CHUNK), Chunk { bodies, walks, awake, reported }, profiles);
        });
    }

    #[inline(never)]
    fn run_chunk(&self, rows: &[u32], chunk: Chunk, profiles: &Profiles) {
        let mut room = ShortList::new();
        let rows = self.changed(rows, chunk.awake, &mut room);
        rows.iter().take(AHEAD).for_each(|&row| self.crowd.prefetch(row as usize));
        for (place, row) in rows.iter().map(|&row| row as usize).enumerate() {
            if let Some(later) = rows.get(place + AHEAD).map(|&later| later as usize) {
                self.crowd.prefetch(later);
                prefetch(chunk.bodies, later % CHUNK);
                prefetch(chunk.walks, later % CHUNK);
                prefetch(chunk.walks, later % CHUNK + 1);
                prefetch(self.courses, if self.is_due(later) { later } else { 0 });
            }
            let at = row % CHUNK;
            let (body, walk, outcome) = (&mut chunk.bodies[at], &mut chunk.walks[at], self.crowd.outcome(row));
            body.previous = body.position;
            body.previous_z = body.z;
            walk.jump_ticks = walk.jump_ticks.saturating_sub(1);
            let is_plain = self.kinds[body.profile as usize].is_plain & !self.has_heights;
            if is_plain & walk.is_free_to_walk() & walk.is_cruising & !self.is_due(row) {
                cruise(body, walk, outcome);
                chunk.awake[at] = true;
            } else {
                let agent = Agent { row, profile: &profiles[body.profile], body, walk, is_awake: &mut chunk.awake[at] };
                chunk.reported[at / 64] |= u64::from(self.advance(agent, outcome)) << (at % 64);
            }
        }
    }

    /// Leaves out the sleepers that nobody has pushed, who stay as they are.
    #[inline(always)]
    fn changed<'b>(&self, rows: &'b [u32], awake: &[bool], room: &'b mut ShortList<CHUNK>) -> &'b [u32] {
        if awake.iter().fold(true, |all, &is_awake| all & is_awake) {
            return rows;
        }
        for &row in rows {
            room.push_if(row, awake[row as usize % CHUNK] | self.crowd.has_moved(row as usize));
        }
        room.as_slice()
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
        agent.body.velocity = outcome.velocity;
        agent.body.facing = outcome.facing;
        agent.walk.lean = outcome.lean();
        *agent.is_awake = true;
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
        let outcome = Vehicle::new(body, profile, walk, self.terrain, self.clock).constrain(outcome, aim.as_ref());
        let Some(aim) = aim else { return self.stand(agent, &outcome) };
        // Turning round takes long and gains no way, so the time counts a quarter toward being stuck.
        let is_turning = outcome.facing.dot(aim.target - body.position) < 0.7 * length(aim.target - body.position);
        if is_turning && outcome.facing != body.facing && !self.clock.tick.is_multiple_of(4) {
            walk.progress_tick = walk.progress_tick.saturating_add(1).min(self.clock.tick);
        }
        self.walk(agent, &outcome)
    }

    #[inline(always)]
    fn review(&self, agent: &mut Agent, is_due: bool) -> bool {
        let between_reviews = self.measure_progress(agent);
        let Agent { row, profile, body, walk, .. } = agent;
        if body.activity != Activity::Moving {
            walk.is_cruising = matches!(body.activity, Activity::InRank | Activity::Chasing);
            return !matches!(
                body.activity,
                Activity::Chasing | Activity::Patrolling | Activity::Guarding | Activity::InRank
            );
        }
        let arrival_range = self.supervisor.arrival_range(*row, profile);
        walk.is_cruising = walk.way > arrival_range + between_reviews;
        let is_stalled = self.clock.since(walk.progress_tick) > self.clock.rate / 4 || walk.presses > 0;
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
        *agent.is_awake = agent.walk.is_restless();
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
        let touches_walker = || self.crowd.touches_walker(agent.row);
        let push = outcome.position - agent.body.position;
        let least =
            if agent.body.activity == Activity::Chasing { FIGHTERS_STICTION * agent.profile.def.radius } else { 0.0 };
        let gives_in = push.length_squared() > least * least && gives_in(agent.walk, push, touches_walker);
        if !gives_in && !*agent.is_awake && !agent.walk.has_turned {
            return false;
        }
        self.place(agent, if gives_in { outcome.position } else { agent.body.position });
        let Agent { row, profile, body, walk, is_awake } = agent;
        let rest = if body.activity == Activity::Chasing { Rest::Plain } else { self.supervisor.rest(*row) };
        body.velocity = if gives_in { outcome.velocity } else { Vec2::ZERO };
        if gives_in && rest == Rest::Packing {
            let pushed = (body.position - body.previous) * self.clock.rate as f32;
            let slides = self.supervisor.slides_with_pack(*row, body.position, pushed);
            body.velocity = if slides { pushed } else { outcome.velocity * 0.5 };
        }
        if walk.is_walking {
            // The stop latch holds it, and that is not being stuck.
            walk.progress_tick = self.clock.tick;
        }
        let is_latched = body.activity == Activity::Moving || (body.activity.is_led_by_ai() && walk.is_walking);
        **is_awake = is_latched || walk.is_restless();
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
