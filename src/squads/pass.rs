//! The squads' part of a step. Squads decide in one parallel pass, and their members are told in another.

use fearless_simd::Level;
use glam::Vec2;

use super::bystanders::Bystanders;
use super::footprint::Footprint;
use super::frame::Frame;
use super::ground::Footing;
use super::route::{Origin, Route};
use super::squad::Squad;
use super::steering::Steering;
use super::traffic::Traffic;
use super::{Membership, Squads};
use crate::agents::{Agents, Column};
use crate::ai::Ai;
use crate::base::clock::Clock;
use crate::base::id::AgentId;
use crate::base::math::centroid;
use crate::combat::{Combat, GateFinder};
use crate::events::{EventKind, Events};
use crate::exec::Executor;
use crate::fog::Fog;
use crate::locomotion::{Locomotion, Movers};
use crate::pathfinding::Navigation;
use crate::spatial::{Index, Tree};
use crate::teams::Attitudes;
use crate::terrain::Terrain;

/// Seconds between two updates of a squad.
const PERIOD: f32 = 0.13;
/// One that stands in good order is updated so many times less often.
const REST_FACTOR: u32 = 3;
/// Squads, and rows, in one piece of parallel work.
const SQUAD_CHUNK: usize = 32;
const ROW_CHUNK: usize = 2048;

/// What every squad reads.
#[derive(Clone, Copy)]
pub struct Situation<'a> {
    pub agents: &'a Agents,
    pub locomotion: &'a Locomotion,
    pub(super) memberships: &'a Column<Membership>,
    pub traffic: &'a Traffic,
    pub ai: &'a Ai,
    pub combat: &'a Combat,
    pub attitudes: &'a Attitudes,
    pub fog: &'a Fog,
    /// `None` if no squad looks for enemies or bystanders on this step.
    pub tree: Option<&'a Tree>,
    pub level: Level,
    /// Some agents are in no squad.
    pub has_bystanders: bool,
    pub terrain: &'a Terrain,
    pub clock: Clock,
    /// The seconds until the next update.
    pub period: f32,
}

/// What squads ask of other features, to choose their enemies.
#[derive(Clone, Copy)]
pub struct Advisers<'a> {
    pub ai: &'a Ai,
    pub combat: &'a Combat,
    pub attitudes: &'a Attitudes,
    pub fog: &'a Fog,
}

impl Squads {
    pub fn is_unused(&self) -> bool {
        self.squads.entries().is_empty()
    }

    /// The first part: drops members who have left, and does the work that squads wait for.
    pub fn prepare(
        &mut self,
        agents: &Agents,
        attitudes: &Attitudes,
        navigation: &mut Navigation,
        mut gates: GateFinder,
        clock: Clock,
        events: &mut Events,
    ) {
        self.extents.clear();
        for index in 0..self.squads.entries().len() as u32 {
            if self.squads.get(index).is_some_and(|squad| squad.status.needs.roll_call) {
                self.call_roll(index, agents);
                self.disband_if_empty(index, clock.tick, events);
            }
            if self.squads.get(index).is_some_and(|squad| squad.status.foe.is_some() && squad.is_due(clock)) {
                self.track_foe(index, agents, attitudes, navigation.terrain(), clock.tick, events);
            }
        }
        self.plan(agents, navigation, &mut gates, clock);
    }

    /// The second: moves the frames on, and steers the members after them.
    pub fn advance(
        &mut self,
        movers: &mut Movers,
        Advisers { ai, combat, attitudes, fog }: Advisers,
        index: &mut Index,
        level: Level,
        exec: &Executor,
    ) {
        let Self { squads, memberships, traffic, .. } = self;
        let (agents, locomotion, terrain, clock) = (&*movers.agents, &*movers.locomotion, movers.terrain, movers.clock);
        if squads.iter().any(|(_, squad)| squad.status.leg.is_some()) {
            traffic.update(squads.iter().map(|(_, squad)| squad), agents);
        }
        let has_bystanders = squads.iter().map(|(_, squad)| squad.members.len()).sum::<usize>() < agents.count();
        let looks_round = |squad: &Squad| (has_bystanders && squad.status.leg.is_some()) || squad.is_aggressive(agents);
        let needs_tree = squads.iter().any(|(_, squad)| squad.is_due(clock) && looks_round(squad));
        let tree = needs_tree.then(|| index.current(agents, exec));
        let period = clock.seconds(clock.ticks(PERIOD));
        let situation = Situation {
            agents,
            locomotion,
            memberships,
            traffic,
            ai,
            combat,
            attitudes,
            fog,
            tree,
            level,
            has_bystanders,
            terrain,
            clock,
            period,
        };
        let exec = exec.for_light_work(memberships.len());
        exec.parallel_for(squads.entries_mut().chunks_mut(SQUAD_CHUNK), |chunk| {
            chunk.iter_mut().flatten().filter(|squad| squad.is_due(clock)).for_each(|squad| squad.update(&situation));
        });
        self.tell_members(movers, exec);
    }

