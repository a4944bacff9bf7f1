//! Kinds of movement, slow and costly ground, and questions about the ground.

use phalanx::EventKind::*;
use phalanx::*;

use crate::formations::form;
use crate::support::*;

const FOOT: u8 = 0;
const BOAT: u8 = 1;
const AMPHIBIAN: u8 = 2;

fn open_to(kinds: &[u8]) -> SurfaceDef {
    def!(SurfaceDef { open_to: kinds.iter().map(|kind| 1 << kind).sum() })
}

fn with_surfaces(size: [u32; 2], surface_types: Vec<SurfaceDef>, surface: impl Fn(u32, u32) -> u8) -> MapDef {
    def!(MapDef { size, surface_types, surfaces: map(size, surface, flat).costs })
}

/// A lake from (2000, 0) to (4000, 3000), on a map of 60 by 40 m.
fn lake() -> MapDef {
    let types = vec![open_to(&[FOOT, AMPHIBIAN]), open_to(&[BOAT, AMPHIBIAN])];
    with_surfaces([60, 40], types, |column, row| u8::from((20..40).contains(&column) && row < 30))
}

fn of_kind(movement_kind: u8) -> AgentDef {
    def!(AgentDef { movement_kind })
}

#[test]
fn foot_goes_round_a_lake_amphibians_through_it_and_boats_stay_on_it() {
    let mut sim = Sim::on(lake());
    let [foot, amphibians, boats] = [(FOOT, at(1000, 500)), (AMPHIBIAN, at(1000, 1200)), (BOAT, at(2500, 2200))]
        .map(|(kind, center)| sim.spawn(of_kind(kind), &block(center, [4, 4], 100.0)));
    sim.send(&[&foot[..], &amphibians, &boats].concat(), at(5000, 1200));
    let water = rectangle(at(2000, 0), at(4000, 3000));
    sim.watch(40, |sim| {
        assert!(sim.positions(&foot).iter().all(|&position| distance_to(&water, position) > 39.5));
        assert!(sim.positions(&boats).iter().all(|&position| distance_to(&water, position) < -39.5));
        assert_in!(greatest(sim.positions(&amphibians).iter().map(|position| position.y)), ..2500.0);
    });
    sim.all_ended(&[foot, amphibians].concat(), Arrived);
    sim.all_ended(&boats, Unreachable);
}

#[test]
fn spawns_shoves_changes_and_formations_keep_to_an_agents_own_ground() {
    let mut sim = Sim::on(lake());
    let boat = sim.spawn_one(of_kind(BOAT), at(1000, 500));
    assert_in!(sim.position(boat).distance(at(2040, 500)), ..1.0);
    sim.shove(boat, at(9000, 0));
    assert_in!(sim.position(boat).distance(at(3960, 500)), ..1.0);
    sim.change(boat, def!(AgentChange { movement_kind: Some(FOOT) }));
    assert_in!(sim.position(boat).distance(at(4040, 500)), ..1.0);

    let fleet = sim.spawn(of_kind(BOAT), &block(at(3000, 1000), [5, 5], 100.0));
    let formation = def!(FormationDef { center: at(3950, 1000).extend(0.0), max_ticks: 0 });
    let handle = sim.world.request_formation(&formation, &fleet, &[], None).unwrap();
    sim.world.wait_formation(handle).unwrap();
    let goals = sim.world.take_formation(handle).unwrap().goals;
    assert!(goals.len() == 25 && goals.iter().all(|goal| (2039.0..3961.0).contains(&goal.x)), "{goals:?}");
}

#[test]
fn a_gate_lets_only_its_owners_through_also_after_a_restore() {
    let mut sim = Sim::on(map([40, 20], |column, row| u8::from(column != 20 || (8..12).contains(&row)), flat));
    let ungated = sim.world.hash();
    let polygon = rectangle(at(2000, 800), at(2100, 1200));
    let gate_of = |team| Command::add_obstacle(1, Vec::clone(&polygon), def!(ObstacleDef { owner: Some(team) }));
    sim.refuses(gate_of(Team::UNAFFILIATED), "owner is 256");
    sim.apply(gate_of(Team(1)));
    assert_ne!(sim.world.hash(), ungated);
    let [owners, strangers] = [(1, at(1500, 400)), (2, at(300, 1500))]
        .map(|(team, center)| sim.spawn(def!(AgentDef { team: Team(team) }), &block(center, [3, 3], 100.0)));
    sim.send(&[&owners[..], &strangers].concat(), at(3500, 1700));
    sim.run(10);

    let mut copy = Sim::new();
    copy.world.restore(&sim.world.save(&[]).unwrap()).unwrap();
    assert_eq!(copy.world.terrain_commands(), sim.world.terrain_commands());
    sim.watch(30, |sim| assert_in!(greatest(sim.positions(&strangers).iter().map(|at| at.x)), ..1960.5));
    copy.run(sim.world.tick() - 10);
    assert_eq!(copy.world.hash(), sim.world.hash());
    sim.all_ended(&owners, Arrived);
    sim.all_ended(&strangers, Unreachable);

    sim.teleport(owners[0], at(2020, 1000));
    assert_eq!(sim.position(owners[0]), at(2020, 1000));
    sim.change(owners[0], def!(AgentChange { team: Some(Team(2)) }));
    assert_in!(sim.position(owners[0]).x, ..1960.5);
}

