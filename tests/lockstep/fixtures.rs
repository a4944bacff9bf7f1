//! Files of each format version, which every later release must open.

use std::path::PathBuf;

use phalanx::*;

use crate::battle::{Dice, KINDS, battle_at, new_world, packet, play_until, step};
use crate::replays::{played, recorded, serial};

const TICK: u32 = 80;
const HOST: &[u8] = b"the host's own";

fn path(version: u16, kind: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", &format!("v{version}.{kind}")].iter().collect()
}

/// What the snapshot says of its world, in terms that no later release changes.
fn census(world: &World) -> String {
    let line = |agent| {
        let AgentState { id, position, goal, activity, team, radius, user, .. } = world.agent(agent).unwrap();
        let (at, goal) = (position.to_array(), goal.truncate().to_array());
        format!("{:x} at {at:?} for {goal:?} {} team {} radius {radius} user {user}\n", id.0, activity.name(), team.0)
    };
    world.agent_ids().map(line).collect()
}

#[test]
#[ignore = "`cargo xtask bless --fixtures` runs it"]
fn write() {
    let (mut world, mut dice) = (battle_at(0, TICK), Dice::new(0));
    let mut commands: Vec<_> = (0..KINDS).filter_map(|kind| dice.command(kind, &mut world)).collect();
    commands.iter().for_each(|command| drop(world.apply(command)));
    world.submit(&packet([TICK + 2, 0, 0], vec![Command::MixChecksum(1)])).unwrap();
    commands.extend([Command::AddPeer { peer: 2, tick: 99 }, Command::RemovePeer { peer: 2, tick: 99 }]);
    let files = [
        ("snapshot", world.save(HOST).unwrap()),
        ("census", census(&world).into_bytes()),
        ("packet", packet([TICK + 1, 1, 7], commands)),
        ("replay", recorded(50, |world| drop(play_until(world, 0, TICK)))),
    ];
    for (kind, bytes) in files.into_iter().chain(crate::mid_siege::files()) {
        let path = path(FORMAT_VERSION, kind);
        assert!(!path.exists(), "{} is what a release stored, and must stay as it is", path.display());
        std::fs::write(path, bytes).unwrap();
    }
}

#[test]
fn each_snapshot_opens_and_takes_its_packet() {
    for version in 1..=FORMAT_VERSION {
        let read = |kind| std::fs::read(path(version, kind)).unwrap();
        let [snapshot, expected, packet] = ["snapshot", "census", "packet"].map(read);
        let mut world = new_world(|_| {});
        let info = world.restore(&snapshot).unwrap();
        assert_eq!((info.tick, info.host, census(&world).into_bytes()), (TICK, HOST, expected));

        let decoded = Packet::decode(&packet).unwrap();
        assert_eq!(decoded.address, Address { tick: TICK + 1, peer: 1, sequence: 7 });
        assert!(matches!(decoded.commands[..], [Command::SetMap(_), .., Command::RemovePeer { peer: 2, tick: 99 }]));
        let spawns = decoded.commands.iter().map(|command| match command {
            Command::Spawn { positions, .. } => positions.len(),
            _ => 0,
        });
        world.submit(&packet).unwrap();
        (0..10).for_each(|_| step(&mut world));
        let spawned = world.drain_events(usize::MAX).filter(|event| event.kind == EventKind::Spawned).count();
        assert!(spawned > 0 && spawned == spawns.sum::<usize>(), "version {version} spawned {spawned}");
    }
}

#[test]
fn each_replay_opens_and_verifies_under_its_own_simulation_version() {
    for version in 1..=FORMAT_VERSION {
        let file = std::fs::read(path(version, "replay")).unwrap();
        let is_ours = Replay::open(&file, &serial()).unwrap().simulation_version() == SIMULATION_VERSION;
        let expected = [if is_ours { Played::Verified } else { Played::Unverified }; TICK as usize];
        assert!(played(&file) == expected, "results have changed: see \"When results change\" in docs/determinism.md");
    }
}
