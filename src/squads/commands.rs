//! What the host does with squads. Each command is checked in full before it changes anything.

use glam::{Vec2, Vec3};

use super::engage::Foe;
use super::frame::Frame;
use super::layout::Pattern;
use super::line_up::{line_up, spread_attack};
use super::squad::{Leg, Member, Squad};
use super::{MarchDef, Membership, SquadHandle, Squads, row_of_member};
use crate::agents::{Activity, Agents};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::AgentId;
use crate::base::limits::{MAX_SQUAD_MEMBERS, MAX_SQUAD_WAYPOINTS, MAX_SQUADS};
use crate::base::math::{HUGE, centroid, max, min};
use crate::events::{EventKind, Events};
use crate::formation::FormationDef;
use crate::locomotion::Movers;
use crate::settings::AgentDef;
use crate::teams::{Attitude, Attitudes};

/// An agent that is about to join a squad.
#[derive(Clone, Copy)]
pub struct Recruit {
    pub row: usize,
    pub rank: u8,
}

impl Recruit {
    fn member(&self, agents: &Agents) -> Member {
        Member { id: agents.id(self.row), rank: self.rank, ..Member::default() }
    }
}

/// A squad that has passed its checks, and has no handle yet.
pub struct NewSquad(Squad);

fn check_limit(what: &str, count: usize, limit: usize) -> Result<()> {
    if count <= limit {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("there would be {count} {what}, but the limit is {limit}")))
}

/// A squad keeps its shape, and every split copies it.
fn check_points_of(shape: &FormationDef) -> Result<()> {
    check_limit("points in the squad's shape", shape.points.len(), MAX_SQUAD_MEMBERS)
}

impl Squads {
    /// Lays out a squad of a valid `shape` about the centroid of the `recruits`, who are distinct.
    pub fn draft(&self, shape: &FormationDef, recruits: &[Recruit], agents: &Agents) -> Result<NewSquad> {
        check_points_of(shape)?;
        let positions = recruits.iter().map(|recruit| agents.body(recruit.row).position);
        self.draft_with(Pattern::new(shape, positions), shape.direction.normalize(), recruits, agents)
    }

    fn draft_with(&self, pattern: Pattern, facing: Vec2, recruits: &[Recruit], agents: &Agents) -> Result<NewSquad> {
        if recruits.is_empty() {
            return Err(Error::invalid("agents holds nobody who can join, but a squad needs at least one member"));
        }
        check_limit("members in the squad", recruits.len(), MAX_SQUAD_MEMBERS)?;
        check_limit("squads", self.squads.len() + 1, MAX_SQUADS)?;
        check_limit("squads in the world's history", (self.formed as usize).saturating_add(1), u32::MAX as usize - 1)?;
        let centre = centroid(recruits.iter().map(|recruit| agents.body(recruit.row).position));
        let mut squad = Squad::new(pattern, Frame::at_rest(centre, facing));
        squad.members = recruits.iter().map(|recruit| recruit.member(agents)).collect();
        squad.try_lay_out(agents)?;
        Ok(NewSquad(squad))
    }

    /// Lays out a squad of the same shape as another, for those of `ids` who are in that.
    pub fn draft_split(&self, handle: SquadHandle, ids: &[AgentId], agents: &Agents) -> Result<NewSquad> {
        let index = self.require(handle)?;
        let mut ids = ids.to_vec();
        ids.sort_unstable();
        let mut recruits = self.recruits_of(index, agents);
        recruits.retain(|recruit| ids.binary_search(&agents.id(recruit.row)).is_ok());
        let squad = &self.squads[index];
        let mut pattern = squad.pattern.clone();
        // Two halves that stand abreast must not each take the whole width.
        let width = width_of(squad.members.iter().filter(|member| ids.binary_search(&member.id).is_ok()));
        if pattern.changes_with(width) && squad.status.column.is_none() {
            pattern.set_width(width);
        }
        self.draft_with(pattern, squad.status.frame.facing, &recruits, agents)
    }

