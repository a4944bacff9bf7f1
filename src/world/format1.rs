//! Snapshots of format version 1, whose agents had other records.
//!
//! Those are rewritten as the sections of today, which are then read and checked like any others. An agent's row is its
//! slot. One that had planned its next ticks in advance simply plans anew.

use glam::Vec2;

use crate::agents::{Activity, BODIES, Body, RANDOMS, REMOVALS, Random};
use crate::ai::{CHASES, Chase};
use crate::base::error::Result;
use crate::base::id::AgentId;
use crate::locomotion::{AWAKE, CLIMBS, WALKS, Walk};
use crate::orders::{ASSIGNMENTS, Aftermath, Assignment};
use crate::serial::{END, Format, Sections, Writer, record, require};
use crate::teams::Team;

/// Bits of [`Motion::flags`].
mod flag {
    pub const ALIVE: u16 = 1;
    pub const LANDED: u16 = 1 << 1;
    pub const WALKING: u16 = 1 << 2;
    pub const JUMPED: u16 = 1 << 3;
    pub const JUMPED_BEFORE: u16 = 1 << 4;
    pub const QUEUED: u16 = 1 << 5;
    pub const SETTLING: u16 = 1 << 6;
    pub const PACKING: u16 = 1 << 7;
    pub const COASTING: u16 = 1 << 8;
    pub const STIRRED: u16 = 1 << 10;
    pub const BRAKING: u16 = 1 << 11;
    pub const TURNED: u16 = 1 << 14;
    pub const CRUISING: u16 = 1 << 15;
}

#[derive(Clone, Copy, Default)]
struct Motion {
    position: Vec2,
    velocity: Vec2,
    previous: Vec2,
    facing: Vec2,
    z: f32,
    previous_z: f32,
    pace: f32,
    run_out: f32,
    profile: u32,
    team: Team,
    flags: u16,
    activity: Activity,
    lean: i8,
    /// The ticks that it had planned, and the turn on the last of them.
    plan: [u32; 2],
    presses: u8,
    strain: u8,
    last_push: [i8; 2],
}

#[derive(Clone, Copy, Default)]
struct Task {
    goal: Vec2,
    asked: Vec2,
    post_facing: Vec2,
    order: u32,
    best_way: f32,
    /// For a host-driven agent, the way up in the next step.
    way: f32,
    /// For a dying agent, when it goes.
    progress_tick: u32,
}

#[derive(Clone, Copy, Default)]
struct Identity {
    user: u64,
    random: Random,
}

#[derive(Clone, Copy, Default)]
struct Pursuit {
    target: AgentId,
    goal: Vec2,
    anchor: Vec2,
    facing: Vec2,
    /// With a target, when it tries again to get through. Without one, when it starts looking for one again.
    until: u32,
    resume: Activity,
    in_range: bool,
    is_ordered: bool,
    hunts: bool,
}

record!(Motion {
    position,
    velocity,
    previous,
    facing,
    z,
    previous_z,
    pace,
    run_out,
    profile,
    team,
    flags,
    activity,
    lean,
    plan,
    presses,
    strain,
    last_push
});
record!(Task { goal, asked, post_facing, order, best_way, way, progress_tick });
record!(Identity { user, random });
record!(Pursuit { target, goal, anchor, facing, until, resume, in_range, is_ordered, hunts });

/// All that a slot held.
struct Agent {
    id: AgentId,
    motion: Motion,
    task: Task,
    identity: Identity,
    pursuit: Pursuit,
    is_awake: bool,
}

/// A file of the sections that a snapshot of version 1 lacks, or `None` for a later one.
pub fn upgrade(from: &Sections) -> Result<Option<Vec<u8>>> {
    if from.optional(b"MOTN").is_none() {
        return Ok(None);
    }
    let agents = read_agents(from)?;
    let mut out = Writer::new(Format::SNAPSHOT, 0);
    out.table(BODIES, &each(&agents, Agent::body));
    out.table(RANDOMS, &each(&agents, |agent| agent.identity.random));
    out.value(REMOVALS, &agents.iter().filter_map(Agent::removal).collect::<Vec<_>>());
    out.table(WALKS, &each(&agents, Agent::walk));
    out.table(AWAKE, &each(&agents, |agent| agent.is_awake));
    out.table(CLIMBS, &each(&agents, Agent::climb));
    out.table(ASSIGNMENTS, &each(&agents, Agent::assignment));
    out.table(CHASES, &each(&agents, Agent::chase));
    out.bytes(END, &[]);
    out.finish().map(Some)
}

