//! Valid inputs, made from three small scenes that use every feature, so that they follow the formats.

use phalanx::*;

use crate::exercise::{restored, serial};
use crate::stored::SNAPSHOTS;
use crate::{Dice, calls, scenes};

const SCENES: [&str; 3] =
    [include_str!("../scenes/war.toml"), include_str!("../scenes/siege.toml"), include_str!("../scenes/skirmish.toml")];
pub const MAP: &str = include_str!("../scenes/town.map");
/// When orders, routes and formations are under way.
const BUSY_TICK: u32 = 6;

pub fn scenes() -> Vec<Vec<u8>> {
    SCENES.map(Vec::from).into()
}

pub fn maps() -> Vec<Vec<u8>> {
    let windows = format!("\u{FEFF}{}", MAP.replace('\n', "\r\n"));
    vec![MAP.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect()]
}

/// What a page sends to the viewer. Empty lines part one visit from the next.
pub fn gestures() -> Vec<Vec<u8>> {
    include_str!("../scenes/viewer.txt").split("\n\n").map(Vec::from).collect()
}

pub fn calls() -> Vec<Vec<u8>> {
    (0..64).map(|seed| Dice::new(seed).bytes(calls::MOST_BYTES / 2)).collect()
}

/// Three of each scene. The first is of the world that the other targets load their input into.
pub fn snapshots() -> Vec<Vec<u8>> {
    let mut snapshots = Vec::new();
    for text in SCENES {
        play(text, |world| {
            if world.tick() == BUSY_TICK {
                let hold = Command::Hold { agents: world.agent_ids().take(2).collect() };
                snapshots.extend([world.save(&[]).unwrap(), world.save_for_rollback(&[]).unwrap()]);
                let mut peer = restored(&snapshots[snapshots.len() - 2], true);
                peer.apply(&Command::AddPeer { peer: 0, tick: BUSY_TICK + 1 }).unwrap();
                peer.submit(&packet(BUSY_TICK + 1, hold)).unwrap();
                for tick in 1..=5 {
                    peer.close_tick(BUSY_TICK + tick, 0, u32::from(tick == 1)).unwrap();
                }
                snapshots.push(peer.save(b"host").unwrap());
            }
        });
    }
    snapshots
}

pub fn replays() -> Vec<Vec<u8>> {
    SCENES.map(|text| recording(text, 8)).into()
}

/// One for each command of the scenes, and for each kind that they lack.
pub fn packets() -> Vec<Vec<u8>> {
    let mut commands = vec![
        Command::MixChecksum(1),
        Command::AddPeer { peer: 2, tick: 9 },
        Command::RemovePeer { peer: 1, tick: 9 },
        Command::PrepareRoutes(WalkerDef::default()),
        Command::SetAttitudeSolver(AttitudeTable::ask(&[Team(1), Team(2)], |_, _| Attitude::Neutral).unwrap()),
        Command::RegisterSources { agents: vec![first_agent()], senses: SenseSet(1), registered: false },
    ];
    for recording in SCENES.map(|text| recording(text, 0)) {
        let mut replay = Replay::open(&recording, &serial()).unwrap();
        while replay.advance().unwrap() != Played::Ended {
            commands.extend_from_slice(replay.commands());
        }
    }
    commands.into_iter().map(|command| packet(BUSY_TICK, command)).collect()
}

fn first_agent() -> AgentId {
    restored(&SNAPSHOTS[0], false).agent_ids().next().unwrap()
}

fn packet(tick: u32, command: Command) -> Vec<u8> {
    Packet::new(Address { tick, peer: 0, sequence: 0 }, vec![command]).encode().unwrap()
}

fn recording(text: &str, keyframe_interval: u32) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("seed.replay");
    play(text, |world| {
        if world.tick() == 0 {
            world.start_recording(&path, keyframe_interval).unwrap();
        }
    });
    std::fs::read(path).unwrap()
}

fn play(text: &str, mut before_step: impl FnMut(&mut World)) {
    let scene = scenes::read(text.as_bytes(), MAP.as_bytes()).unwrap();
    let mut runner = scenes::set_up(&scene).unwrap();
    for _ in 0..scene.ticks {
        before_step(&mut runner.world);
        runner.advance().unwrap();
    }
}
