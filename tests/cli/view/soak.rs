//! An hour in the viewer, in which pages come and go, and the user gives orders, looks back and makes mistakes.

use std::fs;

use serde_json::json;

use super::client::Server;
use super::full_look;
use crate::support::Folder;

const TICK_RATE: u32 = 10;
const ROUND: u32 = 30 * TICK_RATE;
const ROUNDS: u32 = 120;

/// Their wounds are many, and never kill.
const ENDLESS: &str = r#"ticks = 1
tick_rate = 10
[fog]
[map]
origin = [-3000, -2000]
size = [60, 40]
[[groups]]
name = "red"
team = 1
count = 6
center = [-1200, 0]
health = 1000000
vision = 1500
sight = {}
chase = {}
weapons = [{ damage = 1, range = 1200, projectile = {} }]
[[groups]]
name = "blue"
team = 2
count = 6
center = [1200, 0]
health = 1000000
sight = {}
weapons = [{ damage = 1 }]
"#;

/// What a process holds.
struct Holdings {
    kibibytes: usize,
    files: usize,
    threads: usize,
}

impl Holdings {
    fn of(server: &Server) -> Self {
        let folder = format!("/proc/{}", server.process.id());
        let count = |name| fs::read_dir(format!("{folder}/{name}")).unwrap().count();
        let status = fs::read_to_string(format!("{folder}/status")).unwrap();
        let memory = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        let kibibytes = memory.trim().trim_end_matches(" kB").parse().unwrap();
        Self { kibibytes, files: count("fd"), threads: count("task") }
    }
}

fn play_round(server: &Server, round: u32) {
    let (mut page, start) = (server.open_page(), round * ROUND);
    let side = if round.is_multiple_of(2) { 1 } else { -1 };
    let spawn = "do = 'spawn'\nteam = 3\ncount = 4\ncenter = [0, 1500]";
    server.act(json!({ "command": { "name": "scouts", "text": spawn } }));
    server.select(json!({ "group": "blue" }));
    server.act(json!("form_squad"));
    server.act(json!({ "go": { "spot": { "at": [-2000 * side, 0] }, "manner": { "attack": true } } }));
    for tick in (start..start + ROUND).step_by(TICK_RATE as usize) {
        server.go_to(tick);
        assert_eq!(page.look(&full_look(tick)).header["serial"], tick);
    }
    server.refusal(json!({ "act": { "change": { "key": "speed", "value": "-1" } } }));
    server.select(json!({ "team": 3 }));
    server.act(json!("remove"));
    if round % 10 == 9 {
        server.ask(json!("review"));
        server.go_to(start);
        page.look(&full_look(0));
        server.ask(json!("resume"));
    }
}

#[test]
fn an_hour_of_viewing_keeps_memory_files_and_threads_flat() {
    let folder = Folder::new();
    folder.write("scene.toml", ENDLESS);
    let mut command = folder.command(&["view", "scene.toml"]);
    // Left to itself, glibc raises this, and then keeps the freed buffers of closed replays, which would look like a leak.
    command.env("MALLOC_MMAP_THRESHOLD_", "65536");
    let server = Server::start(command);
    (0..ROUNDS / 2).for_each(|round| play_round(&server, round));
    let before = Holdings::of(&server);
    (ROUNDS / 2..ROUNDS).for_each(|round| play_round(&server, round));
    let after = Holdings::of(&server);
    assert!(after.kibibytes < before.kibibytes + 1024, "{} KiB became {}", before.kibibytes, after.kibibytes);
    // The server may not have noticed yet that the last few connections are gone.
    assert!(after.files < before.files + 10, "{} open files became {}", before.files, after.files);
    assert_eq!(after.threads, before.threads);
}
