//! Targets that an agent learns of from its team's vision.
//!
//! A search goes outward until it finds a target, so an army that it cannot take, such as one under the fog, is dear. Once
//! such searches have cost as much as a look at everybody, the rest search a shortlist instead. They find the same either way.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::reach::{can_engage, chase_range, may_ever_engage};
use super::{Battlefield, Combat};
use crate::base::id::AgentId;
use crate::base::math::max;
use crate::exec::Executor;
use crate::settings::{Sense, WeaponDef};
use crate::spatial::{Cone, Index, Search, Seeker, Tree, key, row_of};
use crate::teams::{Attitude, Team};

/// Rows, and spotters that were put off, in one piece of parallel work.
const CHUNK: usize = 2048;
const SPOTTER_CHUNK: usize = 256;
/// Seconds between an agent's searches.
const INTERVAL: f32 = 0.4;
/// Any search may try so many agents. Those beyond count as waste.
const USUAL_TRIES: usize = 32;
/// Fewer spotters of one team and kind than this do not repay a shortlist.
const FEWEST_FOR_SHORTLIST: usize = 8;

/// The nearest agent that `is_wanted`.
struct Nearest<F> {
    is_wanted: F,
    bound: u64,
    found: Option<usize>,
    tries: usize,
}

impl<F: Fn(usize) -> bool> Nearest<F> {
    fn consider(&mut self, key: u64) {
        if key <= self.bound && (self.is_wanted)(row_of(key)) {
            self.bound = key;
            self.found = Some(row_of(key));
        }
    }
}

impl<S: Simd, F: Fn(usize) -> bool> Seeker<S> for Nearest<F> {
    fn bound(&self) -> u64 {
        self.bound
    }

    fn offer(&mut self, _simd: S, key: u64, _offset: Vec2) {
        self.tries += 1;
        self.consider(key);
    }
}

/// The searches of one tick.
struct Spotting<'a, F> {
    combat: &'a Combat,
    field: Battlefield<'a>,
    level: Level,
    is_seen_by: F,
    waste: AtomicUsize,
}

impl<F: Fn(Team, usize) -> bool + Sync> Spotting<'_, F> {
    /// Fills in `spotted`, by row, until that has wasted too much. Gives the rows of the spotters that it put off.
    fn search_all(&self, tree: &Tree, spotted: &mut [AgentId], exec: &Executor) -> Vec<usize> {
        let (agents, put_off) = (self.field.agents, Mutex::new(Vec::new()));
        let is_spotter = |row: usize| agents.body(row).is_living() && agents.profile(row).def.uses_spotters;
        exec.parallel_for(spotted.chunks_mut(CHUNK).enumerate(), |(chunk, spotted)| {
            for (row, spotted) in (chunk * CHUNK..).zip(spotted).filter(|&(row, _)| is_spotter(row)) {
                if self.waste.load(Relaxed) > agents.count() {
                    put_off.lock().unwrap_or_else(PoisonError::into_inner).push(row);
                } else {
                    *spotted = self.search(tree, row);
                }
            }
        });
        put_off.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Catches up with the spotters in `rows`, who were put off.
    fn search_shortlists(&self, mut rows: Vec<usize>, everybody: &Tree, spotted: &mut [AgentId], exec: &Executor) {
        let (agents, mut shortlist) = (self.field.agents, Tree::default());
        let kind = |row: usize| (agents.body(row).team.0, agents.body(row).profile);
        rows.sort_unstable_by_key(|&row| (kind(row), row));
        for alike in rows.chunk_by(|&a, &b| kind(a) == kind(b)) {
            let mut tree = everybody;
            if alike.len() >= FEWEST_FOR_SHORTLIST {
                shortlist.refit(agents, |other| self.suits_kind(alike[0], other), exec);
                tree = &shortlist;
            }
            let mut found = vec![AgentId::NULL; alike.len()];
            exec.parallel_for(alike.chunks(SPOTTER_CHUNK).zip(found.chunks_mut(SPOTTER_CHUNK)), |(rows, found)| {
                rows.iter().zip(found).for_each(|(&row, found)| *found = self.search(tree, row));
            });
            alike.iter().zip(found).for_each(|(&row, found)| spotted[row] = found);
        }
    }

    /// What a target must be for all spotters with the team and the settings of the one in `row`.
    fn suits_kind(&self, row: usize, other: usize) -> bool {
        let agents = self.field.agents;
        agents.body(other).is_living()
            && agents.profile(other).def.sources.contains(Sense::SIGHT)
            && !agents.profile(other).is_wall()
            && !agents.profile(row).def.targeting.ignores(&agents.profile(other).def.targeting)
            && may_ever_engage(agents, row, other)
            && (self.is_seen_by)(agents.body(row).team, other)
    }

    /// The nearest hostile in `tree` that the agent in `row` would take and has in range, or null.
    fn search(&self, tree: &Tree, row: usize) -> AgentId {
        let Battlefield { agents, attitudes, terrain, .. } = self.field;
        let (body, profile) = (agents.body(row), agents.profile(row));
        let is_wanted = |other: usize| {
            other != row
                && attitudes.of_agent(body.party(), agents.body(other).party()) == Attitude::Hostile
                && self.suits_kind(row, other)
                && can_engage(agents, row, other)
                && agents.gap(row, other).width <= chase_range(agents, row, other)
                && !self.combat.spares(agents, row, other)
        };
        let range = profile.def.weapons.iter().map(WeaponDef::reach).fold(profile.def.chase.range, max);
        let reach = range + profile.outer_radius() + agents.profiles().largest_unit_radius() + 1.0;
        let teams = tree.mask(|team| attitudes.may_have_enemy_in(body.party(), team));
        let search = Search { eye: body.position, cone: Cone::all_round(), teams };
        let mut nearest = Nearest { is_wanted, bound: key(reach * reach, u32::MAX), found: None, tries: 0 };
        tree.charge(1);
        dispatch!(self.level, simd => search.run(simd, tree, &mut nearest));
        agents.each_building_near(terrain, body.position, reach, |building| {
            let distance = max(agents.gap_from(body.position, building).width, 0.0);
            nearest.consider(key(distance * distance, building as u32));
        });
        if nearest.tries > USUAL_TRIES {
            self.waste.fetch_add(nearest.tries - USUAL_TRIES, Relaxed);
        }
        nearest.found.map_or(AgentId::NULL, |other| agents.id(other))
    }
}

impl Combat {
    /// Whom the agent's team last showed it, or null.
    #[inline]
    pub fn spotted(&self, row: usize) -> AgentId {
        self.spotted[row]
    }

    /// Lets those who use spotters search. All do so on the same tick, so that no side opens fire first by its rows.
    pub fn spot(
        &mut self,
        field: Battlefield,
        index: &mut Index,
        level: Level,
        is_seen_by: impl Fn(Team, usize) -> bool + Sync,
        exec: &Executor,
    ) {
        let Battlefield { agents, clock, .. } = field;
        if self.spotted.is_empty() || !clock.tick.is_multiple_of(clock.ticks(INTERVAL)) {
            return;
        }
        let tree = index.current(agents, exec);
        let mut spotted = std::mem::take(&mut self.spotted);
        let spotting = Spotting { combat: self, field, level, is_seen_by, waste: AtomicUsize::new(0) };
        let put_off = spotting.search_all(tree, spotted.records_mut(), exec);
        spotting.search_shortlists(put_off, tree, spotted.records_mut(), exec);
        self.spotted = spotted;
    }
}
