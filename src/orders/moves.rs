//! Gives move orders: repeats, queued waypoints and speed matching.

use glam::{Vec2, Vec3};

use super::{Aftermath, Leg, MoveDef, Order, Orders};
use crate::agents::{Activity, Agents};
use crate::base::id::AgentId;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{centroid, length, max, min, within_limits};
use crate::events::Events;
use crate::locomotion::{Mover, Movers, Pause};
use crate::settings::AgentDef;
use crate::terrain::space::Space;

/// The run-out at a waypoint, which is passed without braking.
const NO_BRAKING: f32 = MAX_COORDINATE;
/// Ticks between adjustments of matched speeds.
const MATCH_PERIOD: u32 = 4;
/// Added to each way, in cm, to keep the paces from swinging as the last centimetres run out.
const MATCH_MARGIN: f32 = 10.0;
/// Speed matching slows nobody below this part of its speed.
const SLOWEST_PACE: f32 = 0.05;

/// A move order that is about to be given.
pub struct NewMove {
    /// With a unit facing, and `queue` off.
    def: MoveDef,
    is_queued: bool,
    shared_goal: Option<Vec2>,
    /// The rows that get it, ascending, each with its goal.
    takers: Vec<(usize, Vec2)>,
    /// The orders that it only repeats, for some of those that it names.
    repeated: Vec<u32>,
}

impl NewMove {
    /// The rows for which it is no repeat.
    pub fn takers(&self) -> impl Iterator<Item = usize> {
        self.takers.iter().map(|&(row, _)| row)
    }

    /// The rows whose present activity it replaces.
    pub fn replaces(&self, agents: &Agents) -> impl Iterator<Item = usize> {
        let is_replaced = |&row: &usize| !(self.is_queued && agents.body(row).activity == Activity::Moving);
        self.takers().filter(is_replaced)
    }
}

impl Orders {
    /// Works out who takes a move to one goal, or to one each. The arguments are valid.
    pub fn plan_move(&self, ids: &[AgentId], goals: &[Vec3], given: &MoveDef, movers: &Movers) -> NewMove {
        let is_shared = ids.len() > 1 && goals.iter().all(|goal| goal.truncate() == goals[0].truncate());
        let mut plan = NewMove {
            def: MoveDef { facing: given.facing.normalize_or_zero(), queue: false, ..*given },
            is_queued: given.queue,
            shared_goal: is_shared.then(|| goals[0].truncate()),
            takers: Vec::with_capacity(ids.len()),
            repeated: Vec::new(),
        };
        let row = |id: AgentId| movers.agents.row(id).filter(|&row| movers.takes_orders(row));
        let mut named = Vec::with_capacity(ids.len());
        named.extend(ids.iter().zip(goals.iter().cycle()).filter_map(|(&id, goal)| Some((row(id)?, goal.truncate()))));
        // An agent that is listed twice takes its first goal.
        named.sort_by_key(|&(row, _)| row);
        named.dedup_by_key(|&mut (row, _)| row);
        for (row, goal) in named {
            match self.repeated_order(row, goal, &plan, movers) {
                Some(order) => plan.repeated.push(order),
                None => plan.takers.push((row, goal)),
            }
        }
        plan
    }

    pub fn give_move(&mut self, plan: &NewMove, movers: &mut Movers, events: &mut Events) {
        let (tick, mut joined) = (movers.clock.tick, None);
        for &index in &plan.repeated {
            let order = &mut self.orders[index];
            order.given_tick = tick;
            if plan.shared_goal.is_some() && order.shared_goal == plan.shared_goal && order.walking > 0 {
                joined = Some(index);
            }
        }
        if plan.takers.is_empty() {
            return;
        }
        let order = joined.unwrap_or_else(|| self.orders.insert(Order::new(plan.def, plan.shared_goal, tick)));
        self.orders[order].users += plan.takers.len() as u32;
        let shape = plan.is_queued.then(|| GroupShape::of(plan.takers.iter().map(|taker| taker.0), movers.agents));
        for &(row, goal) in &plan.takers {
            let leg = Leg { order, asked: goal, goal };
            match &shape {
                Some(shape) if movers.body(row).activity == Activity::Moving => self.queue_leg(row, leg, shape, movers),
                _ => {
                    let course = *movers.locomotion.course(row);
                    self.interrupt(row, movers, events);
                    movers.set_activity(row, Activity::Moving);
                    self.start_leg(row, leg, movers);
                    movers.inherit(row, course);
                }
            }
        }
    }

    /// The agent's order, if `plan` only repeats it. A finished order counts while it is repeated at least once a
    /// second, so that a host that orders on every tick gets one event and a group that stays at rest. For those
    /// who have arrived, it also counts while others of the group still walk.
    fn repeated_order(&self, row: usize, goal: Vec2, plan: &NewMove, movers: &Movers) -> Option<u32> {
        let (body, assignment) = (movers.body(row), &self.assignments[row]);
        let (index, asked) = match assignment.has_waypoints {
            true if plan.is_queued => self.waypoints.last(body.id).map(|leg| (leg.order, leg.asked))?,
            true => return None,
            false => (assignment.order, assignment.asked),
        };
        let order = self.orders.get(index)?;
        let has_arrived = assignment.aftermath.is_in_pack() || assignment.aftermath == Aftermath::Settling;
        let is_current = body.activity == Activity::Moving
            || assignment.is_suspended
            || (has_arrived && order.walking > 0)
            || movers.clock.since(order.given_tick) <= movers.clock.rate;
        (is_current && asked == goal && order.def == plan.def).then_some(index)
    }

