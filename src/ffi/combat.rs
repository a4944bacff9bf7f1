//! Health, hits and projectiles.

use bytemuck::{Pod, Zeroable};

use super::agents::read_each;
use super::call::{PhxWorld, command, guarded, with_world};
use super::input::{Definition, copy, definition};
use super::output::{Array, Out, set_definition};
use super::result::{PhxResult, Result};
use super::types::{PhxAgentId, PhxAttitudeSet, PhxBool, PhxTeam, PhxVec2, PhxVec3, attitude_set, boolean, team};
use crate::{Action, AgentId, Command, DamageTable, EffectDef, HitDef, ProjectileState, World};

/// One of the PHX_ACTION_ constants. An action stays until the next, so an animation ends by its own length.
/// Later releases may add more.
pub type PhxAction = u32;
/// Nothing yet, or a wind-up that came to nothing.
pub const PHX_ACTION_NONE: PhxAction = 0;
/// It has started a blow.
pub const PHX_ACTION_WIND_UP: PhxAction = 1;
/// It has released a blow, or launched a projectile.
pub const PHX_ACTION_RELEASE: PhxAction = 2;
/// It was hurt while it was not winding up.
pub const PHX_ACTION_HIT: PhxAction = 3;
/// It is dying.
pub const PHX_ACTION_DYING: PhxAction = 4;

/// An agent's part in a fight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxCombatState {
    /// The agent, or 0 if the id asked for is stale.
    pub id: PhxAgentId,
    /// What it has left: 0 if it is dying, or cannot be hurt.
    pub health: u32,
    /// Its full health.
    pub max_health: u32,
    /// What it last did or suffered. An agent with neither health nor weapons may show none.
    pub action: PhxAction,
    /// The tick on which that began.
    pub action_tick: u32,
    /// The index of the weapon that it last wound up or released.
    pub weapon: u32,
    /// The factor of its slow and its haste together.
    pub speed_mult: f32,
    /// Whether it is stunned.
    pub stunned: PhxBool,
    /// The damage over time that it suffers, before the damage table.
    pub damage_per_second: u32,
}

/// A projectile in flight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxProjectile {
    /// Who launched it, and may be gone by now.
    pub source: PhxAgentId,
    /// Whom it was aimed at, likewise.
    pub target: PhxAgentId,
    /// It counts the world's launches, and wraps round.
    pub id: u32,
    /// The source's team.
    pub team: PhxTeam,
    /// The source's archetype.
    pub archetype: u32,
    /// The index of the source's weapon.
    pub weapon: u32,
    /// Where it is now, in cm.
    pub position: PhxVec3,
    /// Where it was one step earlier.
    pub previous_position: PhxVec3,
    /// Where it will come down, as things stand.
    pub destination: PhxVec3,
    /// The tick of its PHX_EVENT_ATTACKED.
    pub launch_tick: u32,
    /// The tick of its hits.
    pub landing_tick: u32,
    /// Always 0.
    pub reserved: u32,
}

/// How the host's hits hurt or heal.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxHitDef {
    /// In bytes. Set by phx_hit_def_init.
    pub struct_size: u32,
    /// The amount is given back instead of taken. Default 0.
    pub heals: PhxBool,
    /// Whom events name as the attacker. An area spares it, unless it heals. Default 0: nobody.
    pub source: PhxAgentId,
    /// The row in the damage table, 0 to 63. Default 0.
    pub damage_type: u32,
    /// Neither the table nor flat armour lessens the amount. Default 0.
    pub ignores_armor: PhxBool,
    /// How many cm it throws an agent of up to 100 kg from the source, or from an area's centre. Default 0.
    pub knockback: f32,
    /// Seconds for which its effect lasts, 0 to 1e6. Default 0: no effect.
    pub effect_duration: f32,
    /// Scales the speed of whoever is hit, 0 to 10. Default 1.
    pub effect_speed_mult: f32,
    /// Whoever is hit neither walks nor attacks. Default 0.
    pub effect_stun: PhxBool,
    /// Damage over time, which flat armour does not lessen, 0 to 1e9. Default 0.
    pub effect_damage_per_second: u32,
    /// For an area: the share of the amount and the knock-back that is lost at the rim, 0 to 1. Default 0.
    pub falloff: f32,
    /// For an area: whose attitudes count if there is no source. Default PHX_TEAM_UNAFFILIATED.
    pub team: PhxTeam,
    /// For an area: only those whom the source, or else `team`, regards in these ways. Default PHX_ATTITUDE_SET_ALL.
    pub affects: PhxAttitudeSet,
    /// For an area: whether it hits agents that do not fly. Default 1.
    pub hits_ground: PhxBool,
    /// For an area: whether it hits flyers, at any height. Default 1.
    pub hits_air: PhxBool,
}

// SAFETY: it is `Pod`, and starts with its size.
unsafe impl Definition for PhxHitDef {}