#[test]
fn a_line_of_sight_agrees_with_agents_on_cliffs_and_hills() {
    // A plateau 5 m high in the west, and a walkable ridge 3 m high in the east.
    let ridge = |column: u32| 300.0 - 50.0 * column.abs_diff(45).min(6) as f32;
    let height = |column, _| if column < 20 { 500.0 } else { ridge(column) };
    let cases = [
        (1850, 3000, 40.0, false, true),
        (1000, 2400, 40.0, false, false),
        (1000, 2400, 900.0, false, true),
        (3500, 5500, 40.0, false, true),
        (3500, 5500, 40.0, true, false),
    ];
    for (from, to, half_height, hills_hide, sees) in cases {
        let mut sim = Sim::on(map([60, 5], |_, _| 1, height));
        let (from, to, sight) = (at(from, 250), at(to, 250), def!(SightDef { enable: true }));
        sim.spawn_one(def!(AgentDef { sight: sight, half_height: half_height, hills_hide: hills_hide }), from);
        sim.spawn_one(def!(AgentDef { team: Team(1) }), to);
        sim.run(SECOND);
        assert_eq!(sim.ticks(Sensed).len(), usize::from(sees), "from {from} to {to}");
        let line = def!(SightLineDef { from_height: 2.0 * half_height, hills_hide: hills_hide });
        assert_eq!(sim.world.lines_of_sight(&line, &[from, from], &[to, at(2_000_000, 250)]), Ok(vec![sees, false]));
    }
}

#[test]
fn sight_passes_water_and_fences_but_no_gate() {
    let gate = def!(ObstacleDef { owner: Some(Team(0)) });
    let fence = def!(ObstacleDef { see_through: true });
    for (obstacle, sees) in [(None, true), (Some(fence), true), (Some(gate), false)] {
        let mut sim = Sim::on(lake());
        if let Some(def) = obstacle {
            sim.apply(Command::AddObstacleWith { id: 1, polygon: rectangle(at(2900, 0), at(3000, 3000)), def });
        }
        sim.spawn_one(def!(AgentDef { sight: def!(SightDef { enable: true }) }), at(1900, 1000));
        sim.spawn_one(def!(AgentDef { team: Team(1) }), at(4100, 1000));
        sim.run(SECOND);
        assert_eq!(sim.ticks(Sensed).len(), usize::from(sees));
        assert_eq!(sim.world.lines_of_sight(&Default::default(), &[at(1900, 1000)], &[at(4100, 1000)]), Ok(vec![sees]));
    }
}

#[test]
fn slow_ground_slows_walkers_and_is_skirted_when_that_is_quicker() {
    let seconds = |rows_of_mud: u32, flying: bool| {
        let types = vec![SurfaceDef::default(), def!(SurfaceDef { speed: 0.25 })];
        let mut sim =
            Sim::on(with_surfaces([40, 20], types, |x, y| u8::from((10..22).contains(&x) && y < rows_of_mud)));
        let agent = sim.spawn_one(def!(AgentDef { flying }), at(200, 200));
        sim.send(&[agent], at(3800, 200));
        sim.finish(20)
    };
    let dry = seconds(0, false);
    assert_in!(seconds(20, false) - dry, 5.5..6.3);
    assert_in!(seconds(6, false) - dry, 0.1..1.0);
    assert_eq!(seconds(20, true), seconds(0, true));
}

#[test]
fn a_crowd_keeps_to_its_road() {
    let is_straight_road = |_: u32, row: u32| (18..21).contains(&row);
    let is_bent_road = |column: u32, row: u32| match column {
        ..35 => (18..21).contains(&row),
        35..38 => (5..21).contains(&row),
        _ => (5..8).contains(&row),
    };
    for is_road in [is_straight_road as fn(u32, u32) -> bool, is_bent_road] {
        let is_mud = |column, row| (20..60).contains(&column) && !is_road(column, row);
        let mut sim = Sim::on(map([90, 40], |column, row| if is_mud(column, row) { 10 } else { 1 }, flat));
        let crowd = sim.soldiers(&block(at(1000, 1950), [10, 15], 110.0));
        sim.send(&crowd, at(7800, 1950));
        let mut samples = [0.0, 0.0];
        sim.watch(60, |sim| {
            assert_in!(sim.overlap(), ..0.25);
            for position in sim.positions(&crowd).into_iter().filter(|at| (2000.0..6000.0).contains(&at.x)) {
                samples[usize::from(is_mud(position.x as u32 / 100, position.y as u32 / 100))] += 1.0;
            }
        });
        assert_in!(samples[1] / samples[0], ..0.06);
        sim.all_ended(&crowd, Arrived);
    }
}

