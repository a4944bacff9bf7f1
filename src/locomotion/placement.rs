//! Puts agents somewhere at once: spawns, teleports, shoves and ejections.

use glam::{Vec2, Vec3};

use super::walk::JUMP_TICKS;
use super::{Movers, Wake, Walk, altitude};
use crate::agents::{Activity, Body};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_COORDINATE, MAX_RADIUS};
use crate::base::math::{length, min, within_limits};
use crate::pathfinding::Course;
use crate::settings::AgentDef;
use crate::terrain::space::Space;

/// A building within this has all of its footprint within the world.
const LAST_SITE: Vec2 = Vec2::splat(MAX_COORDINATE - 2.0 * MAX_RADIUS);

/// The nearest place to `position` where an agent of `def` may be.
fn standing_room(walls: &Space, def: &AgentDef, position: Vec2) -> Option<Vec2> {
    let position = within_limits(position);
    match def {
        AgentDef { host_driven: true, .. } => Some(position),
        _ if def.is_building() => Some(position.clamp(-LAST_SITE, LAST_SITE)),
        AgentDef { flying: true, .. } => Some(walls.keep_on_map(position, def.radius)),
        _ => walls.nearest_free(position, def.radius),
    }
}

/// The nearest place to `position` where an agent of `def` may be, or an error that names the argument.
pub fn require_room(walls: &Space, def: &AgentDef, position: Vec2) -> Result<Vec2> {
    standing_room(walls, def, position).ok_or_else(|| {
        let (Vec2 { x, y }, radius) = (position, def.radius);
        Error::invalid(format!("there is no free ground for radius {radius} anywhere near position ({x}, {y})"))
    })
}

impl Movers<'_> {
    /// Adds an idle agent at a point that has room, and gives its row. `body` has all but its place.
    pub fn spawn(&mut self, body: Body, at: Vec3, seed: u64) -> usize {
        let position = at.truncate();
        let z = altitude(&self.agents.profiles()[body.profile], self.terrain, position, at.z);
        let row = self.agents.insert(Body { position, previous: position, z, previous_z: z, ..body }, seed);
        self.locomotion.walks[row] = Walk { goal: position, pace: 1.0, jump_ticks: JUMP_TICKS, ..Walk::default() };
        self.locomotion.courses[row] = Course::default();
        self.stir(row);
        row
    }

    /// Puts the agent at `to`, which has room.
    pub fn teleport(&mut self, row: usize, to: Vec3) {
        if !self.walk(row).is_walking {
            self.stop_dead(row);
        }
        self.jump(row, to.truncate(), to.z);
    }

    /// Shoves the agent, as far as walls allow.
    pub fn displace(&mut self, row: usize, by: Vec2) {
        let (from, def) = (self.body(row).position, &self.profile(row).def);
        if def.is_building() {
            return;
        }
        let to = within_limits(from + by);
        let to = if def.flying {
            self.terrain.keep_on_map(to, def.radius)
        } else {
            self.walls(row).slide(from, to, def.radius)
        };
        self.relocate(row, to);
    }

    /// Turns the agent to a unit `facing` at once.
    pub fn turn(&mut self, row: usize, facing: Vec2) {
        self.agents.update(row, |body| body.facing = facing);
        self.mover(row).face(Vec2::ZERO);
    }

    /// Says where a host-driven agent will be after the next step, so that the crowd sees it coming.
    pub fn drive(&mut self, row: usize, to: Vec3, facing: Vec2) {
        let (body, def) = (*self.body(row), &self.profile(row).def);
        if !def.host_driven || body.activity == Activity::Dying {
            return;
        }
        let step = to.truncate() - body.position;
        // A leap is no velocity that anybody should dodge.
        let velocity = step * (min(4.0 * def.radius / (length(step) + 1e-6), 1.0) / self.clock.dt);
        if def.lock_z {
            self.locomotion.climbs[row] = to.z - body.z;
        }
        self.agents.update(row, |body| body.velocity = velocity);
        self.mover(row).set_post(to.truncate());
        match facing.try_normalize() {
            Some(facing) => self.turn(row, facing),
            None => self.mover(row).face(step.normalize_or_zero()),
        }
        self.stir(row);
    }

    /// Follows a change of the agent's size, or of the walls that stop it.
    pub fn refit(&mut self, row: usize) {
        self.mover(row).forget_route();
        self.eject(row);
    }

    /// Moves the agent out of any wall, and its post with it unless it can return there.
    pub fn eject(&mut self, row: usize) {
        let (body, def) = (*self.body(row), &self.profile(row).def);
        if def.host_driven {
            return;
        }
        let room = if def.flying || def.is_building() {
            standing_room(&self.walls(row), def, body.position)
        } else {
            self.walls(row).eject(within_limits(body.position), def.radius, body.position - body.velocity)
        };
        let Some(position) = room.filter(|&room| room != body.position) else {
            return self.relocate(row, body.position);
        };
        let walk = self.walk(row);
        let can_return = def.return_to_goal.enable && self.walls(row).is_free(walk.goal, def.radius);
        if body.activity == Activity::Idle && !walk.is_walking && !can_return {
            self.mover(row).set_post(position);
        }
        self.jump(row, position, body.z);
    }

    /// Makes the agent part of the next step, and lets it push those at rest around it.
    pub fn stir(&mut self, row: usize) {
        self.locomotion.walks[row].is_stirred = true;
        self.locomotion.walks[row].strain = 0;
        self.locomotion.walks[row].holds_velocity = false;
        self.locomotion.awake[row] = Wake::Awake;
    }

    fn jump(&mut self, row: usize, position: Vec2, z: f32) {
        let z = altitude(self.profile(row), self.terrain, position, z);
        self.agents.update(row, |body| *body = Body { previous: position, previous_z: z, z, ..*body });
        self.agents.note_jump();
        self.locomotion.walks[row].jump_ticks = JUMP_TICKS;
        self.relocate(row, position);
    }

    /// Sets the position, and mends what depended on the old one.
    fn relocate(&mut self, row: usize, position: Vec2) {
        let (old, profile) = (*self.body(row), self.profile(row));
        let z = if profile.def.flying { old.z } else { altitude(profile, self.terrain, position, old.z) };
        let keeps_post = profile.def.return_to_goal.enable && !super::walk::is_fixed(&old, profile);
        // A nudge on every tick must not keep the route from ever being found.
        let is_off_route =
            length(position - old.position) > profile.def.radius || !self.locomotion.courses[row].is_active();
        self.agents.update(row, |body| *body = Body { position, z, ..*body });
        self.locomotion.climbs.take(row);

        let walk = *self.walk(row);
        if walk.is_walking && is_off_route {
            self.mover(row).walk_to(walk.goal, walk.pace, walk.run_out);
        } else if !walk.is_walking && !keeps_post {
            self.mover(row).post_here();
        }
        self.stir(row);
    }
}
