//! Converts between `PhxAgentDef` and the declared settings.
//!
//! Nothing here lists the settings. They are matched by name: `speed` has the field `speed` and the bit
//! `PHX_FIELD_SPEED`, and `sight.radius` has the field `sight_radius` and its group's bit, `PHX_FIELD_SIGHT`. A setting
//! whose field or bit is missing does not compile.

use bytemuck::Zeroable;
use pastey::paste;

use super::agent_def::*;
use super::result::{Fault, PHX_ERROR_LIMIT, Result};
use super::types::{PhxVec2, attitude_set, boolean, byte, check_bits, team};
use super::weapons::{PhxWeapon, PhxWeapons};
use crate::settings::*;
use crate::{AttitudeSet, Team, Vec2};

/// The type of a setting whose C field has the type `C`.
pub(super) trait FromC<C>: Sized {
    /// Refuses only what the Rust type cannot hold. `name` is the C field's.
    fn from_c(name: &str, field: C) -> Result<Self>;
    fn to_c(&self) -> C;
}

macro_rules! conversions {
    ($($type:ty as $c:ty: $from_c:expr, $to_c:expr;)*) => {$(
        impl FromC<$c> for $type {
            fn from_c(name: &str, field: $c) -> Result<Self> {
                let convert: fn(&str, $c) -> Result<Self> = $from_c;
                convert(name, field)
            }

            fn to_c(&self) -> $c {
                let convert: fn(&Self) -> $c = $to_c;
                convert(self)
            }
        }
    )*};
}

conversions! {
    f32 as f32: |_, field| Ok(field), |&value| value;
    u8 as u32: byte, |&value| value.into();
    u16 as u16: |_, field| Ok(field), |&value| value;
    u32 as u32: |_, field| Ok(field), |&value| value;
    u64 as u64: |_, field| Ok(field), |&value| value;
    bool as u32: boolean, |&value| value.into();
    Vec2 as PhxVec2: |_, field| Ok(field.into()), |&value| value.into();
    Team as u32: team, |team| team.0.into();
    AttitudeSet as u32: attitude_set, |set| set.0.into();
    SenseSet as u32: |_, bits| Ok(SenseSet(bits)), |set| set.0;
}

/// The bit of a setting in a mask. Two groups have shorter names in C.
macro_rules! bit {
    (return_to_goal) => {
        PHX_FIELD_RETURN
    };
    (custom_senses) => {
        PHX_FIELD_CUSTOM
    };
    ($name:ident) => {
        paste!([<PHX_FIELD_ $name:upper>])
    };
}

/// `read!(c, [sight_] radius: f32 = default)` is the value of a setting in the C struct `c`. A group has no default.
macro_rules! read {
    ($c:expr, [] return_to_goal: $group:ty) => {
        return_def_fields!(read_members, ($c, [return_], $group))
    };
    ($c:expr, [] custom_senses: $group:ty) => {
        custom_sense_def_fields!(read_members, ($c, [custom_], $group))
    };
    ($c:expr, [return_] init_delay: $type:ty = $default:expr) => {
        [$c.return_init_delay_min, $c.return_init_delay_max]
    };
    ($c:expr, [$($prefix:ident)?] $name:ident: $group:ty) => {
        paste!([<$group:snake _fields>]!(read_members, ($c, [[<$($prefix)? $name _>]], $group)))
    };
    ($c:expr, [$($prefix:ident)?] $name:ident: $type:ty = $default:expr) => {
        paste!(FromC::from_c(stringify!([<$($prefix)? $name>]), $c.[<$($prefix)? $name>])?)
    };
}

macro_rules! read_members {
    (($c:expr, $prefix:tt, $group:ty) $($name:ident: $type:ty $(= $default:expr)?;)*) => {{
        type Group = $group;
        Group { $($name: read!($c, $prefix $name: $type $(= $default)?),)* }
    }};
}

