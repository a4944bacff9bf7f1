//! The thread of the simulation: it steps on time, and between steps serves the pages.
//!
//! It never waits for a page. A frame is made only when one was asked for, and only within a share of the time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};

use super::frame::{Encoder, Seen};
use super::request::Look;
use super::sandbox::Sandbox;
use crate::failure::{Failure, Result};

/// While steps are due, they get this many times as long as the last frames took before there are more.
const STEPS_PER_FRAME_TIME: u32 = 12;
const LONGEST_FRAME_WAIT: Duration = Duration::from_millis(500);
/// A seek shows only where it ends, unless it takes longer than this.
const QUIET_SEEK: Duration = Duration::from_millis(200);
/// Time that was lost is made up for, but no more than this.
const MOST_LAG: Duration = Duration::from_millis(100);

type Work = Box<dyn FnOnce(&mut Sandbox) + Send>;

enum Job {
    /// With whether it may change what the pages show.
    Work(Work, bool),
    Frame(FrameJob),
}

struct FrameJob {
    look: Look,
    seen: Seen,
    reply: oneshot::Sender<(Vec<u8>, Seen)>,
}

/// The server's end. Each caller waits for its answer, so no more jobs queue up than there are connections.
#[derive(Clone)]
pub struct Link {
    jobs: mpsc::Sender<Job>,
    /// Marked whenever there is something new to show.
    pub changes: watch::Receiver<()>,
}

pub struct Engine {
    sandbox: Sandbox,
    encoder: Encoder,
    jobs: mpsc::Receiver<Job>,
    changes: watch::Sender<()>,
    waiting: Vec<FrameJob>,
    last_step: Instant,
    /// Until then, frames give way to steps that are due.
    next_frames: Instant,
    /// When the seek that is under way began.
    seek_start: Option<Instant>,
}

pub fn connect(sandbox: Sandbox) -> (Engine, Link) {
    let (job_sender, jobs) = mpsc::channel();
    let (changes, change_receiver) = watch::channel(());
    let (encoder, waiting, seek_start) = Default::default();
    let now = Instant::now();
    let engine = Engine { sandbox, encoder, jobs, changes, waiting, last_step: now, next_frames: now, seek_start };
    (engine, Link { jobs: job_sender, changes: change_receiver })
}

impl Link {
    /// Runs `work` between two steps.
    pub async fn run<T: Send + 'static>(
        &self,
        is_change: bool,
        work: impl FnOnce(&mut Sandbox) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        self.ask(Job::Work(Box::new(|sandbox| _ = reply.send(work(sandbox))), is_change), answer).await?
    }

    pub async fn frame(&self, look: Look, seen: Seen) -> Result<(Vec<u8>, Seen)> {
        let (reply, answer) = oneshot::channel();
        self.ask(Job::Frame(FrameJob { look, seen, reply }), answer).await
    }

    async fn ask<T>(&self, job: Job, answer: oneshot::Receiver<T>) -> Result<T> {
        // A job that cannot be sent is dropped, and its answer fails.
        self.jobs.send(job).ok();
        answer.await.map_err(|_| Failure::System("the simulation has stopped".into()))
    }
}

impl Engine {
    /// Returns only if the server has gone.
    pub fn run(mut self) {
        loop {
            let first = match self.time_to_step() {
                Some(wait) => self.jobs.recv_timeout(wait),
                None => self.jobs.recv().map_err(RecvTimeoutError::from),
            };
            if matches!(first, Err(RecvTimeoutError::Disconnected)) {
                return;
            }
            // Those that come meanwhile wait for the next turn, so that no flood of them keeps the step out.
            let jobs: Vec<Job> = first.into_iter().chain(self.jobs.try_iter()).collect();
            jobs.into_iter().for_each(|job| self.take(job));
            self.step_if_due();
            self.sandbox.collect_warnings();
            self.send_frames();
        }
    }

    fn time_to_step(&self) -> Option<Duration> {
        Some(self.sandbox.interval()?.saturating_sub(self.last_step.elapsed()))
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Frame(job) => self.waiting.push(job),
            Job::Work(work, is_change) => {
                let was_still = self.sandbox.interval().is_none();
                work(&mut self.sandbox);
                if was_still {
                    self.last_step = Instant::now();
                }
                if is_change {
                    self.changes.send_replace(());
                }
            }
        }
    }

    fn step_if_due(&mut self) {
        let Some(interval) = self.sandbox.interval().filter(|&it| self.last_step.elapsed() >= it) else { return };
        let now = Instant::now();
        self.last_step = (self.last_step + interval).max(now.checked_sub(MOST_LAG).unwrap_or(now));
        self.sandbox.step();
        self.changes.send_replace(());
    }

    fn send_frames(&mut self) {
        let start = Instant::now();
        self.seek_start = self.sandbox.is_seeking().then(|| self.seek_start.unwrap_or(start));
        let is_quiet = self.seek_start.is_some_and(|since| start - since < QUIET_SEEK);
        let gives_way = self.time_to_step() == Some(Duration::ZERO) && start < self.next_frames;
        if self.waiting.is_empty() || is_quiet || gives_way {
            return;
        }
        for FrameJob { look, mut seen, reply } in self.waiting.drain(..) {
            let frame = self.encoder.frame(&self.sandbox, &look, &mut seen);
            reply.send((frame, seen)).ok();
        }
        self.next_frames = Instant::now() + (start.elapsed() * STEPS_PER_FRAME_TIME).min(LONGEST_FRAME_WAIT);
    }
}
