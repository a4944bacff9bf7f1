//! Finds the enemy of each member of a squad.

use std::cell::OnceCell;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;

use super::engage::Foe;
use super::favourites::Favourites;
use super::pass::Situation;
use super::squad::Squad;
use super::{SquadHandle, row_of_member};
use crate::agents::Agents;
use crate::base::math::max;
use crate::base::short_list::ShortList;
use crate::combat::{can_engage, can_lob_at, chase_range, may_ever_engage, needs_line};
use crate::perception::Shadows;
use crate::spatial::{self, Cone, Seeker, Tree, key, mask, row_of};
use crate::teams::{Attitude, Team};

/// A member steps out of its place when it is not this many cm within its range, and goes as far again.
pub const STEP_IN: f32 = 12.0;
/// The least range, in cm, as in a chase.
const LEAST_RANGE: f32 = 5.0;
/// Among so many enemies, a search of the tree is quicker than a look at each.
const MANY: usize = 16;
/// In a squad with more kinds of member than this, any enemy counts as one that some of them may take.
pub const MOST_KINDS: usize = 8;

/// The enemy of one member.
pub struct Enemy {
    pub row: usize,
    pub gap: f32,
    pub range: f32,
    /// The member is to take it even if it has another target in range.
    pub is_better: bool,
}

impl Enemy {
    /// The agent in `other`, for the member in `row` at its `place`.
    pub fn new(agents: &Agents, row: usize, place: Vec2, other: usize) -> Self {
        let gap = agents.gap_from(place, other).width - agents.profile(row).def.radius;
        Self { row: other, gap, range: max(chase_range(agents, row, other), LEAST_RANGE), is_better: false }
    }

    /// The gap within which a nudge does not take it out of range.
    pub fn firm_range(&self) -> f32 {
        max(self.range - STEP_IN, 0.5 * self.range)
    }
}

impl Squad {
    /// `None` if no member can have an enemy within `look` cm of its range.
    pub fn search<'a>(&self, tree: &'a Tree, look: f32, situation: &'a Situation<'a>) -> Option<Search<'a>> {
        let agents = situation.agents;
        let team = self.team(agents);
        let is_hostile = |other| situation.attitudes.between(team, other) == Attitude::Hostile;
        let foe = self.status.foe;
        let has_friendly_foe = foe.is_some_and(|foe| !foe.is_hostile);
        let teams = if has_friendly_foe { mask::EVERYBODY } else { tree.mask(is_hostile) | mask::UNSEEN };
        let is_shut_out = self.status.leg.is_some() && self.route.origin.is_unreachable;
        let outline = self.status.outline;
        let longest = self.rows(agents).map(|row| longest_range(row, agents)).fold(0.0, max);
        let size = max(outline.front, outline.rear) + outline.half_width + outline.radius;
        let (centre, farthest) = (self.status.frame.centre, size + longest + look);
        let favourites = OnceCell::new();
        let mut search = Search {
            tree,
            situation,
            team,
            teams,
            foe,
            is_shut_out,
            centre,
            farthest,
            look,
            kinds: None,
            few: None,
            favourites,
        };
        if !search.any_near_enemy(|_| true) {
            return None;
        }
        search.kinds = self.kinds(agents);
        search.few = search.list_few();
        Some(search)
    }

    /// The row of one member for each team and set of settings, unless there are too many of those.
    fn kinds(&self, agents: &Agents) -> Option<ShortList<MOST_KINDS>> {
        let mut kinds = ShortList::new();
        for row in self.rows(agents) {
            if !kinds.rows().any(|known| kind_of(known, agents) == kind_of(row, agents)) {
                if kinds.as_slice().len() == MOST_KINDS {
                    return None;
                }
                kinds.push_if(row as u32, true);
            }
        }
        Some(kinds)
    }
}

pub struct Search<'a> {
    tree: &'a Tree,
    pub(super) situation: &'a Situation<'a>,
    team: Team,
    /// The mask that finds all enemies.
    teams: u32,
    foe: Option<Foe>,
    /// Its route does not lead to its goal, so it takes on the walls that can be broken.
    is_shut_out: bool,
    /// No member has any use of an enemy whose gap from the squad's `centre` is more than `farthest`.
    pub(super) centre: Vec2,
    farthest: f32,
    look: f32,
    pub(super) kinds: Option<ShortList<MOST_KINDS>>,
    /// All near enemies that a member may take, buildings aside, unless they are many. An army that none can take, such
    /// as one under the fog, then costs one look for the whole squad.
    few: Option<ShortList<MANY>>,
    favourites: OnceCell<Favourites>,
}

