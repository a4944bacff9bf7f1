//! 100 fights of 500 against 500 among huts: swordsmen, archers, riders and flyers, all with sight, in an attack-move.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use phalanx::{AgentDef, AgentId, Command, FogDef, MapDef, MoveDef, Team, Vec2, WeaponDef, World};

use crate::timing::Timing;
use crate::worlds::{Random, apply, block, spawn, turned, world};

const TICKS: u32 = 450;
const FIELDS: usize = 100;
const FIELD_PITCH: f32 = 11_000.0;
const FILES: usize = 25;
const RANK_SPACING: f32 = 130.0;
/// From the hut to each side's first rank, and to its goal beyond the hut.
const FRONT: f32 = 965.0;
const ADVANCE: f32 = 3500.0;
/// Once a second, each agent with its target in range kills it with this chance.
const KILL_CHANCE: f32 = 0.05;

/// Who deals the damage.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    /// The host, which kills by chance.
    OfTheHost,
    /// Swords and bows, under a fog that the flyers lift.
    Weapons,
}

fn arm(def: &mut AgentDef, is_shooter: bool) {
    let mut weapon = WeaponDef::default();
    weapon.damage = 5;
    weapon.range = if is_shooter { 1500.0 } else { 50.0 };
    weapon.projectile.enable = is_shooter;
    weapon.projectile.speed = 2500.0;
    def.health = 100;
    def.weapons = vec![weapon];
}

/// Each kind of unit from the front to the rear, with how many of it a side has in one fight.
fn troops(rules: Rules) -> [(AgentDef, usize); 4] {
    let mut sword = AgentDef::default();
    sword.sight.enable = true;
    let [mut bow, mut rider, mut flyer] = [(); 3].map(|()| sword.clone());
    bow.radius = 30.0;
    bow.chase.range = 1500.0;
    rider.radius = 50.0;
    rider.avoidance = Vec2::new(90.0, 50.0);
    rider.speed = 900.0;
    flyer.flying = true;
    if rules == Rules::Weapons {
        [&mut sword, &mut rider].into_iter().for_each(|def| arm(def, false));
        [&mut bow, &mut flyer].into_iter().for_each(|def| arm(def, true));
        flyer.vision = 3000.0;
    }
    [(sword, 300), (bow, 150), (rider, 45), (flyer, 5)]
}

fn battlefield(threads: u32) -> World {
    let (mut world, mut map) = (world(threads), MapDef::default());
    map.origin = Vec2::splat(-56_000.0);
    map.size = [560; 2];
    map.cell_size = 200.0;
    apply(&mut world, &Command::SetMap(Some(map)));
    for (id, hut) in (0..).zip(block(FIELDS, FIELD_PITCH, Vec2::ZERO)) {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let polygon = corners.map(|corner| hut + Vec2::from(corner) * 200.0).to_vec();
        apply(&mut world, &Command::AddObstacle { id, polygon });
    }
    world
}

/// Spawns one side, each kind in random order, and gives its orders.
fn deploy(world: &mut World, rules: Rules, team: Team, forward: Vec2, random: &mut Random) -> Vec<Command> {
    let (huts, mut first, mut attack) = (block(FIELDS, FIELD_PITCH, Vec2::ZERO), 0, MoveDef::default());
    attack.attack = true;
    let place = |index: usize| {
        let (rank, file) = ((index / FILES) as f32, (index % FILES) as f32 - (FILES / 2) as f32);
        forward.rotate(Vec2::new(-FRONT - rank * RANK_SPACING, file * RANK_SPACING))
    };
    let deploy_kind = |(mut def, count): (AgentDef, usize)| {
        let in_fight = |&hut: &Vec2| (first..first + count).map(move |index| (hut + place(index), hut));
        let mut members: Vec<_> = huts.iter().flat_map(in_fight).collect();
        random.shuffle(&mut members);
        first += count;
        def.team = team;
        let agents = spawn(world, def, &members.iter().map(|&(start, _)| start).collect::<Vec<_>>());
        let goals = members.iter().map(|&(_, hut)| (hut + forward * ADVANCE).extend(0.0)).collect();
        Command::Move { agents, goals, def: attack }
    };
    troops(rules).into_iter().map(deploy_kind).collect()
}

/// What a game with rules of its own does.
fn strike(world: &mut World, everybody: &[AgentId], random: &mut Random) {
    let lucky = everybody.iter().filter(|_| random.between(0.0, 1.0) < KILL_CHANCE);
    let targets = lucky.filter_map(|&agent| world.target(agent).ok()).filter(|target| target.in_range);
    let agents = targets.map(|target| target.agent).collect();
    apply(world, &Command::Kill { agents, seconds: 1.0 });
}

/// Times the battle from the tick of its orders on.
fn play(mut world: World, rules: Rules) -> Timing {
    let (mut random, forward) = (Random::new(2), turned(Vec2::X));
    if rules == Rules::Weapons {
        apply(&mut world, &Command::SetFog(Some(FogDef::default())));
    }
    let mut orders = deploy(&mut world, rules, Team(1), forward, &mut random);
    orders.extend(deploy(&mut world, rules, Team(2), -forward, &mut random));
    let everybody: Vec<AgentId> = world.agent_ids().collect();
    // The step in which the world makes room for them is part of loading.
    Timing::with_host(world, 1..1 + TICKS, |world| {
        drop(world.drain_events(usize::MAX));
        if world.tick() == 1 {
            orders.iter().for_each(|order| drop(apply(world, order)));
        } else if rules == Rules::OfTheHost && world.tick().is_multiple_of(world.tick_rate()) {
            strike(world, &everybody, &mut random);
        }
    })
}

pub fn battle(threads: u32, rules: Rules) -> Timing {
    play(battlefield(threads), rules)
}

/// The part of the steps that no number of threads would shorten: all but what a job system is handed.
pub fn serial_share() -> f64 {
    let (mut world, shared) = (battlefield(1), Arc::new(AtomicU64::new(0)));
    let nanoseconds = Arc::clone(&shared);
    world.set_parallel_for(Some(Box::new(move |count, task| {
        let start = Instant::now();
        (0..count).for_each(task);
        nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Ordering::Relaxed);
    })));
    let timing = play(world, Rules::OfTheHost);
    let passes = timing.mean_passes().into_iter().filter(|&(name, _)| name != "host");
    let step = passes.map(|(_, milliseconds)| milliseconds).sum::<f64>();
    1.0 - shared.load(Ordering::Relaxed) as f64 / 1e6 / f64::from(TICKS + 1) / step
}
