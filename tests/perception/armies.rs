//! Sight in armies, where listeners look together and the search relies on boxes that were drawn some ticks ago.

use std::collections::BTreeSet;

use phalanx::{AgentDef, AgentId, Command, MoveDef, PatrolDef, SenseSet, SimdLevel, Team, Vec2, World, WorldDef};

use crate::reference::{Dice, Witness, build_walls};
use crate::support::{Field, plain, soldier, watcher};

/// Rows of `width`, which follow each other along X.
fn block(corner: Vec2, width: usize, count: usize, spacing: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| corner + Vec2::new((index / width) as f32, (index % width) as f32) * spacing)
}

fn send(field: &mut Field, agents: &[AgentId], by: Vec2) {
    let goals = agents.iter().map(|&id| (field.position(id) + by).extend(0.0)).collect();
    field.apply(Command::Move { agents: agents.to_vec(), goals, def: MoveDef::default() });
}

fn dash(field: &mut Field, agents: Vec<AgentId>, to: Vec2) {
    let mut def = PatrolDef::default();
    (def.speed_mult, def.attack) = (8.0, false);
    field.apply(Command::Patrol { agents, waypoints: vec![to.extend(0.0)], def });
}

/// Two armies that march into each other, and a flight above them.
fn deploy(field: &mut Field, count: usize, tune: impl Fn(&mut AgentDef)) -> Vec<AgentId> {
    let mut all = Vec::new();
    for (team, side, count, flying) in [(1, -1.0, count, false), (2, 1.0, count, false), (3, 1.0, 20, true)] {
        let def = soldier(team, |def| {
            (def.radius, def.flying, def.facing, def.sight.enable) = (20.0, flying, Vec2::X * -side, true);
            (def.acceleration, def.turn_rate) = (20_000.0, 3600.0);
            tune(def);
        });
        let width = count.isqrt();
        let corner = Vec2::new(0.3 * side - 0.5, -0.5) * 110.0 * width as f32;
        let army = field.spawn_all(&def, block(corner, width, count, 110.0));
        send(field, &army, Vec2::X * -side * 1500.0);
        all.extend(army);
    }
    all
}

/// One of all the ways in which an agent can get somewhere, or come and go. Most ticks have none.
fn disturb(field: &mut Field, dice: &mut Dice, all: &[AgentId], puppet: AgentId, tick: usize) {
    let agents: Vec<_> = (0..12).map(|_| dice.pick(all)).filter(|&id| field.world.agent(id).is_ok()).collect();
    let (point, first) = (dice.point(), dice.pick(all));
    match tick % 32 {
        2 => _ = field.apply(Command::Kill { agents, seconds: 0.1 }),
        4 => _ = field.apply(Command::Remove { agents }),
        6 => _ = field.spawn_all(&plain(2 + dice.below(4) as u16), (0..20).map(|_| dice.point())),
        9 => {
            _ = field.apply(Command::Drive {
                agents: vec![puppet],
                positions: vec![point.extend(0.0)],
                facings: vec![],
            })
        }
        12 => field.teleport(first, point.x, point.y),
        14 => _ = field.apply(Command::Displace { agents, by: vec![0.3 * point] }),
        16 => field.change(first, |change| change.team = Some(Team(4))),
        18 => _ = field.apply(Command::RegisterSources { agents, senses: SenseSet::ALL, registered: false }),
        20 => dash(field, agents, point),
        _ => {}
    }
}

fn spawn_puppet(field: &mut Field) -> AgentId {
    field.spawn(&soldier(2, |def| def.host_driven = true), 2500.0, 2500.0)
}

#[test]
fn armies_see_what_trying_every_pair_shows() {
    let mut witness = Witness::default();
    for seed in 0..6 {
        let (mut field, mut dice) = (Field::new(), Dice::new(seed));
        let walls = build_walls(&mut field, &mut dice, seed);
        let all = deploy(&mut field, 150, |def| {
            (def.sight.interval, def.sight.radius, def.sight.lose_radius) = (0.0, 900.0, 1100.0);
            def.sight.half_angle = [90.0, 40.0, 180.0, 130.0][seed as usize % 4];
            def.sight.max_seen = [8, 8, 3, 8, 1][seed as usize % 5];
            def.sight.detect.0 |= u8::from(seed == 3);
        });
        let puppet = spawn_puppet(&mut field);
        witness.forget();
        for tick in 0..28 {
            disturb(&mut field, &mut dice, &all, puppet, tick);
            witness.step(&mut field, &walls);
        }
    }
    assert!(witness.looks > 40_000 && witness.sightings > 150_000, "only {witness} were compared");
}

