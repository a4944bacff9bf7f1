//! Who exists: ids, bodies and shared settings, and the log of who changed.
//!
//! An id names a *slot*, which an agent keeps for life. Its records lie in a *row*, which [changes](reorder) now and
//! then at the start of a step. So a row is good for one command or one step, and whatever lasts longer holds an id, or
//! is a [`Column`].

mod badge;
mod body;
mod changes;
mod column;
mod outline;
mod profile;
mod removals;
mod reorder;
mod saved;
mod slots;
mod state;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;

pub use badge::Badge;
pub use body::Body;
use changes::ChangeLog;
pub use changes::{Changes, Cursor};
pub use column::Column;
pub use outline::Gap;
pub use profile::{CONTACT_MARGIN, LOOK_AHEAD, PUSH_FACTOR, Profile, Profiles};
use removals::Removals;
pub use reorder::Reorder;
pub use saved::{BODIES, RANDOMS, REMOVALS};
pub use slots::{ShortId, Slots};
pub use state::{Activity, AgentState};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::{hash_128, hash_seeded};
use crate::base::id::AgentId;
use crate::base::math::{draw, has_bit};
use crate::base::memory::try_reserve;
use crate::exec::prefetch;
use crate::settings::AgentDef;
use crate::terrain::MoveFilter;

/// The state of an agent's random stream.
pub type Random = [u8; 16];

/// Bodies can only be written through calls that log the change.
#[derive(Default)]
pub struct Agents {
    /// By row. An empty row holds the default, apart from its id.
    bodies: Vec<Body>,
    randoms: Vec<Random>,
    slots: Slots,
    /// The empty slots. The lowest is used next.
    free: BinaryHeap<Reverse<u32>>,
    profiles: Profiles,
    pub removals: Removals,
    /// The ticks for which agents have moved since the rows were sorted, added up.
    disorder: u64,
    /// Whether a holder or an immovable agent came, went or changed since the routes were last told.
    blockers_changed: bool,
    log: ChangeLog,
}

impl Agents {
    pub fn count(&self) -> usize {
        self.bodies.len() - self.free.len()
    }

    /// By row, the empty ones included.
    #[inline(always)]
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    #[inline(always)]
    pub fn body(&self, row: usize) -> &Body {
        &self.bodies[row]
    }

    /// More than any row. It changes seldom, so that arrays of this size seldom grow.
    pub fn capacity(&self) -> usize {
        self.bodies.capacity()
    }

    #[inline(always)]
    pub fn id(&self, row: usize) -> AgentId {
        self.bodies[row].id
    }

    /// The row of an agent that exists.
    #[inline(always)]
    pub fn row(&self, id: AgentId) -> Option<usize> {
        let row = self.slots.row(id.slot())?;
        (self.bodies[row].id == id && id.generation() % 2 == 1).then_some(row)
    }

    /// The row of an agent that exists and is not dying.
    #[inline(always)]
    pub fn living_row(&self, id: AgentId) -> Option<usize> {
        self.row(id).filter(|&row| self.bodies[row].activity != Activity::Dying)
    }

    /// The row that goes with a slot, whether or not that holds an agent.
    #[inline(always)]
    pub fn row_of_slot(&self, slot: usize) -> Option<usize> {
        self.slots.row(slot)
    }

    #[inline(always)]
    pub fn slots(&self) -> &Slots {
        &self.slots
    }

    /// Says that the body in a slot will soon be asked for.
    #[inline(always)]
    pub fn prefetch_body(&self, slot: usize) {
        prefetch(&self.bodies, self.row_of_slot(slot).unwrap_or(0));
    }

    pub fn require(&self, id: AgentId) -> Result<usize> {
        let stale = || Error::new(ErrorKind::Stale, format!("agent {:#x} is null, removed or of another world", id.0));
        self.row(id).ok_or_else(stale)
    }

