//! Targets that an agent learns of from its team's vision.

use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

use super::reach::{can_engage, chase_range};
use super::{Battlefield, Combat};
use crate::base::id::AgentId;
use crate::base::math::max;
use crate::exec::Executor;
use crate::settings::WeaponDef;
use crate::spatial::{Cone, Index, Search, Seeker, Tree, key, row_of};
use crate::teams::{Attitude, Team};

/// Rows in one piece of parallel work.
const CHUNK: usize = 2048;
/// Seconds between an agent's searches.
const INTERVAL: f32 = 0.4;

/// The nearest agent that `is_wanted`.
struct Nearest<F> {
    is_wanted: F,
    bound: u64,
    found: Option<usize>,
}

impl<S: Simd, F: Fn(usize) -> bool> Seeker<S> for Nearest<F> {
    fn bound(&self) -> u64 {
        self.bound
    }

    fn offer(&mut self, _simd: S, key: u64, _offset: Vec2) {
        if key <= self.bound && (self.is_wanted)(row_of(key)) {
            self.bound = key;
            self.found = Some(row_of(key));
        }
    }
}

/// The nearest hostile in the range of the agent in `row` that `is_allowed`, or null.
fn search(field: Battlefield, tree: &Tree, level: Level, row: usize, is_allowed: impl Fn(usize) -> bool) -> AgentId {
    let Battlefield { agents, attitudes, .. } = field;
    let (body, profile) = (agents.body(row), agents.profile(row));
    let is_wanted = |other: usize| {
        other != row
            && attitudes.of_agent(body.party(), agents.body(other).party()) == Attitude::Hostile
            && agents.body(other).is_living()
            && !agents.profile(other).is_wall()
            && !profile.def.targeting.ignores(&agents.profile(other).def.targeting)
            && can_engage(agents, row, other)
            && agents.gap(row, other).width <= chase_range(agents, row, other)
            && is_allowed(other)
    };
    let range = profile.def.weapons.iter().map(WeaponDef::reach).fold(profile.def.chase.range, max);
    let reach = range + profile.outer_radius() + agents.profiles().largest_radius() + 1.0;
    let is_personal = attitudes.personal.concerns(body.id);
    let teams = tree.mask(|team| is_personal || attitudes.between(body.team, team) == Attitude::Hostile);
    let search = Search { eye: body.position, cone: Cone::all_round(), teams };
    let mut nearest = Nearest { is_wanted, bound: key(reach * reach, u32::MAX), found: None };
    tree.charge(1);
    dispatch!(level, simd => search.run(simd, tree, &mut nearest));
    nearest.found.map_or(AgentId::NULL, |other| agents.id(other))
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
        exec.parallel_for(spotted.records_mut().chunks_mut(CHUNK).enumerate(), |(chunk, spotted)| {
            for (row, spotted) in (chunk * CHUNK..).zip(spotted) {
                let body = agents.body(row);
                if body.is_living() && agents.profile(row).def.uses_spotters {
                    *spotted = search(field, tree, level, row, |other| {
                        !self.spares(agents, row, other) && is_seen_by(body.team, other)
                    });
                }
            }
        });
        self.spotted = spotted;
    }
}
