//! The agent settings of a group, or of a `change` command. The library's table of them says what to read.

use phalanx::{AgentChange, AgentDef, Setting, SettingKind, SettingValue};

use super::document::{Table, Value};
use crate::failure::Result;

type Members = Vec<(&'static str, SettingValue)>;

/// The settings that a table names. The rest stay as they are.
#[derive(Clone, Default)]
pub struct Settings {
    /// All but `groups`.
    pub change: AgentChange,
    /// The inline tables, such as `sight`, which the library replaces only as a whole.
    pub groups: Members,
}

impl Settings {
    pub fn read(table: &mut Table<'_>) -> Result<Self> {
        let (mut settings, defaults) = (Self::default(), AgentDef::default());
        for (key, value) in read_members(table, AgentDef::SETTINGS)? {
            match value {
                SettingValue::Group(_) => settings.groups.push((key, value)),
                _ => settings.change.set(key, &value, &defaults)?,
            }
        }
        if let Some(collides) = table.get::<bool>("collides")? {
            table.one_of(&["collides", "layers"])?;
            table.one_of(&["collides", "mask"])?;
            settings.change.layers = Some(if collides { defaults.layers } else { 0 });
            settings.change.mask = Some(if collides { defaults.mask } else { 0 });
        }
        settings.over_defaults()?.validate().map_err(|error| table.blame(error))?;
        Ok(settings)
    }

    /// The change for an agent that has `def`, whose members stay where an inline table leaves them out.
    pub fn change_of(&self, def: &AgentDef) -> Result<AgentChange> {
        let mut change = self.change.clone();
        self.groups.iter().try_for_each(|(key, members)| change.set(key, members, def))?;
        Ok(change)
    }

    pub fn over_defaults(&self) -> Result<AgentDef> {
        let defaults = AgentDef::default();
        Ok(self.change_of(&defaults)?.applied_to(&defaults))
    }
}

/// Those of `settings` that the table names.
fn read_members(table: &mut Table<'_>, settings: &'static [Setting]) -> Result<Members> {
    let named = settings.iter().filter_map(|setting| Some((setting, table.value(setting.key)?)));
    named.map(|(setting, value)| Ok((setting.key, read_value(setting, value)?))).collect()
}

fn read_value(setting: &Setting, value: Value<'_>) -> Result<SettingValue> {
    Ok(match setting.kind {
        SettingKind::Flag => SettingValue::Flag(value.to()?),
        SettingKind::Whole(most) => SettingValue::Whole(value.within(0, most)?),
        SettingKind::Number => SettingValue::Number(value.to()?),
        SettingKind::Interval => SettingValue::Interval(value.to()?),
        SettingKind::Vector => SettingValue::Vector(value.to()?),
        SettingKind::Team => SettingValue::Team(value.to()?),
        SettingKind::Attitudes => SettingValue::Attitudes(value.to()?),
        SettingKind::Senses => SettingValue::Senses(value.to()?),
        SettingKind::Polygon => SettingValue::Polygon(value.to()?),
        SettingKind::Group(members) => {
            let (group, table) = read_group(setting, members, value)?;
            // Checked here, so that a message gets the line of the member.
            setting.validate(&group).map_err(|error| table.blame(error))?;
            group
        }
        SettingKind::List(members) => {
            let groups = value.items()?.map(|item| Ok(read_group(setting, members, item)?.0));
            let list = SettingValue::List(groups.collect::<Result<_>>()?);
            setting.validate(&list).map_err(|error| value.error(error))?;
            list
        }
        _ => return Err(value.error(format!("{} cannot be set in a scene", setting.key))),
    })
}

fn read_group<'a>(group: &Setting, members: &'static [Setting], value: Value<'a>) -> Result<(SettingValue, Table<'a>)> {
    let mut table = value.table(format!("`{}`", group.key))?;
    let mut named = read_members(&mut table, members)?;
    table.finish()?;
    // A table turns its feature on, unless a later `enable` in it says otherwise. Only `return` must be told.
    if group.key != "return" && members.iter().any(|member| member.key == "enable") {
        named.insert(0, ("enable", SettingValue::Flag(true)));
    }
    Ok((SettingValue::Group(named), table))
}
