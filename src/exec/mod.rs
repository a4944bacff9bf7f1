//! How work reaches the CPU: threads, the SIMD level and the floating-point mode.
#![allow(unsafe_code)]

mod float_mode;
mod host;
mod pick;
mod pool;
mod prefetch;
mod priority;
mod shares;
mod simd;
mod thread;
mod unload;

use std::sync::{Mutex, PoisonError};

pub use float_mode::FloatMode;
pub use host::ParallelFor;
pub use pick::pick;
use pool::Pool;
pub use prefetch::{prefetch, prefetch_lines, prefetch_run, prefetch_whole, staggered, warm};
pub use priority::lower_thread_priority;
use shares::Shares;
pub use simd::SimdLevel;
pub use thread::Thread;

use crate::base::error::Result;

/// The least numbers of agents for which each kind of pass uses threads.
const FEWEST_AGENTS: usize = 1500;
const FEWEST_IN_CROWD: usize = 4000;
const FEWEST_FOR_LIGHT_WORK: usize = 8000;

/// Runs the parallel passes of one world.
#[derive(Default)]
pub struct Executor {
    pool: Option<Pool>,
    /// Takes the pool's place.
    pub host: Option<Mutex<ParallelFor>>,
}

impl Executor {
    /// An executor on `threads` threads, the caller's among them.
    pub fn new(threads: usize) -> Result<Self> {
        let needs_pool = threads > 1 && !unload::has_begun();
        Ok(Self { pool: needs_pool.then(|| Pool::new(threads - 1)).transpose()?, host: None })
    }

    /// This executor, or a serial one if so few agents would not repay waking a thread.
    pub fn for_agents(&self, count: usize) -> &Self {
        self.if_worth_it(count >= FEWEST_AGENTS)
    }

    /// The same for the crowd's passes, which hand their arrays to each other and so from core to core.
    pub fn for_crowd(&self, count: usize) -> &Self {
        self.if_worth_it(count >= FEWEST_IN_CROWD)
    }

    /// The same for a pass that does little but copy. Until the agents outgrow a core's cache, handing them to another
    /// core costs more than the pass does.
    pub fn for_light_work(&self, count: usize) -> &Self {
        self.if_worth_it(count >= FEWEST_FOR_LIGHT_WORK)
    }

    fn if_worth_it(&self, is_worth_it: bool) -> &Self {
        static SERIAL: Executor = Executor { pool: None, host: None };
        if is_worth_it { self } else { &SERIAL }
    }

    /// Calls `work` once for each chunk, in any order and on any thread, and allocates nothing.
    ///
    /// Chunks are typically `slice.chunks_mut(n).enumerate()`. Their boundaries must not depend on the thread count.
    pub fn parallel_for<I>(&self, mut chunks: I, work: impl Fn(I::Item) + Sync)
    where
        I: ExactSizeIterator<Item: Send> + Send,
    {
        if let Some(mut host) = self.host.as_ref().and_then(|host| host.try_lock().ok()) {
            return host::run(&mut host, chunks, &work);
        }
        let count = chunks.len();
        match &self.pool {
            Some(pool) if count > 1 => share(pool, count, &mut chunks, &work),
            _ => chunks.for_each(work),
        }
    }
}

/// Those of the ascending `slots` that lie in the chunk with this `index`, where each has `size` slots.
pub fn slots_in_chunk(slots: &[u32], index: usize, size: usize) -> &[u32] {
    let [from, to] = [index, index + 1].map(|index| slots.partition_point(|&slot| (slot as usize) < index * size));
    &slots[from..to]
}

#[inline(never)]
fn share<T: Send>(pool: &Pool, count: usize, chunks: &mut (dyn Iterator<Item = T> + Send), work: &(dyn Fn(T) + Sync)) {
    if count <= shares::MOST {
        let mut shares = Shares::new();
        shares.fill(chunks);
        return pool.run(count - 1, &|| shares.drain(pool.current_thread(), pool.threads(), work));
    }
    let chunks = Mutex::new(chunks);
    let next = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
    pool.run(count - 1, &|| std::iter::from_fn(next).for_each(work));
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_chunk_runs_once() {
        for (threads, chunk) in [(1, 7), (2, 7), (7, 7), (7, 300), (2, 3), (7, 3)] {
            let executor = Executor::new(threads).unwrap();
            let mut counts = vec![0; 1000];
            for _ in 0..500 {
                executor.parallel_for(counts.chunks_mut(chunk), |chunk| chunk.iter_mut().for_each(|count| *count += 1));
            }
            assert!(counts.iter().all(|&count| count == 500));
        }
    }

    #[test]
    fn a_panic_on_a_worker_reaches_the_caller() {
        let executor = Executor::new(3).unwrap();
        let (caller, all_started) = (std::thread::current().id(), Barrier::new(3));
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            executor.parallel_for(0..3, |_| {
                all_started.wait();
                assert_eq!(std::thread::current().id(), caller);
            });
        }));
        assert!(outcome.is_err());
    }
}
