//! The thread that works on requests, the most urgent first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use once_cell::sync::OnceCell;

use super::assign::Interrupted;
use super::job::FormationJob;
use super::result::FormationResult;
use crate::base::error::{Error, ErrorKind, Result};
use crate::exec::{FloatMode, Thread, lower_thread_priority};

/// How many tasks may be suspended for more urgent ones, each with its scratch memory.
const MOST_SUSPENDED: usize = 4;

struct Task {
    job: FormationJob,
    /// Less is more urgent.
    deadline: u64,
    cancelled: AtomicBool,
    outcome: OnceCell<Result<FormationResult>>,
}

/// A claim on one task, which is cancelled when this is dropped.
pub struct Ticket {
    task: Arc<Task>,
    shared: Arc<Shared>,
}

impl Ticket {
    pub fn job(&self) -> &FormationJob {
        &self.task.job
    }

    pub fn is_finished(&self) -> bool {
        self.task.outcome.get().is_some()
    }

    /// Blocks until the task is finished.
    pub fn wait(&self) -> &Result<FormationResult> {
        // The cell's own way to wait would leave a destructor on the host's thread, which outlives the library.
        drop(self.shared.finished.wait_while(self.shared.lock(), |_| !self.is_finished()));
        self.task.outcome.wait()
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if !self.is_finished() {
            self.task.cancelled.store(true, Ordering::Relaxed);
            self.shared.lock().tasks.retain(|task| !Arc::ptr_eq(task, &self.task));
        }
    }
}

#[derive(Default)]
struct Queue {
    /// By deadline, then in the order of arrival.
    tasks: Vec<Arc<Task>>,
    closed: bool,
    #[cfg(test)]
    held: bool,
}

impl Queue {
    fn pop_before(&mut self, deadline: u64) -> Option<Arc<Task>> {
        #[cfg(test)]
        if self.held {
            return None;
        }
        (self.tasks.first()?.deadline < deadline).then(|| self.tasks.remove(0))
    }
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Tells that a task has got its outcome.
    finished: Condvar,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self) {
        lower_thread_priority();
        let _mode = FloatMode::enter();
        let mut queue = self.lock();
        while !queue.closed {
            queue = match queue.pop_before(u64::MAX) {
                Some(task) => {
                    drop(queue);
                    self.run(&task, 0);
                    self.lock()
                }
                None => self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }

    fn run(&self, task: &Task, suspended: usize) {
        let checkpoint = || loop {
            let mut queue = self.lock();
            if queue.closed || task.cancelled.load(Ordering::Relaxed) {
                return Err(Interrupted);
            }
            let urgent = if suspended < MOST_SUSPENDED { queue.pop_before(task.deadline) } else { None };
            drop(queue);
            match urgent {
                Some(urgent) => self.run(&urgent, suspended + 1),
                None => return Ok(()),
            }
        };
        task.outcome.get_or_init(|| guarded(|| task.job.solve(&checkpoint)));
        // Under the lock, so that nobody is between looking at the outcome and waiting for it.
        let _queue = self.lock();
        self.finished.notify_all();
    }
}

/// Gives every task an outcome, so that a stall always ends.
fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let cause = text.unwrap_or("no message");
            Err(Error::new(ErrorKind::System, format!("assigning the formation's slots panicked: {cause}")))
        }
    }
}

/// Owns the thread, and joins it when dropped.
#[derive(Default)]
pub struct Worker {
    shared: Arc<Shared>,
    thread: Option<Thread>,
}

impl Worker {
    /// Starts the thread, unless it runs.
    pub fn start(&mut self) -> Result<()> {
        if self.thread.is_none() {
            let shared = Arc::clone(&self.shared);
            let thread = Thread::spawn("phalanx-formation".into(), move || shared.serve());
            let refused = |cause| Error::new(ErrorKind::System, format!("cannot start the formation thread: {cause}"));
            self.thread = Some(thread.map_err(refused)?);
        }
        Ok(())
    }

    /// Queues a job for the started thread. One with no `due` tick gives way to all others.
    pub fn push(&self, job: FormationJob, due: Option<u32>) -> Ticket {
        let deadline = due.map_or(u64::MAX - 1, u64::from);
        let task = Arc::new(Task { job, deadline, cancelled: AtomicBool::new(false), outcome: OnceCell::new() });
        let mut queue = self.shared.lock();
        let place = queue.tasks.partition_point(|queued| queued.deadline <= deadline);
        queue.tasks.insert(place, Arc::clone(&task));
        self.shared.changed.notify_one();
        Ticket { task, shared: Arc::clone(&self.shared) }
    }

    /// While held, the thread begins no task.
    #[cfg(test)]
    pub fn hold(&self, held: bool) {
        self.shared.lock().held = held;
        self.shared.changed.notify_one();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = guarded::<()>(|| panic!("out of {}", "luck")).unwrap_err();
        assert!(error.to_string().contains("out of luck"), "{error}");
    }
}
