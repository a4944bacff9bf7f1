//! Gives move orders: repeats, queued waypoints and speed matching.

use glam::{Vec2, Vec3};

use super::order::{Leg, Order};
use super::{Director, MoveDef};
use crate::agents::{Activity, NO_ORDER, flag};
use crate::base::id::AgentId;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{centroid, length, max, min, within_limits};

/// The run-out at a waypoint, which is passed without braking.
const NO_BRAKING: f32 = MAX_COORDINATE;
/// Ticks between adjustments of matched speeds.
const MATCH_PERIOD: u32 = 4;
/// Added to each way, in cm, to keep the paces from swinging as the last centimetres run out.
const MATCH_MARGIN: f32 = 10.0;
/// Speed matching slows nobody below this part of its speed.
const SLOWEST_PACE: f32 = 0.05;

impl Director<'_> {
    /// Orders `ids` to one goal, or to one each. The arguments are valid.
    pub fn order_move(&mut self, ids: &[AgentId], goals: &[Vec3], given: &MoveDef) {
        let def = MoveDef { facing: given.facing.normalize_or_zero(), queue: false, ..*given };
        let is_shared = ids.len() > 1 && goals.iter().all(|goal| goal.truncate() == goals[0].truncate());
        let shared_goal = is_shared.then(|| goals[0].truncate());
        let (mut index, mut movers) = (NO_ORDER, Vec::with_capacity(ids.len()));
        for (slot, goal, repeated) in self.addressees(ids, goals, &def, given.queue) {
            let Some(repeated) = repeated else {
                movers.push((slot, goal));
                continue;
            };
            let order = &mut self.orders.slab[repeated];
            order.given_tick = self.clock.tick;
            if is_shared && order.shared_goal == shared_goal && order.walking > 0 {
                index = repeated;
            }
        }
        if movers.is_empty() {
            return;
        }
        if index == NO_ORDER {
            let (given_tick, finish_tick) = (self.clock.tick, self.clock.tick);
            let (users, walking, landed_area, pack_reach, time_left) = (0, 0, 0.0, 0.0, 0.0);
            let order =
                Order { def, shared_goal, users, walking, landed_area, pack_reach, given_tick, finish_tick, time_left };
            index = self.orders.slab.insert(order);
        }
        self.orders.slab[index].users += movers.len() as u32;
        let shape = given.queue.then(|| self.shape_of(&movers));
        for (slot, goal) in movers {
            let leg = Leg { order: index, asked: goal, goal };
            match &shape {
                Some(shape) if self.agents.motions[slot].activity == Activity::Moving => {
                    self.queue_leg(slot, leg, shape)
                }
                _ => {
                    self.interrupt(slot);
                    self.agents.set_activity(slot, Activity::Moving);
                    self.start_leg(slot, leg);
                }
            }
        }
    }

    /// The slots that take an order, each with its goal and any order of its own that this one only repeats.
    fn addressees(
        &self,
        ids: &[AgentId],
        goals: &[Vec3],
        def: &MoveDef,
        queue: bool,
    ) -> Vec<(usize, Vec2, Option<u32>)> {
        let address = |(&id, goal): (&AgentId, &Vec3)| {
            let slot = self.agents.slot(id).filter(|&slot| self.takes_orders(slot))?;
            Some((slot, goal.truncate(), self.repeated_order(slot, goal.truncate(), def, queue)))
        };
        let mut addressees = Vec::with_capacity(ids.len());
        addressees.extend(ids.iter().zip(goals.iter().cycle()).filter_map(address));
        if addressees.iter().any(|(.., repeated)| repeated.is_none()) {
            // An agent that is listed twice takes its first goal.
            addressees.sort_by_key(|&(slot, ..)| slot);
            addressees.dedup_by_key(|&mut (slot, ..)| slot);
        }
        addressees
    }

    pub(super) fn takes_orders(&self, slot: usize) -> bool {
        self.agents.profile(slot).takes_orders() && self.agents.motions[slot].activity != Activity::Dying
    }

    /// The agent's order, if this one only repeats it. A finished order counts while it is repeated at least once a
    /// second, so that a host that orders on every tick gets one event and a group that stays at rest. For those
    /// who have arrived, it also counts while others of the group still walk.
    fn repeated_order(&self, slot: usize, goal: Vec2, def: &MoveDef, queue: bool) -> Option<u32> {
        let (motion, task) = (&self.agents.motions[slot], &self.agents.tasks[slot]);
        let (index, asked) = match motion.has(flag::QUEUED) {
            true if queue => self.orders.last_leg(slot).map(|leg| (leg.order, leg.asked))?,
            true => return None,
            false => (task.order, task.asked),
        };
        let order = self.orders.slab.get(index)?;
        let awaits_group = order.walking > 0 && motion.has(flag::LANDED | flag::SETTLING);
        let is_current = motion.activity == Activity::Moving
            || awaits_group
            || self.clock.since(order.given_tick) <= self.clock.rate;
        (is_current && asked == goal && order.def == *def).then_some(index)
    }

    /// Makes `leg` the present one of a moving agent, which holds no other order.
    pub(super) fn start_leg(&mut self, slot: usize, leg: Leg) {
        let is_queued = self.orders.last_leg(slot).is_some();
        self.agents.motions[slot].set(flag::QUEUED, is_queued);
        let task = &mut self.agents.tasks[slot];
        (task.order, task.asked) = (leg.order, leg.asked);
        self.orders.slab[leg.order].walking += 1;
        self.walk_to(slot, leg.goal, 1.0, if is_queued { NO_BRAKING } else { 0.0 });
    }

    /// Adds a leg, which turns the one before it into a waypoint. A group passes that side by side.
    fn queue_leg(&mut self, slot: usize, leg: Leg, shape: &GroupShape) {
        let (motion, task, def) = (self.agents.motions[slot], self.agents.tasks[slot], &self.agents.profile(slot).def);
        let present = Leg { order: task.order, asked: task.asked, goal: task.goal };
        let mut waypoint = self.orders.last_leg(slot).unwrap_or(present);
        if self.orders.slab[waypoint.order].shared_goal.is_some() {
            let beside = within_limits(waypoint.asked + (motion.position - shape.centre) * shape.scale);
            waypoint.goal = match self.terrain.nearest_free(waypoint.asked, def.radius) {
                Some(from) if !def.flying => self.terrain.slide(from, beside, def.radius),
                _ => beside,
            };
        }
        self.orders.push_leg(slot, waypoint.goal, leg);
        if !motion.has(flag::QUEUED) {
            self.agents.motions[slot].set(flag::QUEUED, true);
            self.walk_to(slot, waypoint.goal, motion.pace, NO_BRAKING);
        }
    }

    pub(super) fn shape_of(&self, movers: &[(usize, Vec2)]) -> GroupShape {
        let positions = || movers.iter().map(|&(slot, _)| self.agents.motions[slot].position);
        let centre = centroid(positions());
        let spread = positions().map(|position| length(position - centre)).fold(1.0, max);
        let area: f32 = movers.iter().map(|&(slot, _)| self.agents.profile(slot).extent).map(|r| r * r).sum();
        // Agents selected all over the map are no formation: draw them in, or they would never near the waypoint.
        GroupShape { centre, scale: min(8.0 * area.sqrt() / spread, 1.0) }
    }

    /// Sets the paces of the matched orders among `awake`, so that all need as long as the slowest.
    pub fn match_speeds(&mut self, awake: &[u32]) {
        let is_due = self.clock.tick.is_multiple_of(MATCH_PERIOD);
        if !is_due || !self.orders.slab.iter().any(|(_, order)| order.def.match_speed && order.walking > 0) {
            return;
        }
        self.for_each_matched(awake, |order, _, _| order.time_left = 0.0);
        self.for_each_matched(awake, |order, time, _| order.time_left = max(order.time_left, time));
        self.for_each_matched(awake, |order, time, pace| *pace = max(time / order.time_left, SLOWEST_PACE));
    }

    /// Visits each matched walker with its order, the seconds that it needs at full speed, and its pace.
    fn for_each_matched(&mut self, awake: &[u32], mut visit: impl FnMut(&mut Order, f32, &mut f32)) {
        for slot in awake.iter().map(|&slot| slot as usize) {
            let (motion, task) = (&mut self.agents.motions[slot], &self.agents.tasks[slot]);
            // An agent that went in this step is still listed, and has no settings.
            let is_matched = |order: &&mut Order| order.def.match_speed && motion.activity == Activity::Moving;
            let Some(order) = self.orders.slab.get_mut(task.order).filter(is_matched) else { continue };
            let def = &self.agents.profiles[motion.profile].def;
            if def.speed > 0.0 && !def.stopped {
                let way = max(task.way - order.acceptance(), 0.0) + MATCH_MARGIN;
                visit(order, way / max(def.speed, 1.0), &mut motion.pace);
            }
        }
    }
}

pub(super) struct GroupShape {
    pub centre: Vec2,
    pub scale: f32,
}
