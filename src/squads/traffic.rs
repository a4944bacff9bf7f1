//! Keeps squads out of each other: one waits at a crossing or a gap, follows in a queue, or goes round.

use glam::Vec2;

use super::SquadHandle;
use super::bystanders::Bystanders;
use super::claims::{Claim, Claims, Turn};
use super::footprint::{Footprint, Posture};
use super::ground::Walls;
use super::pass::Situation;
use super::squad::Squad;
use super::way_round::Obstacles;
use crate::agents::Agents;
use crate::base::math::{length, max, min};
use crate::base::memory::held;
use crate::teams::{Attitude, Team};

/// The cosine within which two headings count as the same, or as opposite.
const PARALLEL: f32 = 0.85;
/// Seconds after which a squad that waits pushes on, as one must where each waits for the next: for one that crosses
/// or stands, and in a queue. It waits for the end of a friend's fight however long that takes.
const PATIENCE: u32 = 20;
const QUEUE_PATIENCE: u32 = 180;
const ENDLESS: u32 = u32::MAX;
/// A squad that goes slower than this part of its speed is waiting.
const CRAWL: f32 = 0.1;
/// A squad is oversized from so many times the mean size on.
const OVERSIZE: f32 = 4.0;

/// How a squad should go on, for the sake of the others.
#[derive(Clone, Copy)]
pub struct Advice {
    pub pace: f32,
    /// From its route to where its centre should be.
    pub shift: Vec2,
    /// It has come up to a squad that stands on its goal.
    pub is_goal_taken: bool,
}

/// The footprints of all squads, as they were when the pass began.
#[derive(Default)]
pub struct Traffic {
    /// Those of usual size, and the oversized. Kept apart, one long column does not make all look far for all others.
    classes: [SizeClass; 2],
    claims: Claims,
}

#[derive(Default)]
struct SizeClass {
    /// By the X of their centres.
    footprints: Vec<Footprint>,
    largest: f32,
}

fn size(footprint: &Footprint) -> f32 {
    footprint.half.element_sum()
}

impl SizeClass {
    fn sort(&mut self) {
        self.footprints.sort_unstable_by(|a, b| a.centre.x.total_cmp(&b.centre.x).then(a.index.cmp(&b.index)));
        self.largest = self.footprints.iter().map(size).fold(0.0, max);
    }

    fn near(&self, own: &Footprint) -> impl Iterator<Item = &Footprint> + use<'_> {
        let Footprint { centre, index, .. } = *own;
        let range = 2.0 * (size(own) + self.largest + own.speed);
        let first = self.footprints.partition_point(|other| other.centre.x < centre.x - range);
        let strip = self.footprints[first..].iter().take_while(move |other| other.centre.x <= centre.x + range);
        strip.filter(move |other| (other.centre.y - centre.y).abs() <= range && other.index != index)
    }
}

impl Traffic {
    pub fn update<'a>(&mut self, squads: impl Iterator<Item = &'a Squad>, agents: &Agents) {
        let [usual, oversized] = &mut self.classes;
        usual.footprints.clear();
        self.claims.update(squads.filter_map(|squad| {
            let footprint = Footprint::of(squad, agents);
            usual.footprints.push(footprint);
            Claim::of(squad, footprint.team)
        }));
        let mean = usual.footprints.iter().map(size).sum::<f32>() / usual.footprints.len() as f32;
        oversized.footprints.clear();
        oversized.footprints.extend(usual.footprints.extract_if(.., |footprint| size(footprint) > OVERSIZE * mean));
        self.classes.iter_mut().for_each(SizeClass::sort);
    }

    fn near(&self, own: &Footprint) -> impl Iterator<Item = &Footprint> {
        self.classes.iter().flat_map(|class| class.near(own))
    }

    /// For a squad with the footprint `own`. Also notes whether it waits.
    pub fn advise(
        &self,
        squad: &mut Squad,
        mut own: Footprint,
        bystanders: Option<&Bystanders>,
        walls: Option<&Walls>,
        situation: &Situation,
    ) -> Advice {
        if own.heading == Vec2::ZERO {
            squad.status.waiting_since = None;
            // To regain its route in a melee would take it into whomever it went round.
            let shift = if own.posture == Posture::Fighting { squad.status.frame.shift } else { Vec2::ZERO };
            return Advice { pace: 1.0, shift, is_goal_taken: false };
        }
        let foe = squad.status.foe.filter(|foe| foe.squad != SquadHandle::NULL).map(|foe| foe.squad.index());
        let near_foe = foe.and_then(|foe| self.near(&own).find(|other| other.index == foe).copied());
        // Its route leads to the foe's centre, but it stops at the foe's front.
        if let Some(foe) = &near_foe {
            own.way_left = min(own.way_left, own.way_into(foe, 0.0).unwrap_or(f32::MAX));
        }
        let clock = situation.clock;
        let mut outlook = Outlook {
            squad,
            own: &own,
            foe: near_foe,
            situation,
            obstacles: Obstacles::new(&own, squad.status.frame.shift),
            waited: squad.status.waiting_since.map_or(0, |tick| clock.since(tick) / clock.rate),
            pace: 1.0,
            is_held: false,
            is_goal_taken: false,
        };
        outlook.take_turns(&self.claims);
        let is_in_the_way = |other: &&Footprint| Some(other.index) != foe && own.collides_with(other, situation.agents);
        self.near(&own).filter(is_in_the_way).for_each(|other| outlook.mind(other, &self.claims));
        bystanders.iter().flat_map(|it| it.throngs(&own)).for_each(|throng| _ = outlook.obstacles.add(&throng));

        let Outlook { obstacles, pace, is_held, is_goal_taken, .. } = outlook;
        let onward = if is_held { 0.0 } else { 2.0 * own.half.element_sum() };
        let (shift, in_time) = obstacles.way_round(walls, onward).unwrap_or((Vec2::ZERO, 1.0));
        // One that has stood aside has too little way left to regain its route before the gap.
        let is_aside = length(squad.status.frame.shift) > squad.status.outline.pitch;
        squad.status.needs.route |= is_aside && !is_held && self.claims.is_waiting(own.index);
        squad.status.waiting_since = is_held.then(|| squad.status.waiting_since.unwrap_or(clock.tick));
        Advice { pace: min(pace, in_time), shift, is_goal_taken }
    }

    pub fn memory(&self) -> usize {
        self.classes.iter().map(|class| held(&class.footprints)).sum::<usize>() + self.claims.memory()
    }
}

