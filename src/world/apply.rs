//! Applies commands. Each is checked in full before it changes anything.

use glam::{Vec2, Vec3};

use super::{Applied, Command, World};
use crate::base::error::{Error, ErrorKind, Result, check_direction, check_point, check_points, check_range};
use crate::base::hash::hash_seeded;
use crate::base::id::AgentId;
use crate::base::limits::MAX_AGENTS;
use crate::base::math::centroid;
use crate::behavior::{Director, MoveDef};
use crate::exec::FloatMode;
use crate::pathfinding::Navigation;
use crate::settings::{AgentChange, AgentDef};

impl World {
    pub(super) fn execute(&mut self, command: &Command) -> Result<Applied> {
        let _mode = FloatMode::enter();
        if command.may_move_agents() {
            self.direct().0.index.invalidate();
        }
        match command {
            Command::Spawn { def, positions, users } => return self.spawn(def, positions, users).map(Applied::Spawned),
            Command::Remove { agents } => self.for_each(agents, |director, slot, _| director.remove(slot)),
            Command::Kill { agents, seconds } => {
                check_range("seconds", *seconds, 0.0, 1e6)?;
                self.for_each(agents, |director, slot, _| director.kill(slot, *seconds));
            }
            Command::Change { agents, change } => self.change(agents, change)?,
            Command::Move { agents, goals, def } => self.order_move(agents, goals, def)?,
            Command::Stop { agents } => self.for_each(agents, |director, slot, _| director.stop(slot)),
            Command::Hold { agents } => self.for_each(agents, |director, slot, _| director.hold(slot)),
            Command::Teleport { agents, positions } => self.teleport(agents, positions)?,
            Command::Displace { agents, by } => self.displace(agents, by)?,
            Command::Drive { agents, positions, facings } => self.drive(agents, positions, facings)?,
            Command::SetMap(map) => self.reshape(|navigation| navigation.set_map(map.as_ref()))?,
            Command::PatchCells(patch) => self.reshape(|navigation| navigation.patch_cells(patch))?,
            Command::AddObstacle { id, polygon } => self.reshape(|navigation| navigation.add_obstacle(*id, polygon))?,
            Command::RemoveObstacle { id } => self.reshape(|navigation| navigation.remove_obstacle(*id))?,
            Command::SetTeamAttitude { from, to, attitude } => {
                self.attitudes.set_entry(*from, *to, *attitude)?;
                self.perception.alert_all();
            }
            Command::SetAttitudeSolver(table) => {
                self.attitudes.set_solver(table)?;
                self.perception.alert_all();
            }
            Command::RequestFormation(job) => {
                job.validate()?;
                return self.formations.submit(job.clone(), self.clock.tick).map(Applied::Formation);
            }
            Command::CancelFormation(handle) => self.formations.cancel(*handle)?,
            Command::SetGrudge { agents, toward, attitude } => self.set_grudges(agents, toward, *attitude)?,
            Command::SetAgentSolvers(answers) => self.set_agent_solvers(answers)?,
            Command::RegisterSources { agents, senses, registered } => self.register(agents, *senses, *registered),
            Command::Report(stimuli) => self.report_stimuli(stimuli)?,
            Command::Chase { agents, targets } => self.order_chase(agents, targets)?,
            Command::Patrol { agents, waypoints, def } => self.order_patrol(agents, waypoints, def)?,
            Command::MixChecksum(sum) => self.host_checksum = hash_seeded(&sum.to_le_bytes(), self.host_checksum),
            Command::AddPeer { peer, tick } => self.set_presence(*peer, *tick, true)?,
            Command::RemovePeer { peer, tick } => self.set_presence(*peer, *tick, false)?,
        }
        Ok(Applied::Done)
    }

    /// Calls `act` with the slot and the place in `ids` of each agent that exists.
    pub(super) fn for_each(&mut self, ids: &[AgentId], mut act: impl FnMut(&mut Director, usize, usize)) {
        let (mut director, ..) = self.direct();
        for (place, &id) in ids.iter().enumerate() {
            if let Some(slot) = director.agents.slot(id) {
                act(&mut director, slot, place);
            }
        }
    }

