//! "Keep formation": a rigid move, after which only the blocked goals look for another spot.

use std::collections::HashSet;

use glam::{IVec2, Vec2, Vec3};

use super::def::FormationDef;
use super::input::Member;
use super::kd_tree::KdTree;
use super::lattice::Frame;
use super::point_index::PointIndex;
use super::pools::{self, Pool};
use super::sampler::Sampler;
use crate::base::error::{Error, Result};
use crate::base::math::{self, length, max};

/// Near a blocked goal, spots are one radius apart. Further out they are two, which is all that a crowd can use.
const STAGES: [Stage; 2] =
    [Stage { radii_apart: 1.0, side: 2, last_reach: 3 }, Stage { radii_apart: 2.0, side: 4, last_reach: i32::MAX }];
/// A search gives up after so many spots for each agent of the selection, and so many besides.
const MOST_SPOTS: (usize, usize) = (64, 1 << 17);

/// A grid of spots, which is searched in square tiles, ever further from the blocked goals.
struct Stage {
    radii_apart: f32,
    /// Spots along a tile's side.
    side: i32,
    /// In tiles.
    last_reach: i32,
}

/// The goal of each member, on the ground.
pub fn goals(def: &FormationDef, frame: Frame, members: &[Member], sampler: &mut Sampler) -> Result<Vec<Vec3>> {
    let sum = members
        .iter()
        .fold([0.0; 2], |[x, y], member| [x + f64::from(member.position.x), y + f64::from(member.position.y)]);
    let centroid = Vec2::from(sum.map(|total| (total / members.len() as f64) as f32));
    let turn = math::direction(def.keep_rotation);
    let goal = |member: &Member| frame.origin + turn.rotate(member.position.truncate() - centroid).extend(0.0);
    let mut placement = Placement {
        goals: members.iter().map(goal).collect(),
        radii: members.iter().map(|member| member.radius * def.size_multiplier).collect(),
        settled: vec![false; members.len()],
        sampler,
    };
    let pools = pools::by_collider(members);
    for pool in &pools {
        placement.settle_open(pool)?;
    }
    for (pool, stage) in pools.iter().flat_map(|pool| STAGES.iter().map(move |stage| (pool, stage))) {
        placement.move_blocked(pool, stage, &pools, frame.origin)?;
    }
    Ok(placement.goals)
}

struct Placement<'a, 'b> {
    goals: Vec<Vec3>,
    radii: Vec<f32>,
    settled: Vec<bool>,
    sampler: &'a mut Sampler<'b>,
}

impl Placement<'_, '_> {
    fn settle_open(&mut self, pool: &Pool) -> Result<()> {
        let points: Vec<_> = pool.members.iter().map(|&member| self.goals[member as usize]).collect();
        for (&member, sample) in pool.members.iter().zip(self.sampler.sample(&points, pool.body)?) {
            if !sample.blocked {
                self.goals[member as usize].z = sample.height;
                self.settled[member as usize] = true;
            }
        }
        Ok(())
    }

    /// The pool's blocked goals share one grid of spots, so the work grows only with the area searched.
    fn move_blocked(&mut self, pool: &Pool, stage: &Stage, pools: &[Pool], origin: Vec3) -> Result<()> {
        let blocked: Vec<u32> = pool.members.iter().copied().filter(|&member| !self.settled[member as usize]).collect();
        if blocked.is_empty() {
            return Ok(());
        }
        let radius = blocked.iter().map(|&member| self.radii[member as usize]).fold(0.0, max);
        let step = stage.radii_apart * max(radius, pool.body.radius);
        let tile_size = step * stage.side as f32;
        let most_tiles = (MOST_SPOTS.0 * self.goals.len() + MOST_SPOTS.1) / stage.side.pow(2) as usize;
        let standing: Vec<_> = pools.iter().map(|pool| self.footprints(&pool.members, radius)).collect();
        let (mut waiting, mut seen, mut free, mut reach) = (blocked.clone(), HashSet::new(), Vec::new(), 1);
        while !waiting.is_empty() && reach <= stage.last_reach {
            if seen.len() > most_tiles {
                let (count, searched) = (waiting.len(), reach as f32 * tile_size);
                return Err(Error::invalid(format!(
                    "center puts {count} goals on blocked ground, with no free spot within about {searched} cm"
                )));
            }
            let tile =
                |&member: &u32| ((self.goals[member as usize] - origin).truncate() / tile_size).floor().as_ivec2();
            let tiles = tiles_around(waiting.iter().map(tile), reach).filter(|tile| seen.insert(tile.to_array()));
            let cells = tiles.flat_map(|tile| {
                (0..stage.side.pow(2))
                    .map(move |cell| tile * stage.side + IVec2::new(cell % stage.side, cell / stage.side))
            });
            let moved = self.footprints(&blocked, radius);
            let is_clear = |spot: &Vec3| !standing.iter().chain([&moved]).any(|others| others.overlap(spot.truncate()));
            let spots: Vec<_> =
                cells.map(|cell| origin + (cell.as_vec2() * step).extend(0.0)).filter(is_clear).collect();
            let samples = self.sampler.sample(&spots, pool.body)?;
            free.extend(
                spots
                    .iter()
                    .zip(samples)
                    .filter(|(_, sample)| !sample.blocked)
                    .map(|(spot, sample)| spot.with_z(sample.height)),
            );
            self.take_nearest(&waiting, &mut free, radius, reach as f32 * tile_size);
            waiting.retain(|&member| !self.settled[member as usize]);
            reach += 1 + reach / 6;
        }
        Ok(())
    }