fn each<T>(agents: &[Agent], convert: impl Fn(&Agent) -> T) -> Vec<T> {
    agents.iter().map(convert).collect()
}

fn read_agents(from: &Sections) -> Result<Vec<Agent>> {
    let generations: Vec<u32> = from.table(b"GENS")?;
    let motions: Vec<Motion> = from.table(b"MOTN")?;
    let tasks: Vec<Task> = from.table(b"TASK")?;
    let identities: Vec<Identity> = from.table(b"IDNT")?;
    let wakes: Vec<u8> = from.table(b"WAKE")?;
    let pursuits: Vec<Pursuit> = from.table(b"PURS")?;
    let count = generations.len();
    let is_even = [motions.len(), tasks.len(), identities.len(), wakes.len()] == [count; 4] && pursuits.len() <= count;
    require(is_even, "the agents' tables differ in length")?;
    let agent = |slot: usize| Agent {
        id: AgentId::new(slot, generations[slot]),
        motion: motions[slot],
        task: tasks[slot],
        identity: identities[slot],
        pursuit: pursuits.get(slot).copied().unwrap_or_default(),
        is_awake: wakes[slot] != 0,
    };
    Ok((0..count).map(agent).collect())
}

impl Agent {
    fn has(&self, flag: u16) -> bool {
        self.motion.flags & flag != 0
    }

    fn body(&self) -> Body {
        let Motion { position, velocity, previous, facing, z, previous_z, profile, team, activity, .. } = self.motion;
        let (id, user) = (self.id, self.identity.user);
        Body { position, velocity, previous, facing, z, previous_z, profile, team, activity, padding: 0, id, user }
    }

    fn removal(&self) -> Option<(u32, AgentId)> {
        (self.motion.activity == Activity::Dying).then_some((self.task.progress_tick, self.id))
    }

    fn walk(&self) -> Walk {
        let Motion { pace, run_out, lean, presses, strain, last_push, .. } = self.motion;
        let Task { goal, post_facing, best_way, way, progress_tick, .. } = self.task;
        Walk {
            goal,
            rest_facing: post_facing,
            pace,
            run_out,
            way,
            best_way,
            progress_tick,
            presses,
            lean,
            strain,
            jump_ticks: if self.has(flag::JUMPED) { 2 } else { self.has(flag::JUMPED_BEFORE).into() },
            last_push,
            is_walking: self.has(flag::WALKING),
            is_cruising: self.has(flag::CRUISING),
            is_stirred: self.has(flag::STIRRED),
            has_turned: self.has(flag::TURNED),
            ..Walk::default()
        }
    }

    /// Only a host-driven agent heeds it, and only in the next step.
    fn climb(&self) -> f32 {
        self.task.way
    }

    fn assignment(&self) -> Assignment {
        if !self.has(flag::ALIVE) {
            return Assignment::default();
        }
        let aftermaths = [
            (flag::SETTLING, Aftermath::Settling),
            (flag::PACKING, Aftermath::Packing),
            (flag::LANDED, Aftermath::Packed),
            (flag::BRAKING, Aftermath::Braking),
            (flag::COASTING, Aftermath::Halting),
        ];
        Assignment {
            order: self.task.order,
            asked: self.task.asked,
            aftermath: aftermaths
                .into_iter()
                .find(|&(flag, _)| self.has(flag))
                .map_or(Aftermath::None, |found| found.1),
            has_waypoints: self.has(flag::QUEUED),
            is_suspended: self.pursuit.resume == Activity::Moving,
            ..Assignment::default()
        }
    }

    fn chase(&self) -> Chase {
        let Pursuit { target, goal, anchor, facing, until, resume, in_range, is_ordered, hunts } = self.pursuit;
        let has_target = target != AgentId::NULL;
        Chase {
            target,
            resume_goal: goal,
            post_facing: facing,
            anchor,
            wait_until: if has_target { until } else { 0 },
            ignore_until: if has_target { 0 } else { until },
            resume,
            in_range,
            motive: if is_ordered { crate::ai::Motive::Order } else { crate::ai::Motive::OwnChoice },
            hunts,
            ..Chase::default()
        }
    }
}
