//! All the listeners of a world, and the changes to them between steps.

use super::Scene;
use super::memory::{Found, Memory, Mind};
use super::page::{PAGE, Page};
use super::relay::MOST_RELAYED;
use super::touch::MOST_TOUCHED;
use super::tree::Tree;
use super::turns::{ALERTED, next_check};
use crate::agents::{Activity, Agents, Wake};
use crate::base::hash::hash_seeded;
use crate::base::math::max;
use crate::base::memory::held;
use crate::events::{Events, Packed};
use crate::settings::AgentDef;

/// Pages in one piece of parallel work, which share an outbox.
pub const CHUNK: usize = 16;
/// Room for more memories is made when they come, or a few bytes of a packet could claim ten thousand.
const MOST_RESERVED: usize = 64;

/// What a step found out about one chunk of pages. It is empty between steps.
#[derive(Default)]
pub struct Outbox {
    pub news: Vec<Packed>,
    /// The slots whose team sense is due, each with the number of `relayed` that are its own.
    pub relays: Vec<(u32, u32)>,
    pub relayed: Vec<Found>,
    /// The leaves of the tree that its looks opened.
    pub opened: usize,
    /// The listeners that it serves.
    count: usize,
}

/// What all listeners of a world know.
#[derive(Default)]
pub struct Perception {
    pub(super) pages: Vec<Page>,
    /// Agents that others may sense differently since the last step, for a new team or registration.
    pub(super) turned: Vec<u32>,
    /// Whether the attitudes between teams changed since the last step.
    pub(super) is_upset: bool,

    // Nothing below affects results.
    pub(super) count: usize,
    /// At least the longest hearing range of any listener.
    pub(super) earshot: f32,
    pub(super) outboxes: Vec<Outbox>,
    /// Of the agents that can be seen.
    pub(super) tree: Tree,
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
        if !self.news.is_empty() {
            events.report_all(tick, &self.news);
            self.news.clear();
        }
    }
}

impl Perception {
    /// What the agent in `slot` senses and remembers.
    #[inline]
    pub fn memories(&self, slot: usize) -> &[Memory] {
        self.pages.get(slot / PAGE).map_or(&[], |page| page.memories(slot % PAGE))
    }

    /// Gives an agent the senses of its settings, and takes any others away.
    pub fn enlist(&mut self, scene: &Scene, slot: usize, events: &mut Events) {
        let def = &scene.agents.profile(slot).def;
        let listens = def.senses().0 != 0 && scene.agents.motions[slot].activity != Activity::Dying;
        self.unsettle();
        if listens {
            self.admit(slot, def);
        }
        self.visit(scene, slot, events, |mind| mind.shed());
        if !listens {
            self.dismiss(slot);
        }
    }

    /// Makes the agent in `slot` a listener, with all the room that steps will need for it.
    pub(super) fn admit(&mut self, slot: usize, def: &AgentDef) -> &mut Page {
        if self.pages.len() <= slot / PAGE {
            self.pages.resize_with(slot / PAGE + 1, Page::default);
            self.outboxes.resize_with(self.pages.len().div_ceil(CHUNK), Outbox::default);
        }
        let (page, outbox) = (&mut self.pages[slot / PAGE], &mut self.outboxes[slot / PAGE / CHUNK]);
        if !page.has(slot % PAGE) {
            (outbox.count, self.count) = (outbox.count + 1, self.count + 1);
        }
        page.admit(slot % PAGE, def.sight.enable, capacity(def).min(MOST_RESERVED));
        outbox.news.reserve(3 * capacity(def) + 2 * outbox.count);
        if def.team_sense.enable {
            outbox.relays.reserve(outbox.count);
            outbox.relayed.reserve(MOST_RELAYED + outbox.count);
        }
        if def.hearing.enable {
            self.earshot = max(self.earshot, def.hearing.range);
        }
        page
    }

    /// The page of the agent in `slot`, if that is a listener.
    fn page_of(pages: &mut [Page], slot: usize) -> Option<&mut Page> {
        pages.get_mut(slot / PAGE).filter(|page| page.has(slot % PAGE))
    }

    /// Ends an agent's listening, without events.
    pub fn dismiss(&mut self, slot: usize) {
        let Some(page) = Self::page_of(&mut self.pages, slot) else { return };
        page.dismiss(slot % PAGE);
        let outbox = &mut self.outboxes[slot / PAGE / CHUNK];
        (outbox.count, self.count) = (outbox.count - 1, self.count - 1);
        if outbox.count == 0 {
            *outbox = Outbox::default();
        }
    }

    /// Changes one listener between steps.
    pub(super) fn visit(&mut self, scene: &Scene, slot: usize, events: &mut Events, change: impl FnOnce(&mut Mind)) {
        let Some(page) = Self::page_of(&mut self.pages, slot) else { return };
        let (outbox, clock) = (&mut self.outboxes[slot / PAGE / CHUNK], scene.clock);
        if page.due(slot % PAGE) != ALERTED {
            page.set_due(slot % PAGE, next_check(clock, clock.tick, slot, &scene.agents.profile(slot).def));
        }
        page.visit(scene, slot, clock.tick, &mut outbox.news, change);
        outbox.deliver(clock.tick, events);
    }

    /// Must follow whenever an agent is put somewhere, rather than moved by a step, or its settings change.
    pub fn unsettle(&mut self) {
        self.tree.unsettle();
    }

    /// Allows for the agent in `slot` moving farther in a step than it did.
    #[inline]
    pub fn note_stride(&mut self, scene: &Scene, slot: usize) {
        self.tree.note_stride(scene, slot);
    }

    /// Makes one listener check in the next step.
    pub fn alert(&mut self, slot: usize) {
        if let Some(page) = Self::page_of(&mut self.pages, slot) {
            page.set_due(slot % PAGE, ALERTED);
        }
    }

    /// Follows a change of one agent's own attitudes. Waking it gives it contacts, should it feel touch.
    pub fn rouse(&mut self, agents: &mut Agents, slot: usize) {
        agents.wakes[slot] = Wake::Awake;
        self.alert(slot);
    }

    /// Makes an agent check in the next step, and everybody who senses it or might.
    pub fn alert_around(&mut self, slot: usize) {
        if self.count > 0 {
            self.alert(slot);
            self.turned.push(slot as u32);
        }
    }

    /// Makes all listeners check in the next step.
    pub fn alert_all(&mut self) {
        self.is_upset |= self.count > 0;
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let outboxes = self.outboxes.iter().map(|it| held(&it.news) + held(&it.relays) + held(&it.relayed));
        let lists = held(&self.pages) + held(&self.outboxes) + held(&self.turned);
        let trees = self.tree.memory() + self.informants.memory();
        self.pages.iter().map(Page::memory).chain(outboxes).sum::<usize>() + lists + trees
    }

    pub fn digest(&self) -> u64 {
        let pages = self.pages.iter().zip(0..).map(|(page, index)| page.digest(index));
        hash_seeded(bytemuck::cast_slice(&self.turned), pages.fold(self.is_upset.into(), |all, page| all ^ page))
    }
}
