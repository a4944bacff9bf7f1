//! Agents in a snapshot, and in the hash.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::{NoUninit, bytes_of};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Activity, Agents, Identity, Motion, Profiles, Task, Wake, flag};
use crate::base::error::Result;
use crate::base::limits::{MAX_AGENTS, MAX_COORDINATE};
use crate::exec::Executor;
use crate::serial::{Sections, Splices, Tag, Writer, damaged, digest_long, record, require};
use crate::teams::Team;

/// Slots in one piece of the hash. Changing it changes every hash.
const CHUNK: usize = 2048;
/// No speed or distance of a world is larger, and the squares of such stay finite.
const HUGE: f32 = 1e12;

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
    glide,
    spin,
    presses,
    strain,
    last_push
});
record!(Task { goal, asked, post_facing, order, best_way, way, progress_tick });
record!(Identity { user, random });
record!(Team as u16: |team| team.0, |id| Some(Team(id)).filter(|&team| team <= Team::UNAFFILIATED));
record!(enum Activity);
record!(enum Wake);

const SHARED: Tag = b"AGNT";

#[derive(Serialize, Deserialize)]
struct Shared {
    /// By index.
    profiles: Splices,
    blockers_changed: bool,
}

/// Lists once the arrays that have a record for each slot, each with the tag of its section.
macro_rules! tables {
    ($($array:ident: $tag:literal,)*) => {
        impl Agents {
            pub fn save(&self, out: &mut Writer) {
                let Self { profiles, blockers_changed, generations, free: _, $($array),* } = self;
                out.value(SHARED, &Shared { profiles: profiles.save(), blockers_changed: *blockers_changed });
                out.table(b"GENS", generations);
                $(out.table($tag, $array);)*
            }

            fn load_tables(from: &Sections) -> Result<Self> {
                let agents = Self { generations: from.table(b"GENS")?, $($array: from.table($tag)?,)* ..Self::default() };
                let is_even = $(agents.$array.len() == agents.generations.len())&&*;
                require(is_even, "the agents' tables differ in length").map(|()| agents)
            }

            fn is_blank(&self, slot: usize) -> bool {
                $(is_default(&self.$array[slot]))&&*
            }

            fn digest_slots(&self, slots: std::ops::Range<usize>) -> u64 {
                let digest = digest_long(&self.generations[slots.clone()], slots.start as u64);
                $(let digest = digest_long(&self.$array[slots.clone()], digest);)*
                digest
            }

            /// The bytes in use.
            pub fn memory(&self) -> usize {
                let lists = (self.generations.capacity() + self.free.capacity()) * size_of::<u32>();
                lists + self.profiles.memory() $(+ crate::base::memory::held(&self.$array))*
            }

            /// Whether a slot holds the same here and in `other`, its profile's settings aside.
            #[cfg(feature = "cli")]
            pub fn is_same(&self, other: &Self, slot: usize) -> bool {
                $(bytes_of(&self.$array[slot]) == bytes_of(&other.$array[slot]))&&*
            }

            /// Each record of a slot, under the name of its array.
            #[cfg(feature = "cli")]
            pub fn describe(&self, slot: usize) -> serde_json::Value {
                serde_json::json!([$({ stringify!($array): self.$array[slot] }),*])
            }
        }
    };
}

tables! {
    motions: b"MOTN",
    tasks: b"TASK",
    courses: b"CORS",
    returns: b"RTRN",
    identities: b"IDNT",
    wakes: b"WAKE",
}

fn is_default<T: NoUninit + Default>(record: &T) -> bool {
    bytes_of(record) == bytes_of(&T::default())
}

fn is_within(vectors: &[Vec2], limit: f32) -> bool {
    vectors.iter().fold(true, |all, vector| all & (vector.x.abs() <= limit) & (vector.y.abs() <= limit))
}

impl Agents {
    /// Reads agents that a step can work with. Their orders are checked by those.
    pub fn load(from: &Sections, dt: f32) -> Result<Self> {
        let (mut agents, shared) = (Self::load_tables(from)?, from.value::<Shared>(SHARED)?);
        require(agents.generations.len() <= MAX_AGENTS, "it holds more agents than a world can")?;
        // A change takes the new settings up before it lets the old ones go.
        require(shared.profiles.count() <= agents.generations.len() + 1, "there are more settings than agents")?;
        let mut users = vec![0; shared.profiles.count()];
        for slot in 0..agents.generations.len() {
            let checked = if agents.generations[slot] % 2 == 1 {
                agents.check_agent(slot, &mut users)
            } else {
                agents.free.push(Reverse(slot as u32));
                require(agents.is_blank(slot), "it is empty, but not blank")
            };
            checked.map_err(|cause| damaged(format!("agent slot {slot}: {cause}")))?;
        }
        agents.profiles = Profiles::restore(&shared.profiles, &users, dt)?;
        agents.blockers_changed = shared.blockers_changed;
        Ok(agents)
    }

    /// Also counts the agent among the `users` of its profile.
    fn check_agent(&self, slot: usize, users: &mut [u32]) -> Result<()> {
        let (motion, task) = (&self.motions[slot], &self.tasks[slot]);
        require(motion.has(flag::ALIVE), "it holds an agent that is not alive")?;
        *users.get_mut(motion.profile as usize).ok_or_else(|| damaged("it has no settings"))? += 1;
        // A body that is pushed out of a wall on the world's edge may stand a little beyond it.
        let places = [motion.position, motion.previous, task.goal, task.asked];
        require(is_within(&places, 2.0 * MAX_COORDINATE), "it is outside the world")?;
        let pairs = [(motion.z, motion.previous_z), (motion.run_out, motion.pace), (task.way, task.best_way)];
        let is_bounded = is_within(&pairs.map(Vec2::from), HUGE) && is_within(&[motion.velocity], HUGE);
        require(is_bounded && motion.pace >= 0.0, "a height, speed or distance is out of range")?;
        require(is_within(&[motion.facing, task.post_facing], 2.0), "a facing is no unit vector")?;
        require(self.courses[slot].is_valid(), "its course is out of range")
    }

    /// A hash of all simulated state.
    pub fn digest(&self, exec: &Executor) -> u64 {
        let count = self.generations.len();
        let sum = AtomicU64::new(self.profiles.digest() ^ u64::from(self.blockers_changed));
        exec.for_agents(count / 4).parallel_for((0..count).step_by(CHUNK), |first| {
            sum.fetch_add(self.digest_slots(first..count.min(first + CHUNK)), Ordering::Relaxed);
        });
        sum.into_inner()
    }
}
