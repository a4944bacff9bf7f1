//! That watching changes nothing, and that what is saved plays the same battle.

use serde_json::{Value, json};

use super::client::Server;
use super::{SKIRMISH, full_look, plain_look, serve};
use crate::support::{Folder, PAIR};

fn catalogue(server: &Server) -> Value {
    let answer = server.send("GET /catalogue", &[&format!("Host: {}", server.host)], b"");
    serde_json::from_slice(&answer.success()).unwrap()
}

#[test]
fn viewing_changes_no_hash() {
    let (folder, server) = serve(SKIRMISH);
    let mut page = server.open_page();
    let mut parts_seen = std::collections::BTreeSet::new();
    for tick in 0..120 {
        server.go_to(tick);
        server.select([json!("nobody"), json!({ "team": 1 }), json!({ "group": "blue" })][tick as usize % 3].clone());
        let frame = page.look(&full_look(tick));
        let parts = frame.header["parts"].as_object().unwrap().keys();
        parts_seen.extend(parts.filter(|name| !frame.part(name).is_empty()).cloned());
        server.ask(json!("survey"));
        server.save("replay");
    }
    assert_eq!(Vec::from_iter(parts_seen), ["agents", "fog", "map", "marks", "projectiles"]);
    assert_eq!(server.go_to(120), folder.summary(&[])["hash"]);
}

#[test]
fn a_frame_holds_those_in_view_in_16_bytes_each() {
    let (_folder, server) = serve("ticks = 1\n[[groups]]\nname = \"all\"\ncount = 2500\n");
    let mut page = server.open_page();
    for (serial, (high, agents)) in [([9000, 9000], 2500), ([0, 9000], 1250), ([0, 0], 625)].into_iter().enumerate() {
        let frame = page.look(&json!({ "serial": serial, "low": [-9000, -9000], "high": high }));
        assert_eq!(frame.agents_in_view(), agents);
        assert!(frame.bytes.len() <= 16 * agents, "{} bytes for {agents}", frame.bytes.len());
    }
}

#[test]
fn a_page_gets_the_times_of_the_steps_between_its_frames() {
    let (_folder, server) = serve(PAIR);
    let mut page = server.open_page();
    let mut names = Vec::new();
    // By the end both agents sleep, and a step leaves out the passes of the crowd.
    for (tick, steps) in [(7, 7), (9, 2), (400, 96)] {
        server.go_to(tick);
        let header = page.look(&plain_look(tick)).header;
        names.extend(header["pass_names"].as_array().into_iter().flatten().cloned());
        let widths = header["steps"].as_array().unwrap().iter().map(|step| step.as_array().unwrap().len());
        assert_eq!(Vec::from_iter(widths), vec![names.len(); steps]);
    }
    assert!(names.contains(&json!("avoid")));
}

#[test]
fn the_senses_leave_room_for_an_agents_other_events() {
    let crowd = "[[groups]]\nname = 'blue'\nteam = 1\npositions = [[900, 0], [900, 200], [900, 400], [900, 600]]\n";
    let early = "[[commands]]\ndo = 'damage'\ngroup = 'red'\namount = 1\n";
    let red = "[[groups]]\nname = 'red'\npositions = [[0, 0]]\nhealth = 9\nsight = {}\n";
    let (_folder, server) = serve(&format!("ticks = 30\n{red}{crowd}{early}"));
    server.select(json!({ "group": "red" }));
    let kinds_at = |tick| {
        server.go_to(tick);
        let events = server.open_page().look(&plain_look(0)).header["inspected"]["events"].clone();
        Value::from_iter(events.as_array().unwrap().iter().map(|event| event["kind"].clone()))
    };
    assert_eq!(kinds_at(30), json!(["sensed", "sensed", "sensed", "damaged"]));
    server.ask(json!("review"));
    server.select(json!({ "team": 0 }));
    assert_eq!(kinds_at(30), json!(["sensed", "sensed", "sensed", "damaged"]));
    assert_eq!(kinds_at(0), json!([]));
}

/// Every kind of act, on ticks with and without commands of the scene. It ends after the scene would, at tick 150.
fn play_everything(server: &Server) {
    let spawn = "do = \"spawn\"\nteam = 1\ncount = 9\nradius = 70\ncenter = [-2000, 1200]";
    let wall = "do = \"add_obstacle\"\npolygon = [[-900, 900], [-500, 900], [-500, 1000]]";
    let acts = [
        (0, json!({ "group": "red" }), json!({ "change": { "key": "speed", "value": "350" } })),
        (5, json!({ "group": "blue" }), json!({ "line": { "ends": [[1500, 900], [1500, -900]] } })),
        (8, json!("nobody"), json!({ "command": { "name": "late \"ones\"", "text": spawn } })),
        (8, json!("nobody"), json!({ "command": { "name": "wall", "text": wall } })),
        (9, json!({ "box": [[-2600, 900], [-2000, 1600]] }), json!({ "go": { "spot": { "at": [2000, 1500] } } })),
        (
            12,
            json!({ "team": 1 }),
            json!({ "line": { "ends": [[-900, -900], [-900, 900]], "manner": { "queue": true } } }),
        ),
        (20, json!({ "group": "red" }), json!({ "change": { "key": "sight", "value": { "radius": "900" } } })),
        (25, json!({ "group": "red" }), json!("form_squad")),
        (30, json!({ "team": 1 }), json!({ "go": { "spot": { "at": [1500, 0], "slack": 2000 } } })),
        (40, json!({ "team": 1 }), json!("stop")),
        (45, json!({ "group": "red" }), json!("disband")),
        (50, json!({ "group": "red" }), json!({ "patrol": { "to": [-2000, -1500] } })),
        (55, json!("nobody"), json!({ "erase": { "at": [-550, 920] } })),
        (60, json!({ "group": "blue" }), json!("hold")),
        (130, json!({ "alone": { "at": [0, 0], "slack": 9000 } }), json!("remove")),
    ];
    for (tick, pick, act) in acts {
        let before = server.go_to(tick);
        server.select(pick);
        server.act(act.clone());
        assert_ne!(server.status()["hash"], before, "{act}");
    }
    server.go_to(150);
}

