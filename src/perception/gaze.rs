//! The terms on which one listener sees.

use glam::Vec2;

use super::Environment;
use super::buildings::add_buildings;
use super::memory::{Found, Memory, current};
use super::nearest::loyal_key;
use crate::agents::Body;
use crate::base::math::max;
use crate::settings::{Sense, SightDef};
use crate::spatial::{Cone, NOBODY, Search, Shadow};
use crate::terrain::lookout::Lookout;

#[derive(Clone, Copy)]
pub struct Gaze<'a> {
    pub env: &'a Environment<'a>,
    pub row: usize,
    pub body: &'a Body,
    pub def: &'a SightDef,
    pub search: Search,
    pub has_walls: bool,
    lookout: Lookout,
}

/// What has become of somebody who was seen at the last check.
pub struct Recollection {
    pub row: usize,
    /// `NOBODY` if he is out of sight now.
    pub key: u64,
    /// He is seen only by automatic success.
    pub is_assumed: bool,
}

impl<'a> Gaze<'a> {
    /// `teams` is the tree's mask for those that the agent in `row` detects.
    #[inline(always)]
    pub fn new(env: &'a Environment<'a>, row: usize, teams: u32) -> Self {
        let (body, profile) = (env.agents.body(row), env.agents.profile(row));
        let def = &profile.def.sight;
        let search = Search { eye: body.position, cone: Cone::new(body.facing, profile.view, def.radius), teams };
        let has_walls = def.line_of_sight && !profile.def.flying && !env.terrain.is_open();
        let lookout = match has_walls {
            false => Lookout::OPEN,
            // It looks out from its whole outline, so nothing that is known of its position holds.
            true if profile.is_building() => Lookout::UNSURE,
            true => env.terrain.lookout(body.position, profile.def.hills_hide),
        };
        Self { env, row, body, def, search, has_walls, lookout }
    }

    /// That of the nearest obstacle.
    #[inline(always)]
    pub fn shadow(&self) -> Shadow {
        let screen = self.env.terrain.screen_of(&self.lookout, self.search.eye);
        screen.and_then(|(right, left)| Shadow::behind(right, left)).unwrap_or_default()
    }

    /// Whether it has a line of sight to the agent in `other`, which is at `offset`.
    #[inline(always)]
    pub fn has_line_to(&self, other: usize, offset: Vec2) -> bool {
        self.is_surely_clear(offset) || self.has_clear_shot(other)
    }

    #[inline(always)]
    pub fn is_surely_clear(&self, offset: Vec2) -> bool {
        self.lookout.is_surely_clear(offset)
    }

    #[inline(never)]
    fn has_clear_shot(&self, other: usize) -> bool {
        self.env.agents.has_clear_shot(self.env.terrain, self.row, other)
    }

    /// Judges the source of a current memory, on kinder terms than a newcomer. None if he is gone.
    #[inline(always)]
    pub fn recall(&self, memory: &Memory) -> Option<Recollection> {
        let (env, def) = (self.env, self.def);
        let row = env.agents.row(memory.other)?;
        if !env.admits(self.row, row, Sense::SIGHT, def.detect) || env.agents.profile(row).is_building() {
            return Some(Recollection { row, key: NOBODY, is_assumed: false });
        }
        let (lose_radius, auto_range) = (max(def.lose_radius, def.radius), def.auto_success_range);
        let position = env.agents.body(row).position;
        let offset = position - self.search.eye;
        let square = offset.length_squared();
        let is_in_view = (square <= lose_radius * lose_radius)
            & self.search.cone.contains(offset, square)
            & (!self.has_walls || self.has_line_to(row, offset));
        let has_stayed = || position.distance_squared(memory.position.truncate()) <= auto_range * auto_range;
        let is_assumed = auto_range > 0.0 && !is_in_view && has_stayed();
        let key = std::hint::select_unpredictable(is_in_view | is_assumed, loyal_key(square, row), NOBODY);
        Some(Recollection { row, key, is_assumed })
    }

    /// Fills `found` with the agents in `seen`, and with the buildings in view. `assumed` has a bit for each current
    /// memory that lasts only by automatic success.
    #[inline(always)]
    pub fn report<'b>(
        &self,
        seen: impl Iterator<Item = usize>,
        memories: &[Memory],
        assumed: u64,
        found: &'b mut [Found],
    ) -> &'b [Found] {
        let mut count = 0;
        for (found, other) in found.iter_mut().zip(seen) {
            *found = Found::of(self.env.agents, other);
            count += 1;
        }
        if assumed != 0 {
            // An agent that is only assumed to be there keeps its last seen position, or it could never get away.
            for (_, memory) in current(memories, Sense::SIGHT).enumerate().filter(|(at, _)| assumed >> at & 1 != 0) {
                let own = found[..count].iter_mut().filter(|found| found.other == memory.other);
                own.for_each(|found| found.position = memory.position);
            }
        }
        if !self.env.terrain.buildings.is_empty() {
            count = add_buildings(self.env, self.row, memories, found, count);
        }
        &found[..count]
    }
}
