//! Return to goal in a world. The state machine has tests of its own, in `src/behavior/returning`.

use std::sync::mpsc;

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

/// A [`ReturnDef`] that is enabled.
macro_rules! returns {
    ($($fields:tt)*) => { def!(ReturnDef { enable: true, $($fields)* }) };
}

/// A guard whose post is the origin, and who was shoved `distance` along X before the first step.
fn shoved(return_to_goal: ReturnDef, distance: i32) -> (Sim, AgentId) {
    let mut sim = Sim::new();
    let guard = sim.spawn_one(def!(AgentDef { return_to_goal, speed: 300.0 }), at(0, 0));
    sim.shove(guard, at(distance, 0));
    (sim, guard)
}

fn read(sim: &Sim, agent: AgentId) -> ReturnState {
    sim.world.return_state(agent).unwrap()
}

fn tune(sim: &mut Sim, agent: AgentId, def: ReturnDef) {
    sim.change(agent, def!(AgentChange { return_to_goal: Some(def) }));
}

#[test]
fn when_it_is_off_the_goal_follows_the_agent() {
    let (mut sim, guard) = shoved(ReturnDef::default(), 900);
    sim.soldier(at(900, 30));
    sim.rest(2);
    assert_ne!(sim.position(guard), at(900, 0));
    assert_eq!(sim.goal(guard), sim.position(guard));
}

#[test]
fn a_guard_walks_back_round_a_wall_at_its_return_speed() {
    let (mut sim, guard) = shoved(returns!(move_speed_mult: 2.0), 1500);
    sim.build(rectangle(at(700, -500), at(800, 500)));
    sim.run(SECOND);
    assert_eq!((sim.state(guard).activity, sim.speed(guard).round()), (Activity::Returning, 600.0));
    sim.until(5, |sim| read(sim, guard).just_finished);
    sim.step();
    assert!(!read(&sim, guard).just_finished);
    sim.rest(1);
    assert_in!(sim.position(guard).length(), 60.0..=100.0);
    assert_eq!((sim.state(guard).activity, sim.goal(guard)), (Activity::Idle, at(0, 0)));
    assert_eq!([ReturnStarted, ReturnFinished, Arrived].map(|kind| sim.ticks(kind).len()), [1, 1, 0]);
}

#[test]
fn radii_of_zero_still_end_in_rest() {
    let (mut sim, guard) = shoved(returns!(acceptance_radius: 0.0), 0);
    sim.teleport(guard, Vec2::new(1000.1, 2000.2));
    sim.shove(guard, at(333, 77));
    sim.run(10 * SECOND);
    assert_eq!([ReturnStarted, ReturnFinished].map(|kind| sim.ticks(kind).len()), [1, 1]);
}

#[test]
fn without_a_timeout_it_waits_at_a_wall_until_a_way_opens() {
    let mut sim = Sim::on(map([40, 40], |_, _| 1, flat));
    let guard = sim.spawn_one(def!(AgentDef { return_to_goal: returns!(disable_on_timeout: true) }), at(1000, 2000));
    sim.shove(guard, at(2000, 0));
    let wall = sim.build(rectangle(at(1900, 0), at(2100, 4000)));
    sim.rest(8);
    assert_in!(sim.position(guard).x, 2130.0..2300.0);
    assert_eq!((sim.ticks(ReturnFailed), sim.goal(guard)), (vec![], at(1000, 2000)));
    sim.apply(Command::RemoveObstacle { id: wall });
    sim.until(8, |sim| !sim.ticks(ReturnFinished).is_empty());
}

#[test]
fn the_space_probe_tries_points_within_its_tolerance() {
    let def = returns!(check_goal_space: true, acceptance_radius: 300.0, retrigger_radius: 350.0, space_probe_tolerance: 300.0);
    let (mut sim, _) = shoved(def, 390);
    sim.spawn(def!(AgentDef { movable: false }), &[vec![Vec2::ZERO], ring(8, 300.0)].concat());
    sim.until(2, |sim| !sim.ticks(ReturnStarted).is_empty());
}

