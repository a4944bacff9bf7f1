//! Agents that come, change and go, and what each feature has to do about that.

use glam::Vec3;

use super::World;
use super::apply::check_count;
use crate::agents::{Activity, Body};
use crate::base::error::{Error, ErrorKind, Result, check_points};
use crate::base::id::AgentId;
use crate::base::limits::MAX_AGENTS;
use crate::base::memory::{check_available, try_reserve};
use crate::events::EventKind;
use crate::locomotion::Pause;
use crate::locomotion::require_room;
use crate::settings::{AgentChange, AgentDef};

/// About what an agent takes, with the scratch space of its first step.
const BYTES_PER_AGENT: usize = 400;

impl World {
    pub(super) fn spawn(&mut self, def: &AgentDef, positions: &[Vec3], users: &[u64]) -> Result<Vec<AgentId>> {
        let (present, count) = (self.agents.count(), positions.len());
        if count > MAX_AGENTS - present {
            let message = format!("{count} agents added to {present} would pass the limit of {MAX_AGENTS} in a world");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        def.validate()?;
        self.combat.table().check_def(def)?;
        check_points("positions", positions)?;
        check_count("users", users.len(), count, 0)?;
        let (mut places, mut ids) = (try_with_capacity(count)?, try_with_capacity(count)?);
        let walls = self.navigation.terrain().space_for(def.move_filter(def.team));
        for point in positions {
            places.push(require_room(&walls, def, point.truncate())?.extend(point.z));
        }
        self.try_reserve(def, count)?;

        // Nothing fails from here on.
        if count > 0 {
            let profile = self.agents.share(def, count, self.clock.dt);
            let body = Body { profile, team: def.team, facing: def.facing.normalize(), ..Body::default() };
            let users = users.iter().copied().chain(std::iter::repeat(def.user));
            ids.extend(places.into_iter().zip(users).map(|(at, user)| self.spawn_one(Body { user, ..body }, at)));
        }
        if def.is_building() {
            self.rebuild(ids.iter().filter_map(|&id| self.agents.row(id)).collect::<Vec<_>>());
        }
        def.return_to_goal.warnings().for_each(|warning| self.warn(warning));
        Ok(ids)
    }

    /// Gets the memory that `count` more agents of `def` take, so that a spawn which would run out fails instead.
    fn try_reserve(&mut self, def: &AgentDef, count: usize) -> Result<()> {
        let rows = self.agents.rows_with(count);
        check_available("the agents", (rows - self.agents.bodies().len()) * BYTES_PER_AGENT)?;
        self.agents.try_reserve(rows)?;
        self.locomotion.try_reserve(rows)?;
        self.orders.try_reserve(rows, def.return_to_goal.enable)?;
        if def.chase.enable {
            self.ai.try_reserve(rows)?;
        }
        self.combat.try_reserve(rows, def)?;
        self.events.try_reserve((self.events.len() + count).max(self.agents.count() + count))?;
        // This comes last, since it only asks whether the memories would fit in what is left.
        if def.senses().0 != 0 {
            self.perception.try_reserve(rows, count, def)?;
        }
        Ok(())
    }

    fn spawn_one(&mut self, body: Body, at: Vec3) -> AgentId {
        let movers = movers!(self);
        let row = movers.spawn(body, at, self.seed);
        let id = self.agents.id(row);
        self.events.report(self.clock.tick, EventKind::Spawned, id, body.user);
        self.equip(row);
        id
    }

    /// Gives an agent the senses of its settings, and room for the returns and chases that those allow.
    fn equip(&mut self, row: usize) {
        self.perception.enlist(environment!(self), row, &mut self.events);
        self.orders.admit(row, movers!(self));
        if self.agents.body(row).is_living() {
            self.combat.enlist(row, &self.agents.profile(row).def);
        }
        if self.agents.profile(row).def.chase.enable {
            self.ai.admit(row);
        }
    }

    pub(super) fn change(&mut self, ids: &[AgentId], change: &AgentChange) -> Result<()> {
        // Each setting has its own range, so a change that suits one agent suits all.
        let sample = change.applied_to(&AgentDef::default());
        sample.validate()?;
        self.combat.table().check_def(&sample)?;
        self.for_each(ids, |world, row, _| world.set_def(row, &change.applied_to(&world.agents.def(row))));
        sample.return_to_goal.warnings().for_each(|warning| self.warn(warning));
        Ok(())
    }

    /// Gives the agent the settings of `def`, which are valid.
    pub(super) fn set_def(&mut self, row: usize, def: &AgentDef) {
        let old = self.agents.def(row);
        if old == *def {
            return;
        }
        let mobility = |def: &AgentDef| (def.movable, def.host_driven, def.is_building());
        if mobility(&old) != mobility(def) && self.agents.body(row).is_living() {
            self.freeze(row, Activity::Idle);
        }
        if old.weapons != def.weapons {
            self.combat.abandon_blows(row, self.clock.tick);
        }
        self.agents.set_def(row, def, self.clock.dt);
        if old.is_building() && !def.is_building() {
            self.navigation.set_building(self.agents.id(row), &[]);
        }
        self.refit(row, &old, def);
        self.squads.follow_change(row, &old, &self.agents);
        if def.is_building() {
            self.rebuild([row]);
        }
        self.equip(row);
        if (old.team, old.sources) != (def.team, def.sources) {
            self.perception.alert_around(row, self.agents.id(row));
        } else if !old.senses_like(def) {
            self.perception.alert(row);
        }
    }

    /// Brings how an agent stands and walks into line with its new settings.
    fn refit(&mut self, row: usize, old: &AgentDef, new: &AgentDef) {
        let movers = movers!(self);
        if new.facing != old.facing {
            movers.turn(row, new.facing.normalize());
        }
        if new.return_to_goal.enable != old.return_to_goal.enable {
            self.orders.switch_return(row, movers);
        }
        if movers.body(row).activity == Activity::Returning && old.return_to_goal != new.return_to_goal {
            // The next step resumes the walk on the new terms.
            movers.mover(row).halt();
        }
        if movers.walk(row).pause == Pause::GivingWay {
            // It may have been the last vehicle, after which nobody would tell it to go on.
            movers.mover(row).go_on();
        }
        let walls = |def: &AgentDef| movers.terrain.simplest(def.move_filter(def.team));
        let footing =
            |def: &AgentDef| (def.radius, def.flying, def.lock_z, def.host_driven, def.is_building(), walls(def));
        if footing(old) != footing(new) {
            movers.refit(row);
        }
        movers.stir(row);
    }

    pub(super) fn kill(&mut self, row: usize, seconds: f32) {
        if self.agents.body(row).is_living() {
            self.freeze(row, Activity::Dying);
            self.combat.note_death(row, self.clock.tick);
            self.navigation.set_building(self.agents.id(row), &[]);
            self.perception.forget(row);
            let tick = self.clock.tick.saturating_add(self.clock.ticks(seconds));
            self.agents.removals.schedule(tick, self.agents.id(row));
        }
    }

    /// Every feature with a record for each agent is listed here, and in [`reorder`](Self::reorder).
    pub(super) fn remove(&mut self, row: usize) {
        self.interrupt(row);
        let Body { id, user, .. } = *self.agents.body(row);
        self.events.report(self.clock.tick, EventKind::Removed, id, user);
        self.orders.forget(row);
        self.combat.forget(row);
        self.squads.forget(row);
        self.perception.forget(row);
        self.locomotion.forget(row);
        self.attitudes.personal.forget(id);
        self.navigation.set_building(id, &[]);
        self.agents.remove(row);
    }
}

fn try_with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    try_reserve(&mut items, count).map(|()| items)
}
