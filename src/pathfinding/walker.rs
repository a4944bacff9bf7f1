//! What navigation needs to know about an agent.

use glam::Vec2;

use super::graph::Ground;
use crate::terrain::MoveFilter;
use crate::terrain::space::Space;

#[derive(Clone, Copy)]
pub struct Walker {
    /// Where its course is kept.
    pub row: u32,
    /// Any number that stays with the agent, and seldom comes twice.
    pub id: u32,
    pub at: Vec2,
    pub radius: f32,
    pub filter: MoveFilter,
}

impl Walker {
    /// Within this distance of its target, a walker is about to turn.
    #[inline]
    pub(super) fn turning_zone(&self) -> f32 {
        self.radius + 100.0
    }
}

/// The agents whose courses are guided.
pub trait Walkers: Sync {
    fn walker(&self, row: u32) -> Walker;

    /// Says that the [`walker`](Self::walker) will soon be asked for.
    fn prefetch(&self, _row: u32) {}

    /// How near to its goal the agent must come to have arrived, in cm. It is asked only when a course is planned.
    fn acceptance(&self, row: u32) -> f32;
}

/// The walls of one filter, without and with the blockers. They count the work of the lines that are tested.
pub(super) struct Spaces<'a> {
    pub walls: Space<'a>,
    pub with_blockers: Space<'a>,
}

impl<'a> Spaces<'a> {
    pub fn new(ground: &'a Ground, filter: MoveFilter) -> Self {
        Self { walls: ground.space(filter, false), with_blockers: ground.space(filter, true) }
    }

    #[inline]
    pub fn switch_to(&mut self, ground: &'a Ground, filter: MoveFilter) {
        if filter != self.walls.filter {
            let work = self.work();
            *self = Self::new(ground, filter);
            self.set_work(work);
        }
    }

    #[inline]
    pub fn get(&self, minds_blockers: bool) -> &Space<'a> {
        if minds_blockers { &self.with_blockers } else { &self.walls }
    }

    #[inline]
    pub fn work(&self) -> u32 {
        self.walls.work.get().saturating_add(self.with_blockers.work.get())
    }

    #[inline]
    pub fn set_work(&self, work: u32) {
        self.walls.work.set(work);
        self.with_blockers.work.set(0);
    }
}
