//! The state of chases and patrols. The arrays reach only as far as the last slot that ever had use for them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use bytemuck::NoUninit;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{PatrolDef, Target};
use crate::agents::{Activity, Agents, Motion, flag};
use crate::base::error::{Result, check_point};
use crate::base::hash::{hash, hash_seeded};
use crate::base::id::AgentId;
use crate::base::limits::MAX_PATROL_WAYPOINTS;
use crate::base::memory::held;
use crate::serial::{Sections, Tag, Writer, digest_long, record, require};

#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Pursuit {
    pub target: AgentId,
    /// The goal of the move that the chase suspends, or else the post.
    pub goal: Vec2,
    /// What the leash is tied to.
    pub anchor: Vec2,
    /// The direction that it faces at its post.
    pub facing: Vec2,
    /// With a target, when it tries again to get through. Without one, when it starts looking for one again.
    pub until: u32,
    /// What it takes up after the chase: a move, a patrol, or being idle.
    pub resume: Activity,
    pub in_range: bool,
    /// The host named the target, so it is followed whether it is sensed and hostile or not.
    pub is_ordered: bool,
    /// It was ordered to chase the nearest hostile, which holds until its next order.
    pub hunts: bool,
}

/// One agent's part in a patrol.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Beat {
    /// The key of its round, or 0.
    pub round: u32,
    /// The stage of the round that it heads for.
    pub stage: u32,
    /// When its pause ends.
    pub until: u32,
    /// Its place beside each waypoint, or without waypoints its post.
    pub offset: Vec2,
}

/// What the agents of one patrol order share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub def: PatrolDef,
    pub waypoints: Vec<Vec2>,
    #[serde(skip)]
    users: u32,
}

impl Round {
    fn digest(&self, key: u32) -> u64 {
        let mut buffer = [0; 2 * size_of::<PatrolDef>()];
        let def = postcard::to_slice(&self.def, &mut buffer).expect("no field doubles in size when encoded");
        hash_seeded(bytemuck::cast_slice(&self.waypoints), hash_seeded(def, key.into()))
    }
}

record!(Pursuit { target, goal, anchor, facing, until, resume, in_range, is_ordered, hunts });
record!(Beat { round, stage, until, offset });

const PURSUITS: Tag = b"PURS";
const BEATS: Tag = b"BEAT";
const ROUNDS: Tag = b"ROND";

#[derive(Serialize, Deserialize)]
struct SavedRounds<'a> {
    rounds: Cow<'a, BTreeMap<u32, Round>>,
    last_key: u32,
}

#[derive(Default)]
pub struct Errands {
    pub pursuits: Vec<Pursuit>,
    pub beats: Vec<Beat>,
    pub rounds: BTreeMap<u32, Round>,
    pub last_key: u32,
    rounds_digest: u64,
}

impl Errands {
    /// Makes room for the agent in `slot` to chase, so that no step has to.
    pub fn admit(&mut self, slot: usize) {
        self.pursuits.resize(self.pursuits.len().max(slot + 1), Pursuit::default());
    }

    pub fn target(&self, slot: usize) -> Target {
        self.pursuits.get(slot).map_or(Target::default(), |own| Target { agent: own.target, in_range: own.in_range })
    }

    /// The round of the agent in `slot`, if it is on patrol.
    pub fn round(&self, slot: usize) -> Option<&Round> {
        self.rounds.get(&self.beats.get(slot)?.round)
    }

    /// Puts agents that are on no patrol, each with its offset, on a new one.
    pub fn add_round(&mut self, def: PatrolDef, waypoints: Vec<Vec2>, members: &[(usize, Vec2)]) {
        while self.last_key == 0 || self.rounds.contains_key(&self.last_key) {
            self.last_key = self.last_key.wrapping_add(1);
        }
        let round = Round { def, waypoints, users: members.len() as u32 };
        self.rounds_digest ^= round.digest(self.last_key);
        self.rounds.insert(self.last_key, round);
        for &(slot, offset) in members {
            self.beats.resize(self.beats.len().max(slot + 1), Beat::default());
            self.beats[slot] = Beat { round: self.last_key, offset, ..Beat::default() };
        }
    }

