//! Whom an agent chases: the choice among the hostiles that it senses.

use glam::Vec2;

use super::agenda::{GLANCE_TIME, Thought};
use super::situation::LEAST_RANGE;
use super::{Chase, Chaser, Decision, Motive, Stance};
use crate::agents::Activity;
use crate::base::id::AgentId;
use crate::base::math::{length, max};
use crate::combat::{can_bear_on, would_break};
use crate::events::EventKind;
use crate::perception::Memory;
use crate::settings::{Sense, SenseSet};

/// Another hostile must be nearer by this many cm to draw a chaser away from one that is not yet in range.
const LOYALTY: f32 = 100.0;
/// And the way to its present target counts only this much, while it walks there and while it waits for a place.
const WALKERS_LOYALTY: f32 = 0.8;
const WAITERS_LOYALTY: f32 = 0.5;
/// Seconds for which an agent is wary after a target that it could not reach. Further ones double that, so many times.
const WARY_TIME: f32 = 5.0;
const MOST_DOUBLINGS: u8 = 3;

/// What counts against a target, weightiest first. The least is taken.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Drawbacks {
    /// The agent cannot hit it, and does not move.
    is_out_of_reach: bool,
    lower_rank: u16,
    /// The agent cannot hit it from where it stands.
    needs_a_walk: bool,
    /// The bits of a distance, which have its order.
    distance: u32,
    row: usize,
}

/// A number from 0 up to 1 that stays the same for two agents. Without the `seed`, their ids alone would favour one side
/// in every match.
#[inline]
fn taste(agent: AgentId, other: AgentId, seed: u64) -> f32 {
    const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed =
        ((agent.0 ^ seed.wrapping_mul(MIXER)).wrapping_mul(MIXER).rotate_left(32) ^ other.0).wrapping_mul(MIXER);
    ((mixed ^ mixed >> 32).wrapping_mul(MIXER) >> 40) as f32 / (1 << 24) as f32
}

