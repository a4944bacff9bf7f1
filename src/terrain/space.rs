//! Questions about the room that a round body has among walls, obstacles and, if asked, blockers.

use std::cell::Cell;

use glam::{Vec2, vec2};

use super::grid::Grid;
use super::shape::{Area, Line, Shape, grown, meets_box, overlap, union};
use super::shape_set::ShapeSet;
use crate::base::math::{length, max, min};

// How many skins deep a body may be in a wall before each test objects. Each accepts what the one before returns.
const TOUCHING: f32 = 1.0;
const FREE: f32 = 3.0;
const CLEAR: f32 = 4.0;

/// The work of a query apart from the grid cells that it visits.
const QUERY_WORK: u32 = 8;
/// The walls that one slide may glance off.
const GLANCES: usize = 5;
/// The directions in which free ground is looked for.
const RAYS: usize = 32;

pub struct Space<'a> {
    pub grid: Option<&'a Grid>,
    pub obstacles: &'a ShapeSet,
    pub blockers: Option<&'a ShapeSet>,
    /// The work done so far. It leaves out the trees, whose layout a distant change can alter.
    pub work: Cell<u32>,
}

impl Space<'_> {
    pub fn add_work(&self, work: u32) {
        self.work.set(self.work.get().saturating_add(work));
    }

    #[inline]
    pub fn any_near(&self, line: &Line, reach: f32, mut found: impl FnMut(Shape) -> bool) -> bool {
        self.any_run_near(line, reach, |grid, run| grid.as_shape(run, &mut found))
            || self.any_shape_near(line, reach, found)
    }

    #[inline]
    fn any_run_near(&self, line: &Line, reach: f32, mut found: impl FnMut(&Grid, Area) -> bool) -> bool {
        let mut work = QUERY_WORK;
        let any = self.grid.is_some_and(|grid| grid.any_near(line, reach, &mut work, |run| found(grid, run)));
        self.add_work(work);
        any
    }

    #[inline]
    fn any_shape_near(&self, line: &Line, reach: f32, mut found: impl FnMut(Shape) -> bool) -> bool {
        self.obstacles.any_near(line, reach, &mut found)
            || self.blockers.is_some_and(|blockers| blockers.any_near(line, reach, found))
    }

    /// False if `area` is sure to be empty.
    pub fn may_touch(&self, area: Area) -> bool {
        let mut any = self.grid.is_some_and(|grid| grid.may_touch(area));
        for shapes in [Some(self.obstacles), self.blockers].into_iter().flatten() {
            shapes.each_in(area, |_| any = true);
        }
        any
    }

    #[inline]
    fn each_near(&self, line: &Line, reach: f32, mut found: impl FnMut(Shape)) {
        self.any_near(line, reach, |shape| {
            found(shape);
            false
        });
    }

    #[inline]
    pub fn is_on_map(&self, point: Vec2) -> bool {
        self.grid.is_none_or(|grid| overlap(grid.area, (point, point)))
    }

    pub fn keep_on_map(&self, point: Vec2, radius: f32) -> Vec2 {
        let Some(&Grid { area: (low, high), .. }) = self.grid else { return point };
        let keep = |axis: usize| {
            let inset = min(radius, (high[axis] - low[axis]) * 0.5);
            min(max(point[axis], low[axis] + inset), high[axis] - inset)
        };
        vec2(keep(0), keep(1))
    }

    pub fn is_free(&self, point: Vec2, radius: f32) -> bool {
        let overlaps = |shape: Shape| shape.separation(point).0 < shape.shrunk(radius, FREE);
        self.add_work(QUERY_WORK / 2);
        let (line, area) = (Line::new(point, point), grown((point, point), radius));
        let run_overlaps =
            |grid: &Grid, run| meets_box(&line, grid.as_shape(run, |shape| shape.shrunk(radius, FREE)), run);
        let in_cells =
            self.grid.is_some_and(|grid| grid.may_touch(area)) && self.any_run_near(&line, radius, run_overlaps);
        self.is_on_map(point) && !in_cells && !self.any_shape_near(&line, radius, overlaps)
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
        let blocks = |shape: Shape| {
            let span = shape.span(line, shape.shrunk(radius, CLEAR));
            span.is_some_and(|(enter, leave)| enter < line.length && leave > 0.0) && !excused(shape)
        };
        let run_blocks =
            |grid: &Grid, run| meets_box(line, grid.as_shape(run, |shape| shape.shrunk(radius, CLEAR)), run);
        self.is_on_map(line.from)
            && self.is_on_map(line.to)
            && !self.any_run_near(line, radius, run_blocks)
            && !self.any_shape_near(line, radius, blocks)
    }

    /// The cost of going straight from `from` to `to`, walls aside. Past `limit` it is only known to be too high.
    pub fn weigh(&self, from: Vec2, to: Vec2, limit: f32) -> f32 {
        let Some(grid) = self.grid.filter(|grid| grid.has_costs) else { return length(to - from) };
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
        let (mut nearest, mut contact) = (line.length, None);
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
                (nearest, contact) = (travel, Some((at + normal * relief, normal)));
            }
        });
        contact
    }

    pub fn slide(&self, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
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
            (line, last_normal) = (Line::new(at, at + along), normal);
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

    /// Slides from `from` toward `goal` for as long as that gets nearer.
    pub fn creep(&self, mut from: Vec2, goal: Vec2, radius: f32) -> Vec2 {
        for _ in 0..8 {
            let next = self.slide(from, goal, radius);
            if length(goal - next) > length(goal - from) - 0.1 {
                break;
            }
            from = next;
        }
        from
    }

    pub fn nearest_free(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        if self.is_free(point, radius) {
            return Some(point);
        }
        let start = self.keep_on_map(point, radius);
        let mut push = (0.0, Vec2::ZERO);
        self.each_near(&Line::new(start, start), radius, |shape| {
            let (distance, normal) = shape.separation(start);
            if radius - distance > push.0 {
                push = (radius - distance, normal);
            }
        });
        let pushed = start + push.1 * push.0;
        if self.is_free(pushed, radius) {
            return Some(pushed);
        }
        let found = self.free_along_rays(start, radius).or_else(|| self.free_along_rows(start, radius))?;
        Some(self.creep(found, point, radius))
    }

    /// Everything that can be in the way lies in this area.
    fn extent(&self) -> Area {
        let shapes = self.blockers.iter().fold(self.obstacles.area(), |area, blockers| union(area, blockers.area()));
        self.grid.map_or(shapes, |grid| grid.area)
    }

    /// Walks outward along a fan of rays, always on the one that has come least far.
    fn free_along_rays(&self, start: Vec2, radius: f32) -> Option<Vec2> {
        let mut rays: [(f32, Vec2); RAYS] = std::array::from_fn(|index| {
            let quarter = Line::new(Vec2::ZERO, vec2(4.0, (index / 4) as f32 - 3.0)).direction;
            (0.0, (0..index % 4).fold(quarter, |direction, _| direction.perp()))
        });
        let extent = grown(self.extent(), 2.0 * radius + 100.0);
        loop {
            let (distance, direction) =
                rays.iter_mut().min_by(|a, b| a.0.total_cmp(&b.0)).filter(|ray| ray.0 < f32::MAX)?;
            let at = start + *direction * *distance;
            if !self.is_on_map(at) || !overlap(extent, (at, at)) {
                *distance = f32::MAX;
                continue;
            }
            let (probe, mut step) = (Line { from: at, to: at, direction: *direction, length: 0.0 }, 0.0);
            self.each_near(&probe, radius, |shape| {
                if shape.separation(at).0 < shape.shrunk(radius, FREE) {
                    step = max(step, max(shape.span(&probe, radius).map_or(0.0, |span| span.1), shape.skin));
                }
            });
            if step == 0.0 {
                return Some(at);
            }
            *distance += max(step, *distance * 1e-6);
        }
    }

    /// The last resort, for a map whose little free ground lies between the rays.
    fn free_along_rows(&self, start: Vec2, radius: f32) -> Option<Vec2> {
        let grid = self.grid?;
        let (low, high) = grid.area;
        let rows = (1..2 * grid.map.size[1]).map(|half| low.y + half as f32 * 0.5 * grid.map.cell_size);
        let middles = rows.flat_map(|y| {
            let line = Line::new(vec2(low.x, y), vec2(high.x, y));
            self.free_stretches(&line, radius).into_iter().map(move |(from, to)| line.at((from + to) * 0.5))
        });
        let free = middles.filter(|&point| self.is_free(point, radius));
        free.min_by(|a, b| a.distance_squared(start).total_cmp(&b.distance_squared(start)))
    }
}