#[test]
fn the_flags_of_a_probe_clear_when_the_agent_is_back() {
    let (mut sim, guard) = shoved(returns!(check_goal_space: true, space_probe_tolerance: 0.0), 300);
    let squatter = sim.soldier(Vec2::ZERO);
    let flags = |sim: &Sim| sim.world.return_state(guard).map(|state| [state.blocked, state.near_goal]).unwrap();
    sim.run(5);
    assert_eq!(flags(&sim), [true; 2]);
    sim.apply(Command::Remove { agents: vec![squatter] });
    sim.shove(guard, at(-300, 0));
    sim.run(2);
    assert_eq!(flags(&sim), [false; 2]);
}

#[test]
fn a_post_that_is_built_over_is_given_up() {
    let (mut sim, guard) = shoved(returns!(timeout: 60.0), 1500);
    sim.build(rectangle(at(-500, -500), at(400, 500)));
    sim.rest(8);
    assert_eq!(sim.ticks(ReturnFailed).len(), 1);
    assert_in!(sim.goal(guard).distance(sim.position(guard)), ..50.0);
}

#[test]
fn an_ejection_moves_the_post_only_if_that_is_covered_too() {
    let (mut sim, guard) = shoved(returns!(init_delay: [1.0, 1.0]), 1500);
    sim.build(rectangle(at(1450, -300), at(1900, 300)));
    assert_eq!(sim.goal(guard), at(0, 0));
    sim.rest(8);
    sim.build(rectangle(at(-400, -400), at(400, 400)));
    assert_eq!(sim.goal(guard), sim.position(guard));
}

#[test]
fn a_teleport_takes_the_post_along_even_during_the_walk() {
    for by in [at(-35, 0), at(0, 4000)] {
        let (mut sim, guard) = shoved(returns!(), 900);
        sim.run(SECOND);
        sim.teleport(guard, sim.position(guard) + by);
        sim.rest(4);
        assert_in!(sim.goal(guard).distance(by), ..0.01);
        assert_eq!([ReturnStarted, ReturnFinished].map(|kind| sim.ticks(kind).len()), [1, 1]);
    }
}

#[test]
fn a_return_that_is_tighter_than_the_order_finishes_the_walk_at_once() {
    let mut sim = Sim::new();
    let def = def!(AgentDef { return_to_goal: returns!(acceptance_radius: 20.0), speed: 300.0 });
    let pair = sim.spawn(def, &[at(0, 0), at(0, 900)]);
    sim.order(&pair, &[at(900, 0), at(900, 900)], def!(MoveDef { acceptance_radius: 500.0 }));
    sim.finish(3);
    assert_in!(sim.until(10, |sim| read(sim, pair[0]).just_finished), ..2.0);
}

#[test]
fn delays_come_from_each_agents_own_stream() {
    let delays = |seed, first: usize| {
        let mut sim = Sim::of(def!(WorldDef { thread_count: 1, seed }));
        let def = def!(AgentDef { return_to_goal: returns!(init_delay: [1.0, 9.0]) });
        let agents = sim.spawn(def, &block(at(0, 0), [1, 40], 300.0));
        sim.apply(Command::Displace { agents: agents[first..].to_vec(), by: vec![at(500, 0)] });
        sim.step();
        agents[20..].iter().map(|&agent| read(&sim, agent).delay).collect::<Vec<f32>>()
    };
    let drawn = delays(1, 0);
    assert!(drawn.iter().all(|delay| (1.0..=9.0).contains(delay)));
    assert!(drawn.iter().any(|&delay| delay < 3.0) && drawn.iter().any(|&delay| delay > 7.0));
    assert_eq!(drawn, delays(1, 20));
    assert_ne!(drawn, delays(2, 0));
}

