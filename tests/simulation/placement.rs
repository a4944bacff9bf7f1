//! Teleports, shoves, and agents that the host drives.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

#[test]
fn a_teleport_is_flagged_for_one_step_and_leaves_nothing_to_interpolate() {
    let mut sim = Sim::new();
    let agent = sim.soldier(at(0, 0));
    sim.run(SECOND);
    sim.teleport(agent, at(5000, 0));
    for teleported in [true, true, false] {
        let state = sim.state(agent);
        assert_eq!([state.position, state.previous_position, state.goal], [Vec3::X * 5000.0; 3]);
        assert_eq!(state.teleported, teleported);
        sim.step();
    }
}

#[test]
fn a_group_teleports_by_its_centroid_and_onto_free_ground() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(5100, -100), at(5600, 100)));
    let agents = sim.soldiers(&block(at(0, 0), [3, 1], 130.0));
    sim.apply(Command::Teleport { agents: agents.clone(), positions: on_ground(&[at(5000, 0)]) });
    assert_in!(farthest(&sim.positions(&agents), &[at(4870, 0), at(5000, 0), at(5060, 0)]), ..2.0);
}

#[test]
fn a_move_goes_on_after_a_teleport_or_a_shove() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(0, 1000), at(3000, 1100)));
    let agent = sim.soldier(at(0, 0));
    sim.send(&[agent], at(2000, 0));
    sim.run(SECOND);
    sim.teleport(agent, at(1500, 2000));
    sim.run(SECOND);
    sim.shove(agent, at(0, 3000));
    sim.finish(20);
    sim.all_ended(&[agent], Arrived);
    assert_in!(sim.position(agent).distance(at(2000, 0)), ..=100.0);
}

#[test]
fn an_agent_that_is_stopped_and_teleported_stays_where_it_was_put() {
    let mut sim = Sim::new();
    let agent = sim.soldier(at(0, 0));
    sim.send(&[agent], at(5000, 0));
    sim.run(SECOND);
    sim.apply(Command::Stop { agents: vec![agent] });
    sim.teleport(agent, at(0, 3000));
    sim.run(SECOND);
    assert_eq!(sim.position(agent), at(0, 3000));
}

#[test]
fn holders_and_props_move_by_teleport_and_by_shove() {
    let mut sim = Sim::new();
    let (holder, prop) = (sim.soldier(at(0, 0)), sim.spawn_one(def!(AgentDef { movable: false }), at(0, 500)));
    sim.hold(&[holder]);
    for (agent, y) in [(holder, 0), (prop, 500)] {
        sim.teleport(agent, at(1000, y));
        sim.shove(agent, at(200, 0));
        sim.run(SECOND);
        assert_eq!([sim.position(agent), sim.goal(agent)], [at(1200, y); 2]);
    }
    assert_eq!(sim.state(holder).activity, Activity::Holding);
}

#[test]
fn a_driven_agent_goes_exactly_where_the_host_says_and_the_crowd_keeps_clear() {
    let mut sim = Sim::new();
    let hero = sim.spawn_one(def!(AgentDef { host_driven: true, radius: 60.0 }), at(-1000, 0));
    sim.soldiers(&block(at(0, 0), [5, 5], 110.0));
    let oncoming = sim.soldier(at(3000, 0));
    sim.send(&[hero, oncoming], at(-2000, 0));
    for tick in 1..=8 * SECOND as i32 {
        let to = at(-1000 + 12 * tick, 0);
        sim.apply(Command::Drive { agents: vec![hero], positions: on_ground(&[to]), facings: vec![Vec2::Y] });
        sim.step();
        assert_eq!((sim.position(hero), sim.state(hero).yaw, sim.speed(hero)), (to, 90.0, 360.0));
        assert_in!(sim.overlap(), ..0.25);
    }
    sim.finish(8);
    assert_eq!([sim.endings(hero), sim.endings(oncoming)], [vec![], vec![Arrived]]);
    assert_eq!(sim.position(hero), at(1880, 0));
}

#[test]
fn an_ejected_agent_stays_within_the_limits_of_the_world() {
    let mut sim = Sim::new();
    let agent = sim.soldier(at(1_999_950, 0));
    let wall = rectangle(at(1_999_000, -1000), at(2_000_000, 1000));
    sim.build(wall.clone());
    assert_in!(sim.position(agent).x, ..=2_000_000.0);
    assert_in!(distance_to(&wall, sim.position(agent)), 38.0..);
}

#[test]
fn a_walker_that_a_new_wall_covers_is_ejected_to_the_side_it_came_from() {
    let mut sim = Sim::on(map([40, 40], |_, _| 1, flat));
    let agent = sim.soldier(at(1000, 2000));
    sim.send(&[agent], at(3000, 2000));
    sim.until(10, |sim| sim.position(agent).x > 2010.0);
    sim.build(rectangle(at(1900, -100), at(2100, 4100)));
    assert_in!(sim.position(agent).x, 1850.0..1861.0);
    sim.finish(10);
    sim.all_ended(&[agent], EventKind::Unreachable);
}
