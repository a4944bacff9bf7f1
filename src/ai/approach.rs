//! How a chaser gets to its target and stays by it.

use glam::Vec2;

use super::agenda::{GLANCE_TIME, Thought};
use super::places::Reason;
use super::situation::OVERSHOOT;
use super::{Chaser, Stance};
use crate::agents::{Activity, Gap, Profile};
use crate::base::math::{length, max, min};
use crate::combat::can_bear_on;
use crate::events::EventKind;
use crate::locomotion::{Deference, Pause, has_run_up};

/// A target that walks away faster than this, in cm/s, is followed even in range.
pub(super) const FLEEING: f32 = 60.0;
/// Seconds without progress after which a walker is held up, beyond those that it needs to make any.
const PATIENCE: f32 = 0.25;
/// The same while it is wedged against a wall, since it first has to push the friends who wait there aside.
const WEDGED_PATIENCE: f32 = 0.7;
/// The angle, in radians, within which it faces its target well enough.
const FACING_SLACK: f32 = 0.02;
/// The same while it waits behind others.
const WAITERS_SLACK: f32 = 0.3;
/// The angle by which a shooter may lag behind a target that moves.
const STEADY_ANGLE: f32 = 0.1;
/// A fighter that was pushed aside stays in range for so many seconds, up to so many radii beyond its margin.
const JOSTLE_TIME: f32 = 1.0;
const JOSTLE_RADII: f32 = 4.0;
/// Within this many radii of its range, a shooter asks those ahead of it to step in.
const FIRING_LINE: f32 = 8.0;

/// A chaser's target, as it stands to the chaser on this tick.
#[derive(Clone, Copy)]
pub(super) struct Quarry {
    pub row: usize,
    pub gap: Gap,
    pub range: f32,
}