impl Search<'_> {
    /// Whether `found` holds for any enemy that is near the squad. They come in no fixed order.
    pub(super) fn any_near_enemy(&self, mut found: impl FnMut(usize) -> bool) -> bool {
        let (Situation { agents, terrain, .. }, centre) = (*self.situation, self.centre);
        let mut visit = |row| self.is_enemy(row) && agents.gap_from(centre, row).width <= self.farthest && found(row);
        let reach = self.farthest + agents.profiles().largest_unit_radius() + 1.0;
        let visit_unit = |row: usize| !agents.profile(row).is_building() && visit(row);
        let mut is_found = self.tree.any_in_box(centre - reach, centre + reach, self.teams, visit_unit);
        agents.each_building_near(terrain, centre, self.farthest, |row| is_found = is_found || visit(row));
        is_found
    }

    fn list_few(&self) -> Option<ShortList<MANY>> {
        let mut few = ShortList::new();
        let has_many = self.any_near_enemy(|other| {
            let may_take = |kinds: &ShortList<_>| kinds.rows().any(|row| self.may_take(row, other));
            let is_unit = !self.situation.agents.profile(other).is_building();
            few.push_if(other as u32, is_unit && self.kinds.as_ref().is_none_or(may_take));
            few.as_slice().len() == MANY
        });
        (!has_many).then_some(few)
    }

    fn is_enemy(&self, row: usize) -> bool {
        let body = self.situation.agents.body(row);
        let is_hostile = self.situation.attitudes.between(self.team, body.team) == Attitude::Hostile;
        body.is_living() && (is_hostile || (self.foe.is_some_and(|foe| !foe.is_hostile) && self.is_foe(row)))
    }

    /// Whether the squad was ordered to attack this agent.
    pub(super) fn is_foe(&self, row: usize) -> bool {
        let Situation { agents, memberships, .. } = *self.situation;
        let is_in = |squad: SquadHandle| row_of_member(agents.id(row), squad.index(), memberships, agents).is_some();
        self.foe.is_some_and(|foe| foe.agent == agents.id(row) || (foe.squad != SquadHandle::NULL && is_in(foe.squad)))
    }

    /// Whether the member in `row` would take on the enemy in `other` without an order, as one who fights alone would.
    fn would_take(&self, row: usize, other: usize) -> bool {
        let Situation { agents, terrain, fog, .. } = *self.situation;
        let [own, theirs] = [row, other].map(|row| agents.profile(row));
        !own.def.targeting.ignores(&theirs.def.targeting)
            && (!theirs.is_wall() || (self.is_shut_out && theirs.def.health > 0))
            && fog.allows_target(row, other, agents, terrain)
    }

    /// False if no member with the team and the settings of the one in `row` can fight the enemy in `other`.
    pub(super) fn may_take(&self, row: usize, other: usize) -> bool {
        may_ever_engage(self.situation.agents, row, other) && (self.would_take(row, other) || self.is_foe(other))
    }

    /// What a target must be to be taken, and to be kept.
    fn is_worth_a_blow(&self, row: usize, other: usize) -> bool {
        let Situation { agents, combat, .. } = *self.situation;
        (self.would_take(row, other) || self.is_foe(other)) && !combat.spares(agents, row, other)
    }

    /// Whether the member in `row` has any use of the enemy in `other`, from its `place`.
    pub(super) fn can_fight(&self, row: usize, place: Vec2, other: usize) -> bool {
        let Situation { agents, terrain, .. } = *self.situation;
        let has_shot = || can_lob_at(agents, row, other) || agents.has_clear_shot_from(terrain, place, row, other);
        other != row
            && self.is_enemy(other)
            && can_engage(agents, row, other)
            && self.is_worth_a_blow(row, other)
            && (terrain.is_open() || has_shot())
    }

    /// The enemy nearest to the `place` of the member in `row`, or its target for as long as that is in range, unless it
    /// has one in range that it wants more.
    pub fn enemy_of(&self, row: usize, place: Vec2) -> Option<Enemy> {
        let Situation { agents, ai, .. } = *self.situation;
        let target = ai.target(row);
        let kept = agents.living_row(target.agent).filter(|&other| target.in_range && self.is_worth_a_blow(row, other));
        let present = kept.map(|other| Enemy::new(agents, row, place, other)).filter(|it| it.gap <= it.range);
        let enemy = present.or_else(|| Scan::new(self, row, place).nearest())?;
        let may_want_another = (self.foe.is_some() || agents.profiles().has_ranks()) && !self.is_foe(enemy.row);
        let favourites = may_want_another.then(|| self.favourites.get_or_init(|| Favourites::find(self)));
        let favourite = favourites.and_then(|favourites| favourites.rather_than(enemy.row, row, place, self));
        Some(Enemy { is_better: kept.is_none() || favourite.is_some(), ..favourite.unwrap_or(enemy) })
    }
}

