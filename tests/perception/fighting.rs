//! How attackers reach their targets, choose them, and let friends pass.

use std::collections::BTreeSet;

use phalanx::EventKind::{Arrived, ChaseEnded, ChaseStarted, InRange, OutOfRange};
use phalanx::{Activity, AgentDef, AgentId, Command, MoveDef, ObstacleDef, Stimulus, Vec2, Vec3};

use crate::support::{Field, block, building, flat_map, plain, rectangle, soldier, story, watcher};

fn fighter(range: f32) -> AgentDef {
    watcher(1, |def| {
        def.sight.interval = 0.5;
        def.chase.enable = true;
        def.chase.range = range;
    })
}

impl Field {
    fn engaged(&self, agents: &[AgentId]) -> Vec<AgentId> {
        agents.iter().copied().filter(|&agent| self.world.target(agent).unwrap().in_range).collect()
    }

    fn target(&self, agent: AgentId) -> AgentId {
        self.world.target(agent).unwrap().agent
    }

    fn attack_move(&mut self, agent: AgentId, x: f32, y: f32) {
        let mut def = MoveDef::default();
        def.attack = true;
        self.apply(Command::Move { agents: vec![agent], goals: vec![Vec3::new(x, y, 0.0)], def });
    }

    /// A river along Y.
    fn river(&mut self, half_width: f32) {
        self.apply(Command::SetMap(Some(flat_map())));
        let mut def = ObstacleDef::default();
        def.see_through = true;
        self.apply(Command::add_obstacle(9, rectangle(half_width, 4000.0), def));
    }
}

#[test]
fn a_mob_rings_a_keep_waits_calmly_and_refills_the_ring() {
    let mut field = Field::new();
    let keep = soldier(2, |def| {
        def.radius = 600.0;
        def.movable = false;
    });
    let keep = field.spawn(&keep, 0.0, 0.0);
    let mob = field.spawn_all(&plain(1), block(10, 10, 100.0, -2000.0));
    field.apply(Command::Chase { agents: mob.clone(), targets: vec![keep] });
    field.run(900);
    let ring = field.engaged(&mob);
    assert!(ring.len() >= 42, "{} are in range", ring.len());
    let walked = field.walked(&mob, 150);
    assert!(walked.iter().filter(|&&way| way > 20.0).count() <= 10, "{walked:?}");

    let (fallen, rest): (Vec<_>, Vec<_>) =
        mob.iter().partition(|&agent| ring.contains(agent) && field.position(*agent).y > 300.0);
    field.apply(Command::Remove { agents: fallen });
    field.run(600);
    assert!(field.engaged(&rest).len() >= 42, "{} are in range", field.engaged(&rest).len());
}

#[test]
fn a_few_swordsmen_all_find_their_places_round_a_large_target_and_come_to_rest() {
    for (radius, ranks, files) in [(400.0, 6, 4), (350.0, 3, 7), (600.0, 8, 4)] {
        let mut field = Field::new();
        let keep = field.spawn(&soldier(2, |def| (def.radius, def.movable) = (radius, false)), 0.0, 0.0);
        let band = field.spawn_all(&plain(1), block(ranks, files, 100.0, -1500.0));
        field.apply(Command::Chase { agents: band.clone(), targets: vec![keep] });
        field.run(750);
        assert_eq!(field.engaged(&band).len(), band.len(), "round a radius of {radius}");
        assert!(field.walked(&band, 90).iter().all(|&way| way < 5.0), "round a radius of {radius}");
    }
}

#[test]
fn a_band_of_chasers_never_stops_up_a_gate() {
    for (width, ranks, files) in [(100.0, 10, 4), (140.0, 5, 8), (200.0, 10, 4), (300.0, 8, 8)] {
        let mut field = Field::new();
        field.apply(Command::SetMap(Some(flat_map())));
        field.wall(1, Vec2::new(-400.0, -9000.0), Vec2::new(400.0, -0.5 * width));
        field.wall(2, Vec2::new(-400.0, 0.5 * width), Vec2::new(400.0, 9000.0));
        let foe = field.spawn(&plain(2), 2500.0, 0.0);
        let band = field.spawn_all(&plain(1), block(ranks, files, 110.0, -1300.0));
        field.apply(Command::Chase { agents: band.clone(), targets: vec![foe] });
        field.run(1800);
        let behind = band.iter().filter(|&&agent| field.position(agent).x < 400.0).count();
        assert_eq!(behind, 0, "at a gate of {width}");
    }
}

