//! What ten times the usual size costs: `cargo bench --bench scaling [-- WORD]`, which runs the rows that hold the word.
//!
//! A row is the CPU time of building a world and stepping it for two seconds on one thread, the least of three tries.

use std::f32::consts::TAU;

use cpu_time::ThreadTime;
use phalanx::*;

const TICKS: u32 = 60;

/// Sets up a world of some size.
type Build = fn(&mut World, usize) -> Result<()>;

/// With the usual size. Weapons and corners go up to their limits.
const ROWS: [(&str, [usize; 2], Build); 22] = [
    ("Weapons of each of 1,000 agents", [1, limits::MAX_WEAPONS], weapons),
    ("Archers, with homing projectiles at one target", [1000, 10_000], projectiles),
    ("Archers, with splashes and effects", [1000, 10_000], splashes),
    ("Agents under an effect", [5000, 50_000], effects),
    ("Squads of 20 on the march", [100, 1000], |world, count| squads(world, count, 20, false)),
    ("Squads of 20 in a fight", [100, 1000], |world, count| squads(world, count, 20, true)),
    ("Members of a squad on the march", [1000, 10_000], |world, size| squads(world, 1, size, false)),
    ("Members of two squads in a fight", [1000, 10_000], |world, size| squads(world, 2, size, true)),
    ("Members of a column that loses its first 50", [1000, 10_000], column),
    ("Archers in two squads, all in range", [1000, 10_000], |world, size| volleys(world, size, false)),
    ("The same, with a wall between them", [1000, 10_000], |world, size| volleys(world, size, true)),
    ("The same, hidden from each other by the fog", [1000, 10_000], blind_volleys),
    ("Squads of 20 on the march, and a long column", [100, 1000], convoy),
    ("Guns in range of as many under the fog", [1000, 10_000], blind_guns),
    ("Fog cells that each of 200 observers sees", [2000, 20_000], fog_cells),
    ("Reveals that last", [400, 4000], reveals),
    ("Corners of each of 100 besieged buildings", [3, limits::MAX_FOOTPRINT_CORNERS], |world, n| sieges(world, 100, n)),
    ("Besieged buildings", [100, 1000], |world, count| sieges(world, count, 4)),
    ("Walls in one ring, with ten attackers each", [300, 3000], ring_wall),
    ("Guards of one ward", [500, 5000], |world, count| guards(world, 1, count)),
    ("Wards of five guards each", [200, 2000], |world, count| guards(world, count, 5)),
    ("Gates, each with five who pass", [100, 1000], gates),
];

fn with<T: Default>(fill: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    fill(&mut value);
    value
}

/// The places of a square of `count`, about the origin.
fn square(count: usize, spacing: f32) -> impl Iterator<Item = Vec2> {
    let side = (count as f32).sqrt().ceil() as usize;
    (0..count).map(move |at| (Vec2::new((at % side) as f32, (at / side) as f32) - 0.5 * (side - 1) as f32) * spacing)
}

fn spawn(world: &mut World, def: &AgentDef, center: Vec2, count: usize) -> Result<Vec<AgentId>> {
    let positions = square(count, 120.0).map(|at| (center + at).extend(0.0)).collect();
    match world.apply(&Command::Spawn { def: def.clone(), positions, users: Vec::new() })? {
        Applied::Spawned(agents) => Ok(agents),
        other => unreachable!("a spawn gave {other:?}"),
    }
}

fn send(world: &mut World, agents: Vec<AgentId>, goal: Vec2) -> Result<()> {
    let def = with(|def: &mut MoveDef| def.attack = true);
    world.apply(&Command::Move { agents, goals: vec![goal.extend(0.0)], def }).map(drop)
}

fn soldier(team: usize, weapons: Vec<WeaponDef>) -> AgentDef {
    with(|def: &mut AgentDef| {
        def.team = Team(team as u16);
        def.health = limits::MAX_HEALTH;
        def.sight.enable = true;
        def.weapons = weapons;
    })
}

