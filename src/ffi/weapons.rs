//! The weapons among an agent's settings.

use bytemuck::{Pod, Zeroable};

use super::types::PhxBool;

/// The most weapons of one agent.
pub const PHX_MAX_WEAPONS: usize = 8;

// cbindgen can only print literals.
const _: () = assert!(PHX_MAX_WEAPONS == crate::base::limits::MAX_WEAPONS);

/// One weapon. Its size never changes: later releases take their fields out of `reserved`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxWeapon {
    /// The health that a hit takes, before armour, 0 to 1e9. Default 10.
    pub damage: u32,
    /// Its row in the damage table, 0 to 63. Default 0.
    pub damage_type: u32,
    /// A blow starts within this gap to the target, in cm, 0 to 2,000,000, but at least 10. Default 50.
    pub range: f32,
    /// No blow starts within this gap, in cm, 0 to the range. Default 0.
    pub min_range: f32,
    /// A blow that has started is still released at a gap this many cm wider, 0 to 2,000,000. Default 100.
    pub range_margin: f32,
    /// Seconds from the start of a blow to its release, 0 to 1e6. Default 0.3.
    pub windup: f32,
    /// Seconds from one start to the next, 0 to 1e6. Less than the wind-up means the wind-up. Default 1.
    pub period: f32,
    /// The firing arc, in degrees to each side of the facing, 0 to 180. Default 60.
    pub half_angle: f32,
    /// Whether it hits agents that do not fly. Default 1.
    pub hits_ground: PhxBool,
    /// Whether it hits flyers. Without a projectile, its range must also span the height between them. Default 1.
    pub hits_air: PhxBool,
    /// How many cm a hit throws an agent of up to 100 kg, 0 to 2,000,000. Heavier ones go less far. Default 0.
    pub knockback: f32,
    /// Without a projectile, a blow lands as it is released. Default 0.
    pub projectile_enable: PhxBool,
    /// Its speed over the ground in cm/s, 1 to 1e7. Default 2,000.
    pub projectile_speed: f32,
    /// It flies in an arc over walls, and needs no line of fire. Default 0.
    pub projectile_lobbed: PhxBool,
    /// It follows its target, and cannot miss. Default 0.
    pub projectile_homing: PhxBool,
    /// It is aimed at where a moving target will be. Default 1.
    pub projectile_lead: PhxBool,
    /// Unless it homes, it comes down within this many cm of where it was aimed, 0 to 2,000,000. Default 0.
    pub projectile_scatter: f32,
    /// It hits an agent whose edge is within this many cm of where it comes down, 0 to 2,000,000. Default 30.
    pub projectile_radius: f32,
    /// None is launched at a target that such projectiles, already in flight, will kill. Default 0.
    pub projectile_avoid_overkill: PhxBool,
    /// It hits the agents whose edges are within this many cm of the impact, 0 to 2,000,000. Default 0: no splash.
    pub splash_radius: f32,
    /// The share of the damage and the knock-back that is lost at the rim, 0 to 1. Default 0.
    pub splash_falloff: f32,
    /// Whether it also hits those who are not hostile, as does a projectile that misses. Default 0.
    pub splash_friendly_fire: PhxBool,
    /// Seconds for which its effect lasts, 0 to 1e6. Default 0: no effect.
    pub effect_duration: f32,
    /// Scales the speed of whoever is hit, 0 to 10. Default 1.
    pub effect_speed_mult: f32,
    /// Whoever is hit neither walks nor attacks. Default 0.
    pub effect_stun: PhxBool,
    /// Damage over time, which flat armour does not lessen, 0 to 1e9. Default 0.
    pub effect_damage_per_second: u32,
    /// Must be 0, the default.
    pub reserved: [u32; 32],
}

/// The weapons of an agent. phx_agent_def_init gives all the items their defaults, so set `count` and what differs.
/// It never grows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PhxWeapons {
    /// How many of the items it has, 0 to PHX_MAX_WEAPONS. Default 0.
    pub count: u32,
    /// The rest are not looked at.
    pub items: [PhxWeapon; PHX_MAX_WEAPONS],
}
