//! A request whose slots are chosen and checked in the background too.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::anchor::{Anchor, center_of};
use super::assign::Checkpoint;
use super::def::{Assignment, FormationDef, check_count};
use super::input::{Ground, GroundSample, Member};
use super::job::{FormationJob, check_distinct, check_footprint, within_world};
use super::lattice::{Frame, Lattice};
use super::prepare::prepare;
use super::terrain_copy::TerrainCopy;
use super::terrain_ground::TerrainGround;
use crate::base::error::{Error, Result, check_point, check_range};
use crate::base::limits::{MAX_COORDINATE, MAX_RADIUS, MIN_RADIUS, MOVEMENT_KINDS};
use crate::base::math::{centroid, length, max};
use crate::terrain::shape::{grown, union};
use crate::terrain::{MoveFilter, Terrain};

/// The terrain is copied so many times as far out as the formation reaches on open ground, and so many cm besides.
const COPIED_REACHES: f32 = 2.0;
const COPIED_MARGIN: f32 = 5000.0;

/// All that the choice of slots depends on, so that it comes out the same at any time and on any peer.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Deferred {
    def: FormationDef,
    members: Vec<Member>,
    anchors: Vec<Anchor>,
    terrain: TerrainCopy,
    filters: Vec<MoveFilter>,
}

/// As [`prepare`], but it only captures the inputs.
pub fn defer(
    def: &FormationDef,
    mut members: Vec<Member>,
    anchors: Vec<Anchor>,
    terrain: &Terrain,
    filters: Vec<MoveFilter>,
) -> Result<FormationJob> {
    let center = center_of(def)?;
    let frame = Frame::new(def)?;
    let around = anchors.iter().fold((center, center), |area, anchor| union(area, (anchor.at, anchor.at)));
    let area = grown(around, COPIED_REACHES * reach(def, frame, center, &members) + COPIED_MARGIN);
    members.iter_mut().for_each(|member| member.position = member.position.map(within_world));
    let deferred = Deferred { def: def.clone(), members, anchors, terrain: TerrainCopy::of(terrain, area), filters };
    Ok(FormationJob::deferred(deferred, frame.facing, def.max_ticks))
}

/// About how far from its centre the formation reaches on open ground.
fn reach(def: &FormationDef, frame: Frame, center: Vec2, members: &[Member]) -> f32 {
    let widths = members.iter().map(|member| 2.0 * member.radius * def.size_multiplier);
    let widest = widths.clone().fold(0.0, max);
    if def.assignment == Assignment::Keep || members.is_empty() {
        let positions = members.iter().map(|member| member.position.truncate());
        let middle = centroid(positions.clone());
        return positions.map(|position| length(position - middle)).fold(0.0, max) + widest;
    }
    // Agents that are too large for the spacing spread the shape out.
    let mean_width = (widths.map(|width| width * width).sum::<f32>() / members.len() as f32).sqrt();
    let sites = Lattice::new(def, frame, mean_width).sites(members.len()).list;
    sites.iter().map(|site| length(frame.to_world(site.at).truncate() - center)).fold(0.0, max) + widest
}

impl Deferred {
    /// The terrain is checked when it is built.
    pub fn validate(&self) -> Result<()> {
        self.def.validate()?;
        check_count("the job's agent count", self.members.len())?;
        for (index, member) in self.members.iter().enumerate() {
            check_point(format_args!("the start of agent {index}"), member.position)?;
            check_range("an agent's size", member.radius, MIN_RADIUS, MAX_RADIUS)?;
            check_range("an agent's radius", member.collider_radius, MIN_RADIUS, MAX_RADIUS)?;
            check_range("an agent's altitude", member.altitude.above(0.0), -MAX_COORDINATE, MAX_COORDINATE)?;
        }
        for anchor in &self.anchors {
            check_point("an anchor", anchor.at.extend(0.0))?;
            check_footprint(anchor.radius)?;
        }
        if self.filters.is_empty() || self.filters.iter().any(|filter| filter.kind >= MOVEMENT_KINDS) {
            return Err(Error::invalid("a formation's kinds of movement are missing or out of range"));
        }
        check_distinct(self.members.iter().map(|member| member.id))
    }

    /// The job with its slots chosen.
    pub fn choose_slots(&self, checkpoint: Checkpoint) -> Result<FormationJob> {
        let terrain = self.terrain.build()?;
        let ground = TerrainGround::within(self.terrain.area, &terrain, &self.filters, &self.anchors);
        prepare(&self.def, self.members.clone(), &mut Interruptible { ground, checkpoint })
    }

    pub fn memory(&self) -> usize {
        size_of_val(&*self.members) + size_of_val(&*self.def.points) + self.terrain.memory()
    }
}

/// Lets the worker drop a cancelled request, or turn to a more urgent one, between batches of points.
struct Interruptible<'a> {
    ground: TerrainGround<'a>,
    checkpoint: Checkpoint<'a>,
}

impl Ground for Interruptible<'_> {
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()> {
        const BATCH: usize = 1024;
        points.chunks(BATCH).zip(samples.chunks_mut(BATCH)).try_for_each(|(points, samples)| {
            (self.checkpoint)()?;
            self.ground.sample(points, radius, flying, samples)
        })
    }

    fn is_cheap(&self) -> bool {
        self.ground.is_cheap()
    }
}
