//! Tells each member of a squad how to get to its place.

use glam::Vec2;

use super::bystanders::Bystanders;
use super::footwork::Footwork;
use super::frame::Frame;
use super::ground::Walls;
use super::pass::Situation;
use super::row_of_member;
use super::squad::{Member, Squad, Turnout};
use crate::agents::Activity;
use crate::base::clock::Clock;
use crate::base::limits::{MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{length, max, min, within_limits};
use crate::locomotion::Mover;

/// A marching member heads for where its place will be in so many seconds, at the speed that takes it there in time.
const LEAD_TIME: f32 = 0.5;
/// To catch up, it walks at up to so many times its speed.
const HURRY: f32 = 1.2;
/// It stops within so many cm of a place at rest, and sets off again from farther than the second.
const ARRIVED: f32 = 5.0;
const DISPLACED: f32 = 20.0;
/// Seconds without progress after which it gives up on a place at rest.
const PATIENCE: u32 = 3;
/// The same for one who can strike from where it is.
const FIGHTERS_PATIENCE: f32 = 0.5;
/// Seconds after which those who gave up try again. Each failure doubles that.
const RETRY_TIME: u32 = 4;
/// A march is steady while its velocity changes by less than this part of its speed in an update.
const STEADY: f32 = 0.05;
/// Nobody adds more than so many pitches to the mean lag, so that a few stragglers cannot halt the rest.
const MOST_LAG: f32 = 4.0;

#[derive(Clone, Copy)]
pub enum Steering {
    /// It goes on as it is.
    Keep,
    /// It stands, with this facing.
    Stand(Vec2),
    /// It keeps up with a place that moves.
    Follow { goal: Vec2, pace: f32 },
    /// It walks to a place at rest.
    Approach(Vec2),
}

impl Steering {
    pub fn is_keep(self) -> bool {
        matches!(self, Self::Keep)
    }

    #[inline]
    pub fn apply(self, mover: &mut Mover) {
        match self {
            Self::Keep => {}
            Self::Stand(facing) => {
                mover.halt();
                mover.face(facing);
            }
            Self::Follow { goal, pace } => mover.follow(goal, pace, MAX_COORDINATE),
            Self::Approach(goal) => mover.follow(goal, 1.0, 0.0),
        }
    }
}

/// One member's place in the world.
struct Place {
    at: Vec2,
    velocity: Vec2,
    facing: Vec2,
}

/// Sums up what the members are doing.
struct Tally {
    turnout: Turnout,
    counted: u32,
    /// The sum of the [going] of those counted.
    going: f32,
    has_rooted: bool,
    has_given_up: bool,
}

impl Squad {
    /// Steers the members from the `old` frame to the present one, and notes how they keep up.
    pub fn steer(
        &mut self,
        old: &Frame,
        bystanders: Option<&Bystanders>,
        walls: Option<&Walls>,
        situation: &Situation,
    ) {
        let Situation { agents, memberships, clock, .. } = *situation;
        let reach = self.status.outline.reach() + HURRY * LEAD_TIME * self.status.members.speed;
        let walls = walls.filter(|walls| !walls.are_far(old.centre, reach + length(old.shift)));
        let turnout = Turnout { speed: f32::MAX, is_formed: true, ..Turnout::default() };
        let mut tally = Tally { turnout, counted: 0, going: 0.0, has_rooted: false, has_given_up: false };
        self.steering.reserve_exact(self.members.len());
        for index in 0..self.members.len() {
            let Some(row) = row_of_member(self.members[index].id, self.handle.index(), memberships, agents) else {
                self.status.needs.roll_call = true;
                self.steering.push(Steering::Keep);
                continue;
            };
            let def = &agents.profile(row).def;
            let walls = walls.filter(|_| !def.flying).map(|walls| (walls, def.radius));
            let bout = self.bouts.get(index).copied().unwrap_or_default();
            let place = self.place_of(&self.members[index], bout.lunge, old, walls, situation.period);
            let steering = match place.velocity {
                _ if def.stopped || def.speed == 0.0 => Steering::Keep,
                Vec2::ZERO if bout.is_engaged => fight(&mut self.members[index], row, &place, bout.footwork, situation),
                Vec2::ZERO if self.status.leg.is_none() && is_being_passed(row, situation) => {
                    tally.turnout.is_formed = false;
                    Steering::Stand(place.facing)
                }
                Vec2::ZERO => approach(&mut self.members[index], row, &place, situation, &mut tally),
                _ => {
                    let from = place.at - place.velocity * LEAD_TIME;
                    let at = bystanders.map_or(place.at, |bystanders| bystanders.pass(from, place.at, def.radius));
                    follow(row, &Place { at, ..place }, situation)
                }
            };
            tally.add(row, &place, steering, MOST_LAG * self.status.outline.pitch, situation);
            self.steering.push(steering);
        }
        self.status.members = tally.turnout();
        if tally.has_rooted {
            // To wait for a stun to end is not to be stuck.
            self.status.progress_tick = clock.tick;
        }
        self.retry_if_due(tally.has_given_up, clock);
    }

    /// Whether this is one of the updates, every other, in which a steady march leaves its members as they are.
    pub fn may_skip_update(&self, old: &Frame, Situation { clock, period, .. }: &Situation) -> bool {
        let (frame, members) = (&self.status.frame, &self.status.members);
        let update = clock.tick.wrapping_add(self.handle.index()) / clock.ticks(*period);
        let is_steady = length(frame.velocity - old.velocity) < STEADY * members.speed
            && (frame.velocity != Vec2::ZERO || frame.facing != old.facing);
        update.is_multiple_of(2)
            && is_steady
            && 2.0 * period < LEAD_TIME
            && frame.bend == 0.0
            && self.bouts.is_empty()
            && !members.is_formed
    }

    /// A place that moves is given `LEAD_TIME` ahead.
    #[inline]
    fn place_of(&self, member: &Member, lunge: Vec2, old: &Frame, walls: Option<(&Walls, f32)>, period: f32) -> Place {
        let [from, to] = [old, &self.status.frame].map(|it| it.rank(member.place.x, &self.route, &self.status.outline));
        let start = from.point(member.place.y);
        let velocity = (to.point(member.place.y) - start) * (1.0 / period);
        let mut at = start + lunge + velocity * LEAD_TIME;
        if let Some((walls, radius)) = walls {
            at = walls.fit(from.middle.lerp(to.middle, LEAD_TIME / period), at, radius);
        }
        Place { at: within_limits(at), velocity, facing: to.facing }
    }

    fn retry_if_due(&mut self, has_given_up: bool, clock: Clock) {
        let wait = (RETRY_TIME * clock.rate) << self.status.retries.min(16);
        if !has_given_up || !self.status.members.is_formed {
            self.status.retry_tick = clock.tick.saturating_add(wait);
        } else if clock.tick >= self.status.retry_tick {
            self.members.iter_mut().for_each(|member| member.slack = 0.0);
            self.status.retries = self.status.retries.saturating_add(1);
        }
    }
}

/// The factor that timed effects and the ground put on a member's speed.
#[inline]
fn going(row: usize, &Situation { agents, locomotion, terrain, .. }: &Situation) -> f32 {
    let ground = if agents.profile(row).def.flying { 1.0 } else { terrain.speed(agents.body(row).position) };
    max(locomotion.walk(row).haste(), 0.0) * ground
}

#[inline]
fn follow(row: usize, place: &Place, situation: &Situation) -> Steering {
    let position = situation.agents.body(row).position;
    let speed = situation.agents.profile(row).def.speed * going(row, situation);
    let offset = place.at - position;
    // One whose place is still coming up from behind waits for it.
    if offset.dot(place.velocity) < 0.0 && offset.dot(place.facing) < 0.0 {
        return Steering::Stand(place.facing);
    }
    Steering::Follow { goal: place.at, pace: min(length(offset) / max(LEAD_TIME * speed, f32::MIN_POSITIVE), HURRY) }
}

/// It leaves the member to turn to its target by itself.
fn fight(member: &mut Member, row: usize, place: &Place, footwork: Footwork, situation: &Situation) -> Steering {
    let (body, walk) = (situation.agents.body(row), situation.locomotion.walk(row));
    let (distance, clock) = (length(place.at - body.position), situation.clock);
    let tolerance = match footwork {
        Footwork::Closes => ARRIVED,
        Footwork::Strikes => {
            // While it presses toward a place that an enemy or a wall keeps it from, it does not face its target.
            if walk.is_walking && clock.since(walk.progress_tick) > clock.ticks(FIGHTERS_PATIENCE) {
                member.slack = distance + DISPLACED;
            }
            max(situation.agents.profile(row).def.radius, member.slack)
        }
        Footwork::Parks => f32::MAX,
        Footwork::DrivesAt(goal) => return Steering::Follow { goal, pace: 1.0 },
    };
    match distance > tolerance {
        true => Steering::Approach(place.at),
        false if walk.is_walking => Steering::Stand(body.facing),
        false => Steering::Keep,
    }
}

/// Whether a friend who is in no squad is pushing through. To step back into its place now would bar his way.
fn is_being_passed(row: usize, &Situation { agents, locomotion, attitudes, clock, .. }: &Situation) -> bool {
    let is_passing = |other: usize| {
        let (body, walk) = (agents.body(other), locomotion.walk(other));
        matches!(body.activity, Activity::Moving | Activity::Chasing | Activity::Patrolling)
            && walk.is_walking
            && body.velocity != Vec2::ZERO
            && clock.since(walk.progress_tick) < PATIENCE * clock.rate
            && !attitudes.agents_block(agents.body(row).party(), body.party())
    };
    locomotion.contacts(row).any(is_passing)
}

fn approach(member: &mut Member, row: usize, place: &Place, situation: &Situation, tally: &mut Tally) -> Steering {
    let (walk, clock) = (situation.locomotion.walk(row), situation.clock);
    let distance = length(place.at - situation.agents.body(row).position);
    let is_stalled = walk.is_walking && clock.since(walk.progress_tick) > PATIENCE * clock.rate;
    if is_stalled {
        member.slack = distance + DISPLACED;
    }
    let tolerance = if walk.is_walking { ARRIVED } else { max(DISPLACED, member.slack) };
    if distance > tolerance && !is_stalled {
        return Steering::Approach(place.at);
    }
    tally.has_given_up |= distance > DISPLACED;
    let looks_away = walk.rest_facing != place.facing && !situation.ai.target(row).in_range;
    if walk.is_walking || looks_away { Steering::Stand(place.facing) } else { Steering::Keep }
}

impl Tally {
    #[inline]
    fn add(&mut self, row: usize, place: &Place, steering: Steering, most_lag: f32, situation: &Situation) {
        let (body, def) = (situation.agents.body(row), &situation.agents.profile(row).def);
        // Nobody waits for a member that cannot come.
        if def.stopped || def.speed == 0.0 {
            return;
        }
        self.turnout.speed = min(self.turnout.speed, def.speed);
        let is_walking = matches!(steering, Steering::Follow { .. } | Steering::Approach(_));
        let offset = place.at - place.velocity * LEAD_TIME - body.position;
        let is_ahead = offset.dot(place.facing) < -0.5 * length(offset);
        let lag = if is_ahead { 0.0 } else { length(offset) };
        if lag > most_lag && situation.locomotion.course(row).is_unreachable() {
            return;
        }
        self.counted += 1;
        self.going += going(row, situation);
        self.has_rooted |= situation.locomotion.walk(row).is_rooted();
        self.turnout.mean_lag += min(lag, most_lag);
        self.turnout.worst_lag = max(self.turnout.worst_lag, if is_walking { lag } else { 0.0 });
        self.turnout.is_formed &= !is_walking;
    }

    fn turnout(&self) -> Turnout {
        match self.counted {
            0 => Turnout { speed: 0.0, ..self.turnout },
            // By the mean, a spell on all changes the pace of the march, and an arrow in one does not.
            count => Turnout {
                speed: min(self.turnout.speed * (self.going / count as f32), MAX_SPEED),
                mean_lag: self.turnout.mean_lag / count as f32,
                ..self.turnout
            },
        }
    }
}
