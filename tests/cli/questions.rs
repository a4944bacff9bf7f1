//! Queries and debug lines in scenes.

use serde_json::{Value, json};

use crate::support::{Folder, PAIR};

const ARMIES: &str = r#"ticks = 3
[[groups]]
name = "red"
positions = [[0, 0], [200, 0], [400, 0]]
[[groups]]
name = "blue"
team = 1
positions = [[600, 0], [800, 0]]
[[commands]]
do = "find"
"#;

#[test]
fn each_kind_of_search_reports_what_it_finds() {
    let cases = [
        ("center = [300, 0]\nradius = 150", json!([1, 2])),
        ("low = [100, -10]\nhigh = [900, 10]\nteam = 1", json!([3, 4])),
        ("polygon = [[-50, -50], [250, -50], [250, 500]]", json!([0, 1])),
        ("center = [790, 0]\nnearest = 3", json!([4, 3, 2])),
        ("center = [790, 0]\nnearest = 3\nradius = 100", json!([4])),
        ("center = [0, 0]\nnearest = 1\nattitude = 'hostile'\nof_team = 0", json!([3])),
        ("center = [0, 0]\nradius = 5000\nattitude = ['friendly']\nof_group = 'red'", json!([1, 2])),
        ("from = [0, 900, 40]\nto = [900, 900, 40]", json!([])),
    ];
    for (keys, agents) in cases {
        let run = Folder::new().run(&format!("{ARMIES}{keys}"));
        assert_eq!(Vec::from_iter(run.of("found")), [&json!({"tick": 0, "kind": "found", "agents": agents})], "{keys}");
    }
}

#[test]
fn a_search_repeats_and_a_ray_says_how_far_it_went() {
    let run = Folder::new().run(&format!("{ARMIES}from = [100, 0, 40]\nto = [900, 0, 40]\nevery = 2"));
    let hit = |tick| json!({"tick": tick, "kind": "found", "agents": [1], "distance": 60.0});
    assert_eq!(Vec::from_iter(run.of("found")), [&hit(0), &hit(2)]);
}