fn bow() -> WeaponDef {
    with(|bow: &mut WeaponDef| {
        bow.range = 20_000.0;
        bow.period = 0.5;
        bow.half_angle = 180.0;
        bow.projectile.enable = true;
    })
}

/// Skirmishes of ten against ten, far apart.
fn skirmishes(world: &mut World, count: usize, weapons: &[WeaponDef]) -> Result<()> {
    for center in square(count / 20, 5000.0) {
        for (team, side) in [(0, -1.0), (1, 1.0)] {
            let agents = spawn(world, &soldier(team, weapons.to_vec()), center + Vec2::X * side * 500.0, 10)?;
            send(world, agents, center)?;
        }
    }
    Ok(())
}

fn weapons(world: &mut World, count: usize) -> Result<()> {
    skirmishes(world, 1000, &vec![bow(); count])
}

fn splashes(world: &mut World, count: usize) -> Result<()> {
    let mut mortar = bow();
    mortar.splash.radius = 200.0;
    mortar.effect.duration = 5.0;
    mortar.effect.damage_per_second = 1;
    skirmishes(world, count, &[mortar])
}

fn projectiles(world: &mut World, count: usize) -> Result<()> {
    let mut bow = bow();
    bow.projectile.homing = true;
    bow.projectile.avoid_overkill = true;
    let targets = spawn(world, &soldier(1, Vec::new()), Vec2::X * 8000.0, 1)?;
    let agents = spawn(world, &soldier(0, vec![bow]), Vec2::ZERO, count)?;
    world.apply(&Command::Chase { agents, targets }).map(drop)
}

fn effects(world: &mut World, count: usize) -> Result<()> {
    let def = with(|def: &mut AgentDef| def.health = 1000);
    for (agent, number) in spawn(world, &def, Vec2::ZERO, count)?.into_iter().rev().zip(0..) {
        let def = with(|def: &mut HitDef| {
            def.effect.duration = 0.1 * (1 + number % 30) as f32;
            def.effect.speed_mult = 0.5;
            def.effect.damage_per_second = 5;
        });
        world.apply(&Command::Hit { agents: vec![agent], amounts: vec![1], def })?;
    }
    Ok(())
}

/// To fight, they face each other in pairs.
fn squads(world: &mut World, count: usize, size: usize, fight: bool) -> Result<()> {
    let spacing = 120.0 * (size as f32).sqrt().ceil() + 400.0;
    for (center, number) in square(count, spacing).zip(0..) {
        let team = if fight { number % 2 } else { 0 };
        let direction = if team == 0 { Vec2::X } else { Vec2::NEG_X };
        let agents = spawn(world, &soldier(team, vec![WeaponDef::default()]), center, size)?;
        let shape = with(|shape: &mut FormationDef| shape.direction = direction);
        let Applied::Squad(squad) = world.apply(&Command::FormSquad { agents, ranks: Vec::new(), shape })? else {
            unreachable!("forming a squad gives its handle")
        };
        let goals = vec![(center + direction * 2.0 * spacing).extend(0.0)];
        world.apply(&Command::MarchSquads {
            squads: vec![squad],
            goals,
            def: with(|def: &mut MarchDef| def.attack = fight),
        })?;
    }
    Ok(())
}

fn column(world: &mut World, size: usize) -> Result<()> {
    let def = AgentDef::default();
    let positions = (0..size).map(|at| Vec3::new((at / 4) as f32, (at % 4) as f32 + 1000.0, 0.0) * 120.0).collect();
    let Applied::Spawned(agents) = world.apply(&Command::Spawn { def, positions, users: Vec::new() })? else {
        unreachable!("a spawn gives its agents")
    };
    let shape = with(|shape: &mut FormationDef| (shape.spacing, shape.region.y) = (Vec2::splat(120.0), 480.0));
    world.apply(&Command::FormSquad { agents: agents.clone(), ranks: Vec::new(), shape })?;
    world.apply(&Command::Kill { agents: agents[size - 50..].to_vec(), seconds: 1.0 }).map(drop)
}

