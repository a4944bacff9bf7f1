//! Which wall an attack-move should break, rather than walk round it.
//!
//! Routes know only open ground. The way through a wall is priced apart from them, in straight lines, and an agent attacks
//! the wall if that is cheaper than what is left of its route. One that is shut out also looks for [a gate](super::gates).

use glam::{IVec2, Vec2};

use super::Battlefield;
use super::gates::{Door, GateFinder, Gates};
use super::reach::{can_engage, can_lob_at, longest_suited};
use super::walls::Walls;
use crate::agents::{Activity, Agents, Profile};
use crate::base::math::{length, max, min};
use crate::exec::Executor;
use crate::locomotion::{Locomotion, Pause};
use crate::pathfinding::Navigation;
use crate::teams::{Attitude, Attitudes, Team};
use crate::terrain::shape::{Corner, Line, around};
use crate::terrain::space::Space;

/// Rows in one piece of parallel work.
const CHUNK: usize = 2048;
/// So many rows look on the same tick, which lets them share a search for a gate.
const NEIGHBOURS: usize = 128;
/// Seconds between an agent's looks for a wall.
const INTERVAL: f32 = 0.4;
/// The walls that are priced in full, out of those that promise most.
const CANDIDATES: usize = 6;
/// Agents of one kind share a search for a gate if they stand in one square of this side, in cm, and so do their goals.
const GATE_SQUARE: f32 = 2000.0;
/// The most walls on the way from the first to the goal.
const MOST_WALLS: usize = 8;
/// Artillery heads for a point so many radii beyond its `min_range`, since a detour ends short of its point.
const STAND_OFF: f32 = 8.0;
/// Lines begin and end this many cm outside a wall.
const OUTSIDE: f32 = 5.0;

/// Scratch space, which nothing outlives a step in.
#[derive(Default)]
pub struct Breaches {
    walls: Walls,
    /// For each chunk.
    found: Vec<Findings>,
    gates: Gates,
    /// This step's searches for a gate, and what each found.
    known_gates: Vec<(GateSearch, Option<Door>)>,
    /// The rows of agents that must first walk round to a gate, each with the place before that.
    pub detours: Vec<(usize, Vec2)>,
    /// The rows of diverted agents who need no gate to get to their goals.
    pub unhindered: Vec<usize>,
}

#[derive(Default)]
struct Findings {
    /// The rows of agents with those of their walls.
    breaches: Vec<(usize, usize)>,
    /// The rows of agents that have no wall, and no route but perhaps one to a gate.
    shut_out: Vec<usize>,
}

#[derive(PartialEq)]
struct GateSearch {
    squares: [IVec2; 2],
    profile: u32,
    team: Team,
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
        self.walls.list(field.agents, field.terrain);
        if self.walls.is_empty() {
            return;
        }
        let (agents, walls, period) = (field.agents, &self.walls, field.clock.ticks(INTERVAL) as usize);
        let rows = agents.bodies().len();
        self.found.resize_with(rows.div_ceil(CHUNK), Findings::default);
        exec.for_agents(rows).parallel_for(self.found.iter_mut().enumerate(), |(chunk, found)| {
            for row in chunk * CHUNK..rows.min((chunk + 1) * CHUNK) {
                let course = locomotion.course(row);
                let is_at_dead_end = || course.is_unreachable() && locomotion.is_reported(row);
                let turn = field.clock.tick as usize + row / NEIGHBOURS;
                let is_due = turn.is_multiple_of(period) || is_at_dead_end();
                if !is_due || agents.body(row).activity != Activity::Moving || !is_attack_move(row) {
                    continue;
                }
                let def = &agents.profile(row).def;
                if def.flying || def.weapons.is_empty() || course.is_pending() {
                    continue;
                }
                match wall_in_the_way(field, locomotion, walls, row) {
                    Some(wall) => found.breaches.push((row, wall)),
                    None if course.is_unreachable() || locomotion.walk(row).pause == Pause::Diverted => {
                        found.shut_out.push(row)
                    }
                    None => {}
                }
            }
        });
    }

    /// Looks for gates for those whom [`find`](Self::find) has left shut out.
    pub fn find_gates(
        &mut self,
        agents: &Agents,
        attitudes: &Attitudes,
        locomotion: &Locomotion,
        navigation: &mut Navigation,
    ) {
        let Self { walls, found, gates, known_gates, detours, unhindered } = self;
        known_gates.clear();
        for Findings { breaches, shut_out } in found {
            for row in shut_out.drain(..) {
                let (body, goal) = (agents.body(row), locomotion.walk(row).goal);
                let squares = [body.position, goal].map(|point| (point / GATE_SQUARE).floor().as_ivec2());
                let search = GateSearch { squares, profile: body.profile, team: body.team };
                let may_break = |wall| may_break(agents, attitudes, row, wall);
                let gate =
                    known_gates.iter().rfind(|known| known.0 == search).map(|known| known.1).unwrap_or_else(|| {
                        let gate = gates.find(row, goal, walls, agents, attitudes, navigation);
                        known_gates.push((search, gate));
                        gate
                    });
                let (radius, filter) = (agents.profile(row).def.radius, agents.move_filter(row));
                let Some(door) = gate.filter(|door| may_break(door.wall)) else {
                    let is_diverted = locomotion.walk(row).pause == Pause::Diverted;
                    if is_diverted && navigation.reachable(body.position, goal, radius, filter) {
                        unhindered.push(row);
                    }
                    continue;
                };
                // A chase makes for the nearest side of a building, which from behind is the one within.
                let space = navigation.terrain().space_for(filter);
                let is_before_it = (body.position - door.at).dot(door.normal) > -radius;
                let stand = stand_before(door, agents.profile(row), &space);
                if can_lob_at(agents, row, door.wall) || (is_before_it && space.is_clear(body.position, door.at, 0.0)) {
                    breaches.push((row, door.wall));
                } else if length(locomotion.course(row).end() - stand) > radius {
                    detours.push((row, stand));
                }
            }
        }
    }

    /// For searches later in the step, by when some of the walls that [`find`](Self::find) listed may have fallen.
    pub fn gate_finder<'a>(&'a mut self, attitudes: &'a Attitudes) -> GateFinder<'a> {
        GateFinder { walls: &mut self.walls, gates: &mut self.gates, attitudes, is_listed: false }
    }

    pub fn pop(&mut self) -> Option<(usize, usize)> {
        self.found.iter_mut().find_map(|found| found.breaches.pop())
    }
}