    /// Makes `leg` the present one of a moving agent, which holds no other order.
    pub(super) fn start_leg(&mut self, row: usize, leg: Leg, movers: &mut Movers) {
        self.shortfalls.take(row);
        let assignment = &mut self.assignments[row];
        assignment.order = leg.order;
        assignment.asked = leg.asked;
        assignment.has_waypoints = self.waypoints.last(movers.agents.id(row)).is_some();
        self.orders[leg.order].walking += 1;
        movers.mover(row).walk_to(leg.goal, 1.0, if assignment.has_waypoints { NO_BRAKING } else { 0.0 });
    }

    /// Adds a leg, which turns the one before it into a waypoint. A group passes that side by side.
    fn queue_leg(&mut self, row: usize, leg: Leg, shape: &GroupShape, movers: &mut Movers) {
        let (body, walk, assignment) = (*movers.body(row), *movers.walk(row), self.assignments[row]);
        let present = Leg { order: assignment.order, asked: assignment.asked, goal: walk.goal };
        let mut waypoint = self.waypoints.last(body.id).unwrap_or(present);
        if self.orders[waypoint.order].shared_goal.is_some() {
            let offset = shape.offset_of(body.position);
            waypoint.goal = GroupShape::beside(waypoint.asked, offset, &movers.profile(row).def, &movers.walls(row));
        }
        self.waypoints.push(body.id, waypoint.goal, leg);
        if !assignment.has_waypoints {
            self.assignments[row].has_waypoints = true;
            movers.mover(row).walk_to(waypoint.goal, walk.pace, NO_BRAKING);
        }
    }

    /// Sets the paces of those on matched orders, so that all need as long as the slowest.
    pub(super) fn match_speeds(&mut self, movers: &mut Movers) {
        let is_due = movers.clock.tick.is_multiple_of(MATCH_PERIOD);
        if !is_due || !self.orders.iter().any(|(_, order)| order.def.match_speed && order.walking > 0) {
            return;
        }
        self.for_each_matched(movers, |order, _, _| order.time_left = 0.0);
        self.for_each_matched(movers, |order, time, _| order.time_left = max(order.time_left, time));
        self.for_each_matched(movers, |order, time, mover| mover.set_pace(max(time / order.time_left, SLOWEST_PACE)));
    }

    /// Visits each matched walker with its order, and the seconds that it needs at full speed.
    fn for_each_matched(&mut self, movers: &mut Movers, mut visit: impl FnMut(&mut Order, f32, &mut Mover)) {
        for place in 0..movers.locomotion.walkers().len() {
            let row = movers.locomotion.walkers()[place] as usize;
            let is_matched =
                |order: &&mut Order| order.def.match_speed && movers.body(row).activity == Activity::Moving;
            let Some(order) = self.orders.get_mut(self.assignments[row].order).filter(is_matched) else { continue };
            let mut mover = movers.mover(row);
            let def = &mover.profile.def;
            if mover.walk().pause != Pause::None {
                // Others wait for it to be out of their way.
                mover.set_pace(1.0);
            } else if def.speed > 0.0 && !def.stopped {
                let way = max(mover.walk().way - order.acceptance(), 0.0) + MATCH_MARGIN;
                visit(order, way / max(def.speed, 1.0), &mut mover);
            }
        }
    }
}

/// How a group stands, so that it can pass a shared waypoint side by side.
pub struct GroupShape {
    pub centre: Vec2,
    scale: f32,
}

impl GroupShape {
    pub fn of(rows: impl Iterator<Item = usize> + Clone, agents: &Agents) -> Self {
        let positions = rows.clone().map(|row| agents.body(row).position);
        let centre = centroid(positions.clone());
        let spread = positions.map(|position| length(position - centre)).fold(1.0, max);
        let area: f32 = rows.map(|row| agents.profile(row).extent).map(|extent| extent * extent).sum();
        // Agents selected all over the map are no formation: draw them in, or they would never near the waypoint.
        Self { centre, scale: min(8.0 * area.sqrt() / spread, 1.0) }
    }

    /// How far from a waypoint the member that stands at `position` passes.
    pub fn offset_of(&self, position: Vec2) -> Vec2 {
        (position - self.centre) * self.scale
    }

    /// The point at `offset` from a waypoint. Going out from the waypoint keeps it on the same side of any wall.
    pub fn beside(waypoint: Vec2, offset: Vec2, def: &AgentDef, walls: &Space) -> Vec2 {
        let beside = within_limits(waypoint + offset);
        if def.flying {
            return beside;
        }
        match walls.nudge(waypoint, def.radius) {
            Some(from) => walls.slide(from, beside, def.radius),
            // A point inside the wall is left to the route, which ends on whichever side the walker comes from.
            None if walls.is_free(beside, def.radius) => waypoint,
            None => beside,
        }
    }
}
