//! What the step promises with the default settings: no deadlock, no explosion, exact rest and equal bits.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

#[test]
fn perfectly_symmetric_swaps_resolve() {
    let pair = vec![at(-1000, 0), at(1000, 0)];
    let cross = vec![at(-1000, 0), at(1000, 0), at(0, -1000), at(0, 1000)];
    let diagonals = block(at(0, 0), [2, 2], 1400.0);
    for starts in [pair, cross, diagonals, ring(3, 1000.0), ring(8, 1000.0), ring(40, 1000.0)] {
        for teams in [1, starts.len()] {
            let mut sim = Sim::new();
            let team = |index: usize| Team((index % teams) as u16);
            let spawn = |(index, &start)| sim.spawn_one(def!(AgentDef { team: team(index) }), start);
            let agents: Vec<AgentId> = starts.iter().enumerate().map(spawn).collect();
            sim.order(&agents, &starts.iter().map(|&start| -start).collect::<Vec<_>>(), MoveDef::default());
            sim.watch(if starts.len() > 8 { 30 } else { 10 }, |sim| assert_in!(sim.overlap(), ..0.3));
            sim.all_ended(&agents, Arrived);
        }
    }
}

#[test]
fn a_walker_gets_past_a_prop_or_an_enemy_dead_ahead() {
    for def in [def!(AgentDef { movable: false }), def!(AgentDef { team: Team(1) })] {
        let mut sim = Sim::new();
        let (walker, other) = (sim.soldier(at(-1000, 0)), sim.spawn_one(def, at(0, 0)));
        sim.send(&[walker], at(1000, 0));
        sim.finish(6);
        sim.all_ended(&[walker], Arrived);
        assert_in!(sim.position(other).length(), ..2.0);
    }
}

#[test]
fn agents_spawned_on_one_point_spread_out_calmly() {
    for count in [2, 7, 200] {
        let mut sim = Sim::new();
        let agents = sim.soldiers(&vec![at(500, 500); count]);
        for _ in 0..5 * SECOND {
            sim.step();
            assert_in!(greatest(agents.iter().map(|&agent| sim.speed(agent))), ..900.0);
        }
        sim.rest(15);
        assert_in!(sim.overlap(), ..0.1);
        let tightest = 40.0 * (count as f32).sqrt();
        assert_in!(farthest(&sim.positions(&agents), &vec![at(500, 500); count]), ..2.0 * tightest);
    }
}

#[test]
fn agents_at_rest_stay_exactly_still_while_others_pass_by() {
    let mut sim = Sim::new();
    let places = block(Vec2::new(0.3, 0.7), [10, 10], 80.1);
    let (resting, passing) = (sim.soldiers(&places), sim.soldiers(&block(at(-1500, 1000), [5, 3], 120.0)));
    sim.advance(&passing, at(3000, 0));
    sim.watch(8, |sim| assert_eq!(sim.positions(&resting), places));
    assert!(resting.iter().all(|&agent| sim.state(agent).velocity == Vec3::ZERO));
}

#[test]
fn giants_and_soldiers_cross_without_passing_through_each_other() {
    let mut sim = Sim::new();
    let soldiers = sim.spawn(def!(AgentDef { radius: 25.0 }), &block(at(-1500, 0), [6, 12], 90.0));
    let giants = sim.spawn(def!(AgentDef { radius: 300.0 }), &block(at(1500, 0), [1, 2], 700.0));
    sim.advance(&soldiers, at(4000, 0));
    sim.advance(&giants, at(-4000, 0));
    sim.watch(25, |sim| assert_in!(sim.overlap(), ..0.4));
    sim.all_ended(&[soldiers, giants].concat(), Arrived);
}

#[test]
fn other_tick_rates_and_the_worlds_far_corner_give_the_same_walk() {
    for (tick_rate, center) in [(10, at(0, 0)), (120, at(0, 0)), (30, at(1_990_000, -1_990_000))] {
        let mut sim = Sim::of(def!(WorldDef { thread_count: 1, tick_rate }));
        let agents = sim.soldiers(&block(center, [4, 4], 120.0));
        sim.send(&agents, center + at(3000, 0));
        assert_in!(sim.finish(12), 4.0..9.0);
        sim.all_ended(&agents, Arrived);
        sim.rest(8);
    }
}

