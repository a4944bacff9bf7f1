//! Puts agents somewhere at once: spawns, teleports, shoves, ejections and changes of settings.

use glam::{Vec2, Vec3};

use super::Director;
use super::steer::altitude;
use crate::agents::{Activity, Motion, NO_ORDER, flag};
use crate::base::error::{Error, Result};
use crate::base::id::AgentId;
use crate::base::math::{length, min, within_limits};
use crate::events::EventKind;
use crate::settings::AgentDef;
use crate::terrain::Terrain;

/// The nearest place to `position` where an agent of `def` may be.
fn standing_room(terrain: &Terrain, def: &AgentDef, position: Vec2) -> Option<Vec2> {
    let position = within_limits(position);
    match def {
        AgentDef { host_driven: true, .. } => Some(position),
        AgentDef { flying: true, .. } => Some(terrain.keep_on_map(position, def.radius)),
        _ => terrain.nearest_free(position, def.radius),
    }
}

impl Director<'_> {
    /// [`standing_room`], or an error that names the argument.
    pub fn require_room(&self, def: &AgentDef, position: Vec2) -> Result<Vec2> {
        standing_room(self.terrain, def, position).ok_or_else(|| {
            let (Vec2 { x, y }, radius) = (position, def.radius);
            Error::invalid(format!("there is no free ground for radius {radius} anywhere near position ({x}, {y})"))
        })
    }

    /// Adds agents at `positions`, which have room. `users` has one value each, or none.
    pub fn spawn(&mut self, def: &AgentDef, positions: &[Vec3], users: &[u64], seed: u64) -> Vec<AgentId> {
        let spawn = |(index, point): (usize, &Vec3)| {
            let (profile, position) = (self.agents.profiles.acquire(def, 1, self.clock.dt), point.truncate());
            let z = altitude(&self.agents.profiles[profile], self.terrain, position, point.z);
            let (facing, team) = (def.facing.normalize(), def.team);
            let motion =
                Motion { position, previous: position, z, previous_z: z, facing, profile, team, ..Motion::default() };
            let user = users.get(index).copied().unwrap_or(def.user);
            let slot = self.agents.insert(motion, user, seed);
            self.events.report(self.clock.tick, EventKind::Spawned, self.agents.id(slot), user);
            self.agents.id(slot)
        };
        positions.iter().enumerate().map(spawn).collect()
    }

    /// Puts the agent at `to`, which has room.
    pub fn teleport(&mut self, slot: usize, to: Vec3) {
        let (motion, position) = (self.agents.motions[slot], to.truncate());
        if motion.activity.is_errand() {
            self.carry_post(slot, position - motion.position);
        } else if motion.activity != Activity::Moving {
            let task = &mut self.agents.tasks[slot];
            let keeps_post = self.agents.profiles[motion.profile].def.return_to_goal.enable;
            task.goal = if keeps_post { within_limits(position + (task.goal - motion.position)) } else { position };
            self.leave_group(slot);
            // A walk back to the post starts anew, however short the jump.
            self.agents.courses[slot].stop();
        }
        if !self.agents.motions[slot].has(flag::WALKING) {
            self.agents.motions[slot].velocity = Vec2::ZERO;
        }
        self.jump(slot, position, to.z);
    }

    fn jump(&mut self, slot: usize, position: Vec2, z: f32) {
        let z = altitude(self.agents.profile(slot), self.terrain, position, z);
        let motion = &mut self.agents.motions[slot];
        (motion.previous, motion.previous_z, motion.z) = (position, z, z);
        motion.set(flag::JUMPED, true);
        self.relocate(slot, position);
    }

    pub fn displace(&mut self, slot: usize, by: Vec2) {
        let (from, def) = (self.agents.motions[slot].position, &self.agents.profile(slot).def);
        let to = within_limits(from + by);
        let to = if def.flying {
            self.terrain.keep_on_map(to, def.radius)
        } else {
            self.terrain.slide(from, to, def.radius)
        };
        if !matches!(self.agents.motions[slot].activity, Activity::Moving | Activity::Chasing) {
            self.leave_group(slot);
        }
        self.relocate(slot, to);
    }

    /// An idle agent that the host moves no longer settles with its group, and its last order can be given anew.
    fn leave_group(&mut self, slot: usize) {
        if self.agents.motions[slot].has(flag::SETTLING) {
            self.halt(slot);
        }
        self.agents.motions[slot].set(flag::AFTER_MOVE, false);
        self.orders.release(std::mem::replace(&mut self.agents.tasks[slot].order, NO_ORDER));
    }

    /// Sets the position, and mends what depended on the old one.
    fn relocate(&mut self, slot: usize, position: Vec2) {
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        let (profile, shift) = (&self.agents.profiles[motion.profile], length(position - motion.position));
        motion.position = position;
        if !profile.def.flying {
            motion.z = altitude(profile, self.terrain, position, motion.z);
        }
        let keeps_post = profile.def.return_to_goal.enable && profile.takes_orders();
        if motion.has(flag::WALKING) {
            // A nudge on every tick must not keep the route from ever being found.
            if shift > profile.def.radius || !self.agents.courses[slot].is_active() {
                let (goal, pace, run_out) = (task.goal, motion.pace, motion.run_out);
                self.walk_to(slot, goal, pace, run_out);
            }
        } else if !keeps_post || matches!(motion.activity, Activity::Holding | Activity::Dying) {
            task.goal = position;
        }
        self.agents.stir(slot);
        self.perception.unsettle();
    }

    /// Says where a host-driven agent will be after the next step, so that the crowd sees it coming.
    pub fn drive(&mut self, slot: usize, to: Vec3, facing: Vec2) {
        let (motion, task) = (&mut self.agents.motions[slot], &mut self.agents.tasks[slot]);
        let def = &self.agents.profiles[motion.profile].def;
        if def.host_driven && motion.activity != Activity::Dying {
            let step = to.truncate() - motion.position;
            // A leap is no velocity that anybody should dodge.
            motion.velocity = step * (min(4.0 * def.radius / (length(step) + 1e-6), 1.0) / self.clock.dt);
            (task.goal, task.post_facing, task.way) = (to.truncate(), step.normalize_or_zero(), to.z - motion.z);
            if let Some(facing) = facing.try_normalize() {
                (motion.facing, task.post_facing) = (facing, Vec2::ZERO);
            }
            self.agents.stir(slot);
            self.note_stride(slot);
        }
    }

    /// Gives the agent the settings of `def`, which are valid.
    pub fn change(&mut self, slot: usize, def: &AgentDef) {
        let old = self.agents.def(slot);
        if old == *def {
            return;
        }
        let (was_blocker, is_dying) =
            (self.agents.is_blocker(slot), self.agents.motions[slot].activity == Activity::Dying);
        if (old.movable, old.host_driven) != (def.movable, def.host_driven) && !is_dying {
            self.freeze(slot, Activity::Idle);
        }
        self.agents.set_profile(slot, def, self.clock.dt);
        self.agents.identities[slot].user = def.user;
        self.agents.motions[slot].team = def.team;
        if def.facing != old.facing {
            self.agents.motions[slot].facing = def.facing.normalize();
            self.agents.tasks[slot].post_facing = Vec2::ZERO;
        }
        if def.return_to_goal.enable != old.return_to_goal.enable {
            self.switch_return(slot, def.return_to_goal.enable);
        }
        let footing = |def: &AgentDef| (def.radius, def.flying, def.lock_z, def.host_driven);
        if self.agents.motions[slot].activity == Activity::Returning && old.return_to_goal != def.return_to_goal {
            // The next step resumes the walk with the new pace.
            self.halt(slot);
        }
        if footing(&old) != footing(def) {
            self.agents.courses[slot].stop();
            self.eject(slot);
        }
        self.agents.blockers_changed |= was_blocker;
        self.agents.stir(slot);
    }

    /// Follows a change of the terrain within a box.
    pub fn eject_within(&mut self, (low, high): (Vec2, Vec2)) {
        for slot in 0..self.agents.motions.len() {
            let motion = &self.agents.motions[slot];
            if motion.has(flag::ALIVE) {
                let radius = self.agents.profile(slot).def.radius;
                if motion.position.cmpge(low - radius).all() && motion.position.cmple(high + radius).all() {
                    self.eject(slot);
                }
            }
        }
    }

    /// Moves the agent out of any wall, and its post with it unless it can return there.
    fn eject(&mut self, slot: usize) {
        let (motion, def) = (self.agents.motions[slot], &self.agents.profile(slot).def);
        match standing_room(self.terrain, def, motion.position) {
            Some(position) if position != motion.position => {
                let post = self.agents.tasks[slot].goal;
                let can_return = def.return_to_goal.enable && self.terrain.is_free(post, def.radius);
                if motion.activity == Activity::Idle && !motion.has(flag::WALKING) && !can_return {
                    self.agents.tasks[slot].goal = position;
                }
                self.jump(slot, position, motion.z);
            }
            _ if def.host_driven => {}
            _ => self.relocate(slot, motion.position),
        }
    }
}
