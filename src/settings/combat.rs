//! The settings of armour and weapons.

use super::LONGEST_TIME;
use super::declare::settings;
use super::types::Group;
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_COORDINATE, MAX_DAMAGE_TYPES, MAX_HEALTH};

settings! {
    /// What lessens the hits on an agent.
    #[derive(Copy)]
    pub struct ArmorDef {
        /// Taken off each hit, after the damage table.
        flat: u32 = 0, range 0..=MAX_HEALTH;
        /// Its column in the damage table.
        class: u32 = 0, range 0..=MAX_DAMAGE_TYPES - 1;
    }
}

settings! {
    /// One weapon of an agent.
    #[derive(Copy)]
    pub struct WeaponDef {
        /// The health that a hit takes, before armour.
        damage: u32 = 10, range 0..=MAX_HEALTH;
        /// Its row in the damage table.
        damage_type: u32 = 0, range 0..=MAX_DAMAGE_TYPES - 1;
        /// A blow starts within this gap to the target. Less than 10 means 10.
        range: f32 = 50.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// No blow starts within this gap.
        min_range: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// A blow that has started is still released at a gap this much wider than the range.
        range_margin: f32 = 100.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// From the start of a blow to its release.
        windup: f32 = 0.3, unit "s", range 0.0..=LONGEST_TIME;
        /// From one start to the next. Less than the wind-up means the wind-up.
        period: f32 = 1.0, unit "s", range 0.0..=LONGEST_TIME;
        /// The firing arc, to each side of the facing.
        half_angle: f32 = 60.0, unit "degrees", range 0.0..=180.0;
        /// Whether it hits agents that do not fly.
        hits_ground: bool = true;
        /// Whether it hits flyers. Without a projectile, its range must also span the height between them.
        hits_air: bool = true;
        /// How far a hit throws an agent of up to 100 kg. Heavier ones go less far.
        knockback: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// What it launches.
        projectile: ProjectileDef;
        /// Whom else it hits.
        splash: SplashDef;
        /// What a hit leaves behind.
        effect: EffectDef;
    }
}

settings! {
    /// What a weapon launches.
    #[derive(Copy)]
    pub struct ProjectileDef {
        /// Without a projectile, a blow lands as it is released.
        enable: bool = false;
        /// Its speed over the ground.
        speed: f32 = 2000.0, unit "cm/s", range 1.0..=1e7;
        /// It flies in an arc over walls, and needs no line of fire.
        lobbed: bool = false;
        /// It follows its target, and cannot miss.
        homing: bool = false;
        /// It is aimed at where a moving target will be.
        lead: bool = true;
        /// It comes down at random within this distance of where it was aimed, unless it homes.
        scatter: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// It hits an agent whose edge is this near to where it comes down.
        radius: f32 = 30.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// None is launched at a target that such projectiles, already in flight, will kill.
        avoid_overkill: bool = false;
    }
}

settings! {
    /// The area that a weapon hits round the point of impact.
    #[derive(Copy)]
    pub struct SplashDef {
        /// It hits the agents whose edges are this near. 0 is no splash.
        radius: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// The share of the damage and the knock-back that is lost at the rim.
        falloff: f32 = 0.0, range 0.0..=1.0;
        /// Whether it also hits those who are not hostile, as does a projectile that misses.
        friendly_fire: bool = false;
    }
}

settings! {
    /// A timed effect on whoever is hit.
    #[derive(Copy)]
    pub struct EffectDef {
        /// How long it lasts. 0 is no effect.
        duration: f32 = 0.0, unit "s", range 0.0..=LONGEST_TIME;
        /// Scales the speed: a slow below 1, and a haste above.
        speed_mult: f32 = 1.0, range 0.0..=10.0;
        /// The agent neither walks nor attacks.
        stun: bool = false;
        /// The damage in each second, of the hit's type. Flat armour does not lessen it.
        damage_per_second: u32 = 0, range 0..=MAX_HEALTH;
    }
}

impl WeaponDef {
    /// The range that counts. Avoidance keeps a walker a little short of contact, so that is never zero.
    #[inline]
    pub(crate) fn reach(&self) -> f32 {
        crate::base::math::max(self.range, 10.0)
    }
}

impl EffectDef {
    /// Refuses settings that are out of range.
    pub fn validate(&self) -> Result<()> {
        self.check_as("effect")
    }
}

pub(super) fn have_usable_ranges(name: &str, weapons: &[WeaponDef]) -> Result<()> {
    let Some(index) = weapons.iter().position(|weapon| weapon.min_range > weapon.range) else { return Ok(()) };
    let WeaponDef { min_range, range, .. } = weapons[index];
    Err(Error::invalid(format!("{name}[{index}].min_range is {min_range}, but must be at most its range of {range}")))
}