/// The reverse of `read!`: it puts `value` into `c`.
macro_rules! store {
    ($c:expr, $value:expr, [] return_to_goal: $group:ty) => {
        return_def_fields!(store_members, ($c, $value, [return_]))
    };
    ($c:expr, $value:expr, [] custom_senses: $group:ty) => {
        custom_sense_def_fields!(store_members, ($c, $value, [custom_]))
    };
    ($c:expr, $value:expr, [return_] init_delay: $type:ty = $default:expr) => {
        [$c.return_init_delay_min, $c.return_init_delay_max] = $value
    };
    ($c:expr, $value:expr, [$($prefix:ident)?] $name:ident: $group:ty) => {
        paste!([<$group:snake _fields>]!(store_members, ($c, $value, [[<$($prefix)? $name _>]])))
    };
    ($c:expr, $value:expr, [$($prefix:ident)?] $name:ident: $type:ty = $default:expr) => {
        paste!($c.[<$($prefix)? $name>] = $value.to_c())
    };
}

macro_rules! store_members {
    (($c:expr, $group:expr, $prefix:tt) $($name:ident: $type:ty $(= $default:expr)?;)*) => {{
        $(store!($c, $group.$name, $prefix $name: $type $(= $default)?);)*
    }};
}

impl FromC<PhxWeapon> for WeaponDef {
    fn from_c(_: &str, c: PhxWeapon) -> Result<Self> {
        if c.reserved.iter().any(|&word| word != 0) {
            return Err(Fault::invalid("reserved is not all zeros, but must be"));
        }
        Ok(weapon_def_fields!(read_members, (c, [], WeaponDef)))
    }

    fn to_c(&self) -> PhxWeapon {
        let (mut c, weapon) = (PhxWeapon::zeroed(), self);
        weapon_def_fields!(store_members, (c, weapon, []));
        c
    }
}

impl FromC<PhxWeapons> for Vec<WeaponDef> {
    fn from_c(name: &str, PhxWeapons { count, items }: PhxWeapons) -> Result<Self> {
        let too_many =
            || Fault::new(PHX_ERROR_LIMIT, format!("{name}.count is {count}, but the limit is {}", items.len()));
        let read = |(index, &item)| {
            let blame = |fault: Fault| Fault::invalid(format!("{name}[{index}].{}", fault.message));
            WeaponDef::from_c(name, item).map_err(blame)
        };
        items.get(..count as usize).ok_or_else(too_many)?.iter().enumerate().map(read).collect()
    }

    fn to_c(&self) -> PhxWeapons {
        let items = std::array::from_fn(|index| self.get(index).copied().unwrap_or_default().to_c());
        PhxWeapons { count: self.len() as u32, items }
    }
}

macro_rules! masks {
    (() $($name:ident: $type:ty $(= $default:expr)?;)*) => {
        pub(super) const ALL_FIELDS: PhxAgentFields = $(bit!($name))|*;
        const _: () = assert!(ALL_FIELDS.count_ones() as usize == AgentDef::SETTINGS.len(), "two settings share a bit");

        impl PhxAgentDef {
            /// The settings in `fields`. The others are not looked at.
            pub(super) fn pick(&self, fields: PhxAgentFields) -> Result<AgentChange> {
                check_bits("fields", fields, ALL_FIELDS, "PHX_FIELD_")?;
                if self.reserved != 0 {
                    return Err(Fault::invalid(format!("reserved is {}, but must be 0", self.reserved)));
                }
                let mut change = AgentChange::default();
                $(if fields & bit!($name) != 0 {
                    change.$name = Some(read!(self, [] $name: $type $(= $default)?));
                })*
                Ok(change)
            }
        }
    };
}

agent_def_fields!(masks, ());

impl PhxAgentDef {
    pub(super) fn decode(&self) -> Result<AgentDef> {
        Ok(self.pick(ALL_FIELDS)?.applied_to(&AgentDef::default()))
    }
}

impl From<AgentDef> for PhxAgentDef {
    fn from(def: AgentDef) -> Self {
        let mut c = Self::zeroed();
        agent_def_fields!(store_members, (c, def, []));
        c
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::tests::unusual_def;

    #[test]
    fn every_setting_passes_through_c() {
        let def = unusual_def();
        assert_eq!(PhxAgentDef::from(def.clone()).decode().ok(), Some(def));
    }

    #[test]
    fn each_bit_picks_one_setting() {
        let (defaults, c) = (AgentDef::default(), PhxAgentDef::from(unusual_def()));
        for bit in crate::base::math::set_bits(ALL_FIELDS) {
            let changed = c.pick(1 << bit).ok().unwrap().applied_to(&defaults);
            let differ = AgentDef::SETTINGS.iter().filter(|it| changed.get(it.key) != defaults.get(it.key));
            assert_eq!(differ.count(), 1, "bit {bit}");
        }
    }
}
