//! All the listeners of a world, and the changes to them between steps.

use super::listener::{Due, Listener, Listeners, Outlook};
use super::memory::{Found, Memory, Mind};
use super::relay::MOST_RELAYED;
use super::touch::MOST_TOUCHED;
use super::turns::{ALERTED, next_check};
use super::{Environment, is_listener};
use crate::agents::{Column, Reorder};
use crate::base::error::Result;
use crate::base::memory::{check_available, held};
use crate::events::{Events, Packed};
use crate::exec::{prefetch, prefetch_whole};
use crate::settings::AgentDef;
use crate::spatial::Tree;

/// Rows in one piece of parallel work, which share an outbox.
pub const CHUNK: usize = 1024;
/// Room for more memories is made when they come, or a few bytes of a packet could claim ten thousand.
const MOST_RESERVED: usize = 64;
/// As many memories as default sight has at present, and one more.
const LATEST: usize = 9;

/// What a step found out about one chunk of rows. It is empty between steps.
#[derive(Default)]
pub struct Outbox {
    pub news: Vec<Packed>,
    /// The rows whose team sense is due, each with the number of `relayed` that are its own.
    pub relays: Vec<(u32, u32)>,
    pub relayed: Vec<Found>,
}

/// What all listeners of a world know. The three columns are equally long, and reach every listener.
#[derive(Default)]
pub struct Perception {
    pub(super) listeners: Column<Listener>,
    pub(super) dues: Column<Due>,
    pub(super) seeing: Column<bool>,
    /// The slots of agents that others may sense differently since the last step, for a new team or registration.
    pub(super) turned: Vec<u32>,
    /// Whether the attitudes between teams changed since the last step.
    pub(super) is_upset: bool,

    /// Whether any listener checked out of turn. Each step works it out before it is read.
    pub(super) was_alerted: bool,

    // Nothing below affects results.
    pub(super) count: usize,
    pub(super) outboxes: Vec<Outbox>,
    /// Of the agents that see anybody, for the team sense.
    pub(super) informants: Tree,
}

/// The most memories that an agent of `def` can have at once.
fn capacity(def: &AgentDef) -> usize {
    let room = |enable: bool, count: usize| if enable { count } else { 0 };
    room(def.sight.enable, def.sight.max_seen as usize)
        + room(def.touch.enable, MOST_TOUCHED)
        + room(def.team_sense.enable, MOST_RELAYED)
        + def.memory as usize
}

impl Outbox {
    pub fn deliver(&mut self, tick: u32, events: &mut Events) {
        events.report_all(tick, &self.news);
        self.news.clear();
    }
}

impl Perception {
    /// What the agent in `row` senses and remembers.
    #[inline]
    pub fn memories(&self, row: usize) -> &[Memory] {
        &self.listeners[row].memories
    }

    #[inline]
    pub fn outlook(&self, row: usize) -> Outlook {
        self.listeners[row].outlook
    }

    /// Whether the agent in `row` saw anybody at its last look.
    #[inline(always)]
    pub fn sees_any(&self, row: usize) -> bool {
        self.seeing[row]
    }

    /// Whether a change of team, attitude or senses has made any listener check in this step.
    pub fn was_alerted(&self) -> bool {
        self.was_alerted
    }

    /// Says that the [`outlook`](Self::outlook) of `row` will soon be asked for.
    #[inline]
    pub fn prefetch_outlook(&self, row: usize) {
        prefetch_whole(&self.listeners, row);
    }

    /// The same for its latest [`memories`](Self::memories), once the outlook has come.
    #[inline]
    pub fn prefetch_current(&self, row: usize) {
        let memories = self.memories(row);
        (1..=LATEST).step_by(2).for_each(|back| prefetch(memories, memories.len().saturating_sub(back)));
    }

    /// Gets the memory for `count` new listeners of `def` among so many `rows`, or fails and changes nothing.
    pub fn try_reserve(&mut self, rows: usize, count: usize, def: &AgentDef) -> Result<()> {
        self.try_reserve_for(rows, std::iter::repeat_n(def, count))
    }

