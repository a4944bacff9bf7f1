//! What combat and fog take of a step: `cargo bench --bench combat [-- AGENTS]`.
//!
//! Fights of 500 against 500 go on round huts, on one thread. A third are archers, and every agent is an observer.

use std::time::Duration;

use phalanx::{AgentDef, Applied, Command, FogDef, MoveDef, Result, Step, Team, Vec2, WeaponDef, World, WorldDef};

const TICKS: u32 = 450;
const RANKS: usize = 20;
const ARCHER_RANKS: usize = 7;
const FILES: usize = 25;

fn soldier(team: u16, side: f32, is_archer: bool) -> AgentDef {
    let mut weapon = WeaponDef::default();
    weapon.damage = 5;
    weapon.range = if is_archer { 1500.0 } else { 50.0 };
    weapon.projectile.enable = is_archer;
    let mut def = AgentDef::default();
    def.team = Team(team);
    def.facing = Vec2::new(-side, 0.0);
    def.sight.enable = true;
    def.health = 100;
    def.vision = 3000.0;
    def.weapons = vec![weapon];
    def
}

fn add_fight(world: &mut World, id: u64, center: Vec2, is_armed: bool) -> Result<()> {
    let corners = [[-200.0, -200.0], [200.0, -200.0], [200.0, 200.0], [-200.0, 200.0]];
    world.apply(&Command::AddObstacle { id, polygon: corners.map(|corner| center + Vec2::from(corner)).to_vec() })?;
    let mut attack = MoveDef::default();
    attack.attack = true;
    for (team, side) in [(1, -1.0), (2, 1.0)] {
        for rank in 0..RANKS {
            let ahead = side * (1000.0 + 130.0 * rank as f32);
            let place = |file| (center + Vec2::new(ahead, 130.0 * file as f32 - 1560.0)).extend(0.0);
            let mut def = soldier(team, side, rank >= RANKS - ARCHER_RANKS);
            if !is_armed {
                (def.health, def.weapons) = (0, Vec::new());
            }
            let spawn = Command::Spawn { def, positions: (0..FILES).map(place).collect(), users: Vec::new() };
            let Applied::Spawned(agents) = world.apply(&spawn)? else { unreachable!("a spawn gives its agents") };
            let goals = vec![(center - Vec2::X * (side * 3500.0)).extend(0.0)];
            world.apply(&Command::Move { agents, goals, def: attack })?;
        }
    }
    Ok(())
}

fn battle(count: u64, is_armed: bool) -> Result<World> {
    let mut settings = WorldDef::default();
    settings.thread_count = 1;
    let mut world = World::new(&settings)?;
    for fight in 0..count.div_ceil((2 * RANKS * FILES) as u64) {
        add_fight(&mut world, fight, 11_000.0 * Vec2::new((fight % 10) as f32, (fight / 10) as f32), is_armed)?;
    }
    Ok(world)
}

/// The bytes for each agent that began the battle, after its first three seconds.
fn bytes_each(count: u64, is_armed: bool) -> Result<f64> {
    let mut world = battle(count, is_armed)?;
    let agents = world.agent_count();
    world.set_events_enabled(phalanx::EventKind::all(), false);
    for _ in 0..TICKS / 5 {
        assert_eq!(world.step()?, Step::Done);
    }
    Ok(world.memory() as f64 / agents as f64)
}

fn main() -> Result<()> {
    let count: u64 = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(100_000);
    let (armed, unarmed) = (bytes_each(count, true)?, bytes_each(count, false)?);
    println!("{armed:.0} bytes an agent with weapons, and {unarmed:.0} without");
    let mut world = battle(count, true)?;
    world.apply(&Command::SetFog(Some(FogDef::default())))?;
    let agents = world.agent_count();
    let [mut combat, mut fog, mut rest] = [Duration::ZERO; 3];
    for _ in 0..TICKS {
        assert_eq!(world.step()?, Step::Done);
        world.drain_events(usize::MAX).for_each(drop);
        for pass in world.pass_times() {
            match pass.name {
                "combat" => combat += pass.time,
                "fog" => fog += pass.time,
                _ => rest += pass.time,
            }
        }
    }
    println!("{} of {agents} agents are left", world.agent_count());
    for (name, time) in [("combat", combat), ("fog", fog), ("the rest", rest)] {
        let each = time.as_nanos() as f64 / f64::from(TICKS) / agents as f64;
        println!("{name}: {each:.1} ns an agent, {:.0}% of the rest", 100.0 * time.div_duration_f64(rest));
    }
    Ok(())
}
