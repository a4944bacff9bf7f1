//! How far several points are from the walls. Points that lie together share one search for those.

use glam::Vec2;

use super::Terrain;
use super::shape::{Area, Line, Shape, bounds, grown, union};
use crate::base::math::{max, min};

/// Points share a search while they fit into a box of this size, in cm.
const SHARED: Vec2 = Vec2::new(2500.0, 400.0);
/// Among more runs of wall cells than this, no clearance is claimed. That bounds the work at any reach.
const MOST_RUNS: u32 = 512;

impl Terrain {
    /// For each point, at most its distance from the nearest wall, if that is within `reach`, and else some more.
    /// None if no point has such a wall.
    #[inline]
    pub fn clearances<const N: usize>(&self, points: &[Vec2; N], reach: f32) -> Option<[f32; N]> {
        let (mut clearances, mut area) = ([f32::MAX; N], (points[0], points[0]));
        for &point in &points[1..] {
            let wider = union(area, (point, point));
            if (wider.1 - wider.0).cmple(SHARED).all() {
                area = wider;
            } else {
                self.measure(std::mem::replace(&mut area, (point, point)), reach, points, &mut clearances);
            }
        }
        self.measure(area, reach, points, &mut clearances);
        clearances.iter().fold(false, |any, &clearance| any | (clearance < reach)).then_some(clearances)
    }

    /// Lowers the `clearances` by all walls within `reach` of `area`.
    fn measure<const N: usize>(&self, area: Area, reach: f32, points: &[Vec2; N], clearances: &mut [f32; N]) {
        let around = grown(area, reach);
        if let Some(grid) = self.grid.as_ref().filter(|grid| grid.may_touch(around)) {
            let (middle, mut squares) = (0.5 * (area.0.y + area.1.y), [1e30; N]);
            let line = Line::new(Vec2::new(area.0.x, middle), Vec2::new(area.1.x, middle));
            let mut runs = 0;
            let is_maze = grid.any_near(&line, reach + (area.1.y - middle), &mut 0, |run| {
                squares.iter_mut().zip(points).for_each(|(least, &at)| *least = min(*least, square_to(run, at)));
                runs += 1;
                runs > MOST_RUNS
            });
            if is_maze {
                return clearances.fill(0.0);
            }
            clearances.iter_mut().zip(squares).for_each(|(least, square)| *least = min(*least, square.sqrt()));
        }
        if !self.obstacles.is_empty() && self.index().may_touch(around) {
            self.index().each_in(around, |shape| {
                clearances.iter_mut().zip(gaps_to(shape, points)).for_each(|(least, gap)| *least = min(*least, gap));
            });
        }
    }
}

/// The squared distance from a box.
#[inline(always)]
fn square_to((low, high): Area, at: Vec2) -> f32 {
    Vec2::new(max(max(low.x - at.x, at.x - high.x), 0.0), max(max(low.y - at.y, at.y - high.y), 0.0)).length_squared()
}

/// The distance from the farthest edge's line, or from the bounds. Off a corner that is less than the true distance.
#[inline(always)]
fn gaps_to<const N: usize>(shape: Shape, points: &[Vec2; N]) -> [f32; N] {
    let area = bounds(shape.corners);
    let mut gaps = points.map(|at| square_to(area, at).sqrt());
    for corner in shape.corners {
        gaps.iter_mut().zip(points).for_each(|(gap, &at)| *gap = max(*gap, (at - corner.at).dot(corner.normal)));
    }
    gaps
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::super::grid::Grid;
    use super::*;
    use crate::base::math::{direction, draw};
    use crate::terrain::MapDef;

    #[test]
    fn a_clearance_is_free_and_not_much_less_than_the_distance() {
        const REACH: f32 = 300.0;
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let costs = (0..100 * 100).map(|_| u8::from(between(0.0, 1.0) > 0.005)).collect();
        let map = MapDef { origin: Vec2::splat(-5000.0), cell_size: 100.0, size: [100; 2], costs, ..MapDef::default() };
        let mut terrain = Terrain { grid: Some(Grid::new(Arc::new(map))), ..Terrain::default() };
        for id in 0..20 {
            let (centre, turn) = (Vec2::new(between(-5e3, 5e3), between(-5e3, 5e3)), between(0.0, 90.0));
            let corners = [0.0, 90.0, 180.0, 270.0].map(|angle| centre + direction(turn + angle) * 400.0);
            terrain.add_obstacle(id, &corners).unwrap();
        }
        for spread in [50.0, 200.0, 900.0].repeat(300) {
            let centre = Vec2::new(between(-4e3, 4e3), between(-4e3, 4e3));
            let points = [(); 8].map(|()| centre + Vec2::new(between(-spread, spread), between(-spread, spread)));
            for (point, clearance) in points.into_iter().zip(terrain.clearances(&points, REACH).unwrap_or([REACH; 8])) {
                assert!(clearance == 0.0 || terrain.is_free(point, min(clearance, REACH)), "{point}: {clearance}");
                assert!(clearance >= REACH || !terrain.is_free(point, 1.42 * clearance + 1.0), "{point}: {clearance}");
            }
        }
    }
}
