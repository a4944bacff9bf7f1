//! Overlays, as lines, rings and cones. Each mark is six floats: its kind, a point, and three more.

use phalanx::{Activity, AgentId, DebugKind, Vec2, World};

use super::agents::Tally;
use crate::view::request::{Look, Overlay};
use crate::view::sandbox::Sandbox;

const MAX_MARKS: usize = 30_000;
/// Cones cover many pixels each, and more than this would hide the battle.
const MAX_CONES: usize = 64;

/// `viewer/page/draw/marks.js` has their colours, in this order.
#[derive(Clone, Copy)]
enum Kind {
    // Lines, with the other end.
    Route,
    Field,
    Target,
    Waypoints,
    // Rings, with the radius.
    Slot,
    Goal,
    // Cones, with the radius, the yaw and the half angle.
    Sight,
}

struct Marks<'a> {
    bytes: &'a mut Vec<u8>,
    room: usize,
    world: &'a World,
    look: &'a Look,
}

pub fn write(bytes: &mut Vec<u8>, sandbox: &Sandbox, look: &Look, tally: &Tally) {
    let mut marks = Marks { bytes, room: MAX_MARKS, world: sandbox.stage.world(), look };
    let focus = Vec::from_iter(sandbox.selection.focus);
    focus.iter().for_each(|&agent| marks.waypoints(agent));
    // The inspected agent has them even when it is out of view.
    let others = tally.subjects.iter().copied().filter(|agent| !focus.contains(agent));
    let subjects: Vec<_> = focus.iter().copied().chain(others).collect();
    let is_on = |overlay| look.overlays.contains(&overlay);
    if is_on(Overlay::Sight) {
        subjects.iter().step_by(subjects.len().div_ceil(MAX_CONES).max(1)).for_each(|&agent| marks.cone(agent));
    }
    if is_on(Overlay::Slots) {
        subjects.iter().for_each(|&agent| marks.slot(agent));
    }
    if is_on(Overlay::Targets) {
        subjects.iter().for_each(|&agent| marks.target(agent));
    }
    if is_on(Overlay::Routes) {
        marks.debug_lines(&subjects, DebugKind::Route, Kind::Route);
    }
    if is_on(Overlay::Fields) {
        marks.debug_lines(&subjects, DebugKind::Field, Kind::Field);
    }
}

impl Marks<'_> {
    fn add(&mut self, kind: Kind, at: Vec2, [a, b, c]: [f32; 3]) {
        if self.room > 0 {
            self.room -= 1;
            self.bytes.extend([f32::from(kind as u8), at.x, at.y, a, b, c].into_iter().flat_map(f32::to_le_bytes));
        }
    }

    fn line(&mut self, kind: Kind, from: Vec2, to: Vec2) {
        if from.max(to).cmpge(self.look.low).all() && from.min(to).cmple(self.look.high).all() {
            self.add(kind, from, [to.x, to.y, 0.0]);
        }
    }

    fn debug_lines(&mut self, agents: &[AgentId], source: DebugKind, kind: Kind) {
        for line in self.world.debug_lines(agents, &[source]) {
            self.line(kind, line.from.truncate(), line.to.truncate());
        }
    }

    fn waypoints(&mut self, agent: AgentId) {
        let (Ok(state), Ok(Some(order))) = (self.world.agent(agent), self.world.move_state(agent)) else { return };
        let mut from = state.position.truncate();
        for goal in order.goals {
            self.line(Kind::Waypoints, from, goal);
            self.add(Kind::Goal, goal, [state.radius, 0.0, 0.0]);
            from = goal;
        }
    }

    /// A member's place in its squad, or the goal of a walker's order.
    fn slot(&mut self, agent: AgentId) {
        let (Ok(state), Ok(place)) = (self.world.agent(agent), self.world.squad_place(agent)) else { return };
        let at = match self.world.squad(place.squad) {
            Ok(squad) => squad.center.truncate() + squad.facing.rotate(place.offset),
            Err(_) if matches!(state.activity, Activity::Chasing | Activity::Dying) => return,
            Err(_) => state.goal.truncate(),
        };
        self.add(Kind::Slot, at, [1.15 * state.radius, 0.0, 0.0]);
    }

    fn target(&mut self, agent: AgentId) {
        let target = self.world.target(agent).and_then(|target| self.world.agent(target.agent));
        if let (Ok(from), Ok(to)) = (self.world.agent(agent), target) {
            self.line(Kind::Target, from.position.truncate(), to.position.truncate());
        }
    }

    fn cone(&mut self, agent: AgentId) {
        if let (Ok(state), Ok(def)) = (self.world.agent(agent), self.world.agent_def(agent))
            && def.sight.enable
        {
            let shape = [def.sight.radius, state.yaw.to_radians(), def.sight.half_angle.to_radians()];
            self.add(Kind::Sight, state.position.truncate(), shape);
        }
    }
}
