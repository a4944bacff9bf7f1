//! Whom the members of a squad take, when they have a choice.

use phalanx::*;

use crate::battle_lines::attack;
use crate::combat::{bow, dummy};
use crate::squads::Troop;
use crate::support::*;

fn archer() -> AgentDef {
    let weapons = vec![bow(ProjectileDef::default())];
    def!(AgentDef { team: Team(1), speed: 300.0, weapons, chase: def!(ChaseDef { enable: true }) })
}

fn aiming_at(sim: &Sim, troop: &Troop, targets: &[AgentId]) -> usize {
    troop.men.iter().filter(|&&man| targets.contains(&sim.world.target(man).unwrap().agent)).count()
}

/// Forty archers who are shooting at a crowd that stands near.
fn at_work(archer: AgentDef) -> (Sim, Troop) {
    let mut sim = Sim::new();
    let troop = sim.troop_of(archer, Vec2::ZERO, Vec2::X);
    let crowd = sim.spawn(dummy(100_000), &block(at(900, 0), [4, 10], 100.0));
    sim.run(SECOND);
    assert_eq!(aiming_at(&sim, &troop, &crowd), 40);
    (sim, troop)
}

#[test]
fn they_leave_nearer_enemies_for_the_one_or_the_squad_that_they_are_sent_at() {
    let (mut sim, troop) = at_work(archer());
    let lord = sim.spawn_one(dummy(100_000), at(1800, 0));
    let guard = sim.troop_of(dummy(100_000), at(-1500, 0), Vec2::X);
    for targets in [vec![lord], guard.men] {
        attack(&mut sim, &troop, targets[0]);
        sim.run(SECOND);
        assert_eq!(aiming_at(&sim, &troop, &targets), 40);
    }
}

#[test]
fn and_for_a_higher_priority_or_a_kind_that_they_prefer_unless_that_is_out_of_range() {
    for (prefer, priority, x, expected) in [(0, 100, 1800, 0), (0, 200, 1800, 40), (2, 10, 1800, 40), (2, 200, 3000, 0)]
    {
        let (mut sim, troop) = at_work(def_with(archer(), |def| def.targeting.prefer = prefer));
        let other = def_with(dummy(100_000), |def| def.targeting = def!(TargetingDef { kind: 1, priority }));
        let other = sim.spawn_one(other, at(x, 0));
        sim.run(SECOND);
        assert_eq!(aiming_at(&sim, &troop, &[other]), expected, "prefer {prefer}, priority {priority}, at {x}");
    }
}

fn def_with(mut def: AgentDef, change: impl FnOnce(&mut AgentDef)) -> AgentDef {
    change(&mut def);
    def
}

#[test]
fn those_who_avoid_overkill_do_not_wait_for_the_doomed_to_fall() {
    let mut sim = Sim::new();
    let weapons = vec![bow(def!(ProjectileDef { avoid_overkill: true, speed: 500.0 }))];
    sim.troop_of(def_with(archer(), |def| def.weapons = weapons), Vec2::ZERO, Vec2::X);
    sim.spawn(dummy(10), &block(at(1800, 0), [8, 1], 100.0));
    sim.until(9, |sim| sim.ticks(EventKind::Died).len() == 8);
}

#[test]
fn a_target_that_leaves_its_squad_is_followed_once_that_has_fallen() {
    let mut sim = Sim::new();
    let troop = sim.troop_of(archer(), Vec2::ZERO, Vec2::X);
    let theirs = sim.troop_of(dummy(10), at(4000, 0), -Vec2::X);
    attack(&mut sim, &troop, theirs.men[0]);
    sim.teleport(theirs.men[0], at(4000, 8000));
    sim.send(&theirs.men[..1], at(4000, 8000));
    sim.arrive(1, 90, |_| {});
    assert_eq!(sim.ticks(EventKind::Died).len(), 40);
}
