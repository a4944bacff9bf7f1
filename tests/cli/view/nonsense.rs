//! That no message, however wrong, ends the server or spoils what it saves.

use serde_json::{Value, json};
use tungstenite::Message;

use super::{SKIRMISH, full_look, serve};

/// `sound` with each of its parts in turn replaced by each of some wrong values.
fn spoilt(sound: &Value) -> Vec<Value> {
    let mut all = match sound {
        Value::Number(_) => vec![json!(0), json!(-1), json!(1e-40), json!(3e38), json!(-1e300), json!(65_535)],
        Value::String(_) => vec![json!(""), json!("nan"), json!("é\"\n\u{0}")],
        _ => vec![json!(null), json!([]), json!({})],
    };
    let keys: Vec<String> = match sound {
        Value::Array(items) => (0..items.len()).map(|index| format!("/{index}")).collect(),
        Value::Object(members) => members.keys().map(|key| format!("/{key}")).collect(),
        _ => Vec::new(),
    };
    for key in keys {
        for part in spoilt(sound.pointer(&key).unwrap()) {
            let mut whole = sound.clone();
            *whole.pointer_mut(&key).unwrap() = part;
            all.push(whole);
        }
    }
    all
}

#[test]
fn every_wrong_request_is_answered_and_the_saved_scene_still_matches() {
    let (folder, server) = serve(SKIRMISH);
    let spot = json!({ "at": [900, 100], "slack": 50 });
    let requests = [
        json!({ "speed": 2 }),
        json!({ "side": 1 }),
        json!({ "remember": 1 }),
        json!({ "select": { "pick": { "at": spot }, "add": true } }),
        json!({ "select": { "pick": { "box": [[0, 0], [900, 900]] } } }),
        json!({ "select": { "pick": { "group": "red" } } }),
        json!({ "act": { "go": { "spot": spot, "manner": { "queue": true } } } }),
        json!({ "act": { "line": { "ends": [[0, -900], [0, 900]] } } }),
        json!({ "act": { "patrol": { "to": [0, 900], "queue": true } } }),
        json!({ "act": { "change": { "key": "sight", "value": { "radius": "900" } } } }),
        json!({ "act": { "change": { "key": "weapons", "value": [{ "damage": "5" }] } } }),
        json!({ "act": { "command": { "name": "more", "text": "do = 'spawn'\ncount = 1" } } }),
        json!({ "act": { "erase": spot } }),
    ];
    for (tick, request) in (1..).zip(&requests) {
        for wrong in spoilt(request) {
            // A squad, and agents of none.
            server.select(json!({ "box": [[-9000, -9000], [9000, 9000]] }));
            let answer = server.post("/request", wrong.to_string().as_bytes());
            assert!(matches!(answer.status, 200 | 400) && !answer.body.is_empty(), "{wrong}: {}", answer.text());
        }
        server.go_to(tick);
    }
    for bytes in [&b""[..], b"\xff\xfe", b"{\"act\":", &[b'['; 100_000]] {
        assert_eq!(server.post("/request", bytes).status, 400);
        assert_eq!(server.upload("/open", &[("sent", bytes)]).status, 400);
        assert_eq!(server.upload("/compare", &[("sent", bytes)]).status, 400);
    }
    assert_eq!(server.go_to(120), folder.hash(server.save("scene")));
}

#[test]
fn every_wrong_look_gets_a_frame_or_a_reason() {
    let (folder, server) = serve(SKIRMISH);
    server.go_to(60);
    let texts = spoilt(&full_look(1)).into_iter().map(|look| Message::text(look.to_string()));
    for look in texts.chain([Message::text(""), Message::binary(vec![0; 9])]) {
        let mut page = server.open_page();
        page.0.send(look.clone()).unwrap();
        match page.0.read().unwrap() {
            Message::Close(Some(farewell)) => assert_ne!(farewell.reason, "", "{look}"),
            answer => assert!(answer.is_binary(), "{look}"),
        }
    }
    assert_eq!(server.go_to(120), folder.summary(&[])["hash"]);
}
