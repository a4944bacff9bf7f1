//! The requests of one world, from submission until they are taken or expire.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::job::FormationJob;
use super::result::{FormationHandle, FormationResult};
use super::worker::{Ticket, Worker};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::hash::hash;
use crate::base::id::AgentId;
use crate::base::limits::{FORMATION_RESULT_TICKS, MAX_FORMATION_REQUESTS, MAX_FORMATION_TICKS};

/// Marks local handles, which are counted apart so that they never shift the timed ones.
const LOCAL: u64 = 1 << 62;

enum Stage {
    Working(Ticket),
    Ready(Result<FormationResult>),
    /// A timed request stays until it expires, so that cancelling it has one outcome whoever took it.
    Taken,
}

struct Request {
    stage: Stage,
    /// The completed steps at which a timed request is delivered, or a local one was first seen to be finished.
    due: Option<u32>,
}

impl Request {
    fn ticket(&self) -> Option<&Ticket> {
        if let Stage::Working(ticket) = &self.stage { Some(ticket) } else { None }
    }

    fn is_finished(&self) -> bool {
        self.ticket().is_none_or(Ticket::is_finished)
    }

    fn is_due(&self, tick: u32) -> bool {
        self.due.is_some_and(|due| due <= tick)
    }

    fn collect(&mut self, is_alive: impl Fn(AgentId) -> bool) {
        if let Some(ticket) = self.ticket() {
            let mut outcome = ticket.wait().clone();
            outcome.iter_mut().for_each(|result| result.retain(&is_alive));
            self.stage = Stage::Ready(outcome);
        }
    }
}

/// Every formation request of a world, and the thread that works on them.
#[derive(Default)]
pub struct Requests {
    // Dropped first, so that the thread stops before it could begin another task.
    worker: Worker,
    /// Timed handles sort before local ones.
    requests: BTreeMap<FormationHandle, Request>,
    timed_issued: u64,
    local_issued: u64,
}

impl Requests {
    /// Whether a handle is of a request with `max_ticks` above 0.
    pub fn is_timed(handle: FormationHandle) -> bool {
        (1..LOCAL).contains(&handle.0)
    }

