//! Every question that a host can ask a world.

use std::fmt::Debug;
use std::fs;

use phalanx::*;

use crate::battle::{Dice, new_world, with};

/// Asks everything, of the world and of a restored copy. The answers must not depend on what either has cached.
pub fn read_everything(world: &mut World, dice: &mut Dice) {
    let mut copy = new_world(|_| {});
    copy.restore(&world.save(&[]).unwrap()).unwrap();
    let seed = dice.below(1000) as u64;
    let [ours, theirs] = [&mut *world, &mut copy].map(|world| answers(world, &mut Dice::new(seed)));
    ours.iter().zip(&theirs).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "at tick {}", world.tick()));
    read_what_is_not_state(world, dice);
}

fn answers(world: &mut World, dice: &mut Dice) -> Vec<String> {
    let agents: Vec<AgentId> = world.agent_ids().skip(dice.below(world.agent_count().max(1))).take(20).collect();
    let mut answers = vec![about_the_world(world), about_the_ground(world, dice), about_the_fog(world, &agents, dice)];
    answers.extend(agents.iter().map(|&agent| about_an_agent(world, agent)));
    answers.extend(world.squad_handles().map(|squad| about_a_squad(world, squad)));
    answers
}

fn written(answers: &[&dyn Debug]) -> String {
    format!("{answers:?}")
}

fn about_the_world(world: &World) -> String {
    assert_eq!(world.glimpses().count(), world.agent_count());
    written(&[
        &world.tick_rate(),
        &world.hash(),
        &world.terrain_hash(),
        &world.team_attitude(Team(0), Team(1)),
        &world.peers().collect::<Vec<_>>(),
        &world.projectiles(),
    ])
}

fn about_an_agent(world: &World, agent: AgentId) -> String {
    assert!(world.contains(agent));
    written(&[
        &world.agent(agent).unwrap(),
        &world.agent_def(agent).unwrap(),
        &world.return_state(agent).unwrap(),
        &world.holdup(agent).unwrap(),
        &world.move_state(agent).unwrap(),
        &world.combat_state(agent).unwrap(),
        &world.memories(agent).unwrap(),
        &world.target(agent).unwrap(),
        &world.squad_place(agent).unwrap(),
    ])
}

fn about_a_squad(world: &World, squad: SquadHandle) -> String {
    let (state, members) = (world.squad(squad).unwrap(), Vec::from_iter(world.squad_members(squad).unwrap()));
    assert_eq!(state.member_count as usize, members.len());
    assert!(members.iter().all(|&agent| world.squad_place(agent).unwrap().squad == squad));
    written(&[&state, &members])
}

fn about_the_fog(world: &World, agents: &[AgentId], dice: &mut Dice) -> String {
    let (team, at) = (dice.team(), dice.point(2000.0));
    let filter = with(|filter: &mut Filter| filter.visible_to = Some(team));
    written(&[
        &world.fog(),
        &world.visibility(team, &[at]).unwrap(),
        &world.sees_agents(team, agents).unwrap(),
        &world.fog_texture(team, at, [9, 9]).unwrap(),
        &world.agents_in(&Area::Circle { center: at, radius: 1500.0 }, &filter).unwrap(),
    ])
}

fn about_the_ground(world: &mut World, dice: &mut Dice) -> String {
    let (walker, [from, to]) = (dice.walker(), [(); 2].map(|()| [dice.point(2500.0), dice.point(2500.0)]));
    written(&[
        &world.find_paths(&walker, &from, &to).unwrap(),
        &world.can_reach(&walker, &to, &from).unwrap(),
        &world.nearest_free_points(&walker, &from).unwrap(),
        &world.lines_of_sight(&SightLineDef::default(), &from, &to).unwrap(),
        &world.ground_heights(&from).unwrap(),
        &world.ground_height(to[0]).unwrap(),
        &world.is_free(to[0], 40.0).unwrap(),
    ])
}

/// These answers may differ in a copy. What matters is that asking changes nothing.
fn read_what_is_not_state(world: &mut World, dice: &mut Dice) {
    let agents: Vec<AgentId> = world.agent_ids().skip(dice.below(world.agent_count().max(1))).take(20).collect();
    let kinds = [DebugKind::Goal, DebugKind::Route, DebugKind::Field, DebugKind::Neighbour, DebugKind::Wall];
    assert!(world.debug_lines(&agents, &kinds).iter().all(|line| line.from.is_finite()));
    let formation = with(|def: &mut FormationDef| def.center = dice.point(2000.0).extend(0.0));
    // It is refused if none of them can march.
    drop(world.prepare_formation(&formation, &agents, &[], None));
    assert!(world.memory() > 0 && world.save_for_rollback(&[]).is_ok());
    assert_eq!((world.event_count(), world.events_dropped()), (0, 0));
    drop((world.pass_times(), world.terrain_commands(), world.is_in_logic_frame()));
    drop((world.hash_at(world.tick()), world.recording_ending()));
}

/// The names of the public methods that only borrow a world.
fn declared_reads() -> Vec<String> {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/world")).unwrap();
    let code: String = files.filter_map(|file| fs::read_to_string(file.unwrap().path()).ok()).collect();
    let blocks = code.split("\nimpl World {").skip(1).map(|rest| rest.split("\n}").next().unwrap());
    let methods = blocks.flat_map(|block| block.split("pub fn ").skip(1)).filter_map(|rest| rest.split_once('('));
    methods.filter(|(_, rest)| rest.trim_start().starts_with("&self")).map(|(name, _)| name.to_owned()).collect()
}

#[test]
fn the_twins_are_asked_every_question() {
    let (code, mut reads) = ([include_str!("reads.rs"), include_str!("twins.rs")].concat(), declared_reads());
    assert!(reads.len() > 40, "only {} reads were recognised", reads.len());
    reads.retain(|name| !code.contains(&format!("world.{name}(")));
    assert_eq!(reads, [""; 0]);
}
