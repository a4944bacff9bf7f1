//! Takes the crowd's result into each agent's records, and notices who needs a decision.

use glam::Vec2;

use super::arrival::passing_radius;
use super::order::Orders;
use super::steer::{Aim, altitude, is_fixed, is_walking};
use crate::agents::{Activity, Agents, Motion, Profile, Profiles, Task, Wake, flag};
use crate::base::clock::Clock;
use crate::base::math::{length, max, min};
use crate::crowd::{Crowd, LOOKAHEAD, Outcome};
use crate::exec::{Executor, prefetch, slots_in_chunk};
use crate::pathfinding::Course;
use crate::terrain::Terrain;

const CHUNK: usize = 1024;
/// A walker that is far from its goal has its progress looked at every so many ticks.
pub const REVIEW_PERIOD: u32 = 4;
/// The longest setback, in seconds of walking, that an agent has to make up before it counts as getting on again.
const SHORT_SETBACK: f32 = 2.5;
/// An idle agent ignores a push of less than this, in cm. Pushes that keep reversing raise that, up to `FIRM_PUSH`,
/// so that no group can rock to and fro for ever.
const STICTION: f32 = 0.1;
const FIRM_PUSH: f32 = 3.0;

pub struct Follow<'a> {
    crowd: &'a Crowd,
    orders: &'a Orders,
    terrain: &'a Terrain,
    clock: Clock,
}

struct Agent<'a> {
    profile: &'a Profile,
    motion: &'a mut Motion,
    task: &'a mut Task,
}

impl<'a> Follow<'a> {
    pub fn new(crowd: &'a Crowd, orders: &'a Orders, terrain: &'a Terrain, clock: Clock) -> Self {
        Self { crowd, orders, terrain, clock }
    }

    /// Updates the agents in `slots`, which ascend.
    pub fn run(&self, agents: &mut Agents, slots: &[u32], exec: &Executor) {
        let Agents { motions, tasks, wakes, courses, profiles, .. } = agents;
        let chunks = motions.chunks_mut(CHUNK).zip(tasks.chunks_mut(CHUNK)).zip(wakes.chunks_mut(CHUNK));
        exec.parallel_for(chunks.zip(courses.chunks(CHUNK)).enumerate(), |(chunk, (records, courses))| {
            self.run_chunk(slots_in_chunk(slots, chunk, CHUNK), records, courses, profiles);
        });
    }

    #[inline(never)]
    fn run_chunk(
        &self,
        slots: &[u32],
        ((motions, tasks), wakes): ((&mut [Motion], &mut [Task]), &mut [Wake]),
        courses: &[Course],
        profiles: &Profiles,
    ) {
        let count = motions.len();
        let (tasks, wakes, courses) = (&mut tasks[..count], &mut wakes[..count], &courses[..count]);
        for (place, slot) in slots.iter().map(|&slot| slot as usize).enumerate() {
            if let Some(&later) = slots.get(place + LOOKAHEAD) {
                self.crowd.prefetch(later as usize);
                prefetch(motions, later as usize % CHUNK);
                if self.turn(later as usize, 1) <= 1 {
                    prefetch(tasks, later as usize % CHUNK);
                    prefetch(courses, later as usize % CHUNK);
                }
            }
            let at = slot % CHUNK;
            let (motion, wake) = (&mut motions[at], &mut wakes[at]);
            (motion.previous, motion.previous_z) = (motion.position, motion.z);
            if motion.has(flag::JUMPED | flag::JUMPED_BEFORE) {
                motion.set(flag::JUMPED_BEFORE, motion.has(flag::JUMPED));
                motion.set(flag::JUMPED, false);
            }
            let (outcome, profile) = (self.crowd.outcome(slot), &profiles[motion.profile]);
            let agent = Agent { profile, motion, task: &mut tasks[at] };
            *wake = if is_walking(agent.motion, profile) {
                self.walk(agent, slot, &courses[at], outcome)
            } else {
                self.stand(agent, outcome, *wake)
            };
        }
    }

