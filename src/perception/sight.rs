//! One listener's look around by itself, whatever its settings and the walls about it.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use glam::Vec2;

use super::Environment;
use super::gaze::Gaze;
use super::memory::{Found, Memory, current};
use super::nearest::Nearest;
use super::shadows::Shadows;
use crate::agents::Body;
use crate::base::limits::MAX_SEEN;
use crate::settings::Sense;
use crate::spatial::{NOBODY, Seeker, Tree, key, row_of};
use crate::teams::{AttitudeSet, Team};

const MOST: usize = MAX_SEEN as usize;
/// Among so many blocked lines, at least one is searched for a wall.
const MOST_MISSES: u32 = 32;

/// The scratch space of the looks of one step.
pub struct Eye<'a> {
    pub env: &'a Environment<'a>,
    pub tree: &'a Tree,
    pub level: Level,
    /// Whether a search for some teams finds no other.
    pub tells_teams_apart: bool,
    nearest: Nearest,
    shadows: Shadows,
    /// The rows that were seen at the last check. They are judged apart from the search, on kinder terms.
    known: [[u32; 8]; MOST / 8],
    known_count: usize,
    pub found: [Found; MOST],
    /// The last listener's team and filter, and the mask for those.
    last_mask: Option<((Team, AttitudeSet), u32)>,
}

struct Look<'a, 'b> {
    eye: &'a mut Eye<'b>,
    gaze: &'a Gaze<'a>,
    /// The key of the farthest agent that it could notice.
    horizon: u64,
    /// Whether it has attitudes of its own.
    is_personal: bool,
    /// Whether each newcomer's line of sight is tested as it is offered.
    is_careful: bool,
    /// The lines that were blocked since it last found a wall, on a map with heights.
    misses: u32,
}

impl<'a> Eye<'a> {
    pub fn new(env: &'a Environment<'a>, tree: &'a Tree, level: Level) -> Self {
        let (nearest, shadows, known) = Default::default();
        let found = [Found::default(); MOST];
        Self {
            env,
            tree,
            level,
            tells_teams_apart: tree.tells_teams_apart(),
            nearest,
            shadows,
            known,
            known_count: 0,
            found,
            last_mask: None,
        }
    }

    #[inline(always)]
    pub fn gaze(&mut self, row: usize) -> Gaze<'a> {
        let agents = self.env.agents;
        Gaze::new(self.env, row, self.mask(agents.body(row), agents.profile(row).def.sight.detect))
    }

    /// Whom a listener sees now, nearest first. It `is_careful` if a wall is known to hide somebody near.
    #[inline(never)]
    pub fn look(&mut self, gaze: &Gaze, memories: &[Memory], is_careful: bool) -> &[Found] {
        let (level, is_personal) = (self.level, self.env.attitudes.personal.concerns(gaze.body.id));
        let horizon = key(gaze.def.radius * gaze.def.radius, u32::MAX);
        let mut look = Look { eye: self, gaze, horizon, is_personal, is_careful, misses: 0 };
        let assumed = dispatch!(level, simd => look.choose(simd, memories));
        gaze.report(self.nearest.rows(), memories, assumed, &mut self.found)
    }

    /// The mask that finds the teams which an agent detects.
    #[inline]
    fn mask(&mut self, body: &Body, detect: AttitudeSet) -> u32 {
        let (attitudes, terms) = (self.env.attitudes, (body.team, detect));
        let work_out = || self.tree.mask(|team| detect.contains(attitudes.toward_team(body.party(), team)));
        match self.last_mask {
            _ if attitudes.personal.concerns(body.id) => work_out(),
            Some((last, mask)) if last == terms => mask,
            _ => self.last_mask.insert((terms, work_out())).1,
        }
    }

    #[inline(always)]
    fn knows<S: Simd>(&self, simd: S, row: usize) -> bool {
        let mut matches = u32x8::simd_from(simd, self.known[0]).simd_eq(row as u32);
        if self.known_count > 8 {
            for &known in &self.known[1..self.known_count.div_ceil(8)] {
                matches |= u32x8::simd_from(simd, known).simd_eq(row as u32);
            }
        }
        matches.any_true()
    }

    #[inline(always)]
    fn learn(&mut self, row: usize) {
        if self.known_count.is_multiple_of(8) {
            self.known[self.known_count / 8] = [u32::MAX; 8];
        }
        self.known.as_flattened_mut()[self.known_count] = row as u32;
        self.known_count += 1;
    }
}