impl Chaser<'_> {
    /// One tick of a chase of the agent in `other`.
    #[inline(always)]
    pub fn close_in(&mut self, other: usize, thought: Thought) {
        let gap = self.situation.agents.gap(self.row, other);
        let quarry = Quarry { row: other, gap, range: self.situation.range(self.row, other) };
        self.update_range(quarry, thought);
        match self.chase.stance {
            _ if !self.is_mobile() => self.stand_by(gap.toward),
            _ if self.chase.in_range => self.stay_in_range(quarry, thought),
            _ if self.situation.orders.takes_turns(self.row) => self.take_turn(quarry),
            Stance::Flanking => self.flank(quarry),
            Stance::Circling => self.circle(quarry),
            Stance::Waiting | Stance::Queuing => self.wait(quarry, thought),
            _ => self.advance(quarry, thought),
        }
    }

    /// Raises an event if the target has come into range or left it.
    #[inline(always)]
    fn update_range(&mut self, quarry: Quarry, thought: Thought) {
        let (situation, excess) = (self.situation, quarry.gap.width - quarry.range);
        let has_shot = || situation.has_shot(self.row, quarry.row);
        // Lines are dear, and between two who stand they change only with the ground.
        let in_range = if self.chase.in_range {
            let is_due = thought == Thought::Review || (thought == Thought::Glance && self.has_moved(quarry.row));
            excess <= self.margin() && (!is_due || has_shot())
        } else {
            // An order does not wait for the agent's turn, or its row would decide who strikes first.
            let is_due = thought != Thought::None || self.mover.walk().is_walking || self.chase.is_ordered();
            excess <= 0.0 && is_due && has_shot()
        };
        if in_range != self.chase.in_range {
            self.chase.in_range = in_range;
            self.chase.start_afresh();
            self.report(if in_range { EventKind::InRange } else { EventKind::OutOfRange });
        }
    }

    #[inline(always)]
    fn margin(&self) -> f32 {
        let def = &self.mover.profile.def;
        def.chase.range_margin + if self.chase.stance == Stance::Jostled { JOSTLE_RADII * def.radius } else { 0.0 }
    }

    #[inline]
    fn has_moved(&self, other: usize) -> bool {
        [self.mover.body, self.situation.agents.body(other)].iter().any(|body| body.position != body.previous)
    }

    #[inline(always)]
    fn stay_in_range(&mut self, quarry: Quarry, thought: Thought) {
        let (body, is_walking) = (self.mover.body, self.mover.walk().is_walking);
        let escape = self.escape_speed(quarry.row, quarry.gap.toward);
        let is_fleeing = escape > FLEEING && quarry.gap.width > 0.5 * quarry.range;
        let is_over = self.chase.wait_until <= self.situation.clock.tick;
        if self.chase.stance == Stance::Steady {
            self.chase.stance = Stance::Closing;
        }
        match self.chase.stance {
            Stance::SteppingIn if !is_over && !is_fleeing => return self.step_in(quarry, thought),
            Stance::Jostled | Stance::SteppingIn if is_over || is_fleeing => self.chase.start_afresh(),
            _ if !is_walking && body.position != body.previous && body.velocity == Vec2::ZERO && !is_fleeing => {
                self.chase.take(Stance::Jostled, self.situation.after(JOSTLE_TIME));
            }
            _ => {}
        }
        if self.rides_down(quarry) || !can_bear_on(self.situation.agents, self.row, quarry.row) {
            return self.run_at(quarry);
        }
        // It steps back in from half the margin, so that drift never adds up to an event. A weapon allows no drift.
        let def = &self.mover.profile.def;
        let slack = if is_walking || !def.weapons.is_empty() { 0.0 } else { 0.5 * def.chase.range_margin };
        if is_fleeing || quarry.gap.width > quarry.range + slack {
            self.mover.defer(Deference::ToAll);
            return self.walk_at(quarry, escape, quarry.range);
        }
        let is_ranged = self.situation.is_ranged(self.row, quarry.range);
        self.mover.defer(if is_ranged { Deference::ToAll } else { Deference::ToOrders });
        self.stand_by(quarry.gap.toward);
        if is_ranged && self.chase.stance == Stance::Closing && self.can_keep_aim(quarry) {
            self.chase.stance = Stance::Steady;
        }
    }

    /// Whether a shooter that stands will face its target well enough until its next glance.
    #[inline]
    fn can_keep_aim(&self, quarry: Quarry) -> bool {
        let speed = length(self.situation.agents.body(quarry.row).velocity);
        !self.chase.is_ordered() && speed * GLANCE_TIME < STEADY_ANGLE * quarry.gap.width
    }

    /// Walks on into its range, since a friend behind it wants in too.
    fn step_in(&mut self, quarry: Quarry, thought: Thought) {
        if !self.situation.has_room_to_step_in(self.row, quarry.row) || self.is_held_up() {
            self.chase.take(Stance::Packed, 0);
            return self.stand_by(quarry.gap.toward);
        }
        self.walk_at(quarry, 0.0, self.situation.nearest_stand(self.row, quarry.range));
        if thought != Thought::None {
            self.ask(Reason::NearsFiringLine, quarry);
        }
    }

    /// Walks straight for the target, or along the route to it.
    #[inline]
    fn advance(&mut self, quarry: Quarry, thought: Thought) {
        let escape = self.escape_speed(quarry.row, quarry.gap.toward);
        let lacks_shot = quarry.gap.width <= quarry.range;
        if self.rides_down(quarry) {
            self.run_at(quarry);
        } else {
            self.walk_at(quarry, escape, if lacks_shot { 0.0 } else { quarry.range });
        }
        let can_keep_course = self.is_far_from(quarry, escape) && self.leash() == 0.0;
        self.chase.take(if can_keep_course { Stance::Steady } else { Stance::Closing }, 0);
        if thought == Thought::None {
            return;
        }
        let is_ranged = self.situation.is_ranged(self.row, quarry.range);
        let is_wedged = self.is_wedged(quarry);
        self.mover.defer(match is_ranged {
            _ if is_wedged => Deference::ToOrders,
            true => Deference::ToAll,
            false => Deference::ToFlankers,
        });
        let (aim, radius) = (self.mover.aim(self.situation.terrain), self.mover.profile.def.radius);
        if aim.is_unreachable && self.is_hopeless(quarry, aim.end) {
            self.give_up_unreachable();
        } else if self.is_held_up_for(if is_wedged { WEDGED_PATIENCE } else { PATIENCE }) {
            let is_at_end = aim.is_unreachable && aim.way_from(self.mover.body.position) <= 8.0 * radius;
            self.ask(if is_at_end { Reason::HasNoRoute } else { Reason::IsHeldUp }, quarry);
        } else if is_ranged && quarry.gap.width < quarry.range + FIRING_LINE * radius {
            self.ask(Reason::NearsFiringLine, quarry);
        }
    }

    /// Keeps heading for the target while a passage tells it to go, to wait or to back out.
    #[inline(never)]
    fn take_turn(&mut self, quarry: Quarry) {
        if self.chase.stance != Stance::Circling {
            self.chase.take(Stance::Closing, 0);
            self.walk_at(quarry, 0.0, 0.0);
        }
        let is_waiting = self.mover.walk().pause == Pause::Waiting;
        self.mover.defer(if is_waiting { Deference::ToAll } else { Deference::ToOrders });
    }

    /// Whether it barely gets along a wall, with some way still to go. Friends who wait must then let it through, or
    /// two of them would stop up a gate for good.
    #[inline]
    fn is_wedged(&self, quarry: Quarry) -> bool {
        let (body, def) = (self.mover.body, &self.mover.profile.def);
        length(body.velocity) < 0.5 * def.speed
            && quarry.gap.width > quarry.range + 4.0 * def.radius
            && self.situation.walls(self.row).is_some_and(|walls| !walls.is_free(body.position, 1.25 * def.radius))
    }

    /// Whether it is unlikely to come into range before its next glance. The target flees at `escape`.
    #[inline]
    fn is_far_from(&self, quarry: Quarry, escape: f32) -> bool {
        let (def, theirs) = (&self.mover.profile.def, &self.situation.agents.profile(quarry.row).def);
        let stands = self.situation.agents.body(quarry.row).velocity == Vec2::ZERO;
        let closing_speed = def.speed * def.chase.speed_mult + if stands || escape > 0.0 { 0.0 } else { theirs.speed };
        quarry.gap.width - quarry.range > GLANCE_TIME * closing_speed && !theirs.host_driven
    }

    /// Whether even `end`, the nearest point that it can reach, is well out of range of a target that stands.
    fn is_hopeless(&self, quarry: Quarry, end: Vec2) -> bool {
        let (agents, radius) = (self.situation.agents, self.mover.profile.def.radius);
        let (body, profile) = (agents.body(quarry.row), agents.profile(quarry.row));
        // The route led to one side of a building, and another may be nearer to open ground.
        let breadth = if profile.is_building() { 2.0 * profile.outer_radius() } else { 0.0 };
        body.position == body.previous && agents.gap_from(end, quarry.row).width > quarry.range + breadth + 5.0 * radius
    }

    /// Walks from bend to bend of the way round its friends to its place.
    fn flank(&mut self, quarry: Quarry) {
        let (position, radius) = (self.mover.body.position, self.mover.profile.def.radius);
        let is_at_bend = length(self.mover.walk().goal - position) < radius;
        let is_left_behind =
            self.escape_speed(quarry.row, quarry.gap.toward) > 2.0 * FLEEING && self.chase.is_ordered();
        if length(self.chase.place - position) < radius || is_left_behind || !self.mover.walk().is_walking {
            self.chase.take(Stance::Closing, 0);
            self.mover.restart_progress();
            if !self.chase.is_ordered() {
                self.choose_target(Some(quarry.row));
            }
        } else if self.is_held_up() {
            self.ask(Reason::IsHeldUp, quarry);
        } else if is_at_bend || self.chase.wait_until <= self.situation.clock.tick {
            self.ask(Reason::IsUnderWay, quarry);
        }
    }

    /// Stands until the one ahead has gone, or until it is time to look for a place again.
    #[inline]
    fn wait(&mut self, quarry: Quarry, thought: Thought) {
        if thought == Thought::None {
            return;
        }
        self.stand_by(quarry.gap.toward);
        if self.situation.has_way_opened(self.row, self.chase) {
            self.chase.take(Stance::Closing, 0);
            self.advance(quarry, thought);
        } else if self.chase.wait_until <= self.situation.clock.tick {
            self.ask(Reason::HasWaited, quarry);
        }
    }

    /// Brakes for a point inside `range`, less the way that it needs to slow down to a target that flees at `escape`.
    #[inline]
    pub fn walk_at(&mut self, quarry: Quarry, escape: f32, range: f32) {
        let def = &self.mover.profile.def;
        let goal = self.situation.goal_at(self.row, quarry.row);
        let touch = length(goal - self.mover.body.position) - quarry.gap.width;
        let short = touch + max(0.5 * range, range - OVERSHOOT);
        let pace = if self.chase.has_target() { def.chase.speed_mult } else { 1.0 };
        self.mover.follow(goal, pace, escape * escape / (2.0 * def.deceleration) - short);
    }

    /// Whether it is in a charge that its target is to meet. It takes a run-up, or a rider would trample each enemy
    /// over and over instead of fighting him.
    #[inline(always)]
    fn rides_down(&self, quarry: Quarry) -> bool {
        let (body, profile) = (self.mover.body, self.mover.profile);
        let can_be_run_into = |theirs: &Profile| !theirs.is_building() && profile.collides_with(theirs);
        has_run_up(body, profile)
            && body.velocity.dot(quarry.gap.toward) > 0.0
            && !self.situation.is_ranged(self.row, quarry.range)
            && self.situation.is_hostile(self.row, quarry.row)
            && can_be_run_into(self.situation.agents.profile(quarry.row))
    }

    /// Heads for the target without braking for it.
    #[cold]
    fn run_at(&mut self, quarry: Quarry) {
        let def = &self.mover.profile.def;
        self.walk_at(quarry, def.speed * def.chase.speed_mult, 0.0);
    }

    /// Whether it walks, but has not got any nearer for a while.
    #[inline]
    pub fn is_held_up(&self) -> bool {
        self.is_held_up_for(PATIENCE)
    }

    #[inline]
    pub fn is_held_up_for(&self, patience: f32) -> bool {
        let (walk, def, clock) = (self.mover.walk(), &self.mover.profile.def, self.situation.clock);
        let half_a_radius = min(0.5 * def.radius / max(def.speed * walk.pace * walk.haste(), 1.0), 15.0 * clock.dt);
        walk.is_walking && clock.since(walk.progress_tick) as f32 * clock.dt > patience + half_a_radius
    }

    /// How fast another agent went `away` in the last step, unless it was only pushed.
    #[inline(always)]
    pub fn escape_speed(&self, other: usize, away: Vec2) -> f32 {
        let (agents, rate) = (self.situation.agents, self.situation.clock.rate as f32);
        let body = agents.body(other);
        let moves_itself = body.velocity != Vec2::ZERO || agents.profile(other).def.host_driven;
        if moves_itself { max((body.position - body.previous).dot(away) * rate, 0.0) } else { 0.0 }
    }

    /// Stands, and faces `toward` its target.
    #[inline(always)]
    fn stand_by(&mut self, toward: Vec2) {
        // A squad moves its members, and they keep its facing until they can strike.
        if self.mover.body.activity == Activity::InRank && (self.mover.walk().is_walking || !self.chase.in_range) {
            return;
        }
        if self.mover.walk().is_walking {
            self.mover.halt();
        }
        let slack = if self.chase.stance == Stance::Queuing { WAITERS_SLACK } else { FACING_SLACK };
        let is_off = (toward - self.mover.walk().rest_facing).length_squared() > slack * slack;
        if is_off && !self.mover.profile.def.host_driven {
            self.mover.face(toward);
        }
    }
}
