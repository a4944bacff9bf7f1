//! A tree of boxes over the agents. Each box knows which teams it holds, so an army of friends is passed over in one test.
//!
//! Agents keep their leaves as they move, and the boxes are refitted. That makes the boxes looser and searches slower,
//! so the leaves are sorted anew once that has cost as much as a sort.

use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};
use glam::Vec2;

use super::boxes::{Bounds, FAN, LEAF, Leaf, Node, entry, mask};
use crate::agents::{Activity, Agents, Badge};
use crate::base::math::{has_bit, max, min, set_bits};
use crate::base::memory::held;
use crate::base::short_list::ShortList;
use crate::exec::{Executor, prefetch, prefetch_lines, staggered, warm};
use crate::settings::Sense;
use crate::teams::Team;

/// A search through boxes of twice the area wastes as much as sorting this many agents.
const LOOSE_WASTE: f32 = 2.0;
/// Boxes that have grown by this many times their area are not searched even once.
const MOST_LOOSENESS: f32 = 30.0;
/// Nodes of the lowest level in one piece of parallel work.
const CHUNK: usize = 32;
/// The bodies of a leaf are fetched this many leaves ahead.
const AHEAD: usize = 3;

#[derive(Default)]
pub struct Tree {
    /// They hold every row, empty or not, so that agents come and go without a sort.
    pub(super) leaves: Vec<Leaf>,
    /// From the parents of the leaves up to a single root.
    pub(super) levels: Vec<Vec<Node>>,
    /// By row.
    pub(super) leaf_of: Vec<u32>,
    /// The teams at the last sort, and the number of every team's bit.
    pub(super) teams: Vec<Team>,
    pub(super) team_bits: Vec<u32>,
    /// Scratch space for a sort.
    pub(super) order: Vec<u64>,
    /// The size of each leaf when it was sorted.
    tight_sizes: Vec<f32>,
    /// The sum of every leaf's [growth](Self::growth).
    total_growth: f32,
    /// The searches since the last change, and what loose boxes have cost since the last sort.
    searches: AtomicUsize,
    waste: f32,
}

impl Leaf {
    /// Copies where its agents are now. Gives their box.
    #[inline(always)]
    fn fit(&mut self, agents: &Agents, team_bits: &[u32], is_wanted: impl Fn(usize) -> bool) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        for lane in 0..LEAF {
            let row = self.row(lane);
            self.entries[lane] = row | entry::ABSENT;
            let body = agents.bodies().get(row as usize);
            let Some(body) = body.filter(|body| body.exists() && is_wanted(row as usize)) else { continue };
            let profile = &agents.profiles()[body.profile];
            let is_visible = (body.activity != Activity::Dying)
                & profile.def.sources.contains(Sense::SIGHT)
                & !profile.is_building();
            let bit = if is_visible { team_bits[usize::from(body.team.0)] } else { mask::UNSEEN.ilog2() };
            self.entries[lane] = row | (u32::from(profile.def.flying) * entry::FLIES) | bit << entry::BIT_SHIFT;
            self.badges[lane] = Badge::of(body);
            self.x[lane] = body.position.x;
            self.y[lane] = body.position.y;
            let mask = (1 << bit) | (u32::from(profile.def.flying) * mask::FLYERS);
            bounds = bounds.join(Bounds { low: body.position, high: body.position, mask, first: row });
        }
        bounds
    }

    /// The least and the greatest corner of the box round its agents.
    #[inline(always)]
    fn corners(&self) -> (Vec2, Vec2) {
        dispatch!(Level::baseline(), simd => {
            let is_there = u32x16::simd_from(simd, self.entries).simd_lt(entry::ABSENT);
            let (x, y) = (f32x16::simd_from(simd, self.x), f32x16::simd_from(simd, self.y));
            let (most, least) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
            let low = Vec2::new(is_there.select(x, most).reduce_min(), is_there.select(y, most).reduce_min());
            (low, Vec2::new(is_there.select(x, least).reduce_max(), is_there.select(y, least).reduce_max()))
        })
    }
}