impl Chaser<'_> {
    /// One tick of an agent that has a target.
    #[inline(always)]
    pub fn keep_after(&mut self, thought: Thought) {
        if self.has_strayed() {
            return;
        }
        let target = self.situation.agents.living_row(self.chase.target);
        let is_still_wanted = |&other: &usize| match self.chase.motive {
            Motive::OwnChoice => self.situation.is_hostile(self.row, other),
            Motive::Order => true,
            Motive::Breach => would_break(self.situation.agents, self.situation.attitudes, self.row, other),
        };
        match target.filter(is_still_wanted) {
            Some(other) if self.chase.is_ordered() || thought != Thought::Review => self.close_in(other, thought),
            present => {
                if let Some(other) = self.choose_target(present) {
                    self.close_in(other, Thought::Review);
                }
            }
        }
    }

    /// One thought of an agent that has no target.
    pub fn look_for_trouble(&mut self) {
        match self.choose_target(None) {
            Some(other) => self.close_in(other, Thought::Review),
            None if self.investigates() && self.is_aggressive() => self.listen(),
            None => {}
        }
    }

    /// Takes the best hostile, if there is one and the agent is free to. `present` is its target so far.
    pub fn choose_target(&mut self, present: Option<usize>) -> Option<usize> {
        self.chase.motive = Motive::OwnChoice;
        let best = self.is_aggressive().then(|| self.best_target(present)).flatten();
        match best {
            Some(other) => self.set_target(other),
            None if self.chase.has_target() => self.give_up_lost(present),
            None => {}
        }
        best
    }

    /// Ends the chase if the agent is beyond its leash. It then starts no other until it could be back.
    #[inline(always)]
    pub fn has_strayed(&mut self) -> bool {
        let leash = self.leash();
        if leash == 0.0 || self.mover.body.activity != Activity::Chasing {
            return false;
        }
        let strayed = length(self.mover.body.position - self.anchor());
        if strayed > leash {
            let way_back = strayed / max(self.mover.profile.def.speed, 100.0);
            self.decide(Decision::End { ignore_for: self.situation.clock.ticks(way_back) });
        }
        strayed > leash
    }

    /// Ends the chase of a target to which there is no way, unless that has another side to try.
    pub fn give_up_unreachable(&mut self) {
        if self.try_next_side() {
            return;
        }
        self.grow_wary();
        self.decide(Decision::End { ignore_for: 0 });
    }

    /// Ends a chase for want of a target. If the way to the `last` one leads out of its sight, as a ford does, the agent
    /// would otherwise turn back, see it again, and go to and fro for ever.
    fn give_up_lost(&mut self, last: Option<usize>) {
        if last.is_some_and(|last| self.is_mobile() && !self.situation.can_walk_straight(self.row, last)) {
            self.grow_wary();
        }
        self.decide(Decision::End { ignore_for: 0 });
    }

    fn grow_wary(&mut self) {
        let is_repeat = self.situation.clock.since(self.chase.wary_until) < self.situation.clock.ticks(4.0 * WARY_TIME);
        let doublings = if is_repeat { self.chase.dead_ends.min(MOST_DOUBLINGS) } else { 0 };
        self.chase.wary_until = self.situation.after(WARY_TIME * f32::from(1u8 << doublings));
        self.chase.dead_ends = doublings + 1;
    }

    pub fn set_target(&mut self, other: usize) {
        let target = self.situation.agents.id(other);
        if self.chase.target == target {
            return;
        }
        if std::mem::take(&mut self.chase.in_range) {
            self.report(EventKind::OutOfRange);
            self.chase.start_afresh();
        }
        if self.chase.has_target() {
            self.report(EventKind::ChaseEnded);
        } else {
            self.chase.start_afresh();
        }
        if self.is_mobile() && self.mover.body.activity != Activity::Chasing {
            self.leave_activity();
        }
        self.chase.target = target;
        self.report(EventKind::ChaseStarted);
    }

    /// Whether it goes to its target. A holder, a turret or a member of a squad only turns to it.
    #[inline(always)]
    pub fn is_mobile(&self) -> bool {
        !matches!(self.mover.body.activity, Activity::Holding | Activity::InRank) && self.mover.profile.takes_orders()
    }

    /// Notes what the agent comes back to after the chase, and stops it doing that.
    pub fn leave_activity(&mut self) {
        let (body, walk) = (self.mover.body, self.mover.walk());
        let is_under_orders = matches!(body.activity, Activity::Moving | Activity::Patrolling | Activity::Guarding);
        // A sentry that came back looking the other way would be blind to what it watches for.
        let keeps_facing = !is_under_orders && walk.rest_facing == Vec2::ZERO;
        *self.chase = Chase {
            resume: if is_under_orders { body.activity } else { Activity::Idle },
            resume_goal: walk.goal,
            post_facing: if keeps_facing { body.facing } else { walk.rest_facing },
            anchor: self.anchor(),
            ..self.chase.lasting_part()
        };
        self.mover.halt();
        self.mover.face(Vec2::ZERO);
        self.decide(Decision::Begin);
    }

    fn is_aggressive(&self) -> bool {
        let activity = self.mover.body.activity;
        // The order stays with an agent that has arrived, so an attack-move leaves it on the watch.
        let attacks = || self.situation.orders.is_attack_move(self.row);
        self.chase.hunts
            || match if activity == Activity::Chasing { self.chase.resume } else { activity } {
                Activity::Moving => attacks(),
                Activity::Patrolling => self.situation.patrols.attacks(self.row),
                Activity::Guarding => {
                    let attacks = self.situation.guards[self.row].attacks && self.ward().is_some();
                    attacks && self.may_go_to(self.mover.body.position)
                }
                _ => self.mover.profile.def.chase.enable || attacks(),
            }
    }

    fn best_target(&self, present: Option<usize>) -> Option<usize> {
        let (agents, perception) = (self.situation.agents, self.situation.perception);
        if let Some(nearest) = present.is_none().then(|| self.stopgap()).flatten() {
            return Some(nearest);
        }
        // A guard also knows whatever its ward does.
        let wards_memories = self.ward().map_or(&[][..], |ward| perception.memories(ward));
        // The current ones come last, and are the most likely to matter.
        let memories = || perception.memories(self.row).iter().rev().chain(wards_memories);
        let spotted = self.situation.spotted(self.row);
        let is_known = |&other: &usize| {
            self.may_be_crowded_out(other)
                || spotted == Some(other)
                || memories().any(|memory| memory.other == self.chase.target && self.is_fresh(memory))
        };
        let kept = present.filter(is_known);
        if self.chase.in_range
            && !self.situation.has_ranks
            && kept.is_some_and(|it| self.situation.may_take(self.row, it) && self.can_get_at(it))
        {
            return kept;
        }
        let mut best = kept.and_then(|other| self.weigh(other, present, None));
        let mut widest_gap = self.widest_gap_to_beat(best);
        let goes_by_sight = self.goes_by_sight() && wards_memories.is_empty();
        let sees_none_nearer = |other| self.gap_to(perception.outlook(self.row).nearest, other) > widest_gap;
        if goes_by_sight && spotted.is_none() && kept.is_some_and(sees_none_nearer) {
            return kept;
        }
        for memory in memories().take_while(|memory| memory.is_current || !goes_by_sight) {
            let is_too_far = |best: Drawbacks| self.gap_to(memory.position.truncate(), best.row) > widest_gap;
            if !self.is_fresh(memory) || (goes_by_sight && best.is_some_and(is_too_far)) {
                continue;
            }
            if let Some(other) = agents.living_row(memory.other).filter(|&other| Some(other) != present) {
                best = self.weigh(other, present, best).or(best);
                widest_gap = self.widest_gap_to_beat(best);
            }
        }
        let spotted = spotted.filter(|&other| Some(other) != present);
        spotted.and_then(|other| self.weigh(other, present, best)).or(best).map(|best| best.row)
    }

    /// One who queues is far from any blow. Until its next review, the nearest that it sees will do for a lost target.
    #[inline]
    fn stopgap(&self) -> Option<usize> {
        let (slots, situation) = (self.situation.agents.slots(), self.situation);
        if self.chase.stance != Stance::Queuing || situation.has_ranks || !situation.perception.sees_any(self.row) {
            return None;
        }
        let nearest = situation.perception.outlook(self.row).nearest_id;
        let other = slots.row(nearest.slot()).filter(|_| slots.has_living(nearest))?;
        self.weigh(other, None, None).map(|_| other)
    }

    /// No new target that is farther off than this can have fewer drawbacks than the `best`.
    #[inline]
    fn widest_gap_to_beat(&self, best: Option<Drawbacks>) -> f32 {
        let Some(best) = best.filter(|best| !best.is_out_of_reach && !self.situation.has_ranks) else {
            return f32::MAX;
        };
        let (nearer, longest_range) = (f32::from_bits(best.distance) - LOYALTY, self.mover.profile.ranges[1]);
        match best.needs_a_walk {
            true if self.mover.walk().is_walking && self.situation.is_ranged(self.row, longest_range) => f32::MAX,
            true => max(nearer, longest_range) + LEAST_RANGE,
            false => nearer + 1.0,
        }
    }

    /// If false, it has no memory that could give it a target.
    #[inline]
    pub fn may_sense_any(&self) -> bool {
        let perception = self.situation.perception;
        if self.only_sees() { perception.sees_any(self.row) } else { !perception.memories(self.row).is_empty() }
    }

    #[inline]
    fn only_sees(&self) -> bool {
        self.mover.profile.def.senses() == SenseSet::of(&[Sense::SIGHT])
    }

    /// Whether the points at which it last saw others tell how far off they are. That spares it a look at their bodies.
    #[inline]
    fn goes_by_sight(&self) -> bool {
        self.only_sees() && self.situation.terrain.buildings.is_empty()
    }

    /// Its gap to somebody at `point` who has the size of the agent in `other`.
    #[inline]
    fn gap_to(&self, point: Vec2, other: usize) -> f32 {
        let radii = self.mover.profile.def.radius + self.situation.agents.profile(other).def.radius;
        length(point - self.mover.body.position) - radii
    }

    /// Whether the agent may have lost sight of `other` only because it sees as many as it can.
    fn may_be_crowded_out(&self, other: usize) -> bool {
        let (situation, sight) = (self.situation, &self.mover.profile.def.sight);
        situation.perception.outlook(self.row).count >= sight.max_seen
            && situation.agents.profile(other).def.sources.contains(Sense::SIGHT)
            && situation.agents.gap(self.row, other).width <= max(sight.radius, sight.lose_radius)
    }

    /// The drawbacks of a target, if the agent may take it and it beats the `best` so far.
    #[inline]
    fn weigh(&self, other: usize, present: Option<usize>, best: Option<Drawbacks>) -> Option<Drawbacks> {
        let (situation, agents) = (self.situation, self.situation.agents);
        let is_present = Some(other) == present;
        if other == self.row || !situation.may_take(self.row, other) {
            return None;
        }
        let (gap, range) = (max(agents.gap(self.row, other).width, 0.0), situation.range(self.row, other));
        let can_get_at = self.can_get_at(other);
        let is_engaged = is_present && self.chase.in_range && can_get_at;
        let is_near = is_engaged || (gap <= range && can_get_at);
        let seed = situation.intelligence.map_or(0, |intelligence| intelligence.seed);
        let spread = self.mover.profile.def.targeting.spread * taste(self.mover.body.id, agents.id(other), seed);
        let distance = match is_present {
            true if is_engaged => 0.0,
            true => gap * (1.0 + spread) * if self.chase.is_waiting() { WAITERS_LOYALTY } else { WALKERS_LOYALTY },
            false => gap * (1.0 + spread) + LOYALTY,
        };
        // Shooters that walk up would otherwise all take the first that comes into range.
        let walks_up = self.mover.walk().is_walking && !self.chase.in_range && situation.is_ranged(self.row, range);
        let drawbacks = |can_hit: bool| Drawbacks {
            is_out_of_reach: !can_hit && !self.is_mobile(),
            lower_rank: !situation.rank(self.row, other),
            needs_a_walk: !can_hit && (is_near || !walks_up),
            distance: distance.to_bits(),
            row: other,
        };
        let beats_best = |drawbacks: &Drawbacks| best.is_none_or(|best| *drawbacks < best);
        if !beats_best(&drawbacks(is_near)) {
            return None;
        }
        let can_hit = is_engaged || (is_near && situation.has_shot(self.row, other));
        let is_wary = situation.clock.tick < self.chase.wary_until || (self.chase.in_range && present.is_some());
        let is_worth_a_try = || can_hit || !is_wary || situation.can_walk_straight(self.row, other);
        let is_allowed = is_present || (self.is_within_leash(other, range) && is_worth_a_try());
        Some(drawbacks(can_hit)).filter(|drawbacks| is_allowed && beats_best(drawbacks))
    }

    /// False for a target that may count as in range, but that its weapons cannot hit as things stand: one outside a
    /// vehicle's arc, or within the margin of an agent that cannot step in.
    #[inline(always)]
    fn can_get_at(&self, other: usize) -> bool {
        let agents = self.situation.agents;
        let is_within_range = || agents.gap(self.row, other).width <= self.situation.range(self.row, other);
        can_bear_on(agents, self.row, other)
            && (self.is_mobile() || self.mover.profile.def.weapons.is_empty() || is_within_range())
    }

    /// Whether a memory is worth acting on: of somebody who is sensed now, or was lately heard, felt or lost in a chase.
    #[inline]
    fn is_fresh(&self, memory: &Memory) -> bool {
        let is_lead = || !memory.sense.is_continuous() && !self.would_investigate(memory);
        let is_lost_target = || memory.sense.is_continuous() && memory.other == self.chase.target;
        memory.is_current || ((is_lead() || is_lost_target()) && self.is_recent(memory))
    }

    #[inline]
    pub fn is_recent(&self, memory: &Memory) -> bool {
        let clock = self.situation.clock;
        clock.since(memory.tick) <= clock.ticks(self.mover.profile.def.chase.give_up_time + GLANCE_TIME)
    }

    /// Whether it could get within `range` of the agent in `other`.
    #[inline]
    fn is_within_leash(&self, other: usize, range: f32) -> bool {
        let reach = || self.leash() + range + self.mover.profile.def.radius;
        let agents = self.situation.agents;
        let anchor = || self.anchor_toward(agents.body(other).position);
        self.leash() == 0.0 || agents.gap_from(anchor(), other).width <= reach()
    }

    pub fn may_go_to(&self, point: Vec2) -> bool {
        self.leash() == 0.0 || length(point - self.anchor_toward(point)) <= self.leash()
    }

    /// How far it may go from its anchor, or 0 for any way.
    #[inline(always)]
    pub fn leash(&self) -> f32 {
        let guard = &self.situation.guards[self.row];
        if guard.has_ward() && !self.chase.is_ordered() { guard.leash } else { self.mover.profile.def.chase.leash }
    }

    /// What the leash is tied to, or would be if a chase began now.
    fn anchor(&self) -> Vec2 {
        self.anchor_toward(self.mover.body.position)
    }

    /// The same for a walk to `point`. A guard's leash slides round the outline of its building.
    fn anchor_toward(&self, point: Vec2) -> Vec2 {
        let (agents, position) = (self.situation.agents, self.mover.body.position);
        if let Some(ward) = self.ward().filter(|_| !self.chase.is_ordered()) {
            return agents.aim_point(ward, point);
        }
        match self.mover.body.activity {
            Activity::Chasing => self.chase.anchor,
            Activity::Moving | Activity::Patrolling | Activity::Guarding => position,
            _ => self.mover.walk().goal,
        }
    }
}
