//! Agent storage: one array for each record, indexed by slot.

mod profile;
mod records;
mod saved;
mod state;
mod wake;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3};
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

pub use profile::{Profile, Profiles};
pub use records::{Identity, Motion, NO_ORDER, Task, flag};
pub use state::{Activity, AgentState};
pub use wake::{Wake, Wakes};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash_128;
use crate::base::id::AgentId;
use crate::behavior::Return;
use crate::pathfinding::Course;
use crate::settings::AgentDef;

/// An empty slot holds default records, so that it keeps nothing of its last agent but the generation.
#[derive(Clone, Default)]
pub struct Agents {
    pub motions: Vec<Motion>,
    pub tasks: Vec<Task>,
    pub courses: Vec<Course>,
    pub returns: Vec<Return>,
    pub identities: Vec<Identity>,
    pub wakes: Vec<Wake>,
    pub profiles: Profiles,
    /// Odd while the slot holds an agent.
    generations: Vec<u32>,
    /// The lowest is used next.
    free: BinaryHeap<Reverse<u32>>,
    /// Whether a holder or an immovable agent came, went or changed since navigation was last told.
    pub blockers_changed: bool,
}

impl Agents {
    pub fn count(&self) -> usize {
        self.generations.len() - self.free.len()
    }

    pub fn id(&self, slot: usize) -> AgentId {
        AgentId::new(slot, self.generations[slot])
    }

    #[inline]
    pub fn slot(&self, id: AgentId) -> Option<usize> {
        (id.generation() % 2 == 1 && self.generations.get(id.slot()) == Some(&id.generation())).then_some(id.slot())
    }

    /// Whether `id` names an agent that is not dying.
    pub fn is_living(&self, id: AgentId) -> bool {
        self.slot(id).is_some_and(|slot| self.motions[slot].activity != Activity::Dying)
    }

    pub fn require(&self, id: AgentId) -> Result<usize> {
        let stale = || Error::new(ErrorKind::Stale, format!("agent {:#x} is null, removed or of another world", id.0));
        self.slot(id).ok_or_else(stale)
    }

    /// The slots that hold agents, ascending.
    pub fn slots(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.generations.len()).filter(|&slot| self.generations[slot] % 2 == 1)
    }

    #[inline]
    pub fn profile(&self, slot: usize) -> &Profile {
        &self.profiles[self.motions[slot].profile]
    }

    pub fn position(&self, slot: usize) -> Vec3 {
        self.motions[slot].position.extend(self.motions[slot].z)
    }

    pub fn def(&self, slot: usize) -> AgentDef {
        let Motion { team, facing, .. } = self.motions[slot];
        AgentDef { team, facing, user: self.identities[slot].user, ..self.profile(slot).def.clone() }
    }

    /// Whether routes should go round the agent.
    pub fn is_blocker(&self, slot: usize) -> bool {
        let (activity, def) = (self.motions[slot].activity, &self.profile(slot).def);
        let is_fixed = activity == Activity::Holding || !def.movable;
        is_fixed && activity != Activity::Dying && def.layers != 0 && !def.flying && !def.host_driven
    }

    /// Makes the agent part of the next step, and lets it push those at rest around it.
    pub fn stir(&mut self, slot: usize) {
        self.motions[slot].set(flag::STIRRED, true);
        self.wakes[slot] = Wake::Awake;
        self.blockers_changed |= self.is_blocker(slot);
    }

    pub fn set_activity(&mut self, slot: usize, activity: Activity) {
        let was_blocker = self.is_blocker(slot);
        self.motions[slot].activity = activity;
        self.wakes[slot] = Wake::Awake;
        self.blockers_changed |= was_blocker != self.is_blocker(slot);
    }

    /// Gives the agent the shared settings of `def`.
    pub fn set_profile(&mut self, slot: usize, def: &AgentDef, dt: f32) {
        let profile = self.profiles.acquire(def, 1, dt);
        self.profiles.release(std::mem::replace(&mut self.motions[slot].profile, profile));
    }

    /// Lends out the agent's own random stream.
    pub fn with_random<R>(identity: &mut Identity, draw: impl FnOnce(&mut Xoshiro128PlusPlus) -> R) -> R {
        let mut random = Xoshiro128PlusPlus::from_seed(identity.random);
        let drawn = draw(&mut random);
        identity.random = random.state();
        drawn
    }

    /// Makes room for `count` more. Growing by an eighth, where a vector would double, leaves little unused.
    pub fn reserve(&mut self, count: usize) {
        let (more, len) = (count.saturating_sub(self.free.len()), self.motions.len());
        if len + more > self.motions.capacity() {
            let more = more.max(len / 8);
            self.motions.reserve_exact(more);
            self.tasks.reserve_exact(more);
            self.courses.reserve_exact(more);
            self.returns.reserve_exact(more);
            self.identities.reserve_exact(more);
            self.wakes.reserve_exact(more);
            self.generations.reserve_exact(more);
        }
    }

    /// Adds an idle agent. `motion` holds a profile that was acquired for it.
    pub fn insert(&mut self, motion: Motion, user: u64, seed: u64) -> usize {
        let slot = self.free.pop().map_or_else(|| self.grow(), |Reverse(slot)| slot as usize);
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.motions[slot] = Motion { flags: flag::ALIVE | flag::JUMPED, pace: 1.0, ..motion };
        self.tasks[slot] = Task { goal: motion.position, post_facing: Vec2::ZERO, order: NO_ORDER, ..Task::default() };
        let random = hash_128(&self.id(slot).0.to_le_bytes(), seed).to_le_bytes();
        self.identities[slot] = Identity { user, random };
        self.stir(slot);
        slot
    }

    /// Empties the slot of an agent that holds no order.
    pub fn remove(&mut self, slot: usize) {
        self.blockers_changed |= self.is_blocker(slot);
        self.profiles.release(self.motions[slot].profile);
        self.generations[slot] = self.generations[slot].wrapping_add(1);
        self.motions[slot] = Motion::default();
        self.tasks[slot] = Task::default();
        self.courses[slot] = Course::default();
        self.returns[slot] = Return::default();
        self.identities[slot] = Identity::default();
        self.wakes[slot] = Wake::Asleep;
        self.free.push(Reverse(slot as u32));
    }

    fn grow(&mut self) -> usize {
        self.motions.push(Motion::default());
        self.tasks.push(Task::default());
        self.courses.push(Course::default());
        self.returns.push(Return::default());
        self.identities.push(Identity::default());
        self.wakes.push(Wake::Asleep);
        self.generations.push(0);
        self.generations.len() - 1
    }
}
