//! Where a squad goes when walls keep it from what it attacks: round to an open side of that, or to a gate.

use glam::Vec2;

use super::ground::Footing;
use super::squad::Squad;
use super::survey::{self, Path};
use crate::agents::Agents;
use crate::combat::{Door, GateFinder, would_break};
use crate::pathfinding::Navigation;

/// A squad wheels toward a gate this many times its reach before it.
const RUN_IN: f32 = 2.0;
/// The cosine of the angle from a gate's axis within which it heads straight there.
const LINED_UP: f32 = 0.9;

impl Squad {
    /// The path to `goal`, or to the place from which it can fight its way there.
    pub(super) fn find_path(
        &self,
        goal: Vec2,
        agents: &Agents,
        navigation: &mut Navigation,
        gates: &mut GateFinder,
    ) -> Path {
        let (from, footing, full) = (self.status.frame.centre, Footing::of(self, agents), self.full_outline());
        let path = survey::find_path(from, goal, &full, footing, navigation);
        if let Some(side) = self.open_side_of_foe(&path, footing, agents, navigation) {
            return Path { work: 2 * path.work, ..survey::find_path(from, side, &full, footing, navigation) };
        }
        let Some(gate) = self.gate_before(goal, &path, agents, navigation, gates) else { return path };
        // It is still shut out, which is what makes it take on the gate.
        Path { work: 3 * path.work, is_unreachable: true, ..self.path_to_door(gate, footing, navigation) }
    }

    /// It ends square to the wall, as far as there is room to wheel, so that the front rank gets at that.
    fn path_to_door(&self, door: Door, footing: Footing, navigation: &mut Navigation) -> Path {
        let (from, full) = (self.status.frame.centre, self.full_outline());
        let wanted = RUN_IN * full.reach();
        let walls = footing.walls(navigation.terrain());
        let run_in = walls.map_or(wanted, |walls| 0.5 * walls.room(door.at, door.normal, 2.0 * wanted));
        let is_lined_up = (from - door.at).normalize_or_zero().dot(door.normal) > LINED_UP;
        let forecourt = if is_lined_up { door.at } else { door.at + door.normal * run_in };
        let mut path = survey::find_path(from, forecourt, &full, footing, navigation);
        if !path.is_unreachable && !is_lined_up {
            path.points.push(door.at);
        }
        path
    }

    /// Where it can get at a building that it is to attack, if its `path` falls short of that, as it does behind a gate.
    fn open_side_of_foe(
        &self,
        path: &Path,
        footing: Footing,
        agents: &Agents,
        navigation: &mut Navigation,
    ) -> Option<Vec2> {
        let (foe, end) = (agents.living_row(self.status.foe?.agent)?, *path.points.last()?);
        if agents.gap_from(end, foe).width < self.full_outline().reach() + footing.radius {
            return None;
        }
        let mut sides = agents.profile(foe).before_sides(agents.body(foe), 1.25 * footing.radius);
        sides.find(|&side| footing.can_reach(self.status.frame.centre, side, navigation))
    }

    /// Where it can break in, if its `path` falls short of the `goal` and ends at no wall that it could break.
    fn gate_before(
        &self,
        goal: Vec2,
        path: &Path,
        agents: &Agents,
        navigation: &mut Navigation,
        gates: &mut GateFinder,
    ) -> Option<Door> {
        if !path.is_unreachable || !self.status.attacks {
            return None;
        }
        let is_armed_walker = |&row: &usize| {
            let def = &agents.profile(row).def;
            !def.flying && !def.weapons.is_empty()
        };
        let (scout, end) = (self.rows(agents).find(is_armed_walker)?, *path.points.last()?);
        let (reach, mut is_at_gate) = (self.status.outline.pitch, false);
        agents.each_building_near(navigation.terrain(), end, reach, |wall| {
            is_at_gate |= would_break(agents, gates.attitudes, scout, wall) && agents.gap_from(end, wall).width < reach;
        });
        if is_at_gate { None } else { gates.find(scout, goal, agents, navigation) }
    }
}
