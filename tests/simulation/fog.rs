//! The fog of war.

use phalanx::Visibility::{Explored, Hidden, Visible};
use phalanx::*;

use crate::combat::{bow, dummy, soldier};
use crate::support::*;

fn foggy() -> Sim {
    let mut sim = Sim::new();
    sim.apply(Command::SetFog(Some(FogDef::default())));
    sim
}

fn scout(sim: &mut Sim, team: u16, position: Vec2) -> AgentId {
    sim.spawn_one(def!(AgentDef { team: Team(team), vision: 3000.0 }), position)
}

fn known(sim: &Sim, team: u16, point: Vec2) -> Visibility {
    sim.world.visibility(Team(team), &[point]).unwrap()[0]
}

#[test]
fn what_was_seen_stays_explored() {
    let mut sim = foggy();
    let agent = scout(&mut sim, 1, at(100, 100));
    sim.run(SECOND);
    assert_eq!([at(-2800, 100), at(100, 3400)].map(|point| known(&sim, 1, point)), [Visible, Hidden]);
    assert_eq!(known(&sim, 2, at(0, 0)), Hidden);
    sim.teleport(agent, at(1_000_000, -1_000_000));
    sim.run(SECOND);
    assert_eq!([at(0, 0), at(1_000_500, -1_000_000)].map(|point| known(&sim, 1, point)), [Explored, Visible]);
    assert_eq!(sim.world.fog_texture(Team(1), at(-3400, 100), [4, 1]).unwrap(), [0, 0, 128, 128]);
}

#[test]
fn a_thin_wall_hides_the_ground_from_one_who_leans_on_it_but_not_a_flyer() {
    for turn in [0.0_f32, 30.0, 90.0, 225.0] {
        let turned = |point: Vec2| Vec2::from_angle(turn.to_radians()).rotate(point);
        let mut sim = foggy();
        let wall = sim.build(rectangle(at(50, -5000), at(60, 5000)).into_iter().map(turned).collect());
        scout(&mut sim, 1, turned(at(5, 0)));
        let behind: Vec<Vec2> = block(at(1005, 0), [10, 20], 200.0).into_iter().map(turned).collect();
        let walkers = sim.spawn(def!(AgentDef { team: Team(2) }), &behind);
        let flyer = sim.spawn_one(def!(AgentDef { team: Team(2), flying: true }), turned(at(1500, 0)));
        sim.run(SECOND);
        let filter = def!(Filter { team: Some(Team(2)), visible_to: Some(Team(1)) });
        let everywhere = Area::Circle { center: Vec2::ZERO, radius: 9000.0 };
        assert_eq!(sim.world.agents_in(&everywhere, &filter).unwrap(), [flyer], "at {turn} degrees");
        assert_eq!(known(&sim, 1, turned(at(-1500, 900))), Visible);

        sim.apply(Command::RemoveObstacle { id: wall });
        sim.run(SECOND);
        assert!(!sim.world.sees_agents(Team(1), &walkers).unwrap().contains(&false));
    }
}

#[test]
fn a_hut_hides_only_what_is_behind_it() {
    let mut sim = foggy();
    sim.build(rectangle(at(810, -190), at(1190, 390)));
    scout(&mut sim, 1, at(100, 100));
    sim.run(SECOND);
    let points = [at(2500, 100), at(2100, 1700), at(2100, -1500), at(700, 100)];
    assert_eq!(points.map(|point| known(&sim, 1, point)), [Hidden, Visible, Visible, Visible]);
}

#[test]
fn a_ridge_hides_from_below_but_not_from_its_top() {
    let ridge = |column: u32, _| 50.0 * (6.0 - (column as f32 - 30.0).abs()).max(0.0);
    let mut sim =
        Sim::on(def!(MapDef { size: [60, 20], heights: (0..1200).map(|cell| ridge(cell % 60, cell / 60)).collect() }));
    sim.apply(Command::SetFog(Some(FogDef::default())));
    scout(&mut sim, 1, at(1700, 1000));
    scout(&mut sim, 2, at(3100, 1000));
    sim.run(SECOND);
    assert_eq!([1, 2].map(|team| known(&sim, team, at(4300, 1000))), [Hidden, Visible]);
    assert_eq!(known(&sim, 1, at(2900, 1000)), Visible);
}

#[test]
fn vision_is_shared_one_way_and_a_reveal_ends() {
    let mut sim = foggy();
    scout(&mut sim, 1, at(0, 0));
    scout(&mut sim, 2, at(9000, 0));
    sim.apply(Command::ShareVision { from: Team(1), to: Team(2), shared: true });
    sim.apply(Command::Reveal { team: Team(1), center: at(0, 9000), radius: 500.0, seconds: 2.0 });
    assert_eq!(known(&sim, 1, at(0, 9000)), Visible);
    sim.run(2 * SECOND);
    assert_eq!(
        [known(&sim, 2, at(0, 0)), known(&sim, 1, at(9000, 0)), known(&sim, 1, at(0, 9000))],
        [Visible, Hidden, Visible]
    );
    sim.apply(Command::ShareVision { from: Team(1), to: Team(2), shared: false });
    sim.run(SECOND);
    assert_eq!([known(&sim, 2, at(0, 0)), known(&sim, 1, at(0, 9000))], [Explored; 2]);
    sim.refuses(Command::SetFog(Some(def!(FogDef { cell_size: 0.0 }))), "cell_size");
    sim.refuses(Command::Reveal { team: Team(1), center: at(0, 0), radius: 1e6, seconds: 0.0 }, "radius");
}

