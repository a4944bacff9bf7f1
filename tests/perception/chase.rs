//! Chases, attack-moves and patrols.

use phalanx::EventKind::{Arrived, ChaseEnded, ChaseStarted, InRange, Interrupted, OutOfRange, PatrolPoint};
use phalanx::{Activity, AgentDef, AgentId, Command, EventKind, MoveDef, PatrolDef, Stimulus, Team, Vec2, Vec3};

use crate::support::{Field, plain, soldier, story, watcher};

const CHASING: &[EventKind] = &[ChaseStarted, ChaseEnded, InRange, OutOfRange, Arrived, Interrupted];
const NOBODY: AgentId = AgentId::NULL;

fn guard(team: u16, tune: impl FnOnce(&mut AgentDef)) -> AgentDef {
    watcher(team, |def| {
        def.chase.enable = true;
        tune(def);
    })
}

impl Field {
    fn order(&mut self, agents: &[AgentId], x: f32, y: f32, tune: impl FnOnce(&mut MoveDef)) {
        let mut def = MoveDef::default();
        tune(&mut def);
        self.apply(Command::Move { agents: agents.to_vec(), goals: vec![Vec3::new(x, y, 0.0)], def });
    }

    fn patrol(&mut self, agent: AgentId, waypoints: &[[f32; 2]], tune: impl FnOnce(&mut PatrolDef)) {
        let (mut def, waypoints) = (PatrolDef::default(), waypoints.iter().map(|&[x, y]| Vec3::new(x, y, 0.0)));
        tune(&mut def);
        self.apply(Command::Patrol { agents: vec![agent], waypoints: waypoints.collect(), def });
    }

    fn follow(&mut self, agent: AgentId, ticks: u32) -> Vec<(EventKind, AgentId)> {
        story(&self.run(ticks), agent, CHASING)
    }

    fn activity(&self, agent: AgentId) -> Activity {
        self.world.agent(agent).unwrap().activity
    }
}

#[test]
fn a_guard_engages_faces_lets_friends_pass_and_goes_home() {
    let mut field = Field::new();
    let (hero, foe) = (field.spawn(&guard(1, |_| ()), 0.0, 0.0), field.spawn(&plain(2), 0.0, 1000.0));
    assert_eq!(field.follow(hero, 120), [(ChaseStarted, foe), (InRange, foe)]);
    let spot = field.position(hero);
    let bearing = (field.position(foe) - spot).to_angle().to_degrees();
    assert!(bearing > 30.0 && (field.world.agent(hero).unwrap().yaw - bearing).abs() < 2.0);

    let friends = field.spawn_all(
        &plain(1),
        (0..40).map(|i| spot + Vec2::new(-500.0 - 90.0 * (i / 4) as f32, 85.0 * (i % 4) as f32 - 200.0)),
    );
    field.order(&friends, 3000.0, spot.y, |_| ());
    assert_eq!(field.follow(hero, 200), []);
    let gap = field.position(hero).distance(field.position(foe)) - 2.0 * plain(1).radius;
    assert!(gap <= 75.0 && field.world.target(hero).unwrap().in_range, "it is {gap} cm from its target");

    field.change(foe, |change| change.team = Some(Team(1)));
    assert_eq!(field.follow(hero, 1), [(OutOfRange, foe), (ChaseEnded, foe)]);
    field.run(150);
    assert!(field.position(hero).length() < 20.0 && field.activity(hero) == Activity::Idle);
    assert!(field.world.agent(hero).unwrap().yaw.abs() < 1.0);
}

#[test]
fn a_faster_chaser_catches_a_runner_and_stays_in_range() {
    let mut field = Field::new();
    let hound = field.spawn(&soldier(1, |def| (def.speed, def.chase.speed_mult) = (400.0, 1.75)), 0.0, 0.0);
    let hare = field.spawn(&soldier(2, |def| def.speed = 450.0), 800.0, 0.0);
    field.order(&[hare], 20_000.0, 3000.0, |_| ());
    field.apply(Command::Chase { agents: vec![hound], targets: vec![hare] });
    assert_eq!(field.follow(hound, 600), [(ChaseStarted, hare), (InRange, hare)]);
}