    /// The ground that those of `members` who have a goal deny to an agent of this radius.
    fn footprints(&self, members: &[u32], radius: f32) -> Footprints {
        let settled = || members.iter().map(|&member| member as usize).filter(|&member| self.settled[member]);
        let radii: Vec<_> = settled().map(|member| self.radii[member] + radius).collect();
        let largest = radii.iter().copied().fold(0.0, max);
        Footprints {
            index: PointIndex::new(settled().map(|member| self.goals[member].truncate()), 2.0 * largest),
            radii,
            largest,
        }
    }

    /// Gives each member the nearest spot that is left, if that is within `reach`, and drops the spots that they cover.
    fn take_nearest(&mut self, members: &[u32], spots: &mut Vec<Vec3>, radius: f32, reach: f32) {
        let mut free = KdTree::new(spots.iter().map(|spot| spot.truncate()));
        let mut left = vec![true; spots.len()];
        for member in members.iter().map(|&member| member as usize) {
            let [(mut distance_squared, mut spot)] = free.nearest(self.goals[member].truncate());
            if distance_squared > reach * reach {
                continue;
            }
            (self.goals[member], self.settled[member]) = (spots[spot as usize], true);
            loop {
                free.remove(spot as usize);
                left[spot as usize] = false;
                [(distance_squared, spot)] = free.nearest(self.goals[member].truncate());
                if !overlaps(distance_squared.sqrt(), radius + self.radii[member]) {
                    break;
                }
            }
        }
        *spots = spots.iter().zip(left).filter_map(|(&spot, left)| left.then_some(spot)).collect();
    }
}

/// Discs of like size.
struct Footprints {
    index: PointIndex,
    radii: Vec<f32>,
    largest: f32,
}

impl Footprints {
    fn overlap(&self, point: Vec2) -> bool {
        let mut found = false;
        self.index.near(point, self.largest, |disc, offset| found |= overlaps(length(offset), self.radii[disc]));
        found
    }
}

/// Touching is allowed, even where rounding brings two spots a little closer.
fn overlaps(distance: f32, apart: f32) -> bool {
    distance < apart * 0.9999
}

/// The tiles that come within `reach` tiles of any of `centers`, each once.
fn tiles_around(centers: impl Iterator<Item = IVec2>, reach: i32) -> impl Iterator<Item = IVec2> {
    let runs = merged(centers.map(|tile| [tile.y, tile.x, tile.x]).collect());
    let widened = (-reach..=reach).flat_map(|rise: i32| {
        let half = 1 + (reach.pow(2) - (rise.abs() - 1).max(0).pow(2) - 1).isqrt();
        runs.iter().map(move |&[y, first, last]| [y + rise, first - half, last + half])
    });
    merged(widened.collect()).into_iter().flat_map(|[y, first, last]| (first..=last).map(move |x| IVec2::new(x, y)))
}

/// Joins runs of tiles, each a row with its first and last column, where they touch.
fn merged(mut runs: Vec<[i32; 3]>) -> Vec<[i32; 3]> {
    runs.sort_unstable();
    runs.dedup_by(|&mut [y, first, last], kept| {
        let touches = y == kept[0] && first <= kept[2] + 1;
        if touches {
            kept[2] = kept[2].max(last);
        }
        touches
    });
    runs
}