#[test]
fn a_bad_search_is_refused_before_the_run() {
    let cases = [
        ("center = [0, 0]", "needs `radius`"),
        ("center = [0, 0]\nradius = -1", "radius is -1"),
        ("polygon = [[0, 0], [100, 100], [100, 0], [0, 100]]", "convex"),
        ("center = [0, 0]\nlow = [0, 0]", "exclude each other"),
        ("center = [0, 0]\nnearest = 1\nattitude = 'hostile'", "needs `of_team` or `of_group`"),
        ("center = [0, 0]\nnearest = 1\nof_team = 1", "needs an `attitude`"),
        ("center = [0, 0]\nnearest = 1\nattitude = 'hostile'\nof_group = 'green'", "green"),
    ];
    for (keys, words) in cases {
        let folder = Folder::new();
        folder.write("scene.toml", format!("{ARMIES}tick = 99\n{keys}"));
        let message = folder.refusal(&[]);
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn debug_lines_go_to_the_event_file_and_change_nothing() {
    let folder = Folder::new();
    let run = folder.run(&format!("{PAIR}[[commands]]\ndo = 'debug_lines'\ngroup = 'red'\nkinds = ['goal', 'wall']"));
    let line = |x: f32| json!({"kind": "goal", "from": [x, 0.0, 0.0], "to": [500.0, 0.0, 0.0]});
    let lines: Vec<&Value> = run.of("debug_lines").map(|event| &event["lines"]).collect();
    assert_eq!(lines, [&json!([line(0.0), line(100.0)])]);
    assert_eq!(run.summary["hash"], folder.hash(PAIR));
}

const RIVER: &str = r#"ticks = 1
obstacles = [{ polygon = [[700, 0], [800, 0], [800, 300], [700, 300]], owner = 2, open_to = [1] }]
[map]
size = [10, 3]
heights = 50
surface_types = [{}, { open_to = [1], speed = 0.5 }]
patches = [{ corner = [4, 0], size = [2, 3], surfaces = 1 }]
[[commands]]
"#;

#[test]
fn each_question_about_the_ground_writes_its_answer() {
    let cases = [
        (
            "do = 'find_path'\nfrom = [100, 150]\nto = [900, 150]\nmovement_kind = 1",
            json!({"kind": "path", "reachable": true, "length": 800.0}),
        ),
        ("do = 'find_path'\nfrom = [100, 150]\nto = [900, 150]", json!({"kind": "path", "reachable": false})),
        (
            "do = 'can_reach'\nfrom = [650, 150]\nto = [[900, 150], [100, 150]]\nteam = 2",
            json!({"kind": "reach", "reachable": [true, false]}),
        ),
        (
            "do = 'line_of_sight'\nfrom = [[100, 150], [900, 150]]\nto = [650, 150]",
            json!({"kind": "line_of_sight", "visible": [true, false]}),
        ),
        (
            "do = 'nearest_free'\nat = [390, 150]\nradius = 50",
            json!({"kind": "nearest_free", "points": [[350.0, 150.0, 50.0]]}),
        ),
        ("do = 'ground_height'\nat = [[0, 0]]", json!({"kind": "ground_height", "heights": [50.0]})),
    ];
    for (keys, expected) in cases {
        let run = Folder::new().run(&format!("{RIVER}{keys}"));
        let answer = run.of(expected["kind"].as_str().unwrap()).next().unwrap();
        assert!(expected.as_object().unwrap().iter().all(|(key, value)| answer[key] == *value), "{keys}: {answer}");
    }
}

const DUEL: &str = r#"ticks = 60
fog = {}
[[groups]]
name = "archer"
positions = [[0, 0]]
vision = 1500
weapons = [{ damage = 10, range = 2000, period = 9, projectile = { speed = 1000 } }]
[[groups]]
name = "dummy"
team = 1
health = 25
positions = [[1000, 0]]
[[commands]]
group = "archer"
do = "chase"
target = "dummy"
"#;

#[test]
fn reads_tell_of_health_shots_and_the_fog() {
    let cases = [
        ("do = 'read_agents'\ngroup = 'dummy'\ntick = 59", json!({"kind": "agent", "agent": 1, "health": 15})),
        (
            "do = 'read_agents'\ngroup = 'archer'\ntick = 6",
            json!({"kind": "agent", "action": "wind_up", "target": 1, "holdup": "in_range", "squad": null}),
        ),
        (
            "do = 'read_fog'\nteam = 0\nat = [[900, 0], [9000, 0]]\ntick = 59",
            json!({"kind": "fog", "visibility": ["visible", "hidden"]}),
        ),
    ];
    for (keys, expected) in cases {
        let run = Folder::new().run(&format!("{DUEL}[[commands]]\n{keys}"));
        let answer = run.of(expected["kind"].as_str().unwrap()).next().unwrap();
        assert!(expected.as_object().unwrap().iter().all(|(key, value)| answer[key] == *value), "{keys}: {answer}");
    }
    let run = Folder::new().run(&format!("{DUEL}[[commands]]\ndo = 'read_projectiles'\ntick = 25"));
    let shot = &run.of("projectiles").next().unwrap()["projectiles"][0];
    assert_eq!([&shot["agent"], &shot["target"]], [0, 1]);
    assert_eq!(shot["landing_tick"], run.of("damaged").next().unwrap()["tick"]);
}

#[test]
fn a_scene_chooses_its_kinds_of_event_and_plays_the_same() {
    let scene = format!("{DUEL}[[commands]]\ndo = 'formation'\ngroup = 'dummy'\ncenter = [1000, 10]\n");
    let folder = Folder::new();
    let (all, few) = (folder.run(&scene), folder.run(&format!("event_kinds = ['Damaged', 'died']\n{scene}")));
    assert_eq!(few.summary["hash"], all.summary["hash"]);
    assert_eq!(Vec::from_iter(&few.events), Vec::from_iter(all.of("damaged")));
    assert!(!few.events.is_empty() && all.of("formation_ready").count() == 1);
    folder.write("scene.toml", format!("event_kinds = ['dead']\n{scene}"));
    assert!(folder.refusal(&[]).contains("event_kinds[0] is 'dead'"));
}
