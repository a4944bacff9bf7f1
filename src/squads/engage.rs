//! Fighting as a body.
//!
//! A member fights from its place, and steps only a little way out of it. So the front rank engages, the rear stands,
//! and closing ranks brings it up. The frame advances until the front is in reach, or until the shooters are in range.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::pass::Situation;
use super::squad::{Leg, Squad};
use super::{SquadHandle, Squads, row_of_member};
use crate::agents::Agents;
use crate::base::id::AgentId;
use crate::base::math::{length, max, min, within_limits};
use crate::combat::{can_engage, chase_range};
use crate::events::{EventKind, Events};
use crate::locomotion::is_charging;
use crate::spatial::{Tree, mask};
use crate::teams::{Attitude, Team};

/// A member steps out of its place by at most this part of the pitch.
const LUNGE: f32 = 0.6;
/// It does so when it is not this many cm within its range, and goes as far again.
const STEP_IN: f32 = 12.0;
/// The frame stops when somebody's gap is this part of its range, or when this share of the members is in range.
const CLOSEST: f32 = 0.4;
const ENOUGH: f32 = 0.95;
/// Less room than this to advance, in cm, counts as none.
const LEAST_ROOM: f32 = 10.0;
/// The least range, in cm, as in a chase.
const LEAST_RANGE: f32 = 5.0;
/// The route to a foe is found again once that has moved by this part of the way to it.
const DRIFT: f32 = 0.15;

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
    /// The target that it is to take, or `Some(None)` if it is to drop the one that it was given.
    pub new_target: Option<Option<usize>>,
}

/// The nearest enemy of one member.
struct Enemy {
    row: usize,
    gap: f32,
    range: f32,
}

impl Enemy {
    /// The gap within which a nudge does not take it out of range.
    fn firm_range(&self) -> f32 {
        max(self.range - STEP_IN, 0.5 * self.range)
    }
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
            let has_it = ai.target(row).in_range || ai.target(row).agent == agents.id(enemy.row);
            *bout = Bout {
                lunge: toward * min(lunge, LUNGE * outline.pitch),
                is_engaged: true,
                new_target: (!has_it).then_some(Some(enemy.row)),
            };
            self.status.is_engaged = true;
        }
        match room {
            _ if is_charge => f32::MAX,
            _ if room < LEAST_ROOM || in_range as f32 >= ENOUGH * self.members.len() as f32 => 0.0,
            _ => room,
        }
    }

    /// `None` if no member can have an enemy within `look` cm of its range.
    fn search<'a>(&self, tree: &'a Tree, look: f32, situation: &'a Situation<'a>) -> Option<Search<'a>> {
        let agents = situation.agents;
        let team = self.team(agents);
        let is_hostile = |other| situation.attitudes.between(team, other) == Attitude::Hostile;
        let foe = self.status.foe.filter(|foe| !foe.is_hostile);
        let teams = if foe.is_some() { mask::EVERYBODY } else { tree.mask(is_hostile) | mask::UNSEEN };
        let search = Search { tree, situation, team, teams, foe, look };
        let outline = self.status.outline;
        let longest = self.rows(agents).map(|row| longest_range(row, agents)).fold(0.0, max);
        let size = max(outline.front, outline.rear) + outline.half_width + outline.radius;
        let (centre, reach) = (self.status.frame.centre, size + longest + look + tree.largest_radius());
        tree.any_in_box(centre - reach, centre + reach, teams, |row| search.is_enemy(row)).then_some(search)
    }
}

struct Search<'a> {
    tree: &'a Tree,
    situation: &'a Situation<'a>,
    team: Team,
    /// The mask that finds all enemies.
    teams: u32,
    /// One that is to be attacked although it is not hostile.
    foe: Option<Foe>,
    look: f32,
}

