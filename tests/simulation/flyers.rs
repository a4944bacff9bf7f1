//! Flyers over cliffs and slopes.

use phalanx::EventKind::*;
use phalanx::*;

use crate::combat::{bow, soldier};
use crate::support::*;

/// Flies over a plateau of this `height`. Gives the seconds that it took, and the least height above the ground.
fn cross_plateau(height: f32, climb_rate: f32) -> (f32, f32) {
    let mut sim = Sim::on(map([90, 9], |_, _| 1, |column, _| if (40..50).contains(&column) { height } else { 0.0 }));
    let flyer = sim.spawn_one(def!(AgentDef { flying: true, speed: 600.0, climb_rate }), at(200, 450));
    sim.send(&[flyer], at(8500, 450));
    let (mut z, mut lowest) = (sim.state(flyer).position.z, f32::MAX);
    let seconds = sim.watch(120, |sim| {
        let before = std::mem::replace(&mut z, sim.state(flyer).position.z);
        assert_in!((z - before).abs(), ..climb_rate / SECOND as f32 + 0.01);
        lowest = lowest.min(z - sim.world.ground_height(sim.position(flyer)).unwrap());
    });
    sim.all_ended(&[flyer], Arrived);
    (seconds, lowest)
}

#[test]
fn a_flyer_climbs_ahead_of_a_cliff_and_loses_neither_height_nor_time() {
    let (seconds, lowest) = cross_plateau(1000.0, 600.0);
    assert_in!(lowest, 450.0..);
    assert_in!(seconds - cross_plateau(0.0, 600.0).0, ..0.1);
}

#[test]
fn a_slow_climber_waits_before_a_high_cliff_and_is_not_stuck() {
    let (seconds, lowest) = cross_plateau(3000.0, 100.0);
    assert_in!(lowest, 249.0..);
    assert_in!(seconds, 40.0..);
}

#[test]
fn the_moves_of_flyers_that_contend_for_goals_on_a_slope_end() {
    let mut sim = Sim::on(map([60, 60], |_, _| 1, |column, _| 30.0 * column as f32));
    let flyers = sim.spawn(def!(AgentDef { flying: true }), &block(at(1000, 3000), [1, 30], 100.0));
    let goals: Vec<Vec2> = (0..30).map(|k| at(4000, 3000 + 10 * k)).collect();
    sim.order(&flyers, &goals, def!(MoveDef { acceptance_radius: 1.0 }));
    sim.finish(120);
    assert!(flyers.iter().all(|&flyer| sim.endings(flyer).len() == 1));
}

#[test]
fn a_leading_shot_hits_a_flyer_as_often_over_a_plateau_as_over_a_plain() {
    let damage = |height: f32, lock_z: bool| {
        let mut sim =
            Sim::on(map([90, 9], |_, _| 1, |column, _| if (40..50).contains(&column) { height } else { 0.0 }));
        let mut turret = soldier(bow(def!(ProjectileDef { lead: true })));
        (turret.movable, turret.weapons[0].range) = (false, 5000.0);
        let turret = sim.spawn_one(turret, at(3500, 50));
        let def = def!(AgentDef { team: Team(2), health: 1000, flying: true, speed: 600.0, lock_z });
        let flyer = sim.spawn_one(def, at(200, 450));
        sim.send(&[flyer], at(8800, 450));
        sim.run(SECOND);
        sim.apply(Command::Chase { agents: vec![turret], targets: vec![flyer] });
        sim.run(11 * SECOND);
        1000 - sim.world.combat_state(flyer).unwrap().health
    };
    let over_a_plain = damage(0.0, false);
    assert_in!(over_a_plain, 80..);
    assert_eq!([damage(1000.0, false), damage(300.0, true)], [over_a_plain; 2]);
}
