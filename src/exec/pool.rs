//! A private rayon pool that helps the calling thread.
//!
//! `ThreadPool::install` would put the caller to sleep, and its queue allocates now and then. So one job stays in the
//! pool, takes each task from a mailbox and fans it out with `rayon::join`, while the caller works too. A task that
//! the caller finishes before the pool wakes is taken back, which is why small worlds lose nothing to threads.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{FloatMode, Thread};
use crate::base::error::{Error, ErrorKind, Result};

/// Passes follow each other within microseconds, far sooner than a sleeping thread wakes.
const SPINS: u32 = 8_000;

type Task<'a> = &'a (dyn Fn() + Sync);

#[derive(Default)]
struct Letter {
    /// A task that the pool has not begun, with the number of threads that should run it.
    task: Option<(Task<'static>, usize)>,
    panic: Option<Box<dyn Any + Send>>,
    quit: bool,
}

#[derive(Default)]
struct Mailbox {
    letter: Mutex<Letter>,
    changed: Condvar,
    /// Whether a task is posted or running. Written under the lock, and read without it while spinning.
    busy: AtomicBool,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Letter> {
        self.letter.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_busy(&self) -> bool {
        self.busy.load(Ordering::Acquire)
    }

    fn set_busy(&self, busy: bool, letter: MutexGuard<'_, Letter>) {
        self.busy.store(busy, Ordering::Release);
        drop(letter);
        self.changed.notify_all();
    }

    fn wait_for(&self, busy: bool) -> MutexGuard<'_, Letter> {
        (0..SPINS).take_while(|_| self.is_busy() != busy).for_each(|_| std::hint::spin_loop());
        self.changed.wait_while(self.lock(), |_| self.is_busy() != busy).unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self) {
        loop {
            let mut letter = self.wait_for(true);
            if letter.quit {
                return;
            }
            let task = letter.task.take();
            drop(letter);
            let panic =
                task.and_then(|(task, threads)| catch_unwind(AssertUnwindSafe(|| fan_out(task, threads))).err());
            let mut letter = self.lock();
            letter.panic = panic;
            self.set_busy(false, letter);
        }
    }
}

fn fan_out(task: Task<'_>, threads: usize) {
    if threads > 1 {
        rayon::join(|| fan_out(task, threads / 2), || fan_out(task, threads - threads / 2));
    } else {
        let _mode = FloatMode::enter();
        task();
    }
}

pub struct Pool {
    mailbox: Arc<Mailbox>,
    /// Held by the one caller whose task is in the mailbox.
    turn: Mutex<()>,
    // Fields drop in order, and the threads end only once the pool is gone.
    pool: rayon::ThreadPool,
    /// Rayon alone would not wait for them.
    _threads: Vec<Thread>,
}

impl Pool {
    pub fn new(workers: usize) -> Result<Self> {
        let mut threads = Vec::new();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(workers)
            .spawn_handler(|worker| {
                threads.push(Thread::spawn(format!("phalanx-{}", worker.index()), || worker.run())?);
                Ok(())
            })
            .build()
            .map_err(|cause| Error::new(ErrorKind::System, format!("cannot start {workers} threads: {cause}")))?;
        let mailbox = Arc::new(Mailbox::default());
        let served = Arc::clone(&mailbox);
        pool.spawn(move || served.serve());
        Ok(Self { mailbox, turn: Mutex::new(()), pool, _threads: threads })
    }

    /// The number of threads, the caller's among them.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads() + 1
    }

    /// The number of this thread among them. The caller's is 0.
    pub fn current_thread(&self) -> usize {
        self.pool.current_thread_index().map_or(0, |index| index + 1)
    }

    /// Runs `task` on this thread and on up to `helpers` others, and returns when all have left it.
    pub fn run(&self, helpers: usize, task: Task<'_>) {
        let Ok(turn) = self.turn.try_lock() else { return task() };
        // SAFETY: only the lifetime changes. Below, even after a panic, the task is either taken back unseen or
        // waited for, so no other thread holds it once this function ends.
        let shared = unsafe { std::mem::transmute::<Task<'_>, Task<'static>>(task) };
        let mut letter = self.mailbox.lock();
        letter.task = Some((shared, helpers.min(self.pool.current_num_threads())));
        self.mailbox.set_busy(true, letter);

        let own_panic = catch_unwind(AssertUnwindSafe(task)).err();

        let mut letter = self.mailbox.lock();
        let their_panic = if letter.task.take().is_some() {
            self.mailbox.set_busy(false, letter);
            None
        } else {
            drop(letter);
            self.mailbox.wait_for(false).panic.take()
        };
        drop(turn);
        if let Some(panic) = own_panic.or(their_panic) {
            resume_unwind(panic);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut letter = self.mailbox.lock();
        letter.quit = true;
        self.mailbox.set_busy(true, letter);
    }
}
