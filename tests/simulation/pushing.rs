//! Who gives way to whom.

use phalanx::EventKind::*;
use phalanx::*;

use crate::support::*;

/// The seconds that a soldier needs for 30 m with nobody in its way.
const FREE_WALK: f32 = 5.0;

fn set_attitude(sim: &mut Sim, from: u16, to: u16, attitude: Attitude) {
    sim.apply(Command::SetTeamAttitude { from: Team(from), to: Team(to), attitude: Some(attitude) });
}

#[test]
fn idle_allies_and_neutrals_make_way_and_barely_slow_the_walker() {
    let return_to_goal = def!(ReturnDef { enable: true, acceptance_radius: 5.0 });
    for def in [AgentDef::default(), def!(AgentDef { team: Team::UNAFFILIATED }), def!(AgentDef { return_to_goal })] {
        let mut sim = Sim::new();
        let walker = sim.soldier(at(-1500, 0));
        sim.spawn(def, &block(at(0, 0), [9, 9], 100.0));
        sim.send(&[walker], at(1500, 0));
        assert_in!(sim.watch(10, |sim| assert_in!(sim.position(walker).y.abs(), ..150.0)), ..1.3 * FREE_WALK);
        sim.all_ended(&[walker], Arrived);
    }
}

#[test]
fn allies_who_walk_back_to_their_posts_make_way_too() {
    let mut sim = Sim::new();
    let walker = sim.soldier(at(-1500, 0));
    let return_to_goal = def!(ReturnDef { enable: true });
    let agents = sim.spawn(def!(AgentDef { return_to_goal }), &block(at(-2500, 0), [7, 7], 100.0));
    sim.apply(Command::Displace { agents, by: vec![at(3500, 0)] });
    sim.send(&[walker], at(1500, 0));
    assert_in!(sim.finish(10), ..1.4 * FREE_WALK);
    assert_eq!(sim.ticks(ReturnStarted)[..49], [0; 49]);
}

#[test]
fn walkers_find_their_way_round_a_line_of_holders_or_props_and_move_none() {
    for movable in [true, false] {
        let (mut sim, places) = (Sim::new(), block(at(0, 0), [1, 25], 85.0));
        let line = sim.spawn(def!(AgentDef { movable }), &places);
        if movable {
            sim.hold(&line);
        }
        let walkers = sim.spawn(def!(AgentDef { mass: 5000.0 }), &block(at(-900, 0), [4, 5], 110.0));
        sim.send(&walkers, at(1200, 0));
        sim.watch(25, |sim| assert_eq!(sim.positions(&line), places));
        sim.all_ended(&walkers, Arrived);
    }
}

#[test]
fn agents_block_each_other_if_either_is_hostile() {
    use Attitude::*;
    for (there, back, blocks) in [(Hostile, Friendly, true), (Neutral, Hostile, true), (Neutral, Friendly, false)] {
        let mut sim = Sim::new();
        sim.corridor(4000, 140);
        set_attitude(&mut sim, 0, 1, there);
        set_attitude(&mut sim, 1, 0, back);
        let walker = sim.spawn_one(def!(AgentDef { mass: 5000.0 }), at(-600, 0));
        let guard = sim.spawn_one(def!(AgentDef { team: Team(1) }), at(0, 0));
        sim.order(&[walker], &[at(1000, 0)], def!(MoveDef { stuck_time: 2.0 }));
        sim.finish(10);
        sim.all_ended(&[walker], if blocks { Stuck } else { Arrived });
        assert_eq!(sim.position(guard).length() < 10.0, blocks, "the guard is at {}", sim.position(guard));
    }
}

#[test]
fn an_army_does_not_shove_a_thin_line_of_idle_enemies() {
    let (mut sim, places) = (Sim::new(), block(at(0, 0), [1, 7], 84.0));
    sim.corridor(5000, 600);
    let line = sim.spawn(def!(AgentDef { team: Team(1) }), &places);
    let army = sim.soldiers(&block(at(-1000, 0), [10, 6], 95.0));
    sim.order(&army, &[at(1500, 0)], def!(MoveDef { stuck_time: 3.0 }));
    sim.finish(30);
    sim.all_ended(&army, Stuck);
    assert_in!(farthest(&sim.positions(&line), &places), ..20.0);
}

