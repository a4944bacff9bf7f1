//! Projectiles. Where and when one lands is fixed at its launch, and its position is only worked out for the host.

use bytemuck::NoUninit;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::impact::Impact;
use super::payload::Payload;
use super::reach::{aim_point, middle};
use super::{Battlefield, Combat};
use crate::agents::{Agents, Profile};
use crate::base::clock::Clock;
use crate::base::id::AgentId;
use crate::base::limits::{MAX_COORDINATE, MAX_PROJECTILES};
use crate::base::math::{HUGE, direction, length, max, within_limits};
use crate::base::memory::held;
use crate::exec::{Executor, staggered};
use crate::settings::{ProjectileDef, WeaponDef};
use crate::spatial::Index;
use crate::teams::{Party, Team};
use crate::terrain::Terrain;

/// The top of a lob, as a share of its length. That is a launch at 45 degrees.
const LOB_HEIGHT: f32 = 0.25;
/// In cm. A shot at a building is aimed just short of its wall.
const LEAST_RADIUS: f32 = 5.0;

/// A projectile in flight.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectileState {
    /// It counts the world's launches, and wraps round.
    pub id: u32,
    /// Who launched it, and may be gone by now.
    pub source: AgentId,
    /// Whom it was aimed at, likewise.
    pub target: AgentId,
    /// The source's team.
    pub team: Team,
    /// The source's archetype.
    pub archetype: u32,
    /// The index of the source's weapon.
    pub weapon: u32,
    /// Where it is now.
    pub position: Vec3,
    /// Where it was one step earlier.
    pub previous_position: Vec3,
    /// Where it will come down, as things stand.
    pub destination: Vec3,
    /// The tick of its `attacked` event.
    pub launch_tick: u32,
    /// The tick of its hits.
    pub landing_tick: u32,
}

/// It has no padding, so its bytes can be hashed as they lie.
#[derive(Clone, Copy, Debug, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Projectile {
    source: AgentId,
    target: AgentId,
    from: Vec3,
    to: Vec3,
    payload: Payload,
    id: u32,
    archetype: u32,
    launch_tick: u32,
    landing_tick: u32,
    radius: f32,
    /// What it added to its target's incoming damage.
    promised: u32,
    team: Team,
    weapon: u8,
    /// [`Self::HOMING`] and [`Self::LOBBED`].
    flags: u8,
}

/// The target of a projectile that lands is fetched this many such projectiles ahead.
const AHEAD: usize = 6;

#[derive(Default)]
pub struct Projectiles {
    pub flying: Vec<Projectile>,
    pub next_id: u32,
    /// The landing tick of each again, so that a step finds those that are due without fetching the rest.
    landings: Vec<u32>,
    /// Scratch space for those that land in a step.
    due: Vec<Projectile>,
}

impl Projectiles {
    pub fn new(flying: Vec<Projectile>, next_id: u32) -> Self {
        Self {
            landings: flying.iter().map(|projectile| projectile.landing_tick).collect(),
            flying,
            next_id,
            due: Vec::new(),
        }
    }

    pub fn has_room(&self) -> bool {
        self.flying.len() < MAX_PROJECTILES
    }

    fn push(&mut self, projectile: Projectile) {
        // Growing by a quarter, where a vector would double, leaves little unused.
        if self.flying.len() == self.flying.capacity() {
            self.flying.reserve_exact(self.flying.len() / 4 + 64);
        }
        self.flying.push(Projectile { id: self.next_id, ..projectile });
        self.landings.push(projectile.landing_tick);
        self.next_id = self.next_id.wrapping_add(1);
    }

    /// Moves those that land on this `tick` into `due`.
    fn take_due(&mut self, tick: u32, due: &mut Vec<Projectile>) {
        due.clear();
        let mut place = 0;
        while let Some(skipped) = self.landings[place..].iter().position(|&landing| landing <= tick) {
            place += skipped;
            self.landings.swap_remove(place);
            due.push(self.flying.swap_remove(place));
        }
    }

    pub fn memory(&self) -> usize {
        held(&self.flying) + held(&self.landings) + held(&self.due)
    }
}