impl Search<'_> {
    fn is_enemy(&self, row: usize) -> bool {
        let Situation { agents, attitudes, memberships, .. } = *self.situation;
        let body = agents.body(row);
        let is_in = |squad: SquadHandle| row_of_member(body.id, squad.index(), memberships, agents).is_some();
        let is_foe = |foe: Foe| foe.agent == body.id || (foe.squad != SquadHandle::NULL && is_in(foe.squad));
        body.is_living()
            && (attitudes.between(self.team, body.team) == Attitude::Hostile || self.foe.is_some_and(is_foe))
    }

    /// The enemy nearest to the `place` of the member in `row`, or its target for as long as that is in range.
    fn enemy_of(&self, row: usize, place: Vec2) -> Option<Enemy> {
        let agents = self.situation.agents;
        let radius = agents.profile(row).def.radius;
        let describe = |other: usize| {
            let gap = agents.gap_from(place, other).width - radius;
            Enemy { row: other, gap, range: max(chase_range(agents, row, other, gap), LEAST_RANGE) }
        };
        let target = self.situation.ai.target(row);
        let present = agents.living_row(target.agent).filter(|_| target.in_range).map(describe);
        if let Some(present) = present.filter(|it| it.gap <= it.range) {
            return Some(present);
        }
        let farthest = longest_range(row, agents) + self.look;
        let reach = radius + farthest + self.tree.largest_radius();
        let mut nearest: Option<Enemy> = None;
        self.tree.each_in_box(place - reach, place + reach, self.teams, |other| {
            let enemy = describe(other);
            let is_nearer = nearest.as_ref().is_none_or(|it| (enemy.gap, other) < (it.gap, it.row));
            if is_nearer
                && enemy.gap <= farthest
                && self.is_enemy(other)
                && other != row
                && can_engage(agents, row, other)
            {
                nearest = Some(enemy);
            }
        });
        nearest
    }
}

fn longest_range(row: usize, agents: &Agents) -> f32 {
    let def = &agents.profile(row).def;
    def.weapons.iter().map(|weapon| weapon.range).reduce(max).unwrap_or(def.chase.range)
}

impl Squads {
    /// Keeps the goal of the squad with this `index` on its foe, and ends its attack when that is gone.
    pub(super) fn track_foe(&mut self, index: u32, agents: &Agents, tick: u32, events: &mut Events) {
        let status = self.squads[index].status;
        let (Some(mut foe), Some(mut leg)) = (status.foe, status.leg) else { return };
        if !status.needs.route && !status.is_engaged && self.squads[index].way_left() == 0.0 {
            // It has come alongside, and found nobody there.
            foe.aside = Vec2::ZERO;
            leg.def.facing = Vec2::ZERO;
            let status = &mut self.squads[index].status;
            (status.foe, status.leg) = (Some(foe), Some(leg));
        }
        let Some(goal) = self.locate(foe, status.frame.centre, status.outline.reach(), agents) else {
            let squad = &mut self.squads[index];
            return match squad.queue.pop_front() {
                Some(next) => squad.start_leg(next, tick),
                None => squad.end_march(EventKind::SquadArrived, tick, events),
            };
        };
        let tolerance = max(DRIFT * length(goal - status.frame.centre), status.outline.pitch);
        if length(goal - leg.goal) > tolerance && !(status.is_engaged && status.frame.velocity == Vec2::ZERO) {
            let status = &mut self.squads[index].status;
            status.leg = Some(Leg { goal, ..leg });
            status.needs.route = true;
        }
    }

    /// Where to march to meet a foe: its centre, or once that is within `reach` of `from`, its nearest member.
    fn locate(&self, foe: Foe, from: Vec2, reach: f32, agents: &Agents) -> Option<Vec2> {
        let Some(index) = self.index(foe.squad) else {
            return agents.living_row(foe.agent).map(|row| agents.body(row).position);
        };
        let rows = || self.present(index, agents).filter_map(|member| agents.row(member.id));
        let positions = || rows().map(|row| agents.body(row).position);
        let nearest = positions().min_by_key(|position| position.distance_squared(from).to_bits())?;
        let centre = self.squads[index].status.frame.centre;
        // One that attacks abreast of others keeps to its lane.
        let is_far = foe.aside != Vec2::ZERO || (length(nearest - from) > reach && length(centre - from) > reach);
        Some(if is_far { within_limits(centre + foe.aside) } else { nearest })
    }
}