#[test]
fn an_army_does_not_squeeze_between_holders() {
    let mut sim = Sim::new();
    sim.corridor(5000, 600);
    let line = sim.soldiers(&block(at(0, 0), [1, 7], 84.0));
    sim.hold(&line);
    let army = sim.soldiers(&block(at(-1000, 0), [10, 6], 95.0));
    sim.order(&army, &[at(1500, 0)], def!(MoveDef { stuck_time: 3.0 }));
    sim.finish(30);
    sim.all_ended(&army, Stuck);
}

#[test]
fn the_heavier_of_two_walkers_pushes_the_lighter_back() {
    for (mass, side) in [(3000.0, 1.0), (3.0, -1.0)] {
        let mut sim = Sim::new();
        sim.corridor(8000, 100);
        let pair = [sim.spawn_one(def!(AgentDef { mass }), at(-300, 0)), sim.soldier(at(300, 0))];
        sim.order(&pair, &[at(3000, 0), at(-3000, 0)], MoveDef::default());
        sim.run(4 * SECOND);
        assert_in!(mean(&sim.positions(&pair)).x * side, 500.0..);
    }
}

#[test]
fn layers_and_masks_say_who_ignores_whom() {
    let (ghost, giant) = (def!(AgentDef { layers: 0, mask: 0 }), def!(AgentDef { radius: 150.0, layers: 2, mask: 2 }));
    for (def, mask, is_scattered) in [(ghost, u16::MAX, false), (giant.clone(), 1, false), (giant, u16::MAX, true)] {
        let (mut sim, places) = (Sim::new(), block(at(0, 0), [5, 5], 130.0));
        let enemies = sim.spawn(def!(AgentDef { team: Team(1), mask }), &places);
        let walker = sim.spawn_one(def, at(-1500, 0));
        sim.send(&[walker], at(1500, 0));
        assert_in!(sim.watch(10, |sim| assert_eq!(sim.position(walker).y, 0.0)), ..1.02 * FREE_WALK);
        assert_eq!(sim.positions(&enemies) != places, is_scattered);
    }
}

#[test]
fn opposing_streams_get_through_each_other_in_the_open_and_in_a_corridor() {
    for has_walls in [false, true] {
        let mut sim = Sim::new();
        if has_walls {
            sim.corridor(12_000, 800);
        }
        let streams = [-1, 1].map(|side| sim.soldiers(&block(at(2000 * side, 0), [14, 5], 150.0)));
        sim.advance(&streams[0], at(6000, 0));
        sim.advance(&streams[1], at(-6000, 0));
        assert_in!(sim.watch(60, |sim| assert_in!(sim.overlap(), ..0.35)), ..6.0 * FREE_WALK);
        sim.all_ended(&streams.concat(), Arrived);
    }
}

#[test]
fn a_rider_is_given_more_room_along_its_facing_than_across() {
    let berth = |facing| {
        let mut sim = Sim::new();
        sim.spawn_one(def!(AgentDef { team: Team(1), avoidance: at(200, 50), facing }), at(0, 0));
        let (walker, mut widest) = (sim.soldier(at(-1500, 20)), 0.0_f32);
        sim.send(&[walker], at(1500, 20));
        sim.watch(12, |sim| widest = widest.max(sim.position(walker).y.abs()));
        sim.all_ended(&[walker], Arrived);
        widest
    };
    assert_in!(berth(Vec2::Y) - berth(Vec2::X), 50.0..);
}

#[test]
fn idle_agents_without_room_between_firm_ones_and_walls_come_to_rest() {
    let mut dice = Dice::new(7);
    for round in 0..60 {
        let mut sim = Sim::new();
        if round % 3 > 0 {
            sim.corridor(if round % 3 == 1 { 2000 } else { 400 }, dice.pick(&[100, 140, 200]));
        }
        let places = ring(2 + dice.below(5) as usize, dice.number(45.0..110.0));
        let firm = sim.spawn(def!(AgentDef { movable: round % 2 == 0 }), &places);
        sim.hold(&firm);
        let idlers: Vec<Vec2> = (0..=dice.below(4)).map(|_| dice.point(30.0)).collect();
        sim.spawn(def!(AgentDef { speed: dice.pick(&[150.0, 600.0]) }), &idlers);
        sim.rest(20);
    }
}
