//! The server of `phalanx view`. `viewer/tests` has the tests of its page.

mod client;
mod guards;
mod nonsense;
mod playing;
#[cfg(target_os = "linux")]
mod soak;

use serde_json::{Value, json};

use crate::support::Folder;
use client::{Answer, Server};

/// With a map, fog, a squad, arrows, and a wall that makes for routes.
const SKIRMISH: &str = r#"ticks = 120
[fog]
[map]
origin = [-3000, -2000]
size = [60, 40]
[[obstacles]]
name = "gate"
polygon = [[-50, -600], [50, -600], [50, 600], [-50, 600]]
[[groups]]
name = "red"
team = 1
count = 36
center = [-1200, 0]
health = 60
vision = 1500
sight = {}
weapons = [{ damage = 20, range = 1200, projectile = {} }]
[[groups]]
name = "blue"
team = 2
count = 36
center = [1200, 0]
health = 60
sight = {}
weapons = [{ damage = 20 }]
[[commands]]
do = "attack_move"
group = "red"
to = [1200, 0]
[[commands]]
do = "form_squad"
group = "blue"
name = "wall"
[[commands]]
tick = 5
do = "march"
squad = "wall"
to = [-1200, 0]
attack = true
[[commands]]
tick = 100
do = "remove_obstacle"
name = "gate"
"#;

fn serve(scene: &str) -> (Folder, Server) {
    let folder = Folder::new();
    folder.write("scene.toml", scene);
    let server = Server::start(folder.command(&["view", "scene.toml"]));
    (folder, server)
}

/// A look at the whole field, which the server answers at once if `serial` is new.
fn plain_look(serial: u32) -> Value {
    json!({ "serial": serial, "low": [-20_000, -20_000], "high": [20_000, 20_000] })
}

/// The same with all that a page can ask for.
fn full_look(serial: u32) -> Value {
    let mut look = plain_look(serial);
    look["overlays"] = json!(["routes", "fields", "slots", "sight", "targets"]);
    look["fog"] = json!(1);
    look["settings"] = json!(true);
    look
}

impl Server {
    fn status(&self) -> Value {
        self.ask(json!("status"))
    }

    /// Gives the hash there.
    fn go_to(&self, tick: u32) -> Value {
        let mut status = self.ask(json!({ "seek": tick }));
        while !status["goal"].is_null() {
            std::thread::sleep(std::time::Duration::from_millis(2));
            status = self.status();
        }
        assert_eq!(status["tick"], tick);
        status["hash"].clone()
    }

    fn select(&self, pick: Value) {
        self.ask(json!({ "select": { "pick": pick } }));
    }

    fn act(&self, act: Value) {
        self.ask(json!({ "act": act }));
    }

    fn refusal(&self, request: Value) -> String {
        let answer = self.post("/request", request.to_string().as_bytes());
        assert_eq!(answer.status, 400, "{request}");
        answer.text()
    }

    fn upload(&self, path: &str, files: &[(&str, &[u8])]) -> Answer {
        let mut body = Vec::new();
        for (name, bytes) in files {
            let head =
                format!("--next-file\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n");
            body.extend([head.as_bytes(), bytes, b"\r\n"].concat());
        }
        body.extend(b"--next-file--\r\n");
        let headers = [&format!("Host: {}", self.host), "Content-Type: multipart/form-data; boundary=next-file"];
        self.send(&format!("POST {path}"), &headers, &body)
    }

    fn save(&self, what: &str) -> Vec<u8> {
        self.post(&format!("/save/{what}"), b"").success()
    }
}