    /// The rows that hold agents, ascending.
    pub fn rows(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.bodies.len()).filter(|&row| self.bodies[row].exists())
    }

    /// The rows that hold agents, in the order of their slots, which is the one that the host sees.
    pub fn rows_by_slot(&self) -> impl Iterator<Item = usize> + '_ {
        self.slots.rows().filter(|&row| self.bodies[row].exists())
    }

    #[inline(always)]
    pub fn profiles(&self) -> &Profiles {
        &self.profiles
    }

    #[inline(always)]
    pub fn profile(&self, row: usize) -> &Profile {
        &self.profiles[self.bodies[row].profile]
    }

    /// The agent's settings, with what it has for itself.
    pub fn def(&self, row: usize) -> AgentDef {
        let Body { team, facing, user, .. } = self.bodies[row];
        AgentDef { team, facing, user, ..self.profile(row).def.clone() }
    }

    /// What has changed since `cursor`, which then moves on to now.
    pub fn changes_since(&self, cursor: &mut Cursor) -> Changes<'_> {
        self.log.since(cursor)
    }

    /// What decides which walls stop the agent.
    #[inline]
    pub fn move_filter(&self, row: usize) -> MoveFilter {
        self.profile(row).def.move_filter(self.bodies[row].team)
    }

    /// Whether routes should go round the agent.
    pub fn is_blocker(&self, row: usize) -> bool {
        let (body, def) = (&self.bodies[row], &self.profile(row).def);
        let is_fixed = body.activity == Activity::Holding || !def.movable;
        is_fixed && body.is_living() && def.layers != 0 && !def.flying && !def.host_driven && !def.is_building()
    }

    /// Whether a blocker came, went or changed since this was last asked.
    pub fn take_blockers_changed(&mut self) -> bool {
        std::mem::take(&mut self.blockers_changed)
    }

    /// Changes one body, and logs that.
    pub fn update(&mut self, row: usize, change: impl FnOnce(&mut Body)) {
        let was_blocker = self.is_blocker(row);
        change(&mut self.bodies[row]);
        self.slots.place(row, &self.bodies[row]);
        self.blockers_changed |= was_blocker || self.is_blocker(row);
        self.log.note(&[row as u32]);
    }

    /// Lends out all bodies to a `step`, which moves no blocker. It must set a bit for each row that it moves, in the
    /// words that it is given last.
    pub fn step(&mut self, step: impl FnOnce(&mut [Body], &Profiles, &mut [u64])) {
        self.log.note_step(self.bodies.len(), |moved| step(&mut self.bodies, &self.profiles, moved));
    }

    /// False if this step has left the agent's body as it was, and so did the host before it.
    #[inline(always)]
    pub fn has_moved(&self, row: usize) -> bool {
        has_bit(self.log.moved(), row)
    }

    /// Notes that so many agents move in this step.
    pub fn note_moves(&mut self, count: usize) {
        self.disorder = self.disorder.saturating_add(count as u64);
    }

    /// Notes that an agent has jumped, and may now be anywhere.
    pub fn note_jump(&mut self) {
        self.disorder = self.disorder.saturating_add(2 * reorder::TICKS_BETWEEN_SORTS);
    }

    pub fn set_activity(&mut self, row: usize, activity: Activity) {
        let is_logged = |activity| matches!(activity, Activity::Holding | Activity::Dying);
        if is_logged(activity) || is_logged(self.bodies[row].activity) {
            self.update(row, |body| body.activity = activity);
        } else {
            self.bodies[row].activity = activity;
        }
    }

    /// Gives the agent the settings of `def`, apart from its facing.
    pub fn set_def(&mut self, row: usize, def: &AgentDef, dt: f32) {
        let (old, new) = (self.bodies[row].profile, self.profiles.acquire(def, 1, dt));
        self.update(row, |body| *body = Body { profile: new, team: def.team, user: def.user, ..*body });
        self.profiles.release(old);
    }

    /// The next number of the agent's own random stream, from `low` to `high`.
    pub fn draw(&mut self, row: usize, low: f32, high: f32) -> f32 {
        let mut stream = Xoshiro128PlusPlus::from_seed(self.randoms[row]);
        let drawn = draw(&mut stream, low, high);
        self.randoms[row] = stream.state();
        drawn
    }

    /// A random number from 0 up to 1 that leaves the stream as it is, for parallel passes. `salt` tells rolls apart.
    pub fn roll(&self, row: usize, salt: u64) -> f32 {
        (hash_seeded(&self.randoms[row], salt) >> 40) as f32 / (1 << 24) as f32
    }

    /// Says that the agent will soon [`roll`](Self::roll).
    #[inline(always)]
    pub fn prefetch_random(&self, row: usize) {
        prefetch(&self.randoms, row);
    }

    /// The number of rows that there are once `count` agents were added.
    pub fn rows_with(&self, count: usize) -> usize {
        self.bodies.len() + count.saturating_sub(self.free.len())
    }

    /// Gets the memory for so many rows, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize) -> Result<()> {
        try_reserve(&mut self.bodies, rows)?;
        try_reserve(&mut self.randoms, rows)?;
        self.slots.try_reserve(rows)?;
        self.log.reserve(self.capacity());
        Ok(())
    }

    /// The index of the shared settings of `def`, for so many agents that are about to be inserted.
    pub fn share(&mut self, def: &AgentDef, users: usize, dt: f32) -> u32 {
        self.profiles.acquire(def, users as u32, dt)
    }

    /// Adds an agent whose profile was [shared](Self::share) for it, and gives its row.
    pub fn insert(&mut self, body: Body, seed: u64) -> usize {
        let empty_row = self.free.pop().and_then(|Reverse(slot)| self.row_of_slot(slot as usize));
        let row = empty_row.unwrap_or_else(|| self.add_row());
        let id = next_generation(self.bodies[row].id);
        self.bodies[row] = Body { id, ..body };
        self.slots.place(row, &self.bodies[row]);
        self.randoms[row] = hash_128(&id.0.to_le_bytes(), seed).to_le_bytes();
        self.blockers_changed |= self.is_blocker(row);
        self.log.note(&[row as u32]);
        self.note_jump();
        row
    }

    /// Empties the row of an agent that every feature has forgotten.
    pub fn remove(&mut self, row: usize) {
        let Body { id, profile, .. } = self.bodies[row];
        self.blockers_changed |= self.is_blocker(row);
        self.profiles.release(profile);
        self.bodies[row] = Body { id: next_generation(id), ..Body::default() };
        self.slots.place(row, &self.bodies[row]);
        self.randoms[row] = Random::default();
        self.free.push(Reverse(id.slot() as u32));
        self.log.note(&[row as u32]);
    }

    /// Gives a new, empty row, whose slot has the same number.
    fn add_row(&mut self) -> usize {
        let slot = self.bodies.len();
        self.bodies.push(Body { id: AgentId::new(slot, 0), ..Body::default() });
        self.randoms.push(Random::default());
        self.slots.add();
        slot
    }
}

fn next_generation(id: AgentId) -> AgentId {
    AgentId::new(id.slot(), id.generation().wrapping_add(1))
}