#[test]
fn questions_are_answered_for_the_walker_and_change_nothing() {
    let mut hill = lake();
    hill.heights = (0..60 * 40).map(|cell| (cell % 60) as f32 * 10.0).collect();
    let mut sim = Sim::on(hill);
    let hash = sim.world.hash();
    let from = [at(1000, 500), at(1000, 500)];
    let to = [at(5000, 500), at(3500, 500)];
    let foot = WalkerDef::default();
    let [round, shore] = <[Path; 2]>::try_from(sim.world.find_paths(&foot, &from, &to).unwrap()).unwrap();
    assert!(round.reachable && round.points[0] == Vec3::new(1000.0, 500.0, 95.0));
    assert_in!(round.length / (2.0 * at(960, 2540).length() + 2080.0), 0.99..1.02);
    assert!(!shore.reachable && shore.points[1].truncate().distance(at(1960, 500)) < 1.0, "{shore:?}");
    assert_eq!(sim.world.can_reach(&foot, &from, &to), Ok(vec![true, false]));
    assert_in!(sim.world.nearest_free_points(&foot, &to).unwrap()[1].truncate().distance(at(4040, 500)), ..1.0);
    assert_eq!(sim.world.ground_heights(&to), Ok(vec![495.0, 345.0]));

    let amphibian = def!(WalkerDef { movement_kind: AMPHIBIAN });
    assert_eq!(sim.world.find_paths(&amphibian, &from, &to).unwrap()[0].length, 4000.0);
    assert_eq!(sim.world.hash(), hash);
    let error = sim.world.find_paths(&foot, &from, &to[..1]).unwrap_err();
    assert!(error.to_string().contains("from has 2 points and to has 1"), "{error}");
}

#[test]
fn a_formation_keeps_to_the_bank_that_all_its_kinds_reach_whoever_is_listed_first() {
    let types = vec![open_to(&[FOOT, AMPHIBIAN]), open_to(&[AMPHIBIAN])];
    let mut sim = Sim::on(with_surfaces([60, 40], types, |column, _| u8::from((30..32).contains(&column))));
    let amphibians = sim.spawn(of_kind(AMPHIBIAN), &block(at(500, 2000), [2, 2], 120.0));
    let foot = sim.spawn(of_kind(FOOT), &block(at(1500, 2000), [8, 12], 120.0));
    for army in [[&amphibians[..], &foot].concat(), [&foot[..], &amphibians].concat()] {
        let slots = form(&mut sim, &def!(FormationDef { center: at(2900, 2000).extend(0.0) }), &army).goals;
        assert_in!(greatest(slots.iter().map(|slot| slot.x)), 2500.0..3000.0);
    }
}

#[test]
fn bad_kinds_and_surfaces_are_refused() {
    let mut sim = Sim::on(lake());
    sim.refuses(Command::Spawn { def: of_kind(16), positions: vec![Vec3::ZERO], users: vec![] }, "movement_kind is 16");
    sim.refuses(Command::PatchCells(def!(CellPatch { size: [1, 1], surfaces: vec![2] })), "surfaces[0] is 2");
    sim.refuses(Command::SetMap(Some(with_surfaces([1, 1], vec![open_to(&[]); 257], |_, _| 0))), "257");
    sim.refuses(Command::PrepareRoutes(def!(WalkerDef { radius: 0.0 })), "radius is 0");
}

#[test]
fn waypoints_inside_buildings_are_passed_on_ones_own_side() {
    for is_patrol in [false, true] {
        let mut sim = Sim::on(def!(MapDef { size: [80, 40] }));
        let depots = [at(2000, 2000), at(6000, 2000)];
        // Each depot's centre is nearest to its back.
        sim.build(rectangle(at(1700, 1600), at(2400, 2400)));
        sim.build(rectangle(at(5600, 1600), at(6300, 2400)));
        let workers = sim.soldiers(&block(at(4000, 2000), [2, 3], 150.0));
        if is_patrol {
            let def = PatrolDef::default();
            sim.apply(Command::Patrol { agents: workers.clone(), waypoints: on_ground(&depots), def });
        } else {
            (0..6).for_each(|trip| sim.order(&workers, &[depots[trip % 2]], def!(MoveDef { queue: true })));
        }
        let mut reach = [0.0; 2];
        for _ in 0..25 * SECOND {
            sim.step();
            let offsets = sim.positions(&workers).into_iter().map(|position| position.x - 4000.0);
            offsets.for_each(|offset| reach = [f32::max(reach[0], -offset), f32::max(reach[1], offset)]);
        }
        assert!(reach.iter().all(|reach| (1300.0..1700.0).contains(reach)), "{reach:?}, on patrol: {is_patrol}");
    }
}
