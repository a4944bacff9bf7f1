//! What follows from a declaration, for today's settings and for kinds that only a test declares.

use glam::Vec2;

use super::declare::settings;
use super::types::{Group, SettingType};
use super::*;
use crate::serial::codec;
use crate::teams::{AttitudeSet, Team};

/// Settings in which every value differs from its default, and no two numbers are equal. They may be out of range.
pub(crate) fn unusual_def() -> AgentDef {
    let mut def = AgentDef::default();
    def.assign("", &unusual_group(AgentDef::SETTINGS, &mut 100)).unwrap();
    def
}

fn unusual_group(members: &[Setting], count: &mut u8) -> SettingValue {
    SettingValue::Group(members.iter().map(|member| (member.key, unusual_value(member, count))).collect())
}

fn unusual_value(setting: &Setting, count: &mut u8) -> SettingValue {
    *count = count.wrapping_add(1);
    let number = f32::from(*count) + 0.25;
    match setting.kind {
        SettingKind::Flag => SettingValue::Flag(setting.default_value() == SettingValue::Flag(false)),
        SettingKind::Whole(_) => SettingValue::Whole((*count).into()),
        SettingKind::Number => SettingValue::Number(number),
        SettingKind::Interval => SettingValue::Interval([number, number + 0.5]),
        SettingKind::Vector => SettingValue::Vector(Vec2::new(number, -number)),
        SettingKind::Team => SettingValue::Team(Team((*count).into())),
        SettingKind::Attitudes => SettingValue::Attitudes(AttitudeSet(3)),
        SettingKind::Senses => SettingValue::Senses(SenseSet(u32::from(*count) << 8)),
        SettingKind::Polygon => SettingValue::Polygon(vec![Vec2::ZERO, number * Vec2::X, number * Vec2::Y]),
        SettingKind::Group(members) => unusual_group(members, count),
        SettingKind::List(members) => SettingValue::List(vec![unusual_group(members, count)]),
    }
}

fn encoded(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    codec::encode(value, &mut bytes);
    bytes
}

fn keys(settings: &[Setting]) -> String {
    settings.iter().map(|setting| format!("{} ", setting.key)).collect()
}

#[test]
fn the_first_release_s_settings_stay_first_and_in_order() {
    let agent = "team radius half_height avoidance speed acceleration deceleration turn_rate facing mass user \
        archetype layers mask movable stopped host_driven flying flight_height lock_z return sight hearing damage \
        touch team_sense custom_senses memory sources chase ";
    let returning = "enable acceptance_radius retrigger_radius init_delay move_speed_mult timeout disable_on_timeout \
        oscillation_window check_goal_space space_query_interval space_probe_mult space_probe_tolerance ";
    let sight =
        "enable radius lose_radius half_angle line_of_sight auto_success_range interval max_seen detect max_age ";
    for (settings, released) in [
        (AgentDef::SETTINGS, agent),
        (ReturnDef::SETTINGS, returning),
        (SightDef::SETTINGS, sight),
        (HearingDef::SETTINGS, "enable range detect max_age "),
        (SenseDef::SETTINGS, "enable detect max_age "),
        (TeamSenseDef::SETTINGS, "enable range interval detect max_age "),
        (CustomSenseDef::SETTINGS, "senses detect max_age "),
        (ChaseDef::SETTINGS, "enable range range_margin speed_mult leash give_up_time "),
    ] {
        assert!(keys(settings).starts_with(released), "stored files have `{released}` first");
    }
}

#[test]
fn an_older_file_gives_the_declared_defaults() {
    #[derive(serde::Serialize)]
    struct Older<T, R> {
        team: T,
        radius: R,
    }
    let def = AgentDef { team: Team(3), radius: 55.0, ..AgentDef::default() };
    assert_eq!(codec::decode(&encoded(&Older { team: Team(3), radius: 55.0f32 })), Ok(def));
    let change = AgentChange { radius: Some(55.0), ..AgentChange::default() };
    assert_eq!(codec::decode(&encoded(&Older { team: None::<Team>, radius: Some(55.0f32) })), Ok(change));
    let sight = SightDef { enable: true, radius: 55.0, ..SightDef::default() };
    assert_eq!(codec::decode(&encoded(&Older { team: true, radius: 55.0f32 })), Ok(sight));
}