    /// Starts the work on a valid job, when `tick` steps are completed.
    pub fn submit(&mut self, job: FormationJob, tick: u32) -> Result<FormationHandle> {
        let timed = job.max_ticks() > 0;
        let held = if timed { self.pending().count() } else { self.requests.range(FormationHandle(LOCAL)..).count() };
        if held >= MAX_FORMATION_REQUESTS {
            let message = format!("{held} formation requests are in flight, which is the limit");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        self.worker.start()?;
        let (issued, kind) = if timed { (&mut self.timed_issued, 0) } else { (&mut self.local_issued, LOCAL) };
        *issued += 1;
        let handle = FormationHandle(kind | *issued);
        let due = timed.then(|| tick.saturating_add(job.max_ticks()));
        self.requests.insert(handle, Request { stage: Stage::Working(self.worker.push(job, due)), due });
        Ok(handle)
    }

    /// An unfinished request that is due when `tick` steps are completed. The step that would complete them must stall.
    pub fn awaited(&self, tick: u32) -> Option<FormationHandle> {
        self.pending().find(|(_, request)| request.is_due(tick) && !request.is_finished()).map(|(&handle, _)| handle)
    }

    /// Blocks until the work is done. A timed result still appears only on its tick.
    pub fn wait(&self, handle: FormationHandle) -> Result<()> {
        if let Some(ticket) = self.find(handle)?.ticket() {
            ticket.wait();
        }
        Ok(())
    }

    /// Ends the step that completes `tick` steps: delivers what is due, by handle, and expires the old.
    pub fn deliver(&mut self, tick: u32, is_alive: impl Fn(AgentId) -> bool, mut ready: impl FnMut(FormationHandle)) {
        self.requests.retain(|&handle, request| {
            if Self::is_timed(handle) && request.is_due(tick) && request.ticket().is_some() {
                request.collect(&is_alive);
                ready(handle);
            } else if request.due.is_none() && request.is_finished() {
                request.due = Some(tick);
            }
            request.due.is_none_or(|due| tick.saturating_sub(due) < FORMATION_RESULT_TICKS)
        });
    }

    /// Whether the result is there. This is what delivers a local request, so call it before `result` and `take`.
    pub fn poll(&mut self, handle: FormationHandle, is_alive: impl Fn(AgentId) -> bool) -> Result<bool> {
        let request = self.requests.get_mut(&handle).ok_or_else(|| stale(handle))?;
        if !Self::is_timed(handle) && request.is_finished() {
            request.collect(is_alive);
        }
        if request.ticket().is_some() { Ok(false) } else { self.result(handle).map(|_| true) }
    }

    /// A delivered result, which stays where it is.
    pub fn result(&self, handle: FormationHandle) -> Result<&FormationResult> {
        match &self.find(handle)?.stage {
            Stage::Ready(outcome) => outcome.as_ref().map_err(Error::clone),
            _ => Err(pending(handle)),
        }
    }

    /// A delivered result. Its handle is stale from now on.
    pub fn take(&mut self, handle: FormationHandle) -> Result<FormationResult> {
        if self.find(handle)?.ticket().is_some() {
            return Err(pending(handle));
        }
        let stage = if Self::is_timed(handle) {
            self.requests.get_mut(&handle).map(|request| std::mem::replace(&mut request.stage, Stage::Taken))
        } else {
            self.requests.remove(&handle).map(|request| request.stage)
        };
        if let Some(Stage::Ready(outcome)) = stage { outcome } else { Err(stale(handle)) }
    }

    /// Ends a request at any stage. For a timed one, the outcome does not depend on whether its result was taken.
    pub fn cancel(&mut self, handle: FormationHandle) -> Result<()> {
        self.requests.remove(&handle).map(drop).ok_or_else(|| stale(handle))
    }

    /// A hash of what all peers share: the timed requests and their inputs, but not their results.
    pub fn digest(&self) -> u64 {
        self.timed().fold(self.timed_issued, |digest, (handle, request)| {
            let job = request.ticket().map_or(0, |ticket| ticket.job().digest());
            hash([digest, handle.0, request.due.unwrap_or(0).into(), job].map(u64::to_le_bytes).as_flattened())
        })
    }

    /// The bytes held, without the worker's scratch space.
    pub fn memory(&self) -> usize {
        let held = |request: &Request| match &request.stage {
            Stage::Working(ticket) => ticket.job().memory(),
            Stage::Ready(Ok(result)) => result.memory(),
            _ => 0,
        };
        self.requests.values().map(|request| size_of::<Request>() + held(request)).sum()
    }

    /// The timed requests, with the results that are not yet taken.
    pub fn save(&self) -> SavedRequests {
        let save = |(&handle, request): (&FormationHandle, &Request)| {
            let stage = match &request.stage {
                Stage::Working(ticket) => SavedStage::Working(ticket.job().clone()),
                Stage::Ready(Ok(result)) => SavedStage::Ready(result.clone()),
                Stage::Ready(Err(error)) if error.kind() == ErrorKind::InvalidArgument => {
                    SavedStage::Failed(error.to_string())
                }
                _ => SavedStage::Taken,
            };
            SavedRequest { handle, due: request.due.unwrap_or(0), stage }
        };
        SavedRequests { issued: self.timed_issued, requests: self.timed().map(save).collect() }
    }

    /// The half of a restore that can fail, for requests saved when `tick` steps were completed. It changes none.
    pub fn admit(&mut self, saved: SavedRequests, tick: u32) -> Result<Admitted> {
        let damaged =
            |cause| Error::new(ErrorKind::BadData, format!("the saved formation requests are damaged: {cause}"));
        saved.validate(tick).map_err(damaged)?;
        if saved.requests.iter().any(|request| matches!(request.stage, SavedStage::Working(_))) {
            self.worker.start()?;
        }
        Ok(Admitted(saved))
    }

    /// Replaces every request.
    ///
    /// Work on the very same request goes on, so rolling back every tick does not keep it from finishing.
    pub fn restore(&mut self, Admitted(saved): Admitted) {
        let mut old = std::mem::take(&mut self.requests);
        for SavedRequest { handle, due, stage } in saved.requests {
            let due = Some(due);
            let stage = match stage {
                SavedStage::Working(job) => {
                    let is_same = |old: &Request| {
                        old.due == due && old.ticket().is_some_and(|old| old.job().digest() == job.digest())
                    };
                    let running = old.remove(&handle).filter(is_same).map(|request| request.stage);
                    running.unwrap_or_else(|| Stage::Working(self.worker.push(job, due)))
                }
                SavedStage::Ready(result) => Stage::Ready(Ok(result)),
                SavedStage::Taken => Stage::Taken,
                SavedStage::Failed(cause) => Stage::Ready(Err(Error::invalid(cause))),
            };
            self.requests.insert(handle, Request { stage, due });
        }
        self.timed_issued = saved.issued;
    }

    /// While held, the worker begins no request.
    #[cfg(test)]
    pub fn hold_worker(&self, held: bool) {
        self.worker.hold(held);
    }

    fn timed(&self) -> impl Iterator<Item = (&FormationHandle, &Request)> {
        self.requests.range(..FormationHandle(LOCAL))
    }

    fn pending(&self) -> impl Iterator<Item = (&FormationHandle, &Request)> {
        self.timed().filter(|(_, request)| request.ticket().is_some())
    }

    fn find(&self, handle: FormationHandle) -> Result<&Request> {
        self.requests.get(&handle).filter(|request| !matches!(request.stage, Stage::Taken)).ok_or_else(|| stale(handle))
    }
}

fn stale(FormationHandle(handle): FormationHandle) -> Error {
    let causes = "it was taken, cancelled or never issued, it expired, or it was local and the world was restored";
    Error::new(ErrorKind::Stale, format!("formation handle {handle} names no request: {causes}"))
}

fn pending(FormationHandle(handle): FormationHandle) -> Error {
    Error::new(ErrorKind::WrongState, format!("formation request {handle} is still pending; poll until it is ready"))
}

/// The requests in a snapshot. Peers differ in which results they have taken, so compare digests and not these.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedRequests {
    issued: u64,
    requests: Vec<SavedRequest>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRequest {
    handle: FormationHandle,
    due: u32,
    stage: SavedStage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum SavedStage {
    Working(FormationJob),
    Ready(FormationResult),
    Taken,
    /// The background found no room, for this reason.
    Failed(String),
}

/// Saved requests that are fit to be restored.
pub struct Admitted(SavedRequests);

impl SavedRequests {
    /// What all peers share.
    #[cfg(feature = "cli")]
    pub fn without_results(&self) -> Self {
        let mut shared = self.clone();
        let delivered = shared.requests.iter_mut().filter(|request| !matches!(request.stage, SavedStage::Working(_)));
        delivered.for_each(|request| request.stage = SavedStage::Taken);
        shared
    }

    fn validate(&self, tick: u32) -> Result<()> {
        if self.issued >= LOCAL / 2 {
            return Err(Error::invalid(format!("{} handles cannot have been issued", self.issued)));
        }
        let mut previous = 0;
        for &SavedRequest { handle: FormationHandle(handle), due, ref stage } in &self.requests {
            if handle <= previous || handle > self.issued {
                return Err(Error::invalid(format!("handle {handle} is out of order or was never issued")));
            }
            previous = handle;
            let on_time = match stage {
                SavedStage::Working(job) => job.validate().map(|()| due > tick && due - tick <= MAX_FORMATION_TICKS)?,
                SavedStage::Ready(result) => result.validate().map(|()| due <= tick)?,
                SavedStage::Taken | SavedStage::Failed(_) => due <= tick,
            };
            if !on_time {
                return Err(Error::invalid(format!("request {handle} cannot be due on tick {due} at tick {tick}")));
            }
        }
        Ok(())
    }
}
