//! The scenes of each release, and what its command saved of them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use crate::support::Folder;

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name].iter().collect()
}

fn folder_of(release: &str) -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(fixture("scenes").join(release)).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    folder
}

/// The rows of the first tick of a trace.
fn first_rows(trace: &str) -> Vec<&str> {
    let tick = |row: &str| row.split(',').next().map(String::from);
    let rows = || trace.lines().skip(1);
    rows().take_while(|&row| tick(row) == rows().next().and_then(tick)).collect()
}

#[test]
fn each_scene_plays_and_does_what_it_says() {
    let cases = [
        ("0.1.0", "siege.toml", "spawned sensed chase_started formation_ready removed"),
        ("0.1.0", "skirmish.toml", "spawned sensed chase_started formation_ready removed"),
        ("0.1.1", "additions.toml", "attacked damaged healed died impact squad_interrupted squad_disbanded"),
        ("0.1.1", "additions.toml", "squad agent projectiles fog found path reach line_of_sight nearest_free"),
        ("0.1.1", "moat.toml", "damaged"),
    ];
    for (release, scene, expected) in cases {
        let folder = folder_of(release);
        let output = folder.command(&["run", scene, "--events", "e.jsonl"]).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let kind =
            |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["kind"].as_str().map(String::from);
        let kinds: BTreeSet<_> = folder.text("e.jsonl").lines().filter_map(kind).collect();
        assert!(expected.split(' ').all(|kind| kinds.contains(kind)), "{scene} raised only {kinds:?}");
    }
}

#[test]
fn each_saved_run_resumes_where_it_was_with_its_names() {
    for (release, format, name) in [("0.1.0", 1, "siege"), ("0.1.0", 1, "skirmish"), ("0.1.1", 2, "additions")] {
        let folder = folder_of(release);
        let [snapshot, trace] = ["snapshot", "csv"].map(|kind| fixture(&format!("v{format}.{name}.{kind}")));
        let mut resume = folder.command(&["run", &format!("{name}.toml"), "--trace", "t.csv", "--resume"]);
        let output = resume.arg(snapshot).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let expected = fs::read_to_string(trace).unwrap();
        assert!(expected.lines().count() > 10);
        assert_eq!(first_rows(&folder.text("t.csv")), Vec::from_iter(expected.lines()), "{name}");
    }
}

/// Release 0.1.0 saved its scenes in the same way.
#[test]
#[ignore = "`cargo xtask bless --fixtures` runs it"]
fn write() {
    let folder = folder_of("0.1.1");
    folder.succeed(&["run", "additions.toml", "--ticks", "7", "--save", "saved", "--trace", "t.csv"]);
    let trace = folder.text("t.csv");
    let last_rows: String = trace.split_inclusive('\n').filter(|row| row.starts_with("7,")).collect();
    for (kind, bytes) in [("snapshot", folder.bytes("saved")), ("csv", last_rows.into_bytes())] {
        let path = fixture(&format!("v{}.additions.{kind}", phalanx::FORMAT_VERSION));
        assert!(!path.exists(), "{} is what a release stored, and must stay as it is", path.display());
        fs::write(path, bytes).unwrap();
    }
}