#[test]
fn what_was_played_is_saved_as_a_scene_and_as_a_replay() {
    let (folder, server) = serve(SKIRMISH);
    play_everything(&server);
    let hash = server.status()["hash"].clone();
    assert_eq!(folder.hash(server.save("scene")), hash);

    folder.write("played", server.save("replay"));
    let replayed: Value = serde_json::from_str(&folder.succeed(&["replay", "played", "--json"])).unwrap();
    assert_eq!((&replayed["hash"], &replayed["verified"], &replayed["complete"]), (&hash, &json!(true), &json!(true)));
}

#[test]
fn a_tuned_scene_has_the_settings_from_its_start_and_nothing_else() {
    let (folder, server) = serve(SKIRMISH);
    play_everything(&server);
    let change = "[[commands]]\ndo = \"change\"\ngroup = \"red\"\n";
    let expected = folder.hash(format!("{SKIRMISH}{change}speed = 350\n{change}sight = {{ radius = 900 }}\n"));
    assert_ne!(expected, folder.hash(SKIRMISH));
    assert_eq!(folder.hash(server.save("tuning")), expected);
    server.ask(json!({ "restart": { "keep_tuning": true } }));
    assert_eq!(server.go_to(120), expected);
}

#[test]
fn a_saved_scene_keeps_its_text_and_takes_its_map_along() {
    let folder = Folder::new();
    folder.write("field.map", "type octile\nheight 2\nwidth 4\nmap\n....\n..@.\n");
    let groups = "groups = [{ name = \"a\", positions = [[50, 50]] }]\nmap = { file = \"field.map\" }";
    for commands in ["", "commands = []", "commands = [{ do = \"hold\", group = \"a\" }, # why\n]"] {
        folder.write("scene.toml", format!("ticks = 5 # short\n{commands}\n{groups} # the end"));
        let server = Server::start(folder.command(&["view", "scene.toml"]));
        server.select(json!({ "group": "a" }));
        server.act(json!({ "go": { "spot": { "at": [350, 150] } } }));
        let (hash, saved) = (server.go_to(20), String::from_utf8(server.save("scene")).unwrap());
        assert!(saved.starts_with("ticks = 20 # short") && saved.contains("# the end"), "{saved}");
        assert_eq!(Folder::new().hash(saved), hash);
    }
}

#[test]
fn every_setting_is_offered_and_takes_the_value_that_it_shows() {
    let (_folder, server) = serve(SKIRMISH);
    let catalogue = catalogue(&server);
    let mut page = server.open_page();
    server.select(json!({ "group": "red" }));
    let values = page.look(&full_look(0)).header["settings"].clone();
    assert_eq!(catalogue["settings"].as_array().unwrap().len(), phalanx::AgentDef::SETTINGS.len());
    for setting in phalanx::AgentDef::SETTINGS {
        server.act(json!({ "change": { "key": setting.key, "value": values[setting.key] } }));
    }
    assert_eq!(server.open_page().look(&full_look(0)).header["settings"], values);
}

#[test]
fn every_example_opens_and_the_battle_comes_first() {
    let folder = Folder::new();
    let server = Server::start(folder.command(&["view"]));
    assert_eq!(server.status()["agents"], 12_000);
    let catalogue = catalogue(&server);
    let examples = catalogue["examples"].as_array().unwrap();
    assert!(examples.iter().any(|example| example["name"] == "siege.toml"));
    for example in examples {
        assert_ne!(example["about"], "");
        assert_ne!(server.ask(json!({ "example": example["name"] }))["agents"], 0);
    }
}

#[test]
fn a_replay_is_scrubbed_both_ways_while_the_battle_waits() {
    let (folder, server) = serve(SKIRMISH);
    let hashes: Vec<_> = (0..=70).map(|tick| server.go_to(tick)).collect();
    server.ask(json!("review"));
    for tick in [70, 69, 3, 45, 44, 30, 31, 1, 70] {
        assert_eq!(server.go_to(tick), hashes[tick as usize], "tick {tick}");
    }
    assert!(server.refusal(json!({ "seek": 71 })).contains("ticks 0 to 70"));
    assert!(server.refusal(json!({ "act": "stop" })).contains("can only be watched"));
    server.ask(json!("resume"));
    assert_eq!(server.go_to(120), folder.summary(&[])["hash"]);
}

#[test]
fn two_replays_differ_where_diff_says() {
    let folder = Folder::new();
    let shove = "[[commands]]\ntick = 17\ndo = \"displace\"\nagents = [1]\nby = [0, 5]\n";
    for (name, scene) in [("a", PAIR.to_owned()), ("b", [PAIR, shove].concat())] {
        folder.write("scene.toml", scene);
        folder.summary(&["--record", name]);
    }
    let expected = folder.command(&["diff", "a", "b", "--json"]).output().unwrap().stdout;
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    assert_eq!((&expected["tick"], &expected["agent"]), (&json!(18), &json!(1)));

    let server = Server::start(folder.command(&["view", "a", "b"]));
    server.ask(json!("show_difference"));
    let hash = server.go_to(18);
    let header = server.open_page().look(&plain_look(0)).header;
    assert_eq!((&header["about"]["review"]["difference"], &header["inspected"]["number"]), (&expected, &json!(1)));
    server.ask(json!({ "side": 1 }));
    assert_ne!(server.go_to(18), hash);
}
