//! A copy of the terrain around a formation, which later changes to the world do not reach.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::terrain::shape::{Area, bounds, outline, overlap};
use crate::terrain::{MapDef, ObstacleDef, Terrain};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct TerrainCopy {
    /// Everything that touches this area is there.
    pub area: Area,
    map: Option<Arc<MapDef>>,
    obstacles: Vec<(Vec<Vec2>, ObstacleDef)>,
}

impl TerrainCopy {
    pub fn of(terrain: &Terrain, area: Area) -> Self {
        let near = terrain.obstacles.values().filter(|obstacle| overlap(area, bounds(&obstacle.corners)));
        let buildings = terrain.buildings.iter().filter(|(_, corners)| overlap(area, bounds(corners)));
        let polygons = buildings.map(|(_, corners)| corners.iter().map(|corner| corner.at).collect::<Vec<_>>());
        // One that juts out of the world would be no valid obstacle.
        let buildings = polygons.filter(|polygon| outline(polygon).is_ok()).map(|it| (it, ObstacleDef::default()));
        Self {
            area,
            map: terrain.grid.as_ref().map(|grid| cropped(&grid.map, area)),
            obstacles: near.map(|obstacle| (obstacle.polygon.clone(), obstacle.def)).chain(buildings).collect(),
        }
    }

    /// It may have come in a packet, so it is checked as any terrain is.
    pub fn build(&self) -> Result<Terrain> {
        let mut terrain = Terrain::default();
        if let Some(map) = &self.map {
            map.check()?;
            terrain.set_map(Some(Arc::clone(map)));
        }
        for (id, (polygon, def)) in (0..).zip(&self.obstacles) {
            terrain.add_obstacle(id, polygon, *def)?;
        }
        Ok(terrain)
    }

    pub fn memory(&self) -> usize {
        let map = self.map.as_ref().map_or(0, |map| map.costs.len() + map.surfaces.len() + size_of_val(&*map.heights));
        map + self.obstacles.iter().map(|(polygon, _)| size_of_val(&**polygon)).sum::<usize>()
    }
}

/// The cells that touch `area`, or else the nearest ones.
fn cropped(map: &Arc<MapDef>, area: Area) -> Arc<MapDef> {
    let cell_at = |point: Vec2| ((point - map.origin) / map.cell_size).as_uvec2().min(UVec2::from(map.size) - 1);
    let first = cell_at(area.0);
    let size = cell_at(area.1) - first + 1;
    if size.to_array() == map.size {
        return Arc::clone(map);
    }
    Arc::new(MapDef {
        origin: map.origin + first.as_vec2() * map.cell_size,
        cell_size: map.cell_size,
        size: size.into(),
        max_slope: map.max_slope,
        costs: cropped_cells(&map.costs, map.size[0], first, size),
        heights: cropped_cells(&map.heights, map.size[0], first, size),
        surfaces: cropped_cells(&map.surfaces, map.size[0], first, size),
        surface_types: map.surface_types.clone(),
    })
}

/// No cells give none.
fn cropped_cells<T: Copy>(cells: &[T], columns: u32, first: UVec2, size: UVec2) -> Vec<T> {
    let rows = cells.chunks(columns as usize).skip(first.y as usize).take(size.y as usize);
    rows.map(|row| &row[first.x as usize..][..size.x as usize]).collect::<Vec<_>>().concat()
}
