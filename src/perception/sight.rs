//! One listener's look around, whatever its settings and the walls about it.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use glam::Vec2;

use super::Scene;
use super::memory::{Found, Memory, current};
use super::nearest::{NOBODY, Nearest, key, loyal_key, slot_of};
use super::probe::{Probe, Seeker};
use super::tree::Tree;
use super::view::{Cone, Shadows};
use crate::agents::{Motion, flag};
use crate::base::limits::MAX_SEEN;
use crate::base::math::max;
use crate::exec::prefetch;
use crate::settings::{Sense, SightDef};
use crate::teams::{AttitudeSet, Team};

const MOST: usize = MAX_SEEN as usize;

/// The scratch space of the looks of one step.
pub struct Eye<'a> {
    pub scene: &'a Scene<'a>,
    pub tree: &'a Tree,
    pub level: Level,
    /// The leaves of the tree that looks have opened.
    pub opened: usize,
    nearest: Nearest,
    shadows: Shadows,
    /// The slots that were seen at the last check. They are judged apart from the search, on kinder terms.
    known: [[u32; 8]; MOST / 8],
    known_count: usize,
    found: [Found; MOST],
    /// The last listener's team and filter, and the mask for those.
    last_mask: Option<((Team, AttitudeSet), u32)>,
}

struct Look<'a, 'b> {
    eye: &'a mut Eye<'b>,
    scene: &'a Scene<'a>,
    slot: usize,
    motion: &'a Motion,
    def: &'a SightDef,
    /// The key of the farthest agent that it could notice.
    horizon: u64,
    has_walls: bool,
    /// Whether each newcomer's line of sight is tested as it is offered.
    is_careful: bool,
}

impl<'a> Eye<'a> {
    pub fn new(scene: &'a Scene<'a>, tree: &'a Tree, level: Level) -> Self {
        let (nearest, shadows, known) = Default::default();
        let found = [Found::default(); MOST];
        Self { scene, tree, level, opened: 0, nearest, shadows, known, known_count: 0, found, last_mask: None }
    }

    /// Whom the agent in `slot` sees now, nearest first. It is quicker if told that a wall hides somebody near.
    pub fn look(&mut self, slot: usize, memories: &[Memory], is_screened: bool) -> &[Found] {
        let (scene, level) = (self.scene, self.level);
        let (motion, profile) = (&scene.agents.motions[slot], scene.agents.profile(slot));
        let def = &profile.def.sight;
        current(memories, Sense::SIGHT).for_each(|memory| prefetch(&scene.agents.motions, memory.other.slot()));
        let teams = self.mask(motion, slot, def.detect);
        let probe = Probe { eye: motion.position, cone: Cone::new(motion.facing, profile.view, def.radius), teams };
        let has_walls = def.line_of_sight && !profile.def.flying && !scene.terrain.is_open();
        let horizon = key(def.radius * def.radius, u32::MAX);
        let mut look = Look { eye: self, scene, slot, motion, def, horizon, has_walls, is_careful: is_screened };
        let assumed = dispatch!(level, simd => look.choose(simd, &probe, memories));

        let mut count = 0;
        for (found, other) in self.found.iter_mut().zip(self.nearest.slots()) {
            *found = Found::of(scene.agents, other);
            count += 1;
        }
        if assumed != 0 {
            // An agent that is only assumed to be there keeps its last seen position, or it could never get away.
            for (_, memory) in current(memories, Sense::SIGHT).enumerate().filter(|(at, _)| assumed >> at & 1 != 0) {
                let own = self.found[..count].iter_mut().filter(|found| found.other == memory.other);
                own.for_each(|found| found.position = memory.position);
            }
        }
        &self.found[..count]
    }

    /// The mask that finds the teams which the agent in `slot` detects.
    #[inline]
    pub fn mask(&mut self, motion: &Motion, slot: usize, detect: AttitudeSet) -> u32 {
        let (attitudes, terms) = (self.scene.attitudes, (motion.team, detect));
        let work_out = || self.tree.mask(|team| detect.contains(attitudes.toward_team(motion, slot, team)));
        match self.last_mask {
            _ if motion.has(flag::PERSONAL) => work_out(),
            Some((last, mask)) if last == terms => mask,
            _ => self.last_mask.insert((terms, work_out())).1,
        }
    }

    #[inline(always)]
    fn knows<S: Simd>(&self, simd: S, slot: usize) -> bool {
        let mut matches = u32x8::simd_from(simd, self.known[0]).simd_eq(slot as u32);
        if self.known_count > 8 {
            for &known in &self.known[1..self.known_count.div_ceil(8)] {
                matches |= u32x8::simd_from(simd, known).simd_eq(slot as u32);
            }
        }
        matches.any_true()
    }