#[test]
fn the_leash_ends_a_chase_once() {
    let mut field = Field::new();
    let hero = field.spawn(&guard(1, |def| def.chase.leash = 1000.0), 0.0, 0.0);
    let foe = field.spawn(&plain(2), 700.0, 0.0);
    field.order(&[foe], 2500.0, 0.0, |_| ());
    assert_eq!(field.follow(hero, 400), [(ChaseStarted, foe), (ChaseEnded, foe)]);
    assert!(field.position(hero).length() < 20.0);
}

#[test]
fn an_attack_move_keeps_its_waypoints_and_ends_in_one_event() {
    let mut field = Field::new();
    let (hero, foe) = (field.spawn(&watcher(1, |_| ()), 0.0, 0.0), field.spawn(&plain(2), 1000.0, 800.0));
    let mut events = Vec::new();
    for _ in 0..100 {
        field.order(&[hero], 2000.0, 0.0, |def| def.attack = true);
        events.extend(field.follow(hero, 1));
    }
    assert_eq!(events, [(ChaseStarted, foe), (InRange, foe)]);
    field.order(&[hero], 2000.0, -2000.0, |def| (def.attack, def.queue) = (true, true));
    field.run(20);
    field.apply(Command::Displace { agents: vec![hero], by: vec![Vec2::Y * -5.0] });
    field.apply(Command::Kill { agents: vec![foe], seconds: 1.0 });
    assert_eq!(field.follow(hero, 300), [(OutOfRange, foe), (ChaseEnded, foe), (Arrived, NOBODY)]);
    assert!(field.position(hero).distance(Vec2::new(2000.0, -2000.0)) < 110.0);
}

#[test]
fn a_plain_move_ignores_hostiles_and_interrupts_a_suspended_one() {
    let mut field = Field::new();
    let (hero, foe) = (field.spawn(&guard(1, |_| ()), 0.0, 0.0), field.spawn(&plain(2), 1500.0, 800.0));
    field.order(&[hero], 9000.0, 0.0, |def| def.attack = true);
    assert_eq!(field.follow(hero, 10), [(ChaseStarted, foe)]);
    field.order(&[hero], 9000.0, 0.0, |_| ());
    assert_eq!(field.follow(hero, 600), [(ChaseEnded, foe), (Interrupted, NOBODY), (Arrived, NOBODY)]);
}

#[test]
fn a_turret_turns_to_its_target_and_a_wall_keeps_it_out_of_range() {
    let mut field = Field::new();
    field.wall(1, Vec2::new(-300.0, -500.0), Vec2::new(-200.0, 500.0));
    let turret = field.spawn(&guard(1, |def| (def.movable, def.chase.range) = (false, 1000.0)), 0.0, 0.0);
    let foe = field.spawn(&plain(2), 0.0, -900.0);
    assert_eq!(field.follow(turret, 30), [(ChaseStarted, foe), (InRange, foe)]);
    assert!((field.world.agent(turret).unwrap().yaw + 90.0).abs() < 2.0 && field.position(turret) == Vec2::ZERO);
    field.teleport(foe, -600.0, 0.0);
    assert_eq!(field.follow(turret, 30), [(OutOfRange, foe)]);
    assert_eq!(field.follow(turret, 90), [(ChaseEnded, foe)]);
}

#[test]
fn a_hit_from_behind_a_wall_draws_a_guard_round_it() {
    let mut field = Field::new();
    field.wall(1, Vec2::new(300.0, -400.0), Vec2::new(400.0, 400.0));
    let (hero, foe) =
        (field.spawn(&guard(1, |def| def.damage.enable = true), 0.0, 0.0), field.spawn(&plain(2), 800.0, 0.0));
    assert_eq!(field.follow(hero, 30), []);
    field.apply(Command::Report(vec![Stimulus::damage(hero, foe, Vec3::X * 800.0, 1.0)]));
    assert_eq!(field.follow(hero, 150), [(ChaseStarted, foe), (InRange, foe)]);
}

