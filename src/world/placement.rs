//! Commands that put agents somewhere at once, and changes of the ground that force them to move.

use glam::{Vec2, Vec3};

use super::World;
use super::apply::check_count;
use crate::agents::Activity;
use crate::base::error::{Result, check_direction, check_point, check_points};
use crate::base::id::AgentId;
use crate::base::math::centroid;
use crate::locomotion::require_room;
use crate::pathfinding::Navigation;

impl World {
    pub(super) fn teleport(&mut self, ids: &[AgentId], positions: &[Vec3]) -> Result<()> {
        check_count("positions", positions.len(), ids.len(), 1)?;
        check_points("positions", positions)?;
        let (agents, terrain) = (&self.agents, self.navigation.terrain());
        let present = ids.iter().zip(positions.iter().cycle()).filter_map(|(&id, &to)| Some((agents.row(id)?, to)));
        let is_group = positions.len() < ids.len();
        let centre = is_group.then(|| centroid(present.clone().map(|(row, _)| agents.body(row).position)));
        let land = |(row, to): (usize, Vec3)| {
            let offset = centre.map_or(Vec2::ZERO, |centre| agents.body(row).position - centre);
            let walls = terrain.space_for(agents.move_filter(row));
            Ok((row, require_room(&walls, &agents.profile(row).def, to.truncate() + offset)?.extend(to.z)))
        };
        let landings: Vec<(usize, Vec3)> = present.map(land).collect::<Result<_>>()?;

        let movers = movers!(self);
        for &(row, to) in &landings {
            let body = movers.body(row);
            self.charges.ground(body.id);
            if body.activity.is_led_by_ai() {
                self.ai.carry_post(row, to.truncate() - body.position, movers);
            } else if body.activity != Activity::Moving {
                self.orders.carry_post(row, to.truncate(), movers);
            }
            movers.teleport(row, to);
        }
        self.squads.follow_teleport(landings.iter().map(|&(row, _)| row), &self.agents);
        self.rebuild(landings.into_iter().map(|(row, _)| row));
        Ok(())
    }

    pub(super) fn displace(&mut self, ids: &[AgentId], by: &[Vec2]) -> Result<()> {
        check_count("by", by.len(), ids.len(), 1)?;
        by.iter().enumerate().try_for_each(|(place, by)| check_point(format_args!("by[{place}]"), by.extend(0.0)))?;
        self.for_each(ids, |world, row, place| world.shove(row, by[place % by.len()]));
        Ok(())
    }

    pub(super) fn shove(&mut self, row: usize, by: Vec2) {
        let movers = movers!(self);
        if !matches!(movers.body(row).activity, Activity::Moving | Activity::Chasing) {
            self.orders.leave_group(row, movers);
        }
        movers.displace(row, by);
    }

    pub(super) fn drive(&mut self, ids: &[AgentId], positions: &[Vec3], facings: &[Vec2]) -> Result<()> {
        check_count("positions", positions.len(), ids.len(), ids.len())?;
        check_count("facings", facings.len(), ids.len(), 0)?;
        check_points("positions", positions)?;
        facings.iter().try_for_each(|&facing| check_direction("a facing", facing).map(drop))?;
        self.for_each(ids, |world, row, place| {
            let movers = movers!(world);
            movers.drive(row, positions[place], facings.get(place).copied().unwrap_or_default());
        });
        Ok(())
    }

    /// Changes the terrain, and moves agents out of what is now wall. `change` gives the box that it changed.
    pub(super) fn reshape(&mut self, change: impl FnOnce(&mut Navigation) -> Result<(Vec2, Vec2)>) -> Result<()> {
        change(&mut self.navigation).map(|area| self.eject_within(area))
    }

    pub(super) fn eject_within(&mut self, (low, high): (Vec2, Vec2)) {
        let movers = movers!(self);
        for row in 0..movers.agents.bodies().len() {
            let body = movers.body(row);
            let is_inside =
                |radius| body.position.cmpge(low - radius).all() && body.position.cmple(high + radius).all();
            if body.exists() && is_inside(movers.profile(row).def.radius) {
                movers.eject(row);
            }
        }
    }
}
