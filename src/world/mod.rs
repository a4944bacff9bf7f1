//! The world: commands go in, events come out, and `step` moves time on.

mod apply;
mod command;
mod def;
mod formations;
mod network;
mod packet;
mod read;
mod recording;
mod roster;
mod senses;
mod snapshot;
mod step;
mod tiles;

use std::sync::Mutex;

use fearless_simd::Level;
use glam::Vec2;

pub use command::{Applied, Command};
pub use def::WorldDef;
pub use formations::Trace;
pub use packet::Packet;
use roster::Roster;
#[cfg(feature = "cli")]
pub(crate) use snapshot::Saved;
pub use snapshot::SnapshotInfo;
pub use step::{Stall, Step};

use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::memory::held;
use crate::base::stopwatch::{PassTime, Stopwatch};
use crate::behavior::{Director, Errands, Orders};
use crate::crowd::Crowd;
use crate::events::{Event, Events};
use crate::exec::{Executor, FloatMode, ParallelFor};
use crate::formation::Requests;
use crate::lockstep::recorder::Recorder;
use crate::lockstep::{History, Schedule};
use crate::pathfinding::Navigation;
use crate::perception::Perception;
use crate::query::Index;
use crate::teams::Attitudes;

/// How much a log message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogLevel {
    /// Worth knowing.
    Info,
    /// Allowed, but probably not what was meant.
    Warning,
}

/// Receives a world's log, on the thread that called the world.
pub type Logger = Box<dyn FnMut(LogLevel, &str) + Send>;

/// One simulation. Worlds share nothing, and dropping one joins its threads.
pub struct World {
    // The simulated state, which the hash covers.
    clock: Clock,
    seed: u64,
    agents: Agents,
    orders: Orders,
    errands: Errands,
    attitudes: Attitudes,
    perception: Perception,
    navigation: Navigation,
    formations: Requests,
    host_checksum: u64,

    // Lockstep.
    is_networked: bool,
    schedule: Schedule,
    history: History,
    recorder: Option<Recorder>,

    // Output.
    events: Events,
    logger: Option<Logger>,
    warned: Vec<&'static str>,
    watch: Stopwatch,

    // Scratch space and the machine, which never affect results.
    roster: Roster,
    crowd: Crowd,
    blockers: Vec<(Vec2, f32)>,
    index: Mutex<Index>,
    exec: Executor,
    simd: Level,
}

impl World {
    /// An empty world of open, flat ground.
    pub fn new(def: &WorldDef) -> Result<Self> {
        let _mode = FloatMode::enter();
        def.validate()?;
        Ok(Self {
            simd: def.simd.resolve()?,
            exec: Executor::new(def.threads())?,
            clock: Clock::new(def.tick_rate),
            seed: def.seed,
            agents: Agents::default(),
            orders: Orders::default(),
            errands: Errands::default(),
            attitudes: Attitudes::default(),
            perception: Perception::default(),
            navigation: Navigation::new(def.route_cache_bytes.try_into().unwrap_or(usize::MAX)),
            formations: Requests::default(),
            host_checksum: 0,
            is_networked: def.network,
            schedule: Schedule::default(),
            history: History::new(def.history()),
            recorder: None,
            events: Events::new(def.max_events as usize),
            logger: None,
            warned: Vec::new(),
            watch: Stopwatch::default(),
            roster: Roster::default(),
            crowd: Crowd::default(),
            blockers: Vec::new(),
            index: Mutex::default(),
        })
    }

    /// The number of steps completed.
    pub fn tick(&self) -> u32 {
        self.clock.tick
    }

    /// Steps in a second of game time.
    pub fn tick_rate(&self) -> u32 {
        self.clock.rate
    }

    /// A hash of the simulated state. Peers that gave the same commands have the same one.
    pub fn hash(&self) -> u64 {
        let digests = [
            u64::from(self.clock.rate) << 32 | u64::from(self.clock.tick),
            self.seed,
            self.host_checksum,
            self.agents.digest(&self.exec),
            self.orders.digest(),
            self.attitudes.digest(),
            self.navigation.digest(),
            self.formations.digest(),
            self.perception.digest(),
            self.errands.digest(),
        ];
        hash(bytemuck::bytes_of(&digests))
    }

    /// About how many bytes the world has in use, with its caches and scratch space.
    pub fn memory(&self) -> usize {
        let state = self.agents.memory() + self.orders.memory() + self.attitudes.memory() + self.navigation.memory();
        let state = state + self.perception.memory() + self.errands.memory();
        let waiting = self.formations.memory() + self.schedule.memory() + self.history.memory() + self.events.memory();
        let scratch = self.roster.memory() + self.crowd.memory() + self.index().memory() + held(&self.blockers);
        size_of::<Self>() + state + waiting + scratch
    }

    /// The passes that the latest [`step`](Self::step) ran, in their order, or none if it stalled.
    pub fn pass_times(&self) -> &[PassTime] {
        self.watch.laps()
    }

    /// Runs the parallel passes on the host's job system, or with `None` on the world's own threads again.
    ///
    /// A world with a `thread_count` of 1 starts none of its own.
    pub fn set_parallel_for(&mut self, parallel_for: Option<ParallelFor>) {
        self.exec.host = parallel_for.map(Mutex::new);
    }

    /// Sends the log to `logger`, or nowhere.
    pub fn set_logger(&mut self, logger: Option<Logger>) {
        self.logger = logger;
        self.warned.clear();
    }

    /// The events that wait to be drained.
    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    /// The events that were ever lost because [`WorldDef::max_events`] were waiting.
    pub fn events_dropped(&self) -> u64 {
        self.events.dropped()
    }

    /// Takes out the oldest events, up to `most`.
    pub fn drain_events(&mut self, most: usize) -> impl ExactSizeIterator<Item = Event> + '_ {
        self.events.drain(most)
    }

    /// Logs each message once, so that a loop of spawns does not flood the log.
    fn warn(&mut self, message: &'static str) {
        if let Some(logger) = self.logger.as_mut().filter(|_| !self.warned.contains(&message)) {
            self.warned.push(message);
            logger(LogLevel::Warning, message);
        }
    }

    /// Borrows what changes agents, and what the step has found out so far. Any change may outdate the index.
    fn direct(&mut self) -> (Director<'_>, &Roster, &Crowd) {
        let Self {
            agents,
            orders,
            events,
            attitudes,
            perception,
            errands,
            navigation,
            index,
            clock,
            roster,
            crowd,
            ..
        } = self;
        let index = index.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner);
        (
            Director {
                agents,
                orders,
                events,
                index,
                terrain: navigation.terrain(),
                attitudes,
                perception,
                errands,
                clock: *clock,
            },
            roster,
            crowd,
        )
    }
}
