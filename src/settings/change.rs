//! Changes to the settings of living agents.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::types::Group;
use super::*;
use crate::base::error::Result;
use crate::teams::Team;

macro_rules! agent_change {
    (() $($name:ident: $type:ty $(= $default:expr)?;)*) => {
        /// The settings to replace in living agents. Those left at `None` stay as each agent has them.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        #[non_exhaustive]
        pub struct AgentChange {$(
            #[doc = concat!("Replaces [`AgentDef::", stringify!($name), "`].")]
            pub $name: Option<$type>,
        )*}

        impl AgentChange {
            /// `def` with this change made.
            pub fn applied_to(&self, def: &AgentDef) -> AgentDef {
                AgentDef { $($name: self.$name.as_ref().unwrap_or(&def.$name).clone(),)* }
            }

            /// Adds the setting with this key in [`AgentDef::SETTINGS`]. A group is only ever replaced as a whole, so
            /// the members that `value` leaves out are taken from `base`. The range is checked when the change applies.
            pub fn set(&mut self, key: &str, value: &SettingValue, base: &AgentDef) -> Result<()> {
                let mut def = self.applied_to(base);
                def.assign_member(key, value)?;
                let mut settings = AgentDef::SETTINGS.iter();
                $(if settings.next().is_some_and(|setting| setting.key == key) {
                    self.$name = Some(def.$name);
                })*
                Ok(())
            }
        }
    };
}

agent_def_fields!(agent_change, ());