    #[inline(always)]
    fn walk(&self, mut agent: Agent, slot: usize, course: &Course, outcome: &Outcome) -> Wake {
        let Agent { motion, profile, .. } = &mut agent;
        self.place(motion, profile, outcome.position);
        (motion.velocity, motion.facing, motion.lean) = (outcome.velocity, outcome.facing, outcome.lean());
        if profile.def.flying {
            // The edge of the map stops a flyer as a wall would.
            motion.velocity += (motion.position - outcome.position) * self.clock.rate as f32;
        }
        let is_due = self.turn(slot, 0) == 0;
        if (is_due || !motion.has(flag::CRUISING)) && self.review(&mut agent, course, is_due) {
            return Wake::Noticed;
        }
        Wake::Awake
    }

    /// The ticks since the agent's last turn for a review, `later` ticks from now. Runs of slots share their turns, which
    /// keeps the branches on them predictable.
    #[inline(always)]
    fn turn(&self, slot: usize, later: u32) -> u32 {
        self.clock.tick.wrapping_add(slot as u32 / 64 + later) % REVIEW_PERIOD
    }

    /// Measures a walker's progress, and returns whether it needs a decision.
    #[inline(always)]
    fn review(&self, Agent { motion, task, profile }: &mut Agent, course: &Course, is_due: bool) -> bool {
        let (clock, def, aim) = (self.clock, &profile.def, Aim::new(profile, || task.goal, course, self.terrain));
        let (way, stride) = (aim.way_from(motion.position), def.speed * motion.pace * clock.dt);
        let between_reviews = 1.5 * REVIEW_PERIOD as f32 * stride + def.radius;
        if way > task.way + between_reviews && self.is_long_setback(way - task.way, stride, task) {
            // No walk explains that: the route has changed, and progress counts from its new length.
            task.best_way += way - task.way;
        }
        task.way = way;
        let is_climbing = def.flying && motion.z != motion.previous_z && way < def.radius;
        if aim.is_pending || is_climbing || way < task.best_way - min(0.5 * def.radius, 15.0 * stride) {
            (task.best_way, task.progress_tick, motion.presses) = (way, clock.tick, 0);
        }
        let Some(order) = self.orders.slab.get(task.order).filter(|_| motion.activity == Activity::Moving) else {
            return true;
        };
        let passing = if motion.has(flag::QUEUED) { passing_radius(profile) } else { 0.0 };
        let near = max(max(order.acceptance(), order.pack_radius(def.radius)), passing);
        motion.set(flag::CRUISING, way > near + between_reviews);
        let is_stalled = is_due && (clock.since(task.progress_tick) > clock.rate / 4 || motion.presses > 0);
        way <= near || is_stalled
    }

    /// A short setback is walked off well before the agent would be stuck. Forgiving it would let a route that flips
    /// between two ways pass for progress for ever.
    #[cold]
    fn is_long_setback(&self, setback: f32, stride: f32, task: &Task) -> bool {
        let patience = self.orders.slab.get(task.order).map_or(0.0, |order| order.def.stuck_time);
        setback * self.clock.dt > stride * min(0.25 * patience, SHORT_SETBACK)
    }

    #[inline(never)]
    fn stand(&self, mut agent: Agent, outcome: &Outcome, wake: Wake) -> Wake {
        let agent = &mut agent;
        agent.motion.set(flag::TURNED, agent.motion.facing != outcome.facing);
        agent.motion.facing = outcome.facing;
        if !is_fixed(agent.motion, agent.profile) {
            return self.rest(agent, outcome, wake);
        }
        if agent.motion.activity == Activity::Dying {
            self.place(agent.motion, agent.profile, agent.motion.position);
            return if self.clock.tick + 1 >= agent.task.progress_tick { Wake::Noticed } else { Wake::Awake };
        }
        if agent.profile.def.host_driven {
            self.drive(agent);
        } else {
            self.place(agent.motion, agent.profile, agent.motion.position);
        }
        if agent.motion.has(flag::RESTLESS) { Wake::Awake } else { Wake::Asleep }
    }

