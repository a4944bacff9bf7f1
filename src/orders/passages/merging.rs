//! Lets vehicles that head for one gap merge into a file before they get there.
//!
//! Walkers sidestep into a gap at the last moment. Vehicles that come abreast keep each other from steering for it, and
//! end against the wall beside it. So of two whose ways meet in a gap, the farther stands until the other has a lead.

use glam::Vec2;

use super::survey::{Section, project};
use super::{NO_PASSAGE, Ticket};
use crate::agents::{Activity, Column};
use crate::base::math::{length, max, min};
use crate::base::memory::held;
use crate::exec::Executor;
use crate::locomotion::{Movers, Pause};
use crate::spatial::{Index, Tree, mask};
use crate::teams::Attitudes;
use crate::terrain::shape::{Line, around, grown};

/// In a gap wider than so many radii, vehicles find room abreast.
const NARROW: f32 = 9.0;
/// They begin to merge so many turn radii and so many radii before it.
const HORIZON: [f32; 2] = [3.0, 6.0];
/// It looks for a gap at points so many radii apart, but at no more than so many.
const PROBE_STEP: f32 = 1.4;
const MOST_PROBES: f32 = 32.0;
/// Two ways meet if they come within so many times the sum of the two radii.
const MEETING: f32 = 1.3;
/// The lead that the first one gets, in the same unit.
const LEAD: f32 = 1.5;
/// Nobody waits for a vehicle that has made no progress for so many seconds.
const PATIENCE: u32 = 5;

/// Scratch space.
#[derive(Default)]
pub struct Merging {
    /// The rows of a leader and of one who is to follow it.
    pairs: Vec<(usize, usize)>,
    /// The rows of those whose followers are yet to be told to stand.
    open: Vec<usize>,
    /// By row.
    roles: Vec<Role>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Free,
    Follows,
    Stands,
}

#[derive(Clone, Copy)]
struct Gap {
    /// Where one vehicle's way enters it.
    entry: Vec2,
    /// All measure their ways to this one point, or two could both think that they lead.
    centre: Vec2,
}

/// What a review reads.
struct Traffic<'a> {
    tickets: &'a Column<Ticket>,
    movers: &'a Movers<'a>,
    attitudes: &'a Attitudes,
}

impl Merging {
    pub fn review(&mut self, tickets: &Column<Ticket>, movers: &mut Movers, attitudes: &Attitudes, index: &mut Index) {
        let (traffic, rows) = (Traffic { tickets, movers, attitudes }, movers.agents.bodies().len());
        self.pairs.clear();
        for row in (0..rows).filter(|&row| traffic.takes_part(row)) {
            if let Some(gap) = traffic.next_gap(row) {
                traffic.find_pairs(row, gap, index.current(movers.agents, &Executor::default()), &mut self.pairs);
            }
        }
        self.deal_roles(movers);
        for (row, &role) in self.roles.iter().enumerate() {
            match (movers.walk(row).pause, role == Role::Stands) {
                (Pause::None, true) => movers.mover(row).give_way(),
                (Pause::GivingWay, false) => movers.mover(row).go_on(),
                _ => {}
            }
        }
    }

