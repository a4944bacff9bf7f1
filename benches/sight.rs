//! What default sight for every agent adds to a step: `cargo bench --bench sight [-- STAGE... AGENTS...]`.
//!
//! Two worlds, one with sight and one without, make the same moves and take turns tick by tick on one thread. So both
//! meet the same machine, and the ratio of their CPU times holds on a busy one too.

use std::hint::black_box;

use cpu_time::ThreadTime;
use phalanx::{AgentDef, Applied, Command, MoveDef, Result, Step, Team, Vec2, Vec3, World, WorldDef};
use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

const SPACING: f32 = 120.0;
const WARM_TICKS: u32 = 90;
const TIMED_TICKS: u32 = 150;

/// How far two square armies that walk through each other have got.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    /// Out of each other's sight.
    Apart,
    /// The fronts have met.
    Contact,
    /// Wholly mixed, in lanes. Everybody sees eight enemies, most of them new at each check.
    Mingled,
    /// The same, but agents that were spawned together no longer stand together, as after a long melee: the worst case.
    Shuffled,
}

impl Stage {
    /// Where a soldier starts in the army that comes from +X, or with `side` -1 in the other.
    fn place(self, side: f32, rank: f32, file: usize, width: usize) -> Vec2 {
        const LANE: usize = 4;
        let (ahead, across) = match self {
            Self::Apart => (side * (5000.0 + rank * SPACING), file),
            Self::Contact => (side * (300.0 + rank * SPACING), file),
            Self::Mingled | Self::Shuffled => {
                let lane = 2 * (file / LANE) + usize::from(side > 0.0);
                (side * (rank - 0.5 * width as f32) * SPACING, lane * LANE + file % LANE)
            }
        };
        Vec2::new(ahead, across as f32 * SPACING)
    }
}

fn armies(stage: Stage, count: usize, has_sight: bool) -> Result<World> {
    let mut settings = WorldDef::default();
    settings.thread_count = 1;
    let mut world = World::new(&settings)?;
    let (width, mut random) = ((count / 2).isqrt(), Xoshiro128PlusPlus::seed_from_u64(1));
    for (team, side) in [(1, -1.0), (2, 1.0)] {
        let mut def = AgentDef::default();
        (def.team, def.facing, def.speed, def.sight.enable) = (Team(team), Vec2::X * -side, 300.0, has_sight);
        let places = (0..count / 2).map(|index| stage.place(side, (index / width) as f32, index % width, width));
        let mut jitter = || (random.next_u32() % 2001) as f32 / 100.0 - 10.0;
        let mut positions: Vec<_> = places.map(|at| Vec3::new(at.x + jitter(), at.y + jitter(), 0.0)).collect();
        if stage == Stage::Shuffled {
            positions.sort_by_cached_key(|_| random.next_u32());
        }
        let goals = positions.iter().map(|&at| at - Vec3::X * side * 100_000.0).collect();
        let spawn = Command::Spawn { def, positions, users: vec![] };
        let Applied::Spawned(agents) = world.apply(&spawn)? else { unreachable!("a spawn gives ids") };
        world.apply(&Command::Move { agents, goals, def: MoveDef::default() })?;
    }
    Ok(world)
}

/// The CPU time of a step in ns, and its events.
fn time_step(world: &mut World) -> Result<(f64, usize)> {
    let start = ThreadTime::now();
    assert_eq!(world.step()?, Step::Done);
    let time = start.elapsed().as_nanos() as f64;
    Ok((time, world.drain_events(usize::MAX).map(black_box).count()))
}

fn report(stage: Stage, count: usize) -> Result<()> {
    let (mut blind, mut seeing) = (armies(stage, count, false)?, armies(stage, count, true)?);
    let (mut plain, mut sighted, mut pass, mut events) = (0.0, 0.0, 0.0, 0);
    for tick in 0..WARM_TICKS + TIMED_TICKS {
        let ((without, _), (with, raised)) = (time_step(&mut blind)?, time_step(&mut seeing)?);
        if tick >= WARM_TICKS {
            (plain, sighted, events) = (plain + without, sighted + with, events + raised);
            let laps = seeing.pass_times().iter().filter(|lap| lap.name == "perceive");
            pass += laps.map(|lap| lap.time.as_nanos() as f64).sum::<f64>();
        }
    }
    let [plain, added, pass] = [plain, sighted - plain, pass].map(|time| time / f64::from(TIMED_TICKS) / count as f64);
    let (name, share, events) = (format!("{stage:?}"), 100.0 * added / plain, events / TIMED_TICKS as usize);
    println!("{name:8} {count:7} {plain:10.1} {added:10.1} {share:6.1}% {pass:12.1} {events:14}");
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let all = [Stage::Apart, Stage::Contact, Stage::Mingled, Stage::Shuffled];
    let is_named = |stage: &Stage| arguments.iter().any(|name| name.eq_ignore_ascii_case(&format!("{stage:?}")));
    let stages: Vec<Stage> = all.into_iter().filter(is_named).collect();
    let counts: Vec<usize> = arguments.iter().filter_map(|text| text.parse().ok()).filter(|&count| count > 1).collect();
    println!("stage     agents    step ns   sight ns   added  perceive ns  events a tick   (for one agent and tick)");
    for &stage in if stages.is_empty() { &all[..] } else { &stages } {
        for &count in if counts.is_empty() { &[10_000, 30_000, 100_000][..] } else { &counts } {
            report(stage, count)?;
        }
    }
    Ok(())
}
