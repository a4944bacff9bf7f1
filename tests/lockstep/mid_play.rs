//! Snapshots of format version 1 that caught a world in mid-play. Each must open in the same state, and all that was
//! under way in it must finish.

use std::path::PathBuf;

use phalanx::*;

use crate::battle::{new_world, packet, step, with};

/// Some walkers plan two ticks at once, so there is a snapshot of an even tick and of an odd one.
const TICKS: [u32; 2] = [44, 45];
const FORMATION_DUE: u32 = 70;
const PACKET_DUE: u32 = 60;

/// What an agent was doing. It is the agent's user value.
#[derive(Clone, Copy, Debug)]
enum Role {
    Column,
    LoneWalker,
    Eastward,
    Westward,
    RoundTheWall,
    Chaser,
    Quarry,
    Returning,
    AboutToReturn,
    Patrol,
    Wanderer,
    Dying,
    HostDriven,
    Forming,
    Holding,
    OrderedByPacket,
}

/// The waypoints of each group that walks.
const MOVES: [(Role, &[[f32; 2]]); 5] = [
    (Role::Column, &[[1000.0, -7000.0], [1000.0, -5500.0], [3500.0, -5500.0]]),
    (Role::LoneWalker, &[[7000.0, 7000.0], [7000.0, 5000.0]]),
    (Role::Eastward, &[[-2500.0, -2500.0], [-2500.0, -500.0]]),
    (Role::Westward, &[[-7000.0, -2500.0]]),
    (Role::RoundTheWall, &[[6000.0, 0.0], [6000.0, -2500.0]]),
];
const PATROL_POINTS: [[f32; 2]; 3] = [[-6000.0, 5000.0], [-4500.0, 5000.0], [-4500.0, 6500.0]];
const DRIVEN_TO: Vec3 = Vec3::new(10.0, 1000.0, 0.0);

fn path(tick: u32, kind: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", &format!("v1.mid-play-{tick}.{kind}")].iter().collect()
}

fn cast(world: &World, role: Role) -> Vec<AgentId> {
    world.agent_ids().filter(|&agent| world.agent(agent).unwrap().user == role as u64).collect()
}

fn point([x, y]: [f32; 2]) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

/// What can be read of one agent, in terms that no later release changes.
fn describe(world: &World, agent: AgentId) -> String {
    let state = world.agent(agent).unwrap();
    let target = world.target(agent).unwrap();
    let returning = world.return_state(agent).unwrap();
    let memories = world.memories(agent).unwrap();
    let memories: Vec<_> = memories.iter().map(|it| (it.other.0, it.sense.0, it.tick, it.is_current)).collect();
    let facts = [
        format!("{:x} user {} {}", agent.0, state.user, state.activity.name()),
        format!("at {:?} from {:?}", state.position.to_array(), state.previous_position.to_array()),
        format!("yaw {:.2} for {:?}", state.yaw, state.goal.truncate().to_array()),
        format!("target {:x} {}", target.agent.0, target.in_range),
        format!("return {:?} {:.3} {:.3}", returning.phase, returning.timer, returning.delay),
        format!("memories {memories:x?}\n"),
    ];
    facts.join(" ")
}

fn census(world: &World) -> String {
    world.agent_ids().map(|agent| describe(world, agent)).collect()
}

fn open(tick: u32) -> World {
    let mut world = new_world(|_| {});
    let snapshot = std::fs::read(path(tick, "snapshot")).unwrap();
    assert_eq!(world.restore(&snapshot).unwrap().simulation_version, 1);
    world
}

/// Plays two minutes, and sends a formation on its way when it is ready. Gives the events, and that formation's goals.
fn play_on(world: &mut World) -> (Vec<Event>, Vec<Vec3>) {
    let mut events = Vec::new();
    let mut slots = Vec::new();
    for _ in 0..3600 {
        step(world);
        let fresh: Vec<_> = world.drain_events(usize::MAX).collect();
        if let Some(ready) = fresh.iter().find(|event| event.kind == EventKind::FormationReady) {
            assert_eq!(world.tick(), FORMATION_DUE);
            let march = Command::march(&world.take_formation(FormationHandle(ready.value)).unwrap());
            world.apply(&march).unwrap();
            let Command::Move { goals, .. } = march else { panic!("a march is a move") };
            slots = goals;
        }
        events.extend(fresh);
    }
    (events, slots)
}

fn count(events: &[Event], kind: EventKind, agent: AgentId) -> usize {
    events.iter().filter(|event| event.kind == kind && event.agent == agent).count()
}

fn distance(world: &World, agent: AgentId, to: Vec3) -> f32 {
    world.agent(agent).unwrap().position.truncate().distance(to.truncate())
}

