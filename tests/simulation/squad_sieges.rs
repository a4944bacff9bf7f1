//! Squads before walls and gates.

use phalanx::*;

use crate::battle_lines::{attack, soldier};
use crate::combat::yard;
use crate::support::*;

#[test]
fn a_squad_breaks_a_wall_only_if_that_shuts_it_out_and_then_marches_on() {
    for (goal, is_beyond) in [(at(4000, 0), true), (at(-700, 4000), false)] {
        let mut sim = Sim::on(def!(MapDef { size: [120, 120], origin: at(-6000, -6000) }));
        let footprint = rectangle(at(-100, -200), at(100, 200));
        let wall = def!(AgentDef { team: Team(2), health: 200, breach_cost: 1000.0, footprint });
        sim.spawn(wall, &block(Vec2::ZERO, [1, 30], 400.0));
        let troop = sim.troop_of(soldier(1, 150.0, 100), at(-2000, 0), Vec2::X);
        sim.march(&troop, goal, def!(MarchDef { attack: true }));
        sim.arrive(1, 60, |_| {});
        assert_eq!(sim.ticks(EventKind::Died).is_empty(), !is_beyond);
    }
}

#[test]
fn a_squad_goes_round_to_the_open_side_of_a_gate() {
    let mut sim = Sim::new();
    let gate = yard(&mut sim, 1500);
    let troop = sim.troop_of(soldier(1, 50.0, 100), at(-4000, 0), Vec2::X);
    attack(&mut sim, &troop, gate);
    sim.arrive(1, 70, |_| {});
    assert_eq!(sim.ticks(EventKind::Died).len(), 1);
}

#[test]
fn a_squad_that_is_shut_out_finds_the_gates_round_the_corner() {
    for (start, halves) in [(at(-5000, 0), &[1500][..]), (at(500, 5000), &[1500]), (at(-6000, -3000), &[3500, 1500])] {
        let mut sim = Sim::new();
        let gates: Vec<AgentId> = halves.iter().map(|&half| yard(&mut sim, half)).collect();
        let troop = sim.troop_of(soldier(1, 50.0, 100), start, Vec2::X);
        sim.march(&troop, Vec2::ZERO, def!(MarchDef { attack: true }));
        sim.run(10 * SECOND);
        let mut twin = sim.restored();
        for sim in [&mut sim, &mut twin] {
            sim.arrive(1, 120, |_| {});
        }
        assert!(gates.iter().all(|&gate| !sim.world.contains(gate)), "from {start}");
        assert_eq!(twin.world.hash(), sim.world.hash());
    }
}

#[test]
fn a_squad_meets_the_gate_with_its_front() {
    let mut sim = Sim::new();
    yard(&mut sim, 1500);
    let troop = sim.troop_of(soldier(1, 50.0, 100), at(-5000, 300), Vec2::X);
    sim.march(&troop, Vec2::ZERO, def!(MarchDef { attack: true }));
    sim.until(60, |sim| !sim.ticks(EventKind::Died).is_empty());
    assert_in!(sim.squad(&troop).facing.x, ..-0.9);
}

#[test]
fn a_squad_that_is_sent_at_somebody_within_finds_the_gate_too() {
    let mut sim = Sim::new();
    yard(&mut sim, 1500);
    let lord = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100 }), Vec2::ZERO);
    let troop = sim.troop_of(soldier(1, 50.0, 100), at(-4000, 0), Vec2::X);
    attack(&mut sim, &troop, lord);
    sim.arrive(1, 90, |_| {});
    assert_eq!(sim.events.iter().filter(|event| event.kind == EventKind::Died && event.agent == lord).count(), 1);
}

#[test]
fn but_one_on_a_plain_march_stops_at_the_near_wall() {
    let mut sim = Sim::new();
    yard(&mut sim, 1500);
    let troop = sim.troop_of(soldier(1, 50.0, 100), at(-4000, 0), Vec2::X);
    sim.march(&troop, at(-500, 0), MarchDef::default());
    sim.until(30, |sim| !sim.ticks(EventKind::SquadUnreachable).is_empty());
    assert_in!(sim.squad(&troop).center.x, ..-1500.0);
}

#[test]
fn a_gate_that_is_rebuilt_as_a_squad_makes_for_the_breach_is_broken_again() {
    let mut sim = Sim::new();
    let gate = yard(&mut sim, 1500);
    let (def, place) = (sim.world.agent_def(gate).unwrap(), sim.position(gate));
    let troop = sim.loner(soldier(1, 300.0, 100));
    sim.teleport(troop.men[0], at(4000, 0));
    sim.march(&troop, Vec2::ZERO, def!(MarchDef { attack: true }));
    sim.until(60, |sim| !sim.world.contains(gate));
    sim.run(SECOND / 3);
    sim.spawn_one(def, place);
    sim.arrive(1, 90, |_| {});
    assert_eq!(sim.ticks(EventKind::Died).len(), 2);
}

#[test]
fn a_wall_that_cannot_be_hurt_is_let_be() {
    let mut sim = Sim::new();
    let gate = yard(&mut sim, 1500);
    sim.change(gate, def!(AgentChange { health: Some(0) }));
    let troop = sim.troop_of(soldier(1, 1500.0, 100), at(4000, 0), -Vec2::X);
    sim.march(&troop, at(1000, 0), def!(MarchDef { attack: true }));
    sim.until(40, |sim| !sim.ticks(EventKind::SquadUnreachable).is_empty());
    assert_eq!(sim.ticks(EventKind::Attacked).len(), 0);
}

#[test]
fn a_march_that_ends_at_a_wall_ends_though_others_keep_building_elsewhere() {
    let ends = [(Vec2::ZERO, EventKind::SquadUnreachable), (at(0, -1560), EventKind::SquadArrived)];
    for (start, (goal, outcome)) in ring(8, 4500.0).into_iter().flat_map(|start| ends.map(|end| (start, end))) {
        let mut sim = Sim::new();
        yard(&mut sim, 1500);
        let troop = sim.troop(start, Vec2::X);
        sim.march(&troop, goal, MarchDef::default());
        for second in 0..90 {
            sim.build(rectangle(at(9000, 200 * second), at(9100, 200 * second + 100)));
            sim.run(SECOND);
        }
        assert_eq!(sim.ticks(outcome).len(), 1, "from {start} to {goal}");
    }
}
