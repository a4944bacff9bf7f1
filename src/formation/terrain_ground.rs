//! Checks slots against the world's own terrain.

use glam::{Vec2, Vec3};

use super::anchor::Anchor;
use super::input::{Ground, GroundSample};
use super::walking::Walks;
use crate::base::error::Result;
use crate::base::limits::MAX_COORDINATE;
use crate::terrain::shape::{Area, overlap};
use crate::terrain::{MoveFilter, Terrain};

/// The sizes of body whose searches are kept at once. Dropping one costs time, and changes no answer.
const MOST_SEARCHES: usize = 8;
/// The filters under which a slot is walked to. Each may need a search of its own.
const MOST_FILTERS: usize = 16;

/// A walker's slot must be free, and near its anchor by walking. A flyer's need only be on the map.
pub struct TerrainGround<'a> {
    terrain: &'a Terrain,
    /// A slot must be free and near under each. There is at least one.
    filters: &'a [MoveFilter],
    /// The terrain is known only here, and the rest counts as blocked.
    area: Area,
    anchors: &'a [Anchor],
    /// For each size of body, one for each filter.
    searches: Vec<Vec<Walks<'a>>>,
}

impl<'a> TerrainGround<'a> {
    pub fn new(terrain: &'a Terrain, filters: &'a [MoveFilter], anchors: &'a [Anchor]) -> Self {
        Self::within((Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE)), terrain, filters, anchors)
    }

    pub(super) fn within(area: Area, terrain: &'a Terrain, filters: &'a [MoveFilter], anchors: &'a [Anchor]) -> Self {
        Self { terrain, filters, area, anchors, searches: Vec::new() }
    }

    /// There are none without an anchor, as on open ground.
    fn walks(&mut self, radius: f32) -> &mut [Walks<'a>] {
        if let Some(index) = self.searches.iter().position(|walks| walks[0].radius == radius) {
            return &mut self.searches[index];
        }
        let Some(anchor) = self.anchors.iter().rfind(|anchor| anchor.radius >= radius) else { return &mut [] };
        self.searches.truncate(MOST_SEARCHES - 1);
        let under = |&filter| Walks::new(self.terrain.space_for(filter), self.area, anchor.at, radius);
        self.searches.insert(0, self.filters.iter().take(MOST_FILTERS).map(under).collect());
        &mut self.searches[0]
    }
}

impl Ground for TerrainGround<'_> {
    fn sample(&mut self, points: &[Vec3], radius: f32, flying: bool, samples: &mut [GroundSample]) -> Result<()> {
        let Self { terrain, filters, area, .. } = *self;
        let walks = self.walks(radius);
        for (point, sample) in points.iter().map(|point| point.truncate()).zip(samples) {
            let is_open = overlap(area, (point, point))
                && if flying {
                    terrain.keep_on_map(point, radius) == point
                } else {
                    filters.iter().all(|&filter| terrain.space_for(filter).is_free(point, radius))
                        && walks.iter_mut().all(|walks| walks.is_near(point))
                };
            *sample = GroundSample::new(terrain.height(point), !is_open);
        }
        Ok(())
    }

    fn is_cheap(&self) -> bool {
        true
    }
}