    #[inline(always)]
    fn learn(&mut self, slot: usize) {
        let (row, lane) = (self.known_count / 8, self.known_count % 8);
        if lane == 0 {
            self.known[row] = [u32::MAX; 8];
        }
        (self.known[row][lane], self.known_count) = (slot as u32, self.known_count + 1);
    }
}

impl Look<'_, '_> {
    /// Fills the eye's `nearest`. Returns a bit for each current memory that lasts only by automatic success.
    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, probe: &Probe, memories: &[Memory]) -> u64 {
        self.eye.nearest.restart(self.def.max_seen as usize);
        self.eye.shadows.clear();
        let assumed = self.recall(simd, probe, memories);
        let recalled = (self.has_walls && !self.is_careful).then(|| self.eye.nearest.clone());
        // Lines of sight are dear and mostly clear, so at first only those of the finalists are tested.
        loop {
            if self.motion.has(flag::PERSONAL) {
                self.try_grudges(simd, probe);
            }
            let opened = probe.search(simd, self.eye.tree, &self.scene.agents.motions, self);
            self.eye.opened += opened;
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
    fn recall<S: Simd>(&mut self, simd: S, probe: &Probe, memories: &[Memory]) -> u64 {
        let (scene, def, mut assumed) = (self.scene, self.def, 0);
        let (lose_radius, auto_range) = (max(def.lose_radius, def.radius), def.auto_success_range);
        (self.eye.known[0], self.eye.known_count) = ([u32::MAX; 8], 0);
        for (place, memory) in current(memories, Sense::SIGHT).enumerate() {
            let Some(other) = scene.agents.slot(memory.other) else { continue };
            self.eye.learn(other);
            if !scene.admits(self.slot, other, Sense::SIGHT, def.detect) {
                continue;
            }
            let position = scene.agents.motions[other].position;
            let (offset, strayed) = (position - probe.eye, position - memory.position.truncate());
            let square = offset.length_squared();
            let mut is_seen = (square <= lose_radius * lose_radius) & probe.cone.contains(offset, square);
            if self.has_walls && is_seen {
                is_seen = scene.has_clear_line(self.slot, other);
            }
            if auto_range > 0.0 && !is_seen && strayed.length_squared() <= auto_range * auto_range {
                (is_seen, assumed) = (true, assumed | 1 << place);
            }
            self.eye.nearest.insert(simd, select_unpredictable(is_seen, loyal_key(square, other), NOBODY));
        }
        assumed
    }

    /// The tree knows only teams, so the objects of grudges are tried one by one.
    #[inline(always)]
    fn try_grudges<S: Simd>(&mut self, simd: S, probe: &Probe) {
        let scene = self.scene;
        for other in scene.attitudes.personal.grudges_of(self.slot) {
            let offset = scene.agents.motions[other].position - probe.eye;
            let key = key(offset.length_squared(), other as u32);
            let is_in_view = key <= self.horizon && probe.cone.contains(offset, offset.length_squared());
            if is_in_view && scene.admits(self.slot, other, Sense::SIGHT, self.def.detect) {
                self.consider(simd, key, offset);
            }
        }
    }

    #[inline(always)]
    fn consider<S: Simd>(&mut self, simd: S, key: u64, offset: Vec2) {
        let is_known = self.eye.knows(simd, slot_of(key));
        if !self.is_careful || (!is_known && key < self.eye.nearest.bound() && !self.is_hidden(slot_of(key), offset)) {
            self.eye.nearest.insert(simd, select_unpredictable(is_known, NOBODY, key));
        }
    }

    fn has_lines_to_newcomers(&self) -> bool {
        let known = &self.eye.known.as_flattened()[..self.eye.known_count];
        let is_seen = |other| known.contains(&(other as u32)) || self.scene.has_clear_line(self.slot, other);
        self.eye.nearest.slots().all(is_seen)
    }

    /// Whether a wall hides `other`. It learns from each wall that it meets.
    fn is_hidden(&mut self, other: usize, offset: Vec2) -> bool {
        let (agents, shadows) = (self.scene.agents, &mut self.eye.shadows);
        let [from, to] = [self.slot, other].map(|slot| agents.motions[slot].position);
        !agents.profile(other).def.flying
            && (shadows.cover(offset, offset)
                || self.scene.terrain.is_screened(from, to, |right, left| shadows.add(right, left)))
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
    fn offer(&mut self, simd: S, key: u64, offset: Vec2, team: Team) {
        let (motion, attitudes, other) = (self.motion, self.scene.attitudes, slot_of(key));
        let has_grudge = motion.has(flag::PERSONAL) && attitudes.personal.grudge(self.slot, other).is_some();
        if other != self.slot && !has_grudge && self.def.detect.contains(attitudes.toward_team(motion, self.slot, team))
        {
            self.consider(simd, key, offset);
        }
    }
}
