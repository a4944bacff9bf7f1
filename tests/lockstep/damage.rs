//! Damaged files are refused, or harmless, even when their checksums are right.

use std::panic::{AssertUnwindSafe, catch_unwind};

use phalanx::*;

use crate::battle::{Dice, KINDS, battle_at, new_world, packet, play_until, step};
use crate::bytes::{Parts, with_table};
use crate::replays::recorded;

/// `PHALANX_EFFORT=100 cargo test --test lockstep` tries that many times as many cases.
fn effort() -> u64 {
    std::env::var("PHALANX_EFFORT").map_or(1, |text| text.parse().unwrap())
}

const FLOATS: [f32; 8] = [f32::NAN, f32::MAX, -1e11, 9e11, 3.9e6, -1.0, 0.0, 1e-40];

/// Runs every case, so that one failure hides no other.
pub fn for_cases(count: u64, mut run: impl FnMut(u64)) {
    let fails = |&case: &u64| catch_unwind(AssertUnwindSafe(|| run(case))).is_err();
    assert_eq!((0..count * effort()).filter(fails).collect::<Vec<_>>(), [0; 0], "these cases failed");
}

/// Overwrites a byte or a float somewhere in a section, and seals the file again.
pub fn with_wrong_bytes(file: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut parts = Parts::of(file);
    let section = dice.below(parts.sections.len());
    let payload = &mut parts.sections[section].1;
    let at = dice.below(payload.len().max(1));
    let patch = match dice.below(4) {
        0 => FLOATS[dice.below(FLOATS.len())].to_le_bytes().to_vec(),
        1 => vec![0xff; 4],
        2 => vec![dice.below(4) as u8],
        _ => payload.get(at).map(|byte| byte ^ 1 << dice.below(8)).into_iter().collect(),
    };
    payload.iter_mut().skip(at).zip(patch).for_each(|(byte, new)| *byte = new);
    parts.sealed()
}

/// Changes one field in some agents. These are the likeliest faults to pass for a state that steps can reach.
fn with_wrong_field(snapshot: &[u8], dice: &mut Dice) -> Vec<u8> {
    let tags = [b"BODY", b"BODY", b"WALK", b"ASGN", b"CORS", b"RTRN", b"AWAK", b"CHAS", b"BEAT", b"LSTN", b"MEMO"];
    with_table(snapshot, tags[dice.below(tags.len())], |records| {
        let Some(word) = records.first().map(|record| dice.below(record.len())) else { return };
        let (way, bit, float) = (dice.below(5), 1 << dice.below(16), FLOATS[dice.below(FLOATS.len())]);
        for _ in 0..1 << dice.below(6) {
            let (slot, other) = (dice.below(records.len()), records[dice.below(records.len())][word]);
            let own = &mut records[slot][word];
            *own = [other, *own ^ bit, float.to_bits(), dice.below(8) as u32, u32::MAX][way];
        }
    })
}

type Mutation = fn(&[u8], &mut Dice) -> Vec<u8>;

/// Tries mutations of `file`, of which `accepts` must both take and refuse some.
fn try_mutations(file: &[u8], mutate: Mutation, count: u64, mut accepts: impl FnMut(&[u8]) -> bool) {
    let mut outcomes = [0; 2];
    for_cases(count, |case| outcomes[usize::from(accepts(&mutate(file, &mut Dice::new(case))))] += 1);
    assert!(outcomes[0] > count / 20 && outcomes[1] > count / 20, "refused and accepted: {outcomes:?}");
}

/// Steps, commands and reads a world, whose faults may show only later.
fn exercise(world: &mut World) {
    let mut dice = Dice::new(world.hash());
    for _ in 0..5 {
        let kind = 1 + dice.below(KINDS - 1);
        step(world);
        dice.command(kind, world).map(|command| world.apply(&command));
    }
    let agents: Vec<_> = world.agent_ids().collect();
    world.debug_lines(&agents, &[DebugKind::Neighbour, DebugKind::Route]);
    for agent in world.agent_ids().map(|agent| world.agent(agent).unwrap()) {
        assert!(agent.position.is_finite() && agent.yaw.is_finite(), "{agent:?}");
        assert!(world.memories(agent.id).is_ok() && world.return_state(agent.id).is_ok());
    }
    world.apply(&Command::Remove { agents }).unwrap();
    step(world);
}

