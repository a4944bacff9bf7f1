//! The listeners, in pages of slots. A page without one does not exist, so agents without senses cost nothing.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::memory::{Found, Memory, Mind, News, expiry};
use super::relay::MOST_RELAYED;
use super::touch::MOST_TOUCHED;
use super::tree::Tree;
use super::{Scene, Sense};
use crate::agents::{Activity, AgentDef, Agents, Wake};
use crate::clock::Clock;
use crate::events::Events;
use crate::math::max;
use crate::memory::held;

pub const PAGE: usize = 256;
/// The due tick of a listener that must check all its senses in the next step, whatever their intervals.
pub const ALERTED: u32 = 0;
const NEVER: u32 = u32::MAX;
/// Slots from `SOLOISTS` on take their turns in runs of this many. Those mostly stand together and look at the same
/// agents, whom the cache then holds. A small world has no need of that, and is staggered more evenly without.
pub const RUN: usize = 16;
const SOLOISTS: usize = 2048;
/// Room for more memories is made when they come, or a few bytes of a packet could claim ten thousand.
const MOST_RESERVED: usize = 64;

pub struct Listener {
    pub memories: Vec<Memory>,
    digest: u64,
}

pub struct Page {
    /// The next tick on which each listener needs attention.
    pub due: [u32; PAGE],
    pub listeners: [Option<Listener>; PAGE],
    count: usize,
    /// Of all listeners, in any order. It is kept up as they change, so a hash need not read their memories.
    digest: u64,
}

/// What a step found out about one page. It is empty between steps.
#[derive(Default)]
pub struct Outbox {
    pub news: Vec<News>,
    /// The slots whose team sense is due, each with the number of `relayed` that are its own.
    pub relays: Vec<(u32, u32)>,
    pub relayed: Vec<Found>,
}

/// What all listeners of a world know.
#[derive(Default)]
pub struct Perception {
    pub(super) pages: Vec<Option<Box<Page>>>,
    /// Agents that others may sense differently since the last step, for a new team or registration.
    pub(super) turned: Vec<u32>,
    /// Whether the attitudes between teams changed since the last step.
    pub(super) is_upset: bool,

    // Nothing below affects results.
    pub(super) count: usize,
    /// At least the longest hearing range of any listener.
    pub(super) earshot: f32,
    pub(super) outboxes: Vec<Outbox>,
    pub(super) tree: Tree,
}

/// The ticks from `tick` until the agent in `slot` has its turn, which comes every `interval` seconds.
#[inline]
pub fn ticks_to_turn(clock: Clock, tick: u32, slot: usize, interval: f32) -> u32 {
    let period = clock.ticks(interval).max(1);
    let phase = if slot < SOLOISTS { slot } else { slot / RUN };
    match tick.wrapping_add(phase as u32) % period {
        0 => 0,
        late => period - late,
    }
}

/// The most memories that an agent of `def` can have at once.
pub fn capacity(def: &AgentDef) -> usize {
    let room = |enable: bool, count: usize| if enable { count } else { 0 };
    room(def.sight.enable, def.sight.max_seen as usize)
        + room(def.touch.enable, MOST_TOUCHED)
        + room(def.team_sense.enable, MOST_RELAYED)
        + def.memory as usize
}

/// The first tick from `from` on which a listener needs attention.
fn next_due(scene: &Scene, slot: usize, def: &AgentDef, memories: &[Memory], from: u32) -> u32 {
    let turn = |enable: bool, interval: f32| {
        if enable { from.saturating_add(ticks_to_turn(scene.clock, from, slot, interval)) } else { NEVER }
    };
    let checks = [
        turn(def.sight.enable, def.sight.interval),
        turn(def.team_sense.enable, def.team_sense.interval),
        if def.touch.enable { from } else { NEVER },
        // With no other check to do it, agents that are gone are swept out once a second.
        turn(!def.sight.enable && !memories.is_empty(), 1.0),
    ];
    let aging = if def.has_max_age() { memories } else { &[] };
    let expiries = aging.iter().map(|memory| if memory.is_current { NEVER } else { expiry(memory, def, scene) });
    expiries.fold(checks.into_iter().fold(NEVER, u32::min), u32::min)
}

impl Page {
    /// Lets `change` work on the listener in `slot`, and plans its next visit for the tick `from` or later.
    #[inline]
    pub fn visit(
        &mut self,
        scene: &Scene,
        slot: usize,
        from: u32,
        news: &mut Vec<News>,
        change: impl FnOnce(&mut Mind),
    ) {
        let Some(Listener { memories, .. }) = &mut self.listeners[slot % PAGE] else { return };
        let def = &scene.agents.profile(slot).def;
        change(&mut Mind { slot, def, tick: scene.clock.tick, memories, news });
        let due = next_due(scene, slot, def, memories, from);
        self.seal(slot, due);
    }

