//! The team sense. Each listener asks its nearest few teammates that see anybody, since telling everybody in range
//! of each sighting would cost the square of an army's size.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::Scene;
use super::listeners::{CHUNK, Outbox, Perception};
use super::memory::{Found, current};
use super::nearest::{Nearest, key, loyal_key, slot_of};
use super::page::PAGE;
use super::pass::CHECK_WEIGHT;
use super::probe::{Probe, Seeker};
use super::view::Cone;
use crate::exec::Executor;
use crate::settings::Sense;
use crate::teams::Team;

pub const MOST_RELAYED: usize = 8;
const INFORMANTS: usize = 4;

struct Informants<'a> {
    perception: &'a Perception,
    scene: &'a Scene<'a>,
    slot: usize,
    horizon: u64,
    nearest: Nearest,
}

impl Informants<'_> {
    /// What a teammate sees that the listener cares about, with the slots of those seen.
    fn sightings(&self, teammate: usize) -> impl Iterator<Item = (usize, Found)> {
        let detect = self.scene.agents.profile(self.slot).def.team_sense.detect;
        current(self.perception.memories(teammate), Sense::SIGHT).filter_map(move |memory| {
            let other = self.scene.agents.slot(memory.other)?;
            let found = Found { other: memory.other, position: memory.position };
            self.scene.admits(self.slot, other, Sense::TEAM, detect).then_some((other, found))
        })
    }
}

impl<S: Simd> Seeker<S> for Informants<'_> {
    fn bound(&self) -> u64 {
        self.horizon.min(self.nearest.bound())
    }

    fn rules_out(&self, _low: Vec2, _high: Vec2) -> bool {
        false
    }

    #[inline(always)]
    fn offer(&mut self, simd: S, key: u64, _offset: Vec2, team: Team) {
        let is_teammate = team == self.scene.agents.motions[self.slot].team && slot_of(key) != self.slot;
        if is_teammate && key < self.nearest.bound() && self.sightings(slot_of(key)).next().is_some() {
            self.nearest.insert(simd, key);
        }
    }
}

impl Perception {
    /// Serves the listeners whose team sense is due, once everybody's sight is up to date.
    pub(super) fn relay(&mut self, scene: &Scene, exec: &Executor, level: Level) {
        let due: usize = self.outboxes.iter().map(|outbox| outbox.relays.len()).sum();
        if due == 0 {
            return;
        }
        let (mut tree, mut outboxes) = (std::mem::take(&mut self.informants), std::mem::take(&mut self.outboxes));
        let sees = |slot: usize, _: &_| {
            self.pages.get(slot / PAGE).is_some_and(|page| page.seeing() >> (slot % PAGE) & 1 != 0)
        };
        tree.refit(scene, sees, due, exec);
        self.informants = tree;
        let exec = exec.for_agents(CHECK_WEIGHT * due);
        exec.parallel_for(outboxes.iter_mut(), |Outbox { relays, relayed, .. }| {
            for (slot, count) in relays {
                let before = relayed.len();
                dispatch!(level, simd => self.ask_teammates(simd, scene, *slot as usize, relayed));
                *count = (relayed.len() - before) as u32;
            }
        });
        exec.parallel_for(self.pages.chunks_mut(CHUNK).zip(&mut outboxes), |(pages, outbox)| {
            let Outbox { news, relays, relayed, .. } = outbox;
            let mut rest = &relayed[..];
            for (slot, count) in relays.drain(..) {
                let own;
                (own, rest) = rest.split_at(count as usize);
                let (page, from) = (&mut pages[slot as usize / PAGE % CHUNK], scene.clock.tick + 1);
                page.visit(scene, slot as usize, from, news, |mind| mind.observe(level, Sense::TEAM, own));
            }
            relayed.clear();
        });
        self.outboxes = outboxes;
    }

    #[inline(always)]
    fn ask_teammates<S: Simd>(&self, simd: S, scene: &Scene, slot: usize, relayed: &mut Vec<Found>) {
        let (motion, range) = (&scene.agents.motions[slot], scene.agents.profile(slot).def.team_sense.range);
        if motion.team == Team::UNAFFILIATED {
            return;
        }
        let horizon = key(range * range, u32::MAX);
        let mut informants = Informants { perception: self, scene, slot, horizon, nearest: Nearest::default() };
        informants.nearest.restart(INFORMANTS);
        let teams = self.informants.mask(|team| team == motion.team);
        let probe = Probe { eye: motion.position, cone: Cone::all_round(), teams };
        probe.search(simd, &self.informants, &scene.agents.motions, &mut informants);

        let sightings = || informants.nearest.slots().flat_map(|teammate| informants.sightings(teammate));
        let mut chosen = Nearest::default();
        chosen.restart(MOST_RELAYED);
        for (other, found) in sightings() {
            if !chosen.slots().any(|slot| slot == other) {
                let square = (found.position.truncate() - motion.position).length_squared();
                let is_known = current(self.memories(slot), Sense::TEAM).any(|memory| memory.other == found.other);
                chosen.insert(simd, if is_known { loyal_key(square, other) } else { key(square, other as u32) });
            }
        }
        let first_report = |other| sightings().find(|&(slot, _)| slot == other).map(|(_, found)| found);
        relayed.extend(chosen.slots().filter_map(first_report));
    }
}
