//! The macro that declares settings.

/// Declares a struct of settings: the agent's own, or a group within them.
///
/// ```text
/// /// What it means.
/// name: Type = default, key "name", unit "cm", range 0.0..=MAX, check function;
/// ```
///
/// Everything after the type is optional, but keeps this order.
///
/// | Part | Meaning |
/// | --- | --- |
/// | `Type` | Any [`SettingType`](super::types::SettingType), among them another struct declared here or a `Vec` of one |
/// | `= default` | Also what an older file gives. A group has none, since its members have their own |
/// | `key` | Its name in scenes and messages, if that is not the field's |
/// | `range` | Bounds a number, each part of a pair, or the length of a list |
/// | `check` | A `fn(name, &value) -> Result<()>`, for what a range cannot say |
///
/// The fields are stored in this order, so a new one goes last.
///
/// Besides the struct, its `Default`, its table `SETTINGS` and its validation, this makes a macro that is named after
/// it: `sight_def_fields!(callback, arguments)` expands to `callback! { arguments name: Type = default; ... }`. The C
/// API builds its conversions from that.
macro_rules! settings {
    (
        $(#[$attribute:meta])*
        pub struct $def:ident {$(
            $(#[doc = $doc:literal])+
            $name:ident: $type:ty $(= $default:expr)?
                $(, key $key:literal)? $(, unit $unit:literal)? $(, range $range:expr)? $(, check $check:path)?;
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct $def {$(
            $(#[doc = $doc])+
            #[doc = ""]
            $(#[doc = concat!("In ", $unit, ".")])?
            $(#[doc = concat!("Range `", stringify!($range), "`.")])?
            $(#[doc = concat!("Default `", stringify!($default), "`.")])?
            pub $name: $type,
        )*}

        // The block keeps these imports to itself.
        const _: () = {
            use $crate::base::error::Result;
            use $crate::settings::declare::{bounds, first_of};
            use $crate::settings::table::{Setting, SettingKind, SettingValue};
            use $crate::settings::types::{Group, SettingType, assign_members};

            impl Default for $def {
                fn default() -> Self {
                    Self { $($name: first_of!($($default,)? <$type>::default()),)* }
                }
            }

            impl $def {
                /// The name, unit, range and default of each field, for tools.
                pub const SETTINGS: &'static [Setting] = &[$(Setting {
                    key: first_of!($($key,)? stringify!($name)),
                    doc: concat!($($doc),+).trim_ascii(),
                    kind: <$type as SettingType>::KIND,
                    unit: first_of!($($unit,)? ""),
                    range: first_of!($(Some(bounds!($range)),)? None),
                    default: || Self::default().$name.to_value(),
                    check: |setting, value| {
                        let mut def = Self::default();
                        def.assign_member(setting.key, value)?;
                        def.check_members()
                    },
                },)*];

                /// The setting with this key in [`Self::SETTINGS`], if there is one.
                pub fn get(&self, key: &str) -> Option<SettingValue> {
                    $(if key == first_of!($($key,)? stringify!($name)) {
                        return Some(self.$name.to_value());
                    })*
                    None
                }
            }

            impl Group for $def {
                const MEMBERS: &'static [Setting] = Self::SETTINGS;

                fn assign_member(&mut self, key: &str, value: &SettingValue) -> Result<()> {
                    $(if key == first_of!($($key,)? stringify!($name)) {
                        return self.$name.assign(key, value);
                    })*
                    Err(Setting::unknown(key))
                }

                fn check_members(&self) -> Result<()> {
                    $(
                        let key = first_of!($($key,)? stringify!($name));
                        self.$name.check(key, first_of!($(Some(bounds!($range)),)? None))?;
                        $($check(key, &self.$name)?;)?
                    )*
                    Ok(())
                }
            }

            impl SettingType for $def {
                const KIND: SettingKind = SettingKind::Group(Self::SETTINGS);

                fn to_value(&self) -> SettingValue {
                    let members = Self::SETTINGS.iter().filter_map(|member| Some((member.key, self.get(member.key)?)));
                    SettingValue::Group(members.collect())
                }

                fn assign(&mut self, name: &str, value: &SettingValue) -> Result<()> {
                    assign_members(self, name, value)
                }

                fn check(&self, name: &str, _: Option<[f64; 2]>) -> Result<()> {
                    self.check_as(name)
                }
            }
        };

        pastey::paste! {
            macro_rules! [<$def:snake _fields>] {
                ($callback:ident, $arguments:tt) => {
                    $callback! { $arguments $($name: $type $(= $default)?;)* }
                };
            }
            pub(crate) use [<$def:snake _fields>];
        }
    };
}
pub(super) use settings;

/// Lets an optional part of a declaration stand before what takes its place.
macro_rules! first_of {
    ($first:expr $(, $otherwise:expr)?) => {
        $first
    };
}
pub(super) use first_of;

/// The ends of a range of any numbers, as `f64`.
macro_rules! bounds {
    ($range:expr) => {
        [*$range.start() as f64, *$range.end() as f64]
    };
}
pub(super) use bounds;
