//! The targets for snapshots, packets and replays.

use std::sync::LazyLock;

use phalanx::{Packet, Played, Replay, SnapshotInfo, World};

use crate::exercise::{exercise, restored, serial};
use crate::seeds;

pub static SNAPSHOTS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(seeds::snapshots);
pub static REPLAYS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(seeds::replays);

/// The input's last bit, which belongs to a checksum, chooses the network mode.
fn busy_world(input: &[u8]) -> World {
    restored(&SNAPSHOTS[0], is_networked(input))
}

fn is_networked(input: &[u8]) -> bool {
    input.last().is_some_and(|byte| byte % 2 == 1)
}

pub fn snapshot(bytes: &[u8]) -> bool {
    let mut world = busy_world(bytes);
    let before = world.hash();
    if world.restore(bytes).is_err() {
        assert_eq!(world.hash(), before, "a refused snapshot changed the world");
        return false;
    }
    SnapshotInfo::read(bytes).unwrap();
    exercise(&mut world, is_networked(bytes));
    true
}

pub fn packet(bytes: &[u8]) -> bool {
    let mut world = busy_world(bytes);
    if world.submit(bytes).is_err() {
        return false;
    }
    Packet::decode(bytes).unwrap();
    exercise(&mut world, is_networked(bytes));
    true
}

pub fn replay(bytes: &[u8]) -> bool {
    let Ok(mut replay) = Replay::open(bytes, &serial()) else { return false };
    let (first, last) = replay.ticks().into_inner();
    let mut plays = true;
    for tick in [last, first.midpoint(last)] {
        plays &= replay.seek(tick).is_ok();
    }
    while replay.advance().is_ok_and(|played| played != Played::Ended) {}
    phalanx::diff(&REPLAYS[0], bytes, &serial()).is_ok() && plays
}
