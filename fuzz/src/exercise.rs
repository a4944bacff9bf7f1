//! What must hold of any world, however strange the input that made it.

use phalanx::*;

pub fn serial() -> WorldDef {
    let mut def = WorldDef::default();
    def.thread_count = 1;
    def
}

pub fn restored(snapshot: &[u8], network: bool) -> World {
    let mut def = serial();
    def.network = network;
    let mut world = World::new(&def).unwrap();
    world.restore(snapshot).expect("a world's own snapshot is refused");
    world
}

/// Stops early at a tick that waits for a peer, or at the last tick that there is.
pub fn step(world: &mut World, ticks: u32) {
    for _ in 0..ticks {
        if world.wait().and_then(|()| world.step()) != Ok(Step::Done) {
            return;
        }
    }
}

/// Plays a recording, all of whose hashes must be right.
pub fn verify(recording: &[u8]) {
    let mut replay = Replay::open(recording, &serial()).unwrap();
    let end = std::iter::repeat_with(|| replay.advance().unwrap()).find(|&played| played != Played::Verified);
    assert_eq!(end, Some(Played::Ended), "at tick {} of the recording", replay.world().tick());
}

/// Steps, reads, orders, saves and empties a world. `network` is its mode, which its copy must share: only in network
/// mode are the packets of a peer that takes no part dropped.
pub fn exercise(world: &mut World, network: bool) {
    step(world, 3);
    read(world);
    let agents: Vec<_> = world.agent_ids().collect();
    let (some, goals) = (agents.iter().copied().step_by(3).collect(), vec![Vec3::new(900.0, 700.0, 0.0)]);
    order(world, &Command::Move { agents: some, goals, def: MoveDef::default() });
    step(world, 1);

    let mut copy = restored(&world.save(&[]).unwrap(), network);
    assert_eq!(copy.hash(), world.hash(), "a snapshot lost something");
    step(world, 2);
    step(&mut copy, 2);
    assert_eq!(copy.hash(), world.hash(), "a restored world went another way");

    order(world, &Command::Remove { agents });
    step(world, 1);
}

fn order(world: &mut World, command: &Command) {
    if world.wait().and_then(|()| world.begin_tick()) == Ok(Step::Done) {
        assert_eq!(world.apply(command), Ok(Applied::Done));
    }
}

fn read(world: &World) {
    let agents: Vec<_> = world.agent_ids().collect();
    for &id in &agents {
        let agent = world.agent(id).unwrap();
        let is_finite = agent.position.is_finite() && agent.velocity.is_finite() && agent.goal.is_finite();
        assert!(is_finite && agent.yaw.is_finite(), "{agent:?}");
        world.agent_def(id).unwrap();
        world.return_state(id).unwrap();
        world.memories(id).unwrap();
        world.target(id).unwrap();
        world.holdup(id).unwrap();
        world.move_state(id).unwrap();
        assert!(world.combat_state(id).unwrap().speed_mult.is_finite());
        assert!(world.squad_place(id).unwrap().offset.is_finite());
    }
    for handle in world.squad_handles() {
        let squad = world.squad(handle).unwrap();
        assert!(squad.center.is_finite() && squad.facing.is_finite() && squad.size.is_finite(), "{squad:?}");
        assert_eq!(world.squad_members(handle).unwrap().count(), squad.member_count as usize);
    }
    assert!(world.projectiles().iter().all(|shot| shot.position.is_finite() && shot.destination.is_finite()));
    assert_eq!(world.glimpses().count(), agents.len());
    world.sees_agents(Team(1), &agents).unwrap();
    world.fog_texture(Team(1), Vec2::ZERO, [12, 8]).unwrap();
    world.nearest_agents(Vec2::ZERO, 4, f32::INFINITY, &Filter::default()).unwrap();
    world.debug_lines(&agents[..agents.len().min(4)], &[DebugKind::Goal, DebugKind::Route, DebugKind::Neighbour]);
}
