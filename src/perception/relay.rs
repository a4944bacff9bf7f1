//! The team sense. Each listener asks its nearest few teammates that see anybody, since telling everybody in range
//! of each sighting would cost the square of an army's size.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::Environment;
use super::listeners::{Outbox, Perception};
use super::memory::{Found, current};
use super::nearest::{Nearest, loyal_key};
use super::pass::CHECK_WEIGHT;
use crate::exec::Executor;
use crate::settings::Sense;
use crate::spatial::{Cone, Search, Seeker, key, mask, row_of};
use crate::teams::{AttitudeSet, Team};

pub const MOST_RELAYED: usize = 8;
const INFORMANTS: usize = 4;

struct Informants<'a> {
    perception: &'a Perception,
    env: &'a Environment<'a>,
    row: usize,
    horizon: u64,
    nearest: Nearest,
}

impl Informants<'_> {
    /// What a teammate sees that the listener cares about, with the rows of those seen.
    fn sightings(&self, teammate: usize) -> impl Iterator<Item = (usize, Found)> {
        let detect = self.env.agents.profile(self.row).def.team_sense.detect;
        current(self.perception.memories(teammate), Sense::SIGHT).filter_map(move |memory| {
            let other = self.env.agents.row(memory.other)?;
            let found = Found { other: memory.other, position: memory.position };
            self.env.admits(self.row, other, Sense::TEAM, detect).then_some((other, found))
        })
    }
}

impl<S: Simd> Seeker<S> for Informants<'_> {
    fn bound(&self) -> u64 {
        self.horizon.min(self.nearest.bound())
    }

    #[inline(always)]
    fn offer(&mut self, simd: S, key: u64, _offset: Vec2) {
        let agents = self.env.agents;
        let is_teammate = agents.body(row_of(key)).team == agents.body(self.row).team && row_of(key) != self.row;
        if is_teammate && key < self.nearest.bound() && self.sightings(row_of(key)).next().is_some() {
            self.nearest.insert(simd, key);
        }
    }
}

impl Perception {
    /// Serves the listeners whose team sense is due, once everybody's sight is up to date.
    pub(super) fn relay(&mut self, env: &Environment, exec: &Executor, level: Level) {
        let due: usize = self.outboxes.iter().map(|outbox| outbox.relays.len()).sum();
        if due == 0 {
            return;
        }
        let (wanted, mut informants) = (self.wanted_attitudes(env), std::mem::take(&mut self.informants));
        informants.refit(env.agents, |row| self.seeing[row] && self.may_have_news(env, row, wanted), exec);
        self.informants = informants;
        self.informants.charge(due);
        let mut outboxes = std::mem::take(&mut self.outboxes);
        let exec = exec.for_agents(CHECK_WEIGHT * due);
        exec.parallel_for(outboxes.iter_mut(), |Outbox { relays, relayed, .. }| {
            for (row, count) in relays {
                let before = relayed.len();
                dispatch!(level, simd => self.ask_teammates(simd, env, *row as usize, relayed));
                *count = (relayed.len() - before) as u32;
            }
        });
        self.outboxes = outboxes;
        exec.parallel_for(self.chunks(), |(mut listeners, Outbox { news, relays, relayed })| {
            let mut rest = &relayed[..];
            for (row, count) in relays.drain(..) {
                let own = rest.split_off(..count as usize).unwrap_or_default();
                listeners
                    .visit(env, row as usize, env.clock.tick + 1, news, |mind| mind.observe(level, Sense::TEAM, own));
            }
            relayed.clear();
        });
    }

    /// The attitudes of their teams toward all whom the listeners that are due may want to hear of.
    fn wanted_attitudes(&self, env: &Environment) -> AttitudeSet {
        let rows = self.outboxes.iter().flat_map(|outbox| &outbox.relays).map(|&(row, _)| row as usize);
        let wanted_by = |row: usize| match env.attitudes.personal.concerns(env.agents.id(row)) {
            true => AttitudeSet::ALL,
            false => env.agents.profile(row).def.team_sense.detect,
        };
        rows.fold(AttitudeSet(0), |all, row| AttitudeSet(all.0 | wanted_by(row).0))
    }

    /// Leaves out one who sees only what nobody asks about, such as friends. Every search would have to pass all of those.
    #[inline]
    fn may_have_news(&self, env: &Environment, row: usize, wanted: AttitudeSet) -> bool {
        let Environment { agents, attitudes, .. } = *env;
        let is_wanted =
            |other: usize| wanted.contains(attitudes.between(agents.body(row).team, agents.body(other).team));
        agents.profile(row).def.sight.detect.0 & !wanted.0 == 0
            || current(self.memories(row), Sense::SIGHT).filter_map(|memory| agents.row(memory.other)).any(is_wanted)
    }

    #[inline(always)]
    fn ask_teammates<S: Simd>(&self, simd: S, env: &Environment, row: usize, relayed: &mut Vec<Found>) {
        let (body, range) = (env.agents.body(row), env.agents.profile(row).def.team_sense.range);
        if body.team == Team::UNAFFILIATED {
            return;
        }
        let horizon = key(range * range, u32::MAX);
        let mut informants = Informants { perception: self, env, row, horizon, nearest: Nearest::default() };
        informants.nearest.restart(INFORMANTS);
        let teams = self.informants.mask(|team| team == body.team) | mask::UNSEEN;
        let search = Search { eye: body.position, cone: Cone::all_round(), teams };
        search.run(simd, &self.informants, &mut informants);

        let sightings = || informants.nearest.rows().flat_map(|teammate| informants.sightings(teammate));
        let mut chosen = Nearest::default();
        chosen.restart(MOST_RELAYED);
        for (other, found) in sightings() {
            if !chosen.rows().any(|row| row == other) {
                let square = (found.position.truncate() - body.position).length_squared();
                let is_known = current(self.memories(row), Sense::TEAM).any(|memory| memory.other == found.other);
                chosen.insert(simd, if is_known { loyal_key(square, other) } else { key(square, other as u32) });
            }
        }
        let first_report = |other| sightings().find(|&(row, _)| row == other).map(|(_, found)| found);
        relayed.extend(chosen.rows().filter_map(first_report));
    }
}
