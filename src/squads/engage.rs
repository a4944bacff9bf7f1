//! Fighting as a body.
//!
//! A member fights from its place, and steps only a little way out of it. So the front rank engages, the rear stands,
//! and closing ranks brings it up. The frame advances until the front is in reach, or until the shooters are in range.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::enemies::STEP_IN;
use super::footprint::Footprint;
use super::footwork::{Footwork, reaches};
use super::frame::Frame;
use super::ground::Footing;
use super::layout::Outline;
use super::pass::Situation;
use super::route::Route;
use super::squad::{Leg, Squad};
use super::{SquadHandle, Squads, row_of_member};
use crate::agents::Agents;
use crate::base::id::AgentId;
use crate::base::math::{length, max, min, within_limits};
use crate::events::{EventKind, Events};
use crate::locomotion::is_charging;
use crate::teams::{Attitude, Attitudes, Team};
use crate::terrain::Terrain;
use crate::terrain::shape::Area;

/// A member steps out of its place by at most this part of the pitch.
const LUNGE: f32 = 0.6;
/// The frame stops when somebody's gap is this part of its range, or when this share of the members is in range.
const CLOSEST: f32 = 0.4;
const ENOUGH: f32 = 0.95;
/// Less room than this to advance, in cm, counts as none.
const LEAST_ROOM: f32 = 10.0;
/// The route to a foe is found again once that has moved by this part of the way to it.
const DRIFT: f32 = 0.15;

/// After a fight, two squads may overlap by this part of the pitch. One steps out of so many others at most.
const BRUSH: f32 = 0.3;
const MOST_STEPS_APART: usize = 4;

/// Whom a squad was ordered to attack: an agent, and with it the squad that it was in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Foe {
    pub agent: AgentId,
    pub squad: SquadHandle,
    /// When the order was given.
    pub is_hostile: bool,
    /// From the foe's centre to where this squad meets it, beside others of the same order.
    pub aside: Vec2,
}

/// A member's part in a fight.
#[derive(Clone, Copy, Default)]
pub struct Bout {
    /// From its place to where it fights.
    pub lunge: Vec2,
    /// It has an enemy in reach.
    pub is_engaged: bool,
    pub footwork: Footwork,
    /// The target that it is to take, or `Some(None)` if it is to drop the one that it was given.
    pub new_target: Option<Option<usize>>,
}

impl Squad {
    /// Whether it takes on the enemies that it meets.
    pub fn is_aggressive(&self, agents: &Agents) -> bool {
        let defends = || self.rows(agents).next().is_some_and(|row| agents.profile(row).def.chase.enable);
        self.status.attacks || (self.status.leg.is_none() && defends())
    }

    /// Finds each member's part in the fight, if there is one. Gives how far the frame may advance.
    pub fn engage(&mut self, situation: &Situation) -> f32 {
        let Situation { agents, memberships, ai, .. } = *situation;
        let look = self.status.outline.pitch + 2.0 * situation.period * self.top_speed();
        let search =
            situation.tree.filter(|_| self.is_aggressive(agents)).and_then(|tree| self.search(tree, look, situation));
        self.status.is_engaged = false;
        if search.is_none() && !self.members.iter().any(|member| member.has_given_target != 0) {
            return f32::MAX;
        }
        let (frame, outline) = (self.status.frame, self.status.outline);
        let (mut room, mut in_range, mut is_charge) = (f32::MAX, 0, false);
        self.bouts.resize(self.members.len(), Bout::default());
        for (member, bout) in self.members.iter().zip(&mut self.bouts) {
            let Some(row) = row_of_member(member.id, self.handle.index(), memberships, agents) else { continue };
            let place = frame.rank(member.place.x, &self.route, &outline).point(member.place.y);
            let enemy = search.as_ref().and_then(|search| search.enemy_of(row, place));
            is_charge |= is_charging(agents.body(row), agents.profile(row));
            if let Some(enemy) = &enemy {
                room = min(room, enemy.gap - CLOSEST * enemy.range);
                in_range += usize::from(enemy.gap <= enemy.range);
            }
            let Some(enemy) = enemy.filter(|it| it.gap <= it.firm_range() + LUNGE * outline.pitch) else {
                bout.new_target = (member.has_given_target != 0).then_some(None);
                continue;
            };
            let lunge = if enemy.gap > enemy.firm_range() { enemy.gap - enemy.firm_range() + STEP_IN } else { 0.0 };
            let toward = agents.gap_from(place, enemy.row).toward;
            let present = agents.living_row(ai.target(row).agent);
            let is_kept = |&other: &usize| ai.target(row).in_range && !enemy.is_better && reaches(agents, row, other);
            let target = present.filter(is_kept).unwrap_or(enemy.row);
            *bout = Bout {
                lunge: toward * min(lunge, LUNGE * outline.pitch),
                is_engaged: true,
                footwork: Footwork::of(row, target, situation),
                new_target: (present != Some(target)).then_some(Some(target)),
            };
            self.status.is_engaged = true;
        }
        match room {
            _ if is_charge => f32::MAX,
            _ if room < LEAST_ROOM || in_range as f32 >= ENOUGH * self.members.len() as f32 => 0.0,
            _ => room,
        }
    }
}