/// Copies the positions of those who have `moved` into some `leaves`, and fits the `nodes` above them.
fn follow_moves(nodes: &mut [Node], leaves: &mut [Leaf], agents: &Agents, moved: &[u64]) {
    let mut list = ShortList::<{ CHUNK * FAN * LEAF }>::new();
    warm(leaves);
    for (index, leaf) in leaves.iter().enumerate() {
        (0..LEAF).for_each(|lane| list.push_if((index * LEAF + lane) as u32, has_bit(moved, leaf.row(lane) as usize)));
    }
    let places = list.as_slice();
    for [later, place] in staggered(places, AHEAD * LEAF) {
        let leaf_and_lane = |place: &u32| (*place as usize / LEAF, *place as usize % LEAF);
        if let Some((leaf, lane)) = later.map(leaf_and_lane) {
            prefetch(agents.bodies(), leaves[leaf].row(lane) as usize);
        }
        if let Some((leaf, lane)) = place.map(leaf_and_lane) {
            let leaf = &mut leaves[leaf];
            [leaf.x[lane], leaf.y[lane]] = agents.body(leaf.row(lane) as usize).position.to_array();
        }
    }
    for index in places.chunk_by(|a, b| a / LEAF as u32 == b / LEAF as u32).map(|run| run[0] as usize / LEAF) {
        let (node, (low, high)) = (&mut nodes[index / FAN], leaves[index].corners());
        node.set(index % FAN, Bounds { low, high, ..node.get(index % FAN) });
    }
}

impl Tree {
    /// Sorts and fits the agents whose rows are `is_wanted`.
    pub fn rebuild(&mut self, agents: &Agents, is_wanted: impl Fn(usize) -> bool + Sync, exec: &Executor) {
        self.grow(agents.capacity());
        self.sort(agents.bodies());
        self.fit_all(agents, &is_wanted, exec);
        self.note_tight_sizes();
    }

    /// Brings all leaves up to date, with the agents whose rows are `is_wanted`.
    pub fn refit(&mut self, agents: &Agents, is_wanted: impl Fn(usize) -> bool + Sync, exec: &Executor) {
        if self.needs_sort(agents) {
            return self.rebuild(agents, is_wanted, exec);
        }
        self.fit_all(agents, &is_wanted, exec);
        self.sort_if_too_loose(agents, is_wanted, exec);
    }

    fn sort_if_too_loose(&mut self, agents: &Agents, is_wanted: impl Fn(usize) -> bool + Sync, exec: &Executor) {
        self.total_growth = (0..self.leaves.len()).map(|leaf| self.growth(leaf)).sum();
        if self.total_growth > MOST_LOOSENESS * self.leaves.len() as f32 {
            self.rebuild(agents, is_wanted, exec);
        }
    }

    /// Catches up with a step that has `moved` many, and with any change to some `rows`, in a tree of all agents.
    pub(super) fn follow(&mut self, agents: &Agents, rows: &[u32], moved: &[u64], exec: &Executor) {
        if self.needs_sort(agents) || rows.len() > self.leaves.len() / 2 {
            return self.refit(agents, |_| true, exec);
        }
        self.update(agents, rows, exec);
        let chunks = self.levels[0].chunks_mut(CHUNK).zip(self.leaves.chunks_mut(CHUNK * FAN));
        let light = exec.for_light_work(agents.count());
        light.parallel_for(chunks, |(nodes, leaves)| follow_moves(nodes, leaves, agents, moved));
        self.fit_parents();
        self.sort_if_too_loose(agents, |_| true, exec);
    }

    /// Brings the leaves of some `rows` up to date, in a tree of all agents.
    pub(super) fn update(&mut self, agents: &Agents, rows: &[u32], exec: &Executor) {
        if self.needs_sort(agents) {
            return self.rebuild(agents, |_| true, exec);
        }
        if rows.len() > self.leaves.len() / 2 {
            return self.refit(agents, |_| true, exec);
        }
        for &row in rows {
            let leaf = self.leaf_of[row as usize] as usize;
            let bounds = self.leaves[leaf].fit(agents, &self.team_bits, |_| true);
            self.total_growth -= self.growth(leaf);
            self.levels[0][leaf / FAN].set(leaf % FAN, bounds);
            self.total_growth += self.growth(leaf);
            let mut index = leaf / FAN;
            for level in 1..self.levels.len() {
                self.fit_parent(level, index);
                index /= FAN;
            }
        }
    }

    /// Says that the boxes in some `lanes` of a node will soon be opened.
    #[inline(always)]
    pub(super) fn prefetch_children(&self, level: usize, index: usize, lanes: u64) {
        for child in set_bits(lanes).map(|lane| index * FAN + lane) {
            match level {
                0 => prefetch_lines(&self.leaves, child),
                _ => prefetch_lines(&self.levels[level - 1], child),
            }
        }
    }

    /// Notes that so many searches were made, which is what decides when a sort pays.
    pub fn charge(&self, searches: usize) {
        self.searches.fetch_add(searches, Ordering::Relaxed);
    }

