//! 1,000 squads of 100 on the march, against the same agents on plain moves: `cargo bench --bench squads`.

use std::time::Instant;

use phalanx::{
    AgentDef, AgentId, Applied, Command, FormationDef, MarchDef, MoveDef, Result, SquadHandle, Vec3, World, WorldDef,
};

const SQUADS: usize = 1000;
const MEMBERS: usize = 100;
/// Squads abreast, and the cm between their centres.
const ABREAST: usize = 40;
const INTERVAL: f32 = 2000.0;
const TICKS: usize = 150;
/// Each is given to all at once: the name, and from where each stands to its goal.
const ORDERS: [(&str, Vec3); 4] = [
    ("Forward", Vec3::new(20_000.0, 0.0, 0.0)),
    ("Half right", Vec3::new(20_000.0, 20_000.0, 0.0)),
    ("A quarter turn", Vec3::new(-20_000.0, 20_000.0, 0.0)),
    ("About", Vec3::new(20_000.0, -20_000.0, 0.0)),
];

struct Army {
    world: World,
    agents: Vec<AgentId>,
    /// None for plain moves.
    squads: Vec<SquadHandle>,
}

impl Army {
    fn new(has_squads: bool) -> Result<Self> {
        let mut def = WorldDef::default();
        def.thread_count = 1;
        let mut world = World::new(&def)?;
        for index in 0..SQUADS {
            let mut shape = FormationDef::default();
            shape.center = Vec3::new((index / ABREAST) as f32, (index % ABREAST) as f32, 0.0) * INTERVAL;
            let positions = phalanx::formation_lattice(&shape, MEMBERS)?;
            let spawn = Command::Spawn { def: AgentDef::default(), positions, users: Vec::new() };
            if let (Applied::Spawned(agents), true) = (world.apply(&spawn)?, has_squads) {
                world.apply(&Command::FormSquad { agents, ranks: Vec::new(), shape })?;
            }
        }
        let mut army = Self { agents: world.agent_ids().collect(), squads: world.squad_handles().collect(), world };
        (0..TICKS).try_for_each(|_| army.step(None).map(drop))?;
        Ok(army)
    }

    fn order(&self, by: Vec3) -> Result<Command> {
        Ok(if self.squads.is_empty() {
            let goals = self.agents.iter().map(|&agent| Ok(self.world.agent(agent)?.position + by));
            Command::Move { agents: self.agents.clone(), goals: goals.collect::<Result<_>>()?, def: MoveDef::default() }
        } else {
            let goals = self.squads.iter().map(|&squad| Ok(self.world.squad(squad)?.center + by));
            let goals = goals.collect::<Result<_>>()?;
            Command::MarchSquads { squads: self.squads.clone(), goals, def: MarchDef::default() }
        })
    }

    /// The milliseconds of a step, with those of an order before it.
    fn step(&mut self, order: Option<Command>) -> Result<f64> {
        let start = Instant::now();
        order.map(|order| self.world.apply(&order)).transpose()?;
        let _ = self.world.step()?;
        let elapsed = 1000.0 * start.elapsed().as_secs_f64();
        self.world.drain_events(usize::MAX).for_each(drop);
        Ok(elapsed)
    }
}

fn main() -> Result<()> {
    let mut armies = [Army::new(false)?, Army::new(true)?];
    println!("| Order | Plain moves | Squads | Ratio | Longest step of the squads |\n| --- | --- | --- | --- | --- |");
    for (name, by) in ORDERS {
        let (mut sums, mut longest) = ([0.0; 2], 0.0_f64);
        // The two take turns, so that both meet the same noise.
        for tick in 0..TICKS {
            for (army, sum) in armies.iter_mut().zip(&mut sums) {
                let time = army.step((tick == 0).then(|| army.order(by)).transpose()?)?;
                *sum += time;
                longest = if army.squads.is_empty() { longest } else { longest.max(time) };
            }
        }
        let [plain, squads] = sums.map(|sum| sum / TICKS as f64);
        let (ratio, peak) = (squads / plain, longest / squads);
        println!("| {name} | {plain:.1} ms | {squads:.1} ms | {ratio:.2} | {peak:.1} times their mean |");
    }
    Ok(())
}
