//! Sorts a selection into pools: agents of one rank and of like size, any of whom can take another's slot.

use super::def::FormationDef;
use super::input::Member;
use super::lattice::Lattice;
use super::sampler::Body;
use crate::base::math::{max, min};

/// Agents up to this many times the size of a class's smallest join it. Fewer classes give straighter paths.
const CLASS_WIDTH: f32 = 1.125;
/// The sites that large agents may cover: so many for each agent, and so many besides. A finer lattice is coarsened.
const COVERED_SITES: (f32, f32) = (32.0, 100_000.0);

pub struct Pool {
    /// Indices into the selection, ascending.
    pub members: Vec<u32>,
    pub rank: u8,
    /// The footprint of its largest member.
    pub radius: f32,
    /// Whether its members fit on neighbouring sites.
    pub small: bool,
    pub body: Body,
}

/// The pools in the order of placing: by rank, then the large first. Also the room that the small need between sites.
pub fn divide(def: &FormationDef, members: &[Member]) -> (Vec<Pool>, f32) {
    let radii: Vec<f32> = members.iter().map(|member| member.radius * def.size_multiplier).collect();
    let smallest = radii.iter().copied().fold(f32::MAX, min);
    let covered = radii.iter().map(|radius| 4.0 * radius * radius).sum::<f32>();
    let finest = (covered / (COVERED_SITES.0 * members.len() as f32 + COVERED_SITES.1)).sqrt();
    let pitch = Lattice::pitch(def, 2.0 * smallest);
    let fits = if 2.0 * smallest <= pitch { 0.5 * pitch } else { smallest * CLASS_WIDTH };
    let limits = class_limits(&radii, max(fits, 0.5 * finest));

    let pools = group(members, &radii, &limits, |member| member.rank);
    let clearance = pools.iter().filter(|pool| pool.small).map(|pool| 2.0 * pool.radius).fold(finest, max);
    (pools, clearance)
}

/// Pools of agents to whom the same ground is open, the large first. Ranks play no part.
pub fn by_collider(members: &[Member]) -> Vec<Pool> {
    let radii: Vec<f32> = members.iter().map(|member| member.collider_radius).collect();
    group(members, &radii, &class_limits(&radii, 0.0), |_| 0)
}

fn group(members: &[Member], radii: &[f32], limits: &[f32], rank: impl Fn(&Member) -> u8) -> Vec<Pool> {
    let key = |(member, &radius): (&Member, &f32)| {
        (rank(member), limits.len() - limits.partition_point(|&limit| limit < radius), member.altitude.is_flying())
    };
    let mut order: Vec<_> = members.iter().zip(radii).map(key).zip(0..).collect();
    order.sort_unstable();
    let pool = |run: &[((u8, usize, bool), u32)]| {
        let (rank, class, flying) = run[0].0;
        let indices: Vec<u32> = run.iter().map(|&(_, index)| index).collect();
        let radius = indices.iter().map(|&index| radii[index as usize]).fold(0.0, max);
        let collider = indices.iter().map(|&index| members[index as usize].collider_radius).fold(0.0, max);
        Pool { members: indices, rank, radius, small: class == limits.len(), body: Body { radius: collider, flying } }
    };
    order.chunk_by(|a, b| a.0 == b.0).map(pool).collect()
}

/// The greatest radius of each size class, ascending from the small class's.
fn class_limits(radii: &[f32], small: f32) -> Vec<f32> {
    let mut large: Vec<f32> = radii.iter().copied().filter(|&radius| radius > small).collect();
    large.sort_unstable_by(f32::total_cmp);
    let mut limits = vec![small];
    for radius in large {
        if radius > limits[limits.len() - 1] {
            limits.push(radius * CLASS_WIDTH);
        }
    }
    limits
}