fn convoy(world: &mut World, count: usize) -> Result<()> {
    squads(world, count, 20, false)?;
    column(world, 1000)
}

/// Two armies of this `size`, on either side of the Y axis.
fn face_off(world: &mut World, size: usize, defs: [AgentDef; 2]) -> Result<[Vec<AgentId>; 2]> {
    let center = Vec2::X * (60.0 * (size as f32).sqrt() + 500.0);
    Ok([spawn(world, &defs[0], -center, size)?, spawn(world, &defs[1], center, size)?])
}

fn volleys(world: &mut World, size: usize, has_wall: bool) -> Result<()> {
    if has_wall {
        let polygon = [[-50.0, -5e4], [50.0, -5e4], [50.0, 5e4], [-50.0, 5e4]].map(Vec2::from).into();
        world.apply(&Command::AddObstacle { id: 1, polygon })?;
    }
    let mut archers = [0, 1].map(|team| soldier(team, vec![bow()]));
    archers.iter_mut().for_each(|def| (def.sight.enable, def.chase.enable) = (false, true));
    for agents in face_off(world, size, archers)? {
        world.apply(&Command::FormSquad { agents, ranks: Vec::new(), shape: FormationDef::default() })?;
    }
    Ok(())
}

fn blind_volleys(world: &mut World, size: usize) -> Result<()> {
    world.apply(&Command::SetFog(Some(with(|fog: &mut FogDef| fog.limits_targets = true))))?;
    volleys(world, size, false)
}

fn blind_guns(world: &mut World, count: usize) -> Result<()> {
    world.apply(&Command::SetFog(Some(FogDef::default())))?;
    let [mut gun, mut target] = [soldier(0, vec![bow()]), soldier(1, Vec::new())];
    (gun.sight.enable, gun.uses_spotters, target.sight.enable) = (false, true, false);
    face_off(world, count, [gun, target]).map(drop)
}

fn outline(corners: usize, radius: f32) -> Vec<Vec2> {
    (0..corners).map(|corner| Vec2::from_angle(TAU * corner as f32 / corners as f32) * radius).collect()
}

fn fog_cells(world: &mut World, cells: usize) -> Result<()> {
    let def = with(|def: &mut AgentDef| def.vision = 5000.0);
    let cell_size = def.vision * (0.5 * TAU / cells as f32).sqrt();
    world.apply(&Command::SetFog(Some(with(|fog: &mut FogDef| fog.cell_size = cell_size))))?;
    for (center, id) in square(200, 3000.0).zip(0..) {
        spawn(world, &def, center, 1)?;
        let polygon = outline(4, 300.0).into_iter().map(|corner| center + 900.0 + corner).collect();
        world.apply(&Command::AddObstacle { id, polygon })?;
    }
    Ok(())
}

fn reveals(world: &mut World, count: usize) -> Result<()> {
    world.apply(&Command::SetFog(Some(FogDef::default())))?;
    let reveal = |center| Command::Reveal { team: Team(0), center, radius: 2000.0, seconds: 9.0 };
    square(count, 3000.0).try_for_each(|center| world.apply(&reveal(center)).map(drop))
}

/// A map that grows with the `count` of places on it.
fn places_on_a_map(world: &mut World, count: usize) -> Result<impl Iterator<Item = Vec2> + use<>> {
    let side = 20 * ((count as f32).sqrt().ceil() as u32 + 1);
    let map = with(|map: &mut MapDef| {
        map.size = [side; 2];
        map.origin = Vec2::splat(-50.0 * side as f32);
    });
    world.apply(&Command::SetMap(Some(map))).map(|_| square(count, 2000.0))
}