#[test]
fn a_message_names_the_setting_and_its_range() {
    let refusal = |spoil: fn(&mut AgentDef)| {
        let mut def = AgentDef::default();
        spoil(&mut def);
        def.validate().unwrap_err().to_string()
    };
    assert_eq!(refusal(|def| def.radius = f32::NAN), "radius is NaN, but must be from 1 to 10000");
    assert_eq!(refusal(|def| def.avoidance.y = -1.0), "avoidance.y is -1.0, but must be from 0 to 10000");
    assert_eq!(refusal(|def| def.facing = Vec2::ZERO), "facing is (0.0, 0.0), but must be finite and not zero");
    assert_eq!(refusal(|def| def.memory = 257), "memory is 257, but must be at most 256");
    assert_eq!(refusal(|def| def.sight.max_seen = 0), "sight.max_seen is 0, but must be from 1 to 64");
    assert_eq!(refusal(|def| def.touch.max_age = -1.0), "touch.max_age is -1.0, but must be from 0 to 1000000");
    assert_eq!(
        refusal(|def| def.return_to_goal.init_delay[1] = -1.0),
        "return.init_delay's maximum is -1.0, but must be from 0 to 1000000000"
    );
    assert_eq!(
        refusal(|def| def.custom_senses.senses = SenseSet(1)),
        "custom_senses.senses is 0x1, but may only have bits 8 to 31"
    );
}

#[test]
fn a_change_by_key_keeps_the_other_members_of_a_group() {
    let (base, mut change) = (unusual_def(), AgentChange::default());
    change.set("sight", &SettingValue::Group(vec![("radius", SettingValue::Number(7.0))]), &base).unwrap();
    assert_eq!(change, AgentChange { sight: Some(SightDef { radius: 7.0, ..base.sight }), ..AgentChange::default() });

    let before = change.clone();
    let mut refusal = |key, value| change.set(key, &value, &base).unwrap_err().to_string();
    assert_eq!(refusal("sped", SettingValue::Number(1.0)), "sped is not a setting");
    assert_eq!(refusal("speed", SettingValue::Flag(true)), "speed is Flag(true), but must be of the kind Number");
    assert_eq!(refusal("mask", SettingValue::Whole(65_536)), "mask is 65536, but must be at most 65535");
    assert_eq!(change, before);
}

#[expect(unused_imports, unused_macros, reason = "these settings have no C fields")]
mod castle {
    use super::*;

    settings! {
        pub struct Tower {
            /// A whole number.
            damage: u32 = 10, range 1..=1000;
            /// A group within a list.
            sight: SightDef;
        }
    }

    settings! {
        pub struct Castle {
            /// A polygon.
            outline: Vec<Vec2> = Vec::new(), range 0..=4;
            /// A list of groups.
            towers: Vec<Tower> = Vec::new(), range 0..=2;
        }
    }
}

#[test]
fn a_setting_can_be_a_polygon_or_a_list_of_groups() {
    let tower = |damage| SettingValue::Group(vec![("damage", SettingValue::Whole(damage))]);
    let mut castle = castle::Castle { outline: vec![Vec2::ZERO, Vec2::X, Vec2::Y], ..Default::default() };
    castle.assign_member("towers", &SettingValue::List(vec![SettingValue::Group(Vec::new()), tower(7)])).unwrap();
    assert_eq!(castle.towers.iter().map(|tower| tower.damage).collect::<Vec<_>>(), [10, 7]);
    assert_eq!(castle.check_members(), Ok(()));
    assert_eq!(codec::decode(&encoded(&castle)), Ok(castle.clone()));

    let [outline, towers] = castle::Castle::SETTINGS else { panic!("two settings were declared") };
    let refusal = |setting: &Setting, value| setting.validate(&value).unwrap_err().to_string();
    let list = SettingValue::List;
    assert_eq!(refusal(towers, list(vec![tower(1), tower(0)])), "towers[1].damage is 0, but must be from 1 to 1000");
    assert_eq!(refusal(towers, list(vec![tower(1); 3])), "towers.length is 3, but must be at most 2");
    assert!(refusal(outline, SettingValue::Polygon(vec![Vec2::NAN])).starts_with("outline[0] is (NaN"));
}
