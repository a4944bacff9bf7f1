//! Keeps squads out of each other: one waits at a crossing, follows in a queue, or goes round.

use glam::Vec2;

use super::SquadHandle;
use super::ground::Walls;
use super::pass::Situation;
use super::squad::Squad;
use crate::agents::Agents;
use crate::base::math::{max, min};
use crate::base::memory::held;
use crate::teams::{Attitude, Team};

/// The cosine within which two headings count as the same, or as opposite.
const PARALLEL: f32 = 0.85;
/// Seconds after which a squad that waits pushes on, as one must where each waits for the next.
const PATIENCE: u32 = 20;
/// The most squads that one goes round at once.
const MOST_OBSTACLES: usize = 8;

/// The ground that a squad covers, and where it is going.
#[derive(Clone, Copy)]
pub struct Footprint {
    index: u32,
    team: Team,
    centre: Vec2,
    facing: Vec2,
    /// Half its depth and its width, with the bodies and a margin.
    half: Vec2,
    /// Zero if it stays where it is.
    heading: Vec2,
    speed: f32,
    way_left: f32,
}

impl Footprint {
    fn of(squad: &Squad, agents: &Agents) -> Self {
        let (frame, outline) = (squad.status.frame, squad.status.outline);
        let is_moving = squad.status.leg.is_some() && squad.way_left() > 0.0 && !squad.status.is_engaged;
        Self {
            index: squad.handle.index(),
            team: squad.team(agents),
            centre: frame.centre + frame.facing * (0.5 * (outline.front - outline.rear)),
            facing: frame.facing,
            half: Vec2::new(0.5 * outline.depth(), outline.half_width) + outline.radius + 0.15 * outline.pitch,
            heading: if is_moving { squad.heading() } else { Vec2::ZERO },
            speed: max(squad.top_speed(), 1.0),
            way_left: if squad.queue.is_empty() { squad.way_left() } else { f32::MAX },
        }
    }

    /// How far it reaches from its centre along a unit `axis`.
    #[inline]
    fn reach(&self, axis: Vec2) -> f32 {
        self.half.x * self.facing.dot(axis).abs() + self.half.y * self.facing.perp_dot(axis).abs()
    }

    /// How far apart the centres are along `axis` when the two touch.
    #[inline]
    fn touch(&self, other: &Self, axis: Vec2) -> f32 {
        self.reach(axis) + other.reach(axis)
    }

    /// The room to keep besides, since walkers shy away from those who come toward them.
    fn berth(&self, other: &Self) -> f32 {
        if self.heading.dot(other.heading) < -0.25 { 0.5 * (self.speed + other.speed) } else { 0.0 }
    }

    /// The ways after which it enters the lane of one that crosses, and has left it again.
    fn crossing(&self, other: &Self) -> [f32; 2] {
        let across = other.heading.perp();
        let rate = self.heading.dot(across);
        let middle = (other.centre - self.centre).dot(across) / rate;
        let half = (self.touch(other, across) + self.berth(other)) / rate.abs();
        [middle - half, middle + half]
    }

    /// Whether it must stop for one that crosses. Whoever is nearer to the other's lane goes first.
    fn gives_way(&self, other: &Self) -> bool {
        let ([enters, leaves], [other_enters, other_leaves]) = (self.crossing(other), other.crossing(self));
        let meets = leaves > 0.0 && other_leaves > 0.0 && enters < self.way_left && other_enters < other.way_left;
        let is_second = (enters, self.index) > (other_enters, other.index);
        let is_at_lane = enters < 0.75 * self.speed && other_enters / other.speed < leaves / self.speed;
        meets && is_second && is_at_lane
    }

    /// The pace at which it does not run into one that goes the same way.
    fn pace_behind(&self, other: &Self) -> f32 {
        let (offset, along) = (other.centre - self.centre, (self.heading + other.heading).normalize_or(self.heading));
        let gap = offset.dot(along) - self.touch(other, along);
        let overlap = self.touch(other, along.perp()) - offset.perp_dot(along).abs();
        let is_ahead = offset.dot(along) > 0.0 && overlap > 0.0 && gap < self.way_left;
        // Those who are abreast and only brush each other do not queue.
        let is_abreast = gap < 0.0 && overlap < -gap;
        if is_ahead && !is_abreast { min(max(gap / (0.5 * self.speed) + 0.5, 0.0), 1.0) } else { 1.0 }
    }
}

/// How a squad should go on, for the sake of the others.
#[derive(Clone, Copy)]
pub struct Advice {
    pub pace: f32,
    /// From its route to where its centre should be.
    pub shift: Vec2,
}

/// The squads that one has to go round, each as the span of shifts at which it would hit that.
#[derive(Default)]
struct Obstacles {
    spans: [[f32; 2]; MOST_OBSTACLES],
    count: usize,
    /// The way until it meets the first.
    nearest: Option<f32>,
}

