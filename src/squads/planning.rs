//! The dear work: routes, layouts and dealing out places. Squads take turns at it, within a budget that counts work.

use glam::Vec2;

use super::ground::{Footing, Walls};
use super::route::{Origin, Route};
use super::squad::{Leg, Needs, Squad};
use super::{Squads, survey};
use crate::agents::Agents;
use crate::base::clock::Clock;
use crate::base::math::{length, max};
use crate::combat::GateFinder;
use crate::formation::{assign_now, assign_quickly};
use crate::pathfinding::Navigation;

/// The work of a tick. One unit is about that of dealing a place to one member.
const BUDGET: u32 = 600;
/// So many agents add a unit, since a larger army has longer steps to hide it in.
const AGENTS_PER_UNIT: usize = 200;
/// When deals for so many ticks may be waiting, squads of up to so many members get a quick one, at this part of the work.
const RUSH_TICKS: u32 = 4;
const QUICK_UP_TO: usize = 512;
const QUICK_SHARE: u32 = 16;
/// The work of a route across open ground.
pub const ROUTE_WORK: u32 = 4;
/// The cosine of the largest turn that a squad takes by wheeling: 60 degrees, and a little for rounding.
pub const WHEEL: f32 = 0.49;
/// The cosine of the smallest turn that it begins by facing about.
const ABOUT: f32 = -0.87;

impl Squads {
    pub(super) fn plan(&mut self, agents: &Agents, navigation: &mut Navigation, gates: &mut GateFinder, clock: Clock) {
        let budget = BUDGET + (agents.count() / AGENTS_PER_UNIT) as u32;
        let mut spent = self.overdraft;
        let count = self.squads.entries().len() as u32;
        let first = self.cursor.min(count);
        let terrain = navigation.terrain().digest_with_buildings();
        let waiting = self.squads.iter().filter(|(_, squad)| squad.has_needs()).map(|(_, squad)| squad.members.len());
        let is_rush = waiting.sum::<usize>() > (RUSH_TICKS * budget) as usize;
        // Routes that are only out of date get what the rest leaves over.
        for is_urgent in [true, false] {
            for index in (first..count).chain(0..first) {
                let Some(squad) = self.squads.get_mut(index).filter(|_| spent < budget) else { continue };
                if is_urgent && squad.has_needs() {
                    spent = spent.saturating_add(squad.meet_needs(is_rush, agents, navigation, gates, clock));
                    self.cursor = index + 1;
                } else if !is_urgent && squad.is_route_stale(terrain, clock) {
                    let check = squad.review_route(agents, navigation, gates, clock);
                    spent = spent.saturating_add(check + squad.meet_needs(is_rush, agents, navigation, gates, clock));
                    self.cursor = index + 1;
                }
            }
        }
        self.overdraft = spent.saturating_sub(budget).min(budget * clock.rate);
    }
}

impl Squad {
    pub(super) fn has_needs(&self) -> bool {
        let Needs { route, layout, deal, .. } = self.status.needs;
        route || deal || layout.is_some()
    }

    /// Gives the work that it took.
    fn meet_needs(
        &mut self,
        is_rush: bool,
        agents: &Agents,
        navigation: &mut Navigation,
        gates: &mut GateFinder,
        clock: Clock,
    ) -> u32 {
        let mut work = 0;
        if let Some(column) = self.status.needs.layout {
            self.lay_out_behind_front(column, agents);
        }
        if let Some(leg) = self.status.leg.filter(|_| self.status.needs.route) {
            self.shape_for(&leg, agents);
            work += ROUTE_WORK + self.find_route(&leg, agents, navigation, gates, clock);
        }
        self.status.needs.route = false;
        if self.status.needs.deal {
            let is_quick = is_rush && self.members.len() <= QUICK_UP_TO;
            self.deal(agents, if is_quick { assign_quickly } else { assign_now });
            work += self.members.len() as u32 / if is_quick { QUICK_SHARE } else { 1 };
        }
        work
    }

    /// Takes the width that a leg asks for, and tidies the ranks so that the centre is the middle again.
    fn shape_for(&mut self, leg: &Leg, agents: &Agents) {
        if self.pattern.changes_with(leg.def.width) {
            self.pattern.set_width(leg.def.width);
            self.lay_out_behind_front(None, agents);
        } else if self.status.is_ragged {
            self.lay_out_behind_front(self.column_width(), agents);
        }
    }

