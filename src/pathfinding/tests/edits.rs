//! What a change of the ground costs the routes.

use super::*;
use crate::terrain::CellPatch;

/// 512 by 512 cells, of which a tenth are walls, with one walker from corner to corner.
fn rubble(is_prepared: bool) -> Ghosts {
    let mut dice = Dice::new(7);
    let mut map = field(25_600.0, 100.0);
    map.costs.iter_mut().for_each(|cost| *cost = u8::from(dice.below(10) > 0));
    for corner in [Vec2::splat(-23_000.0), Vec2::splat(23_000.0)] {
        paint(&mut map, corner - 300.0, corner + 300.0, 1);
    }
    let mut world = Ghosts::new(Some(&map), &[]);
    if is_prepared {
        world.navigation.prepare(40.0, MoveFilter::default(), &Executor::default());
    }
    world.send(Vec2::splat(-23_000.0), Vec2::splat(23_000.0), 40.0);
    world
}

/// A post beside the goal, which every search passes first.
fn toggle_post(world: &mut Ghosts) {
    if world.navigation.remove_obstacle(1).is_err() {
        world.navigation.add_wall(1, &rectangle(23_200.0, 23_200.0, 23_220.0, 23_220.0)).unwrap();
    }
}

fn ticks_to_route(world: &mut Ghosts, mut edit: impl FnMut(&mut Ghosts)) -> u32 {
    while world.courses[0].is_pending() {
        assert!(world.tick < 1000);
        edit(world);
        world.guide(&[0], &Executor::default());
    }
    world.tick
}

#[test]
fn a_prepared_map_routes_a_far_order_within_half_a_second() {
    assert!(ticks_to_route(&mut rubble(true), |_| {}) <= 15);
}

#[test]
fn an_edit_on_every_tick_hardly_delays_a_search() {
    let calm = ticks_to_route(&mut rubble(false), |_| {});
    let busy = ticks_to_route(&mut rubble(false), toggle_post);
    assert!(calm > 10 && busy <= 2 * calm, "{busy} ticks against {calm}");
}

#[test]
fn a_walker_follows_its_corridor_through_edits_and_without_a_cache() {
    let walk = |edit: fn(&mut Ghosts)| {
        let mut world = rubble(true);
        ticks_to_route(&mut world, |_| {});
        for _ in 0..40 {
            edit(&mut world);
            world.run(5);
        }
        world
    };
    let calm = walk(|_| {});
    assert!(length(walk(toggle_post).ghosts[0].at - calm.ghosts[0].at) < 100.0);
    let forgetful = walk(|world| world.navigation.cache.clear());
    assert_eq!((forgetful.ghosts, forgetful.navigation.cache.memory()), (calm.ghosts, 0));
}

#[test]
fn a_patch_that_changes_no_wall_leaves_the_routes_alone() {
    let mut world = rubble(false);
    world.run(5);
    let patch = CellPatch { corner: [484, 484], size: [3, 3], costs: vec![1; 9], ..CellPatch::default() };
    let before = (world.navigation.digest(), world.navigation.table.digest(), world.navigation.cache.memory());
    world.navigation.patch_cells(&patch).unwrap();
    assert_eq!(world.navigation.digest(), before.0);
    world.navigation.patch_cells(&CellPatch { heights: vec![5.0; 9], ..patch }).unwrap();
    assert_eq!((world.navigation.table.digest(), world.navigation.cache.memory()), (before.1, before.2));
}

#[test]
fn a_rollback_over_one_building_keeps_the_fields_and_the_other_tiles() {
    let mut world = rubble(true);
    ticks_to_route(&mut world, |_| {});
    world.navigation.table.prepared.clear();
    let navigation = &mut world.navigation;
    let saved = (navigation.save_terrain(), navigation.save_routes());
    let (digest, cached) = (navigation.digest(), navigation.cache.memory());
    navigation.add_wall(1, &rectangle(0.0, 0.0, 100.0, 100.0)).unwrap();
    navigation
        .patch_cells(&CellPatch { corner: [9, 9], size: [2, 2], costs: vec![0; 4], ..CellPatch::default() })
        .unwrap();
    navigation.restore_serially(Some(&saved.0), &saved.1).unwrap();
    assert_eq!(navigation.digest(), digest);
    assert!(navigation.cache.memory() > cached * 95 / 100);
    let route = navigation.table.routes[0];
    assert!(navigation.cache.fields.peek(route.id, route.field_key()).is_some());
}

#[test]
fn a_full_cache_drops_only_its_excess() {
    let mut world = rubble(true);
    ticks_to_route(&mut world, |_| {});
    let cap = world.navigation.cache.memory() * 9 / 10;
    world.navigation.cache.cap = cap;
    world.run(1);
    assert!((cap * 99 / 100..=cap).contains(&world.navigation.cache.memory()));
    let route = world.navigation.table.routes[0];
    assert!(world.navigation.cache.fields.peek(route.id, route.field_key()).is_some());
}

#[test]
fn a_search_ends_while_the_least_cost_keeps_changing() {
    let mut dice = Dice::new(7);
    let mut map = field(9600.0, 100.0);
    map.costs.iter_mut().for_each(|cost| *cost = 2 * u8::from(dice.below(10) > 0));
    let [from, to] = [-9000.0, 9000.0].map(Vec2::splat);
    [from, to].into_iter().for_each(|place| paint(&mut map, place - 300.0, place + 300.0, 2));
    let ticks = |edit: fn(&mut Ghosts)| {
        let mut world = Ghosts::new(Some(&map), &[]);
        world.send(from, to, 40.0);
        ticks_to_route(&mut world, edit)
    };
    let toggle_road = |world: &mut Ghosts| {
        let patch = CellPatch { size: [1, 1], costs: vec![1 + (world.tick % 2) as u8], ..CellPatch::default() };
        world.navigation.patch_cells(&patch).unwrap();
    };
    let (calm, busy) = (ticks(|_| {}), ticks(toggle_road));
    assert!(calm > 2 && busy <= 3 * calm, "{busy} ticks against {calm}");
}
