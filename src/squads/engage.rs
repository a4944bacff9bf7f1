//! Fighting as a body.
//!
//! A member fights from its place, and steps only a little way out of it. So the front rank engages, the rear stands,
//! and closing ranks brings it up. The frame advances until the front is in reach, or until the shooters are in range.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::footprint::Footprint;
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
use crate::combat::{can_engage, can_lob_at, chase_range};
use crate::events::{EventKind, Events};
use crate::locomotion::is_charging;
use crate::spatial::{Tree, mask};
use crate::teams::{Attitude, Attitudes, Team};
use crate::terrain::Terrain;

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
        let foe = self.status.foe;
        let has_friendly_foe = foe.is_some_and(|foe| !foe.is_hostile);
        let teams = if has_friendly_foe { mask::EVERYBODY } else { tree.mask(is_hostile) | mask::UNSEEN };
        let is_shut_out = self.status.leg.is_some() && self.route.origin.is_unreachable;
        let search = Search { tree, situation, team, teams, foe, is_shut_out, look };
        let outline = self.status.outline;
        let longest = self.rows(agents).map(|row| longest_range(row, agents)).fold(0.0, max);
        let size = max(outline.front, outline.rear) + outline.half_width + outline.radius;
        let (centre, farthest) = (self.status.frame.centre, size + longest + look);
        let is_near_enemy = |row: usize| search.is_enemy(row) && agents.gap_from(centre, row).width <= farthest;
        let reach = farthest + agents.profiles().largest_unit_radius() + 1.0;
        let mut has_enemy = tree.any_in_box(centre - reach, centre + reach, teams, is_near_enemy);
        search.each_building(centre, farthest, |row| has_enemy = has_enemy || is_near_enemy(row));
        has_enemy.then_some(search)
    }
}

struct Search<'a> {
    tree: &'a Tree,
    situation: &'a Situation<'a>,
    team: Team,
    /// The mask that finds all enemies.
    teams: u32,
    foe: Option<Foe>,
    /// Its route does not lead to its goal, so it takes on the walls that can be broken.
    is_shut_out: bool,
    look: f32,
}

impl Search<'_> {
    fn is_enemy(&self, row: usize) -> bool {
        let body = self.situation.agents.body(row);
        let is_hostile = self.situation.attitudes.between(self.team, body.team) == Attitude::Hostile;
        body.is_living() && (is_hostile || (self.foe.is_some_and(|foe| !foe.is_hostile) && self.is_foe(row)))
    }

    /// Whether the squad was ordered to attack this agent.
    fn is_foe(&self, row: usize) -> bool {
        let Situation { agents, memberships, .. } = *self.situation;
        let is_in = |squad: SquadHandle| row_of_member(agents.id(row), squad.index(), memberships, agents).is_some();
        self.foe.is_some_and(|foe| foe.agent == agents.id(row) || (foe.squad != SquadHandle::NULL && is_in(foe.squad)))
    }

    /// Whether the member in `row` would take on the enemy in `other` without an order, as one who fights alone would.
    fn would_take(&self, row: usize, other: usize) -> bool {
        let Situation { agents, terrain, fog, .. } = *self.situation;
        let [own, theirs] = [row, other].map(|row| agents.profile(row));
        !own.def.targeting.ignores(&theirs.def.targeting)
            && (self.is_shut_out || !theirs.is_wall())
            && fog.allows_target(row, other, agents, terrain)
    }

    /// Whether the member in `row` has any use of the enemy in `other`, from its `place`.
    fn can_fight(&self, row: usize, place: Vec2, other: usize) -> bool {
        let Situation { agents, terrain, .. } = *self.situation;
        let has_shot = || can_lob_at(agents, row, other) || agents.has_clear_shot_from(terrain, place, row, other);
        other != row
            && self.is_enemy(other)
            && can_engage(agents, row, other)
            && (self.would_take(row, other) || self.is_foe(other))
            && (terrain.is_open() || has_shot())
    }

    /// The tree has buildings only by their centres, which may lie far behind their outlines.
    fn each_building(&self, centre: Vec2, reach: f32, mut found: impl FnMut(usize)) {
        let Situation { agents, terrain, .. } = *self.situation;
        terrain
            .buildings
            .each_in((centre - reach, centre + reach), |id| agents.row(id).into_iter().for_each(&mut found));
    }

    /// The enemy nearest to the `place` of the member in `row`, or its target for as long as that is in range.
    fn enemy_of(&self, row: usize, place: Vec2) -> Option<Enemy> {
        let agents = self.situation.agents;
        let radius = agents.profile(row).def.radius;
        let describe = |other: usize| {
            let gap = agents.gap_from(place, other).width - radius;
            Enemy { row: other, gap, range: max(chase_range(agents, row, other), LEAST_RANGE) }
        };
        let target = self.situation.ai.target(row);
        let is_kept = |&other: &usize| target.in_range && (self.would_take(row, other) || self.is_foe(other));
        let present = agents.living_row(target.agent).filter(is_kept).map(describe);
        if let Some(present) = present.filter(|it| it.gap <= it.range) {
            return Some(present);
        }
        let farthest = longest_range(row, agents) + self.look;
        let reach = radius + farthest + agents.profiles().largest_unit_radius() + 1.0;
        let mut nearest: Option<Enemy> = None;
        let mut consider = |other: usize| {
            let enemy = describe(other);
            let is_nearer = nearest.as_ref().is_none_or(|it| (enemy.gap, other) < (it.gap, it.row));
            if is_nearer && enemy.gap <= farthest && self.can_fight(row, place, other) {
                nearest = Some(enemy);
            }
        };
        self.tree.each_in_box(place - reach, place + reach, self.teams, &mut consider);
        self.each_building(place, radius + farthest, &mut consider);
        nearest
    }
}

fn longest_range(row: usize, agents: &Agents) -> f32 {
    let def = &agents.profile(row).def;
    def.weapons.iter().map(|weapon| weapon.range).reduce(max).unwrap_or(def.chase.range)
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
