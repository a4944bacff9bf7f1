//! Commands that tell agents what to do. Each first ends what the layers above it had the agent doing.

use glam::Vec3;

use super::World;
use super::apply::check_count;
use crate::agents::Activity;
use crate::ai::{GuardDef, PatrolDef};
use crate::base::error::{Error, ErrorKind, Result, check_points};
use crate::base::id::AgentId;
use crate::base::limits::MAX_PATROL_WAYPOINTS;
use crate::orders::MoveDef;

impl World {
    /// Drops whatever the agent was doing, and leaves it idle with its post where it stands.
    pub(super) fn interrupt(&mut self, row: usize) {
        self.ai.cancel(row, movers!(self), &mut self.events);
        self.orders.interrupt(row, movers!(self), &mut self.events);
    }

    /// The same, but the agent stops dead in a new `activity`.
    pub(super) fn freeze(&mut self, row: usize, activity: Activity) {
        self.ai.cancel(row, movers!(self), &mut self.events);
        self.orders.freeze(row, activity, movers!(self), &mut self.events);
    }

    pub(super) fn stop(&mut self, row: usize) {
        if self.agents.body(row).is_living() && !self.agents.profile(row).def.host_driven {
            self.ai.cancel(row, movers!(self), &mut self.events);
            self.orders.stop(row, movers!(self), &mut self.events);
        }
    }

    pub(super) fn hold(&mut self, row: usize) {
        let is_free = !matches!(self.agents.body(row).activity, Activity::Dying | Activity::Holding);
        if is_free && !self.agents.profile(row).def.host_driven {
            self.freeze(row, Activity::Holding);
        }
    }

    pub(super) fn order_move(&mut self, ids: &[AgentId], goals: &[Vec3], def: &MoveDef) -> Result<()> {
        def.validate()?;
        check_count("goals", goals.len(), ids.len(), 1)?;
        check_points("goals", goals)?;
        let (movers, events) = (movers!(self), &mut self.events);
        for &id in ids {
            if let Some(row) = movers.agents.row(id) {
                self.ai.expect_move(row, def, movers, &mut self.orders, events);
            }
        }
        let plan = self.orders.plan_move(ids, goals, def, movers);
        if def.queue {
            plan.takers().for_each(|row| self.ai.resume_move(row, movers, &mut self.orders, events));
        }
        plan.replaces(movers.agents).for_each(|row| self.ai.cancel(row, movers, events));
        self.orders.give_move(&plan, movers, events);
        Ok(())
    }

    pub(super) fn order_chase(&mut self, ids: &[AgentId], targets: &[AgentId]) -> Result<()> {
        if targets.len() != 1 {
            check_count("targets", targets.len(), ids.len(), 0)?;
        }
        self.for_each(ids, |world, row, place| match targets.get(place % targets.len().max(1)) {
            None | Some(&AgentId::NULL) => world.chase(row, None),
            Some(&target) => {
                world.agents.living_row(target).into_iter().for_each(|other| world.chase(row, Some(other)))
            }
        });
        Ok(())
    }

    pub(super) fn chase(&mut self, row: usize, target: Option<usize>) {
        let activity = self.agents.body(row).activity;
        if activity == Activity::Dying || target == Some(row) {
            return;
        }
        if matches!(activity, Activity::Holding | Activity::InRank) {
            self.interrupt(row);
        }
        self.start_chase(row, target);
    }

    /// Gives the agent a target, and leaves a holder or a member of a squad in its place.
    pub(super) fn start_chase(&mut self, row: usize, target: Option<usize>) {
        self.ai.order_chase(
            row,
            target,
            movers!(self),
            &mut self.orders,
            &self.perception,
            &self.attitudes,
            &mut self.events,
        );
    }

    pub(super) fn order_guard(&mut self, ids: &[AgentId], wards: &[AgentId], def: &GuardDef) -> Result<()> {
        def.validate()?;
        check_count("wards", wards.len(), ids.len(), 1)?;
        let movers = movers!(self);
        let rows = |(&id, &ward)| Some((movers.agents.row(id)?, movers.agents.living_row(ward)?));
        let pairs = ids.iter().zip(wards.iter().cycle()).filter_map(rows);
        let mut pairs: Vec<_> = pairs.filter(|&(row, ward)| row != ward && movers.takes_orders(row)).collect();
        pairs.sort_by_key(|&(row, _)| row);
        pairs.dedup_by_key(|&mut (row, _)| row);
        self.ai.order_guard(&mut pairs, def, movers, &mut self.orders, &mut self.events);
        Ok(())
    }

    pub(super) fn order_patrol(&mut self, ids: &[AgentId], waypoints: &[Vec3], def: &PatrolDef) -> Result<()> {
        if waypoints.len() > MAX_PATROL_WAYPOINTS {
            let message = format!("waypoints has {} entries, but the limit is {MAX_PATROL_WAYPOINTS}", waypoints.len());
            return Err(Error::new(ErrorKind::Limit, message));
        }
        def.validate()?;
        check_points("waypoints", waypoints)?;
        let movers = movers!(self);
        let rows = ids.iter().filter_map(|&id| movers.agents.row(id));
        let mut rows: Vec<usize> = rows.filter(|&row| movers.takes_orders(row)).collect();
        rows.sort_unstable();
        rows.dedup();
        self.ai.order_patrol(&rows, waypoints, def, movers, &mut self.orders, &mut self.events);
        Ok(())
    }
}
