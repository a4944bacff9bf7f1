//! What the server refuses, and that no client holds it up.

use serde_json::json;
use tungstenite::Message;

use super::client::{Page, Server};
use super::{SKIRMISH, plain_look, serve};
use crate::support::{Folder, PAIR};

const UPGRADE: [&str; 4] = [
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
];

/// The statuses of a file, a request and the frames' socket, each with `headers`.
fn statuses(server: &Server, headers: &[&str]) -> [u16; 3] {
    [
        server.send("GET /", headers, b"").status,
        server.send("POST /request", headers, br#"{"speed": 2}"#).status,
        server.send("GET /frames", &[headers, &UPGRADE].concat(), b"").status,
    ]
}

fn reason_for_closing(mut page: Page) -> String {
    match page.0.read().unwrap() {
        Message::Close(Some(farewell)) => farewell.reason.to_string(),
        other => panic!("the socket is open: {other:?}"),
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let (_folder, server) = serve(PAIR);
    let (own, port) = (format!("Host: {}", server.host), server.host.rsplit(':').next().unwrap());
    for host in [format!("game.example:{port}"), format!("localhost.game.example:{port}"), "127.0.0.1:1".into()] {
        assert_eq!(statuses(&server, &[&format!("Host: {host}")]), [403; 3], "{host}");
        assert_eq!(statuses(&server, &[&own, &format!("Origin: http://{host}")]), [403; 3], "{host}");
    }
    assert_eq!(statuses(&server, &[&own, "Origin: null"]), [403; 3]);
    assert_eq!(statuses(&server, &[]), [403; 3]);
    assert_eq!(server.status()["speed"], 1.0);

    for host in [server.host.clone(), format!("localhost:{port}")] {
        assert_eq!(statuses(&server, &[&format!("Host: {host}"), &format!("Origin: http://{host}")]), [200, 200, 101]);
    }
    assert_eq!(server.status()["speed"], 2.0);
}

#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_the_loopback_address_only() {
    let (_folder, server) = serve(PAIR);
    let port = format!(":{:04X}", server.host.rsplit(':').next().unwrap().parse::<u16>().unwrap());
    let table = std::fs::read_to_string(format!("/proc/{}/net/tcp", server.process.id())).unwrap();
    let sockets = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let is_listening = |fields: &Vec<&str>| fields[3] == "0A" && fields[1].ends_with(&port);
    let addresses: Vec<_> = sockets.filter(is_listening).map(|fields| fields[1]).collect();
    assert_eq!(addresses, [format!("0100007F{port}")]);
}

#[test]
fn a_port_in_use_and_a_bad_file_end_the_command() {
    let (folder, server) = serve(PAIR);
    let port = server.host.rsplit(':').next().unwrap();
    let output = folder.command(&["view", "scene.toml", "--no-open", "--port", port]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains(&format!("cannot listen on port {port}")));

    folder.write("scene.toml", PAIR.replace("radius = 40", "radius = -4"));
    let output = folder.command(&["view", "scene.toml", "--no-open"]).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8(output.stderr).unwrap()), (Some(2), folder.refusal(&[])));
}

#[test]
fn it_reads_only_the_files_that_it_was_given_or_sent() {
    let (folder, server) = serve(PAIR);
    let map = b"type octile\nheight 1\nwidth 2\nmap\n..\n";
    folder.write("near.map", map);
    let host = format!("Host: {}", server.host);
    for path in ["/scene.toml", "/near.map", "/../near.map", "/../package.json"] {
        assert_eq!(server.send(&format!("GET {path}"), &[&host], b"").status, 404, "{path}");
    }
    assert!(server.send("GET /", &[&host], b"").head.contains("content-security-policy: default-src 'self'"));

    let scene = b"ticks = 1\n[map]\nfile = \"near.map\"\n";
    assert!(server.upload("/open", &[("sent.toml", scene)]).text().contains("choose it together with the scene"));
    let command = json!({ "act": { "command": { "text": "do = \"set_map\"\nfile = \"near.map\"" } } });
    assert!(server.refusal(command).contains("near.map is a file"));
    assert!(server.refusal(json!({ "example": "../scene.toml" })).contains("there is no example"));
    assert_eq!(server.status()["epoch"], 0);

    server.upload("/open", &[("sent.toml", scene), ("near.map", map)]).success();
    assert_eq!(server.ask(json!("survey"))["extent"], json!([[0.0, 0.0], [200.0, 100.0]]));
    assert_eq!(folder.files(), ["near.map", "scene.toml"]);
}

