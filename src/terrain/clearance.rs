//! How far points are from the walls.

use glam::Vec2;

use super::distance_grid::Surroundings;
use super::shape::{Area, Line, Shape, gap_between, grown, overlap, union};
use super::space::Space;
use crate::base::math::{length, max, min};

/// Points share a search while they fit into a box of this size, in cm.
const SHARED: Vec2 = Vec2::new(2500.0, 400.0);
/// Among more runs of wall cells than this, no clearance is claimed. That bounds the work at any reach.
const MOST_RUNS: u32 = 512;

impl Space<'_> {
    /// At most the distance from `point` to the nearest wall, in constant time. It tells up to 40 m, and may fall
    /// short by 8 m, except beside a lone obstacle.
    #[inline]
    pub fn clearance(&self, point: Vec2) -> f32 {
        let near = self.surroundings(point);
        let coarse = min(near.to_cells, near.to_other_obstacles);
        self.obstacles.get(near.obstacle).map_or(coarse, |(bounds, shape)| {
            if gap_between(bounds, (point, point)) < coarse {
                min(coarse, shape.gap_to((point, point)))
            } else {
                coarse
            }
        })
    }

    /// For each point, at most its distance from the nearest wall, if that is within `reach`, and else some more.
    /// None only if no point has such a wall.
    #[inline]
    pub fn clearances<const N: usize>(&self, points: &[Vec2; N], reach: f32) -> Option<[f32; N]> {
        let (low, high) = points.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| {
            (Vec2::new(min(low.x, at.x), min(low.y, at.y)), Vec2::new(max(high.x, at.x), max(high.y, at.y)))
        });
        let near = self.surroundings(0.5 * (low + high));
        if min(near.to_cells, near.to_other_obstacles) < reach + 0.5 * length(high - low) {
            return self.clearances_among_walls(points, reach);
        }
        let (_, shape) =
            self.nearest_obstacle(near).filter(|&(bounds, _)| overlap(bounds, grown((low, high), reach)))?;
        Some(points.map(|point| shape.gap_to((point, point))))
    }

    #[inline(never)]
    fn clearances_among_walls<const N: usize>(&self, points: &[Vec2; N], reach: f32) -> Option<[f32; N]> {
        let mut clearances = [f32::MAX; N];
        // The points that the distance grid is too coarse for, as far as they lie together.
        let mut unsure: Option<Area> = None;
        for (index, &point) in points.iter().enumerate() {
            let near = self.surroundings(point);
            if min(near.to_cells, near.to_other_obstacles) >= reach {
                let is_within_reach = |&(bounds, _): &(Area, _)| overlap(bounds, grown((point, point), reach));
                if let Some((_, shape)) = self.nearest_obstacle(near).filter(is_within_reach) {
                    clearances[index] = min(clearances[index], shape.gap_to((point, point)));
                }
                continue;
            }
            let area = unsure.get_or_insert((point, point));
            let wider = union(*area, (point, point));
            if (wider.1 - wider.0).cmple(SHARED).all() {
                *area = wider;
            } else {
                self.measure(std::mem::replace(area, (point, point)), reach, points, &mut clearances);
            }
        }
        if let Some(area) = unsure {
            self.measure(area, reach, points, &mut clearances);
        }
        clearances.iter().fold(false, |any, &clearance| any | (clearance < reach)).then_some(clearances)
    }

    #[inline]
    fn nearest_obstacle(&self, near: Surroundings) -> Option<(Area, Shape<'_>)> {
        self.obstacles.get(near.obstacle).filter(|&(_, shape)| self.minds(shape))
    }

    /// Lowers the `clearances` by all walls within `reach` of `area`.
    fn measure<const N: usize>(&self, area: Area, reach: f32, points: &[Vec2; N], clearances: &mut [f32; N]) {
        let around = grown(area, reach);
        if let Some(cells) = self.cells.filter(|cells| cells.may_touch(around)) {
            let middle = 0.5 * (area.0.y + area.1.y);
            let line = Line::new(Vec2::new(area.0.x, middle), Vec2::new(area.1.x, middle));
            let mut runs = 0;
            let is_maze = cells.any_near(&line, reach + (area.1.y - middle), &mut 0, |run| {
                lower(clearances, points, |at| gap_between(run, (at, at)));
                runs += 1;
                runs > MOST_RUNS
            });
            if is_maze {
                return clearances.fill(0.0);
            }
        }
        self.each_shape_in(around, |shape| lower(clearances, points, |at| shape.gap_to((at, at))));
    }
}

#[inline(always)]
fn lower<const N: usize>(clearances: &mut [f32; N], points: &[Vec2; N], distance: impl Fn(Vec2) -> f32) {
    clearances.iter_mut().zip(points).for_each(|(least, &at)| *least = min(*least, distance(at)));
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand_xoshiro::Xoshiro128PlusPlus;
    use rand_xoshiro::rand_core::SeedableRng;

    use super::*;
    use crate::base::math::{direction, draw};
    use crate::terrain::{MapDef, Terrain};

    #[test]
    fn a_clearance_is_free_and_not_much_less_than_the_distance() {
        const REACH: f32 = 300.0;
        let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
        let mut between = |low, high| draw(&mut random, low, high);
        let costs = (0..100 * 100).map(|_| u8::from(between(0.0, 1.0) > 0.005)).collect();
        let map = MapDef { origin: Vec2::splat(-5000.0), cell_size: 100.0, size: [100; 2], costs, ..MapDef::default() };
        let mut terrain = Terrain::default();
        terrain.set_map(Some(Arc::new(map)));
        for id in 0..20 {
            let (centre, turn) = (Vec2::new(between(-5e3, 5e3), between(-5e3, 5e3)), between(0.0, 90.0));
            let corners = [0.0, 90.0, 180.0, 270.0].map(|angle| centre + direction(turn + angle) * 400.0);
            terrain.add_obstacle(id, &corners, Default::default()).unwrap();
        }
        for spread in [50.0, 200.0, 900.0].repeat(300) {
            let centre = Vec2::new(between(-4e3, 4e3), between(-4e3, 4e3));
            let points = [(); 8].map(|()| centre + Vec2::new(between(-spread, spread), between(-spread, spread)));
            for (point, clearance) in
                points.into_iter().zip(terrain.space().clearances(&points, REACH).unwrap_or([REACH; 8]))
            {
                assert!(
                    clearance == 0.0 || terrain.space().is_free(point, min(clearance, REACH)),
                    "{point}: {clearance}"
                );
                let coarse = terrain.clearance(point);
                let exact = Space { distances: None, ..terrain.space() };
                assert!(coarse == 0.0 || exact.is_free(point, coarse), "{point}: {coarse}");
                assert!(!exact.is_free(point, 1.42 * coarse + 800.0), "{point}: {coarse}");
                assert!(
                    clearance >= REACH || !terrain.space().is_free(point, 1.42 * clearance + 1.0),
                    "{point}: {clearance}"
                );
            }
        }
    }
}