    /// Sets when a listener is due, and brings the digest up to date with that and its memories.
    #[inline]
    pub fn seal(&mut self, slot: usize, due: u32) {
        if let Some(Listener { memories, digest }) = &mut self.listeners[slot % PAGE] {
            // The hash has a much shorter path for up to 128 bytes.
            let fold = |seed, part| xxh3_64_with_seed(bytemuck::cast_slice::<Memory, u8>(part), seed);
            let new = memories.chunks(4).fold((slot as u64) << 32 | u64::from(due), fold);
            let new = xxh3_64(&new.to_le_bytes());
            self.digest ^= std::mem::replace(digest, new) ^ new;
            self.due[slot % PAGE] = due;
        }
    }
}

impl Outbox {
    pub fn deliver(&mut self, scene: &Scene, events: &mut Events) {
        for News { slot, kind, sense: Sense(sense), other } in self.news.drain(..) {
            let agent = scene.agents.id(slot as usize);
            events.report_pair(scene.clock.tick, kind, [agent, other], sense);
        }
    }
}

impl Perception {
    /// What the agent in `slot` senses and remembers.
    #[inline]
    pub fn memories(&self, slot: usize) -> &[Memory] {
        let listener = self.pages.get(slot / PAGE).and_then(|page| page.as_ref()?.listeners[slot % PAGE].as_ref());
        listener.map_or(&[], |listener| &listener.memories)
    }

    /// Gives an agent the senses of its settings, and takes any others away.
    pub fn enlist(&mut self, scene: &Scene, slot: usize, events: &mut Events) {
        let def = &scene.agents.profile(slot).def;
        let listens = def.senses().0 != 0 && scene.agents.motions[slot].activity != Activity::Dying;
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
            self.pages.resize_with(slot / PAGE + 1, || None);
            self.outboxes.resize_with(slot / PAGE + 1, Outbox::default);
        }
        let empty = || Box::new(Page { due: [NEVER; PAGE], listeners: [const { None }; PAGE], count: 0, digest: 0 });
        let (page, outbox) = (self.pages[slot / PAGE].get_or_insert_with(empty), &mut self.outboxes[slot / PAGE]);
        let Listener { memories, .. } = page.listeners[slot % PAGE].get_or_insert_with(|| {
            (page.count, self.count) = (page.count + 1, self.count + 1);
            Listener { memories: Vec::new(), digest: 0 }
        });
        memories.reserve_exact(capacity(def).min(MOST_RESERVED).saturating_sub(memories.len()));
        outbox.news.reserve(3 * capacity(def) + 2 * page.count);
        if def.team_sense.enable {
            outbox.relays.reserve(page.count);
            outbox.relayed.reserve(MOST_RELAYED + page.count);
        }
        if def.hearing.enable {
            self.earshot = max(self.earshot, def.hearing.range);
        }
        page
    }

    /// Ends an agent's listening, without events.
    pub fn dismiss(&mut self, slot: usize) {
        let Some(Some(page)) = self.pages.get_mut(slot / PAGE) else { return };
        let Some(listener) = page.listeners[slot % PAGE].take() else { return };
        (page.due[slot % PAGE], page.digest) = (NEVER, page.digest ^ listener.digest);
        (page.count, self.count) = (page.count - 1, self.count - 1);
        if page.count == 0 {
            (self.pages[slot / PAGE], self.outboxes[slot / PAGE]) = Default::default();
        }
    }

    /// Changes one listener between steps.
    pub(super) fn visit(&mut self, scene: &Scene, slot: usize, events: &mut Events, change: impl FnOnce(&mut Mind)) {
        let Some(Some(page)) = self.pages.get_mut(slot / PAGE) else { return };
        let (outbox, was_alerted) = (&mut self.outboxes[slot / PAGE], page.due[slot % PAGE] == ALERTED);
        page.visit(scene, slot, scene.clock.tick, &mut outbox.news, change);
        if was_alerted {
            page.seal(slot, ALERTED);
        }
        outbox.deliver(scene, events);
    }

    /// Makes one listener check in the next step.
    pub fn alert(&mut self, slot: usize) {
        if let Some(Some(page)) = self.pages.get_mut(slot / PAGE) {
            page.seal(slot, ALERTED);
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
        let listeners = |page: &Page| page.listeners.iter().flatten().map(|own| held(&own.memories)).sum::<usize>();
        let pages = self.pages.iter().flatten().map(|page| size_of::<Page>() + listeners(page));
        let outboxes = self.outboxes.iter().map(|it| held(&it.news) + held(&it.relays) + held(&it.relayed));
        pages.chain(outboxes).sum::<usize>() + held(&self.turned)
    }

    pub fn digest(&self) -> u64 {
        let pages = self.pages.iter().flatten().fold(u64::from(self.is_upset), |digest, page| digest ^ page.digest);
        xxh3_64_with_seed(bytemuck::cast_slice(&self.turned), pages)
    }
}
