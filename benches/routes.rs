//! What single orders, edits, spawns and rollbacks cost on a map of 1,024 by 1,024 cells, beside an ordinary step.
//!
//! `cargo bench --bench routes` runs every case. A word after `--` picks the cases that have it in their name.

#[path = "step/city.rs"]
#[allow(dead_code, reason = "it is shared with the step's benchmark")]
mod city;
#[path = "step/worlds.rs"]
#[allow(dead_code, reason = "it is shared with the step's benchmark")]
mod worlds;

use std::time::Instant;

use city::{PLAZA, city, free_points};
use phalanx::{AgentDef, AgentId, CellPatch, Command, DebugKind, PatrolDef, Step, Vec2, WalkerDef, World};
use worlds::{RADIUS, Random, SPACING, apply, block, order, spawn, world};

const ARMY: usize = 1000;
/// The steps after a call in which its work may still fall.
const STEPS: usize = 30;
/// Each tick counts with the quickest of so many rounds, which all do the same work.
const ROUNDS: usize = 3;
/// The corner of the city that is farthest from the plaza.
const FAR: Vec2 = Vec2::splat(48_000.0);

/// A world, and the call that is timed in it.
type Case = (World, Box<dyn FnOnce(&mut World)>);
type MakeCase = fn() -> Case;

const CASES: &[(&str, MakeCase)] = &[
    ("order: 1,000 to one far point", || ordered(city(), |world| far_point(world).into())),
    ("order: 1,000 to a point each, all over the map", || ordered(city(), |it| free_points(it, ARMY, RADIUS, 1))),
    ("order: 1,000 into a lake of 400 m", || ordered(with_lake(), |_| vec![Vec2::ZERO])),
    ("order: 1,000 on a patrol through that lake", patrol_through_lake),
    ("spawn: 1,000 on open ground", || spawned(city(), PLAZA)),
    ("spawn: 1,000 in the middle of that lake", || spawned(with_lake(), Vec2::ZERO)),
    ("spawn: 1,000 teleported into that lake", teleport_into_lake),
    ("edit: a building among 200 with far goals", || applied(busy_city(), building(1, Vec2::ZERO, 500.0))),
    ("edit: a patch of 10 by 10 cells among those", || applied(busy_city(), walls([507, 507], 10))),
    ("edit: a building among 50,000 others", building_among_many),
    ("edit: a building on top of 1,000", || applied(with_army(city()).0, building(1, PLAZA, 2000.0))),
    ("edit: wall cells on top of 1,000", || applied(with_army(city()).0, walls([50, 50], 40))),
    ("edit: an obstacle over the whole map and 1,000", || applied(with_army(city()).0, building(1, Vec2::ZERO, 6e4))),
    ("rollback: 200 with far goals", || rolled_back(None)),
    ("rollback: the same over one building", || rolled_back(Some(building(1, Vec2::ZERO, 50.0)))),
];

