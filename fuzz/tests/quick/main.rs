//! The quick version: a fixed series of mutants of each seed, and every input that once found a fault.

mod counts;

use std::fs;
use std::panic::catch_unwind;

use phalanx::{CommandKind, Packet};
use phalanx_fuzz::{CALLS, Dice, MAP, MESSAGE, PACKET, REPLAY, SCENE, SNAPSHOT, Target, VIEWER};

/// A target in which no fault was ever found has no folder.
fn try_kept_inputs(target: &Target) {
    for path in fs::read_dir(target.folder("faults")).into_iter().flatten().map(|entry| entry.unwrap().path()) {
        println!("{}", path.display());
        (target.run)(&fs::read(path).unwrap());
    }
}

fn try_mutants(target: &Target, count: usize) {
    try_kept_inputs(target);
    let (seeds, mut outcomes) = ((target.seeds)(), [0; 2]);
    for case in 0..count {
        let mutant = (target.mutate)(&seeds[case % seeds.len()], &mut Dice::new(case as u64));
        let is_accepted = catch_unwind(|| (target.run)(&mutant)).unwrap_or_else(|_| {
            let folder = target.folder("artifacts");
            let path = folder.join(format!("mutant-{case}"));
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, &mutant)).unwrap();
            panic!("the input is in {}", path.display())
        });
        outcomes[usize::from(is_accepted)] += 1;
    }
    assert!(outcomes.iter().all(|&outcome| outcome > count / 50), "refused and accepted: {outcomes:?}");
}

#[test]
fn the_seeds_hold_every_kind_of_command() {
    let packets = (PACKET.seeds)().into_iter().map(|packet| Packet::decode(&packet).unwrap());
    let kinds: Vec<_> = packets.map(|packet| packet.commands[0].kind()).collect();
    let missing: Vec<_> = CommandKind::ALL.iter().filter(|kind| !kinds.contains(kind)).collect();
    assert!(missing.is_empty(), "the scenes in fuzz/scenes lack {missing:?}");
}

#[test]
fn messages() {
    try_mutants(&MESSAGE, 200);
}

#[test]
fn viewer() {
    assert!((VIEWER.seeds)().iter().all(|seed| (VIEWER.run)(seed)), "a line of viewer.txt is refused");
    try_mutants(&VIEWER, 200);
}

#[test]
fn snapshots() {
    try_mutants(&SNAPSHOT, 1500);
}

#[test]
fn replays() {
    try_mutants(&REPLAY, 300);
}

#[test]
fn packets() {
    try_mutants(&PACKET, 1000);
}

#[test]
fn scenes() {
    try_mutants(&SCENE, 500);
}

#[test]
fn maps() {
    try_mutants(&MAP, 1000);
}

#[test]
fn calls() {
    try_mutants(&CALLS, 200);
}