/// Whether a guard of the default size, `distance` from its post, is held by another agent at `place`.
fn is_held(def: ReturnDef, distance: i32, other: AgentDef, place: Vec2) -> bool {
    let (mut sim, guard) = shoved(def, distance);
    sim.spawn_one(other, place);
    sim.step();
    assert_eq!(read(&sim, guard).blocked, sim.ticks(ReturnStarted).is_empty());
    read(&sim, guard).blocked
}

#[test]
fn a_goal_is_occupied_by_whoever_would_collide_there() {
    let soldier = AgentDef::default;
    let probe = |space_probe_mult| returns!(check_goal_space: true, space_probe_mult);
    let (tall, long) = (def!(AgentDef { half_height: 150.0 }), def!(AgentDef { avoidance: at(200, 50) }));
    for (mult, other, reach) in
        [(1.0, soldier(), 80), (3.0, soldier(), 160), (0.0, soldier(), 40), (1.0, tall, 190), (2.0, long, 280)]
    {
        let held = [reach - 1, reach + 1].map(|y| is_held(probe(mult), 2000, other.clone(), at(0, y)));
        assert_eq!(held, [true, false], "with a reach of {reach}");
    }
    for passing in [def!(AgentDef { flying: true }), def!(AgentDef { layers: 0, mask: 0 })] {
        assert!(!is_held(probe(1.0), 2000, passing, at(0, 0)));
    }
    assert!(!is_held(returns!(), 2000, soldier(), at(0, 0)));
}

#[test]
fn a_long_building_occupies_only_the_posts_at_its_outline() {
    let wall = def!(AgentDef { footprint: rectangle(at(-1500, -50), at(1500, 50)) });
    let probe = returns!(check_goal_space: true, space_probe_mult: 3.0);
    assert_eq!([169, 171].map(|y| is_held(probe, 2000, wall.clone(), at(-1000, y))), [true, false]);
}

#[test]
fn only_a_near_goal_has_tolerance_points() {
    let probe = |space_probe_tolerance| returns!(check_goal_space: true, space_probe_tolerance);
    let held = |tolerance, distance| is_held(probe(tolerance), distance, AgentDef::default(), at(0, 0));
    assert_eq!([held(100.0, 300), held(70.0, 300), held(0.0, 300), held(100.0, 2000)], [false, true, true, true]);
}

#[test]
fn a_crowd_of_nearer_neighbours_does_not_hide_the_occupant() {
    let (mut sim, guard) = shoved(returns!(check_goal_space: true, space_probe_tolerance: 0.0), 380);
    sim.spawn(def!(AgentDef { radius: 10.0 }), &shifted(&[ring(14, 55.0), ring(20, 80.0)].concat(), at(380, 0)));
    let occupant = sim.soldier(at(0, 0));
    sim.run(SECOND);
    assert!(read(&sim, guard).blocked && read(&sim, guard).near_goal);
    sim.apply(Command::Kill { agents: vec![occupant], seconds: 9.0 });
    sim.step();
    assert_eq!(sim.ticks(ReturnStarted), [SECOND]);
}

#[test]
fn an_occupant_pauses_the_walk_until_it_leaves_or_the_time_is_up() {
    for (timeout, ending) in [(0.0, ReturnFinished), (3.0, ReturnFailed)] {
        let (mut sim, guard) = shoved(returns!(check_goal_space: true, timeout), 2000);
        sim.run(10);
        let occupant = sim.soldier(at(0, 0));
        sim.run(2 * SECOND);
        assert_eq!((sim.state(guard).activity, sim.speed(guard)), (Activity::Returning, 0.0));
        sim.run(2 * SECOND);
        sim.teleport(occupant, at(0, 5000));
        sim.run(10 * SECOND);
        assert_eq!([ReturnStarted, ending].map(|kind| sim.ticks(kind).len()), [1, 1]);
    }
}

