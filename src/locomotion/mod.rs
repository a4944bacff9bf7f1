//! The only writer of position, velocity and facing. It is told where agents go and how fast, and reports who needs a
//! decision.
//!
//! Agents at rest sleep, and cost nothing until somebody comes near. Nothing outside this module can tell.

mod active;
mod charge;
mod describe;
mod flight;
mod kinds;
mod mover;
mod placement;
mod saved;
mod stiction;
mod tiles;
mod vehicle;
mod wake;
mod walk;
mod write_back;

use fearless_simd::Level;
use glam::Vec2;

use active::Active;
pub use charge::{has_run_up, is_charging};
use describe::Describe;
use kinds::Kinds;
pub use mover::{Mover, MoverChunk, Movers};
pub use placement::require_room;
pub use saved::{AWAKE, CLIMBS, WALKS};
use wake::Wake;
pub use walk::{Aim, Deference, Pause, Walk, altitude};
use write_back::WriteBack;

use crate::agents::{Agents, Column, Profile, Reorder};
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::math::{count_bits, has_bit, set_bits};
use crate::base::memory::held;
use crate::base::stopwatch::Stopwatch;
use crate::crowd::Crowd;
use crate::exec::Executor;
use crate::pathfinding::{Course, Navigation, Walker, Walkers};
use crate::teams::Attitudes;
use crate::terrain::Terrain;

/// Ticks between two looks at the progress of a walker that is far from its goal.
pub const REVIEW_PERIOD: u32 = 4;

/// What locomotion asks of whoever gave the agents their goals.
pub trait Supervisor: Sync {
    /// Says that the agent will soon be asked about.
    fn prefetch(&self, row: usize);
    /// For an agent on a move order: the way left within which that may end, or pass a waypoint.
    fn arrival_range(&self, row: usize, profile: &Profile) -> f32;
    /// How near to its goal the agent must come to have arrived, or 0 if it has no move order.
    fn acceptance(&self, row: usize) -> f32;
    /// The seconds without progress after which the agent is stuck, or 0.
    fn stuck_time(&self, row: usize) -> f32;
    /// How an agent that has no move under way comes to rest.
    fn rest(&self, row: usize) -> Rest;
    /// Whether an agent that [packs](Rest::Packing) keeps the whole `velocity` of a push.
    fn slides_with_pack(&self, row: usize, position: Vec2, velocity: Vec2) -> bool;
}

/// All but `Plain` make locomotion report the agent whenever it takes part in a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Rest {
    /// Its goal follows it when it is pushed, unless it returns to its post.
    Plain,
    /// It has yet to brake.
    Braking,
    /// It steps back onto its goal when its group pushes it off.
    Settling,
    /// It brakes gently, so that latecomers can push a whole pack over its goal.
    Packing,
}

/// What a step moves agents through.
#[derive(Clone, Copy)]
pub struct Conditions<'a> {
    pub terrain: &'a Terrain,
    pub attitudes: &'a Attitudes,
    pub clock: Clock,
    pub simd: Level,
}

/// Describes agents to navigation.
struct Guided<'a, S> {
    agents: &'a Agents,
    supervisor: &'a S,
}

impl<S: Supervisor> Walkers for Guided<'_, S> {
    #[inline(always)]
    fn walker(&self, row: u32) -> Walker {
        let body = self.agents.body(row as usize);
        let def = &self.agents.profile(row as usize).def;
        Walker {
            row,
            id: body.id.slot() as u32,
            at: body.position,
            radius: def.radius,
            filter: def.move_filter(body.team),
        }
    }

    #[inline(always)]
    fn prefetch(&self, row: u32) {
        crate::exec::prefetch(self.agents.bodies(), row as usize);
    }

    fn acceptance(&self, row: u32) -> f32 {
        self.supervisor.acceptance(row as usize)
    }
}

/// The first three columns reach every row.
#[derive(Default)]
pub struct Locomotion {
    walks: Column<Walk>,
    courses: Column<Course>,
    awake: Column<Wake>,
    /// How far the host drives an agent up in the next step.
    climbs: Column<f32>,

    // What one step works out. None of it outlives the next.
    active: Active,
    kinds: Kinds,
    crowd: Crowd,
    /// A bit for each row that needs a decision.
    reported: Vec<u64>,
    blockers: Vec<(Vec2, f32)>,
}

impl Locomotion {
    #[inline]
    pub fn walk(&self, row: usize) -> &Walk {
        &self.walks[row]
    }

    pub fn course(&self, row: usize) -> &Course {
        &self.courses[row]
    }

