//! Moves that wait for a way to open.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

fn persistent() -> MoveDef {
    def!(MoveDef { persist: true })
}

fn wall_at(sim: &mut Sim, x: i32) -> u64 {
    sim.build(rectangle(at(x, -100), at(x + 200, 4100)))
}

#[test]
fn a_horde_waits_still_at_each_wall_and_goes_on_when_it_falls() {
    for attack in [false, true] {
        let mut sim = Sim::on(map([80, 40], |_, _| 1, flat));
        let walls = [3000, 5000].map(|x| (x as f32, wall_at(&mut sim, x)));
        let horde = sim.soldiers(&block(at(1000, 2000), [10, 10], 100.0));
        sim.order(&horde, &[at(7000, 2000)], def!(MoveDef { persist: true, attack }));
        for (x, id) in walls {
            sim.run(15 * SECOND);
            sim.rest(10);
            assert_in!(x - mean(&sim.positions(&horde)).x, 0.0..500.0);
            assert!(sim.states().all(|state| state.activity == Activity::Moving));
            sim = sim.restored();
            sim.apply(Command::RemoveObstacle { id });
        }
        sim.finish(20);
        sim.all_ended(&horde, Arrived);
        assert_in!(mean(&sim.positions(&horde)).distance(at(7000, 2000)), ..200.0);
    }
}

#[test]
fn agents_with_an_order_each_wait_as_still() {
    let mut sim = Sim::on(map([80, 40], |_, _| 1, flat));
    wall_at(&mut sim, 3000);
    for agent in sim.soldiers(&block(at(1000, 2000), [6, 6], 100.0)) {
        sim.order(&[agent], &[at(7000, 2000)], persistent());
    }
    sim.run(10 * SECOND);
    sim.rest(20);
    assert!(sim.states().all(|state| state.activity == Activity::Moving && state.position.x > 2000.0));
}

#[test]
fn a_blocked_walker_outlasts_its_stuck_time() {
    let mut sim = Sim::new();
    sim.corridor(3000, 100);
    let (walker, guard) = (sim.soldier(at(-300, 0)), sim.soldier(at(0, 0)));
    sim.hold(&[guard]);
    sim.order(&[walker], &[at(1000, 0)], persistent());
    sim.run(20 * SECOND);
    sim.apply(Command::Remove { agents: vec![guard] });
    sim.finish(10);
    sim.all_ended(&[walker], Arrived);
}

#[test]
fn a_waiting_agent_follows_a_teleport_or_another_order() {
    let mut sim = Sim::on(map([80, 40], |_, _| 1, flat));
    wall_at(&mut sim, 3000);
    let agents = sim.soldiers(&[at(2500, 1000), at(2500, 3000)]);
    sim.order(&agents, &[at(4000, 1000), at(4000, 3000)], persistent());
    sim.rest(10);
    sim.teleport(agents[0], at(3500, 1000));
    sim.send(&agents[1..], at(1000, 3000));
    sim.finish(10);
    assert_eq!((sim.endings(agents[0]), sim.endings(agents[1])), (vec![Arrived], vec![Interrupted, Arrived]));
}
