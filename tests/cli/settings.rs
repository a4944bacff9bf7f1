//! Every declared setting is in the scene reader, the manual and the plugin. One that C lacks does not compile.

use std::fs;
use std::path::Path;

use phalanx::{AgentDef, Attitude, AttitudeSet, Sense, SenseSet, Setting, SettingKind, SettingValue};
use phalanx::{Team, Vec2, World, WorldDef};

use crate::support::Folder;

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

/// A value as a scene spells it.
fn toml(value: &SettingValue) -> String {
    match value {
        SettingValue::Flag(flag) => flag.to_string(),
        SettingValue::Whole(number) => number.to_string(),
        SettingValue::Number(number) => number.to_string(),
        SettingValue::Interval([least, most]) => format!("[{least}, {most}]"),
        SettingValue::Vector(vector) => vector.to_string(),
        SettingValue::Team(team) => team.0.to_string(),
        SettingValue::Attitudes(set) => {
            let all = [Attitude::Friendly, Attitude::Neutral, Attitude::Hostile];
            list(all.into_iter().filter(|&it| set.contains(it)).map(|it| format!("\"{it:?}\"").to_lowercase()))
        }
        SettingValue::Senses(set) => list((8..32).filter(|&id| set.contains(Sense(id))).map(|id| id.to_string())),
        SettingValue::Polygon(corners) => list(corners.iter().map(Vec2::to_string)),
        SettingValue::Group(members) => {
            let entries: Vec<_> = members.iter().map(|(key, value)| format!("{key} = {}", toml(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
        SettingValue::List(items) => list(items.iter().map(toml)),
        other => panic!("this test must learn to spell {other:?}"),
    }
}

/// A value in range that is not the default.
fn other_value(setting: &Setting) -> SettingValue {
    let group = |members: &[Setting]| SettingValue::Group(members.iter().map(|it| (it.key, other_value(it))).collect());
    let [low, high] = setting.range.unwrap_or([0.0, 100.0]);
    let number = (low + f64::min(high - low, 100.0) * 0.375) as f32;
    match setting.kind {
        SettingKind::Flag => SettingValue::Flag(setting.default_value() == SettingValue::Flag(false)),
        SettingKind::Whole(_) => SettingValue::Whole(number.ceil() as u64),
        SettingKind::Number => SettingValue::Number(number),
        SettingKind::Interval => SettingValue::Interval([low as f32, number]),
        SettingKind::Vector => SettingValue::Vector(Vec2::Y),
        SettingKind::Team => SettingValue::Team(Team(7)),
        SettingKind::Attitudes => SettingValue::Attitudes(AttitudeSet::of(&[Attitude::Neutral])),
        SettingKind::Senses => SettingValue::Senses(SenseSet::of(&[Sense(9)])),
        SettingKind::Polygon => SettingValue::Polygon(vec![Vec2::splat(-90.0), 90.0 * Vec2::X, 90.0 * Vec2::Y]),
        SettingKind::Group(members) => group(members),
        SettingKind::List(members) => SettingValue::List(vec![group(members)]),
        other => panic!("this test must learn to make up a {other:?}"),
    }
}

#[test]
fn a_scene_can_set_every_setting() {
    let mut scene = String::from("ticks = 0\n");
    for (row, setting) in AgentDef::SETTINGS.iter().enumerate() {
        let (key, value) = (setting.key, toml(&other_value(setting)));
        scene += &format!("[[groups]]\nname = '{key}'\npositions = [[0, {}]]\n{key} = {value}\n", 1000 * row);
    }
    let folder = Folder::new();
    folder.write("scene.toml", scene);
    // Made-up values may draw warnings.
    let output = folder.command(&["run", "scene.toml", "--save", "saved"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut world = World::new(&WorldDef::default()).unwrap();
    world.restore(&folder.bytes("saved")).unwrap();

    assert_eq!(world.agent_count(), AgentDef::SETTINGS.len());
    for (agent, setting) in world.agent_ids().zip(AgentDef::SETTINGS) {
        assert_ne!(other_value(setting), setting.default_value(), "{} would pass unread", setting.key);
        assert_eq!(world.agent_def(agent).unwrap().get(setting.key), Some(other_value(setting)));
    }
}

/// The start of each setting's row in the manual, up to its default, and a meaning to go on with.
fn rows(prefix: &str, settings: &[Setting]) -> Vec<(String, &'static str)> {
    let mut all = Vec::new();
    for setting in settings {
        let name = format!("{prefix}{}", setting.key);
        let range = setting.range.map(|[low, high]| format!("{low} to {high}")).unwrap_or_default();
        let default = match setting.default_value() {
            SettingValue::Group(_) => String::new(),
            SettingValue::Senses(SenseSet::ALL) | SettingValue::Attitudes(AttitudeSet::ALL) => "all".into(),
            value => format!("`{}`", toml(&value)),
        };
        if !default.is_empty() {
            let row = format!("| `{name}` | {} | {range} | {default} |", setting.unit);
            all.push((row.split_whitespace().collect::<Vec<_>>().join(" "), setting.doc));
        }
        if let SettingKind::Group(members) | SettingKind::List(members) = setting.kind {
            all.extend(rows(&format!("{name}."), members));
        }
    }
    all
}

#[test]
fn the_manual_has_every_setting_with_its_unit_range_and_default() {
    let page = read("docs/settings.md");
    let missing = rows("", AgentDef::SETTINGS).into_iter().filter(|(start, _)| !page.contains(start));
    let missing: String = missing.map(|(start, doc)| format!("{start} {} |\n", doc.trim_end_matches('.'))).collect();
    assert!(missing.is_empty(), "docs/settings.md needs these rows:\n{missing}");
}

/// The compiler sees to it that the header has every setting, and that what the plugin assigns from exists.
#[test]
fn the_plugin_fills_every_field_from_a_property() {
    // The plugin sets the first four for each agent, from its entity.
    const NO_PROPERTY: [&str; 5] = ["struct_size", "user", "archetype", "facing", "reserved"];
    let header = include_str!(concat!(env!("OUT_DIR"), "/phalanx.h"));
    let body = header.split("struct PhxAgentDef {").nth(1).unwrap().split("} PhxAgentDef;").next().unwrap();
    let code = body.lines().filter(|line| !line.trim_start().starts_with("//"));
    let fields: Vec<_> =
        code.filter_map(|line| line.trim_end().strip_suffix(';')?.split(['[', ' ']).rfind(is_name)).collect();
    assert!(fields.len() >= AgentDef::SETTINGS.len(), "only {fields:?} were recognised in the header");

    let plugin = read("unreal-plugin/Source/Phalanx/Private/PhalanxConvertAgent.cpp");
    let is_filled = |field: &str| plugin.contains(&format!("(Def.{field}, Settings."));
    let missing: Vec<_> = fields.iter().filter(|field| !NO_PROPERTY.contains(field) && !is_filled(field)).collect();
    assert!(missing.is_empty(), "PhalanxConvertAgent.cpp must pair {missing:?} with a property");
}

fn is_name(word: &&str) -> bool {
    word.starts_with(|letter: char| letter.is_ascii_lowercase())
}
