//! A walker in the open chooses its velocity only on every other tick. Each test tries both, and nothing may tell.

use phalanx::*;

use crate::support::*;

/// A soldier at full speed along X, far from its goal, after so many `ticks` more than it needs to get there.
fn runner(ticks: u32) -> (Sim, AgentId) {
    let mut sim = Sim::new();
    let agent = sim.soldier(Vec2::ZERO);
    sim.send(&[agent], at(100_000, 0));
    sim.run(2 * SECOND + ticks);
    (sim, agent)
}

#[test]
fn a_wall_that_rises_right_before_a_runner_stops_it() {
    for ticks in 0..2 {
        let (mut sim, agent) = runner(ticks);
        let face = sim.position(agent).x + 42.0;
        sim.build(rectangle(Vec2::new(face, -5000.0), Vec2::new(face + 100.0, 5000.0)));
        sim.step();
        assert_in!(face - sim.position(agent).x, 39.5..);
    }
}

#[test]
fn a_runner_obeys_in_the_next_step() {
    for ticks in 0..2 {
        let orders: [fn(&mut Sim, AgentId); 2] = [
            |sim, agent| sim.send(&[agent], at(-100_000, 0)),
            |sim, agent| drop(sim.apply(Command::Stop { agents: vec![agent] })),
        ];
        for order in orders {
            let (mut sim, agent) = runner(ticks);
            let speed = sim.speed(agent);
            order(&mut sim, agent);
            sim.step();
            assert_in!(speed - sim.speed(agent), 10.0..);
        }
    }
}

#[test]
fn runners_pass_each_other_cleanly_wherever_they_meet() {
    for (ticks, y) in (0..2).flat_map(|ticks| [0, 6400, 6528, 6700, 13_000].map(|y| (ticks, y))) {
        let mut sim = Sim::new();
        sim.run(ticks);
        let pair = [-1, 1].map(|side| sim.spawn_one(def!(AgentDef { speed: 900.0 }), at(10 * side, y + 2000 * side)));
        sim.send(&pair[..1], at(0, y + 4000));
        sim.send(&pair[1..], at(0, y - 4000));
        sim.watch(12, |sim| assert_in!(sim.overlap(), ..0.05));
        sim.all_ended(&pair, EventKind::Arrived);
    }
}