#[test]
fn it_opens_in_the_same_state() {
    for tick in TICKS {
        let world = open(tick);
        let expected = std::fs::read_to_string(path(tick, "census")).unwrap();
        assert_eq!((world.tick(), world.agent_count()), (tick, expected.lines().count()));
        for (found, expected) in census(&world).lines().zip(expected.lines()) {
            assert_eq!(found, expected, "at tick {tick}");
        }
    }
}

#[test]
fn walkers_go_on_without_a_halt_or_a_jump() {
    for tick in TICKS {
        let mut world = open(tick);
        let walkers = [cast(&world, Role::Column), cast(&world, Role::LoneWalker)].concat();
        for _ in 0..10 {
            step(&mut world);
            for &walker in &walkers {
                let speed = world.agent(walker).unwrap().velocity.length();
                assert!((250.0..350.0).contains(&speed), "{walker:?} walks at {speed} on tick {}", world.tick());
            }
        }
    }
}

#[test]
fn moves_reach_their_last_waypoint_and_the_formation_forms() {
    for tick in TICKS {
        let mut world = open(tick);
        let (events, slots) = play_on(&mut world);
        let by_packet = (Role::OrderedByPacket, &[[-7000.0, 2500.0]][..]);
        for (role, waypoints) in MOVES.into_iter().chain([by_packet]) {
            for agent in cast(&world, role) {
                assert!(count(&events, EventKind::Arrived, agent) > 0, "{role:?} {agent:?} never arrived");
                assert_eq!(world.agent(agent).unwrap().activity, Activity::Idle);
                assert!(distance(&world, agent, point(waypoints[waypoints.len() - 1])) < 700.0, "{role:?} {agent:?}");
            }
        }
        let forming = cast(&world, Role::Forming);
        assert_eq!(slots.len(), forming.len());
        for (agent, slot) in forming.into_iter().zip(slots) {
            assert_eq!(count(&events, EventKind::Arrived, agent), 1);
            assert!(distance(&world, agent, slot) < 150.0, "{agent:?} is not at its slot");
        }
    }
}

#[test]
fn chases_returns_patrols_and_deaths_take_their_course() {
    for tick in TICKS {
        let mut world = open(tick);
        let dying = cast(&world, Role::Dying);
        let guards = [cast(&world, Role::Returning), cast(&world, Role::AboutToReturn)].concat();
        let posts: Vec<_> = guards.iter().map(|&guard| world.agent(guard).unwrap().goal).collect();
        let (events, _) = play_on(&mut world);

        assert!(!dying.is_empty() && dying.iter().all(|&agent| count(&events, EventKind::Removed, agent) == 1));
        for (guard, post) in guards.into_iter().zip(posts) {
            assert_eq!(count(&events, EventKind::ReturnFinished, guard), 1);
            assert!(distance(&world, guard, post) <= 101.0, "{guard:?} is not at its post");
        }
        for chaser in cast(&world, Role::Chaser) {
            let target = world.target(chaser).unwrap();
            assert_eq!((target.agent, target.in_range), (cast(&world, Role::Quarry)[0], true));
        }
        for agent in cast(&world, Role::Patrol) {
            let reached = events.iter().filter(|event| event.kind == EventKind::PatrolPoint && event.agent == agent);
            assert_eq!(Vec::from_iter(reached.map(|event| event.value).take(4)), [1, 2, 0, 1]);
        }
        assert!(cast(&world, Role::Wanderer).iter().all(|&agent| count(&events, EventKind::PatrolPoint, agent) > 5));
        assert_eq!(world.agent(cast(&world, Role::Holding)[0]).unwrap().activity, Activity::Holding);
        assert_eq!(world.agent(cast(&world, Role::HostDriven)[0]).unwrap().position, DRIVEN_TO);
    }
}

/// How release 0.1.0 made the files.
mod making {
    use super::*;

    fn spawn(world: &mut World, role: Role, center: [f32; 2], count: usize, fill: impl FnOnce(&mut AgentDef)) {
        let mut def = with(fill);
        def.user = role as u64;
        let positions = formation_lattice(&with(|block: &mut FormationDef| block.center = point(center)), count);
        world.apply(&Command::Spawn { def, positions: positions.unwrap(), users: Vec::new() }).unwrap();
    }

    fn order(world: &mut World, role: Role, command: impl FnOnce(Vec<AgentId>) -> Command) {
        world.apply(&command(cast(world, role))).unwrap();
    }

    fn lay_ground(world: &mut World) {
        let map = with(|map: &mut MapDef| {
            map.origin = Vec2::splat(-8000.0);
            map.size = [160; 2];
        });
        let wall = [[4400.0, -1200.0], [4600.0, -1200.0], [4600.0, 1200.0], [4400.0, 1200.0]];
        world.apply(&Command::SetMap(Some(map))).unwrap();
        world.apply(&Command::AddObstacle { id: 1, polygon: wall.map(Vec2::from).to_vec() }).unwrap();
    }

