//! Squads take turns at a gap: whichever is nearest goes first, and the others wait well before it.

use glam::Vec2;

use super::squad::Squad;
use crate::base::math::{length, max, min};
use crate::base::memory::held;
use crate::teams::Team;

/// The gap that a squad is about to enter, or has not yet left.
#[derive(Clone, Copy)]
pub struct Claim {
    pub index: u32,
    pub team: Team,
    /// Where its route enters and leaves the gap.
    mouths: [Vec2; 2],
    axis: Vec2,
    /// Routes that come within this of each other lead through one gap.
    width: f32,
    /// From its front, and from the tail of its column, to the first mouth. They are negative beyond that.
    front_way: f32,
    tail_way: f32,
    /// Where its route passes those who wait on the far side.
    pub beyond: Vec2,
    /// Of its own shape, with some room.
    pub half_width: f32,
    is_waiting: bool,
}

/// What a squad does about another that wants the same gap.
#[derive(PartialEq)]
pub enum Turn {
    /// The other keeps out of its way.
    Leads,
    /// The other is far enough ahead.
    Follows,
    Waits,
    /// It waits beside its route, since the other comes toward it.
    StandsAside,
}

impl Claim {
    pub fn of(squad: &Squad, team: Team) -> Option<Self> {
        let (status, route, full) = (&squad.status, &squad.route, squad.full_outline());
        let (front, rear) = (status.frame.way + status.outline.front, status.frame.way - status.outline.rear);
        // From here, its wings are clear of those of one that narrows.
        let approach = full.narrowing_way() + 2.0 * full.half_width;
        let is_wanted = status.leg.is_some() && !route.is_empty();
        let gap = route.gaps.iter().find(|gap| is_wanted && gap.to + full.pitch >= rear)?;
        (gap.from - front <= approach).then(|| Self {
            index: squad.handle.index(),
            team,
            mouths: [route.point(gap.from), route.point(gap.to)],
            axis: route.heading(gap.from - full.pitch, gap.to + full.pitch).unwrap_or(status.frame.facing),
            width: gap.width + full.pitch,
            front_way: gap.from - front,
            tail_way: if status.column.is_some() { gap.from - rear } else { f32::MAX },
            beyond: route.point(min(gap.to + approach, route.length())),
            half_width: full.half_width + 2.0 * full.pitch,
            is_waiting: status.waiting_since.is_some(),
        })
    }

    fn middle(&self) -> f32 {
        0.5 * (self.mouths[0].x + self.mouths[1].x)
    }

    fn extent(&self) -> f32 {
        0.5 * (self.mouths[0].x - self.mouths[1].x).abs() + self.width
    }

    /// Whether a mouth of the other's lies in this one's gap.
    fn covers(&self, other: &Self) -> bool {
        let [start, end] = self.mouths;
        let nearest =
            |point: Vec2| start + self.axis * min(max((point - start).dot(self.axis), 0.0), length(end - start));
        other.mouths.iter().any(|&mouth| length(nearest(mouth) - mouth) < max(self.width, other.width))
    }

    /// `None` if the two want different gaps, or have both entered it.
    pub fn turn(&self, other: &Self) -> Option<Turn> {
        if max(self.front_way, other.front_way) <= 0.0 || !(self.covers(other) || other.covers(self)) {
            return None;
        }
        Some(if (self.front_way, self.index) < (other.front_way, other.index) {
            Turn::Leads
        } else if self.axis.dot(other.axis) < 0.0 {
            Turn::StandsAside
        } else if other.tail_way + self.half_width > self.front_way {
            Turn::Waits
        } else {
            Turn::Follows
        })
    }
}

/// The claims of all squads, as they were when the pass began.
#[derive(Default)]
pub struct Claims {
    /// By the X of their middles.
    sorted: Vec<Claim>,
    /// By the index of the squad.
    by_squad: Vec<Claim>,
    largest_extent: f32,
}

impl Claims {
    /// `claims` ascend by their squads.
    pub fn update(&mut self, claims: impl Iterator<Item = Claim>) {
        self.by_squad.clear();
        self.by_squad.extend(claims);
        self.sorted.clone_from(&self.by_squad);
        self.sorted.sort_unstable_by(|a, b| a.middle().total_cmp(&b.middle()).then(a.index.cmp(&b.index)));
        self.largest_extent = self.sorted.iter().map(Claim::extent).fold(0.0, max);
    }

    pub fn of(&self, index: u32) -> Option<&Claim> {
        self.by_squad.binary_search_by_key(&index, |claim| claim.index).ok().map(|place| &self.by_squad[place])
    }

    /// Whether the squad with this `index` stands before a gap, where it may stay for long.
    pub fn is_waiting(&self, index: u32) -> bool {
        self.of(index).is_some_and(|claim| claim.is_waiting)
    }

    /// The others that may be for the same gap.
    pub fn near<'a>(&'a self, own: &'a Claim) -> impl Iterator<Item = &'a Claim> {
        let range = own.extent() + self.largest_extent;
        let first = self.sorted.partition_point(|other| other.middle() < own.middle() - range);
        let strip = self.sorted[first..].iter().take_while(move |other| other.middle() <= own.middle() + range);
        strip.filter(|other| other.index != own.index)
    }

    pub fn memory(&self) -> usize {
        held(&self.sorted) + held(&self.by_squad)
    }
}