#[test]
fn a_runner_that_is_slowed_just_before_a_wall_does_not_coast_into_it() {
    for gap in (50..400).step_by(25) {
        let mut sim = Sim::new();
        let sight = def!(SightDef { enable: true });
        sim.spawn_one(def!(AgentDef { team: Team(1), sight }), at(0, 2500));
        let runner = sim.spawn_one(def!(AgentDef { speed: 4000.0, acceleration: 1e5 }), at(0, 0));
        sim.send(&[runner], at(90_000, 90_000));
        sim.run(10);
        let (ahead, along) = (sim.position(runner) + at(gap, gap), Vec2::new(0.924, 0.383) * 3000.0);
        let wall = vec![ahead - along, ahead + along, ahead + along + at(0, 5), ahead - along + at(0, 5)];
        sim.build(wall.clone());
        sim.change(runner, def!(AgentChange { speed: Some(100.0) }));
        let side = |sim: &Sim| along.perp_dot(sim.position(runner) - ahead) > 0.0;
        let first_side = side(&sim);
        for _ in 0..10 {
            sim.step();
            assert!(distance_to(&wall, sim.position(runner)) > 39.5 && side(&sim) == first_side, "at a gap of {gap}");
        }
    }
}

#[test]
fn a_short_teleport_of_a_walker_is_reported_for_one_step() {
    for phase in 0..2 {
        let mut sim = Sim::new();
        let walker = sim.spawn_one(def!(AgentDef { speed: 300.0 }), at(0, 0));
        sim.send(&[walker], at(9000, 0));
        sim.run(SECOND + phase);
        sim.teleport(walker, sim.position(walker) + at(10, 0));
        let reports = [(); 3].map(|()| {
            sim.step();
            sim.state(walker).teleported
        });
        assert_eq!(reports, [true, false, false]);
    }
}

/// Calm marchers stay out of the crowd on most ticks, so each surprise comes on every tick of that cycle.
#[test]
fn a_calm_march_is_stopped_by_a_new_wall_a_spawn_or_a_halted_comrade() {
    let surprises: [fn(&mut Sim, AgentId, Vec2); 3] = [
        |sim, _, ahead| _ = sim.build(rectangle(ahead - at(0, 2000), ahead + at(5, 2000))),
        |sim, _, ahead| _ = sim.spawn_one(def!(AgentDef { movable: false }), ahead + at(40, 0)),
        |sim, leader, _| sim.hold(&[leader]),
    ];
    for (kind, surprise) in surprises.into_iter().enumerate() {
        for phase in 0..8 {
            let mut sim = Sim::new();
            let agents = sim.soldiers(&block(at(0, 0), [6, 5], 150.0));
            sim.advance(&agents, at(20_000, 0));
            sim.run(2 * SECOND + phase);
            let leader = agents[27];
            let ahead = sim.position(leader) + at(70, 0);
            surprise(&mut sim, leader, ahead);
            for _ in 0..SECOND {
                sim.step();
                assert_in!(sim.overlap(), ..0.3);
                let front = greatest(sim.positions(&agents).iter().map(|position| position.x));
                assert!(kind != 0 || front < ahead.x - 39.5, "through the wall in phase {phase}");
            }
        }
    }
}

/// Two blocks that swap places along `way`, through `center`.
fn counterflow(sim: &mut Sim, center: Vec2, way: Vec2) -> Vec<AgentId> {
    let armies = [-1.0, 1.0].map(|side| {
        let army = sim.spawn(def!(AgentDef { speed: 300.0 }), &block(center + way * side * 900.0, [10, 10], 120.0));
        sim.advance(&army, way * side * -3000.0);
        army
    });
    armies.concat()
}

/// The ground is cut into bands that take turns, and one of their edges lies at a Y of 2,176.
#[test]
fn armies_pass_through_each_other_within_a_band_along_its_edge_and_across_it() {
    for (center, way) in [(at(0, 0), Vec2::X), (at(0, 2176), Vec2::X), (at(0, 2176), Vec2::Y)] {
        let mut sim = Sim::new();
        let agents = counterflow(&mut sim, center, way);
        sim.watch(45, |sim| {
            assert_in!(sim.overlap(), ..0.2);
            assert_in!(greatest(agents.iter().map(|&agent| sim.speed(agent))), ..421.0);
        });
        sim.all_ended(&agents, Arrived);
    }
}

/// Lanes that form by chance jam a corridor about one time in four.
#[test]
fn two_crowds_that_fill_a_corridor_keep_right_and_get_through() {
    for shift in 0..6 {
        let (mut sim, middle) = (Sim::new(), at(0, 50 * shift));
        for side in [-1, 1] {
            sim.build(rectangle(middle + at(-2000, 300 * side), middle + at(2000, 26_000 * side)));
        }
        let armies = [-1, 1].map(|side| {
            let army = sim.spawn(def!(AgentDef { speed: 400.0 }), &block(middle + at(3200 * side, 0), [10, 10], 110.0));
            sim.advance(&army, at(-6400 * side, 0));
            army
        });
        let is_out = |sim: &Sim, army, side: f32| sim.positions(army).iter().all(|at| at.x * side > 2000.0);
        sim.until(40, |sim| is_out(sim, &armies[0], 1.0) && is_out(sim, &armies[1], -1.0));
    }
}

