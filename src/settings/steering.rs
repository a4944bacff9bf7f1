//! The settings of vehicles and of charges.

use super::declare::settings;
use crate::base::limits::{MAX_COORDINATE, MAX_DAMAGE_TYPES, MAX_HEALTH};

settings! {
    /// How a vehicle steers.
    #[derive(Copy)]
    pub struct SteeringDef {
        /// Above 0 it is a vehicle, which moves only along its facing and turns no tighter.
        turn_radius: f32 = 0.0, unit "cm", range 0.0..=MAX_COORDINATE;
        /// The part of its speed at which a vehicle reverses. With 0 it never does.
        reverse: f32 = 0.5, range 0.0..=1.0;
        /// Whether a vehicle may turn on the spot, at its turn rate.
        pivot: bool = false;
    }
}

settings! {
    /// How an agent charges.
    #[derive(Copy)]
    pub struct ChargeDef {
        /// At speed it does not swerve from enemies, and throws lighter ones aside.
        enable: bool = false;
        /// The part of its speed from which it charges.
        threshold: f32 = 0.5, range 0.05..=1.0;
        /// How fast it gains speed beyond that.
        acceleration: f32 = 300.0, unit "cm/s²", range 1.0..=1e9;
        /// Scales the speed at which it throws those it hits.
        knockback: f32 = 1.0, range 0.0..=10.0;
        /// The health that an impact at its full speed takes, before armour. A slower one takes less.
        damage: u32 = 0, range 0..=MAX_HEALTH;
        /// The row of that in the damage table.
        damage_type: u32 = 0, range 0..=MAX_DAMAGE_TYPES - 1;
    }
}
