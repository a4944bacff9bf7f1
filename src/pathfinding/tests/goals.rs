//! Where a walk ends whose goal is in a wall, or shut in.

use super::*;

/// A square of 40 m, with walls of 2 m.
fn ring() -> Vec<Vec<Vec2>> {
    let turned = |quarters: u8| {
        let wall = rectangle(1900.0, -2100.0, 2100.0, 2100.0).into_iter();
        wall.map(|point| (0..quarters).fold(point, |point, _| point.perp())).collect()
    };
    (0..4).map(turned).collect()
}

fn end_of_walk(mut world: Ghosts, from: Vec2, goal: Vec2, acceptance: f32) -> Vec2 {
    world.send(from, goal, 40.0);
    world.ghosts[0].acceptance = acceptance;
    world.finish(40.0);
    world.ghosts[0].at
}

#[test]
fn a_blocked_or_enclosed_goal_is_approached_from_ones_own_side() {
    let mut keep = field(6000.0, 100.0);
    paint(&mut keep, Vec2::splat(-2100.0), Vec2::splat(2100.0), 0);
    let grounds = [(Some(&keep), vec![]), (None, vec![rectangle(-2100.0, -2100.0, 2100.0, 2100.0)]), (None, ring())];
    let goal = vec2(-1800.0, 0.0);
    for (map, obstacles) in &grounds {
        let end = |from, acceptance| end_of_walk(Ghosts::new(*map, obstacles), from, goal, acceptance);
        for (from, acceptance, expected) in [
            (vec2(5000.0, 300.0), 50.0, vec2(2140.0, 0.0)),
            (vec2(-1000.0, 5000.0), 50.0, vec2(-1800.0, 2140.0)),
            (vec2(-5000.0, 300.0), 50.0, vec2(-2140.0, 0.0)),
            (vec2(5000.0, 300.0), 400.0, vec2(-2140.0, 0.0)),
            (vec2(5000.0, 300.0), 4000.0, vec2(2140.0, 0.0)),
        ] {
            let end = end(from, acceptance);
            assert!(length(end - expected) < 50.0, "from {from} within {acceptance}: {end}");
        }
    }
}

#[test]
fn those_who_wait_at_a_wall_notice_a_breach() {
    let mut world = Ghosts::new(Some(&field(10_000.0, 100.0)), &ring());
    (0..20).for_each(|index| world.send(vec2(2140.0, index as f32 * 50.0), Vec2::ZERO, 40.0));
    let wait = |world: &mut Ghosts| (0..20).for_each(|_| world.guide(&world.awake(), &Executor::default()));
    wait(&mut world);
    assert!(world.courses.iter().all(|course| course.is_unreachable() && course.end().x > 2100.0));
    world.navigation.remove_obstacle(2).unwrap();
    wait(&mut world);
    assert!(world.courses.iter().all(|course| !course.is_unreachable() && !course.is_pending()));
    world.finish(30.0);
    assert!(world.ghosts.iter().all(|ghost| ghost.arrived == Some(true)));
}

#[test]
fn a_blocker_on_the_goal_of_an_old_route_does_not_hide_the_way_round_the_others() {
    let (from, goal) = (vec2(-1500.0, 0.0), vec2(1500.0, 0.0));
    let wall = (-10..=10).map(|step| vec2(0.0, step as f32 * 80.0));
    let wings = (1..=5).flat_map(|step| [-800.0, 800.0].map(|y| vec2(step as f32 * -80.0, y)));
    let mut blockers: Vec<_> = wall.chain(wings).map(|at| (at, 40.0)).collect();
    let mut world = Ghosts::new(None, &[]);
    world.navigation.set_blockers(&blockers);
    world.run(10);
    world.send(from, goal, 40.0);
    world.finish(20.0);
    blockers.push((goal, 40.0));
    world.navigation.set_blockers(&blockers);
    world.run(10);
    world.send(from, goal + vec2(0.0, 70.0), 40.0);
    world.send(from, goal, 40.0);
    world.finish(20.0);
    assert!(world.ghosts.iter().all(|ghost| ghost.walked > 3300.0), "{:?}", world.ghosts);
}
