//! What is known of the walls round one point, which spares most lines from there any exact test.

use glam::Vec2;

use super::Terrain;
use super::box_tree::Handle;
use crate::base::math::min;

/// More than rounding can move a line or a wall, in cm.
const MARGIN: f32 = 2.0;

/// Points are given relative to its eye.
#[derive(Clone, Copy)]
pub struct Lookout {
    /// The squared distance within which there is at most one obstacle, and no other wall.
    pub free_squared: f32,
    /// The middle and half the size of a box round that obstacle. The size is negative if there is none.
    pub middle: Vec2,
    pub half: Vec2,
    pub(super) obstacle: Option<Handle>,
}

impl Lookout {
    /// For an eye that nothing blinds.
    pub const OPEN: Self = Self { free_squared: f32::MAX, middle: Vec2::ZERO, half: Vec2::splat(-1e9), obstacle: None };
    /// One that leaves every line to the exact test.
    pub const UNSURE: Self = Self { free_squared: 0.0, ..Self::OPEN };

    /// If true, no wall lies on the line to `offset`. If false, one may.
    #[inline(always)]
    pub fn is_surely_clear(&self, offset: Vec2) -> bool {
        let (span, apart) = (offset.abs(), (self.middle - 0.5 * offset).abs());
        // A line misses a box if X, Y or its own normal keeps the two apart.
        let misses = (apart.x > self.half.x + 0.5 * span.x)
            | (apart.y > self.half.y + 0.5 * span.y)
            | (offset.perp_dot(self.middle).abs() > self.half.x * span.y + self.half.y * span.x);
        misses & (offset.length_squared() < self.free_squared)
    }
}

impl Terrain {
    /// It is sure of nothing if walkable slopes count.
    #[inline]
    pub fn lookout(&self, eye: Vec2, hills_hide: bool) -> Lookout {
        let near = self.sight().surroundings(eye);
        let free = if hills_hide && self.has_heights() { 0.0 } else { min(near.to_cells, near.to_other_obstacles) };
        let lookout = Lookout { free_squared: free * free, ..Lookout::OPEN };
        self.sight().obstacles.get(near.obstacle).map_or(lookout, |((low, high), _)| Lookout {
            middle: 0.5 * (low + high) - eye,
            half: 0.5 * (high - low) + MARGIN,
            obstacle: Some(near.obstacle),
            ..lookout
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::{direction, draw};
    use crate::terrain::MapDef;

    #[test]
    fn it_is_sure_of_most_clear_lines_and_of_no_other() {
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let costs = (0..100 * 100).map(|_| u8::from(between(0.0, 1.0) > 0.001)).collect();
        let map = MapDef { origin: Vec2::splat(-1e4), cell_size: 200.0, size: [100; 2], costs, ..MapDef::default() };
        let mut terrain = Terrain::default();
        terrain.set_map(Some(Arc::new(map)));
        for id in 0..10 {
            let (centre, turn) = (Vec2::new(between(-9e3, 9e3), between(-9e3, 9e3)), between(0.0, 90.0));
            let corners = [0.0, 90.0, 180.0, 270.0].map(|angle| centre + direction(turn + angle) * 400.0);
            terrain.add_obstacle(id, &corners, Default::default()).unwrap();
        }
        let (mut sure, mut blocked) = (0, 0);
        for _ in 0..20_000 {
            let eye = Vec2::new(between(-1.05e4, 1.05e4), between(-1.05e4, 1.05e4));
            let offset = direction(between(0.0, 360.0)) * between(0.0, 1000.0);
            let is_sure = terrain.lookout(eye, false).is_surely_clear(offset);
            let is_clear = terrain.sight().is_clear(eye, eye + offset, 0.0);
            assert!(is_clear || !is_sure, "from {eye} by {offset}");
            sure += u32::from(is_sure);
            blocked += u32::from(!is_clear);
        }
        assert!(sure > 10_000 && blocked > 1000, "sure of {sure}, with {blocked} blocked");
    }
}