    fn needs_sort(&mut self, agents: &Agents) -> bool {
        if self.leaf_of.len() < agents.bodies().len().max(1) {
            return true;
        }
        let has_strangers = self.root().mask & mask::STRANGERS != 0;
        let looseness = self.total_growth / self.leaves.len() as f32 + f32::from(u8::from(has_strangers));
        self.waste += LOOSE_WASTE * looseness * std::mem::take(self.searches.get_mut()) as f32;
        self.waste > agents.bodies().len() as f32
    }

    fn grow(&mut self, rows: usize) {
        let leaves = rows.div_ceil(LEAF).max(self.leaves.len()).max(1);
        self.leaves.reserve_exact(leaves - self.leaves.len());
        self.leaves.extend((self.leaves.len()..leaves).map(Leaf::unsorted));
        self.leaf_of.resize(leaves * LEAF, 0);
        self.tight_sizes.resize(leaves, 0.0);
        let next_width = |&below: &usize| (below > 1).then(|| below.div_ceil(FAN));
        let widths = std::iter::successors(Some(leaves.div_ceil(FAN)), next_width);
        self.levels.resize_with(widths.clone().count(), Vec::new);
        self.levels.iter_mut().zip(widths).for_each(|(level, width)| level.resize(width, Node::EMPTY));
    }

    fn fit_all(&mut self, agents: &Agents, is_wanted: &(impl Fn(usize) -> bool + Sync), exec: &Executor) {
        let chunks = self.levels[0].chunks_mut(CHUNK).zip(self.leaves.chunks_mut(CHUNK * FAN));
        exec.for_light_work(agents.count()).parallel_for(chunks, |(nodes, leaves)| {
            for index in 0..leaves.len() {
                if let Some(later) = leaves.get(index + AHEAD) {
                    (0..LEAF).for_each(|lane| prefetch(agents.bodies(), later.row(lane) as usize));
                }
                nodes[index / FAN].set(index % FAN, leaves[index].fit(agents, &self.team_bits, is_wanted));
            }
        });
        self.fit_parents();
    }

    fn fit_parents(&mut self) {
        for level in 1..self.levels.len() {
            (0..self.levels[level - 1].len()).for_each(|index| self.fit_parent(level, index));
        }
    }

    /// Fits the box on `level` that stands for the node with this `index` on the level below.
    fn fit_parent(&mut self, level: usize, index: usize) {
        let bounds = self.levels[level - 1][index].whole();
        self.levels[level][index / FAN].set(index % FAN, bounds);
    }

    fn root(&self) -> Bounds {
        self.levels[self.levels.len() - 1][0].whole()
    }

    fn leaf_size(&self, leaf: usize) -> f32 {
        self.levels[0][leaf / FAN].get(leaf % FAN).size()
    }

    /// By what share a leaf's area has grown since the sort. At worst, every search has to open it.
    fn growth(&self, leaf: usize) -> f32 {
        let ratio = self.leaf_size(leaf) / self.tight_sizes[leaf];
        min(max(ratio * ratio - 1.0, 0.0), self.leaves.len() as f32)
    }

    /// A leaf that is empty now is measured against the mean, should it ever be filled.
    fn note_tight_sizes(&mut self) {
        let sizes = || (0..self.leaves.len()).map(|leaf| self.leaf_size(leaf)).filter(|&size| size > 0.0);
        let mean = max(sizes().sum::<f32>() / sizes().count().max(1) as f32, 1.0);
        for leaf in 0..self.leaves.len() {
            self.tight_sizes[leaf] = Some(self.leaf_size(leaf)).filter(|&size| size > 0.0).unwrap_or(mean);
        }
        self.total_growth = 0.0;
        self.waste = 0.0;
    }

    /// The mask that finds the visible agents of all teams that are `is_wanted`, and perhaps of some more.
    #[inline]
    pub fn mask(&self, is_wanted: impl Fn(Team) -> bool) -> u32 {
        let wanted = self.teams.iter().filter(|&&team| is_wanted(team));
        wanted.fold(mask::STRANGERS, |mask, team| mask | 1 << self.team_bits[usize::from(team.0)])
    }

    /// Whether every team has a bit of its own, so that a [mask](Self::mask) finds no other.
    pub fn tells_teams_apart(&self) -> bool {
        self.teams.len() <= mask::STRANGERS.ilog2() as usize && self.root().mask & mask::STRANGERS == 0
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let nodes = held(&self.levels) + self.levels.iter().map(held).sum::<usize>();
        let teams = held(&self.teams) + held(&self.team_bits);
        held(&self.leaves) + held(&self.leaf_of) + nodes + teams + held(&self.tight_sizes) + held(&self.order)
    }
}
