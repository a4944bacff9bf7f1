//! Finds a squad's route: moves a lone walker's path away from the walls, and notes where it stays too narrow.

use glam::Vec2;

use super::ground::{Footing, Walls};
use super::layout::Outline;
use super::route::{Gap, Route};
use crate::base::limits::MAX_RADIUS;
use crate::base::math::{length, max, min};
use crate::pathfinding::Navigation;

/// A route that is wide enough is taken if it is at most so many times as long as the shortest.
const DETOUR: f32 = 1.25;
/// How often a path is moved away from the walls.
const ROUNDS: usize = 3;
/// How steeply it may leave its old line, in cm aside for each cm along.
const SLOPE: f32 = 0.5;
/// How steeply the room that it keeps grows away from a gap.
const FUNNEL: f32 = 0.4;
/// The most points at which one route is measured.
const MOST_STATIONS: f32 = 4096.0;
/// A point that lies within so many cm of the line between its neighbours is no bend.
const STRAIGHT: f32 = 0.5;
/// Outer files keep this part of the pitch from walls: where there is room, and in a gap.
const COMFORT: f32 = 0.75;
const SQUEEZE: f32 = 0.15;
/// The work of a search, apart from that for each of its stations.
const SEARCH_WORK: u32 = 600;

/// The points from a squad's centre to the end of its way.
pub struct Path {
    pub points: Vec<Vec2>,
    pub is_unreachable: bool,
    pub work: u32,
}

pub fn find_path(from: Vec2, to: Vec2, outline: &Outline, footing: Footing, navigation: &mut Navigation) -> Path {
    let straight = Path { points: vec![from, to], is_unreachable: false, work: 0 };
    let wide = outline.half_width + outline.radius;
    // A goal in a wall or off the map has been reached when the squad stands against that.
    let is_far_short = |end: Vec2| length(end - to) > outline.pitch + outline.half_width;
    let Some(walls) = footing.walls(navigation.terrain()) else {
        let space = navigation.terrain().space();
        let end = if space.is_on_map(to) { to } else { space.keep_on_map(to, wide) };
        let is_unreachable = is_far_short(space.keep_on_map(to, 0.0));
        return Path { points: vec![from, end], is_unreachable, work: 0 };
    };
    if walls.space.is_plain(from, to, wide) {
        return straight;
    }
    let is_goal_free = walls.space.is_free(to, outline.radius);
    let mut path = Path { points: footing.find_path(from, to, outline.radius, navigation), ..straight };
    let end = path.points.last().copied().unwrap_or(from);
    path.is_unreachable = is_far_short(end) || (is_goal_free && length(end - to) > outline.radius);
    path.work = if path.points.len() > 2 || end != to { SEARCH_WORK } else { 0 };
    path.points.insert(0, from);
    let shortest = Route::through(path.points.iter().copied()).length();
    let fits = path.keep_from_walls(outline, footing, navigation);
    if !fits && !path.is_unreachable && wide <= MAX_RADIUS {
        path.work += SEARCH_WORK;
        let mut points = footing.find_path(from, end, wide, navigation);
        let arrives = points.last().is_some_and(|&last| length(last - end) <= wide);
        points.insert(0, from);
        points.push(end);
        if arrives && is_passable(&points, footing, navigation) && length_of(&points) <= DETOUR * shortest + wide {
            path.points = points;
            path.keep_from_walls(outline, footing, navigation);
        }
    }
    path
}

fn length_of(points: &[Vec2]) -> f32 {
    points.windows(2).map(|leg| length(leg[1] - leg[0])).sum()
}

fn is_passable(points: &[Vec2], footing: Footing, navigation: &Navigation) -> bool {
    let Some(walls) = footing.walls(navigation.terrain()) else { return true };
    points.windows(2).all(|leg| walls.space.is_clear(leg[0], leg[1], 0.5 * walls.radius))
}

impl Path {
    /// Says whether the squad's own shape then fits everywhere.
    fn keep_from_walls(&mut self, outline: &Outline, footing: Footing, navigation: &Navigation) -> bool {
        let Some(walls) = footing.walls(navigation.terrain()) else { return true };
        let wanted = outline.half_width + COMFORT * outline.pitch;
        for _ in 0..ROUNDS {
            let stations = measure(&Route::through(self.points.iter().copied()), 2.0 * wanted, &walls);
            self.work += stations.len() as u32;
            if stations.iter().all(|station| min(station.room[0], station.room[1]) >= wanted) {
                return true;
            }
            self.points = moved_aside(&stations, wanted, &walls);
        }
        find_gaps(&Route::through(self.points.iter().copied()), outline, &walls).is_empty()
    }
}

/// A point of a route, and the room beside it.
struct Station {
    at: Vec2,
    way: f32,
    /// Toward the Y of a frame that follows the route.
    aside: Vec2,
    /// Against `aside`, and along it.
    room: [f32; 2],
}

/// Measures the room, up to `most`, at points so close that no wall can slip between them.
fn measure(route: &Route, most: f32, walls: &Walls) -> Vec<Station> {
    if route.is_empty() {
        return Vec::new();
    }
    let count = min(route.length() / (1.5 * walls.radius), MOST_STATIONS) as usize + 1;
    let step = route.length() / count as f32;
    let window = max(step, 0.125 * most);
    let station = |index: usize| {
        let way = index as f32 * step;
        let at = walls.off_walls(route.point(way));
        let aside = route.heading(way - window, way + window).unwrap_or(Vec2::X).perp();
        let room = if walls.are_far(at, most) { [most; 2] } else { [-aside, aside].map(|to| walls.room(at, to, most)) };
        Station { at, way, aside, room }
    };
    (0..=count).map(station).collect()
}

