//! Applies commands. Each is checked in full before it changes anything.

use super::{Applied, Command, World};
use crate::base::error::{Error, Result, check_range};
use crate::base::hash::hash_seeded;
use crate::base::id::AgentId;
use crate::exec::FloatMode;

impl World {
    pub(super) fn execute(&mut self, command: &Command) -> Result<Applied> {
        let _mode = FloatMode::enter();
        match command {
            Command::Spawn { def, positions, users } => return self.spawn(def, positions, users).map(Applied::Spawned),
            Command::Remove { agents } => self.for_each(agents, |world, row, _| world.remove(row)),
            Command::Kill { agents, seconds } => {
                check_range("seconds", *seconds, 0.0, 1e6)?;
                self.for_each(agents, |world, row, _| world.kill(row, *seconds));
            }
            Command::Change { agents, change } => self.change(agents, change)?,
            Command::Move { agents, goals, def } => self.order_move(agents, goals, def)?,
            Command::Stop { agents } => self.for_each(agents, |world, row, _| world.stop(row)),
            Command::Hold { agents } => self.for_each(agents, |world, row, _| world.hold(row)),
            Command::Teleport { agents, positions } => self.teleport(agents, positions)?,
            Command::Displace { agents, by } => self.displace(agents, by)?,
            Command::Drive { agents, positions, facings } => self.drive(agents, positions, facings)?,
            Command::SetMap(map) => self.set_map(map.as_ref())?,
            Command::PatchCells(patch) => self.reshape(|navigation| navigation.patch_cells(patch))?,
            Command::AddObstacle { id, polygon } => self.add_obstacle(*id, polygon, Default::default())?,
            Command::AddObstacleWith { id, polygon, def } => self.add_obstacle(*id, polygon, *def)?,
            Command::PrepareRoutes(walker) => self.prepare_routes(walker)?,
            Command::RemoveObstacle { id } => self.reshape(|navigation| navigation.remove_obstacle(*id))?,
            Command::SetTeamAttitude { from, to, attitude } => {
                self.attitudes.set_entry(*from, *to, *attitude)?;
                self.perception.alert_all();
            }
            Command::SetAttitudeSolver(table) => self.set_attitude_solver(table)?,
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
            Command::Guard { agents, wards, def } => self.order_guard(agents, wards, def)?,
            Command::MixChecksum(sum) => self.host_checksum = hash_seeded(&sum.to_le_bytes(), self.host_checksum),
            Command::AddPeer { peer, tick } => self.set_presence(*peer, *tick, true)?,
            Command::RemovePeer { peer, tick } => self.set_presence(*peer, *tick, false)?,
            Command::Hit { agents, amounts, def } => self.hit(agents, amounts, def)?,
            Command::HitArea { center, radius, amount, def } => self.hit_area(*center, *radius, *amount, def)?,
            Command::SetDamageTable(table) => self.combat.set_table(table, &self.agents)?,
            Command::SetFog(def) => self.fog.set_def(*def)?,
            Command::ShareVision { from, to, shared } => self.fog.share(*from, *to, *shared)?,
            &Command::Reveal { team, center, radius, seconds } => {
                self.fog.reveal(team, center, radius, seconds, self.clock)?
            }
            Command::FormSquad { agents, ranks, shape } => {
                return self.form_squad(agents, ranks, shape).map(Applied::Squad);
            }
            Command::DisbandSquads { squads } => self.disband_squads(squads)?,
            Command::MarchSquads { squads, goals, def } => self.march_squads(squads, goals, def)?,
            Command::HaltSquads { squads } => self.squads.halt(squads, self.clock.tick, &mut self.events)?,
            Command::ReshapeSquad { squad, shape } => self.reshape_squad(*squad, shape)?,
            Command::JoinSquad { squad, agents, ranks } => self.join_squad(*squad, agents, ranks)?,
            Command::LeaveSquad { agents } => self.leave_squads(agents),
            Command::SplitSquad { squad, agents } => return self.split_squad(*squad, agents).map(Applied::Squad),
            Command::MergeSquads { into, from } => self.merge_squads(*into, *from)?,
            Command::AttackWithSquads { squads, target } => self.attack_with_squads(squads, *target)?,
        }
        Ok(Applied::Done)
    }

    /// Calls `act` with the row and the place in `ids` of each agent that exists.
    pub(super) fn for_each(&mut self, ids: &[AgentId], mut act: impl FnMut(&mut Self, usize, usize)) {
        /// The host's order is unrelated to that of the rows.
        const AHEAD: usize = 8;
        for (place, &id) in ids.iter().enumerate() {
            ids.get(place + AHEAD).into_iter().for_each(|&later| self.agents.prefetch_body(later.slot()));
            if let Some(row) = self.agents.row(id) {
                act(self, row, place);
            }
        }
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
