//! Agents in a snapshot, and in the hash.

use std::cmp::Reverse;

use bytemuck::bytes_of;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::column::digest_rows;
use super::{Activity, Agents, Body, Profiles, Random, Slots};
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_AGENTS, MAX_COORDINATE};
use crate::base::math::{HUGE, are_within};
use crate::base::memory::held;
use crate::exec::Executor;
use crate::serial::{Sections, Splices, Tag, Writer, damaged, record, require};
use crate::teams::Team;

const SHARED: Tag = b"AGNT";
pub const BODIES: Tag = b"BODY";
pub const RANDOMS: Tag = b"RAND";
pub const REMOVALS: Tag = b"DYNG";

record!(Body { id, position, velocity, previous, facing, z, previous_z, profile, team, activity, user; padding });
record!(Team as u16: |team| team.0, |id| Some(Team(id)).filter(|&team| team <= Team::UNAFFILIATED));
record!(enum Activity);

#[derive(Serialize, Deserialize)]
struct Shared {
    /// By index.
    profiles: Splices,
    blockers_changed: bool,
    #[serde(default)]
    disorder: u64,
}

impl Agents {
    pub fn save(&self, out: &mut Writer) {
        let Self { bodies, randoms, slots: _, free: _, profiles, removals, disorder, blockers_changed, log: _ } = self;
        let shared = Shared { profiles: profiles.save(), blockers_changed: *blockers_changed, disorder: *disorder };
        out.value(SHARED, &shared);
        out.table(BODIES, bodies);
        out.table(RANDOMS, randoms);
        out.value(REMOVALS, &removals.entries());
    }

    /// Reads agents that a step can work with.
    pub fn load(from: &Sections, dt: f32) -> Result<Self> {
        let Shared { profiles, blockers_changed, disorder } = from.value(SHARED)?;
        let (bodies, randoms) = (from.table(BODIES)?, from.table(RANDOMS)?);
        let mut agents = Self { bodies, randoms, blockers_changed, disorder, ..Self::default() };
        let count = agents.bodies.len();
        require(count <= MAX_AGENTS, "it holds more agents than a world can")?;
        require(count == agents.randoms.len(), "the agents' tables differ in length")?;
        // A change takes the new settings up before it lets the old ones go.
        require(profiles.count() <= count + 1, "there are more settings than agents")?;

        agents.slots = Slots::unplaced(count);
        let mut users = vec![0; profiles.count()];
        for row in 0..count {
            agents.admit(row, &mut users).map_err(|cause| damaged(format!("agent row {row}: {cause}")))?;
        }
        agents.profiles = Profiles::restore(&profiles, &users, dt)?;
        for (tick, agent) in from.value::<Vec<(u32, AgentId)>>(REMOVALS)? {
            require(agents.living_row(agent).is_none(), "an agent waits for its removal, but is not dying")?;
            agents.removals.schedule(tick, agent);
        }
        Ok(agents)
    }

    /// Becomes agents that were [loaded](Self::load). The log goes on, and tells its readers that all has changed.
    pub fn replace_with(&mut self, loaded: Self) {
        *self = Self { log: std::mem::take(&mut self.log), ..loaded };
        self.log.reserve(self.bodies.len());
        self.log.note_reorder();
    }

    /// Checks a row, gives it its slot, and counts its agent among the `users` of its profile.
    fn admit(&mut self, row: usize, users: &mut [u32]) -> Result<()> {
        let body = &self.bodies[row];
        require(self.slots.is_unplaced(body.id.slot()), "its slot is out of range, or is another's")?;
        self.slots.place(row, body);
        if !body.exists() {
            self.free.push(Reverse(body.id.slot() as u32));
            let is_blank = bytes_of(body) == bytes_of(&Body { id: body.id, ..Body::default() });
            return require(is_blank && self.randoms[row] == Random::default(), "it is empty, but not blank");
        }
        *users.get_mut(body.profile as usize).ok_or_else(|| damaged("it has no settings"))? += 1;
        // A body that is pushed out of a wall on the world's edge may stand a little beyond it.
        require(are_within(&[body.position, body.previous], 2.0 * MAX_COORDINATE), "it is outside the world")?;
        let heights = Vec2::new(body.z, body.previous_z);
        require(are_within(&[heights, body.velocity], HUGE), "a height or speed is out of range")?;
        require(are_within(&[body.facing], 2.0), "its facing is no unit vector")
    }

    /// A hash of all simulated state.
    pub fn digest(&self, exec: &Executor) -> u64 {
        hash(bytes_of(&[
            digest_rows(&self.bodies, exec),
            digest_rows(&self.randoms, exec),
            self.profiles.digest(),
            self.removals.digest(),
            self.disorder,
            self.blockers_changed.into(),
        ]))
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let tables = held(&self.bodies) + held(&self.randoms) + self.slots.memory();
        let free = self.free.capacity() * size_of::<u32>();
        tables + free + self.profiles.memory() + self.removals.memory() + self.log.memory()
    }

    /// An agent's records, for a diff.
    #[cfg(feature = "cli")]
    pub fn records(&self, row: usize) -> impl serde::Serialize {
        use crate::serial::named;
        (named("body", self.bodies[row]), named("random", self.randoms[row]))
    }

    /// What the agents share, their settings aside, for a diff.
    #[cfg(feature = "cli")]
    pub fn describe_shared(&self) -> serde_json::Value {
        serde_json::json!({
            "rows": self.slots.rows().collect::<Vec<_>>(),
            "removals": self.removals.entries(),
            "disorder": self.disorder,
            "blockers_changed": self.blockers_changed,
        })
    }
}
