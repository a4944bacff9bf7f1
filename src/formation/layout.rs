//! One attempt to put every pool on a given list of sites.

use glam::Vec3;

use super::lattice::{Frame, Lattice, Site, Sites};
use super::point_index::PointIndex;
use super::pools::Pool;
use super::sampler::Sampler;
use crate::base::error::Result;
use crate::base::math::{max, min};

/// The fewest points in a batch of traces, and how many more a batch for large agents holds than it could use.
const BATCH: usize = 32;
/// Lets agents touch on sites whose distance was rounded down, in cm.
const TOUCH: f32 = 0.01;
/// How much further than its apothem a hexagon reaches.
const HEXAGON_REACH: f32 = 1.155;
const TAKEN: f32 = f32::NEG_INFINITY;

/// The outcome of an attempt.
pub struct Layout {
    /// For each pool, slots in the world: as many as it has members, unless the sites ran out.
    pub slots: Vec<Vec<Vec3>>,
    /// The sites that lie inside the shape.
    pub inside: usize,
    /// The sites up to the last that was used.
    pub used: usize,
    pub grew: bool,
}

pub fn lay_out(lattice: &Lattice, frame: Frame, pools: &[Pool], count: usize, sampler: &mut Sampler) -> Result<Layout> {
    let Sites { list, inside } = lattice.sites(count);
    let mut sites: Vec<_> = list.into_iter().enumerate().map(|(index, site)| (site, index >= inside)).collect();
    if pools.iter().any(|pool| pool.rank != pools[0].rank) {
        sites.sort_by(|(a, _), (b, _)| (b.front + 0.0).total_cmp(&(a.front + 0.0)));
    }
    let (sites, grown): (Vec<_>, Vec<_>) = sites.into_iter().unzip();
    let mut occupancy =
        Occupancy { lattice, frame, room: vec![f32::INFINITY; sites.len()], sites, index: None, first: 0 };
    let mut layout = Layout { slots: Vec::new(), inside, used: 0, grew: false };
    for rank in pools.chunk_by(|a, b| a.rank == b.rank) {
        let mut taken = Vec::new();
        for (position, pool) in rank.iter().enumerate() {
            let next = rank[position..].iter().map(|pool| pool.radius).fold(0.0, max);
            let placed = occupancy.place(pool, next, sampler)?;
            taken.extend(placed.iter().map(|&(site, _)| (site, pool)));
            layout.slots.push(placed.into_iter().map(|(_, slot)| slot).collect());
        }
        layout.grew |= taken.iter().any(|&(site, _)| grown[site]);
        layout.used = taken.iter().map(|&(site, _)| site + 1).fold(layout.used, usize::max);
        occupancy.close_rank(&taken, layout.used, &pools[layout.slots.len()..]);
    }
    Ok(layout)
}

struct Occupancy<'a> {
    lattice: &'a Lattice<'a>,
    frame: Frame,
    sites: Vec<Site>,
    /// The radius of the largest agent that each site still has room for.
    room: Vec<f32>,
    index: Option<PointIndex>,
    /// The sites before this one lie in front of an earlier rank's last.
    first: usize,
}

impl Occupancy<'_> {
    /// Takes the first open sites with room for the pool. No later agent of its rank is larger than `next`.
    fn place(&mut self, pool: &Pool, next: f32, sampler: &mut Sampler) -> Result<Vec<(usize, Vec3)>> {
        let wanted = pool.members.len();
        let (mut placed, mut cursor) = (Vec::with_capacity(wanted), self.first);
        let mut least_batch = BATCH;
        while placed.len() < wanted {
            let free = (cursor..self.sites.len()).filter(|&site| self.has_room(site, pool));
            let batch: Vec<_> = free.take((wanted - placed.len()).max(least_batch)).collect();
            let Some(&last) = batch.last() else { break };
            let points: Vec<_> = batch.iter().map(|&site| self.frame.to_world(self.sites[site].at)).collect();
            let before = placed.len();
            for ((site, point), sample) in batch.into_iter().zip(&points).zip(sampler.sample(&points, pool.body)?) {
                if placed.len() < wanted && !sample.blocked && self.has_room(site, pool) {
                    placed.push((site, point.with_z(sample.height)));
                    self.room[site] = TAKEN;
                    if !(pool.small && self.lattice.is_regular()) {
                        self.exclude(site, pool, next);
                    }
                }
            }
            least_batch = if placed.len() == before { 2 * least_batch } else { BATCH };
            cursor = last + 1;
        }
        Ok(placed)
    }

    fn has_room(&self, site: usize, pool: &Pool) -> bool {
        self.room[site] + TOUCH >= pool.radius
    }

    /// Takes room from the sites around an agent, as far as matters to agents of radius `other`.
    fn exclude(&mut self, site: usize, pool: &Pool, other: f32) {
        let Self { lattice, sites, room, index, .. } = self;
        let reach = (pool.radius + other) * HEXAGON_REACH;
        let strip = 2.0 * lattice.cell_area().sqrt();
        let index = index.get_or_insert_with(|| PointIndex::new(sites.iter().map(|site| site.xy()), min(reach, strip)));
        index.near(sites[site].xy(), reach, |near, offset| {
            let apart = if pool.small { crate::base::math::length(offset) } else { lattice.separation(offset) };
            room[near] = min(room[near], apart - pool.radius);
        });
    }

    /// Leaves only the sites from `used` on to the `later` ranks, and keeps their large agents off this one.
    fn close_rank(&mut self, taken: &[(usize, &Pool)], used: usize, later: &[Pool]) {
        self.first = used;
        let Some(edge) = self.sites.get(used).map(|site| site.front) else { return };
        let largest = later.iter().map(|pool| pool.radius).fold(0.0, max);
        let (regular, all_small) = (self.lattice.is_regular(), later.iter().all(|pool| pool.small));
        for &(site, pool) in taken {
            let clear = (pool.small && all_small) || self.sites[site].front - edge > pool.radius + largest;
            if !(later.is_empty() || (regular && clear)) {
                self.exclude(site, pool, largest);
            }
        }
    }
}
