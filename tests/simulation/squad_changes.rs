//! Squads whose ground, members or foes change under them, and how their marches then end.

use phalanx::EventKind::*;
use phalanx::*;

use crate::effects::cast;
use crate::squads::{SPACING, Troop};
use crate::support::*;

fn on_the_march(sim: &mut Sim, goal: Vec2) -> Troop {
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.march(&troop, goal, MarchDef::default());
    troop
}

fn change_all(sim: &mut Sim, troop: &Troop, change: AgentChange) {
    sim.apply(Command::Change { agents: troop.men.clone(), change });
}

/// How the first march ends.
#[track_caller]
fn outcome(sim: &mut Sim, most_seconds: u32) -> EventKind {
    let find =
        |sim: &Sim| [SquadArrived, SquadUnreachable, SquadStuck].into_iter().find(|&it| !sim.ticks(it).is_empty());
    sim.until(most_seconds, |sim| find(sim).is_some());
    find(sim).unwrap()
}

#[test]
fn a_march_goes_round_a_building_that_rises_in_its_way() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.march(&troop, at(8000, 0), def!(MarchDef { facing: Vec2::X }));
    sim.run(SECOND);
    sim.spawn_one(def!(AgentDef { footprint: rectangle(at(-200, -2500), at(200, 2500)) }), at(4000, 0));
    sim.arrive(1, 60, |_| {});
    assert!(mean(&sim.positions(&troop.men)).distance(at(8000, 0)) < 10.0);
}

#[test]
fn riders_who_are_told_to_crawl_are_not_stuck() {
    let mut sim = Sim::new();
    let troop = sim.troop_of(def!(AgentDef { speed: 900.0 }), Vec2::ZERO, Vec2::X);
    sim.march(&troop, at(2000, 0), def!(MarchDef { speed: 80.0 }));
    sim.arrive(1, 30, |_| {});
}

#[test]
fn effects_on_all_change_the_pace_of_a_march_and_never_make_it_stuck() {
    let seconds_under = |effect: EffectDef| {
        let mut sim = Sim::new();
        let troop = sim.troop(Vec2::ZERO, Vec2::X);
        sim.march(&troop, at(6000, 0), def!(MarchDef { facing: Vec2::X }));
        cast(&mut sim, &troop.men, effect);
        sim.arrive(1, 60, |sim| assert!(sim.world.tick() < 10 || sim.disorder(&troop) < SPACING));
        sim.world.tick() / SECOND
    };
    assert_in!(seconds_under(def!(EffectDef { duration: 60.0, speed_mult: 2.0 })), 10..=12);
    assert_in!(seconds_under(def!(EffectDef { duration: 15.0, speed_mult: 0.05 })), 33..=37);
    assert_in!(seconds_under(def!(EffectDef { duration: 15.0, stun: true })), 35..=38);
}

#[test]
fn a_squad_wades_through_mud_at_its_pace() {
    let mut mud = def!(MapDef { origin: at(-2000, -2000), size: [60, 40], surfaces: vec![0; 2400] });
    mud.surface_types = vec![def!(SurfaceDef { speed: 0.1 })];
    let mut sim = Sim::on(mud);
    on_the_march(&mut sim, at(900, 0));
    assert_eq!(outcome(&mut sim, 35), SquadArrived);
}

#[test]
fn members_who_grow_get_new_places() {
    let mut sim = Sim::new();
    let troop = on_the_march(&mut sim, at(3000, 0));
    sim.run(SECOND);
    change_all(&mut sim, &troop, def!(AgentChange { radius: Some(100.0) }));
    assert_eq!(outcome(&mut sim, 25), SquadArrived);
    let places: Vec<Vec2> = troop.men.iter().map(|&man| sim.world.squad_place(man).unwrap().offset).collect();
    assert!(places[1..].iter().all(|place| place.distance(places[0]) >= 199.0));
}

#[test]
fn a_goal_just_beyond_a_wall_is_unreachable_as_is_one_beyond_a_gate_that_is_no_longer_theirs() {
    for owner in [Team(1), Team(0)] {
        let mut sim = Sim::on(def!(MapDef { origin: at(-2000, -2000), size: [60, 40] }));
        let polygon = rectangle(at(2000, -2000), at(2100, 2000));
        sim.apply(Command::add_obstacle(1, polygon, def!(ObstacleDef { owner: Some(owner) })));
        let troop = on_the_march(&mut sim, at(2500, 0));
        sim.run(SECOND);
        change_all(&mut sim, &troop, def!(AgentChange { team: Some(Team(2)) }));
        assert_eq!(outcome(&mut sim, 15), SquadUnreachable);
    }
}

#[test]
fn an_attack_ends_with_a_truce() {
    let mut sim = Sim::new();
    let ours = sim.troop(Vec2::ZERO, Vec2::X);
    let theirs = sim.troop_of(def!(AgentDef { team: Team(2) }), at(5000, 0), -Vec2::X);
    sim.apply(Command::AttackWithSquads { squads: vec![ours.squad], target: theirs.men[0] });
    sim.run(SECOND);
    sim.apply(Command::SetTeamAttitude { from: Team(0), to: Team(2), attitude: Some(Attitude::Neutral) });
    assert_eq!(outcome(&mut sim, 1), SquadArrived);
}

#[test]
fn flyers_come_to_rest_above_foot_and_at_the_edge_of_the_map() {
    for (goal, expected) in [(at(2000, 0), SquadArrived), (at(9000, 0), SquadUnreachable)] {
        let mut sim = Sim::on(def!(MapDef { origin: at(-2000, -2000), size: [60, 40] }));
        sim.troop(at(2000, 0), Vec2::X);
        let flyers = sim.troop_of(def!(AgentDef { flying: true }), Vec2::ZERO, Vec2::X);
        sim.march(&flyers, goal, MarchDef::default());
        assert_eq!(outcome(&mut sim, 10), expected);
    }
}

#[test]
fn a_teleport_of_most_takes_the_squad_to_those() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.run(SECOND);
    sim.apply(Command::Teleport { agents: troop.men[..30].to_vec(), positions: on_ground(&[at(8000, 0)]) });
    assert_in!(sim.squad(&troop).center.x, 7800.0..8200.0);
}

#[test]
fn a_squad_marches_off_from_under_a_new_building() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    sim.build(rectangle(at(-300, -300), at(300, 300)));
    sim.run(3 * SECOND);
    sim.march(&troop, at(3000, 0), MarchDef::default());
    assert_eq!(outcome(&mut sim, 20), SquadArrived);
}
