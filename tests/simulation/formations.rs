//! Formations in a world. The shapes and the assignment have tests of their own, in `src/formation`.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

pub fn form(sim: &mut Sim, def: &FormationDef, agents: &[AgentId]) -> FormationResult {
    let handle = sim.world.request_formation(def, agents, &[], None).unwrap();
    sim.world.wait_formation(handle).unwrap();
    sim.world.take_formation(handle).unwrap()
}

#[test]
fn those_who_cannot_march_get_no_slot_and_do_not_change_the_lattice() {
    let mut sim = Sim::new();
    let fit = sim.soldiers(&block(at(0, 0), [3, 3], 150.0));
    sim.hold(&fit[..2]);
    let giant = |movable, stopped| def!(AgentDef { radius: 300.0, movable, stopped });
    let unfit = [giant(true, false), giant(true, false), giant(false, false), giant(true, true)];
    let unfit = unfit.map(|def| sim.spawn_one(def, at(0, 5000)));
    sim.apply(Command::Remove { agents: vec![unfit[0]] });
    sim.apply(Command::Kill { agents: vec![unfit[1]], seconds: 9.0 });
    for assignment in [Assignment::Reform, Assignment::Keep] {
        let def = def!(FormationDef { assignment, center: Vec3::X * 3000.0 });
        let result = form(&mut sim, &def, &[&unfit[..], &fit, &fit].concat());
        assert_eq!(result.agents, fit);
        assert_eq!(result, form(&mut sim, &def, &fit));
        assert_eq!(form(&mut sim, &def, &unfit).agents, []);
        assert!(sim.world.request_formation(&def, &[], &[], None).is_err());
    }
}

#[test]
fn a_timed_result_appears_on_its_tick_without_the_dead_and_moves_nobody() {
    let (mut sim, places) = (Sim::new(), block(at(0, 0), [2, 2], 150.0));
    let agents = sim.soldiers(&places);
    let def = def!(FormationDef { center: Vec3::X * 3000.0, max_ticks: 5 });
    let whole = form(&mut sim, &def!(FormationDef { center: def.center }), &agents);
    let handle = sim.world.request_formation(&def, &agents, &[], None).unwrap();
    sim.world.wait_formation(handle).unwrap();
    sim.apply(Command::Kill { agents: vec![agents[0]], seconds: 9.0 });
    sim.run(4);
    assert_eq!(sim.world.poll_formation(handle), Ok(false));
    sim.step();
    assert_eq!(sim.events.last().map(|it| (it.kind, it.tick, it.value)), Some((FormationReady, 4, handle.0)));
    let hash = sim.world.hash();
    let result = sim.world.take_formation(handle).unwrap();
    assert_eq!((&result.agents[..], &result.goals[..]), (&whole.agents[1..], &whole.goals[1..]));
    assert_eq!((sim.world.hash(), sim.positions(&agents)), (hash, places));
}

#[test]
fn a_local_request_leaves_the_hash_alone_and_a_cancelled_one_never_comes() {
    let mut sim = Sim::new();
    let agents = sim.soldiers(&block(at(0, 0), [3, 3], 150.0));
    let hash = sim.world.hash();
    form(&mut sim, &FormationDef::default(), &agents);
    assert_eq!(sim.world.hash(), hash);
    let handle = sim.world.request_formation(&def!(FormationDef { max_ticks: 2 }), &agents, &[], None).unwrap();
    assert_ne!(sim.world.hash(), hash);
    sim.apply(Command::CancelFormation(handle));
    sim.run(5);
    assert_eq!(sim.ticks(FormationReady), [0; 0]);
    assert_eq!(sim.world.poll_formation(handle).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn the_request_chooses_between_the_collider_and_the_ellipse() {
    let mut sim = Sim::new();
    let pair = sim.spawn(def!(AgentDef { avoidance: at(150, 60) }), &[at(0, 0), at(0, 400)]);
    for (size_from, gap) in [(SizeFrom::Collider, 160.0), (SizeFrom::Avoidance, 600.0)] {
        let goals = form(&mut sim, &def!(FormationDef { size_from, size_multiplier: 2.0 }), &pair).goals;
        assert_in!(goals[0].distance(goals[1]), gap..1.05 * gap);
    }
}

#[test]
fn slots_lie_on_open_ground_that_the_army_can_reach() {
    let mut sim = Sim::on(map([40, 40], |column, _| u8::from(column != 20), |_, row| 10.0 * row as f32));
    let walkers = sim.soldiers(&block(at(500, 2000), [6, 6], 110.0));
    let flyer = sim.spawn_one(def!(AgentDef { flying: true }), at(500, 500));
    let locked = sim.spawn_at(def!(AgentDef { lock_z: true }), vec![Vec3::new(500.0, 900.0, 777.0)])[0];
    let def = def!(FormationDef { center: Vec3::new(2050.0, 2000.0, 0.0) });
    let goals = form(&mut sim, &def, &[&[flyer, locked], &walkers[..]].concat()).goals;
    let ground = |goal: Vec3| sim.world.ground_height(goal.truncate()).unwrap();
    assert_eq!([goals[0].z, goals[1].z], [ground(goals[0]) + 500.0, 777.0]);
    assert!(goals[2..].iter().all(|&goal| goal.x < 1960.5 && goal.z == ground(goal)), "{goals:?}");
}

#[test]
fn a_march_puts_everybody_on_a_slot_facing_the_formations_way() {
    for shape in [Shape::Grid, Shape::Circle, Shape::Triangle] {
        let mut sim = Sim::new();
        let mut agents = sim.soldiers(&block(at(0, 0), [8, 8], 110.0));
        agents.extend(sim.spawn(def!(AgentDef { radius: 130.0 }), &block(at(-900, 0), [1, 2], 400.0)));
        let def = def!(FormationDef { shape, center: Vec3::X * 3000.0, direction: Vec2::Y });
        let result = form(&mut sim, &def, &agents);
        sim.apply(Command::march(&result));
        sim.finish(25);
        sim.rest(8);
        sim.all_ended(&agents, Arrived);
        let goals: Vec<Vec2> = result.goals.iter().map(|goal| goal.truncate()).collect();
        assert_in!(farthest(&sim.positions(&agents), &goals), ..25.0);
        assert!(sim.states().all(|state| (state.yaw - 90.0).abs() < 0.1));
    }
}