#[test]
fn a_timeout_can_turn_it_off_until_gameplay_anchors_the_agent_anew() {
    let def = returns!(timeout: 1.0, disable_on_timeout: true);
    let (mut sim, guard) = shoved(def, 2000);
    let twin = sim.spawn_one(sim.world.agent_def(guard).unwrap(), at(0, 5000));
    sim.rest(3);
    assert_eq!(sim.ticks(ReturnFailed), [SECOND]);
    assert!(!read(&sim, guard).enabled && read(&sim, twin).enabled);
    sim.shove(guard, at(0, 900));
    sim.run(SECOND);
    let anchor = sim.position(guard);
    tune(&mut sim, guard, def);
    sim.shove(guard, at(0, 260));
    sim.rest(3);
    assert_eq!((sim.goal(guard), sim.ticks(ReturnFinished).len()), (anchor, 1));
}

#[test]
fn settings_change_during_a_walk_and_turning_it_off_ends_the_walk() {
    let (mut sim, guard) = shoved(returns!(), 3000);
    sim.run(SECOND);
    tune(&mut sim, guard, returns!(move_speed_mult: 0.5));
    sim.run(SECOND);
    assert_eq!((sim.speed(guard).round(), sim.ticks(ReturnStarted).len()), (150.0, 1));
    tune(&mut sim, guard, ReturnDef::default());
    sim.rest(1);
    assert_eq!((sim.state(guard).activity, sim.goal(guard)), (Activity::Idle, sim.position(guard)));
}

/// A guard that has an open oscillation window, and is held from its post once more.
fn held_after_a_success() -> (Sim, AgentId) {
    let def = returns!(check_goal_space: true, init_delay: [0.2, 0.2], timeout: 60.0, oscillation_window: 30.0);
    let (mut sim, guard) = shoved(def, 500);
    sim.rest(4);
    sim.shove(guard, at(2000, 0));
    sim.soldier(at(0, 0));
    sim.run(20);
    let state = read(&sim, guard);
    assert!(state.blocked && [state.timer, state.delay, state.probe_cooldown, state.window].iter().all(|&it| it > 0.0));
    (sim, guard)
}

#[test]
fn a_new_order_resets_everything_but_the_window() {
    let commands: [fn(Vec<AgentId>, AgentId) -> Command; 5] = [
        |agents, _| Command::Move { agents, goals: vec![Vec3::Y * 9000.0], def: MoveDef::default() },
        |agents, _| Command::Stop { agents },
        |agents, _| Command::Hold { agents },
        |agents, _| Command::Patrol { agents, waypoints: vec![Vec3::Y * 9000.0], def: PatrolDef::default() },
        |agents, prey| Command::Chase { agents, targets: vec![prey] },
    ];
    for command in commands {
        let (mut sim, guard) = held_after_a_success();
        let (ReturnState { window, stored_time, .. }, prey) = (read(&sim, guard), sim.soldier(at(0, 9000)));
        sim.apply(command(vec![guard], prey));
        assert_eq!(
            read(&sim, guard),
            def!(ReturnState { enabled: true, retrigger_radius: 250.0, window, stored_time })
        );
        sim.run(SECOND);
        assert_in!(window - read(&sim, guard).window, 0.99..1.01);
    }
}

#[test]
fn a_reused_slot_keeps_nothing() {
    let (mut sim, guard) = held_after_a_success();
    let def = sim.world.agent_def(guard).unwrap();
    sim.apply(Command::Remove { agents: vec![guard] });
    let heir = sim.spawn_one(def, at(700, 700));
    assert_eq!(sim.world.agent_ids().next(), Some(heir));
    sim.step();
    assert_eq!(read(&sim, heir), def!(ReturnState { enabled: true, retrigger_radius: 250.0 }));
    assert_eq!(sim.goal(heir), at(700, 700));
}

