//! What hashing, saving and restoring cost beside a step: `cargo bench --bench lockstep [-- AGENTS]`.

use std::hint::black_box;
use std::time::Instant;

use phalanx::*;

/// The least time of several tries, in ns, which a busy machine disturbs least.
fn least(mut work: impl FnMut()) -> f64 {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_nanos() as f64
    };
    (0..30).map(once).fold(f64::MAX, f64::min)
}

fn step(world: &mut World) {
    world.wait().unwrap();
    assert_eq!(world.step(), Ok(Step::Done));
}

/// Two armies that walk through each other, in two orders or in one for each agent.
fn clash(count: usize, def: &AgentDef, has_own_orders: bool) -> Result<World> {
    let mut settings = WorldDef::default();
    settings.thread_count = 1;
    let mut world = World::new(&settings)?;
    let half = (count as f32 / 2.0).sqrt() * 60.0;
    for (team, side) in [(0, -1.0), (1, 1.0)] {
        let (mut block, mut def) = (FormationDef::default(), def.clone());
        (block.center, def.team) = (Vec3::X * side * (half + 100.0), Team(team));
        let positions = formation_lattice(&block, count / 2)?;
        let goals: Vec<_> = positions.iter().map(|&at| at - Vec3::X * side * 4.0 * half).collect();
        let users = (0..positions.len() as u64).collect();
        let Applied::Spawned(agents) = world.apply(&Command::Spawn { def, positions, users })? else { unreachable!() };
        let size = if has_own_orders { 1 } else { count };
        for (agents, goals) in agents.chunks(size).zip(goals.chunks(size)) {
            world.apply(&Command::Move { agents: agents.to_vec(), goals: goals.to_vec(), def: MoveDef::default() })?;
        }
    }
    (0..100).for_each(|_| step(&mut world));
    Ok(world)
}

/// Soldiers with a sword and a bow, who live long enough for the fight to be at its height when it is measured.
fn armed_battle(count: usize) -> Result<World> {
    let mut bow = WeaponDef::default();
    bow.damage = 2;
    bow.range = 1500.0;
    bow.min_range = 100.0;
    bow.projectile.enable = true;
    let mut def = AgentDef::default();
    def.health = 500;
    def.weapons = vec![WeaponDef::default(), bow];
    def.sight.enable = true;
    def.chase.enable = true;
    def.vision = 3000.0;
    let mut world = clash(count, &def, false)?;
    world.apply(&Command::SetFog(Some(FogDef::default())))?;
    let mut attack = MoveDef::default();
    attack.attack = true;
    world.apply(&Command::Move { agents: world.agent_ids().collect(), goals: vec![Vec3::ZERO], def: attack })?;
    (0..60).for_each(|_| step(&mut world));
    assert!(!world.projectiles().is_empty(), "nobody shoots");
    Ok(world)
}

fn report(name: &str, mut world: World) -> Result<()> {
    let (count, snapshot) = (world.agent_count() as f64, world.save_for_rollback(&[])?);
    let hash = least(|| _ = black_box(world.hash()));
    let save = least(|| drop(black_box(world.save_for_rollback(&[]))));
    let restore = least(|| _ = world.restore(&snapshot).unwrap());
    let step = least(|| step(&mut world));
    let costs = [hash, save, restore].map(|time| format!("{:.1} ns ({:.2})", time / count, time / step)).join(" | ");
    println!("| {name} | {:.0} ns | {costs} | {:.0} |", step / count, snapshot.len() as f64 / count);
    Ok(())
}

fn report_terrain() -> Result<()> {
    let (mut map, mut world) = (MapDef::default(), World::new(&WorldDef::default())?);
    let empty = world.save(&[])?;
    (map.size, map.heights) = ([512; 2], vec![1.0; 512 * 512]);
    world.apply(&Command::SetMap(Some(map)))?;
    let snapshot = world.save(&[])?;
    let save = least(|| drop(black_box(world.save(&[])))) / 1e6;
    let same = least(|| _ = world.restore(&snapshot).unwrap()) / 1e6;
    let other = least(|| _ = world.restore(&empty).and_then(|_| world.restore(&snapshot)).unwrap()) / 1e6;
    println!("\nA map of 512 by 512 cells with heights: {} bytes, {save:.2} ms to save,", snapshot.len());
    println!("{same:.2} ms to restore onto the same terrain and {other:.2} ms onto another.");
    Ok(())
}

fn main() -> Result<()> {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(10_000);
    let plain = AgentDef::default();
    println!("For each of {count} agents, on one thread; in brackets, as a part of a step.\n");
    println!("| World | Step | Hash | Save | Restore | Bytes |\n| --- | --- | --- | --- | --- | --- |");
    report("Two armies clash", clash(count, &plain, false)?)?;
    report("With an order for each agent", clash(count, &plain, true)?)?;

    let mut world = clash(count, &plain, false)?;
    let (agents, mut formation, mut queued) =
        (world.agent_ids().collect::<Vec<_>>(), FormationDef::default(), MoveDef::default());
    (formation.max_ticks, queued.queue) = (1000, true);
    let handle = world.request_formation(&formation, &agents, &[], None)?;
    world.wait_formation(handle)?;
    report("With a formation pending for all", world)?;

    let mut world = clash(count, &plain, false)?;
    for goal in [Vec3::X, Vec3::Y, Vec3::ZERO] {
        world.apply(&Command::Move { agents: agents.clone(), goals: vec![goal * 5000.0], def: queued })?;
    }
    report("With three waypoints queued for each", world)?;

    let mut world = clash(count, &plain, false)?;
    for (&agent, place) in agents.iter().zip(0..) {
        let mut change = AgentChange::default();
        change.speed = Some(550.0 + place as f32 / 100.0);
        world.apply(&Command::Change { agents: vec![agent], change })?;
    }
    report("With a speed of its own for each", world)?;

    let mut watchful = plain.clone();
    (watchful.sight.enable, watchful.chase.enable) = (true, true);
    report("With sight, and room for a chase", clash(count, &watchful, false)?)?;
    report("An armed battle under fog", armed_battle(count)?)?;
    report_terrain()
}
