//! Squads among others: at gaps, on one goal, against one foe, and among bystanders.

use phalanx::*;

use crate::combat::{bow, dummy, soldier};
use crate::squads::{SPACING, Troop};
use crate::support::*;

/// A river along Y, with a bridge at the origin that takes three files.
fn river() -> Sim {
    let mut sim = Sim::new();
    sim.build(rectangle(at(-800, -30_000), at(800, -220)));
    sim.build(rectangle(at(-800, 220), at(800, 30_000)));
    sim
}

fn positions(sim: &Sim, troop: &Troop) -> Vec<Vec2> {
    sim.world.squad_members(troop.squad).unwrap().map(|man| sim.position(man)).collect()
}

/// How many members of the first have one of the second nearer than a neighbour in rank would be.
fn mingled(sim: &Sim, one: &Troop, other: &Troop) -> usize {
    let others = positions(sim, other);
    positions(sim, one).iter().filter(|own| others.iter().any(|it| it.distance(**own) < 0.8 * SPACING)).count()
}

#[test]
fn squads_that_meet_at_a_bridge_take_turns() {
    let mut sim = river();
    let [west, east] = [Vec2::X, -Vec2::X].map(|heading| sim.troop(-3500.0 * heading, heading));
    sim.march(&west, at(5500, 0), MarchDef::default());
    sim.march(&east, at(-5500, 0), MarchDef::default());
    sim.until(15, |sim| sim.squad(&east).activity == SquadActivity::Waiting);
    let mut twin = sim.restored();
    sim.arrive(2, 80, |sim| assert_eq!(mingled(sim, &west, &east), 0));
    twin.arrive(2, 80, |_| {});
    assert_eq!(twin.world.hash(), sim.world.hash());
}

#[test]
fn a_line_of_squads_crosses_a_bridge_one_by_one() {
    let mut sim = river();
    let troops = [-1600, 0, 1600].map(|y| sim.troop(at(-4000, y), Vec2::X));
    let squads = troops.iter().map(|troop| troop.squad).collect();
    sim.apply(Command::MarchSquads { squads, goals: on_ground(&[at(5000, 0)]), def: MarchDef::default() });
    sim.arrive(3, 100, |sim| {
        assert_in!(greatest((0..3).map(|it| mingled(sim, &troops[it], &troops[(it + 1) % 3]) as f32)), ..=4.0)
    });
}

#[test]
fn a_squad_stops_before_one_that_stands_on_its_goal() {
    let mut sim = Sim::new();
    let [late, early] = [0, 3000].map(|x| sim.troop(at(x, 0), Vec2::X));
    sim.march(&late, at(3000, 100), MarchDef::default());
    sim.until(20, |sim| sim.ticks(EventKind::SquadUnreachable).len() == 1);
    assert_eq!(mingled(&sim, &late, &early), 0);
    assert_in!(sim.squad(&late).center.x, 2000.0..2500.0);
    sim.rest(2);
}

#[test]
fn squads_with_one_foe_attack_abreast_or_wait_behind() {
    let mut sim = Sim::new();
    let soldier = |team, health| {
        def!(AgentDef { team: Team(team), speed: 300.0, health, weapons: vec![def!(WeaponDef { damage: 50 })] })
    };
    let troops = [at(0, -800), at(0, 800), at(-1200, 0)].map(|center| sim.troop_of(soldier(1, 1000), center, Vec2::X));
    let foe = sim.troop_of(soldier(2, 200), at(4000, 0), -Vec2::X);
    sim.apply(Command::AttackWithSquads { squads: troops.iter().map(|it| it.squad).collect(), target: foe.men[0] });
    sim.until(20, |sim| troops[..2].iter().all(|troop| sim.squad(troop).activity == SquadActivity::Fighting));
    sim.arrive(3, 90, |sim| {
        assert_in!(greatest((0..3).map(|it| mingled(sim, &troops[it], &troops[(it + 1) % 3]) as f32)), ..=4.0)
    });
    sim.rest(5);
}

#[test]
fn squads_that_have_won_on_the_same_ground_draw_apart_and_come_to_rest() {
    let mut sim = Sim::new();
    let fighter = def!(AgentDef { speed: 300.0, weapons: vec![WeaponDef::default()] });
    let troops = [at(0, 0), at(-65, 900)].map(|center| sim.troop_of(fighter.clone(), center, Vec2::X));
    let target = sim.spawn_one(def!(AgentDef { team: Team(2), health: 1 }), at(300, 0));
    sim.apply(Command::AttackWithSquads { squads: troops.iter().map(|it| it.squad).collect(), target });
    sim.arrive(2, 5, |_| {});
    sim.rest(10);
    assert_eq!(mingled(&sim, &troops[0], &troops[1]), 0);
}