#[test]
fn settings_that_defeat_themselves_are_warned_of_once() {
    let cases = [
        (returns!(retrigger_radius: 60.0), Some("dead band")),
        (returns!(check_goal_space: true, timeout: 5.0, space_probe_tolerance: 150.0), Some("tolerance")),
        (returns!(check_goal_space: true), Some("without a timeout")),
        (returns!(check_goal_space: true, timeout: 5.0), None),
        (returns!(acceptance_radius: 15.0), None),
        (def!(ReturnDef { retrigger_radius: 60.0, check_goal_space: true }), None),
    ];
    for (return_to_goal, word) in cases {
        for is_at_spawn in [true, false] {
            let (mut sim, (sender, log)) = (Sim::new(), mpsc::channel());
            sim.world.set_logger(Some(Box::new(move |level, text| sender.send((level, text.to_owned())).unwrap())));
            for x in [0, 500] {
                let def = if is_at_spawn { def!(AgentDef { return_to_goal }) } else { AgentDef::default() };
                let agent = sim.spawn_one(def, at(x, 0));
                tune(&mut sim, agent, return_to_goal);
            }
            let log: Vec<_> = log.try_iter().collect();
            assert_eq!(log.len(), word.iter().len(), "{log:?}");
            assert!(
                log.iter().zip(word).all(|((level, text), word)| *level == LogLevel::Warning && text.contains(word))
            );
        }
    }
}

#[test]
fn negative_and_non_finite_settings_are_refused() {
    let (mut sim, guard) = shoved(returns!(), 0);
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let cases = [
            (returns!(acceptance_radius: bad), "acceptance_radius"),
            (returns!(retrigger_radius: bad), "retrigger_radius"),
            (returns!(init_delay: [bad, 1.0]), "init_delay"),
            (returns!(init_delay: [0.0, bad]), "init_delay"),
            (returns!(move_speed_mult: bad), "move_speed_mult"),
            (returns!(timeout: bad), "timeout"),
            (returns!(oscillation_window: bad), "oscillation_window"),
            (returns!(space_query_interval: bad), "space_query_interval"),
            (returns!(space_probe_mult: bad), "space_probe_mult"),
            (returns!(space_probe_mult: 10.5), "space_probe_mult"),
            (returns!(space_probe_tolerance: bad), "space_probe_tolerance"),
        ];
        for (def, name) in cases {
            let change = def!(AgentChange { return_to_goal: Some(def) });
            sim.refuses(Command::Change { agents: vec![guard], change }, name);
        }
    }
}

/// The charge of `scenes/charge.toml`.
#[test]
fn a_charge_scatters_a_formation_that_closes_up_and_comes_to_rest() {
    let (mut sim, posts) = (Sim::new(), block(at(0, 0), [12, 20], 120.0));
    let return_to_goal = returns!(acceptance_radius: 15.0, retrigger_radius: 35.0, init_delay: [0.5, 2.0]);
    let foot = sim.spawn(def!(AgentDef { team: Team::UNAFFILIATED, speed: 300.0, return_to_goal }), &posts);
    let wedge = def!(FormationDef { shape: Shape::Triangle, center: Vec3::X * -3200.0, spacing: at(170, 220) });
    let rider = def!(AgentDef { radius: 70.0, avoidance: at(110, 70), mass: 1500.0, speed: 900.0 });
    let riders = sim.spawn_at(rider, formation_lattice(&wedge, 21).unwrap());
    sim.advance(&riders, at(6400, 0));
    let mut most_scattered = 0;
    sim.watch(15, |sim| {
        let scattered = sim.positions(&foot).into_iter().zip(&posts).filter(|(now, post)| now.distance(**post) > 100.0);
        most_scattered = most_scattered.max(scattered.count());
    });
    sim.all_ended(&riders, Arrived);
    assert_in!(most_scattered, 30..);
    sim.rest(20);
    assert_in!(farthest(&sim.positions(&foot), &posts), ..=35.0);
    assert_eq!(sim.ticks(ReturnStarted).len(), sim.ticks(ReturnFinished).len());
}
