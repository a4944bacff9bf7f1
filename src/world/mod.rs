//! The world: commands go in, events come out, and `step` moves time on.

#![allow(clippy::unnecessary_mut_passed, reason = "`movers!` serves those who only read, too")]

/// The agents, as locomotion lends them out. A macro, unlike a method, leaves the world's other fields free.
macro_rules! movers {
    ($world:expr) => {
        &mut $crate::locomotion::Movers {
            agents: &mut $world.agents,
            locomotion: &mut $world.locomotion,
            terrain: $world.navigation.terrain(),
            clock: $world.clock,
        }
    };
}

/// What the senses read.
macro_rules! environment {
    ($world:expr) => {
        &$crate::perception::Environment {
            agents: &$world.agents,
            attitudes: &$world.attitudes,
            terrain: $world.navigation.terrain(),
            clock: $world.clock,
        }
    };
}

mod apply;
mod buildings;
mod combat;
mod command;
mod def;
mod fog;
mod format1;
mod formations;
mod ground;
mod inspect;
mod lifecycle;
mod network;
mod orders;
mod packet;
mod placement;
mod read;
mod recording;
mod senses;
mod snapshot;
mod squads;
mod step;

use std::sync::{Mutex, PoisonError};

use fearless_simd::Level;

pub use command::{Applied, Command};
pub use def::WorldDef;
pub use formations::Trace;
pub use ground::{Path, SightLineDef, WalkerDef};
pub use inspect::{Glimpse, Holdup, MoveState};
pub use packet::Packet;
#[cfg(feature = "cli")]
pub(crate) use snapshot::Saved;
pub use snapshot::SnapshotInfo;
pub use step::{Stall, Step};

use crate::agents::{Agents, Reorder};
use crate::ai::Ai;
use crate::base::clock::Clock;
use crate::base::error::Result;
use crate::base::hash::hash;
use crate::base::stopwatch::{PassObserver, PassTime, Stopwatch};
use crate::charges::Charges;
use crate::combat::{Breaches, Combat, Consequences};
use crate::events::{Event, EventKind, Events};
use crate::exec::{Executor, FloatMode, ParallelFor};
use crate::fog::Fog;
use crate::formation::Requests;
use crate::lockstep::recorder::Recorder;
use crate::lockstep::{History, Schedule};
use crate::locomotion::Locomotion;
use crate::orders::Orders;
use crate::pathfinding::Navigation;
use crate::perception::Perception;
use crate::spatial::Index;
use crate::squads::Squads;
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
    locomotion: Locomotion,
    orders: Orders,
    ai: Ai,
    combat: Combat,
    fog: Fog,
    squads: Squads,
    charges: Charges,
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
    reorder: Reorder,
    consequences: Consequences,
    breaches: Breaches,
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
            ai: Ai::default(),
            combat: Combat::default(),
            fog: Fog::default(),
            squads: Squads::default(),
            charges: Charges::default(),
            locomotion: Locomotion::default(),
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
            reorder: Reorder::default(),
            consequences: Consequences::default(),
            breaches: Breaches::default(),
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
            self.locomotion.digest(&self.exec),
            self.orders.digest(&self.exec),
            self.attitudes.digest(),
            self.navigation.digest(),
            self.formations.digest(),
            self.perception.digest(),
            self.ai.digest(&self.exec),
            self.combat.digest(&self.exec),
            self.fog.digest(),
            self.squads.digest(&self.exec),
            self.charges.digest(),
        ];
        hash(bytemuck::bytes_of(&digests))
    }

    /// About how many bytes the world has in use, with its caches and scratch space.
    pub fn memory(&self) -> usize {
        let state = self.agents.memory() + self.orders.memory() + self.attitudes.memory() + self.navigation.memory();
        let state = state + self.perception.memory() + self.ai.memory() + self.locomotion.memory();
        let state = state + self.combat.memory() + self.consequences.memory() + self.fog.memory();
        let state = state + self.squads.memory() + self.charges.memory();
        let waiting = self.formations.memory() + self.schedule.memory() + self.history.memory() + self.events.memory();
        let scratch = self.reorder.memory() + self.index().memory();
        size_of::<Self>() + state + waiting + scratch
    }

    /// The passes that the latest [`step`](Self::step) ran, in their order, or none if it stalled.
    pub fn pass_times(&self) -> &[PassTime] {
        self.watch.laps()
    }

    /// Tells `observer` of each pass while a step runs, for a profiler's scopes. `None`, as at first, tells nobody.
    pub fn set_pass_observer(&mut self, observer: Option<PassObserver>) {
        self.watch.observer = observer.map(Mutex::new);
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

    /// Chooses whether events of these kinds are queued from now on. At first all are.
    ///
    /// It is no part of the simulated state, so peers may differ in it, and a restore leaves it as it is.
    pub fn set_events_enabled(&mut self, kinds: impl IntoIterator<Item = EventKind>, is_enabled: bool) {
        kinds.into_iter().for_each(|kind| self.events.set_enabled(kind, is_enabled));
    }

    /// Logs each message once, so that a loop of spawns does not flood the log.
    fn warn(&mut self, message: &'static str) {
        if let Some(logger) = self.logger.as_mut().filter(|_| !self.warned.contains(&message)) {
            self.warned.push(message);
            logger(LogLevel::Warning, message);
        }
    }
}

/// The index, for a caller that has the world to itself.
fn unlocked(index: &mut Mutex<Index>) -> &mut Index {
    index.get_mut().unwrap_or_else(PoisonError::into_inner)
}