#[test]
fn a_squad_at_rest_lets_friendly_riders_through_and_forms_again() {
    let mut sim = Sim::new();
    let troop = sim.troop(Vec2::ZERO, Vec2::X);
    let riders = sim.spawn(def!(AgentDef { radius: 70.0, speed: 1000.0 }), &block(at(-3000, 0), [2, 4], 220.0));
    sim.advance(&riders, at(6000, 0));
    assert_in!(sim.finish(30), ..10.0);
    sim.rest(8);
    assert_in!(sim.disorder(&troop), ..25.0);
}

#[test]
fn a_squad_goes_round_a_throng_and_opens_its_files_for_a_few() {
    for (size, spacing, most) in [([6, 8], 100.0, 20.0), ([2, 3], 400.0, 120.0)] {
        let mut sim = Sim::new();
        let troop = sim.troop(Vec2::ZERO, Vec2::X);
        let posts = block(at(3000, 30), size, spacing);
        let bystanders = sim.soldiers(&posts);
        sim.march(&troop, at(7000, 0), MarchDef::default());
        sim.arrive(1, 45, |sim| assert!(sim.world.tick() < 10 || sim.disorder(&troop) < 1.5 * SPACING));
        assert_in!(farthest(&sim.positions(&bystanders), &posts), ..most);
    }
}

#[test]
fn members_find_their_way_round_holders_where_the_squad_cannot() {
    let mut sim = Sim::new();
    sim.corridor(16_000, 1600);
    let troop = sim.troop(at(-3000, 0), Vec2::X);
    let holders = sim.soldiers(&block(Vec2::ZERO, [2, 8], 85.0));
    sim.hold(&holders);
    sim.march(&troop, at(4000, 0), MarchDef::default());
    sim.arrive(1, 50, |_| {});
    assert_in!(sim.disorder(&troop), ..25.0);
}

#[test]
fn many_squads_that_must_all_turn_set_off_within_half_a_second() {
    let mut sim = Sim::new();
    let troops: Vec<Troop> = block(Vec2::ZERO, [20, 15], 3000.0).iter().map(|&it| sim.troop(it, Vec2::X)).collect();
    sim.run(10);
    let goals: Vec<Vec3> = troops.iter().map(|troop| sim.squad(troop).center + 9000.0 * Vec3::Y).collect();
    let squads = troops.iter().map(|troop| troop.squad).collect();
    sim.apply(Command::MarchSquads { squads, goals, def: MarchDef::default() });
    sim.run(SECOND / 2);
    assert!(troops.iter().all(|troop| troop.men.iter().any(|&man| sim.speed(man) > 0.0)));
}

#[test]
fn archers_in_rank_shoot_at_whom_a_wall_does_not_hide() {
    let mut sim = Sim::new();
    sim.build(rectangle(at(600, -1500), at(700, 1500)));
    let mut archer = soldier(bow(ProjectileDef::default()));
    (archer.sight.enable, archer.weapons[0].range, archer.weapons[0].hits_air) = (false, 8000.0, true);
    let troop = sim.troop_of(archer, at(0, 0), Vec2::X);
    sim.spawn(dummy(1000), &block(at(2000, 0), [10, 10], 100.0));
    let flyer = sim.spawn_one(def!(AgentDef { team: Team(2), health: 100_000, flying: true }), at(3000, 0));
    let in_the_open = sim.spawn_one(dummy(100_000), at(0, 6000));
    for target in [flyer, in_the_open] {
        sim.run(3 * SECOND);
        assert!(troop.men.iter().all(|&man| sim.world.target(man).unwrap().agent == target));
        sim.apply(Command::Kill { agents: vec![target], seconds: 0.0 });
    }
}

#[test]
fn a_squad_waits_for_a_column_far_longer_than_the_others() {
    let mut sim = Sim::new();
    let troop = sim.troop(at(-2500, 0), Vec2::X);
    (0..12).for_each(|number| _ = sim.troop(at(3000 * number, -50_000), Vec2::X));
    let men = sim.spawn(def!(AgentDef { speed: 600.0 }), &block(at(0, -2000), [2, 100], SPACING));
    let shape = def!(FormationDef { assignment: Assignment::Keep, direction: Vec2::Y });
    let Applied::Squad(squad) = sim.apply(Command::FormSquad { agents: men.clone(), ranks: Vec::new(), shape }) else {
        panic!()
    };
    let column = Troop { squad, men };
    sim.march(&troop, at(2500, 0), MarchDef::default());
    sim.march(&column, at(0, 12_000), MarchDef::default());
    sim.arrive(2, 60, |sim| assert_eq!(mingled(sim, &troop, &column), 0));
}