#[test]
fn a_patrol_goes_back_and_forth_and_on_after_a_fight() {
    let mut field = Field::new();
    let hero = field.spawn(&watcher(1, |_| ()), 0.0, 0.0);
    field.patrol(hero, &[[300.0, 0.0], [600.0, 0.0], [900.0, 0.0]], |def| def.back_and_forth = true);
    let mut events = field.run(70);
    let foe = field.spawn(&plain(2), 600.0, 900.0);
    events.extend(field.run(90));
    assert!(field.world.target(hero).unwrap().in_range);
    field.apply(Command::Remove { agents: vec![foe] });
    events.extend(field.run(200));
    let points: Vec<u64> = events.iter().filter(|event| event.kind == PatrolPoint).map(|event| event.value).collect();
    assert_eq!(points[..6], [0, 1, 2, 1, 0, 1]);
}

#[test]
fn a_random_patrol_stays_about_its_post_and_pauses() {
    let mut field = Field::new();
    let hero = field.spawn(&plain(1), 1000.0, 0.0);
    field.patrol(hero, &[], |def| (def.radius, def.pause) = (500.0, [1.0, 2.0]));
    let (mut ticks, mut farthest) = (Vec::new(), 0.0f32);
    for _ in 0..900 {
        ticks.extend(field.run(1).iter().filter(|event| event.kind == PatrolPoint).map(|event| event.tick));
        farthest = farthest.max(field.position(hero).distance(Vec2::X * 1000.0));
    }
    assert!((300.0..520.0).contains(&farthest), "it strayed by {farthest} cm");
    assert!(ticks.len() >= 7 && ticks.windows(2).all(|pair| pair[1] - pair[0] >= 30), "{ticks:?}");
    field.apply(Command::Stop { agents: vec![hero] });
    assert!(field.run(200).is_empty() && field.activity(hero) == Activity::Idle);
}

fn battle(threads: u32, rows: usize) -> Field {
    let mut field = Field::with_threads(threads);
    for (team, side) in [(1, -1.0), (2, 1.0)] {
        let def = soldier(team, |def| {
            (def.facing, def.sight.enable, def.touch.enable, def.team_sense.enable) =
                (Vec2::X * -side, true, true, true);
        });
        let place = |i: usize| Vec2::new(side * (400.0 + 110.0 * (i / rows) as f32), 110.0 * (i % rows) as f32);
        let army = field.spawn_all(&def, (0..8 * rows).map(place));
        field.order(&army, -side * 9000.0, 55.0 * rows as f32, |def| def.attack = true);
    }
    field
}

#[test]
fn a_melee_settles_into_fronts_that_do_not_flip() {
    let mut field = battle(1, 20);
    field.run(900);
    let fighters: Vec<_> = field.world.agent_ids().filter(|&id| field.world.target(id).unwrap().in_range).collect();
    let before: Vec<_> = fighters.iter().map(|&id| field.position(id)).collect();
    let flips = field.run(150).iter().filter(|event| event.kind == OutOfRange).count();
    let drift: f32 = fighters.iter().zip(before).map(|(&id, at)| field.position(id).distance(at)).sum();
    assert!(fighters.len() >= 40 && flips <= 2, "{flips} flips among {} fighters", fighters.len());
    assert!(drift < 10.0 * fighters.len() as f32, "they drifted by {drift} cm in all");
}

#[test]
fn a_battle_has_the_same_events_and_hash_on_any_threads() {
    let [one, three] = [1, 3].map(|threads| {
        let mut field = battle(threads, 110);
        (field.run(45), field.world.hash())
    });
    assert!(one.0.iter().any(|event| event.kind == InRange) && one == three);
}