/// The stations, each `wanted` cm from the walls or else midway between them. The two ends stay.
fn moved_aside(stations: &[Station], wanted: f32, walls: &Walls) -> Vec<Vec2> {
    let (step, total) = (stations[1].way, stations[stations.len() - 1].way);
    // Near a gap the squad is a column, and to keep the room of its own shape there would throw it across the mouth.
    let mut lacks: Vec<f32> = stations.iter().map(|it| max(wanted - 0.5 * (it.room[0] + it.room[1]), 0.0)).collect();
    spread(&mut lacks, FUNNEL * step);
    let keep = |index: usize| wanted - lacks[index];
    // How far each must move away from either side, for its own sake or to lead up to a neighbour.
    let [up, down] = [0, 1].map(|side| {
        let mut pushes: Vec<f32> = (0..stations.len()).map(|index| keep(index) - stations[index].room[side]).collect();
        spread(&mut pushes, SLOPE * step);
        pushes
    });
    let shift = |index: usize| {
        let station = &stations[index];
        let (least, most) = (up[index], -down[index]);
        let shift = if least > most { 0.5 * (least + most) } else { min(max(0.0, least), most) };
        let own = min(max(shift, keep(index) - station.room[0]), station.room[1] - keep(index));
        let leeway = min(station.way, total - station.way);
        station.at + station.aside * min(max(own, -leeway), leeway)
    };
    let mut points: Vec<Vec2> = (0..stations.len()).map(shift).collect();
    smooth(&mut points, (0.5 * wanted / step) as usize + 1, walls);
    points
}

/// Raises each value to those of its neighbours, less `fall` for each step between them.
fn spread(values: &mut [f32], fall: f32) {
    for index in 1..values.len() {
        values[index] = max(values[index], values[index - 1] - fall);
    }
    for index in (1..values.len()).rev() {
        values[index - 1] = max(values[index - 1], values[index] - fall);
    }
}

/// Rounds the corners, as far as walls allow.
fn smooth(points: &mut [Vec2], rounds: usize, walls: &Walls) {
    /// More would cost much on a wide squad's long route, and gain little.
    const MOST_ROUNDS: usize = 12;
    for _ in 0..rounds.min(MOST_ROUNDS) {
        for index in 1..points.len() - 1 {
            let between = 0.5 * (points[index - 1] + points[index + 1]);
            let is_bend = length(between - points[index]) > STRAIGHT;
            if is_bend && walls.space.is_clear(points[index], between, 0.75 * walls.radius) {
                points[index] = between;
            }
        }
    }
}

/// `points`, less those that lie on the line between their neighbours.
pub fn bends_of(points: &[Vec2]) -> Vec<Vec2> {
    let mut bends: Vec<Vec2> = points.first().copied().into_iter().collect();
    for pair in points.windows(2).skip(1) {
        let (last, next) = (bends[bends.len() - 1], pair[1]);
        let onward = (pair[0] - last).normalize_or_zero();
        if onward.perp_dot(next - pair[0]).abs() > STRAIGHT || onward.dot(next - pair[0]) < 0.0 {
            bends.push(pair[0]);
        }
    }
    bends.extend(points.last());
    bends
}

/// The stretches of `route` on which a squad of this `outline` must drop files.
pub fn find_gaps(route: &Route, outline: &Outline, walls: &Walls) -> Vec<Gap> {
    let width = 2.0 * outline.half_width;
    let mut gaps: Vec<Gap> = Vec::new();
    if width == 0.0 {
        return gaps;
    }
    for Station { way, room, .. } in measure(route, width + outline.pitch, walls) {
        if room[0] + room[1] >= width {
            continue;
        }
        let left = max(room[0] + room[1] - 2.0 * SQUEEZE * outline.pitch, 0.0);
        match gaps.last_mut() {
            // It would not have formed again before the next.
            Some(last) if way - last.to < width + outline.depth() => {
                last.to = way;
                last.width = min(last.width, left);
            }
            _ => gaps.push(Gap { from: way, to: way, width: left }),
        }
    }
    gaps
}

/// The point near `centre` at which a squad with this `facing` stands clear of the walls, as far as there is room.
pub fn make_room(centre: Vec2, facing: Vec2, outline: &Outline, walls: &Walls) -> Vec2 {
    if walls.are_far(centre, outline.reach()) || !walls.space.is_free(centre, 0.75 * walls.radius) {
        return centre;
    }
    let along = |centre: Vec2, axis: Vec2, [behind, ahead]: [f32; 2]| {
        let [back, forth] = [-axis, axis].map(|direction| walls.room(centre, direction, behind + ahead));
        let (least, most) = (behind - back, forth - ahead);
        centre
            + axis
                * if least > most { min(max(0.5 * (least + most), -back), forth) } else { min(max(0.0, least), most) }
    };
    let centre = along(centre, facing.perp(), [outline.half_width; 2]);
    along(centre, facing, [outline.rear, outline.front])
}
