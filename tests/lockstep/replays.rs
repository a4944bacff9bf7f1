//! Recording, playing, seeking and comparing.

use phalanx::*;

use crate::battle::{new_world, packet, play_until, with};
use crate::bytes::Parts;

pub fn serial() -> WorldDef {
    with(|def: &mut WorldDef| def.thread_count = 1)
}

pub fn recorded(keyframe_interval: u32, play: impl FnOnce(&mut World)) -> Vec<u8> {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), new_world(|_| {}));
    let path = folder.path().join("match");
    world.start_recording(&path, keyframe_interval).unwrap();
    play(&mut world);
    world.stop_recording().unwrap();
    std::fs::read(path).unwrap()
}

/// What each step gave.
pub fn played(file: &[u8]) -> Vec<Played> {
    let mut replay = Replay::open(file, &serial()).unwrap();
    std::iter::repeat_with(|| replay.advance().unwrap()).take_while(|&played| played != Played::Ended).collect()
}

#[test]
fn a_replay_verifies_and_seeks_both_ways() {
    let mut hashes = Vec::new();
    let file = recorded(25, |world| {
        // It waits during a keyframe, and must not apply twice.
        world.submit(&packet([30, 0, 0], vec![Command::MixChecksum(1)])).unwrap();
        hashes = play_until(world, 0, 120);
    });
    assert_eq!(played(&file), [Played::Verified; 120]);
    let mut replay = Replay::open(&file, &serial()).unwrap();
    assert_eq!((replay.ticks(), replay.is_complete()), (0..=120, true));
    for tick in [110, 31, 33, 50, 49, 1, 120, 75] {
        replay.seek(tick).unwrap();
        assert_eq!(replay.world().hash(), hashes[tick as usize - 1].0, "at tick {tick}");
    }
    assert_eq!(replay.seek(121).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_replay_holds_what_was_left_after_rollbacks() {
    let mut hash = 0;
    let file = recorded(10, |world| {
        play_until(world, 0, 15);
        let snapshot = world.save(&[]).unwrap();
        world.apply(&Command::SetMap(None)).unwrap();
        play_until(world, 1, 32);
        world.restore(&snapshot).unwrap();
        hash = play_until(world, 2, 28).pop().unwrap().0;
    });
    assert_eq!(played(&file), [Played::Verified; 28]);
    assert_eq!(Replay::open(&file, &serial()).unwrap().recorded_hash(28), Some(hash));
}

#[test]
fn a_recording_plays_up_to_any_cut() {
    let (folder, mut world) = (tempfile::tempdir().unwrap(), new_world(|_| {}));
    let path = folder.path().join("match");
    world.start_recording(&path, 0).unwrap();
    play_until(&mut world, 0, 20);
    // The world is still recording, as it would be at a crash.
    let file = std::fs::read(&path).unwrap();
    assert!(!Replay::open(&file, &serial()).unwrap().is_complete());
    assert_eq!(played(&[&file[..], &[0; 100]].concat()), [Played::Verified; 20]);
    assert_eq!(played(&file[..file.len() - 1]), [Played::Verified; 19]);
    for cut in (1000..file.len()).step_by(997) {
        assert!(played(&file[..cut]).iter().all(|&played| played == Played::Verified));
    }
    assert_eq!(Replay::open(&file[..50], &serial()).err().map(|error| error.kind()), Some(ErrorKind::BadData));
}

#[test]
fn a_replay_plays_up_to_a_flipped_bit_and_reports_it() {
    let file = recorded(10, |world| drop(play_until(world, 0, 20)));
    assert_eq!(Replay::open(&file, &serial()).unwrap().damage(), None);
    let mut start = 6;
    let mut steps = 0;
    for (place, (tag, payload)) in Parts::of(&file).sections.into_iter().enumerate() {
        let end = start + 16 + payload.len();
        // In the section's tag, its size, its middle and its checksum.
        for at in [start, start + 5, (start + end) / 2, end - 1] {
            let mut damaged = file.clone();
            damaged[at] ^= 4;
            let opened = Replay::open(&damaged, &serial());
            if place == 0 {
                assert_eq!(opened.err().map(|error| error.kind()), Some(ErrorKind::BadData));
                continue;
            }
            let replay = opened.unwrap();
            assert_eq!((replay.ticks(), replay.is_complete()), (0..=steps, false));
            assert!(replay.damage().unwrap().to_string().starts_with("the replay is damaged"));
            assert_eq!(played(&damaged), vec![Played::Verified; steps as usize]);
        }
        steps += u32::from(tag == *b"STEP");
        start = end;
    }
    assert_eq!(steps, 20);
}

#[test]
fn another_simulation_version_plays_unverified() {
    let mut parts = Parts::of(&recorded(0, |world| drop(play_until(world, 0, 3))));
    for tag in [b"JUMP", b"KEYF"] {
        for snapshot in parts.all(tag) {
            let mut inner = Parts::of(snapshot);
            inner.all(b"HEAD").for_each(|header| header[1] += 1);
            *snapshot = inner.sealed();
        }
    }
    assert_eq!(played(&parts.sealed()), [Played::Unverified; 3]);
}

#[cfg(feature = "cli")]
mod diffs {
    use super::*;
    use crate::battle::battle_at;

    fn heavier(agent: AgentId) -> Command {
        Command::Change { agents: vec![agent], change: with(|change: &mut AgentChange| change.mass = Some(101.0)) }
    }

    /// A battle in which one agent gets heavier at tick 20, if `is_changed`.
    fn battle(is_changed: bool) -> (Vec<u8>, AgentId) {
        let mut agent = AgentId::NULL;
        let file = recorded(0, |world| {
            play_until(world, 0, 20);
            agent = world.agent_ids().next().unwrap();
            is_changed.then(|| world.apply(&heavier(agent)).unwrap());
            play_until(world, 0, 21);
        });
        (file, agent)
    }

    #[test]
    fn replays_part_at_a_tick_an_agent_and_a_field() {
        let [(plain, agent), (changed, _)] = [false, true].map(battle);
        assert_eq!(diff(&plain, &plain, &serial()), Ok(None));
        assert_eq!(diff(&battle_at(0, 15).save(&[]).unwrap(), &plain, &serial()), Ok(None));
        let found = diff(&plain, &changed, &serial()).unwrap().unwrap();
        assert_eq!((found.tick, found.agent, &*found.field, found.note), (21, Some(agent), "def.mass", None));
        assert_eq!(found.values, ["0.0", "101.0"]);
    }

    #[test]
    fn damage_hides_no_difference_and_is_not_taken_for_agreement() {
        let [(plain, _), (changed, _)] = [false, true].map(battle);
        let mut damaged = plain.clone();
        damaged[plain.len() - 100] ^= 1;
        assert_eq!(diff(&damaged, &changed, &serial()).unwrap().unwrap().tick, 21);
        assert_eq!(diff(&damaged, &plain, &serial()).unwrap_err().kind(), ErrorKind::BadData);
    }

    #[test]
    fn a_peer_that_computed_something_else_is_named() {
        // Without its command, the change looks like a fault of that peer's machine.
        let [(plain, agent), (changed, _)] = [false, true].map(battle);
        let (mut parts, known) = (Parts::of(&changed), Parts::of(&plain).sections);
        parts.sections.retain(|section| section.0 != *b"CMND" || known.contains(section));
        assert_eq!(played(&parts.sealed()).iter().position(|&played| played == Played::Diverged), Some(20));
        let found = diff(&plain, &parts.sealed(), &serial()).unwrap().unwrap();
        assert_eq!((found.tick, found.agent), (21, Some(agent)));
        assert!(found.note.unwrap().contains("the second peer computed something else"));
    }

    #[test]
    fn snapshots_differ_wherever_their_hashes_do() {
        let (mut world, mut dice) = (battle_at(0, 40), crate::battle::Dice::new(1));
        for kind in 0..crate::battle::KINDS {
            let (before, hash) = (world.save(&[]).unwrap(), world.hash());
            dice.command(kind, &mut world).map(|command| world.apply(&command));
            let found = diff(&before, &world.save(&[]).unwrap(), &serial()).unwrap();
            assert_eq!(found.is_some(), world.hash() != hash, "kind {kind}: {found:?}");
        }
    }
}
