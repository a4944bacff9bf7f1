//! Slots beside walls, checked within the request and in the background.

use phalanx::*;

use crate::formations::form;
use crate::support::*;

fn beside_a_wall() -> (Sim, Vec<AgentId>) {
    let mut sim = Sim::new();
    sim.build(rectangle(at(0, -4000), at(100, 3400)));
    let army = sim.soldiers(&block(at(-2000, 0), [8, 8], 120.0));
    (sim, army)
}

/// Every shape and "keep formation" about `center`, each in both ways of checking.
fn every_kind(center: Vec2) -> Vec<FormationDef> {
    let center = center.extend(0.0);
    let mut defs: Vec<_> =
        [Shape::Grid, Shape::Circle, Shape::Triangle].map(|shape| def!(FormationDef { shape, center })).into();
    defs.push(def!(FormationDef { center, assignment: Assignment::Keep }));
    defs.push(def!(FormationDef { center, shape: Shape::Slots, points: on_ground(&block(at(0, 0), [8, 8], 120.0)) }));
    let line = vec![center - 600.0 * Vec3::Y, center + 600.0 * Vec3::Y];
    defs.push(def!(FormationDef { shape: Shape::Polyline, points: line, direction: Vec2::NEG_X }));
    let mut in_background = defs.clone();
    in_background.iter_mut().for_each(|def| def.in_background = true);
    [defs, in_background].concat()
}

fn goals(sim: &mut Sim, def: &FormationDef, army: &[AgentId]) -> Vec<Vec2> {
    form(sim, def, army).goals.iter().map(|goal| goal.truncate()).collect()
}

#[test]
fn slots_stay_on_the_centre_s_side_of_a_wall_or_else_on_the_army_s() {
    let (mut sim, army) = beside_a_wall();
    for (x, is_beyond) in [(-150, false), (70, false), (250, true)] {
        for def in every_kind(at(x, 0)) {
            let goals = goals(&mut sim, &def, &army);
            assert!(goals.len() == 64 && goals.iter().all(|goal| (goal.x > 50.0) == is_beyond), "{x}: {def:?}");
            assert_in!(greatest(goals.iter().map(|goal| goal.length())), ..1500.0);
        }
    }
}

#[test]
fn a_formation_closes_round_a_building_and_a_post_hides_nothing() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(-400, -400), at(400, 400)));
    sim.build(rectangle(at(5050, -50), at(5150, 50)));
    let army = sim.soldiers(&block(at(-3000, 0), [6, 6], 120.0));
    let ring = def!(FormationDef { shape: Shape::Circle, inner_radius: 700.0 });
    assert!(goals(&mut sim, &ring, &army).iter().all(|goal| (goal.length() - 700.0).abs() < 1.0));

    let kept = def!(FormationDef { center: Vec3::X * 5000.0, assignment: Assignment::Keep });
    for (goal, start) in goals(&mut sim, &kept, &army).into_iter().zip(sim.positions(&army)) {
        let rigid = start + at(8000, 0);
        assert_eq!(goal.distance(rigid) < 0.1, sim.world.is_free(rigid, 40.0).unwrap(), "{rigid}");
    }
}

#[test]
fn slots_pass_a_door_wherever_it_is_but_no_slit() {
    for (low, width) in (0..10).flat_map(|step| [(-60 - 11 * step, 90), (-60 - 11 * step, 70)]) {
        let mut sim = Sim::new();
        sim.build(rectangle(at(0, -9000), at(30, low)));
        sim.build(rectangle(at(0, low + width), at(30, 9000)));
        let army = sim.soldiers(&block(at(-3000, 0), [10, 10], 120.0));
        let goals = goals(&mut sim, &def!(FormationDef { center: Vec3::X * -150.0 }), &army);
        let beyond = goals.iter().filter(|goal| goal.x > 0.0).count();
        assert!(if width > 80 { beyond > 25 } else { beyond == 0 }, "{beyond} beyond a gap of {width} at {low}");
    }
}

