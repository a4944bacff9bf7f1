//! Which wall lets a shut-out agent in, where no straight line shows it: a gate round a corner, or one before a keep.

use glam::Vec2;

use super::breach::may_break;
use super::walls::Walls;
use crate::agents::Agents;
use crate::pathfinding::Navigation;
use crate::teams::Attitudes;
use crate::terrain::MoveFilter;

/// The walls among which a shut-out agent looks for a gate.
const CANDIDATES: usize = 24;
/// The most enclosures that may lie within each other, or side by side, between an agent and its goal.
const MOST_YARDS: usize = 8;
/// A body stands this many cm off a wall.
const OUTSIDE: f32 = 5.0;

/// The free ground before one side of a wall.
#[derive(Clone, Copy)]
pub struct Door {
    /// The row of the wall.
    pub wall: usize,
    pub at: Vec2,
    /// Away from the wall.
    pub normal: Vec2,
}

/// Scratch space.
#[derive(Default)]
pub struct Gates {
    doors: Vec<Door>,
    /// A point in each piece of ground from which the goal can be reached, by breaking walls.
    yards: Vec<Vec2>,
}

impl Gates {
    /// Where the agent in `row` gets at the most promising wall whose fall brings it an enclosure nearer to its `goal`.
    pub fn find(
        &mut self,
        row: usize,
        goal: Vec2,
        walls: &Walls,
        agents: &Agents,
        attitudes: &Attitudes,
        navigation: &mut Navigation,
    ) -> Option<Door> {
        let (from, radius, filter) =
            (agents.body(row).position, agents.profile(row).def.radius, agents.move_filter(row));
        let teams = |team| attitudes.may_have_enemy_in(agents.body(row).party(), team);
        let may_break = |wall| may_break(agents, attitudes, row, wall);
        let walls = walls.most_promising::<CANDIDATES>([from, goal], f32::MAX, teams, may_break);
        let goal = navigation.terrain().space_for(filter).nearest_free(goal, radius)?;
        self.list_doors(walls, radius, filter, agents, navigation);
        let mut joins = |from: Vec2, to: Vec2| navigation.reachable(from, to, radius, filter);
        if self.doors.is_empty() || joins(from, goal) {
            return None;
        }
        self.yards.clear();
        self.yards.push(goal);
        for next in 0..MOST_YARDS {
            let yard = *self.yards.get(next)?;
            for doors in self.doors.chunk_by(|a, b| a.wall == b.wall) {
                if !doors.iter().any(|door| joins(door.at, yard)) {
                    continue;
                }
                for &door in doors {
                    if self.yards.iter().any(|&known| joins(door.at, known)) {
                        continue;
                    } else if joins(from, door.at) {
                        return Some(door);
                    }
                    self.yards.push(door.at);
                }
            }
        }
        None
    }

    fn list_doors(
        &mut self,
        walls: impl Iterator<Item = usize>,
        radius: f32,
        filter: MoveFilter,
        agents: &Agents,
        navigation: &Navigation,
    ) {
        let (buildings, space) = (&navigation.terrain().buildings, navigation.terrain().space_for(filter));
        self.doors.clear();
        for wall in walls {
            let outline = buildings.outline(agents.id(wall)).unwrap_or_default();
            let sides = outline.iter().zip(outline.iter().cycle().skip(1));
            let doors = sides.map(|(start, end)| Door {
                wall,
                at: 0.5 * (start.at + end.at) + start.normal * (1.1 * radius + OUTSIDE),
                normal: start.normal,
            });
            self.doors.extend(doors.filter(|door| space.is_free(door.at, radius)));
        }
    }
}

/// Finds gates for those who plan their own routes, as squads do. It lists the walls only if one of them asks.
pub struct GateFinder<'a> {
    pub(super) walls: &'a mut Walls,
    pub(super) gates: &'a mut Gates,
    pub attitudes: &'a Attitudes,
    pub(super) is_listed: bool,
}

impl GateFinder<'_> {
    /// As [`Gates::find`].
    pub fn find(&mut self, row: usize, goal: Vec2, agents: &Agents, navigation: &mut Navigation) -> Option<Door> {
        if !self.is_listed {
            self.walls.list(agents, navigation.terrain());
            self.is_listed = true;
        }
        self.gates.find(row, goal, self.walls, agents, self.attitudes, navigation)
    }
}