    pub fn leave_round(&mut self, slot: usize) {
        let key = self.beats.get_mut(slot).map_or(0, |beat| std::mem::take(beat).round);
        let Some(round) = self.rounds.get_mut(&key) else { return };
        round.users -= 1;
        if round.users == 0 {
            self.rounds_digest ^= round.digest(key);
            self.rounds.remove(&key);
        }
    }

    pub fn digest(&self) -> u64 {
        let (pursuits, beats) = (digest_long(&self.pursuits, 0), digest_long(&self.beats, 0));
        hash(bytemuck::bytes_of(&[pursuits, beats, self.rounds_digest, self.last_key.into()]))
    }

    /// Whether the agent in `slot` has a move order that waits for its chase to end.
    pub fn suspends_move(&self, slot: usize) -> bool {
        self.pursuits.get(slot).is_some_and(|pursuit| pursuit.resume == Activity::Moving)
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let rounds = self.rounds.values().map(|round| size_of::<Round>() + held(&round.waypoints));
        held(&self.pursuits) + held(&self.beats) + rounds.sum::<usize>()
    }

    pub fn save(&self, out: &mut Writer) {
        let Self { pursuits, beats, rounds, last_key, rounds_digest: _ } = self;
        out.table(PURSUITS, pursuits);
        out.table(BEATS, beats);
        out.value(ROUNDS, &SavedRounds { rounds: Cow::Borrowed(rounds), last_key: *last_key });
    }

    /// Reads the errands of `agents`, and checks that the two agree. Suspended moves are checked with the orders.
    pub fn load(from: &Sections, agents: &Agents) -> Result<Self> {
        let (SavedRounds { rounds, last_key }, slots) = (from.value(ROUNDS)?, agents.motions.len());
        let (pursuits, beats, rounds) = (from.table(PURSUITS)?, from.table(BEATS)?, rounds.into_owned());
        let mut errands = Self { pursuits, beats, rounds, last_key, rounds_digest: 0 };
        let reach = errands.pursuits.len().max(errands.beats.len());
        let is_free = |motion: &Motion| !matches!(motion.activity, Activity::Chasing | Activity::Patrolling);
        let fits = reach <= slots && agents.motions[reach..].iter().all(is_free);
        require(
            fits && (0..reach).all(|slot| errands.suits(agents, slot)),
            "a chase or a patrol does not suit its agent",
        )?;
        for beat in &errands.beats {
            errands.rounds.entry(beat.round).and_modify(|round| round.users += 1);
        }
        for (&key, round) in &errands.rounds {
            round.def.validate()?;
            let has_way = round.waypoints.len() <= MAX_PATROL_WAYPOINTS && round.waypoints.iter().all(is_sane);
            require(key != 0 && round.users > 0 && has_way, "a patrol is nobody's, or is out of range")?;
            errands.rounds_digest ^= round.digest(key);
        }
        Ok(errands)
    }

    fn suits(&self, agents: &Agents, slot: usize) -> bool {
        let (motion, beat) = (&agents.motions[slot], self.beats.get(slot).copied().unwrap_or_default());
        let pursuit = self.pursuits.get(slot).copied().unwrap_or_default();
        if !motion.has(flag::ALIVE) || motion.activity == Activity::Dying {
            return pursuit == Pursuit::default() && beat == Beat::default();
        }
        let (is_chasing, has_target) = (motion.activity == Activity::Chasing, pursuit.target != AgentId::NULL);
        let is_fixed = motion.activity == Activity::Holding || !agents.profile(slot).takes_orders();
        let is_on_patrol = [motion.activity, pursuit.resume].contains(&Activity::Patrolling);
        [pursuit.goal, pursuit.anchor, pursuit.facing, beat.offset].iter().all(is_sane)
            && is_chasing == (has_target && !is_fixed)
            && (pursuit.resume == Activity::Idle
                || (is_chasing && matches!(pursuit.resume, Activity::Moving | Activity::Patrolling)))
            && is_on_patrol == (beat.round != 0)
            && is_on_patrol == self.round(slot).is_some()
    }
}

fn is_sane(point: &Vec2) -> bool {
    check_point("", point.extend(0.0) * 0.25).is_ok()
}
