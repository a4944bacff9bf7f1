//! Which wall an attack-move should break, rather than walk round it.
//!
//! Routes know only open ground. The way through a wall is priced apart from them, in straight lines, and an agent attacks
//! the wall if that is cheaper than what is left of its route.

use glam::Vec2;

use super::Battlefield;
use super::reach::can_engage;
use crate::agents::Activity;
use crate::base::math::{length, max, min};
use crate::exec::Executor;
use crate::locomotion::Locomotion;
use crate::teams::Attitude;
use crate::terrain::shape::{Corner, around};
use crate::terrain::space::Space;

/// Rows in one piece of parallel work.
const CHUNK: usize = 2048;
/// Seconds between an agent's looks for a wall.
const INTERVAL: f32 = 0.4;
/// The walls that are priced in full, out of those that promise most.
const CANDIDATES: usize = 6;
/// The most walls on the way from the first to the goal.
const MOST_WALLS: usize = 8;
/// Lines begin and end this many cm outside a wall.
const OUTSIDE: f32 = 5.0;

/// A building that can be broken.
struct Wall {
    row: usize,
    center: Vec2,
    /// Its cost, less the most by which a way through it can be shorter than one by its centre.
    least_cost: f32,
}

/// Scratch space, which nothing outlives a step in.
#[derive(Default)]
pub struct Breaches {
    walls: Vec<Wall>,
    /// For each chunk, the rows of agents with those of their walls.
    found: Vec<Vec<(usize, usize)>>,
}

impl Breaches {
    /// Looks for the walls of the agents whose turn it is, and of those whose moves may be about to end.
    pub fn find(
        &mut self,
        field: Battlefield,
        locomotion: &Locomotion,
        is_attack_move: impl Fn(usize) -> bool + Sync,
        exec: &Executor,
    ) {
        self.list_walls(field);
        if self.walls.is_empty() {
            return;
        }
        let (agents, walls, period) = (field.agents, &self.walls, field.clock.ticks(INTERVAL) as usize);
        let rows = agents.bodies().len();
        self.found.resize_with(rows.div_ceil(CHUNK), Vec::new);
        exec.for_agents(rows).parallel_for(self.found.iter_mut().enumerate(), |(chunk, found)| {
            for row in chunk * CHUNK..rows.min((chunk + 1) * CHUNK) {
                let course = locomotion.course(row);
                let is_at_dead_end = || course.is_unreachable() && locomotion.is_reported(row);
                let is_due = (row + field.clock.tick as usize).is_multiple_of(period) || is_at_dead_end();
                if is_due && agents.body(row).activity == Activity::Moving && is_attack_move(row) {
                    found.extend(wall_in_the_way(field, locomotion, walls, row).map(|wall| (row, wall)));
                }
            }
        });
    }

    pub fn pop(&mut self) -> Option<(usize, usize)> {
        self.found.iter_mut().find_map(Vec::pop)
    }

    fn list_walls(&mut self, Battlefield { agents, terrain, .. }: Battlefield) {
        self.walls.clear();
        for row in terrain.buildings.iter().filter_map(|(id, _)| agents.living_row(id)) {
            let profile = agents.profile(row);
            if profile.def.breach_cost > 0.0 && profile.def.health > 0 {
                let least_cost = profile.def.breach_cost - 2.0 * profile.outer_radius();
                self.walls.push(Wall { row, center: agents.body(row).position, least_cost });
            }
        }
    }
}

fn wall_in_the_way(field: Battlefield, locomotion: &Locomotion, walls: &[Wall], row: usize) -> Option<usize> {
    let (agents, course) = (field.agents, locomotion.course(row));
    let def = &agents.profile(row).def;
    if def.flying || def.weapons.is_empty() || course.is_pending() {
        return None;
    }
    let (from, goal) = (agents.body(row).position, locomotion.walk(row).goal);
    let route = if course.is_unreachable() { f32::MAX } else { length(course.target() - from) + course.beyond() };
    let way = Way { field, space: field.terrain.space_for(agents.move_filter(row)), row, from, goal };
    let direct = length(goal - from);
    if route <= direct + def.radius {
        return None;
    }

    // The best first, by the least that the way through each could cost.
    let mut candidates = [(f32::MAX, 0); CANDIDATES];
    for wall in walls {
        let least = length(wall.center - from) + wall.least_cost + length(goal - wall.center);
        if least < min(route, candidates[CANDIDATES - 1].0) && way.may_break(wall.row) {
            let place = candidates.partition_point(|candidate| candidate.0 <= least);
            candidates[place..].rotate_right(1);
            candidates[place] = (least, wall.row);
        }
    }
    let priced = candidates.iter().filter(|it| it.0 < route).filter_map(|&(_, wall)| Some((way.through(wall)?, wall)));
    priced.filter(|&(price, _)| price < route).min_by_key(|&(price, _)| price.to_bits()).map(|(_, wall)| wall)
}