#[test]
fn an_army_reaches_the_back_of_a_block_and_of_a_large_building() {
    for (def, positions, back) in
        [(building(2, 900.0, 500.0), vec![Vec2::ZERO], 920.0), (plain(2), block(2, 10, 110.0, 0.0), 115.0)]
    {
        let mut field = Field::new();
        let agents = field.spawn_all(&def, positions);
        field.apply(Command::Hold { agents });
        let army = field.spawn_all(&fighter(50.0), block(12, 12, 100.0, -1800.0));
        field.run(1000);
        let behind = field.engaged(&army).into_iter().filter(|&agent| field.position(agent).x > back).count();
        assert!(behind >= 9, "{behind} fight from behind");
    }
}

#[test]
fn archers_step_in_until_all_are_in_range_and_spread_their_shots() {
    let mut field = Field::new();
    field.spawn_all(&plain(2), block(1, 8, 100.0, 0.0));
    let archers = field.spawn_all(&fighter(1000.0), block(10, 10, 100.0, -2300.0));
    let events = field.run(500);
    assert_eq!(field.engaged(&archers).len(), 100);
    assert!(field.walked(&archers, 60).iter().all(|&way| way < 1.0));
    assert!(events.iter().filter(|event| event.kind == OutOfRange).count() <= 5);
    let targets: BTreeSet<_> = archers.iter().map(|&archer| field.target(archer)).collect();
    let most = targets.iter().map(|&foe| archers.iter().filter(|&&it| field.target(it) == foe).count()).max();
    assert!(targets.len() == 8 && most <= Some(30), "{} targets, and {most:?} on one", targets.len());
}

#[test]
fn swordsmen_pass_their_archers_on_the_way_in_and_out() {
    let mut field = Field::new();
    let foes = field.spawn_all(&plain(2), block(1, 40, 100.0, 1500.0));
    field.apply(Command::Hold { agents: foes });
    let archers = field.spawn_all(&fighter(2000.0), block(3, 50, 90.0, 0.0));
    field.run(30);
    let shooting = field.engaged(&archers);
    let swords = field.spawn_all(&fighter(50.0), block(2, 10, 100.0, -700.0));
    let mut events = field.run(800);
    assert_eq!(field.engaged(&swords).len(), 20);

    field.apply(Command::Move { agents: swords.clone(), goals: vec![Vec3::X * -3500.0], def: MoveDef::default() });
    events.extend(field.run(330));
    assert!(swords.iter().all(|&agent| field.position(agent).x < -1000.0));
    assert!(
        shooting.len() > 140 && shooting.iter().all(|&it| story(&events, it, &[OutOfRange, ChaseEnded]).is_empty())
    );
}

#[test]
fn a_hero_walks_out_of_his_followers_but_not_out_of_holders() {
    for do_hold in [false, true] {
        let mut field = Field::new();
        let hero = field.spawn(&plain(1), 0.0, 0.0);
        let followers = field.spawn_all(&plain(1), block(6, 6, 100.0, 800.0));
        field.apply(Command::Chase { agents: followers.clone(), targets: vec![hero] });
        field.run(300);
        if do_hold {
            field.apply(Command::Hold { agents: followers });
        }
        let goal = field.position(hero) + Vec2::X * 2000.0;
        field.apply(Command::Move { agents: vec![hero], goals: vec![goal.extend(0.0)], def: MoveDef::default() });
        assert_eq!(story(&field.run(180), hero, &[Arrived]).is_empty(), do_hold);
    }
}

#[test]
fn across_a_river_an_archer_shoots_and_a_swordsman_goes_on() {
    let mut field = Field::new();
    field.river(200.0);
    let foe = field.spawn(&plain(2), 500.0, 0.0);
    let archer = field.spawn(&fighter(900.0), -1500.0, 0.0);
    let sword = field.spawn(&fighter(50.0), -900.0, -2000.0);
    field.attack_move(sword, -900.0, 2500.0);
    let events = field.run(400);
    assert_eq!(story(&events, archer, &[InRange]), [(InRange, foe)]);
    assert_eq!(story(&events, sword, &[InRange, Arrived]), [(Arrived, AgentId::NULL)]);
}

#[test]
fn an_archer_without_a_route_or_a_shot_walks_to_where_it_has_a_shot() {
    let mut field = Field::new();
    field.river(100.0);
    field.wall(1, Vec2::new(150.0, -400.0), Vec2::new(200.0, 400.0));
    let foe = field.spawn(&plain(2), 500.0, 0.0);
    let archer = field.spawn(&soldier(1, |def| def.chase.range = 1400.0), -1200.0, 0.0);
    field.apply(Command::Chase { agents: vec![archer], targets: vec![foe] });
    assert_eq!(story(&field.run(400), archer, &[InRange, ChaseEnded]), [(InRange, foe)]);
}

