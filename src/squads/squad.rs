//! The state of one squad.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::engage::{Bout, Foe};
use super::frame::Frame;
use super::layout::{Outline, Pattern};
use super::route::Route;
use super::steering::Steering;
use super::{MarchDef, SquadActivity, SquadHandle, SquadState};
use crate::agents::Agents;
use crate::base::id::AgentId;
use crate::base::memory::held;
use crate::events::{EventKind, Events};
use crate::teams::Team;
use crate::terrain::Terrain;

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub struct Member {
    pub id: AgentId,
    /// In the squad's frame.
    pub place: Vec2,
    /// Once it has failed to reach its place: how far from that it is content to stand. Otherwise 0.
    pub slack: f32,
    /// Lower ranks stand in front.
    pub rank: u8,
    /// Not 0 if its target is one that the squad gave it.
    pub has_given_target: u8,
    /// Members of one pool are alike in rank and size, and may swap places.
    pub pool: u16,
}

/// One stretch of a march.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    pub goal: Vec2,
    /// With a unit facing, and `queue` off.
    pub def: MarchDef,
}

/// The work that a squad waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Needs {
    /// Some listed members have left.
    pub roll_call: bool,
    pub route: bool,
    /// Its places must be laid out again, as a column of this width, or with `None` in its own shape.
    pub layout: Option<Option<f32>>,
    /// Its places must be dealt out again.
    pub deal: bool,
}

/// What the members were last found to be doing.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Turnout {
    /// Of the slowest that can move, or 0 if none can.
    pub speed: f32,
    /// The mean and the greatest distance by which they trail their places, in cm.
    pub mean_lag: f32,
    pub worst_lag: f32,
    /// Nobody is on the way to a place.
    pub is_formed: bool,
}

/// All of a squad's state that has a fixed size.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Status {
    pub frame: Frame,
    pub outline: Outline,
    /// While it is a column: the outline of its own shape, and the width that it has narrowed to.
    pub column: Option<(Outline, f32)>,
    /// Places have been vacated since they were laid out.
    pub is_ragged: bool,
    /// The present leg of its march.
    pub leg: Option<Leg>,
    /// Whom that leads to.
    pub foe: Option<Foe>,
    /// Its last order was to attack, which leaves it on guard.
    pub attacks: bool,
    /// Somebody has an enemy in reach.
    pub is_engaged: bool,
    pub needs: Needs,
    pub members: Turnout,
    /// When its march last made progress, and the lag of its members then.
    pub progress_tick: u32,
    pub best_lag: f32,
    /// Since when it has been letting another squad pass.
    pub waiting_since: Option<u32>,
    /// When those who have failed to reach their places try again, and how often they have.
    pub retry_tick: u32,
    pub retries: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Squad {
    pub handle: SquadHandle,
    pub status: Status,
    pub pattern: Pattern,
    pub members: Vec<Member>,
    pub route: Route,
    /// The legs after the present one.
    pub queue: VecDeque<Leg>,

    /// What this step tells each member. It is empty between steps.
    #[serde(skip)]
    pub steering: Vec<Steering>,
    /// Each member's part in a fight on this step, or nothing.
    #[serde(skip)]
    pub bouts: Vec<Bout>,
    /// How this step ends the march.
    #[serde(skip)]
    pub outcome: Option<EventKind>,
}

impl Squad {
    /// A squad that has no members yet.
    pub fn new(pattern: Pattern, frame: Frame) -> Self {
        Self {
            handle: SquadHandle::NULL,
            status: Status { frame, ..Status::default() },
            pattern,
            members: Vec::new(),
            route: Route::default(),
            queue: VecDeque::new(),
            steering: Vec::new(),
            bouts: Vec::new(),
            outcome: None,
        }
    }

    /// The outline of its own shape, whether or not it is a column now.
    pub fn full_outline(&self) -> Outline {
        self.status.column.map_or(self.status.outline, |(full, _)| full)
    }

    pub fn rows<'a>(&'a self, agents: &'a Agents) -> impl Iterator<Item = usize> + Clone + 'a {
        self.members.iter().filter_map(|member| agents.row(member.id))
    }

    pub fn first_walker(&self, agents: &Agents) -> Option<usize> {
        self.rows(agents).find(|&row| !agents.profile(row).def.flying)
    }

    /// That of its first member.
    pub fn team(&self, agents: &Agents) -> Team {
        self.rows(agents).next().map_or(Team::UNAFFILIATED, |row| agents.body(row).team)
    }

    /// Makes `leg` the present one. The squad keeps to its old route until it has a new one.
    pub fn start_leg(&mut self, leg: Leg, tick: u32) {
        self.status.leg = Some(leg);
        self.status.attacks = leg.def.attack;
        self.status.foe = None;
        self.status.needs.route = true;
        self.status.progress_tick = tick;
    }

    /// Ends any march, with one event.
    pub fn end_march(&mut self, outcome: EventKind, tick: u32, events: &mut Events) {
        if self.status.leg.take().is_some() {
            events.report(tick, outcome, AgentId::NULL, self.handle.0);
        }
        self.queue.clear();
        self.status.foe = None;
        self.status.needs.route = false;
        self.status.waiting_since = None;
    }

    /// Sends every member to its place afresh.
    pub fn rouse(&mut self) {
        self.members.iter_mut().for_each(|member| member.slack = 0.0);
        self.status.members.is_formed = false;
        self.status.retries = 0;
    }

    pub fn describe(&self, member_count: usize, terrain: &Terrain) -> SquadState {
        let Status { frame, outline, leg, members, .. } = self.status;
        let on_ground = |point: Vec2| point.extend(terrain.height(point));
        SquadState {
            handle: self.handle,
            center: on_ground(frame.centre),
            facing: frame.facing,
            size: Vec2::new(outline.front + outline.rear, 2.0 * outline.half_width),
            velocity: frame.velocity,
            goal: on_ground(leg.map_or(frame.centre, |leg| leg.goal)),
            activity: match leg {
                _ if self.status.is_engaged => SquadActivity::Fighting,
                Some(_) if self.status.waiting_since.is_some() => SquadActivity::Waiting,
                Some(_) => SquadActivity::Marching,
                None if members.is_formed => SquadActivity::Standing,
                None => SquadActivity::Forming,
            },
            is_column: self.status.column.is_some(),
            member_count: member_count as u32,
            queued: self.queue.len() as u32,
            lag: members.mean_lag,
        }
    }

    pub fn memory(&self) -> usize {
        let lists = held(&self.members) + held(&self.steering) + self.queue.capacity() * size_of::<Leg>();
        lists + held(&self.bouts) + self.route.memory() + held(&self.pattern.def().points)
    }
}
