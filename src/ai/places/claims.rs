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
    /// Of its place.
    key: u64,
}

impl Claim {
    pub fn new(row: usize, place: Vec2, agents: &Agents) -> Self {
        let distance = length(place - agents.body(row).position);
        Self { row, place, radius: agents.profile(row).def.radius, distance, key: key(strip(place), place.x) }
    }
}

fn strip(point: Vec2) -> i32 {
    (point.y / STRIP) as i32
}

fn key(strip: i32, x: f32) -> u64 {
    let in_order = |number: i32| u64::from((number ^ i32::MIN).cast_unsigned());
    in_order(strip) << 32 | in_order(x as i32)
}

#[derive(Default)]
pub struct Claims {
    sorted: Vec<Claim>,
}

impl Claims {
    pub fn collect<'a>(&mut self, chunks: impl Iterator<Item = &'a Requests>) {
        self.sorted.clear();
        chunks.for_each(|chunk| self.sorted.extend(&chunk.claims));
        self.sorted.sort_unstable_by_key(|claim| claim.key);
    }

    /// All claims in an area, and some beside it.
    pub fn near(&self, (low, high): Area) -> impl Iterator<Item = &Claim> {
        (strip(low)..=strip(high)).flat_map(move |strip| {
            let (left, right) = (key(strip, low.x), key(strip, high.x));
            let start = self.sorted.partition_point(|claim| claim.key < left);
            self.sorted[start..].iter().take_while(move |claim| claim.key <= right)
        })
    }

    pub fn memory(&self) -> usize {
        held(&self.sorted)
    }
}
