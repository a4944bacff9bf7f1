//! Squads: lasting groups that march as a body.
//!
//! A squad moves a [frame](frame) along its route, and every member follows its own place in that frame. It does so a
//! few times a second. What is dear, such as finding a route or dealing out the places, waits for a [budget](planning).
//!
//! An agent is a member for as long as its activity is [`Activity::InRank`]. So whatever gives it another order, or
//! kills it, takes it out of its squad without having to know about squads.

mod assault;
mod bystanders;
mod claims;
mod commands;
mod defs;
mod enemies;
mod engage;
mod favourites;
mod footprint;
mod footwork;
mod frame;
mod ground;
mod layout;
mod line_up;
mod march;
mod pass;
mod planning;
mod renewal;
mod route;
mod saved;
mod squad;
mod steering;
mod survey;
mod traffic;
mod vacancies;
mod way_round;

use bytemuck::NoUninit;
use serde::Serialize;

pub use commands::Recruit;
pub use defs::{MarchDef, SquadActivity, SquadHandle, SquadPlace, SquadState};
pub use pass::Advisers;
use squad::{Member, Squad};
use traffic::Traffic;

use crate::agents::{Activity, Agents, Column, Reorder};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::id::AgentId;
use crate::base::memory::held;
use crate::base::slab::Slab;
use crate::terrain::Terrain;
use crate::terrain::shape::Area;

/// Where an agent is listed. It means nothing unless the agent is in rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, NoUninit, Serialize)]
#[repr(C)]
struct Membership {
    /// The index of its squad.
    squad: u32,
    /// Its index among the members.
    member: u32,
}

#[derive(Default)]
pub struct Squads {
    squads: Slab<Squad>,
    memberships: Column<Membership>,
    /// The squads that were ever formed. Each handle holds this count, so none comes twice.
    formed: u32,
    /// The index at which planning resumes.
    cursor: u32,
    /// The work that planning has done beyond its budget, and makes up for by waiting.
    overdraft: u32,

    // Scratch space.
    traffic: Traffic,
    places: Vec<vacancies::Place>,
    /// By index, the box round the members on this tick, once an attacker has asked.
    extents: Vec<Option<Area>>,
    /// By index, whether this step has news for a squad's members.
    steered: Vec<bool>,
    /// For [`conclude`](Self::conclude). It is empty between steps.
    pub new_targets: Vec<(usize, Option<usize>)>,
}

impl Squads {
    /// The index of a squad that exists.
    fn index(&self, handle: SquadHandle) -> Option<u32> {
        self.squads.get(handle.index()).filter(|squad| squad.handle == handle).map(|_| handle.index())
    }

    fn require(&self, handle: SquadHandle) -> Result<u32> {
        let message = || format!("squad {:#x} is null, disbanded or of another world", handle.0);
        self.index(handle).ok_or_else(|| Error::new(ErrorKind::Stale, message()))
    }

    /// The squads that exist, in a fixed order.
    pub fn handles(&self) -> impl Iterator<Item = SquadHandle> + '_ {
        self.squads.iter().map(|(_, squad)| squad.handle)
    }

    /// Those of a squad's listed members that have not left it since.
    fn present<'a>(&'a self, index: u32, agents: &'a Agents) -> impl Iterator<Item = &'a Member> {
        let is_present = move |member: &&Member| row_of_member(member.id, index, &self.memberships, agents).is_some();
        self.squads[index].members.iter().filter(is_present)
    }

    pub fn members<'a>(&'a self, handle: SquadHandle, agents: &'a Agents) -> Result<impl Iterator<Item = AgentId>> {
        Ok(self.present(self.require(handle)?, agents).map(|member| member.id))
    }

    pub fn state(&self, handle: SquadHandle, agents: &Agents, terrain: &Terrain) -> Result<SquadState> {
        let index = self.require(handle)?;
        Ok(self.squads[index].describe(self.present(index, agents).count(), terrain))
    }

    /// The squad of the agent in `row`, and its place there.
    pub fn place(&self, row: usize, agents: &Agents) -> SquadPlace {
        let Some((squad, member)) = self.listing(row, agents) else { return SquadPlace::default() };
        SquadPlace { squad: squad.handle, offset: squad.members[member].place }
    }

    /// The squad of the agent in `row`, and its index among the members.
    #[inline]
    fn listing(&self, row: usize, agents: &Agents) -> Option<(&Squad, usize)> {
        let (body, membership) = (agents.body(row), self.memberships[row]);
        let squad = self.squads.get(membership.squad).filter(|_| body.activity == Activity::InRank)?;
        let member = membership.member as usize;
        (squad.members.get(member)?.id == body.id).then_some((squad, member))
    }

    pub fn forget(&mut self, row: usize) {
        self.memberships.take(row);
    }

    pub fn reorder(&mut self, order: &Reorder) {
        self.memberships.reorder(order);
    }

    /// The bytes in use.
    pub fn memory(&self) -> usize {
        let squads: usize = self.squads.iter().map(|(_, squad)| squad.memory()).sum();
        self.squads.memory()
            + squads
            + self.memberships.memory()
            + self.traffic.memory()
            + held(&self.places)
            + held(&self.extents)
            + held(&self.steered)
            + held(&self.new_targets)
    }
}

/// The row of an agent that is still a member of the squad with this `index`.
#[inline]
fn row_of_member(id: AgentId, index: u32, memberships: &Column<Membership>, agents: &Agents) -> Option<usize> {
    agents.row(id).filter(|&row| agents.body(row).activity == Activity::InRank && memberships[row].squad == index)
}