fn sieges(world: &mut World, count: usize, corners: usize) -> Result<()> {
    let mut building = soldier(1, Vec::new());
    building.footprint = outline(corners, 250.0);
    building.breach_cost = 1.0;
    for center in places_on_a_map(world, count)? {
        spawn(world, &building, center, 1)?;
        let agents = spawn(world, &soldier(0, vec![WeaponDef::default()]), center - Vec2::X * 600.0, 5)?;
        send(world, agents, center)?;
    }
    Ok(())
}

fn ring_wall(world: &mut World, count: usize) -> Result<()> {
    let radius = 300.0 * count as f32 / TAU;
    let wall = with(|def: &mut AgentDef| {
        (def.team, def.health, def.breach_cost) = (Team(1), 100_000, 1000.0);
        def.footprint = outline(4, 300.0);
    });
    let around = |radius: f32| (0..count).map(move |at| Vec2::from_angle(TAU * at as f32 / count as f32) * radius);
    let positions = around(radius).map(|at| at.extend(0.0)).collect();
    world.apply(&Command::Spawn { def: wall, positions, users: Vec::new() })?;
    let (attacker, mut army) = (soldier(0, vec![WeaponDef::default()]), Vec::new());
    for center in around(radius + 2000.0).step_by(3) {
        army.extend(spawn(world, &attacker, center, 30)?);
    }
    send(world, army, Vec2::ZERO)
}

fn guards(world: &mut World, wards: usize, each: usize) -> Result<()> {
    let def = soldier(0, vec![WeaponDef::default()]);
    for center in square(wards, 2000.0) {
        let mut agents = spawn(world, &def, center, each + 1)?;
        let wards = agents.split_off(each);
        send(world, wards.clone(), center + 9000.0)?;
        world.apply(&Command::Guard { agents, wards, def: GuardDef::default() })?;
    }
    Ok(())
}

fn gates(world: &mut World, count: usize) -> Result<()> {
    for (center, id) in places_on_a_map(world, count)?.zip(0..) {
        let polygon = outline(4, 300.0).into_iter().map(|corner| center + corner).collect();
        let def = with(|def: &mut ObstacleDef| def.owner = Some(Team(id as u16 % 2)));
        world.apply(&Command::AddObstacleWith { id, polygon, def })?;
        let agents = spawn(world, &AgentDef::default(), center - Vec2::X * 600.0, 5)?;
        send(world, agents, center + Vec2::X * 700.0)?;
    }
    Ok(())
}

/// The milliseconds of building and of stepping, and the bytes at the end.
fn measure(build: Build, size: usize) -> Result<[f64; 3]> {
    let mut world = World::new(&with(|def: &mut WorldDef| def.thread_count = 1))?;
    let start = ThreadTime::now();
    build(&mut world, size)?;
    let built = start.elapsed();
    for _ in 0..TICKS {
        assert_eq!(world.step()?, Step::Done);
        world.drain_events(usize::MAX).for_each(drop);
    }
    Ok([built.as_secs_f64() * 1e3, (start.elapsed() - built).as_secs_f64() * 1e3, world.memory() as f64])
}

fn least_of_three(build: Build, size: usize) -> Result<[f64; 3]> {
    (0..3)
        .try_fold([f64::MAX; 3], |least, _| measure(build, size).map(|new| [0, 1, 2].map(|at| least[at].min(new[at]))))
}

fn main() -> Result<()> {
    let word = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    println!("| What | From, to | Building, ms | Stepping, ms | Memory |\n| --- | --- | --- | --- | --- |");
    for (name, [usual, large], build) in ROWS.into_iter().filter(|row| row.0.contains(&word)) {
        let (before, after) = (least_of_three(build, usual)?, least_of_three(build, large)?);
        let [building, stepping] = [0, 1].map(|at| format!("{:.1} (x{:.1})", after[at], after[at] / before[at]));
        println!("| {name} | {usual}, {large} | {building} | {stepping} | x{:.1} |", after[2] / before[2]);
    }
    Ok(())
}