#[test]
fn a_turret_takes_whom_it_can_hit_whatever_the_ranks() {
    let mut field = Field::new();
    field.wall(1, Vec2::new(200.0, -400.0), Vec2::new(300.0, 400.0));
    let mut def = fighter(900.0);
    def.movable = false;
    def.sight.line_of_sight = false;
    let turret = field.spawn(&def, 0.0, 0.0);
    field.spawn(&soldier(2, |def| def.targeting.priority = 200), 450.0, 0.0);
    let open = field.spawn(&plain(2), -750.0, 0.0);
    assert_eq!(story(&field.run(60), turret, &[InRange]), [(InRange, open)]);
}

#[test]
fn troops_come_before_walls_unless_the_attacker_says_otherwise() {
    let mut field = Field::new();
    let mut wall = building(2, 50.0, 300.0);
    wall.targeting.kind = 1;
    wall.targeting.priority = 10;
    let wall = field.spawn(&wall, 400.0, 0.0);
    let [soldier, ram, dog] = [(0, 0, -200.0), (2, 0, 0.0), (0, 2, 200.0)].map(|(prefer, ignore, y)| {
        let mut def = fighter(50.0);
        def.targeting.prefer = prefer;
        def.targeting.ignore = ignore;
        field.spawn(&def, 0.0, y)
    });
    field.run(60);
    assert_eq!([soldier, ram, dog].map(|agent| field.target(agent)), [wall, wall, AgentId::NULL]);
    let foe = field.spawn(&plain(2), -2000.0, 0.0);
    field.run(45);
    assert_eq!([soldier, ram, dog].map(|agent| field.target(agent)), [foe, wall, foe]);
}

#[test]
fn a_listener_goes_to_the_noise_only_if_it_investigates() {
    for investigate in [false, true] {
        let mut field = Field::new();
        let def = soldier(1, |def| {
            def.hearing.enable = true;
            def.chase.enable = true;
            def.targeting.investigate = investigate;
        });
        let sentry = field.spawn(&def, 0.0, 0.0);
        let thief = field.spawn(&plain(2), -1000.0, 0.0);
        field.apply(Command::Report(vec![Stimulus::noise(thief, Vec3::X * 1000.0, 1.0)]));
        assert_eq!(story(&field.run(80), sentry, &[ChaseStarted]).is_empty(), investigate);
        let spot = Vec2::X * if investigate { 1000.0 } else { -900.0 };
        assert!(field.position(sentry).distance(spot) < 100.0);
        field.world.restore(&field.world.save(&[]).unwrap()).unwrap();
        field.run(250);
        assert!(field.position(sentry).length() < 20.0);
        assert_eq!(field.world.agent(sentry).unwrap().activity, Activity::Idle);
    }
}

/// Neither of the two chasers has any reason of its own to think before its next glance.
#[test]
fn a_far_chaser_and_a_shooter_learn_at_once_that_their_target_is_gone_or_a_friend() {
    let changes: [fn(&mut Field, AgentId); 2] = [
        |field, foe| field.change(foe, |change| change.team = Some(phalanx::Team(1))),
        |field, foe| {
            field.apply(Command::Remove { agents: vec![foe] });
            assert_eq!(field.spawn(&plain(1), 0.0, 0.0).0 as u32, foe.0 as u32, "the slot is not used again");
        },
    ];
    for (change, ticks) in changes.into_iter().flat_map(|change| (20..26).map(move |ticks| (change, ticks))) {
        let mut field = Field::new();
        let foe = field.spawn(&plain(2), 0.0, 0.0);
        let chasers = [field.spawn(&fighter(50.0), -2500.0, 0.0), field.spawn(&fighter(1500.0), -1000.0, 500.0)];
        field.run(ticks + 6);
        assert_eq!(chasers.map(|chaser| field.target(chaser)), [foe; 2]);
        change(&mut field, foe);
        field.run(1);
        assert_eq!(chasers.map(|chaser| field.target(chaser)), [AgentId::NULL; 2]);
    }
}

#[test]
fn hundreds_who_lose_their_target_at_once_all_let_go_within_a_glance() {
    let mut field = Field::new();
    let archers = field.spawn_all(&soldier(1, |def| def.chase.range = 5000.0), block(20, 20, 100.0, -2000.0));
    let foe = field.spawn(&plain(2), 0.0, 0.0);
    field.apply(Command::Chase { agents: archers.clone(), targets: vec![foe] });
    field.run(30);
    field.apply(Command::Remove { agents: vec![foe] });
    let mut ended = |ticks| field.run(ticks).iter().filter(|event| event.kind == ChaseEnded).count();
    let (at_once, later) = (ended(1), ended(5));
    assert!(at_once > 0 && later > 0 && at_once + later == archers.len(), "{at_once} and {later}");
}