impl Obstacles {
    /// `shift` is how far aside of its route the squad is now.
    fn add(&mut self, own: &Footprint, other: &Footprint, shift: f32) {
        let (offset, aside) = (other.centre - own.centre, own.heading.perp());
        let (ahead, length) = (offset.dot(own.heading), own.touch(other, own.heading));
        let is_oncoming = other.heading != Vec2::ZERO;
        let berth = own.berth(other);
        let (middle, width) = (offset.dot(aside) + shift, own.touch(other, aside) + berth);
        let ends_beyond =
            if is_oncoming { ahead - length < own.way_left + other.way_left } else { ahead + length < own.way_left };
        let is_near = ahead > -length && ahead - length < 2.0 * (width + berth) + own.speed;
        if ends_beyond && is_near && self.count < MOST_OBSTACLES && middle.abs() < 4.0 * width {
            self.spans[self.count] = [middle - width, middle + width];
            self.count += 1;
            if (middle - shift).abs() < 0.95 * width {
                self.nearest = Some(min(self.nearest.unwrap_or(f32::MAX), ahead - length));
            }
        }
    }

    /// The least shift toward one `side`, 0 or 1, that clears them all.
    fn clearing(&self, side: usize) -> f32 {
        let spans = &self.spans[..self.count];
        let pass =
            |shift: f32| spans.iter().find(|span| span[0] < shift && shift < span[1]).map_or(shift, |it| it[side]);
        (0..self.count).fold(0.0, |shift, _| pass(shift))
    }
}

/// The footprints of all squads, as they were when the pass began.
#[derive(Default)]
pub struct Traffic {
    /// By the X of their centres.
    footprints: Vec<Footprint>,
    /// The largest sum of a half depth and a half width.
    largest: f32,
}

impl Traffic {
    pub fn update<'a>(&mut self, squads: impl Iterator<Item = &'a Squad>, agents: &Agents) {
        self.footprints.clear();
        self.footprints.extend(squads.map(|squad| Footprint::of(squad, agents)));
        self.footprints.sort_unstable_by(|a, b| a.centre.x.total_cmp(&b.centre.x).then(a.index.cmp(&b.index)));
        self.largest = self.footprints.iter().map(|it| it.half.element_sum()).fold(0.0, max);
    }

    fn near<'a>(&'a self, own: &'a Footprint) -> impl Iterator<Item = &'a Footprint> {
        let range = 2.0 * (own.half.element_sum() + self.largest + own.speed);
        let first = self.footprints.partition_point(|other| other.centre.x < own.centre.x - range);
        let strip = self.footprints[first..].iter().take_while(move |other| other.centre.x <= own.centre.x + range);
        strip.filter(move |other| (other.centre.y - own.centre.y).abs() <= range && other.index != own.index)
    }

    /// Also notes whether the squad waits.
    pub fn advise(&self, squad: &mut Squad, walls: Option<&Walls>, situation: &Situation) -> Advice {
        let (own, clock) = (Footprint::of(squad, situation.agents), situation.clock);
        let foe = squad.status.foe.filter(|foe| foe.squad != SquadHandle::NULL).map(|foe| foe.squad.index());
        let is_attacked = |other: &Footprint| {
            let is_hostile = || situation.attitudes.between(own.team, other.team) == Attitude::Hostile;
            squad.status.attacks && (is_hostile() || foe == Some(other.index))
        };
        let mut advice = Advice { pace: 1.0, shift: Vec2::ZERO };
        let mut obstacles = Obstacles::default();
        let shift = squad.status.frame.shift.dot(own.heading.perp());
        for other in self.near(&own).filter(|other| own.heading != Vec2::ZERO && !is_attacked(other)) {
            match own.heading.dot(other.heading) {
                cosine if cosine < -PARALLEL || other.heading == Vec2::ZERO => obstacles.add(&own, other, shift),
                PARALLEL.. => advice.pace = min(advice.pace, own.pace_behind(other)),
                _ if own.gives_way(other) => advice.pace = 0.0,
                _ => {}
            }
        }
        let waiting_since = &mut squad.status.waiting_since;
        *waiting_since = (advice.pace < 0.1).then(|| waiting_since.unwrap_or(clock.tick));
        if waiting_since.is_some_and(|tick| clock.since(tick) > PATIENCE * clock.rate) {
            advice.pace = 1.0;
        }
        if let Some(wanted) = way_round(&own, &obstacles, shift, walls) {
            advice.shift = own.heading.perp() * wanted;
            // It must be aside by the time that it gets there.
            let in_time = obstacles.nearest.map_or(1.0, |way| way / (2.0 * (wanted - shift).abs() + 1.0));
            advice.pace = min(advice.pace, max(in_time, 0.3));
        }
        advice
    }

    pub fn memory(&self) -> usize {
        held(&self.footprints)
    }
}

/// The nearest shift that takes a squad past the obstacles, if it needs one and the walls leave room.
fn way_round(own: &Footprint, obstacles: &Obstacles, shift: f32, walls: Option<&Walls>) -> Option<f32> {
    let mut sides = [0, 1].map(|side| obstacles.clearing(side));
    // Two that meet squarely both take the first side, which puts them apart.
    if (sides[1] - shift).abs() + 1.0 < (sides[0] - shift).abs() {
        sides.reverse();
    }
    let has_room = |&wanted: &f32| {
        let beside = own.centre + own.heading.perp() * (wanted - shift);
        let ahead = beside + own.heading * (2.0 * own.half.element_sum());
        walls.is_none_or(|walls| {
            walls.space.is_clear(own.centre, beside, walls.radius) && walls.space.is_clear(beside, ahead, own.half.y)
        })
    };
    sides.into_iter().filter(|&wanted| wanted != 0.0).find(has_room)
}
