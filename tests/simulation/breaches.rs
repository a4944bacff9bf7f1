//! What becomes of an attack on a wall when the order is repeated, or the wall or the way changes.

use phalanx::EventKind::*;
use phalanx::*;

use crate::combat::{bow, dummy, soldier, yard};
use crate::support::*;

fn attack_move(sim: &mut Sim, agent: AgentId, goal: Vec2, queue: bool) {
    sim.order(&[agent], &[goal], def!(MoveDef { attack: true, queue }));
}

/// A soldier who has set out for the middle of a yard, from before its gate. Gives him and the gate.
fn before_a_gate() -> (Sim, AgentId, AgentId) {
    let mut sim = Sim::new();
    let gate = yard(&mut sim, 1000);
    let man = sim.spawn_one(soldier(WeaponDef::default()), at(2000, 0));
    attack_move(&mut sim, man, Vec2::ZERO, false);
    (sim, man, gate)
}

#[test]
fn a_repeat_of_the_order_leaves_a_breach_alone() {
    let (mut sim, man, _) = before_a_gate();
    while sim.endings(man).is_empty() {
        attack_move(&mut sim, man, Vec2::ZERO, false);
        sim.step();
        assert!(sim.world.tick() < 20 * SECOND);
    }
    assert_eq!((sim.endings(man), sim.ticks(ChaseStarted).len()), (vec![Arrived], 1));
}

#[test]
fn and_a_fight_however_seldom_it_comes() {
    for (period, queue) in [(1, true), (45, false)] {
        let mut sim = Sim::new();
        let man = sim.spawn_one(soldier(WeaponDef::default()), at(0, 0));
        sim.spawn_one(dummy(50), at(1000, 200));
        while sim.endings(man).is_empty() {
            attack_move(&mut sim, man, at(3000, 0), queue);
            sim.run(period);
        }
        assert_eq!((sim.endings(man), sim.ticks(ChaseStarted).len(), sim.ticks(Died).len()), (vec![Arrived], 1, 1));
    }
}

#[test]
fn a_gate_that_is_captured_or_cannot_be_hurt_is_let_be() {
    for change in [def!(AgentChange { team: Some(Team(1)) }), def!(AgentChange { health: Some(0) })] {
        let (mut sim, man, gate) = before_a_gate();
        sim.until(10, |sim| !sim.ticks(Damaged).is_empty());
        sim.change(gate, change);
        sim.until(5, |sim| !sim.endings(man).is_empty());
        assert!(sim.world.contains(gate) && sim.endings(man) == [Unreachable]);
    }
}

#[test]
fn one_on_his_way_round_to_a_gate_takes_a_way_that_opens() {
    let mut sim = Sim::new();
    yard(&mut sim, 2000);
    let man = sim.spawn_one(soldier(WeaponDef::default()), at(-3000, 0));
    attack_move(&mut sim, man, at(-1000, 0), false);
    sim.run(SECOND);
    (1..=2).for_each(|id| drop(sim.apply(Command::RemoveObstacle { id })));
    sim.until(6, |sim| !sim.endings(man).is_empty());
    assert_eq!((sim.endings(man), sim.ticks(Attacked).len()), (vec![Arrived], 0));
}

#[test]
fn siege_engines_that_are_pushed_too_near_keep_their_order() {
    let mut sim = Sim::new();
    let gate = yard(&mut sim, 1000);
    sim.change(gate, def!(AgentChange { health: Some(1_000_000) }));
    let engines =
        sim.spawn(soldier(def!(WeaponDef { range: 600.0, min_range: 400.0 })), &block(at(2500, 0), [4, 5], 100.0));
    sim.order(&engines, &[Vec2::ZERO], def!(MoveDef { attack: true }));
    sim.run(20 * SECOND);
    assert!(!sim.ticks(Damaged).is_empty() && sim.ticks(Unreachable).is_empty());
}

#[test]
fn the_same_move_again_ends_a_hunt() {
    let mut sim = Sim::new();
    let man = sim.spawn_one(soldier(WeaponDef::default()), at(0, 0));
    sim.spawn_one(dummy(1000), at(0, 900));
    sim.send(&[man], at(3000, 0));
    sim.apply(Command::Chase { agents: vec![man], targets: Vec::new() });
    sim.run(3 * SECOND);
    sim.send(&[man], at(3000, 0));
    sim.until(10, |sim| sim.endings(man) == [Arrived]);
}

#[test]
fn artillery_breaks_a_gate_round_the_corner_from_beyond_its_min_range() {
    for (start, lobbed) in ring(12, 6000.0).into_iter().flat_map(|start| [(start, false), (start, true)]) {
        let mut sim = Sim::new();
        yard(&mut sim, 1200);
        let mut weapon = bow(def!(ProjectileDef { lobbed }));
        weapon.min_range = 1000.0;
        let gun = sim.spawn_one(soldier(weapon), start);
        attack_move(&mut sim, gun, Vec2::ZERO, false);
        sim.until(90, |sim| !sim.endings(gun).is_empty());
        assert_eq!(sim.endings(gun), [Arrived], "from {start}, lobbed: {lobbed}");
    }
}
