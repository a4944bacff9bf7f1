//! Squads that fight as a body, and charges.

use phalanx::*;

use crate::squads::Troop;
use crate::support::*;

pub fn soldier(team: u16, range: f32, health: u32) -> AgentDef {
    let weapons = vec![def!(WeaponDef { range, damage: 50 })];
    def!(AgentDef { team: Team(team), speed: 300.0, health, weapons })
}

pub fn attack(sim: &mut Sim, troop: &Troop, target: AgentId) {
    sim.apply(Command::AttackWithSquads { squads: vec![troop.squad], target });
}

fn in_range(sim: &Sim, troop: &Troop) -> usize {
    troop.men.iter().filter(|&&man| sim.world.target(man).is_ok_and(|target| target.in_range)).count()
}

#[test]
fn the_front_engages_while_the_rear_holds_and_all_form_again() {
    let mut sim = Sim::new();
    let ours = sim.troop_of(soldier(1, 50.0, 1000), Vec2::ZERO, Vec2::X);
    let theirs = sim.troop_of(soldier(2, 50.0, 200), at(3000, 0), -Vec2::X);
    attack(&mut sim, &ours, theirs.men[0]);
    let mut most = 0;
    sim.until(90, |sim| {
        most = most.max(in_range(sim, &ours));
        assert!(sim.world.tick() < 10 || sim.disorder(&ours) < 150.0);
        !sim.ticks(EventKind::SquadArrived).is_empty()
    });
    assert!((8..=14).contains(&most), "{most} fought at once");
    assert_eq!(sim.ticks(EventKind::Died).len(), 40);
    sim.run(3 * SECOND);
    assert!(sim.disorder(&ours) <= 20.0 && sim.squad(&ours).activity == SquadActivity::Standing);
}

#[test]
fn archers_halt_in_range_shoot_from_their_places_and_march_on() {
    let mut sim = Sim::new();
    let archers = sim.troop_of(soldier(1, 1500.0, 100), Vec2::ZERO, Vec2::X);
    let enemies = sim.spawn(def!(AgentDef { team: Team(2), health: 3000 }), &block(at(4000, 0), [1, 4], 130.0));
    sim.march(&archers, at(7000, 0), def!(MarchDef { attack: true }));
    sim.until(20, |sim| in_range(sim, &archers) >= 38);
    sim.run(SECOND);
    let state = sim.squad(&archers);
    assert!(state.activity == SquadActivity::Fighting && state.velocity == Vec2::ZERO && state.center.x < 2900.0);
    assert!(sim.disorder(&archers) < 80.0);
    sim.until(40, |sim| !sim.ticks(EventKind::SquadArrived).is_empty());
    assert!(enemies.iter().all(|&enemy| !sim.world.contains(enemy)));
}

#[test]
fn archers_do_not_halt_for_an_enemy_behind_a_wall() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(-2500, 700), at(2500, 720)));
    let archers = sim.troop_of(soldier(1, 1500.0, 100), at(-4000, 0), Vec2::X);
    sim.spawn_one(def!(AgentDef { team: Team(2), health: 500 }), at(0, 1000));
    sim.march(&archers, at(5000, 0), def!(MarchDef { attack: true }));
    sim.arrive(1, 40, |_| {});
}

#[test]
fn a_squad_takes_on_what_the_fog_hides_or_it_ignores_only_on_an_order() {
    for is_hidden in [false, true] {
        let mut sim = Sim::new();
        sim.apply(Command::SetFog(Some(def!(FogDef { limits_targets: is_hidden }))));
        let mut archer = soldier(1, 1500.0, 100);
        (archer.chase.enable, archer.vision, archer.targeting.ignore) = (true, 400.0, if is_hidden { 0 } else { 1 });
        let archers = sim.troop_of(archer, Vec2::ZERO, Vec2::X);
        let enemy = sim.spawn_one(def!(AgentDef { team: Team(2), health: 500 }), at(1400, 0));
        sim.run(3 * SECOND);
        assert_eq!(sim.ticks(EventKind::Attacked).len(), 0);
        attack(&mut sim, &archers, enemy);
        sim.arrive(1, 5, |_| {});
    }
}

#[test]
fn a_rider_with_a_run_up_charges_its_target_once_and_then_fights_it() {
    for (start, range, mass, impacts) in [(-4000, 50.0, 100.0, 1), (-4000, 200.0, 900.0, 1), (-400, 50.0, 100.0, 0)] {
        let mut sim = Sim::new();
        let mut rider = soldier(1, range, 100);
        (rider.radius, rider.mass, rider.speed, rider.charge.enable) = (70.0, 600.0, 900.0, true);
        let rider = sim.spawn_one(rider, at(start, 0));
        let foot = sim.spawn_one(def!(AgentDef { team: Team(2), health: 300, mass }), Vec2::ZERO);
        sim.apply(Command::Chase { agents: vec![rider], targets: vec![foot] });
        sim.until(20, |sim| !sim.ticks(EventKind::Died).is_empty());
        let speeds = sim.events.iter().filter(|event| event.kind == EventKind::Impact).map(|event| event.amount);
        assert_eq!(speeds.collect::<Vec<_>>(), vec![900; impacts], "from {start}, range {range}");
    }
}