    /// Only those stand whose leaders lead back to one who drives, so that a ring of them cannot wait for each other.
    /// That one's progress counts as theirs.
    fn deal_roles(&mut self, movers: &mut Movers) {
        let Self { pairs, open, roles } = self;
        pairs.sort_unstable();
        roles.clear();
        roles.resize(movers.agents.bodies().len(), Role::Free);
        pairs.iter().for_each(|&(_, follower)| roles[follower] = Role::Follows);
        open.extend(pairs.iter().map(|&(leader, _)| leader).filter(|&leader| roles[leader] == Role::Free));
        open.dedup();
        while let Some(leader) = open.pop() {
            let from_first = &pairs[pairs.partition_point(|pair| pair.0 < leader)..];
            for &(_, follower) in from_first.iter().take_while(|pair| pair.0 == leader) {
                let latest = movers.walk(leader).progress_tick.max(movers.walk(follower).progress_tick);
                movers.mover(follower).share_progress(latest);
                if std::mem::replace(&mut roles[follower], Role::Stands) != Role::Stands {
                    open.push(follower);
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        held(&self.pairs) + held(&self.open) + held(&self.roles)
    }
}

impl Traffic<'_> {
    /// Whether it is a vehicle on a move over the ground, which nothing else tells when to go.
    fn takes_part(&self, row: usize) -> bool {
        let movers = self.movers;
        movers.body(row).activity == Activity::Moving
            && movers.profile(row).is_vehicle
            && !(movers.profile(row).def.flying || movers.profile(row).def.stopped)
            && matches!(movers.walk(row).pause, Pause::None | Pause::GivingWay)
            && movers.profile(row).def.speed > 0.0
            && !movers.walk(row).is_rooted()
            && !movers.aim(row).is_pending
            && self.tickets[row].passage == NO_PASSAGE
    }

    /// To the next corner of its route, or to its end.
    fn leg(&self, row: usize) -> Line {
        Line::new(self.movers.body(row).position, self.movers.aim(row).target)
    }

    /// The first gap on the vehicle's leg, if that is near enough to merge for.
    fn next_gap(&self, row: usize) -> Option<Gap> {
        let (def, leg, walls) = (&self.movers.profile(row).def, self.leg(row), self.movers.walls(row));
        let (horizon, widest) = (HORIZON[0] * def.steering.turn_radius + HORIZON[1] * def.radius, NARROW * def.radius);
        let (look, step) = (min(horizon, leg.length), max(PROBE_STEP * def.radius, horizon / MOST_PROBES));
        if !walls.may_touch(grown(around(leg.from, leg.at(look)), 0.5 * widest)) {
            return None;
        }
        let probes = (1..=(look / step).ceil() as u32).map(|probe| leg.at(min(probe as f32 * step, look)));
        probes
            .filter(|&point| !walls.is_free(point, 0.5 * widest))
            .find_map(|entry| Some(Gap { entry, centre: Section::at(&walls, entry, widest)?.centre }))
    }

    /// Adds those that the vehicle in `row` forms with the others who come to its `gap` at about the same time.
    fn find_pairs(&self, row: usize, gap: Gap, tree: &Tree, pairs: &mut Vec<(usize, usize)>) {
        let (movers, clock) = (self.movers, self.movers.clock);
        let reach = length(gap.centre - movers.body(row).position) + 2.0 * LEAD * movers.profile(row).def.radius;
        let is_getting_on =
            |&(leader, _): &(usize, usize)| clock.since(movers.walk(leader).progress_tick) < PATIENCE * clock.rate;
        tree.each_in_box(gap.centre - reach, gap.centre + reach, mask::EVERYBODY, |other| {
            let is_friend = || !self.attitudes.agents_block(movers.body(row).party(), movers.body(other).party());
            let collides = || movers.profile(row).collides_with(movers.profile(other));
            if other != row && self.takes_part(other) && is_friend() && collides() {
                pairs.extend(self.order_at(gap, row, other).filter(is_getting_on));
            }
        });
    }

    /// The leader and the follower, if the two would get to the `gap` of the one in `row` too close together.
    fn order_at(&self, gap: Gap, row: usize, other: usize) -> Option<(usize, usize)> {
        let [own, theirs] = [row, other].map(|row| self.leg(row));
        let radii = self.movers.profile(row).def.radius + self.movers.profile(other).def.radius;
        let (_, miss) = project(gap.entry, &theirs);
        if own.direction.dot(theirs.direction) <= 0.0 || miss > MEETING * radii {
            return None;
        }
        let way_to_go = |leg: Line| length(gap.centre - leg.from).copysign((gap.centre - leg.from).dot(leg.direction));
        let [own, theirs] = [(way_to_go(own), row), (way_to_go(theirs), other)];
        let (leader, follower) = if own < theirs { (own, theirs) } else { (theirs, own) };
        (follower.0 - leader.0 < LEAD * radii).then_some((leader.1, follower.1))
    }
}
