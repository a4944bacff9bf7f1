//! Reading changes nothing. Two worlds play one battle, and one of them is also pestered in every way that a host can.

use phalanx::*;

use crate::battle::{Dice, commands, new_world, step, with};
use crate::damage::for_cases;
use crate::reads::read_everything;

/// The commands for the world's present tick.
type Script = fn(&mut World, u64) -> Vec<Command>;

/// Gives the kinds of the commands that were accepted.
fn play(seed: u64, ticks: u32, script: Script) -> Vec<CommandKind> {
    let (mut calm, mut pestered) = (new_world(|def| def.seed = seed), new_world(|def| def.seed = seed));
    let (mut dice, mut heard, mut accepted) = (Dice::new(!seed), Vec::new(), Vec::new());
    for tick in 0..ticks {
        for command in script(&mut calm, seed) {
            pester(&mut pestered, &mut dice, &mut heard);
            let outcome = calm.apply(&command);
            assert_eq!(pestered.apply(&command), outcome, "seed {seed}, tick {tick}");
            accepted.extend(outcome.is_ok().then(|| command.kind()));
        }
        pester(&mut pestered, &mut dice, &mut heard);
        step(&mut calm);
        step(&mut pestered);
        heard.extend(pestered.drain_events(usize::MAX));
        assert!(heard.drain(..).eq(calm.drain_events(usize::MAX)), "the events differ: seed {seed}, tick {tick}");
        assert_eq!(pestered.hash(), calm.hash(), "seed {seed}, tick {tick}");
    }
    accepted
}

/// Does something that must change nothing, or half of the time leaves the world alone. A restore clears the events, so
/// those that wait go to `heard`.
fn pester(world: &mut World, dice: &mut Dice, heard: &mut Vec<Event>) {
    heard.extend(world.drain_events(usize::MAX));
    match dice.below(16) {
        0..=3 => check_queries(world, dice),
        4 => read_everything(world, dice),
        5 => world.clear_caches(),
        6 => {
            let snapshot = world.save(&[]).unwrap();
            *world = new_world(|def| def.route_cache_bytes = [0, 1 << 28][dice.below(2)]);
            world.restore(&snapshot).unwrap();
        }
        7 => roll_back(world, dice),
        _ => {}
    }
}

/// Plays on with other commands and queries, as a mistaken prediction would, and returns.
fn roll_back(world: &mut World, dice: &mut Dice) {
    let (snapshot, seed) = (world.save(&[]).unwrap(), dice.below(1000) as u64);
    for _ in 0..dice.below(3) {
        commands(world, seed).iter().for_each(|command| drop(world.apply(command)));
        step(world);
        check_queries(world, dice);
    }
    world.restore(&snapshot).unwrap();
}

/// Asks about the ground around some agent, and compares each answer with brute force.
fn check_queries(world: &World, dice: &mut Dice) {
    let all: Vec<AgentState> = world.agent_ids().map(|agent| world.agent(agent).unwrap()).collect();
    let Some(near) = all.get(dice.below(all.len().max(1))) else { return };
    let filter = with(|filter: &mut Filter| {
        filter.include_dying = dice.below(2) == 0;
        filter.observer = [None, Some(Observer::Agent(near.id))][dice.below(2)];
        filter.attitudes = AttitudeSet(1 + dice.below(7) as u8);
    });
    let is_regarded = |id| id != near.id && filter.attitudes.contains(world.agent_attitude(near.id, id).unwrap());
    let passes = |state: &&AgentState| {
        (filter.include_dying || state.activity != Activity::Dying)
            && (filter.observer.is_none() || is_regarded(state.id))
    };
    let (center, radius) = (near.position.truncate() + dice.point(5.0), [10.0, 300.0, 3000.0][dice.below(3)]);
    let distance = |state: &AgentState| (state.position.truncate() - center).length_squared().sqrt();
    let mut inside: Vec<&AgentState> = all.iter().filter(passes).filter(|state| distance(state) <= radius).collect();
    let ids = |states: &[&AgentState]| states.iter().map(|state| state.id).collect::<Vec<_>>();
    assert_eq!(world.agents_in(&Area::Circle { center, radius }, &filter), Ok(ids(&inside)));

    inside.sort_by_key(|state| distance(state).to_bits());
    inside.truncate(5);
    assert_eq!(world.nearest_agents(center, 5, radius, &filter), Ok(ids(&inside)));

    // A ray straight up through an agent meets it, or somebody below it, whatever else it may miss.
    let (from, to) = (near.position - Vec3::Z * 5000.0, near.position + Vec3::Z * 5000.0);
    let hit = world.cast_ray(from, to, &with(|filter: &mut Filter| filter.include_dying = true)).unwrap();
    assert!(hit.is_some_and(|hit| hit.distance <= 5001.0), "{hit:?} is not {near:?}");
}

