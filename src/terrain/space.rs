//! Questions about the room that a round body has among walls, obstacles and, if asked, blockers.

use std::cell::Cell;

use glam::{Vec2, vec2};

use super::access::MoveFilter;
use super::distance_grid::{DistanceGrid, Surroundings};
use super::free_space::FreeSpace;
use super::grid::Grid;
use super::shape::{Area, Line, Shape, grown, meets_box, overlap};
use super::shape_set::{ShapeSet, is_near};
use super::wall_cells::WallCells;
use crate::base::math::{length, max, min};

// How many skins deep a body may be in a wall before each test objects. Each accepts what the one before returns.
const TOUCHING: f32 = 1.0;
const FREE: f32 = 3.0;
const CLEAR: f32 = 4.0;

/// The work of a query apart from the grid cells that it visits.
const QUERY_WORK: u32 = 8;
/// The walls that one slide may glance off.
const GLANCES: usize = 5;

/// A view of the walls that one kind of body is tested against.
#[derive(Clone)]
pub struct Space<'a> {
    pub filter: MoveFilter,
    pub grid: Option<&'a Grid>,
    /// The cells of `grid` that the filter makes walls.
    pub cells: Option<&'a WallCells>,
    /// Also those that the filter lets through.
    pub obstacles: &'a ShapeSet,
    pub blockers: Option<&'a ShapeSet>,
    /// Without it the answers are the same, and the work depends on nothing but the walls close by.
    pub distances: Option<&'a DistanceGrid>,
    pub free_space: &'a FreeSpace,
    /// The work done so far. It leaves out the trees, whose layout a distant change can alter.
    pub work: Cell<u32>,
}

