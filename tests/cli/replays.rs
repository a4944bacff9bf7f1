//! `--save`, `--resume`, `--record`, `replay` and `diff`.

use serde_json::{Value, json};

use crate::support::{Folder, PAIR};

const WALL: &str = "[[obstacles]]\nname = \"wall\"\npolygon = [[200, -50], [260, -50], [260, 50]]\n";
const LATER: &str = r#"
[[commands]]
tick = 10
do = "formation"
group = "red"
shape = "grid"
center = [0, 500]
max_ticks = 4
[[commands]]
tick = 20
do = "remove_obstacle"
name = "wall"
"#;

fn battle() -> (Folder, Value) {
    let folder = Folder::new();
    let hash = folder.hash([PAIR, LATER, WALL].concat());
    (folder, hash)
}

/// The exit status, and standard output and error together.
fn outcome(folder: &Folder, arguments: &[&str]) -> (i32, String) {
    let output = folder.command(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn replayed(folder: &Folder, arguments: &[&str]) -> Value {
    serde_json::from_str(&folder.succeed(&[&["replay", "--json"], arguments].concat())).unwrap()
}

#[test]
fn a_resumed_run_needs_only_the_scenes_later_commands() {
    let (folder, hash) = battle();
    // Before a formation, while it is pending, and between its delivery and its march.
    for tick in ["1", "12", "14"] {
        folder.write("scene.toml", [PAIR, LATER, WALL].concat());
        assert_eq!(folder.summary(&["--save", "saved", "--save-at", tick])["hash"], hash);
        folder.write("scene.toml", ["ticks = 30\nseed = 9\ntick_rate = 5", LATER].concat());
        assert_eq!(folder.summary(&["--resume", "saved"])["hash"], hash, "from tick {tick}");
    }
    assert!(folder.refusal(&["--resume", "saved", "--ticks", "3"]).contains("saved: the snapshot is of tick 14"));
    assert!(folder.refusal(&["--resume", "scene.toml"]).contains("scene.toml"));
    assert!(folder.refusal(&["--resume", "saved", "--save", "b", "--save-at", "31"]).contains("--save-at is 31"));
    folder.write("saved", &folder.bytes("saved")[..200]);
    assert!(folder.refusal(&["--resume", "saved"]).contains("saved: the snapshot is damaged"));
}

#[test]
fn a_replay_is_verified_sought_and_drawn() {
    let (folder, hash) = battle();
    folder.summary(&["--record", "match", "--keyframe-every", "8", "--trace", "run.csv"]);
    let whole = replayed(&folder, &["match", "--trace", "replay.csv"]);
    assert_eq!((&whole["hash"], &whole["verified"], &whole["complete"]), (&hash, &json!(true), &json!(true)));
    assert_eq!(folder.text("replay.csv"), folder.text("run.csv"));

    let picture = ["--picture-size", "200", "--picture-frames", "1", "--picture"];
    let early = folder.summary(&[&picture[..], &["run.png", "--ticks", "9"]].concat());
    let sought = replayed(&folder, &[&picture[..], &["replay.png", "match", "--from", "8", "--to", "9"]].concat());
    assert_eq!(sought["hash"], early["hash"]);
    assert!(folder.bytes("replay.png") == folder.bytes("run.png"));

    let file = folder.bytes("match");
    folder.write("cut", &file[..file.len() / 2]);
    let (status, text) = outcome(&folder, &["replay", "cut"]);
    assert!(status == 0 && text.contains("cut short") && text.contains("verified yes"), "{text}");
    let mut damaged = file.clone();
    damaged[file.len() / 2] ^= 1;
    folder.write("damaged", damaged);
    let played = replayed(&folder, &["damaged"]);
    assert!(played["damage"].is_string() && played["verified"] == true && played["complete"] == false, "{played}");
    let (status, text) = outcome(&folder, &["replay", "match", "--to", "31"]);
    assert!(status == 2 && text.contains("holds ticks 0 to 30"), "{text}");
}

#[test]
fn diff_names_the_tick_the_agent_and_the_field() {
    let (folder, _) = battle();
    folder.summary(&["--record", "a", "--save", "a25", "--save-at", "25"]);
    let change = "[[commands]]\ntick = 22\ndo = \"set_team\"\ngroup = \"red\"\nteam = 3\n";
    folder.write("scene.toml", [PAIR, LATER, change, WALL].concat());
    folder.summary(&["--record", "b", "--save", "b25", "--save-at", "25"]);
    for (files, tick) in [(["a", "b"], 23), (["a25", "b25"], 25), (["a", "b25"], 25)] {
        let (status, text) = outcome(&folder, &["diff", files[0], files[1]]);
        let expected = format!("tick     {tick}\nagent    0 (id 0x100000000)\nfield    team\nvalue    0 in a");
        assert!(status == 1 && text.starts_with(&expected), "{text}");
    }
    assert_eq!(outcome(&folder, &["diff", "a", "a"]), (0, "no difference in ticks 0 to 30\n".into()));
    let (status, text) = outcome(&folder, &["diff", "a25", "scene.toml"]);
    assert!(status == 2 && text.starts_with("error: scene.toml: this is not a Phalanx"), "{text}");
}