    fn spawn(&mut self, def: &AgentDef, positions: &[Vec3], users: &[u64]) -> Result<Vec<AgentId>> {
        let (present, count, seed) = (self.agents.count(), positions.len(), self.seed);
        if count > MAX_AGENTS - present {
            let message = format!("{count} agents added to {present} would pass the limit of {MAX_AGENTS} in a world");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        def.validate()?;
        check_points("positions", positions)?;
        check_count("users", users.len(), count, 0)?;
        let (mut director, ..) = self.direct();
        let place = |point: &Vec3| Ok(director.require_room(def, point.truncate())?.extend(point.z));
        let positions: Vec<Vec3> = positions.iter().map(place).collect::<Result<_>>()?;
        director.agents.reserve(count);
        let ids = director.spawn(def, &positions, users, seed);
        ids.iter().for_each(|id| director.equip(id.slot()));
        self.events.reserve(self.agents.count());
        def.return_to_goal.warnings().for_each(|warning| self.warn(warning));
        Ok(ids)
    }

    fn change(&mut self, ids: &[AgentId], change: &AgentChange) -> Result<()> {
        // Each setting has its own range, so a change that suits one agent suits all.
        let sample = change.applied_to(&AgentDef::default());
        sample.validate()?;
        self.for_each(ids, |director, slot, _| {
            director.change_all(slot, &change.applied_to(&director.agents.def(slot)))
        });
        sample.return_to_goal.warnings().for_each(|warning| self.warn(warning));
        Ok(())
    }

    fn order_move(&mut self, ids: &[AgentId], goals: &[Vec3], def: &MoveDef) -> Result<()> {
        def.validate()?;
        check_count("goals", goals.len(), ids.len(), 1)?;
        check_points("goals", goals)?;
        self.for_each(ids, |director, slot, _| director.expect_move(slot, def));
        self.direct().0.order_move(ids, goals, def);
        Ok(())
    }

    fn teleport(&mut self, ids: &[AgentId], positions: &[Vec3]) -> Result<()> {
        check_count("positions", positions.len(), ids.len(), 1)?;
        check_points("positions", positions)?;
        let (mut director, ..) = self.direct();
        let agents = &*director.agents;
        let present = || ids.iter().zip(positions.iter().cycle()).filter_map(|(&id, &to)| Some((agents.slot(id)?, to)));
        let centre =
            (positions.len() < ids.len()).then(|| centroid(present().map(|(s, _)| agents.motions[s].position)));
        let land = |(slot, to): (usize, Vec3)| {
            let offset = centre.map_or(Vec2::ZERO, |centre| agents.motions[slot].position - centre);
            Ok((slot, director.require_room(&agents.profile(slot).def, to.truncate() + offset)?.extend(to.z)))
        };
        let landings: Vec<(usize, Vec3)> = present().map(land).collect::<Result<_>>()?;
        landings.into_iter().for_each(|(slot, to)| director.teleport(slot, to));
        Ok(())
    }

    fn displace(&mut self, ids: &[AgentId], by: &[Vec2]) -> Result<()> {
        check_count("by", by.len(), ids.len(), 1)?;
        by.iter().enumerate().try_for_each(|(place, by)| check_point(format_args!("by[{place}]"), by.extend(0.0)))?;
        self.for_each(ids, |director, slot, place| director.displace(slot, by[place % by.len()]));
        Ok(())
    }

    fn drive(&mut self, ids: &[AgentId], positions: &[Vec3], facings: &[Vec2]) -> Result<()> {
        check_count("positions", positions.len(), ids.len(), ids.len())?;
        check_count("facings", facings.len(), ids.len(), 0)?;
        check_points("positions", positions)?;
        facings.iter().try_for_each(|&facing| check_direction("a facing", facing).map(drop))?;
        self.for_each(ids, |director, slot, place| {
            director.drive(slot, positions[place], facings.get(place).copied().unwrap_or_default());
        });
        Ok(())
    }

    /// Changes the terrain, and moves agents out of what is now wall.
    fn reshape(&mut self, change: impl FnOnce(&mut Navigation) -> Result<(Vec2, Vec2)>) -> Result<()> {
        let changed = change(&mut self.navigation)?;
        self.direct().0.eject_within(changed);
        Ok(())
    }
}

/// Refuses an array that has neither one entry for each agent nor `other` entries.
pub(super) fn check_count(name: &str, count: usize, agents: usize, other: usize) -> Result<()> {
    if count == agents || count == other {
        return Ok(());
    }
    let or = if other == agents { String::new() } else { format!(", or {other}") };
    Err(Error::invalid(format!("{name} has {count} entries, but must have one for each of the {agents} agents{or}")))
}
