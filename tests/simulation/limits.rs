//! The limits that a battle runs into by itself, where there is no call to refuse.

use phalanx::limits::{MAX_PASSAGES, MAX_PROJECTILES, MAX_WEAPONS};
use phalanx::*;

use crate::combat::{bow, dummy};
use crate::support::*;

#[test]
fn weapons_hold_their_fire_while_the_air_is_full() {
    let mut sim = Sim::new();
    sim.world.set_events_enabled([EventKind::Attacked, EventKind::Damaged], false);
    let mut weapon = bow(def!(ProjectileDef { speed: 1.0 }));
    (weapon.range, weapon.windup, weapon.period, weapon.half_angle) = (10_000.0, 0.0, 0.0, 180.0);
    let turret = def!(AgentDef { team: Team(1), movable: false, weapons: vec![weapon; MAX_WEAPONS] });
    let agents = sim.spawn(turret, &block(at(0, 0), [50, 50], 100.0));
    let targets = sim.spawn(dummy(1), &[at(4000, 0)]);
    let volley = agents.len() * MAX_WEAPONS;
    sim.apply(Command::Chase { agents, targets });

    sim.run(2 * (MAX_PROJECTILES / volley) as u32 + SECOND);
    assert_in!(sim.world.projectiles().len(), MAX_PROJECTILES..=MAX_PROJECTILES + 2 * volley);
}

#[test]
fn more_jams_than_there_can_be_passages_clear_one_after_the_other() {
    // Pairs of rooms, each pair joined by a corridor that is one cell wide.
    const PAIR: [u32; 2] = [24, 8];
    let side = MAX_PASSAGES.isqrt() as u32 + 2;
    let is_open = |x: u32, y: u32| x > 0 && y > 0 && (y == 4 || !(8..17).contains(&x));
    let cost = |x, y| if is_open(x % PAIR[0], y % PAIR[1]) { 1 } else { 255 };
    let mut sim = Sim::on(map(PAIR.map(|cells| cells * side), cost, flat));
    let corners =
        (0..side * side).map(|pair| Vec2::new((pair % side * PAIR[0]) as f32, (pair / side * PAIR[1]) as f32));
    let corners: Vec<Vec2> = corners.map(|corner| corner * 100.0).collect();
    let [west, east] = [at(350, 450), at(2150, 450)].map(|offset| shifted(&corners, offset));
    let agents = sim.soldiers(&[&west[..], &east].concat());
    sim.order(&agents, &[east, west].concat(), def!(MoveDef { stuck_time: 60.0 }));

    // A snapshot with too many passages would be refused.
    sim.run(3 * SECOND);
    let mut sim = sim.restored();
    sim.finish(40);
    sim.all_ended(&agents, EventKind::Arrived);
}