    /// Makes a draft a squad. Its members have no other orders.
    pub fn form(&mut self, NewSquad(squad): NewSquad, movers: &mut Movers) -> SquadHandle {
        let index = self.squads.insert(squad);
        self.formed += 1;
        self.squads[index].handle = SquadHandle::new(index, self.formed);
        self.enrol(index, movers);
        self.squads[index].handle
    }

    /// Lets what a split has left of a squad stand where it is, no wider than it is.
    pub fn close_after_split(&mut self, handle: SquadHandle, movers: &Movers, events: &mut Events) {
        let (index, agents) = (handle.index(), &*movers.agents);
        let (squad, memberships) = (&mut self.squads[index], &self.memberships);
        squad.members.retain(|member| row_of_member(member.id, index, memberships, agents).is_some());
        if !self.disband_if_empty(index, movers.clock.tick, events) {
            let squad = &mut self.squads[index];
            let width = width_of(squad.members.iter());
            if squad.pattern.changes_with(width) && squad.status.column.is_none() {
                squad.pattern.set_width(width);
            }
            self.list_members(index, agents);
            self.squads[index].form_again(agents);
        }
    }

    pub fn recruits(&self, handle: SquadHandle, agents: &Agents) -> Result<Vec<Recruit>> {
        Ok(self.recruits_of(self.require(handle)?, agents))
    }

    fn recruits_of(&self, index: u32, agents: &Agents) -> Vec<Recruit> {
        let recruit = |member: &Member| Some(Recruit { row: agents.row(member.id)?, rank: member.rank });
        self.present(index, agents).filter_map(recruit).collect()
    }

    /// Drops those of the `recruits` who are in the squad already, and checks that it has room for the rest.
    pub fn admit(&self, handle: SquadHandle, recruits: &mut Vec<Recruit>, agents: &Agents) -> Result<()> {
        let index = self.require(handle)?;
        recruits.retain(|recruit| self.place(recruit.row, agents).squad != handle);
        check_limit("members in the squad", self.present(index, agents).count() + recruits.len(), MAX_SQUAD_MEMBERS)
    }

    /// Adds recruits who were [admitted](Self::admit), and have no other orders. The front stays where it is.
    pub fn add(&mut self, handle: SquadHandle, recruits: &[Recruit], movers: &mut Movers) {
        let index = handle.index();
        self.call_roll(index, movers.agents);
        let squad = &mut self.squads[index];
        squad.members.extend(recruits.iter().map(|recruit| recruit.member(movers.agents)));
        squad.lay_out_behind_front(squad.column_width(), movers.agents);
        squad.status.needs.route = squad.status.leg.is_some();
        self.enrol(index, movers);
    }

    /// Gives a squad a new valid `shape` about its present centre.
    pub fn reshape(&mut self, handle: SquadHandle, shape: &FormationDef, agents: &Agents) -> Result<()> {
        let index = self.require(handle)?;
        check_points_of(shape)?;
        let mut squad = self.squads[index].clone();
        squad.members = self.present(index, agents).copied().collect();
        if squad.members.is_empty() {
            return Err(Error::new(ErrorKind::WrongState, format!("squad {:#x} has no members left", handle.0)));
        }
        let shape = FormationDef { direction: squad.status.frame.facing, ..shape.clone() };
        squad.pattern = Pattern::new(&shape, squad.rows(agents).map(|row| agents.body(row).position));
        squad.try_lay_out(agents)?;
        squad.status.needs.route = squad.status.leg.is_some();
        self.squads[index] = squad;
        self.list_members(index, agents);
        Ok(())
    }

    /// Those of `handles` that exist, each once and with its place in the list. It is an error if none does.
    fn selected(&self, handles: &[SquadHandle]) -> Result<Vec<(u32, usize)>> {
        let indices = handles.iter().enumerate().filter_map(|(place, &handle)| Some((self.index(handle)?, place)));
        let mut selected: Vec<_> = indices.collect();
        if let Some(&first) = handles.first().filter(|_| selected.is_empty()) {
            self.require(first)?;
        }
        selected.sort_unstable();
        selected.dedup_by_key(|&mut (index, _)| index);
        Ok(selected)
    }

