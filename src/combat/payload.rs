//! What a hit carries. A projectile takes it along, since its shooter may be gone when it lands.

use bytemuck::{CheckedBitPattern, NoUninit};
use serde::{Deserialize, Serialize};

use super::DamageTable;
use super::effects::Effect;
use crate::agents::Profile;
use crate::base::clock::Clock;
use crate::base::limits::{MAX_COORDINATE, MAX_DAMAGE_TYPES, MAX_HEALTH};
use crate::settings::{ArmorDef, WeaponDef};
use crate::teams::{Attitude, AttitudeSet};

/// What an amount does to health.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit, CheckedBitPattern, Serialize, Deserialize)]
#[repr(u8)]
pub enum Harm {
    /// The damage table and flat armour lessen it.
    Armored,
    /// Only the table does.
    OverTime,
    /// Nothing does.
    Piercing,
    Healing,
}

#[derive(Clone, Copy, Debug, NoUninit, Serialize, Deserialize)]
#[repr(C)]
pub struct Payload {
    pub amount: u32,
    pub knockback: f32,
    /// Of the splash.
    pub radius: f32,
    pub falloff: f32,
    pub effect: Effect,
    pub harm: Harm,
    pub damage_type: u8,
    /// The bits of an [`AttitudeSet`]: whom it hits besides its target.
    pub affects: u8,
    /// [`Self::GROUND`] and [`Self::AIR`].
    pub layers: u8,
}

impl Payload {
    const GROUND: u8 = 1;
    const AIR: u8 = 2;

    pub fn layers(hits_ground: bool, hits_air: bool) -> u8 {
        (u8::from(hits_ground) * Self::GROUND) | (u8::from(hits_air) * Self::AIR)
    }

    pub fn plain(amount: u32, damage_type: u8, harm: Harm) -> Self {
        Self {
            amount,
            knockback: 0.0,
            radius: 0.0,
            falloff: 0.0,
            effect: Effect::NONE,
            harm,
            damage_type,
            affects: AttitudeSet::ALL.0,
            layers: Self::GROUND | Self::AIR,
        }
    }

    #[inline]
    pub fn of_weapon(weapon: &WeaponDef, clock: Clock) -> Self {
        let affects =
            if weapon.splash.friendly_fire { AttitudeSet::ALL } else { AttitudeSet::of(&[Attitude::Hostile]) };
        Self {
            amount: weapon.damage,
            knockback: weapon.knockback,
            radius: weapon.splash.radius,
            falloff: weapon.splash.falloff,
            effect: Effect::new(&weapon.effect, clock),
            harm: Harm::Armored,
            damage_type: weapon.damage_type as u8,
            affects: affects.0,
            layers: Self::layers(weapon.hits_ground, weapon.hits_air),
        }
    }

    #[inline]
    pub fn reaches_layer_of(&self, profile: &Profile) -> bool {
        self.layers & if profile.def.flying { Self::AIR } else { Self::GROUND } != 0
    }

    /// What is left of it `gap` from the centre of its splash.
    pub fn faded(&self, gap: f32) -> Self {
        if self.falloff == 0.0 || gap <= 0.0 {
            return *self;
        }
        let share = 1.0 - self.falloff * gap / self.radius;
        let amount = (f64::from(self.amount) * f64::from(share) + 0.5) as u32;
        Self { amount, knockback: self.knockback * share, ..*self }
    }

    #[inline]
    pub fn after_armor(&self, table: &DamageTable, armor: &ArmorDef) -> u32 {
        match self.harm {
            Harm::Armored => table.scale(self.amount, self.damage_type, armor.class).saturating_sub(armor.flat),
            Harm::OverTime => table.scale(self.amount, self.damage_type, armor.class),
            Harm::Piercing | Harm::Healing => self.amount,
        }
    }

    /// Whether one from a snapshot is in range.
    pub fn is_valid(&self) -> bool {
        self.amount <= MAX_HEALTH
            && u32::from(self.damage_type) < MAX_DAMAGE_TYPES
            && [self.knockback, self.radius].iter().all(|length| (0.0..=MAX_COORDINATE).contains(length))
            && (0.0..=1.0).contains(&self.falloff)
            && self.effect.is_valid()
    }
}
