//! The settings of a world.

use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_HASH_HISTORY, MAX_THREADS};
use crate::exec::SimdLevel;

/// How a world is set up. Only `tick_rate` and `seed` affect results.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldDef {
    /// Steps in a second of game time, 1 to 1,000. Default 30.
    pub tick_rate: u32,
    /// The source of every agent's random stream. Default 0.
    pub seed: u64,
    /// Threads that share a step, the caller's among them, up to 256. The default 0 means one per core, up to 8.
    pub thread_count: u32,
    /// The instructions that the crowd kernels use. Default: the best that the CPU has.
    pub simd: SimdLevel,
    /// Events kept until the host drains them; later ones are counted and dropped. Default 1,048,576.
    pub max_events: u32,
    /// Memory for flow fields that are kept for reuse, in bytes. Default 256 MiB.
    pub route_cache_bytes: u64,
    /// Network mode: ticks wait for the peers, and direct changes are only allowed in the logic frame. Default false.
    pub network: bool,
    /// The ticks whose hashes are kept, up to 65,536. Each step then takes a hash. The default 0 means 256 in network
    /// mode, and none otherwise.
    pub hash_history: u32,
}

impl Default for WorldDef {
    fn default() -> Self {
        Self {
            tick_rate: 30,
            seed: 0,
            thread_count: 0,
            simd: SimdLevel::Auto,
            max_events: 1 << 20,
            route_cache_bytes: 256 << 20,
            network: false,
            hash_history: 0,
        }
    }
}

impl WorldDef {
    pub(super) fn validate(&self) -> Result<()> {
        let Self { tick_rate, thread_count, hash_history, .. } = *self;
        if !(1..=1000).contains(&tick_rate) {
            return Err(Error::invalid(format!("tick_rate is {tick_rate}, but must be from 1 to 1000")));
        }
        if thread_count > MAX_THREADS {
            return Err(Error::invalid(format!("thread_count is {thread_count}, but must be at most {MAX_THREADS}")));
        }
        if hash_history > MAX_HASH_HISTORY {
            let message = format!("hash_history is {hash_history}, but must be at most {MAX_HASH_HISTORY}");
            return Err(Error::invalid(message));
        }
        Ok(())
    }

    pub(super) fn history(&self) -> usize {
        if self.network && self.hash_history == 0 { 256 } else { self.hash_history as usize }
    }

    pub(super) fn threads(&self) -> usize {
        match self.thread_count {
            0 => std::thread::available_parallelism().map_or(1, |cores| cores.get().min(8)),
            count => count as usize,
        }
    }
}