impl Squads {
    /// Keeps the goal of the squad with this `index` on its foe, and ends its attack when that is gone, or is an enemy no more.
    pub(super) fn track_foe(
        &mut self,
        index: u32,
        agents: &Agents,
        attitudes: &Attitudes,
        terrain: &Terrain,
        tick: u32,
        events: &mut Events,
    ) {
        let status = self.squads[index].status;
        let (Some(mut foe), Some(mut leg)) = (status.foe, status.leg) else { return };
        if self.index(foe.squad).is_none() {
            // Members know their squad only by its index, which the next to be formed takes over.
            foe.squad = SquadHandle::NULL;
            self.squads[index].status.foe = Some(foe);
        }
        if !status.needs.route && !status.is_engaged && self.squads[index].way_left() == 0.0 {
            // It has come alongside, and found nobody there.
            foe.aside = Vec2::ZERO;
            leg.def.facing = Vec2::ZERO;
            let status = &mut self.squads[index].status;
            (status.foe, status.leg) = (Some(foe), Some(leg));
        }
        let is_hostile = |team| attitudes.between(self.squads[index].team(agents), team) == Attitude::Hostile;
        let is_at_peace = foe.is_hostile && self.team_of(foe, agents).is_some_and(|team| !is_hostile(team));
        let goal = self.locate(foe, status.frame.centre, status.outline.reach(), agents);
        let Some(goal) = goal.filter(|_| !is_at_peace) else {
            let squad = &mut self.squads[index];
            return match squad.queue.pop_front() {
                Some(next) => squad.start_leg(next, tick),
                None => {
                    squad.end_march(EventKind::SquadArrived, tick, events);
                    self.draw_apart(index, agents, terrain);
                }
            };
        };
        let tolerance = max(DRIFT * length(goal - status.frame.centre), status.outline.pitch);
        if length(goal - leg.goal) > tolerance && !(status.is_engaged && status.frame.velocity == Vec2::ZERO) {
            let status = &mut self.squads[index].status;
            status.leg = Some(Leg { goal, ..leg });
            status.needs.route = true;
        }
    }

    /// Moves a squad out of those of its team with which it has closed in on a foe, or their members would contend for
    /// the same ground.
    fn draw_apart(&mut self, index: u32, agents: &Agents, terrain: &Terrain) {
        let squad = &self.squads[index];
        let (start, Outline { pitch, radius, .. }) = (Footprint::of(squad, agents), squad.status.outline);
        let is_near = |other: &Squad| {
            let reach = 3.0 * squad.status.outline.reach() + other.status.outline.reach();
            length(other.status.frame.centre - start.centre) < reach
        };
        let others = self.squads.iter().filter(|&(other, squad)| other != index && is_near(squad));
        let friends = others
            .map(|(_, other)| Footprint::of(other, agents))
            .filter(|other| other.team == start.team && start.collides_with(other, agents));
        let (friends, mut own): (Vec<Footprint>, _) = (friends.collect(), start);
        for _ in 0..MOST_STEPS_APART {
            let Some(friend) = friends.iter().find(|friend| own.overlap(friend) > BRUSH * pitch) else { break };
            own.centre += own.way_out_of(friend);
        }
        if own.centre != start.centre {
            let Frame { centre, facing, .. } = squad.status.frame;
            let (mut end, walls) =
                (within_limits(centre + own.centre - start.centre), Footing::of(squad, agents).walls(terrain));
            if let Some(walls) = walls {
                end = walls.space.slide(centre, end, radius);
            }
            let squad = &mut self.squads[index];
            (squad.status.frame, squad.route) = (Frame::at_rest(end, facing), Route::default());
            squad.rouse();
        }
    }

    /// That of the agent that was named for as long as it lives, and then that of its squad.
    fn team_of(&self, foe: Foe, agents: &Agents) -> Option<Team> {
        let first_member = || agents.row(self.present(self.index(foe.squad)?, agents).next()?.id);
        agents.living_row(foe.agent).or_else(first_member).map(|row| agents.body(row).team)
    }

    /// Where to march to meet a foe: its centre, or once the box round it is within `reach` of `from`, its nearest member.
    /// Nobody stands at the centre of a ring, or of a squad of which only a wing is left.
    fn locate(&mut self, foe: Foe, from: Vec2, reach: f32, agents: &Agents) -> Option<Vec2> {
        let squad = self.index(foe.squad).and_then(|index| Some((index, self.extent_of(index, agents)?)));
        let Some((index, (low, high))) = squad else {
            // The agent that was named may have left its squad, and outlived it.
            return agents.living_row(foe.agent).map(|row| agents.body(row).position);
        };
        let centre = self.squads[index].status.frame.centre.clamp(low, high);
        let is_far = length(from.clamp(low, high) - from) > reach;
        // One that attacks abreast of others keeps to its lane.
        if foe.aside != Vec2::ZERO || is_far {
            return Some(within_limits(centre + foe.aside));
        }
        self.positions(index, agents).min_by_key(|at| at.distance_squared(from).to_bits())
    }

    fn positions<'a>(&'a self, index: u32, agents: &'a Agents) -> impl Iterator<Item = Vec2> {
        self.present(index, agents).filter_map(|member| agents.row(member.id)).map(|row| agents.body(row).position)
    }

    /// The box round a squad's members, if it has any. All who attack it on a tick share one look at them.
    fn extent_of(&mut self, index: u32, agents: &Agents) -> Option<Area> {
        self.extents.resize(self.squads.entries().len(), None);
        if self.extents[index as usize].is_none() {
            let join = |(low, high): Area, (at, _): Area| (low.min(at), high.max(at));
            self.extents[index as usize] = self.positions(index, agents).map(|at| (at, at)).reduce(join);
        }
        self.extents[index as usize]
    }
}
