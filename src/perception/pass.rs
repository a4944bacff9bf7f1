//! The senses' part of a step.

use fearless_simd::Level;
use glam::Vec2;

use super::listeners::{CHUNK, Outbox, Perception};
use super::memory::Memory;
use super::muster::Sightings;
use super::page::{PAGE, Page};
use super::sight::Eye;
use super::turns::{ALERTED, Turn};
use super::{Scene, touch};
use crate::agents::{Agents, Profile, Wake};
use crate::base::math::{max, set_bits};
use crate::crowd::Crowd;
use crate::events::Events;
use crate::exec::{Executor, prefetch};
use crate::settings::Sense;

/// The agents that turned are gathered into this many boxes, which bounds the work for each listener.
const BOXES: usize = 32;
/// A check takes about as long as this many agents' steps.
pub const CHECK_WEIGHT: usize = 4;

impl Page {
    /// Plans the next check of each listener that is `due`. Gives those that look now, and those that feel.
    fn call(&mut self, scene: &Scene, first: usize, due: u64, outbox: &mut Outbox) -> (u64, u64) {
        let (mut lookers, mut feelers, mut last) = (0, 0, None);
        set_bits(due).for_each(|place| prefetch(&scene.agents.motions, first + place));
        for place in set_bits(due) {
            let (slot, is_alerted) = (first + place, self.due(place) == ALERTED);
            let turn = Turn::of(scene, slot, is_alerted, &mut last);
            lookers |= u64::from(turn.looks) << place;
            feelers |= u64::from(turn.feels) << place;
            if turn.relays {
                outbox.relays.push((slot as u32, 0));
            }
            self.set_due(place, turn.next);
        }
        (lookers, feelers)
    }

    fn check(&mut self, first: usize, eye: &mut Eye, crowd: Option<&Crowd>, outbox: &mut Outbox) {
        let (scene, level, mut sightings) = (eye.scene, eye.level, Sightings::default());
        let due = self.due_on(scene.clock.tick);
        let (lookers, feelers) = self.call(scene, first, due, outbox);
        sightings.gather(eye, self, first, lookers);
        // Most of an army sees nobody and remembers nothing, and is done.
        for place in set_bits((due & self.remembering()) | (lookers & !sightings.blank()) | feelers) {
            self.visit(scene, first + place, scene.clock.tick + 1, &mut outbox.news, |mind| {
                if lookers >> place & 1 != 0 {
                    let seen = sightings.of(eye, first + place, mind.memories);
                    mind.observe(level, Sense::SIGHT, seen);
                }
                if mind.def.touch.enable {
                    touch::feel(scene, crowd, level, mind);
                }
                mind.age(scene);
            });
        }
        self.find_soonest();
    }
}

impl Perception {
    /// Before a step, alerts the listeners that a change of attitudes concerns.
    pub fn prepare(&mut self, agents: &mut Agents) {
        if !self.is_upset && self.turned.is_empty() {
            return;
        }
        self.turned.sort_unstable();
        let mut boxes = [(Vec2::MAX, Vec2::MIN); BOXES];
        let groups = self.turned.chunks(self.turned.len().div_ceil(BOXES).max(1));
        let box_count = groups.len();
        for ((low, high), slots) in boxes.iter_mut().zip(groups) {
            for position in slots.iter().map(|&slot| agents.motions[slot as usize].position) {
                (*low, *high) = (low.min(position), high.max(position));
            }
        }
        let has_turned = |memory: &Memory| self.turned.binary_search(&(memory.other.slot() as u32)).is_ok();
        for (first, page) in (0..).step_by(PAGE).zip(&mut self.pages) {
            for place in page.places() {
                let (at, def) = (agents.motions[first + place].position, &agents.profile(first + place).def);
                let sight = if def.sight.enable { def.sight.radius } else { 0.0 };
                let reach = max(sight, if def.touch.enable { def.radius + touch::LARGE_NEIGHBOUR } else { 0.0 });
                let is_near = |&(low, high): &(Vec2, Vec2)| at.cmpge(low - reach).all() && at.cmple(high + reach).all();
                if self.is_upset
                    || def.team_sense.enable
                    || boxes[..box_count].iter().any(is_near)
                    || page.memories(place).iter().any(|memory| memory.is_current && has_turned(memory))
                {
                    page.set_due(place, ALERTED);
                    if def.touch.enable {
                        // Only agents that take part in the step have contacts.
                        agents.wakes[first + place] = Wake::Awake;
                    }
                }
            }
        }
        self.turned.clear();
        self.is_upset = false;
    }

    /// Checks the listeners that are due. `crowd` is there if anybody moved in this step.
    pub fn sense(
        &mut self,
        scene: &Scene,
        crowd: Option<&Crowd>,
        (exec, level): (&Executor, Level),
        events: &mut Events,
    ) {
        let (tick, mut due, mut looks) = (scene.clock.tick, 0, 0);
        let pages = || self.pages.iter().filter(|page| page.may_be_due(tick));
        pages().for_each(Page::prefetch_due);
        for page in pages() {
            let places = page.due_on(tick);
            (due, looks) = (due + places.count_ones() as usize, looks + (places & page.eyes()).count_ones() as usize);
        }
        if looks > 0 {
            let is_visible = |_, profile: &Profile| profile.def.sources.contains(Sense::SIGHT);
            self.tree.follow(scene, is_visible, looks, exec);
        } else {
            self.tree.unsettle();
        }
        if due == 0 {
            return;
        }
        let chunks = self.pages.chunks_mut(CHUNK).zip(&mut self.outboxes).enumerate();
        exec.for_agents(CHECK_WEIGHT * due).parallel_for(chunks, |(chunk, (pages, outbox))| {
            let mut eye = Eye::new(scene, &self.tree, level);
            for (index, page) in (chunk * CHUNK..).zip(pages).filter(|(_, page)| page.may_be_due(tick)) {
                page.check(index * PAGE, &mut eye, crowd, outbox);
            }
            outbox.opened = eye.opened;
        });
        self.tree.charge(self.outboxes.iter().map(|outbox| outbox.opened).sum());
        self.relay(scene, exec, level);
        self.outboxes.iter_mut().for_each(|outbox| outbox.deliver(tick, events));
    }
}
