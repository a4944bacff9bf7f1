use super::*;
use crate::base::error::ErrorKind;
use crate::serial::codec;
use crate::terrain::CellPatch;

/// Plays a battle in which the ground keeps changing, and gives the state after each tick.
fn battle(seed: u64, exec: &Executor, mut meddle: impl FnMut(&mut Ghosts)) -> Vec<(u64, Vec<Course>)> {
    let mut dice = Dice::new(seed);
    let map = (seed > 0).then(|| dice.map(8000.0, 300, seed == 1));
    let mut world = Ghosts::new(map.as_ref(), &(0..30).map(|_| dice.polygon(8000.0)).collect::<Vec<_>>());
    let mut history = vec![];
    for tick in 0..70 {
        match tick % 10 {
            0 => (0..6).for_each(|index| world.send(dice.point(8000.0), dice.point(8000.0), [40.0, 90.0][index % 2])),
            2 => drop(world.navigation.add_wall(100 + tick, &dice.polygon(8000.0)).unwrap()),
            4 => drop(world.navigation.remove_obstacle(tick / 10).unwrap()),
            6 => world.navigation.set_blockers(&(0..9).map(|_| (dice.point(8000.0), 60.0)).collect::<Vec<_>>()),
            8 if map.is_some() => {
                let costs = (0..25).map(|_| dice.below(seed as u32 + 1) as u8).collect();
                let patch =
                    CellPatch { corner: [dice.below(70), dice.below(70)], size: [5, 5], costs, ..CellPatch::default() };
                world.navigation.patch_cells(&patch).unwrap();
            }
            _ => {}
        }
        world.eject();
        meddle(&mut world);
        world.guide(&world.awake(), exec);
        world.walk();
        history.push((world.navigation.digest(), world.courses.clone()));
    }
    history
}

fn through_bytes(navigation: &Navigation) -> (SavedTerrain, SavedRoutes) {
    let mut bytes = vec![];
    codec::encode(&(navigation.save_terrain(), navigation.save_routes()), &mut bytes);
    codec::decode(&bytes).unwrap()
}

#[test]
fn caches_restores_and_threads_never_show() {
    for seed in 0..3 {
        let serial = Executor::default();
        let expected = battle(seed, &serial, |_| {});
        assert!(seed == 0 || expected.iter().any(|(_, courses)| courses.iter().any(Course::is_pending)));
        let rebuilt = battle(seed, &serial, |world| {
            if world.tick % 7 == 3 {
                let (terrain, routes) = through_bytes(&world.navigation);
                world.navigation = Navigation::new(if world.tick == 3 { 100_000 } else { 1 << 30 });
                world.navigation.restore_serially(Some(&terrain), &routes).unwrap();
            }
        });
        assert!(rebuilt == expected, "seed {seed} differs with cold caches");
        let rolled_back = battle(seed, &Executor::new(2).unwrap(), |world| {
            let terrain = world.navigation.save_terrain();
            let saved = (world.navigation.save_routes(), world.ghosts.clone(), world.courses.clone(), world.tick);
            world.navigation.can_reach(world.ghosts[0].at, world.ghosts[1].at, 40.0);
            world.send(world.ghosts[0].at, world.ghosts[2].at, 40.0);
            world.navigation.find_path(world.ghosts[3].at, world.ghosts[1].at, 90.0, MoveFilter::default());
            world.navigation.add_wall(999, &Dice::new(world.tick.into()).polygon(8000.0)).unwrap();
            if seed > 0 {
                let corner = [world.tick, 9];
                let patch = CellPatch { corner, size: [2, 2], costs: vec![0, 1, 1, 7], ..CellPatch::default() };
                world.navigation.patch_cells(&patch).unwrap();
            }
            world.eject();
            world.run(2);
            world.navigation.restore_serially(Some(&terrain), &saved.0).unwrap();
            (_, world.ghosts, world.courses, world.tick) = saved;
        });
        assert!(rolled_back == expected, "seed {seed} differs with caches that ran ahead");
    }
}

#[test]
fn the_cache_keeps_to_its_cap() {
    battle(2, &Executor::default(), |world| {
        assert!(world.tick > 3 || world.navigation.cache.memory() <= 50_000);
        world.navigation.cache.cap = if world.tick < 3 { 50_000 } else { usize::MAX };
    });
}

#[test]
fn a_failed_restore_changes_nothing() {
    let (terrain, routes) = through_bytes(&Ghosts::new(Some(&field(500.0, 100.0)), &[]).navigation);
    let mut navigation = Ghosts::new(None, &[rectangle(0.0, 0.0, 9.0, 9.0)]).navigation;
    let (digest, other) = (navigation.digest(), navigation.save_terrain());
    assert_eq!(navigation.restore_serially(None, &routes).unwrap_err().kind(), ErrorKind::WrongState);
    assert_eq!(navigation.restore_serially(Some(&other), &routes).unwrap_err().kind(), ErrorKind::BadData);
    assert_eq!(navigation.digest(), digest);
    navigation.restore_serially(Some(&terrain), &routes).unwrap();
    assert_ne!(navigation.digest(), digest);
}