fn main() {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let ordinary = ordinary_step();
    println!("An ordinary step of 10,000 takes {ordinary:.2} ms.\n");
    println!("| Case | The call | The worst tick | In ordinary steps |\n| --- | --- | --- | --- |");
    for (name, make) in CASES.iter().filter(|case| case.0.contains(&word)) {
        let rounds = (0..ROUNDS).map(|_| play(make()));
        let mut times = rounds.reduce(|a, b| std::array::from_fn(|index| a[index].min(b[index]))).expect("a round");
        let call = times[0];
        times[1] += call;
        let worst = times.into_iter().fold(0.0, f64::max);
        println!("| {name} | {call:.2} ms | {worst:.2} ms | {:.1} |", worst / ordinary);
    }
    if "loading and queries".contains(&word) {
        loading_and_queries();
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn step(world: &mut World) {
    assert_eq!(world.step(), Ok(Step::Done));
    world.drain_events(usize::MAX).for_each(drop);
}

/// The time of the call, and then of each step.
fn play((mut world, call): Case) -> [f64; STEPS + 1] {
    let mut times = [0.0; STEPS + 1];
    times[0] = milliseconds(|| call(&mut world));
    times[1..].iter_mut().for_each(|time| *time = milliseconds(|| step(&mut world)));
    times
}

/// The median step of a crowded square on open ground, in which everybody heads somewhere else.
fn ordinary_step() -> f64 {
    let mut world = world(1);
    let mut random = Random::new(1);
    let agents = spawn(&mut world, AgentDef::default(), &block(10_000, 200.0, Vec2::ZERO));
    let goals: Vec<_> = agents.iter().map(|_| random.point(10_000.0)).collect();
    apply(&mut world, &order(&agents, &goals));
    let mut times: Vec<_> = (0..120).map(|_| milliseconds(|| step(&mut world))).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn loading_and_queries() {
    let mut world = city();
    let mut walker = WalkerDef::default();
    walker.radius = 60.0;
    let prepare = milliseconds(|| drop(apply(&mut world, &Command::PrepareRoutes(walker))));
    println!("\nPreparing the routes of one size takes {prepare:.0} ms.");
    for (radius, name) in [(RADIUS, "prepared"), (30.0, "not prepared")] {
        println!("A far order of a size that is {name} has its route after {} ticks.", ticks_to_route(radius));
    }
    let [from, to] = [1, 2].map(|seed| free_points(&world, 200, walker.radius, seed));
    let each = |milliseconds: f64| milliseconds * 1e3 / from.len() as f64;
    let paths = milliseconds(|| drop(world.find_paths(&walker, &from, &to)));
    let reach = milliseconds(|| drop(world.can_reach(&walker, &from, &to)));
    let sight = milliseconds(|| drop(world.lines_of_sight(&Default::default(), &from, &to)));
    let [paths, reach, sight] = [paths, reach, sight].map(each);
    println!("Between random points: a path {paths:.0} µs, reachability {reach:.1} µs, a line of sight {sight:.2} µs.");
}

fn ticks_to_route(radius: f32) -> u32 {
    let mut world = city();
    let mut def = AgentDef::default();
    def.radius = radius;
    let scout = spawn(&mut world, def, &[PLAZA]);
    let command = order(&scout, &far_point(&world));
    apply(&mut world, &command);
    while world.debug_lines(&scout, &[DebugKind::Route]).len() < 2 {
        step(&mut world);
    }
    world.tick()
}

fn far_point(world: &World) -> [Vec2; 1] {
    [world.nearest_free_points(&WalkerDef::default(), &[FAR]).expect("there is room")[0].truncate()]
}

fn building(id: u64, center: Vec2, half: f32) -> Command {
    let corners = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
    Command::AddObstacle { id, polygon: corners.map(|corner| center + corner * half).into() }
}

fn walls(corner: [u32; 2], side: u32) -> Command {
    let mut patch = CellPatch::default();
    patch.corner = corner;
    patch.size = [side; 2];
    patch.costs = vec![0; (side * side) as usize];
    Command::PatchCells(patch)
}

fn with_lake() -> World {
    let mut world = city();
    apply(&mut world, &walls([312, 312], 400));
    world
}

/// With an army at rest on the plaza.
fn with_army(mut world: World) -> (World, Vec<AgentId>) {
    let army = spawn(&mut world, AgentDef::default(), &block(ARMY, SPACING, PLAZA));
    (0..5).for_each(|_| step(&mut world));
    (world, army)
}

fn busy_city() -> World {
    let mut world = city();
    let [starts, goals] = [1, 2].map(|seed| free_points(&world, 200, RADIUS, seed));
    let agents = spawn(&mut world, AgentDef::default(), &starts);
    apply(&mut world, &order(&agents, &goals));
    (0..300).for_each(|_| step(&mut world));
    world
}

fn applied(world: World, command: Command) -> Case {
    (world, Box::new(move |world| drop(apply(world, &command))))
}

fn ordered(world: World, goals: fn(&World) -> Vec<Vec2>) -> Case {
    let (world, army) = with_army(world);
    let command = order(&army, &goals(&world));
    applied(world, command)
}

fn spawned(world: World, center: Vec2) -> Case {
    let positions = block(ARMY, SPACING, center);
    (world, Box::new(move |world| drop(spawn(world, AgentDef::default(), &positions))))
}

fn patrol_through_lake() -> Case {
    let (world, agents) = with_army(with_lake());
    let waypoints = [Vec2::ZERO, FAR].map(|point| point.extend(0.0)).into();
    applied(world, Command::Patrol { agents, waypoints, def: PatrolDef::default() })
}

fn teleport_into_lake() -> Case {
    let (world, agents) = with_army(with_lake());
    applied(world, Command::Teleport { agents, positions: vec![Vec2::ZERO.extend(0.0)] })
}

fn building_among_many() -> Case {
    let mut world = city();
    for (center, id) in block(50_000, 450.0, Vec2::ZERO).into_iter().zip(2..) {
        apply(&mut world, &building(id, center, 50.0));
    }
    let call = |world: &mut World| {
        apply(world, &building(1, Vec2::ZERO, 100.0));
        assert_eq!(world.is_free(Vec2::ZERO, RADIUS), Ok(false));
    };
    (world, Box::new(call))
}

fn rolled_back(edit: Option<Command>) -> Case {
    let mut world = busy_city();
    let snapshot = world.save(&[]).expect("the host's section is empty");
    edit.iter().for_each(|edit| drop(apply(&mut world, edit)));
    (0..8).for_each(|_| step(&mut world));
    (world, Box::new(move |world| _ = world.restore(&snapshot).expect("the snapshot is whole")))
}
