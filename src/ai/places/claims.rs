//! The places that flankers are on their way to. They are collected anew on every tick.

use glam::Vec2;

use super::Requests;
use crate::agents::Agents;
use crate::base::math::length;
use crate::base::memory::held;
use crate::terrain::shape::Area;

/// Claims are sorted along X within strips of this width, in cm.
const STRIP: f32 = 1024.0;

#[derive(Clone, Copy)]
pub struct Claim {
    pub row: usize,
    pub place: Vec2,
    pub radius: f32,
    /// From the flanker to its place. The nearer of two who want a place gets it.
    pub distance: f32,
}

impl Claim {
    pub fn new(row: usize, place: Vec2, agents: &Agents) -> Self {
        let distance = length(place - agents.body(row).position);
        Self { row, place, radius: agents.profile(row).def.radius, distance }
    }
}

fn key(point: Vec2) -> (i32, i32) {
    ((point.y / STRIP) as i32, point.x as i32)
}

#[derive(Default)]
pub struct Claims {
    sorted: Vec<Claim>,
}

impl Claims {
    pub fn collect<'a>(&mut self, chunks: impl Iterator<Item = &'a Requests>) {
        self.sorted.clear();
        chunks.for_each(|chunk| self.sorted.extend(&chunk.claims));
        self.sorted.sort_unstable_by_key(|claim| key(claim.place));
    }

    /// All claims in an area, and some beside it.
    pub fn near(&self, (low, high): Area) -> impl Iterator<Item = &Claim> {
        let ((first_strip, left), (last_strip, right)) = (key(low), key(high));
        (first_strip..=last_strip).flat_map(move |strip| {
            let start = self.sorted.partition_point(|claim| key(claim.place) < (strip, left));
            self.sorted[start..].iter().take_while(move |claim| key(claim.place) <= (strip, right))
        })
    }

    pub fn memory(&self) -> usize {
        held(&self.sorted)
    }
}