#[test]
fn a_lone_rider_hunts_down_a_squad_to_the_last_man_on_its_wings() {
    for place in ring(24, 3000.0) {
        let mut sim = Sim::new();
        let mut rider = soldier(1, 50.0, 100);
        (rider.radius, rider.mass, rider.speed, rider.charge.enable) = (60.0, 500.0, 900.0, true);
        let troop = sim.loner(rider);
        let foot = sim.troop_of(def!(AgentDef { team: Team(2), health: 100 }), place, Vec2::X);
        attack(&mut sim, &troop, foot.men[0]);
        sim.until(240, |sim| sim.ticks(EventKind::Died).len() == foot.men.len());
    }
}

/// Five riders charge a line of foot. Gives the foot.
fn charge(sim: &mut Sim, foot: AgentDef) -> Vec<AgentId> {
    let charge = def!(ChargeDef { enable: true, damage: 40 });
    let rider = def!(AgentDef { team: Team(1), radius: 70.0, mass: 600.0, speed: 1000.0, charge });
    let riders = sim.spawn(rider, &block(at(-3000, 0), [1, 5], 220.0));
    sim.advance(&riders, at(7000, 0));
    sim.run(SECOND);
    assert!((600.0..850.0).contains(&sim.speed(riders[0])), "it must still be gathering speed");
    sim.spawn(foot, &block(Vec2::ZERO, [2, 30], 100.0))
}

#[test]
fn a_charge_throws_and_hurts_loose_foot_who_then_return() {
    let mut sim = Sim::new();
    let foot = charge(&mut sim, def!(AgentDef { team: Team(2), health: 1000 }));
    let (posts, mut thrown) = (sim.positions(&foot), vec![false; foot.len()]);
    for _ in 0..15 * SECOND {
        sim.step();
        (0..foot.len()).for_each(|man| thrown[man] |= sim.position(foot[man]).distance(posts[man]) > 100.0);
    }
    let impacts: Vec<&Event> = sim.events.iter().filter(|event| event.kind == EventKind::Impact).collect();
    assert!(impacts[0].amount >= 950 && impacts.iter().any(|impact| impact.amount < 800));
    assert_eq!(sim.ticks(EventKind::Damaged).len(), impacts.len());
    assert!(thrown.iter().filter(|&&thrown| thrown).count() >= 10);
    for man in (0..foot.len()).filter(|&man| impacts.iter().any(|impact| impact.other == foot[man])) {
        assert!(sim.position(foot[man]).distance(posts[man]) < 80.0);
    }
}

#[test]
fn the_heavy_and_the_immovable_stop_a_charge() {
    for foot in [def!(AgentDef { team: Team(2), mass: 900.0 }), def!(AgentDef { team: Team(2), host_driven: true })] {
        let mut sim = Sim::new();
        let foot = charge(&mut sim, foot);
        let posts = sim.positions(&foot);
        sim.run(4 * SECOND);
        assert!(sim.ticks(EventKind::Impact).len() >= 5);
        assert!(farthest(&sim.positions(&foot), &posts) < 30.0);
    }
}

#[test]
fn one_whose_move_is_stopped_in_flight_or_who_is_teleported_stays_where_he_is() {
    for is_teleported in [false, true] {
        let mut sim = Sim::new();
        let foot = charge(&mut sim, def!(AgentDef { team: Team(2), speed: 20.0 }));
        if !is_teleported {
            sim.advance(&foot, at(0, 9000));
        }
        sim.until(10, |sim| !sim.ticks(EventKind::Impact).is_empty());
        let victim = sim.events.iter().find(|event| event.kind == EventKind::Impact).unwrap().other;
        match is_teleported {
            true => sim.teleport(victim, at(0, -9000)),
            false => drop(sim.apply(Command::Stop { agents: foot })),
        }
        let place = sim.position(victim);
        sim.run(3 * SECOND);
        assert!(sim.goal(victim).distance(place) < 200.0, "he heads for {}", sim.goal(victim));
    }
}

#[test]
fn a_new_squad_does_not_inherit_the_attack_on_one_that_was_disbanded() {
    let mut sim = Sim::new();
    let ours = sim.troop_of(soldier(1, 50.0, 1000), Vec2::ZERO, Vec2::X);
    let rebels = sim.troop_of(soldier(1, 50.0, 1000), at(20_000, 0), -Vec2::X);
    attack(&mut sim, &ours, rebels.men[0]);
    sim.apply(Command::DisbandSquads { squads: vec![rebels.squad] });
    sim.troop_of(soldier(1, 50.0, 1000), at(700, 0), Vec2::X);
    sim.run(10 * SECOND);
    assert_eq!(sim.ticks(EventKind::Attacked), [0; 0]);
}