    /// Orders a march to one goal for all, or one each. The `goals` and `def` are valid.
    pub fn march(
        &mut self,
        handles: &[SquadHandle],
        goals: &[Vec3],
        def: &MarchDef,
        tick: u32,
        events: &mut Events,
    ) -> Result<()> {
        let selected = self.selected(handles)?;
        let squads: Vec<&Squad> = selected.iter().map(|&(index, _)| &self.squads[index]).collect();
        let longest = squads.iter().map(|squad| squad.queue.len() + 1).max().filter(|_| def.queue);
        check_limit("waypoints in a squad's queue", longest.unwrap_or(0), MAX_SQUAD_WAYPOINTS)?;
        let (centres, facing) = match goals {
            [goal] if squads.len() > 1 => line_up(&squads, goal.truncate(), def),
            _ => (selected.iter().map(|&(_, place)| goals[place % goals.len()].truncate()).collect(), def.facing),
        };
        let own = MarchDef { facing: facing.normalize_or_zero(), queue: false, ..*def };
        for (&(index, _), goal) in selected.iter().zip(centres) {
            self.squads[index].order(Leg { goal, def: own }, def.queue, tick, events);
        }
        Ok(())
    }

    /// Orders an attack on the agent in `target`, and on any squad that it is in.
    pub fn attack(
        &mut self,
        handles: &[SquadHandle],
        target: usize,
        movers: &Movers,
        attitudes: &Attitudes,
        events: &mut Events,
    ) -> Result<()> {
        let (agents, tick) = (&*movers.agents, movers.clock.tick);
        let (body, own_squad) = (agents.body(target), self.place(target, agents).squad);
        let mut selected = self.selected(handles)?;
        selected.retain(|&(index, _)| self.squads[index].handle != own_squad);
        let squads: Vec<&Squad> = selected.iter().map(|&(index, _)| &self.squads[index]).collect();
        let asides = spread_attack(&squads, self.index(own_squad).map(|index| &self.squads[index]));
        for ((index, _), (aside, facing)) in selected.into_iter().zip(asides) {
            let squad = &mut self.squads[index];
            let is_same = |foe: Foe| foe.squad == own_squad && (own_squad != SquadHandle::NULL || foe.agent == body.id);
            if squad.status.foe.is_some_and(is_same) {
                continue;
            }
            let is_hostile = attitudes.between(squad.team(agents), body.team) == Attitude::Hostile;
            squad.end_march(EventKind::SquadInterrupted, tick, events);
            squad.start_leg(
                Leg { goal: body.position, def: MarchDef { attack: true, facing, ..MarchDef::default() } },
                tick,
            );
            squad.status.foe = Some(Foe { agent: body.id, squad: own_squad, is_hostile, aside });
            self.track_foe(index, agents, attitudes, movers.terrain, tick, events);
        }
        Ok(())
    }

    /// Ends any march. The squads keep their ranks.
    pub fn halt(&mut self, handles: &[SquadHandle], tick: u32, events: &mut Events) -> Result<()> {
        for (index, _) in self.selected(handles)? {
            self.squads[index].end_march(EventKind::SquadInterrupted, tick, events);
            self.squads[index].rouse();
        }
        Ok(())
    }

    /// The caller then gives the members another activity.
    pub fn disband(&mut self, handles: &[SquadHandle], tick: u32, events: &mut Events) -> Result<()> {
        for (index, _) in self.selected(handles)? {
            self.squads[index].members.clear();
            self.disband_if_empty(index, tick, events);
        }
        Ok(())
    }

