//! Drawing the boxes tight.

use std::sync::atomic::{AtomicU32, Ordering};

use super::stride::{slack, stride};
use super::{Bounds, FAN, LEAF, Leaf, Tree, entry, mask};
use crate::agents::Profile;
use crate::base::math::{max, min};
use crate::exec::{Executor, prefetch};
use crate::perception::{Scene, is_living};

/// Nodes of the lowest level in one piece of parallel work.
const CHUNK: usize = 32;
/// The agents of a leaf are fetched this many leaves ahead.
const AHEAD: usize = 2;
/// The most, in cm, that boxes are widened.
const MOST_DRIFT: f32 = 400.0;

/// Of the agents of a leaf that can be found.
struct Fit {
    bounds: Bounds,
    count: usize,
    stride: f32,
}

impl Leaf {
    /// Marks each entry with its team's bit, or as hidden. The agents of the leaf `later` are fetched meanwhile.
    #[inline(always)]
    fn fit(
        &mut self,
        scene: &Scene,
        later: Self,
        team_bits: &[u32],
        is_wanted: impl Fn(usize, &Profile) -> bool,
    ) -> Fit {
        let (agents, mut fit) = (scene.agents, Fit { bounds: Bounds::EMPTY, count: 0, stride: 0.0 });
        for (own, later) in self.0.iter_mut().zip(later.0) {
            prefetch(&agents.motions, (later & entry::SLOT) as usize);
            let slot = *own & entry::SLOT;
            *own = slot | entry::HIDDEN;
            let Some(motion) = agents.motions.get(slot as usize).filter(|motion| is_living(motion)) else { continue };
            let profile = &agents.profiles[motion.profile];
            if is_wanted(slot as usize, profile) {
                let bit = team_bits[usize::from(motion.team.0)];
                let mask = (1 << bit) | (u32::from(profile.def.flying) * mask::FLYERS);
                *own = slot | bit << entry::BIT_SHIFT;
                fit.bounds = fit.bounds.join(Bounds { low: motion.position, high: motion.position, mask, first: slot });
                (fit.count, fit.stride) =
                    (fit.count + 1, max(fit.stride, stride(scene, slot as usize, motion, profile)));
            }
        }
        fit
    }
}

impl Tree {
    pub(super) fn fit(
        &mut self,
        scene: &Scene,
        is_wanted: &(impl Fn(usize, &Profile) -> bool + Sync),
        exec: &Executor,
    ) {
        // Positive floats have the order of their bits.
        let (leeway, stride) = (AtomicU32::new(MOST_DRIFT.to_bits()), AtomicU32::new(0));
        let chunks = self.levels[0].chunks_mut(CHUNK).zip(self.leaves.chunks_mut(CHUNK * FAN));
        exec.for_agents(scene.agents.motions.len() / 8).parallel_for(chunks, |(nodes, leaves)| {
            let (mut smallest, mut longest) = (MOST_DRIFT, 0.0);
            for index in 0..leaves.len() {
                let later = leaves[(index + AHEAD).min(leaves.len() - 1)];
                let fit = leaves[index].fit(scene, later, &self.team_bits, is_wanted);
                nodes[index / FAN].set(index % FAN, fit.bounds);
                smallest = if fit.count == LEAF { min(smallest, fit.bounds.size()) } else { smallest };
                longest = max(longest, fit.stride);
            }
            leeway.fetch_min(smallest.to_bits(), Ordering::Relaxed);
            stride.fetch_max(longest.to_bits(), Ordering::Relaxed);
        });
        (self.leeway, self.stride) = (f32::from_bits(leeway.into_inner()), f32::from_bits(stride.into_inner()));
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            for (index, node) in below[level - 1].iter().enumerate() {
                above[0][index / FAN].set(index % FAN, node.whole());
            }
        }
        self.slack = slack(&self.levels[self.levels.len() - 1][0].whole());
    }

    /// Whether everybody who should be found has the right bit, and is within `drift` of the right box.
    pub(super) fn holds(&self, scene: &Scene, is_wanted: impl Fn(usize, &Profile) -> bool) -> bool {
        self.leaves.iter().enumerate().all(|(index, &old)| {
            let (mut new, fitted) = (old, self.leaf_bounds(index));
            let Bounds { low, high, .. } = new.fit(scene, old, &self.team_bits, &is_wanted).bounds;
            new.0.into_iter().zip(old.0).all(|(new, old)| new >= entry::HIDDEN || new == old)
                && low.cmpge(fitted.low - self.drift).all()
                && high.cmple(fitted.high + self.drift).all()
        })
    }
}