/// One agent's way to its goal.
struct Way<'a> {
    field: Battlefield<'a>,
    space: Space<'a>,
    row: usize,
    from: Vec2,
    goal: Vec2,
}

impl Way<'_> {
    fn may_break(&self, wall: usize) -> bool {
        let Battlefield { agents, attitudes, .. } = self.field;
        let def = &agents.profile(wall).def;
        def.breach_cost > 0.0
            && def.health > 0
            && attitudes.of_agent(agents.body(self.row).party(), agents.body(wall).party()) == Attitude::Hostile
            && can_engage(agents, self.row, wall)
    }

    /// The price of going in by the middle of one side of the building in `wall`, and out by that of another.
    fn through(&self, wall: usize) -> Option<f32> {
        let Battlefield { agents, terrain, .. } = self.field;
        let outline = terrain.buildings.outline(agents.id(wall))?;
        let sides = outline.iter().zip(outline.iter().cycle().skip(1));
        let doors = sides.map(|(start, end)| (0.5 * (start.at + end.at) + start.normal * OUTSIDE, start.normal));
        let faces = |&(door, normal): &(Vec2, Vec2), point: Vec2| (point - door).dot(normal) > -OUTSIDE;
        let entries = doors.clone().filter(|it| faces(it, self.from) && self.space.is_clear(self.from, it.0, 0.0));
        let (entry, _) = entries.min_by_key(|it| length(it.0 - self.from).to_bits())?;
        let exits = doors.filter(|it| it.0 != entry && faces(it, self.goal));
        let rest = exits.filter_map(|(exit, _)| Some(length(exit - entry) + self.price_from(exit)?)).reduce(min)?;
        Some(length(entry - self.from) + agents.profile(wall).def.breach_cost + rest)
    }

    /// The price of the straight line to the goal, if all that stands on it can be broken.
    fn price_from(&self, start: Vec2) -> Option<f32> {
        let (mut price, mut at) = (length(self.goal - start), start);
        let heading = (self.goal - start).normalize_or_zero();
        for _ in 0..MOST_WALLS {
            if self.space.is_clear(at, self.goal, 0.0) {
                return Some(price);
            }
            let ([enter, leave], wall) = self.first_building(at, heading)?;
            let is_open_up_to_it = enter <= OUTSIDE || self.space.is_clear(at, at + heading * (enter - OUTSIDE), 0.0);
            // To break the building that is the goal is no way through.
            if !is_open_up_to_it || !self.may_break(wall) || leave >= length(self.goal - at) {
                return None;
            }
            price += self.field.agents.profile(wall).def.breach_cost;
            at += heading * (leave + OUTSIDE);
        }
        None
    }

    /// The first building between `start` and the goal, with the distances at which the line enters and leaves it.
    fn first_building(&self, start: Vec2, heading: Vec2) -> Option<([f32; 2], usize)> {
        let Battlefield { agents, terrain, .. } = self.field;
        let mut first: Option<([f32; 2], usize)> = None;
        terrain.buildings.each_in(around(start, self.goal), |id| {
            let span = terrain.buildings.outline(id).and_then(|outline| crossing(outline, start, heading));
            let met = span.zip(agents.living_row(id));
            first = first.into_iter().chain(met).min_by_key(|&([enter, _], row)| (enter.to_bits(), row));
        });
        first
    }
}

/// The distances between which a ray is within a convex outline.
fn crossing(outline: &[Corner], start: Vec2, heading: Vec2) -> Option<[f32; 2]> {
    let [mut enter, mut leave] = [0.0, f32::MAX];
    for side in outline {
        let (depth, rate) = ((side.at - start).dot(side.normal), heading.dot(side.normal));
        if rate > 0.0 {
            leave = min(leave, depth / rate);
        } else if rate < 0.0 {
            enter = max(depth / rate, enter);
        } else if depth < 0.0 {
            return None;
        }
    }
    (enter < leave).then_some([enter, leave])
}
