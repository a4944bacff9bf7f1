//! The declarations and values of settings, for the page. Values are written as a scene has them.

use phalanx::{AgentDef, Attitude, Sense, Setting, SettingKind, SettingValue, Team, Vec2};
use serde_json::{Value, json};

pub fn declarations(settings: &[Setting]) -> Vec<Value> {
    settings.iter().map(declaration).collect()
}

fn declaration(setting: &Setting) -> Value {
    let (kind, members) = match setting.kind {
        SettingKind::Flag => ("flag", &[][..]),
        SettingKind::Group(members) => ("group", members),
        SettingKind::List(members) => ("list", members),
        SettingKind::Polygon => ("polygon", &[][..]),
        SettingKind::Whole(_) | SettingKind::Number => ("number", &[][..]),
        _ => ("text", &[][..]),
    };
    let held = if let SettingKind::Whole(most) = setting.kind { Some([0.0, most as f64]) } else { None };
    json!({
        "key": setting.key, "doc": setting.doc, "kind": kind, "unit": setting.unit, "range": setting.range.or(held),
        "default": written(&setting.default_value()), "members": declarations(members),
    })
}

pub fn values(def: &AgentDef) -> Value {
    AgentDef::SETTINGS.iter().filter_map(|setting| Some((setting.key, written(&def.get(setting.key)?)))).collect()
}

/// Groups are objects and lists are arrays. All else is text.
fn written(value: &SettingValue) -> Value {
    let pair = |at: &Vec2| format!("[{}, {}]", at.x, at.y);
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    Value::String(match value {
        SettingValue::Group(members) => return members.iter().map(|(key, value)| (*key, written(value))).collect(),
        SettingValue::List(groups) => return groups.iter().map(written).collect(),
        SettingValue::Flag(flag) => flag.to_string(),
        SettingValue::Whole(number) => number.to_string(),
        SettingValue::Number(number) => number.to_string(),
        SettingValue::Interval(ends) => pair(&Vec2::from(*ends)),
        SettingValue::Vector(vector) => pair(vector),
        SettingValue::Polygon(corners) => list(corners.iter().map(pair).collect()),
        SettingValue::Team(Team::UNAFFILIATED) => "\"unaffiliated\"".into(),
        SettingValue::Team(team) => team.0.to_string(),
        SettingValue::Attitudes(set) => {
            let held =
                [Attitude::Friendly, Attitude::Neutral, Attitude::Hostile].into_iter().filter(|&it| set.contains(it));
            list(held.map(|attitude| format!("\"{attitude:?}\"").to_lowercase()).collect())
        }
        SettingValue::Senses(set) => {
            list((0..32).map(Sense).filter(|&it| set.contains(it)).filter_map(sense).collect())
        }
        other => format!("{other:?}"),
    })
}

/// The ids between the built-in senses and the host's own are not in use.
fn sense(sense: Sense) -> Option<String> {
    match sense.name() {
        "custom" => (sense.0 >= 8).then(|| sense.0.to_string()),
        name => Some(format!("{name:?}")),
    }
}