#[test]
fn artillery_fires_at_what_a_scout_sees_and_the_fog_stays_other_hands() {
    let mut sim = Sim::new();
    sim.apply(Command::SetFog(Some(def!(FogDef { limits_targets: true }))));
    let mut gun = soldier(bow(def!(ProjectileDef { lobbed: true })));
    gun.sight.enable = false;
    gun.uses_spotters = true;
    let gun = sim.spawn_one(gun, at(0, 0));
    let archer = sim.spawn_one(soldier(bow(ProjectileDef::default())), at(0, 300));
    sim.spawn_one(dummy(1000), at(2000, 0));
    sim.run(3 * SECOND);
    assert_eq!(sim.ticks(EventKind::Attacked), [0; 0]);
    scout(&mut sim, 1, at(4000, 0));
    sim.run(3 * SECOND);
    let has_shot = |agent| sim.events.iter().any(|event| event.kind == EventKind::Attacked && event.agent == agent);
    assert!(has_shot(gun) && has_shot(archer));
}

#[test]
fn artillery_fires_over_a_wall_that_is_nearer_than_the_defenders() {
    let mut sim = Sim::new();
    let mut gun = soldier(bow(def!(ProjectileDef { lobbed: true })));
    (gun.sight.enable, gun.uses_spotters) = (false, true);
    sim.spawn_one(gun, at(0, 0));
    let footprint = rectangle(at(-50, -500), at(50, 500));
    sim.spawn_one(def!(AgentDef { team: Team(2), health: 1000, breach_cost: 500.0, footprint }), at(1000, 0));
    let defender = sim.spawn_one(dummy(1000), at(2000, 0));
    sim.run(3 * SECOND);
    assert!(sim.events.iter().any(|event| event.kind == EventKind::Attacked && event.other == defender));
}

#[test]
fn a_battery_finds_the_nearest_that_it_can_take_beyond_an_army_that_it_cannot() {
    let mut sim = foggy();
    let mut gun = soldier(bow(def!(ProjectileDef { lobbed: true })));
    gun.weapons[0].range = 20_000.0;
    (gun.sight.enable, gun.uses_spotters, gun.weapons[0].hits_air) = (false, true, false);
    let mut flak = gun.clone();
    (flak.weapons[0].hits_air, flak.weapons[0].hits_ground) = (true, false);
    let batteries = [(gun, 0), (flak, -1000)].map(|(def, x)| sim.spawn(def, &block(at(x, 0), [1, 40], 200.0)));
    sim.spawn(dummy(1000), &block(at(4000, 0), [20, 20], 100.0));
    let armies = [false, true].map(|flying| {
        let def = def!(AgentDef { team: Team(2), health: 1000, flying });
        sim.spawn(def, &block(at(12_000, 30), [1, 5], 800.0))
    });
    scout(&mut sim, 1, at(13_000, 0));
    sim.run(2 * SECOND);
    for (guns, army) in batteries.iter().zip(&armies) {
        for &gun in guns {
            let nearest = army.iter().min_by_key(|&&it| sim.position(it).distance(sim.position(gun)).to_bits());
            assert_eq!(Some(&sim.world.target(gun).unwrap().agent), nearest);
        }
    }
}

#[test]
fn a_thrifty_battery_goes_on_to_the_next_while_its_shells_fly() {
    let mut sim = Sim::new();
    let mut gun = soldier(bow(def!(ProjectileDef { lobbed: true, avoid_overkill: true, speed: 500.0 })));
    (gun.sight.enable, gun.uses_spotters) = (false, true);
    sim.spawn(gun, &block(at(0, 0), [1, 10], 100.0));
    sim.spawn(dummy(10), &block(at(2000, 0), [1, 3], 100.0));
    sim.run(7 * SECOND);
    assert_eq!(sim.ticks(EventKind::Died).len(), 3);
}

#[test]
fn a_reveal_within_a_building_shows_it() {
    let mut sim = Sim::new();
    sim.apply(Command::SetFog(Some(FogDef::default())));
    let keep =
        sim.spawn_one(def!(AgentDef { team: Team(2), footprint: rectangle(at(-900, -900), at(900, 900)) }), at(0, 0));
    sim.apply(Command::Reveal { team: Team(1), center: at(0, 0), radius: 500.0, seconds: 5.0 });
    assert_eq!(sim.world.sees_agents(Team(1), &[keep]), Ok(vec![true]));
}

#[test]
fn a_gun_shells_the_buildings_that_its_team_sees_but_no_wall_and_nothing_unseen() {
    let hall = || def!(AgentDef { team: Team(2), health: 100, footprint: rectangle(at(-900, -200), at(900, 200)) });
    let [mut wall, mut unseen] = [hall(), hall()];
    (wall.breach_cost, unseen.sources) = (1000.0, SenseSet::of(&[Sense::HEARING]));
    for (target, is_shelled) in [(hall(), true), (wall, false), (unseen, false)] {
        let mut sim = Sim::new();
        let mut gun = soldier(bow(ProjectileDef::default()));
        (gun.sight.enable, gun.uses_spotters) = (false, true);
        sim.spawn_one(gun, Vec2::ZERO);
        sim.spawn_one(target, at(3200, 0));
        sim.run(4 * SECOND);
        assert_eq!(!sim.ticks(EventKind::Damaged).is_empty(), is_shelled);
    }
}