/// Where an agent goes to break a gate: its door, or as far before that as its weapons need.
fn stand_before(door: Door, profile: &Profile, space: &Space) -> Vec2 {
    let min_range = profile.def.weapons.iter().map(|weapon| weapon.min_range).fold(f32::MAX, min);
    if min_range == 0.0 {
        return door.at;
    }
    let way_out = Line::new(door.at, door.at + door.normal * (min_range + STAND_OFF * profile.def.radius));
    way_out.at(space.room(&way_out, profile.def.radius))
}

/// Whether the agent in `row` is willing to break the one in `wall` to get through, and could from some distance.
pub fn would_break(agents: &Agents, attitudes: &Attitudes, row: usize, wall: usize) -> bool {
    agents.profile(wall).is_wall()
        && agents.profile(wall).def.health > 0
        && attitudes.of_agent(agents.body(row).party(), agents.body(wall).party()) == Attitude::Hostile
        && longest_suited(agents, row, wall).is_some()
}

/// The same, and it is not too near for that.
pub(super) fn may_break(agents: &Agents, attitudes: &Attitudes, row: usize, wall: usize) -> bool {
    would_break(agents, attitudes, row, wall) && can_engage(agents, row, wall)
}

fn wall_in_the_way(field: Battlefield, locomotion: &Locomotion, walls: &Walls, row: usize) -> Option<usize> {
    let (agents, course) = (field.agents, locomotion.course(row));
    let from = agents.body(row).position;
    let cheaper_than = |route: f32, goal: Vec2| {
        let way = Way { field, space: field.terrain.space_for(agents.move_filter(row)), row, from, goal };
        if route <= length(goal - from) + agents.profile(row).def.radius {
            return None;
        }
        let teams = |team| field.attitudes.may_have_enemy_in(agents.body(row).party(), team);
        let candidates = walls.most_promising::<CANDIDATES>([from, goal], route, teams, |wall| way.may_break(wall));
        let priced = candidates.filter_map(|wall| Some((way.through(wall)?, wall)));
        priced.filter(|&(price, _)| price < route).min_by_key(|&(price, _)| price.to_bits()).map(|(_, wall)| wall)
    };
    let to_goal = course.is_unreachable().then(|| cheaper_than(f32::MAX, locomotion.walk(row).goal)).flatten();
    if locomotion.walk(row).pause == Pause::Diverted {
        // Its route does not lead to its goal, so there is nothing to save on that.
        return to_goal;
    }
    // Where the goal is in a building, the way to price is that to its door.
    to_goal.or_else(|| cheaper_than(length(course.target() - from) + course.beyond(), course.end()))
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
        may_break(self.field.agents, self.field.attitudes, self.row, wall)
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