impl Look<'_, '_> {
    /// Fills the eye's `nearest`. Returns a bit for each current memory that lasts only by automatic success.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, memories: &[Memory]) -> u64 {
        let gaze = self.gaze;
        self.eye.nearest.restart(gaze.def.max_seen as usize);
        self.eye.shadows.clear();
        let assumed = self.recall(simd, memories);
        let recalled = (gaze.has_walls && !self.is_careful).then(|| self.eye.nearest.clone());
        // Lines of sight are dear and mostly clear, so at first only those of the finalists are tested.
        loop {
            if self.is_personal {
                self.try_grudges(simd);
            }
            gaze.search.run(simd, self.eye.tree, self);
            match &recalled {
                Some(recalled) if !self.is_careful && !self.has_lines_to_newcomers() => {
                    (self.eye.nearest, self.is_careful) = (recalled.clone(), true);
                }
                _ => return assumed,
            }
        }
    }

    /// Judges those seen at the last check.
    #[inline(always)]
    fn recall<S: Simd>(&mut self, simd: S, memories: &[Memory]) -> u64 {
        let mut assumed = 0;
        self.eye.known[0] = [u32::MAX; 8];
        self.eye.known_count = 0;
        for (place, memory) in current(memories, Sense::SIGHT).enumerate() {
            let Some(recollection) = self.gaze.recall(memory) else { continue };
            self.eye.learn(recollection.row);
            self.eye.nearest.insert(simd, recollection.key);
            assumed |= u64::from(recollection.is_assumed) << place;
        }
        assumed
    }

    /// The tree knows only teams, so the objects of grudges are tried one by one.
    #[inline(always)]
    fn try_grudges<S: Simd>(&mut self, simd: S) {
        let Gaze { env, search, .. } = self.gaze;
        for other in env.attitudes.personal.grudges_of(self.gaze.body.id).filter_map(|other| env.agents.row(other)) {
            let offset = env.agents.body(other).position - search.eye;
            let key = key(offset.length_squared(), other as u32);
            let is_in_view = key <= self.horizon && search.cone.contains(offset, offset.length_squared());
            if is_in_view
                && !env.agents.profile(other).is_building()
                && env.admits(self.gaze.row, other, Sense::SIGHT, self.gaze.def.detect)
            {
                self.consider(simd, key, offset);
            }
        }
    }

    #[inline(always)]
    fn consider<S: Simd>(&mut self, simd: S, key: u64, offset: Vec2) {
        let is_known = self.eye.knows(simd, row_of(key));
        if !self.is_careful || (!is_known && key < self.eye.nearest.bound() && !self.is_hidden(row_of(key), offset)) {
            self.eye.nearest.insert(simd, select_unpredictable(is_known, NOBODY, key));
        }
    }

    fn has_lines_to_newcomers(&self) -> bool {
        let known = &self.eye.known.as_flattened()[..self.eye.known_count];
        let is_seen = |other| {
            known.contains(&(other as u32))
                || self.gaze.env.agents.has_clear_shot(self.gaze.env.terrain, self.gaze.row, other)
        };
        self.eye.nearest.rows().all(is_seen)
    }

    /// Whether a wall hides `other`. It learns from each wall that it meets.
    fn is_hidden(&mut self, other: usize, offset: Vec2) -> bool {
        let (agents, terrain, shadows) = (self.gaze.env.agents, self.gaze.env.terrain, &mut self.eye.shadows);
        let lacks_line = || !agents.has_clear_shot(terrain, self.gaze.row, other);
        // A building looks out from its whole outline, so no shadow holds for it.
        if agents.profile(other).def.flying || agents.profile(self.gaze.row).is_building() {
            return lacks_line();
        }
        if shadows.cover(offset, offset) {
            return true;
        }
        if self.gaze.is_surely_clear(offset) {
            return false;
        }
        let [from, to] = [self.gaze.row, other].map(|row| agents.body(row).position);
        if !terrain.has_heights() {
            return terrain.is_screened(from, to, |right, left| shadows.add(right, left));
        }
        // The ground casts no shadows, so where that is what hides, it looks for a wall ever more seldom.
        let is_hidden = lacks_line();
        self.misses += u32::from(is_hidden);
        if is_hidden && (self.misses.is_power_of_two() || self.misses.is_multiple_of(MOST_MISSES)) {
            terrain.is_screened(from, to, |right, left| {
                shadows.add(right, left);
                self.misses = 0;
            });
        }
        is_hidden
    }
}

impl<S: Simd> Seeker<S> for Look<'_, '_> {
    #[inline(always)]
    fn bound(&self) -> u64 {
        self.horizon.min(self.eye.nearest.bound())
    }

    #[inline(always)]
    fn rules_out(&self, low: Vec2, high: Vec2) -> bool {
        self.is_careful && self.eye.shadows.cover(low, high)
    }

    #[inline(always)]
    fn offer(&mut self, simd: S, key: u64, offset: Vec2) {
        let is_detected = || {
            let (attitudes, other) = (self.gaze.env.attitudes, self.gaze.env.agents.body(row_of(key)));
            attitudes.personal.grudge(self.gaze.body.id, other.id).is_none()
                && self.gaze.def.detect.contains(attitudes.toward_team(self.gaze.body.party(), other.team))
        };
        if row_of(key) != self.gaze.row && ((self.eye.tells_teams_apart && !self.is_personal) || is_detected()) {
            self.consider(simd, key, offset);
        }
    }
}
