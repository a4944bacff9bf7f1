//! The ground and the fog, which are sent when they change.

use glam::UVec2;
use phalanx::limits::MAX_COORDINATE;
use phalanx::{Team, Vec2, World};
use serde_json::{Value, json};

use super::{Frame, digest};
use crate::picture::Ground;
use crate::view::request::Look;

/// Small maps get up to four texels along a cell, within this many along a side, for round outlines.
const FINE_SIDE: u32 = 1024;
/// A view of more fog cells than this along a side gets `COARSE_FOG_SIDE` samples instead.
const MAX_FOG_SIDE: f32 = 1024.0;
const COARSE_FOG_SIDE: u32 = 256;
/// The fog's rectangle grows to multiples of this many cells, so that a little panning leaves it as it is.
const FOG_BLOCK: f32 = 32.0;

#[derive(Default)]
pub struct Scenery {
    /// The terrain that the rest was made from.
    terrain_hash: Option<u64>,
    ground: Ground,
    /// Counts the changes of the map.
    revision: u64,
    layout: Value,
    texels: Vec<u8>,
}

impl Scenery {
    pub(super) fn write(&mut self, frame: &mut Frame, world: &World) {
        self.update(world);
        if frame.seen.is_new("map", self.revision) {
            frame.header["map"] = self.layout.clone();
            frame.part("map", |bytes| bytes.extend_from_slice(&self.texels));
        }
        if frame.seen.is_new("obstacles", world.terrain_hash()) {
            let describe = |(corners, colour): &(Vec<Vec2>, _)| json!({ "corners": corners, "colour": colour });
            frame.header["obstacles"] = self.ground.obstacles.values().map(describe).collect();
        }
    }

    fn update(&mut self, world: &World) {
        if self.terrain_hash.replace(world.terrain_hash()) == Some(world.terrain_hash()) {
            return;
        }
        let old = std::mem::replace(&mut self.ground, Ground::default().updated(&world.terrain_commands()));
        if old.map == self.ground.map {
            return;
        }
        let detail = self.ground.map.as_ref().map_or(1, |map| (FINE_SIDE / map.size[0].max(map.size[1])).clamp(1, 4));
        self.revision += 1;
        self.texels = self.ground.texels(detail);
        self.layout = match &self.ground.map {
            Some(map) => layout(map.origin, UVec2::from(map.size) * detail, Vec2::splat(map.cell_size / detail as f32)),
            None => Value::Null,
        };
    }
}

/// Where the texels of an image lie.
fn layout(low: Vec2, size: UVec2, texel: Vec2) -> Value {
    json!({ "low": low, "high": low + size.as_vec2() * texel, "size": size })
}

/// Two bits for each cell, from the lowest of a byte up: 0 is hidden, 2 explored and 3 visible.
pub(super) fn write_fog(frame: &mut Frame, world: &World, look: &Look) {
    let (layout, cells) = look.fog.and_then(|team| fog(world, Team(team), look)).unwrap_or_default();
    let pack = |four: &[u8]| four.iter().rev().fold(0, |byte, cell| byte << 2 | cell >> 6);
    if frame.seen.is_new("fog", digest(&cells) ^ digest(layout.to_string().as_bytes())) {
        frame.header["fog"] = layout;
        frame.part("fog", |bytes| bytes.extend(cells.chunks(4).map(pack)));
    }
}

fn fog(world: &World, team: Team, look: &Look) -> Option<(Value, Vec<u8>)> {
    let cell_size = world.fog()?.cell_size;
    let block = FOG_BLOCK * cell_size;
    let limit = Vec2::splat((MAX_COORDINATE / cell_size).floor() * cell_size);
    let low = ((look.low / block).floor() * block).clamp(-limit, limit);
    let high = ((look.high / block).ceil() * block).clamp(-limit, limit);
    let cells = ((high - low) / cell_size).round();
    if cells.max_element() <= MAX_FOG_SIDE {
        let bytes = world.fog_texture(team, low + 0.5 * cell_size, cells.as_uvec2().to_array()).ok()?;
        return Some((layout(low, cells.as_uvec2(), Vec2::splat(cell_size)), bytes));
    }
    let texel = (high - low) / COARSE_FOG_SIDE as f32;
    let places = (0..COARSE_FOG_SIDE.pow(2)).map(|index| UVec2::new(index % COARSE_FOG_SIDE, index / COARSE_FOG_SIDE));
    let points: Vec<_> = places.map(|place| low + (place.as_vec2() + 0.5) * texel).collect();
    let bytes = world.visibility(team, &points).ok()?.into_iter().map(|visibility| visibility as u8).collect();
    Some((layout(low, UVec2::splat(COARSE_FOG_SIDE), texel), bytes))
}