impl Space<'_> {
    #[inline]
    pub fn add_work(&self, work: u32) {
        self.work.set(self.work.get().saturating_add(work));
    }

    #[inline(always)]
    pub(super) fn surroundings(&self, point: Vec2) -> Surroundings {
        let Some(distances) = self.distances else { return Surroundings::UNKNOWN };
        distances.around(point, self.cells, self.obstacles)
    }

    /// Calls `found` with each wall that may be within `reach` of `line`, until it returns true.
    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, found: impl FnMut(Shape) -> bool) -> bool {
        self.any_wall_near(line, reach, |_, _| true, found)
    }

    /// As `any_near`, but a run of wall cells must first pass `run_matters`.
    #[inline]
    fn any_wall_near(
        &self,
        line: &Line,
        reach: f32,
        run_matters: impl Fn(&WallCells, Area) -> bool,
        mut found: impl FnMut(Shape) -> bool,
    ) -> bool {
        let start = self.surroundings(line.from);
        let is_short = line.length + reach < min(start.to_cells, start.to_other_obstacles) || line.length == 0.0;
        let end = if is_short { start } else { self.surroundings(line.to) };
        // A wall within reach of the line would be nearer to its two ends than this, in sum.
        let nearest_sum = line.length + 2.0 * reach;

        self.add_work(1);
        if let Some(cells) = self.cells.filter(|_| start.to_cells + end.to_cells <= nearest_sum) {
            let mut work = QUERY_WORK - 1;
            let any = cells
                .any_near(line, reach, &mut work, |run| run_matters(cells, run) && cells.as_shape(run, &mut found));
            self.add_work(work);
            if any {
                return true;
            }
        }
        let mut found = |shape: Shape| self.minds(shape) && found(shape);
        let any = if start.to_other_obstacles + end.to_other_obstacles <= nearest_sum {
            self.add_work(QUERY_WORK / 2);
            self.obstacles.any_near(line, reach, &mut found)
        } else {
            let mut test = |handle| {
                self.obstacles.get(handle).is_some_and(|(bounds, shape)| is_near(line, reach)(bounds) && found(shape))
            };
            test(start.obstacle) || (end.obstacle != start.obstacle && test(end.obstacle))
        };
        any || self.blockers.is_some_and(|blockers| blockers.any_near(line, reach, found))
    }

    /// Whether `shape` is a wall under the filter.
    #[inline]
    pub fn minds(&self, shape: Shape) -> bool {
        !shape.def.admits(self.filter)
    }

    /// Calls `found` with each obstacle or blocker whose bounds overlap `area`.
    pub fn each_shape_in(&self, area: Area, mut found: impl FnMut(Shape)) {
        for shapes in [Some(self.obstacles), self.blockers].into_iter().flatten() {
            shapes.each_in(area, |_, shape| {
                if self.minds(shape) {
                    found(shape);
                }
            });
        }
    }

    /// False if `area` is sure to be empty.
    pub fn may_touch(&self, area: Area) -> bool {
        let mut any = self.cells.is_some_and(|cells| cells.may_touch(area));
        self.each_shape_in(area, |_| any = true);
        any
    }

    /// The quickest test. True means that `point` is on the map, with no wall within `reach` along either axis.
    #[inline(always)]
    fn is_far_from_walls(&self, point: Vec2, reach: f32) -> bool {
        let near = self.surroundings(point);
        let area = grown((point, point), reach);
        let clear_of_cells = |cells: &WallCells| near.to_cells > 1.5 * reach || cells.is_far_from(point, reach);
        let clear_of_obstacles = || {
            near.to_other_obstacles > 1.5 * reach
                && self.obstacles.get(near.obstacle).is_none_or(|(bounds, _)| !overlap(bounds, area))
        };
        self.cells.is_none_or(clear_of_cells)
            && (self.obstacles.is_empty() || clear_of_obstacles())
            && self.blockers.is_none_or(ShapeSet::is_empty)
    }

    #[inline]
    pub(super) fn each_near(&self, line: &Line, reach: f32, mut found: impl FnMut(Shape)) {
        self.any_near(line, reach, |shape| {
            found(shape);
            false
        });
    }

    #[inline]
    pub fn is_on_map(&self, point: Vec2) -> bool {
        self.grid.is_none_or(|grid| overlap(grid.frame.area, (point, point)))
    }

    pub fn keep_on_map(&self, point: Vec2, radius: f32) -> Vec2 {
        let Some((low, high)) = self.grid.map(|grid| grid.frame.area) else { return point };
        let keep = |axis: usize| {
            let inset = min(radius, (high[axis] - low[axis]) * 0.5);
            min(max(point[axis], low[axis] + inset), high[axis] - inset)
        };
        vec2(keep(0), keep(1))
    }

    /// Whether a body is on the map and in no wall, rounding aside.
    #[inline]
    pub fn is_free(&self, point: Vec2, radius: f32) -> bool {
        let work = self.work.get();
        let is_free =
            self.is_far_from_walls(point, radius) || (self.is_on_map(point) && !self.overlaps_wall(point, radius));
        // Whether the quick test suffices can depend on distant walls, and the work must not.
        self.work.set(work.saturating_add(2 * QUERY_WORK));
        is_free
    }

    fn overlaps_wall(&self, point: Vec2, radius: f32) -> bool {
        let overlaps = |shape: Shape| shape.separation(point).0 < shape.shrunk(radius, FREE);
        self.any_near(&Line::new(point, point), radius, overlaps)
    }

    /// Whether a body can go straight from `from` to `to`.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.is_passable(&Line::new(from, to), radius, |_| false)
    }

    /// As `is_clear`, but for a walker: the crowd may press it into a blocker, and one may stand on its goal.
    pub fn can_walk(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let line = Line::new(from, to);
        self.is_passable(&line, radius, |shape| {
            let leaves = |(distance, away): (f32, Vec2)| distance < radius && away.dot(line.direction) > -0.2;
            shape.is_disc() && (leaves(shape.separation(from)) || shape.separation(to).0 < shape.shrunk(radius, CLEAR))
        })
    }

    #[inline]
    fn is_passable(&self, line: &Line, radius: f32, excused: impl Fn(Shape) -> bool) -> bool {
        let run_blocks =
            |cells: &WallCells, run| meets_box(line, cells.as_shape(run, |shape| shape.shrunk(radius, CLEAR)), run);
        let blocks = |shape: Shape| shape.is_cells || (blocks(shape, line, radius) && !excused(shape));
        self.is_on_map(line.from) && self.is_on_map(line.to) && !self.any_wall_near(line, radius, run_blocks, blocks)
    }

    /// The cost of going straight from `from` to `to`, walls aside. Past `limit` it is only known to be too high.
    pub fn weigh(&self, from: Vec2, to: Vec2, limit: f32) -> f32 {
        let Some(grid) = self.grid.filter(|grid| grid.costs.vary) else { return length(to - from) };
        let mut work = QUERY_WORK / 2;
        let cost = grid.weigh(&Line::new(from, to), limit, &mut work);
        self.add_work(work);
        cost
    }

    /// The cost of walking straight from `from` to `to`, if that is possible for at most `limit`.
    pub fn walk_cost(&self, from: Vec2, to: Vec2, radius: f32, limit: f32) -> Option<f32> {
        (length(to - from) <= limit && self.can_walk(from, to, radius))
            .then(|| self.weigh(from, to, limit))
            .filter(|&cost| cost <= limit)
    }

    /// Whether no route from `from` to `to` could be better than the straight line.
    pub fn is_plain(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.walk_cost(from, to, radius, length(to - from) * 1.001 + 1.0).is_some()
    }

    /// How far a body can go along `line`.
    pub fn room(&self, line: &Line, radius: f32) -> f32 {
        let mut room = line.length;
        self.each_near(line, radius, |shape| {
            if let Some((enter, _)) = shape.span(line, shape.shrunk(radius, CLEAR)).filter(|span| span.1 > 0.0) {
                room = min(room, max(enter, 0.0));
            }
        });
        room
    }

    /// The stretches of `line` on which a body is free, in order. Some may be off the map.
    pub fn free_stretches(&self, line: &Line, radius: f32) -> Vec<(f32, f32)> {
        let mut spans = vec![(line.length, f32::MAX)];
        self.each_near(line, radius, |shape| spans.extend(shape.span(line, shape.shrunk(radius, TOUCHING))));
        spans.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut start = 0.0;
        let gap_before = |(enter, leave): (f32, f32)| {
            let gap = (start, enter);
            start = max(start, leave);
            (gap.0 < gap.1).then_some(gap)
        };
        spans.into_iter().filter_map(gap_before).collect()
    }

    /// Where a body that goes along `line` first touches a wall, and that wall's normal.
    fn first_contact(&self, line: &Line, radius: f32) -> Option<(Vec2, Vec2)> {
        /// A line of this many radii that leads into a vast wall would be tested against every row of that.
        const LONG: f32 = 32.0;
        const START: f32 = 4.0;
        let start = (line.length > LONG * radius).then(|| Line::new(line.from, line.at(START * radius)));
        start.and_then(|start| self.contact_on(&start, radius)).or_else(|| self.contact_on(line, radius))
    }

    fn contact_on(&self, line: &Line, radius: f32) -> Option<(Vec2, Vec2)> {
        let mut nearest = line.length;
        let mut contact = None;
        self.each_near(line, radius, |shape| {
            let Some((enter, leave)) = shape.span(line, shape.shrunk(radius, TOUCHING)) else { return };
            let travel = max(enter, 0.0);
            if leave <= 0.0 || travel >= nearest {
                return;
            }
            let at = line.at(travel);
            let (distance, normal) = shape.separation(at);
            // The distance from a convex shape is convex, so a body that is not closing in never will.
            if normal.dot(line.direction) < 0.0 {
                let relief = min(max(radius - distance, 0.0), 2.0 * shape.skin);
                nearest = travel;
                contact = Some((at + normal * relief, normal));
            }
        });
        contact
    }

    /// Where a body ends that moves from `from` toward `to` and slides along the walls in its way. Exactly `to` if it
    /// touches none.
    #[inline]
    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let reach = radius + max((to.x - from.x).abs(), (to.y - from.y).abs());
        if self.is_far_from_walls(from, reach) { to } else { self.slide_among_walls(from, to, radius) }
    }

    fn slide_among_walls(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
        let mut line = Line::new(from, to);
        let Some(mut contact) = self.first_contact(&line, radius) else { return to };
        let first_stop = contact.0;
        let mut last_normal = Vec2::ZERO;
        let mut end = first_stop;
        for _ in 0..GLANCES {
            let (at, normal) = contact;
            let along = normal.perp() * (line.to - at).dot(normal.perp());
            end = at;
            let cornered = along.dot(last_normal) < 0.0 && normal.dot(last_normal) < 0.999;
            if cornered || along.dot(to - from) <= 0.0 {
                break;
            }
            line = Line::new(at, at + along);
            last_normal = normal;
            match self.first_contact(&line, radius) {
                Some(next) => contact = next,
                None => {
                    end = line.to;
                    break;
                }
            }
        }
        [end, first_stop].into_iter().find(|&point| self.is_free(point, radius)).unwrap_or(from)
    }
}

/// Whether a body that goes along `line` runs into `shape`.
#[inline]
pub fn blocks(shape: Shape, line: &Line, radius: f32) -> bool {
    shape.span(line, shape.shrunk(radius, CLEAR)).is_some_and(|(enter, leave)| enter < line.length && leave > 0.0)
}