#[test]
fn a_world_that_was_just_restored_sees_what_one_with_old_boxes_does() {
    for seed in 0..3 {
        let (mut warm, mut dice) = (Field::with_threads(2), Dice::new(seed));
        if seed == 1 {
            build_walls(&mut warm, &mut dice, seed);
        }
        let all = deploy(&mut warm, [4500, 700, 700][seed as usize], |def| def.team_sense.enable = seed == 2);
        let (puppet, mut def) = (spawn_puppet(&mut warm), WorldDef::default());
        (def.thread_count, def.simd) = (1, SimdLevel::Baseline);
        let mut cold = Field { world: World::new(&def).unwrap() };
        for tick in 0..48 {
            disturb(&mut warm, &mut dice, &all, puppet, tick);
            warm.run(0);
            cold.world.restore(&warm.world.save(&[]).unwrap()).unwrap();
            assert!(warm.run(1) == cold.run(1), "seed {seed}, tick {tick}: the events differ");
            assert_eq!(warm.world.hash(), cold.world.hash(), "seed {seed}, tick {tick}");
        }
    }
}

/// Automatic success within a hair's breadth changes nothing here, but makes a listener look alone.
#[test]
fn ties_fall_the_same_way_in_a_squad_as_alone() {
    let seen = |auto_success_range: f32| {
        let mut field = Field::new();
        let ghost = |def: &mut AgentDef| (def.layers, def.mask) = (0, 0);
        let def = watcher(1, |def| {
            ghost(def);
            (def.sight.radius, def.sight.auto_success_range) = (500.0, auto_success_range);
        });
        let eyes = field.spawn_all(&def, block(Vec2::ZERO, 10, 100, 100.0));
        field.spawn_all(&soldier(2, ghost), block(Vec2::new(300.0, 0.0), 6, 60, 100.0).chain([Vec2::ZERO; 200]));
        let events = field.run(3);
        (events, Vec::from_iter(eyes.iter().map(|&eye| field.world.memories(eye).unwrap())))
    };
    assert!(seen(0.0) == seen(1e-3));
}

#[test]
fn listeners_that_may_see_fewer_than_before_keep_the_nearest() {
    let mut field = Field::new();
    let def = watcher(1, |def| def.sight.max_seen = 20);
    let eyes = field.spawn_all(&def, block(Vec2::ZERO, 8, 8, 100.0));
    field.spawn_all(&plain(2), block(Vec2::new(500.0, 13.0), 5, 30, 103.0));
    let mut witness = Witness::default();
    witness.step(&mut field, &[]);
    eyes.iter().for_each(|&eye| field.change(eye, |change| change.sight = Some(watcher(1, |_| ()).sight)));
    witness.step(&mut field, &[]);
    assert_eq!(witness.sightings, 8 * (20 + 8));
}

#[test]
fn an_army_checks_once_in_an_interval_and_about_as_many_on_each_tick() {
    let mut field = Field::new();
    let def = soldier(1, |def| (def.sight.enable, def.sight.radius) = (true, 1e5));
    field.spawn_all(&def, block(Vec2::ZERO, 100, 12_000, 100.0));
    field.spawn(&plain(2), 20_000.0, 0.0);
    field.run(0);
    let ticks: Vec<_> = (0..15).map(|_| field.run(1)).collect();
    assert!(ticks.iter().all(|events| events.len().abs_diff(800) <= 64));
    assert_eq!(ticks.iter().flatten().map(|event| event.agent).collect::<BTreeSet<_>>().len(), 12_000);
}

#[test]
fn a_marching_army_misses_no_look_when_its_rows_are_sorted_and_resumes_from_a_snapshot() {
    let mut field = Field::new();
    let def = soldier(1, |def| (def.sight.enable, def.sight.radius, def.sight.half_angle) = (true, 1e5, 180.0));
    let army = field.spawn_all(&def, block(Vec2::ZERO, 70, 4900, 130.0));
    field.spawn(&plain(2), 30_000.0, 0.0);
    send(&mut field, &army, Vec2::new(3000.0, 9000.0));
    field.run(15);
    let mut twin = Field::new();
    for _ in 0..150 {
        twin.world.restore(&field.world.save(&[]).unwrap()).unwrap();
        field.run(1);
        twin.run(1);
        assert_eq!(twin.world.hash(), field.world.hash());
        let oldest = army.iter().map(|&agent| field.world.memories(agent).unwrap()[0].tick).min().unwrap();
        assert!(field.world.tick() - oldest <= 15, "a look of tick {oldest} is the last on {}", field.world.tick());
    }
}
