//! What an open page of `phalanx view` costs a battle of 100,000: `cargo bench --bench view`.
//!
//! It runs the real server. A thread stands in for the page, and asks for frames as one does on a screen of 60 Hz. Spells
//! with and without it take turns, so that a machine whose speed drifts treats both alike.

#[path = "../tests/cli/view/client.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod client;

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use client::{Page, Server};
use serde_json::{Value, json};

const SIDE: usize = 316;
const AGENTS: usize = 100_000;
const ROUNDS: usize = 10;
const SPELL: Duration = Duration::from_millis(500);
const SCREEN_REFRESH: Duration = Duration::from_micros(16_667);

/// A crowded square in which everybody heads somewhere else: the cheapest step in which all of them take part.
fn mill() -> String {
    let place = |index: usize| format!("[{}, {}]", index % SIDE * 200 + index % 61, index / SIDE * 200 + index % 53);
    // A factor that shares none with the count visits every place once.
    let shuffled =
        |factor: usize| (0..AGENTS).map(|index| place(index * factor % AGENTS)).collect::<Vec<_>>().join(",");
    let group = format!("[[groups]]\nname = \"all\"\npositions = [{}]", shuffled(61_803));
    format!("ticks = 0\n{group}\n[[commands]]\ndo = \"move\"\ngroup = \"all\"\ngoals = [{}]", shuffled(41_421))
}

/// Sums over spells.
#[derive(Default)]
struct Totals {
    steps: f64,
    seconds: f64,
    cpu_seconds: f64,
    frames: f64,
    most_bytes_each: f64,
}

/// Of all the server's threads. Only Linux tells, and elsewhere it is 0.
fn cpu_seconds(server: &Server) -> f64 {
    let threads = std::fs::read_dir(format!("/proc/{}/task", server.process.id())).into_iter().flatten().flatten();
    let stats = threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("schedstat")).ok());
    stats.filter_map(|line| line.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() * 1e-9
}

impl Totals {
    /// Adds the steps that the server takes while `spell` runs.
    fn measure(&mut self, server: &Server, spell: impl FnOnce(&mut Self)) {
        let tick = || server.ask(json!("status"))["tick"].as_f64().unwrap();
        let (first, start, cpu) = (tick(), Instant::now(), cpu_seconds(server));
        spell(self);
        self.steps += tick() - first;
        self.seconds += start.elapsed().as_secs_f64();
        self.cpu_seconds += cpu_seconds(server) - cpu;
    }

    fn watch(&mut self, page: &mut Page, look: &Value) {
        let start = Instant::now();
        while start.elapsed() < SPELL {
            let asked = Instant::now();
            let frame = page.look(look);
            self.frames += 1.0;
            self.most_bytes_each = self.most_bytes_each.max(frame.bytes.len() as f64 / frame.agents_in_view() as f64);
            sleep(SCREEN_REFRESH.saturating_sub(asked.elapsed()));
        }
    }
}

fn report(server: &Server, name: &str, speed: Option<f32>, overlays: &[&str]) {
    let look = json!({ "low": [-5000, -5000], "high": [70_000, 70_000], "overlays": overlays });
    server.ask(json!({ "restart": { "keep_tuning": false } }));
    server.ask(json!({ "speed": speed }));
    let mut page = server.open_page();
    let (mut alone, mut watched) = (Totals::default(), Totals::default());
    sleep(SPELL);
    for _ in 0..ROUNDS {
        alone.measure(server, |_| sleep(SPELL));
        watched.measure(server, |totals| totals.watch(&mut page, &look));
    }
    // At a set speed the clock tells nothing, since the server waits between steps.
    let step = |it: &Totals| 1e3 * if speed.is_some() { it.cpu_seconds } else { it.seconds } / it.steps;
    println!(
        "{name:34} {:6.2} ms {:6.2} ms {:+6.1}% {:10.1} {:13.2}",
        step(&alone),
        step(&watched),
        100.0 * (step(&watched) / step(&alone) - 1.0),
        watched.frames / watched.seconds,
        watched.most_bytes_each,
    );
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mill.toml"), mill()).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_phalanx"));
    command.args(["view", "mill.toml"]).current_dir(&folder);
    let server = Server::start(command);

    println!("{:34} {:>9} {:>9} {:>7} {:>10} {:>13}", "", "no page", "a page", "added", "frames/s", "bytes/agent");
    let all = ["routes", "fields", "slots", "sight", "targets"];
    report(&server, "full speed, by the clock", None, &[]);
    report(&server, "  with every overlay", None, &all);
    if cpu_seconds(&server) > 0.0 {
        report(&server, "30 ticks a second, in CPU time", Some(1.0), &[]);
        report(&server, "  with every overlay", Some(1.0), &all);
    }
}
