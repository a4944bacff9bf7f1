use super::*;

fn only(mut world: Ghosts, from: Vec2, to: Vec2, radius: f32) -> Ghost {
    world.send(from, to, radius);
    world.finish(60.0);
    world.ghosts[0]
}

fn gate(low: f32, high: f32) -> Vec<Vec<Vec2>> {
    vec![rectangle(0.0, -5000.0, 100.0, low), rectangle(0.0, high, 100.0, 5000.0)]
}

#[test]
fn every_walk_ends_and_agrees_with_reachable() {
    let mut outcomes = [0, 0];
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        let map = (seed % 4 != 0).then(|| dice.map(3000.0, 60, seed % 4 == 1));
        let obstacles: Vec<_> = (0..10 + dice.below(20)).map(|_| dice.polygon(3000.0)).collect();
        let mut world = Ghosts::new(map.as_ref(), &obstacles);
        (world.speed, world.tick_rate) = (dice.between(300.0, 1500.0), [10.0, 30.0, 60.0][dice.below(3) as usize]);
        let goals = [dice.point(3200.0), dice.point(3200.0)];
        for index in 0..32 {
            let goal = goals.get(index % 3).copied().unwrap_or_else(|| dice.point(3200.0));
            world.send(dice.point(3000.0), goal, [40.0, 16.0, 120.0][index % 3]);
        }
        world.eject();
        let trips: Vec<_> =
            world.ghosts.iter().zip(&world.courses).map(|(it, course)| (it.at, course.goal())).collect();
        println!("seed {seed}");
        world.finish(150.0);
        for (ghost, (from, to)) in world.ghosts.iter().zip(trips) {
            let reachable = world.navigation.can_reach(from, to, ghost.radius);
            assert_eq!(ghost.arrived, Some(reachable), "{ghost:?} from {from} to {to}");
            outcomes[usize::from(reachable)] += 1;
            let path = world.navigation.find_path(from, to, ghost.radius, ghost.filter);
            let space = world.navigation.terrain().space();
            assert_eq!((path[0], path.last() == Some(&to)), (from, reachable), "{path:?} to {to}");
            assert!(path.windows(2).all(|leg| space.is_clear(leg[0], leg[1], ghost.radius)), "{path:?}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn what_fits_a_gap_is_routed_through_it() {
    for (radius, width) in [(40.0, 82.0), (50.0, 100.5), (90.0, 200.0), (300.0, 620.0)] {
        for (turn, map) in [(0.0, None), (27.0, Some(field(3000.0, 100.0))), (45.0, Some(field(3000.0, 200.0)))] {
            let turned = |point: Vec2| direction(turn).rotate(point);
            let walk = |width: f32| {
                let mut walls = gate(737.0, 737.0 + width);
                walls.iter_mut().flatten().for_each(|point| *point = turned(*point));
                only(Ghosts::new(map.as_ref(), &walls), turned(vec2(-1500.0, 0.0)), turned(vec2(1500.0, 0.0)), radius)
            };
            let ghost = walk(width);
            assert!(ghost.arrived == Some(true) && ghost.walked < 4300.0, "{radius} at {turn}: {ghost:?}");
            let ghost = walk(2.0 * radius - 2.0);
            assert!(if map.is_some() { ghost.arrived == Some(false) } else { ghost.walked > 9000.0 }, "{ghost:?}");
        }
    }
}

#[test]
fn an_unreachable_goal_ends_at_the_nearest_point() {
    let walled = || Ghosts::new(Some(&field(4000.0, 100.0)), &gate(0.0, 10.0));
    let ghost = only(walled(), vec2(-3000.0, -2000.0), vec2(2000.0, 1234.0), 40.0);
    assert!(ghost.arrived == Some(false) && length(ghost.at - vec2(-40.0, 1234.0)) < 20.0, "{ghost:?}");
    let ghost = only(walled(), vec2(-3000.0, 0.0), vec2(-9000.0, 500.0), 40.0);
    assert!(ghost.arrived == Some(false) && length(ghost.at - vec2(-3960.0, 500.0)) < 20.0, "{ghost:?}");
}

#[test]
fn costly_ground_is_skirted_only_when_that_pays() {
    for (half_width, detours) in [(800.0, true), (3900.0, false)] {
        let mut map = field(4000.0, 100.0);
        paint(&mut map, vec2(-500.0, -half_width), vec2(500.0, half_width), 3);
        let ghost = only(Ghosts::new(Some(&map), &[]), vec2(-2000.0, 0.0), vec2(2000.0, 0.0), 40.0);
        let expected = if detours { 4350.0..4700.0 } else { 3950.0..4150.0 };
        assert!(ghost.arrived == Some(true) && expected.contains(&ghost.walked), "{ghost:?}");
    }
}

#[test]
fn walkers_react_to_obstacles_that_come_and_go() {
    let mut world = Ghosts::new(Some(&field(4000.0, 100.0)), &gate(3000.0, 3300.0));
    world.send(vec2(-3500.0, 0.0), vec2(3500.0, 0.0), 40.0);
    world.run(10);
    assert!(world.courses[0].target().y > 2000.0);
    world.navigation.add_wall(7, &rectangle(0.0, 2900.0, 100.0, 3400.0)).unwrap();
    world.run(20);
    assert!(world.courses[0].is_unreachable());
    world.navigation.remove_obstacle(0).unwrap();
    world.finish(20.0);
    assert_eq!(world.ghosts[0].arrived, Some(true));
}

#[test]
fn blockers_are_passed_by_a_gap_gone_round_or_pushed_through() {
    let line = |spacing: f32| (-15..=15).map(|index| (vec2(0.0, index as f32 * spacing), 40.0)).collect::<Vec<_>>();
    let ring: Vec<_> =
        (0..36).map(|index| (vec2(2000.0, 0.0) + direction(index as f32 * 10.0) * 500.0, 40.0)).collect();
    for (blockers, expected) in [(line(170.0), 3950.0..4100.0), (line(100.0), 5000.0..5400.0), (ring, 3950.0..4050.0)] {
        let mut world = Ghosts::new(None, &[]);
        world.navigation.set_blockers(&blockers);
        let ghost = only(world, vec2(-2000.0, 0.0), vec2(2000.0, 0.0), 40.0);
        assert!(ghost.arrived == Some(true) && expected.contains(&ghost.walked), "{ghost:?}");
    }
}

#[test]
fn distance_costs_nothing_without_a_map() {
    let huts = [-1e6, 1e6].map(|x| rectangle(x - 300.0, -300.0, x + 300.0, 300.0));
    let mut world = Ghosts::new(None, &huts);
    world.send(vec2(-1.001e6, 0.0), vec2(1.001e6, 0.0), 40.0);
    world.run(5);
    assert!(!world.courses[0].is_pending() && world.courses[0].beyond() < 2.1e6, "{:?}", world.courses[0]);
    assert!(world.navigation.memory() < 1 << 20);
}

#[test]
fn a_formation_shares_routes_and_keeps_its_width() {
    let mut world = Ghosts::new(Some(&field(12_800.0, 100.0)), &[rectangle(0.0, -12_800.0, 200.0, 4000.0)]);
    for place in (0..900).map(|index| vec2((index % 30) as f32, (index / 30) as f32) * 100.0) {
        world.send(vec2(-9000.0, -3000.0) + place, vec2(7000.0, -3000.0) + place, 40.0);
    }
    world.run(15);
    assert!(world.courses.iter().all(|course| !course.is_pending()));
    assert!(world.navigation.table.routes.len() <= 4);
    let mut crossings = vec![0.0; 900];
    while !world.awake().is_empty() && world.tick < 2000 {
        world.run(1);
        for (crossing, ghost) in crossings.iter_mut().zip(&world.ghosts).filter(|(_, ghost)| ghost.at.x < 100.0) {
            *crossing = ghost.at.y;
        }
    }
    crossings.sort_by(f32::total_cmp);
    assert!(crossings[810] - crossings[90] > 400.0, "from {} to {}", crossings[90], crossings[810]);
    assert!(world.ghosts.iter().all(|ghost| ghost.arrived == Some(true) && ghost.walked < 26_000.0));
}

#[test]
fn a_chase_keeps_its_route() {
    let mut world = Ghosts::new(None, &[rectangle(0.0, -2000.0, 100.0, 2000.0)]);
    world.send(vec2(-3000.0, 0.0), vec2(1000.0, 0.0), 40.0);
    for tick in 0..300 {
        world.courses[0].retarget(vec2(1000.0 + 5.0 * tick as f32, 0.0));
        world.run(1);
        assert!(!world.courses[0].is_pending());
    }
    world.finish(10.0);
    assert!(length(world.ghosts[0].at - vec2(2495.0, 0.0)) < 20.0 && world.navigation.table.routes.len() <= 2);
}

#[test]
fn debug_lines_trace_the_route() {
    let mut world = Ghosts::new(Some(&field(4000.0, 100.0)), &gate(2000.0, 2300.0));
    world.send(vec2(-2000.0, 0.0), vec2(2000.0, 0.0), 40.0);
    world.run(2);
    let (navigation, course, at) = (&world.navigation, &world.courses[0], world.ghosts[0].at);
    let [mut route, mut flow, mut walls] = [vec![], vec![], vec![]];
    navigation.debug_route(course, at, 40.0, &mut route);
    navigation.debug_field(course, at, 40.0, &mut flow);
    navigation.terrain().debug_walls(&mut walls);
    assert!(route.iter().all(|leg| navigation.terrain().space().is_clear(
        leg.from.truncate(),
        leg.to.truncate(),
        40.0
    )));
    assert_eq!(route.last().unwrap().to.truncate(), course.goal());
    assert!(flow.len() > 10 && walls.len() == 12);
}

#[test]
fn a_small_pen_on_a_large_map_is_noticed_soon() {
    let mut dice = Dice::new(5);
    let mut map = field(25_600.0, 100.0);
    map.costs.iter_mut().for_each(|cost| *cost = u8::from(dice.below(40) > 0));
    paint(&mut map, vec2(-500.0, -500.0), vec2(500.0, 500.0), 0);
    paint(&mut map, vec2(-400.0, -400.0), vec2(400.0, 400.0), 1);
    let mut world = Ghosts::new(Some(&map), &[]);
    world.send(Vec2::ZERO, vec2(2000.0, 50.0), 40.0);
    world.run(20);
    assert!(world.courses[0].is_unreachable() && length(world.courses[0].end() - vec2(360.0, 50.0)) < 1.0);
}

/// Any way that a fine lattice of free points can find must be found by the planner too.
#[test]
fn no_way_is_missed() {
    const SIDE: i32 = 120;
    let mut checked = 0;
    for seed in 0..12 {
        let mut dice = Dice::new(seed);
        let mut map = field(1200.0, 100.0);
        map.costs.iter_mut().for_each(|cost| *cost = u8::from(dice.below(14) > 0));
        let obstacles: Vec<_> = (0..5).map(|_| dice.polygon(1200.0)).collect();
        let (mut navigation, radius) =
            (Ghosts::new(Some(&map), &obstacles).navigation, [20.0, 40.0, 60.0][seed as usize % 3]);
        let point = |cell: glam::IVec2| map.origin + cell.as_vec2() * 20.0;
        let start = navigation.terrain().space().nearest_free(Vec2::ZERO, radius).unwrap();
        let (mut open, mut seen) =
            (vec![(start, ((start - map.origin) / 20.0).as_ivec2())], [false; (SIDE * SIDE) as usize]);
        while let Some((from, cell)) = open.pop() {
            for next in (0..9).map(|index| cell + glam::ivec2(index % 3, index / 3) - 1) {
                if navigation.terrain().space().is_clear(from, point(next), radius + 0.5)
                    && !std::mem::replace(&mut seen[(next.y * SIDE + next.x) as usize], true)
                {
                    assert!(navigation.can_reach(start, point(next), radius), "seed {seed}: {}", point(next));
                    open.push((point(next), next));
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 20_000, "{checked}");
}

#[test]
fn lone_walkers_never_take_a_crowds_lanes() {
    let mut world = Ghosts::new(None, &[rectangle(-200.0, -1500.0, 200.0, 1500.0)]);
    for _ in 0..32 {
        world.send(vec2(-2000.0, 100.0), vec2(2000.0, 0.0), 40.0);
        world.finish(20.0);
    }
    assert!(
        world.ghosts.iter().all(|ghost| (ghost.walked - world.ghosts[0].walked).abs() < 55.0),
        "{:?}",
        world.ghosts
    );
}

#[test]
fn a_hut_is_rounded_by_the_shorter_side_without_a_route() {
    for angle in (0..360).step_by(10) {
        let from = direction(angle as f32) * 1000.0;
        let to = direction(angle as f32 + 175.0) * 400.0;
        let mut world = Ghosts::new(None, &[rectangle(-200.0, -200.0, 200.0, 200.0)]);
        let path = world.navigation.find_path(from, to, 40.0, MoveFilter::default());
        let shortest: f32 = path.windows(2).map(|leg| length(leg[1] - leg[0])).sum();
        world.speed = 300.0;
        world.send(from, to, 40.0);
        world.finish(10.0);
        assert!(world.ghosts[0].walked < 1.02 * shortest, "at {angle}: {:?} for {shortest}", world.ghosts[0]);
        assert_eq!(world.navigation.table.last_id, 0, "at {angle}");
    }
}

#[test]
fn the_search_budget_never_falls_as_the_army_grows() {
    assert!([0, 5000, 10_000, 20_000].map(crate::pathfinding::guide::search_budget).is_sorted());
}

#[test]
fn a_queried_path_is_taut_where_its_corridor_bends_in_the_open() {
    let mut navigation = Ghosts::new(None, &[rectangle(0.0, -1000.0, 200.0, 1000.0)]).navigation;
    let path = navigation.find_path(vec2(-500.0, 0.0), vec2(700.0, 0.0), 40.0, MoveFilter::default());
    let walked: f32 = path.windows(2).map(|leg| length(leg[1] - leg[0])).sum();
    assert!((2500.0..2600.0).contains(&walked), "{walked} by {path:?}");
}