    /// The last: ends marches, and lists the members who are to take a target, or with `None` to drop theirs.
    pub fn conclude(
        &mut self,
        agents: &Agents,
        tick: u32,
        events: &mut Events,
        targets: &mut Vec<(usize, Option<usize>)>,
    ) {
        for squad in self.squads.entries_mut().iter_mut().flatten() {
            squad.steering.clear();
            for (member, bout) in squad.members.iter_mut().zip(squad.bouts.drain(..)) {
                if let Some((row, target)) = agents.row(member.id).zip(bout.new_target) {
                    member.has_given_target = target.is_some().into();
                    targets.push((row, target));
                }
            }
            if let Some(outcome) = squad.outcome.take() {
                squad.end_march(outcome, tick, events);
                if outcome == EventKind::SquadStuck {
                    squad.regroup(agents);
                }
            }
        }
    }

    fn tell_members(&mut self, movers: &mut Movers, exec: &Executor) {
        self.steered.clear();
        let has_news = |squad: &Squad| squad.steering.iter().any(|steering| !steering.is_keep());
        self.steered.extend(self.squads.entries().iter().map(|entry| entry.as_ref().is_some_and(has_news)));
        if !self.steered.contains(&true) {
            return;
        }
        let agents = &*movers.agents;
        let chunks =
            self.memberships.chunks(ROW_CHUNK).zip(movers.locomotion.mover_chunks(agents, ROW_CHUNK, movers.clock));
        exec.parallel_for(chunks, |(memberships, mut movers)| {
            for (row, membership) in (movers.first_row()..).zip(memberships) {
                if self.steered.get(membership.squad as usize) == Some(&true)
                    && let Some((squad, member)) = self.listing(row, agents)
                {
                    squad.steering[member].apply(&mut movers.mover(row));
                }
            }
        });
    }
}

impl Squad {
    fn is_due(&self, clock: Clock) -> bool {
        let is_resting = self.status.leg.is_none() && self.status.members.is_formed && !self.status.is_engaged;
        let period = clock.ticks(PERIOD) * if is_resting { REST_FACTOR } else { 1 };
        clock.tick.wrapping_add(self.handle.index()).is_multiple_of(period)
    }

    fn update(&mut self, situation: &Situation) {
        let Situation { agents, traffic, terrain, clock, period, .. } = *situation;
        if self.status.needs.deal {
            // Its members would set off for places that are not theirs.
            self.status.progress_tick = clock.tick;
            return self.pause();
        }
        let walls = Footing::of(self, agents).walls(terrain);
        let was_engaged = self.status.is_engaged;
        let room = self.engage(situation);
        // What it has fought may have been the wall that shut it out.
        let may_have_breached = was_engaged && !self.status.is_engaged && self.route.origin.is_unreachable;
        self.status.needs.route |= may_have_breached && self.status.leg.is_some();
        let old = self.status.frame;
        let footprint = Footprint::of(self, agents);
        let tree = situation.tree.filter(|_| situation.has_bystanders);
        let bystanders = tree.and_then(|tree| Bystanders::find(self, &footprint, tree, situation));
        self.status.frame = match self.status.leg.filter(|_| self.has_route()) {
            Some(leg) => {
                let advice = traffic.advise(self, footprint, bystanders.as_ref(), walls.as_ref(), situation);
                if advice.is_goal_taken && self.status.column.is_none() && !self.status.needs.route {
                    return self.stop_short();
                }
                self.next_frame(&leg, advice, room, walls.as_ref(), period)
            }
            None => Frame { velocity: Vec2::ZERO, ..old },
        };
        if bystanders.is_some() || !self.may_skip_update(&old, situation) {
            self.steer(&old, bystanders.as_ref(), walls.as_ref(), situation);
        }
        if let Some(leg) = self.status.leg.filter(|_| !self.status.needs.route) {
            self.mind_gaps();
            if !self.has_needs() {
                self.review_march(&leg, &old, clock);
            }
        }
    }

    /// While it waits for a new route, a squad that is under way keeps to its old one.
    fn has_route(&self) -> bool {
        !self.status.needs.route || self.status.frame.velocity != Vec2::ZERO
    }

    /// Makes the squad stand where its members are.
    pub(super) fn regroup(&mut self, agents: &Agents) {
        self.regroup_about(|_| true, agents);
    }

    /// The same for those of them, who `count`. The rest then walk there.
    pub(super) fn regroup_about(&mut self, counts: impl Fn(AgentId) -> bool, agents: &Agents) {
        let members = self.members.iter().filter(|member| counts(member.id));
        let mean = centroid(members.clone().map(|member| member.place));
        let middle = centroid(members.filter_map(|member| agents.row(member.id)).map(|row| agents.body(row).position));
        let facing = self.status.frame.facing;
        self.status.frame = Frame::at_rest(middle - facing.rotate(mean), facing);
        self.route = Route::default();
        self.status.needs.deal = true;
        self.status.members.is_formed = false;
    }

    /// Makes the route end where the squad is.
    fn stop_short(&mut self) {
        self.route = Route { origin: Origin { is_unreachable: true, ..self.route.origin }, ..Route::default() };
        self.status.frame = Frame::at_rest(self.status.frame.centre, self.status.frame.facing);
    }

    fn pause(&mut self) {
        self.status.frame.velocity = Vec2::ZERO;
        self.steering.resize(self.members.len(), Steering::Stand(self.status.frame.facing));
    }
}
