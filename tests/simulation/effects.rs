//! Timed effects, where they meet chases, passages and each other.

use phalanx::EventKind::*;
use phalanx::*;

use crate::combat::dummy;
use crate::support::*;

pub fn cast(sim: &mut Sim, agents: &[AgentId], effect: EffectDef) {
    sim.apply(Command::Hit { agents: agents.to_vec(), amounts: vec![0], def: def!(HitDef { effect }) });
}

#[test]
fn a_slowed_chaser_does_not_take_itself_to_be_held_up() {
    let mut sim = Sim::new();
    let agents = sim.spawn(def!(AgentDef { speed: 200.0 }), &[at(0, 0)]);
    let targets = sim.spawn(dummy(100), &[at(5000, 0)]);
    cast(&mut sim, &agents, def!(EffectDef { duration: 60.0, speed_mult: 0.3 }));
    sim.apply(Command::Chase { agents: agents.clone(), targets });
    sim.run(20 * SECOND);
    assert_in!(sim.position(agents[0]).x, 1150.0..1210.0);
}

#[test]
fn those_who_are_stunned_in_a_passage_are_not_stuck() {
    let mut sim = Sim::new();
    for side in [-1, 1] {
        sim.build(rectangle(at(-300, side * 70), at(300, side * 5000)));
    }
    let starts = [at(-700, 0), at(-800, 0), at(700, 0), at(800, 0)];
    let agents = sim.soldiers(&starts);
    sim.order(&agents, &starts.map(|start| start * -2.0), def!(MoveDef { stuck_time: 3.0 }));
    sim.run(55);
    cast(&mut sim, &agents, def!(EffectDef { duration: 6.0, stun: true }));
    sim.finish(30);
    sim.all_ended(&agents, Arrived);
}

#[test]
fn an_aura_does_not_keep_a_blocked_walker_from_being_stuck() {
    let mut sim = Sim::new();
    let pen = sim.soldiers(&ring(24, 300.0));
    sim.hold(&pen);
    let agents = sim.soldiers(&[Vec2::ZERO]);
    sim.order(&agents, &[at(3000, 0)], def!(MoveDef { stuck_time: 3.0 }));
    for _ in 0..15 {
        cast(&mut sim, &agents, def!(EffectDef { duration: 2.0, speed_mult: 1.2 }));
        sim.run(SECOND);
    }
    sim.all_ended(&agents, Stuck);
}

#[test]
fn a_stronger_damage_over_time_counts_from_its_start() {
    let mut sim = Sim::new();
    let agents = sim.spawn(dummy(10_000), &[at(0, 0)]);
    cast(&mut sim, &agents, def!(EffectDef { duration: 10.0, damage_per_second: 100 }));
    sim.run(27);
    cast(&mut sim, &agents, def!(EffectDef { duration: 0.1, damage_per_second: 1000 }));
    sim.run(SECOND);
    assert_in!(10_000 - sim.world.combat_state(agents[0]).unwrap().health, 160..=190);
}