fn try_snapshots(mutate: Mutation) {
    let mut world = battle_at(3, 130);
    world.submit(&packet([132, 0, 0], vec![Command::Hold { agents: world.agent_ids().take(3).collect() }])).unwrap();
    try_mutations(&world.save(&[]).unwrap(), mutate, 400, |damaged| {
        let before = world.hash();
        let accepted = world.restore(damaged).is_ok();
        if accepted {
            exercise(&mut world);
        } else {
            assert_eq!(world.hash(), before);
        }
        accepted
    });
}

#[test]
fn a_snapshot_with_wrong_contents() {
    try_snapshots(with_wrong_bytes);
}

#[test]
fn a_snapshot_with_wrong_fields() {
    try_snapshots(with_wrong_field);
}

#[test]
fn a_snapshot_from_the_end_of_time() {
    let mut world = battle_at(3, 100);
    (1..30).for_each(|handle| drop(world.apply(&Command::CancelFormation(FormationHandle(handle)))));
    let mut parts = Parts::of(&world.save(&[]).unwrap());
    // The tick, as a varint.
    parts.all(b"HEAD").for_each(|header| drop(header.splice(2..3, [0x80, 0xff, 0xff, 0xff, 0x0f])));
    assert_eq!(world.restore(&parts.sealed()).unwrap().tick, u32::MAX - 127);
    play_until(&mut world, 3, u32::MAX);
    exercise_commands(&mut world);
    assert_eq!(world.step().unwrap_err().kind(), ErrorKind::Limit);
}

fn exercise_commands(world: &mut World) {
    let mut dice = Dice::new(0);
    (0..KINDS).for_each(|kind| drop(dice.command(kind, world).map(|command| world.apply(&command))));
}

#[test]
fn a_packet_with_wrong_contents() {
    let (mut world, mut dice) = (battle_at(1, 30), Dice::new(0));
    let start = world.save(&[]).unwrap();
    let bytes = packet([30, 0, 0], (1..KINDS).filter_map(|kind| dice.command(kind, &mut world)).collect());
    try_mutations(&bytes, with_wrong_bytes, 150, |damaged| {
        world.restore(&start).unwrap();
        world.submit(damaged).map(|_| exercise(&mut world)).is_ok()
    });
}

#[test]
fn a_replay_with_wrong_contents() {
    let file = recorded(0, |world| drop(play_until(world, 0, 12)));
    try_mutations(&file, with_wrong_bytes, 100, |damaged| {
        let Ok(mut replay) = Replay::open(damaged, &crate::replays::serial()) else { return false };
        replay.seek(*replay.ticks().end()).is_ok() && replay.damage().is_none()
    });
}

#[test]
fn any_changed_or_missing_byte_is_noticed() {
    let mut world = new_world(|_| {});
    type Load = fn(&mut World, &[u8]) -> Option<Error>;
    let files: [(Vec<u8>, Load); 2] = [
        (world.save(b"health").unwrap(), |world, bytes| world.restore(bytes).err()),
        (packet([0, 0, 0], vec![Command::MixChecksum(1)]), |world, bytes| world.submit(bytes).err()),
    ];
    for (file, load) in files {
        for at in 0..file.len() {
            let mut changed = file.clone();
            changed[at] ^= 0x10;
            let kind = if (4..6).contains(&at) { ErrorKind::UnsupportedVersion } else { ErrorKind::BadData };
            assert_eq!(load(&mut world, &changed).map(|error| error.kind()), Some(kind));
            assert_eq!(load(&mut world, &file[..at]).map(|error| error.kind()), Some(ErrorKind::BadData));
        }
    }
}