/// In a melee, walkers plan two ticks at once. A command between the two must cancel the second.
#[test]
fn a_hold_or_a_new_wall_stops_a_planned_step() {
    for phase in 0..2 {
        let mut sim = Sim::new();
        let agents = counterflow(&mut sim, at(0, 0), Vec2::X);
        sim.run(3 * SECOND + phase);
        let holders: Vec<AgentId> = agents.iter().copied().step_by(7).collect();
        let wall = rectangle(at(300, -900), at(310, 900));
        sim.build(wall.clone());
        sim.hold(&holders);
        let posts = sim.positions(&holders);
        for _ in 0..SECOND {
            sim.step();
            assert_eq!(sim.positions(&holders), posts);
            assert!(sim.positions(&agents).into_iter().all(|position| distance_to(&wall, position) > 39.5));
        }
    }
}

#[test]
fn walkers_in_a_melee_move_and_turn_on_every_tick() {
    let mut sim = Sim::new();
    let agents = counterflow(&mut sim, at(0, 0), Vec2::X);
    sim.run(2 * SECOND);
    let (mut walked, mut turned) = ([0.0; 2], [0.0; 2]);
    for tick in 0..2 * SECOND as usize {
        let before: Vec<Vec2> = agents.iter().map(|&agent| sim.world.agent_def(agent).unwrap().facing).collect();
        sim.step();
        for (&agent, before) in agents.iter().zip(before) {
            walked[tick % 2] += sim.speed(agent);
            turned[tick % 2] += sim.world.agent_def(agent).unwrap().facing.distance(before);
        }
    }
    assert_in!(walked[0] / walked[1], 0.95..1.05);
    assert_in!(turned[0] / turned[1], 0.3..3.0);
}

/// The hashes of a clash that has every kind of agent, and enough of them for the passes to run in parallel.
fn hashes(thread_count: u32, simd: SimdLevel) -> Vec<u64> {
    let mut sim = Sim::of(def!(WorldDef { thread_count, simd, seed: 5 }));
    sim.build(rectangle(at(-100, -400), at(100, 400)));
    let return_to_goal = def!(ReturnDef { enable: true, acceptance_radius: 10.0, init_delay: [0.0, 0.5] });
    sim.spawn(def!(AgentDef { return_to_goal }), &block(at(0, 1500), [3, 10], 100.0));
    sim.soldiers(&[at(0, -1500); 20]);
    for (team, side) in [(Team(0), -1), (Team(1), 1)] {
        let mut army = sim.spawn(def!(AgentDef { team }), &block(at(1870 * side, 0), [29, 71], 110.0));
        let (rider, flyer) = (def!(AgentDef { team, avoidance: at(120, 50) }), def!(AgentDef { team, flying: true }));
        for (def, y) in [(rider, 4200), (def!(AgentDef { team, radius: 200.0 }), -4500), (flyer, 0)] {
            army.extend(sim.spawn(def, &block(at(900 * side, y), [3, 2], 450.0)));
        }
        sim.send(&army, at(-3000 * side, 0));
    }
    let play = |_| {
        sim.run(10);
        sim.world.hash()
    };
    (0..5).map(play).collect()
}

#[test]
fn every_thread_count_and_simd_level_gives_the_same_hashes() {
    let expected = hashes(1, SimdLevel::Auto);
    for threads in [2, 3, 8] {
        assert_eq!(hashes(threads, SimdLevel::Auto), expected, "on {threads} threads");
    }
    for &level in SimdLevel::ALL.iter().filter(|level| **level != SimdLevel::Auto && level.is_available()) {
        assert_eq!(hashes(1, level), expected, "with {level:?}");
    }
}

/// Sorting and copying are shared out only in large worlds.
#[test]
fn a_large_world_gives_the_same_hash_on_any_threads() {
    let hashes = [1, 2, 7].map(|thread_count| {
        let mut sim = Sim::of(def!(WorldDef { thread_count }));
        for side in [-1, 1] {
            let army = sim.soldiers(&block(at(6200 * side, 0), [100, 120], 120.0));
            sim.advance(&army, at(-20_000 * side, 0));
        }
        (0..2 * SECOND).for_each(|_| assert_eq!(sim.world.step(), Ok(Step::Done)));
        sim.world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}