    fn drive(&self, Agent { motion, task, profile }: &mut Agent) {
        (motion.position, motion.velocity) = (task.goal, Vec2::ZERO);
        motion.z = altitude(profile, self.terrain, task.goal, motion.z + std::mem::take(&mut task.way));
        motion.set(flag::STIRRED, motion.position != motion.previous || motion.z != motion.previous_z);
    }

    #[inline(always)]
    fn rest(&self, agent: &mut Agent, outcome: &Outcome, wake: Wake) -> Wake {
        let gives_in = gives_in(agent.motion, outcome.position - agent.motion.position);
        if !gives_in && wake == Wake::Asleep && !agent.motion.has(flag::TURNED) {
            return Wake::Asleep;
        }
        self.place(agent.motion, agent.profile, if gives_in { outcome.position } else { agent.motion.position });
        let Agent { motion, task, profile } = agent;
        motion.velocity = if gives_in { outcome.velocity } else { Vec2::ZERO };
        if gives_in && motion.has(flag::PACKING) {
            motion.velocity = self.slide_with_pack(motion, task).unwrap_or(outcome.velocity * 0.5);
        }
        if motion.has(flag::WALKING) {
            // The stop latch holds it, and that is not being stuck.
            task.progress_tick = self.clock.tick;
        }
        if motion.activity == Activity::Moving || (motion.activity.is_errand() && motion.has(flag::WALKING)) {
            return Wake::Awake;
        }
        if profile.def.return_to_goal.enable || motion.has(flag::AFTER_MOVE & !flag::LANDED) {
            return Wake::Noticed;
        }
        if motion.has(flag::STIRRED) {
            task.goal = motion.position;
        }
        if motion.has(flag::RESTLESS) { Wake::Awake } else { Wake::Asleep }
    }

    /// The velocity that a landed agent keeps from a push, if any. That lets latecomers move a whole pack over its goal,
    /// where shoving it agent by agent takes twice as long.
    fn slide_with_pack(&self, motion: &Motion, task: &Task) -> Option<Vec2> {
        let order = self.orders.slab.get(task.order).filter(|order| order.walking > 0)?;
        let (out, velocity) =
            (motion.position - order.shared_goal?, (motion.position - motion.previous) * self.clock.rate as f32);
        (out.dot(velocity) < 0.0 || length(out) < order.pack_reach).then_some(velocity)
    }

    /// Moves the agent to `position`, and toward the height that it belongs at there.
    #[inline(always)]
    fn place(&self, motion: &mut Motion, profile: &Profile, position: Vec2) {
        motion.position = position;
        if profile.def.flying {
            self.fly(motion, profile);
        } else if self.terrain.has_heights() && !profile.def.lock_z {
            motion.z = self.terrain.height(motion.position);
        }
        let has_moved = (motion.position.x != motion.previous.x) | (motion.position.y != motion.previous.y);
        motion.set(flag::STIRRED, has_moved | (motion.z != motion.previous_z));
    }

    fn fly(&self, motion: &mut Motion, Profile { def, .. }: &Profile) {
        motion.position = self.terrain.keep_on_map(motion.position, def.radius);
        if !def.lock_z {
            let (ground, climb) = (self.terrain.height(motion.position), max(def.speed, 100.0) * self.clock.dt);
            motion.z = max(max(min(ground + def.flight_height, motion.z + climb), motion.z - climb), ground);
        }
    }
}

/// Whether `push` is enough to move an idle agent.
#[inline(always)]
fn gives_in(motion: &mut Motion, push: Vec2) -> bool {
    let least = min(STICTION * (1.0 + 0.125 * f32::from(motion.strain)), FIRM_PUSH);
    if push.length_squared() < least * least {
        return false;
    }
    let (size, [x, y]) = (length(push), motion.last_push.map(f32::from));
    let is_reversed = push.dot(Vec2::new(x, y)) < 0.0;
    motion.strain = match is_reversed {
        _ if size > 2.0 * FIRM_PUSH => 0,
        true => motion.strain.saturating_add(4),
        false => motion.strain.saturating_sub(1),
    };
    motion.last_push = (push * (100.0 / size)).to_array().map(|part| part as i8);
    true
}
