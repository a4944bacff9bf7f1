//! A tree of boxes over all agents, for [walks](super::walk) to the nearest of some teams in a view.
//!
//! Each box knows which teams it holds, so an army of friends is passed over in one test. The leaves hold only slots,
//! and a search reads where those agents are now. So the boxes can stay as they are from tick to tick, widened by how
//! far anybody has moved, until refitting them pays; and the agents keep their leaves until sorting anew pays. Searches
//! are exact however loose the boxes are, so none of that reaches a result.

mod boxes;
mod fit;
mod sort;
mod stride;

pub use self::boxes::{Bounds, FAN, LEAF, Leaf, Node, entry, mask};
use self::stride::stride;
use super::Scene;
use crate::agents::Profile;
use crate::base::math::{max, min};
use crate::base::memory::held;
use crate::exec::Executor;
use crate::teams::Team;

/// A search through boxes of twice the area wastes as much as sorting this many agents.
const LOOSE_WASTE: f32 = 3.0;
/// A leaf that is opened with its box widened by its own size stands for a waste of refitting this many agents.
const DRIFT_WASTE: f32 = 40.0;

#[derive(Default)]
pub struct Tree {
    /// They hold every slot, empty or not, so that agents come and go without a sort.
    pub leaves: Vec<Leaf>,
    /// From the parents of the leaves up to a single root.
    pub levels: Vec<Vec<Node>>,
    /// How far outside its box an agent may be, along each axis.
    pub drift: f32,
    /// What a step may add to that, in two parts.
    stride: f32,
    slack: f32,
    /// The most drift before a refit. Without a limit, each search might open all the leaves of a dense pile.
    leeway: f32,
    /// Whether steps alone have changed the agents since the last refit, and all of those are in `drift`.
    is_settled: bool,
    /// What drift has cost since the last refit, in agents that could have been refitted for it.
    drift_waste: f32,
    /// The leaves opened since the last refit.
    opened: usize,
    /// The teams at the last sort, and the number of every team's bit.
    teams: Vec<Team>,
    team_bits: Vec<u32>,
    /// The size of each leaf when it was sorted, or 0 if it was empty, and their mean.
    tight_sizes: Vec<f32>,
    mean_size: f32,
    /// What loose boxes have cost since the last sort, in agents that could have been sorted for it.
    loose_waste: f32,
    order: Vec<u64>,
}

impl Tree {
    /// Makes the next [`Tree::follow`] refit.
    pub fn unsettle(&mut self) {
        self.is_settled = false;
    }

    /// As [`Tree::refit`], but often much cheaper. Each step must call this or [`Tree::unsettle`] after the moves.
    pub fn follow(
        &mut self,
        scene: &Scene,
        is_wanted: impl Fn(usize, &Profile) -> bool + Sync,
        searches: usize,
        exec: &Executor,
    ) {
        self.drift += self.stride + self.slack;
        if self.is_settled && self.drift <= self.leeway && self.drift_waste < scene.agents.motions.len() as f32 {
            debug_assert!(self.holds(scene, is_wanted), "an agent changed, or outran its stride, unknown to the tree");
        } else {
            self.refit(scene, is_wanted, searches, exec);
        }
    }

    /// Allows for the agent in `slot` moving farther in a step than it did.
    #[inline]
    pub fn note_stride(&mut self, scene: &Scene, slot: usize) {
        if self.is_settled {
            self.stride =
                max(self.stride, stride(scene, slot, &scene.agents.motions[slot], scene.agents.profile(slot)));
        }
    }

    /// Notes that this tick's searches opened so many leaves.
    pub fn charge(&mut self, opened: usize) {
        self.opened += opened;
        self.drift_waste += DRIFT_WASTE * opened as f32 * self.drift / max(self.mean_size, 1.0);
    }

    /// Brings the tree up to date for about so many `searches`, which find only the living that are `is_wanted`.
    pub fn refit(
        &mut self,
        scene: &Scene,
        is_wanted: impl Fn(usize, &Profile) -> bool + Sync,
        searches: usize,
        exec: &Executor,
    ) {
        let (count, is_new) = (scene.agents.motions.len(), self.leaves.is_empty());
        self.grow(count);
        if !is_new {
            self.fit(scene, &is_wanted, exec);
            self.loose_waste += self.looseness() * LOOSE_WASTE * searches.max(self.opened / 2) as f32;
        }
        if is_new || self.loose_waste > count as f32 {
            self.sort(&scene.agents.motions);
            self.fit(scene, &is_wanted, exec);
            self.note_tight_sizes();
        }
        (self.is_settled, self.drift, self.drift_waste, self.opened) = (true, 0.0, 0.0, 0);
    }

    fn grow(&mut self, slots: usize) {
        let leaves = slots.div_ceil(LEAF).max(1);
        let leaf = |index| Leaf(std::array::from_fn(|lane| (index * LEAF + lane) as u32));
        self.leaves.extend((self.leaves.len()..leaves).map(leaf));
        self.tight_sizes.resize(leaves, 0.0);
        self.order.clear();
        self.order.reserve(leaves * LEAF);
        let widths =
            std::iter::successors(Some(leaves.div_ceil(FAN)), |&below| (below > 1).then(|| below.div_ceil(FAN)));
        self.levels.resize_with(widths.clone().count(), Vec::new);
        self.levels.iter_mut().zip(widths).for_each(|(level, width)| level.resize(width, Node::EMPTY));
    }

    fn leaf_bounds(&self, index: usize) -> Bounds {
        self.levels[0][index / FAN].get(index % FAN)
    }

    /// By what share the leaves' areas have grown since the sort, on average, and 1 more if a new team has come.
    fn looseness(&self) -> f32 {
        let (mut total, mut used, mut masks) = (0.0, 0, 0);
        for (index, &tight_size) in self.tight_sizes.iter().enumerate() {
            let bounds = self.leaf_bounds(index);
            let growth = bounds.size() / if tight_size > 0.0 { tight_size } else { self.mean_size };
            total += min(growth * growth, 1e6);
            (used, masks) = (used + usize::from(bounds.mask != 0), masks | bounds.mask);
        }
        max(total / used.max(1) as f32 - 1.0, 0.0) + f32::from(u8::from(masks & mask::STRANGERS != 0))
    }

    fn note_tight_sizes(&mut self) {
        for index in 0..self.leaves.len() {
            self.tight_sizes[index] = self.leaf_bounds(index).size();
        }
        let sizes = || self.tight_sizes.iter().filter(|&&size| size > 0.0);
        (self.mean_size, self.loose_waste) = (max(sizes().sum::<f32>() / sizes().count().max(1) as f32, 1.0), 0.0);
    }

    /// The mask that finds all the teams that are `is_wanted`.
    #[inline]
    pub fn mask(&self, is_wanted: impl Fn(Team) -> bool) -> u32 {
        let wanted = self.teams.iter().filter(|&&team| is_wanted(team));
        wanted.fold(mask::STRANGERS, |mask, team| mask | 1 << self.team_bits[usize::from(team.0)])
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let nodes = held(&self.levels) + self.levels.iter().map(held).sum::<usize>();
        let teams = held(&self.teams) + held(&self.team_bits);
        held(&self.leaves) + nodes + teams + held(&self.tight_sizes) + held(&self.order)
    }
}