#[test]
fn a_winding_passage_still_gives_everybody_a_slot() {
    let is_wall = |column, row| column % 2 == 1 && row != if column % 4 == 1 { 39 } else { 0 };
    let mut sim = Sim::on(map([21, 40], |column, row| u8::from(!is_wall(column, row)), flat));
    let army = sim.soldiers(&[at(50, 2000); 150]);
    let def =
        def!(FormationDef { center: Vec3::new(1050.0, 2050.0, 0.0), spacing: Vec2::splat(100.0), offset: at(50, 0) });
    let goals = goals(&mut sim, &def, &army);
    assert!(goals.len() == 150 && goals.iter().all(|&goal| sim.world.is_free(goal, 40.0).unwrap()));
}

#[test]
fn a_flyer_with_a_locked_height_gets_a_slot_over_an_obstacle() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(2000, -1000), at(4000, 1000)));
    let flyer = sim.spawn_at(def!(AgentDef { flying: true, lock_z: true }), vec![Vec3::Z * 700.0]);
    for assignment in [Assignment::Reform, Assignment::Keep] {
        let def = def!(FormationDef { center: Vec3::X * 3000.0, assignment });
        assert_eq!(form(&mut sim, &def, &flyer).goals, [Vec3::new(3000.0, 0.0, 700.0)]);
    }
}

#[test]
fn the_background_gives_the_same_slots_from_a_part_of_a_map() {
    let cost = |column, row| u8::from(column % 20 > 7 || row % 20 > 7);
    let mut sim = Sim::on(map([300, 280], cost, |column, row| (3 * column + row) as f32));
    let army = sim.soldiers(&block(at(1400, 1400), [8, 8], 120.0));
    let defs = every_kind(at(15_000, 13_000));
    let (at_once, in_background) = defs.split_at(defs.len() / 2);
    for (at_once, in_background) in at_once.iter().zip(in_background) {
        let [expected, found] = [at_once, in_background].map(|def| form(&mut sim, def, &army).goals);
        assert!(expected.iter().zip(found).all(|(a, b)| a.distance(b) < 0.01), "{at_once:?}");
    }
}

#[test]
fn the_background_sees_the_terrain_of_the_request_also_after_a_restore() {
    let (mut sim, army) = beside_a_wall();
    let mut def = def!(FormationDef { center: Vec3::X * -150.0 });
    let expected = form(&mut sim, &def, &army);
    def.in_background = true;
    def.max_ticks = 3;
    let handle = sim.world.request_formation(&def, &army, &[], None).unwrap();
    sim.build(rectangle(at(-600, -300), at(-200, 300)));

    let mut restored = Sim::new();
    restored.world.restore(&sim.world.save(&[]).unwrap()).unwrap();
    assert_eq!(restored.world.hash(), sim.world.hash());
    for peer in [&mut sim, &mut restored] {
        peer.world.wait_formation(handle).unwrap();
        peer.run(3);
        assert_eq!(peer.world.take_formation(handle).as_ref(), Ok(&expected));
    }
}

#[test]
fn a_failure_in_the_background_comes_on_its_tick_and_is_saved() {
    let (mut sim, army) = beside_a_wall();
    let def = def!(FormationDef { in_background: true, max_ticks: 2, region: at(120, 120), may_grow: false });
    let traced = sim.world.request_formation(&def, &army, &[], Some(&mut |_, _, _| Ok(())));
    assert!(traced.unwrap_err().to_string().contains("in_background"));

    let handle = sim.world.request_formation(&def, &army, &[], None).unwrap();
    sim.world.wait_formation(handle).unwrap();
    sim.step();
    assert_eq!(sim.world.poll_formation(handle), Ok(false));
    sim.step();
    let failure = sim.world.poll_formation(handle).unwrap_err();
    assert!(failure.to_string().contains("too few usable slots"), "{failure}");
    let snapshot = sim.world.save(&[]).unwrap();
    sim.world.restore(&snapshot).unwrap();
    assert_eq!(sim.world.poll_formation(handle), Err(failure));
}

#[test]
fn no_slot_lies_under_an_agent_s_footprint() {
    let mut sim = Sim::new();
    sim.spawn_one(def!(AgentDef { footprint: rectangle(at(-200, -200), at(200, 200)) }), at(200, 200));
    let army = sim.soldiers(&block(at(-3000, 0), [8, 8], 120.0));
    for def in every_kind(at(-100, -100)) {
        let goals = goals(&mut sim, &def, &army);
        assert!(goals.iter().all(|&goal| sim.world.is_free(goal, 39.0).unwrap()), "{def:?}");
    }
}
