//! Maps of 1,024 by 1,024 cells, a metre each and centred on the origin, with buildings at all angles.

use phalanx::{Command, MapDef, Vec2, World};

use crate::worlds::{Random, apply, block, world};

const SIDE: usize = 1024;
const CELL: f32 = 100.0;
const HALF: f32 = SIDE as f32 * CELL / 2.0;

/// The middle of a square in one corner of the city, with room for 10,000.
pub const PLAZA: Vec2 = Vec2::splat(7000.0 - HALF);

pub struct Building {
    pub center: Vec2,
    axis: Vec2,
    half_size: Vec2,
}

impl Building {
    /// About one in each square of side `pitch`, with sides from half of `size` up to `size`.
    pub fn scatter(pitch: f32, size: f32) -> impl Iterator<Item = Self> {
        let (across, mut random) = ((2.0 * HALF / pitch) as usize, Random::new(2));
        block(across * across, pitch, Vec2::ZERO).into_iter().map(move |plot| Self {
            center: plot + random.point(0.15 * pitch),
            axis: random.point(1.0).normalize_or(Vec2::X),
            half_size: Vec2::new(random.between(0.25, 0.5), random.between(0.25, 0.5)) * size,
        })
    }

    fn draw(&self, costs: &mut [u8]) {
        let reach = self.half_size.length();
        let span = |at: f32| ((at - reach + HALF) / CELL) as usize..SIDE.min(((at + reach + HALF) / CELL) as usize + 1);
        for row in span(self.center.y) {
            for column in span(self.center.x) {
                let offset = (Vec2::new(column as f32, row as f32) + 0.5) * CELL - HALF - self.center;
                if Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset)).abs().cmple(self.half_size).all() {
                    costs[row * SIDE + column] = 0;
                }
            }
        }
    }
}

/// A world on one thread, with these buildings as blocked cells.
pub fn world_with(buildings: impl Iterator<Item = Building>) -> World {
    let (mut world, mut map) = (world(1), MapDef::default());
    (map.origin, map.cell_size, map.size) = (Vec2::splat(-HALF), CELL, [SIDE as u32; 2]);
    map.costs = vec![1; SIDE * SIDE];
    buildings.for_each(|building| building.draw(&mut map.costs));
    apply(&mut world, &Command::SetMap(Some(map)));
    world
}

/// About 600 buildings, which cover a third of the ground.
pub fn city() -> World {
    world_with(Building::scatter(4000.0, 3200.0).filter(|building| (building.center - PLAZA).max_element() > 8500.0))
}

/// Points all over the map where an agent of this radius can stand.
pub fn free_points(world: &World, count: usize, radius: f32, seed: u64) -> Vec<Vec2> {
    let mut random = Random::new(seed);
    let points = std::iter::repeat_with(|| random.point(HALF));
    points.filter(|&point| world.is_free(point, radius) == Ok(true)).take(count).collect()
}