    fn spawn_all(world: &mut World) {
        let slow = |def: &mut AgentDef| def.speed = 300.0;
        spawn(world, Role::Column, [-6000.0, -7000.0], 16, slow);
        spawn(world, Role::LoneWalker, [1000.0, 7000.0], 1, slow);
        spawn(world, Role::Eastward, [-5300.0, -2500.0], 16, slow);
        spawn(world, Role::Westward, [-4300.0, -2500.0], 16, slow);
        spawn(world, Role::RoundTheWall, [2500.0, 0.0], 9, |_| {});
        spawn(world, Role::Chaser, [0.0, 4000.0], 2, |def| {
            def.sight.enable = true;
            def.sight.radius = 4000.0;
            def.sight.lose_radius = 4500.0;
        });
        spawn(world, Role::Quarry, [3000.0, 4000.0], 1, |def| def.team = Team(1));
        spawn(world, Role::Returning, [-3000.0, 2000.0], 2, |def| def.return_to_goal.enable = true);
        spawn(world, Role::AboutToReturn, [-3000.0, 3000.0], 2, |def| {
            def.return_to_goal.enable = true;
            def.return_to_goal.init_delay = [2.0, 3.0];
        });
        spawn(world, Role::Patrol, PATROL_POINTS[0], 2, |_| {});
        spawn(world, Role::Wanderer, [-2000.0, 6500.0], 2, |_| {});
        spawn(world, Role::Dying, [0.0, -1000.0], 3, |_| {});
        spawn(world, Role::HostDriven, [0.0, 1000.0], 1, |def| def.host_driven = true);
        spawn(world, Role::Forming, [5500.0, -7000.0], 9, |_| {});
        spawn(world, Role::Holding, [1000.0, -3000.0], 1, |_| {});
        spawn(world, Role::OrderedByPacket, [-7000.0, 1000.0], 1, |_| {});
    }

    fn give_first_orders(world: &mut World) {
        for (role, waypoints) in MOVES {
            for (place, &waypoint) in waypoints.iter().enumerate() {
                let def = with(|def: &mut MoveDef| def.queue = place > 0);
                order(world, role, |agents| Command::Move { agents, goals: vec![point(waypoint)], def });
            }
        }
        let targets = cast(world, Role::Quarry);
        order(world, Role::Chaser, |agents| Command::Chase { agents, targets });
        let waypoints = PATROL_POINTS.map(point).to_vec();
        let def = with(|def: &mut PatrolDef| def.attack = false);
        order(world, Role::Patrol, |agents| Command::Patrol { agents, waypoints, def });
        let def = with(|def: &mut PatrolDef| def.pause = [1.0, 2.0]);
        order(world, Role::Wanderer, |agents| Command::Patrol { agents, waypoints: Vec::new(), def });
        order(world, Role::Holding, |agents| Command::Hold { agents });
    }

    fn give_late_orders(world: &mut World) {
        for role in [Role::Returning, Role::AboutToReturn] {
            order(world, role, |agents| Command::Displace { agents, by: vec![Vec2::new(1200.0, 0.0)] });
        }
        order(world, Role::Dying, |agents| Command::Kill { agents, seconds: 2.0 });
        let def = with(|def: &mut FormationDef| {
            def.center = point([7000.0, -5000.0]);
            def.max_ticks = FORMATION_DUE - world.tick();
        });
        world.request_formation(&def, &cast(world, Role::Forming), &[], None).unwrap();
        let agents = cast(world, Role::OrderedByPacket);
        let walk = Command::Move { agents, goals: vec![point([-7000.0, 2500.0])], def: MoveDef::default() };
        world.submit(&packet([PACKET_DUE, 0, 0], vec![walk])).unwrap();
    }

    #[test]
    #[ignore = "only a release of format version 1 can run it"]
    fn write() {
        assert_eq!(FORMAT_VERSION, 1);
        let mut world = new_world(|_| {});
        lay_ground(&mut world);
        spawn_all(&mut world);
        give_first_orders(&mut world);
        (0..30).for_each(|_| step(&mut world));
        give_late_orders(&mut world);
        for tick in TICKS {
            (world.tick()..tick).for_each(|_| step(&mut world));
            let positions = vec![DRIVEN_TO];
            order(&mut world, Role::HostDriven, |agents| Command::Drive { agents, positions, facings: Vec::new() });
            std::fs::write(path(tick, "snapshot"), world.save(&[]).unwrap()).unwrap();
            std::fs::write(path(tick, "census"), census(&world)).unwrap();
        }
    }
}
