//! Files of format version 2 that hold all which that version added. The snapshot caught each new feature at work.

mod making;

use std::path::PathBuf;

use phalanx::*;

use crate::battle::{new_world, step};
use crate::bytes::Parts;
use making::{Role, cast};

fn path(kind: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", &format!("v2.mid-siege.{kind}")].iter().collect()
}

fn open() -> World {
    let mut world = new_world(|_| {});
    world.restore(&std::fs::read(path("snapshot")).unwrap()).unwrap();
    world
}

fn describe_agent(world: &World, agent: AgentId) -> String {
    let (state, combat) = (world.agent(agent).unwrap(), world.combat_state(agent).unwrap());
    let place = world.squad_place(agent).unwrap();
    let order = world.move_state(agent).unwrap().map(|it| (it.goals, it.def.persist, it.def.attack));
    let facts = [
        format!("{:x} user {} {} at {:?}", agent.0, state.user, state.activity.name(), state.position),
        format!("yaw {:.2} order {order:?} target {:x}", state.yaw, world.target(agent).unwrap().agent.0),
        format!("health {} {:?} {} weapon {}", combat.health, combat.action, combat.action_tick, combat.weapon),
        format!("effects {} {} {}", combat.speed_mult, combat.is_stunned, combat.damage_per_second),
        format!("squad {:x} {:?}\n", place.squad.0, place.offset),
    ];
    facts.join(" ")
}

fn describe_squad(it: SquadState) -> String {
    let frame = format!("at {:?} facing {:?} for {:?}", it.center, it.facing, it.goal);
    format!("squad {:x} of {} {:?} {frame} queued {}\n", it.handle.0, it.member_count, it.activity, it.queued)
}

fn describe_shot(it: ProjectileState) -> String {
    format!("shot {} of {:x} for {:?} until {}\n", it.id, it.source.0, it.destination, it.landing_tick)
}

fn describe_fog(world: &World, team: u16) -> String {
    let cells = world.fog_texture(Team(team), Vec2::splat(-8000.0), [80, 80]).unwrap();
    format!("fog of team {team}: {:016x}\n", twox_hash::XxHash3_64::oneshot(&cells))
}

/// What can be read of the world, in terms that no later release changes.
fn census(world: &World) -> String {
    let agents = world.agent_ids().map(|agent| describe_agent(world, agent));
    let squads = world.squad_handles().map(|squad| describe_squad(world.squad(squad).unwrap()));
    let shots = world.projectiles().into_iter().map(describe_shot);
    agents.chain(squads).chain(shots).chain((0..3).map(|team| describe_fog(world, team))).collect()
}

/// The sections that version 2 added, of which the snapshot has nothing or only an empty table.
fn idle_sections(snapshot: &[u8]) -> Vec<&'static str> {
    const EMPTY_TABLE_BYTES: usize = 5;
    let sections = Parts::of(snapshot).sections;
    let is_used = |tag: &str| sections.iter().any(|it| it.0 == tag.as_bytes() && it.1.len() > EMPTY_TABLE_BYTES);
    let added = "SHRT PSGS TCKT WARD CMBT FGHT EFCT INCM SPOT CLD0 CLD7 FOGW FOGO SQAD SQMB THRO";
    added.split(' ').filter(|tag| !is_used(tag)).collect()
}

/// For `cargo xtask bless --fixtures`.
pub fn files() -> [(&'static str, Vec<u8>); 3] {
    let mut world = making::siege();
    let snapshot = loop {
        step(&mut world);
        let snapshot = world.save(&[]).unwrap();
        let idle = idle_sections(&snapshot);
        if idle.is_empty() {
            break snapshot;
        }
        assert!(world.tick() < 600, "no tick has every feature at work; the last lacks {idle:?}");
    };
    let packet = crate::battle::packet([0, 0, 0], making::new_commands());
    [("mid-siege.snapshot", snapshot), ("mid-siege.census", census(&world).into_bytes()), ("mid-siege.packet", packet)]
}

#[test]
fn the_snapshot_opens_in_the_same_state() {
    assert_eq!(idle_sections(&std::fs::read(path("snapshot")).unwrap()), [""; 0]);
    let (world, expected) = (open(), std::fs::read_to_string(path("census")).unwrap());
    assert_eq!(Vec::from_iter(census(&world).lines()), Vec::from_iter(expected.lines()));
    assert_eq!(world.fog(), Some(making::fog()));
    assert!(making::ground().iter().all(|command| world.terrain_commands().contains(command)));
    let [agent] = cast(&world, Role::Showpiece)[..] else { panic!("there is one showpiece") };
    assert_eq!(world.agent_def(agent).unwrap(), making::showpiece());
}

#[test]
fn the_packet_holds_the_commands_that_were_sent() {
    assert_eq!(Packet::decode(&std::fs::read(path("packet")).unwrap()).unwrap().commands, making::new_commands());
}

#[test]
fn all_that_was_under_way_takes_its_course() {
    let mut world = open();
    let [shut_out, eastward, westward, besiegers, wall, mark, thrown_at, tank, boat, guards] = [
        Role::ShutOut,
        Role::Eastward,
        Role::Westward,
        Role::Besieger,
        Role::Wall,
        Role::Mark,
        Role::Footman,
        Role::Tank,
        Role::Boat,
        Role::Guard,
    ]
    .map(|role| cast(&world, role));
    world.apply(&Command::RemoveObstacle { id: making::GATE }).unwrap();
    let mut events = Vec::new();
    for _ in 0..4500 {
        step(&mut world);
        events.extend(world.drain_events(usize::MAX));
    }
    let count = |kind| events.iter().filter(|event| event.kind == kind).count();
    let got = |kind, agent| events.iter().any(|event| event.kind == kind && event.agent == agent);

    for agent in [shut_out, eastward, westward, besiegers, tank, boat].concat() {
        assert!(got(EventKind::Arrived, agent), "{}never arrived", describe_agent(&world, agent));
    }
    assert!(got(EventKind::Died, wall[0]) && got(EventKind::Died, mark[0]));
    assert_eq!([count(EventKind::SquadArrived), count(EventKind::FormationReady)], [2, 1]);
    assert!(thrown_at.iter().all(|&agent| world.agent(agent).unwrap().velocity == Vec3::ZERO));
    let ward = world.agent(cast(&world, Role::Ward)[0]).unwrap().position;
    assert!(guards.iter().all(|&guard| world.agent(guard).unwrap().position.distance(ward) < 600.0));
}