#[test]
fn what_is_sent_has_limits() {
    let (_folder, server) = serve(PAIR);
    let before = server.status();
    let padded = |length: usize| [&b"\"status\""[..], &vec![b' '; length - 8]].concat();
    assert_eq!(server.post("/request", &padded(1 << 20)).status, 200);
    for (answer, status, limit) in [
        (server.post("/request", &padded((1 << 20) + 1)), 413, "1 MiB"),
        (server.upload("/open", &[("long.toml", &padded((32 << 20) + 1))]), 400, "32 MiB"),
        (server.upload("/open", &[("long.replay", &padded(256 << 20))]), 413, "256 MiB"),
        (server.upload("/open", &[("a.map", &b""[..]); 65]), 413, "64 files"),
    ] {
        assert_eq!(answer.status, status);
        assert!(answer.text().contains(limit), "{}", answer.text());
    }

    let mut page = server.open_page();
    page.0.send(Message::text(format!("{}{}", plain_look(1), " ".repeat(4096)))).unwrap();
    assert!(reason_for_closing(page).contains("4096"));
    assert_eq!(server.status(), before);
}

#[test]
fn a_page_too_many_is_told_why() {
    let (_folder, server) = serve(PAIR);
    let mut pages: Vec<_> = (0..16).map(|_| server.open_page()).collect();
    pages.iter_mut().for_each(|page| assert_eq!(page.look(&plain_look(1)).agents_in_view(), 2));
    assert_eq!(reason_for_closing(server.open_page()), "the limit is 16 open pages");
}

#[test]
fn bad_files_and_values_get_the_words_of_the_command_line_and_lose_nothing() {
    let (_folder, server) = serve(SKIRMISH);
    server.go_to(10);
    server.select(json!({ "group": "red" }));
    let (before, folder) = (server.status(), Folder::new());
    let words_of_run = |scene: &str| {
        folder.write("scene.toml", scene);
        folder.refusal(&[]).trim_end().strip_prefix("error: ").unwrap().to_owned()
    };

    for scene in [&PAIR.replace("radius", "radios"), &PAIR.replace("group = \"red\"", "group = \"rod\""), "[", ""] {
        assert_eq!(server.upload("/open", &[("scene.toml", scene.as_bytes())]).text(), words_of_run(scene));
    }
    let message = server.refusal(json!({ "act": { "change": { "key": "radius", "value": "-4" } } }));
    assert!(message.contains("-4") && words_of_run(&PAIR.replace("= 40", "= -4")).ends_with(&message), "{message}");
    let cut = &server.save("replay")[..40];
    assert!(server.upload("/open", &[("cut.replay", cut)]).text().starts_with("cut.replay: "));

    for (request, words) in [
        (json!({ "act": { "erase": { "at": [0, 500] } } }), "the obstacle \"gate\" at tick 100"),
        (json!({ "act": { "go": { "spot": { "at": [1e9, 0] } } } }), "2000000"),
        (json!({ "act": { "command": { "text": "do = \"add_obstacle\"\npolygon = [[0, 0]]" } } }), "polygon"),
        (json!({ "speed": 0 }), "speed is 0"),
        (json!({ "seek": 3 }), "cannot go back"),
        (json!("dance"), "not understood"),
    ] {
        let message = server.refusal(request);
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(server.status(), before);
    assert_eq!(server.go_to(120), folder.hash(SKIRMISH));
}

#[cfg(target_os = "linux")]
#[test]
fn a_page_that_does_not_read_stalls_nothing_and_takes_no_memory() {
    const LOOKS: u32 = 400;
    let scene = "ticks = 60\n[[groups]]\nname = \"all\"\ncount = 20000\n";
    let (folder, server) = serve(scene);
    let resident_kib = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let line = status.lines().find(|line| line.starts_with("VmRSS:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<usize>().unwrap()
    };
    let (mut slow, _hidden) = (server.open_page(), server.open_page());
    let frame_kib = slow.look(&plain_look(0)).bytes.len() / 1024;
    let before = resident_kib();
    for serial in 1..=LOOKS {
        slow.want(&plain_look(serial));
        // Each answer shows that the server has had a turn in which to make the frame.
        server.status();
    }
    assert!(resident_kib() < before + frame_kib * LOOKS as usize / 10, "{before} KiB became {}", resident_kib());

    assert_eq!(server.go_to(60), folder.hash(scene));
    assert_eq!(server.open_page().look(&plain_look(1)).header["tick"], 60);
    let last = std::iter::repeat_with(|| slow.frame()).find(|frame| frame.header["serial"] == LOOKS).unwrap();
    assert_eq!(last.header["tick"], 60);
}