    /// The same for one listener of each of `defs`.
    pub(super) fn try_reserve_for<'a>(&mut self, rows: usize, defs: impl Iterator<Item = &'a AgentDef>) -> Result<()> {
        self.listeners.try_reserve(rows)?;
        self.dues.try_reserve(rows)?;
        self.seeing.try_reserve(rows)?;
        // Each listener's memories are a small block, so ask once whether all of them would fit.
        // The allocator and the rest of a spawn or a restore take a little more.
        const SLACK: usize = 64;
        check_available(
            "the memories",
            defs.map(|def| capacity(def).min(MOST_RESERVED) * size_of::<Memory>() + SLACK).sum(),
        )
    }

    /// Gives an agent the senses of its settings, and takes any others away.
    pub fn enlist(&mut self, env: &Environment, row: usize, events: &mut Events) {
        let listens = is_listener(env.agents, row);
        if listens {
            self.admit(row, &env.agents.profile(row).def);
        }
        self.visit(env, row, events, |mind| mind.shed());
        if !listens {
            self.forget(row);
        }
    }

    /// Makes the agent in `row` a listener, with all the room that steps will need for it.
    pub(super) fn admit(&mut self, row: usize, def: &AgentDef) {
        self.extend_to(row + 1);
        self.count += usize::from(!self.has(row));
        let memories = &mut self.listeners[row].memories;
        memories.reserve_exact(capacity(def).clamp(1, MOST_RESERVED).saturating_sub(memories.len()));
    }

    /// Whether the agent in `row` was admitted, which is what gives it room for memories.
    pub(super) fn has(&self, row: usize) -> bool {
        self.listeners[row].memories.capacity() > 0
    }

    /// Ends an agent's listening, without events.
    pub fn forget(&mut self, row: usize) {
        if !self.has(row) {
            return;
        }
        self.listeners.take(row);
        self.dues.take(row);
        self.seeing.take(row);
        self.count -= 1;
        if self.count == 0 {
            *self = Self { turned: std::mem::take(&mut self.turned), is_upset: self.is_upset, ..Self::default() };
        }
    }

    pub fn reorder(&mut self, order: &Reorder) {
        if self.count > 0 {
            self.extend_to(order.rows());
            for rows in order.swaps() {
                self.listeners.records_mut().get_disjoint_mut(rows).into_iter().for_each(|[a, b]| a.trade_places(b));
            }
            self.dues.reorder(order);
            self.seeing.reorder(order);
        }
    }

    fn extend_to(&mut self, rows: usize) {
        self.listeners.extend_to(rows);
        self.dues.extend_to(rows);
        self.seeing.extend_to(rows);
        let new_outbox = || Outbox { news: Vec::with_capacity(2 * CHUNK), ..Outbox::default() };
        self.outboxes.resize_with(self.dues.len().div_ceil(CHUNK), new_outbox);
    }

    /// The rows in chunks, each with its outbox.
    pub(super) fn chunks(&mut self) -> impl ExactSizeIterator<Item = (Listeners<'_>, &mut Outbox)> + Send {
        let listeners = self.listeners.records_mut().chunks_mut(CHUNK);
        let dues = self.dues.records_mut().chunks_mut(CHUNK);
        let seeing = self.seeing.records_mut().chunks_mut(CHUNK);
        let chunks = listeners.zip(dues).zip(seeing).enumerate();
        let chunks = chunks.map(|(chunk, ((listeners, dues), seeing))| Listeners {
            first_row: chunk * CHUNK,
            listeners,
            dues,
            seeing,
        });
        chunks.zip(&mut self.outboxes)
    }

    /// All rows, and the outbox for changes between steps. There is at least one listener.
    pub(super) fn all(&mut self) -> (Listeners<'_>, &mut Outbox) {
        let Self { listeners, dues, seeing, outboxes, .. } = self;
        let (listeners, dues, seeing) = (listeners.records_mut(), dues.records_mut(), seeing.records_mut());
        (Listeners { first_row: 0, listeners, dues, seeing }, &mut outboxes[0])
    }

    /// Changes one listener between steps.
    pub(super) fn visit(&mut self, env: &Environment, row: usize, events: &mut Events, change: impl FnOnce(&mut Mind)) {
        if !self.has(row) {
            return;
        }
        let ((mut listeners, outbox), clock) = (self.all(), env.clock);
        if *listeners.due(row) != ALERTED {
            *listeners.due(row) = next_check(env, clock.tick, row, *listeners.due(row));
        }
        listeners.visit(env, row, clock.tick, &mut outbox.news, change);
        outbox.deliver(clock.tick, events);
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let outboxes = self.outboxes.iter().map(|it| held(&it.news) + held(&it.relays) + held(&it.relayed));
        let memories = self.listeners.iter().map(|listener| held(&listener.memories));
        let columns = self.listeners.memory() + self.dues.memory() + self.seeing.memory();
        let rest = held(&self.outboxes) + held(&self.turned) + self.informants.memory();
        memories.chain(outboxes).sum::<usize>() + columns + rest
    }
}