impl Default for PhxHitDef {
    fn default() -> Self {
        let def = HitDef::default();
        Self {
            effect_speed_mult: def.effect.speed_mult,
            team: def.team.0.into(),
            affects: def.affects.0.into(),
            hits_ground: def.hits_ground.into(),
            hits_air: def.hits_air.into(),
            ..Self::zeroed()
        }
    }
}

impl PhxHitDef {
    fn decode(self) -> Result<HitDef> {
        let effect = EffectDef {
            duration: self.effect_duration,
            speed_mult: self.effect_speed_mult,
            stun: boolean("effect_stun", self.effect_stun)?,
            damage_per_second: self.effect_damage_per_second,
        };
        Ok(HitDef {
            source: AgentId(self.source),
            heals: boolean("heals", self.heals)?,
            damage_type: self.damage_type,
            ignores_armor: boolean("ignores_armor", self.ignores_armor)?,
            knockback: self.knockback,
            effect,
            falloff: self.falloff,
            team: team("team", self.team)?,
            affects: attitude_set("affects", self.affects)?,
            hits_ground: boolean("hits_ground", self.hits_ground)?,
            hits_air: boolean("hits_air", self.hits_air)?,
        })
    }
}

impl From<ProjectileState> for PhxProjectile {
    fn from(state: ProjectileState) -> Self {
        Self {
            source: state.source.0,
            target: state.target.0,
            id: state.id,
            team: state.team.0.into(),
            archetype: state.archetype,
            weapon: state.weapon,
            position: state.position.into(),
            previous_position: state.previous_position.into(),
            destination: state.destination.into(),
            launch_tick: state.launch_tick,
            landing_tick: state.landing_tick,
            reserved: 0,
        }
    }
}

fn read_combat(world: &World, id: AgentId) -> crate::Result<PhxCombatState> {
    let state = world.combat_state(id)?;
    let action = match state.action {
        Action::None => PHX_ACTION_NONE,
        Action::WindUp => PHX_ACTION_WIND_UP,
        Action::Release => PHX_ACTION_RELEASE,
        Action::Hit => PHX_ACTION_HIT,
        Action::Dying => PHX_ACTION_DYING,
    };
    Ok(PhxCombatState {
        id: id.0,
        health: state.health,
        max_health: state.max_health,
        action,
        action_tick: state.action_tick,
        weapon: state.weapon,
        speed_mult: state.speed_mult,
        stunned: state.is_stunned.into(),
        damage_per_second: state.damage_per_second,
    })
}

/// As phx_agents_read, for each agent's health, action and effects.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_read_combat(
    world: *mut PhxWorld,
    agents: *const PhxAgentId,
    count: usize,
    states: *mut PhxCombatState,
    stride: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe { with_world(world, |call| read_each(call.world, agents, count, states, stride, read_combat)) }
}

/// Gives the projectiles in flight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_projectiles_read(
    world: *mut PhxWorld,
    projectiles: *mut PhxProjectile,
    stride: usize,
    capacity: usize,
    count: *mut usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        with_world(world, |call| {
            let projectiles = Array::strided("projectiles", projectiles, stride, capacity)?;
            projectiles
                .deliver(call.world.projectiles().into_iter().map(PhxProjectile::from), Out::new("count", count)?)
        })
    }
}

/// Fills `def` with the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_hit_def_init(def: *mut PhxHitDef, size: usize) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    guarded(|| unsafe { set_definition(def, size, PhxHitDef::default()) })
}

/// Hurts or heals agents at once, by one amount for all or one each, of up to 1e9 before armour. With an amount of 0
/// there is only the knock-back and the effect. The dying are skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_agents_hit(
    world: *mut PhxWorld,
    def: *const PhxHitDef,
    agents: *const PhxAgentId,
    count: usize,
    amounts: *const u32,
    amount_count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || {
            let def = definition("def", def)?.decode()?;
            let amounts = copy("amounts", amounts, amount_count)?;
            Ok(Command::Hit { agents: copy("agents", agents, count)?, amounts, def })
        })
    }
}

/// As phx_agents_hit, for the agents whose edges lie in a circle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_area_hit(
    world: *mut PhxWorld,
    def: *const PhxHitDef,
    center: PhxVec2,
    radius: f32,
    amount: u32,
) -> PhxResult {
    let center = center.into();
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || Ok(Command::HitArea { center, radius, amount, def: definition("def", def)?.decode()? }))
    }
}

/// Says how much of each damage type gets through to each armour class, 0 to 100,000 percent. `percent` has `count`
/// entries: a row for each type, of one entry for each class, and up to 64 of both. From then on, any other type or
/// class is refused, as is a table that lacks one in use. With no entries, all damage gets through.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn phx_world_set_damage_table(
    world: *mut PhxWorld,
    class_count: u32,
    percent: *const u32,
    count: usize,
) -> PhxResult {
    // SAFETY: the caller keeps the contract.
    unsafe {
        command(world, || Ok(Command::SetDamageTable(DamageTable::new(class_count, copy("percent", percent, count)?)?)))
    }
}
