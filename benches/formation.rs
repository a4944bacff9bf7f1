//! The CPU time that a formation request takes from its caller: `cargo bench --bench formation`.

use cpu_time::ThreadTime;

use phalanx::{AgentDef, Applied, Assignment, Command, FormationDef, MapDef, Result, Vec2, World, WorldDef};

const SIDE: u32 = 1024;
const ROUNDS: usize = 3;

/// One building, 6 to 12 cells a side, in every 20 by 20 cells.
fn city() -> MapDef {
    let is_building = |column: u32, row: u32| {
        let size = 6 + (column / 20 * 5 + row / 20 * 3) % 7;
        column % 20 < size && row % 20 < size
    };
    let mut map = MapDef::default();
    map.size = [SIDE; 2];
    map.origin = Vec2::splat(-50.0 * SIDE as f32);
    map.costs = (0..SIDE * SIDE).map(|cell| u8::from(!is_building(cell % SIDE, cell / SIDE))).collect();
    map
}

fn report(ground: &str, map: Option<MapDef>, count: usize) -> Result<()> {
    let mut world = World::new(&WorldDef::default())?;
    world.apply(&Command::SetMap(map))?;
    let positions = phalanx::formation_lattice(&FormationDef::default(), count)?;
    let spawn = Command::Spawn { def: AgentDef::default(), positions, users: Vec::new() };
    let Applied::Spawned(agents) = world.apply(&spawn)? else { unreachable!("a spawn gives ids") };
    for assignment in [Assignment::Reform, Assignment::Keep] {
        print!("| {count} | {ground} | {assignment:?} |");
        for in_background in [false, true] {
            let mut def = FormationDef::default();
            def.center.x = 3000.0;
            def.assignment = assignment;
            def.in_background = in_background;
            let mut least = f64::MAX;
            for _ in 0..ROUNDS {
                let start = ThreadTime::now();
                let handle = world.request_formation(&def, &agents, &[], None)?;
                least = least.min(start.elapsed().as_secs_f64());
                world.apply(&Command::CancelFormation(handle))?;
            }
            print!(" {:.1} ms |", 1000.0 * least);
        }
        println!();
    }
    Ok(())
}

fn main() -> Result<()> {
    println!("| Agents | Ground | Assignment | The call | With `in_background` |\n| --- | --- | --- | --- | --- |");
    for count in [1000, 100_000] {
        report("Open", None, count)?;
        report("City", Some(city()), count)?;
    }
    Ok(())
}
