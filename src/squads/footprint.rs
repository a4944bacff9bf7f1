//! The ground that a squad covers, and how two such stand to each other.

use glam::Vec2;

use super::squad::Squad;
use crate::agents::Agents;
use crate::base::math::{max, min};
use crate::teams::Team;

/// Seconds ahead for which two that march abreast see that they will brush.
const FORESIGHT: f32 = 2.5;
/// They converge if they close at more than this part of their speed.
const CONVERGING: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Posture {
    /// It has no march.
    Standing,
    Marching,
    Fighting,
}

#[derive(Clone, Copy)]
pub struct Footprint {
    pub index: u32,
    pub team: Team,
    /// That of the member who stands for all: the first that walks, or else the first.
    pub profile: Option<u32>,
    pub posture: Posture,
    pub centre: Vec2,
    pub facing: Vec2,
    /// Half its depth and its width, with the bodies and a margin.
    pub half: Vec2,
    /// Zero if it stays where it is.
    pub heading: Vec2,
    pub speed: f32,
    pub way_left: f32,
}

impl Footprint {
    pub fn of(squad: &Squad, agents: &Agents) -> Self {
        let (frame, outline) = (squad.status.frame, squad.status.outline);
        let posture = match squad.status.leg {
            _ if squad.status.is_engaged => Posture::Fighting,
            Some(_) => Posture::Marching,
            None => Posture::Standing,
        };
        Self {
            index: squad.handle.index(),
            team: squad.team(agents),
            profile: squad.first_walker(agents).or(squad.rows(agents).next()).map(|row| agents.body(row).profile),
            posture,
            centre: frame.centre + frame.facing * (0.5 * (outline.front - outline.rear)),
            facing: frame.facing,
            half: Vec2::new(0.5 * outline.depth(), outline.half_width) + outline.radius + 0.15 * outline.pitch,
            heading: if posture == Posture::Marching && squad.way_left() > 0.0 { squad.heading() } else { Vec2::ZERO },
            speed: max(squad.top_speed(), 1.0),
            way_left: if squad.queue.is_empty() { squad.way_left() } else { f32::MAX },
        }
    }

    /// Whether the two cannot pass through each other, as flyers and foot can.
    pub fn collides_with(&self, other: &Self, agents: &Agents) -> bool {
        let profiles = agents.profiles();
        self.profile.zip(other.profile).is_some_and(|(own, theirs)| profiles[own].collides_with(&profiles[theirs]))
    }

    /// How far it reaches from its centre along a unit `axis`.
    #[inline]
    fn reach(&self, axis: Vec2) -> f32 {
        self.half.x * self.facing.dot(axis).abs() + self.half.y * self.facing.perp_dot(axis).abs()
    }

    /// How far apart the centres are along `axis` when the two touch.
    #[inline]
    pub fn touch(&self, other: &Self, axis: Vec2) -> f32 {
        self.reach(axis) + other.reach(axis)
    }

    /// The normals of the sides of both. If the two are apart, they are so along one of these.
    fn axes(&self, other: &Self) -> [Vec2; 4] {
        [self.facing, self.facing.perp(), other.facing, other.facing.perp()]
    }

    /// How deeply the two overlap. It is negative if they do not.
    pub fn overlap(&self, other: &Self) -> f32 {
        self.axes(other).map(|axis| self.overlap_along(other, axis)).into_iter().fold(f32::MAX, min)
    }

    fn overlap_along(&self, other: &Self, axis: Vec2) -> f32 {
        self.touch(other, axis) - (other.centre - self.centre).dot(axis).abs()
    }

    /// The shortest move that takes it out of one that it overlaps.
    pub fn way_out_of(&self, other: &Self) -> Vec2 {
        let along =
            |axis: Vec2| axis * self.overlap_along(other, axis).copysign((self.centre - other.centre).dot(axis));
        self.axes(other).map(along).into_iter().min_by_key(|way| way.length_squared().to_bits()).unwrap_or_default()
    }

    /// The way after which it is `depth` cm into one that stands, if it ever is and has not come halfway through.
    pub fn way_into(&self, other: &Self, depth: f32) -> Option<f32> {
        let [mut enters, mut leaves] = [f32::MIN, f32::MAX];
        for axis in self.axes(other) {
            let (apart, touch) = ((other.centre - self.centre).dot(axis), self.touch(other, axis) - depth);
            let rate = self.heading.dot(axis);
            if rate.abs() > 1e-3 {
                enters = max(enters, apart / rate - touch / rate.abs());
                leaves = min(leaves, apart / rate + touch / rate.abs());
            } else if apart.abs() >= touch {
                return None;
            }
        }
        (enters < leaves && enters + leaves > 0.0).then_some(enters)
    }

    /// The room to keep besides, since walkers shy away from those who come toward them.
    pub fn berth(&self, other: &Self) -> f32 {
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
    pub fn gives_way(&self, other: &Self) -> bool {
        let ([enters, leaves], [other_enters, other_leaves]) = (self.crossing(other), other.crossing(self));
        let meets = leaves > 0.0 && other_leaves > 0.0 && enters < self.way_left && other_enters < other.way_left;
        let is_second = (enters, self.index) > (other_enters, other.index);
        let is_at_lane = enters < 0.75 * self.speed && other_enters / other.speed < leaves / self.speed;
        meets && is_second && is_at_lane
    }

    /// The pace at which it does not run into one that goes the same way.
    pub fn pace_behind(&self, other: &Self) -> f32 {
        let (offset, along) = (other.centre - self.centre, (self.heading + other.heading).normalize_or(self.heading));
        let (ahead, aside) = (offset.dot(along), along.perp_dot(offset));
        let closing = max(along.perp_dot(self.heading - other.heading) * aside.signum(), 0.0);
        let gap = ahead - self.touch(other, along);
        let foreseen = closing * min(FORESIGHT * self.speed, min(self.way_left, other.way_left));
        let overlap = self.touch(other, along.perp()) - aside.abs() + foreseen;
        let is_ahead = (ahead, self.index) > (0.0, other.index) && overlap > 0.0 && gap < self.way_left;
        // Those who are abreast and only brush each other do not queue.
        let is_abreast = gap < 0.0 && overlap < -gap && closing < CONVERGING;
        if is_ahead && !is_abreast { self.pace_for(gap + 0.25 * self.speed) } else { 1.0 }
    }

    /// The pace at which it comes to a halt after a `way`.
    pub fn pace_for(&self, way: f32) -> f32 {
        min(max(way / (0.5 * self.speed), 0.0), 1.0)
    }
}