/// One member's look for the nearest enemy that it can fight.
struct Scan<'a> {
    search: &'a Search<'a>,
    row: usize,
    place: Vec2,
    /// The widest gap that is still of interest.
    farthest: f32,
    /// From a gap to the most that two centres are apart, buildings aside.
    radii: f32,
    best: Option<Enemy>,
    /// Those of the walls that it has met, if walls stop all its blows.
    shadows: Option<Shadows>,
}

impl<'a> Scan<'a> {
    fn new(search: &'a Search<'a>, row: usize, place: Vec2) -> Self {
        let Situation { agents, terrain, .. } = *search.situation;
        let def = &agents.profile(row).def;
        let heeds_walls = !terrain.is_open() && !def.flying && def.weapons.iter().all(needs_line);
        Self {
            search,
            row,
            place,
            farthest: longest_range(row, agents) + search.look,
            radii: def.radius + agents.profiles().largest_unit_radius() + 1.0,
            best: None,
            shadows: heeds_walls.then(Shadows::default),
        }
    }

    fn nearest(mut self) -> Option<Enemy> {
        let &Search { tree, teams, situation, .. } = self.search;
        if let Some(few) = &self.search.few {
            few.rows().for_each(|other| _ = self.rejects(other));
        } else {
            let all_round = spatial::Search { eye: self.place, cone: Cone::all_round(), teams };
            tree.charge(1);
            dispatch!(situation.level, simd => all_round.run(simd, tree, &mut self));
        }
        let reach = situation.agents.profile(self.row).def.radius + max(self.farthest, 0.0) + 1.0;
        situation
            .agents
            .each_building_near(situation.terrain, self.place, reach, |building| _ = self.rejects(building));
        self.best
    }

    /// Takes `other` if it is the best so far. True if it is near enough for that, but cannot be fought.
    fn rejects(&mut self, other: usize) -> bool {
        let enemy = Enemy::new(self.search.situation.agents, self.row, self.place, other);
        let is_nearer = self.best.as_ref().is_none_or(|best| (enemy.gap, other) < (best.gap, best.row));
        if !is_nearer || enemy.gap > self.farthest {
            return false;
        }
        let can_fight = self.search.can_fight(self.row, self.place, other);
        if can_fight {
            (self.farthest, self.best) = (enemy.gap, Some(enemy));
        }
        !can_fight
    }

    fn is_in_shadow(&self, low: Vec2, high: Vec2) -> bool {
        self.shadows.as_ref().is_some_and(|shadows| shadows.cover(low, high))
    }
}

impl<S: Simd> Seeker<S> for Scan<'_> {
    #[inline(always)]
    fn bound(&self) -> u64 {
        let reach = max(self.farthest + self.radii, 0.0);
        key(reach * reach, u32::MAX)
    }

    #[inline(always)]
    fn rules_out(&self, low: Vec2, high: Vec2) -> bool {
        self.is_in_shadow(low, high)
    }

    fn offer(&mut self, _: S, key: u64, offset: Vec2) {
        let (Situation { agents, terrain, .. }, other) = (*self.search.situation, row_of(key));
        if self.is_in_shadow(offset, offset) && !agents.profile(other).def.flying {
            return;
        }
        if self.rejects(other)
            && let Some(shadows) = &mut self.shadows
            // Unlike a body, a place may lie in a wall, from where that has no outline to cast a shadow.
            && terrain.sight().is_free(self.place, 1.0)
        {
            terrain.is_screened(self.place, agents.body(other).position, |right, left| shadows.add(right, left));
        }
    }
}

/// Members of one kind may take the same enemies, and want them as much.
pub fn kind_of(row: usize, agents: &Agents) -> (Team, u32) {
    (agents.body(row).team, agents.body(row).profile)
}

fn longest_range(row: usize, agents: &Agents) -> f32 {
    let def = &agents.profile(row).def;
    def.weapons.iter().map(|weapon| weapon.range).reduce(max).unwrap_or(def.chase.range)
}