/// What one marching squad makes of those around it.
struct Outlook<'a> {
    squad: &'a Squad,
    own: &'a Footprint,
    /// The squad that it attacks, if that is near.
    foe: Option<Footprint>,
    situation: &'a Situation<'a>,
    obstacles: Obstacles<'a>,
    /// In seconds.
    waited: u32,
    pace: f32,
    /// It has a reason to wait, even if it has run out of patience with that.
    is_held: bool,
    is_goal_taken: bool,
}

impl Outlook<'_> {
    fn is_hostile(&self, team: Team) -> bool {
        self.situation.attitudes.between(self.own.team, team) == Attitude::Hostile
    }

    fn slow_to(&mut self, pace: f32, patience: u32) {
        self.is_held |= pace < CRAWL;
        if self.waited < patience {
            self.pace = min(self.pace, pace);
        }
    }

    /// Enemies take no turns.
    fn turn_with(&self, other: &Claim, claims: &Claims) -> Option<Turn> {
        claims.of(self.own.index)?.turn(other).filter(|_| !self.is_hostile(other.team))
    }

    fn take_turns(&mut self, claims: &Claims) {
        let Some(own) = claims.of(self.own.index) else { return };
        for other in claims.near(own) {
            match self.turn_with(other, claims) {
                Some(Turn::Waits) => self.slow_to(0.0, QUEUE_PATIENCE),
                Some(Turn::StandsAside) => {
                    self.slow_to(0.0, QUEUE_PATIENCE);
                    self.obstacles.keep_from(other.beyond, own.half_width + other.half_width);
                }
                _ => {}
            }
        }
    }

    fn mind(&mut self, other: &Footprint, claims: &Claims) {
        let turn = claims.of(other.index).and_then(|claim| self.turn_with(claim, claims));
        if turn.is_some_and(|turn| turn != Turn::Follows) || (self.squad.status.attacks && self.is_hostile(other.team))
        {
            return;
        }
        match self.own.heading.dot(other.heading) {
            _ if other.heading == Vec2::ZERO => self.mind_one_at_rest(other),
            PARALLEL.. => self.slow_to(self.own.pace_behind(other), QUEUE_PATIENCE),
            _ if claims.is_waiting(other.index) => self.mind_one_at_rest(&Footprint { heading: Vec2::ZERO, ..*other }),
            cosine if cosine < -PARALLEL => self.mind_oncoming(other, claims),
            _ if self.own.gives_way(other) => self.slow_to(0.0, PATIENCE),
            _ => {}
        }
    }

    /// One that has waited at a gap stays until whoever came out of that is past.
    fn mind_oncoming(&mut self, other: &Footprint, claims: &Claims) {
        self.obstacles.add(other);
        if claims.is_waiting(self.own.index) && (other.centre - self.own.centre).dot(self.own.heading) > 0.0 {
            self.slow_to(0.0, QUEUE_PATIENCE);
        }
    }

    /// Edges past a friend who fights, if part of the foe's front is free on the nearer side.
    fn edge_past(&mut self, friend: &Footprint) {
        let (own, Some(foe)) = (self.own, &self.foe) else { return };
        let (axis, pitch) = (own.heading.perp(), self.squad.status.outline.pitch);
        let [to_friend, to_foe] = [friend, foe].map(|it| (it.centre - own.centre).dot(axis));
        let beside = to_friend - own.touch(friend, axis).copysign(to_friend);
        if (beside - to_foe).abs() < own.touch(foe, axis) - 2.0 * pitch {
            self.obstacles.keep_from(friend.centre, own.touch(friend, axis));
        }
    }

    /// It goes round, or else stays behind one that fights, is between it and its foe, or stands on its goal.
    fn mind_one_at_rest(&mut self, other: &Footprint) {
        if self.obstacles.add(other) {
            return;
        }
        if other.posture == Posture::Fighting {
            self.edge_past(other);
        }
        let (own, pitch) = (self.own, self.squad.status.outline.pitch);
        // Shoulders may brush.
        let Some(way) = own.way_into(other, 0.0).filter(|_| own.way_into(other, 0.5 * pitch).is_some()) else { return };
        if other.posture == Posture::Fighting || self.squad.status.foe.is_some() {
            let patience = if other.posture == Posture::Fighting { ENDLESS } else { PATIENCE };
            self.slow_to(if way < own.way_left { own.pace_for(way - pitch) } else { 1.0 }, patience);
        } else if other.posture == Posture::Standing && own.overlap(other) < pitch && way < 2.0 * pitch {
            self.is_goal_taken |= self.at_goal().overlap(other) > pitch;
        }
    }

    fn at_goal(&self) -> Footprint {
        let (route, last) = (&self.squad.route, self.squad.status.leg.and_then(|leg| leg.def.facing.try_normalize()));
        Footprint { centre: route.point(route.length()), facing: last.unwrap_or(self.own.facing), ..*self.own }
    }
}