fn flight_ticks(from: Vec2, to: Vec2, def: &ProjectileDef, clock: Clock) -> u32 {
    clock.ticks(length(to - from) / def.speed).max(1)
}

/// Where to aim at one who is at `point` and keeps its `velocity`. A few rounds come near enough for any slower target.
fn lead(from: Vec2, point: Vec2, velocity: Vec2, def: &ProjectileDef, clock: Clock) -> Vec2 {
    let ahead = |aim| within_limits(point + velocity * clock.seconds(flight_ticks(from, aim, def, clock)));
    if velocity == Vec2::ZERO { point } else { (0..4).fold(point, |aim, _| ahead(aim)) }
}

/// A point spread evenly over a disc, by the shooter's dice.
fn scatter(agents: &Agents, row: usize, weapon: u8, radius: f32, clock: Clock) -> Vec2 {
    let roll = |die: u64| agents.roll(row, (2 * u64::from(weapon) + die + 1) << 48 | u64::from(clock.tick));
    direction(360.0 * roll(0)) * (radius * roll(1).sqrt())
}

impl Projectile {
    const HOMING: u8 = 1;
    const LOBBED: u8 = 2;

    /// What the agent in `row` launches at `other` with its weapon of this `index`.
    pub fn aimed(field: Battlefield, row: usize, other: usize, index: u8) -> Self {
        let Battlefield { agents, terrain, clock, .. } = field;
        let (body, theirs) = (agents.body(row), agents.body(other));
        let weapon = &agents.profile(row).def.weapons[usize::from(index)];
        let def = &weapon.projectile;
        let point = aim_point(agents, terrain, body.position, other);
        let mut aim = point.truncate();
        if def.lead && !def.homing {
            let is_driven = agents.profile(other).def.host_driven;
            let velocity = if is_driven { (theirs.position - theirs.previous) / clock.dt } else { theirs.velocity };
            aim = lead(body.position, aim, velocity, def, clock);
        }
        if def.scatter > 0.0 && !def.homing {
            aim = within_limits(aim + scatter(agents, row, index, def.scatter, clock));
        }
        Self {
            source: body.id,
            target: theirs.id,
            from: middle(agents, row),
            to: aim.extend(point.z + (terrain.height(aim) - terrain.height(point.truncate()))),
            payload: Payload::of_weapon(weapon, clock),
            id: 0,
            archetype: agents.profile(row).def.archetype,
            launch_tick: clock.tick,
            landing_tick: clock.tick.saturating_add(flight_ticks(body.position, aim, def, clock)),
            radius: max(def.radius, LEAST_RADIUS),
            promised: 0,
            team: body.team,
            weapon: index,
            flags: (u8::from(def.homing) * Self::HOMING) | (u8::from(def.lobbed) * Self::LOBBED),
        }
    }

    fn destination(&self, agents: &Agents, terrain: &Terrain) -> Vec3 {
        let is_aloft = |profile: &Profile| profile.def.flying && self.payload.reaches_layer_of(profile);
        match agents.row(self.target) {
            Some(other) if self.flags & Self::HOMING != 0 => aim_point(agents, terrain, self.from.truncate(), other),
            // A flyer climbs ahead of rising ground, so no height that was fixed at the launch would meet it.
            Some(other) if is_aloft(agents.profile(other)) => self.to.with_z(middle(agents, other).z),
            _ => self.to,
        }
    }

    fn state(&self, agents: &Agents, terrain: &Terrain, clock: Clock) -> ProjectileState {
        let destination = self.destination(agents, terrain);
        let lob = if self.flags & Self::LOBBED != 0 { LOB_HEIGHT } else { 0.0 };
        let top = lob * length((destination - self.from).truncate());
        let after = |ticks: u32| {
            let share = ticks as f32 / max((self.landing_tick - self.launch_tick) as f32, 1.0);
            self.from + (destination - self.from) * share + Vec3::Z * (4.0 * top * share * (1.0 - share))
        };
        let flown = clock.since(self.launch_tick);
        ProjectileState {
            id: self.id,
            source: self.source,
            target: self.target,
            team: self.team,
            archetype: self.archetype,
            weapon: self.weapon.into(),
            position: after(flown),
            previous_position: after(flown.saturating_sub(1)),
            destination,
            launch_tick: self.launch_tick,
            landing_tick: self.landing_tick,
        }
    }

