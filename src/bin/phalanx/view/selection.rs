//! The agents that the user has selected. All open pages share them.

use std::collections::BTreeMap;

use phalanx::{Activity, AgentId, Glimpse, Vec2, World};

use super::request::{Pick, Spot};
use crate::failure::Result;
use crate::runner::{Roster, is_living};

/// The part of an id that an agent keeps for life, and no living agent shares.
pub fn slot(agent: AgentId) -> usize {
    agent.0 as u32 as usize
}

#[derive(Default)]
pub struct Selection {
    /// Some may be gone, and in a replay come back.
    agents: Vec<AgentId>,
    by_slot: Vec<AgentId>,
    /// The one that the inspector shows.
    pub focus: Option<AgentId>,
    remembered: BTreeMap<u8, Vec<AgentId>>,
}

impl Selection {
    #[inline]
    pub fn contains(&self, agent: AgentId) -> bool {
        self.by_slot.get(slot(agent)) == Some(&agent)
    }

    /// Those that are in the world and not dying.
    pub fn living(&self, world: &World) -> Vec<AgentId> {
        self.agents.iter().copied().filter(|&agent| is_living(world, agent)).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    pub fn remember(&mut self, digit: u8) {
        self.remembered.insert(digit, self.agents.clone());
    }

    /// The first of `agents` gets the focus.
    pub fn replace(&mut self, mut agents: Vec<AgentId>) {
        self.focus = agents.first().copied();
        agents.sort_unstable();
        agents.dedup();
        self.by_slot.clear();
        self.by_slot.resize(agents.iter().map(|&agent| slot(agent) + 1).max().unwrap_or(0), AgentId::NULL);
        for &agent in &agents {
            self.by_slot[slot(agent)] = agent;
        }
        self.agents = agents;
    }

    /// With `add`, a click on one who is selected takes it out. A replay has no `roster`.
    pub fn pick(&mut self, pick: &Pick, add: bool, world: &World, roster: Option<&Roster>) -> Result<()> {
        let mut picked = self.find(pick, world, roster)?;
        let is_click = matches!(pick, Pick::At(_) | Pick::Alone(_));
        if add && is_click && picked.first().is_some_and(|&agent| self.contains(agent)) {
            picked.sort_unstable();
            picked = self.living(world).into_iter().filter(|agent| picked.binary_search(agent).is_err()).collect();
        } else if add {
            picked.extend(self.living(world));
        }
        self.replace(picked);
        Ok(())
    }

    fn find(&self, pick: &Pick, world: &World, roster: Option<&Roster>) -> Result<Vec<AgentId>> {
        let living = |agents: &[AgentId]| agents.iter().copied().filter(|&agent| is_living(world, agent)).collect();
        Ok(match pick {
            Pick::Nobody => Vec::new(),
            &Pick::Alone(spot) => Vec::from_iter(agent_at(world, spot)),
            &Pick::At(spot) => with_squads(world, Vec::from_iter(agent_at(world, spot))),
            &Pick::Alike(spot) => match agent_at(world, spot) {
                Some(agent) => [vec![agent], living(&alike(world, roster, agent))].concat(),
                None => Vec::new(),
            },
            &Pick::Box([a, b]) => with_squads(world, in_box(world, a.min(b), a.max(b))),
            Pick::Group(name) => living(roster.unwrap_or(&Roster::default()).group(name)?),
            &Pick::Team(team) => those(world, |it| it.team.0 == team),
            Pick::Remembered(digit) => living(self.remembered.get(digit).map_or(&[], Vec::as_slice)),
        })
    }
}

fn those(world: &World, fits: impl Fn(&Glimpse) -> bool) -> Vec<AgentId> {
    let found = world.glimpses().filter(|it| it.activity != Activity::Dying && fits(it));
    let mut agents: Vec<_> = found.map(|it| it.id).collect();
    agents.sort_unstable();
    agents
}

/// As in a game, buildings count only where there is nobody else.
fn in_box(world: &World, low: Vec2, high: Vec2) -> Vec<AgentId> {
    let is_inside = |it: &Glimpse| it.position.cmpge(low).all() && it.position.cmple(high).all();
    let units = those(world, |it| is_inside(it) && it.footprint.is_empty());
    if units.is_empty() { those(world, is_inside) } else { units }
}

/// An agent's group, or without a scene those of its team and size.
fn alike(world: &World, roster: Option<&Roster>, agent: AgentId) -> Vec<AgentId> {
    let Some(roster) = roster else {
        let model = world.glimpses().find(|it| it.id == agent);
        return those(world, |it| model.is_some_and(|model| (model.team, model.axes) == (it.team, it.axes)));
    };
    let mut groups = roster.groups.iter().filter_map(|(name, _)| roster.group(name).ok());
    groups.find(|members| members.contains(&agent)).unwrap_or_default().to_vec()
}

fn with_squads(world: &World, mut agents: Vec<AgentId>) -> Vec<AgentId> {
    let mut squads: Vec<_> = agents.iter().filter_map(|&agent| Some(world.squad_place(agent).ok()?.squad)).collect();
    squads.sort_unstable();
    squads.dedup();
    agents.extend(squads.into_iter().filter_map(|squad| world.squad_members(squad).ok()).flatten());
    agents
}

/// The living agent whose outline is nearest to a click, if it is near enough.
pub fn agent_at(world: &World, Spot { at, slack }: Spot) -> Option<AgentId> {
    let gap = |it: &Glimpse| {
        let local = Vec2::new(it.facing.x, -it.facing.y).rotate(at - it.position);
        let to_ellipse = ((local / it.axes).length() - 1.0) * it.axes.min_element();
        if encloses(it.footprint, local) { to_ellipse.min(0.0) } else { to_ellipse }
    };
    let gaps = world.glimpses().filter(|it| it.activity != Activity::Dying).map(|it| (gap(&it), it.id));
    gaps.filter(|&(gap, _)| gap <= slack).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, agent)| agent)
}

/// For a convex polygon in either winding.
pub fn encloses(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    let sides = || edges().map(|(&from, &to)| (to - from).perp_dot(point - from));
    !polygon.is_empty() && (sides().all(|side| side >= 0.0) || sides().all(|side| side <= 0.0))
}
