//! Flow fields, as far as a host can tell.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

/// The distance that an agent walks until its move ends.
fn walked(sim: &mut Sim, agent: AgentId) -> f32 {
    let mut total = 0.0;
    sim.watch(40, |sim| total += sim.speed(agent) / SECOND as f32);
    total
}

/// Blocks of houses, 8 cells wide, between streets of 4.
fn city(side: u32) -> MapDef {
    let is_street = |column: u32, row: u32| row % 12 < 4 || (column + row / 12 * 5) % 12 < 4;
    map([side; 2], |column, row| u8::from(is_street(column, row)), flat)
}

#[test]
fn a_goal_in_plain_sight_is_walked_to_in_a_straight_line_with_no_field() {
    let mut sim = Sim::on(map([50, 50], |column, row| u8::from(column != 5 || row < 30), flat));
    let (agent, way) = (sim.soldier(at(200, 200)), at(4100, 1300));
    sim.advance(&[agent], way);
    sim.watch(10, |sim| {
        assert_in!(way.normalize().perp_dot(sim.position(agent) - at(200, 200)), -1.0..1.0);
        assert_eq!(sim.world.debug_lines(&[agent], &[DebugKind::Field]), []);
    });
}

#[test]
fn a_route_round_a_wall_is_nearly_the_shortest() {
    let mut sim = Sim::on(map([50, 50], |column, row| u8::from(column != 25 || row >= 20), flat));
    let agent = sim.soldier(at(300, 700));
    sim.order(&[agent], &[at(4800, 700)], def!(MoveDef { acceptance_radius: 1.0 }));
    let taut = 2.0 * at(2200, 1340).length() + 100.0;
    assert_in!(walked(&mut sim, agent) / taut, 0.99..1.04);
    sim.all_ended(&[agent], Arrived);
}

#[test]
fn one_order_takes_the_small_through_a_gap_and_the_large_round() {
    let mut sim = Sim::on(map([30, 40], |column, row| u8::from(column != 15 || row == 5 || row >= 30), flat));
    let (small, large) = (sim.soldier(at(900, 550)), sim.spawn_one(def!(AgentDef { radius: 70.0 }), at(300, 550)));
    sim.send(&[small, large], at(2600, 550));
    let mut highest = [0.0_f32; 2];
    sim.watch(20, |sim| highest = [0, 1].map(|index| highest[index].max(sim.position([small, large][index]).y)));
    assert!(highest[0] < 700.0 && highest[1] > 3000.0, "{highest:?}");
    sim.all_ended(&[small, large], Arrived);
}

#[test]
fn costly_ground_is_skirted() {
    let is_swamp = |column, row| (10..30).contains(&column) && row < 12;
    let mut sim = Sim::on(map([40, 20], |column, row| if is_swamp(column, row) { 9 } else { 1 }, flat));
    let agent = sim.soldier(at(300, 600));
    sim.send(&[agent], at(3700, 600));
    sim.watch(12, |sim| assert!(distance_to(&rectangle(at(1000, 0), at(3000, 1200)), sim.position(agent)) > -100.0));
    sim.all_ended(&[agent], Arrived);
}

#[test]
fn a_route_is_repaired_when_a_gate_shuts_and_when_it_opens() {
    let walk = |shuts: u32, opens: u32| {
        let is_open = |column, row| column != 30 || (4..7).contains(&row) || row >= 36;
        let mut sim = Sim::on(map([50, 40], |column, row| u8::from(is_open(column, row)), flat));
        let agent = sim.soldier(at(300, 550));
        sim.send(&[agent], at(4500, 550));
        sim.run(shuts);
        let gate = sim.build(rectangle(at(3000, 350), at(3100, 750)));
        sim.run(opens - shuts);
        sim.apply(Command::RemoveObstacle { id: gate });
        sim.run(10 * SECOND);
        sim.all_ended(&[agent], Arrived);
        sim.ticks(Arrived)[0]
    };
    assert_in!(walk(SECOND, 20 * SECOND), 12 * SECOND..18 * SECOND);
    assert_in!(walk(SECOND, 2 * SECOND), 6 * SECOND..9 * SECOND);
}

#[test]
fn agents_start_toward_the_goal_before_their_route_is_ready() {
    let mut sim = Sim::on(city(512));
    let agent = sim.soldier(at(200, 200));
    sim.send(&[agent], at(51_000, 50_600));
    sim.step();
    assert_in!(sim.state(agent).velocity.normalize().dot(Vec3::new(1.0, 1.0, 0.0).normalize()), 0.99..);
}

#[test]
fn a_block_with_a_goal_each_crosses_a_city_the_same_with_any_cache() {
    let cross = |route_cache_bytes| {
        let mut sim = Sim::of(def!(WorldDef { thread_count: 1, route_cache_bytes }));
        sim.apply(Command::SetMap(Some(city(40))));
        let agents = sim.soldiers(&block(at(800, 200), [8, 3], 110.0));
        sim.advance(&agents, at(2400, 3600));
        sim.finish(40);
        sim.all_ended(&agents, Arrived);
        sim.world.hash()
    };
    assert_eq!(cross(0), cross(1 << 28));
}

#[test]
fn repeating_an_order_on_every_tick_does_not_disturb_the_walk() {
    for has_own_goals in [false, true] {
        let walk = |repeats: bool| {
            let mut sim = Sim::on(city(28));
            let agents = sim.soldiers(&block(at(500, 200), [5, 3], 110.0));
            let goals = if has_own_goals { block(at(2200, 2600), [5, 3], 110.0) } else { vec![at(2200, 2600)] };
            for tick in 0..20 * SECOND {
                if repeats || tick == 0 {
                    sim.order(&agents, &goals, MoveDef::default());
                }
                sim.step();
            }
            sim.all_ended(&agents, Arrived);
            (sim.positions(&agents), sim.events)
        };
        assert_eq!(walk(true), walk(false));
    }
}

#[test]
fn an_army_gets_round_a_wall_while_its_goal_shifts_on_every_tick() {
    let is_bay = |x, y| (x == 40 && (35..=65).contains(&y)) || ((y == 35 || y == 65) && (30..=40).contains(&x));
    let is_rock = |x: u32, y: u32| (50..180).contains(&x) && (x * 31 + y * y * 17).is_multiple_of(47);
    let mut sim = Sim::on(map([200, 100], |x, y| u8::from(!is_bay(x, y) && !is_rock(x, y)), flat));
    let army = sim.spawn(def!(AgentDef { layers: 0, mask: 0 }), &block(at(2750, 5000), [50, 40], 25.0));
    for tick in 0..400 {
        sim.send(&army, at(19_000, 4800 + tick));
        sim.step();
    }
    assert_eq!(sim.positions(&army).iter().filter(|position| position.x < 4100.0).count(), 0);
}

#[test]
fn a_goal_that_shifts_across_a_fence_gets_a_route_of_its_own() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(0, -10_000), at(50, 10_000)));
    let agent = sim.soldier(at(-4000, 0));
    sim.send(&[agent], at(120, 0));
    sim.run(10);
    sim.send(&[agent], at(-70, 0));
    assert_in!(sim.finish(60), ..9.0);
}

#[test]
fn a_move_that_is_given_again_ends_by_its_new_acceptance() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(0, -1500), at(1000, 1500)));
    let agent = sim.soldier(at(-4000, 0));
    for acceptance_radius in [20.0, 300.0] {
        sim.order(&[agent], &[at(900, 0)], def!(MoveDef { acceptance_radius }));
        sim.run(10);
    }
    sim.finish(30);
    assert_eq!(sim.endings(agent), [Interrupted, Arrived]);
}
