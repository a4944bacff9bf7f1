//! Agents chosen by their numbers.

use crate::support::Folder;

/// Agents 0 to 3 are red, and 4 and 5 blue.
const ARMIES: &str = r#"ticks = 20
[[groups]]
name = "red"
positions = [[0, 0], [0, 200], [0, 400], [0, 600]]
[[groups]]
name = "blue"
team = 1
positions = [[900, 0], [900, 600]]
[[commands]]
"#;

#[test]
fn numbers_and_runs_select_across_groups() {
    let run = Folder::new().run(&format!("{ARMIES}do = 'hold'\nagents = [0, [3, 4]]"));
    let holding: Vec<_> = (0..6).filter(|&agent| run.at(1, agent).state == "holding").collect();
    assert_eq!(holding, [0, 3, 4]);
}

#[test]
fn a_target_may_be_a_number() {
    let run = Folder::new().run(&format!("{ARMIES}do = 'chase'\ngroup = 'red'\ntarget = 5"));
    let targets: Vec<_> = run.of("chase_started").map(|event| event["other"].as_u64()).collect();
    assert_eq!(targets, [Some(5); 4]);
}

#[test]
fn a_bad_number_is_refused_with_its_line() {
    let folder = Folder::new();
    for (keys, words) in [
        ("agents = [[2, 6]]\ndo = 'stop'", "there is no agent 6"),
        ("agents = [[3, 2]]\ndo = 'stop'", "[first, last]"),
        ("agents = [-1]\ndo = 'stop'", "an agent's number"),
        ("agents = []\ndo = 'stop'", "at least one number"),
        ("group = 'red'\ndo = 'chase'\ntarget = 6", "there is no agent 6"),
    ] {
        folder.write("scene.toml", format!("{ARMIES}{keys}"));
        let message = folder.refusal(&[]);
        assert!(message.contains(words) && message.contains("10"), "{message}");
    }
}