    /// Carries the squads along most of whose members are among `rows`, which have just been teleported.
    pub fn follow_teleport(&mut self, rows: impl Iterator<Item = usize>, agents: &Agents) {
        let with_squad = |row| self.listing(row, agents).map(|(squad, _)| (squad.handle.index(), agents.id(row)));
        let mut moved: Vec<(u32, AgentId)> = rows.filter_map(with_squad).collect();
        moved.sort_unstable();
        moved.dedup();
        for run in moved.chunk_by(|a, b| a.0 == b.0) {
            let index = run[0].0;
            self.call_roll(index, agents);
            let squad = &mut self.squads[index];
            if 2 * run.len() > squad.members.len() {
                squad.regroup_about(|id| run.binary_search(&(index, id)).is_ok(), agents);
                squad.status.needs.route = squad.status.leg.is_some();
            }
        }
    }

    /// Lets any squad of the agent in `row` follow a change of its settings, from the `old` ones.
    pub fn follow_change(&mut self, row: usize, old: &AgentDef, agents: &Agents) {
        let Some(index) = self.listing(row, agents).map(|(squad, _)| squad.handle.index()) else { return };
        let (squad, new) = (&mut self.squads[index], &agents.profile(row).def);
        let is_resized = (old.radius, old.avoidance) != (new.radius, new.avoidance);
        if is_resized {
            squad.status.needs.layout = squad.status.needs.layout.or(Some(squad.column_width()));
        }
        let meets_other_walls = old.flying != new.flying || old.move_filter(old.team) != agents.move_filter(row);
        squad.status.needs.route |= squad.status.leg.is_some() && (is_resized || meets_other_walls);
    }

    /// Drops the members who have left, and closes the ranks.
    pub(super) fn call_roll(&mut self, index: u32, agents: &Agents) {
        let (squad, memberships) = (&mut self.squads[index], &self.memberships);
        squad.status.needs.roll_call = false;
        let is_present = |member: &Member| row_of_member(member.id, index, memberships, agents).is_some();
        squad.close_ranks(is_present, agents, &mut self.places);
        self.list_members(index, agents);
    }

    /// Says whether it did.
    pub(super) fn disband_if_empty(&mut self, index: u32, tick: u32, events: &mut Events) -> bool {
        let squad = &mut self.squads[index];
        let is_empty = squad.members.is_empty();
        if is_empty {
            squad.end_march(EventKind::SquadInterrupted, tick, events);
            events.report(tick, EventKind::SquadDisbanded, AgentId::NULL, squad.handle.0);
            self.squads.remove(index);
        }
        is_empty
    }

    fn enrol(&mut self, index: u32, movers: &mut Movers) {
        for member in &self.squads[index].members {
            movers.agents.row(member.id).into_iter().for_each(|row| movers.set_activity(row, Activity::InRank));
        }
        self.list_members(index, movers.agents);
    }

    fn list_members(&mut self, index: u32, agents: &Agents) {
        for (member, listed) in (0..).zip(&self.squads[index].members) {
            if let Some(row) = agents.row(listed.id) {
                self.memberships[row] = Membership { squad: index, member };
            }
        }
    }
}

impl Squad {
    fn order(&mut self, leg: Leg, is_queued: bool, tick: u32, events: &mut Events) {
        let last = self.queue.back().or(self.status.leg.as_ref());
        let is_repeat = last == Some(&leg) && (is_queued || self.queue.is_empty());
        if is_repeat {
            return;
        }
        if is_queued && last.is_some() {
            return self.queue.push_back(leg);
        }
        self.end_march(EventKind::SquadInterrupted, tick, events);
        self.start_leg(leg, tick);
    }

    /// Lays the places out about where the members stand. Any march goes on from there.
    fn form_again(&mut self, agents: &Agents) {
        self.lay_out(self.column_width(), agents);
        self.regroup(agents);
        self.status.needs.route = self.status.leg.is_some();
    }
}

/// The distance between the outermost places of some members, or less than 0 for none.
fn width_of<'a>(members: impl Iterator<Item = &'a Member> + Clone) -> f32 {
    let aside = members.map(|member| member.place.y);
    aside.clone().fold(-HUGE, max) - aside.fold(HUGE, min)
}