    /// Gives the work that it took.
    fn find_route(
        &mut self,
        leg: &Leg,
        agents: &Agents,
        navigation: &mut Navigation,
        gates: &mut GateFinder,
        clock: Clock,
    ) -> u32 {
        let (footing, full) = (Footing::of(self, agents), self.full_outline());
        if let Some(walls) = footing.walls(navigation.terrain()) {
            self.leave_wall(leg.goal, &walls);
        }
        let has_ground_changed = self.route.origin.terrain != navigation.terrain().digest_with_buildings();
        if has_ground_changed
            && !self.route.is_empty()
            && let Some(member) = self.cut_off_at(agents, navigation)
        {
            self.regroup(agents);
            self.status.frame.centre = member;
        }
        let from = self.status.frame.centre;
        let mut path = self.find_path(leg.goal, agents, navigation, gates);
        let walls = footing.walls(navigation.terrain());
        let ahead = Route::through(path.points.iter().copied());
        if let Some(walls) = walls.as_ref().filter(|_| self.queue.is_empty() && !ahead.is_empty()) {
            let arrival = ahead.heading(ahead.length() - full.reach(), ahead.length());
            let facing = leg.def.facing.try_normalize().or(arrival).unwrap_or(self.status.frame.facing);
            let end = ahead.point(ahead.length());
            end_at(&mut path.points, survey::make_room(end, facing, &full, walls));
        }
        let ahead = Route::through(survey::bends_of(&path.points));
        let is_sidestep = self.is_sidestep(&ahead, leg);
        let toward = if is_sidestep { leg.def.facing.try_normalize() } else { ahead.heading(0.0, full.reach()) };
        let trail = self.turn_for(toward.unwrap_or(self.status.frame.facing));

        let behind = Route::through(trail.iter().copied().chain([from])).length();
        self.route = Route::through(trail.into_iter().chain([from]).chain(ahead.bends.iter().map(|bend| bend.at)));
        if let Some(walls) = walls.filter(|_| path.work > 0) {
            self.route.gaps = survey::find_gaps(&self.route, &full, &walls);
        }
        let terrain = navigation.terrain().digest_with_buildings();
        self.route.origin = Origin { tick: clock.tick, terrain, is_unreachable: path.is_unreachable, is_sidestep };
        let frame = &mut self.status.frame;
        frame.way = behind;
        frame.shift = Vec2::ZERO;
        frame.bend = if self.route.is_empty() { 0.0 } else { frame.bend };
        self.rouse();
        path.work
    }

    /// Moves a centre that is within a wall, as under a new building, to where there is room on the side of the `goal`.
    fn leave_wall(&mut self, goal: Vec2, walls: &Walls) {
        let (full, frame) = (self.full_outline(), &mut self.status.frame);
        if !walls.space.is_free(frame.centre, 1.0)
            && let Some(free) = walls.space.nearest_free_facing(frame.centre, walls.radius, goal)
        {
            frame.centre = survey::make_room(free, frame.facing, &full, walls);
        }
    }

    /// Whether the way is so short that turning toward it and back would take longer than the walk.
    fn is_sidestep(&self, ahead: &Route, leg: &Leg) -> bool {
        let reach = self.status.outline.reach();
        let keeps_places = leg.def.facing.dot(self.status.frame.facing) >= WHEEL;
        ahead.is_empty() || ahead.length() < if keeps_places { 3.0 * reach } else { reach }
    }

    /// Makes a turn that is too large for a wheel at once. Gives the line of its ranks, from the rear to the centre.
    pub(super) fn turn_for(&mut self, toward: Vec2) -> Vec<Vec2> {
        let (frame, outline) = (self.status.frame, self.status.outline);
        let cosine = frame.facing.dot(toward);
        let tail = match cosine {
            WHEEL.. => -outline.rear,
            ..ABOUT => outline.front,
            _ => 0.0,
        };
        let count = (tail.abs() / max(outline.pitch, 2.0 * outline.half_width)) as usize + 1;
        let rank = |index: usize| frame.rank(tail * index as f32 / count as f32, &self.route, &outline).middle;
        let trail = (1..=count).rev().map(rank).collect();
        if cosine < ABOUT {
            self.turn_about();
        } else if cosine < WHEEL {
            self.status.frame.facing = toward;
            self.status.needs.deal = true;
        }
        trail
    }
}

/// Moves the end of a path a little way, to `end`.
fn end_at(points: &mut Vec<Vec2>, end: Vec2) {
    let Some(old) = points.last().copied().filter(|&old| old != end) else { return };
    while points.len() > 1 && points.last().is_some_and(|&point| length(point - old) <= length(end - old)) {
        points.pop();
    }
    points.push(end);
}
