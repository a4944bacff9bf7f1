//! Two proofs that snapshots hold everything, and that each proof can fail.

use std::collections::BTreeSet;

use ggrs::{GgrsError, GgrsRequest, PredictRepeatLast, SessionBuilder};
use phalanx::World;

use crate::battle::{new_world, play_tick, play_until};
use crate::bytes::without_fields;
use crate::damage::for_cases;

const TICKS: u32 = 250;
/// The tables, cut before the random stream, the tick of the last progress and a return's timers.
const OMISSIONS: [(&[u8; 4], usize); 3] = [(b"RAND", 1), (b"WALK", 8), (b"RTRN", 1)];

fn save(world: &World, omission: Option<(&[u8; 4], usize)>) -> Vec<u8> {
    let snapshot = world.save(&[]).unwrap();
    omission.map_or(snapshot.clone(), |omission| without_fields(&snapshot, omission))
}

/// The first tick on which a battle that moves to a new world before each step parts from one that does not.
fn first_mismatch(seed: u64, ticks: u32, omission: Option<(&[u8; 4], usize)>) -> Option<usize> {
    let [mut steady, mut restored] = [(); 2].map(|()| new_world(|def| def.seed = seed));
    play_until(&mut steady, seed, ticks).into_iter().position(|expected| {
        let snapshot = save(&restored, omission);
        restored = new_world(|def| def.tick_rate = 7);
        restored.restore(&snapshot).unwrap();
        play_tick(&mut restored, seed) != expected
    })
}

#[test]
fn saving_and_restoring_on_every_tick_changes_nothing() {
    for_cases(4, |seed| assert_eq!(first_mismatch(seed, TICKS, None), None));
}

#[test]
fn the_battles_reach_every_activity() {
    let mut seen = BTreeSet::new();
    for seed in 0..4 {
        let mut world = new_world(|def| def.seed = seed);
        for _ in 0..TICKS {
            play_tick(&mut world, seed);
            seen.extend(world.agent_ids().map(|agent| world.agent(agent).unwrap().activity.name()));
        }
    }
    assert_eq!(seen.len(), 10, "{seen:?}");
}

#[test]
fn saving_and_restoring_on_every_tick_notices_a_missing_field() {
    for omission in OMISSIONS {
        assert!(first_mismatch(0, 100, Some(omission)).is_some(), "{omission:?}");
    }
}

struct Game;

impl ggrs::Config for Game {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = Vec<u8>;
    type Address = ();
}

fn sync_test(seed: u64, frames: u32, omission: Option<(&[u8; 4], usize)>) -> Result<(), GgrsError> {
    let builder = SessionBuilder::<Game>::new().with_num_players(1)?.with_check_distance(5);
    let (mut session, mut world) = (builder.start_synctest_session()?, new_world(|_| {}));
    for frame in 0..frames {
        session.add_local_input(0, (frame / 7) as u8)?;
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    cell.save(frame, Some(save(&world, omission)), Some(world.hash().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => drop(world.restore(&cell.load().unwrap()).unwrap()),
                GgrsRequest::AdvanceFrame { inputs } => drop(play_tick(&mut world, seed << 8 | u64::from(inputs[0].0))),
            }
        }
    }
    assert_eq!(world.tick(), frames);
    Ok(())
}

#[test]
fn a_ggrs_sync_test_passes() {
    for_cases(1, |seed| sync_test(seed, 200, None).unwrap());
}

#[test]
fn a_ggrs_sync_test_notices_a_missing_field() {
    for omission in OMISSIONS {
        assert!(matches!(sync_test(0, 100, Some(omission)), Err(GgrsError::MismatchedChecksum { .. })), "{omission:?}");
    }
}
