//! Vehicles that fight, and so must turn to their targets.

use phalanx::*;

use crate::battle_lines::attack;
use crate::combat::{bow, dummy, soldier};
use crate::support::*;

fn tank(weapon: WeaponDef, reverse: f32) -> AgentDef {
    let mut def = soldier(weapon);
    def.steering = def!(SteeringDef { turn_radius: 300.0, reverse });
    def
}

#[test]
fn it_drives_until_its_weapon_bears_on_a_target_to_its_side_or_behind_it() {
    for weapon in [bow(ProjectileDef::default()), WeaponDef::default()] {
        for (place, reverse) in
            [at(400, 1200), at(0, 120), at(-700, 0)].into_iter().flat_map(|it| [(it, 0.0), (it, 0.5)])
        {
            let mut sim = Sim::new();
            let tank = sim.spawn_one(tank(weapon, reverse), Vec2::ZERO);
            sim.spawn_one(dummy(30), place);
            sim.order(&[tank], &[at(6000, 0)], def!(MoveDef { attack: true }));
            sim.until(60, |sim| !sim.endings(tank).is_empty());
            assert_eq!(sim.ticks(EventKind::Died).len(), 1, "range {}, at {place}, reverse {reverse}", weapon.range);
        }
    }
}

#[test]
fn so_does_one_in_a_squad() {
    for (place, reverse) in ring(12, 1.0).into_iter().flat_map(|way| [(way * 1000.0, 0.0), (way * 3000.0, 0.5)]) {
        let mut sim = Sim::new();
        let troop = sim.loner(tank(bow(ProjectileDef::default()), reverse));
        let target = sim.spawn_one(dummy(30), place);
        attack(&mut sim, &troop, target);
        sim.arrive(1, 30, |_| {});
    }
}

#[test]
fn one_that_pivots_turns_to_an_enemy_that_appears_abeam() {
    let mut sim = Sim::new();
    let mut def = tank(bow(ProjectileDef::default()), 0.5);
    (def.radius, def.steering.pivot) = (100.0, true);
    let tank = sim.spawn_one(def, Vec2::ZERO);
    sim.order(&[tank], &[at(9000, 0)], def!(MoveDef { attack: true }));
    sim.run(2 * SECOND);
    sim.spawn_one(dummy(30), sim.position(tank) + at(0, 1200));
    sim.until(10, |sim| !sim.ticks(EventKind::Died).is_empty());
}

#[test]
fn a_plane_makes_runs_at_one_who_follows_it() {
    for place in ring(8, 600.0) {
        let mut sim = Sim::new();
        let mut def = tank(bow(ProjectileDef::default()), 0.0);
        (def.flying, def.speed, def.steering.turn_radius) = (true, 1200.0, 600.0);
        (def.weapons[0].range, def.weapons[0].half_angle) = (1000.0, 30.0);
        let plane = sim.spawn_one(def, Vec2::ZERO);
        let walker = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100_000, speed: 200.0 }), place);
        sim.apply(Command::Chase { agents: vec![plane, walker], targets: vec![walker, plane] });
        sim.run(60 * SECOND);
        assert_in!(sim.ticks(EventKind::Attacked).iter().filter(|&&tick| tick > 30 * SECOND).count(), 3..);
    }
}