    /// Whether one from a snapshot is in range.
    pub fn is_valid(&self) -> bool {
        [self.from, self.to].iter().all(|point| point.abs().cmple(Vec3::splat(4.0 * HUGE)).all())
            && (0.0..=MAX_COORDINATE).contains(&self.radius)
            && self.launch_tick <= self.landing_tick
            && self.team <= Team::UNAFFILIATED
            && self.payload.is_valid()
    }
}

impl Combat {
    pub fn projectiles<'a>(
        &'a self,
        agents: &'a Agents,
        terrain: &'a Terrain,
        clock: Clock,
    ) -> impl ExactSizeIterator<Item = ProjectileState> + 'a {
        self.projectiles.flying.iter().map(move |projectile| projectile.state(agents, terrain, clock))
    }

    /// Whether the weapon holds its fire, because what is in the air will kill the agent in `other`.
    #[inline]
    pub(super) fn would_be_wasted(&self, weapon: &WeaponDef, agents: &Agents, other: usize) -> bool {
        let is_doomed = || (1..=self.incoming[other]).contains(&self.health(agents, other));
        weapon.projectile.enable && weapon.projectile.avoid_overkill && is_doomed()
    }

    /// Whether all the weapons of the agent in `row` hold their fire at the agent in `other`.
    #[inline]
    pub fn spares(&self, agents: &Agents, row: usize, other: usize) -> bool {
        let weapons = || &agents.profile(row).def.weapons;
        self.incoming[other] > 0
            && !weapons().is_empty()
            && weapons().iter().all(|weapon| self.would_be_wasted(weapon, agents, other))
    }

    pub(super) fn launch(&mut self, mut projectile: Projectile, weapon: &WeaponDef, field: Battlefield, other: usize) {
        let def = &field.agents.profile(other).def;
        if weapon.projectile.avoid_overkill && def.health > 0 {
            projectile.promised = projectile.payload.after_armor(&self.table, &def.armor);
            self.incoming[other] = self.incoming[other].saturating_add(projectile.promised);
        }
        self.projectiles.push(projectile);
    }

    pub(super) fn land_projectiles(&mut self, field: Battlefield, index: &mut Index, exec: &Executor) {
        let (mut due, agents) = (std::mem::take(&mut self.projectiles.due), field.agents);
        self.projectiles.take_due(field.clock.tick, &mut due);
        for [far, near, projectile] in staggered(&due, AHEAD) {
            far.into_iter().for_each(|far| agents.slots().prefetch(far.target.slot()));
            near.into_iter().for_each(|near| agents.prefetch_body(near.target.slot()));
            projectile.into_iter().for_each(|projectile| self.land(projectile, field, index, exec));
        }
        self.projectiles.due = due;
    }

    fn land(&mut self, projectile: &Projectile, field: Battlefield, index: &mut Index, exec: &Executor) {
        let agents = field.agents;
        let target = agents.row(projectile.target);
        if let Some(other) = target.filter(|_| projectile.promised > 0) {
            self.incoming[other] = self.incoming[other].saturating_sub(projectile.promised);
        }
        let impact = Impact {
            source: Party { id: projectile.source, team: projectile.team },
            target: projectile.target,
            origin: projectile.from.truncate(),
            point: projectile.destination(agents, field.terrain),
            is_at_any_height: false,
            payload: projectile.payload,
        };
        if impact.payload.radius > 0.0 {
            return self.splash(&impact, field, index.current(agents, exec));
        }
        let on_target = target.filter(|&other| impact.gap_within(field, other, projectile.radius).is_some());
        let victim =
            on_target.or_else(|| impact.nearest_bystander(field, index.current(agents, exec), projectile.radius));
        if let Some(row) = victim {
            self.strike(&impact, field, row);
        }
    }
}