    /// The rows that were in touch with `row` in the last step, or nearly so. Some may be empty by now.
    pub fn contacts(&self, row: usize) -> impl Iterator<Item = usize> + '_ {
        self.crowd.contacts(row)
    }

    /// Makes sure that the next step finds the [contacts](Self::contacts) of an agent, even if all around it stand still.
    pub fn request_contacts(&mut self, row: usize) {
        self.awake[row] = Wake::Awake;
    }

    /// Ascending rows, among which are all that walked in this step.
    pub fn walkers(&self) -> &[u32] {
        self.active.lively()
    }

    /// Whether this step has left the agent in need of a decision.
    pub fn is_reported(&self, row: usize) -> bool {
        has_bit(&self.reported, row)
    }

    /// Whether any agent that took part in the last step may have been charging.
    pub fn has_chargers(&self) -> bool {
        self.kinds.has_chargers
    }

    /// Whether any is a vehicle, likewise.
    pub fn has_vehicles(&self) -> bool {
        self.kinds.has_vehicles
    }

    /// The first row from `from` on that this step has left in need of a decision.
    pub fn next_reported(&self, from: usize) -> Option<usize> {
        let mut words = self.reported.iter().enumerate().skip(from / 64);
        words.find_map(|(word, &bits)| {
            let bits = if word == from / 64 { bits >> (from % 64) << (from % 64) } else { bits };
            set_bits(bits).next().map(|bit| word * 64 + bit)
        })
    }

    /// Gets the memory for so many rows, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize) -> Result<()> {
        self.walks.try_reserve(rows)?;
        self.courses.try_reserve(rows)?;
        self.awake.try_reserve(rows)
    }

    pub fn forget(&mut self, row: usize) {
        self.walks.take(row);
        self.courses.take(row);
        self.awake.take(row);
        self.climbs.take(row);
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.walks.reorder(order);
        self.courses.reorder(order);
        self.awake.reorder(order);
        self.climbs.reorder(order);
    }

    /// The first pass: picks the agents that take part in the step.
    pub fn select(&mut self, agents: &Agents, navigation: &Navigation, clock: Clock, exec: &Executor) {
        if navigation.has_terrain_changed() {
            // A wall may now stand where they would coast.
            self.awake.records_mut().iter_mut().for_each(|wake| *wake = wake.without_coasting());
        }
        self.active.select(agents, &self.awake, clock.dt, exec);
    }

    /// The second: points each walker at the next bend of its route.
    pub fn find_routes(
        &mut self,
        agents: &mut Agents,
        supervisor: &impl Supervisor,
        navigation: &mut Navigation,
        clock: Clock,
        exec: &Executor,
    ) {
        if agents.take_blockers_changed() {
            let rows = agents.rows_by_slot().filter(|&row| agents.is_blocker(row));
            self.blockers.clear();
            self.blockers.extend(rows.map(|row| (agents.body(row).position, agents.profile(row).def.radius)));
            navigation.set_blockers(&self.blockers);
        }
        let rows = self.active.lively();
        let walkers = &Guided { agents, supervisor };
        navigation.guide(clock.tick, rows, self.courses.records_mut(), walkers, exec.for_agents(rows.len()));
    }

    /// The rest: describes, sorts, gathers, avoids, collides and writes back.
    pub fn advance(
        &mut self,
        agents: &mut Agents,
        supervisor: &impl Supervisor,
        conditions: Conditions,
        exec: &Executor,
        watch: &mut Stopwatch,
    ) {
        let Self { walks, courses, awake, climbs, active, kinds, crowd, reported, .. } = self;
        reported.clear();
        if !active.is_anybody_awake() {
            agents.step(|_, _, _| {});
            return crowd.clear();
        }
        watch.begin("describe");
        kinds.catch_up(agents.profiles(), conditions.clock);
        let has_walls = !conditions.terrain.is_open();
        let population = Describe { agents, walks, awake, courses, kinds, supervisor, conditions, has_walls };
        crowd.advance(active.present(), &population, conditions.clock, conditions.simd, exec, watch);

        watch.begin("write_back");
        reported.resize(walks.len().div_ceil(64), 0);
        let pass = WriteBack::new(crowd, active, kinds, courses, climbs, supervisor, conditions);
        agents.note_moves(active.lively().len());
        let exec = exec.for_light_work(active.lively().len().max(count_bits(active.present())));
        pass.run(agents, walks.records_mut(), awake.records_mut(), reported, exec);
        climbs.records_mut().fill(0.0);
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let state = self.walks.memory() + self.courses.memory() + self.awake.memory() + self.climbs.memory();
        state
            + self.active.memory()
            + self.kinds.memory()
            + self.crowd.memory()
            + held(&self.reported)
            + held(&self.blockers)
    }
}
