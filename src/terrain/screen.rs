//! Line of sight that also tells what is in the way.

use glam::{IVec2, Vec2};

use super::lookout::Lookout;
use super::shape::{Corner, Line, Shape, bounds, box_corners};
use super::{MoveFilter, Terrain};

/// The cells to each side over which a wall is followed along Y.
const LONGEST_RUN: i32 = 48;

/// The outermost corners of a convex outline, to the right and to the left as seen from `eye`, and relative to it.
#[inline]
fn silhouette(corners: &[Corner], eye: Vec2) -> (Vec2, Vec2) {
    let first = corners[0].at - eye;
    corners.iter().map(|corner| corner.at - eye).fold((first, first), |(right, left), at| {
        (if right.perp_dot(at) < 0.0 { at } else { right }, if left.perp_dot(at) > 0.0 { at } else { left })
    })
}

impl Terrain {
    /// The right and left ends, relative to `eye`, of a stretch that lies wholly in the obstacle of its `lookout`, if that
    /// hides what is behind it.
    #[inline]
    pub fn screen_of(&self, lookout: &Lookout, eye: Vec2) -> Option<(Vec2, Vec2)> {
        let (_, shape) = self.shapes.get(lookout.obstacle?)?;
        (!shape.def.admits(MoveFilter::SIGHT)).then(|| silhouette(shape.corners, eye))
    }

    /// Whether a wall stands between `from` and `to`, heights aside. It calls `screen` with the right and left ends,
    /// relative to `from`, of stretches that lie wholly in the wall that it met.
    pub fn is_screened(&self, from: Vec2, to: Vec2, mut screen: impl FnMut(Vec2, Vec2)) -> bool {
        if self.sight().is_clear(from, to, 0.0) {
            return false;
        }
        let line = Line::new(from, to);
        let mut report = |corners: &[Corner]| {
            let (right, left) = silhouette(corners, from);
            screen(right, left);
        };
        let is_in_the_way = |shape: Shape| {
            let span = shape.span(&line, shape.shrunk(0.0, 0.0));
            let Some((enter, leave)) = span.filter(|&(enter, leave)| enter < line.length && leave > 0.0) else {
                return false;
            };
            if shape.is_cells && !self.are_opaque(bounds(shape.corners)) {
                return false;
            }
            report(shape.corners);
            // A map's shapes are runs along X, so a wall along Y would otherwise come one cell at a time.
            self.column_at(line.at(0.5 * (enter + leave))).inspect(|column| report(column));
            true
        };
        let space = self.sight();
        if space.is_on_map(from) && space.is_on_map(to) {
            space.any_near(&line, 0.0, is_in_the_way);
        }
        true
    }

    /// The run of wall cells along Y that holds `point`.
    fn column_at(&self, point: Vec2) -> Option<[Corner; 4]> {
        let walls = self.sight().cells?;
        let frame = walls.frame;
        let cell = frame.cell_at(point);
        let end = |way: IVec2| {
            let cells = (0..LONGEST_RUN).map(|step| cell + way * step);
            cells.take_while(|&cell| (0..frame.size.y).contains(&cell.y) && walls.is_wall(cell)).last()
        };
        let run = frame.area_of((end(IVec2::NEG_Y)?, end(IVec2::Y)?));
        self.are_opaque(run).then(|| box_corners(run))
    }
}