fn listeners(count: usize, spacing: f32) -> Command {
    let def = with(|def: &mut AgentDef| {
        def.hearing.enable = true;
        def.hearing.range = 1000.0;
    });
    let place = |index: usize| Vec3::new((index % 20) as f32, (index / 20) as f32, 0.0) * spacing;
    Command::Spawn { def, positions: (0..count).map(place).collect(), users: Vec::new() }
}

/// Now and then, a noise that the first agent can only just hear. Who does depends on an index of where they are.
fn faint_noise(world: &World) -> Vec<Command> {
    let first = world.agent_ids().next().filter(|_| world.tick() % 7 == 6);
    let noise = |agent| Stimulus::noise(AgentId::NULL, world.agent(agent).unwrap().position + Vec3::X * 990.0, 1.0);
    first.map(|agent| Command::Report(vec![noise(agent)])).into_iter().collect()
}

/// So many agents march far, side by side and with nothing in their way.
fn march(world: &World, count: usize) -> Vec<Command> {
    let agents: Vec<AgentId> = world.agent_ids().collect();
    let goals = agents.iter().map(|&agent| world.agent(agent).unwrap().position + Vec3::X * 20_000.0).collect();
    match world.tick() {
        0 => vec![listeners(count, 400.0)],
        1 => vec![Command::Move { agents, goals, def: MoveDef::default() }],
        _ => faint_noise(world),
    }
}

#[test]
fn a_random_battle_is_the_same_however_it_is_read() {
    // Peers come and go only in network mode, which `network.rs` tests.
    let mut played = vec![CommandKind::AddPeer, CommandKind::RemovePeer];
    for_cases(4, |seed| played.extend(play(seed, 250, commands)));
    let missing: Vec<_> = CommandKind::ALL.iter().filter(|kind| !played.contains(kind)).collect();
    assert!(missing.is_empty(), "the battles of `battle.rs` lack {missing:?}");
}

/// Only a world of this size sorts its agents by place.
#[test]
fn so_is_a_large_one() {
    for_cases(1, |seed| {
        play(seed, 200, |world, seed| {
            let mut dice = Dice::new(seed);
            let groups = if world.tick() == 1 { 40 } else { 0 };
            let recruits = (0..groups).filter_map(|_| dice.command(1, world)).collect();
            [commands(world, seed), recruits].concat()
        });
    });
}

#[test]
fn so_is_a_lone_marcher() {
    for_cases(3, |seed| drop(play(seed, 150, |world, _| march(world, 1))));
}

#[test]
fn so_is_an_army_that_coasts() {
    for_cases(1, |seed| drop(play(seed, 150, |world, _| march(world, 300))));
}

#[test]
fn so_is_an_army_that_sleeps() {
    let script: Script = |world, _| if world.tick() == 0 { vec![listeners(300, 150.0)] } else { faint_noise(world) };
    for_cases(1, |seed| drop(play(seed, 100, script)));
}

/// Only so many at once use up the work that routes may take on a tick.
#[test]
fn so_is_a_rush_past_holders_where_a_wall_once_stood() {
    let script: Script = |world, _| {
        let (agents, wall) = (Vec::from_iter(world.agent_ids()), vec![Vec2::X * -900.0, Vec2::X * -800.0, -Vec2::ONE]);
        let across = |&agent: &AgentId| Vec3::new(9000.0, 300.0, 0.0) + world.agent(agent).unwrap().position;
        match world.tick() {
            0 => vec![listeners(4000, 150.0), Command::AddObstacle { id: 1, polygon: wall }],
            1 => vec![
                Command::RemoveObstacle { id: 1 },
                Command::Hold { agents: agents.into_iter().step_by(7).collect() },
            ],
            20 => {
                let agents: Vec<AgentId> = agents.chunks(7).flat_map(|seven| &seven[1..]).copied().collect();
                vec![Command::Move { goals: agents.iter().map(across).collect(), agents, def: MoveDef::default() }]
            }
            _ => Vec::new(),
        }
    };
    for_cases(1, |seed| drop(play(seed, 50, script)));
}
